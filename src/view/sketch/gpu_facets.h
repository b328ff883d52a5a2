#pragma once

#include "gl.h"
#include "toile/sketch/facets.h"

namespace toile::gl {

/// Where the vertices of some facets are, on the card.
struct FacetPlaces {
    FacetPlaces(std::shared_ptr<const sketch::Facets> facets, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return positions.buffer.bytes(); }

    std::shared_ptr<const sketch::Facets> source;
    TextureBuffer positions{GL_RGB32F};
    Box box;
};

/// The three vertices of each facet.
struct FacetCorners {
    FacetCorners(std::shared_ptr<const sketch::Facets> facets, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return triangles.buffer.bytes(); }

    std::shared_ptr<const sketch::Facets> source;
    TextureBuffer triangles{GL_RGB32UI};
};

/// What facets need besides to show as a sheet: for each corner, its place in the picture and the facet across the
/// edge from it to the next, or -1.
struct FacetSheet {
    /// `topology` may be null.
    FacetSheet(std::shared_ptr<const sketch::Facets> facets, const Topology* topology, UploadCounts& uploads);
    [[nodiscard]] std::size_t bytes() const { return corners.buffer.bytes(); }

    std::shared_ptr<const sketch::Facets> source;
    TextureBuffer corners{GL_RGB32F};
};

}  // namespace toile::gl
