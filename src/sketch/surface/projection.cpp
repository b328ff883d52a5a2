#include "toile/sketch/projection.h"

#include <utility>

#include "surface/shortest_path.h"
#include "surface/tracing.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::sketch {
namespace {

/// The sine of the flattest angle at which a line of sight may meet a plane.
constexpr float flattest = 0.02F;
constexpr float nearest_to_eye = 1e-4F;
constexpr float farthest = 1e5F;

/// How many times as long as the straight line a path may be: over a ridge of 60°, and for a pen over one of 20°.
constexpr float blind_stretch = 2.1F;
constexpr float seen_stretch = 6;
/// The cosine of the turn beyond which a path has gone round to the far side.
constexpr float far_side = -0.75F;
constexpr std::size_t blind_steps = 200'000;
/// A pen's path that takes more is cut in two, which is quicker than to search on.
constexpr std::size_t seen_steps = 400;
constexpr float finest_pixels = 0.25F;
constexpr int most_halvings = 16;

bool share_an_edge(const Facets& facets, Index a, Index b) {
    return std::ranges::any_of(std::array{0, 1, 2},
                               [&](int corner) { return std::ranges::count(facets.all_across(a, corner), b) > 0; });
}

float longest_path(const Facets& facets, const Spot& from, const Spot& to, float stretch) {
    if (share_an_edge(facets, from.facet, to.facet)) {
        return std::numeric_limits<float>::infinity();
    }
    const Triangle& corners = facets.triangles()[to.facet];
    const float rounding = 1e-3F * (facets.positions()[corners[0]] - facets.positions()[corners[1]]).norm();
    return stretch * (facets.position(to) - facets.position(from)).norm() + rounding;
}

bool needs_no_path(const std::vector<Point>& line, const Point& next, const Facets* facets) {
    return facets == nullptr || line.empty() || next.begins != 0 || line.back().spot.facet == next.spot.facet;
}

void add_path(std::vector<Point>& line, std::span<const Spot> crossings, const Point& next, const Facets& facets) {
    const Point last = line.back();
    std::vector<float> lengths;
    Vec3 here = facets.position(last.spot);
    float length = 0;
    for (const Spot& spot : crossings) {
        const Vec3 there = facets.position(spot);
        length += (there - std::exchange(here, there)).norm();
        lengths.push_back(length);
    }
    length += (facets.position(next.spot) - here).norm();
    for (std::size_t k = 0; k < crossings.size(); ++k) {
        if (lengths[k] > 0) {
            line.push_back(point_between(last, next, lengths[k] / length, crossings[k]));
        }
    }
    line.push_back(next);
}

void begin_run(std::vector<Point>& line, Point point) {
    point.begins = 1;
    line.push_back(point);
}

/// Lays the straight line between two pixels on the facets.
struct Tracer {
    std::vector<Point>& line;
    const Support& support;
    const View& view;
    std::optional<float> stray;
    const Facets& facets = *support.facets;

    [[nodiscard]] Vec2 pixel_of(const Spot& spot) const {
        return view.pixel_of(support.world_from_canvas * facets.position(spot)).value_or(Vec2::Zero());
    }

    [[nodiscard]] Vec4 eye() const {
        const Camera& camera = view.camera;
        const Vec3 place = camera.orthographic ? Vec3(-camera.forward()) : camera.eye;
        return support.world_from_canvas.inverse().matrix() *
               Vec4(place.x(), place.y(), place.z(), camera.orthographic ? 0 : 1);
    }

    [[nodiscard]] bool keeps_close(std::span<const Spot> crossings, const Vec2& from, const Vec2& to) const {
        const float allowed = stray.value_or(std::max(2.0F, 0.25F * (to - from).norm()));
        const Vec3 span(to.x() - from.x(), to.y() - from.y(), 0);
        return (!stray && crossings.size() <= 1) || std::ranges::all_of(crossings, [&](const Spot& spot) {
                   const Vec2 pixel = pixel_of(spot) - from;
                   const Vec3 offset(pixel.x(), pixel.y(), 0);
                   return (offset - nearest_along(Vec3::Zero(), span, offset) * span).norm() <= allowed;
               });
    }

