#include "strokes/stacking.h"

namespace toile {

Stacking::Stacking(const Box& bounds) : bounds_(bounds), cells_(std::size_t{side} * side) {
    bounds_.sizes().minCoeff(&flattest_);
}

void Stacking::for_cells(const sketch::Strips& stroke, const auto& visit) {
    const Vec3 cells_per_metre = side * bounds_.sizes().cwiseMax(1e-9F).cwiseInverse();
    const auto cell_of = [&](Index vertex) {
        const Vec3 at = (stroke.vertices[vertex].position - bounds_.min()).cwiseProduct(cells_per_metre);
        return Eigen::Vector2i(
            Vec2(at[(flattest_ + 1) % 3], at[(flattest_ + 2) % 3]).cwiseMax(0).cwiseMin(side - 1).cast<int>());
    };
    for (const Triangle& triangle : stroke.triangles) {
        Eigen::AlignedBox2i box;
        std::ranges::for_each(triangle, [&](Index vertex) { box.extend(cell_of(vertex)); });
        for (int y = box.min().y(); y <= box.max().y(); ++y) {
            for (int x = box.min().x(); x <= box.max().x(); ++x) {
                visit(cells_[static_cast<std::size_t>(y) * side + x]);
            }
        }
    }
}

int Stacking::add(const sketch::Strips& stroke, std::uint64_t look) {
    int level = 0;
    for_cells(stroke, [&](const Cell& cell) { level = std::max(level, cell.level + (cell.look == look ? 0 : 1)); });
    for_cells(stroke, [&](Cell& cell) { cell = {level, look}; });
    top_ = std::max(top_, level);
    return level;
}

}  // namespace toile
