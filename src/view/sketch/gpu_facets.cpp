#include "sketch/gpu_facets.h"

namespace toile::gl {
namespace {

template <class T>
std::size_t send(TextureBuffer& texels, std::span<const T> items) {
    check_buffer_texels(items.size(), "a canvas's facets");
    return texels.buffer.store(items.data(), items.size_bytes());
}

}  // namespace

FacetPlaces::FacetPlaces(std::shared_ptr<const sketch::Facets> facets, UploadCounts& uploads)
    : source(std::move(facets)), box(bounds(source->positions())) {
    uploads.vertex_bytes += send(positions, source->positions());
}

FacetCorners::FacetCorners(std::shared_ptr<const sketch::Facets> facets, UploadCounts& uploads)
    : source(std::move(facets)) {
    uploads.vertex_bytes += send(triangles, source->triangles());
}

FacetSheet::FacetSheet(std::shared_ptr<const sketch::Facets> facets, const Topology* topology, UploadCounts& uploads)
    : source(std::move(facets)) {
    std::vector<Vec3> texels;
    for (Index facet = 0; facet < source->triangles().size(); ++facet) {
        for (int corner = 0; corner < 3; ++corner) {
            const std::optional<Index> across = source->across(facet, corner);
            texels.emplace_back(0, 0, across ? static_cast<float>(*across) : -1);
        }
    }
    if (topology != nullptr && !topology->corner_uvs.empty() && 3 * topology->triangle_count() == texels.size()) {
        auto texel = texels.begin();
        for (Index face = 0; face < topology->face_count(); ++face) {
            const Index first = topology->face_starts[face];
            for (Index last = first + 2; last < topology->face_starts[face + 1]; ++last) {
                for (const Index corner : {first, last - 1, last}) {
                    (texel++)->head<2>() = topology->corner_uvs[corner];
                }
            }
        }
    }
    uploads.vertex_bytes += send<Vec3>(corners, texels);
}

}  // namespace toile::gl
