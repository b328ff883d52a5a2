#include <fmt/format.h>

#include "lookup.h"
#include "registry.h"
#include "toile/scene/animation.h"

namespace toile {
namespace {

constexpr FieldInfo posed_parameter{.name = "body", .help = rigged_parameter.help};

struct TurnJoint {
    Value body;
    std::string joint;
    std::optional<Quat> rotation;
    std::optional<Vec3> angles;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.body, posed_parameter);
        field(self.joint, {.name = "joint", .help = "Its name", .required = true});
        field(self.rotation,
              {.name = "rotation", .help = "The joint's whole rotation in its parent's frame: x, y, z, w"});
        field(self.angles, {.name = "angles",
                            .help = "The same as an axis times an angle",
                            .quantity = Quantity::angle,
                            .minimum = -6.3,
                            .maximum = 6.3});
        field(self.time, {.name = "time",
                          .help = "The moment of the clip at which the joint is to stand so; else in the still pose",
                          .quantity = Quantity::time,
                          .minimum = 0});
    }

    void validate() const {
        if (rotation.has_value() == angles.has_value()) {
            throw Error("give either a rotation or angles");
        }
        if (rotation && !std::isnormal(rotation->norm())) {
            throw Error("the rotation is not a quaternion");
        }
    }

    void run(Work& work) const {
        const Object& object = rigged_for(work.scene, body);
        const Figure figure = figure_of(object);
        const Skeleton& skeleton = *figure.skeleton;
        const int index = skeleton.joint(joint);
        if (const auto& twist = skeleton.joints[index].drive) {
            throw Error(
                fmt::format("{} is driven by {}: turn that instead", joint, skeleton.joints[twist->source].name));
        }
        const Quat wanted = rotation ? rotation->normalized() : from_rotation_vector(*angles);
        const Quat reached = within_limits(skeleton.joints[index], wanted);
        if (const float short_by = reached.angularDistance(wanted); short_by > radians(0.5F)) {
            work.report.notes.push_back(fmt::format("{} stops {:.0f}° short, at its limit", joint, degrees(short_by)));
        }
        const Quat beneath = played_pose(work.scene, object, time)[index].rotation;
        edit_part<RiggedPart>(work.scene, object.id, [&](RiggedPart& part) {
            part.pose[skeleton.joints[index].name] = (reached * beneath.conjugate()).normalized();
        });
    }
};

struct ResetPose {
    Value body;
    std::string joint;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.body, posed_parameter);
        field(self.joint, {.name = "joint", .help = "One joint; all if left out"});
        field(self.time, {.name = "time",
                          .help = "The moment at which joints that have keys are to stand still",
                          .quantity = Quantity::time,
                          .minimum = 0});
    }

    [[nodiscard]] bool means(std::string_view name) const { return joint.empty() || name == joint; }

    void undo_keys(const Scene& scene, const Object& object, RiggedPart& part) const {
        const auto skeleton = figure_of(object).skeleton;
        const Pose played = played_pose(scene, object, time);
        const Pose still = part.still_pose(object);
        for (const auto& entry : animation_of(object).keys) {
            const auto named = joint_of_path(entry.first);
            const auto index = named && means(named->first) ? skeleton->find_joint(named->first) : std::nullopt;
            if (index && named->second == JointPart::rotation) {
                part.pose[std::string(named->first)] = still[*index].rotation * played[*index].rotation.conjugate();
            } else if (index && named->second == JointPart::translation) {
                part.shifts[std::string(named->first)] = still[*index].translation - played[*index].translation;
            }
        }
    }

    void run(Work& work) const {
        const Object& object = rigged_for(work.scene, body);
        const auto part = object.as<RiggedPart>()->copy();
        const auto is_meant = [&](const auto& entry) { return means(entry.first); };
        const std::size_t taken = std::erase_if(part->pose, is_meant) + std::erase_if(part->shifts, is_meant);
        if (taken == 0 && !joint.empty()) {
            std::ignore = figure_of(object).skeleton->joint(joint);  // an unknown name is still an error
        }
        const bool keyed = time && object.animation;
        if (keyed) {
            undo_keys(work.scene, object, *part);
        }
        if (taken > 0 || keyed) {
            work.scene.replace_part(object.id, part);
        }
    }
};

}  // namespace

std::vector<Operation> pose_operations() {
    return {define<TurnJoint>({.name = "turn_joint",
                               .title = "Turn joint",
                               .help = "Turns a joint, as far as its limits allow. The turn is kept as a difference "
                                       "from the pose beneath it, and is added to every frame of a clip.",
                               .keys = true}),
            define<ResetPose>({.name = "reset_pose",
                               .title = "Reset pose",
                               .help = "Takes back the turns and shifts of joints. With a time, joints that have keys "
                                       "are turned to their still pose.",
                               .keys = true})};
}

}  // namespace toile
