#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "pattern/assembly.h"

namespace toile::traced {
namespace {

/// Without the steps that go nowhere.
std::vector<PatternEdge> steps_of(const Trace& trace) {
    std::vector<PatternEdge> steps;
    Vec2 from = trace.start();
    for (std::size_t i = 0; i < trace.edges.size(); ++i) {
        const PatternEdge& step = trace.edges[i];
        const Vec2& end = i + 1 < trace.edges.size() ? trace.edges[i + 1].start : trace.end;
        const auto is_away = [&](const Vec2& point) { return (point - from).norm() > shortest_step; };
        if (is_away(end) || std::ranges::any_of(step.controls, is_away)) {
            steps.emplace_back(step).start = std::exchange(from, end);
        }
    }
    return steps;
}

/// Where a file marks no turn points, a slight bend between two long steps is one too.
bool is_corner(const Vec2& in, const Vec2& out, bool turns_are_marked) {
    const float cosine = in.normalized().dot(out.normalized());
    if (turns_are_marked) {
        return cosine < std::cos(radians(60));
    }
    const auto [shorter, longer] = std::minmax({in.norm(), out.norm()});
    const bool straight_meets_curve = longer > 0.08F && longer > 8 * shorter;
    return straight_meets_curve || cosine < std::cos(radians(shorter > 0.03F ? 10 : 28));
}

}  // namespace

bool lie_along(std::span<const Vec2> points, const Trace& mirror) {
    if (mirror.start() == mirror.end) {
        return false;
    }
    const auto line = Eigen::Hyperplane<float, 2>::Through(mirror.start(), mirror.end);
    return std::ranges::all_of(points, [&](const Vec2& point) { return line.absDistance(point) < 0.0003F; });
}

std::vector<PatternEdge> edges_of(const Trace& trace, std::span<const Trace> turns, const Trace* mirror) {
    const std::vector<PatternEdge> steps = steps_of(trace);
    const std::size_t count = steps.size();
    const auto end_of = [&](std::size_t i) { return i + 1 < count ? steps[i + 1].start : trace.end; };
    const auto on_mirror = [&](std::size_t i) {
        return mirror != nullptr && lie_along(std::array{steps[i].start, end_of(i)}, *mirror) &&
               lie_along(steps[i].controls, *mirror);
    };
    const auto starts_edge = [&](std::size_t i) {
        const std::size_t before = (i + count - 1) % count;
        if (i == 0 && !trace.is_closed()) {
            return true;
        }
        if (on_mirror(i) || on_mirror(before)) {
            return on_mirror(i) != on_mirror(before);
        }
        const Vec2& point = steps[i].start;
        return steps[i].shape != EdgeShape::line || steps[before].shape != EdgeShape::line ||
               is_corner(point - steps[before].start, end_of(i) - point, !turns.empty()) ||
               std::ranges::any_of(turns, [&](const Trace& turn) { return (turn.end - point).norm() < shortest_step; });
    };
    std::vector<bool> starts(count);
    for (std::size_t i = 0; i < count; ++i) {
        starts[i] = starts_edge(i);
    }
    const std::size_t first = count == 0 ? 0 : (std::ranges::find(starts, true) - starts.begin()) % count;
    if (trace.is_closed() && count > 1 && std::ranges::count(starts, true) < 2) {
        starts[first] = true;
        starts[(first + count / 2) % count] = true;
    }
    std::vector<PatternEdge> edges;
    for (std::size_t k = 0; k < count; ++k) {
        const std::size_t i = (first + k) % count;
        if (starts[i] || k == 0) {
            edges.push_back(on_mirror(i) ? PatternEdge{.start = steps[i].start} : steps[i]);
        } else {
            edges.back().shape = EdgeShape::polyline;
            edges.back().controls.push_back(steps[i].start);
        }
    }
    return edges;
}

std::string gap_in(const Trace& trace) {
    const Vec2 from = 1000 * trace.end;
    const Vec2 to = 1000 * trace.start();
    return fmt::format("there is a gap of {:.1f} mm, from ({:.1f}, {:.1f}) to ({:.1f}, {:.1f})", (to - from).norm(),
                       from.x(), from.y(), to.x(), to.y());
}

}  // namespace toile::traced
