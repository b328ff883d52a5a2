#include <fmt/format.h>

#include "lookup.h"
#include "registry.h"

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

    static void fields(auto& self, auto&& field) {
        field(self.body, posed_parameter);
        field(self.joint, {.name = "joint", .help = "One joint; all if left out"});
    }

    void run(Work& work) const {
        const Object& object = rigged_for(work.scene, body);
        const auto& turns = object.as<RiggedPart>()->pose;
        if (joint.empty() ? !turns.empty() : turns.contains(joint)) {
            edit_part<RiggedPart>(work.scene, object.id, [&](RiggedPart& part) {
                std::erase_if(part.pose, [&](const auto& turned) { return joint.empty() || turned.first == joint; });
            });
        } else if (!joint.empty()) {
            std::ignore = figure_of(object).skeleton->joint(joint);  // an unknown name is still an error
        }
    }
};

}  // namespace

std::vector<Operation> pose_operations() {
    return {
        define<TurnJoint>({.name = "turn_joint",
                           .title = "Turn joint",
                           .help = "Turns a joint, as far as its limits allow. The turn is kept as a difference "
                                   "from the pose beneath it, and is added to every frame of a clip."}),
        define<ResetPose>({.name = "reset_pose", .title = "Reset pose", .help = "Takes back the turns of joints."})};
}

}  // namespace toile
