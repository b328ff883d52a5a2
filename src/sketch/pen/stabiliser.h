#pragma once

#include "toile/sketch/stroke.h"

namespace toile::sketch {

/// Smooths the places of one run's samples by a mean over the path on both sides of each.
///
/// The path is mirrored through its ends and its corners, which therefore stay where they are: the line never trails
/// behind the pen. The price is that the latest points still move a little, until the pen is far enough from them.
class Stabiliser {
public:
    /// The mean goes `reach` pixels each way. With 0 nothing moves.
    explicit Stabiliser(float reach) : reach_(reach) {}

    /// `step` is the way from the last sample, in pixels.
    void add(const Point& sample, float step);
    [[nodiscard]] bool empty() const { return samples_.empty(); }
    /// Its width and opacity may still be changed.
    [[nodiscard]] Point& latest() { return samples_.back(); }

    /// Adds to `line` the points that were not yet settled when it was last called. Returns how many of them still are
    /// not: those come again, and the caller drops them first.
    std::size_t add_news(std::vector<Point>& line);

private:
    [[nodiscard]] Vec3 place_at(double way) const;
    [[nodiscard]] float sharpness(std::size_t sample) const;
    [[nodiscard]] std::vector<double> pins_from(double way) const;
    [[nodiscard]] Vec3 smoothed(std::size_t sample, std::span<const double> pins) const;

    double reach_;
    std::vector<Point> samples_;
    std::vector<double> ways_;
    std::size_t settled_ = 0;
    std::size_t recent_ = 0;  ///< no earlier sample matters any more
};

}  // namespace toile::sketch
