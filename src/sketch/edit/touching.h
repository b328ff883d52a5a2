#pragma once

#include "edit/swath.h"
#include "toile/sketch/strips.h"

namespace toile::sketch {

/// A swath of pixels over one canvas, and what it finds of the strokes there. It keeps its memory between strokes.
class Touch {
public:
    Touch(const Support& support, const View& view, std::span<const Vec2> path, float radius)
        : sight_(support, view), swath_(path, radius) {}

    [[nodiscard]] const Sight& sight() const { return sight_; }
    [[nodiscard]] const Swath& swath() const { return swath_; }

    [[nodiscard]] bool may_touch(const Ball& ball) const { return swath_.may_touch(sight_.pixels_of(ball)); }
    /// Whether it covers any part of the stroke that the canvas does not hide.
    [[nodiscard]] bool touches(const StrokeView& stroke);

    /// The line through which the stroke is drawn. It lasts until the next call.
    [[nodiscard]] std::span<const Point> centre_line(const StrokeView& stroke);
    /// The shares of the way between two places that are covered and not hidden. They last until the next call.
    [[nodiscard]] std::span<const std::array<float, 2>> covered(const Vec3& from, const Vec3& to);

private:
    [[nodiscard]] bool touches_triangles_of(const StrokeView& stroke);

    Sight sight_;
    Swath swath_;
    std::vector<Point> curve_;
    std::vector<Point> near_;
    Strips strips_;
    std::vector<std::array<float, 2>> stretches_;
    std::vector<std::array<float, 2>> unhidden_;
};

}  // namespace toile::sketch
