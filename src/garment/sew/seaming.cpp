#include "sew/seaming.h"

#include <fmt/format.h>

namespace toile::sewing {
namespace {

constexpr double sewing_seconds = 0.45;

/// The longest stitch's length and seam.
std::pair<float, Index> widest_gap(const CutPieces& cut, std::span<const Vec3> positions) {
    std::pair<float, Index> widest{0, 0};
    for (std::size_t s = 0; s < cut.stitches.size(); ++s) {
        widest = std::max(widest,
                          {(positions[cut.stitches[s].from] - positions[cut.stitches[s].to]).norm(), cut.seam_of[s]});
    }
    return widest;
}

}  // namespace

std::vector<LevelHold> holds_of(const Drape& drape) {
    std::vector<LevelHold> holds(drape.garment->held.size());
    std::ranges::transform(drape.garment->held, holds.begin(),
                           [&](Index v) { return LevelHold{v, drape.positions[v].y()}; });
    return holds;
}

bool is_time_to_show(double time) {
    return std::fmod(time + 1e-3, 0.05) < 0.01;
}

Dressed shut_seams(const CutPieces& cut, Cloth cloth, ClothWorld world, std::vector<Rod> rods, const Dressing& dressing,
                   const Progress& progress) {
    std::vector<Vec3> positions = cloth.positions;
    if (widest_gap(cut, positions).first > 0.005F) {
        const auto garment = std::make_shared<const SewnGarment>(cut.garment);
        world.weather.gravity = Vec3::Zero();
        Basting basting{.seconds = 2 * sewing_seconds,
                        .sewing = sewing_seconds,
                        .drag = 6,
                        .friction = 0,
                        .stiffening = 4,
                        .rods = std::move(rods)};
        basting.watch = [&](double time, std::span<const Vec3> at, std::size_t /*tangles*/) {
            if (dressing.show && is_time_to_show(time)) {
                dressing.show({garment, ChunkedArray<Vec3>(at)});
            }
            return time > sewing_seconds && widest_gap(cut, at).first < 0.002F;
        };
        cloth.stitches = cut.stitches;
        positions = baste(cloth, world, basting, progress);
    }
    Dressed sewn{.drape = merge_seams(cut, positions), .notes = cut.notes};
    if (const auto [gap, seam] = widest_gap(cut, positions); gap > 0.03F) {
        sewn.notes.push_back(
            fmt::format("the seam '{}' had to be forced shut from {:.0f} mm: check where its pieces are placed",
                        cut.garment.pattern.seams[seam].name, 1000 * gap));
    }
    return sewn;
}

}  // namespace toile::sewing
