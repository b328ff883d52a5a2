#pragma once

#include <set>

#include "toile/core/progress.h"
#include "toile/motion/keys.h"

// Dense samples into few Hermite keys. Times must rise, and need not be evenly spaced. Each function throws Error at
// no samples, at a number that is not finite, and at a tolerance that is not above 0.

namespace toile {

struct FitSettings {
    /// The most by which any sample may be missed: metres, or the unit of a lone channel.
    double tolerance = 0.005;
    /// Times at which every channel that moves has a key, which is left sharp. For one that falls between two samples,
    /// the motion is continued to it from both sides. Those outside the samples are ignored.
    std::vector<double> contacts;
    /// Whether to spend more keys, so that only corners and contacts have broken tangents.
    bool smooth = false;
    /// What the keys that the new ones will join give at the first time, as from `values_at`. A rotation that is here
    /// gets as many numbers as it has here, and starts near them.
    PropertyValues start;
    Progress progress;
};

/// Piecewise Hermite, by dynamic programming (Plass and Stone 1983).
///
/// Of all curves whose keys lie on samples, include the first, the last and the contacts, and have any slope on either
/// side, none that is within the tolerance at every sample has fewer keys. Tangents are aligned wherever those keys
/// allow it, except at corners. A channel that a constant fits has one key.
[[nodiscard]] Channel fit_channel(std::span<const double> times, std::span<const double> values,
                                  const FitSettings& settings);

struct FittedKeys {
    Keys keys;  ///< a channel that need not move has one key, at `from`
    double from = 0;
    double to = 0;
    std::size_t samples = 0;    ///< summed over the channels whose samples are not all the same
    std::size_t key_count = 0;  ///< summed over all channels
    double max_error = 0;       ///< in space, over all samples, as the keys play

    /// Puts them in the place of what `into` has for the same properties from `from` to `to`, as `splice_keys` does.
    void splice_into(Keys& into) const;
};

/// Keys for "transform.translation" and "transform.rotation", and for "transform.scale" if that changes, which keep
/// each of the `extremities` within the tolerance. Those are in the body's own frame, such as the corners of its box.
/// The rotation is three Euler angles, or a quaternion where the body tumbles so that those would swing about.
[[nodiscard]] FittedKeys fit_transforms(std::span<const double> times, std::span<const Transform> transforms,
                                        std::span<const Vec3> extremities, const FitSettings& settings);

/// Keys for the `joints.` properties which, played by `apply_joint_values`, keep every joint, tip and site within the
/// tolerance, and also the twist of each bone. Joints' limits hold, so a pose that breaks them shows in `max_error`.
///
/// `beneath` is what plays where there are no keys: a pose for each time, one for all, or none for the rest pose.
/// A property that is the same there throughout gets no keys, and nor does a driven joint.
[[nodiscard]] FittedKeys fit_poses(const Skeleton& skeleton, std::span<const double> times, std::span<const Pose> poses,
                                   const FitSettings& settings, std::span<const Pose> beneath = {});

/// The same for just those properties, whatever lies beneath them.
[[nodiscard]] FittedKeys fit_joint_properties(const Skeleton& skeleton, std::span<const double> times,
                                              std::span<const Pose> poses, const FitSettings& settings,
                                              const std::set<std::string>& paths);

/// Evenly spaced times that include both ends, at least `rate` to the second.
[[nodiscard]] std::vector<double> even_times(double from, double to, double rate);

}  // namespace toile
