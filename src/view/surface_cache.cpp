#include "surface_cache.h"

#include "toile/skin/smoothed.h"

namespace toile::gl {
namespace {

/// What a GpuMesh holds of a drawable.
Surface vertices_of(const Drawable& drawable) {
    const Surface& surface = drawable.surface;
    return {.mesh = surface.mesh,
            .weights = drawable.deformation.palette ? surface.weights : nullptr,
            .normals = surface.normals,
            .colours = surface.colours,
            .dual_mask = surface.dual_mask};
}

bool same_vertices(const Surface& a, const Surface& b) {
    return a.mesh.topology == b.mesh.topology && a.mesh.positions.chunks() == b.mesh.positions.chunks() &&
           a.weights == b.weights && a.normals.chunks() == b.normals.chunks() &&
           a.colours.chunks() == b.colours.chunks() && a.dual_mask.chunks() == b.dual_mask.chunks();
}

}  // namespace

void SurfaceCache::pose(std::span<const Drawable> drawables, int member, bool smooth, std::vector<PosedSurface>& posed,
                        UploadCounts& uploads) {
    std::map<ObjectId, int> counts;
    std::map<const void*, ObjectId> owners;
    for (const Drawable& drawable : drawables) {
        const Surface& surface = drawable.surface;
        if (!surface.mesh.topology || surface.mesh.topology->face_count() == 0) {
            continue;
        }
        Slot& slot = slots_[{drawable.object, member, counts[drawable.object]++}];
        slot.in_use = true;
        const bool subdivided = smooth && surface.smooth;
        Level& level = subdivided ? slot.smooth : slot.plain;
        if (Level& other = subdivided ? slot.plain : slot.smooth; other.source.mesh.topology != surface.mesh.topology) {
            other = {};
        }
        refresh(level, drawable, subdivided, uploads);
        level.posing = posing_of(drawable, subdivided, level.mesh->vertex_count(), uploads);
        level.mesh->pose(level.posing, skinner_, uploads);
        slot.textures = textures.of(surface.material, uploads);
        posed.push_back({drawable.object, &surface.material, &slot.textures, level.mesh.get(),
                         member < 0 && level.source.weights != nullptr});
        posed.back().subdivided = subdivided;
        const auto& palette = drawable.deformation.palette;
        posed.back().worn =
            palette && owners.try_emplace(palette.get(), drawable.object).first->second != drawable.object;
    }
}

void SurfaceCache::refresh(Level& level, const Drawable& drawable, bool smooth, UploadCounts& uploads) {
    Surface source = vertices_of(drawable);
    if (same_vertices(level.source, source)) {
        return;
    }
    const Surface shown = smooth ? smoothed(source) : source;
    const Topology* key = shown.mesh.topology.get();
    const auto topology =
        topologies_.get(key, [&] { return std::make_shared<GpuTopology>(shown.mesh.topology, uploads); });
    const auto weights = weights_.get({key, shown.weights.get()},
                                      [&] { return std::make_shared<GpuWeights>(shown.weights, topology, uploads); });
    if (!level.mesh) {
        level.mesh = std::make_unique<GpuMesh>();
    }
    level.mesh->set_surface(shown, weights, uploads);
    level.source = std::move(source);
}

Posing SurfaceCache::posing_of(const Drawable& drawable, bool smooth, Index vertex_count, UploadCounts& uploads) {
    const Deformation& deformation = drawable.deformation;
    const auto& topology = drawable.surface.mesh.topology;
    Posing posing{.world_from_model = drawable.world_from_model.matrix()};
    if (drawable.surface.weights && deformation.palette) {
        posing.palette = deformation.palette;
        posing.duals = deformation.duals;
    }
    for (const MorphLayer& layer : deformation.layers) {
        if (!layer.morphs) {
            continue;
        }
        const auto morphs = smooth ? smoothed_morphs(topology, layer.morphs) : layer.morphs;
        posing.layers.push_back({morphs_.get({morphs.get(), vertex_count},
                                             [&] { return skinner_.morphs.add(morphs, vertex_count, uploads); }),
                                 layer.weights});
    }
    return posing;
}

std::size_t SurfaceCache::sweep() {
    std::erase_if(slots_, [](const auto& slot) { return !slot.second.in_use; });
    skinner_.morphs.sweep();
    std::size_t bytes = weights_.sweep() + topologies_.sweep() + morphs_.sweep() + textures.sweep();
    for (auto& [place, slot] : slots_) {
        slot.in_use = false;
        for (const Level* level : {&slot.plain, &slot.smooth}) {
            bytes += level->mesh ? level->mesh->bytes() : 0;
        }
    }
    return bytes;
}

}  // namespace toile::gl
