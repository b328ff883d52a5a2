#include <fmt/format.h>

#include "surface/tracing.h"
#include "toile/core/error.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::sketch {
namespace {

constexpr float stray_pixels = 0.1F;
/// Facets are tried at steps of so many pixels, since both ends of a long line may miss them.
constexpr float step_pixels = 6;
constexpr float most_steps = 2000;
constexpr float nearest_depth = 1e-3F;
/// A line that comes to lie edge-on is made at most this many times as wide to look the same.
constexpr float most_widening = 12;

/// A canvas in a picture.
struct Sight {
    const Support& support;
    const View& view;
    Vec3 forward = view.camera.forward();

    [[nodiscard]] Vec3 position(const Spot& spot) const { return position_on(support.facets.get(), spot); }
    [[nodiscard]] Vec3 in_world(const Spot& spot) const { return support.world_from_canvas * position(spot); }
    [[nodiscard]] float depth(const Vec3& world) const {
        return view.camera.orthographic ? 1 : forward.dot(world - view.camera.eye);
    }

    /// How many pixels wide a line of one metre's width looks, at a place of a facet, going along `tangent`.
    [[nodiscard]] float pixels_across(const Vec3& place, Index facet, const Vec3& tangent) const {
        const Vec3 world = support.world_from_canvas * place;
        const Vec3 sight = view.camera.orthographic ? forward : Vec3((world - view.camera.eye) / depth(world));
        const Vec3 heading = support.world_from_canvas.linear() * tangent;
        const Vec3 across = forward.cross(heading - heading.dot(forward) * sight).normalized();
        const Vec3 side = across.isZero() ? forward.unitOrthogonal() : across;
        const Vec3 gradient = support.world_from_canvas.linear().transpose() * (side - side.dot(sight) * forward);
        const Vec3 normal = support.facets ? support.facets->normal(facet) : Vec3::UnitZ();
        return std::max(gradient.cross(normal).norm(), gradient.norm() / most_widening) / view.pixel_span(world);
    }

    /// The same for a dot, which keeps its area.
    [[nodiscard]] float pixels_across(const Spot& spot) const {
        const Vec3 place = position(spot);
        const Vec3 normal = support.facets ? support.facets->normal(spot.facet) : Vec3::UnitZ();
        const Vec3 first = normal.unitOrthogonal();
        float product = 1;
        for (const float angle : {0.0F, pi / 4, pi / 2, 3 * pi / 4}) {
            product *= pixels_across(place, spot.facet, turn(angle, normal) * first);
        }
        return std::pow(product, 0.25F);
    }

