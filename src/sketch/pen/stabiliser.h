#pragma once

#include "toile/sketch/stroke.h"

namespace toile::sketch {

/// Smooths the places of one run's samples by a mean over the path on both sides of each.
///
/// The path is mirrored through its ends and its corners, which therefore stay where they are: the line never trails
/// behind the pen. The price is that the latest points still move a little, until the pen is far enough from them.
/// The mean is taken at knots, which are samples at least a 24th of the reach apart; the others follow their knots.
class Stabiliser {
public:
    /// The mean goes `reach` pixels each way. With 0 nothing moves. Between two knots there are at most `most_between`
    /// samples, which bounds the work for each: where they come closer still, only the widest is kept.
    Stabiliser(float reach, int most_between) : reach_(reach), most_between_(most_between) {}

    /// `step` is the way from the last sample, in pixels.
    void add(const Point& sample, float step);
    [[nodiscard]] bool empty() const { return knots_.empty(); }
    /// Its width and opacity may still be changed.
    [[nodiscard]] Point& latest() { return knots_.back(); }

    /// Adds to `line` the points that were not yet settled when it was last called. Returns how many of them still are
    /// not: those come again, and the caller drops them first.
    std::size_t add_news(std::vector<Point>& line);

private:
    struct Passed {
        Point sample;
        double way;
    };

    void pass(const Passed& passed);
    void forget_the_settled();
    [[nodiscard]] Vec3 place_at(double way) const;
    [[nodiscard]] float sharpness(std::size_t knot) const;
    [[nodiscard]] std::vector<double> pins_from(double way) const;
    [[nodiscard]] Vec3 smoothed(std::size_t knot, std::span<const double> pins) const;

    double reach_;
    int most_between_;
    std::vector<Point> knots_;  ///< the last is the latest sample, which is one only until the next comes
    std::vector<double> ways_;
    std::vector<Passed> passed_;  ///< the samples between knots, since the last that has settled
    std::size_t settled_ = 0;
    Vec3 settled_place_ = Vec3::Zero();  ///< of that knot, smoothed
};

}  // namespace toile::sketch
