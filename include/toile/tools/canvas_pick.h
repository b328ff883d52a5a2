#pragma once

#include "toile/sketch/stroke.h"
#include "toile/tools/pick.h"

namespace toile {

struct CanvasHit {
    ObjectId canvas = 0;
    sketch::StrokeId stroke = 0;  ///< 0 for the sheet
    Vec3 position;                ///< in the world
};

struct CanvasSearch {
    std::optional<SurfaceHit> cover;  ///< a surface under the pointer, which hides what is behind it
    float reach = pick_reach;
    bool clear_sheets = false;  ///< whether a sheet with no paper counts, where nothing else is under the pointer
};

/// The nearest stroke or sheet of paper that shows under the pointer. It looks only into the chunks of strokes that
/// lie there, and keeps their boxes from call to call.
[[nodiscard]] std::optional<CanvasHit> pick_canvas(const Frame& frame, const Pointer& pointer,
                                                   const CanvasSearch& search = {});

}  // namespace toile
