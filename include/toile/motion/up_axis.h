#pragma once

#include <array>
#include <optional>

#include "toile/motion/clip.h"

namespace toile {

enum class UpAxis { y, z };

constexpr auto enum_names(UpAxis /*tag*/) {
    return std::array{"y", "z"};
}

/// What a person's clip shows of the axes and the unit that it was saved in.
struct Bearings {
    std::optional<Vec3> up;  ///< a unit axis; nothing where Y and Z are both plausible
    float leg_length = 0;    ///< from hip to ankle, in the clip's unit
};

/// `clip` may have any axis up. Returns nothing if it holds no whole body.
[[nodiscard]] std::optional<Bearings> find_bearings(const Clip& clip);

}  // namespace toile
