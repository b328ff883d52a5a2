#include "toile/tools/reach_handles.h"

#include "axis_gesture.h"
#include "toile/core/fields.h"
#include "toile/motion/find_body_plan.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/goal_part.h"

namespace toile {
namespace {

constexpr float handle_pixels = 11;
/// More would hide a creature under its handles.
constexpr std::size_t most_tips = 12;

/// Where the elbow or knee of what an effector moves points, in the world.
std::optional<Vec3> present_pole(const Moment& moment, const PosedSkeleton& posed, const IkGoal& effector) {
    const Pose pose = moment.pose(moment.scene.at(posed.object));
    const auto pole = pole_in(*posed.skeleton, *body_plan(posed.skeleton), pose, effector);
    return pole ? std::optional(Vec3(moment.world_from_object(posed.object) * *pole)) : std::nullopt;
}

Vec3 middle_of(const PosedSkeleton& posed, int joint) {
    const auto plan = body_plan(posed.skeleton);
    const PlannedLimb* limb = plan->limb_of(*posed.skeleton, joint);
    return posed.world_from_joint[limb == nullptr ? joint : limb->middle].translation();
}

std::vector<int> handled_joints(const Skeleton& skeleton, const BodyPlan& plan) {
    std::vector<int> joints{plan.hips};
    if (plan.head >= 0) {
        joints.push_back(plan.head);
    }
    std::ranges::transform(plan.limbs, std::back_inserter(joints), &PlannedLimb::end);
    for (int j = 1; j < std::ssize(skeleton.joints) && plan.head < 0 && joints.size() < most_tips; ++j) {
        if (!skeleton.joints[j].drive && plan.limb_of(skeleton, j) == nullptr &&
            std::ranges::count(skeleton.joints, j, &Joint::parent) == 0) {
            joints.push_back(j);
        }
    }
    return joints;
}

class DragHandle final : public AxisGesture {
public:
    DragHandle(const Scene& scene, std::optional<double> time, const ReachHandle& handle, std::optional<Handle> part,
               const ReachOptions& options, const Pointer& start)
        : AxisGesture({.centre = handle.place}, part ? std::optional(part->axis) : std::nullopt, start),
          turns_(part && part->shape == Handle::Shape::ring),
          moves_pole_(handle.shape == ReachHandle::Shape::pole),
          step_(options.step) {
        if (handle.goal != 0) {
            call_ = {"set_goal", Value::Record{{"object", handle.goal}}};
            before_ = decomposed(Moment{scene, time}.world_from_object(handle.goal));
            if (turns_ && object_at(scene, handle.goal, time).as<GoalPart>()->orientation_weight == 0) {
                call_.parameters["orientation_weight"] =
                    object_at(scene, handle.goal, time).as<GoalPart>()->position_weight;
            }
        } else {
            start_posing(scene, time, handle, options);
        }
        if (time) {
            call_.parameters["time"] = *time;
        }
    }

    Proposal follow(const Pointer& pointer) override {
        Call call = call_;
        if (turns_) {
            const Vec3 line = Vec3::Unit(axis_.value_or(1));
            const float angle = angle_about(line, pointer);
            call.parameters["rotation"] = to_value(Quat(turn(angle, line) * before_.rotation));
            return {call, angle, Quantity::angle};
        }
        Vec3 shift = axis_ ? along(Vec3::Unit(*axis_), gizmo_.centre, pointer)
                           : Vec3(pointer.at_depth_of(gizmo_.centre) - start_.at_depth_of(gizmo_.centre));
        shift = shift.unaryExpr([&](float part) { return snapped(part, step_, pointer); });
        call.parameters[moves_pole_ ? "pole" : "position"] =
            to_value(Vec3((moves_pole_ ? gizmo_.centre : before_.translation) + shift));
        return {call, shift.norm(), Quantity::length};
    }

private:
    /// The pose that is edited is the one before the figure's goals, so the drag counts from where that has the joint.
    void start_posing(const Scene& scene, std::optional<double> time, const ReachHandle& handle,
                      const ReachOptions& options) {
        const Object& figure = scene.at(handle.figure);
        const auto skeleton = skeleton_of(figure);
        const int joint = skeleton->joint(handle.joint);
        before_ = decomposed(Moment{scene, time}.world_from_object(figure.id) *
                             joint_frames(*skeleton, Moment{scene, time, Stage::posed}.pose(figure))[joint]);
        call_ = {"reach", Value::Record{{"object", figure.id},
                                        {"joint", handle.joint},
                                        {"position", to_value(before_.translation)},
                                        {"extent", to_value(moves_pole_ ? IkExtent::limb : options.extent)},
                                        {"pins", to_value(options.pins)},
                                        {"plant_feet", false},
                                        {"balance", options.balances}}};
        const auto plan = body_plan(skeleton);
        const PlannedLimb* limb = plan->limb_of(*skeleton, joint);
        if (limb != nullptr && limb->end == joint && (limb->stands || moves_pole_)) {
            call_.parameters["rotation"] = to_value(before_.rotation);
        }
    }