    void go_to(const Point& next, int halvings) const {
        if (needs_no_path(line, next, &facets)) {
            line.push_back(next);
            return;
        }
        const Point last = line.back();
        const Vec2 from = pixel_of(last.spot);
        const Vec2 to = pixel_of(next.spot);
        const bool is_finest = halvings == most_halvings || !((to - from).norm() > finest_pixels);
        const auto path = shortest_path(facets, last.spot, next.spot,
                                        {longest_path(facets, last.spot, next.spot, seen_stretch), seen_steps, eye()});
        if (path && (is_finest || keeps_close(path->crossings, from, to))) {
            add_path(line, path->crossings, next, facets);
            return;
        }
        if (is_finest) {
            begin_run(line, next);
            return;
        }
        const auto point_at = [&](const Spot& spot) {
            return point_between(last, next, std::min((pixel_of(spot) - from).norm() / (to - from).norm(), 1.0F), spot);
        };
        const Vec2 middle = (from + to) / 2;
        if (const std::optional<Spot> spot = spot_under(support, view, middle)) {
            go_to(point_at(*spot), halvings + 1);
        } else {
            if (const std::optional<Spot> rim = spot_at_rim(support, view, from, middle)) {
                go_to(point_at(*rim), halvings + 1);
            }
            const std::optional<Spot> rim = spot_at_rim(support, view, to, middle);
            begin_run(line, rim ? point_at(*rim) : next);
            if (!rim) {
                return;
            }
        }
        go_to(next, halvings + 1);
    }
};

}  // namespace

std::optional<Spot> spot_under(const Support& support, const View& view, const Vec2& pixel) {
    if (!pixel.allFinite()) {
        return std::nullopt;
    }
    const Ray ray = ray_through(view.camera, view.size, pixel);
    const Eigen::Affine3d canvas_from_world = support.world_from_canvas.cast<double>().inverse();
    const Eigen::Vector3d origin = canvas_from_world * ray.origin.cast<double>();
    const Eigen::Vector3d direction = canvas_from_world.linear() * ray.direction.cast<double>();
    if (support.facets) {
        return support.facets->first_hit({origin.cast<float>(), direction.normalized().cast<float>()});
    }
    if (!(std::abs(direction.z()) >= flattest * canvas_from_world.linear().row(2).norm())) {
        return std::nullopt;
    }
    const double distance = -origin.z() / direction.z();
    const Vec3 at(static_cast<float>(origin.x() + distance * direction.x()),
                  static_cast<float>(origin.y() + distance * direction.y()), 0);
    if ((!view.camera.orthographic && distance < nearest_to_eye) || !(at.norm() < farthest)) {
        return std::nullopt;
    }
    return Spot{.at = at};
}

std::optional<Spot> spot_at_rim(const Support& support, const View& view, Vec2 meets, Vec2 misses) {
    std::optional<Spot> rim = spot_under(support, view, meets);
    for (int halving = 0; rim && halving < 2 * most_halvings && (meets - misses).norm() > finest_pixels; ++halving) {
        const Vec2 middle = (meets + misses) / 2;
        const std::optional<Spot> spot = spot_under(support, view, middle);
        (spot ? meets : misses) = middle;
        rim = spot ? spot : rim;
    }
    return rim;
}

Point point_between(const Point& from, const Point& to, float share, const Spot& spot) {
    return {.spot = spot,
            .width = std::lerp(from.width, to.width, share),
            .opacity = std::lerp(from.opacity, to.opacity, share),
            .time = std::lerp(from.time, to.time, share)};
}

void extend_line(std::vector<Point>& line, const Point& next, const Facets* facets) {
    if (needs_no_path(line, next, facets)) {
        line.push_back(next);
        return;
    }
    const Spot last = line.back().spot;
    const auto path =
        shortest_path(*facets, last, next.spot, {longest_path(*facets, last, next.spot, blind_stretch), blind_steps});
    if (path && (path->crossings.size() <= 1 || path->last_normal.dot(facets->normal(last.facet)) > far_side)) {
        add_path(line, path->crossings, next, *facets);
    } else {
        begin_run(line, next);
    }
}

void trace_line(std::vector<Point>& line, const Point& next, const Support& support, const View& view,
                std::optional<float> stray) {
    if (support.facets) {
        Tracer{line, support, view, stray}.go_to(next, 0);
    } else {
        line.push_back(next);
    }
}

void extend_line(std::vector<Point>& line, const Point& next, const Support& support, const View& view) {
    trace_line(line, next, support, view, std::nullopt);
}

}  // namespace toile::sketch
