#pragma once

#include "fit/sampling.h"

namespace toile::fit {

/// A point whose error counts.
struct Probe {
    int joint = 0;
    Vec3 offset = Vec3::Zero();  ///< in the joint's frame
};

/// One part of one joint's transform, which is to be keyed.
struct Property {
    std::string path;
    int joint = 0;
    JointPart part = JointPart::rotation;
    bool euler = false;                        ///< three numbers are Euler angles, as an object's are
    std::vector<std::vector<double>> numbers;  ///< for each channel, at each instant
};

/// Joints in a tree, and their motion.
struct Linkage {
    const Skeleton& skeleton;
    const Sampling& sampling;
    std::span<const Pose> poses;       ///< at each sample
    std::vector<Property> properties;  ///< in the order of their joints
    std::vector<Probe> probes;
    /// No angle strays by more than moves a point this far from its axis through the tolerance.
    float girth = 0.1F;
    /// The share of the tolerance that holds at each sample; none for all of it.
    std::vector<float> strictness;
    /// Whether each channel is then fitted again, to take up what all the others have left.
    bool twice = false;
};

/// Keys with which no probe strays by more than the tolerance. `max_error` is left to the caller.
///
/// Channels are fitted from the root outwards, each within a corridor: at every instant, the values that keep all the
/// probes below it within their allowances, given the errors that the channels before it really made. So a joint
/// makes up for its parent, and spends what its parent left. A probe's allowance grows along its chain to the whole
/// tolerance, in quadrature, and most at the channels that are rough and have a long lever on it.
[[nodiscard]] FittedKeys fit_linkage(const Linkage& linkage, const FitSettings& settings);

}  // namespace toile::fit
