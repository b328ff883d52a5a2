#include <algorithm>
#include <cmath>

#include "plane.h"
#include "toile/core/error.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

constexpr double most_stray = 2e-5;

int segment_count(double wanted) {
    constexpr double most = 2000;
    return std::isfinite(wanted) ? static_cast<int>(std::clamp(std::ceil(wanted), 1.0, most)) : 1;
}

void add_curve(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d, std::vector<Vec2>& points) {
    // A chord over a step h of the parameter strays by at most h²/8 of the second derivative.
    const double bend = 6.0 * std::max((a - 2 * b + c).norm(), (b - 2 * c + d).norm());
    const int count = segment_count(std::sqrt(bend / (8 * most_stray)));
    for (int i = 1; i < count; ++i) {
        const float t = static_cast<float>(i) / static_cast<float>(count);
        const float u = 1 - t;
        points.emplace_back(u * u * u * a + 3 * u * u * t * b + 3 * u * t * t * c + t * t * t * d);
    }
}

void add_arc(const Vec2& start, const Vec2& through, const Vec2& end, std::vector<Vec2>& points) {
    const Eigen::Vector2d b = (through - start).cast<double>();
    const Eigen::Vector2d c = (end - start).cast<double>();
    const double turning = b.x() * c.y() - b.y() * c.x();
    if (std::abs(turning) <= 1e-6 * b.norm() * c.norm()) {
        return;
    }
    const Eigen::Vector2d centre = Eigen::Vector2d(c.y() * b.squaredNorm() - b.y() * c.squaredNorm(),
                                                   b.x() * c.squaredNorm() - c.x() * b.squaredNorm()) /
                                   (2 * turning);
    // The arc turns twice as far as the two chords do where they meet.
    const double sweep = 2 * std::atan2(turning, b.dot(c - b));
    const int count = segment_count(std::abs(sweep) * std::sqrt(centre.norm() / (8 * most_stray)));
    for (int i = 1; i < count; ++i) {
        points.emplace_back(start + (centre - Eigen::Rotation2Dd(sweep * i / count) * centre).cast<float>());
    }
}

void expect_controls(const PatternEdge& edge, std::size_t count, const std::string& needs) {
    if (edge.controls.size() != count) {
        throw Error("edge '" + edge.name + "' is " + needs + ", and has " + std::to_string(edge.controls.size()));
    }
}

/// The index of the point that ends the segment at that length.
std::size_t segment_at(const std::vector<float>& lengths, float length) {
    return static_cast<std::size_t>(std::upper_bound(lengths.begin() + 1, lengths.end() - 1, length) - lengths.begin());
}

}  // namespace

EdgePath::EdgePath(const PatternEdge& edge, const Vec2& end) : points_{edge.start} {
    switch (edge.shape) {
        case EdgeShape::line:
            break;
        case EdgeShape::curve:
            expect_controls(edge, 2, "a curve, which needs 2 handles");
            add_curve(edge.start, edge.controls[0], edge.controls[1], end, points_);
            break;
        case EdgeShape::arc:
            expect_controls(edge, 1, "an arc, which needs 1 point to pass");
            add_arc(edge.start, edge.controls[0], end, points_);
            break;
        case EdgeShape::polyline:
            points_.insert(points_.end(), edge.controls.begin(), edge.controls.end());
            break;
    }
    points_.push_back(end);
    points_.erase(std::unique(points_.begin(), points_.end()), points_.end());
    if (points_.size() == 1) {
        points_.push_back(end);
    }
    lengths_.assign(points_.size(), 0);
    double length = 0;
    for (std::size_t i = 1; i < points_.size(); ++i) {
        length += (points_[i] - points_[i - 1]).norm();
        lengths_[i] = static_cast<float>(length);
    }
}

Vec2 EdgePath::at(float share) const {
    if (share <= 0 || share >= 1) {
        return share <= 0 ? points_.front() : points_.back();
    }
    const std::size_t i = segment_at(lengths_, share * length());
    const float step = lengths_[i] - lengths_[i - 1];
    const float t = step > 0 ? (share * length() - lengths_[i - 1]) / step : 0;
    return points_[i - 1] + t * (points_[i] - points_[i - 1]);
}

Vec2 EdgePath::direction_at(float share) const {
    const std::size_t i = segment_at(lengths_, share * length());
    return (points_[i] - points_[i - 1]).normalized();
}

float EdgePath::nearest_share(const Vec2& point) const {
    float least = std::numeric_limits<float>::infinity();
    float along = 0;
    for (std::size_t i = 1; i < points_.size(); ++i) {
        const float t = share_along(point, points_[i - 1], points_[i]);
        const float distance = (points_[i - 1] + t * (points_[i] - points_[i - 1]) - point).squaredNorm();
        if (distance < least) {
            least = distance;
            along = std::lerp(lengths_[i - 1], lengths_[i], t);
        }
    }
    return length() > 0 ? along / length() : 0;
}

std::vector<EdgePath> edge_paths(std::span<const PatternEdge> edges, const std::optional<Vec2>& end) {
    std::vector<EdgePath> paths;
    paths.reserve(edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i) {
        paths.emplace_back(edges[i], end_of(edges, i, end));
    }
    return paths;
}

std::vector<Vec2> chain_of(std::span<const PatternEdge> edges, const std::optional<Vec2>& end) {
    std::vector<Vec2> chain;
    for (const EdgePath& path : edge_paths(edges, end)) {
        chain.insert(chain.end(), path.points().begin(), path.points().end());
    }
    if (end) {
        chain.push_back(*end);
    }
    chain.erase(std::unique(chain.begin(), chain.end()), chain.end());
    if (!end && chain.size() > 1) {
        chain.pop_back();
    }
    return chain;
}

float share_along(const Vec2& point, const Vec2& from, const Vec2& to) {
    const float squared = (to - from).squaredNorm();
    return squared > 0 ? std::clamp((point - from).dot(to - from) / squared, 0.0F, 1.0F) : 0;
}

void reverse_edges(std::vector<PatternEdge>& edges, std::optional<Vec2>& end) {
    if (edges.empty()) {
        return;
    }
    const Vec2 first = edges.front().start;
    const Vec2 last = end.value_or(first);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        edges[i].start = end_of(edges, i, last);
        std::ranges::reverse(edges[i].controls);
    }
    std::ranges::reverse(edges);
    if (end) {
        end = first;
    }
}

void transform_edge(PatternEdge& edge, const Eigen::Affine2f& change) {
    edge.start = change * edge.start;
    for (Vec2& control : edge.controls) {
        control = change * control;
    }
}

void transform_line(InnerLine& line, const Eigen::Affine2f& change) {
    for (PatternEdge& edge : line.edges) {
        transform_edge(edge, change);
    }
    if (line.end) {
        line.end = change * *line.end;
    }
}

}  // namespace toile
