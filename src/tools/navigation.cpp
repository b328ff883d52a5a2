#include "toile/tools/navigation.h"

#include "toile/tools/pick.h"

namespace toile {
namespace {

constexpr float turn_per_pixel = radians(0.4F);
constexpr float zoom_per_pixel = 0.006F;
constexpr float nearest = 0.02F;
constexpr float farthest = 5000;

Camera orbited(Camera camera, const Vec3& pivot, const Vec2& pixels) {
    constexpr float steepest = radians(89.5F);
    const float elevation = std::asin(std::clamp(-camera.forward().y(), -1.0F, 1.0F));
    const float rise = std::clamp(elevation + pixels.y() * turn_per_pixel, -steepest, steepest) - elevation;
    const Vec3 right = camera.world_from_view().linear().col(0);
    const Quat rotation = turn(-pixels.x() * turn_per_pixel, Vec3::UnitY()) * turn(-rise, right);
    camera.eye = pivot + rotation * (camera.eye - pivot);
    camera.target = pivot + rotation * (camera.target - pivot);
    camera.up = Vec3::UnitY();
    return camera;
}

Camera panned(const View& view, const Vec3& pivot, const Vec2& pixels) {
    Camera camera = view.camera;
    const Vec3 shift = camera.world_from_view().linear() * Vec3(-pixels.x(), pixels.y(), 0) * view.pixel_span(pivot);
    camera.eye += shift;
    camera.target += shift;
    return camera;
}

}  // namespace

Camera navigated(const View& view, Navigation how, const Vec3& pivot, const Vec2& pixels) {
    switch (how) {
        case Navigation::orbit:
            return orbited(view.camera, pivot, pixels);
        case Navigation::pan:
            return panned(view, pivot, pixels);
        case Navigation::zoom:
            break;
    }
    return zoomed(view.camera, pivot, std::exp((pixels.x() - pixels.y()) * zoom_per_pixel));
}

Camera zoomed(Camera camera, const Vec3& pivot, float factor) {
    if (!camera.orthographic) {
        // With the target at the pivot's depth, the limits hold for what is looked at.
        camera.target = camera.eye + camera.forward() * std::max((pivot - camera.eye).dot(camera.forward()), nearest);
    }
    const float scale = std::clamp(camera.distance() / factor, nearest, farthest) / camera.distance();
    camera.eye = pivot + (camera.eye - pivot) * scale;
    camera.target = pivot + (camera.target - pivot) * scale;
    return camera;
}

Vec3 pivot_under(const Frame& frame, const Pointer& pointer) {
    const auto hit = pick_surface(frame, pointer.ray());
    return hit ? hit->position : pointer.at_depth_of(pointer.view.camera.target);
}

}  // namespace toile
