#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cloth/holds.h"
#include "cloth/simulated.h"
#include "garment/wearing.h"
#include "toile/cloth/sheet.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/rigged_part.h"
#include "toile/scene/scan_part.h"

namespace toile {
namespace {

/// Loose cloth whose middle is this near a figure, seen from above, is worn by it.
constexpr float worn_reach = 0.25F;

/// A triangle's flat shape once its object is scaled, which may be more along one axis than another.
std::array<Vec2, 3> scaled(const std::array<Vec2, 3>& flat, const std::array<Vec3, 3>& cut, const Mat3& linear) {
    Eigen::Matrix2f flat_edges;
    flat_edges << flat[1] - flat[0], flat[2] - flat[0];
    Eigen::Matrix<float, 3, 2> edges;
    edges << cut[1] - cut[0], cut[2] - cut[0];
    const Eigen::Matrix<float, 3, 2> yarns = edges * flat_edges.inverse();
    const Vec3 cut_warp = yarns.col(1).normalized();
    const Vec3 warp = linear * cut_warp;
    const Vec3 weft = linear * (yarns.col(0) - yarns.col(0).dot(cut_warp) * cut_warp).normalized();
    Eigen::Matrix2f stretch;
    stretch << weft.cross(warp.normalized()).norm(), 0, weft.dot(warp.normalized()), warp.norm();
    return {stretch * flat[0], stretch * flat[1], stretch * flat[2]};
}

void add_elastics(const ClothPart& part, const Mat3& linear, Cloth& cloth) {
    if (part.elastics.empty()) {
        return;
    }
    std::map<std::pair<Index, Index>, float> cut_lengths;
    for (const ClothTriangle& triangle : cloth.triangles) {
        for (int k = 0; k < 3; ++k) {
            cut_lengths[std::minmax(triangle.corners[k], triangle.corners[(k + 1) % 3])] =
                (triangle.flat[k] - triangle.flat[(k + 1) % 3]).norm();
        }
    }
    const ChunkedArray<Vec3>& cut = part.cut->mesh.positions;
    for (const ClothBand& band : part.elastics) {
        for (std::size_t k = 1; k < band.vertices.size(); ++k) {
            const Index from = band.vertices[k - 1];
            const Index to = band.vertices[k];
            const auto edge = cut_lengths.find(std::minmax(from, to));
            const float length = edge != cut_lengths.end() ? edge->second : (linear * (cut[to] - cut[from])).norm();
            if (length > 0) {
                cloth.elastics.push_back({from, to, band.ratio * length, band.stiffness});
            }
        }
    }
}

void add_stitches(const Scene& scene, SceneCloth& setup) {
    for (const ClothSpan& span : setup.spans) {
        const auto* part = scene.at(span.object).as<ClothPart>();
        for (const ClothSeam& seam : part != nullptr ? std::span(part->seams) : std::span<const ClothSeam>()) {
            const auto other = std::ranges::find(setup.spans, seam.cloth, &ClothSpan::object);
            for (std::size_t k = 0; k < seam.from.size() && other != setup.spans.end(); ++k) {
                if (const Stitch stitch{span.first + seam.from[k], other->first + seam.to[k]};
                    stitch.from != stitch.to) {
                    setup.cloth.stitches.push_back(stitch);
                }
            }
        }
    }
}

/// A band that is pinned all round could not give as the skin does, so it is held as by belt loops.
std::vector<Index> belt_loops(const Drape& drape) {
    constexpr float apart = 0.11F;
    std::vector<Index> loops;
    for (const Index vertex : drape.garment->held) {
        const auto is_near = [&](Index loop) {
            return (drape.positions[loop] - drape.positions[vertex]).norm() < apart;
        };
        if (std::ranges::none_of(loops, is_near)) {
            loops.push_back(vertex);
        }
    }
    return loops;
}

std::vector<ClothPin> pins_in(const Object& simulated) {
    if (const auto* cloth = simulated.as<ClothPart>()) {
        return cloth->pins;
    }
    // A garment's pin names what carries it, even where it holds no vertex.
    return {{.vertices = belt_loops(simulated.solution<GarmentPart>()->worn->drape),
             .object = frame_holder(simulated),
             .on_skin = true}};
}

/// A cloth lies over every garment.
Cloth piece_of(const Scene& scene, const Object& simulated, const RunTimes& times) {
    const auto* part = simulated.as<ClothPart>();
    if (part == nullptr) {
        return garment_piece(scene, simulated, times.shape, times.placed);
    }
    Cloth piece = cloth_piece(*part, world_from_object(scene, simulated.id, times.placed), times.shape);
    const auto garments = static_cast<Index>(scene.all<GarmentPart>().size());
    std::ranges::for_each(piece.triangles, [&](ClothTriangle& triangle) { triangle.layer += garments; });
    return piece;
}

/// Whether one cloth is pinned both where it is and to an object, which therefore cannot take it along.
bool is_tethered(const Object* cloth) {
    const std::vector<ClothPin> pins = pins_in(*cloth);
    const auto in_place = std::ranges::count(pins, 0, &ClothPin::object);
    return in_place > 0 && in_place < std::ssize(pins);
}

/// What a cloth goes along with when figures jump to the start of their clips: its parent, what it is pinned to, or
/// what wears it.
ObjectId carrier_of(const Scene& scene, const Object& cloth, const Vec3& middle, const Playback& playback) {
    const std::vector<ClothPin> pins = pins_in(cloth);
    if (!pins.empty() && scene.find(pins.front().object) != nullptr) {
        return pins.front().object;
    }
    ObjectId carrier = cloth.id;
    if (!pins.empty() || cloth.parent.object != 0) {
        return carrier;
    }
    float least = std::numeric_limits<float>::infinity();
    for (const Object* collider : cloth_colliders(scene)) {
        Box box;
        for (const Drawable* drawable : solid_drawables(scene, playback.placed(), collider->id)) {
            box.extend(bounds(drawable->world_positions()));
        }
        const Vec3 level(middle.x(), box.center().y(), middle.z());
        if (const float distance = (level - box.center()).norm();
            distance < least && box.exteriorDistance(level) < worn_reach) {
            least = distance;
            carrier = frame_holder(*collider);
        }
    }
    return carrier;
}

bool has_faces(const Object& object) {
    const auto any_faces = [](const std::vector<Surface>& surfaces) {
        return std::ranges::any_of(surfaces, [](const Surface& one) { return one.mesh.topology->face_count() > 0; });
    };
    if (object.kind() == "prop") {
        return true;
    }
    if (object.as<ScanPart>()) {
        return object.solved.solution && any_faces(solved_scan(object).surfaces);
    }
    if (const SolvedGarment* garment = object.solution<GarmentPart>()) {
        return garment->worn && garment->worn->drape.garment->rigid;
    }
    const bool has_shape = object.solved.solution || object.part->kind().write_solution == nullptr;
    return object.as<RiggedPart>() && has_shape && any_faces(figure_of(object).surfaces);
}

RunTimes still_times(const Scene& scene, std::optional<double> time, bool garments_collide) {
    const auto is_baked = [](const Object* cloth) { return bake_of(*cloth) != nullptr; };
    const bool from_bake =
        time && std::ranges::any_of(garments_collide ? scene.all<ClothPart>() : simulated_objects(scene), is_baked);
    return {.shape = time,
            .placed = from_bake ? time : cloth_surroundings(scene).placed_at,
            .first = time,
            .garments_collide = garments_collide};
}

}  // namespace

Cloth cloth_piece(const ClothPart& part, const Affine& world_from_object, std::optional<double> time) {
    Cloth cloth{.positions = part.positions(time).to_vector(), .fabrics = {part.fabric}};
    cloth.rest_shape = part.keep_curves ? part.cut->mesh.positions.to_vector() : std::vector<Vec3>();
    for (std::vector<Vec3>* shape : {&cloth.positions, &cloth.rest_shape}) {
        for (Vec3& position : *shape) {
            position = world_from_object * position;
        }
    }
    const Mat3 linear = world_from_object.linear();
    const bool is_scaled = !(linear.transpose() * linear).isIdentity(1e-5F);
    const Eigen::Rotation2Df bias(part.bias);
    const ChunkedArray<Vec3>& cut = part.cut->mesh.positions;
    const Vec2* flat = part.cut->flat.data();
    for (const Triangle& corners : triangulate(*part.cut->mesh.topology)) {
        ClothTriangle triangle{corners, {bias * flat[0], bias * flat[1], bias * flat[2]}, 0, part.layer};
        if (is_scaled) {
            triangle.flat = scaled(triangle.flat, {cut[corners[0]], cut[corners[1]], cut[corners[2]]}, linear);
        }
        cloth.triangles.push_back(triangle);
        flat += 3;
    }
    add_elastics(part, linear, cloth);
    return cloth;
}

const ClothSpan& SceneCloth::span_of(Index vertex) const {
    return *std::prev(std::ranges::upper_bound(spans, vertex, {}, &ClothSpan::first));
}

std::vector<const Object*> cloth_colliders(const Scene& scene) {
    const std::vector<ObjectId> ignored = cloth_surroundings(scene).ignored;
    std::vector<const Object*> colliders;
    for (const auto& object : scene.objects()) {
        if ((object->visible || !object->as<ScanPart>()) && std::ranges::count(ignored, object->id) == 0 &&
            has_faces(*object)) {
            colliders.push_back(object.get());
        }
    }
    return colliders;
}

SceneCloth cloth_in_scene(const Scene& scene, const RunTimes& times) {
    const std::vector<const Object*> cloths =
        times.garments_collide ? scene.all<ClothPart>() : simulated_objects(scene);
    if (cloths.empty()) {
        throw Error(times.garments_collide ? "the scene has no cloth" : "the scene has no cloth, and no sewn garment");
    }
    const ClothSurroundings around = cloth_surroundings(scene);
    const auto playback =
        std::make_shared<Playback>(scene, times, around.lead_in, std::ranges::none_of(cloths, is_tethered));
    SceneCloth setup{.world = {.floor = around.floor ? std::optional(0.0) : std::nullopt,
                               .weather = around.weather,
                               .self_collision = around.self_collision,
                               .step = around.step}};
    for (const Object* cloth : cloths) {
        const Index count = vertex_count_of(*cloth);
        if (setup.cloth.positions.size() + count > Cloth::max_vertices) {
            throw Error(fmt::format("the cloths of a scene have at most {} vertices together", Cloth::max_vertices));
        }
        setup.spans.push_back({cloth->id, add_piece(setup.cloth, piece_of(scene, *cloth, times)), count});
    }
    add_stitches(scene, setup);

    setup.state = {.time = times.plays && times.shape ? *times.shape : playback->start()};
    for (const ClothSpan& span : setup.spans) {
        const Object& cloth = scene.at(span.object);
        for (const ClothPin& pin : pins_in(cloth)) {
            if (!pin.vertices.empty()) {
                setup.world.pins.push_back(pins_of(scene, pin, span, setup.cloth.positions, playback));
            }
        }
        if (playback->start() < 0) {
            const Vec3 middle = bounds(span.of(setup.cloth.positions)).center();
            const Affine jump = playback->jump_of(carrier_of(scene, cloth, middle, *playback));
            for (Vec3& position : std::span(setup.cloth.positions).subspan(span.first, span.count)) {
                position = jump * position;
            }
        }
    }
    setup.state.positions = setup.cloth.positions;
    std::vector<const Object*> colliders = cloth_colliders(scene);
    std::ranges::copy_if(scene.all<GarmentPart>(), std::back_inserter(colliders), [&](const Object* garment) {
        return times.garments_collide && is_soft(*garment) && std::ranges::count(around.ignored, garment->id) == 0;
    });
    for (const Object* object : colliders) {
        Collider collider = collider_of(scene, object->id, playback);
        if (collider.motion) {
            collider.positions = collider.motion(setup.state.time);
        }
        setup.world.colliders.push_back(std::move(collider));
    }
    return setup;
}

SceneCloth cloth_in_still_scene(const Scene& scene, std::optional<double> time) {
    return cloth_in_scene(scene, still_times(scene, time, true));
}

SceneCloth cloth_and_garments_at(const Scene& scene, std::optional<double> time) {
    return cloth_in_scene(scene, still_times(scene, time, false));
}

SceneCloth cloth_in_playing_scene(const Scene& scene) {
    return cloth_in_scene(scene, {.placed = cloth_surroundings(scene).placed_at, .first = 0, .plays = true});
}

void show_cloth(std::span<const ClothSpan> spans, std::span<const Vec3> positions, Frame& frame) {
    for (Drawable& drawable : frame.drawables) {
        if (const auto span = std::ranges::find(spans, drawable.object, &ClothSpan::object); span != spans.end()) {
            drawable.surface.mesh.positions.assign(span->of(positions));
            drawable.world_from_model = Affine::Identity();
        }
    }
}

}  // namespace toile
