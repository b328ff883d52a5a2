#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "toile/core/field_info.h"
#include "toile/mesh/mesh.h"

namespace toile::sketch {

/// Names a stroke on its canvas. 0 names none.
using StrokeId = std::uint32_t;

inline constexpr std::size_t max_stroke_points = 100'000;

/// A place on a canvas.
struct Spot {
    /// On a plane, metres; z is 0 unless the canvas moved while the pen was down.
    /// On facets, the shares of the facet's second and third corners, and 0.
    Vec3 at = Vec3::Zero();
    Index facet = 0;

    bool operator==(const Spot&) const = default;
};

/// A point of a stroke's centre line, or of a region's outline. On facets, the line between two points in a row lies
/// within the facet of the second: where it crosses an edge there is a point.
struct Point {
    static constexpr bool packed = true;

    Spot spot;
    float width = 0;           ///< metres, after pressure, tilt and taper
    float opacity = 1;         ///< times the style's
    float time = 0;            ///< seconds since the pen came down
    std::uint32_t begins = 0;  ///< 1 where the line breaks and begins again, or a region's next loop does

    bool operator==(const Point&) const = default;
};

enum class Medium : std::uint32_t { ink, pencil, marker, watercolour, textured };

constexpr auto enum_names(Medium /*tag*/) {
    return std::array{"ink", "pencil", "marker", "watercolour", "textured"};
}

/// `overlay` paints over what is there. `blend` mixes with it as inks do: the colours multiply.
enum class Mode : std::uint32_t { overlay, blend };

constexpr auto enum_names(Mode /*tag*/) {
    return std::array{"overlay", "blend"};
}

/// Opacity that depends on the view, by the angle between `from` and the direction to the eye.
struct Fade {
    Vec3 from = Vec3::UnitZ();  ///< in the canvas's frame
    float full = pi;            ///< as it stands, nothing fades
    float gone = pi;

    [[nodiscard]] bool fades() const { return full < pi; }
    /// From 1 to 0, smoothly. `to_eye` is in the canvas's frame.
    [[nodiscard]] float opacity(const Vec3& to_eye) const;

    static void fields(auto& self, auto&& field) {
        field(self.from, {.name = "from", .help = "The side from which it is seen best, in the canvas's frame"});
        field(self.full, {.name = "full",
                          .help = "It is whole up to this angle from there",
                          .quantity = Quantity::angle,
                          .minimum = 0,
                          .maximum = pi});
        field(self.gone, {.name = "gone",
                          .help = "It has gone at this angle",
                          .quantity = Quantity::angle,
                          .minimum = 0,
                          .maximum = pi});
    }
    void validate() const;
    bool operator==(const Fade&) const = default;
};

struct Style {
    Medium medium = Medium::ink;
    Mode mode = Mode::overlay;
    Vec3 colour{0.1F, 0.1F, 0.12F};  ///< sRGB
    float opacity = 1;
    std::uint32_t texture = 0;  ///< for Medium::textured: 0 is the built-in chalk, and 1 the drawing's first texture
    Fade fade;

    static void fields(auto& self, auto&& field) {
        field(self.medium, {.name = "medium", .help = "What it looks drawn with"});
        field(self.mode, {.name = "mode", .help = "Whether it paints over earlier strokes or mixes with them"});
        field(self.colour, {.name = "colour", .help = "sRGB", .minimum = 0, .maximum = 1});
        field(self.opacity, {.name = "opacity", .help = "From 0 to 1", .minimum = 0, .maximum = 1});
        field(self.texture, {.name = "texture", .help = "Which of the canvas's brush textures; 0 is chalk"});
        field(self.fade, {.name = "fade", .help = "How its opacity depends on the view"});
    }
    bool operator==(const Style&) const = default;
};

/// A region is the area inside its loops, by the even-odd rule, in flat colour. Only a plane has regions.
enum class Form : std::uint32_t { line, region };

/// All of a stroke but its points.
struct Head {
    static constexpr bool packed = true;

    StrokeId id = 0;
    std::uint32_t group = 0;  ///< strokes that share one, other than 0, are selected together
    Form form = Form::line;
    float started = 0;  ///< seconds of drawing that went before it in its scene, for a replay
    Style style;

    bool operator==(const Head&) const = default;
};

/// A stroke that lies elsewhere.
struct StrokeView {
    const Head& head;
    std::span<const Point> points;
};

struct Stroke {
    Head head;
    std::vector<Point> points;

    Stroke() = default;
    explicit Stroke(const StrokeView& view) : head(view.head), points(view.points.begin(), view.points.end()) {}
    [[nodiscard]] StrokeView view() const { return {head, points}; }
};

/// Throws Error at no points or too many, at a number that is not finite or out of range, or at an unknown medium.
void validate(const StrokeView& stroke);

/// Calls `visit` with each unbroken run of a line, or each loop of a region.
template <class Visit>
void for_each_run(std::span<const Point> points, Visit&& visit) {
    for (std::size_t first = 0, next = 1; first < points.size(); ++next) {
        if (next == points.size() || points[next].begins != 0) {
            visit(points.subspan(first, next - first));
            first = next;
        }
    }
}

}  // namespace toile::sketch
