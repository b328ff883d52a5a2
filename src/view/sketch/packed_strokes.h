#pragma once

#include "toile/sketch/drawing.h"
#include "toile/sketch/strips.h"

namespace toile::gl {

/// What every vertex of a stroke has.
struct StrokeVertex {
    Vec2 at;                            ///< as a Spot has it
    std::array<std::int16_t, 2> reach;  ///< from the centre line to the edge, in the stroke's greatest widths
    std::uint32_t bits;  ///< from the lowest: the stroke (8), the opacity (8), whether it is of a region's rim, v (15)

    bool operator==(const StrokeVertex&) const = default;
};

/// What a vertex needs besides where it is not on the plane.
struct RaisedVertex {
    float height = 0;  ///< z, or on facets the facet
    /// Half of how its ribbon's normal differs from +Z, and its reach in z. On facets, the way out of the facet from a
    /// vertex on its edge.
    std::array<std::int16_t, 4> tilt{};

    bool operator==(const RaisedVertex&) const = default;
};

/// The variants of stroke.frag, in the order of `sketch::Medium`.
enum class StrokeShader : std::uint8_t { plain, pencil, marker, wash, brush };

/// A stroke's triangles at one level of detail.
struct StrokeLevel {
    std::uint32_t first_index = 0;  ///< in units of two bytes
    std::uint32_t index_count = 0;
    float error = INFINITY;  ///< metres by which its edge may be off
};

/// What is known of a stroke without its triangles.
struct StrokeRecord {
    Vec3 centre = Vec3::Zero();  ///< of its box, in the canvas's frame at rest
    Vec3 reach = Vec3::Zero();
    float widest = 0;
    std::uint32_t first_vertex = 0;
    std::array<StrokeLevel, 3> levels;  ///< from the finest
    StrokeShader shader = StrokeShader::plain;
    bool long_indices = false;  ///< of four bytes
    bool overlaps = false;
    bool flat = false;    ///< whether it lies in the plane z = 0
    bool covers = false;  ///< whether it is opaque all over
    bool fades = false;
    bool multiplies = false;
    bool is_region = false;

    [[nodiscard]] Box box() const { return {centre - reach, centre + reach}; }
};

/// Strokes of one chunk, as the card takes them.
struct PackedStrokes {
    /// The first is stroke `first` of the chunk.
    void start(std::size_t first);
    /// `facets` is null for the plane. With `coarsely`, a line on the plane also gets its coarser levels.
    void add(const sketch::StrokeView& stroke, const sketch::Strips& strips, const sketch::Strip& strip,
             const sketch::Facets* facets, bool coarsely);
    /// Adds a line on the plane with no more detail than keeps its edge within `error` metres, which is far quicker.
    /// Returns false, having added nothing, if that is too fine for it.
    [[nodiscard]] bool add_roughly(const sketch::StrokeView& stroke, float error);

    std::size_t first_stroke = 0;
    std::vector<StrokeVertex> vertices;
    std::vector<float> runs;             ///< u, for each vertex; none if no stroke has a texture
    std::vector<RaisedVertex> raised;    ///< for each vertex; none if all lie on the plane
    std::vector<std::uint16_t> indices;  ///< from each stroke's first vertex; a stroke has an even count of them
    std::vector<std::array<std::uint32_t, 2>> styles;
    std::vector<StrokeRecord> records;
};

/// The chunk's strokes from `first` on. Their edges may be off by `error` metres. Throws Error if it holds more than a
/// chunk may.
void pack_strokes(const sketch::Chunk& chunk, std::size_t first, const sketch::Facets* facets, float error,
                  PackedStrokes& packed);

}  // namespace toile::gl
