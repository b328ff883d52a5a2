#pragma once

#include <array>
#include <vector>

#include "toile/tools/pointer.h"

namespace toile {

/// Rings to turn by, arrows to move by and a knob to scale by, of a constant size in the picture.
struct Gizmo {
    static constexpr float ring_pixels = 58;
    static constexpr float arrow_pixels = 100;

    Vec3 centre = Vec3::Zero();
    Mat3 axes = Mat3::Identity();  ///< unit columns, in the world
    std::array<bool, 3> rings{true, true, true};
    bool arrows = false;
    bool knob = false;
};

struct Handle {
    enum class Shape { ring, arrow, knob };

    Shape shape = Shape::ring;
    int axis = 0;

    bool operator==(const Handle&) const = default;
};

struct HandleLine {
    Handle handle;
    Polyline line;
};

/// What to draw of a gizmo: the near half of each ring (all of one that faces the camera), the arrows that do not
/// point at the camera, and the knob as a small square below and to the left.
[[nodiscard]] std::vector<HandleLine> handle_lines(const Gizmo& gizmo, const View& view);

[[nodiscard]] std::optional<Handle> pick_handle(const Gizmo& gizmo, const Pointer& pointer);

/// The move along a unit `line` that looks most like `shift`, a move across the picture.
[[nodiscard]] Vec3 slide_along(const Vec3& line, const Vec3& shift, const View& view);

}  // namespace toile
