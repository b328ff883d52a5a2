#include "lighting.h"

#include <cmath>

namespace toile::gl {
namespace {

/// As in scene_lights.glsl.
constexpr std::size_t most_tiles = 16;
constexpr std::size_t most_shadowing = 4;
/// The share of the light on the subject that comes back to it from all sides.
constexpr float bounce_share = 0.13F;
/// The tangent of half the widest view that one tile takes.
constexpr float widest = 2;

/// What a light sees of the casters in one tile.
struct Sight {
    Mat4 clip_from_world;
    float width = 0;  ///< in metres; for all but a sun, at a distance of 1 m
};

Sight from_point(const Vec3& eye, const Vec3& direction, float spread, float near, float far) {
    const Camera lamp{.eye = eye, .target = eye + direction, .field_of_view = 2 * std::atan(spread)};
    return {clip_from_view(lamp, 1, near, far) * lamp.world_from_view().inverse(Eigen::Isometry).matrix(), 2 * spread};
}

/// Its width goes in steps and its middle in whole 64ths of that, so that shadows do not crawl as a figure moves.
Sight from_sun(const PlacedLight& sun, const Box& casters) {
    const Affine lamp_from_world =
        Eigen::Scaling(1.0F, 1.0F, -1.0F) * Affine(sun.world_from_light.linear().transpose());
    const Box box = transformed(casters, lamp_from_world);
    const float width = std::exp2(std::ceil(2 * std::log2(1.06F * box.sizes().head<2>().maxCoeff() + 1e-3F)) / 2);
    Vec3 middle = (box.center() * 64 / width).array().round() * width / 64;
    middle.z() = box.center().z();
    const Vec3 span(width, width, box.sizes().z() + 0.02F * width);
    return {(Eigen::Scaling(Vec3(2 * span.cwiseInverse())) * Eigen::Translation3f(-middle) * lamp_from_world).matrix(),
            width};
}

/// One, or for a light among the casters six: towards +X, -X, +Y, -Y, +Z and -Z.
std::vector<Sight> sights_of(const PlacedLight& placed, const Box& casters) {
    const Light& light = *placed.light;
    if (light.type == LightType::sun) {
        return {from_sun(placed, casters)};
    }
    const Vec3 eye = placed.world_from_light.translation();
    const Vec3 inwards = (casters.center() - eye).normalized();
    float spread = 0;
    float far = 1e-3F;
    for (int k = 0; k < 8; ++k) {
        const Vec3 corner = casters.corner(static_cast<Box::CornerType>(k)) - eye;
        spread = std::max(spread, corner.dot(inwards) > 0 ? corner.cross(inwards).norm() / corner.dot(inwards) : 1e9F);
        far = std::max(far, 1.01F * corner.norm());
    }
    spread = 1.03F * spread + 1e-4F;
    const float near = std::max(0.4F * casters.exteriorDistance(eye), far / 500);
    // A cone holds still, and is worth some coarseness.
    if (const float cone = 1.03F * std::tan(light.outer_angle());
        light.type == LightType::spot && cone < std::min(2 * spread, widest)) {
        return {from_point(eye, -placed.world_from_light.linear().col(2), cone, near, far)};
    }
    if (spread < widest) {
        return {from_point(eye, inwards, spread, near, far)};
    }
    std::vector<Sight> sides;
    for (int axis = 0; axis < 3; ++axis) {
        for (const float side : {1.0F, -1.0F}) {
            sides.push_back(from_point(eye, side * Vec3::Unit(axis), 1.04F, near, far));
        }
    }
    return sides;
}

Vec4 joined(const Vec3& three, float fourth) {
    return {three.x(), three.y(), three.z(), fourth};
}

}  // namespace

void Lighting::update(const Stage& stage) {
    if (stage.lights.empty()) {
        key_.update(stage);
        return;
    }
    constexpr float white = pi * white_luminance;
    uniforms_ = {};
    for (const PlacedLight& placed : stage.lights) {
        const Light& light = *placed.light;
        const Vec3 back = placed.world_from_light.linear().col(2);
        const bool is_area = light.type == LightType::area;
        uniforms_.places.push_back(light.type == LightType::sun ? joined(back, 0)
                                                                : joined(placed.world_from_light.translation(), 1));
        uniforms_.colours.push_back(
            joined(light.colour * light.strength / white, is_area ? light.size.prod() / pi : 1e-6F));
        uniforms_.axes.push_back(joined(back, is_area ? 1 : 0));
        const float edge = std::cos(light.outer_angle());
        const float steepness = 1 / std::max(std::cos(light.inner_angle()) - edge, 1e-6F);
        uniforms_.cones.push_back(light.type == LightType::spot ? Vec4(steepness, -edge * steepness, 0, 0)
                                                                : Vec4(0, 1, 0, 0));
        uniforms_.shadows.emplace_back(Vec4::Zero());
        uniforms_.bounce += light.colour * bounce_share * stage.illuminance_of(placed) / white;
    }
    if (stage.settings.shadows && !stage.bounds.isEmpty()) {
        add_shadows(stage);
    }
}

void Lighting::add_shadows(const Stage& stage) {
    const auto [casters, box] = near_casters(stage);
    std::vector<Sight> tiles;
    std::vector<std::size_t> shadowing;
    for (std::size_t index = 0; index < stage.lights.size() && shadowing.size() < most_shadowing; ++index) {
        const PlacedLight& placed = stage.lights[index];
        const std::vector<Sight> sights = sights_of(placed, box);
        if (placed.light->shadows && placed.light->strength > 0 && tiles.size() + sights.size() <= most_tiles) {
            uniforms_.shadows[index] =
                Vec4(static_cast<float>(tiles.size()), static_cast<float>(sights.size()), sights.front().width, 0);
            std::ranges::copy(sights, std::back_inserter(tiles));
            shadowing.push_back(index);
        }
    }
    if (tiles.empty()) {
        return;
    }
    const int across = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(tiles.size()))));
    const int side = (across == 1 ? 2048 : 1024) / (stage.is_draft() ? 2 : 1);
    uniforms_.tiles_across = across;
    uniforms_.tile_texel = 1.0F / static_cast<float>(side);
    for (const std::size_t index : shadowing) {
        const PlacedLight& placed = stage.lights[index];
        Vec4& shadow = uniforms_.shadows[index];
        shadow.z() *= uniforms_.tile_texel;
        shadow.w() = stage.is_draft() ? 1.3F : 2.5F;
        if (placed.light->type == LightType::area) {
            // As wide as the penumbra is a hand's breadth behind an edge.
            const float squared = (placed.world_from_light.translation() - box.center()).squaredNorm();
            const float penumbra =
                0.05F * stage.scale * std::sqrt(placed.light->size.prod()) / std::max(squared, 1e-4F);
            shadow.w() = std::clamp(penumbra / shadow.z(), shadow.w(), static_cast<float>(side) / 128);
        }
    }

    atlas_.draw_into({across * side, across * side});
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(stage.is_draft() ? 1.5F : 2.5F, 4);
    for (int tile = 0; tile < std::ssize(tiles); ++tile) {
        glViewport(tile % across * side, tile / across * side, side, side);
        draw_casters(stage, casters, depths_, tiles[tile].clip_from_world);
        for (int column = 0; column < 4; ++column) {
            uniforms_.tile_columns.emplace_back(tiles[tile].clip_from_world.col(column));
        }
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_TEST);
}

void Lighting::apply(const Program& program, const Stage& stage, int unit) const {
    if (stage.lights.empty()) {
        program.set("key_direction", stage.lamps.key);
        program.set("fill_direction", stage.lamps.fill);
        program.set("rim_direction", stage.lamps.rim);
        key_.apply(program, unit);
        return;
    }
    bind_texture(program.sampler("shadow_map", unit), atlas_.texture());
    program.set("shadow_taps", stage.is_draft() ? 4 : 14);
    program.set("light_count", static_cast<int>(uniforms_.places.size()));
    program.set("light_places", uniforms_.places);
    program.set("light_colours", uniforms_.colours);
    program.set("light_axes", uniforms_.axes);
    program.set("light_cones", uniforms_.cones);
    program.set("light_shadows", uniforms_.shadows);
    program.set("tile_columns", uniforms_.tile_columns);
    program.set("tiles_across", uniforms_.tiles_across);
    program.set("tile_texel", uniforms_.tile_texel);
    program.set("bounce", uniforms_.bounce);
}

}  // namespace toile::gl
