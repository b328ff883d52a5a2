#pragma once

#include "toile/body/tape.h"

namespace toile {

/// A tape pulled tight around a section that lies in a plane with this `normal`.
[[nodiscard]] TapeReading taut_loop(const Section& section, const Vec3& normal);

/// A tape pulled tight from `start` to `end` over those points of a section that lie to the `outward` side of the line
/// between them. All lie in one plane.
[[nodiscard]] Section taut_arc(Section section, const SectionPoint& start, const SectionPoint& end,
                               const Vec3& outward);

[[nodiscard]] TapeReading open_tape(Section path);

/// From a point straight down to `level`.
[[nodiscard]] TapeReading plumb_line(const SectionPoint& top, float level = 0);

}  // namespace toile
