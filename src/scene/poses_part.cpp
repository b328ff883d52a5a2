#include "toile/scene/poses_part.h"

#include "make_kind.h"
#include "toile/core/files.h"
#include "toile/rig/hanim.h"
#include "toile/rig/joint_angles.h"
#include "toile/rig/sides.h"

namespace toile {
namespace {

/// As assets/poses holds it: the `joint_angles` of H-Anim joints, in degrees.
struct PoseRecipe {
    std::string name;
    std::map<std::string, Vec3> angles;
    bool both_sides = false;  ///< whether a right joint that is left out mirrors the left one
    bool whole = false;       ///< whether the joints that are left out go to their rest
    float hips = 0;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .required = true});
        field(self.angles, {.name = "angles", .required = true});
        field(self.both_sides, {.name = "both_sides"});
        field(self.whole, {.name = "whole"});
        field(self.hips, {.name = "hips"});
    }

    [[nodiscard]] StoredPose made() const {
        StoredPose pose{.name = name, .hips = whole ? std::optional(hips) : std::nullopt};
        for (const HAnimJoint& each : hanim_joints()) {
            const Joint joint{.limits = each.limits};
            const auto sided = both_sides ? sided_name(each.name) : std::nullopt;
            if (angles.contains(each.name)) {
                pose.turns[each.name] = joint_rotation(joint, angles.at(each.name) * radians(1));
            } else if (sided && angles.contains(sided->other)) {
                pose.turns[each.name] =
                    joint_rotation(joint, angles.at(sided->other).cwiseProduct(Vec3(1, -1, -1)) * radians(1));
            } else if (whole) {
                pose.turns[each.name] = Quat::Identity();
            }
        }
        return pose;
    }
};

}  // namespace

const Kind& PosesPart::kind() const {
    static const Kind library = make_kind<PosesPart>("poses");
    return library;
}

std::span<const StoredPose> bundled_poses() {
    static const std::vector<StoredPose> poses = [] {
        std::vector<StoredPose> made;
        for (const PoseRecipe& recipe :
             from_value<std::vector<PoseRecipe>>(parse_json(read_file(data_folder() / "poses" / "human.json")))) {
            made.push_back(recipe.made());
        }
        return made;
    }();
    return poses;
}

std::vector<StoredPose> pose_library(const Scene& scene) {
    std::vector<StoredPose> poses;
    const auto add = [&](const StoredPose& pose) {
        if (std::ranges::count(poses, pose.name, &StoredPose::name) == 0) {
            poses.push_back(pose);
        }
    };
    for (const Object* library : scene.all<PosesPart>()) {
        std::ranges::for_each(library->as<PosesPart>()->poses, add);
    }
    std::ranges::for_each(bundled_poses(), add);
    return poses;
}

}  // namespace toile
