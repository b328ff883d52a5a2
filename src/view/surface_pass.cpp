#include "surface_pass.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace toile::gl {
namespace {

/// The uniforms of the same names in surface.frag.
struct Response {
    float scatter = 0;
    float reflectance = 0.04F;
    float wetness = 0;
    float openness = 1;
};

Response response_of(const Material& material) {
    switch (material.finish) {
        case Finish::skin:
            return {.scatter = 1, .reflectance = 0.034F};
        case Finish::eye:
            // The lids shade the eye, and a rough part of it lies under the cornea, which does the mirroring.
            return material.roughness > 0.4F
                       ? Response{.reflectance = 0, .openness = 1.2F}
                       : Response{.scatter = 0.6F, .reflectance = material.opacity < 1 ? 0 : 0.01F, .wetness = 2};
        case Finish::hair:
            return {.reflectance = 0.015F};
        case Finish::mouth:
            return {.scatter = 1, .wetness = 0.15F, .openness = 0.85F};
        case Finish::plain:
        case Finish::unlit:
            break;
    }
    return {};
}

/// Files call whole figures blended for the sake of a few wisps of hair. What is all but opaque is drawn as opaque, so
/// that it hides what is behind it.
constexpr float solid_alpha = 0.98F;

bool is_sheet(const Material& material) {
    return material.two_sided && material.finish == Finish::plain;
}

bool has_opaque_part(const Stage& stage, const Material& material) {
    return stage.settings.shading != Shading::xray && (material.opacity == 1 || material.alpha == Alpha::cut);
}

bool has_clear_part(const Stage& stage, const Material& material) {
    return !has_opaque_part(stage, material) ||
           (material.alpha == Alpha::blend && stage.settings.shading != Shading::weights);
}

/// The alphas, from the first up to the second, that are drawn in one of the two passes.
Vec2 kept_alphas(const Stage& stage, const Material& material, bool clear) {
    if (material.alpha == Alpha::cut) {
        return {material.alpha_cutoff / std::max(material.opacity, 1e-6F), 2};
    }
    if (material.alpha == Alpha::blend && has_opaque_part(stage, material)) {
        return clear ? Vec2(0.004F, solid_alpha) : Vec2(solid_alpha, 2);
    }
    return {-1, 2};
}

/// Most surfaces need only one texture, and a software renderer is much faster with a shader that knows it.
bool needs_maps(const Material& material) {
    return material.alpha != Alpha::ignore || material.roughness_texture || material.normal_texture ||
           material.emission_texture;
}

void set_lighting(const Program& program, const Stage& stage, const Lighting& lighting) {
    program.set("clip_from_world", stage.clip_from_world());
    program.set("eye", Vec4(stage.world_from_view.matrix().col(stage.camera.orthographic ? 2 : 3)));
    program.set("xray", stage.settings.shading == Shading::xray ? 1.0F : 0.0F);
    lighting.apply(program, stage, 1);
}

void set_material(const Program& program, const Material& material, const MaterialTextures& textures) {
    const Response response = response_of(material);
    bind_texture(0, textures.colour->name);
    program.set("colour", Vec4(material.colour.x(), material.colour.y(), material.colour.z(),
                               material.alpha == Alpha::cut ? 1 : material.opacity));
    program.set("roughness", material.roughness);
    program.set("metallic", material.metallic);
    program.set("emission", material.emission);
    program.set("unlit", material.finish == Finish::unlit ? 1.0F : 0.0F);
    program.set("scatter", response.scatter);
    program.set("reflectance", response.reflectance);
    program.set("wetness", response.wetness);
    program.set("openness", response.openness);
    if (needs_maps(material)) {
        bind_texture(program.sampler("roughness_map", 2), textures.roughness->name);
        bind_texture(program.sampler("normal_map", 3), textures.normal->name);
        bind_texture(program.sampler("emission_map", 4), textures.emission->name);
        program.set("bumpy", material.normal_texture ? 1.0F : 0.0F);
    }
}

}  // namespace

