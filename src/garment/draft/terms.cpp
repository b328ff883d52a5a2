#include "draft/terms.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "toile/core/error.h"

namespace toile {
namespace {

constexpr std::uint64_t point_tag = 0x7FFC'0000'0000'0000;
constexpr std::uint64_t line_tag = 0x7FFE'0000'0000'0000;
constexpr std::uint64_t index_bits = 0xFFFF'FFFF;
constexpr double degree = std::numbers::pi / 180;
constexpr double farthest = 100;  ///< metres

std::size_t index_of(double term, TermKind wanted) {
    constexpr std::array names{"a number", "a point", "a line"};
    if (const TermKind kind = Terms::kind_of(term); kind != wanted) {
        throw Error(fmt::format("{} stands where {} is needed", names.at(static_cast<std::size_t>(kind)),
                                names.at(static_cast<std::size_t>(wanted))));
    }
    return std::bit_cast<std::uint64_t>(term) & index_bits;
}

using T = Terms&;
using A = std::span<const double>;

double n(double term) {
    return Terms::number(term);
}

double angle_of(const DraftPoint& direction) {
    return std::atan2(direction.y(), direction.x()) / degree;
}

/// A distance below 0 counts back from the end.
float share_of(const Terms& terms, const DraftLine& line, double distance) {
    const double share = n(distance) * terms.unit() / std::max(line.path.length(), 1e-9F);
    return static_cast<float>(std::clamp(share < 0 ? 1 + share : share, 0.0, 1.0));
}

double meet(T t, A a) {
    using Straight = Eigen::Hyperplane<double, 2>;
    const Straight first = Straight::Through(t.point(a[0]), t.point(a[1]));
    const Straight second = Straight::Through(t.point(a[2]), t.point(a[3]));
    if (!(std::abs(first.normal().unitOrthogonal().dot(second.normal())) > 1e-4)) {
        throw Error("the two lines of 'meet' are parallel");
    }
    return t.keep(first.intersection(second));
}

double interpolate(T /*terms*/, A a) {
    if (a.size() % 2 == 0) {
        throw Error("'interpolate' takes x, and then pairs of x and y");
    }
    std::vector<std::pair<double, double>> knots;
    for (std::size_t i = 1; i < a.size(); i += 2) {
        knots.emplace_back(n(a[i]), n(a[i + 1]));
    }
    std::ranges::sort(knots);
    const auto after = std::ranges::upper_bound(knots, n(a[0]), {}, &std::pair<double, double>::first);
    if (after == knots.begin() || after == knots.end()) {
        return after == knots.begin() ? knots.front().second : knots.back().second;
    }
    const auto before = after - 1;
    return std::lerp(before->second, after->second, (a[0] - before->first) / (after->first - before->first));
}

double mix(T t, A a) {
    return Terms::kind_of(a[0]) == TermKind::number ? std::lerp(a[0], n(a[1]), n(a[2]))
                                                    : t.keep(t.point(a[0]) + n(a[2]) * (t.point(a[1]) - t.point(a[0])));
}

double length(T t, A a) {
    double sum = 0;
    for (const double line : a) {
        sum += t.line(line).path.length();
    }
    return sum / t.unit();
}

template <int axis>
double at(T t, A a) {
    return t.keep_metres(point_at(t.line(a[0]), axis, static_cast<float>(n(a[1]) * t.unit())));
}

constexpr std::size_t many = 100;

const std::array functions = std::to_array<FormulaFunction>({
    {"_group", "", 1, 2, [](T t, A a) { return a.size() == 1 ? a[0] : t.keep(DraftPoint(n(a[0]), n(a[1]))); }},
    {"_x", "", 1, 1, [](T t, A a) { return t.point(a[0]).x(); }},
    {"_y", "", 1, 1, [](T t, A a) { return t.point(a[0]).y(); }},
    {"min", "numbers", 1, many, [](T, A a) { return n(std::ranges::min(a, {}, n)); }},
    {"max", "numbers", 1, many, [](T, A a) { return n(std::ranges::max(a, {}, n)); }},
    {"clamp", "x, least, most", 3, 3, [](T, A a) { return std::min(std::max(n(a[0]), n(a[1])), n(a[2])); }},
    {"abs", "x", 1, 1, [](T, A a) { return std::abs(n(a[0])); }},
    {"round", "x", 1, 1, [](T, A a) { return std::round(n(a[0])); }},
    {"sqrt", "x", 1, 1, [](T, A a) { return std::sqrt(n(a[0])); }},
    {"hypot", "x, y", 2, 2, [](T, A a) { return std::hypot(n(a[0]), n(a[1])); }},
    {"sin", "angle", 1, 1, [](T, A a) { return std::sin(n(a[0]) * degree); }},
    {"cos", "angle", 1, 1, [](T, A a) { return std::cos(n(a[0]) * degree); }},
    {"tan", "angle", 1, 1, [](T, A a) { return std::tan(n(a[0]) * degree); }},
    {"asin", "x", 1, 1, [](T, A a) { return std::asin(n(a[0])) / degree; }},
    {"acos", "x", 1, 1, [](T, A a) { return std::acos(n(a[0])) / degree; }},
    {"atan", "x", 1, 1, [](T, A a) { return std::atan(n(a[0])) / degree; }},
    {"interpolate", "x, x1, y1, x2, y2...", 5, many, interpolate},
    {"mix", "from, to, share", 3, 3, mix},
    {"distance", "point, point", 2, 2, [](T t, A a) { return (t.point(a[1]) - t.point(a[0])).norm(); }},
    {"angle", "from, to", 2, 2, [](T t, A a) { return angle_of(t.point(a[1]) - t.point(a[0])); }},
    {"polar", "point, distance, angle", 3, 3,
     [](T t, A a) { return t.keep(t.point(a[0]) + Eigen::Rotation2Dd(n(a[2]) * degree) * DraftPoint(n(a[1]), 0)); }},
    {"towards", "from, to, distance", 3, 3,
     [](T t, A a) { return t.keep(t.point(a[0]) + n(a[2]) * (t.point(a[1]) - t.point(a[0])).normalized()); }},
    {"turn", "point, pivot, angle", 3, 3,
     [](T t, A a) {
         return t.keep(t.point(a[1]) + Eigen::Rotation2Dd(n(a[2]) * degree) * (t.point(a[0]) - t.point(a[1])));
     }},
    {"mirror", "point, and two points of the mirror", 3, 3,
     [](T t, A a) {
         const DraftPoint across = (t.point(a[2]) - t.point(a[1])).unitOrthogonal();
         return t.keep(t.point(a[0]) - 2 * across.dot(t.point(a[0]) - t.point(a[1])) * across);
     }},
    {"meet", "two points of one line, and two of another", 4, 4, meet},
    {"length", "lines", 1, many, length},
    {"along", "line, distance", 2, 2,
     [](T t, A a) { return t.keep_metres(t.line(a[0]).path.at(share_of(t, t.line(a[0]), a[1]))); }},
    {"direction", "line, distance", 2, 2,
     [](T t, A a) { return angle_of(t.line(a[0]).path.direction_at(share_of(t, t.line(a[0]), a[1])).cast<double>()); }},
    {"at_x", "line, x", 2, 2, at<0>},
    {"at_y", "line, y", 2, 2, at<1>},
});

}  // namespace

TermKind Terms::kind_of(double term) {
    const std::uint64_t tag = std::bit_cast<std::uint64_t>(term) & ~index_bits;
    if (tag == point_tag) {
        return TermKind::point;
    }
    return tag == line_tag ? TermKind::line : TermKind::number;
}

double Terms::keep(const DraftPoint& point) {
    if (!point.allFinite() || point.cwiseAbs().maxCoeff() * unit_ > farthest) {
        throw Error(fmt::format("a point is not within {} m of the origin", farthest));
    }
    points_.push_back(point);
    return std::bit_cast<double>(point_tag | (points_.size() - 1));
}

double Terms::keep(DraftLine line) {
    lines_.push_back(std::move(line));
    return std::bit_cast<double>(line_tag | (lines_.size() - 1));
}

double Terms::number(double term) {
    index_of(term, TermKind::number);
    if (!std::isfinite(term)) {
        throw Error("it divides by zero, or takes the root or the angle of a number that has none");
    }
    return term;
}

DraftPoint Terms::point(double term) const {
    return points_[index_of(term, TermKind::point)];
}

const DraftLine& Terms::line(double term) const {
    return lines_[index_of(term, TermKind::line)];
}

std::span<const FormulaFunction> formula_functions() {
    return functions;
}

}  // namespace toile
