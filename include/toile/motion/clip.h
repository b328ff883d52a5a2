#pragma once

#include <memory>
#include <string>
#include <vector>

#include "toile/core/chunked_array.h"
#include "toile/rig/skeleton.h"

namespace toile {

/// How one joint moves, in its parent's frame. Each array holds an item for every frame, or one for the whole clip,
/// or none where the joint keeps its rest value.
struct Track {
    ChunkedArray<Quat> rotations;
    ChunkedArray<Vec3> translations;

    static void fields(auto& self, auto&& field) {
        field(self.rotations, {.name = "rotations"});
        field(self.translations, {.name = "translations"});
    }
};

/// Motion sampled at even steps, with the skeleton that it moves. Y is up. Copies share their frames.
struct Clip {
    static constexpr int max_frames = 200'000;

    std::string name;
    std::shared_ptr<const Skeleton> skeleton;
    double frame_time = 1.0 / 30;
    int frame_count = 1;
    std::vector<Track> tracks;  ///< one for each joint

    /// From the first frame to the last: 0 for a clip of one frame.
    [[nodiscard]] double duration() const { return (frame_count - 1) * frame_time; }

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.skeleton, {.name = "skeleton", .required = true});
        field(self.frame_time, {.name = "frame_time", .quantity = Quantity::time, .minimum = 1e-4, .maximum = 60});
        field(self.frame_count, {.name = "frame_count", .minimum = 1, .maximum = max_frames});
        field(self.tracks, {.name = "tracks"});
    }
    void validate() const;
};

/// The pose of the clip's skeleton at a frame, from 0 to `frame_count - 1`.
[[nodiscard]] Pose pose_at_frame(const Clip& clip, int frame);

/// The pose at `time` seconds, interpolated as glTF does. The first and last frames hold outside the clip.
[[nodiscard]] Pose sample(const Clip& clip, double time);

}  // namespace toile
