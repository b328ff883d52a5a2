#include "rigging/voxels.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>

#include "bind/frontier.h"

namespace toile::bind {
namespace {

constexpr float wanted_cells = 110'000;

/// The nearest pair of a cell that is reached and one that is not, unless too little is left to matter.
std::optional<std::pair<Index, Index>> narrowest_gap(const Voxels& voxels, const std::vector<float>& lengths,
                                                     bool half) {
    std::vector<Index> reached;
    std::vector<Index> apart;
    std::size_t flesh_apart = 0;
    for (Index cell = 0; cell < voxels.size(); ++cell) {
        if (!half || voxels.places[cell].x() > -voxels.spacing / 2) {
            flesh_apart += lengths[cell] < 0 && voxels.is_inner(cell) ? 1 : 0;
            if (!voxels.is_inner(cell)) {
                (lengths[cell] < 0 ? apart : reached).push_back(cell);
            }
        }
    }
    std::optional<std::pair<Index, Index>> gap;
    float least = unreached;
    for (std::size_t a = 0; a < apart.size() && flesh_apart > voxels.size() / 500; a += apart.size() / 1500 + 1) {
        for (std::size_t r = 0; r < reached.size(); r += reached.size() / 5000 + 1) {
            if (const float width = (voxels.places[apart[a]] - voxels.places[reached[r]]).squaredNorm();
                width < least) {
                least = width;
                gap = {reached[r], apart[a]};
            }
        }
    }
    return gap;
}

}  // namespace

Voxels::Voxels(const Solid& solid, const Affine& model_from_grid, const Progress& progress) {
    Box box;
    const Affine grid_from_model = model_from_grid.inverse();
    for (const Triangle& triangle : solid.triangles) {
        for (const Index node : triangle) {
            box.extend(grid_from_model * solid.place(node));
        }
    }
    const float longest = box.sizes().maxCoeff();
    spacing = longest / 64;
    fill(solid, model_from_grid, box, progress);
    spacing = std::max({spacing * std::cbrt(static_cast<float>(size()) / wanted_cells), longest / 300,
                        longest * std::cbrt((box.sizes() / longest).prod() / 4e6F)});
    fill(solid, model_from_grid, box, progress);
}

int Voxels::slot_of(const Vec3& place) const {
    const Eigen::Vector3i at = ((place - corner_) / spacing).array().round().cast<int>();
    return at.cwiseMax(1).cwiseMin(counts_ - Eigen::Vector3i::Constant(2)).dot(strides_);
}

Vec3 Voxels::place_of(int slot) const {
    const Eigen::Vector3i at(slot % counts_.x(), slot / counts_.x() % counts_.y(), slot / strides_.z());
    return corner_ + spacing * at.cast<float>();
}

/// Rays vote from all six sides, so that holes are outvoted. A cell in which one meets the air is never inner, so that
/// a gap narrower than a cell still parts two limbs.
std::vector<bool> Voxels::inner_cells(const Solid& solid, const Affine& model_from_grid,
                                      const Progress& progress) const {
    std::vector<std::int8_t> votes(counts_.prod(), 0);
    const auto vote = [&](const std::vector<Crossing>& crossings, int first, int stride, int count) {
        int depth = 0;
        auto next = crossings.begin();
        for (int i = 1; i + 1 < count; ++i) {
            bool flesh = depth > 0;
            bool airy = false;
            for (; next != crossings.end() && next->distance < (static_cast<float>(i) + 0.5F) * spacing; ++next) {
                airy = airy || depth == 0 || depth == next->outwards;
                depth = std::max(depth - next->outwards, 0);
            }
            votes[first + i * stride] += airy ? -6 : (flesh ? 1 : 0);
        }
    };
    for (int axis = 0; axis < 3; ++axis) {
        const int u = (axis + 1) % 3;
        const int v = (axis + 2) % 3;
        const int last = counts_[axis] - 1;
        for (int line = 0; line < counts_[u] * counts_[v]; ++line) {
            progress.check();
            const int first = line % counts_[u] * strides_[u] + line / counts_[u] * strides_[v];
            const Vec3 start = place_of(first) + spacing * (0.013F * Vec3::Unit(u) + 0.007F * Vec3::Unit(v));
            auto crossings = solid.crossings({model_from_grid * start, model_from_grid.linear().col(axis)});
            if (crossings.empty()) {
                continue;
            }
            vote(crossings, first, strides_[axis], counts_[axis]);
            std::ranges::reverse(crossings);
            for (Crossing& crossing : crossings) {
                crossing = {static_cast<float>(last) * spacing - crossing.distance, -crossing.outwards};
            }
            vote(crossings, first + last * strides_[axis], -strides_[axis], counts_[axis]);
        }
    }
    std::vector<bool> inner(votes.size());
    std::transform(votes.begin(), votes.end(), inner.begin(), [](std::int8_t count) { return count >= 4; });
    return inner;
}

/// The exact distance to the nearest cell that is not inner, an axis at a time.
std::vector<float> Voxels::squared_radii(const std::vector<bool>& inner) const {
    std::vector<float> squares(inner.size());
    std::transform(inner.begin(), inner.end(), squares.begin(), [](bool flesh) { return flesh ? unreached : 0; });
    for (const int stride : strides_) {
        const std::vector<float> before = squares;
        for (int slot = 0; slot < std::ssize(squares); ++slot) {
            for (int step = 1; static_cast<float>(step * step) < squares[slot]; ++step) {
                const float beside = std::min(before[slot - step * stride], before[slot + step * stride]);
                squares[slot] = std::min(squares[slot], beside + static_cast<float>(step * step));
            }
        }
    }
    return squares;
}

void Voxels::fill(const Solid& solid, const Affine& model_from_grid, const Box& box, const Progress& progress) {
    corner_ = spacing * ((box.min() / spacing).array().floor() - 2);
    counts_ = ((box.max() - corner_) / spacing).array().ceil().cast<int>() + 3;
    strides_ = {1, counts_.x(), counts_.x() * counts_.y()};
    std::vector<bool> filled = inner_cells(solid, model_from_grid, progress);
    const std::vector<float> squares = squared_radii(filled);

    const Affine grid_from_model = model_from_grid.inverse();
    for (Triangle triangle : solid.triangles) {
        progress.check();
        // Rows run along the shortest side, so that a sliver takes few steps.
        const auto side = [&](int k) {
            return (solid.place(triangle[(k + 1) % 3]) - solid.place(triangle[(k + 2) % 3])).norm();
        };
        std::swap(triangle[0], triangle[std::ranges::min({0, 1, 2}, {}, side)]);
        const auto steps = [&](float length) { return 1 + static_cast<int>(1.5F * length / spacing); };
        const int rows = steps(std::max(side(1), side(2)));
        const int columns = steps(side(0));
        const Vec3 apex = grid_from_model * solid.place(triangle[0]);
        const Vec3 down = grid_from_model * solid.place(triangle[1]) - apex;
        const Vec3 across = grid_from_model * solid.place(triangle[2]) - apex - down;
        for (int row = 0; row <= rows; ++row) {
            for (int column = 0; column <= columns; ++column) {
                filled[slot_of(apex + row * (down + column * across / columns) / rows)] = true;
            }
        }
    }
    cells_.assign(filled.size(), -1);
    slots_.clear();
    places.clear();
    radii.clear();
    for (int slot = 0; slot < std::ssize(filled); ++slot) {
        if (filled[slot]) {
            cells_[slot] = static_cast<int>(slots_.size());
            slots_.push_back(slot);
            places.push_back(place_of(slot));
            radii.push_back(spacing * std::max(std::sqrt(squares[slot]), 0.4F));
        }
    }
}

void Voxels::for_neighbours(Index cell, const std::function<void(Index)>& visit) const {
    for (int step = 0; step < 27; ++step) {
        const Eigen::Vector3i offset(step % 3 - 1, step / 3 % 3 - 1, step / 9 - 1);
        if (const int next = cells_[slots_[cell] + offset.dot(strides_)]; next >= 0 && step != 13) {
            visit(next);
        }
    }
}

Index Voxels::best(const std::function<float(Index)>& score) const {
    Index found = size();
    float highest = -unreached;
    for (Index cell = 0; cell < size(); ++cell) {
        if (const float own = score(cell); own > highest) {
            highest = own;
            found = cell;
        }
    }
    return found;
}

Ways::Ways(const Voxels& voxels, Index start, bool centred, const Progress& progress, bool half)
    : previous(voxels.size(), start), lengths(voxels.size(), -1) {
    Frontier frontier(voxels.size());
    frontier.offer(start, 0);
    lengths[start] = 0;
    const auto step = [&](Index from, Index to) { return (voxels.places[to] - voxels.places[from]).norm(); };
    for (int leaps = 0; leaps < 30; ++leaps) {
        while (const auto cell = frontier.take()) {
            progress.check();
            order.push_back(*cell);
            lengths[*cell] = lengths[previous[*cell]] + step(previous[*cell], *cell);
            voxels.for_neighbours(*cell, [&](Index next) {
                const float narrowness = centred ? voxels.spacing / voxels.radii[next] : 1;
                const float cost = step(*cell, next) * narrowness * narrowness * narrowness;
                if (lengths[next] < 0 && (!half || voxels.places[next].x() > -voxels.spacing / 2) &&
                    frontier.offer(next, frontier.distances[*cell] + cost)) {
                    previous[next] = *cell;
                }
            });
        }
        const auto gap = narrowest_gap(voxels, lengths, half);
        if (!gap) {
            break;
        }
        previous[gap->second] = gap->first;
        frontier.offer(gap->second, 0);
    }
}

std::vector<Index> Ways::path_to(Index end) const {
    std::vector<Index> path{end};
    while (previous[path.back()] != path.back()) {
        path.push_back(previous[path.back()]);
    }
    std::ranges::reverse(path);
    return path;
}

std::vector<Peak> peaks_of(std::span<const float> heights, float least_prominence,
                           const std::function<void(Index, const std::function<void(Index)>&)>& neighbours) {
    std::vector<Index> order(heights.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](Index node) { return heights[node] < 0; });
    const auto descending = [&](Index node) { return std::pair(-heights[node], node); };
    std::ranges::sort(order, {}, descending);

