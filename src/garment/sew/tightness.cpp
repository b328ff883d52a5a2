#include "sew/tightness.h"

#include <fmt/format.h>

#include "toile/body/measurements.h"
#include "toile/core/text.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::sewing {
namespace {

/// A garment under a tape.
struct Ring {
    double cut = 0;      ///< its length as it was cut
    double longest = 0;  ///< and at its fabrics' limit
};

/// The flat length of a metre of the triangle, along `way`.
float cut_length(const ClothTriangle& triangle, std::span<const Vec3> positions, const Vec3& way) {
    Eigen::Matrix<float, 3, 2> sides;
    Eigen::Matrix2f flat;
    for (int i = 0; i < 2; ++i) {
        sides.col(i) = positions[triangle.corners[i + 1]] - positions[triangle.corners[0]];
        flat.col(i) = triangle.flat[i + 1] - triangle.flat[0];
    }
    const Vec2 shares = (sides.transpose() * sides).inverse() * (sides.transpose() * way);
    return (flat * shares).norm() / (sides * shares).norm();
}

/// Nothing unless the garment lies close to the tape nearly all the way round, with that raised by `rise`.
std::optional<Ring> ring_under(const TapeReading& tape, float rise, const SewnGarment& garment,
                               std::span<const Vec3> positions, const TriangleTree& tree) {
    constexpr float close = 0.012F;
    Ring ring;
    double covered = 0;
    for (std::size_t i = 0; i < tape.path.size(); ++i) {
        const Vec3 from = tape.path[i].position + rise * Vec3::UnitY();
        const Vec3 way = tape.path[(i + 1) % tape.path.size()].position - tape.path[i].position;
        const int parts = static_cast<int>(std::ceil(way.norm() / 0.005F));
        for (int part = 0; part < parts; ++part) {
            const auto near = tree.nearest(from + way * (static_cast<float>(part) + 0.5F) / parts, close);
            if (!near) {
                continue;
            }
            const ClothTriangle& triangle = garment.triangles[near->triangle];
            const double length = double{way.norm()} / parts;
            if (const double cut = length * cut_length(triangle, positions, way); std::isfinite(cut)) {
                covered += length;
                ring.cut += cut;
                ring.longest += cut * (1 + garment.fabrics[triangle.fabric].strain_limit);
            }
        }
    }
    if (covered < 0.9 * tape.value) {
        return {};
    }
    // Cloth stands a little off the skin, which makes its way round longer than the tape's.
    const double scale = (tape.value + 2 * pi * 0.0015) / covered;
    return Ring{ring.cut * scale, ring.longest * scale};
}

}  // namespace

std::optional<std::string> too_small(const Drape& drape, const SolvedBody& body) {
    const std::vector<Vec3> positions = drape.positions.to_vector();
    const TriangleTree tree(positions, triangles_of(*drape.garment));
    std::optional<std::string> worst;
    double worst_share = 1.02;
    for (const auto& [name, tape] : body.readings) {
        const MeasurementInfo* info = find_measurement(name);
        if (!tape.closed || info == nullptr || (info->sided && name == info->name)) {
            continue;
        }
        // A narrow band may lie just beside the tape.
        for (const float rise : {0.0F, -0.01F, 0.01F, -0.02F, 0.02F}) {
            const auto ring = ring_under(tape, rise, *drape.garment, positions, tree);
            if (ring && tape.value / ring->longest > worst_share) {
                worst_share = tape.value / ring->longest;
                worst = fmt::format(
                    "it is too small to close at the {}, by {:.0f} mm: it is cut to {:.0f} mm, and the body is {:.0f} "
                    "mm",
                    name, 1000 * (tape.value - ring->cut), 1000 * ring->cut, 1000 * tape.value);
            }
        }
    }
    return worst;
}

}  // namespace toile::sewing
