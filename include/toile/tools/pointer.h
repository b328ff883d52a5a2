#pragma once

#include "toile/view/camera.h"

namespace toile {

/// One sample of a mouse or a pen.
struct Pointer {
    View view;
    Vec2 pixel = Vec2::Zero();
    bool snap = false;         ///< Ctrl: the user asks for round amounts, or for a brush's opposite
    bool shift = false;        ///< the user asks a brush to smooth
    float pressure = 1;        ///< of a pen, from 0 to 1
    Vec2 tilt = Vec2::Zero();  ///< of a pen from upright, in radians, towards the right and the bottom of the picture
    double seconds = 0;        ///< when it was taken, on any steady clock

    [[nodiscard]] Ray ray() const { return ray_through(view.camera, view.size, pixel); }

    /// The point under the pointer that is as far in front of the camera as `point`.
    [[nodiscard]] Vec3 at_depth_of(const Vec3& point) const {
        const Ray sight = ray();
        const Vec3 forward = view.camera.forward();
        return sight.origin + sight.direction * ((point - sight.origin).dot(forward) / sight.direction.dot(forward));
    }
};

}  // namespace toile
