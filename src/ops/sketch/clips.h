#pragma once

#include "sketch/chosen.h"

namespace toile {

inline constexpr std::size_t max_clip_points = 1'000'000;

/// Strokes with their groups and brush textures, as plain JSON. `shown` is their canvas.
[[nodiscard]] Value clip_of(const ChosenStrokes& chosen, const sketch::Shown& shown);

/// Where a clip goes, in the frame of the canvas that takes it.
struct Pasting {
    Vec3 offset = Vec3::Zero();  ///< from where it was, or from `at`
    std::optional<Vec3> at;      ///< of its middle
};

/// The strokes of a clip, or of its JSON text, fitted to a canvas and to `facets`, which are that one's as they stand.
/// Their textures are added to the canvas. Warns of what is left out, and throws Error if that is everything.
[[nodiscard]] std::vector<sketch::Stroke> strokes_of_clip(const Value& clip, const Pasting& pasting, CanvasPart& canvas,
                                                          const sketch::Facets* facets, Report& report);

}  // namespace toile
