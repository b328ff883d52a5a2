#include "toile/scene/reaching_part.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/motion/find_body_plan.h"
#include "toile/scene/animation.h"
#include "toile/scene/rigged_part.h"

namespace toile {

int Reaching::carrier_of(ObjectId object) const {
    Parent parent{.object = object};
    while (parent.object != 0 && parent.object != figure.id) {
        parent = parent_at(moment.scene.at(parent.object), moment.time);
    }
    if (parent.point && parent.object != 0) {
        const Figure skinned = figure_of(figure);
        const Surface* skin = skinned.surfaces.empty() ? nullptr : &skinned.surfaces.front();
        if (skin != nullptr && skin->weights && parent.point->face < skin->mesh.topology->face_count()) {
            return (*skin->weights)[nearest_corner(*skin->mesh.topology, *parent.point)].joints[0];
        }
    }
    if (parent.object == 0 || (parent.joint.empty() && parent.site.empty())) {
        return -1;
    }
    const auto site = skeleton.find_site(parent.site);
    return site ? skeleton.sites[*site].joint : skeleton.find_joint(parent.joint).value_or(-1);
}

void ReachingPart::check(const Scene& scene) const {
    if (!scene.at(figure).as<RiggedPart>()) {
        throw Error(fmt::format("'{}' is not a body or a character", scene.at(figure).name));
    }
}

void add_reaching(const Moment& moment, const Object& figure, Pose& pose) {
    std::vector<const Object*> parts;
    for (const auto& object : moment.scene.objects()) {
        if (object->part->moves() == figure.id && object->as<ReachingPart>()) {
            parts.push_back(object.get());
        }
    }
    if (parts.empty() || pose.empty() || std::ranges::count(moment.unreached, figure.id) > 0) {
        return;
    }
    std::ranges::stable_partition(parts, [](const Object* part) { return part->as<ReachingPart>()->reaches_first(); });
    Moment within = moment;
    within.unreached.push_back(figure.id);
    const auto skeleton = skeleton_of(figure);
    const auto plan = body_plan(skeleton);
    Reaching reaching{within, figure, *skeleton, *plan, within.world_from_object(figure.id).inverse(), pose};
    for (const Object* part : parts) {
        const Object keyed = object_at(moment.scene, part->id, moment.time);
        keyed.as<ReachingPart>()->reach(keyed, reaching);
    }
    // What hangs on the figure was placed by the pose before this stage, which the parts may have changed since.
    for (IkGoal& goal : reaching.goals) {
        if (goal.carrier >= 0) {
            goal.carry(joint_frames(*skeleton, reaching.pose)[goal.carrier] *
                       joint_frames(*skeleton, pose)[goal.carrier].inverse());
        }
    }
    pose = solve_ik(*skeleton, *plan, std::move(reaching.pose), reaching.goals);
}

}  // namespace toile
