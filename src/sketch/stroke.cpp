#include "toile/sketch/stroke.h"

#include <fmt/format.h>

#include <cmath>

#include "region/crossings.h"
#include "toile/core/error.h"

namespace toile::sketch {
namespace {

// Arrays of these are stored as bytes.
static_assert(sizeof(Point) == 32 && sizeof(Head) == 64);

constexpr float farthest = 1e6F;

bool is_share(float value) {
    return value >= 0 && value <= 1;
}

bool is_sound(const Point& point) {
    return (point.spot.at.array().abs() <= farthest).all() && point.width >= 0 && point.width <= farthest &&
           is_share(point.opacity) && std::isfinite(point.time);
}

}  // namespace

float Fade::opacity(const Vec3& to_eye) const {
    const float angle = std::atan2(from.cross(to_eye).norm(), from.dot(to_eye));
    if (angle <= full) {
        return 1;
    }
    return angle >= gone ? 0 : smoothstep(gone, full, angle);
}

void Fade::validate() const {
    if (!from.allFinite() || from.isZero()) {
        throw Error("a fade needs the direction from which it is seen best");
    }
    if (std::isunordered(full, gone) || full < 0 || full > gone) {
        throw Error("a fade cannot be gone at a smaller angle than the one up to which it is whole");
    }
}

void validate(const StrokeView& stroke) {
    if (stroke.points.empty() || stroke.points.size() > max_stroke_points) {
        throw Error(fmt::format("a stroke has from 1 to {} points, not {}", max_stroke_points, stroke.points.size()));
    }
    const Head& head = stroke.head;
    const Style& style = head.style;
    if (head.form > Form::region || style.medium > Medium::textured || style.mode > Mode::blend ||
        !std::ranges::all_of(style.colour, is_share) || !is_share(style.opacity) || !std::isfinite(head.started)) {
        throw Error(fmt::format("stroke {} has a style that is unknown or out of range", head.id));
    }
    style.fade.validate();
    if (!std::ranges::all_of(stroke.points, is_sound)) {
        throw Error(fmt::format("stroke {} has a point whose place, width or opacity is out of range", head.id));
    }
    if (head.form == Form::region) {
        const Rim rim = unchained(loops_of_region(stroke.points, frame_of_region(stroke.points)));
        if (cross_more_than(rim.points, rim.sides, max_stroke_points)) {
            throw Error(fmt::format("a filled area's outline crosses itself more than {} times", max_stroke_points));
        }
    }
}

}  // namespace toile::sketch
