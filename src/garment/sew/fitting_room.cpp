#include "sew/fitting_room.h"

#include <fmt/format.h>

#include "sew/flaps.h"
#include "sew/placing.h"
#include "sew/seaming.h"
#include "toile/cloth/sheet.h"
#include "toile/core/disjoint_sets.h"

namespace toile::sewing {
namespace {

constexpr double filling_seconds = 0.4;
constexpr double posing_seconds = 0.4;

float eased(double time, double seconds) {
    return smoothstep(0, 1, static_cast<float>(time / seconds));
}

Drape loose_drape(const CutPieces& cut, std::span<const Vec3> positions) {
    return {std::make_shared<const SewnGarment>(cut.garment), ChunkedArray<Vec3>(positions)};
}

/// The root of the mean square.
double usual_speed(const ClothState& state) {
    double sum = 0;
    for (const Vec3& velocity : state.velocities) {
        sum += velocity.squaredNorm();
    }
    return std::sqrt(sum / static_cast<double>(state.velocities.size()));
}

/// A piece that lies on the floor with all that is sewn to it; null if there is none.
const PatternPiece* fallen_piece(const SewnGarment& garment, std::span<const Vec3> positions) {
    constexpr float heap_height = 0.06F;
    DisjointSets sewn(garment.vertex_count);
    for (const ClothTriangle& triangle : garment.triangles) {
        sewn.join(triangle.corners[0], triangle.corners[1]);
        sewn.join(triangle.corners[0], triangle.corners[2]);
    }
    std::vector<float> tops(garment.vertex_count, 0);
    for (Index v = 0; v < garment.vertex_count; ++v) {
        float& top = tops[sewn.group_of(v)];
        top = std::max(top, positions[v].y());
    }
    const auto fallen = std::ranges::find_if(garment.triangles, [&](const ClothTriangle& triangle) {
        return tops[sewn.group_of(triangle.corners[0])] < heap_height;
    });
    const std::vector<PatternPiece>& pieces = garment.pattern.pieces;
    return fallen == garment.triangles.end() || pieces.empty() ? nullptr : &pieces[fallen->fabric];
}

}  // namespace

FittingRoom::FittingRoom(const Dressing& dressing)
    : dressing_(dressing),
      dummy_(dressing.body),
      solids_{{dummy_.skin, dummy_.triangles}},
      beneath_(dressing.beneath.begin(), dressing.beneath.end()) {
    for (std::size_t i = 0; i < beneath_.size(); ++i) {
        if (beneath_[i].garment->rigid) {
            solids_.push_back({dummy_.carry(beneath_[i].positions.to_vector()), triangles_of(*beneath_[i].garment)});
        } else {
            simulated_.push_back(i);
        }
    }
}

Cloth FittingRoom::all_cloth() const {
    Cloth all;
    for (const std::size_t i : simulated_) {
        add_piece(all, cloth_of(beneath_[i], static_cast<Index>(i)));
    }
    if (drape_.garment) {
        add_piece(all, cloth_of(drape_, static_cast<Index>(beneath_.size())));
    }
    return all;
}

void FittingRoom::keep(std::span<const Vec3> positions) {
    for (const std::size_t i : simulated_) {
        beneath_[i].positions.assign(positions.first(beneath_[i].positions.size()));
        positions = positions.subspan(beneath_[i].positions.size());
    }
    drape_.positions.assign(positions);
}

std::vector<LevelHold> FittingRoom::holds() const {
    std::vector<LevelHold> all;
    Index first = 0;
    const auto shifted = [&](const LevelHold& hold) { return LevelHold{first + hold.vertex, hold.height}; };
    for (const std::size_t i : simulated_) {
        std::ranges::transform(holds_of(dressing_.beneath[i]), std::back_inserter(all), shifted);
        first += beneath_[i].garment->vertex_count;
    }
    std::ranges::transform(own_holds_, std::back_inserter(all), shifted);
    return all;
}

ClothWorld FittingRoom::still_world() const {
    ClothWorld world{.floor = 0};
    world.colliders.reserve(solids_.size());
    for (const Shape& solid : solids_) {
        world.colliders.push_back({solid.triangles, solid.points.positions});
    }
    return world;
}

ClothWorld FittingRoom::moving_world(const Stance& stance, float from, float to) const {
    ClothWorld world = still_world();
    for (std::size_t i = 0; i < solids_.size(); ++i) {
        world.colliders[i].motion = [=, this, &points = solids_[i].points](double time) {
            return skin_points(points.positions, points.weights,
                               dummy_.palette(stance, std::lerp(from, to, eased(time, posing_seconds))));
        };
    }
    return world;
}

ClothWorld FittingRoom::filling_world(std::span<const Affine> palette) const {
    // The floor keeps long hems up while the feet grow out beneath them.
    ClothWorld world{.floor = dummy_.height_of(BodyLevel::ankle), .weather = {.gravity = {0, -1, 0}}};
    const auto add = [&](const Shape& shape, const std::vector<Vec3>& full) {
        const auto at = [full, moves = dummy_.drawing_in(shape.points, palette)](double time) {
            std::vector<Vec3> points = full;
            for (std::size_t v = 0; v < points.size(); ++v) {
                points[v] += (1 - eased(time, filling_seconds)) * moves[v];
            }
            return points;
        };
        world.colliders.push_back({shape.triangles, at(0), at});
    };
    for (const Shape& solid : solids_) {
        add(solid, skin_points(solid.points.positions, solid.points.weights, palette));
    }
    for (const std::size_t i : simulated_) {
        add({dummy_.carry(dressing_.beneath[i].positions.to_vector()), triangles_of(*beneath_[i].garment)},
            beneath_[i].positions.to_vector());
    }
    return world;
}

void FittingRoom::show(std::span<const Vec3> positions) const {
    if (dressing_.show && drape_.garment) {
        dressing_.show({drape_.garment, ChunkedArray<Vec3>(positions.last(drape_.garment->vertex_count))});
    }
}

void FittingRoom::baste_all(ClothWorld world, Basting basting, const Progress& progress) {
    world.holds = holds();
    basting.watch = [this, done = basting.watch](double time, std::span<const Vec3> positions, std::size_t tangles) {
        if (is_time_to_show(time)) {
            show(positions);
        }
        return done && done(time, positions, tangles);
    };
    keep(baste(all_cloth(), world, basting, progress));
}

void FittingRoom::sew_up(const CutPieces& cut, Cloth loose, ClothWorld world, std::vector<Rod> rods,
                         const Progress& progress) {
    std::vector<Vec3> levels = loose.positions;
    for (const auto& [vertex, height] : world.holds) {
        levels[vertex].y() = height;
    }
    own_holds_ = holds_of(merge_seams(cut, levels));
    Dressed sewn = shut_seams(cut, std::move(loose), std::move(world), std::move(rods), dressing_, progress);
    drape_ = std::move(sewn.drape);
    notes_ = std::move(sewn.notes);
    turn_flaps(drape_);
}

void FittingRoom::put_on(const CutPieces& cut, Progress progress) {
    const auto [start, stance, levels] = arrange(cut, dummy_);
    const std::vector<Affine> palette = dummy_.palette(stance, 1);
    if (!simulated_.empty()) {
        baste_all(moving_world(stance, 0, 1), {.seconds = posing_seconds + 0.1}, progress.part(0.15));
    }
    const ClothWorld filling = filling_world(palette);
    ClothWorld thin{.colliders = filling.colliders, .holds = levels};
    for (Collider& collider : thin.colliders) {
        collider.motion = nullptr;
    }
    Cloth loose = cloth_of(loose_drape(cut, start));
    loose.creases = sewing_creases(cut);
    sew_up(cut, std::move(loose), std::move(thin), dummy_.rods(palette), progress.part(0.3));

    // The garments beneath are colliders until they are full.
    std::vector<std::size_t> simulated = std::exchange(simulated_, {});
    baste_all(filling, {.seconds = filling_seconds, .drag = 15, .friction = 0, .stiffening = 4}, progress.part(0.25));
    simulated_ = std::move(simulated);
    baste_all(moving_world(stance, 1, 0), {.seconds = posing_seconds, .friction = 0.2F}, progress.part(0.3));
}

void FittingRoom::take(const CutPieces& cut, std::span<const Vec3> positions, const Progress& progress) {
    const Drape loose = loose_drape(cut, positions);
    ClothWorld world = still_world();
    world.holds = holds_of(loose);
    sew_up(cut, cloth_of(loose), std::move(world), {}, progress);
}

void FittingRoom::take(const Drape& drape) {
    drape_ = drape;
    own_holds_ = holds_of(drape);
}

bool FittingRoom::hang(const Progress& progress) {
    constexpr double least_seconds = 0.4;
    bool untangled = false;
    Basting basting{.seconds = 1.2, .drag = 6, .friction = 0.5F};
    basting.watch = [&](double time, std::span<const Vec3> /*positions*/, std::size_t tangles) {
        untangled = tangles == 0;
        return time > least_seconds && untangled;
    };
    baste_all(still_world(), basting, progress);
    return untangled;
}

void FittingRoom::rest(const Progress& progress) {
    constexpr double frame = 1.0 / 24;
    constexpr int most_frames = 144;
    // Cloth that is knotted or overstretched never rests, and each of its steps costs a hundred sound ones.
    const Cloth cloth = all_cloth();
    const std::size_t most_iterations = std::max<std::size_t>(30'000, 200'000'000 / cloth.positions.size());
    constexpr double still = 0.003;
    ClothWorld world = still_world();
    // Thick air stops the swinging sooner, and leaves the shape of rest as it is.
    world.weather.air_density = 5;
    world.step = frame / 2;
    world.holds = holds();
    ClothSolver solver(cloth, std::move(world));
    try {
        for (int done = 0; done < most_frames && solver.tally().linear_iterations < most_iterations; ++done) {
            progress.report(1 - std::exp(-done / 20.0));
            solver.advance(frame, Progress(progress).part(0));
            show(solver.state().positions);
            if (usual_speed(solver.state()) < still && (solver.tally().tangles == 0 || done > 24)) {
                break;
            }
        }
        if (const PatternPiece* fallen =
                fallen_piece(*drape_.garment, std::span(solver.state().positions).last(drape_.garment->vertex_count))) {
            notes_.push_back(
                fmt::format("'{}' fell to the floor: sew it to the rest, or hold one of its edges", fallen->name));
        } else if (const double speed = usual_speed(solver.state()); speed > 3 * still) {
            notes_.push_back(fmt::format("it did not come to rest, and still moves at {:.0f} mm/s", 1000 * speed));
        }
    } catch (const ClothFailure& failure) {
        notes_.push_back(fmt::format("it did not come to rest: {}", failure.cause()));
    }
    keep(solver.state().positions);
}

Dressed FittingRoom::result() const {
    Dressed dressed{.drape = drape_, .notes = notes_};
    std::ranges::transform(beneath_, std::back_inserter(dressed.beneath), &Drape::positions);
    return dressed;
}

}  // namespace toile::sewing
