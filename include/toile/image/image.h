#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "toile/core/math.h"
#include "toile/core/value.h"

namespace toile {

/// 8-bit sRGB with straight alpha, the top row first.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> rgba;

    Image() = default;
    /// Transparent black.
    Image(int columns, int rows);

    [[nodiscard]] std::uint8_t* pixel(int x, int y) { return &rgba[4 * (std::size_t(y) * width + x)]; }
    [[nodiscard]] const std::uint8_t* pixel(int x, int y) const { return &rgba[4 * (std::size_t(y) * width + x)]; }
};

/// Reads PNG or JPEG. Throws Error on anything else, and on a picture more than 16,384 pixels wide or high.
[[nodiscard]] Image decode_image(std::string_view bytes);
[[nodiscard]] std::string encode_png(const Image& image);

/// Between sRGB and linear light, both from 0 to 1.
[[nodiscard]] Vec3 linear_from_srgb(const Vec3& colour);
[[nodiscard]] Vec3 srgb_from_linear(const Vec3& colour);

/// A picture on a surface. It stays encoded, so that saving and exporting only copy it.
struct Texture {
    std::string name;
    Blob png;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.png, {.name = "png", .required = true});
    }
};

}  // namespace toile
