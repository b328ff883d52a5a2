#include "axis_gesture.h"
#include "toile/core/fields.h"
#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/tools/canvas_placing.h"

namespace toile {
namespace {

std::optional<int> axis_of(const std::optional<Handle>& handle) {
    return handle && handle->shape != Handle::Shape::knob ? std::optional(handle->axis) : std::nullopt;
}

class PlaceCanvas final : public AxisGesture {
public:
    PlaceCanvas(const Object& object, const Affine& world_from_object, const Gizmo& gizmo,
                const std::optional<Handle>& handle, Vec3 grip, float step, const Pointer& start)
        : AxisGesture(gizmo, axis_of(handle), start),
          object_(object.id),
          before_(object.transform),
          object_from_world_(world_from_object.linear().inverse()),
          pivot_(world_from_object.inverse() * gizmo.centre),
          shape_(handle ? handle->shape : Handle::Shape::arrow),
          grip_(std::move(grip)),
          step_(step) {}

    Proposal follow(const Pointer& pointer) override {
        Transform after = before_;
        if (shape_ == Handle::Shape::ring) {
            const int axis = axis_.value_or(1);
            const float angle = angle_about(gizmo_.axes.col(axis), pointer);
            // Under a mirroring parent, the same turn looks like its opposite.
            const float hand = std::copysign(1.0F, gizmo_.axes.determinant() * before_.scale.prod());
            const Vec3 own = Vec3::Unit(axis) * std::copysign(1.0F, before_.scale[axis]);
            after.rotation = (before_.rotation * turn(angle * hand, own)).normalized();
            return {about_pivot(after), angle, Quantity::angle};
        }
        if (shape_ == Handle::Shape::knob) {
            const Vec3 arm = start_.at_depth_of(gizmo_.centre) - gizmo_.centre;
            const float reached = (pointer.at_depth_of(gizmo_.centre) - gizmo_.centre).dot(arm) / arm.squaredNorm();
            const float factor = std::max(snapped(reached, 0.1F, pointer), pointer.snap ? 0.1F : 0.02F);
            for (int a = 0; a < 3; ++a) {
                after.scale[a] *= axis_.value_or(a) == a ? factor : 1;
            }
            return {about_pivot(after), factor, Quantity::fraction};
        }
        const Vec3 along_axes = gizmo_.axes.inverse() * slide(pointer);
        const Vec3 shift =
            gizmo_.axes * along_axes.unaryExpr([&](float part) { return snapped(part, step_, pointer); });
        after.translation += before_.matrix().linear() * object_from_world_ * shift;
        return {set_property_call(object_, "transform", to_value(after)), shift.norm(), Quantity::length};
    }

private:
    [[nodiscard]] Call about_pivot(Transform after) const {
        after.translation += before_.matrix() * pivot_ - after.matrix() * pivot_;
        return set_property_call(object_, "transform", to_value(after));
    }

    [[nodiscard]] Vec3 slide(const Pointer& pointer) const {
        if (axis_) {
            return along(gizmo_.axes.col(*axis_), grip_, pointer);
        }
        const Vec3 shift = pointer.at_depth_of(grip_) - start_.at_depth_of(grip_);
        // Seen at a glancing angle, the plane would turn a twitch into metres.
        const Vec3 normal = gizmo_.axes.col(2);
        const Vec3 sight = pointer.ray().direction;
        const float first = start_.ray().direction.dot(normal);
        const bool glancing = std::abs(first) < 0.2F || sight.dot(normal) * std::copysign(1.0F, first) < 0.05F;
        return shift - (glancing ? normal : Vec3(sight / sight.dot(normal))) * shift.dot(normal);
    }

    ObjectId object_;
    Transform before_;
    Mat3 object_from_world_;
    Vec3 pivot_;  ///< in the object's frame
    Handle::Shape shape_;
    Vec3 grip_;
    float step_;
};

}  // namespace

Gizmo canvas_gizmo(const Scene& scene, ObjectId object, std::optional<double> time, const Vec2& pivot) {
    Vec3 centre = Vec3::Zero();
    if (const auto* canvas = scene.at(object).as<CanvasPart>(); canvas != nullptr && canvas->mesh) {
        centre = bounds(canvas->mesh->positions.to_vector()).center();
    } else if (canvas != nullptr) {
        centre.head<2>() = pivot.cwiseProduct(canvas->look.size / 2);
    }
    const Affine frame = world_from_object(scene, object, time);
    return {.centre = frame * centre, .axes = frame.linear().colwise().normalized(), .arrows = true, .knob = true};
}

std::unique_ptr<Gesture> canvas_gesture(const Scene& scene, ObjectId object, std::optional<double> time,
                                        const Gizmo& gizmo, std::optional<Handle> handle, const Vec3& grip, float step,
                                        const Pointer& start) {
    return std::make_unique<PlaceCanvas>(object_at(scene, object, time), world_from_object(scene, object, time), gizmo,
                                         handle, grip, step, start);
}

}  // namespace toile
