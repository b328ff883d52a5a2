#include <cmath>
#include <utility>

#include "fit/piece.h"

namespace toile::fit {
namespace {

/// By how much the slope changes at a gate; 0 at the ends and outside.
double bend(const std::vector<Gate>& gates, std::size_t k) {
    if (k == 0 || k >= gates.size() - 1) {
        return 0;
    }
    const auto slope = [&](std::size_t from) {
        return (gates[from + 1].value - gates[from].value) / (gates[from + 1].time - gates[from].time);
    };
    return std::abs(slope(k) - slope(k - 1));
}

/// A corner bends far more than the samples around it, and enough to be seen over the pieces that it joins.
bool is_sharp(const Corridor& corridor, std::size_t before, std::size_t knot, std::size_t after) {
    const std::vector<Gate>& gates = corridor.gates;
    const double around =
        std::max({bend(gates, knot - 3), bend(gates, knot - 2), bend(gates, knot + 2), bend(gates, knot + 3)});
    const double span = std::min(gates[knot].time - gates[before].time, gates[after].time - gates[knot].time);
    const double here = bend(gates, knot);
    return gates[knot].forced || (here > 5 * around && here * span > 2 * gates[knot].radius);
}

/// Of the two pieces that meet at a knot, with one tangent there unless it is sharp.
double squared_error(const Corridor& corridor, std::size_t before, std::size_t knot, std::size_t after) {
    const Squares in(corridor, before, knot);
    const Squares out(corridor, knot, after);
    const double kink = is_sharp(corridor, before, knot, after) ? 0 : in.best[1] - out.best[0];
    return in.least + out.least + kink * kink / (in.give(1) + out.give(0));
}

/// A pattern search, in strides that halve.
std::size_t best_place(const Corridor& corridor, std::size_t before, std::size_t knot, std::size_t after) {
    double least = squared_error(corridor, before, knot, after);
    const auto moved_to = [&](std::size_t place) {
        if (place <= before || place >= after) {
            return false;
        }
        const double error = squared_error(corridor, before, place, after);
        if (error >= least || !joins(corridor, before, place) || !joins(corridor, place, after)) {
            return false;
        }
        least = error;
        knot = place;
        return true;
    };
    for (std::size_t stride = 1 + (after - before) / 8; stride > 0;) {
        stride = moved_to(knot - stride) || moved_to(knot + stride) ? stride : stride / 2;
    }
    return knot;
}

/// The pieces between knots, and where they share a tangent.
struct Spline {
    std::vector<SlopeRegion> regions;
    std::vector<bool> aligned;  ///< for each knot

