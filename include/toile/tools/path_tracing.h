#pragma once

#include <vector>

#include "toile/tools/pointer.h"

namespace toile {

/// Points in the world, each with the time at which the pen was there.
struct TimedPath {
    std::vector<Vec3> points;
    std::vector<double> seconds;  ///< rising from 0

    [[nodiscard]] float length() const;
};

/// Collects the path that a pen or a mouse draws on a plane. A pause is two points at one place.
class PathTracing {
public:
    explicit PathTracing(const Plane& plane) : plane_(plane) {}

    /// Give it the press and the release too. It passes over a sample that misses the plane, or meets it so near the
    /// horizon that a pixel is a long way.
    void follow(const Pointer& pointer);

    [[nodiscard]] const TimedPath& path() const { return path_; }

private:
    Plane plane_;
    TimedPath path_;
    double began_ = 0;
};

}  // namespace toile
