#include "region/crossings.h"

#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace toile::sketch {
namespace {

/// A binary tree of boxes whose root is 1, with a leaf for each side that has a length.
class SideTree {
public:
    SideTree(std::span<const Vec2> points, std::span<const Side> sides)
        : leaves_(std::bit_ceil(sides.size())), boxes_(2 * leaves_) {
        order_.reserve(sides.size());
        for (Index side = 0; side < sides.size(); ++side) {
            if (points[sides[side][0]] != points[sides[side][1]]) {
                order_.push_back({points[sides[side][0]] + points[sides[side][1]], side});
            }
        }
        arrange(order_, leaves_);
        for (std::size_t leaf = 0; leaf < order_.size(); ++leaf) {
            const auto [from, to] = sides[order_[leaf].side];
            boxes_[leaves_ + leaf].extend(points[from]).extend(points[to]);
        }
        for (std::size_t node = leaves_ - 1; node > 0; --node) {
            boxes_[node] = boxes_[2 * node].merged(boxes_[2 * node + 1]);
        }
    }

    /// Calls `visit` with each two sides whose boxes meet, until it returns true.
    bool any_pair(const auto& visit) const {
        for (std::size_t node = 1; node < leaves_; ++node) {
            if (any_between(2 * node, 2 * node + 1, visit)) {
                return true;
            }
        }
        return false;
    }

    void for_each_near(const Rectangle& box, const auto& visit, std::size_t node = 1) const {
        if (!boxes_[node].intersects(box)) {
            return;
        }
        if (node >= leaves_) {
            visit(order_[node - leaves_].side);
        } else {
            for_each_near(box, visit, 2 * node);
            for_each_near(box, visit, 2 * node + 1);
        }
    }

private:
    struct Leaf {
        Vec2 twice_middle;
        Index side;
    };

    /// So that each half of a node's `room` holds sides that lie together.
    static void arrange(std::span<Leaf> leaves, std::size_t room) {
        if (leaves.size() <= 2) {
            return;
        }
        Rectangle box;
        for (const Leaf& leaf : leaves) {
            box.extend(leaf.twice_middle);
        }
        const int axis = box.sizes().x() > box.sizes().y() ? 0 : 1;
        const std::size_t half = std::min(room / 2, leaves.size());
        std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                                 [&](const Leaf& leaf) { return leaf.twice_middle[axis]; });
        arrange(leaves.first(half), room / 2);
        arrange(leaves.subspan(half), room / 2);
    }

    bool any_between(std::size_t a, std::size_t b, const auto& visit) const {
        if (!boxes_[a].intersects(boxes_[b])) {
            return false;
        }
        return a >= leaves_ ? visit(order_[a - leaves_].side, order_[b - leaves_].side)
                            : any_between(2 * a, 2 * b, visit) || any_between(2 * a, 2 * b + 1, visit) ||
                                  any_between(2 * a + 1, 2 * b, visit) || any_between(2 * a + 1, 2 * b + 1, visit);
    }

    std::size_t leaves_;
    std::vector<Rectangle> boxes_;
    std::vector<Leaf> order_;
};

/// The square about a point of the grid, with its lower and left edges. Its numbers have 25 bits at most.
struct Cell {
    std::int64_t x;
    std::int64_t y;

    Cell operator-(const Cell& other) const { return {x - other.x, y - other.y}; }
    [[nodiscard]] std::int64_t cross(const Cell& other) const { return x * other.y - y * other.x; }
    [[nodiscard]] std::int64_t dot(const Cell& other) const { return x * other.x + y * other.y; }
    auto operator<=>(const Cell&) const = default;
};

std::optional<Cell> crossing(const Cell& a, const Cell& b, const Cell& c, const Cell& d) {
    const auto differ = [](std::int64_t one, std::int64_t other) {
        return std::min(one, other) < 0 && std::max(one, other) > 0;
    };
    const Cell step = b - a;
    const std::int64_t before = (d - c).cross(a - c);
    const std::int64_t after = (d - c).cross(b - c);
    if (!differ(before, after) || !differ(step.cross(c - a), step.cross(d - a))) {
        return std::nullopt;
    }
    // In whole numbers, since a crossing that came out in the next cell would stay one.
    const __int128_t part = std::abs(before);
    const __int128_t whole = part + std::abs(after);
    const auto between = [&](std::int64_t from, std::int64_t to) {
        const std::int64_t least = std::min(from, to);
        const __int128_t sum = (whole - part) * (from - least) + part * (to - least);
        return least + static_cast<std::int64_t>((2 * sum + whole) / (2 * whole));
    };
    return Cell{between(a.x, b.x), between(a.y, b.y)};
}

