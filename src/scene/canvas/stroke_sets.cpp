#include "canvas/stroke_sets.h"

#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/scene/replay.h"
#include "toile/sketch/editing.h"

namespace toile {
namespace {

using sketch::Stroke;
using sketch::StrokeView;

bool is_moved(const StrokeSet& set) {
    return !set.offset.isZero(0) || set.turn != 0 || set.scale != Vec2::Ones();
}

Affine move_of(const StrokeSet& set) {
    const Vec3 pivot(set.pivot.x(), set.pivot.y(), 0);
    return Eigen::Translation3f(pivot + Vec3(set.offset.x(), set.offset.y(), 0)) * turn(set.turn, Vec3::UnitZ()) *
           Eigen::Scaling(set.scale.x(), set.scale.y(), 1.0F) * Eigen::Translation3f(-pivot);
}

/// A stroke that no pen timed takes a second.
float seconds_of(const StrokeView& stroke) {
    return stroke.points.back().time > 0 ? stroke.points.back().time : 1;
}

std::vector<Stroke> drawn_for(Stroke stroke, float seconds) {
    if (seconds >= seconds_of(stroke.view())) {
        return {std::move(stroke)};
    }
    if (seconds <= 0 || stroke.head.form == sketch::Form::region) {
        return {};
    }
    if (stroke.points.back().time <= 0) {
        for (std::size_t p = 1; p < stroke.points.size(); ++p) {
            stroke.points[p].time = static_cast<float>(p) / static_cast<float>(stroke.points.size() - 1);
        }
    }
    return drawn_until(stroke.view(), seconds);
}

void show_set(const StrokeSet& set, const sketch::Facets* facets, sketch::StrokeList& strokes) {
    const auto belongs = [&](const StrokeView& stroke) {
        return std::ranges::binary_search(set.strokes, stroke.head.id);
    };
    float left = 0;
    strokes.for_each([&](const StrokeView& stroke) { left += belongs(stroke) ? set.drawn * seconds_of(stroke) : 0; });
    const Affine move = move_of(set);
    strokes.rewrite([&](const StrokeView& stroke) -> std::optional<std::vector<Stroke>> {
        if (!belongs(stroke)) {
            return std::nullopt;
        }
        Stroke shown = is_moved(set) ? sketch::transformed(stroke, move, facets) : Stroke(stroke);
        sketch::Style& style = shown.head.style;
        style.opacity *= set.opacity;
        style.colour += set.tint.w() * (set.tint.head<3>() - style.colour);
        const float seconds = std::exchange(left, left - seconds_of(stroke));
        if (shown.points.empty() || set.scale.prod() == 0) {
            return std::vector<Stroke>();
        }
        return set.drawn < 1 ? drawn_for(std::move(shown), seconds) : std::vector{std::move(shown)};
    });
}

}  // namespace

void StrokeSet::validate() const {
    if (trimmed(name).empty()) {
        throw Error("a set of strokes needs a name");
    }
    if (!std::ranges::is_sorted(strokes)) {
        throw Error("the strokes of a set are out of order");
    }
}

void show_sets(std::span<const StrokeSet> sets, sketch::Shown& shown) {
    for (const StrokeSet& set : sets) {
        if (!is_moved(set) && set.opacity == 1 && set.drawn == 1 && set.tint.w() == 0) {
            continue;
        }
        for (sketch::ShownLayer& layer : shown.layers) {
            show_set(set, shown.rest.get(), layer.strokes);
            for (sketch::Cel& view : layer.views) {
                show_set(set, shown.rest.get(), view.strokes);
            }
        }
    }
}

}  // namespace toile
