#include <cmath>
#include <utility>

#include "pen/brushes.h"
#include "pen/stabiliser.h"
#include "pen/wet_strip.h"
#include "strip/plane.h"
#include "strip/rounding.h"

namespace toile::sketch {
namespace {

/// Left for tapers, and for the cuts of an eraser.
constexpr std::size_t spare_points = 1000;
/// Metres; `validate` allows a little more.
constexpr float farthest = 9e5F;
/// Pixels.
constexpr float same_place = 1e-3F;
constexpr float longest_step = 1e6F;

}  // namespace

/// On a plane the samples are smoothed in the canvas's frame, so that the canvas and the view may move. On facets they
/// are smoothed and rounded on the screen, as points whose places are pixels, and then laid on the facets.
struct WetStroke::State {
    State(const Brush& its_brush, Support its_support)
        : brush(its_brush),
          support(std::move(its_support)),
          under_pen(support),
          stabiliser(new_stabiliser()),
          strip(brush, support.facets.get()) {
        head.style = brush.style;
        line.reserve(max_stroke_points);
    }

    [[nodiscard]] const Facets* facets() const { return support.facets.get(); }

    /// On facets each point that is still loose costs far more.
    [[nodiscard]] Stabiliser new_stabiliser() const { return {brush.stabiliser, facets() != nullptr ? 6 : 16}; }

    void add(const PenSample& sample, const View& now) {
        Point point = mark_at(sample);
        const bool same_view = now == view;
        if (facets() != nullptr && !same_view) {
            end_stretch();
        }
        view = now;
        const std::optional<Spot> spot = spot_at(sample.pixel);
        if (!spot) {
            if (meets && same_view) {
                run_to_rim(point, pixel, sample.pixel);
            }
            end_stretch();
            breaks = true;
        } else if (facets() != nullptr) {
            if (breaks && same_view) {
                run_to_rim(point, sample.pixel, pixel);
            }
            if (stabiliser.empty()) {
                // A power of two gives each width back exactly.
                const float span = view.pixel_span(support.world_from_canvas * facets()->position(*spot));
                pixel_span = std::isnormal(span) ? std::exp2(std::round(std::log2(span))) : 1;
            }
            point.spot.at = {sample.pixel.x(), sample.pixel.y(), 0};
            point.width /= pixel_span;
            go_to(point, (sample.pixel - pixel).norm());
        } else {
            point.spot = *spot;
            go_to(point, pixels_to(spot->at));
        }
        pixel = sample.pixel;
        meets = spot.has_value();
        strip.update(line, settled);
    }

    [[nodiscard]] Point mark_at(const PenSample& sample) {
        const float lean = sample.tilt.norm();
        Point point = mark_of(brush, std::isnan(sample.pressure) ? 1 : std::clamp(sample.pressure, 0.0F, 1.0F),
                              std::isfinite(lean) ? lean : 0);
        if (std::isfinite(sample.seconds)) {
            came_down = came_down.value_or(sample.seconds);
            time = std::max(time, static_cast<float>(std::min(sample.seconds - *came_down, 1e6)));
        }
        point.time = time;
        return point;
    }

    /// In the frame of the canvas as it was at first.
    [[nodiscard]] std::optional<Spot> spot_at(const Vec2& where) const {
        std::optional<Spot> spot = spot_under(under_pen, view, where);
        if (spot && first_from_present) {
            spot->at = *first_from_present * spot->at;
            spot->at.z() = is_on_plane(Point{.spot = *spot}) ? 0 : spot->at.z();
        }
        return spot && (spot->at.array().abs() < farthest).all() ? spot : std::nullopt;
    }

    /// From the last sample on a plane: as it is seen, and with what the canvas has moved away from the eye.
    [[nodiscard]] float pixels_to(const Vec3& place) {
        if (stabiliser.empty()) {
            return 0;
        }
        const Vec3& last = stabiliser.latest().spot.at;
        const Vec3 here = support.world_from_canvas * place;
        const std::optional<Vec2> from = view.pixel_of(support.world_from_canvas * last);
        const std::optional<Vec2> to = view.pixel_of(here);
        const float pixels = from && to && place.z() == last.z()
                                 ? (*to - *from).norm()
                                 : (support.world_from_canvas.linear() * (place - last)).norm() / view.pixel_span(here);
        return pixels < longest_step ? std::max(pixels, 0.0F) : longest_step;
    }

