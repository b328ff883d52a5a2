#pragma once

#include <functional>

#include "toile/ops/keys.h"

namespace toile {

/// A moment, in seconds or in frames.
struct KeyTime {
    std::optional<double> time;
    std::optional<double> frame;

    static void fields(auto& self, auto&& field) {
        field(self.time, {.name = "time",
                          .help = "The moment",
                          .quantity = Quantity::time,
                          .minimum = -latest_key,
                          .maximum = latest_key});
        field(self.frame, {.name = "frame", .help = "Or its frame"});
    }

    /// Throws Error if both are given.
    [[nodiscard]] std::optional<double> given(const Scene& scene) const;
    /// Throws Error also if neither is, or if it is before the scene's start.
    [[nodiscard]] double required(const Scene& scene) const;
};

/// The keys that meet all that is given.
struct KeyFilter : KeyTime {
    Value object;
    Value path;
    std::string joint;
    Value channel;
    std::optional<double> from;
    std::optional<double> to;
    Value times;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The object's name or id; all if left out"});
        field(self.path, {.name = "path",
                          .help = "A property, the start of its path, `parent`, or a list of those; all if left out"});
        field(self.joint, {.name = "joint", .help = "Only the keys of this joint"});
        field(self.channel, {.name = "channel", .help = "Only one number of the property: x, y, z, w, or 0 to 3"});
        KeyTime::fields(self, field);
        field(self.from, {.name = "from", .help = "Or those from this time on", .quantity = Quantity::time});
        field(self.to, {.name = "to", .help = "And up to this one", .quantity = Quantity::time});
        field(self.times, {.name = "times", .help = "Or a list of times, and of ranges `[from, to]`"});
    }
};

/// Some keys of one channel.
struct ChosenKeys {
    ObjectId object = 0;
    std::string path;
    std::size_t channel = 0;
    std::vector<std::size_t> keys;  ///< rising
    std::size_t filter = 0;         ///< which item of `KeyChoice::keys` chose them

    [[nodiscard]] bool of_parent() const { return path == parent_path; }
};

/// The parameters by which the operations on keys choose them.
struct KeyChoice : KeyFilter {
    std::vector<KeyFilter> keys;

    static void fields(auto& self, auto&& field) {
        KeyFilter::fields(self, field);
        field(self.keys, {.name = "keys", .help = "Or several such choices, each with those parameters"});
    }

    /// By object, path and channel. Throws Error at a name that is unknown.
    [[nodiscard]] std::vector<ChosenKeys> found(const Scene& scene) const;
    /// The same, but throws Error, with the cause, if there are none.
    [[nodiscard]] std::vector<ChosenKeys> chosen(const Scene& scene) const;
    /// The same without parent keys.
    [[nodiscard]] std::vector<ChosenKeys> chosen_on_curves(const Scene& scene) const;
};

/// Has `change` edit a copy of each chosen channel, and leave it settled. Of parent keys it may change only the times.
/// Returns how many keys were chosen.
std::size_t edit_chosen(Scene& scene, const std::vector<ChosenKeys>& chosen,
                        const std::function<void(Channel&, const ChosenKeys&)>& change);

/// One number of a property: with its unit or without, or true or false for a flag. Throws Error if it is out of range.
[[nodiscard]] double number_for(const Keyable& property, const Value& value);

}  // namespace toile
