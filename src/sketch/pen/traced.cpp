#include <fmt/format.h>

#include <cmath>

#include "pen/between.h"
#include "pen/brushes.h"
#include "strip/plane.h"
#include "toile/core/error.h"

namespace toile::sketch {
namespace {

constexpr float piece_turn = radians(6);
/// In widths.
constexpr float unseen_bulge = 0.01F;

struct Course {
    std::vector<Point> points;
    std::vector<bool> corners;

    void add(const Point& point, bool corner) {
        if (points.size() == max_stroke_points) {
            throw Error(fmt::format("the stroke would have more than {} points", max_stroke_points));
        }
        points.push_back(point);
        corners.push_back(corner);
    }
};

void check(std::span<const Vec3> points, std::span<const float> pressures, const Tracing& how, const Facets* facets) {
    if (points.empty() || points.size() > max_stroke_points) {
        throw Error(fmt::format("a stroke has from 1 to {} points, not {}", max_stroke_points, points.size()));
    }
    if (pressures.size() > 1 && pressures.size() != points.size()) {
        throw Error(fmt::format("there are {} pressures for {} points: give one for each, or one for all",
                                pressures.size(), points.size()));
    }
    for (const float pressure : pressures) {
        if (std::isnan(pressure) || pressure < 0 || pressure > 1) {
            throw Error(fmt::format("a pressure is from 0 to 1, not {}", pressure));
        }
    }
    if (!std::ranges::all_of(points, [](const Vec3& point) { return (point.array().abs() <= 1e6F).all(); })) {
        throw Error("a point of the stroke is no number, or lies over 1,000 km away");
    }
    if (how.filled && facets != nullptr) {
        throw Error("only a flat canvas can hold a filled area");
    }
}

/// No two points in a row are the same. A closed course ends with its first.
Course course_through(std::span<const Vec3> points, std::span<const float> pressures, const Brush& brush,
                      const Tracing& how) {
    Course course;
    for (std::size_t index = 0; index < points.size(); ++index) {
        Point point = mark_of(brush, pressures.empty() ? 1 : pressures[std::min(index, pressures.size() - 1)]);
        point.spot.at = points[index];
        if (index > 0 && (points[index] - course.points.back().spot.at).squaredNorm() == 0) {
            course.corners.back() = true;
            course.points.back() =
                std::max(course.points.back(), point, [](const Point& a, const Point& b) { return a.width < b.width; });
        } else {
            course.add(point, !how.smooth);
        }
    }
    const bool loops = (how.closed || how.filled) && course.points.size() > 1;
    if (loops && (course.points.back().spot.at - points.front()).squaredNorm() > 0) {
        course.add(Point(course.points.front()), false);
    }
    const bool corner = !loops || course.corners.front() || course.corners.back();
    course.corners.front() = corner;
    course.corners.back() = corner;
    return course;
}

/// A curve whose pieces are arcs where the points allow it: four around a centre make a circle.
Course curved(const Course& course, bool is_region) {
    const std::vector<Point>& points = course.points;
    const std::size_t legs = points.size() - 1;
    const auto step = [&](std::size_t leg) -> Vec3 {
        return points[leg % legs + 1].spot.at - points[leg % legs].spot.at;
    };
    // The centripetal weights of Catmull and Rom's spline. At a corner, or where the line goes straight back, zero.
    const auto tangent = [&](std::size_t point) -> Vec3 {
        const Vec3 in = step(point + legs - 1);
        const Vec3 out = step(point);
        if (course.corners[point] || in.normalized().dot(out.normalized()) < -0.999F) {
            return Vec3::Zero();
        }
        return (in.normalized() * std::sqrt(out.norm()) + out.normalized() * std::sqrt(in.norm())).normalized();
    };

    Course curve;
    curve.add(points.front(), course.corners.front());
    for (std::size_t leg = 0; leg < legs; ++leg) {
        const float length = step(leg).norm();
        const Vec3 chord = step(leg) / length;
        const auto free_end = [&](const Vec3& other) -> Vec3 {
            return other.dot(chord) > 0.5F ? Vec3(2 * other.dot(chord) * chord - other) : chord;
        };
        const auto velocity = [&](const Vec3& own, const Vec3& other, const Vec3& neighbour) -> Vec3 {
            const Vec3 direction = own.isZero() ? free_end(other) : own;
            const float held = own.isZero() ? 1 : std::min(1.5F * std::sqrt(neighbour.norm() / length), 1.0F);
            return held * length * 2 / (1 + std::max(direction.dot(chord), 0.0F)) * direction;
        };
        const Vec3 leaving = velocity(tangent(leg), tangent(leg + 1), step(leg + legs - 1));
        const Vec3 arriving = velocity(tangent(leg + 1), tangent(leg), step(leg + 1));

        const Point& from = points[leg];
        const Point& to = points[leg + 1];
        const float swing = (leaving.normalized() - chord).norm() + (arriving.normalized() - chord).norm();
        const float unseen = is_region ? 0 : unseen_bulge * std::max(from.width, to.width);
        const float by_turn = 1.5F * swing / piece_turn;
        const auto pieces = static_cast<int>(
            std::ceil(unseen > 0 ? std::min(by_turn, std::sqrt(length * swing / (8 * unseen))) : by_turn));
        for (int piece = 1; piece < pieces; ++piece) {
            const float share = static_cast<float>(piece) / static_cast<float>(pieces);
            Point point = mixed(from, to, share);
            point.spot.at = on_cubic(from.spot.at, leaving, to.spot.at, arriving, share);
            curve.add(point, false);
        }
        curve.add(to, course.corners[leg + 1]);
    }
    return curve;
}

/// A long line takes longer, but not in proportion.
void give_times(std::vector<Point>& line, float width) {
    const std::vector<double> lengths = lengths_along(line, nullptr);
    const double seconds = std::min(0.1 + 0.04 * std::sqrt(lengths.back() / std::max(width, 1e-6F)), 2.0);
    for (std::size_t index = 1; index < line.size() && lengths.back() > 0; ++index) {
        line[index].time = static_cast<float>(seconds * lengths[index] / lengths.back());
    }
}

std::vector<Point> as_region(std::vector<Point> line) {
    line.pop_back();
    const auto is_off_the_line = [&](const Point& point) {
        const Vec3 along = (line[1].spot.at - line[0].spot.at).normalized();
        return along.cross((point.spot.at - line[0].spot.at).normalized()).norm() > 1e-5F;
    };
    if (line.size() < 3 || std::ranges::none_of(line, is_off_the_line)) {
        throw Error("a filled area needs three points that are not in one line");
    }
    for (Point& point : line) {
        point.width = 0;
    }
    return line;
}

std::vector<Point> laid_on(const Facets& facets, std::span<const Point> points) {
    std::vector<Point> line;
    for (Point point : points) {
        point.spot = facets.nearest(point.spot.at);
        if (line.size() <= max_stroke_points && (line.empty() || line.back().spot != point.spot)) {
            extend_line(line, point, &facets);
        }
    }
    return line;
}

}  // namespace

Stroke traced(std::span<const Vec3> points, std::span<const float> pressures, const Brush& brush, const Tracing& how,
              const Facets* facets) {
    check(points, pressures, how, facets);
    Course course = course_through(points, pressures, brush, how);
    if (how.smooth) {
        course = curved(course, how.filled);
    }
    give_times(course.points, brush.width);

    Stroke stroke;
    stroke.head.style = brush.style;
    if (how.filled) {
        stroke.head.form = Form::region;
        stroke.points = as_region(std::move(course.points));
    } else {
        stroke.points =
            facets != nullptr ? laid_on(*facets, course.points) : with_corners(course.points, course.corners);
        if (!how.closed) {
            stroke.points = tapered(stroke.points, brush, Ends::both, facets);
        }
    }
    validate(stroke.view());
    return stroke;
}

}  // namespace toile::sketch
