#include <algorithm>
#include <array>
#include <cmath>

#include "fit/piece.h"

namespace toile::fit {
namespace {

enum class Ends { pinned, free };

/// `hopeless` also rules out every piece that contains this one.
enum class Verdict { passes, fails, hopeless };

/// Decides whether a cubic passes a run of gates, by Remez's exchange. No cubic passes them all exactly if none passes
/// some five of them. Those five are kept, since they most often settle the next question at once.
class Exchange {
public:
    explicit Exchange(const Corridor& corridor) : gates_(corridor.gates) {}

    Verdict judge(std::size_t from, std::size_t to, Ends ends) {
        pinned_ = ends == Ends::pinned;
        if (five_[1] <= from || five_[3] >= to) {
            const std::size_t steps = to - from;
            five_ = {from, from + steps / 4, from + steps / 2, to - steps / 4, to};
        }
        five_.front() = from;
        five_.back() = to;
        constexpr int most_exchanges = 60;
        for (int exchange = 0; exchange < most_exchanges; ++exchange) {
            weigh();
            const double level = levelled_error(pinned_);
            if (std::abs(level) > nearly_all) {
                return std::abs(levelled_error(false)) > 1 ? Verdict::hopeless : Verdict::fails;
            }
            const auto [worst, error] = worst_gate(pinned_ ? from + 1 : from, pinned_ ? to - 1 : to, level);
            if (std::abs(error) <= nearly_all) {
                return Verdict::passes;
            }
            if (std::ranges::find(five_, worst) != five_.end()) {
                break;
            }
            take_in(worst, (error > 0) == (level >= 0));
        }
        return Verdict::fails;
    }

private:
    /// The weights of the fourth divided difference, which is 0 for every cubic. Their signs go + - + - +.
    void weigh() {
        for (std::size_t m = 0; m < 5; ++m) {
            double product = 1;
            for (std::size_t other = 0; other < 5; ++other) {
                product *= other == m ? 1 : gates_[five_[m]].time - gates_[five_[other]].time;
            }
            weights_[m] = 1 / product;
        }
    }

    /// The least error on the five, in radii.
    [[nodiscard]] double levelled_error(bool pinned) const {
        double difference = 0;
        double room = 0;
        for (std::size_t m = 0; m < 5; ++m) {
            const Gate& gate = gates_[five_[m]];
            const bool pin = pinned && m % 4 == 0;
            difference += weights_[m] * ((pin ? gate.value : gate.centre) - gates_[five_[2]].centre);
            room += pin ? 0 : std::abs(weights_[m]) * gate.radius;
        }
        return difference / room;
    }

    /// The gate that the levelled cubic misses most, and by how many radii.
    [[nodiscard]] std::pair<std::size_t, double> worst_gate(std::size_t first, std::size_t last, double level) const {
        constexpr std::array<std::size_t, 4> nodes{0, 1, 3, 4};
        std::array<double, 4> times{};
        std::array<double, 4> newton{};
        for (std::size_t n = 0; n < 4; ++n) {
            const std::size_t m = nodes[n];
            const Gate& gate = gates_[five_[m]];
            times[n] = gate.time;
            newton[n] = pinned_ && m % 4 == 0 ? gate.value : gate.centre - (m % 2 == 0 ? level : -level) * gate.radius;
        }
        for (std::size_t order = 1; order < 4; ++order) {
            for (std::size_t n = 3; n >= order; --n) {
                newton[n] = (newton[n] - newton[n - 1]) / (times[n] - times[n - order]);
            }
        }
        std::pair<std::size_t, double> worst{first, 0};
        for (std::size_t k = first; k <= last; ++k) {
            const double t = gates_[k].time;
            const double miss =
                gates_[k].centre - newton[0] -
                (t - times[0]) * (newton[1] + (t - times[1]) * (newton[2] + (t - times[2]) * newton[3]));
            if (std::abs(miss) > std::abs(worst.second) * gates_[k].radius) {
                worst = {k, miss / gates_[k].radius};
            }
        }
        return worst;
    }

    /// Keeps the errors alternating. `like_even` says that the new one has the sign of those at even places.
    void take_in(std::size_t gate, bool like_even) {
        const std::span<std::size_t> movable = pinned_ ? std::span(five_).subspan(1, 3) : std::span<std::size_t>(five_);
        const auto alike = [&](std::size_t place) { return ((place + (pinned_ ? 1 : 0)) % 2 == 0) == like_even; };
        const std::size_t next = std::ranges::upper_bound(movable, gate) - movable.begin();
        if (next == 0 && !alike(0)) {
            std::shift_right(movable.begin(), movable.end(), 1);
            movable.front() = gate;
        } else if (next == movable.size() && !alike(next - 1)) {
            std::shift_left(movable.begin(), movable.end(), 1);
            movable.back() = gate;
        } else {
            movable[next < movable.size() && alike(next) ? next : next - 1] = gate;
        }
    }

