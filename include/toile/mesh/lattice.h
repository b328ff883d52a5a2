#pragma once

#include <array>
#include <functional>
#include <vector>

#include "toile/core/math.h"

namespace toile {

/// A free-form deformation (Sederberg and Parry 1986): control points over a box, which carry the space in it along.
///
/// Along an axis with up to four points the basis is Bernstein's. With more it is the clamped cubic B-spline, so that
/// each point moves only what is near it.
class Lattice {
public:
    using Cell = std::array<int, 3>;

    static constexpr int max_count = 32;

    /// With no point moved. Throws Error unless each count is from 2 to `max_count`, and the box has some size
    /// along each axis.
    Lattice(const Box& box, const Cell& counts);

    [[nodiscard]] const Box& box() const { return box_; }
    [[nodiscard]] const Cell& counts() const { return counts_; }

    /// Where a control point starts, and how far it has been moved from there.
    [[nodiscard]] Vec3 rest_point(const Cell& cell) const;
    [[nodiscard]] const Vec3& offset(const Cell& cell) const { return offsets_[index_of(cell)]; }
    void set_offset(const Cell& cell, const Vec3& moved_by) { offsets_[index_of(cell)] = moved_by; }

    /// Moves the control points so that `offset_at` equals `field` at every rest point. With four or more points a
    /// side it then equals any cubic field throughout the box.
    void interpolate(const std::function<Vec3(const Vec3&)>& field);

    /// How far a point is carried. One outside the box moves as the nearest point of the box does.
    [[nodiscard]] Vec3 offset_at(const Vec3& point) const;

private:
    [[nodiscard]] std::size_t index_of(const Cell& cell) const {
        return cell[0] + counts_[0] * (cell[1] + counts_[1] * cell[2]);
    }
    [[nodiscard]] Cell cell_of(int index) const;

    Box box_;
    Cell counts_;
    std::vector<Vec3> offsets_;
};

}  // namespace toile
