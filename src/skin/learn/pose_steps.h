#pragma once

#include <array>
#include <span>
#include <vector>

#include "toile/skin/examples.h"

namespace toile {

/// A point of the skin, as each of its joints holds it.
struct HeldPoint {
    Influences influences;
    std::array<Vec3, max_influences> in_joints;
    Vec3 normal;  ///< in the frame of the heaviest

    HeldPoint(const Influences& holds, std::span<const Affine> joint_from_bind, const Vec3& position,
              const Vec3& bind_normal = Vec3::Zero());

    [[nodiscard]] Vec3 position(std::span<const Affine> frames) const;
    [[nodiscard]] Vec3 direction(std::span<const Affine> frames) const {
        return (frames[influences.joints[0]].linear() * normal).normalized();
    }
};

/// Draws a point to a target, at a cost of missᵀ `metric` miss.
struct Pull {
    const HeldPoint* point = nullptr;
    Vec3 target;
    Mat3 metric = Mat3::Identity();
};

/// What holds a step back.
struct Restraint {
    float caution = 0;     ///< a length: the greater it is, the shorter the step
    float reluctance = 1;  ///< how many typical misses it is worth to keep a joint one radian nearer to its start
    bool limits = false;   ///< whether joints keep to their limits, and turn the less the narrower those are
};

/// One Gauss-Newton step of every joint's rotation and every root's translation. The pulls are weighed so that far
/// misses count by their length and not its square, and a joint leaves `start` only as far as they give it cause.
[[nodiscard]] Pose step_towards(const Skeleton& skeleton, const Pose& pose, const Pose& start,
                                std::span<const Pull> pulls, const Restraint& restraint = {});

/// The part of a frame that turns angular velocities: with no scale, and no mirroring.
[[nodiscard]] Mat3 turning_part(const Affine& frame);

/// What PoseFinder does for one kind of example.
class PoseFinder::Method {
public:
    Method() = default;
    Method(const Method&) = delete;
    Method& operator=(const Method&) = delete;
    virtual ~Method() = default;

    [[nodiscard]] virtual float misfit(const Pose& pose) const = 0;
    /// A pose from which steps will find the example.
    [[nodiscard]] virtual Pose approached(const Pose& start, const Progress& progress) const = 0;
    [[nodiscard]] virtual Pose refined(Pose pose, const Pose& start, const Progress& progress) const = 0;
};

[[nodiscard]] std::shared_ptr<const PoseFinder::Method> scan_method(const Figure& figure, const Mesh& scan);

}  // namespace toile