/// Whether a line from the origin meets a cell.
bool meets(const Cell& step, const Cell& cell) {
    const std::int64_t aside = 2 * step.cross(cell);
    return std::abs(aside) < std::abs(step.x) + std::abs(step.y) || aside == step.x - step.y;
}

double grid_step(std::span<const Vec2> points) {
    float farthest = 1e-12F;
    for (const Vec2& point : points) {
        farthest = std::max(farthest, point.cwiseAbs().maxCoeff());
    }
    return std::ldexp(1.0, std::ilogb(farthest) + 1 - std::numeric_limits<float>::digits);
}

}  // namespace

bool cross_more_than(std::span<const Vec2> points, std::span<const Side> sides, std::size_t most) {
    std::size_t count = 0;
    const auto is_one_too_many = [&](std::size_t a, std::size_t b) {
        count +=
            segments_cross(points[sides[a][0]], points[sides[a][1]], points[sides[b][0]], points[sides[b][1]]) ? 1 : 0;
        return count > most;
    };
    return sides.size() * sides.size() / 2 > most && SideTree(points, sides).any_pair(is_one_too_many);
}

void uncross(Rim& rim) {
    const double unit = grid_step(rim.points);
    const auto place_of = [&](const Cell& cell) {
        return Vec2(static_cast<double>(cell.x) * unit, static_cast<double>(cell.y) * unit);
    };
    std::vector<Cell> cells;
    for (Vec2& point : rim.points) {
        cells.push_back({std::llround(point.x() / unit), std::llround(point.y() / unit)});
        point = place_of(cells.back());
    }
    const std::vector<Side> sides = std::exchange(rim.sides, {});
    const SideTree tree(rim.points, sides);
    tree.any_pair([&](std::size_t a, std::size_t b) {
        if (const auto cell =
                crossing(cells[sides[a][0]], cells[sides[a][1]], cells[sides[b][0]], cells[sides[b][1]])) {
            cells.push_back(*cell);
            rim.points.push_back(place_of(*cell));
        }
        return false;
    });

    std::vector<Index> distinct(cells.size());
    std::iota(distinct.begin(), distinct.end(), 0);
    const auto cell_of = [&](Index point) { return cells[point]; };
    std::ranges::stable_sort(distinct, {}, cell_of);
    distinct.erase(std::ranges::unique(distinct, {}, cell_of).begin(), distinct.end());
    std::vector<std::tuple<std::size_t, std::int64_t, Index>> stops;  // a side, how far along it, and a point
    for (const Index point : distinct) {
        tree.for_each_near(Rectangle(rim.points[point]), [&](std::size_t side) {
            const Cell step = cells[sides[side][1]] - cells[sides[side][0]];
            const Cell offset = cells[point] - cells[sides[side][0]];
            if (offset != Cell{} && offset != step && meets(step, offset)) {
                stops.emplace_back(side, step.dot(offset), point);
            }
        });
    }
    std::ranges::sort(stops);

    auto stop = stops.begin();
    for (std::size_t side = 0; side < sides.size(); ++side) {
        rim.sides.push_back(sides[side]);
        for (; stop != stops.end() && std::get<0>(*stop) == side; ++stop) {
            rim.sides.back()[1] = std::get<2>(*stop);
            rim.sides.push_back({std::get<2>(*stop), sides[side][1]});
        }
    }
}

std::vector<float> depths_behind(const Rim& rim, float most) {
    const SideTree tree(rim.points, rim.sides);
    std::vector<float> depths(rim.sides.size(), most);
    for (std::size_t side = 0; side < depths.size(); ++side) {
        const auto [from, to] = rim.sides[side];
        const Vec2 middle = (rim.points[from] + rim.points[to]) / 2;
        const Vec2 inward = left_of(rim.points[to] - rim.points[from]).normalized();
        tree.for_each_near(Rectangle(middle).extend(middle + most * inward), [&](std::size_t other) {
            const Vec2 a = rim.points[rim.sides[other][0]] - middle;
            const Vec2 b = rim.points[rim.sides[other][1]] - middle;
            if (other != side && (cross(inward, a) > 0) != (cross(inward, b) > 0)) {
                const float way = cross(a, b) / cross(inward, b - a);
                depths[side] = way > 0 ? std::min(depths[side], way) : depths[side];
            }
        });
    }
    return depths;
}

}  // namespace toile::sketch
