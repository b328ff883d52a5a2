#include "paint.h"

#include <cmath>
#include <cstdint>

namespace toile::bake {

float chance(int key, int stream) {
    std::uint32_t bits =
        static_cast<std::uint32_t>(key) * 0x9E3779B1U + static_cast<std::uint32_t>(stream) * 0x85EBCA77U;
    for (int round = 0; round < 3; ++round) {
        bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU + 1;
    }
    return static_cast<float>(bits >> 8U) / (1U << 24U);
}

float noise(const Vec3& point) {
    const Vec3 floor = point.array().floor();
    const Vec3 share = (point - floor).unaryExpr([](float x) { return smoothstep(0, 1, x); });
    float sum = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
        const Vec3 step(corner & 1U, (corner >> 1U) & 1U, corner >> 2U);
        const Eigen::Vector3i cell = (floor + step).cast<int>();
        sum += (1 - (step - share).array().abs()).prod() * chance(cell.x() + 7919 * cell.y(), cell.z());
    }
    return 2 * sum - 1;
}

void set_pixel(Image& image, int x, int y, const Vec3& colour) {
    const Vec3 levels = 255 * srgb_from_linear(colour.cwiseMax(0).cwiseMin(1));
    std::uint8_t* pixel = image.pixel(x, y);
    for (int channel = 0; channel < 3; ++channel) {
        pixel[channel] = static_cast<std::uint8_t>(std::lround(levels[channel]));
    }
    pixel[3] = 255;
}

std::shared_ptr<const Texture> texture_of(std::string name, const Image& image) {
    return std::make_shared<const Texture>(Texture{std::move(name), Blob::of(encode_png(image))});
}

std::shared_ptr<const Texture> paint(std::string name, int side, const std::function<Vec3(const Vec2&)>& colour_at) {
    Image image(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            set_pixel(image, x, y, colour_at(Vec2(x + 0.5F, side - y - 0.5F) / side));
        }
    }
    return texture_of(std::move(name), image);
}

}  // namespace toile::bake
