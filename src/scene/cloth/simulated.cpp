#include "cloth/simulated.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "garment/wearing.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

template <class P>
void change_bake(Scene& scene, ObjectId id, const std::shared_ptr<const ClothBake>& bake) {
    if (const P* part = scene.at(id).as<P>(); part != nullptr && part->bake != bake) {
        auto changed = std::make_shared<P>(*part);
        changed->bake = bake;
        scene.replace_part(id, std::move(changed));
    }
}

}  // namespace

std::vector<const Object*> simulated_objects(const Scene& scene) {
    std::vector<const Object*> found;
    for (const auto& object : scene.objects()) {
        if (object->as<ClothPart>() || is_soft(*object)) {
            found.push_back(object.get());
        }
    }
    return found;
}

const ClothBake* bake_of(const Object& simulated) {
    if (const auto* cloth = simulated.as<ClothPart>()) {
        return cloth->bake.get();
    }
    // A garment that was meshed anew has no use for its old frames.
    const ClothBake* bake = is_soft(simulated) ? simulated.as<GarmentPart>()->bake.get() : nullptr;
    return bake != nullptr && bake->velocities.size() == vertex_count_of(simulated) ? bake : nullptr;
}

Index vertex_count_of(const Object& simulated) {
    const auto* cloth = simulated.as<ClothPart>();
    return cloth != nullptr ? cloth->vertex_count()
                            : simulated.solution<GarmentPart>()->worn->drape.garment->vertex_count;
}

ObjectId frame_holder(const Object& simulated) {
    const auto* garment = simulated.as<GarmentPart>();
    return garment != nullptr ? garment->body : simulated.id;
}

void set_bake(Scene& scene, ObjectId simulated, ClothBake bake) {
    const auto shared = std::make_shared<const ClothBake>(std::move(bake));
    change_bake<ClothPart>(scene, simulated, shared);
    change_bake<GarmentPart>(scene, simulated, shared);
}

void drop_bake(Scene& scene, ObjectId id) {
    change_bake<ClothPart>(scene, id, nullptr);
    change_bake<GarmentPart>(scene, id, nullptr);
}

void check_bake_size(const Scene& scene, int last) {
    std::size_t vertices = 0;
    for (const Object* cloth : simulated_objects(scene)) {
        vertices += vertex_count_of(*cloth);
    }
    const std::size_t most =
        std::min<std::size_t>(ClothBake::max_frames, ClothBake::max_bytes / sizeof(Vec3) / std::max(vertices, 1UL));
    if (std::cmp_greater_equal(last, most)) {
        throw Error(fmt::format("a bake holds at most {} MiB and {} frames: for {} vertices, that is {:.1f} s",
                                ClothBake::max_bytes >> 20U, ClothBake::max_frames, vertices,
                                std::floor(10 * static_cast<double>(most - 1) / scene.settings.frame_rate) / 10));
    }
}

ClothSurroundings cloth_surroundings(const Scene& scene) {
    if (const auto cloths = scene.all<ClothPart>(); !cloths.empty()) {
        return cloths.front()->as<ClothPart>()->world;
    }
    const auto garments = scene.all<GarmentPart>();
    return garments.empty() ? ClothSurroundings() : garments.front()->as<GarmentPart>()->world;
}

std::vector<Vec3> cloth_positions(const Scene& scene, const Object& cloth, std::optional<double> time) {
    const Affine placed = world_from_object(scene, frame_holder(cloth), time);
    const auto* part = cloth.as<ClothPart>();
    const ClothBake* bake = time ? bake_of(cloth) : nullptr;
    std::vector<Vec3> positions = bake != nullptr   ? bake->at(*time).to_vector()
                                  : part != nullptr ? part->positions().to_vector()
                                                    : skinned_garment(scene, cloth, time)->world_positions();
    for (Vec3& position : positions) {
        position = placed * position;
    }
    return positions;
}

Cloth garment_piece(const Scene& scene, const Object& garment, std::optional<double> shape,
                    std::optional<double> placed) {
    const auto layer = static_cast<Index>(garments_beneath(scene, garment).size());
    Cloth cloth = cloth_of(*drape_of(scene, garment), layer);
    const Affine world_from_body = world_from_object(scene, frame_holder(garment), placed);
    if (shape && bake_of(garment) != nullptr) {
        cloth.positions = cloth_positions(scene, garment, shape);
    } else {
        Drawable worn = *skinned_garment(scene, garment, placed);
        worn.world_from_model = world_from_body;
        cloth.positions = worn.world_positions();
    }
    const float scale = std::cbrt(std::abs(world_from_body.linear().determinant()));
    for (ClothTriangle& triangle : cloth.triangles) {
        std::ranges::for_each(triangle.flat, [&](Vec2& corner) { corner *= scale; });
    }
    for (Elastic& elastic : cloth.elastics) {
        elastic.length *= scale;
    }
    return cloth;
}

}  // namespace toile
