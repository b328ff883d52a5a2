#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bind/solid.h"
#include "toile/core/progress.h"

namespace toile::bind {

/// The cubic cells that a solid fills or passes through. Their places are in a frame of the caller's choice, and one
/// layer of them lies on its plane X = 0.
class Voxels {
public:
    float spacing = 0;
    std::vector<Vec3> places;
    std::vector<float> radii;  ///< to the air; under `spacing` for a cell that the surface passes through

    Voxels(const Solid& solid, const Affine& model_from_grid, const Progress& progress);

    [[nodiscard]] Index size() const { return static_cast<Index>(places.size()); }
    [[nodiscard]] bool is_inner(Index cell) const { return radii[cell] >= spacing; }
    void for_neighbours(Index cell, const std::function<void(Index)>& visit) const;

    /// The cell with the highest score, of those whose score is finite; `size()` if there is none.
    [[nodiscard]] Index best(const std::function<float(Index)>& score) const;

private:
    void fill(const Solid& solid, const Affine& model_from_grid, const Box& box, const Progress& progress);
    [[nodiscard]] std::vector<bool> inner_cells(const Solid& solid, const Affine& model_from_grid,
                                                const Progress& progress) const;
    [[nodiscard]] std::vector<float> squared_radii(const std::vector<bool>& inner) const;
    [[nodiscard]] int slot_of(const Vec3& place) const;
    [[nodiscard]] Vec3 place_of(int slot) const;

    Vec3 corner_;  ///< the centre of the first slot
    Eigen::Vector3i counts_;
    Eigen::Vector3i strides_;
    std::vector<int> cells_;  ///< for each slot of the grid; -1 in the air
    std::vector<int> slots_;  ///< for each cell
};

/// The ways from one cell to all the others.
struct Ways {
    std::vector<Index> order;     ///< the cells that are reached, each after the one that it is reached from
    std::vector<Index> previous;  ///< the start's is itself
    std::vector<float> lengths;   ///< -1 where there is no way

    /// The shortest, or with `centred` those that keep to the middle of the flesh. They leap to parts that lie apart,
    /// unless those are mere scraps. With `half` they keep to X ≥ 0.
    Ways(const Voxels& voxels, Index start, bool centred, const Progress& progress, bool half = false);

    /// From the start to `end`.
    [[nodiscard]] std::vector<Index> path_to(Index end) const;
};

/// A place where a function over a graph is highest: the end of a limb, for the distance from the trunk.
struct Peak {
    Index top = 0;
    float prominence = 0;  ///< how far one must go down from it before going up to a higher one
    float foot = 0;        ///< the height at which it first meets another of the peaks
};

/// The peaks of at least that prominence, the most prominent first. Nodes of a negative height are not in the graph.
[[nodiscard]] std::vector<Peak> peaks_of(
    std::span<const float> heights, float least_prominence,
    const std::function<void(Index, const std::function<void(Index)>&)>& neighbours);

}  // namespace toile::bind
