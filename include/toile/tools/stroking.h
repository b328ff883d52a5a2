#pragma once

#include "toile/tools/drawing_aids.h"
#include "toile/tools/pen_feel.h"
#include "toile/tools/pointer.h"

namespace toile {

/// From the press of a pen or a mouse to a stroke. Every sample is taken in the view of the first.
class Stroking {
public:
    struct Settings {
        sketch::Brush brush;  ///< its width is in pixels, where the stroke first meets the canvas
        PressureCurve curve;
        bool by_pen = true;
        bool straight = false;          ///< from the press to the pointer, whose `snap` holds it to a multiple of 15°
        std::optional<Vec2> joined_to;  ///< with this, a straight line that is only a tap runs from here to the tap
        Guides guides;  ///< if it has points, the stroke runs along the guide that it sets out nearest to
    };

    Stroking(sketch::Support support, Settings settings);

    void follow(const Pointer& pointer);

    /// Whether `push` and `turn` do anything: on a plane, and by free hand.
    [[nodiscard]] bool can_move() const;
    /// The plane goes away from the eye, by as much as these pixels span, or turns about its upright through the pen.
    /// It gets there over the next few dozen pixels of the stroke, which makes a curve and no step. It stops at 60°
    /// from facing the eye, and at a quarter of its first distance.
    void push(float pixels);
    void turn(float angle);
    /// How far, in the world, it has been asked to go and to turn.
    [[nodiscard]] float pushed() const { return pushed_; }
    [[nodiscard]] float turned() const { return turned_; }

    /// Null until the pen has met the canvas. A straight line is made anew here if its end has moved, so ask once for
    /// each picture and not for each sample.
    [[nodiscard]] const sketch::WetStroke* wet();
    [[nodiscard]] bool is_straight() const { return settings_.straight; }
    /// Where the line has got to in the picture.
    [[nodiscard]] const Vec2& end() const { return last_pixel_; }
    /// It has no points if the pen never met the canvas.
    [[nodiscard]] sketch::Stroke finish();

private:
    void add(const sketch::PenSample& sample);
    void add_by_hand(const sketch::PenSample& sample);
    void add_guided(const sketch::PenSample& sample);
    void rule(const Pointer& end);
    void ease_plane(const Vec2& pixel);
    [[nodiscard]] std::optional<Vec3> point_under(const Vec2& pixel) const;

    sketch::Support support_;  ///< as it has been moved
    Settings settings_;
    View view_;
    std::optional<sketch::PenSample> first_;
    float hardest_ = 0;
    float farthest_ = 0;
    MouseHand mouse_;
    std::optional<sketch::WetStroke> wet_;

    std::vector<Vec2> ways_;  ///< of the guides; one, once it is chosen
    std::vector<sketch::PenSample> undecided_;
    std::optional<Pointer> unruled_;  ///< where a straight line has yet to be drawn to

    Vec2 last_pixel_ = Vec2::Zero();
    float first_depth_ = 0;
    float pushed_ = 0;
    float turned_ = 0;
    Vec2 coming_ = Vec2::Zero();  ///< the push and the turn that have yet to begin
    float push_left_ = 0;
    float turn_left_ = 0;
};

}  // namespace toile
