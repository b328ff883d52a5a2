#include <fmt/format.h>

#include "lookup.h"
#include "registry.h"
#include "toile/scene/body_part.h"

namespace toile {
namespace {

struct TurnJoint {
    Value body;
    std::string joint;
    std::optional<Quat> rotation;
    std::optional<Vec3> angles;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.body, body_parameter);
        field(self.joint, {.name = "joint", .help = "Its H-Anim name", .required = true});
        field(self.rotation,
              {.name = "rotation", .help = "The joint's whole rotation from the H-Anim rest pose: x, y, z, w"});
        field(self.angles, {.name = "angles",
                            .help = "The same as an axis times an angle",
                            .quantity = Quantity::angle,
                            .minimum = -6.3,
                            .maximum = 6.3});
        field(self.time, {.name = "time",
                          .help = "The moment of the clip at which the joint is to stand so; else in the bind pose",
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
        const Object& object = body_for(work.scene, body);
        const Skeleton& skeleton = *solved_body(object).figure.skeleton;
        const int index = skeleton.joint(joint);
        if (const auto& twist = skeleton.joints[index].twist) {
            throw Error(
                fmt::format("{} is driven by {}: turn that instead", joint, skeleton.joints[twist->source].name));
        }
        const Quat wanted = rotation ? rotation->normalized() : from_rotation_vector(*angles);
        const Quat reached = within_limits(skeleton.joints[index], wanted);
        if (const float short_by = reached.angularDistance(wanted); short_by > radians(0.5F)) {
            work.report.notes.push_back(fmt::format("{} stops {:.0f}° short, at its limit", joint, degrees(short_by)));
        }
        const Quat beneath = played_pose(work.scene, object, time)[index].rotation;
        edit_part<BodyPart>(work.scene, object.id, [&](BodyPart& part) {
            part.pose[skeleton.joints[index].name] = (reached * beneath.conjugate()).normalized();
        });
    }
};

struct ResetPose {
    Value body;
    std::string joint;

    static void fields(auto& self, auto&& field) {
        field(self.body, body_parameter);
        field(self.joint, {.name = "joint", .help = "One joint; all if left out"});
    }

    void run(Work& work) const {
        const Object& object = body_for(work.scene, body);
        const auto& turns = object.as<BodyPart>()->pose;
        if (joint.empty() ? !turns.empty() : turns.contains(joint)) {
            edit_part<BodyPart>(work.scene, object.id, [&](BodyPart& part) {
                std::erase_if(part.pose, [&](const auto& turned) { return joint.empty() || turned.first == joint; });
            });
        } else if (!joint.empty()) {
            std::ignore = solved_body(object).figure.skeleton->joint(joint);  // an unknown name is still an error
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
