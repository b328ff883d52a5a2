#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "toile/core/progress.h"
#include "toile/motion/channel.h"

namespace toile::fit {

/// Where a curve may pass at one time.
struct Gate {
    double time = 0;
    double value = 0;  ///< that of a key here; within the gate
    double centre = 0;
    double radius = 0;    ///< above 0
    bool forced = false;  ///< it has a key, which is left sharp
};

struct Corridor {
    std::vector<Gate> gates;
    /// Whether a short piece must also stay between each two gates. A cubic through four samples has no error at all,
    /// however far it swings out between them.
    bool tame = false;
};

/// The gates that have keys, in order.
using Knots = std::vector<std::size_t>;

/// Searches count a gate as this much of its width, so that rounding never closes one that they found open.
inline constexpr double nearly_all = 1 - 1e-7;
/// A piece is short if it has at most this many steps.
inline constexpr std::size_t short_piece = 6;

/// Whether some cubic from the value of one gate to that of another passes all the gates between.
[[nodiscard]] bool joins(const Corridor& corridor, std::size_t from, std::size_t to);

/// The fewest knots that join one gate to another, both included. A `beam` keeps only so many of the furthest gates
/// that each count of keys reaches: the time is then linear, and the answer no longer certain to be the least.
[[nodiscard]] Knots fewest_knots(const Corridor& corridor, std::size_t first, std::size_t last,
                                 const Progress& progress, std::size_t beam = std::numeric_limits<std::size_t>::max());

/// Slides knots to where the squared error is least, which puts them on corners and evens them out.
void relax(const Corridor& corridor, Knots& knots);

/// Adds knots until, as far as can be, only corners break the tangent.
void add_knots_to_smooth(const Corridor& corridor, Knots& knots);

/// Keys at the knots, with as few broken tangents as they allow, and then with the least squared error.
[[nodiscard]] std::vector<Key> shaped_keys(const Corridor& corridor, const Knots& knots);

/// The value nearest to `wanted` that passes every gate, if one does.
[[nodiscard]] std::optional<double> constant_within(const Corridor& corridor, double wanted);

struct CheckedFit {
    Channel channel;
    std::vector<double> values;  ///< of the channel, at each gate
};

/// For a corridor that only approximates a true test, `is_sound`, which the `safe` values pass. A gate where the curve
/// fails it closes in on the safe value, and the pieces there are fitted again. The last value that `is_sound` is given
/// for a gate is the final one.
[[nodiscard]] CheckedFit fit_checked(Corridor corridor, std::span<const double> safe,
                                     const std::function<bool(std::size_t, double)>& is_sound, bool smooth,
                                     const Progress& progress);

}  // namespace toile::fit
