#pragma once

#include <array>
#include <optional>

#include "toile/core/field_info.h"
#include "toile/core/math.h"

namespace toile {

/// The size of a picture. A place in it is counted in pixels from its top left corner: the first pixel's centre is
/// at (0.5, 0.5).
struct PixelSize {
    int width = 1280;
    int height = 720;

    [[nodiscard]] float aspect() const { return static_cast<float>(width) / static_cast<float>(height); }
    bool operator==(const PixelSize&) const = default;
};

/// An orthographic camera shows as much around its target as the perspective one would, and what is behind its eye too.
struct Camera {
    Vec3 eye{0, 1, 4};
    Vec3 target{0, 1, 0};
    Vec3 up = Vec3::UnitY();            ///< a hint; where it lies along the line of sight, -Z is up when looking down
    float field_of_view = radians(28);  ///< from the bottom of the picture to its top
    bool orthographic = false;
    bool mirrored = false;  ///< the picture is flipped from left to right, as an artist checks a drawing

    /// The camera looks down its own -Z, with +X to its right and +Y above it.
    [[nodiscard]] Affine world_from_view() const;
    [[nodiscard]] Vec3 forward() const { return (target - eye).normalized(); }
    [[nodiscard]] float distance() const { return (target - eye).norm(); }

    static void fields(auto& self, auto&& field) {
        field(self.eye, {.name = "eye", .help = "Where the camera stands", .quantity = Quantity::length});
        field(self.target, {.name = "target", .help = "The point that it looks at", .quantity = Quantity::length});
        field(self.up, {.name = "up", .help = "The direction that is up in the picture"});
        field(self.field_of_view, {.name = "field_of_view",
                                   .help = "From the bottom of the picture to its top",
                                   .quantity = Quantity::angle,
                                   .minimum = 0.001,
                                   .maximum = 3});
        field(self.orthographic, {.name = "orthographic", .help = "Whether lines of sight are parallel"});
        field(self.mirrored, {.name = "mirrored", .help = "Whether the picture is flipped from left to right"});
    }
    /// Throws Error if the eye is on the target.
    void validate() const;
    bool operator==(const Camera&) const = default;
};

/// OpenGL's projection, which keeps what lies from `near` to `far` in front of the eye.
[[nodiscard]] Mat4 clip_from_view(const Camera& camera, float aspect, float near, float far);

/// Where a point appears, perhaps outside the picture. Nothing if it is behind a perspective camera.
[[nodiscard]] std::optional<Vec2> project(const Camera& camera, PixelSize size, const Vec3& point);

/// The line of sight through a place in the picture. An orthographic one starts well behind the eye.
[[nodiscard]] Ray ray_through(const Camera& camera, PixelSize size, const Vec2& pixel);

/// How much of the world one pixel spans at the depth of `point`.
[[nodiscard]] float metres_per_pixel(const Camera& camera, PixelSize size, const Vec3& point);

/// A camera and the picture that it fills.
struct View {
    Camera camera;
    PixelSize size;

    [[nodiscard]] std::optional<Vec2> pixel_of(const Vec3& point) const { return project(camera, size, point); }
    [[nodiscard]] float pixel_span(const Vec3& point) const { return metres_per_pixel(camera, size, point); }
    bool operator==(const View&) const = default;
};

/// The side of a body that is seen; `side` is its left.
enum class Viewpoint { three_quarter, front, side, back, top };

constexpr auto enum_names(Viewpoint /*tag*/) {
    return std::array{"three_quarter", "front", "side", "back", "top"};
}

/// The camera moved around its target to a viewpoint, at the same distance.
[[nodiscard]] Camera seen_from(Camera camera, Viewpoint viewpoint);

/// The camera moved, but not turned, so that `box` fills the picture with a margin. An empty box leaves it as it is.
[[nodiscard]] Camera framing(Camera camera, const Box& box, float aspect);

}  // namespace toile
