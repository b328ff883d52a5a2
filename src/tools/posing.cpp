#include "toile/tools/posing.h"

#include "axis_gesture.h"
#include "toile/core/fields.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

Vec3 bone_end(const PosedSkeleton& posed, int joint) {
    const Vec3 centre = posed.world_from_joint[joint].translation();
    Vec3 end = posed.world_from_joint[joint] * posed.skeleton->joints[joint].tip.value_or(Vec3::Zero());
    for (std::size_t j = joint + 1; j < posed.world_from_joint.size(); ++j) {
        const Vec3 child = posed.world_from_joint[j].translation();
        if (posed.skeleton->joints[j].parent == joint && (child - centre).norm() > (end - centre).norm()) {
            end = child;
        }
    }
    const int parent = posed.skeleton->joints[joint].parent;
    if (end.isApprox(centre) && parent >= 0) {
        end += (centre - posed.world_from_joint[parent].translation()) / 2;
    }
    return end.isApprox(centre) ? Vec3(posed.world_from_joint[joint] * Vec3(0, -0.05F, 0)) : end;
}

class TurnJoint final : public AxisGesture {
public:
    TurnJoint(const PosedSkeleton& posed, const JointHit& hit, const Pose& pose, std::optional<double> time,
              std::optional<int> locked, const Pointer& start)
        : AxisGesture(joint_gizmo(posed, hit.joint), locked, start),
          body_(hit.object),
          joint_(posed.skeleton->joints[hit.joint]),
          before_(pose[hit.joint].rotation),
          grip_(hit.skin.value_or(bone_end(posed, hit.joint))),
          time_(time) {}

    Proposal follow(const Pointer& pointer) override {
        const Vec3 in_world =
            axis_ ? Vec3(gizmo_.axes.col(*axis_) * angle_about(gizmo_.axes.col(*axis_), pointer)) : pull(pointer);
        // A joint with a mirroring scale turns the other way.
        const float hand = std::copysign(1.0F, gizmo_.axes.determinant());
        const Quat turned = before_ * from_rotation_vector(gizmo_.axes.transpose() * in_world * hand);
        const Quat allowed = within_limits(joint_, turned.normalized());
        return {turn_joint_call(body_, joint_, allowed, time_), before_.angularDistance(allowed), Quantity::angle};
    }

private:
    /// The rotation vector that points the grip towards the pointer.
    [[nodiscard]] Vec3 pull(const Pointer& pointer) const {
        const Vec3 arm = grip_ - gizmo_.centre;
        const Vec3 vector =
            rotation_vector(turn_between(arm, arm + pointer.at_depth_of(grip_) - start_.at_depth_of(grip_)));
        return vector.normalized() * snapped(vector.norm(), snap_angle, pointer);
    }

    ObjectId body_;
    Joint joint_;
    Quat before_;
    Vec3 grip_;
    std::optional<double> time_;
};

class Place final : public AxisGesture {
public:
    Place(const Scene& scene, ObjectId object, std::optional<double> time, std::optional<Handle> handle, Vec3 grip,
          float step, const Pointer& start)
        : AxisGesture(object_gizmo(scene, object, time), handle ? std::optional(handle->axis) : std::nullopt, start),
          object_(object),
          before_(object_at(scene, object, time).transform),
          parent_from_world_(before_.matrix().linear() * world_from_object(scene, object, time).linear().inverse()),
          arm_(parent_from_world_ * (gizmo_.centre - world_from_object(scene, object, time).translation())),
          turns_(handle && handle->shape == Handle::Shape::ring),
          grip_(std::move(grip)),
          step_(step) {}

    Proposal follow(const Pointer& pointer) override {
        if (turns_) {
            const Vec3 line = Vec3::Unit(axis_.value_or(1));
            const float angle = angle_about(line, pointer);
            const Quat rotation = turn(angle, (parent_from_world_ * line).normalized());
            const Transform after{before_.translation + arm_ - rotation * arm_,
                                  (rotation * before_.rotation).normalized(), before_.scale};
            return {set_property_call(object_, "transform", to_value(after)), angle, Quantity::angle};
        }
        Vec3 shift =
            axis_ ? slide_along(Vec3::Unit(*axis_), across_picture(pointer), start_.view) : over_floor(pointer);
        shift = shift.unaryExpr([&](float part) { return snapped(part, step_, pointer); });
        const Vec3 translation = before_.translation + parent_from_world_ * shift;
        return {set_property_call(object_, "transform.translation", to_value(translation)), shift.norm(),
                Quantity::length};
    }

private:
    [[nodiscard]] Vec3 across_picture(const Pointer& pointer) const {
        return pointer.at_depth_of(grip_) - start_.at_depth_of(grip_);
    }

