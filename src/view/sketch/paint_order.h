#pragma once

#include "sketch/coats.h"

namespace toile::gl {

/// As in cuts.glsl.
inline constexpr std::size_t most_cuts = 16;

/// A part of a coat that is painted at one go.
struct Portion {
    const Coat* coat = nullptr;
    bool flat = true;                   ///< what lies in the coat's plane, or else the rest
    int side = 0;                       ///< 1 for the facets that face the eye, -1 for the others, 0 for all
    std::vector<Eigen::Vector4d> cuts;  ///< planes in the world, on whose positive side it lies
};

/// What is in view of the coats, from back to front; those in one plane keep their order. Where some pass through each
/// other or overlap in a ring, the plane of one cuts the others (Newell, Newell and Sancha 1972). Two that are not flat
/// are sorted whole.
[[nodiscard]] std::vector<Portion> paint_order(std::span<const Coat> coats, const Lens& lens);

/// The same for what is in front of a plane z = 0. Of the coats that lie in it, those from `first_over` on count.
[[nodiscard]] std::vector<Portion> paint_order_over(std::span<const Coat> coats, const Lens& lens,
                                                    const Affine& world_from_plane, std::size_t first_over);

}  // namespace toile::gl
