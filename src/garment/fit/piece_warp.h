#pragma once

#include <array>
#include <vector>

#include "attach/sparse_system.h"

namespace toile {

/// A weighted sum of the unknowns of some warps.
struct WarpSum {
    std::vector<std::pair<Index, double>> terms;

    [[nodiscard]] double of(const Vector& unknowns) const;
    /// Leaves one term for each unknown.
    void collect();
};

/// Squares of sums, each less its target, that are to be least together.
class WarpEnergy {
public:
    explicit WarpEnergy(std::size_t size) : pulls_(Vector::Zero(static_cast<Eigen::Index>(size))) {}

    void add(WarpSum sum, double weight, double target = 0);

    [[nodiscard]] SparseSystem system() const { return {static_cast<std::size_t>(pulls_.size()), items_}; }
    [[nodiscard]] const Vector& pulls() const { return pulls_; }

private:
    std::vector<SparseItem> items_;
    Vector pulls_;
};

/// A smooth change to a flat piece: a quadratic B-spline on a lattice, whose unknowns are its nodes' moves.
class PieceWarp {
public:
    /// Its unknowns start at `first`. Beyond `box`, points move as its rim does.
    PieceWarp(const Eigen::AlignedBox2f& box, Index first);

    [[nodiscard]] Index size() const { return 2 * static_cast<Index>((cells_.array() + 2).prod()); }
    [[nodiscard]] Vec2 moved(const Vec2& point, const Vector& unknowns) const;

    /// Adds `towards` · the move of `point`.
    void add_move(WarpSum& sum, const Vec2& point, const Vec2& towards) const;
    /// Adds the rate at which that changes along an axis.
    void add_slope(WarpSum& sum, const Vec2& point, const Vec2& towards, int axis) const;
    /// Keeps it smooth, and still where nothing else moves it.
    void add_stiffness(WarpEnergy& energy) const;

    /// Keeps it the mirror image of `other`, which may be itself, about the upright through their middles.
    void add_mirroring(WarpEnergy& energy, const PieceWarp& other) const;

    /// A number for each patch over which the warp's slope is about even.
    [[nodiscard]] int patch_of(const Vec2& point) const;

private:
    void add_terms(WarpSum& sum, const Vec2& point, const Vec2& towards, int sloped_axis) const;
    [[nodiscard]] Index unknown(const Eigen::Vector2i& node, int axis) const;

    Eigen::AlignedBox2f box_;
    Eigen::Vector2i cells_;
    Vec2 step_;
    Index first_;
};

}  // namespace toile
