#pragma once

#include "edit/sight.h"

namespace toile::sketch {

/// The pixels within a radius of a path, prepared for many questions.
class Swath {
public:
    /// Points of the path that are no numbers are left out.
    Swath(std::span<const Vec2> path, float radius);

    [[nodiscard]] std::span<const Vec2> path() const { return path_; }
    [[nodiscard]] float radius() const { return radius_; }

    /// False only if it covers none of them.
    [[nodiscard]] bool may_touch(const Rectangle& pixels) const;

    /// Gives `stretches` the parts of a straight line that it covers, as shares of the way. They may overlap.
    void find_covered(const DeepPixel& from, const DeepPixel& to, std::vector<std::array<float, 2>>& stretches) const;

private:
    template <class Visit>
    bool any_leg_near(const Rectangle& pixels, std::size_t node, const Visit& visit) const;

    std::vector<Vec2> path_;  ///< empty, or of two points at least
    float radius_;
    std::vector<Rectangle> boxes_;  ///< a binary tree whose root is 1, with a leaf for each leg of the path
};

}  // namespace toile::sketch
