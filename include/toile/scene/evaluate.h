#pragma once

#include "toile/scene/scene.h"

namespace toile {

/// The visible objects at a time in seconds. With no time no clip or key plays: bodies stand in their bind pose, turned
/// as the user posed them. It depends on its arguments alone, solves nothing, and may run on any thread.
[[nodiscard]] Frame evaluate(const Scene& scene, std::optional<double> time = {});

/// Where an object's own frame stands, whether or not it is visible.
[[nodiscard]] Affine world_from_object(const Scene& scene, ObjectId id, std::optional<double> time = {});

/// The scene's length if that is set, or else when the last thing that plays comes to its end, in seconds.
[[nodiscard]] double duration(const Scene& scene);

/// The last frame that falls within the duration. Frames count from 0.
[[nodiscard]] int last_frame(const Scene& scene);

}  // namespace toile
