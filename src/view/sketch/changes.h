#pragma once

#include "sketch/coats.h"

namespace toile::gl {

/// Whether two frames show the same but for their canvases and the lines on top.
[[nodiscard]] bool same_underlay(const Frame& a, const Frame& b);
/// Whether they give the same underlay but for its quality.
[[nodiscard]] bool same_underlay(const ViewSettings& a, const ViewSettings& b);

/// How the coats of a picture differ from those that it was painted with.
struct CoatChanges {
    /// Strokes on top of one coat, from a stroke of one of its chunks on.
    struct Added {
        std::size_t coat = 0;
        std::size_t chunk = 0;
        std::size_t stroke = 0;
    };

    bool any = false;
    Area area;                   ///< outside it, the picture is as it was
    std::optional<Added> added;  ///< if they are all that differs
};

[[nodiscard]] CoatChanges changes_between(std::span<const Coat> before, std::span<const Coat> after, const Lens& lens);

/// Small areas that together hold a line of a coat.
[[nodiscard]] std::vector<Area> areas_along(std::span<const sketch::Point> line, const Coat& coat, const Lens& lens);

}  // namespace toile::gl
