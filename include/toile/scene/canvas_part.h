#pragma once

#include "toile/scene/scene.h"
#include "toile/sketch/projection.h"
#include "toile/sketch/shown.h"

namespace toile {

/// Where the vertices of a canvas on a garment lie on its pattern, by which they find their places on a new mesh.
struct PatternPlaces {
    std::vector<std::string> names;  ///< of the pieces
    std::vector<Index> pieces;       ///< for each vertex
    std::vector<Vec2> places;        ///< for each vertex, from 0 to 1 across its piece's box

    static void fields(auto& self, auto&& field) {
        field(self.names, {.name = "names"});
        field(self.pieces, {.name = "pieces"});
        field(self.places, {.name = "places"});
    }
    void validate() const;
};

/// Strokes that are keyed together, such as a car's wheel. They are stored as they were drawn, and shown as this says.
struct StrokeSet {
    std::string name;
    std::vector<sketch::StrokeId> strokes;  ///< in rising order; the drawing may no longer have some
    Vec2 pivot = Vec2::Zero();
    Vec2 offset = Vec2::Zero();
    float turn = 0;
    Vec2 scale = Vec2::Ones();
    float opacity = 1;
    float drawn = 1;
    Vec4 tint = Vec4::Zero();

    static void fields(auto& self, auto&& field) {
        constexpr Quantity length = Quantity::length;
        field(self.name, {.name = "name", .help = "No two on a canvas share one", .required = true});
        field(self.strokes, {.name = "strokes"});
        field(self.pivot, {.name = "pivot", .help = "What they turn and scale about", .quantity = length});
        field(self.offset, {.name = "offset", .help = "How far they are moved", .quantity = length, .keyable = true});
        field(self.turn, {.name = "turn", .help = "Anticlockwise", .quantity = Quantity::angle, .keyable = true});
        field(self.scale, {.name = "scale", .help = "Across and up", .minimum = -1e3, .maximum = 1e3, .keyable = true});
        field(self.opacity, {.name = "opacity", .help = "From 0 to 1", .minimum = 0, .maximum = 1, .keyable = true});
        field(self.drawn, {.name = "drawn",
                           .help = "How much of them the pen has drawn yet",
                           .minimum = 0,
                           .maximum = 1,
                           .keyable = true});
        field(self.tint, {.name = "tint",
                          .help = "An sRGB colour, and how far they take it on",
                          .minimum = 0,
                          .maximum = 1,
                          .keyable = true});
    }
    void validate() const;
};

/// A sheet in space and what is drawn on it. With no mesh it is the unbounded plane z = 0 of its object, facing +Z.
struct CanvasPart final : Part {
    sketch::Drawing drawing;
    sketch::Look look;
    std::shared_ptr<const Mesh> mesh;  ///< its facets; on a host, that one's surface as it was when the canvas was made
    ObjectId host = 0;                 ///< a body, character, garment or cloth whose surface the facets follow
    std::shared_ptr<const PatternPlaces> pattern;
    std::vector<StrokeSet> sets;

    static void fields(auto& self, auto&& field) {
        field(self.drawing, {.name = "drawing", .help = "Its layers and their strokes"});
        field(self.look, {.name = "look", .help = "How it shows"});
        field(self.mesh, {.name = "mesh", .help = "Its facets; a plane has none"});
        field(self.host, {.name = "host", .help = "The id of the object on whose surface it lies; 0 for none"});
        field(self.pattern, {.name = "pattern", .help = "Where its mesh lies on the pattern of that host"});
        field(self.sets, {.name = "sets", .help = "The strokes that take keys"});
    }
    void validate() const;

    /// Sets `host`, `mesh` and `pattern`. The canvas is then seen in its host's frame, whatever its own transform.
    /// Throws Error if the object is of no kind to be drawn on, or has no surface yet.
    void lay_on(const Scene& scene, ObjectId object);

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override;
    void renumber(const std::function<ObjectId(ObjectId)>& new_id) { host = host != 0 ? new_id(host) : 0; }
    void check(const Scene& scene) const override;
    [[nodiscard]] double duration(const Scene& scene) const override;
    void evaluate(const Placement& placement, Frame& frame) const override;
};

/// Holds canvases, or anything else, that move together: they have it as their parent.
struct GroupPart final : Part {
    static void fields(auto& /*self*/, auto&& /*field*/) {}

    [[nodiscard]] const Kind& kind() const override;
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

/// The facets of a canvas's mesh, at the same address for as long as that mesh lives. Null for a plane.
[[nodiscard]] std::shared_ptr<const sketch::Facets> rest_facets(const CanvasPart& canvas);

/// Lays the frame's canvases on their hosts as it shows those. `evaluate` ends with this; call it again after a change
/// to a host's drawables.
void follow_hosts(const Scene& scene, Frame& frame);

/// The frame of the timeline in which a time falls; 0 for no time.
[[nodiscard]] int frame_at(const Scene& scene, std::optional<double> time);

/// Null if the frame does not show it.
[[nodiscard]] const PlacedCanvas* find_canvas(const Frame& frame, ObjectId canvas);

/// A canvas as a pen finds it through a camera: posed, and turned if it or that layer faces the eye.
[[nodiscard]] sketch::Support support_of(const PlacedCanvas& placed, const Camera& camera,
                                         sketch::LayerKind layer = sketch::LayerKind::still);

/// The cel of a layer of frames that shows at a frame; nothing in a gap. For a still layer, its only one.
[[nodiscard]] std::optional<std::size_t> cel_at(const sketch::Layer& layer, int frame);

}  // namespace toile
