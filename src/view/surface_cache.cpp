#include "surface_cache.h"

#include "toile/image/image.h"

namespace toile::gl {
namespace {

/// What `entry` refers to, made from `arguments` if nothing else still holds it.
template <class Resource>
std::shared_ptr<Resource> shared(std::weak_ptr<Resource>& entry, auto&&... arguments) {
    std::shared_ptr<Resource> resource = entry.lock();
    if (!resource) {
        resource = std::make_shared<Resource>(arguments...);
        entry = resource;
    }
    return resource;
}

/// Drops the entries that nothing holds, and returns the bytes of the others.
std::size_t sweep_shared(auto& entries) {
    std::erase_if(entries, [](const auto& entry) { return entry.second.expired(); });
    std::size_t bytes = 0;
    for (const auto& entry : entries) {
        bytes += entry.second.lock()->bytes();
    }
    return bytes;
}

}  // namespace

GpuTexture::GpuTexture(std::shared_ptr<const toile::Texture> texture, UploadCounts& uploads)
    : source(std::move(texture)) {
    Image image(1, 1);
    if (source) {
        image = decode_image(source->encoded.view());
    } else {
        std::ranges::fill(image.rgba, 255);
    }
    // The shader decodes sRGB itself: a software renderer filters plain bytes much faster.
    bind_texture(0, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image.width, image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 image.rgba.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glGenerateMipmap(GL_TEXTURE_2D);
    uploads.texture_bytes += image.rgba.size();
    size = image.rgba.size() * 4 / 3;
}

std::vector<PosedSurface> SurfaceCache::pose(std::span<const Drawable> drawables, bool smooth, UploadCounts& uploads) {
    std::vector<PosedSurface> posed;
    std::map<ObjectId, int> counts;
    for (const Drawable& drawable : drawables) {
        const Surface& surface = drawable.surface;
        if (!surface.mesh.topology || surface.mesh.topology->face_count() == 0) {
            continue;
        }
        Slot& slot = slots_[{drawable.object, counts[drawable.object]++}];
        const bool subdivided = smooth && surface.smooth;
        Level& level = subdivided ? slot.smooth : slot.plain;
        if (Level& other = subdivided ? slot.plain : slot.smooth; other.source.topology != surface.mesh.topology) {
            other = {};
        }
        refresh(level, drawable, subdivided, uploads);
        level.mesh->pose(drawable, skinner_, uploads);
        slot.texture = shared(textures_[surface.material.texture.get()], surface.material.texture, uploads);
        posed.push_back({&drawable, level.mesh.get(), slot.texture->name});
    }
    std::erase_if(slots_, [&](const auto& slot) { return slot.first.second >= counts[slot.first.first]; });
    uploads.resident_bytes = sweep();
    return posed;
}

void SurfaceCache::refresh(Level& level, const Drawable& drawable, bool smooth, UploadCounts& uploads) {
    const Mesh& mesh = drawable.surface.mesh;
    const auto weights = drawable.deformation.palette ? drawable.surface.weights : nullptr;
    if (level.source.topology == mesh.topology && level.source_weights == weights &&
        level.source.positions.chunks() == mesh.positions.chunks()) {
        return;
    }

    Surface shown{.mesh = mesh, .weights = weights};
    if (smooth) {
        shown = smoothed(shown);
    }
    const Topology* key = shown.mesh.topology.get();
    const auto topology = shared(topologies_[key], shown.mesh.topology, uploads);
    const auto influences = shared(weights_[{key, shown.weights.get()}], shown.weights, topology, uploads);
    if (!level.mesh || level.mesh->weights() != influences) {
        level.mesh = std::make_unique<GpuMesh>(influences);
    }
    level.mesh->set_shape(shown.mesh.positions, uploads);
    level.source = mesh;
    level.source_weights = weights;
}

std::size_t SurfaceCache::sweep() {
    std::size_t bytes = sweep_shared(weights_) + sweep_shared(topologies_) + sweep_shared(textures_);
    for (const auto& [place, slot] : slots_) {
        for (const Level* level : {&slot.plain, &slot.smooth}) {
            bytes += level->mesh ? level->mesh->bytes() : 0;
        }
    }
    return bytes;
}

}  // namespace toile::gl
