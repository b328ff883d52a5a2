#pragma once

#include "gpu_texture.h"
#include "sketch/gpu_facets.h"
#include "sketch/gpu_strokes.h"
#include "sketch/grain.h"
#include "sketch/lens.h"
#include "sketch/reference.h"

namespace toile::gl {

/// One of the things that lie on each other on a canvas, as one eye sees it, with all that it needs on the card.
struct Coat {
    enum class Of { sheet, grid, strokes, cut_lines };

    /// Around what lies in its plane z = 0, or around the rest.
    [[nodiscard]] Box box(bool flat) const;
    /// The greatest length in the world of a unit length on it.
    [[nodiscard]] float scale() const {
        return world_from_coat.linear().leftCols(facets ? 3 : 2).colwise().norm().maxCoeff();
    }
    /// Whether the boxes of its strokes' records say where they are now.
    [[nodiscard]] bool is_at_rest() const { return posed == rest; }

    ObjectId object = 0;
    Of of = Of::strokes;
    int layer = 0;  ///< an index into `Shown::layers`
    Affine world_from_coat = Affine::Identity();
    float opacity = 1;
    Vec4 colour = Vec4::Zero();  ///< of strokes, the tint and how much it counts

    // Null on a plane.
    std::shared_ptr<const FacetCorners> facets;
    std::shared_ptr<const FacetPlaces> rest;
    std::shared_ptr<const FacetPlaces> posed;
    std::shared_ptr<const FacetSheet> sheet;
    bool one_sided = false;
    bool on_skin = false;

    std::vector<std::shared_ptr<const GpuStrokes>> chunks;
    std::vector<std::shared_ptr<const BrushMask>> brushes;

    Box extent;  ///< of what is no stroke
    std::shared_ptr<const GpuTexture> picture;
    Vec4 grid = Vec4::Zero();  ///< as in sheet.frag
    std::vector<Vec3> ends;    ///< two for each cut line
};

/// Makes coats, and sends what the card lacks of them.
class CoatMaker {
public:
    /// In the order of the canvases, each from its lowest. Every canvas has a coat of strokes, if only an empty one.
    [[nodiscard]] std::vector<Coat> coats_of(std::span<const PlacedCanvas> canvases, const Lens& lens, ObjectId ruled,
                                             UploadCounts& uploads);
    void lay_on(Coat& coat, const std::shared_ptr<const sketch::Facets>& rest,
                const std::shared_ptr<const sketch::Facets>& posed, UploadCounts& uploads);
    /// A coat on facets as a sheet that hides all that is behind them.
    [[nodiscard]] Coat opaque_sheet(const Coat& on, UploadCounts& uploads);

    /// Frees what no coat holds, but for `spare` bytes of strokes. Returns the bytes of the rest.
    std::size_t sweep(std::size_t spare);

private:
    [[nodiscard]] Coat sheet_of(Coat coat, const sketch::Shown& shown, UploadCounts& uploads);

    StrokeCache strokes_;
    TextureCache pictures_;
    SharedResources<const toile::Texture*, BrushMask> brushes_;
    SharedResources<const sketch::Facets*, FacetPlaces> places_;
    SharedResources<const sketch::Facets*, FacetCorners> corners_;
    SharedResources<std::pair<const sketch::Facets*, const Topology*>, FacetSheet> sheets_;
};

}  // namespace toile::gl
