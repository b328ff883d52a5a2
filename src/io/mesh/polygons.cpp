#include "mesh/polygons.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace toile {
namespace {

/// The polygon as it is if a fan about its first corner covers it; else triangles, cut off one ear at a time.
std::vector<std::vector<Index>> fannable_pieces(std::span<const Index> face, std::span<const Vec3> positions) {
    std::vector<Index> left(face.size());
    std::iota(left.begin(), left.end(), 0);
    const auto area = [&](Index a, Index b, Index c) -> Vec3 {
        return (positions[face[b]] - positions[face[a]]).cross(positions[face[c]] - positions[face[a]]);
    };
    Vec3 normal = Vec3::Zero();
    for (Index k = 2; k < face.size(); ++k) {
        normal += area(0, k - 1, k);
    }
    const auto turns_left = [&](Index a, Index b, Index c) { return area(a, b, c).dot(normal) > 0; };
    // A quad stays whole, so that each pose of one model has the same faces.
    if (face.size() <= 4 ||
        std::none_of(left.begin() + 2, left.end(), [&](Index k) { return turns_left(0, k, k - 1); })) {
        return {left};
    }
    std::vector<std::vector<Index>> pieces;
    for (std::size_t at = 0, tried = 0; left.size() > 3 && tried < left.size(); ++tried, ++at) {
        const std::size_t tip = (at + 1) % left.size();
        const Index a = left[at % left.size()];
        const Index b = left[tip];
        const Index c = left[(at + 2) % left.size()];
        const auto inside = [&](Index k) {
            return k != a && k != b && k != c && !turns_left(b, a, k) && !turns_left(c, b, k) && !turns_left(a, c, k);
        };
        if (turns_left(a, b, c) && std::ranges::none_of(left, inside)) {
            pieces.push_back({a, b, c});
            left.erase(left.begin() + static_cast<std::ptrdiff_t>(tip));
            tried = 0;
        }
    }
    pieces.push_back(left);
    return pieces;
}

/// Whether each part's vertices are a run of the file's that no other part reaches into.
bool parts_lie_apart(const Polygons& polygons) {
    std::vector<std::pair<Index, Index>> runs(polygons.parts.size(), {polygons.positions.size(), 0});
    for (Index f = 0; f < polygons.faces.face_count(); ++f) {
        auto& [first, last] = runs[polygons.face_parts[f]];
        first = std::min(first, std::ranges::min(polygons.faces.face(f)));
        last = std::max(last, std::ranges::max(polygons.faces.face(f)));
    }
    std::ranges::sort(runs);
    return std::ranges::adjacent_find(runs, [](const auto& a, const auto& b) { return a.second >= b.first; }) ==
           runs.end();
}

struct Piece {
    Polygons::Part part;
    std::vector<Index> faces;
    std::vector<Index> vertices;
};

std::vector<Piece> divide(const Polygons& polygons) {
    const bool by_group = parts_lie_apart(polygons);
    std::map<int, Piece> keyed;
    for (Index f = 0; f < polygons.faces.face_count(); ++f) {
        const Polygons::Part& part = polygons.parts[polygons.face_parts[f]];
        Piece& piece = keyed[by_group ? static_cast<int>(polygons.face_parts[f]) : part.material];
        piece.part = {by_group ? part.group : "", part.material};
        piece.faces.push_back(f);
        std::ranges::copy(polygons.faces.face(f), std::back_inserter(piece.vertices));
    }
    std::vector<Piece> pieces;
    pieces.reserve(keyed.size());
    for (auto& [key, piece] : keyed) {
        pieces.push_back(std::move(piece));
    }
    std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return std::ranges::min(piece.vertices); });

    // A vertex that no face uses goes with the one before it.
    std::vector<int> owners(polygons.positions.size(), -1);
    for (int p = 0; p < std::ssize(pieces); ++p) {
        for (const Index v : pieces[p].vertices) {
            owners[v] = p;
        }
    }
    for (Index v = 0; v < owners.size() && !pieces.empty(); ++v) {
        if (owners[v] < 0) {
            owners[v] = v == 0 ? 0 : owners[v - 1];
            pieces[owners[v]].vertices.push_back(v);
        }
    }
    for (Piece& piece : pieces) {
        std::ranges::sort(piece.vertices);
        piece.vertices.erase(std::ranges::unique(piece.vertices).begin(), piece.vertices.end());
    }
    return pieces;
}

template <class T>
ChunkedArray<T> picked(const std::vector<T>& items, std::span<const Index> vertices) {
    std::vector<T> some(items.empty() ? 0 : vertices.size());
    for (std::size_t v = 0; v < some.size(); ++v) {
        some[v] = items[vertices[v]];
    }
    return ChunkedArray<T>(some);
}

Surface surface_of(const Piece& piece, const Polygons& polygons) {
    Topology topology{.vertex_count = static_cast<Index>(piece.vertices.size())};
    for (const Index f : piece.faces) {
        const auto face = polygons.faces.face(f);
        for (const std::vector<Index>& corners : fannable_pieces(face, polygons.positions)) {
            std::vector<Index> vertices;
            std::vector<Vec2> uvs;
            for (const Index k : corners) {
                vertices.push_back(std::ranges::lower_bound(piece.vertices, face[k]) - piece.vertices.begin());
                if (!polygons.faces.corner_uvs.empty()) {
                    uvs.push_back(polygons.faces.corner_uvs[polygons.faces.face_starts[f] + k]);
                }
            }
            topology.add_face(vertices, uvs);
        }
    }
    Surface surface{
        .mesh = {std::make_shared<const Topology>(std::move(topology)), picked(polygons.positions, piece.vertices)},
        .normals = picked(polygons.normals, piece.vertices),
        .colours = picked(polygons.colours, piece.vertices)};
    if (piece.part.material >= 0) {
        surface.material = polygons.materials[piece.part.material];
    } else if (!polygons.colours.empty()) {
        surface.material.colour = Vec3::Ones();
    }
    surface.material.two_sided = true;  // these formats promise no winding
    surface.name = piece.part.group.empty() ? surface.material.name : piece.part.group;
    return surface;
}

}  // namespace

std::vector<Surface> surfaces_of(const Polygons& polygons, const std::string& name) {
    std::vector<Surface> surfaces;
    std::map<std::string, int> uses;
    for (const Piece& piece : divide(polygons)) {
        Surface& surface = surfaces.emplace_back(surface_of(piece, polygons));
        surface.name = surface.name.empty() ? name : surface.name;
        if (const int use = ++uses[surface.name]; use > 1) {
            surface.name += fmt::format(" {}", use);
        }
    }
    return surfaces;
}

}  // namespace toile
