#include "surface/shortest_path.h"

#include <deque>
#include <queue>
#include <unordered_map>

#include "surface/laid_facet.h"

namespace toile::sketch {
namespace {

constexpr int no_step = -1;

/// Straight lines from `source`, which the path reaches after `before` metres.
struct Step {
    enum class Kind { window, corner, goal };

    Kind kind;
    LaidFacet laid;
    int parent;
    Unfolded source;
    double before;
    /// A window's ends, on edge 0 of its facet. The other kinds arrive at `left`.
    Unfolded left;
    Unfolded right = left;
    int corner = 0;
    Spot left_spot{};  ///< for a window, edge 0's ends as the facet before it has them
    Spot right_spot{};

    [[nodiscard]] double distance_to(const Unfolded& place) const { return before + (place - source).norm(); }
    [[nodiscard]] double within_left(const Unfolded& place) const { return leftness(place - source, left - source); }
    [[nodiscard]] double within_right(const Unfolded& place) const { return leftness(right - source, place - source); }
};

class PathSearch {
public:
    PathSearch(const Facets& facets, const Spot& to, const PathLimits& limits)
        : facets_(facets), to_(to), goal_(facets.position(to).cast<double>()), limits_(limits) {}

    std::optional<SurfacePath> from(const Spot& start) {
        const LaidFacet laid(facets_, start.facet);
        seen_side_ = facing(laid);
        spread_over(laid, no_step, laid.place_of(start), 0, std::nullopt);
        while (!waiting_.empty() && steps_.size() < limits_.steps) {
            const int index = waiting_.top().second;
            waiting_.pop();
            switch (steps_[index].kind) {
                case Step::Kind::goal:
                    return path_to(index);
                case Step::Kind::corner:
                    go_round(index);
                    break;
                case Step::Kind::window:
                    look_through(index);
            }
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] Vec3 upper_normal(const LaidFacet& laid) const {
        return (laid.is_face_down() ? -1.0F : 1.0F) * facets_.normal(laid.facet());
    }

    [[nodiscard]] float facing(const LaidFacet& laid) const {
        const std::optional<Vec4>& eye = limits_.eye;
        return eye ? upper_normal(laid).dot((eye->head<3>() - eye->w() * laid.position(0).cast<float>()).normalized())
                   : 0;
    }

    [[nodiscard]] bool is_hidden(const LaidFacet& laid) const {
        return (seen_side_ < 0 ? -1.0F : 1.0F) * facing(laid) < -1e-4F;
    }

    void offer(double least_length, const Step& step) {
        if (least_length <= limits_.length) {
            waiting_.emplace(least_length, static_cast<int>(steps_.size()));
            steps_.push_back(step);
        }
    }

    void offer_goal(const Step& lines) {
        const Unfolded place = lines.laid.place_of(to_);
        if (lines.kind != Step::Kind::window || (lines.within_left(place) >= 0 && lines.within_right(place) >= 0)) {
            offer(lines.distance_to(place), {Step::Kind::goal, lines.laid, lines.parent, lines.source, 0, place});
        }
    }

    void offer_corner(const Step& lines, int corner) {
        const Unfolded& place = lines.laid.corner(corner);
        const double distance = lines.distance_to(place);
        const auto [known, is_new] = reached_.try_emplace(lines.laid.knot(corner), distance);
        if (is_new || distance < known->second * (1 - 1e-9)) {
            known->second = distance;
            offer(distance + (lines.laid.position(corner) - goal_).norm(),
                  {Step::Kind::corner, lines.laid, lines.parent, lines.source, lines.before, place, place, corner});
        }
    }

    /// Whether all of a window is reached sooner by way of an end of its edge (Xin and Wang 2009).
    [[nodiscard]] bool is_beaten(const Step& lines, int corner, const Unfolded& far_end) const {
        const auto known = reached_.find(lines.laid.knot(corner));
        return known != reached_.end() &&
               known->second + (far_end - lines.laid.corner(corner)).norm() < lines.distance_to(far_end) * (1 - 1e-6);
    }

    void offer_edge(const Step& lines, int edge, Interval open) {
        const LaidFacet& laid = lines.laid;
        const Unfolded& first = laid.corner(edge);
        const Unfolded span = laid.corner(edge + 1) - first;
        const Unfolded right = first + open.low * span;
        const Unfolded left = first + open.high * span;
        if (open.is_empty() || is_beaten(lines, edge, left) || is_beaten(lines, edge + 1, right)) {
            return;
        }
        // The goal, swung about the edge into the plane, gives a length that no path through the window can beat.
        const Eigen::Vector3d axis = (laid.position(edge + 1) - laid.position(edge)).normalized();
        const Eigen::Vector3d to_goal = goal_ - laid.position(edge);
        const Unfolded along = span.normalized();
        const Unfolded goal =
            first + to_goal.dot(axis) * along + to_goal.cross(axis).norm() * Unfolded(along.y(), -along.x());
        const Unfolded best = first + std::clamp(crossing(lines.source, goal, first, span), open.low, open.high) * span;
        for (const Index neighbour : laid.neighbours(edge)) {
            if (const LaidFacet next = laid.beyond(edge, neighbour); !is_hidden(next)) {
                offer(lines.distance_to(best) + (goal - best).norm(),
                      {Step::Kind::window, next, lines.parent, lines.source, lines.before, left, right, 0,
                       laid.spot_at(first + span), laid.spot_at(first)});
            }
        }
    }

    /// How far along an edge the line between two places crosses it.
    static double crossing(const Unfolded& a, const Unfolded& b, const Unfolded& first, const Unfolded& span) {
        const double across = leftness(span, b - a);
        return across != 0 ? leftness(a - first, b - a) / across : (a - first).dot(span) / span.squaredNorm();
    }

    /// From a source that lies in the facet, or at one of its corners.
    void spread_over(const LaidFacet& laid, int parent, const Unfolded& source, double before,
                     std::optional<int> corner) {
        const Step lines{Step::Kind::corner, laid, parent, source, before, source};
        if (laid.facet() == to_.facet) {
            offer_goal(lines);
        }
        for (int k = 0; k < 3; ++k) {
            offer_corner(lines, k);
        }
        for (int k = 0; k < 3; ++k) {
            if (!corner || k == (*corner + 1) % 3) {
                offer_edge(lines, k, {});
            }
        }
    }

    void look_through(int index) {
        Step lines = steps_[index];
        lines.parent = index;
        if (lines.laid.facet() == to_.facet) {
            offer_goal(lines);
        }
        // Two windows that meet at the far corner must not both miss it.
        const Unfolded& apex = lines.laid.corner(2);
        const double slack = 1e-9 * (apex - lines.source).squaredNorm();
        if (lines.within_left(apex) >= -slack && lines.within_right(apex) >= -slack) {
            offer_corner(lines, 2);
        }
        for (const int edge : {1, 2}) {
            Interval open;
            open.keep(lines.within_left(lines.laid.corner(edge)), lines.within_left(lines.laid.corner(edge + 1)));
            open.keep(lines.within_right(lines.laid.corner(edge)), lines.within_right(lines.laid.corner(edge + 1)));
            offer_edge(lines, edge, open);
        }
    }

    /// A shortest path may bend at a saddle or a border.
    void go_round(int index) {
        const Step& step = steps_[index];
        const Index knot = step.laid.knot(step.corner);
        const double distance = step.distance_to(step.left);
        if (distance > reached_.at(knot)) {
            return;
        }
        std::vector<LaidFacet> around{step.laid};
        for (std::size_t k = 0; k < around.size() && steps_.size() < limits_.steps; ++k) {
            const LaidFacet laid = around[k];
            const int corner = laid.corner_with(knot);
            if (k > 0) {
                spread_over(laid, index, step.left, distance, corner);
            }
            for (const int edge : {corner, corner + 2}) {
                for (const Index neighbour : laid.neighbours(edge)) {
                    if (std::ranges::find(around, neighbour, &LaidFacet::facet) != around.end()) {
                        continue;
                    }
                    if (const LaidFacet next = laid.beyond(edge, neighbour); !is_hidden(next)) {
                        around.push_back(next);
                    }
                }
            }
        }
    }

    [[nodiscard]] SurfacePath path_to(int goal) const {
        SurfacePath path{.last_normal = upper_normal(steps_[goal].laid)};
        Unfolded target = steps_[goal].left;
        for (int index = steps_[goal].parent; index != no_step; index = steps_[index].parent) {
            const Step& step = steps_[index];
            if (step.kind == Step::Kind::corner) {
                target = step.left;
                path.crossings.push_back(step.laid.spot_at(target));
                continue;
            }
            const Unfolded& first = step.laid.corner(0);
            const double share =
                std::clamp(crossing(step.source, target, first, step.laid.corner(1) - first), 0.0, 1.0);
            const Vec3 at = step.left_spot.at + static_cast<float>(share) * (step.right_spot.at - step.left_spot.at);
            path.crossings.push_back({at, step.left_spot.facet});
        }
        std::ranges::reverse(path.crossings);
        return path;
    }

    const Facets& facets_;
    Spot to_;
    Eigen::Vector3d goal_;
    const PathLimits& limits_;
    float seen_side_ = 0;
    std::deque<Step> steps_;
    std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>> waiting_;
    std::unordered_map<Index, double> reached_;  ///< the shortest way so far to each knot
};

}  // namespace

std::optional<SurfacePath> shortest_path(const Facets& facets, const Spot& from, const Spot& to,
                                         const PathLimits& limits) {
    return PathSearch(facets, to, limits).from(from);
}

}  // namespace toile::sketch
