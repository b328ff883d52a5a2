#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "toile/skin/figure.h"

namespace toile {

/// A unit quaternion in 16 bits a part, which holds it to a hundredth of a degree.
struct PackedTurn {
    static constexpr bool packed = true;

    std::array<std::int16_t, 4> parts{};

    [[nodiscard]] static PackedTurn of(const Quat& turn);
    [[nodiscard]] Quat turn() const;
};

/// One joint of one member of a crowd.
struct MemberJoint {
    static constexpr bool packed = true;

    Vec3 bone = Vec3::Zero();  ///< its place in its parent's frame, in the bind pose
    PackedTurn bind_turn;
    Index first_turn = 0;  ///< in the crowd's `turns`
    Index turn_step = 0;   ///< 1 if it has a turn for each frame, 0 if it keeps the first
};

/// How one member plays its loop. The loop's last frame is its first, moved along the floor.
struct MemberLoop {
    static constexpr bool packed = true;

    Index first_root = 0;  ///< in the crowd's `roots`
    Index frame_count = 2;
    float rate = 0;   ///< frames a second
    float phase = 0;  ///< the frame at time 0
    float reach = 0;  ///< no part of the member is ever farther from its root joint
};

/// Many figures that differ only in shape, colour, bones and motion. It is laid out as the graphics card reads it.
struct Crowd {
    Figure figure;  ///< the mean shape, and all that the members share
    /// Each column moves the vertices of all the surfaces, one after another. The columns are orthonormal.
    Eigen::MatrixXf basis;
    Eigen::MatrixXf shapes;  ///< a column for each member: how far it lies along each of the basis

    std::vector<std::string> names;
    std::vector<MemberLoop> loops;
    std::vector<Vec3> colours;        ///< of each surface, for one member after another
    std::vector<MemberJoint> joints;  ///< likewise
    std::vector<PackedTurn> turns;    ///< each in the same half of the sphere as that of the frame before
    std::vector<Vec3> roots;          ///< where the root joint is at each frame of the first round

    [[nodiscard]] int size() const { return static_cast<int>(loops.size()); }

    static void fields(auto& self, auto&& field) {
        field(self.figure, {.name = "figure", .required = true});
        field(self.basis, {.name = "basis"});
        field(self.shapes, {.name = "shapes"});
        field(self.names, {.name = "names"});
        field(self.loops, {.name = "loops"});
        field(self.colours, {.name = "colours"});
        field(self.joints, {.name = "joints"});
        field(self.turns, {.name = "turns"});
        field(self.roots, {.name = "roots"});
    }
    void validate() const;
};

/// Where a member is, in the crowd's frame and in its loop.
struct MemberMoment {
    Vec3 root;
    float frame = 0;  ///< below the last
};

[[nodiscard]] MemberMoment member_moment(const Crowd& crowd, int member, double time);

/// A member as a figure like any other, whose frame is the crowd's. It takes a few milliseconds.
[[nodiscard]] Figure member_figure(const Crowd& crowd, int member);
/// The same with no surfaces, which takes next to no time.
[[nodiscard]] Figure member_rig(const Crowd& crowd, int member);

[[nodiscard]] Pose member_pose(const Crowd& crowd, int member, double time);

/// The box around a member's joints, with room for its flesh, in the crowd's frame.
[[nodiscard]] Box member_bounds(const Crowd& crowd, int member, double time);

}  // namespace toile
