#include "toile/mesh/mesh.h"

#include <fmt/format.h>

#include <numeric>

#include "toile/core/error.h"

namespace toile {
namespace {

/// How much each corner of a face counts at a point: bilinear on a quad, else linear over the first corner's edges.
std::array<std::pair<Index, float>, 4> corner_shares(const Topology& topology, const SurfacePoint& point) {
    if (point.face >= topology.face_count()) {
        throw Error(fmt::format("there is no face {}: the mesh has {}", point.face, topology.face_count()));
    }
    const auto face = topology.face(point.face);
    const float u = point.at.x();
    const float v = point.at.y();
    const float across = face.size() == 4 ? u * v : 0;
    return {{{face[0], 1 - u - v + across}, {face[1], u - across}, {face[2], across}, {face.back(), v - across}}};
}

}  // namespace

void Topology::add_face(std::span<const Index> vertices, std::span<const Vec2> uvs) {
    TOILE_ASSERT(vertices.size() >= 3 && (uvs.empty() || uvs.size() == vertices.size()));
    corner_vertices.insert(corner_vertices.end(), vertices.begin(), vertices.end());
    corner_uvs.insert(corner_uvs.end(), uvs.begin(), uvs.end());
    face_starts.push_back(static_cast<Index>(corner_vertices.size()));
    vertex_count = std::max(vertex_count, std::ranges::max(vertices) + 1);
}

void Topology::validate() const {
    const auto too_few_corners = [](std::uint64_t start, std::uint64_t end) { return end < start + 3; };
    if (face_starts.empty() || face_starts.front() != 0 || face_starts.back() != corner_vertices.size() ||
        std::ranges::adjacent_find(face_starts, too_few_corners) != face_starts.end()) {
        throw Error("the faces do not match the corners");
    }
    if (std::ranges::any_of(corner_vertices, [&](Index vertex) { return vertex >= vertex_count; })) {
        throw Error("a face names a vertex that the mesh does not have");
    }
    if (!corner_uvs.empty() && corner_uvs.size() != corner_vertices.size()) {
        throw Error("the texture coordinates do not match the corners");
    }
}

void Mesh::validate() const {
    if (!topology || topology->vertex_count != positions.size()) {
        throw Error("the positions do not match the faces");
    }
    for (const auto& chunk : positions.chunks()) {
        if (!std::ranges::all_of(*chunk, [](const Vec3& position) { return position.allFinite(); })) {
            throw Error("a position is not a number");
        }
    }
}

Vec3 position_of(const Mesh& mesh, const SurfacePoint& point) {
    Vec3 position = Vec3::Zero();
    for (const auto& [vertex, share] : corner_shares(*mesh.topology, point)) {
        position += share * mesh.positions[vertex];
    }
    return position;
}

Index nearest_corner(const Topology& topology, const SurfacePoint& point) {
    return std::ranges::max(corner_shares(topology, point), {}, &std::pair<Index, float>::second).first;
}

std::vector<Triangle> triangulate(const Topology& topology) {
    std::vector<Triangle> triangles;
    triangles.reserve(topology.triangle_count());
    for (Index f = 0; f < topology.face_count(); ++f) {
        const auto face = topology.face(f);
        for (std::size_t c = 2; c < face.size(); ++c) {
            triangles.push_back({face[0], face[c - 1], face[c]});
        }
    }
    return triangles;
}

std::vector<Vec3> vertex_normals(const Topology& topology, std::span<const Vec3> positions) {
    std::vector<Vec3> normals(positions.size(), Vec3::Zero());
    for (Index f = 0; f < topology.face_count(); ++f) {
        const auto face = topology.face(f);
        Vec3 area = Vec3::Zero();
        for (std::size_t c = 2; c < face.size(); ++c) {
            area += (positions[face[c - 1]] - positions[face[0]]).cross(positions[face[c]] - positions[face[0]]);
        }
        for (const Index vertex : face) {
            normals[vertex] += area;
        }
    }
    for (Vec3& normal : normals) {
        const float length = normal.norm();
        normal = length > 1e-18F ? Vec3(normal / length) : Vec3::UnitY();
    }
    return normals;
}

double enclosed_volume(const Topology& topology, std::span<const Vec3> positions) {
    double sum = 0;
    for (Index f = 0; f < topology.face_count(); ++f) {
        const auto face = topology.face(f);
        const Vec3& first = positions[face[0]];
        for (std::size_t c = 2; c < face.size(); ++c) {
            sum += first.dot((positions[face[c - 1]] - first).cross(positions[face[c]] - first));
        }
    }
    return sum / 6;
}

Box bounds(std::span<const Vec3> positions) {
    Box box;
    for (const Vec3& position : positions) {
        box.extend(position);
    }
    return box;
}

SplitTopology split_seams(const Topology& topology) {
    SplitTopology split;
    split.source.resize(topology.vertex_count);
    std::iota(split.source.begin(), split.source.end(), 0);
    if (topology.corner_uvs.empty()) {
        split.triangles = triangulate(topology);
        return split;
    }
    // The copies of one vertex form a chain, which `end` closes.
    constexpr Index unused = ~Index{0};
    constexpr Index end = unused - 1;
    std::vector<Index> next(topology.vertex_count, unused);
    split.uvs.assign(topology.vertex_count, Vec2::Zero());
    Topology apart{.face_starts = topology.face_starts, .corner_vertices = topology.corner_vertices};
    for (std::size_t c = 0; c < apart.corner_vertices.size(); ++c) {
        Index& copy = apart.corner_vertices[c];
        const Vec2& uv = topology.corner_uvs[c];
        if (next[copy] == unused) {
            next[copy] = end;
            split.uvs[copy] = uv;
        }
        while (split.uvs[copy] != uv && next[copy] != end) {
            copy = next[copy];
        }
        if (split.uvs[copy] != uv) {
            copy = next[copy] = static_cast<Index>(split.source.size());
            next.push_back(end);
            split.source.push_back(topology.corner_vertices[c]);
            split.uvs.push_back(uv);
        }
    }
    split.triangles = triangulate(apart);
    return split;
}

}  // namespace toile
