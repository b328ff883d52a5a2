#include "svg/solids.h"

namespace toile::svg {

void Solids::for_cells(const Polygon& polygon, const auto& visit) const {
    const Eigen::AlignedBox2d box = box_of(polygon);
    const auto cell_of = [&](const Pixel& pixel) -> Eigen::Vector2i {
        return pixel.cwiseQuotient(cell_size_).cwiseMax(0).cwiseMin(side - 1).cast<int>();
    };
    const Eigen::Vector2i first = cell_of(box.min());
    const Eigen::Vector2i last = cell_of(box.max());
    for (int y = first.y(); y <= last.y(); ++y) {
        for (int x = first.x(); x <= last.x(); ++x) {
            visit(static_cast<std::size_t>(y) * side + x);
        }
    }
}

Solids::Solids(const FlatView& flat, PixelSize size)
    : flat_(flat), cell_size_(Pixel(size.width, size.height) / side), cells_(std::size_t{side} * side) {
    for (Index solid = 0; solid < flat.solids.size(); ++solid) {
        for_cells(polygon_of(flat.solids[solid].corners), [&](std::size_t cell) { cells_[cell].push_back(solid); });
    }
}

Outline Solids::silhouette() const {
    Cover cover;
    for (const Solid& solid : flat_.solids) {
        cover.add(polygon_of(solid.corners));
    }
    return cover.outline();
}

Outline Solids::hiding(const Plate& plate, const Polygon& polygon, double clearance) const {
    if (flat_.solids.empty() || polygon.empty()) {
        return {};
    }
    std::vector<Index> near;
    for_cells(polygon, [&](std::size_t cell) { near.insert(near.end(), cells_[cell].begin(), cells_[cell].end()); });
    std::ranges::sort(near);
    near.erase(std::ranges::unique(near).begin(), near.end());
    Cover cover;
    for (const Index index : near) {
        const Solid& solid = flat_.solids[index];
        Polygon part = polygon_of(solid.corners);
        const double nearness = value_at(solid.nearness, part[0]);
        const double lead = flat_.orthographic ? clearance : clearance * nearness * nearness;
        cut_down(part, solid.nearness - plate.nearness - Slope(0, 0, lead));
        cover.add(part);
    }
    return cover.outline();
}

}  // namespace toile::svg
