#pragma once

#include <memory>

#include "toile/scene/garment_part.h"

namespace toile {

/// The scene with its garments baked at live quality, from frame 0 to `last`. Its cloths stay as they are.
/// Throws Error where no garment is sewn, or the frames would pass ClothBake's limits.
[[nodiscard]] Scene baked_live(Scene scene, int last, const Progress& progress = {});

/// Garments that move at live quality while a clip is watched. It is for one thread.
class LiveGarments {
public:
    LiveGarments();
    LiveGarments(const LiveGarments&) = delete;
    LiveGarments& operator=(const LiveGarments&) = delete;
    ~LiveGarments();

    /// Moves the garments of `frame`, which is `scene` at its time, on from the last call. It never waits: after a
    /// change to a garment or a jump in time they are only skinned, until another thread has led them to that time.
    /// Garments that are stale or have a fresh bake are left alone. That thread is only started if the clip `plays`.
    void show(const Scene& scene, Frame& frame, bool plays);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace toile
