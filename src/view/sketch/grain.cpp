#include "sketch/grain.h"

#include <cmath>
#include <random>

namespace toile::gl {
namespace {

using Field = Eigen::ArrayXXf;

/// Noise of deviation 1 that repeats, with features of about `across` by `down` texels.
Field blurred_noise(int width, int height, float across, float down, std::mt19937& random) {
    Field field = Field::NullaryExpr(width, height, [&] { return static_cast<float>(random() >> 8) * 0x1p-24F; });
    // Two boxes in each direction are round enough.
    for (const float feature : {across, down, across, down}) {
        const int reach = std::max(static_cast<int>(feature), 1);
        const Eigen::Index rows = field.rows();
        Field sum = field;
        for (int step = 1; step < reach; ++step) {
            sum.topRows(rows - step) += field.bottomRows(rows - step);
            sum.bottomRows(step) += field.topRows(step);
        }
        field = sum.transpose();
    }
    field -= field.mean();
    return field / std::sqrt(field.square().mean());
}

/// The same noise at several sizes, each half the one before, so that the sum at twice the scale is much like it.
Field octaves(const Field& noise, std::initializer_list<float> weights) {
    const Eigen::Index last = noise.rows() - 1;
    Field sum = Field::Zero(noise.rows(), noise.cols());
    int shift = 0;
    for (const float weight : weights) {
        sum += weight * Field::NullaryExpr(noise.rows(), noise.cols(), [&](Eigen::Index x, Eigen::Index y) {
                   return noise((x << shift) & last, (y << shift) & last);
               });
        ++shift;
    }
    return sum / std::sqrt(sum.square().mean());
}

std::uint8_t byte_of(float share) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(share, 0.0F, 1.0F)));
}

/// A stick's worn end leaves streaks, and crumbles towards its sides.
Image chalk() {
    Image image(1024, 64);
    std::mt19937 random(2);
    const Field streaks = blurred_noise(image.width, image.height, 90, 2, random);
    const Field patches = blurred_noise(image.width, image.height, 22, 9, random);
    for (int y = 0; y < image.height; ++y) {
        const float side = std::abs(2 * (static_cast<float>(y) + 0.5F) / static_cast<float>(image.height) - 1);
        for (int x = 0; x < image.width; ++x) {
            const float body = smoothstep(1, 0.5F, side + 0.07F * std::abs(patches(x, y)));
            image.pixel(x, y)[3] = byte_of(body * (0.8F + 0.1F * streaks(x, y) + 0.05F * patches(x, y)));
        }
    }
    return image;
}

}  // namespace

PaperGrain::PaperGrain(UploadCounts& uploads) {
    constexpr int side = 512;
    std::mt19937 random(1);
    const std::array fields{octaves(blurred_noise(side, side, 6, 6, random), {0.15F, 0.5F, 1}),
                            octaves(blurred_noise(side, side, 12, 12, random), {0.45F, 0.85F, 1, 0.6F}),
                            octaves(blurred_noise(side, side, 56, 56, random), {0.9F, 1, 0.6F, 0.3F})};
    Image image(side, side);
    for (int texel = 0; texel < side * side; ++texel) {
        for (int channel = 0; channel < 3; ++channel) {
            image.rgba[4 * texel + channel] = byte_of(0.5F + 0.24F * fields[channel](texel));
        }
    }
    bind_texture(0, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    uploads.texture_bytes += image.rgba.size();
}

BrushMask::BrushMask(std::shared_ptr<const toile::Texture> texture, UploadCounts& uploads)
    : source(std::move(texture)) {
    Image image = source ? decode_image(source->encoded.view()) : chalk();
    bool has_alpha = false;
    for (std::size_t at = 3; at < image.rgba.size() && !has_alpha; at += 4) {
        has_alpha = image.rgba[at] < 255;
    }
    for (std::size_t at = 0; at < image.rgba.size(); at += 4) {
        std::uint8_t* texel = &image.rgba[at];
        texel[0] = has_alpha ? texel[3] : 255 - (54 * texel[0] + 183 * texel[1] + 19 * texel[2]) / 256;
    }
    bind_texture(0, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
    repeats = static_cast<float>(image.height) / static_cast<float>(image.width);
    size = image.rgba.size() / 3;
    uploads.texture_bytes += image.rgba.size();
}

}  // namespace toile::gl
