#include "sketch/underlay.h"

#include <fmt/format.h>

namespace toile::gl {

namespace {

Area area_of_surfaces(const Stage& stage) {
    Area area;
    for (const PosedSurface& surface : stage.surfaces) {
        area.extend(stage.area_of(surface.geometry->extent().bounds, 2));
    }
    return area;
}

}  // namespace

Hiding Underlay::hiding() const {
    if (!hides) {
        return {};
    }
    return {.occluders = occluders.texture(),
            .rims = rims.texture(),
            .veil = veil.texture(),
            .unclothed = has_unclothed ? unclothed.texture() : 0,
            .skins = skins,
            .least_lift = 0.0003F * stage->scale,
            .bulge = bulge};
}

void UnderlayMaker::begin(Underlay& underlay, const Stage& stage, std::span<const Drawable> drawables) {
    underlay.hides = underlay.has_unclothed = false;
    underlay.outlined = Outline::area_in(stage);
    underlay.stage = stage;
    underlay.stage->surfaces.clear();
    underlay.skins.clear();
    underlay.bulge = std::ranges::any_of(stage.surfaces, &PosedSurface::subdivided) ? subdivision_bulge : 0;
    for (const Drawable& drawable : drawables) {
        const Topology* topology = drawable.surface.mesh.topology.get();
        if (drawable.surface.smooth && topology != nullptr && topology->face_count() > 0) {
            const std::span face = topology->face(topology->face_count() - 1);
            underlay.skins.push_back({topology->triangle_count() - 1, {face[0], face[face.size() - 2], face.back()}});
        }
    }
}

void UnderlayMaker::add_unclothed(Underlay& underlay, const Stage& stage, const Picture& picture) {
    underlay.has_unclothed = true;
    underlay.unclothed.draw_into(stage.size);
    glClearBufferfv(GL_COLOR, 0, Vec4(Vec4::Constant(farthest)).data());
    take_depths(underlay.unclothed, stage, picture, area_of_surfaces(stage));
}

void UnderlayMaker::add_colours(Underlay& underlay, GLuint framebuffer) {
    underlay.colours.draw_into(underlay.stage->size);
    copy_picture(framebuffer, {underlay.colours.framebuffer(), underlay.stage->size});
}

void UnderlayMaker::add_occluders(Underlay& underlay, const Stage& stage, const Picture& picture) {
    underlay.hides = true;
    for (Canvas* canvas : {&underlay.veil, &underlay.rims, &underlay.occluders}) {
        canvas->draw_into(stage.size);
    }
    constexpr std::array<GLenum, 2> both{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glFramebufferTexture(GL_FRAMEBUFFER, both[1], underlay.rims.texture(), 0);
    glDrawBuffers(both.size(), both.data());
    glClearBufferfv(GL_COLOR, 0, Vec4(farthest, farthest, 1, farthest).data());
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_FALSE);
    take_depths(underlay.occluders, stage, picture, area_of_surfaces(stage));
}

void UnderlayMaker::add_veil(Underlay& underlay, const Stage& stage, const Picture& picture, const Area& area) {
    copy_area(picture.framebuffer(), underlay.veil.framebuffer(), area, stage.size);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_TRUE);
    take_depths(underlay.occluders, stage, picture, area);
}

void UnderlayMaker::take_depths(Canvas& into, const Stage& stage, const Picture& picture, const Area& area) {
    if (!area.isEmpty()) {
        const Mat4& clip = stage.projection;
        const Attachment depths = picture.depth();
        into.draw_into(stage.size);
        draw_only_in(area, {.size = stage.size});
        const Program& program = programs_.use(fmt::format("#define SAMPLES {}\n", std::max(depths.samples, 1)));
        depths.bind(0);
        if (depths.samples > 0) {
            picture.colour().bind(program.sampler("colours", 1));
        }
        program.set("depth_terms", stage.camera.orthographic ? Vec4(clip(2, 3), -1, clip(2, 2), 0)
                                                             : Vec4(clip(2, 3), 0, clip(2, 2), 1));
        const float span = 2 / (clip(1, 1) * stage.size.height);
        program.set("pixel_span", stage.camera.orthographic ? Vec2(span, 0) : Vec2(0, span));
        vertices_.cover_viewport();
        glDisable(GL_SCISSOR_TEST);
    }
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

}  // namespace toile::gl
