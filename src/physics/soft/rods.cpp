#include "rods.h"

#include "toile/motion/stored_pose.h"
#include "toile/physics/follow_through.h"

namespace toile::physics {
namespace {

/// In the joint's frame. A capture marks the end of a chain by a site.
Vec3 tip_of(const Skeleton& skeleton, int joint) {
    Vec3 furthest = Vec3::Zero();
    for (const Site& site : skeleton.sites) {
        furthest = site.joint == joint && site.offset.norm() > furthest.norm() ? site.offset : furthest;
    }
    return skeleton.joints[joint].tip.value_or(furthest);
}

/// Where all that a joint carries ends, in its frame at rest.
Vec3 far_end(const Skeleton& skeleton, int joint) {
    const std::vector<Affine> frames = joint_frames(skeleton, rest_pose(skeleton));
    const Affine joint_from_model = frames[joint].inverse();
    Vec3 sum = Vec3::Zero();
    float reach = 0;
    for (const int below : branch_from(skeleton, joint)) {
        const Vec3 end = joint_from_model * (frames[below] * tip_of(skeleton, below));
        if (!skeleton.joints[below].drive && end.allFinite()) {
            sum += end;
            reach = std::max(reach, end.norm());
        }
    }
    if (sum.norm() > 1e-6F) {
        return reach * sum.normalized();
    }
    // A last joint with no tip runs on as the bone before it does.
    const Transform& rest = skeleton.joints[joint].rest;
    const bool has_bone_before = skeleton.joints[joint].parent >= 0 && rest.translation.norm() > 1e-6F;
    return has_bone_before ? Vec3(rest.rotation.conjugate() * rest.translation) : Vec3(0, 0.1F, 0);
}

}  // namespace

std::vector<Rod> rods_of(const Skeleton& skeleton, std::span<const int> joints) {
    std::vector<Rod> rods(joints.size());
    std::vector<Vec3> ends(joints.size(), Vec3::Zero());
    std::vector<float> children(joints.size());
    for (std::size_t r = 1; r < rods.size(); ++r) {
        const Joint& joint = skeleton.joints[joints[r]];
        rods[r].parent = static_cast<int>(std::ranges::find(joints, joint.parent) - joints.begin());
        ends[rods[r].parent] += joint.rest.translation;
        ++children[rods[r].parent];
    }
    for (std::size_t r = 0; r < rods.size(); ++r) {
        const Vec3 end = children[r] > 0 ? Vec3(ends[r] / children[r]) : far_end(skeleton, joints[r]);
        const float radius = 0.1F * end.norm();
        const Vec3 across = radius > 0 ? end.unitOrthogonal() : Vec3::Zero();
        const Vec3 side = radius * across;
        const Vec3 front = 0.1F * end.cross(across);
        constexpr float inner = 0.2113249F;  // Gauss's two points give a rod's inertia exactly
        rods[r].points = {inner * end + side, inner * end - side, (1 - inner) * end + front, (1 - inner) * end - front};
        rods[r].mass = end.norm();
    }
    return rods;
}

std::vector<int> trailing_joints(const Skeleton& skeleton, int first, std::optional<int> last, bool branches) {
    const std::vector<Joint>& all = skeleton.joints;
    const std::vector<int> branch = branch_from(skeleton, first);
    if (all[first].drive || (last && (all[*last].drive || std::ranges::count(branch, *last) == 0))) {
        return {};
    }
    std::vector<int> joints{first};
    const auto hangs_on_chain = [&](int joint) {
        return !all[joint].drive && std::ranges::count(joints, all[joint].parent) > 0;
    };
    if (branches) {
        for (const int joint : branch) {
            if (hangs_on_chain(joint)) {
                joints.push_back(joint);
            }
        }
    } else if (last) {
        for (int joint = *last; joint != first; joint = all[joint].parent) {
            joints.insert(joints.begin() + 1, joint);
        }
    } else {
        const auto is_next = [&](int joint) { return !all[joint].drive && all[joint].parent == joints.back(); };
        while (std::ranges::count_if(branch, is_next) == 1) {
            joints.push_back(*std::ranges::find_if(branch, is_next));
        }
    }
    return joints;
}

}  // namespace toile::physics
