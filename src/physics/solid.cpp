#include "toile/physics/solid.h"

#include <cmath>
#include <set>

namespace toile::physics {

std::vector<Vec3> outermost(std::span<const Vec3> points, int directions) {
    if (std::ssize(points) <= directions) {
        return {points.begin(), points.end()};
    }
    const Vec3 proportions = bounds(points).sizes().cwiseMax(1e-6F);
    std::set<std::size_t> kept;
    const auto keep_furthest = [&](const Vec3& direction) {
        const auto reach = [&](const Vec3& point) { return point.dot(direction); };
        kept.insert(std::ranges::max_element(points, {}, reach) - points.begin());
    };
    for (int axis = 0; axis < 3; ++axis) {
        keep_furthest(Vec3::Unit(axis));
        keep_furthest(-Vec3::Unit(axis));
    }
    const float golden_angle = pi * (3 - std::sqrt(5.0F));
    for (int n = 0; n < directions; ++n) {
        const float height = 1 - (2 * static_cast<float>(n) + 1) / static_cast<float>(directions);
        const float around = golden_angle * static_cast<float>(n);
        const float level = std::sqrt(1 - height * height);
        keep_furthest(Vec3(level * std::cos(around), height, level * std::sin(around)).cwiseQuotient(proportions));
    }
    std::vector<Vec3> found(kept.size());
    std::ranges::transform(kept, found.begin(), [&](std::size_t index) { return points[index]; });
    return found;
}

Box bounds_of(const Solid& solid) {
    Box box;
    for (const SolidPiece& piece : solid) {
        const bool round = piece.form == PieceForm::sphere;
        const Mat3 axes = round ? Mat3::Identity() : piece.rotation.toRotationMatrix();
        const Vec3 reach = axes.cwiseAbs() * piece.half_size + Vec3::Constant(piece.radius);
        const Box core = piece.points.empty() ? Box(piece.place) : bounds(piece.points);
        box.extend(Box(core.min() - reach, core.max() + reach));
    }
    return box;
}

}  // namespace toile::physics
