#pragma once

#include "toile/sketch/projection.h"

namespace toile::sketch {

/// A curved canvas: the stroke's longest run, cut into segments of one length and swept along `pull`, in the frame of
/// the stroke's canvas. Throws Error, with both figures, if it would be narrower than three of those segments.
[[nodiscard]] Mesh pulled_out(const StrokeView& stroke, const Facets* facets, const Vec3& pull);

/// A plane's sheet: a rectangle about its origin.
struct PlacedSheet {
    Affine world_from_canvas;
    Vec2 size;
};

/// A polyhedral canvas, in the world: the sheets, each ended where it meets the others, and joined along those lines.
[[nodiscard]] Mesh joined_sheets(std::span<const PlacedSheet> sheets);

/// The lines, in the world, along which `other` cuts `canvas`. A plane counts as far as its sheet's size.
[[nodiscard]] std::vector<std::array<Vec3, 2>> cut_lines(const Support& canvas, const Vec2& size, const Support& other,
                                                         const Vec2& other_size);

}  // namespace toile::sketch
