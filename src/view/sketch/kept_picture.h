#pragma once

#include "sketch/changes.h"
#include "sketch/front.h"
#include "sketch/growing_stroke.h"
#include "sketch/underlay.h"

namespace toile::gl {

/// A picture with its canvases, which is mended where they change.
class KeptPicture {
public:
    KeptPicture(CoatMaker& maker, Painter& painter) : maker_(maker), painter_(painter) {}

    /// The underlay has changed, so that `update` must paint everything.
    void forget() { lens_.reset(); }
    /// Paints what differs from the last time, in the view of the underlay.
    void update(std::span<const PlacedCanvas> canvases, ObjectId ruled, UploadCounts& uploads);

    [[nodiscard]] const Canvas& picture() const { return picture_; }
    /// A copy of the picture with one more stroke. See `Renderer::draw_wet`.
    [[nodiscard]] const Canvas& with_wet(const sketch::WetStroke& stroke, ObjectId canvas, int layer,
                                         UploadCounts& uploads);

    Underlay underlay;

private:
    [[nodiscard]] Front::Source source() const;
    void repaint(const Area& area, UploadCounts& uploads);
    [[nodiscard]] bool add_under_front(const CoatChanges& changes, UploadCounts& uploads);

    CoatMaker& maker_;
    Painter& painter_;
    std::optional<Lens> lens_;
    std::vector<Coat> coats_;
    Canvas picture_{Canvas::Holds::colour};
    Canvas blocks_{Canvas::Holds::one_float};
    bool has_blocks_ = false;

    Front front_;
    GrowingStroke growing_;
    std::optional<Coat> wet_;  ///< what `wet_picture_` has more than the picture; nothing once that has changed
    Canvas wet_picture_{Canvas::Holds::colour};
};

}  // namespace toile::gl