    [[nodiscard]] Vec3 over_floor(const Pointer& pointer) const {
        // Seen at a glancing angle, the floor would turn a twitch into metres: move sideways only.
        const Vec3 shift = across_picture(pointer);
        const Vec3 sight = pointer.ray().direction;
        if (std::abs(start_.ray().direction.y()) < 0.3F || std::abs(sight.y()) < 0.05F) {
            const Vec3 right = start_.view.camera.world_from_view().linear().col(0);
            return right * right.dot(shift);
        }
        return shift - sight * (shift.y() / sight.y());
    }

    ObjectId object_;
    Transform before_;
    Mat3 parent_from_world_;
    Vec3 arm_;  ///< from the object's origin to the gizmo, in the parent's frame
    bool turns_;
    Vec3 grip_;
    float step_;
};

/// Scales an object about its origin by how much further from there the pointer is: evenly, or along one of its axes.
class Resize final : public AxisGesture {
public:
    Resize(const Scene& scene, ObjectId object, std::optional<double> time, const Pointer& start)
        : AxisGesture(object_gizmo(scene, object, time), std::nullopt, start),
          object_(object),
          before_(object_at(scene, object, time).transform.scale) {}

    Proposal follow(const Pointer& pointer) override {
        const Vec2 centre = start_.view.pixel_of(gizmo_.centre).value_or(Vec2::Zero());
        const float ratio = (pointer.pixel - centre).norm() / std::max((start_.pixel - centre).norm(), 1.0F);
        const float factor = std::max(snapped(ratio, 0.1F, pointer), 0.01F);
        Vec3 scale = before_ * factor;
        if (axis_) {
            scale = before_;
            scale[*axis_] *= factor;
        }
        return {set_property_call(object_, "transform.scale", to_value(scale)), factor, Quantity::fraction};
    }

private:
    ObjectId object_;
    Vec3 before_;
};

}  // namespace

Gizmo joint_gizmo(const PosedSkeleton& posed, int joint) {
    const Affine& world_from_joint = posed.world_from_joint[joint];
    Gizmo gizmo{.centre = world_from_joint.translation(), .axes = world_from_joint.linear().colwise().normalized()};
    if (const auto& limits = posed.skeleton->joints[joint].limits) {
        for (int a = 0; a < 3; ++a) {
            gizmo.rings.at(a) = limits->upper[a] - limits->lower[a] > radians(1);
        }
    }
    return gizmo;
}

Call turn_joint_call(ObjectId body, const Joint& joint, const Quat& rotation, std::optional<double> time) {
    Call call{"turn_joint", Value::Record{{"body", body}, {"joint", joint.name}, {"rotation", to_value(rotation)}}};
    if (time) {
        call.parameters["time"] = *time;
    }
    return call;
}

std::unique_ptr<Gesture> turn_joint_gesture(const Scene& scene, std::optional<double> time, const JointHit& hit,
                                            std::optional<int> axis, const Pointer& start) {
    const Object& body = scene.at(hit.object);
    const Pose pose = shown_pose(scene, body, time);
    PosedSkeleton posed{.object = hit.object, .skeleton = figure_of(body).skeleton};
    const Affine world_from_model = world_from_object(scene, hit.object, time);
    for (const Affine& model_from_joint : joint_frames(*posed.skeleton, pose)) {
        posed.world_from_joint.push_back(world_from_model * model_from_joint);
    }
    return std::make_unique<TurnJoint>(posed, hit, pose, time, axis, start);
}

Call set_property_call(ObjectId object, const char* path, Value value) {
    return {"set_property", Value::Record{{"object", object}, {"path", path}, {"value", std::move(value)}}};
}

Gizmo object_gizmo(const Scene& scene, ObjectId object, std::optional<double> time) {
    Vec3 travel = Vec3::Zero();
    if (scene.at(object).as<BodyPart>() != nullptr) {
        travel = played_pose(scene, scene.at(object), time).front().translation.cwiseProduct(Vec3(1, 0, 1));
    }
    // People have their measurements, and cloth its cut.
    const std::string_view kind = scene.at(object).kind();
    return {.centre = world_from_object(scene, object, time) * (travel.norm() < 0.25F ? Vec3::Zero() : travel),
            .arrows = true,
            .knob = kind == "prop" || kind == "canvas" || kind == "group" || kind == "character"};
}

std::unique_ptr<Gesture> place_gesture(const Scene& scene, ObjectId object, std::optional<double> time,
                                       std::optional<Handle> handle, const Vec3& grip, float step,
                                       const Pointer& start) {
    if (handle && handle->shape == Handle::Shape::knob) {
        return std::make_unique<Resize>(scene, object, time, start);
    }
    return std::make_unique<Place>(scene, object, time, handle, grip, step, start);
}

}  // namespace toile
