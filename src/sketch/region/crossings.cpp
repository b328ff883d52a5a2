#include "region/crossings.h"

#include <bit>

namespace toile::sketch {
namespace {

/// A binary tree of boxes whose root is 1, with a leaf for each side.
class SideTree {
public:
    SideTree(std::span<const Vec2> points, std::span<const Side> sides)
        : points_(points), sides_(sides), leaves_(std::bit_ceil(sides.size())), boxes_(2 * leaves_) {
        for (std::size_t side = 0; side < sides.size(); ++side) {
            boxes_[leaves_ + side].extend(points[sides[side][0]]).extend(points[sides[side][1]]);
        }
        for (std::size_t node = leaves_ - 1; node > 0; --node) {
            boxes_[node] = boxes_[2 * node].merged(boxes_[2 * node + 1]);
        }
    }

    /// It stops counting soon after `most`.
    [[nodiscard]] std::size_t crossings(std::size_t most) const {
        std::size_t count = 0;
        for (std::size_t node = 1; node < leaves_; ++node) {
            count_between(2 * node, 2 * node + 1, most, count);
        }
        return count;
    }

private:
    void count_between(std::size_t a, std::size_t b, std::size_t most, std::size_t& count) const {
        if (count > most || !boxes_[a].intersects(boxes_[b])) {
            return;
        }
        if (a >= leaves_) {
            const Side& one = sides_[a - leaves_];
            const Side& other = sides_[b - leaves_];
            count += segments_cross(points_[one[0]], points_[one[1]], points_[other[0]], points_[other[1]]) ? 1 : 0;
            return;
        }
        for (std::size_t pair = 0; pair < 4; ++pair) {
            count_between(2 * a + pair / 2, 2 * b + pair % 2, most, count);
        }
    }

    std::span<const Vec2> points_;
    std::span<const Side> sides_;
    std::size_t leaves_;
    std::vector<Rectangle> boxes_;
};

}  // namespace

bool cross_more_than(std::span<const Vec2> points, std::span<const Side> sides, std::size_t most) {
    return sides.size() * sides.size() / 2 > most && SideTree(points, sides).crossings(most) > most;
}

}  // namespace toile::sketch