void SurfacePass::draw(const Stage& stage, const Lighting& lighting, const PosedSurface& surface, bool clear) {
    const ViewSettings& settings = stage.settings;
    const Material& material = *surface.material;
    const bool weights = settings.shading == Shading::weights;
    const std::string variant = weights ? "#define WEIGHTS\n" : needs_maps(material) ? maps_define : "";
    const char* lights = stage.lights.empty() ? "" : "#define LIGHTS\n";
    const Program& program = programs_.use(variant + lights + surface.geometry->defines());
    if (std::exchange(lit_, &program) != &program) {
        set_lighting(program, stage, lighting);
    }

    if (weights) {
        const bool shown = surface.shows_weights && (settings.selected.empty() || stage.is_selected(surface));
        set_material(program, {.opacity = material.opacity, .roughness = 0.7F}, *surface.textures);
        program.set("weight_joint", shown && !settings.dual_mask ? settings.weight_joint : -1);
        program.set("mask_share", shown && settings.dual_mask ? 1.0F : 0.0F);
    } else {
        set_material(program, material, *surface.textures);
        program.set("kept_alphas", kept_alphas(stage, material, clear));
        program.set("blends", clear && material.alpha == Alpha::blend ? 1.0F : 0.0F);
    }
    program.set("clear", clear ? 1 : 0);
    program.set("coverage", stage.is_selected(surface) ? 0.0F : 1.0F);
    // Where only some joints mirror a surface, the order of a triangle's corners does not tell which side is seen.
    program.set("back_sign", surface.geometry->extent().winding == Winding::mixed ? 1.0F : -1.0F);
    program.set("back_shade", settings.dim_backs && material.two_sided ? 0.55F : 1.0F);
    program.set("two_sided", is_sheet(material) ? 1.0F : 0.0F);
    const bool may_lie_on_skin = is_sheet(material) && (surface.worn || !surface.shows_weights) && has_subdivided_;
    program.set("nearer", may_lie_on_skin ? subdivision_bulge : 0.0F);
    surface.geometry->draw_triangles(program, material.two_sided, stage.camera.mirrored);
}

bool SurfacePass::has_cloth(const Stage& stage) {
    return std::ranges::any_of(stage.surfaces, [](const PosedSurface& surface) { return is_sheet(*surface.material); });
}

void SurfacePass::draw_opaque(const Stage& stage, const Lighting& lighting, Which which) {
    lit_ = nullptr;
    has_subdivided_ = std::ranges::any_of(stage.surfaces, &PosedSurface::subdivided);
    set_enabled(GL_POLYGON_OFFSET_FILL, stage.settings.shading == Shading::wire);
    glPolygonOffset(1.5F, 2);
    for (const PosedSurface& surface : stage.surfaces) {
        const bool is_meant = which == Which::all || is_sheet(*surface.material) == (which == Which::cloth);
        if (is_meant && surface.in_picture && has_opaque_part(stage, *surface.material)) {
            draw(stage, lighting, surface, false);
        }
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
}

Area SurfacePass::clear_area(const Stage& stage) {
    Area area;
    for (const PosedSurface& surface : stage.surfaces) {
        if (stage.settings.shading == Shading::wire || has_clear_part(stage, *surface.material)) {
            area.extend(stage.area_of(surface.geometry->extent().bounds, 2));
        }
    }
    return area;
}

void SurfacePass::draw_clear(const Stage& stage, const Lighting& lighting, bool into_film, UploadCounts& uploads) {
    std::vector<PosedSurface> surfaces = stage.surfaces;
    std::erase_if(surfaces, [&](const PosedSurface& surface) {
        return !surface.in_picture || !has_clear_part(stage, *surface.material);
    });
    std::ranges::stable_sort(surfaces, {}, [&](const PosedSurface& surface) {
        return (stage.view_from_world * surface.geometry->extent().bounds.center()).z();
    });
    for (const PosedSurface& surface : surfaces) {
        into_film ? blend_into_film() : blend_over(stage.is_selected(surface));
        draw(stage, lighting, surface, true);
    }
    into_film ? blend_into_film() : blend_over();

    for (const PosedSurface& surface : stage.surfaces) {
        if (stage.settings.shading == Shading::wire && surface.in_picture && surface.material->finish != Finish::hair) {
            const Program& program = edges_.use(surface.geometry->defines());
            program.set("clip_from_world", stage.clip_from_world());
            program.set("colour", Vec4(0.05F, 0.05F, 0.08F, 0.5F));
            surface.geometry->draw_edges(program, uploads);
        }
    }
}

}  // namespace toile::gl
