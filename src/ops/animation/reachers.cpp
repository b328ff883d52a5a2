#include "animation/reachers.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/motion/find_body_plan.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"

namespace toile {

Reacher::Reacher(const Scene& scene, const Value& name_or_id) {
    const Object& object = rigged_for(scene, name_or_id);
    id = object.id;
    name = object.name;
    skeleton = figure_of(object).skeleton;
    if (skeleton->joints.empty()) {
        throw Error(fmt::format("'{}' has no joints to move: rig it first", name));
    }
    plan = body_plan(skeleton);
}

std::string Reacher::place_named(const std::string& given) const {
    if (skeleton->find_joint(given) || skeleton->find_site(given)) {
        return given;
    }
    std::map<std::string, int> common{{"hips", plan->hips}};
    if (plan->head >= 0) {
        common["head"] = plan->head;
    }
    for (const PlannedLimb& limb : plan->limbs) {
        const char* side = limb.outwards.dot(plan->left()) > 0 ? "left" : "right";
        common[fmt::format("{}_{}", side, limb.stands ? "foot" : "hand")] = limb.end;
    }
    if (const auto found = common.find(given); found != common.end()) {
        return skeleton->joints[found->second].name;
    }
    std::vector<std::string> names;
    std::ranges::transform(common, std::back_inserter(names), [](const auto& entry) { return entry.first; });
    std::ranges::transform(skeleton->joints, std::back_inserter(names), &Joint::name);
    std::ranges::transform(skeleton->sites, std::back_inserter(names), &Site::name);
    throw_unknown_name("joint or site", given, names);
}

int Reacher::joint_named(const std::string& given) const {
    const std::string place = place_named(given);
    const auto joint = skeleton->find_joint(place);
    return joint ? *joint : skeleton->sites[*skeleton->find_site(place)].joint;
}

Affine Reacher::effector_frame(const Moment& moment, const GoalPart& goal) const {
    std::ignore = place_named(goal.joint);
    const IkGoal effector = goal.effector(*skeleton, *plan).value_or(IkGoal());
    return moment.skeleton(moment.scene.at(id)).world_from_joint[effector.joint] *
           Eigen::Translation3f(effector.offset);
}

Vec3 Reacher::present_pole(const Moment& moment, const GoalPart& goal) const {
    const auto effector = goal.effector(*skeleton, *plan);
    const auto pole = effector ? pole_in(*skeleton, *plan, moment.pose(moment.scene.at(id)), *effector) : std::nullopt;
    if (!pole) {
        throw Error(fmt::format("no elbow, knee or other joint lies in the middle of what moves {}", goal.joint));
    }
    return moment.world_from_object(id) * *pole;
}

Transform placed_under(const Affine& holder, const Affine& frame) {
    Transform placed =
        decomposed(holder.inverse() *
                   Transform{.translation = frame.translation(), .rotation = decomposed(frame).rotation}.matrix());
    placed.scale = placed.scale.cwiseAbs();
    return placed;
}

void report_miss(Work& work, ObjectId goal, std::optional<double> time) {
    const Object object = object_at(work.scene, goal, time);
    const GoalPart& part = *object.as<GoalPart>();
    if (part.position_weight < 1 || part.mode == GoalMode::look || part.mode == GoalMode::point) {
        return;
    }
    const Moment moment{work.scene, time};
    const Vec3 reached = Reacher(work.scene, part.figure).effector_frame(moment, part).translation();
    const float missed = (reached - moment.world_from_object(goal).translation()).norm();
    work.report.data["missed"] = missed;
    if (missed > 0.005F) {
        work.report.warnings.push_back(fmt::format("'{}' is out of reach by {:.1f} cm", object.name, 100 * missed));
    }
}

}  // namespace toile