    const std::vector<Gate>& gates_;
    std::array<std::size_t, 5> five_{};
    std::array<double, 5> weights_{};
    bool pinned_ = true;
};

Verdict judge(const Corridor& corridor, Exchange& exchange, std::size_t from, std::size_t to) {
    const std::size_t steps = to - from;
    if (steps == 1 || (steps < 4 && !corridor.tame)) {
        return Verdict::passes;
    }
    const Verdict verdict = steps < 4 ? Verdict::passes : exchange.judge(from, to, Ends::pinned);
    const bool swings_out = verdict == Verdict::passes && corridor.tame && steps <= short_piece &&
                            !SlopeRegion(corridor, from, to, nearly_all).is_open();
    return swings_out ? Verdict::fails : verdict;
}

/// A gate beyond which no piece from `from`, or from before it, can end. A piece may pass where a shorter one fails,
/// since it is pinned elsewhere; one with free ends cannot, and so gives a true bound.
std::size_t horizon(const Corridor& corridor, std::size_t from, std::size_t last) {
    Exchange exchange(corridor);
    const auto hopeless = [&](std::size_t to) { return exchange.judge(from, to, Ends::free) == Verdict::hopeless; };
    std::size_t near = from + 4;
    std::size_t far = from + 12;
    for (; far < last && !hopeless(far); far += far - from) {
        near = far;
    }
    far = std::min(far, last + 1);
    while (far > near + 1 + (near - from) / 16) {
        const std::size_t middle = (near + far) / 2;
        (hopeless(middle) ? far : near) = middle;
    }
    return far >= last ? last : far - 1;
}

/// Dynamic programming with a cost of one for each piece is a search by breadth: each layer holds the gates that one
/// more key reaches, the furthest first.
void append_fewest(const Corridor& corridor, std::size_t last, const Progress& progress, std::size_t beam,
                   Knots& knots) {
    constexpr std::size_t unreached = std::numeric_limits<std::size_t>::max();
    const std::size_t first = knots.back();
    std::vector<std::size_t> came_from(last - first + 1, unreached);
    Exchange exchange(corridor);
    for (Knots layer{first}, next; came_from.back() == unreached; layer.swap(next)) {
        next.clear();
        for (std::size_t to = horizon(corridor, layer.front(), last);
             to > layer.back() && next.size() < beam && came_from.back() == unreached; --to) {
            progress.check();
            Verdict verdict = came_from[to - first] == unreached ? Verdict::fails : Verdict::hopeless;
            for (auto from = layer.begin(); from != layer.end() && verdict == Verdict::fails; ++from) {
                verdict = *from < to ? judge(corridor, exchange, *from, to) : Verdict::fails;
                if (verdict == Verdict::passes) {
                    came_from[to - first] = *from;
                    next.push_back(to);
                }
            }
        }
    }
    const auto known = static_cast<std::ptrdiff_t>(knots.size());
    for (std::size_t knot = last; knot != first; knot = came_from[knot - first]) {
        knots.push_back(knot);
    }
    std::reverse(knots.begin() + known, knots.end());
}

}  // namespace

bool joins(const Corridor& corridor, std::size_t from, std::size_t to) {
    Exchange exchange(corridor);
    return judge(corridor, exchange, from, to) == Verdict::passes;
}

Knots fewest_knots(const Corridor& corridor, std::size_t first, std::size_t last, const Progress& progress,
                   std::size_t beam) {
    Knots knots{first};
    for (std::size_t k = first + 1; k <= last; ++k) {
        if (k == last || corridor.gates[k].forced) {
            append_fewest(corridor, k, progress, beam, knots);
        }
    }
    return knots;
}

std::optional<double> constant_within(const Corridor& corridor, double wanted) {
    Interval all;
    for (const Gate& gate : corridor.gates) {
        all = {std::max(all.low, gate.centre - nearly_all * gate.radius),
               std::min(all.high, gate.centre + nearly_all * gate.radius)};
    }
    return all.low <= all.high ? std::optional(all.nearest(wanted)) : std::nullopt;
}

}  // namespace toile::fit
