#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "toile/motion/curve.h"

namespace toile {

/// Keys that are closer together than this, in seconds, are at one time.
inline constexpr double same_moment = 1e-5;
/// No key lies further from 0, in seconds.
inline constexpr double latest_key = 1e5;

/// `automatic` slopes are smooth, and never carry the curve past a key. The user sets the others: `aligned` ones
/// are the same on both sides, and `broken` ones make a corner.
enum class Tangents { automatic, aligned, broken };

constexpr auto enum_names(Tangents /*tag*/) {
    return std::array{"automatic", "aligned", "broken"};
}

struct Key {
    static constexpr bool packed = true;

    double time = 0;
    double value = 0;
    double slope_in = 0;  ///< change a second
    double slope_out = 0;
    Interpolation leaves = Interpolation::cubic;  ///< how the curve runs to the next key
    Tangents tangents = Tangents::automatic;

    bool operator==(const Key&) const = default;
};

/// What a curve does outside its keys. `accumulate` repeats it, each time from where it ended.
enum class Beyond { hold, linear, repeat, accumulate };

constexpr auto enum_names(Beyond /*tag*/) {
    return std::array{"hold", "linear", "repeat", "accumulate"};
}

/// One number over time, as an animator edits it: piecewise Hermite, linear or stepped.
struct Channel {
    static constexpr std::size_t max_keys = 1'000'000;

    std::vector<Key> keys;  ///< in the order of their times
    Beyond before = Beyond::hold;
    Beyond after = Beyond::hold;

    /// NaN where there are no keys.
    [[nodiscard]] double at(double time) const;
    /// At a key, the slope on leaving it. 0 where there are no keys.
    [[nodiscard]] double slope_at(double time) const;
    [[nodiscard]] std::optional<std::size_t> key_at(double time) const;

    /// Takes the place of any key at its time.
    void set(const Key& key);
    /// A key that is there keeps its tangents. A new one leaves as the key before it does, and the first as `leaves`.
    void set_value(double time, double value, Interpolation leaves = Interpolation::cubic);
    /// Adds a key on the curve, whose shape stays as it is.
    void split(double time);
    /// Removes the keys from one time to another, both included, and returns how many.
    std::size_t erase(double from, double to);
    /// Call it after changing `keys` directly. It sorts them, keeps the last of those at one time, and sets the
    /// automatic slopes.
    void settle();

    static void fields(auto& self, auto&& field) {
        field(self.keys, {.name = "keys"});
        field(self.before, {.name = "before"});
        field(self.after, {.name = "after"});
    }
    void validate() const;
    bool operator==(const Channel&) const = default;
};

/// The curve between two keys that follow one another.
[[nodiscard]] double value_between(const Key& from, const Key& to, double time);
[[nodiscard]] double slope_between(const Key& from, const Key& to, double time);

}  // namespace toile
