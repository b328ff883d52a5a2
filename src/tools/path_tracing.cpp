#include "toile/tools/path_tracing.h"

#include <cmath>

namespace toile {

float TimedPath::length() const {
    float sum = 0;
    for (std::size_t k = 1; k < points.size(); ++k) {
        sum += (points[k] - points[k - 1]).norm();
    }
    return sum;
}

void PathTracing::follow(const Pointer& pointer) {
    constexpr float most_glancing = 0.02F;
    constexpr double longest_step = 0.1;
    constexpr double usual_step = 1.0 / 60;
    constexpr double shortest_step = 1e-4;

    const Ray ray = pointer.ray();
    const float facing = ray.direction.dot(plane_.normal);
    const float distance = (plane_.point - ray.origin).dot(plane_.normal) / facing;
    if (std::abs(facing) < most_glancing || (distance <= 0 && !pointer.view.camera.orthographic)) {
        return;
    }
    began_ = path_.points.empty() ? pointer.seconds : began_;
    double seconds = pointer.seconds - began_;
    if (!path_.points.empty()) {
        // A mouse sends nothing while it rests, and several events may share one tick of the clock.
        if (seconds - path_.seconds.back() > longest_step) {
            path_.points.emplace_back(Vec3(path_.points.back()));
            path_.seconds.push_back(seconds - usual_step);
        }
        seconds = std::max(seconds, path_.seconds.back() + shortest_step);
    }
    path_.points.emplace_back(ray.origin + distance * ray.direction);
    path_.seconds.push_back(seconds);
}

}  // namespace toile