    // As the level falls, each island is known by its highest node.
    const auto under_water = static_cast<Index>(heights.size());
    std::vector<Index> higher(heights.size(), under_water);
    const auto top_of = [&](Index node) {
        while (higher[node] != node) {
            node = higher[node] = higher[higher[node]];
        }
        return node;
    };
    std::map<Index, Peak> found;
    for (const Index node : order) {
        higher[node] = node;
        neighbours(node, [&](Index next) {
            if (higher[next] == under_water || top_of(next) == top_of(node)) {
                return;
            }
            const auto [upper, lower] = std::ranges::minmax({top_of(next), top_of(node)}, {}, descending);
            higher[lower] = upper;
            if (const float prominence = heights[lower] - heights[node]; prominence >= least_prominence) {
                found.try_emplace(upper, Peak{upper, 0, heights[node]});
                found.try_emplace(lower, Peak{lower, 0, heights[node]}).first->second.prominence = prominence;
            }
        });
    }
    std::vector<Peak> peaks;
    for (const Index node : order) {
        Peak peak = found.contains(node) ? found[node] : Peak{node};
        if (top_of(node) == node) {
            peak.prominence = heights[node];
        }
        if (peak.prominence >= least_prominence) {
            peaks.push_back(peak);
        }
    }
    std::ranges::stable_sort(peaks, std::greater(), &Peak::prominence);
    return peaks;
}

}  // namespace toile::bind
