#include "toile/sketch/shown.h"

#include "showing/views.h"

namespace toile::sketch {
namespace {

/// A canvas's axes, without its scale.
Mat3 axes_of(const Affine& world_from_canvas) {
    const Vec3 front = world_from_canvas.linear().col(0).cross(world_from_canvas.linear().col(1)).stableNormalized();
    const Vec3 up = world_from_canvas.linear().col(1).stableNormalized();
    Mat3 axes;
    axes << up.cross(front), up, front;
    return axes;
}

}  // namespace

Vec3 direction_to_eye(const Affine& world_from_canvas, const Camera& camera) {
    const Vec3 offset = camera.eye - world_from_canvas.translation();
    const Vec3 to_eye = camera.orthographic || offset.isZero(1e-6F) ? Vec3(-camera.forward()) : offset.normalized();
    return axes_of(world_from_canvas).transpose() * to_eye;
}

Affine turned_to_eye(const Affine& world_from_canvas, Billboard billboard, const Camera& camera) {
    Vec3 to_eye = direction_to_eye(world_from_canvas, camera);
    if (billboard == Billboard::upright) {
        to_eye.y() = 0;
    }
    if (billboard == Billboard::none || to_eye.isZero(1e-5F)) {
        return world_from_canvas;
    }
    Affine turned = world_from_canvas;
    turned.linear() =
        axes_of(world_from_canvas) * axes_facing(to_eye) * world_from_canvas.linear().colwise().norm().asDiagonal();
    return turned;
}

SeenCanvas seen_by(const Shown& shown, const Affine& world_from_canvas, const Camera& camera) {
    const Look& look = shown.look;
    const bool is_plane = !shown.rest;
    const Billboard billboard = is_plane ? look.billboard : Billboard::none;
    const Vec3 to_eye = direction_to_eye(world_from_canvas, camera);
    const float opacity = look.opacity * look.fade.opacity(to_eye);
    const bool is_behind = is_plane && look.one_sided && billboard == Billboard::none && to_eye.z() < 0;

    SeenCanvas seen{turned_to_eye(world_from_canvas, billboard, camera), is_behind ? 0 : opacity};
    seen.layers.reserve(shown.layers.size());
    for (const ShownLayer& layer : shown.layers) {
        SeenLayer& added =
            seen.layers.emplace_back(layer.strokes, seen.world_from_canvas, seen.opacity * layer.opacity, layer.tint);
        if (layer.views.empty()) {
            continue;
        }
        if (!is_plane) {
            added.strokes = nearest_view(layer.views, to_eye).strokes;
            continue;
        }
        added.world_from_layer = turned_to_eye(world_from_canvas, Billboard::full, camera);
        added.opacity = opacity * layer.opacity;
        added.strokes = added.opacity > 0 ? view_from(layer.views, to_eye) : StrokeList();
    }
    return seen;
}

}  // namespace toile::sketch
