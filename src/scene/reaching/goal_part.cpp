#include "toile/scene/goal_part.h"

#include "make_kind.h"
#include "toile/rig/transforms.h"

namespace toile {
namespace {

/// Along the joint's bone, in its own frame.
Vec3 bone_direction(const Skeleton& skeleton, const BodyPlan& plan, int index) {
    Vec3 bone = skeleton.joints[index].tip.value_or(Vec3::Zero());
    for (const Joint& child : skeleton.joints) {
        if (child.parent == index && !child.drive && child.rest.translation.norm() > bone.norm()) {
            bone = child.rest.translation;
        }
    }
    const int parent = skeleton.joints[index].parent;
    const bool faces = index == plan.hips || index == plan.chest || std::ranges::count(plan.eyes, index) > 0;
    if ((faces && !plan.limbs.empty()) || (bone.isZero() && parent < 0)) {
        return plan.in_joint(index, plan.forward);
    }
    return bone.isZero() ? plan.in_joint(index, plan.rest[index].translation() - plan.rest[parent].translation())
                         : bone.normalized();
}

}  // namespace

const Kind& GoalPart::kind() const {
    static const Kind goal = make_kind<GoalPart>("goal");
    return goal;
}

std::optional<IkGoal> GoalPart::effector(const Skeleton& skeleton, const BodyPlan& plan) const {
    const auto index = skeleton.find_joint(joint);
    const auto named_site = skeleton.find_site(joint);
    if (!index && !named_site) {
        return std::nullopt;
    }
    Site site = index ? Site{.joint = *index} : skeleton.sites[*named_site];
    Vec3 axis = bone_direction(skeleton, plan, site.joint);
    const PlannedLimb* limb = plan.limb_of(skeleton, site.joint);
    if (site.joint == plan.head && mode != GoalMode::reach) {
        axis = plan.in_joint(plan.head, plan.forward);
        site = index && mode != GoalMode::touch ? plan.gaze : site;
    } else if (limb != nullptr && index == limb->end && mode != GoalMode::reach) {
        site = limb->fingertip;
        axis = limb->pointing;
    }
    return IkGoal{.joint = site.joint,
                  .offset = site.offset,
                  .extent = extent,
                  .joints = joints,
                  .axis = axis,
                  .stretches = mode == GoalMode::point};
}

void GoalPart::ask(const Affine& target, const std::optional<Vec3>& pole_place, int carrier, Reaching& reaching) const {
    std::optional<IkGoal> goal = effector(reaching.skeleton, reaching.plan);
    if (!goal) {
        return;
    }
    goal->position = goal->aim = target.translation();
    goal->orientation = decomposed(target).rotation;
    goal->pole = pole_place;
    goal->carrier = carrier;
    (mode == GoalMode::look || mode == GoalMode::point ? goal->aim_weight : goal->position_weight) = position_weight;
    if (mode == GoalMode::reach) {
        goal->orientation_weight = orientation_weight;
    } else if (mode == GoalMode::touch) {
        goal->aim += goal->orientation * Vec3(0, 0, 10 * reaching.plan.size);
        goal->aim_weight = orientation_weight;
    }
    const PlannedLimb* arm = reaching.plan.limb_of(reaching.skeleton, goal->joint);
    if (arm != nullptr && (mode == GoalMode::point || mode == GoalMode::touch) && goal->joint == arm->fingertip.joint) {
        point_finger(reaching.skeleton, reaching.plan, *arm, mode == GoalMode::point ? 1 : 0.55F, position_weight,
                     reaching.pose);
    }
    reaching.goals.push_back(*goal);
}

void GoalPart::reach(const Object& object, Reaching& reaching) const {
    if (position_weight > 0 || orientation_weight > 0) {
        const Affine holder = reaching.figure_from_world * reaching.moment.world_from_holder(object.id);
        ask(holder * object.transform.matrix(), pole ? std::optional(Vec3(holder * *pole)) : std::nullopt,
            reaching.carrier_of(object.id), reaching);
    }
}

std::vector<const Object*> goals_of(const Scene& scene, ObjectId figure) {
    std::vector<const Object*> goals = scene.all<GoalPart>();
    std::erase_if(goals, [&](const Object* goal) { return goal->part->moves() != figure; });
    return goals;
}

}  // namespace toile
