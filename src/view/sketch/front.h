#pragma once

#include "sketch/painter.h"

namespace toile::gl {

/// All that is in front of one layer, as a film under which a new stroke can go into a finished picture. It is painted
/// in tiles, as the pen comes to them.
class Front {
public:
    /// What a picture is painted from.
    struct Source {
        std::span<const Coat> coats;
        const Lens& lens;
        Hiding hiding;
        Painter& painter;
        CoatMaker& maker;
    };

    /// Whether it is ready for strokes on top of that coat.
    [[nodiscard]] bool is_over(const Coat& coat) const;
    void forget() { under_.reset(); }

    /// Returns what hides a stroke on top of `coat` within those areas. The coat stands in for the one before
    /// `first_over` in the source.
    [[nodiscard]] Hiding hiding(const Source& source, const Coat& coat, std::size_t first_over,
                                std::span<const Area> areas, UploadCounts& uploads);

private:
    void begin(const Source& source, std::span<const Portion> portions);
    [[nodiscard]] Area take_missing(std::span<const Area> areas, const Lens& lens);
    void paint(const Source& source, std::span<const Portion> portions, const Area& area, UploadCounts& uploads);

    std::optional<Coat> under_;  ///< with no strokes
    std::optional<Coat> limit_;  ///< its facets, behind which nothing counts
    std::size_t stroke_count_ = 0;
    bool is_empty_ = true;
    bool tints_ = false;      ///< whether some strokes in it multiply
    bool wholesale_ = false;  ///< whether its strokes are so long that tiles save nothing
    Eigen::Array<bool, Eigen::Dynamic, Eigen::Dynamic> painted_;
    Canvas film_{Canvas::Holds::colour};
    Canvas through_{Canvas::Holds::colour};
    Canvas blocks_{Canvas::Holds::one_float};
};

}  // namespace toile::gl
