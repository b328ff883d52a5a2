#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bind/conductor.h"

namespace toile::bind {

/// A line that moves with one joint.
struct Bone {
    int joint = 0;
    Vec3 from;
    Vec3 to;

    [[nodiscard]] Vec3 nearest(const Vec3& point) const { return from + nearest_along(from, to, point) * (to - from); }
};

/// A skeleton in its bind pose, as the lines that skin is bound to.
class Bones {
public:
    std::vector<Bone> all;     ///< never empty; those of one joint lie together
    std::vector<Vec3> places;  ///< of each joint, or of its stand-in if it is outside
    std::vector<int> outside;
    std::vector<bool> kept;  ///< joints that no bone stands for, such as eyelids: they keep the weights that they have

    Bones(const Figure& figure, const Solid& solid, std::span<const int> idle);

    [[nodiscard]] std::span<const Bone> of(int joint) const;
    /// Whether one is the other, or above it in the skeleton.
    [[nodiscard]] bool in_line(int a, int b) const;
    /// The nearest joint above it that has a bone; -1 if there is none.
    [[nodiscard]] int carrier(int joint) const;

    /// Hands the weight of each limb on to its twist joints, by how far along the limb `place` is.
    void share_with_twists(Holds& holds, const Vec3& place) const;

private:
    void add_bones(const Figure& figure, const Solid& solid, int joint, std::span<const int> children);
    void add_twist(int twist);

    const Skeleton& skeleton_;
    std::vector<std::vector<std::pair<float, int>>> twist_knots_;  ///< for each joint: who holds how far along its bone
};

/// Where the bone of a joint with no child should end, to fill the flesh that lies beyond it; nothing if there is too
/// little. `from` is where the bone before it starts, and may be the joint's own place.
[[nodiscard]] std::optional<Vec3> guess_tip(const Solid& solid, const Vec3& from, const Vec3& place);

}  // namespace toile::bind
