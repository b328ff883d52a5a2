#include "fit/piece.h"

#include <array>
#include <cmath>

namespace toile::fit {
namespace {

/// A piece's value at a time is `level` plus `weights` times its slopes.
struct Basis {
    double level = 0;
    Slopes weights;
};

Basis basis_at(const Gate& from, const Gate& to, double time) {
    const double span = to.time - from.time;
    const double t = (time - from.time) / span;
    return {from.value + t * t * (3 - 2 * t) * (to.value - from.value), span * t * (1 - t) * Slopes(1 - t, -t)};
}

double chord(const Gate& from, const Gate& to) {
    return (to.value - from.value) / (to.time - from.time);
}

double determinant(const Slopes& a, const Slopes& b) {
    return a.x() * b.y() - a.y() * b.x();
}

/// What two gates allow.
std::vector<Slopes> parallelogram(const Gate& from, const Gate& to, const Gate& one, const Gate& other, double share) {
    const Basis a = basis_at(from, to, one.time);
    const Basis b = basis_at(from, to, other.time);
    const auto corner = [&](double side_a, double side_b) -> Slopes {
        const double rise_a = one.centre + side_a * one.radius - a.level;
        const double rise_b = other.centre + side_b * other.radius - b.level;
        return Slopes(rise_a * b.weights.y() - rise_b * a.weights.y(),
                      rise_b * a.weights.x() - rise_a * b.weights.x()) /
               determinant(a.weights, b.weights);
    };
    return {corner(-share, -share), corner(share, -share), corner(share, share), corner(-share, share)};
}

/// Fewer than two gates leave the slopes unbounded. These bounds hold a line or a parabola through them, with room.
std::vector<Slopes> square(const Gate& from, const Gate& to, const Gate& between) {
    const double middle = chord(from, to);
    double reach = 2 * std::abs(middle) + 8 * (from.radius + to.radius) / (to.time - from.time);
    if (&between != &to) {
        reach += 4 * (std::abs(chord(from, between)) + std::abs(chord(between, to)));
    }
    const double low = middle - reach;
    const double high = middle + reach;
    return {{low, low}, {high, low}, {high, high}, {low, high}};
}

}  // namespace

SlopeRegion::SlopeRegion(const Corridor& corridor, std::size_t from, std::size_t to, double share) {
    const std::vector<Gate>& gates = corridor.gates;
    const std::size_t steps = to - from;
    corners_ = steps < 3 ? square(gates[from], gates[to], gates[from + 1])
                         : parallelogram(gates[from], gates[to], gates[from + steps / 3], gates[to - steps / 3], share);
    const auto pass = [&](double time, double low, double high) {
        const Basis basis = basis_at(gates[from], gates[to], time);
        return narrow(basis.weights, {low - basis.level, high - basis.level});
    };
    const auto bottom = [&](std::size_t k) { return gates[k].centre - share * gates[k].radius; };
    const auto top = [&](std::size_t k) { return gates[k].centre + share * gates[k].radius; };
    for (std::size_t k = from + 1; k < to; ++k) {
        open_ = pass(gates[k].time, bottom(k), top(k)) && open_;
    }
    for (std::size_t k = from; k < to && steps <= short_piece; ++k) {
        const bool passed = pass((gates[k].time + gates[k + 1].time) / 2, std::min(bottom(k), bottom(k + 1)),
                                 std::max(top(k), top(k + 1)));
        open_ = open_ && (passed || !corridor.tame);
    }
}

Interval SlopeRegion::range(int slope) const {
    const auto [least, most] = std::ranges::minmax_element(corners_, {}, [&](const Slopes& at) { return at[slope]; });
    return {(*least)[slope], (*most)[slope]};
}

Interval SlopeRegion::slice(int slope, double other) const {
    const int fixed = 1 - slope;
    other = range(fixed).nearest(other);
    Interval found{Interval().high, Interval().low};
    for (std::size_t k = 0; k < corners_.size(); ++k) {
        const Slopes& a = corners_[k];
        const Slopes& b = corners_[(k + 1) % corners_.size()];
        if (std::min(a[fixed], b[fixed]) <= other && other <= std::max(a[fixed], b[fixed])) {
            const double along = a[fixed] == b[fixed] ? 0 : (other - a[fixed]) / (b[fixed] - a[fixed]);
            const double crossing = std::lerp(a[slope], b[slope], along);
            found = {std::min(found.low, crossing), std::max(found.high, crossing)};
        }
    }
    return found;
}

bool SlopeRegion::narrow(const Slopes& weights, const Interval& allowed) {
    Interval spanned{Interval().high, Interval().low};
    for (const Slopes& corner : corners_) {
        spanned = {std::min(spanned.low, weights.dot(corner)), std::max(spanned.high, weights.dot(corner))};
    }
    if (spanned.low > allowed.high || spanned.high < allowed.low) {
        return false;
    }
    return (spanned.high <= allowed.high || cut(weights, allowed.high)) &&
           (spanned.low >= allowed.low || cut(-weights, -allowed.low));
}

bool SlopeRegion::cut(const Slopes& weights, double most) {
    thread_local std::vector<Slopes> kept;
    kept.clear();
    const Slopes* before = &corners_.back();
    double before_over = weights.dot(*before) - most;
    for (const Slopes& corner : corners_) {
        const double over = weights.dot(corner) - most;
        if ((over > 0) != (before_over > 0)) {
            kept.emplace_back(*before + (corner - *before) * (before_over / (before_over - over)));
        }
        if (over <= 0) {
            kept.push_back(corner);
        }
        before = &corner;
        before_over = over;
    }
    if (kept.empty()) {
        return false;
    }
    corners_.swap(kept);
    return true;
}

Squares::Squares(const Corridor& corridor, std::size_t from, std::size_t to) {
    const Gate& start = corridor.gates[from];
    const Gate& end = corridor.gates[to];
    const Slopes line = Slopes::Constant(chord(start, end));
    stiffness.setZero();
    Slopes pull = Slopes::Zero();
    for (const Gate& gate : std::span(corridor.gates).subspan(from + 1, to - from - 1)) {
        const Basis basis = basis_at(start, end, gate.time);
        const double scale = 1 / gate.radius;
        const Slopes weights = basis.weights * scale;
        const double miss = (gate.value - basis.level - basis.weights.dot(line)) * scale;
        stiffness += weights * weights.transpose();
        pull += weights * miss;
        least += miss * miss;
    }
    // Where too few gates decide the slopes, a faint pull towards the chord does.
    const double faint = 1e-4 * (end.time - start.time) / (start.radius + end.radius);
    stiffness.diagonal().array() += faint * faint + 1e-10 * stiffness.trace();
    const Slopes step = Slopes(determinant(pull, stiffness.col(1)), determinant(stiffness.col(0), pull)) /
                        determinant(stiffness.col(0), stiffness.col(1));
    best = line + step;
    least -= pull.dot(step);
}

double Squares::give(int slope) const {
    return stiffness(1 - slope, 1 - slope) / determinant(stiffness.col(0), stiffness.col(1));
}

}  // namespace toile::fit
