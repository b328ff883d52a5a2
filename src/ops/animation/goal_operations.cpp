#include <fmt/format.h>

#include "animation/keying.h"
#include "animation/operations.h"
#include "animation/reachers.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"

namespace toile {
namespace {

Quat checked_rotation(const Quat& rotation) {
    if (!std::isnormal(rotation.norm())) {
        throw Error("the rotation is not a quaternion");
    }
    return rotation.normalized();
}

constexpr FieldInfo rotation_parameter{.name = "rotation", .help = "The joint's rotation in the world: x, y, z, w"};
constexpr FieldInfo pole_parameter = world_point("pole", "The point that the elbow or knee turns towards");

struct Reach {
    Value object;
    std::string joint;
    Vec3 position;
    std::optional<Quat> rotation;
    IkExtent extent = IkExtent::body;
    std::optional<int> joints;
    std::optional<Vec3> pole;
    std::vector<std::string> pins;
    IkSettings settings;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        FieldInfo place = world_point("position", "Where it is to be, in the world");
        place.required = true;
        field(self.object, rigged_parameter);
        field(self.joint, reaching_joint);
        field(self.position, place);
        field(self.rotation, rotation_parameter);
        field(self.extent, {.name = "extent", .help = "How much of the figure takes part"});
        field(self.joints, joints_parameter);
        field(self.pole, pole_parameter);
        field(self.pins, {.name = "pins", .help = "Joints that stay where they are"});
        field(self.settings.plants_feet, {.name = "plant_feet", .help = "Whether the feet stay as the body moves"});
        field(self.settings.balances, {.name = "balance", .help = "Whether the weight stays over the feet"});
        field(self.time, reaching_time);
    }

    void run(Work& work) const {
        const Reacher figure(work.scene, object);
        const Moment moment{work.scene, time, Stage::posed};
        const Affine placed = Moment{work.scene, time}.world_from_object(figure.id);
        const Affine from_world = placed.inverse();
        GoalPart part;
        part.joint = figure.place_named(joint);
        part.extent = joints ? IkExtent::joints : extent;
        part.joints = joints.value_or(part.joints);
        IkGoal goal = *part.effector(*figure.skeleton, *figure.plan);
        goal.position = from_world * position;
        goal.position_weight = 1;
        goal.pole = pole ? std::optional(Vec3(from_world * *pole)) : std::nullopt;
        if (rotation) {
            goal.orientation = decomposed(from_world).rotation * checked_rotation(*rotation);
            goal.orientation_weight = 1;
        }
        IkSettings held = settings;
        for (const std::string& pin : pins) {
            held.pins.push_back({figure.joint_named(pin)});
        }
        const Pose pose =
            solve_ik(*figure.skeleton, *figure.plan, moment.pose(work.scene.at(figure.id)), std::span(&goal, 1), held);
        set_posing(work.scene, figure.id, time, pose);
        const float missed =
            (placed * (joint_frames(*figure.skeleton, pose)[goal.joint] * goal.offset) - position).norm();
        work.report.data["missed"] = missed;
        if (missed > 0.005F) {
            work.report.notes.push_back(fmt::format("{} stops {:.1f} cm short", joint, 100 * missed));
        }
    }
};

/// What can be said of a goal when it is added, and changed afterwards.
struct GoalSettings {
    std::optional<GoalMode> mode;
    std::optional<IkExtent> extent;
    std::optional<int> joints;
    std::optional<Vec3> position;
    std::optional<Quat> rotation;
    std::optional<float> position_weight;
    std::optional<float> orientation_weight;
    std::optional<Vec3> pole;
    std::optional<bool> has_pole;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        const auto weight = [](std::string_view name, std::string_view help) {
            return FieldInfo{name, help, Quantity::fraction, 0, 1};
        };
        field(self.mode, {.name = "mode", .help = "What the figure does"});
        field(self.extent, {.name = "extent", .help = "How much of the figure takes part"});
        field(self.joints, joints_parameter);
        field(self.position, world_point("position", "Where the goal is, in the world"));
        field(self.rotation, rotation_parameter);
        field(self.position_weight, weight("position_weight", "From 0, where keys and clips decide, to 1"));
        field(self.orientation_weight, weight("orientation_weight", "How far the joint also turns with the goal"));
        field(self.pole, pole_parameter);
        field(self.has_pole, {.name = "has_pole", .help = "Adds a pole where the limb is now, or takes it away"});
        field(self.time, reaching_time);
    }

