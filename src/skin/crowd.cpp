#include "toile/skin/crowd.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "toile/core/error.h"

namespace toile {
namespace {

std::span<const MemberJoint> joints_of(const Crowd& crowd, int member) {
    const std::size_t count = crowd.figure.bind_pose.size();
    return std::span(crowd.joints).subspan(member * count, count);
}

bool is_playable(const Crowd& crowd, int member) {
    const MemberLoop& loop = crowd.loops[member];
    const auto has_turns = [&](const MemberJoint& joint) {
        return joint.turn_step <= 1 &&
               joint.first_turn + std::size_t{joint.turn_step} * (loop.frame_count - 1) < crowd.turns.size();
    };
    return loop.frame_count >= 2 && std::size_t{loop.first_root} + loop.frame_count <= crowd.roots.size() &&
           std::isfinite(loop.rate + loop.phase + loop.reach) &&
           std::ranges::all_of(joints_of(crowd, member), has_turns);
}

}  // namespace

PackedTurn PackedTurn::of(const Quat& turn) {
    PackedTurn result;
    for (int k = 0; k < 4; ++k) {
        result.parts[k] = static_cast<std::int16_t>(std::lround(32767 * turn.coeffs()[k] / turn.norm()));
    }
    return result;
}

Quat PackedTurn::turn() const {
    return Quat(parts[3], parts[0], parts[1], parts[2]).normalized();
}

void Crowd::validate() const {
    Eigen::Index rows = 0;
    bool sound = !figure.surfaces.empty() && !figure.bind_pose.empty();
    for (const Surface& surface : figure.surfaces) {
        rows += 3 * static_cast<Eigen::Index>(surface.mesh.positions.size());
        sound = sound && surface.weights && surface.mesh.topology;
    }
    sound = sound && basis.rows() == rows && shapes.rows() == basis.cols() && shapes.cols() == size() &&
            names.size() == loops.size() && colours.size() == loops.size() * figure.surfaces.size() &&
            joints.size() == loops.size() * figure.bind_pose.size();
    for (int member = 0; sound && member < size(); ++member) {
        sound = is_playable(*this, member);
    }
    if (!sound) {
        throw Error("the shapes and motions of the crowd do not match its members");
    }
}

MemberMoment member_moment(const Crowd& crowd, int member, double time) {
    const MemberLoop& loop = crowd.loops[member];
    const auto roots = std::span(crowd.roots).subspan(loop.first_root, loop.frame_count);
    const auto length = static_cast<float>(loop.frame_count - 1);
    const double played = loop.phase + loop.rate * time;
    const double rounds = std::floor(played / length);
    const float frame = std::clamp(static_cast<float>(played - rounds * length), 0.0F, std::nextafter(length, 0.0F));
    const auto before = static_cast<std::size_t>(frame);
    const Vec3 root = roots[before] + (frame - static_cast<float>(before)) * (roots[before + 1] - roots[before]);
    return {root + static_cast<float>(rounds) * (roots.back() - roots.front()), frame};
}

Figure member_rig(const Crowd& crowd, int member) {
    auto skeleton = std::make_shared<Skeleton>(*crowd.figure.skeleton);
    Pose bind_pose;
    for (const MemberJoint& joint : joints_of(crowd, member)) {
        skeleton->joints[bind_pose.size()].rest.translation = joint.bone;
        bind_pose.push_back({joint.bone, joint.bind_turn.turn()});
    }
    return {std::move(skeleton), std::move(bind_pose), {}, crowd.figure.method};
}

Figure member_figure(const Crowd& crowd, int member) {
    Figure figure = member_rig(crowd, member);
    figure.surfaces = crowd.figure.surfaces;
    const Eigen::VectorXf offsets = crowd.basis * crowd.shapes.col(member);
    Eigen::Index vertex = 0;
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        Surface& surface = figure.surfaces[s];
        std::vector<Vec3> positions = surface.mesh.positions.to_vector();
        for (Vec3& position : positions) {
            position += offsets.segment<3>(3 * vertex++);
        }
        surface.mesh.positions.assign(positions);
        surface.material.colour = crowd.colours[member * figure.surfaces.size() + s];
    }
    return figure;
}

Pose member_pose(const Crowd& crowd, int member, double time) {
    const MemberMoment moment = member_moment(crowd, member, time);
    const auto before = static_cast<Index>(moment.frame);
    const float share = moment.frame - static_cast<float>(before);
    Pose pose;
    pose.reserve(crowd.figure.bind_pose.size());
    for (const MemberJoint& joint : joints_of(crowd, member)) {
        const Index key = joint.first_turn + before * joint.turn_step;
        const Vec4 from = crowd.turns[key].turn().coeffs();
        const Vec4 to = crowd.turns[key + joint.turn_step].turn().coeffs();
        pose.push_back({joint.bone, Quat(Vec4(from + share * (to - from))).normalized()});
    }
    pose[0].translation = moment.root;
    return pose;
}

Box member_bounds(const Crowd& crowd, int member, double time) {
    Box box;
    for (const Affine& frame : joint_frames(*crowd.figure.skeleton, member_pose(crowd, member, time))) {
        box.extend(frame.translation());
    }
    // Bellies and crowns lie far from any joint; soles do not.
    return {box.min() - Vec3(0.2F, 0.06F, 0.2F), box.max() + Vec3::Constant(0.2F)};
}

}  // namespace toile
