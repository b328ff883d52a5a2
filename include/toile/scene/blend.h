#pragma once

#include "toile/motion/matching.h"
#include "toile/scene/scene.h"

namespace toile {

/// A way in which one action can differ, such as "tired": an adverb.
struct BlendAxis {
    std::string name;
    double value = 0;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .required = true});
        field(self.value, {.name = "value", .help = "Where the blend is on it", .minimum = -1e6, .maximum = 1e6});
    }
};

struct BlendExample {
    ObjectId clip = 0;
    std::vector<double> at;
    std::vector<double> times;

    static void fields(auto& self, auto&& field) {
        field(self.clip, {.name = "clip", .help = "The id of another of the figure's motions"});
        field(self.at, {.name = "at", .help = "Its place on each axis", .minimum = -1e6, .maximum = 1e6});
        field(self.times, {.name = "times",
                           .help = "Its key times, from its start to its end",
                           .quantity = Quantity::time,
                           .minimum = 0,
                           .maximum = 1e5});
    }
};

/// What a MotionPart is blended from. An example whose clip has been deleted is passed over.
struct Blend {
    static constexpr std::size_t max_axes = 8;
    static constexpr std::size_t max_examples = 32;
    static constexpr double longest_example = 120;

    std::vector<BlendAxis> axes;
    std::vector<BlendExample> examples;
    Matching matching = Matching::automatic;

    static void fields(auto& self, auto&& field) {
        field(self.axes, {.name = "axes"});
        field(self.examples, {.name = "examples"});
        field(self.matching, {.name = "matching", .help = "How key times are found, where the examples have none"});
    }
    void validate() const;
    /// Throws Error at an example that is no motion of that figure, or that is made from this blend.
    void check(const Scene& scene, ObjectId figure) const;

    /// Without the examples that the scene no longer holds.
    [[nodiscard]] Blend within(const Scene& scene) const;
    [[nodiscard]] std::vector<float> weights() const;
    /// Those that were given, or else those that are found. Every example must be in the scene.
    [[nodiscard]] KeyTimes key_times(const Scene& scene) const;
};

}  // namespace toile
