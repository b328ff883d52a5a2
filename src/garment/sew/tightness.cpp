#include "sew/tightness.h"

#include <fmt/format.h>

#include <map>

#include "toile/body/measurements.h"
#include "toile/core/disjoint_sets.h"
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

/// A closed rim of a garment, such as the top of a waistband.
struct Opening {
    double cut = 0;
    double worn = 0;
    Box box;
};

std::map<Index, Opening> openings_of(const SewnGarment& garment, std::span<const Vec3> positions) {
    std::map<std::pair<Index, Index>, float> rim;
    for (const ClothTriangle& triangle : garment.triangles) {
        for (int from = 0; from < 3; ++from) {
            const int to = (from + 1) % 3;
            const auto [side, fresh] = rim.try_emplace(std::minmax(triangle.corners[from], triangle.corners[to]),
                                                       (triangle.flat[to] - triangle.flat[from]).norm());
            if (!fresh) {
                rim.erase(side);
            }
        }
    }
    DisjointSets loops(positions.size());
    for (const auto& [ends, cut] : rim) {
        loops.join(ends.first, ends.second);
    }
    std::map<Index, Opening> openings;
    for (const auto& [ends, cut] : rim) {
        Opening& opening = openings[loops.group_of(ends.first)];
        opening.cut += cut;
        opening.worn += (positions[ends.first] - positions[ends.second]).norm();
        opening.box.extend(positions[ends.first]);
    }
    return openings;
}

/// A band that is stretched far slips from under the tape, which then reads the cloth beside it. Its rim tells its
/// size.
double least_cut(const TapeReading& tape, double read, const SewnGarment& garment, std::span<const Vec3> positions) {
    constexpr float near = 0.06F;
    Box ring;
    for (const TapePoint& point : tape.path) {
        ring.extend(point.position);
    }
    for (const auto& [loop, opening] : openings_of(garment, positions)) {
        if ((opening.box.center() - ring.center()).norm() < near &&
            std::abs(opening.worn - tape.value) < 0.15 * tape.value) {
            read = std::min(read, opening.cut);
        }
    }
    return read;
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
                const double cut = least_cut(tape, ring->cut, *drape.garment, positions);
                worst = fmt::format(
                    "it is too small to close at the {}, by {:.0f} mm: it is cut to {:.0f} mm, and the body is {:.0f} "
                    "mm",
                    name, 1000 * (tape.value - cut), 1000 * cut, 1000 * tape.value);
            }
        }
    }
    return worst;
}

}  // namespace toile::sewing
