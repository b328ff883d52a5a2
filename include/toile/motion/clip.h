#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "toile/core/chunked_array.h"
#include "toile/motion/curve.h"
#include "toile/rig/skeleton.h"

namespace toile {

/// How one joint moves, in its parent's frame. Each array holds an item for every frame, or one for the whole clip,
/// or none where the joint keeps its rest value. A curve takes the place of the array.
struct Track {
    ChunkedArray<Quat> rotations;
    ChunkedArray<Vec3> translations;
    std::shared_ptr<const Curve<Quat>> rotation_curve;
    std::shared_ptr<const Curve<Vec3>> translation_curve;
    std::shared_ptr<const Curve<Vec3>> scale_curve;

    static void fields(auto& self, auto&& field) {
        field(self.rotations, {.name = "rotations"});
        field(self.translations, {.name = "translations"});
        field(self.rotation_curve, {.name = "rotation_curve"});
        field(self.translation_curve, {.name = "translation_curve"});
        field(self.scale_curve, {.name = "scale_curve"});
    }
};

/// Motion sampled at even steps, or keyed, with the skeleton that it moves. Y is up. Copies share their frames.
/// The frames of a keyed clip give its length, and the times at which to sample it.
struct Clip {
    static constexpr int max_frames = 200'000;

    std::string name;
    std::shared_ptr<const Skeleton> skeleton;
    double frame_time = 1.0 / 30;
    int frame_count = 1;
    std::vector<Track> tracks;                                          ///< one for each joint
    std::map<std::string, std::shared_ptr<const Curve<float>>> morphs;  ///< the weights of morph targets, by name

    /// From the first frame to the last: 0 for a clip of one frame.
    [[nodiscard]] double duration() const { return (frame_count - 1) * frame_time; }
    /// Spreads frames over that many seconds, about 60 to the second. For a clip with no arrays of frames.
    void set_duration(double seconds);

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.skeleton, {.name = "skeleton", .required = true});
        field(self.frame_time, {.name = "frame_time", .quantity = Quantity::time, .minimum = 1e-4, .maximum = 60});
        field(self.frame_count, {.name = "frame_count", .minimum = 1, .maximum = max_frames});
        field(self.tracks, {.name = "tracks"});
        field(self.morphs, {.name = "morphs"});
    }
    void validate() const;
};

/// The pose of the clip's skeleton at a frame, from 0 to `frame_count - 1`.
[[nodiscard]] Pose pose_at_frame(const Clip& clip, int frame);

/// The pose at `time` seconds, interpolated as glTF does. The first and last frames hold outside the clip.
[[nodiscard]] Pose sample(const Clip& clip, double time);

/// Sets the weights of the morph targets that the clip moves, and leaves the others.
void sample_morphs(const Clip& clip, double time, std::map<std::string, float>& weights);

/// Rising times between which the clip runs smoothly: its frames, its keys, and the moment before each step.
[[nodiscard]] std::vector<float> sample_times(const Clip& clip);

}  // namespace toile
