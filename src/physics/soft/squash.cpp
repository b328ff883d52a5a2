#include "toile/physics/squash.h"

#include <cmath>

namespace toile::physics {
namespace {

/// The bulge moves height from one level to another by this profile, whose mean is 0: most from a third of the way up.
float profile(float level) {
    return 0.1F + level * (2.2F - 3.6F * level);
}

float profile_below(float level) {
    return level * (0.1F + level * (1.1F - 1.2F * level));
}

}  // namespace

Affine Squash::straight() const {
    Affine matrix = Affine::Identity();
    matrix.linear() = linear;
    matrix.translation() = shift;
    return matrix;
}

bool Squash::is_curved() const {
    return std::abs(bulge) > 1e-3F || bend.norm() > 1e-3F * height;
}

Lattice Squash::curving() const {
    const Vec3 margin = Vec3::Constant(std::max(0.01F * (high - low).maxCoeff(), 1e-3F));
    Lattice lattice(Box(low - margin, high + margin), {4, 4, 4});
    const Vec3 middle = (low + high) / 2;
    // What a level loses in height it gains across, in one direction or shared between two.
    const float spread = flat.isZero() ? bulge / 2 : bulge;
    lattice.interpolate([&](const Vec3& point) -> Vec3 {
        const float level = (point.dot(up) - bottom) / height;
        const Vec3 arm = point - middle;
        const Vec3 across = arm - arm.dot(up) * up - arm.dot(flat) * flat;
        return spread * profile(level) * across - bulge * height * profile_below(level) * up +
               level * (level - 1) * bend;
    });
    return lattice;
}

float Squash::amount() const {
    const Vec3 middle = (low + high) / 2;
    const float moved = (linear * middle + shift - middle).norm() / std::max((high - low).maxCoeff(), 1e-6F);
    return std::max((linear - Mat3::Identity()).cwiseAbs().maxCoeff(), moved);
}

bool Squash::is_finite() const {
    return (low + high + shift + up + bend + flat).allFinite() && linear.allFinite() &&
           std::isfinite(bottom + height + bulge) && height > 0;
}

Squash mixed(const Squash& from, const Squash& to, float share) {
    const auto mix = [&](const Vec3& a, const Vec3& b) -> Vec3 { return a + share * (b - a); };
    Squash between{.low = mix(from.low, to.low),
                   .high = mix(from.high, to.high),
                   .linear = from.linear + share * (to.linear - from.linear),
                   .shift = mix(from.shift, to.shift),
                   .up = mix(from.up, to.up).normalized(),
                   .bottom = std::lerp(from.bottom, to.bottom, share),
                   .height = std::lerp(from.height, to.height, share),
                   .bend = mix(from.bend, to.bend),
                   .bulge = std::lerp(from.bulge, to.bulge, share),
                   .flat = from.flat};
    const float volume = between.linear.determinant();
    if (!(volume > 0.5F)) {
        return share < 0.5F ? from : to;
    }
    const Mat3 depth = between.flat * between.flat.transpose();
    const float scale = 1 / (between.flat.isZero() ? std::cbrt(volume) : std::sqrt(volume));
    const Mat3 kept = between.linear * (scale * (Mat3::Identity() - depth) + depth);
    const Vec3 middle = (between.low + between.high) / 2;
    between.shift += (between.linear - kept) * (middle + (between.bottom - middle.dot(between.up)) * between.up);
    between.linear = kept;
    return between;
}

}  // namespace toile::physics
