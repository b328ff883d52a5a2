#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "fixes/fix_shape.h"
#include "fixes/flesh.h"
#include "toile/rig/joint_angles.h"
#include "toile/skin/fix_tools.h"

namespace toile {
namespace {

/// Angles from `lower` to `upper`, about `step` apart, with 0 among them. Each comes with its count of steps from 0.
std::vector<std::pair<int, float>> stops(float lower, float upper, float step) {
    std::vector<std::pair<int, float>> all{{0, 0}};
    for (const float end : {std::clamp(lower, -pi, 0.0F), std::clamp(upper, 0.0F, pi)}) {
        const auto count = static_cast<int>(std::lround(std::abs(end) / step));
        for (int k = 1; k <= count; ++k) {
            all.emplace_back(k, end * static_cast<float>(k) / static_cast<float>(count));
        }
    }
    return all;
}

/// Those about which a joint has play enough to need fixes.
Eigen::Array<bool, 3, 1> wide_axes(const JointLimits& limits) {
    return (limits.upper - limits.lower).array() > radians(65);
}

/// A lattice of swings, and at every other one of them, a twist each way.
std::vector<Quat> rotations_within_limits(const Joint& joint) {
    const JointLimits& limits = *joint.limits;
    const auto wide = wide_axes(limits);
    int along = 0;
    limits.axis.cwiseAbs().maxCoeff(&along);
    const float step = radians(wide.count() == 1 ? 20 : 38);
    const auto stops_about = [&](int axis, float apart, float reach) {
        return wide(axis) ? stops(reach * limits.lower(axis), reach * limits.upper(axis), apart) : stops(0, 0, apart);
    };
    const int first = (along + 1) % 3;
    const int second = (along + 2) % 3;
    std::vector<Quat> rotations;
    for (const auto& [twists, twist] : stops_about(along, radians(70), 0.8F)) {
        for (const auto& [i, a] : stops_about(first, step, 1)) {
            for (const auto& [j, b] : stops_about(second, step, 1)) {
                if (std::hypot(a, b) <= pi && (twists == 0 || (i % 2 == 0 && j % 2 == 0))) {
                    const Vec3 angles = twist * Vec3::Unit(along) + a * Vec3::Unit(first) + b * Vec3::Unit(second);
                    rotations.push_back(joint_rotation(joint, angles));
                }
            }
        }
    }
    return rotations;
}

/// Rings of swings about the limb, and twists. The first swing is about the joint's own axis that lies most across the
/// limb, as a hinge's most likely is.
std::vector<Quat> rotations_all_round(const Quat& bound, const Vec3& along, bool far) {
    int axis = 0;
    along.cwiseAbs().minCoeff(&axis);
    const Vec3 across = (Vec3::Unit(axis) - along(axis) * along).normalized();
    std::vector<Quat> rotations;
    for (const auto& [angle, count] : {std::pair(16.0F, 6), {45.0F, 6}, {90.0F, 8}, {130.0F, 8}}) {
        for (int k = 0; k < count; ++k) {
            const Quat around = turn(2 * pi * static_cast<float>(k) / static_cast<float>(count), along);
            rotations.push_back(bound * turn(radians(angle), around * across));
        }
        if (!far) {
            return rotations;
        }
    }
    for (const float angle : {-120.0F, -60.0F, 60.0F, 120.0F}) {
        rotations.push_back(bound * turn(radians(angle), along));
    }
    return rotations;
}

std::vector<Pose> poses_to_solve(const Figure& figure, int joint, const Vec3& limb) {
    const Joint& turned = figure.skeleton->joints[joint];
    const Quat& bound = figure.bind_pose[joint].rotation;
    const Vec3 along = (joint_frames(*figure.skeleton, figure.bind_pose)[joint].linear().inverse() * limb).normalized();
    std::vector<Quat> rotations = turned.limits ? rotations_within_limits(turned) : std::vector<Quat>();
    // The loss grows with the square of the angle, and a fix's weight with the angle itself: with no fixes near the
    // bind pose, slight bends would swell. A hinge's are near enough already.
    if (along.allFinite() && (!turned.limits || wide_axes(*turned.limits).count() > 1)) {
        std::ranges::copy(rotations_all_round(bound, along, !turned.limits), std::back_inserter(rotations));
    }
    std::vector<Pose> poses;
    for (const Quat& rotation : rotations) {
        // Near half a turn, blending flattens the skin beyond what any offset can undo.
        if (const float angle = rotation.angularDistance(bound); angle > radians(10) && angle < radians(158)) {
            poses.push_back(with_one_turned(figure, joint, rotation));
        }
    }
    return poses;
}

/// Digits that nobody could see would double the size of a file.
void round_off(Morph& shape) {
    float largest = 1e-20F;
    for (const Vec3& offset : shape.offsets) {
        largest = std::max(largest, offset.norm());
    }
    const float step = std::ldexp(1.0F, std::ilogb(largest) - 10);
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
        shape.offsets[i] = step * (shape.offsets[i] / step).array().round();
        shape.normal_offsets[i] = (shape.normal_offsets[i] * 64).array().round() / 64;
    }
}

SolvedJoint solve_joint(const BoundSkin& skin, int joint, float least_radius, Figure& figure,
                        const Progress& progress) {
    const Joint& turned = figure.skeleton->joints[joint];
    if (turned.drive) {
        return {joint, 0, "is driven by " + figure.skeleton->joints[turned.drive->source].name};
    }
    JointFlesh flesh(skin, joint);
    if (!(flesh.radius() > least_radius)) {
        return {joint, 0, flesh.radius() > 0 ? "is too thin to need them" : "bends no skin"};
    }
    const std::vector<Pose> poses = poses_to_solve(figure, joint, flesh.limb());
    if (poses.empty()) {
        return {joint, 0, "turns too little to need them"};
    }
    flesh.prepare();
    std::vector<Morphs> shapes(figure.surfaces.size(), Morphs(poses.size()));
    tbb::parallel_for(std::size_t{0}, poses.size(), [&](std::size_t p) {
        progress.check();
        Morphs solved = fix_shapes(skin.figure, *skin.graph, deformations(skin.figure, poses[p]), flesh.moves(poses[p]),
                                   MendNormals::everywhere);
        for (std::size_t s = 0; s < solved.size(); ++s) {
            round_off(solved[s]);
            shapes[s][p] = std::move(solved[s]);
        }
    });
    for (std::size_t s = 0; s < shapes.size(); ++s) {
        auto& regions = figure.surfaces[s].fixes;
        std::erase_if(regions, [&](const auto& region) { return region->name == turned.name; });
        if (std::ranges::any_of(shapes[s], [](const Morph& shape) { return !shape.vertices.empty(); })) {
            regions.push_back(make_fix_region(turned.name, figure, std::array{joint}, poses, shapes[s],
                                              FixBlend::radial, FixOrigin::solved));
        }
    }
    return {joint, static_cast<int>(poses.size()), {}};
}

}  // namespace

std::vector<SolvedJoint> solve_fixes(Figure& figure, std::span<const int> joints, Progress progress) {
    const BoundSkin skin(figure);
    std::vector<int> chosen(joints.begin(), joints.end());
    float least_radius = 0;
    if (joints.empty()) {
        chosen.resize(figure.skeleton->joints.size());
        std::iota(chosen.begin(), chosen.end(), 0);
        least_radius = 0.01F * bounds(skin.places).diagonal().norm();
    }
    std::vector<SolvedJoint> solved;
    for (const int joint : chosen) {
        const Progress part = progress.part(1.0 / static_cast<double>(chosen.size()));
        solved.push_back(solve_joint(skin, joint, least_radius, figure, part));
        part.report(1);
    }
    return solved;
}

}  // namespace toile
