#pragma once

#include <map>
#include <string>

#include "toile/core/progress.h"
#include "toile/scene/frame.h"

namespace toile {

struct SvgOptions {
    std::optional<Vec3> background;         ///< sRGB; transparent if there is none
    std::map<ObjectId, std::string> names;  ///< of the canvases, for the groups that hold their paths
};

/// The frame's canvases as a view shows them, in SVG whose units are its pixels. A stroke is one filled outline, unless
/// something comes between its parts. Drawables hide what is behind them, and show as one flat silhouette.
[[nodiscard]] std::string encode_view_svg(const Frame& frame, const View& view, const SvgOptions& options = {},
                                          const Progress& progress = {});

}  // namespace toile
