#pragma once

#include "toile/core/camera.h"
#include "toile/sketch/drawing.h"
#include "toile/sketch/facets.h"

namespace toile::sketch {

/// An `upright` billboard turns about its own Y axis alone.
enum class Billboard { none, upright, full };

constexpr auto enum_names(Billboard /*tag*/) {
    return std::array{"none", "upright", "full"};
}

/// How a canvas shows, apart from its strokes.
struct Look {
    float opacity = 1;
    bool one_sided = false;
    Billboard billboard = Billboard::none;
    Fade fade;
    Vec4 paper = Vec4(1, 1, 1, 0);
    std::shared_ptr<const Texture> texture;
    Vec2 size{2, 2};

    static void fields(auto& self, auto&& field) {
        field(self.opacity, {.name = "opacity", .help = "From 0 to 1", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.one_sided, {.name = "one_sided", .help = "Whether it is unseen from behind"});
        field(self.billboard, {.name = "billboard", .help = "Whether a plane turns to face the eye"});
        field(self.fade, {.name = "fade", .help = "How its opacity depends on the view"});
        field(self.paper, {.name = "paper",
                           .help = "The sRGB colour and opacity of the sheet under the strokes",
                           .minimum = 0,
                           .maximum = 1,
                           .keyable = true});
        field(self.texture, {.name = "texture", .help = "A picture on that sheet, times its colour and opacity"});
        field(self.size, {.name = "size",
                          .help = "Of a plane's sheet, about its origin; strokes may lie beyond it",
                          .quantity = Quantity::length,
                          .minimum = 1e-4,
                          .maximum = 1e5,
                          .keyable = true});
    }
};

struct ShownLayer {
    StrokeList strokes;
    float opacity = 1;
    std::optional<Vec3> tint;  ///< an onion skin's sRGB colour, in place of the strokes' own
    std::vector<Cel> views;    ///< for a layer of views, in place of `strokes`
};

/// What there is to see of a canvas at one moment, from any side.
struct Shown {
    Look look;
    std::vector<ShownLayer> layers;  ///< the visible ones, from the lowest
    std::vector<std::shared_ptr<const Texture>> textures;
    Mesh mesh;                            ///< of `rest`, with the sheet's texture coordinates
    std::shared_ptr<const Facets> rest;   ///< on which the strips are cut; null for a plane
    std::shared_ptr<const Facets> posed;  ///< where those facets are now: `rest` itself unless they follow a skin
    bool on_skin = false;                 ///< whether the facets are a drawable's, which must not hide the strokes
};

/// One layer as one eye sees it.
struct SeenLayer {
    StrokeList strokes;
    Affine world_from_layer;
    float opacity = 1;  ///< of the canvas and the layer, faded; a stroke's own fade is left to whoever draws it
    std::optional<Vec3> tint;
};

struct SeenCanvas {
    Affine world_from_canvas;  ///< a billboard's is turned
    float opacity = 1;         ///< of the sheet; 0 for a one-sided plane from behind
    std::vector<SeenLayer> layers;
};

/// A canvas's frame, turned about its origin to face the eye. A layer of views turns as a `full` billboard does.
[[nodiscard]] Affine turned_to_eye(const Affine& world_from_canvas, Billboard billboard, const Camera& camera);

/// The direction from a canvas's origin to the eye, in its frame before any turn: what `Cel::seen_from` holds.
[[nodiscard]] Vec3 direction_to_eye(const Affine& world_from_canvas, const Camera& camera);

/// Turns billboards, fades, and makes the in-between of each layer of views. Other layers keep their chunks.
[[nodiscard]] SeenCanvas seen_by(const Shown& shown, const Affine& world_from_canvas, const Camera& camera);

/// The box around the strokes, with their widths, and around the sheet if it shows; in the canvas's frame. For strokes
/// on facets it is the facets' box. It reads a chunk only the first time that it meets it, as `check_strokes` does.
[[nodiscard]] Box shown_bounds(const Shown& shown);

/// Throws Error if a stroke names a texture that the drawing lacks, or does not lie on a canvas of so many facets.
/// A plane has 0.
void check_strokes(const Drawing& drawing, std::size_t facet_count);

}  // namespace toile::sketch