    /// The spot at a share of the way between two points in a row.
    [[nodiscard]] Spot spot_between(const Spot& from, const Spot& to, float share) const {
        Vec3 start = from.at;
        if (support.facets && from.facet != to.facet) {
            const auto& [a, b, c] = support.facets->triangles()[to.facet];
            const std::span<const Vec3> at = support.facets->positions();
            const Vec3 shares = nearest_shares({at[a], at[b], at[c]}, position(from));
            start = {shares[1], shares[2], 0};
        }
        return {start + share * (to.at - start), to.facet};
    }
};

/// Without what lies behind the eye.
std::vector<Point> part_in_front(std::span<const Point> points, const Sight& sight) {
    std::vector<Point> kept;
    const auto room = [&](const Point& point) { return sight.depth(sight.in_world(point.spot)) - nearest_depth; };
    for (std::size_t k = 0; k < points.size(); ++k) {
        const Point& point = points[k];
        if (k > 0 && point.begins == 0 && (room(points[k - 1]) > 0) != (room(point) > 0)) {
            const Point& last = points[k - 1];
            const float share = room(last) / (room(last) - room(point));
            kept.push_back(point_between(last, point, share, sight.spot_between(last.spot, point.spot, share)));
            kept.back().begins = room(point) > 0 ? 1 : 0;
        }
        if (room(point) > 0) {
            kept.push_back(point);
        }
    }
    return kept;
}

enum class Widths { in_pixels, in_metres };

/// How wide a line looks depends on its heading, so a long side gets points of its own near its corners.
void add_converted(std::span<const Point> run, const Sight& sight, Widths wanted, std::vector<Point>& line) {
    const auto add = [&](Point point, float pixels) {
        point.width = wanted == Widths::in_pixels ? point.width * pixels : point.width / pixels;
        line.push_back(point);
    };
    // 0 where there is no side.
    const auto side_at = [&](std::size_t end, const Spot& spot) {
        const Vec3 tangent = end > 0 && end < run.size()
                                 ? Vec3(sight.position(run[end].spot) - sight.position(run[end - 1].spot))
                                 : Vec3::Zero();
        return tangent.isZero(1e-7F) ? 0 : sight.pixels_across(sight.position(spot), run[end].spot.facet, tangent);
    };
    const auto add_on_side = [&](std::size_t end, const Point& corner, float pixels) {
        const Point& from = run[end - 1];
        const Point& to = run[end];
        const float width = wanted == Widths::in_pixels ? corner.width : corner.width / pixels;
        if (const float room = width / (sight.position(to.spot) - sight.position(from.spot)).norm(); room < 0.3F) {
            const float share = &corner == &from ? room : 1 - room;
            const Point point = point_between(from, to, share, sight.spot_between(from.spot, to.spot, share));
            add(point, side_at(end, point.spot));
        }
    };
    for (std::size_t k = 0; k < run.size(); ++k) {
        const float before = side_at(k, run[k].spot);
        const float after = side_at(k + 1, run[k].spot);
        if (before == 0 || after == 0) {
            add(run[k], before + after > 0 ? before + after : sight.pixels_across(run[k].spot));
            continue;
        }
        const bool is_corner = std::abs(before - after) > 0.03F * after;
        if (is_corner) {
            add_on_side(k, run[k], before);
        }
        add(run[k], (before + after) / 2);
        if (is_corner) {
            add_on_side(k + 1, run[k], after);
        }
    }
}

std::vector<Point> converted(std::span<const Point> points, const Sight& sight, Widths wanted) {
    std::vector<Point> line;
    for_each_run(points, [&](std::span<const Point> run) { add_converted(run, sight, wanted, line); });
    return line;
}

/// The points on another canvas, each where it is seen now. Their widths stay as they are.
std::vector<Point> cast_on(std::span<const Point> points, const Sight& from, const Support& to) {
    std::vector<Point> line;
    std::optional<Vec2> last_pixel;
    bool met = false;
    const auto visit = [&](Point point, const Vec2& pixel) {
        const std::optional<Spot> spot = spot_under(to, from.view, pixel);
        if (last_pixel && spot.has_value() != met) {
            if (const auto rim = spot_at_rim(to, from.view, met ? *last_pixel : pixel, met ? pixel : *last_pixel)) {
                point.spot = *rim;
                point.begins = met ? 0 : 1;
                trace_line(line, point, to, from.view, stray_pixels);
                met = true;
            }
        }
        if (spot) {
            point.spot = *spot;
            point.begins = met ? 0 : 1;
            trace_line(line, point, to, from.view, stray_pixels);
        }
        met = spot.has_value();
        last_pixel = pixel;
        if (line.size() > max_stroke_points) {
            throw Error(fmt::format("on that canvas the stroke would have more than {} points", max_stroke_points));
        }
    };
    for_each_run(points, [&](std::span<const Point> run) {
        last_pixel.reset();
        met = false;
        for (std::size_t k = 0; k < run.size(); ++k) {
            const Vec2 pixel = from.view.pixel_of(from.in_world(run[k].spot)).value_or(Vec2::Zero());
            const Vec2 start = last_pixel.value_or(pixel);
            const int steps =
                to.facets ? static_cast<int>(std::min(most_steps, (pixel - start).norm() / step_pixels)) : 0;
            for (int step = 1; step <= steps; ++step) {
                const float share = static_cast<float>(step) / static_cast<float>(steps + 1);
                visit(point_between(run[k - 1], run[k], share, {}), start + share * (pixel - start));
            }
            visit(run[k], pixel);
        }
    });
    return line;
}

/// Where a loop misses the plane, the ends of what is left are joined.
std::vector<Point> cast_loops(std::span<const Point> points, const Sight& from, const Support& to) {
    std::vector<Point> loops;
    for_each_run(points, [&](std::span<const Point> run) {
        std::vector<Point> loop(run.begin(), run.end());
        loop.emplace_back(run.front()).begins = 0;
        loop = part_in_front(loop, from);
        if (!loop.empty() && loop.back().spot != loop.front().spot) {
            loop.push_back(loop.front());
        }
        std::ranges::for_each(loop, [](Point& point) { point.begins = 0; });
        loop = cast_on(loop, from, to);
        if (!loop.empty() && loop.back().spot == loop.front().spot) {
            loop.pop_back();
        }
        for (std::size_t k = 0; k < loop.size() && loop.size() >= 3; ++k) {
            loops.emplace_back(loop[k]).begins = k == 0 ? 1 : 0;
        }
    });
    return loops;
}

}  // namespace

Stroke transferred(const StrokeView& stroke, const Support& from, const Support& to, const View& view) {
    const Sight source{from, view};
    Stroke moved;
    moved.head = stroke.head;
    if (stroke.head.form == Form::region) {
        if (to.facets) {
            throw Error("a filled region can only lie on a flat canvas");
        }
        moved.points = cast_loops(stroke.points, source, to);
    } else {
        const std::vector<Point> seen = converted(part_in_front(stroke.points, source), source, Widths::in_pixels);
        moved.points = converted(cast_on(seen, source, to), {to, view}, Widths::in_metres);
    }
    if (!moved.points.empty()) {
        moved.points.front().begins = stroke.points.front().begins;
    }
    if (Fade& fade = moved.head.style.fade; fade.fades()) {
        fade.from =
            (to.world_from_canvas.linear().inverse() * from.world_from_canvas.linear() * fade.from).normalized();
    }
    return moved;
}

}  // namespace toile::sketch
