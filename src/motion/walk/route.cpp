#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "toile/core/error.h"
#include "walk/footsteps.h"

namespace toile {
namespace {

/// Points that are closer together say nothing that feet could follow.
constexpr float least_gap = 0.2F;
constexpr float same_place = 0.01F;
constexpr float line_spacing = 0.04F;

/// The way in which the curve passes `at`; zero where it turns back too sharply to be rounded.
Vec2 passing(const Vec2& before, const Vec2& at, const Vec2& after) {
    const Vec2 in = (at - before).normalized();
    const Vec2 out = (after - at).normalized();
    return in.dot(out) < std::cos(radians(110)) ? Vec2::Zero() : Vec2((in + out).normalized());
}

/// Adds the curve from point `k` to the next, without its start.
void add_span(std::span<const Vec2> points, std::size_t k, std::vector<Vec2>& line) {
    const Vec2 chord = points[k + 1] - points[k];
    const auto rate = [&](std::size_t n) -> Vec2 {
        const Vec2 way =
            n == 0 || n + 1 == points.size() ? Vec2::Zero() : passing(points[n - 1], points[n], points[n + 1]);
        return way.isZero() ? chord : Vec2(way * chord.norm());
    };
    const Vec2 leaving = rate(k);
    const Vec2 arriving = rate(k + 1);
    const int count = std::max(static_cast<int>(std::ceil(chord.norm() / line_spacing)), 1);
    for (int n = 1; n <= count; ++n) {
        const float t = static_cast<float>(n) / static_cast<float>(count);
        line.emplace_back(points[k] + motion::hermite<Vec2>(Vec2::Zero(), leaving, chord, arriving, t));
    }
}

std::vector<Vec2> curve_through(std::span<const Vec2> points) {
    std::vector<Vec2> line{points.front()};
    for (std::size_t k = 0; k + 1 < points.size(); ++k) {
        add_span(points, k, line);
    }
    return line;
}

float distance_to(std::span<const Vec2> line, const Vec2& point) {
    float least = (line.front() - point).norm();
    for (std::size_t k = 1; k < line.size(); ++k) {
        const Vec2 along = line[k] - line[k - 1];
        const float share = along.dot(point - line[k - 1]) / std::max(along.squaredNorm(), 1e-12F);
        least = std::min(least, (line[k - 1] + along * std::clamp(share, 0.0F, 1.0F) - point).norm());
    }
    return least;
}

/// Even points, each the mean of its neighbourhood. A pen that lingers or trembles adds nothing.
std::vector<Vec2> steadied(std::span<const Vec2> drawn) {
    constexpr float gap = 0.08F;
    std::vector<Vec2> even{drawn.front()};
    for (const Vec2& point : drawn) {
        while ((point - even.back()).norm() >= gap) {
            even.emplace_back(even.back() + (point - even.back()).normalized() * gap);
        }
    }
    even.push_back(drawn.back());
    std::vector<Vec2> steady = even;
    const int count = static_cast<int>(even.size());
    for (int k = 1; k + 1 < count; ++k) {
        const int reach = std::min({3, k, count - 1 - k});
        steady[k] = Vec2::Zero();
        for (int n = -reach; n <= reach; ++n) {
            steady[k] += even[k + n] * static_cast<float>(reach + 1 - std::abs(n));
        }
        steady[k] /= static_cast<float>((reach + 1) * (reach + 1));
    }
    return steady;
}

void check_length(double length) {
    constexpr double longest = 1000;
    if (!(length <= longest)) {
        throw Error(fmt::format("the path is {:.0f} m long, and a walk goes at most {} m", length, longest));
    }
}

}  // namespace

void Walk::validate() const {
    constexpr std::size_t most_points = 10'000;
    if (std::isnan(distance) || distance < 0.05 || distance > 1000) {
        throw Error("a walk's distance must be from 0.05 m to 1000 m");
    }
    if (path.size() > most_points) {
        throw Error(fmt::format("a walk's path has at most {} points", most_points));
    }
    double length = 0;
    for (std::size_t k = 0; k < path.size(); ++k) {
        length += (path[k].at - (k == 0 ? from : path[k - 1].at)).norm();
    }
    check_length(length);
}

std::vector<RoutePiece> route_of(const Walk& walk) {
    std::vector<Waypoint> path = walk.path;
    if (path.empty()) {
        const Vec2 ahead(std::sin(walk.heading), std::cos(walk.heading));
        path.push_back({walk.from + ahead * static_cast<float>(walk.distance)});
    }
    path.back().facing = walk.facing ? walk.facing : path.back().facing;

    std::vector<RoutePiece> route;
    std::vector<Vec2> points{walk.from};
    for (const Waypoint& point : path) {
        const bool stops = point.pause > 0 || point.facing || &point == &path.back();
        if (stops && points.size() > 1 && (point.at - points.back()).norm() < least_gap) {
            points.pop_back();
        }
        if ((point.at - points.back()).norm() >= (stops ? same_place : least_gap)) {
            points.push_back(point.at);
        }
        if (stops) {
            route.push_back({curve_through(points), point});
            points = {route.back().line.back()};
        }
    }
    return route;
}

std::vector<Vec2> waypoints_along(std::span<const Vec2> drawn, float tolerance) {
    if (drawn.size() < 3) {
        return {drawn.begin(), drawn.end()};
    }
    double length = 0;
    for (std::size_t k = 1; k < drawn.size(); ++k) {
        length += (drawn[k] - drawn[k - 1]).norm();
    }
    check_length(length);
    const std::vector<Vec2> steady = steadied(drawn);
    // Douglas and Peucker's splitting, measured from the curve. Each split bends its neighbours, so all are tried anew.
    constexpr std::size_t margin = 4;
    std::vector<std::size_t> kept{0, steady.size() - 1};
    for (;;) {
        std::vector<Vec2> points(kept.size());
        std::ranges::transform(kept, points.begin(), [&](std::size_t k) { return steady[k]; });
        std::vector<std::size_t> more{0};
        bool split_last = false;
        for (std::size_t k = 0; k + 1 < kept.size(); ++k) {
            std::vector<Vec2> line{points[k]};
            add_span(points, k, line);
            const std::size_t stride = 1 + (kept[k + 1] - kept[k]) / 200;
            std::pair<float, std::size_t> worst{tolerance, 0};
            for (std::size_t n = kept[k] + margin; !split_last && n + margin <= kept[k + 1]; n += stride) {
                // A line that runs back over itself is near the curve, but far from where the curve has got to.
                const float lag = (steady[n] - line[line.size() * (n - kept[k]) / (kept[k + 1] - kept[k])]).norm();
                worst = std::max(worst, {std::max(distance_to(line, steady[n]), lag / 5), n});
            }
            split_last = worst.second != 0;
            if (split_last) {
                more.push_back(worst.second);
            }
            more.push_back(kept[k + 1]);
        }
        if (more.size() == kept.size()) {
            return points;
        }
        kept = std::move(more);
    }
}

}  // namespace toile
