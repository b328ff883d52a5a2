#pragma once

#include "toile/garment/drape.h"

namespace toile::sewing {

/// A garment's pieces as meshes that are not yet joined.
struct CutPieces {
    SewnGarment garment;
    std::vector<Vec2> points;     ///< each vertex in its piece's frame
    std::vector<Index> piece_of;  ///< of each vertex
    std::vector<Stitch> stitches;
    std::vector<Index> seam_of;  ///< of each stitch
    std::vector<std::string> notes;
};

/// Meshes the pieces that have a place. Throws Error where the pattern is not sound, no piece has a place, or the mesh
/// would be too large.
[[nodiscard]] CutPieces cut_out(const Pattern& pattern, float spacing);

/// Makes one vertex of all that are stitched together, at the mean of their positions.
[[nodiscard]] Drape merge_seams(const CutPieces& cut, std::span<const Vec3> positions);

}  // namespace toile::sewing
