#include "edit/touching.h"

#include "strip/rounding.h"

namespace toile::sketch {

std::span<const Point> Touch::centre_line(const StrokeView& stroke) {
    if (sight_.facets() != nullptr) {
        return stroke.points;
    }
    curve_.clear();
    add_rounded(stroke.points, 0, stroke.points.size(), curve_);
    return curve_;
}

std::span<const std::array<float, 2>> Touch::covered(const Vec3& from, const Vec3& to) {
    swath_.find_covered(sight_.seen(from), sight_.seen(to), stretches_);
    if (sight_.facets() == nullptr) {
        return stretches_;
    }
    // A long stretch may go behind a nearer facet on its way.
    constexpr float piece_pixels = 4;
    unhidden_.clear();
    for (const auto& [first, last] : stretches_) {
        const auto place = [&](float share) -> Vec3 { return from + share * (to - from); };
        const double pixels = (sight_.seen(place(first)).hnormalized() - sight_.seen(place(last)).hnormalized()).norm();
        const int pieces = pixels < 256 * piece_pixels ? 1 + static_cast<int>(pixels / piece_pixels) : 256;
        const auto share = [&, first = first, last = last](int piece) {
            return first + (last - first) * static_cast<float>(piece) / static_cast<float>(pieces);
        };
        for (int piece = 0; piece < pieces; ++piece) {
            if (!sight_.hides(place((share(piece) + share(piece + 1)) / 2))) {
                unhidden_.push_back({share(piece), share(piece + 1)});
            }
        }
    }
    return unhidden_;
}

bool Touch::touches(const StrokeView& stroke) {
    if (stroke.head.form == Form::region) {
        return touches_triangles_of(stroke);
    }
    // The centre line settles most cases. Only the segments whose edges may be touched are made into triangles.
    const std::span<const Point> line = centre_line(stroke);
    near_.clear();
    bool goes_on = false;
    for (std::size_t index = 0; index < line.size(); ++index) {
        const Point& end = line[index];
        const Point& start = index == 0 || end.begins != 0 ? end : line[index - 1];
        const Vec3 from = position_on(sight_.facets(), start.spot);
        const Vec3 to = position_on(sight_.facets(), end.spot);
        if (!may_touch({(from + to) / 2, ((to - from).norm() + std::max(start.width, end.width)) / 2})) {
            goes_on = false;
            continue;
        }
        if (!covered(from, to).empty()) {
            return true;
        }
        if (!std::exchange(goes_on, true) && &start != &end) {
            near_.push_back(start);
            near_.back().begins = 1;
        }
        near_.push_back(end);
    }
    return !near_.empty() && touches_triangles_of({stroke.head, near_});
}

bool Touch::touches_triangles_of(const StrokeView& stroke) {
    if (swath_.path().empty()) {
        return false;
    }
    strips_.clear();
    add_strip(stroke, sight_.facets(), strips_);
    const DeepPixel start = swath_.path().front().cast<double>().homogeneous();
    return std::ranges::any_of(strips_.triangles, [&](const Triangle& triangle) {
        const Vec3& a = strips_.vertices[triangle[0]].position;
        const Vec3& b = strips_.vertices[triangle[1]].position;
        const Vec3& c = strips_.vertices[triangle[2]].position;
        if (!covered(a, b).empty() || !covered(b, c).empty() || !covered(c, a).empty()) {
            return true;
        }
        // A path that meets no edge may lie wholly inside.
        const DeepPixel first = sight_.seen(a);
        const DeepPixel second = sight_.seen(b) - first;
        const DeepPixel third = sight_.seen(c) - first;
        const double facing = start.dot(second.cross(third));
        const double u = start.dot(third.cross(first)) / facing;
        const double v = start.dot(first.cross(second)) / facing;
        return u >= 0 && v >= 0 && u + v <= 1 && (first + u * second + v * third).z() > 0 &&
               !sight_.hides(a + static_cast<float>(u) * (b - a) + static_cast<float>(v) * (c - a));
    });
}

}  // namespace toile::sketch
