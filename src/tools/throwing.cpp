#include "toile/tools/throwing.h"

#include "toile/scene/moment.h"
#include "toile/scene/physics_part.h"

namespace toile {
namespace {

class ThrowDrag final : public Gesture {
public:
    ThrowDrag(ThrowArrow arrow, const Pointer& start) : arrow_(std::move(arrow)), normal_(start.view.camera.forward()) {
        const Vec3 preferred = arrow_.origin.normal.value_or(Vec3(normal_.x(), 0, normal_.z()).normalized());
        // A plane that is seen nearly edge on would turn a pixel into metres.
        normal_ = std::abs(preferred.dot(normal_)) > 0.4F ? preferred : normal_;
        grabbed_ = under(start);
    }

    Proposal follow(const Pointer& pointer) override {
        constexpr float fastest = 100;
        Vec3 change = (under(pointer) - grabbed_) / ThrowArrow::seconds;
        if (axis_) {
            const Vec3 seen = Vec3::Unit(*axis_) - normal_ * normal_[*axis_];
            change = Vec3::Unit(*axis_) * (change.dot(seen) / std::max(seen.squaredNorm(), 0.05F));
        }
        Vec3 velocity = arrow_.velocity + change;
        if (const auto& normal = arrow_.origin.normal) {
            velocity -= *normal * normal->dot(velocity);
        }
        const double steps = pointer.snap ? 2 : 100;
        Value::List rounded;
        for (float& part : velocity) {
            rounded.emplace_back(std::round(std::clamp(part, -fastest, fastest) * steps) / steps + 0.0);
            part = static_cast<float>(rounded.back().number());
        }
        return {{"set_physics",
                 Value::Record{{"object", arrow_.object}, {"role", arrow_.role}, {"velocity", std::move(rounded)}}},
                velocity.norm(),
                Quantity::number};
    }

    void toggle_axis(int axis) override { axis_ = axis_ == axis ? std::nullopt : std::optional(axis); }
    [[nodiscard]] std::optional<int> axis() const override { return axis_; }

private:
    [[nodiscard]] Vec3 under(const Pointer& pointer) const {
        const Ray sight = pointer.ray();
        const float facing = sight.direction.dot(normal_);
        const float distance = (arrow_.tip() - sight.origin).dot(normal_) / facing;
        return std::abs(facing) > 0.02F ? Vec3(sight.origin + distance * sight.direction)
                                        : pointer.at_depth_of(arrow_.tip());
    }

    ThrowArrow arrow_;
    Vec3 normal_;
    Vec3 grabbed_;
    std::optional<int> axis_;
};

}  // namespace

std::optional<ThrowArrow> throw_arrow(const Scene& scene, ObjectId id) {
    const Object* object = scene.find(id);
    const Object* physics = physics_of(scene, id);
    const auto* part = physics != nullptr ? physics->as<PhysicsPart>() : nullptr;
    if (object == nullptr || !can_have_physics(*object) || (part != nullptr && !part->is_simulated())) {
        return std::nullopt;
    }
    const auto skeleton = skeleton_of(*object);
    const bool is_doll = part != nullptr ? part->role == PhysicsRole::ragdoll : skeleton && !skeleton->joints.empty();
    return ThrowArrow{id, throw_origin(scene, id), part != nullptr ? part->velocity : Vec3::Zero(),
                      is_doll ? "ragdoll" : "body"};
}

std::unique_ptr<Gesture> drag_throw(const ThrowArrow& arrow, const Pointer& start) {
    return std::make_unique<ThrowDrag>(arrow, start);
}

}  // namespace toile
