#include "svg/polygons.h"

#include <algorithm>
#include <polyclipping/clipper.hpp>
#include <ranges>

namespace toile::svg {
namespace {

double cross(const Pixel& a, const Pixel& b) {
    return a.x() * b.y() - a.y() * b.x();
}

ClipperLib::Paths paths_of(const Outline& outline) {
    ClipperLib::Paths paths;
    for (const auto& loop : outline) {
        ClipperLib::Path& path = paths.emplace_back();
        for (const Eigen::Vector2i& corner : loop) {
            path.emplace_back(corner.x(), corner.y());
        }
    }
    return paths;
}

/// Douglas and Peucker's method, on a loop whose first corner stays.
std::vector<Eigen::Vector2i> thinned(const std::vector<Eigen::Vector2i>& loop, double tolerance) {
    const auto at = [&](std::size_t index) -> Pixel { return loop[index % loop.size()].cast<double>(); };
    std::vector<Eigen::Vector2i> kept;
    std::vector<std::size_t> ends{loop.size()};
    for (std::size_t first = 0; !ends.empty();) {
        const Pixel chord = at(ends.back()) - at(first);
        double farthest = tolerance;
        std::size_t split = 0;
        for (std::size_t index = first + 1; index < ends.back(); ++index) {
            const Pixel offset = at(index) - at(first);
            const double along = std::clamp(offset.dot(chord) / std::max(chord.squaredNorm(), 1.0), 0.0, 1.0);
            if (const double away = (offset - along * chord).norm(); away > farthest) {
                farthest = away;
                split = index;
            }
        }
        if (split != 0) {
            ends.push_back(split);
        } else {
            kept.push_back(loop[first]);
            first = ends.back();
            ends.pop_back();
        }
    }
    return kept;
}

}  // namespace

double area_of(std::span<const Pixel> polygon) {
    double twice = 0;
    for (std::size_t k = 2; k < polygon.size(); ++k) {
        twice += cross(polygon[k - 1] - polygon[0], polygon[k] - polygon[0]);
    }
    return twice / 2;
}

Eigen::AlignedBox2d box_of(std::span<const Pixel> polygon) {
    Eigen::AlignedBox2d box;
    std::ranges::for_each(polygon, [&](const Pixel& corner) { box.extend(corner); });
    return box;
}

Polygon polygon_of(const Corners& corners) {
    return {corners[0].cast<double>(), corners[1].cast<double>(), corners[2].cast<double>()};
}

Polygon hull_of(std::vector<Pixel> points) {
    std::ranges::sort(points, {}, [](const Pixel& point) { return std::pair(point.x(), point.y()); });
    Polygon hull;
    for (int side = 0; side < 2 && !points.empty(); ++side) {
        const std::size_t start = hull.size();
        for (const Pixel& point : points) {
            while (hull.size() > start + 1 && cross(hull.back() - hull[hull.size() - 2], point - hull.back()) <= 0) {
                hull.pop_back();
            }
            hull.push_back(point);
        }
        hull.pop_back();
        std::ranges::reverse(points);
    }
    return hull.size() < 3 ? Polygon() : hull;
}

void cut_down(Polygon& polygon, const Slope& cut) {
    if (std::ranges::all_of(polygon, [&](const Pixel& corner) { return value_at(cut, corner) >= 0; })) {
        return;
    }
    Polygon kept;
    for (std::size_t k = 0; k < polygon.size(); ++k) {
        const Pixel& from = polygon[k];
        const Pixel& to = polygon[(k + 1) % polygon.size()];
        const double here = value_at(cut, from);
        const double there = value_at(cut, to);
        if (here >= 0) {
            kept.push_back(from);
        }
        if ((here < 0) != (there < 0)) {
            kept.emplace_back((there * from - here * to) / (there - here));
        }
    }
    polygon = kept.size() < 3 ? Polygon() : std::move(kept);
}

Polygon overlap_of(Polygon first, const Polygon& second) {
    constexpr double sliver = 0.02;
    for (std::size_t k = 0; k < second.size() && !first.empty(); ++k) {
        const Pixel along = second[(k + 1) % second.size()] - second[k];
        // An edge that rounding made has no direction to speak of.
        if (along.norm() > 1e-6) {
            cut_down(first, widened({-along.y(), along.x(), -cross(along, second[k])}, -sliver));
        }
    }
    return first;
}

void Cover::add_edge(const Eigen::Vector2i& from, const Eigen::Vector2i& to) {
    if (from != to) {
        edges_.push_back({from.x(), from.y(), to.x(), to.y()});
    }
}

void Cover::add(std::span<const Pixel> polygon) {
    const bool reversed = area_of(polygon) < 0;
    const auto at = [&](std::size_t k) -> Eigen::Vector2i {
        return (100 * polygon[k % polygon.size()]).array().round().cast<int>();
    };
    for (std::size_t k = 0; k < polygon.size(); ++k) {
        add_edge(at(reversed ? k + 1 : k), at(reversed ? k : k + 1));
    }
}

void Cover::add(const Outline& outline) {
    for (const auto& loop : outline) {
        for (std::size_t k = 0; k < loop.size(); ++k) {
            add_edge(loop[k], loop[(k + 1) % loop.size()]);
        }
    }
}

Outline Cover::outline(const Outline& without) const {
    // Edges that two polygons share cancel first: Clipper's time grows with the square of their number.
    std::vector<Edge> forwards = edges_;
    std::vector<Edge> backwards(edges_.size());
    std::ranges::transform(edges_, backwards.begin(), [](const Edge& e) { return Edge{e[2], e[3], e[0], e[1]}; });
    std::ranges::sort(forwards);
    std::ranges::sort(backwards);
    std::vector<Edge> border;
    std::ranges::set_difference(forwards, backwards, std::back_inserter(border));

    ClipperLib::Clipper clipper;
    std::vector<bool> used(border.size());
    for (std::size_t start = 0; start < border.size(); ++start) {
        ClipperLib::Path path;
        for (std::size_t at = start; at < border.size() && !used[at];) {
            used[at] = true;
            const Edge& edge = border[at];
            path.emplace_back(edge[0], edge[1]);
            if (edge[2] == border[start][0] && edge[3] == border[start][1]) {
                break;
            }
            // As many edges leave a corner as reach it, so one is left.
            constexpr int least = std::numeric_limits<int>::min();
            at = std::ranges::lower_bound(border, Edge{edge[2], edge[3], least, least}) - border.begin();
            while (at < border.size() && used[at]) {
                ++at;
            }
        }
        clipper.AddPath(path, ClipperLib::ptSubject, true);
    }
    clipper.AddPaths(paths_of(without), ClipperLib::ptClip, true);
    ClipperLib::Paths paths;
    clipper.Execute(ClipperLib::ctDifference, paths, ClipperLib::pftPositive, ClipperLib::pftNonZero);

    Outline outline;
    for (const ClipperLib::Path& path : paths) {
        auto& loop = outline.emplace_back();
        for (const ClipperLib::IntPoint& corner : path) {
            loop.emplace_back(static_cast<int>(corner.X), static_cast<int>(corner.Y));
        }
    }
    return outline;
}

Outline simplified(Outline outline) {
    for (auto& loop : outline) {
        loop = thinned(loop, 5);
    }
    std::erase_if(outline, [](const auto& loop) { return loop.size() < 3; });
    return outline;
}

}  // namespace toile::svg
