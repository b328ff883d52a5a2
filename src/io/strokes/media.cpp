#include "strokes/media.h"

#include <cmath>

namespace toile {
namespace {

using sketch::Medium;

constexpr int grain_height = 64;
constexpr int grain_widths = 4;

/// From 0 to 1, with `cells` bumps to a width. It repeats along the picture.
float noise(const Vec2& at, int cells) {
    const Vec2 scaled = at * static_cast<float>(cells);
    const Eigen::Vector2i cell = scaled.array().floor().cast<int>();
    const auto corner = [&](int dx, int dy) {
        const std::array key{(cell.x() + dx) % (cells * grain_widths), cell.y() + dy, cells};
        return static_cast<float>(hash_of(std::as_bytes(std::span(key))) % 1024) / 1023;
    };
    const Vec2 share = (scaled - cell.cast<float>()).unaryExpr([](float t) { return smoothstep(0, 1, t); });
    return std::lerp(std::lerp(corner(0, 0), corner(1, 0), share.x()), std::lerp(corner(0, 1), corner(1, 1), share.x()),
                     share.y());
}

/// `at` is in widths, from the stroke's left edge.
float coverage(Medium medium, const Vec2& at) {
    const float inward = 1 - std::abs(2 * at.y() - 1);
    if (medium == Medium::watercolour) {
        const float wash = 0.62F + 0.2F * (noise(at, 2) - 0.5F) + 0.12F * (noise(at, 16) - 0.5F);
        return std::lerp(wash, 1.0F, std::exp(-inward / 0.1F));
    }
    const float load =
        medium == Medium::pencil ? 0.96F * smoothstep(-0.25F, 0.6F, inward) : 0.8F * smoothstep(0, 0.4F, inward);
    return load + (medium == Medium::pencil ? 0.8F : 1.6F) * (noise(at, 12) - 0.5F) * std::min(4 * load, 1.0F);
}

std::uint8_t byte_of(float share) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0F, 1.0F)));
}

Grain grain_of(std::string name, const Image& mask) {
    return {std::make_shared<const Texture>(
                Texture{std::move(name), Blob::of(encode_png(mask)), Wrap::repeat, Wrap::clamp}),
            static_cast<float>(mask.height) / static_cast<float>(mask.width)};
}

Grain painted(Medium medium) {
    Image mask(grain_widths * grain_height, grain_height);
    std::ranges::fill(mask.rgba, 255);
    for (int y = 0; y < mask.height; ++y) {
        for (int x = 0; x < mask.width; ++x) {
            mask.pixel(x, y)[3] = byte_of(coverage(medium, (Vec2(x, y) + Vec2(0.5F, 0.5F)) / grain_height));
        }
    }
    return grain_of(enum_names(medium).at(static_cast<std::size_t>(medium)), mask);
}

bool has_holes(const Image& image) {
    for (std::size_t at = 3; at < image.rgba.size(); at += 4) {
        if (image.rgba[at] < 255) {
            return true;
        }
    }
    return false;
}

}  // namespace

Grain stock_grain(Medium medium) {
    static const std::array all{Grain(), painted(Medium::pencil), Grain(), painted(Medium::watercolour),
                                painted(Medium::textured)};
    return all.at(static_cast<std::size_t>(medium));
}

Grain brush_grain(const Texture& picture) {
    Image mask = decode_image(picture.encoded.view());
    const bool by_alpha = has_holes(mask);
    for (std::size_t at = 0; at < mask.rgba.size(); at += 4) {
        const std::span pixel(&mask.rgba[at], 4);
        const float lightness = Vec3(0.2126F, 0.7152F, 0.0722F).dot(Vec3(pixel[0], pixel[1], pixel[2])) / 255;
        pixel[3] = by_alpha ? pixel[3] : byte_of(1 - lightness);
        std::ranges::fill(pixel.first(3), 255);
    }
    return grain_of(picture.name, mask);
}

float mean_grain(Medium medium) {
    return std::array{1.0F, 0.8F, 1.0F, 0.68F, 0.62F}.at(static_cast<std::size_t>(medium));
}

bool has_holes(const Texture& picture) {
    return picture.encoded.view().starts_with("\x89PNG") && has_holes(decode_image(picture.encoded.view()));
}

}  // namespace toile
