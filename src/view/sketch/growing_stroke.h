#pragma once

#include "sketch/gpu_strokes.h"
#include "toile/sketch/pen.h"

namespace toile::gl {

/// The stroke under the pen, on the card.
class GrowingStroke {
public:
    /// Sends what has changed since the last call, and returns the box around that, in the canvas's frame.
    [[nodiscard]] Box update(const sketch::WetStroke& stroke, UploadCounts& uploads);

    /// Null before the first update.
    [[nodiscard]] const std::shared_ptr<GpuStrokes>& strokes() const { return strokes_; }

private:
    std::shared_ptr<GpuStrokes> strokes_;
    sketch::Strips shown_;
    PackedStrokes sent_;
    PackedStrokes packed_;
};

}  // namespace toile::gl
