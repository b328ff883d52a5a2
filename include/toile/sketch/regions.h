#pragma once

#include "toile/sketch/strips.h"

namespace toile::sketch {

/// The loops around what one stroke's triangles cover, seen along Z. The outer ones run anticlockwise and holes
/// clockwise, and none crosses another.
[[nodiscard]] std::vector<std::vector<Vec2>> outline_of(const Strips& strips, const Strip& strip);

/// What strokes on a plane cover together, as one region with few points, in the style of the uppermost (the last).
/// Its id is 0. Throws Error if they cover nothing, or leave the plane.
[[nodiscard]] Stroke merged(std::span<const StrokeView> strokes);

/// The area around `point` that strokes on a plane enclose, as a region that reaches to their centre lines. Gaps
/// narrower than `gap` metres count as shut. Throws Error, in the user's words, if the area is open.
[[nodiscard]] Stroke filled(std::span<const StrokeView> strokes, const Vec2& point, float gap, const Style& style);

}  // namespace toile::sketch
