#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "toile/core/value.h"
#include "toile/garment/pattern.h"

namespace toile {

/// Each kind of step is a struct with one of these as `info`, a table of fields, and `apply`, which may leave the
/// pattern half changed if it throws. It may also have:
///
///     void prepare(const Pattern&);           // once, as the step is made: what must not depend on the size
///     void move_points(const PointsMover&);   // hands over its points, which are in its piece's frame
struct StepInfo {
    std::string_view name;
    std::string_view title;
    std::string_view help;
};

/// Moves points as their piece has changed: each for itself, or all as one so that they keep their shape.
using PointsMover = std::function<void(std::span<Vec2* const> points, bool as_one)>;

inline constexpr FieldInfo piece_parameter{.name = "piece", .help = "The piece's name", .required = true};
inline constexpr FieldInfo edge_parameter{.name = "edge", .help = "The edge's name", .required = true};
inline constexpr FieldInfo line_parameter{.name = "line", .help = "The inner line's name", .required = true};
inline constexpr FieldInfo seam_parameter{.name = "seam", .help = "The seam's name", .required = true};

}  // namespace toile
