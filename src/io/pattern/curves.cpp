#include "pattern/curves.h"

#include <cmath>

namespace toile {

std::vector<Vec2> handles_of_quadratic(const Vec2& start, const Vec2& control, const Vec2& end) {
    return {(start + 2 * control) / 3, (end + 2 * control) / 3};
}

Vec2 middle_of_arc(const Vec2& start, const Vec2& end, double radius, bool large, bool anticlockwise) {
    const Vec2 chord = end - start;
    const double half = chord.norm() / 2.0;
    radius = std::max(std::abs(radius), half);
    const double to_centre = std::sqrt(radius * radius - half * half);
    const double rise = large ? radius + to_centre : radius - to_centre;
    const Vec2 right = Vec2(chord.y(), -chord.x()).normalized();
    return (start + end) / 2 + right * static_cast<float>(anticlockwise ? rise : -rise);
}

}  // namespace toile