    /// Each region is narrowed to the slopes that the pieces before it can arrive with. Breaking a tangent only when
    /// none is left gives the fewest breaks.
    Spline(const Corridor& corridor, const Knots& knots) : aligned(knots.size()) {
        for (std::size_t k = 0; k + 1 < knots.size(); ++k) {
            SlopeRegion region(corridor, knots[k], knots[k + 1], (1 + nearly_all) / 2);
            aligned[k] = k > 0 && !is_sharp(corridor, knots[k - 1], knots[k], knots[k + 1]) &&
                         region.narrow(Slopes::UnitX(), regions.back().range(1));
            regions.push_back(std::move(region));
        }
    }
};

/// Any slopes that are allowed, near the best: from the last piece back, each takes what the next has chosen.
std::vector<Slopes> allowed_slopes(const Spline& spline, const std::vector<Squares>& squares) {
    std::vector<Slopes> slopes(squares.size());
    for (std::size_t k = slopes.size(); k-- > 0;) {
        const SlopeRegion& region = spline.regions[k];
        slopes[k][1] = spline.aligned[k + 1] ? slopes[k + 1][0] : region.range(1).nearest(squares[k].best[1]);
        double wanted = squares[k].best[0];
        if (spline.aligned[k]) {
            const double give = squares[k].give(0);
            wanted = std::lerp(wanted, squares[k - 1].best[1], give / (give + squares[k - 1].give(1)));
        }
        slopes[k][0] = region.slice(0, slopes[k][1]).nearest(wanted);
    }
    return slopes;
}

/// One sweep of coordinate descent on the squared error, which never leaves the regions.
void improve(const Spline& spline, const std::vector<Squares>& squares, std::vector<Slopes>& slopes) {
    using End = std::pair<std::size_t, int>;
    const auto settle = [&](std::initializer_list<End> ends) {
        const double now = slopes[ends.begin()->first][ends.begin()->second];
        Interval allowed;
        double gradient = 0;
        double stiffness = 0;
        for (const auto& [piece, end] : ends) {
            const Interval slice = spline.regions[piece].slice(end, slopes[piece][1 - end]);
            allowed = {std::max(allowed.low, std::min(slice.low, now)),
                       std::min(allowed.high, std::max(slice.high, now))};
            gradient += squares[piece].stiffness.row(end).dot(slopes[piece] - squares[piece].best);
            stiffness += squares[piece].stiffness(end, end);
        }
        for (const auto& [piece, end] : ends) {
            slopes[piece][end] = allowed.nearest(now - gradient / stiffness);
        }
    };
    for (std::size_t k = 0; k < slopes.size(); ++k) {
        if (!spline.aligned[k]) {
            settle({{k, 0}});
        }
        if (spline.aligned[k + 1]) {
            settle({{k, 1}, {k + 1, 0}});
        } else {
            settle({{k, 1}});
        }
    }
}

/// As near to the middle as both halves allow.
std::optional<std::size_t> place_to_split(const Corridor& corridor, std::size_t from, std::size_t to) {
    const std::size_t middle = (from + to) / 2;
    for (std::size_t away = 0; from + away < middle; away += 1 + away / 4) {
        for (const std::size_t place : {middle - away, middle + away}) {
            if (joins(corridor, from, place) && joins(corridor, place, to)) {
                return place;
            }
        }
    }
    return std::nullopt;
}

}  // namespace

void relax(const Corridor& corridor, Knots& knots) {
    // The search leaves all its slack in the last piece, so the sweeps start there.
    std::vector<bool> unsettled(knots.size(), true);
    for (int sweep = 0; sweep < 3; ++sweep) {
        for (std::size_t k = knots.size() - 1; k-- > 1;) {
            if (!unsettled[k] || corridor.gates[knots[k]].forced) {
                continue;
            }
            unsettled[k] = false;
            const std::size_t place = best_place(corridor, knots[k - 1], knots[k], knots[k + 1]);
            if (std::exchange(knots[k], place) != place) {
                unsettled[k - 1] = unsettled[k + 1] = true;
            }
        }
    }
}

void add_knots_to_smooth(const Corridor& corridor, Knots& knots) {
    for (int round = 0; round < 12; ++round) {
        const Spline spline(corridor, knots);
        Knots added;
        for (std::size_t k = 1; k + 1 < knots.size(); ++k) {
            if (spline.aligned[k] || is_sharp(corridor, knots[k - 1], knots[k], knots[k + 1])) {
                continue;
            }
            const std::size_t longer = knots[k] - knots[k - 1] > knots[k + 1] - knots[k] ? k - 1 : k;
            if (const auto place = place_to_split(corridor, knots[longer], knots[longer + 1])) {
                added.push_back(*place);
                k += 2;  // the room that it makes may be enough for the next ones too
            }
        }
        if (added.empty()) {
            return;
        }
        knots.insert(knots.end(), added.begin(), added.end());
        std::ranges::sort(knots);
        relax(corridor, knots);
    }
}

std::vector<Key> shaped_keys(const Corridor& corridor, const Knots& knots) {
    const Spline spline(corridor, knots);
    std::vector<Squares> squares;
    for (std::size_t k = 0; k + 1 < knots.size(); ++k) {
        squares.emplace_back(corridor, knots[k], knots[k + 1]);
    }
    std::vector<Slopes> slopes = allowed_slopes(spline, squares);
    for (int sweep = 0; sweep < 4; ++sweep) {
        improve(spline, squares, slopes);
    }
    std::vector<Key> keys;
    for (std::size_t k = 0; k < knots.size(); ++k) {
        const double in = k > 0 ? slopes[k - 1][1] : slopes[k][0];
        const double out = k < slopes.size() ? slopes[k][0] : in;
        const Gate& gate = corridor.gates[knots[k]];
        keys.push_back(
            {gate.time, gate.value, in, out, Interpolation::cubic, in == out ? Tangents::aligned : Tangents::broken});
    }
    return keys;
}

}  // namespace toile::fit