    void set_choices(GoalPart& part) const {
        part.mode = mode.value_or(part.mode);
        part.extent = extent.value_or(joints ? IkExtent::joints : part.extent);
        part.joints = joints.value_or(part.joints);
        part.position_weight = position_weight.value_or(part.position_weight);
        part.orientation_weight = orientation_weight.value_or(part.orientation_weight);
    }

    void set_places(const Moment& moment, const Affine& holder, GoalPart& part, Transform& transform) const {
        if (position) {
            transform.translation = holder.inverse() * *position;
        }
        if (rotation) {
            transform.rotation = placed_under(holder, Affine(checked_rotation(*rotation))).rotation;
        }
        if (pole || (has_pole == true && !part.pole)) {
            const Vec3 present = Reacher(moment.scene, part.figure).present_pole(moment, part);
            part.pole = holder.inverse() * pole.value_or(present);
        } else if (has_pole == false) {
            part.pole.reset();
        }
    }
};

struct AddGoal : GoalSettings {
    Value object;
    std::string joint;
    std::string name;
    Value parent;
    std::string parent_joint;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        field(self.joint, reaching_joint);
        field(self.name, {.name = "name", .help = "The new object's; the joint's and \"goal\" if left out"});
        field(self.parent, {.name = "parent", .help = "The name or id of an object that the goal moves with"});
        field(self.parent_joint, {.name = "parent_joint", .help = "A joint or site of that parent"});
        GoalSettings::fields(self, field);
    }

    [[nodiscard]] Parent holder_in(const Scene& scene) const {
        if (parent.is_null() && !parent_joint.empty()) {
            throw Error("give the parent that the joint belongs to");
        }
        Parent holder{.object = parent.is_null() ? 0 : object_for(scene, parent).id};
        if (!parent_joint.empty()) {
            const Reacher other(scene, parent);
            const std::string place = other.place_named(parent_joint);
            (other.skeleton->find_joint(place) ? holder.joint : holder.site) = place;
        }
        return holder;
    }

    void run(Work& work) const {
        const Reacher figure(work.scene, object);
        const Moment moment{work.scene, time};
        const auto part = std::make_shared<GoalPart>();
        part->figure = figure.id;
        part->joint = figure.place_named(joint);
        part->orientation_weight = rotation ? 1 : 0;
        set_choices(*part);

        Affine frame = figure.effector_frame(moment, *part);
        const Vec3 along = (frame.linear() * part->effector(*figure.skeleton, *figure.plan)->axis).normalized();
        if (part->mode == GoalMode::look || part->mode == GoalMode::point) {
            frame.translation() += figure.plan->size * along;
        } else if (part->mode == GoalMode::touch) {
            frame.linear() = turn_between(Vec3::UnitZ(), along).toRotationMatrix();
        }
        Object goal{.name = name.empty() ? joint + " goal" : name, .parent = holder_in(work.scene), .part = part};
        const Affine holder = moment.world_from_parent(goal.parent);
        goal.transform = placed_under(holder, frame);
        set_places(moment, holder, *part, goal.transform);
        work.report.data["object"] = work.scene.add(std::move(goal));
    }
};

struct SetGoal : GoalSettings {
    Value object;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The goal's name or id", .required = true});
        GoalSettings::fields(self, field);
    }

    void run(Work& work) const {
        Object goal = object_for(work.scene, object);
        if (!goal.as<GoalPart>()) {
            throw Error(fmt::format("'{}' is a {}, not a goal", goal.name, goal.kind()));
        }
        const Moment moment{work.scene, time};
        const auto part = std::make_shared<GoalPart>(*goal.as<GoalPart>());
        set_choices(*part);
        set_places(moment, moment.world_from_holder(goal.id), *part, goal.transform);
        goal.part = part;
        work.scene.replace(std::move(goal));
    }
};

}  // namespace

std::vector<Operation> goal_operations() {
    return {define<Reach>({.name = "reach",
                           .title = "Reach",
                           .help = "Poses a figure, once, so that a joint or site is at a point. Reports `missed`.",
                           .keys = true}),
            define<AddGoal>({.name = "add_goal",
                             .title = "Add goal",
                             .help = "Adds an object that a joint or site follows at every moment. Without a position, "
                                     "it is put where the pose meets it already."}),
            define<SetGoal>({.name = "set_goal",
                             .title = "Change goal",
                             .help = "Moves a goal or its pole, or changes its settings.",
                             .keys = true})};
}

}  // namespace toile
