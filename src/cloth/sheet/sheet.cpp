#include <fmt/format.h>

#include <numeric>

#include "sheet/draft.h"
#include "toile/core/error.h"

namespace toile {
namespace {

using Eigen::Vector3d;
using sheet::Draft;
using sheet::Facet;
using Flat = std::array<Vec2, 3>;

Draft draft_of(const Mesh& mesh, const Affine& world_from_mesh) {
    Draft draft{.positions = mesh.positions.to_vector(), .joined_to = std::vector<Index>(mesh.positions.size())};
    std::iota(draft.joined_to.begin(), draft.joined_to.end(), 0);
    for (std::size_t v = 0; v < draft.positions.size(); ++v) {
        draft.positions[v] = world_from_mesh * draft.positions[v];
        if (!draft.positions[v].allFinite()) {
            throw Error(fmt::format("vertex {} has no finite position", v));
        }
    }
    mesh.validate();
    const Topology& topology = *mesh.topology;
    // A sheet has two triangles for each vertex, and four if it was saved with both its sides.
    sheet::check_vertex_count(static_cast<double>(topology.triangle_count()) / 4);
    draft.facets.reserve(topology.triangle_count());
    for (Index f = 0; f < topology.face_count(); ++f) {
        const Index first = topology.face_starts[f];
        for (Index last = first + 2; last < topology.face_starts[f + 1]; ++last) {
            Facet& facet = draft.facets.emplace_back(Facet{.face = f});
            for (Index k = 0; const Index corner : {first, last - 1, last}) {
                if (!topology.corner_uvs.empty()) {
                    facet.uvs[k] = topology.corner_uvs[corner];
                }
                facet.corners[k++] = topology.corner_vertices[corner];
            }
            if (!(facet.uvs[0] + facet.uvs[1] + facet.uvs[2]).allFinite()) {
                throw Error(fmt::format("face {} has UVs that are not finite", f));
            }
        }
    }
    return draft;
}

/// The way of the warp, and the way that it takes where the cloth faces that.
std::array<Vector3d, 2> grains_of(const Vec3& grain, const Affine& world_from_mesh) {
    if (!grain.allFinite() || grain.isZero(0)) {
        throw Error("the grain needs a direction");
    }
    Eigen::Index largest = 0;
    grain.cwiseAbs().maxCoeff(&largest);
    const auto in_world = [&](const Vec3& way) { return (world_from_mesh.linear() * way).cast<double>().normalized(); };
    return {in_world(grain), in_world(-Vec3::Unit((largest + 1) % 3))};
}

Flat own_shape(const Draft& draft, const Triangle& corners, const std::array<Vector3d, 2>& grains) {
    const Vector3d normal = draft.area(corners).normalized();
    // Within 20° of the normal, a ripple would swing the grain's shadow right round.
    const Vector3d weft = grains[std::abs(grains[0].dot(normal)) < 0.94 ? 0 : 1].cross(normal).normalized();
    const Vector3d warp = normal.cross(weft);
    Flat flat;
    for (Index k = 0; k < 3; ++k) {
        const Vector3d offset = draft.at(corners[k]) - draft.at(corners[0]);
        flat[k] = Vec2(offset.dot(weft), offset.dot(warp));
    }
    return flat;
}

double twice_area(const Flat& flat) {
    const Eigen::Vector2d u = (flat[1] - flat[0]).cast<double>();
    const Eigen::Vector2d v = (flat[2] - flat[0]).cast<double>();
    return u.x() * v.y() - u.y() * v.x();
}

/// Gives each triangle the shape of its UVs. Those that have next to no area there keep their own.
void cut_from_uvs(Draft& draft, std::vector<ClothTriangle>& triangles) {
    double area = 0;
    double uv_area = 0;
    for (Index t = 0; t < triangles.size(); ++t) {
        if (const double uv = std::abs(twice_area(draft.facets[t].uvs)); uv > 0) {
            area += twice_area(triangles[t].flat);
            uv_area += uv;
        }
    }
    if (uv_area == 0 || !std::isfinite(uv_area)) {
        throw Error("the mesh has no UVs that it could be cut from");
    }
    const double scale = std::sqrt(area / uv_area);
    std::vector<Index> kept;
    for (Index t = 0; t < triangles.size(); ++t) {
        const Flat& uvs = draft.facets[t].uvs;
        const double cut = scale * scale * twice_area(uvs);
        if (std::abs(cut) < 0.01 * twice_area(triangles[t].flat)) {
            kept.push_back(draft.facets[t].face);
            continue;
        }
        const Vec2 mirror(cut < 0 ? -scale : scale, scale);
        triangles[t].flat = {Vec2::Zero(), (uvs[1] - uvs[0]).cwiseProduct(mirror),
                             (uvs[2] - uvs[0]).cwiseProduct(mirror)};
    }
    draft.note("triangles with no area in the UVs, cut to their own shape", "face", kept);
}

/// Leaves out the vertices that no triangle uses.
void number_vertices(Draft& draft, ClothSheet& made) {
    std::vector<Index> places(draft.positions.size(), sheet::none);
    for (const Facet& facet : draft.facets) {
        places[facet.corners[0]] = places[facet.corners[1]] = places[facet.corners[2]] = 0;
    }
    for (Index v = 0; v < places.size(); ++v) {
        if (places[v] != sheet::none) {
            places[v] = static_cast<Index>(made.cloth.positions.size());
            made.cloth.positions.push_back(draft.positions[v]);
        }
    }
    for (ClothTriangle& triangle : made.cloth.triangles) {
        for (Index& corner : triangle.corners) {
            corner = places[corner];
        }
    }
    std::vector<Index> loose;
    made.vertex_of.resize(draft.joined_to.size());
    for (Index v = 0; v < draft.joined_to.size(); ++v) {
        made.vertex_of[v] = places[draft.joined_to[v]];
        if (made.vertex_of[v] == sheet::none) {
            loose.push_back(v);
        }
    }
    draft.note("loose vertices, dropped", "vertex", loose);
}

void name_misfits(Draft& draft, const Cloth& cloth) {
    std::vector<Index> thin;
    std::vector<Index> strained;
    const std::vector<Strain> all = strains(cloth, cloth.positions);
    for (Index t = 0; t < all.size(); ++t) {
        if (draft.plumpness(draft.facets[t].corners) < 0.02) {
            thin.push_back(draft.facets[t].face);
        }
        if (std::max(all[t].warp, all[t].weft) > cloth.fabrics[0].strain_limit) {
            strained.push_back(draft.facets[t].face);
        }
    }
    draft.note("long thin triangles, which fold badly unless long edges are split", "face", thin);
    draft.note("triangles that start stretched past the fabric's limit, and will shrink to their UVs", "face",
               strained);
}

}  // namespace

ClothSheet make_sheet(const Mesh& mesh, const Fabric& fabric, const SheetOptions& options,
                      const Affine& world_from_mesh) {
    Draft draft = draft_of(mesh, world_from_mesh);
    const std::array<Vector3d, 2> grains = grains_of(options.grain, world_from_mesh);
    sheet::mend(draft);
    if (draft.facets.empty()) {
        throw Error("the mesh has no face with an area, so it cannot be cloth");
    }
    if (options.longest_edge > 0) {
        sheet::split_long_edges(draft, options.longest_edge);
    }

    ClothSheet made{.cloth = {.fabrics = {fabric}}};
    made.cloth.triangles.reserve(draft.facets.size());
    made.face_of.reserve(draft.facets.size());
    for (const Facet& facet : draft.facets) {
        made.cloth.triangles.push_back({facet.corners, own_shape(draft, facet.corners, grains)});
        made.face_of.push_back(facet.face);
        if (!mesh.topology->corner_uvs.empty()) {
            made.corner_uvs.insert(made.corner_uvs.end(), facet.uvs.begin(), facet.uvs.end());
        }
    }
    if (options.cut_from_uvs) {
        cut_from_uvs(draft, made.cloth.triangles);
    }
    number_vertices(draft, made);
    name_misfits(draft, made.cloth);
    if (options.keep_curves) {
        made.cloth.rest_shape = made.cloth.positions;
    }
    made.notes = std::move(draft.notes);
    return made;
}

Index add_piece(Cloth& cloth, const Cloth& piece) {
    const auto first = static_cast<Index>(cloth.positions.size());
    sheet::check_vertex_count(static_cast<double>(first + piece.positions.size()));
    if (!cloth.rest_shape.empty() || !piece.rest_shape.empty()) {
        cloth.rest_shape.resize(first, Vec3::Zero());
        cloth.rest_shape.insert(cloth.rest_shape.end(), piece.rest_shape.begin(), piece.rest_shape.end());
        cloth.rest_shape.resize(first + piece.positions.size(), Vec3::Zero());
    }
    cloth.positions.insert(cloth.positions.end(), piece.positions.begin(), piece.positions.end());
    for (const auto& [corners, flat, fabric, layer] : piece.triangles) {
        cloth.triangles.push_back({{first + corners[0], first + corners[1], first + corners[2]},
                                   flat,
                                   fabric + static_cast<Index>(cloth.fabrics.size()),
                                   layer});
    }
    cloth.fabrics.insert(cloth.fabrics.end(), piece.fabrics.begin(), piece.fabrics.end());
    for (const auto& [from, to] : piece.stitches) {
        cloth.stitches.push_back({first + from, first + to});
    }
    for (const auto& [from, to, length, stiffness] : piece.elastics) {
        cloth.elastics.push_back({first + from, first + to, length, stiffness});
    }
    for (const auto& [from, to, angle] : piece.creases) {
        cloth.creases.push_back({first + from, first + to, angle});
    }
    return first;
}

std::vector<Triangle> triangles_of(const Cloth& cloth) {
    std::vector<Triangle> triangles(cloth.triangles.size());
    std::ranges::transform(cloth.triangles, triangles.begin(), &ClothTriangle::corners);
    return triangles;
}

Topology topology_of(const ClothSheet& sheet) {
    Topology topology;
    for (const ClothTriangle& triangle : sheet.cloth.triangles) {
        topology.add_face(triangle.corners);
    }
    topology.corner_uvs = sheet.corner_uvs.empty() ? flat_layout(sheet.cloth) : sheet.corner_uvs;
    return topology;
}

}  // namespace toile
