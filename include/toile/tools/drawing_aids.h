#pragma once

#include <optional>
#include <vector>

#include "toile/core/camera.h"

namespace toile {

/// A plane through `point` that faces the camera, upright as far as the line of sight allows.
[[nodiscard]] Affine facing_plane(const Camera& camera, const Vec3& point);

/// The vanishing points of a perspective that is drawn on a flat sheet. They lie in the world, so that they stay with
/// the drawing when the view is moved, turned or flipped.
struct Guides {
    Affine world_from_sheet = Affine::Identity();
    std::vector<Vec2> points;  ///< none to three, on the sheet; the horizon runs through the first two

    /// `count` points as they are usually laid out, on a sheet through `point`, and all within the picture.
    [[nodiscard]] static Guides usual(int count, const View& view, const Vec3& point);

    [[nodiscard]] std::optional<Vec2> pixel_of(const View& view, const Vec2& on_sheet) const;
    /// Nothing where the sheet is not under the pixel.
    [[nodiscard]] std::optional<Vec2> on_sheet(const View& view, const Vec2& pixel) const;
    /// A unit vector on the sheet.
    [[nodiscard]] Vec2 horizon() const;

    /// The ways that a line may run from a pixel, as unit vectors of the picture: to each vanishing point, upright
    /// with fewer than three, and level with one.
    [[nodiscard]] std::vector<Vec2> directions(const View& view, const Vec2& pixel) const;
};

/// A picture to draw from, on a sheet in the world.
struct ReferenceSheet {
    Affine world_from_sheet = Affine::Identity();
    Vec2 size{1, 1};

    /// Facing the view at the depth of `point`, as large as fits.
    [[nodiscard]] static ReferenceSheet fitted(float aspect, const View& view, const Vec3& point);

    /// Anticlockwise from the bottom left, in the world.
    [[nodiscard]] std::array<Vec3, 4> corners() const;
    /// From (0, 0) at its top left to (1, 1), and beyond; nothing where its plane is not under the pixel.
    [[nodiscard]] std::optional<Vec2> place_under(const View& view, const Vec2& pixel) const;
    /// Moved in its plane, so that what was at one such place is at another.
    [[nodiscard]] ReferenceSheet moved(const Vec2& from, const Vec2& to) const;
    /// With a corner drawn towards a place. The opposite one stays, and so does the shape.
    [[nodiscard]] ReferenceSheet stretched(int corner, const Vec2& to) const;
    /// Far behind the drawing, where it looks the same to the camera.
    [[nodiscard]] Affine as_backdrop(const Camera& camera) const;
};

}  // namespace toile
