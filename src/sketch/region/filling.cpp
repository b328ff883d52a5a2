#include <fmt/format.h>

#include <cmath>

#include "region/crossings.h"
#include "strip/rounding.h"
#include "toile/core/disjoint_sets.h"
#include "toile/core/error.h"
#include "toile/sketch/regions.h"

namespace toile::sketch {
namespace {

constexpr std::size_t most_wall_points = 200'000;
/// How many may be added between the lines' own.
constexpr double most_posts = 150'000;
constexpr std::size_t most_crossings = 300'000;

/// Centre lines, with points so close that the edges of their triangulation measure the gaps between them.
struct Walls : Rim {
    struct Post {
        float radius;
        float spacing;
    };

    std::vector<Post> posts;  ///< for each point
    Post usual{};

    void add(const Point& point, float spacing, bool joined) {
        if (joined) {
            sides.push_back({static_cast<Index>(points.size() - 1), static_cast<Index>(points.size())});
        }
        points.emplace_back(point.spot.at.head<2>());
        posts.push_back({point.width / 2, spacing});
    }
};

/// A region's outline is a wall with no width.
std::vector<Point> wall_line(const StrokeView& stroke) {
    if (stroke.head.form == Form::line) {
        return rounded(stroke.points);
    }
    std::vector<Point> line;
    for_each_run(stroke.points, [&](std::span<const Point> loop) {
        for (std::size_t corner = 0; corner <= loop.size(); ++corner) {
            line.push_back({.spot = loop[corner % loop.size()].spot, .begins = corner == 0 ? 1U : 0U});
        }
    });
    return line;
}

Walls walls_of(std::span<const Point> lines, float gap) {
    double length = 0;
    double inked_length = 0;
    double ink = 0;
    for (std::size_t index = 1; index < lines.size(); ++index) {
        const Point& point = lines[index];
        const double step = point.begins == 0 ? (point.spot.at - lines[index - 1].spot.at).norm() : 0;
        length += step;
        inked_length += point.width > 0 ? step : 0;
        ink += step * point.width;
    }
    const auto usual_width = static_cast<float>(ink > 0 ? ink / inked_length : length / 2000);
    const auto spacing_at = [&](float width) {
        return std::max(
            {(gap + (width > 0 ? width : usual_width)) / 3, static_cast<float>(length / most_posts), 1e-9F});
    };

    Walls walls;
    walls.usual = {usual_width / 2, spacing_at(usual_width)};
    for_each_run(lines, [&](std::span<const Point> run) {
        walls.add(run.front(), spacing_at(run.front().width), false);
        for (std::size_t index = 1; index < run.size(); ++index) {
            const Point& from = run[index - 1];
            const Point& to = run[index];
            const float spacing = spacing_at((from.width + to.width) / 2);
            const auto pieces = static_cast<int>(std::ceil((to.spot.at - from.spot.at).norm() / spacing));
            for (int piece = 1; piece < pieces; ++piece) {
                walls.add(mixed(from, to, static_cast<float>(piece) / static_cast<float>(pieces)), spacing, true);
            }
            walls.add(to, spacing, true);
        }
    });
    return walls;
}

/// An edge of the triangulation that is no wall.
struct Passage {
    Index from;
    Index to;
    float clearance;  ///< between the edges of the ink at its ends
    float doubt;      ///< how much wider than it a hollow must be to count as one
};

/// What lies around all the triangles is numbered after them.
std::vector<Passage> passages_between(std::span<const LinkedTriangle> triangles, const Walls& walls) {
    std::vector<Passage> passages;
    for (Index index = 0; index < triangles.size(); ++index) {
        const LinkedTriangle& triangle = triangles[index];
        for (int edge = 0; edge < 3; ++edge) {
            if (triangle.on_side[edge] || triangle.across[edge] < index) {
                continue;
            }
            const Index a = triangle.corners[edge];
            const Index b = triangle.corners[(edge + 1) % 3];
            const float spacing = std::max(walls.posts[a].spacing, walls.posts[b].spacing);
            const float length = (walls.points[a] - walls.points[b]).norm();
            // The nearest place of a wall may lie half way between two of its points.
            const float shortest = std::sqrt(std::max(length * length - spacing * spacing / 4, 0.0F));
            passages.push_back({index, std::min(triangle.across[edge], static_cast<Index>(triangles.size())),
                                shortest - walls.posts[a].radius - walls.posts[b].radius, length / 4 + spacing});
        }
    }
    std::ranges::stable_sort(passages, std::greater{}, &Passage::clearance);
    return passages;
}

/// Opens the passages from the widest down, but none narrower than the gap that would join two rooms. So a leak is
/// shut where it is narrowest, and the tip of a sharp corner, which leads nowhere, still belongs to its room.
DisjointSets rooms_of(std::span<const Passage> passages, Index outside, Index clicked, float gap) {
    DisjointSets rooms(outside + 1);
    std::vector<float> widest(outside + 1, std::numeric_limits<float>::lowest());
    widest[outside] = std::numeric_limits<float>::max();
    for (const Passage& passage : passages) {
        const Index a = rooms.group_of(passage.from);
        const Index b = rooms.group_of(passage.to);
        const auto is_room = [&](Index room) {
            // A small shape that is clicked counts although it is no wider than the gap.
            const float least = room == rooms.group_of(clicked) ? std::clamp(2 * passage.clearance, 0.0F, gap) : gap;
            return widest[room] > std::max(least, passage.clearance + passage.doubt);
        };
        if (passage.clearance > gap || !is_room(a) || !is_room(b)) {
            rooms.join(a, b);
            widest[std::min(a, b)] = std::max({widest[a], widest[b], passage.clearance});
        }
    }
    return rooms;
}

/// None if the area is open.
Loops room_around(std::span<const Point> lines, const Vec2& point, float gap) {
    Walls walls = walls_of(lines, gap);
    if (cross_more_than(walls.points, walls.sides, most_crossings)) {
        throw Error(
            fmt::format("the lines here cross more than {} times, which is too often for a fill: merge them first",
                        most_crossings));
    }
    uncross(walls);
    const std::vector<LinkedTriangle> triangles = linked_delaunay_triangles(walls.points, walls.sides);
    walls.posts.resize(walls.points.size(), walls.usual);
    const auto holds_the_point = [&](const LinkedTriangle& triangle) {
        const Vec2 a = walls.points[triangle.corners[0]] - point;
        const Vec2 b = walls.points[triangle.corners[1]] - point;
        const Vec2 c = walls.points[triangle.corners[2]] - point;
        return std::min({cross(a, b), cross(b, c), cross(c, a)}) >= 0 &&
               Rectangle(a).extend(b).extend(c).contains(Vec2::Zero());
    };
    const auto outside = static_cast<Index>(triangles.size());
    const auto clicked = static_cast<Index>(std::ranges::find_if(triangles, holds_the_point) - triangles.begin());
    DisjointSets rooms = rooms_of(passages_between(triangles, walls), outside, clicked, gap);
    const Index room = rooms.group_of(clicked);
    if (room == rooms.group_of(outside)) {
        return {};
    }

    std::vector<Side> rim;
    for (Index index = 0; index < outside; ++index) {
        const LinkedTriangle& triangle = triangles[index];
        for (int edge = 0; edge < 3 && rooms.group_of(index) == room; ++edge) {
            if (rooms.group_of(std::min(triangle.across[edge], outside)) != room) {
                rim.push_back({triangle.corners[edge], triangle.corners[(edge + 1) % 3]});
            }
        }
    }
    const Loops loops = chained(walls.points, std::move(rim));
    const float unseen = std::min(walls.usual.radius / 10, 1e-3F * bounds_of(loops).sizes().norm());
    const std::vector<float> distances(corner_count(loops), unseen);
    return simplified(loops, {.distances = distances, .speck = unseen * unseen});
}

struct Candidate {
    const StrokeView* stroke;
    Rectangle reach;
    float distance;
};

std::vector<Candidate> nearest_first(std::span<const StrokeView> strokes, const Vec2& point, float gap) {
    std::vector<Candidate> candidates;
    for (const StrokeView& stroke : strokes) {
        if (stroke.points.empty() || !is_on_plane(stroke.points)) {
            continue;
        }
        Rectangle reach;
        for (const Point& one : stroke.points) {
            reach.extend(one.spot.at.head<2>());
        }
        // A curve bulges beyond its points.
        const Vec2 margin = Vec2::Constant(gap + widest_of(stroke.points) + reach.sizes().norm() / 8);
        reach = {reach.min() - margin, reach.max() + margin};
        candidates.push_back({&stroke, reach, reach.exteriorDistance(point)});
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::distance);
    return candidates;
}

}  // namespace

Stroke filled(std::span<const StrokeView> strokes, const Vec2& point, float gap, const Style& style) {
    if (!point.allFinite() || std::isnan(gap) || gap < 0 || gap > 1e6F) {
        throw Error("a fill needs a place, and a gap of 0 or more");
    }
    // In a large drawing most strokes are far away, so the nearest are tried first.
    const std::vector<Candidate> candidates = nearest_first(strokes, point, gap);
    std::span<const Candidate> left = candidates;
    std::vector<Point> lines;
    Loops loops;
    const auto may_matter = [&](const Rectangle& area) {
        return std::ranges::any_of(left, [&](const Candidate& other) { return other.reach.intersects(area); });
    };
    for (std::size_t most = most_wall_points / 64; !left.empty() && (loops.empty() || may_matter(bounds_of(loops)));
         most = std::max(4 * most, lines.size() + 1)) {
        if (lines.size() >= most_wall_points) {
            const std::size_t count = candidates.size() - left.size();
            throw Error(
                loops.empty()
                    ? fmt::format("the nearest {} strokes do not enclose this area, and a fill looks no further", count)
                    : fmt::format("more than {} strokes reach into this area: fill it in smaller parts", count));
        }
        for (; !left.empty() && lines.size() < std::min(most, most_wall_points); left = left.subspan(1)) {
            std::vector<Point> line = wall_line(*left.front().stroke);
            line.front().begins = 1;
            lines.insert(lines.end(), line.begin(), line.end());
        }
        loops = room_around(lines, point, gap);
    }
    if (loops.empty()) {
        throw Error("this area is open: close the lines around it, or let the fill bridge wider gaps");
    }
    if (corner_count(loops) > max_stroke_points) {
        throw Error(fmt::format("the area's outline would have more than {} points", max_stroke_points));
    }
    Stroke region;
    region.head.form = Form::region;
    region.head.style = style;
    region.points = outline_of_region(loops);
    return region;
}

}  // namespace toile::sketch
