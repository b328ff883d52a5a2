#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "toile/core/linear.h"
#include "toile/skin/pose_fixes.h"

namespace toile {

/// How far each of `joints` is turned from the figure's bind pose, in its parent's frame.
[[nodiscard]] std::vector<Quat> turns_from_bind(const Figure& figure, std::span<const int> joints, const Pose& pose);

/// The root of the summed squares of the angles between two poses' turns. With no `b`, from the bind pose.
[[nodiscard]] double pose_angle(std::span<const Quat> a, std::span<const Quat> b = {});

/// Nothing if the skeleton lacks one of them.
[[nodiscard]] std::optional<std::vector<int>> joints_of(const FixRegion& region, const Skeleton& skeleton);

/// The poses of some fixes, and the weights that blend them at any other pose.
class PoseSpace {
public:
    /// Poses nearer together than this, in radians, are one.
    static constexpr double same_pose = 1e-3;

    PoseSpace(std::vector<Quat> turns, std::size_t count);

    [[nodiscard]] const std::vector<Quat>& turns() const { return turns_; }
    [[nodiscard]] std::span<const Quat> pose(std::size_t fix) const {
        return std::span(turns_).subspan(fix * joints_, joints_);
    }
    [[nodiscard]] std::vector<float> weights(std::span<const Quat> at, FixBlend blend) const;
    [[nodiscard]] std::size_t bytes(FixBlend blend) const;

private:
    /// Each has an item for every fix, and then one for the bind pose.
    [[nodiscard]] Vector distances(std::span<const Quat> at) const;
    [[nodiscard]] Vector radial_weights(const Vector& distances) const;
    [[nodiscard]] Vector nearest_weights(Vector distances) const;

    std::vector<Quat> turns_;
    std::size_t count_;
    std::size_t joints_;
    Vector from_bind_;
    std::optional<std::size_t> at_bind_;  ///< the fix that stands in for the bind pose
    mutable std::once_flag solved_;
    mutable Matrix cardinal_;
};

struct FixSet::Contents {
    Blob packed;
    std::shared_ptr<const Morphs> shapes;
    std::unique_ptr<const PoseSpace> space;
    std::size_t vertex_count = 0;
};

}  // namespace toile
