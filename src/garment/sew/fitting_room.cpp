#include "sew/fitting_room.h"

#include <fmt/format.h>

#include "sew/flaps.h"
#include "toile/cloth/sheet.h"

namespace toile::sewing {
namespace {

constexpr double sewing_seconds = 0.45;
constexpr double filling_seconds = 0.4;
constexpr double posing_seconds = 0.4;
const Weather weightless{.gravity = {0, 0, 0}};

std::vector<LevelHold> holds_at(const SewnGarment& garment, const auto& positions) {
    std::vector<LevelHold> holds(garment.held.size());
    std::ranges::transform(garment.held, holds.begin(), [&](Index v) { return LevelHold{v, positions[v].y()}; });
    return holds;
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
    for (const std::size_t i : simulated_) {
        const Drape& given = dressing_.beneath[i];
        std::ranges::transform(given.garment->held, std::back_inserter(all),
                               [&](Index v) { return LevelHold{first + v, given.positions[v].y()}; });
        first += given.garment->vertex_count;
    }
    std::ranges::transform(own_holds_, std::back_inserter(all),
                           [&](const LevelHold& hold) { return LevelHold{first + hold.vertex, hold.height}; });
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

ClothWorld FittingRoom::moving_world(const Stance& stance, float from, float to, double seconds) const {
    ClothWorld world = still_world();
    for (std::size_t i = 0; i < solids_.size(); ++i) {
        world.colliders[i].motion = [=, this, &points = solids_[i].points](double time) {
            const float share = std::lerp(from, to, smoothstep(0, 1, static_cast<float>(time / seconds)));
            return skin_points(points.positions, points.weights, dummy_.palette(stance, share));
        };
    }
    return world;
}

void FittingRoom::show(const std::shared_ptr<const SewnGarment>& garment, std::span<const Vec3> positions,
                       double time) const {
    if (dressing_.show && garment && std::fmod(time + 1e-3, 0.05) < 0.01) {
        dressing_.show({garment, ChunkedArray<Vec3>(positions.last(garment->vertex_count))});
    }
}

void FittingRoom::baste_all(ClothWorld world, Basting basting, const Progress& progress) {
    world.holds = holds();
    basting.watch = [this, done = basting.watch](double time, std::span<const Vec3> positions, std::size_t tangles) {
        show(drape_.garment, positions, time);
        return done && done(time, positions, tangles);
    };
    keep(baste(all_cloth(), world, basting, progress));
}

void FittingRoom::shut_seams(const CutPieces& cut, std::vector<Vec3> positions, ClothWorld world, std::vector<Rod> rods,
                             const Progress& progress) {
    const auto gap_of = [&](std::span<const Vec3> at, const Stitch& stitch) {
        return (at[stitch.from] - at[stitch.to]).norm();
    };
    const auto widest = [&](std::span<const Vec3> at) {
        return std::ranges::max_element(cut.stitches, {}, [&](const Stitch& stitch) { return gap_of(at, stitch); });
    };
    const auto shut = [&](std::span<const Vec3> at, float gap) {
        return cut.stitches.empty() || gap_of(at, *widest(at)) < gap;
    };
    const std::vector<Vec3> start = positions;
    if (!shut(positions, 0.005F)) {
        const Drape open{std::make_shared<const SewnGarment>(cut.garment), ChunkedArray<Vec3>(positions)};
        Cloth cloth = cloth_of(open);
        cloth.stitches = cut.stitches;
        if (!rods.empty()) {
            cloth.creases = sewing_creases(cut);
        }
        Basting basting{.seconds = 2 * sewing_seconds,
                        .sewing = sewing_seconds,
                        .drag = 6,
                        .friction = 0,
                        .stiffening = 4,
                        .rods = std::move(rods)};
        world.holds = holds_at(cut.garment, positions);
        basting.watch = [&](double time, std::span<const Vec3> at, std::size_t /*tangles*/) {
            show(open.garment, at, time);
            return time > sewing_seconds && shut(at, 0.002F);
        };
        positions = baste(cloth, world, basting, progress);
    }
    notes_ = cut.notes;
    if (!shut(positions, 0.03F)) {
        const auto stitch = widest(positions);
        notes_.push_back(
            fmt::format("the seam '{}' had to be forced shut from {:.0f} mm: check where its pieces are placed",
                        cut.garment.pattern.seams[cut.seam_of[stitch - cut.stitches.begin()]].name,
                        1000 * gap_of(positions, *stitch)));
    }
    drape_ = merge_seams(cut, positions);
    own_holds_ = holds_at(*drape_.garment, merge_seams(cut, start).positions);
}

void FittingRoom::put_on(const CutPieces& cut, Progress progress) {
    const Arrangement arrangement = arrange(cut, dummy_);
    const Stance& stance = arrangement.stance;
    const std::vector<Affine> palette = dummy_.palette(stance, 1);
    if (!simulated_.empty()) {
        baste_all(moving_world(stance, 0, 1, posing_seconds), {.seconds = posing_seconds + 0.1}, progress.part(0.15));
    }

    ClothWorld thin{.weather = weightless};
    ClothWorld filling{.floor = dummy_.height_of(BodyLevel::ankle), .weather = {.gravity = {0, -1, 0}}};
    const auto add_collider = [&](const Shape& shape, const std::vector<Vec3>& full) {
        std::vector<Vec3> drawn = dummy_.drawing_in(shape.points);
        for (std::size_t v = 0; v < drawn.size(); ++v) {
            const Vec3& at = shape.points.positions[v];
            const Influences& weights = shape.points.weights[v];
            drawn[v] = full[v] + skin_point(at + drawn[v], weights, palette) - skin_point(at, weights, palette);
        }
        if (getenv("THIN") && thin.colliders.empty()) {
            FILE* f = fopen("thin.bin", "w");
            fwrite(drawn.data(), 12, drawn.size(), f);
            fclose(f);
        }
        thin.colliders.push_back({shape.triangles, drawn});
        filling.colliders.push_back({shape.triangles, drawn, [drawn, full](double time) {
                                         const float share =
                                             smoothstep(0, 1, static_cast<float>(time / filling_seconds));
                                         std::vector<Vec3> points(full.size());
                                         for (std::size_t v = 0; v < points.size(); ++v) {
                                             points[v] = drawn[v] + share * (full[v] - drawn[v]);
                                         }
                                         return points;
                                     }});
    };
    for (const Shape& solid : solids_) {
        add_collider(solid, skin_points(solid.points.positions, solid.points.weights, palette));
    }
    for (const std::size_t i : simulated_) {
        add_collider({dummy_.carry(dressing_.beneath[i].positions.to_vector()), triangles_of(*beneath_[i].garment)},
                     beneath_[i].positions.to_vector());
    }
    shut_seams(cut, arrangement.positions, thin, dummy_.rods(palette), progress.part(0.3));

    turn_flaps(drape_);
    const std::vector<std::size_t> simulated = std::exchange(simulated_, {});
    baste_all(filling, {.seconds = filling_seconds, .drag = 15, .friction = 0, .stiffening = 4}, progress.part(0.25));
    simulated_ = simulated;
    baste_all(moving_world(stance, 1, 0, posing_seconds), {.seconds = posing_seconds, .friction = 0.2F},
              progress.part(0.3));
}

void FittingRoom::take(const CutPieces& cut, std::vector<Vec3> positions, const Progress& progress) {
    ClothWorld world = still_world();
    world.weather = weightless;
    shut_seams(cut, std::move(positions), std::move(world), {}, progress);
}

void FittingRoom::take(const Drape& drape) {
    drape_ = drape;
    own_holds_ = holds_at(*drape.garment, drape.positions);
}

void FittingRoom::hang(const Progress& progress) {
    constexpr double least_seconds = 0.4;
    Basting basting{.seconds = 1.5, .drag = 6, .friction = 0.5F};
    basting.watch = [](double time, std::span<const Vec3> /*positions*/, std::size_t tangles) {
        return time > least_seconds && tangles == 0;
    };
    baste_all(still_world(), basting, progress);
}

void FittingRoom::rest(const Progress& progress) {
    constexpr int most_frames = 96;
    constexpr std::size_t most_iterations = 40'000;
    constexpr double frame = 1.0 / 24;
    ClothWorld world = still_world();
    // Thick air stops the swinging sooner, and leaves the shape of rest as it is.
    world.weather.air_density = 5;
    world.step = frame / 2;
    world.holds = holds();
    ClothSolver solver(all_cloth(), std::move(world));
    try {
        for (int done = 0; done < most_frames && solver.tally().linear_iterations < most_iterations; ++done) {
            progress.report(1 - std::exp(-done / 20.0));
            solver.advance(frame, Progress(progress).part(0));
            show(drape_.garment, solver.state().positions, 0.025 * done);
            double speed = 0;
            for (const Vec3& velocity : solver.state().velocities) {
                speed += velocity.squaredNorm() / static_cast<double>(solver.state().velocities.size());
            }
            if (getenv("TRACE") && done % 4 == 0) {
                fmt::print("  f{} rms {:.4f} steps {} newton {} cg {} tangles {}\n", done, std::sqrt(speed),
                           solver.tally().steps, solver.tally().newton_iterations, solver.tally().linear_iterations,
                           solver.tally().tangles);
            }
            if (std::sqrt(speed) < 0.003 && (solver.tally().tangles == 0 || done > 24)) {
                break;
            }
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
