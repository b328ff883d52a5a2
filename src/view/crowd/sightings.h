#pragma once

#include <vector>

#include "toile/view/renderer.h"

namespace toile::gl {

/// A member of a crowd that shows in a picture, or whose shadow may.
struct Sighting {
    /// The level of a member that is drawn as any other figure is, with all its parts.
    static constexpr int whole = -1;

    int member = 0;
    Vec4 moment = Vec4::Zero();  ///< where its root is in the crowd's frame, and its frame
    Box bounds;                  ///< in the world
    float pixels_per_metre = 0;  ///< of the member's own metres
    float depth = 0;
    int level = 0;
    bool in_picture = true;  ///< as in PosedSurface, and so is `near`
    bool near = true;

    /// Those that are drawn alike can be drawn at once.
    [[nodiscard]] bool drawn_like(const Sighting& other) const {
        return level == other.level && in_picture == other.in_picture && near == other.near;
    }
};

/// Culls a crowd and chooses each member's level of detail. Members that are drawn alike come together, nearest first.
[[nodiscard]] std::vector<Sighting> sight_members(const PlacedCrowd& placed, const Camera& camera,
                                                  const ViewSettings& settings, PixelSize size);

}  // namespace toile::gl
