#pragma once

#include "toile/image/image.h"
#include "toile/sketch/stroke.h"

namespace toile {

/// What stands in for a medium's look in another program: a white picture, whose alpha multiplies the stroke's.
struct Grain {
    std::shared_ptr<const Texture> texture;  ///< null for flat colour
    float repeats_per_width = 1;             ///< along the stroke
};

[[nodiscard]] Grain stock_grain(sketch::Medium medium);
/// A brush's picture masks by its alpha if it has any holes, and else by its darkness.
[[nodiscard]] Grain brush_grain(const Texture& picture);

/// How much of its colour a medium leaves on average.
[[nodiscard]] float mean_grain(sketch::Medium medium);

/// Whether any of its pixels is less than opaque.
[[nodiscard]] bool has_holes(const Texture& picture);

}  // namespace toile
