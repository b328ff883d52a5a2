#pragma once

#include "toile/view/camera.h"

namespace toile {

/// A camera and the picture that it fills.
struct View {
    Camera camera;
    PixelSize size;

    [[nodiscard]] std::optional<Vec2> pixel_of(const Vec3& point) const { return project(camera, size, point); }
    [[nodiscard]] float pixel_span(const Vec3& point) const { return metres_per_pixel(camera, size, point); }
};

/// One sample of a mouse or a pen.
struct Pointer {
    View view;
    Vec2 pixel = Vec2::Zero();
    bool snap = false;   ///< Ctrl: the user asks for round amounts, or for a brush's opposite
    bool shift = false;  ///< the user asks a brush to smooth
    float pressure = 1;  ///< of a pen, from 0 to 1

    [[nodiscard]] Ray ray() const { return ray_through(view.camera, view.size, pixel); }

    /// The point under the pointer that is as far in front of the camera as `point`.
    [[nodiscard]] Vec3 at_depth_of(const Vec3& point) const {
        const Ray sight = ray();
        const Vec3 forward = view.camera.forward();
        return sight.origin + sight.direction * ((point - sight.origin).dot(forward) / sight.direction.dot(forward));
    }
};

}  // namespace toile
