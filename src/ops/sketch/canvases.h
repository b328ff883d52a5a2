#pragma once

#include "toile/ops/operation.h"
#include "toile/scene/canvas_part.h"

namespace toile {

inline constexpr FieldInfo canvas_parameter{.name = "canvas",
                                            .help = "The canvas's name or id; the first canvas if left out"};
inline constexpr FieldInfo seen_time_parameter{.name = "time",
                                               .help = "The moment that is seen; without it, no clip plays",
                                               .quantity = Quantity::time,
                                               .minimum = 0,
                                               .maximum = 1e5};

/// A point or a move, in metres, that is near enough for single precision.
constexpr FieldInfo place_parameter(std::string_view name, std::string_view help) {
    return {.name = name, .help = help, .quantity = Quantity::length, .minimum = -1e5, .maximum = 1e5};
}

/// The same as `object_for`, for a canvas; null gives the first.
[[nodiscard]] const Object& canvas_for(const Scene& scene, const Value& name_or_id);

/// Throws Error if it is no plane.
void check_holds_regions(const CanvasPart& canvas);

/// The same as `evaluate`, with what is hidden too.
[[nodiscard]] Frame evaluate_all(const Scene& scene, std::optional<double> time);

/// A canvas where it stands at a time, whether or not it is hidden.
[[nodiscard]] PlacedCanvas placed_canvas(const Scene& scene, const Object& canvas, std::optional<double> time);

/// Its facets as they stand at a time, in its own frame; null for a plane.
[[nodiscard]] std::shared_ptr<const sketch::Facets> facets_of(const Scene& scene, const Object& canvas,
                                                              std::optional<double> time);

/// On a host that has changed its shape, a line looks wider or narrower than it is stored. These turn its widths from
/// the one into the other.
[[nodiscard]] sketch::Stroke with_seen_widths(const sketch::StrokeView& stored, const sketch::Shown& shown);
void store_seen_widths(std::span<sketch::Point> line, const sketch::Shown& shown);

/// The turn that makes +Z face along `normal`, with +Y as near to `up` as that allows. Where the two lie along one
/// line, as on a floor, -Z is up. Throws Error if `normal` is zero.
[[nodiscard]] Quat facing(const Vec3& normal, const Vec3& up = Vec3::UnitY());

/// Reads a list of `[x, y]` or `[x, y, z]`, or a flat list with `numbers` for each point. Throws Error, naming the
/// parameter, at anything else, at no points, and at more than a stroke may have.
[[nodiscard]] std::vector<Vec3> read_points(const Value& list, std::string_view name, std::size_t numbers);

/// The camera and the picture through which pixels are meant.
struct ViewChoice {
    Camera camera;
    Vec2 size = Vec2(1280, 720);

    static void fields(auto& self, auto&& field) {
        field(self.camera, {.name = "camera", .help = "The view", .required = true});
        field(self.size, {.name = "size", .help = "Its width and height in pixels", .minimum = 1, .maximum = 1e5});
    }
    [[nodiscard]] View view() const { return {camera, {static_cast<int>(size.x()), static_cast<int>(size.y())}}; }
};

}  // namespace toile
