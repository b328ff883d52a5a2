#pragma once

#include "toile/sketch/drawing.h"

namespace toile::sketch {

/// How the eye goes round a thing from one drawing of it to another.
struct Swing {
    float angle = 0;
    /// The axis about which it goes, as each drawing has it. With that axis upwards, the eye goes to the right.
    std::array<Vec2, 2> axes{Vec2::UnitY(), Vec2::UnitY()};
};

/// A place in a drawing, as across the axis and along it.
[[nodiscard]] inline Vec2 about_axis(const Vec3& at, const Vec2& axis) {
    return {at.x() * axis.y() - at.y() * axis.x(), at.x() * axis.x() + at.y() * axis.y()};
}

/// One run of a line, or a region by its longest loop. Its places are about the axis.
struct Contour {
    Index chunk = 0;
    Index stroke = 0;
    Index first_point = 0;
    /// How far along it each point is, from 0 to 1. A loop has one more, for the way back to its first point.
    std::vector<float> shares;
    bool is_loop = false;
    Vec2 middle = Vec2::Zero();
    Eigen::AlignedBox2f box;
    /// The middle and half the width of the whole drawing at its height: the round body that it is taken to lie on.
    Vec2 body = Vec2::Zero();

    [[nodiscard]] StrokeView in(const StrokeList& strokes) const { return (*strokes.chunks[chunk])[stroke]; }
    /// The point at a share of its length.
    [[nodiscard]] Point at(const StrokeList& strokes, float share) const;
};

/// A contour of one drawing that becomes one of the other.
struct Partners {
    std::array<Index, 2> contours;
    bool is_reversed = false;
    float shift = 0;  ///< where along a loop of the second drawing the first one's start goes
};

/// It owns none of the strokes.
struct Pairing {
    Swing swing;
    std::array<std::vector<Contour>, 2> contours;
    std::vector<Partners> partners;
};

/// Pairs strokes by their likeness in height, shape, place, style and order, the most alike first.
[[nodiscard]] Pairing paired(const StrokeList& from, const StrokeList& to, const Swing& swing);

/// The drawing at a share of the swing, which has the swing's axis along `axis`.
[[nodiscard]] StrokeList morphed(const StrokeList& from, const StrokeList& to, const Pairing& pairing, float share,
                                 const Vec2& axis);

}  // namespace toile::sketch
