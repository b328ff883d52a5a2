#pragma once

#include "series.h"
#include "toile/motion/carriage.h"

// Poses that are mixed joint by joint let their feet slide. Here each foot does instead what the clips that have it
// planted mean it to do, and makes up the difference while it is in the air.
namespace toile::motion {

/// What a clip does with one foot in one frame.
struct FootIntent {
    float contact = 0;         ///< 1 where it stands on the floor, 0 where it is in the air
    Vec3 step = Vec3::Zero();  ///< along the floor, since the frame before
    float spin = 0;            ///< about Y, since then
    float height = 0;
    Quat tilt = Quat::Identity();  ///< its rotation without its heading
};

using FootIntents = std::array<FootIntent, 2>;
using PlacedFeet = std::array<PlacedFoot, 2>;

[[nodiscard]] PlacedFeet feet_of(const Carriage& carriage, const Pose& pose);

/// One for each frame.
[[nodiscard]] std::vector<FootIntents> intents_of(const Carriage& carriage, std::span<const PlacedFeet> frames,
                                                  double frame_time);

/// Of several clips at one frame. The weights sum to 1, and may be negative.
[[nodiscard]] FootIntents merged(std::span<const FootIntents> clips, std::span<const float> weights);

/// The stretches in which one foot stands.
[[nodiscard]] std::vector<Run> stances_of(std::span<const FootIntents> intents, int side, double frame_time);

/// Small moves of the feet and the hips, for a stretch of poses.
class FootHolds {
public:
    FootHolds() = default;
    /// With `mixed`, the frames in which the poses are mixed, nothing changes at the first frame and the last.
    FootHolds(const Carriage& carriage, std::span<const Pose> poses, std::span<const FootIntents> intents,
              double frame_time, std::optional<Run> mixed);

    /// `time` counts from the first frame. The pose may since have been moved over the floor.
    void apply(const Carriage& carriage, double time, Pose& pose) const;

private:
    double frame_time_ = 1;
    std::array<std::vector<Vec3>, 2> shifts_;  ///< these and the rotation vectors are in the axes of the hips' heading
    std::array<std::vector<Vec3>, 2> turns_;
    std::vector<float> sinks_;
};

}  // namespace toile::motion
