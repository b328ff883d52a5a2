#pragma once

#include "toile/motion/curve_fit.h"
#include "toile/ops/operation.h"

// What the operations that fit keys have in common.

namespace toile {

/// The parameters that they all take.
struct Thinning {
    double tolerance = 0.005;
    bool smooth = false;

    static void fields(auto& self, auto&& field) {
        field(self.tolerance, {.name = "tolerance",
                               .help = "How far any joint, or the end of a limb or of an object, may stray",
                               .quantity = Quantity::length,
                               .minimum = 1e-5,
                               .maximum = 1});
        field(self.smooth,
              {.name = "smooth", .help = "Whether to spend more keys, so that only corners break a tangent"});
    }

    /// For keys that will join those of `object` from that time on.
    [[nodiscard]] FitSettings settings(const Object& object, double from, Progress progress) const;

    /// One number of a property that has no place in space. A length is held to the tolerance, an angle to what that
    /// is at a metre, and any other number to that share of a metre of its range. Whole numbers and flags are stepped.
    [[nodiscard]] Channel fit_number(std::span<const double> times, std::span<const double> values,
                                     const Keyable& property, const Progress& progress) const;
};

/// What fits have come to, summed over channels.
struct Tally {
    std::size_t samples = 0;
    std::size_t keys = 0;
    double max_error = 0;

    void add(const FittedKeys& fitted);
    /// Sets `samples`, `keys` and `max_error`, and warns if the tolerance was missed.
    void report(const Thinning& asked, Report& into) const;
};

/// The step of the capture that a bare skeleton came with, or that plays on a figure. Nothing for any other motion.
[[nodiscard]] std::optional<double> captured_frame_time(const Scene& scene, const Object& figure);

/// From one time to another: each of the scene's frames, and enough between them to make `least_rate` to the second.
[[nodiscard]] std::vector<double> times_on_frames(const Scene& scene, double from, double to, double least_rate);

/// The corners of the box around an object and all that it carries, in its own frame. For one with nothing to see,
/// such as a camera, they are a metre apart.
[[nodiscard]] std::vector<Vec3> extremities_of(const Scene& scene, ObjectId id, double time);

/// Keys on angles are held to a joint's limits, as a clip is not. This asks for a quaternion for each joint that passes
/// its limits by enough to matter, and takes what the others pass theirs by off the tolerance.
void allow_past_limits(const Skeleton& skeleton, std::span<const Pose> poses, FitSettings& settings);

/// The skeleton of a figure. A character's has one more site on each joint: the furthest point of skin that it holds.
/// Throws Error if that many samples of it are too many to fit.
[[nodiscard]] Skeleton measured_skeleton(const Object& figure, std::size_t samples);

}  // namespace toile
