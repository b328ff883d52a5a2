#pragma once

#include "toile/motion/clip.h"
#include "toile/skin/figure.h"

namespace toile {

struct Walk {
    double distance = 4;

    static void fields(auto& self, auto&& field) {
        field(self.distance, {.name = "distance",
                              .help = "How far to walk along +Z",
                              .quantity = Quantity::length,
                              .minimum = 0.05,
                              .maximum = 1000});
    }
};

/// The clip "walk": the figure stands at the origin, walks along +Z at its own easy pace, and stands again exactly
/// `distance` further on. `figure` and `clothes` are as for `retarget`. Throws Error if the distance is out of range.
[[nodiscard]] Clip make_walk(const Walk& walk, const Figure& figure, float clothes = 0);

/// Two steps of an endless walk along +Z at `speed` metres a second: the last frame is the first, one stride on.
/// Haste both lengthens and quickens the steps. `step_bias` makes them that much longer, and so fewer.
[[nodiscard]] Clip make_stride(const Figure& figure, double speed, double step_bias = 1);

/// One frame: the figure stands at ease at the origin, as before a walk.
[[nodiscard]] Clip make_stand(const Figure& figure);

}  // namespace toile
