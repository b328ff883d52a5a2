#pragma once

#include <cmath>

#include "toile/sketch/strips.h"

namespace toile::testing {

inline sketch::Strips strips_of(const sketch::Stroke& stroke, const sketch::Facets* facets = nullptr) {
    sketch::Strips strips;
    add_strip(stroke.view(), facets, strips);
    return strips;
}

/// Twice the area of a triangle as seen along Z; positive if it runs anticlockwise.
inline double twice_area(const Vec3& a, const Vec3& b, const Vec3& c) {
    return (double{b.x()} - a.x()) * (double{c.y()} - a.y()) - (double{b.y()} - a.y()) * (double{c.x()} - a.x());
}

/// The sum over the triangles, as seen along Z.
inline double area_of(const sketch::Strips& strips) {
    double twice = 0;
    for (const auto& [a, b, c] : strips.triangles) {
        twice += twice_area(strips.vertices[a].position, strips.vertices[b].position, strips.vertices[c].position);
    }
    return twice / 2;
}

inline bool covers(const sketch::Strips& strips, const Vec2& place) {
    const Vec3 point(place.x(), place.y(), 0);
    return std::ranges::any_of(strips.triangles, [&](const Triangle& triangle) {
        const Vec3& a = strips.vertices[triangle[0]].position;
        const Vec3& b = strips.vertices[triangle[1]].position;
        const Vec3& c = strips.vertices[triangle[2]].position;
        return twice_area(a, b, c) > 0 &&
               std::min({twice_area(a, b, point), twice_area(b, c, point), twice_area(c, a, point)}) >= 0;
    });
}

/// How many triangles that face +Z cover each pixel of a square about the origin.
class Coverage {
public:
    Coverage(float side, int pixels)
        : pixels_(pixels), span_(side / static_cast<float>(pixels)), counts_(pixels * pixels) {}

    void add(const sketch::Strips& strips) {
        for (const Triangle& triangle : strips.triangles) {
            const Vec3& a = strips.vertices[triangle[0]].position;
            const Vec3& b = strips.vertices[triangle[1]].position;
            const Vec3& c = strips.vertices[triangle[2]].position;
            const Box box = Box(a).extend(b).extend(c);
            for (int row = line_at(box.min().y()); row <= line_at(box.max().y()); ++row) {
                for (int column = line_at(box.min().x()); column <= line_at(box.max().x()); ++column) {
                    const Vec3 at = place(row * pixels_ + column);
                    if (twice_area(a, b, at) > 0 && twice_area(b, c, at) > 0 && twice_area(c, a, at) > 0) {
                        ++counts_[row * pixels_ + column];
                    }
                }
            }
        }
    }

    [[nodiscard]] const std::vector<int>& counts() const { return counts_; }
    /// A little off the pixel's centre, so that no edge of round numbers passes through it.
    [[nodiscard]] Vec3 place(int pixel) const {
        const int row = pixel / pixels_;
        return span_ * Vec3(pixel % pixels_ - 0.5F * pixels_ + 0.51371F, row - 0.5F * pixels_ + 0.47193F, 0);
    }

    /// The pixels that only one of the two covers, as a share of those that this one does.
    [[nodiscard]] double change_to(const Coverage& other) const {
        double changed = 0;
        double covered = 0;
        for (std::size_t pixel = 0; pixel < counts_.size(); ++pixel) {
            changed += (counts_[pixel] > 0) != (other.counts_[pixel] > 0) ? 1 : 0;
            covered += counts_[pixel] > 0 ? 1 : 0;
        }
        return changed / covered;
    }

private:
    [[nodiscard]] int line_at(float at) const {
        return static_cast<int>(std::clamp(at / span_ + 0.5F * pixels_, 0.0F, pixels_ - 1.0F));
    }

    int pixels_;
    float span_;
    std::vector<int> counts_;
};

}  // namespace toile::testing
