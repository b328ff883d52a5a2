#include "strip/rounding.h"

#include <cmath>

namespace toile::sketch {
namespace {

// A bend is the distance between two unit directions, which is nearly the angle between them.
constexpr float unseen_bend = radians(5);
constexpr float lone_corner_bend = radians(18);
constexpr float corner_bend = 0.92F;  // 55°, so that a hexagon keeps its corners
/// In widths: a curve that stays this near its chord is left straight.
constexpr float unseen_bulge = 0.02F;
/// A segment is cut finer than it need be, so that a rounded line stays as it is when it is rounded again.
constexpr float spare_fineness = 1.3F;

/// The segments and bends of a stretch of a line.
class Legs {
public:
    Legs(std::span<const Point> line, std::size_t first, std::size_t last)
        : line_(line), first_(first - std::min(first, rounding_reach + 1)), legs_(memory()) {
        legs_.resize(std::min(last + rounding_reach, line.size()) - first_ + 2);
        legs_[0] = legs_[1] = legs_.back() = Leg();
        for (std::size_t slot = 2; slot + 1 < legs_.size(); ++slot) {
            const Point& end = line[first_ + slot - 1];
            const Vec3 step = end.spot.at - line[first_ + slot - 2].spot.at;
            Leg& leg = legs_[slot];
            Leg& before = legs_[slot - 1];
            leg.length = end.begins == 0 ? step.norm() : 0;
            leg.direction = leg.length > 0 ? Vec3(step * (1 / leg.length)) : Vec3::Zero();
            leg.bend = 0;
            before.bend = leg.length > 0 && before.length > 0 ? (leg.direction - before.direction).norm() : 0;
        }
    }

    [[nodiscard]] bool is_corner(std::size_t point) const {
        const Leg* leg = &leg_to(point);
        return leg->length == 0 || leg[1].length == 0 || leg->bend > corner_bend ||
               (leg->bend > lone_corner_bend && leg->bend > 4 * std::max(leg[-1].bend, leg[1].bend));
    }

    /// Into how many pieces the segment that ends at a point is cut.
    [[nodiscard]] int pieces_to(std::size_t point) const {
        const Leg* leg = &leg_to(point);
        if (leg->length == 0 || leg->bend + leg[-1].bend <= 2 * unseen_bend) {
            return 1;
        }
        const float unseen = unseen_bulge * std::max(line_[point - 1].width, line_[point].width);
        if (leg->length * (leg->bend + leg[-1].bend) <= 16 * unseen) {
            return 1;
        }
        const auto [leaving, arriving] = tangents_to(point);
        const float swing = (leaving - leg->direction).norm() + (arriving - leg->direction).norm();
        const float by_bulge = unseen > 0 ? std::sqrt(leg->length * swing / (8 * unseen)) : 1;
        return std::max(static_cast<int>(std::ceil(spare_fineness * std::min(swing / unseen_bend, by_bulge))), 1);
    }

    void add_between(std::size_t point, int pieces, std::vector<Point>& curve) const {
        const Leg& leg = leg_to(point);
        const Point& from = line_[point - 1];
        const Point& to = line_[point];
        const auto [leaving, arriving] = tangents_to(point);
        for (int piece = 1; piece < pieces; ++piece) {
            const float share = static_cast<float>(piece) / static_cast<float>(pieces);
            curve.push_back(mixed(from, to, share));
            curve.back().spot.at =
                on_cubic(from.spot.at, leg.length * leaving, to.spot.at, leg.length * arriving, share);
        }
    }

private:
    struct Leg {
        Vec3 direction = Vec3::Zero();
        float length = 0;  ///< 0 too where a run begins
        float bend = 0;    ///< at its end
    };

    static std::vector<Leg>& memory() {
        thread_local std::vector<Leg> legs;
        return legs;
    }

    [[nodiscard]] const Leg& leg_to(std::size_t point) const { return legs_[point - first_ + 1]; }

    /// Catmull and Rom's direction, which the longer segment governs: a hook does not bow a long straight line.
    [[nodiscard]] Vec3 tangent(std::size_t point) const {
        return (line_[point + 1].spot.at - line_[point - 1].spot.at).normalized();
    }

    /// At both ends of the segment that ends at a point. A corner's mirrors the other, which makes an arc.
    [[nodiscard]] std::array<Vec3, 2> tangents_to(std::size_t point) const {
        const Vec3& chord = leg_to(point).direction;
        const auto mirrored = [&](const Vec3& other) -> Vec3 { return 2 * other.dot(chord) * chord - other; };
        const bool ends_sharply = is_corner(point);
        if (is_corner(point - 1)) {
            const Vec3 arriving = ends_sharply ? chord : tangent(point);
            return {mirrored(arriving), arriving};
        }
        const Vec3 leaving = tangent(point - 1);
        return {leaving, ends_sharply ? mirrored(leaving) : tangent(point)};
    }

    std::span<const Point> line_;
    std::size_t first_;
    std::vector<Leg>& legs_;  ///< to each point from `first_` on, between two empty ones
};

}  // namespace

void add_rounded(std::span<const Point> line, std::size_t first, std::size_t last, std::vector<Point>& curve) {
    const Legs legs(line, first, last);
    for (std::size_t point = first; point < last; ++point) {
        if (const int pieces = legs.pieces_to(point); pieces > 1) {
            legs.add_between(point, pieces, curve);
        }
        curve.push_back(line[point]);
    }
}

std::vector<Point> rounded(std::span<const Point> line) {
    std::vector<Point> curve;
    curve.reserve(line.size());
    add_rounded(line, 0, line.size(), curve);
    return curve;
}

std::vector<bool> corners_of(std::span<const Point> line) {
    const Legs legs(line, 0, line.size());
    std::vector<bool> corners(line.size());
    for (std::size_t point = 0; point < line.size(); ++point) {
        corners[point] = legs.is_corner(point);
    }
    return corners;
}

std::vector<Point> with_corners(std::span<const Point> line, const std::vector<bool>& corners) {
    const Legs legs(line, 0, line.size());
    std::vector<Point> marked;
    for (std::size_t point = 0; point < line.size(); ++point) {
        marked.push_back(line[point]);
        if (corners[point] && !legs.is_corner(point) && (legs.pieces_to(point) > 1 || legs.pieces_to(point + 1) > 1)) {
            marked.push_back(line[point]);
        }
    }
    return marked;
}

}  // namespace toile::sketch
