#pragma once

#include "svg/flat_view.h"

namespace toile::svg {

/// The triangles of a view's drawables, arranged by where they lie in the picture.
class Solids {
public:
    /// `flat` must outlive it.
    Solids(const FlatView& flat, PixelSize size);

    [[nodiscard]] Outline silhouette() const;

    /// Where, around `polygon`, they stand more than `clearance` metres before a plate.
    [[nodiscard]] Outline hiding(const Plate& plate, const Polygon& polygon, double clearance) const;

private:
    static constexpr int side = 64;

    void for_cells(const Polygon& polygon, const auto& visit) const;

    const FlatView& flat_;
    Pixel cell_size_;
    std::vector<std::vector<Index>> cells_;
};

}  // namespace toile::svg
