#include "pattern/traces.h"

#include <cmath>
#include <map>
#include <numbers>

namespace toile::traced {
namespace {

/// The loose ends of traces, by the cell of a grid that they lie in.
class LooseEnds {
public:
    LooseEnds(std::vector<Trace>& traces, float distance) : traces_(traces), distance_(distance), used_(traces.size()) {
        for (std::size_t i = 0; i < traces.size(); ++i) {
            if (!traces[i].is_closed() && !traces[i].edges.empty()) {
                ends_.emplace(cell_of(traces[i].start()), i);
                ends_.emplace(cell_of(traces[i].end), i);
            }
        }
    }

    /// False if it was taken before.
    bool take(std::size_t i) {
        const bool was_free = !used_[i];
        used_[i] = true;
        return was_free;
    }

    /// Adds the trace that goes on from its end; false if there is none, or its own start is as near.
    bool extend(Trace& trace) {
        const float to_start = trace.edges.size() > 1 ? (trace.end - trace.start()).norm() : 2 * distance_;
        float nearest = std::min(distance_, to_start);
        std::optional<std::size_t> best;
        const auto [column, row] = cell_of(trace.end);
        for (const long x : {column - 1, column, column + 1}) {
            for (auto end = ends_.lower_bound({x, row - 1}); end != ends_.end() && end->first <= Cell(x, row + 1);) {
                if (used_[end->second]) {
                    end = ends_.erase(end);
                    continue;
                }
                const Trace& other = traces_[end->second];
                const float gap = std::min((other.start() - trace.end).norm(), (other.end - trace.end).norm());
                if (gap < nearest) {
                    nearest = gap;
                    best = end->second;
                }
                end = nearest == 0 ? ends_.end() : std::next(end);
            }
        }
        if (!best) {
            return false;
        }
        used_[*best] = true;
        Trace& next = traces_[*best];
        if ((next.end - trace.end).norm() < (next.start() - trace.end).norm()) {
            next.reverse();
        }
        trace.edges.insert(trace.edges.end(), next.edges.begin(), next.edges.end());
        trace.end = next.end;
        return true;
    }

private:
    using Cell = std::pair<long, long>;

    [[nodiscard]] Cell cell_of(const Vec2& point) const {
        return {std::lround(point.x() / distance_), std::lround(point.y() / distance_)};
    }

    std::vector<Trace>& traces_;
    float distance_;
    std::vector<bool> used_;
    std::multimap<Cell, std::size_t> ends_;
};

}  // namespace

std::vector<Vec2> Trace::points() const {
    return edges.empty() ? std::vector{end} : chain_of(edges, is_closed() ? std::nullopt : std::optional(end));
}

double Trace::area() const {
    return std::abs(signed_area(points()));
}

Eigen::AlignedBox2f Trace::bounds() const {
    Eigen::AlignedBox2f box(end);
    for (const PatternEdge& edge : edges) {
        box.extend(edge.start);
        for (const Vec2& control : edge.controls) {
            box.extend(control);
        }
    }
    return box;
}

void Trace::go_to(const Vec2& point, EdgeShape shape, std::vector<Vec2> controls) {
    if (point != end || std::ranges::any_of(controls, [&](const Vec2& control) { return control != end; })) {
        edges.push_back({.start = end, .shape = shape, .controls = std::move(controls)});
        end = point;
    }
}

void Trace::go_round(const Eigen::Affine2d& ellipse, double from, double sweep) {
    const Eigen::Matrix2d square = ellipse.linear().transpose() * ellipse.linear();
    const bool circular = square.isApprox(square(0, 0) * Eigen::Matrix2d::Identity(), 1e-5);
    const auto on_ellipse = [&](double angle, double ahead = 0) -> Vec2 {
        return (ellipse * (Eigen::Rotation2Dd(angle) * Eigen::Vector2d(1, ahead))).cast<float>();
    };
    const double longest = circular ? std::numbers::pi : std::numbers::pi / 2;
    const int steps = std::clamp(static_cast<int>(std::ceil(std::abs(sweep) / longest - 1e-6)), 1, 4);
    const double step = sweep / steps;
    for (int i = 0; i < steps; ++i) {
        const double start = from + i * step;
        const double handle = 4 * std::tan(step / 4) / 3;
        if (circular) {
            go_to(on_ellipse(start + step), EdgeShape::arc, {on_ellipse(start + step / 2)});
        } else {
            go_to(on_ellipse(start + step), EdgeShape::curve,
                  {on_ellipse(start, handle), on_ellipse(start + step, -handle)});
        }
    }
}

void Trace::close() {
    if (const Vec2 first = start(); (end - first).norm() > 1e-5F * bounds().diagonal().norm()) {
        go_to(first);
    } else {
        end = first;
    }
}

void Trace::reverse() {
    std::ranges::reverse(edges);
    for (PatternEdge& edge : edges) {
        std::swap(edge.start, end);
        std::ranges::reverse(edge.controls);
    }
}

void Trace::transform(const Eigen::Affine2d& by) {
    const auto move = [&](Vec2& point) { point = (by * point.cast<double>()).cast<float>(); };
    move(end);
    for (PatternEdge& edge : edges) {
        move(edge.start);
        std::ranges::for_each(edge.controls, move);
    }
}

std::vector<Trace> chained(std::vector<Trace> traces, float distance) {
    const auto nearly_closed = [&](const Trace& trace) {
        return (trace.end - trace.start()).norm() < distance && trace.bounds().diagonal().norm() > 4 * distance;
    };
    for (Trace& trace : traces) {
        trace.end = nearly_closed(trace) ? trace.start() : trace.end;
    }
    LooseEnds ends(traces, distance);
    std::vector<Trace> chains;
    for (std::size_t i = 0; i < traces.size(); ++i) {
        if (traces[i].edges.empty() || !ends.take(i)) {
            continue;
        }
        Trace& chain = chains.emplace_back(std::move(traces[i]));
        for (int side = 0; side < 2 && !chain.is_closed(); ++side) {
            while (ends.extend(chain)) {
            }
            if (nearly_closed(chain)) {
                chain.end = chain.start();
            } else {
                chain.reverse();
            }
        }
    }
    return chains;
}

Contour::Contour(const Trace& trace) : points_(trace.points()) {
    if (trace.is_closed()) {
        points_.push_back(points_[0]);
    }
    for (const Vec2& point : points_) {
        bounds_.extend(point);
    }
}

float Contour::distance_to(const Vec2& point) const {
    float least = (point - points_[0]).squaredNorm();
    for (std::size_t i = 1; i < points_.size(); ++i) {
        const Vec2 along = points_[i] - points_[i - 1];
        const Vec2 offset = point - points_[i - 1];
        const float share = std::clamp(offset.dot(along) / std::max(along.squaredNorm(), 1e-20F), 0.0F, 1.0F);
        least = std::min(least, (offset - share * along).squaredNorm());
    }
    return std::sqrt(least);
}

bool Contour::holds(const Vec2& point, float slack) const {
    return bounds_.exteriorDistance(point) <= slack && (encloses(points_, point) || distance_to(point) <= slack);
}

bool Contour::holds(const Trace& trace) const {
    const auto held = [&](const Vec2& point) { return holds(point); };
    return held(trace.end) && std::ranges::all_of(trace.points(), held);
}

std::vector<Trace> TracedPiece::all(Role role) const {
    std::vector<Trace> traces;
    for (const Marking& marking : markings) {
        if (marking.role == role) {
            traces.push_back(marking.trace);
        }
    }
    return traces;
}

}  // namespace toile::traced
