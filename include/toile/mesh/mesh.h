#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "toile/core/chunked_array.h"
#include "toile/core/math.h"

namespace toile {

using Index = std::uint32_t;
using Triangle = std::array<Index, 3>;

/// Convex polygons, anticlockwise from outside. Every shape of one template shares one Topology.
struct Topology {
    Index vertex_count = 0;
    std::vector<Index> face_starts{0};  ///< face f has the corners from face_starts[f] up to face_starts[f + 1]
    std::vector<Index> corner_vertices;
    std::vector<Vec2> corner_uvs;  ///< one for each corner, or none; v runs upwards, as in OBJ

    [[nodiscard]] Index face_count() const { return static_cast<Index>(face_starts.size() - 1); }
    [[nodiscard]] std::span<const Index> face(Index f) const {
        return std::span(corner_vertices).subspan(face_starts[f], face_starts[f + 1] - face_starts[f]);
    }
    [[nodiscard]] std::size_t triangle_count() const { return corner_vertices.size() - 2 * face_count(); }

    /// Raises `vertex_count` as far as the face needs.
    void add_face(std::span<const Index> vertices, std::span<const Vec2> uvs = {});

    static void fields(auto& self, auto&& field) {
        field(self.vertex_count, {.name = "vertex_count"});
        field(self.face_starts, {.name = "face_starts"});
        field(self.corner_vertices, {.name = "corner_vertices"});
        field(self.corner_uvs, {.name = "corner_uvs"});
    }
    void validate() const;
};

struct Mesh {
    std::shared_ptr<const Topology> topology;
    ChunkedArray<Vec3> positions;

    static void fields(auto& self, auto&& field) {
        field(self.topology, {.name = "topology"});
        field(self.positions, {.name = "positions"});
    }
    void validate() const;
};

/// A point that stays on a surface when the surface changes shape.
struct SurfacePoint {
    Index face = 0;
    Vec2 at = Vec2::Zero();  ///< from the first corner: towards the second, and towards the last

    static void fields(auto& self, auto&& field) {
        field(self.face, {.name = "face", .required = true});
        field(self.at, {.name = "at", .minimum = 0, .maximum = 1});
    }
};

/// Throws Error if the mesh has no such face.
[[nodiscard]] Vec3 position_of(const Mesh& mesh, const SurfacePoint& point);
/// The corner of the point's face that is nearest to it.
[[nodiscard]] Index nearest_corner(const Topology& topology, const SurfacePoint& point);

/// Each polygon as a fan about its first corner, in the order of the faces.
[[nodiscard]] std::vector<Triangle> triangulate(const Topology& topology);

/// Unit normals, weighted by area; +Y at a vertex that has no area around it.
[[nodiscard]] std::vector<Vec3> vertex_normals(const Topology& topology, std::span<const Vec3> positions);

/// The volume inside a closed surface, triangulated as `triangulate` does.
[[nodiscard]] double enclosed_volume(const Topology& topology, std::span<const Vec3> positions);

[[nodiscard]] Box bounds(std::span<const Vec3> positions);

/// A topology with its UV seams split, as graphics cards and glTF need it.
struct SplitTopology {
    std::vector<Index> source;  ///< each split vertex's vertex in the mesh; the first `vertex_count` are themselves
    std::vector<Vec2> uvs;      ///< one for each split vertex, or none
    std::vector<Triangle> triangles;
};

[[nodiscard]] SplitTopology split_seams(const Topology& topology);

}  // namespace toile
