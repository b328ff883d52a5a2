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
    std::optional<UpAxis> up;  ///< nothing where both are plausible
    float leg_length = 0;      ///< from hip to ankle, in the clip's unit
};

/// `clip` may have either axis up. Returns nothing if it holds no whole body.
[[nodiscard]] std::optional<Bearings> find_bearings(const Clip& clip);

}  // namespace toile
