#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "region/clipping.h"
#include "region/crossings.h"
#include "toile/core/error.h"
#include "toile/sketch/regions.h"

namespace toile::sketch {
namespace {

// Shares of the area that may change: the first always, and the second if the triangles are not yet few enough.
constexpr double unseen_change = 0.002;
constexpr double most_change = 0.008;
constexpr std::size_t wanted_saving = 11;

/// Loops that wind about each place once for each triangle that covers it: the edges that no two triangles share.
Loops rim_of(std::span<const StripVertex> vertices, std::span<const Triangle> triangles) {
    const auto is_before = [](const Vec2& a, const Vec2& b) {
        return std::pair(a.x(), a.y()) < std::pair(b.x(), b.y());
    };
    std::vector<Vec2> points;
    for (const Triangle& triangle : triangles) {
        for (const Index vertex : triangle) {
            points.emplace_back(vertices[vertex].position.head<2>());
        }
    }
    std::ranges::sort(points, is_before);
    points.erase(std::unique(points.begin(), points.end()), points.end());

    std::vector<Side> edges;
    std::vector<Side> reversed;
    for (Triangle triangle : triangles) {
        for (Index& corner : triangle) {
            const Vec2 place = vertices[corner].position.head<2>();
            corner = static_cast<Index>(std::ranges::lower_bound(points, place, is_before) - points.begin());
        }
        for (int corner = 0; corner < 3; ++corner) {
            edges.push_back({triangle[corner], triangle[(corner + 1) % 3]});
            reversed.push_back({triangle[(corner + 1) % 3], triangle[corner]});
        }
    }
    std::ranges::sort(edges);
    std::ranges::sort(reversed);
    std::vector<Side> rim;
    std::ranges::set_difference(edges, reversed, std::back_inserter(rim));
    return chained(points, std::move(rim));
}

void add_parts(const Strips& strips, const Strip& strip, std::vector<Loops>& parts) {
    // The batches share some triangles, so that rounding opens no crack between them.
    constexpr std::size_t shared = 32;
    const std::span triangles = std::span(strips.triangles).subspan(strip.first_triangle, strip.triangle_count);
    const std::size_t batch = strip.overlaps ? 256 : triangles.size();
    for (std::size_t first = 0; first < triangles.size(); first += batch) {
        parts.push_back(
            rim_of(strips.vertices, triangles.subspan(first, std::min(batch + shared, triangles.size() - first))));
    }
}

std::size_t triangles_in(const Loops& loops) {
    const auto holes = std::ranges::count_if(loops, [](const Loop& loop) { return signed_area(loop) < 0; });
    return corner_count(loops) + 4 * holes - 2 * loops.size();
}

/// How far the outline may move at each corner. A thin line has too little area to count, but must stay a line.
std::vector<float> distances_for(const Loops& loops, float farthest) {
    constexpr float share_of_depth = 0.25F;
    const Rim rim = unchained(loops);
    const std::vector<float> depths = depths_behind(rim, farthest / share_of_depth);
    std::vector<float> distances(rim.points.size(), farthest);
    for (std::size_t side = 0; side < depths.size(); ++side) {
        for (const Index corner : rim.sides[side]) {
            distances[corner] = std::min(distances[corner], share_of_depth * depths[side]);
        }
    }
    return distances;
}

/// The area of a side's error is what counts in pixels, so the search is for the greatest that each side may have.
Loops thinned(const Loops& exact, double area, const std::vector<float>& distances, std::size_t triangles_before,
              double allowed) {
    Loops best = exact;
    double fine = 1e-9 * area;
    double coarse = most_change * area;
    for (int round = 0; round < 9; ++round) {
        const auto slack = static_cast<float>(std::sqrt(fine * coarse));
        Loops loops = simplified(exact, {.distances = distances, .area = slack, .speck = 2 * slack});
        const double change = area_between(exact, loops) / area;
        const bool is_enough = wanted_saving * triangles_in(loops) <= triangles_before;
        (change <= unseen_change || (change <= allowed && !is_enough) ? fine : coarse) = slack;
        const bool was_enough = wanted_saving * triangles_in(best) <= triangles_before;
        if (change <= allowed && (is_enough || (!was_enough && corner_count(loops) < corner_count(best)))) {
            best = std::move(loops);
        }
    }
    return best;
}

}  // namespace

Loops outline_of(const Strips& strips, const Strip& strip) {
    std::vector<Loops> parts;
    add_parts(strips, strip, parts);
    return !strip.overlaps && parts.size() == 1 ? parts.front() : united(parts);
}

Stroke merged(std::span<const StrokeView> strokes) {
    constexpr std::size_t most_points = 10 * max_stroke_points;
    const std::size_t point_count = std::transform_reduce(strokes.begin(), strokes.end(), std::size_t{0}, std::plus{},
                                                          [](const StrokeView& one) { return one.points.size(); });
    if (point_count > most_points) {
        throw Error(fmt::format("strokes of {} points are too many to merge at once; the limit is {}", point_count,
                                most_points));
    }
    std::vector<Loops> parts;
    std::size_t triangles = 0;
    float widest = 0;
    Strips strips;
    for (const StrokeView& stroke : strokes) {
        if (!is_on_plane(stroke.points)) {
            throw Error("a stroke that leaves the plane of its canvas cannot be merged");
        }
        strips.clear();
        add_flat_strip(stroke, strips);
        add_parts(strips, strips.strips.front(), parts);
        triangles += strips.triangles.size();
        widest = std::max(widest, widest_of(stroke.points));
    }
    const Loops exact = united(parts);
    const double area = std::transform_reduce(exact.begin(), exact.end(), 0.0, std::plus{},
                                              [](const Loop& loop) { return signed_area(loop); });
    if (!(area > 0)) {
        throw Error("the strokes cover nothing that could be merged");
    }

    const std::vector<float> distances = distances_for(exact, widest > 0 ? widest / 3 : 1e-3F * std::sqrt(area));
    Loops loops = thinned(exact, area, distances, triangles, most_change);
    if (10 * triangles_in(loops) > triangles) {
        // Round ends are not worth making angular for a lesser saving.
        loops = thinned(exact, area, distances, triangles, unseen_change);
    }
    if (corner_count(loops) > max_stroke_points) {
        throw Error(fmt::format("the outline would have {} points, and the limit is {}: merge fewer strokes",
                                corner_count(loops), max_stroke_points));
    }
    Stroke region;
    region.head = strokes.back().head;
    region.head.id = 0;
    region.head.form = Form::region;
    region.points = outline_of_region(loops);
    return region;
}

}  // namespace toile::sketch
