#pragma once

#include "region/loops.h"

namespace toile::sketch {

/// The area inside loops by the even-odd rule, prepared for many questions.
class EvenOdd {
public:
    explicit EvenOdd(const Rim& rim);

    [[nodiscard]] bool contains(const Eigen::Vector2d& point) const;
    [[nodiscard]] const Rectangle& bounds() const { return bounds_; }

private:
    [[nodiscard]] std::size_t band_of(double y) const;

    Rectangle bounds_;
    std::vector<std::vector<std::array<Vec2, 2>>> bands_;  ///< the sides that reach each level slice
};

}  // namespace toile::sketch
