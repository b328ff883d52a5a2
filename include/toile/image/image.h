#pragma once

#include <array>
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

/// What lies beyond the edge of a picture.
enum class Wrap { repeat, clamp, mirror };

constexpr auto enum_names(Wrap /*tag*/) {
    return std::array{"repeat", "clamp", "mirror"};
}

/// A picture on a surface. It stays encoded, so that saving and exporting only copy it.
struct Texture {
    std::string name;
    Blob encoded;  ///< PNG or JPEG
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    bool blocky = false;  ///< whether its pixels show as squares from near by

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.encoded, {.name = "encoded", .required = true});
        field(self.wrap_u, {.name = "wrap_u"});
        field(self.wrap_v, {.name = "wrap_v"});
        field(self.blocky, {.name = "blocky"});
    }
};

}  // namespace toile
