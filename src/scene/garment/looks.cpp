#include "garment/looks.h"

#include <algorithm>
#include <map>
#include <utility>

#include "garment/memo.h"

namespace toile {
namespace {

Material plain_material(const Fabric& fabric) {
    return {.name = fabric.name, .colour = linear_from_srgb(fabric.colour), .roughness = 0.9F, .two_sided = true};
}

/// The size of one repeat of a piece's print.
Vec2 repeat_of(const PatternPiece& piece) {
    const Image picture = decode_image(piece.texture->encoded.view());
    return piece.texture_width * Vec2(1, static_cast<float>(picture.height) / static_cast<float>(picture.width));
}

std::vector<std::array<Index, 4>> folds_of(const SewnGarment& garment) {
    std::map<std::pair<Index, Index>, Index> left_of;
    for (std::size_t t = 0; t < garment.triangles.size() && !garment.creases.empty(); ++t) {
        const auto& [a, b, c] = garment.triangles[t].corners;
        left_of.insert({{{a, b}, c}, {{b, c}, a}, {{c, a}, b}});
    }
    std::vector<std::array<Index, 4>> folds;
    for (const auto& [from, to, angle] : garment.creases) {
        if (left_of.contains({from, to}) && left_of.contains({to, from})) {
            folds.push_back({from, to, left_of.at({from, to}), left_of.at({to, from})});
        }
    }
    return folds;
}

/// The faces about a sharp fold all but cancel, and what is left points anywhere. It is shaded as a rolled edge.
std::vector<Vec3> shading_normals(const GarmentLooks& looks, const Surface& mesh) {
    std::vector<Vec3> normals = bind_normals(mesh);
    const ChunkedArray<Vec3>& at = mesh.mesh.positions;
    std::map<Index, Vec3> rolled;
    for (const auto& [from, to, left, right] : looks.folds) {
        const Vec3 edge = at[to] - at[from];
        const Vec3 halfway =
            edge.cross(at[left] - at[from]).normalized() - edge.cross(at[right] - at[from]).normalized();
        for (const Index end : {from, to}) {
            rolled.try_emplace(end, Vec3::Zero()).first->second += halfway.normalized();
        }
    }
    for (const auto& [vertex, sum] : rolled) {
        normals[vertex] = sum.isZero(1e-3F) ? normals[vertex] : sum.normalized();
    }
    return normals;
}

GarmentLooks make_looks(const Drape& drape, const MeshLook* mesh_look) {
    const SewnGarment& garment = *drape.garment;
    const std::vector<PatternPiece>& pieces = garment.pattern.pieces;
    if (mesh_look != nullptr && mesh_look->corner_uvs.size() != 3 * garment.triangles.size()) {
        mesh_look = nullptr;
    }
    GarmentLooks looks{.folds = folds_of(garment)};
    std::vector<std::size_t> surface_of;
    std::vector<std::optional<Vec2>> repeats(garment.fabrics.size());
    for (std::size_t p = 0; p < garment.fabrics.size(); ++p) {
        Material material = mesh_look != nullptr ? mesh_look->material : plain_material(garment.fabrics[p]);
        material.two_sided = true;
        if (p < pieces.size() && pieces[p].texture) {
            // A print has its own colours, which only a colour of the piece's own tints.
            material.colour = linear_from_srgb(pieces[p].colour.value_or(Vec3::Ones()));
            material.texture = pieces[p].texture;
            repeats[p] = repeat_of(pieces[p]);
        } else if (p < pieces.size()) {
            material.texture = stitch_texture();
        }
        const auto same = std::ranges::find_if(looks.surfaces, [&](const Surface& other) {
            return other.material.colour == material.colour && other.material.texture == material.texture;
        });
        surface_of.push_back(same - looks.surfaces.begin());
        if (same == looks.surfaces.end()) {
            looks.surfaces.push_back({.name = p < pieces.size() ? pieces[p].name : "garment", .material = material});
        }
    }

    std::vector<Vec2> uvs = mesh_look != nullptr ? mesh_look->corner_uvs : stitch_uvs(garment);
    Topology whole{.vertex_count = garment.vertex_count};
    std::vector<Topology> parts(looks.surfaces.size(), whole);
    for (std::size_t t = 0; t < garment.triangles.size(); ++t) {
        const ClothTriangle& triangle = garment.triangles[t];
        const std::span<Vec2> corners = uvs.empty() ? std::span<Vec2>() : std::span(uvs).subspan(3 * t, 3);
        for (std::size_t k = 0; k < corners.size() && repeats[triangle.fabric]; ++k) {
            corners[k] = triangle.flat[k].cwiseQuotient(*repeats[triangle.fabric]);
        }
        whole.add_face(triangle.corners);
        parts[surface_of[triangle.fabric]].add_face(triangle.corners, corners);
    }
    looks.topology = std::make_shared<const Topology>(std::move(whole));
    for (std::size_t s = 0; s < parts.size(); ++s) {
        looks.surfaces[s].mesh.topology = std::make_shared<const Topology>(std::move(parts[s]));
    }
    std::erase_if(looks.surfaces, [](const Surface& surface) { return surface.mesh.topology->face_count() == 0; });
    add_buttons(drape, looks);
    return looks;
}

}  // namespace

std::shared_ptr<const GarmentLooks> looks_of(const Object& garment) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    const Drape& drape = garment.solution<GarmentPart>()->worn->drape;
    return part.memo().looks.get({drape.garment, part.mesh_look}, [&] {
        return std::make_shared<const GarmentLooks>(make_looks(drape, part.mesh_look.get()));
    });
}

std::vector<Drawable> garment_drawables(const Object& garment, const Drawable& mesh) {
    const std::shared_ptr<const GarmentLooks> looks = looks_of(garment);
    const bool is_one = looks->surfaces.size() == 1 && looks->buttons.empty() && looks->folds.empty();
    // Shading runs on from one surface to the next.
    const std::vector<Vec3> normals = is_one ? std::vector<Vec3>() : shading_normals(*looks, mesh.surface);
    const ChunkedArray<Vec3> shared_normals(normals);
    std::vector<Drawable> drawables(looks->surfaces.size(), mesh);
    for (std::size_t s = 0; s < drawables.size(); ++s) {
        Surface& surface = drawables[s].surface;
        surface.name = looks->surfaces[s].name;
        surface.material = looks->surfaces[s].material;
        surface.mesh.topology = looks->surfaces[s].mesh.topology;
        surface.normals = shared_normals;
    }
    if (!looks->buttons.empty()) {
        drawables.push_back(buttons_on(*looks, mesh, normals));
    }
    return drawables;
}

void show_garment(const Object& garment, Drawable mesh, Frame& frame) {
    if (std::erase_if(frame.drawables, [&](const Drawable& drawable) { return drawable.object == garment.id; }) > 0) {
        mesh.surface.mesh.topology = looks_of(garment)->topology;
        mesh.surface.normals = {};
        std::ranges::move(garment_drawables(garment, mesh), std::back_inserter(frame.drawables));
    }
}

}  // namespace toile
