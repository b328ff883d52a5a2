#include "region/clipping.h"

#include <cmath>
#include <polyclipping/clipper.hpp>

namespace toile::sketch {
namespace {

namespace clip = ClipperLib;

/// Clipper's whole numbers: finer than a float over a rectangle, and few enough for its quick arithmetic.
class Grid {
public:
    explicit Grid(const Rectangle& bounds)
        : centre_(bounds.isEmpty() ? Eigen::Vector2d::Zero() : Eigen::Vector2d(bounds.center().cast<double>())),
          steps_((1 << 28) / std::max(bounds.isEmpty() ? 1 : bounds.sizes().maxCoeff(), 1e-20F)) {}

    [[nodiscard]] double steps() const { return steps_; }

    [[nodiscard]] clip::Paths paths_of(const Loops& loops) const {
        clip::Paths paths(loops.size());
        for (std::size_t index = 0; index < loops.size(); ++index) {
            for (const Vec2& corner : loops[index]) {
                const Eigen::Vector2d at = (corner.cast<double>() - centre_) * steps_;
                paths[index].emplace_back(std::llround(at.x()), std::llround(at.y()));
            }
        }
        return paths;
    }

    [[nodiscard]] Loops loops_of(const clip::Paths& paths) const {
        Loops loops(paths.size());
        for (std::size_t index = 0; index < paths.size(); ++index) {
            for (const clip::IntPoint& corner : paths[index]) {
                loops[index].emplace_back((centre_ + Eigen::Vector2d(corner.X, corner.Y) / steps_).cast<float>());
            }
        }
        return loops;
    }

private:
    Eigen::Vector2d centre_;
    double steps_;
};

clip::Paths combined(const clip::Paths& a, clip::PolyFillType a_rule, clip::ClipType how, const clip::Paths& b,
                     clip::PolyFillType b_rule) {
    clip::Clipper clipper;
    clipper.AddPaths(a, clip::ptSubject, true);
    clipper.AddPaths(b, clip::ptClip, true);
    clip::Paths result;
    clipper.Execute(how, result, a_rule, b_rule);
    return result;
}

double area_of(const clip::Paths& paths) {
    double area = 0;
    for (const clip::Path& path : paths) {
        area += clip::Area(path);
    }
    return std::abs(area);
}

/// By halves, so that edges which are covered drop out before they meet all the others.
clip::Paths united(std::span<const Loops> parts, const Grid& grid) {
    const std::size_t half = parts.size() / 2;
    if (half == 0) {
        return combined(grid.paths_of(parts.front()), clip::pftNonZero, clip::ctUnion, {}, clip::pftNonZero);
    }
    return combined(united(parts.first(half), grid), clip::pftNonZero, clip::ctUnion, united(parts.subspan(half), grid),
                    clip::pftNonZero);
}

}  // namespace

Loops united(std::span<const Loops> parts) {
    Rectangle bounds;
    for (const Loops& part : parts) {
        bounds.extend(bounds_of(part));
    }
    const Grid grid(bounds);
    return parts.empty() ? Loops() : grid.loops_of(united(parts, grid));
}

std::optional<Loops> bitten(const Loops& area, const Loops& bite) {
    const Grid grid(bounds_of(area).merged(bounds_of(bite)));
    const clip::Paths whole = grid.paths_of(area);
    const clip::Paths taken = grid.paths_of(bite);
    const auto clipped = [&](clip::ClipType how) {
        return combined(whole, clip::pftEvenOdd, how, taken, clip::pftNonZero);
    };
    // Rounding leaves hairs along the edge of an earlier bite of the same shape.
    const double lost = area_of(clipped(clip::ctIntersection));
    if (lost <= 1e-4 * std::min(area_of(taken), area_of(whole))) {
        return std::nullopt;
    }
    return grid.loops_of(clipped(clip::ctDifference));
}

double area_between(const Loops& a, const Loops& b) {
    const Grid grid(bounds_of(a).merged(bounds_of(b)));
    return area_of(combined(grid.paths_of(a), clip::pftEvenOdd, clip::ctXor, grid.paths_of(b), clip::pftEvenOdd)) /
           (grid.steps() * grid.steps());
}

Loops swept(std::span<const Vec2> path, float radius) {
    constexpr std::size_t batch = 32;
    constexpr double arc_error = 0.1;
    std::vector<Loops> parts;
    for (std::size_t first = 0; first < path.size(); first += batch) {
        const std::span<const Vec2> stretch = path.subspan(first, std::min(batch + 1, path.size() - first));
        const Loops line{Loop(stretch.begin(), stretch.end())};
        const Rectangle bounds = bounds_of(line);
        const Grid grid({bounds.min() - Vec2::Constant(radius), bounds.max() + Vec2::Constant(radius)});
        clip::ClipperOffset offset(2, std::max(arc_error, 1e-3 * radius) * grid.steps());
        offset.AddPaths(grid.paths_of(line), clip::jtRound, clip::etOpenRound);
        clip::Paths paths;
        offset.Execute(paths, radius * grid.steps());
        parts.push_back(grid.loops_of(paths));
    }
    return united(parts);
}

}  // namespace toile::sketch
