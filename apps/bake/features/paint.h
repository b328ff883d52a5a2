#pragma once

#include <functional>
#include <memory>
#include <string>

#include "toile/image/image.h"

namespace toile::bake {

/// The same on every machine: a number from 0 to 1 for each `key` and `stream`.
[[nodiscard]] float chance(int key, int stream);

/// Smooth noise from -1 to 1, with features one unit across.
[[nodiscard]] float noise(const Vec3& point);

inline Vec3 mix(const Vec3& from, const Vec3& to, float share) {
    return from + share * (to - from);
}

/// Writes a colour in linear light as an opaque pixel.
void set_pixel(Image& image, int x, int y, const Vec3& colour);

[[nodiscard]] std::shared_ptr<const Texture> texture_of(std::string name, const Image& image);

/// A square texture of the colour, in linear light, that `colour_at` gives for each UV.
[[nodiscard]] std::shared_ptr<const Texture> paint(std::string name, int side,
                                                   const std::function<Vec3(const Vec2&)>& colour_at);

}  // namespace toile::bake
