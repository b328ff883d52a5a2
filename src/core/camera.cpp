#include "toile/core/camera.h"

#include <cmath>

#include "toile/core/error.h"

namespace toile {
namespace {

/// Half the height of the view at `depth` in front of the eye.
float half_height(const Camera& camera, float depth) {
    return std::tan(camera.field_of_view / 2) * (camera.orthographic ? camera.distance() : depth);
}

float rightwards(const Camera& camera) {
    return camera.mirrored ? -1 : 1;
}

Vec3 towards(Viewpoint viewpoint) {
    switch (viewpoint) {
        case Viewpoint::front:
            return Vec3::UnitZ();
        case Viewpoint::side:
            return Vec3::UnitX();
        case Viewpoint::back:
            return -Vec3::UnitZ();
        case Viewpoint::top:
            return Vec3::UnitY();
        case Viewpoint::three_quarter:
            break;
    }
    return turn(radians(28), Vec3::UnitY()) * turn(radians(-9), Vec3::UnitX()) * Vec3::UnitZ();
}

}  // namespace

Affine Camera::world_from_view() const {
    const Vec3 back = -forward();
    Vec3 right = up.cross(back);
    if (right.squaredNorm() < 1e-10F) {
        right = std::abs(back.y()) > 0.5F ? Vec3::UnitX() : Vec3::UnitY().cross(back);
    }
    const Vec3 above = back.cross(right).normalized();
    Affine frame = Affine::Identity();
    frame.linear() << above.cross(back), above, back;
    frame.translation() = eye;
    return frame;
}

void Camera::validate() const {
    if (!std::isfinite(distance()) || distance() < 1e-6F) {
        throw Error("a camera's eye and target must be two different points");
    }
}

Mat4 clip_from_view(const Camera& camera, float aspect, float near, float far) {
    Mat4 clip = Mat4::Zero();
    clip(1, 1) = 1 / half_height(camera, 1);
    clip(0, 0) = rightwards(camera) * clip(1, 1) / aspect;
    if (camera.orthographic) {
        clip(2, 2) = 2 / (near - far);
        clip(2, 3) = (near + far) / (near - far);
        clip(3, 3) = 1;
    } else {
        clip(2, 2) = (near + far) / (near - far);
        clip(2, 3) = 2 * near * far / (near - far);
        clip(3, 2) = -1;
    }
    return clip;
}

std::optional<Vec2> project(const Camera& camera, PixelSize size, const Vec3& point) {
    const Vec3 seen = camera.world_from_view().linear().transpose() * (point - camera.eye);
    if (!camera.orthographic && seen.z() >= 0) {
        return std::nullopt;
    }
    return Vec2(size.width, size.height) / 2 +
           Vec2(rightwards(camera) * seen.x(), -seen.y()) / metres_per_pixel(camera, size, point);
}

Ray ray_through(const Camera& camera, PixelSize size, const Vec2& pixel) {
    const Vec2 offset = (pixel - Vec2(size.width, size.height) / 2) * metres_per_pixel(camera, size, camera.target);
    const Vec3 beside_target =
        camera.world_from_view().linear() * Vec3(rightwards(camera) * offset.x(), -offset.y(), 0);
    if (camera.orthographic) {
        constexpr float behind = 50;
        return {camera.eye + beside_target - behind * camera.forward(), camera.forward()};
    }
    return {camera.eye, (camera.target - camera.eye + beside_target).normalized()};
}

float metres_per_pixel(const Camera& camera, PixelSize size, const Vec3& point) {
    return 2 * half_height(camera, std::abs(camera.forward().dot(point - camera.eye))) / size.height;
}

Camera seen_from(Camera camera, Viewpoint viewpoint) {
    camera.eye = camera.target + camera.distance() * towards(viewpoint);
    camera.up = Vec3::UnitY();
    return camera;
}

Camera framing(Camera camera, const Box& box, float aspect) {
    if (box.isEmpty()) {
        return camera;
    }
    constexpr float filled = 0.9F;
    const Mat3 axes = camera.world_from_view().linear();
    const float slope = filled * std::tan(camera.field_of_view / 2);
    float distance = box.sizes().maxCoeff() > 1e-4F ? 0 : 0.05F;
    for (int k = 0; k < 8; ++k) {
        const Vec3 corner = axes.transpose() * (box.corner(static_cast<Box::CornerType>(k)) - box.center());
        const float reach = std::max(std::abs(corner.x()) / aspect, std::abs(corner.y()));
        distance = std::max(distance, reach / slope + (camera.orthographic ? 0 : corner.z()));
    }
    distance = std::max(distance, 0.55F * box.sizes().norm());
    camera.target = box.center();
    camera.eye = camera.target + distance * axes.col(2);
    return camera;
}

}  // namespace toile