    void go_to(Point point, float step) {
        if (!stabiliser.empty() && step <= same_place) {
            Point& latest = stabiliser.latest();
            latest.width = std::max(latest.width, point.width);
            latest.opacity = std::max(latest.opacity, point.opacity);
        } else {
            point.begins = std::exchange(breaks, false) && !line.empty() ? 1 : 0;
            stabiliser.add(point, step);
        }
        line.resize(settled);
        if (facets() == nullptr) {
            const std::size_t loose = stabiliser.add_news(line);
            settled = line.size() - loose;
            return;
        }
        path.resize(path_settled);
        const std::size_t loose = stabiliser.add_news(path);
        path_settled = path.size() - loose;
        const std::size_t firm = std::max(path_settled, rounding_reach) - rounding_reach;
        lay(std::exchange(path_laid, firm), firm);
        settled = line.size();
        lay(firm, path.size());
    }

    void lay(std::size_t first, std::size_t last) {
        std::vector<Point> curve;
        add_rounded(path, first, last, curve);
        for (Point point : curve) {
            // Smoothing may take a point off the facets.
            if (const std::optional<Spot> spot = spot_under(support, view, point.spot.at.head<2>())) {
                point.spot = *spot;
                point.width *= pixel_span;
                extend(point);
            }
        }
    }

    void extend(const Point& point) {
        if (point.begins != 0) {
            line.push_back(point);
        } else {
            extend_line(line, point, support, view);
        }
    }

    /// What is loose stays as it is now.
    void end_stretch() {
        settled = line.size();
        stabiliser = new_stabiliser();
        path.clear();
        path_settled = path_laid = 0;
    }

    /// A quick hand leaves no margin bare between its last sample and the rim. A plane's rim is its horizon.
    void run_to_rim(Point point, const Vec2& on, const Vec2& off) {
        const std::optional<Spot> rim = facets() != nullptr ? spot_at_rim(support, view, on, off) : std::nullopt;
        if (rim) {
            point.spot = *rim;
            point.begins = std::exchange(breaks, false) && !line.empty() ? 1 : 0;
            extend(point);
            settled = line.size();
        }
    }

    Brush brush;
    Head head;
    Support support;
    Support under_pen;
    std::optional<Affine> first_from_present;

    View view;
    Vec2 pixel = Vec2::Zero();  ///< of the last sample
    bool meets = false;         ///< whether that met the canvas
    bool breaks = false;        ///< whether the next point begins a run
    std::optional<double> came_down;
    float time = 0;

    Stabiliser stabiliser;
    std::vector<Point> path;  ///< on the screen, since the view last changed or the line broke
    std::size_t path_settled = 0;
    std::size_t path_laid = 0;
    float pixel_span = 1;

    std::vector<Point> line;  ///< with no taper
    std::size_t settled = 0;
    WetStrip strip;
};

WetStroke::WetStroke(const Brush& brush, Support support)
    : state_(std::make_unique<State>(brush, std::move(support))) {}
WetStroke::WetStroke(WetStroke&&) noexcept = default;
WetStroke& WetStroke::operator=(WetStroke&&) noexcept = default;
WetStroke::~WetStroke() = default;

void WetStroke::add(const PenSample& sample, const View& view) {
    if (!full() && sample.pixel.allFinite()) {
        state_->add(sample, view);
    }
}

bool WetStroke::full() const {
    return state_->line.size() + spare_points >= max_stroke_points;
}

void WetStroke::move_canvas(const Affine& world_from_canvas) {
    if (state_->facets() == nullptr && world_from_canvas.matrix() != state_->under_pen.world_from_canvas.matrix()) {
        state_->under_pen.world_from_canvas = world_from_canvas;
        state_->first_from_present =
            (state_->support.world_from_canvas.cast<double>().inverse() * world_from_canvas.cast<double>())
                .cast<float>();
    }
}

StrokeView WetStroke::stroke() const {
    return {state_->head, state_->strip.points()};
}

const Strips& WetStroke::strips() const {
    return state_->strip.strips();
}

const Support& WetStroke::support() const {
    return state_->support;
}

Stroke WetStroke::finished() const {
    const std::span<const Point> line = state_->line;
    Stroke stroke;
    stroke.head = state_->head;
    stroke.points =
        tapered(line.first(std::min(line.size(), max_stroke_points)), state_->brush, Ends::both, state_->facets());
    return stroke;
}

}  // namespace toile::sketch
