#include "surface_pass.h"

#include <algorithm>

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

bool is_clear(const Stage& stage, const PosedSurface& surface) {
    return stage.settings.shading == Shading::xray || surface.material().opacity < 1;
}

bool shows_weights(const Stage& stage, const PosedSurface& surface) {
    return surface.mesh->weights()->source && (stage.settings.selected.empty() || stage.is_selected(surface));
}

std::vector<PosedSurface> surfaces_that_are(bool clear, const Stage& stage) {
    std::vector<PosedSurface> chosen = stage.surfaces;
    std::erase_if(chosen, [&](const PosedSurface& surface) { return is_clear(stage, surface) != clear; });
    return chosen;
}

}  // namespace

void SurfacePass::draw(const Stage& stage, const KeyShadow& shadow, std::span<const PosedSurface> surfaces) {
    const Camera& camera = stage.camera;
    const Shading shading = stage.settings.shading;
    Program& program = shading == Shading::weights ? weights_ : painted_;
    program.use();
    program.set("clip_from_world", stage.clip_from_world());
    program.set("eye", Vec4(stage.world_from_view.matrix().col(camera.orthographic ? 2 : 3)));
    program.set("key_direction", stage.lamps.key);
    program.set("fill_direction", stage.lamps.fill);
    program.set("rim_direction", stage.lamps.rim);
    program.set("xray", shading == Shading::xray ? 1.0F : 0.0F);
    shadow.apply(program, 1);

    for (const PosedSurface& surface : surfaces) {
        const Material& material = surface.material();
        const Response response = shading == Shading::weights ? Response{} : response_of(material);
        bind_texture(0, surface.texture);
        program.set("colour", Vec4(material.colour.x(), material.colour.y(), material.colour.z(), material.opacity));
        program.set("roughness", material.roughness);
        program.set("scatter", response.scatter);
        program.set("reflectance", response.reflectance);
        program.set("wetness", response.wetness);
        program.set("openness", response.openness);
        program.set("coverage", stage.is_selected(surface) ? 0.0F : 1.0F);
        program.set("weight_joint", shows_weights(stage, surface) ? stage.settings.weight_joint : -1);
        surface.mesh->draw_triangles(material.two_sided);
    }
}

void SurfacePass::draw_opaque(const Stage& stage, const KeyShadow& shadow) {
    set_enabled(GL_POLYGON_OFFSET_FILL, stage.settings.shading == Shading::wire);
    glPolygonOffset(1.5F, 2);
    draw(stage, shadow, surfaces_that_are(false, stage));
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void SurfacePass::draw_clear(const Stage& stage, const KeyShadow& shadow, UploadCounts& uploads) {
    std::vector<PosedSurface> surfaces = surfaces_that_are(true, stage);
    std::ranges::stable_sort(surfaces, {}, [&](const PosedSurface& surface) {
        return (stage.view_from_world * surface.mesh->bounds().center()).z();
    });
    for (const PosedSurface& surface : surfaces) {
        blend_over(stage.is_selected(surface));
        draw(stage, shadow, {&surface, 1});
    }
    blend_over();

    if (stage.settings.shading == Shading::wire) {
        edges_.use();
        edges_.set("clip_from_world", stage.clip_from_world());
        edges_.set("colour", Vec4(0.05F, 0.05F, 0.08F, 0.5F));
        for (const PosedSurface& surface : stage.surfaces) {
            if (surface.material().finish != Finish::hair) {
                surface.mesh->draw_edges(uploads);
            }
        }
    }
}

}  // namespace toile::gl
