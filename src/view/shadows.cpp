#include "shadows.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace toile::gl {
namespace {

/// Hairs are finer than a texel, and eyes and teeth lie inside the skin.
bool casts_shadow(const Material& material) {
    return material.opacity > 0.5F && material.finish != Finish::hair && material.finish != Finish::eye &&
           material.finish != Finish::mouth;
}

bool has_shadows(const Stage& stage) {
    return stage.settings.shadows && !stage.bounds.isEmpty();
}

Mat4 clip_from(const Affine& map_from_world) {
    return (Eigen::Translation3f(-Vec3::Ones()) * Eigen::Scaling(2.0F) * map_from_world).matrix();
}

/// A map laid over the surfaces as a lamp sees them, looking along +Z with X to its right and Y above.
struct MapLayout {
    PixelSize size;
    float texel = 0;        ///< metres
    Affine map_from_world;  ///< into the unit cube
};

/// Texels are `finest` metres wide, or coarser by a power of two where a side would pass `most` of them. They keep
/// their places in the world, so that shadows do not crawl as a figure moves. `border` is in texels.
MapLayout lay_out(const Box& bounds, const Affine& lamp_from_world, float finest, int most, int border) {
    const Box box = transformed(bounds, lamp_from_world);
    const float excess = box.sizes().head<2>().maxCoeff() / (finest * most);
    const float texel = finest * std::exp2(std::ceil(std::log2(std::max(excess, 1.0F))));
    // Sizes go in steps, so that the texture is seldom made again.
    const auto side = [&](float length) { return (static_cast<int>(length / texel) + 2 * border) / 32 * 32 + 64; };
    const PixelSize size{side(box.sizes().x()), side(box.sizes().y())};
    const Vec3 corner = ((box.min() / texel).array().floor() - border) * texel;
    const Vec3 span(size.width * texel, size.height * texel, box.sizes().z() + (2 * border + 1) * texel);
    return {size, texel, Eigen::Scaling(span.cwiseInverse()) * Eigen::Translation3f(-corner) * lamp_from_world};
}

}  // namespace

std::pair<std::vector<PosedSurface>, Box> near_casters(const Stage& stage) {
    std::vector<PosedSurface> casters = stage.surfaces;
    std::erase_if(casters, [](const PosedSurface& surface) { return !surface.near || Stage::is_floor(surface); });
    Box bounds(casters.empty() ? stage.bounds : Box());
    for (const PosedSurface& surface : casters) {
        bounds.extend(surface.geometry->extent().bounds);
    }
    return {std::move(casters), bounds};
}

void draw_casters(const Stage& stage, std::span<const PosedSurface> surfaces, Programs& programs,
                  const Mat4& clip_from_world) {
    for (const PosedSurface& surface : surfaces) {
        const Material& material = *surface.material;
        if (!casts_shadow(material) || Stage::is_floor(surface)) {
            continue;
        }
        const bool has_holes = material.alpha != Alpha::ignore;
        const Program& program = programs.use(surface.geometry->defines() + std::string(has_holes ? maps_define : ""));
        program.set("clip_from_world", clip_from_world);
        program.set("scale", stage.scale);
        if (has_holes) {
            bind_texture(0, surface.textures->colour->name);
            program.set("least_alpha",
                        (material.alpha == Alpha::cut ? material.alpha_cutoff : 0.5F) / material.opacity);
        }
        surface.geometry->draw_triangles(program, material.two_sided);
    }
}

void KeyShadow::update(const Stage& stage) {
    const bool lit_plainly = stage.settings.shading != Shading::solid;
    taps_ = !has_shadows(stage) || lit_plainly ? 0 : stage.is_draft() ? 4 : 14;
    if (taps_ == 0) {
        return;
    }
    const Camera lamp{.eye = Vec3::Zero(), .target = -stage.lamps.key};
    const Affine lamp_from_world = Eigen::Scaling(1.0F, 1.0F, -1.0F) * lamp.world_from_view().inverse(Eigen::Isometry);
    const auto [casters, bounds] = near_casters(stage);
    const MapLayout layout = stage.is_draft() ? lay_out(bounds, lamp_from_world, 0.006F * stage.scale, 1024, 4)
                                              : lay_out(bounds, lamp_from_world, 0.0025F * stage.scale, 2048, 4);
    map_from_world_ = layout.map_from_world;
    texel_ = layout.texel;
    blur_ = stage.is_draft() ? 1.3F : 3.0F;
    radius_ = blur_ * Vec2(1.0F / layout.size.width, 1.0F / layout.size.height);

    map_.draw_into(layout.size);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(stage.is_draft() ? 1.5F : 2.5F, 4);
    draw_casters(stage, casters, programs_, clip_from(map_from_world_));
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_TEST);
}

void KeyShadow::apply(const Program& program, int unit) const {
    bind_texture(unit, map_.texture());
    program.set("shadow_map", unit);
    program.set("shadow_from_world", map_from_world_.matrix());
    program.set("shadow_offset", 0.8F * texel_);
    program.set("sheet_offset", blur_ * texel_);
    program.set("shadow_radius", radius_);
    program.set("shadow_taps", taps_);
}

void FloorShadow::update(const Stage& stage) {
    is_cast_ = has_shadows(stage) && stage.camera.eye.y() > 0;
    if (!is_cast_) {
        return;
    }
    // It falls the key light's way, but is shorter, so that it stays in the picture.
    const Vec3 slant = 0.45F * stage.lamps.key;
    Affine lamp_from_world = Affine::Identity();
    lamp_from_world.linear() << 1, -slant.x(), 0, 0, -slant.z(), 1, 0, 1, 0;
    const MapLayout layout =
        lay_out(stage.subject, lamp_from_world, 0.02F * stage.scale, stage.is_draft() ? 1024 : 2048, 12);
    const float floor_level = layout.map_from_world.translation().z();
    world_from_map_ = layout.map_from_world.inverse() * Eigen::Translation3f(0, 0, floor_level);

    map_.draw_into(layout.size);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_BLEND);
    glBlendEquation(GL_MAX);
    draw_casters(stage, stage.surfaces, footprint_, clip_from(layout.map_from_world));
    glBlendEquation(GL_FUNC_ADD);
    glDisable(GL_BLEND);
    blur(map_, scratch_, layout.size, Vec2::UnitX(), layout.texel / stage.scale);
    blur(scratch_, map_, layout.size, Vec2::UnitY(), layout.texel / stage.scale);
}

void FloorShadow::blur(const Canvas& source, Canvas& target, PixelSize size, const Vec2& direction, float texel) {
    target.draw_into(size);
    blur_.use();
    bind_texture(0, source.texture());
    blur_.set("direction", direction);
    blur_.set("sigma", Vec3((Vec3(0.022F, 0.042F, 0.08F) / texel).cwiseMax(0.7F)));
    vertices_.cover_viewport();
}

void FloorShadow::draw(const Stage& stage) {
    if (!is_cast_) {
        return;
    }
    floor_.use();
    bind_texture(0, map_.texture());
    floor_.set("clip_from_footprint", Mat4(stage.clip_from_world() * world_from_map_.matrix()));
    floor_.set("strength", stage.settings.background == Background::dark ? 0.8F : 0.55F);
    vertices_.draw_triangles(0, 6);
}

}  // namespace toile::gl
