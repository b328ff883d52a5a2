#pragma once

#include <memory>

#include "toile/sketch/projection.h"
#include "toile/tools/gesture.h"

namespace toile {

/// A part of the box around some strokes.
struct BoxGrip {
    enum class Use { move, scale, turn };

    Use use = Use::move;
    Vec2 side = Vec2::Zero();  ///< the corner or the middle of an edge, from -1 to 1 along the box's axes

    bool operator==(const BoxGrip&) const = default;
};

/// The rectangle around some strokes: along a plane's own axes, or on facets in the plane that the strokes face.
struct StrokeBox {
    Affine world_from_canvas = Affine::Identity();
    Affine canvas_from_box = Affine::Identity();
    Vec2 half = Vec2::Zero();
    bool flat = true;  ///< whether it can be stretched along one axis

    struct Mark {
        BoxGrip grip;
        Vec2 pixel;
    };

    /// The four corners in the world, a few pixels clear of the strokes.
    [[nodiscard]] Polyline outline(const View& view) const;
    /// Corners, the middles of the edges that have room, and last the knob to turn by.
    [[nodiscard]] std::vector<Mark> marks(const View& view) const;
    [[nodiscard]] std::optional<BoxGrip> grip_at(const Pointer& pointer) const;
};

/// Nothing if there are no strokes.
[[nodiscard]] std::optional<StrokeBox> box_around(std::span<const sketch::StrokeView> strokes,
                                                  const sketch::Support& support);

/// Moves, turns or scales strokes within their canvas. A corner keeps their shape. They scale from the opposite side,
/// or with Shift from the middle, and are mirrored beyond it. A move snaps to `step` metres. `box` is kept where the
/// drag has taken it, and the gesture shares it. `call` is the transform_strokes that names the strokes and the time.
/// Null if the box is seen from its edge.
[[nodiscard]] std::unique_ptr<Gesture> box_gesture(Call call, std::shared_ptr<StrokeBox> box, const BoxGrip& grip,
                                                   float step, const Pointer& start);

/// The curved canvas that a drag would pull out.
struct PullOutline {
    std::vector<Polyline> lines;  ///< in the world
    std::string refusal;          ///< why it cannot be made; empty if it can
};

/// Pulls a curved canvas out of a stroke that was taken hold of at `grip`: square to its canvas, or with Shift across
/// the picture, or along one of the canvas's axes. Seen from the front, up is away from the eye.
[[nodiscard]] std::unique_ptr<Gesture> pull_gesture(ObjectId canvas, const sketch::StrokeView& stroke,
                                                    const sketch::Support& support, const Vec3& grip, float step,
                                                    std::shared_ptr<PullOutline> outline, const Pointer& start);

}  // namespace toile
