#pragma once

#include "toile/sketch/projection.h"
#include "toile/sketch/strips.h"

namespace toile::sketch {

struct PenSample {
    Vec2 pixel = Vec2::Zero();
    float pressure = 1;        ///< from 0 to 1, after the user's pressure curve
    Vec2 tilt = Vec2::Zero();  ///< radians from upright
    double seconds = 0;        ///< on any steady clock
};

/// How the hand's movement becomes a stroke.
struct Brush {
    Style style;
    float width = 0.01F;   ///< at full pressure, upright
    float thinning = 1;    ///< the width is `width` × (1 − `thinning` × (1 − pressure))
    float lightening = 0;  ///< the same for the opacity
    float tilting = 0;     ///< a pen that leans by 60° or more is 1 + this times as wide
    float taper = 0;
    float stabiliser = 0;

    static void fields(auto& self, auto&& field) {
        field(self.style, {.name = "style", .help = "Its medium, colour and opacity"});
        field(self.width, {.name = "width",
                           .help = "On the canvas, at full pressure",
                           .quantity = Quantity::length,
                           .minimum = 1e-6,
                           .maximum = 1000});
        field(self.thinning,
              {.name = "thinning", .help = "How much of the width goes with the pressure", .minimum = 0, .maximum = 1});
        field(self.lightening, {.name = "lightening",
                                .help = "How much of the opacity goes with the pressure",
                                .minimum = 0,
                                .maximum = 1});
        field(self.tilting,
              {.name = "tilting", .help = "How many widths a pen that lies flat adds", .minimum = 0, .maximum = 10});
        field(
            self.taper,
            {.name = "taper", .help = "Over how many widths each end comes to a point", .minimum = 0, .maximum = 100});
        field(self.stabiliser, {.name = "stabiliser",
                                .help = "Over how many pixels the hand's shaking is smoothed",
                                .minimum = 0,
                                .maximum = 500});
    }
    bool operator==(const Brush&) const = default;
};

/// The brush that a medium starts as.
[[nodiscard]] Brush brush_of(Medium medium);

/// How a script's points become a stroke.
struct Tracing {
    bool smooth = true;   ///< a curve through them, with a corner where one is given twice; else straight lines
    bool closed = false;  ///< it goes back to the first, and does not taper
    bool filled = false;  ///< the region that they enclose, in place of the line
};

/// The stroke that a brush leaves on its way through `points`, which are in the canvas's frame; on facets, through the
/// nearest places on them. `pressures` has one for each point, one for all, or none for full pressure. Its id is 0,
/// and its times are those of a quick hand. Throws Error, in the user's words, at input that makes no stroke.
[[nodiscard]] Stroke traced(std::span<const Vec3> points, std::span<const float> pressures, const Brush& brush,
                            const Tracing& how = {}, const Facets* facets = nullptr);

/// A stroke while the pen is down. A sample takes the same time however long the stroke has grown.
class WetStroke {
public:
    WetStroke(const Brush& brush, Support support);
    WetStroke(WetStroke&&) noexcept;
    WetStroke& operator=(WetStroke&&) noexcept;
    ~WetStroke();

    /// Each sample that meets the canvas at a new place becomes a point. One that misses it breaks the line. A pen that
    /// rests leaves the mark of its greatest pressure. So do steps under 1/384 of a stabiliser (facets: 1/144).
    void add(const PenSample& sample, const View& view);

    /// Whether it is so near `max_stroke_points` that it takes no more samples: finish it, and go on with another.
    [[nodiscard]] bool full() const;

    /// A plane has moved. What is drawn stays where it is in the world, so the line goes on as a curve in space.
    void move_canvas(const Affine& world_from_canvas);

    /// The points and the triangles so far, in the frame of the canvas as it was when the pen came down.
    [[nodiscard]] StrokeView stroke() const;
    [[nodiscard]] const Strips& strips() const;
    [[nodiscard]] const Support& support() const;

    /// The pen is lifted: the end tapers. It has no points if it never met the canvas.
    [[nodiscard]] Stroke finished() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace toile::sketch
