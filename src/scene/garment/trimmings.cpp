#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "garment/looks.h"
#include "toile/mesh/triangle_tree.h"

namespace toile {
namespace {

/// How far from an edge the stitches' picture reaches. Its right half is for plain edges, and its left for zips.
constexpr float stitch_reach = 0.016F;
constexpr int button_sides = 10;
constexpr float button_radius = 0.0065F;

/// In sRGB, at a distance from an edge that is below 0 beside a zip.
float shade_at(float distance) {
    const auto line = [&](float middle, float half_width) {
        return smoothstep(half_width + 0.0003F, half_width - 0.0003F, std::abs(distance - middle));
    };
    return 1 - std::max({0.3F * line(0, 0.0009F), 0.12F * line(0.006F, 0.0005F), 0.55F * line(-0.002F, 0.002F),
                         0.2F * line(-0.008F, 0.0005F)});
}

/// A stretch of a piece's outline, as it lies flat.
struct Border {
    Vec3 from;
    Vec3 to;
    bool zip = false;

    [[nodiscard]] float distance_to(const Vec3& point) const {
        return (from + nearest_along(from, to, point) * (to - from) - point).norm();
    }
};

Vec3 flat_corner(const SewnGarment& garment, std::size_t triangle, std::size_t corner) {
    const Vec2& point = garment.on_piece[3 * triangle + corner % 3];
    return {point.x(), point.y(), 0};
}

/// For each piece: the edges of its triangles that have no neighbour where it lies flat.
std::vector<std::vector<Border>> borders_of(const SewnGarment& garment) {
    std::vector<bool> on_zip(garment.vertex_count);
    for (const Seam& seam : garment.pattern.seams) {
        for (const auto* side : {&seam.first, &seam.second}) {
            for (std::size_t s = 0; s < side->size() && seam.kind == SeamKind::zip; ++s) {
                std::ranges::for_each(vertices_along(garment, (*side)[s]), [&](Index v) { on_zip[v] = true; });
            }
        }
    }
    std::map<std::array<Index, 3>, Border> edges;
    for (std::size_t t = 0; t < garment.triangles.size(); ++t) {
        const auto& [corners, flat, piece, layer] = garment.triangles[t];
        for (std::size_t k = 0; k < 3; ++k) {
            const Index from = corners[k];
            const Index to = corners[(k + 1) % 3];
            const Border edge{flat_corner(garment, t, k), flat_corner(garment, t, k + 1), on_zip[from] && on_zip[to]};
            const auto twin = edges.find({piece, to, from});
            if (twin != edges.end() && twin->second.from == edge.to && twin->second.to == edge.from) {
                edges.erase(twin);
            } else {
                edges.emplace(std::array{piece, from, to}, edge);
            }
        }
    }
    std::vector<std::vector<Border>> borders(garment.fabrics.size());
    for (const auto& [key, border] : edges) {
        borders[key[0]].push_back(border);
    }
    return borders;
}

void space_buttons(const Drape& drape, const Seam& seam, std::vector<GarmentButton>& buttons) {
    std::vector<Index> run;
    for (const EdgeSpan& span : seam.first) {
        std::ranges::copy(vertices_along(*drape.garment, span), std::back_inserter(run));
    }
    std::vector<float> lengths(run.size());
    for (std::size_t k = 1; k < run.size(); ++k) {
        lengths[k] = lengths[k - 1] + (drape.positions[run[k]] - drape.positions[run[k - 1]]).norm();
    }
    for (int b = 0; b < seam.buttons && !run.empty() && lengths.back() > 0; ++b) {
        const float along = lengths.back() * (static_cast<float>(b) + 0.5F) / static_cast<float>(seam.buttons);
        const auto k = std::ranges::upper_bound(lengths, along) - lengths.begin();
        buttons.push_back({run[k - 1], run[k], (along - lengths[k - 1]) / (lengths[k] - lengths[k - 1])});
    }
}

}  // namespace

std::vector<Index> vertices_along(const SewnGarment& garment, const EdgeSpan& span) {
    constexpr float slack = 1e-3F;
    const auto [low, high] = std::minmax(span.from, span.to);
    std::vector<Index> run;
    for (const SewnEdge& edge : garment.edges) {
        const bool named = edge.edge == span.edge && garment.pattern.pieces[edge.piece].name == span.piece;
        for (std::size_t k = 0; named && k < edge.vertices.size(); ++k) {
            if (edge.shares[k] > low - slack && edge.shares[k] < high + slack) {
                run.push_back(edge.vertices[k]);
            }
        }
    }
    if (span.from > span.to) {
        std::ranges::reverse(run);
    }
    return run;
}

const std::shared_ptr<const Texture>& stitch_texture() {
    static const auto texture = [] {
        Image picture(128, 1);
        for (int x = 0; x < picture.width; ++x) {
            const float across = (2 * static_cast<float>(x) + 1) / static_cast<float>(picture.width) - 1;
            std::fill_n(picture.pixel(x, 0), 3, std::lround(255 * shade_at(across * stitch_reach)));
            picture.pixel(x, 0)[3] = 255;
        }
        return std::make_shared<const Texture>(Texture{"stitches", Blob::of(encode_png(picture)), Wrap::clamp});
    }();
    return texture;
}

std::vector<Vec2> stitch_uvs(const SewnGarment& garment) {
    if (garment.pattern.pieces.empty()) {
        return {};
    }
    const std::vector<std::vector<Border>> borders = borders_of(garment);
    std::vector<Vec2> uvs(3 * garment.triangles.size(), Vec2(1, 0.5F));
    for (std::size_t t = 0; t < garment.triangles.size(); ++t) {
        const std::vector<Border>& around = borders[garment.triangles[t].fabric];
        const std::array corners{flat_corner(garment, t, 0), flat_corner(garment, t, 1), flat_corner(garment, t, 2)};
        const auto nearest = [&](const Vec3& point) {
            return std::ranges::min_element(around, {}, [&](const Border& edge) { return edge.distance_to(point); });
        };
        const Vec3 middle = (corners[0] + corners[1] + corners[2]) / 3;
        const auto own = nearest(middle);
        const float size = std::max((corners[0] - corners[1]).norm(), (corners[0] - corners[2]).norm());
        if (own == around.end() || own->distance_to(middle) > size + stitch_reach / 2) {
            continue;
        }
        std::array<float, 3> distances{};
        std::ranges::transform(corners, distances.begin(),
                               [&](const Vec3& at) { return nearest(at)->distance_to(at); });
        // A triangle that spans a corner of its piece would else have a line across it.
        const bool spans = std::ranges::count_if(distances, [](float distance) { return distance < 1e-5F; }) > 1;
        for (std::size_t k = 0; k < 3; ++k) {
            const float distance = spans ? own->distance_to(corners[k]) : distances[k];
            uvs[3 * t + k].x() = 0.5F + (own->zip ? -0.5F : 0.5F) * distance / stitch_reach;
        }
    }
    return uvs;
}

void add_buttons(const Drape& drape, GarmentLooks& looks) {
    for (const Seam& seam : drape.garment->pattern.seams) {
        if (seam.kind == SeamKind::buttons) {
            space_buttons(drape, seam, looks.buttons);
        }
    }
    Topology cones;
    for (Index b = 0; b < looks.buttons.size(); ++b) {
        const Index top = b * (button_sides + 1);
        for (Index k = 0; k < button_sides; ++k) {
            cones.add_face(Triangle{top, top + 1 + k, top + 1 + (k + 1) % button_sides});
        }
    }
    const bool on_light = !looks.surfaces.empty() && looks.surfaces.front().material.colour.mean() > 0.3F;
    looks.button_surface = {.name = "buttons",
                            .mesh = {std::make_shared<const Topology>(std::move(cones))},
                            .material = {.name = "buttons",
                                         .colour = on_light ? Vec3(0.09F, 0.07F, 0.06F) : Vec3(0.6F, 0.56F, 0.48F),
                                         .roughness = 0.35F,
                                         .two_sided = true}};
}

Drawable buttons_on(const GarmentLooks& looks, const Drawable& mesh, std::span<const Vec3> normals) {
    const Surface& cloth = mesh.surface;
    std::vector<Vec3> positions;
    Weights weights;
    for (const auto& [from, to, share] : looks.buttons) {
        const Vec3 along = cloth.mesh.positions[to] - cloth.mesh.positions[from];
        const Vec3 out = ((1 - share) * normals[from] + share * normals[to]).normalized();
        const Vec3 middle = cloth.mesh.positions[from] + share * along + 0.003F * out;
        const Vec3 spoke = button_radius * out.cross(along).normalized();
        positions.emplace_back(middle + 0.0012F * out);
        for (int k = 0; k < button_sides; ++k) {
            positions.emplace_back(middle +
                                   Eigen::AngleAxisf(2 * pi * static_cast<float>(k) / button_sides, out) * spoke);
        }
        if (cloth.weights) {
            weights.resize(positions.size(), (*cloth.weights)[share < 0.5F ? from : to]);
        }
    }
    Drawable buttons{
        mesh.object, looks.button_surface, mesh.world_from_model, {mesh.deformation.palette, mesh.deformation.duals}};
    buttons.surface.mesh.positions.assign(positions);
    buttons.surface.weights = cloth.weights ? std::make_shared<const Weights>(std::move(weights)) : nullptr;
    return buttons;
}

}  // namespace toile
