#pragma once

#include "toile/tools/posing.h"

namespace toile {

inline float snapped(float amount, float step, const Pointer& pointer) {
    return pointer.snap ? std::round(amount / step) * step : amount;
}

/// What turning and moving share: a gizmo, the first sample, and the axis that the drag is held to.
class AxisGesture : public Gesture {
public:
    AxisGesture(Gizmo gizmo, std::optional<int> locked, Pointer start)
        : gizmo_(std::move(gizmo)), start_(std::move(start)), axis_(locked) {}

    void toggle_axis(int pressed) override { axis_ = axis_ == pressed ? std::nullopt : std::optional(pressed); }
    [[nodiscard]] std::optional<int> axis() const override { return axis_; }

protected:
    /// How far the pointer has gone round a line through the gizmo's centre.
    float angle_about(const Vec3& line, const Pointer& pointer) {
        const Vec3 forward = start_.view.camera.forward();
        const Vec3 from = start_.at_depth_of(gizmo_.centre) - gizmo_.centre;
        const Vec3 to = pointer.at_depth_of(gizmo_.centre) - gizmo_.centre;
        const float span = start_.view.pixel_span(gizmo_.centre);
        const float bearing = std::atan2(from.cross(to).dot(forward), from.dot(to));
        swept_ += std::remainder(bearing - swept_, 2 * pi);

        // A ring that is seen from its edge, or held by its middle, has no round to go: it is rolled like a wheel.
        const bool rolled = std::abs(line.dot(forward)) < 0.5F ||
                            (std::abs(line.dot(forward)) < 0.9F && from.norm() < 0.5F * Gizmo::ring_pixels * span);
        const float angle = rolled ? (to - from).dot(forward.cross(line).normalized()) / (Gizmo::ring_pixels * span)
                                   : std::copysign(1.0F, line.dot(forward)) * swept_;
        return snapped(angle, snap_angle, pointer);
    }

    /// The move along a unit `line` that keeps `grip` nearest to the pointer. Where the line is seen end on, up is
    /// away.
    [[nodiscard]] Vec3 along(const Vec3& line, const Vec3& grip, const Pointer& pointer) const {
        const Camera& camera = start_.view.camera;
        const Vec3 shift = pointer.at_depth_of(grip) - start_.at_depth_of(grip);
        const float away = line.dot(camera.forward());
        const float nearness = camera.orthographic ? 0 : 1 / (grip - camera.eye).dot(camera.forward());
        const Vec3 seen = line - away * (camera.orthographic ? camera.forward() : Vec3((grip - camera.eye) * nearness));
        if (seen.norm() < 0.24F) {
            return line * std::copysign(1.0F, away) * shift.dot(camera.world_from_view().linear().col(1));
        }
        // It stops short of the line's vanishing point.
        const float across = shift.dot(seen) / seen.squaredNorm();
        return line * across / std::max(1 - across * away * nearness, 0.1F);
    }

    Gizmo gizmo_;
    Pointer start_;
    std::optional<int> axis_;

private:
    float swept_ = 0;
};

}  // namespace toile
