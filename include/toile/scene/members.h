#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "toile/mesh/ray_cast.h"
#include "toile/scene/frame.h"
#include "toile/skin/crowd.h"

namespace toile {

/// One member of a crowd as the surfaces of any other figure. `figure` is its `member_figure`.
[[nodiscard]] inline std::vector<Drawable> member_drawables(const PlacedCrowd& placed, int member, Figure figure) {
    std::vector<Deformation> moved = deformations(figure, member_pose(*placed.crowd, member, placed.time));
    std::vector<Drawable> drawables;
    drawables.reserve(moved.size());
    for (std::size_t s = 0; s < moved.size(); ++s) {
        drawables.push_back(
            {placed.object, std::move(figure.surfaces[s]), placed.world_from_model, std::move(moved[s])});
    }
    return drawables;
}

struct MemberHit {
    int member = 0;
    RayHit hit;  ///< on the member's first surface
};

/// Where a ray in the world first meets a member's skin.
[[nodiscard]] std::optional<MemberHit> cast_ray(const PlacedCrowd& placed, const Ray& ray);

}  // namespace toile
