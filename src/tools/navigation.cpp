#include "toile/tools/navigation.h"

#include "toile/tools/canvas_pick.h"

namespace toile {
namespace {

constexpr float turn_per_pixel = radians(0.4F);
constexpr float zoom_per_pixel = 0.006F;
constexpr float nearest = 0.02F;
constexpr float farthest = 5000;

/// A drag as it would be in the picture if that were upright and not flipped.
Vec2 upright_drag(const Camera& camera, const Vec2& pixels) {
    const Vec2 level = Eigen::Rotation2Df(-roll_of(camera)) * pixels;
    return {camera.mirrored ? -level.x() : level.x(), level.y()};
}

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
    const Vec3 against(camera.mirrored ? pixels.x() : -pixels.x(), pixels.y(), 0);
    const Vec3 shift = camera.world_from_view().linear() * against * view.pixel_span(pivot);
    camera.eye += shift;
    camera.target += shift;
    return camera;
}

Camera walked(Camera camera, const Vec2& pixels) {
    constexpr float stride_per_pixel = 0.005F;
    const float roll = roll_of(camera);
    camera = with_roll(camera, 0);
    const Quat head = turn((camera.mirrored ? 0.5F : -0.5F) * pixels.x() * turn_per_pixel, Vec3::UnitY());
    camera.target = camera.eye + head * (camera.target - camera.eye);
    const Vec3 ahead = Vec3::UnitY().cross(Vec3(camera.world_from_view().linear().col(0)));
    const Vec3 step = ahead * (-pixels.y() * stride_per_pixel * std::max(camera.distance(), 1.0F));
    camera.eye += step;
    camera.target += step;
    camera.orthographic = false;
    return with_roll(camera, roll);
}

}  // namespace

float roll_of(const Camera& camera) {
    Camera upright = camera;
    upright.up = Vec3::UnitY();
    const Vec3 above = upright.world_from_view().linear().transpose() * camera.world_from_view().linear().col(1);
    return std::atan2(camera.mirrored ? above.x() : -above.x(), above.y());
}

Camera with_roll(Camera camera, float angle) {
    camera.up = Vec3::UnitY();
    if (std::abs(std::remainder(angle, 2 * pi)) > 1e-4F) {
        const Vec3 above(camera.mirrored ? std::sin(angle) : -std::sin(angle), std::cos(angle), 0);
        camera.up = camera.world_from_view().linear() * above;
    }
    return camera;
}

Camera navigated(const View& view, Navigation how, const Vec3& pivot, const Vec2& pixels) {
    switch (how) {
        case Navigation::orbit:
            return with_roll(orbited(with_roll(view.camera, 0), pivot, upright_drag(view.camera, pixels)),
                             roll_of(view.camera));
        case Navigation::roll:
            return with_roll(view.camera, roll_of(view.camera) + (pixels.x() + pixels.y()) * turn_per_pixel);
        case Navigation::walk:
            return walked(view.camera, pixels);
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
    // Lines are thin, and the user means the drawing that the pointer is among.
    if (const auto drawn = pick_canvas(frame, pointer, {.cover = hit, .reach = 4 * pick_reach})) {
        return drawn->position;
    }
    return hit ? hit->position : pointer.at_depth_of(pointer.view.camera.target);
}

}  // namespace toile
