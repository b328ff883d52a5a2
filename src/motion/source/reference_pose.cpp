#include "source/reference_pose.h"

namespace toile::motion {
namespace {

bool lies_along(const Placements& at, const LimbJoints& limb, const Vec3& direction, float tolerance) {
    return angle_between(bone(at, limb.upper, limb.middle), direction) < tolerance &&
           angle_between(bone(at, limb.middle, limb.end), direction) < tolerance;
}

bool is_t_pose(const Humanoid& body, const Placements& at, const Quat& axes) {
    return std::ranges::all_of(both_sides, [&](int side) {
        return lies_along(at, body.arms[side], axes * Vec3(outwards(side), 0, 0), radians(25)) &&
               lies_along(at, body.legs[side], axes * -Vec3::UnitY(), radians(12));
    });
}

Placements turned_back(Placements at, const Quat& axes) {
    for (Placement& joint : at) {
        joint = {axes.conjugate() * joint.position, axes.conjugate() * joint.rotation};
    }
    return at;
}

}  // namespace

Vec3 snapped(const Vec3& direction, float tolerance) {
    Eigen::Index largest = 0;
    direction.cwiseAbs().maxCoeff(&largest);
    const Vec3 axis = Vec3::Unit(largest) * (direction[largest] < 0 ? -1.0F : 1.0F);
    return angle_between(direction, axis) < tolerance ? axis : direction.normalized();
}

std::optional<Quat> standing_axes(const Humanoid& body, const Placements& at) {
    const Vec3 up = snapped(body.shoulders(at) - body.ankles(at), radians(12));
    const Vec3 shoulder_line = bone(at, body.arms[1].upper, body.arms[0].upper);
    const Vec3 hip_line = bone(at, body.legs[1].upper, body.legs[0].upper);
    const Vec3 left = snapped(across(hip_line + shoulder_line, up), radians(7));
    const auto is_near = [](const Vec3& a, const Vec3& b) { return a.dot(b) > 0.9F * a.norm() * b.norm(); };
    if (!is_near(shoulder_line, left) || !is_near(body.shoulders(at) - body.hips(at), up)) {
        return std::nullopt;
    }
    const Vec3 left_arm = bone(at, body.arms[0].upper, body.arms[0].end);
    const Vec3 mirrored_arm = left_arm - 2 * left * left.dot(left_arm);
    const auto stands = [&](const LimbJoints& leg) { return lies_along(at, leg, -up, radians(35)); };
    if (!is_near(mirrored_arm, bone(at, body.arms[1].upper, body.arms[1].end)) ||
        !std::ranges::all_of(body.legs, stands)) {
        return std::nullopt;
    }
    // Where each bone runs along its own Y, the zero pose holds its arms straight up, and its feet in line with its
    // legs.
    if (is_near(left_arm, up)) {
        return std::nullopt;
    }
    return facing(up, left);
}

bool is_cut(float jump_before, float jump, float jump_after) {
    return jump > 0.15F && jump > 5 * std::max(jump_before, jump_after);
}

float jump_between(const Humanoid& body, const Placements& a, const Placements& b) {
    float jump = 0;
    for (const int joint : {body.arms[0].end, body.arms[1].end, body.legs[0].end, body.legs[1].end}) {
        jump = std::max(jump, (a[joint].position - b[joint].position).norm());
    }
    return jump / body.leg_length;
}

bool starts_with_cut(const Clip& clip, const Humanoid& body) {
    const auto jump_after = [&](int frame) {
        return jump_between(body, place_joints(clip, frame), place_joints(clip, frame + 1));
    };
    // A filter that was run over the cut rings for a few frames.
    const int settled = std::min(5, clip.frame_count - 2);
    return settled > 0 && is_cut(0, jump_after(0), std::min(jump_after(1), jump_after(settled)));
}

std::optional<ReferencePose> find_reference_pose(const Clip& clip, const Humanoid& body) {
    const Placements zero = zero_pose(clip);
    const Placements first = place_joints(clip, 0);
    const std::optional<Quat> zero_axes = standing_axes(body, zero);
    const std::optional<Quat> first_axes = standing_axes(body, first);
    // An actor may happen to start with arms spread. A T pose that is cut in was put there as the reference.
    if (first_axes && is_t_pose(body, first, *first_axes) && (!zero_axes || starts_with_cut(clip, body))) {
        return ReferencePose{turned_back(first, *first_axes), true};
    }
    if (zero_axes) {
        return ReferencePose{turned_back(zero, *zero_axes), false};
    }
    return std::nullopt;
}

}  // namespace toile::motion
