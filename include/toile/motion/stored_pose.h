#pragma once

#include <map>
#include <span>

#include "toile/rig/skeleton.h"

namespace toile {

/// A pose apart from any body: how far each joint is turned from its rest, by name.
struct StoredPose {
    std::string name;
    std::map<std::string, Quat> turns;
    /// How far the hips are raised from their rest, as a share of their height there; nothing to leave them be.
    std::optional<float> hips;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .required = true});
        field(self.turns, {.name = "turns"});
        field(self.hips, {.name = "hips"});
    }
    void validate() const;
};

/// The joint that carries a figure about: the first from the root at which the skeleton branches. 0 for a chain.
[[nodiscard]] int hips_of(const Skeleton& skeleton);

/// A joint and all below it, in the skeleton's order.
[[nodiscard]] std::vector<int> branch_from(const Skeleton& skeleton, int joint);

/// What `joints` do in `pose`. Where the figure has walked to, and which way it faces, is left out.
[[nodiscard]] StoredPose stored_pose(const Skeleton& skeleton, const Pose& pose, std::span<const int> joints);

/// Moves `pose` a share of the way to the stored one, within the joints' limits. The figure keeps its place over the
/// floor and its heading. Returns how many of the stored joints the skeleton has.
std::size_t apply_pose(const StoredPose& stored, const Skeleton& skeleton, float share, Pose& pose);

/// Left for right, in the plane between the figure's paired joints. Joints may have any axes. Each joint goes to its
/// partner, so a pose of the left arm becomes one of the right.
[[nodiscard]] StoredPose mirrored(const StoredPose& stored, const Skeleton& skeleton);

/// The same for a whole pose, its place and heading too.
[[nodiscard]] Pose mirrored(const Pose& pose, const Skeleton& skeleton);

/// For each joint, the one on the other side; itself where it has none.
[[nodiscard]] std::vector<int> partners_of(const Skeleton& skeleton);

}  // namespace toile
