#include "backdrop.h"

#include <cmath>

namespace toile::gl {
namespace {

/// In sRGB.
struct Theme {
    Vec3 top;
    Vec3 bottom;
    Vec4 grid;
};

Theme theme_of(const ViewSettings& settings) {
    if (settings.background == Background::paper) {
        return {settings.paper, settings.paper, {0.5F, 0.52F, 0.56F, 0.16F}};
    }
    if (settings.background == Background::light) {
        return {{0.90F, 0.915F, 0.935F}, {0.875F, 0.875F, 0.88F}, {0.3F, 0.32F, 0.36F, 0.26F}};
    }
    return {{0.155F, 0.165F, 0.19F}, {0.245F, 0.25F, 0.27F}, {0.75F, 0.78F, 0.85F, 0.2F}};
}

/// How far from the camera's target the grid fades out.
float grid_radius(const Stage& stage) {
    return std::max(2 * std::min(stage.scale, 1.0F), 0.85F * stage.camera.distance());
}

}  // namespace

GLuint Backdrop::update(const Stage& stage) {
    const ViewSettings& settings = stage.settings;
    const bool is_plain = settings.background == Background::paper && !settings.grid;
    const View view(is_plain ? Camera() : stage.camera, stage.size, settings.background, settings.paper, settings.grid,
                    is_plain ? 0 : grid_radius(stage));
    if (view != view_) {
        canvas_.draw_into(stage.size);
        draw(stage);
        view_ = view;
    }
    return canvas_.framebuffer();
}

void Backdrop::draw(const Stage& stage) {
    const Camera& camera = stage.camera;
    const Mat3 axes = stage.world_from_view.linear();
    // A level orthographic view would see the floor edge on, so there the grid stands upright, facing the camera.
    const bool upright = camera.orthographic && std::abs(camera.forward().y()) < 0.01F;
    Mat3 grid_from_world = Mat3::Identity();
    if (upright) {
        grid_from_world << axes.col(0).transpose(), axes.col(2).transpose(), Vec3::UnitY().transpose();
    }

    // Rays are linear in the place on the screen: their directions in perspective, their origins otherwise.
    const Vec3 half_view(1 / stage.projection(0, 0), 1 / stage.projection(1, 1), 0);
    const Mat3 spread = axes * half_view.asDiagonal();
    Mat3 origin = camera.orthographic ? spread : Mat3::Zero();
    Mat3 direction = camera.orthographic ? Mat3::Zero() : spread;
    origin.col(2) = ray_through(camera, stage.size, Vec2(stage.size.width, stage.size.height) / 2).origin;
    direction.col(2) = camera.forward();

    const Theme theme = theme_of(stage.settings);
    const Vec3 centre = grid_from_world * camera.target;
    const float radius = grid_radius(stage);
    const float spacing = radius > 125 ? 10.0F : radius > 25 ? 1.0F : radius > 0.5F ? 0.2F : 0.01F;
    program_.use();
    program_.set("ray_origin", Mat3(grid_from_world * origin));
    program_.set("ray_direction", Mat3(grid_from_world * direction));
    program_.set("top_colour", theme.top);
    program_.set("bottom_colour", theme.bottom);
    program_.set("grid_colour", stage.settings.grid ? theme.grid : Vec4::Zero());
    program_.set("grid", Vec4(centre.x(), centre.z(), 1 / radius, spacing));
    program_.set("shaded", stage.settings.background == Background::paper ? 0.0F : 1.0F);
    vertices_.cover_viewport();
}

}  // namespace toile::gl
