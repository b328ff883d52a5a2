#include "region/loops.h"

#include <cmath>

namespace toile::sketch {
namespace {

/// The points that Douglas and Peucker's method keeps of a loop whose first point is repeated at its end.
std::vector<std::size_t> kept_points(std::span<const Vec2> ring, std::span<const float> distances, float most_area) {
    std::vector<std::size_t> kept{0};
    std::vector<std::size_t> ends{ring.size() - 1};
    while (!ends.empty()) {
        const std::size_t first = kept.back();
        const std::size_t last = ends.back();
        std::size_t farthest = first;
        float most = 0;
        float area = 0;
        float before = 0;
        bool strays = false;
        const Vec2 along = (ring[last] - ring[first]).normalized();
        for (std::size_t index = first + 1; index <= last; ++index) {
            const float distance = std::sqrt(squared_distance_to_segment(ring[index], ring[first], ring[last]));
            area += (before + distance) / 2 * std::abs(along.dot(ring[index] - ring[index - 1]));
            before = distance;
            strays = strays || distance > distances[index];
            if (distance > most && index < last) {
                most = distance;
                farthest = index;
            }
        }
        if (farthest != first && (strays || area > most_area || kept.size() + ends.size() < 4)) {
            ends.push_back(farthest);
        } else {
            kept.push_back(last);
            ends.pop_back();
        }
    }
    return kept;
}

/// Chords lie inside a curve. Each is moved out until it cuts off as much as it adds, which more than halves the error.
Loop balanced(std::span<const Vec2> ring, std::span<const std::size_t> kept, std::span<const float> distances) {
    const std::size_t count = kept.size() - 1;
    std::vector<Eigen::Matrix2f> weights(count, Eigen::Matrix2f::Zero());
    std::vector<Vec2> pulls(count, Vec2::Zero());
    for (std::size_t side = 0; side < count; ++side) {
        const Vec2 step = ring[kept[side + 1]] - ring[kept[side]];
        const Vec2 right = -left_of(step).normalized();
        const auto bulge = static_cast<float>(signed_area(ring.subspan(kept[side], kept[side + 1] - kept[side] + 1)));
        for (const std::size_t corner : {side, (side + 1) % count}) {
            weights[corner] += step.norm() * right * right.transpose();
            pulls[corner] += bulge * right;
        }
    }
    Loop loop(count);
    for (std::size_t corner = 0; corner < count; ++corner) {
        const float scale = weights[corner].trace();
        // The damping keeps a point between sides in line from sliding along them.
        const Eigen::Matrix2f damped = weights[corner] / scale + 0.05F * Eigen::Matrix2f::Identity();
        const Vec2 move = scale > 0 ? Vec2(damped.inverse() * (pulls[corner] / scale)) : Vec2::Zero();
        const float most = distances[kept[corner]];
        loop[corner] = ring[kept[corner]] + (move.norm() > most ? Vec2(most * move.normalized()) : move);
    }
    return loop;
}

}  // namespace

Affine frame_of_region(std::span<const Point> outline) {
    Affine frame = Affine::Identity();
    if (is_on_plane(outline)) {
        return frame;
    }
    const Vec3 origin = outline.front().spot.at;
    const auto offset_with_most = [&](const auto& measure) -> Vec3 {
        return std::ranges::max(outline, {}, [&](const Point& point) { return measure(point.spot.at - origin); })
                   .spot.at -
               origin;
    };
    const Vec3 along = offset_with_most([](const Vec3& offset) { return offset.norm(); });
    const Vec3 normal = along.cross(offset_with_most([&](const Vec3& offset) { return along.cross(offset).norm(); }));
    frame.linear() = turn_between(Vec3::UnitZ(), normal.z() < 0 ? Vec3(-normal) : normal).toRotationMatrix();
    frame.translation() = frame.linear().col(2) * frame.linear().col(2).dot(origin);
    return frame;
}

Loops loops_of_region(std::span<const Point> outline, const Affine& canvas_from_region) {
    const Affine region_from_canvas = canvas_from_region.inverse(Eigen::Isometry);
    Loops loops;
    for_each_run(outline, [&](std::span<const Point> run) {
        Loop& loop = loops.emplace_back();
        loop.reserve(run.size());
        for (const Point& point : run) {
            loop.emplace_back((region_from_canvas * point.spot.at).head<2>());
        }
    });
    return loops;
}

std::vector<Point> outline_of_region(const Loops& loops, const Point& like, const Affine& canvas_from_region) {
    std::vector<Point> outline;
    for (const Loop& loop : loops) {
        for (const Vec2& corner : loop) {
            Point point = like;
            point.spot.at = canvas_from_region * Vec3(corner.x(), corner.y(), 0);
            point.begins = &corner == loop.data() && !outline.empty() ? 1 : 0;
            outline.push_back(point);
        }
    }
    return outline;
}

Rim unchained(const Loops& loops) {
    Rim rim;
    for (const Loop& loop : loops) {
        const auto first = static_cast<Index>(rim.points.size());
        const auto count = static_cast<Index>(loop.size());
        rim.points.insert(rim.points.end(), loop.begin(), loop.end());
        for (Index corner = 0; corner < count; ++corner) {
            rim.sides.push_back({first + corner, first + (corner + 1) % count});
        }
    }
    return rim;
}

Loops chained(std::span<const Vec2> points, std::vector<Side> sides) {
    std::ranges::sort(sides);
    std::vector<bool> used(sides.size());
    Loops loops;
    for (std::size_t first = 0; first < sides.size(); ++first) {
        Loop loop;
        for (std::size_t side = first; side < sides.size() && !used[side];) {
            used[side] = true;
            loop.push_back(points[sides[side][0]]);
            const Index end = sides[side][1];
            if (end == sides[first][0]) {
                break;
            }
            side = std::ranges::lower_bound(sides, Side{end, 0}) - sides.begin();
            for (; side + 1 < sides.size() && used[side] && sides[side + 1][0] == end; ++side) {
            }
        }
        if (loop.size() >= 3) {
            loops.push_back(std::move(loop));
        }
    }
    return loops;
}

Rectangle bounds_of(const Loops& loops) {
    Rectangle bounds;
    for (const Loop& loop : loops) {
        for (const Vec2& corner : loop) {
            bounds.extend(corner);
        }
    }
    return bounds;
}

std::size_t corner_count(const Loops& loops) {
    std::size_t count = 0;
    for (const Loop& loop : loops) {
        count += loop.size();
    }
    return count;
}

double signed_area(std::span<const Vec2> loop) {
    double twice = 0;
    for (std::size_t corner = 2; corner < loop.size(); ++corner) {
        twice += cross(loop[corner - 1] - loop[0], loop[corner] - loop[0]);
    }
    return twice / 2;
}

Loops simplified(const Loops& loops, const Slack& slack) {
    Loops simple;
    std::size_t corners = 0;
    for (Loop ring : loops) {
        const std::span<const float> own = slack.distances.subspan(corners, ring.size());
        corners += ring.size();
        if (const double area = signed_area(ring); area <= 0 && -area <= slack.speck) {
            continue;
        }
        // It starts at a point that any outline of this shape would have.
        const auto start =
            std::ranges::max_element(ring, {}, [&](const Vec2& point) { return (point - ring.front()).norm(); });
        std::vector<float> distances(own.begin(), own.end());
        std::ranges::rotate(distances, distances.begin() + (start - ring.begin()));
        std::ranges::rotate(ring, start);
        ring.push_back(ring.front());
        distances.push_back(distances.front());
        const std::vector<std::size_t> kept = kept_points(ring, distances, slack.area);
        if (kept.size() > 3) {
            simple.push_back(balanced(ring, kept, distances));
        }
    }
    return simple;
}

}  // namespace toile::sketch
