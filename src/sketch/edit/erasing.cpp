#include <fmt/format.h>

#include "edit/touching.h"
#include "pen/between.h"
#include "region/clipping.h"
#include "toile/core/error.h"
#include "toile/sketch/editing.h"

namespace toile::sketch {
namespace {

/// What is left of a stroke; nothing where it is not touched.
using Remains = std::optional<std::vector<Point>>;

template <class Erase>
std::size_t erase(StrokeList& strokes, const Touch& touch, Erase&& remains_of) {
    std::size_t changed = 0;
    StrokeList result;
    for (const auto& chunk : strokes.chunks) {
        StrokeList one{{chunk}};
        const auto balls = balls_of(chunk, touch.sight().facets());
        if (touch.may_touch(balls->all)) {
            one.rewrite([&](const StrokeView& stroke) -> std::optional<std::vector<Stroke>> {
                const Ball& ball = balls->strokes[&stroke.head - chunk->heads.data()];
                Remains remains = touch.may_touch(ball) ? remains_of(stroke) : std::nullopt;
                if (!remains) {
                    return std::nullopt;
                }
                if (remains->size() > max_stroke_points) {
                    throw Error(fmt::format("erasing would leave a stroke of more than {} points", max_stroke_points));
                }
                ++changed;
                std::vector<Stroke> left(remains->empty() ? 0 : 1);
                for (Stroke& rest : left) {
                    rest.head = stroke.head;
                    rest.points = std::exchange(*remains, {});
                }
                return left;
            });
        }
        result.chunks.insert(result.chunks.end(), one.chunks.begin(), one.chunks.end());
    }
    strokes = std::move(result);
    return changed;
}

/// Ways along a run between which it goes, in order. Each is longer than what is covered of the centre line by the
/// radius at both ends, so that the new caps stop at the eraser's edge.
std::vector<std::array<double, 2>> cuts_in(std::span<const Point> run, Touch& touch) {
    const Facets* facets = touch.sight().facets();
    std::vector<std::array<double, 2>> cuts;
    double way = 0;
    for (std::size_t index = run.size() > 1 ? 1 : 0; index < run.size(); ++index) {
        const Point& start = run[index > 0 ? index - 1 : 0];
        const Point& end = run[index];
        const Vec3 from = position_on(facets, start.spot);
        const Vec3 to = position_on(facets, end.spot);
        const double length = (to - from).norm();
        const auto radius = [&](float share) { return std::lerp(start.width, end.width, share) / 2; };
        for (const auto& [first, last] : touch.covered(from, to)) {
            cuts.push_back({way + first * length - radius(first), way + last * length + radius(last)});
        }
        way += length;
    }
    std::ranges::sort(cuts);
    return cuts;
}

void add_uncut(std::span<const Point> run, std::span<const std::array<double, 2>> cuts, const Facets* facets,
               std::vector<Point>& line) {
    const std::vector<double> lengths = lengths_along(run, facets);
    const auto keep = [&](double first, double last) {
        if (last - first <= 1e-6 * lengths.back()) {
            return;
        }
        line.push_back(first > 0 ? point_along(run, lengths, first, facets) : run.front());
        line.back().begins = 1;
        std::size_t index = std::ranges::upper_bound(lengths, first) - lengths.begin();
        for (; index < run.size() && lengths[index] < last; ++index) {
            line.push_back(run[index]);
        }
        line.push_back(point_along(run, lengths, last, facets));
    };
    double reached = 0;
    for (const auto& [first, last] : cuts) {
        keep(reached, first);
        reached = std::max(reached, last);
    }
    keep(reached, lengths.back());
}

Remains remains_of_line(std::span<const Point> curve, Touch& touch) {
    Remains line;
    for_each_run(curve, [&](std::span<const Point> run) {
        const std::vector<std::array<double, 2>> cuts = cuts_in(run, touch);
        if (!cuts.empty()) {
            if (!line) {
                line.emplace(curve.data(), run.data());
            }
            add_uncut(run, cuts, touch.sight().facets(), *line);
        } else if (line) {
            line->insert(line->end(), run.begin(), run.end());
        }
    });
    if (line && !line->empty()) {
        line->front().begins = 0;
    }
    return line;
}

Remains remains_of_region(std::span<const Point> outline, const Sight& sight, const Loops& pixels) {
    const Affine canvas_from_region = frame_of_region(outline);
    const Loops area = loops_of_region(outline, canvas_from_region);
    const Rectangle bounds = bounds_of(area);
    const Vec2 margin = Vec2::Constant(bounds.sizes().norm() / 100);
    const std::optional<Loops> left =
        bitten(area, sight.cast(pixels, canvas_from_region, {bounds.min() - margin, bounds.max() + margin}));
    return left ? Remains(outline_of_region(*left, outline.front(), canvas_from_region)) : std::nullopt;
}

}  // namespace

std::size_t erase_whole(StrokeList& strokes, const Support& support, const Sweep& sweep) {
    Touch touch(support, sweep.view, sweep.path, sweep.radius);
    return erase(strokes, touch, [&](const StrokeView& stroke) {
        return touch.touches(stroke) ? Remains(std::in_place) : std::nullopt;
    });
}

std::size_t erase_parts(StrokeList& strokes, const Support& support, const Sweep& sweep) {
    Touch touch(support, sweep.view, sweep.path, sweep.radius);
    std::optional<Loops> pixels;
    return erase(strokes, touch, [&](const StrokeView& stroke) {
        if (stroke.head.form == Form::line) {
            const std::span<const Point> curve = touch.centre_line(stroke);
            return remains_of_line(2 * curve.size() < max_stroke_points ? curve : stroke.points, touch);
        }
        if (!pixels) {
            pixels = swept(touch.swath().path(), touch.swath().radius());
        }
        return remains_of_region(stroke.points, touch.sight(), *pixels);
    });
}

}  // namespace toile::sketch