    bool turns_;
    bool moves_pole_;
    float step_;
    Call call_;
    Transform before_;  ///< in the world
};

}  // namespace

std::vector<ReachHandle> goal_handles(const Scene& scene, const Frame& frame, std::optional<double> time,
                                      ObjectId chosen) {
    const Moment moment{scene, time};
    std::vector<ReachHandle> handles;
    for (const Object* stored : scene.all<GoalPart>()) {
        const Object goal = object_at(scene, stored->id, time);
        const GoalPart& part = *goal.as<GoalPart>();
        const PosedSkeleton* posed = skeleton_in(frame, part.figure);
        if (!goal.visible || posed == nullptr || posed->world_from_joint.empty()) {
            continue;
        }
        const auto effector = part.effector(*posed->skeleton, *body_plan(posed->skeleton));
        if (!effector) {
            continue;
        }
        const Affine holder = moment.world_from_holder(goal.id);
        ReachHandle handle{ReachHandle::Shape::goal,
                           part.figure,
                           goal.id,
                           part.joint,
                           holder * goal.transform.translation,
                           posed->world_from_joint[effector->joint] * effector->offset,
                           std::max(part.position_weight, part.orientation_weight)};
        handles.push_back(handle);
        std::optional<Vec3> pole = part.pole ? std::optional(Vec3(holder * *part.pole)) : std::nullopt;
        if (!pole && goal.id == chosen && part.mode != GoalMode::look) {
            pole = present_pole(moment, *posed, *effector);
            handle.weight = 0;
        }
        if (pole) {
            handle.shape = ReachHandle::Shape::pole;
            handle.place = *pole;
            handle.anchor = middle_of(*posed, effector->joint);
            handles.push_back(handle);
        }
    }
    return handles;
}

std::vector<ReachHandle> reach_handles(const Scene& scene, const Frame& frame, std::optional<double> time,
                                       ObjectId figure, ObjectId chosen, const std::string& chosen_joint) {
    std::vector<ReachHandle> handles = goal_handles(scene, frame, time, chosen);
    const PosedSkeleton* posed = skeleton_in(frame, figure);
    if (posed == nullptr || posed->world_from_joint.empty()) {
        return handles;
    }
    const Skeleton& skeleton = *posed->skeleton;
    const auto plan = body_plan(posed->skeleton);
    std::vector<int> joints = handled_joints(skeleton, *plan);
    const auto picked = skeleton.find_joint(chosen_joint);
    if (picked && std::ranges::count(joints, *picked) == 0) {
        joints.push_back(*picked);
    }
    for (const int joint : joints) {
        const std::string& name = skeleton.joints[joint].name;
        if (std::ranges::any_of(handles, [&](const ReachHandle& other) {
                return other.goal != 0 && other.figure == figure && other.joint == name && other.weight >= 1 &&
                       scene.at(other.goal).as<GoalPart>()->mode != GoalMode::look;
            })) {
            continue;
        }
        const Vec3 place = posed->world_from_joint[joint].translation();
        handles.push_back({ReachHandle::Shape::joint, figure, 0, name, place, place});
        if (joint == picked && joint != plan->head) {
            if (const auto pole = present_pole({scene, time}, *posed, {.joint = joint})) {
                handles.push_back({ReachHandle::Shape::pole, figure, 0, name, *pole, middle_of(*posed, joint)});
            }
        }
    }
    return handles;
}

std::optional<ReachHandle> pick_reach_handle(std::span<const ReachHandle> handles, const Pointer& pointer) {
    std::optional<ReachHandle> best;
    float least = handle_pixels;
    for (const ReachHandle& handle : handles) {
        const auto pixel = pointer.view.pixel_of(handle.place);
        // A goal that is off gives way to the joint that it lies on.
        if (const float pixels = pixel ? (*pixel - pointer.pixel).norm() + 2 * (1 - handle.weight) : least;
            pixels < least) {
            least = pixels;
            best = handle;
        }
    }
    return best;
}

std::unique_ptr<Gesture> reach_gesture(const Scene& scene, std::optional<double> time, const ReachHandle& handle,
                                       std::optional<Handle> part, const ReachOptions& options, const Pointer& start) {
    return std::make_unique<DragHandle>(scene, time, handle, part, options, start);
}

}  // namespace toile
