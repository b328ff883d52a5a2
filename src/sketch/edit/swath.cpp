#include "edit/swath.h"

#include <bit>
#include <cmath>

namespace toile::sketch {
namespace {

/// Pixels.
constexpr float farthest = 1e7F;

/// Shares of the way along a line. It is empty where `first` is the greater.
struct Stretch {
    double first = 0;
    double last = 1;

    [[nodiscard]] bool empty() const { return first > last; }

    /// Keeps the part where a value that changes evenly is not below 0.
    void keep_positive(double at_start, double at_end) {
        if (at_start < 0 && at_end < 0) {
            *this = {1, 0};
        } else if (at_start < 0) {
            first = std::max(first, at_start / (at_start - at_end));
        } else if (at_end < 0) {
            last = std::min(last, at_start / (at_start - at_end));
        }
    }
};

using Pixel = Eigen::Vector2d;

Stretch within_disc(const Pixel& from, const Pixel& step, double radius) {
    const double squared = step.squaredNorm();
    if (squared == 0) {
        return from.norm() <= radius ? Stretch() : Stretch{1, 0};
    }
    const double nearest = -from.dot(step) / squared;
    const double room = radius * radius - (from + nearest * step).squaredNorm();
    if (room < 0) {
        return {1, 0};
    }
    const double half = std::sqrt(room / squared);
    return {std::max(nearest - half, 0.0), std::min(nearest + half, 1.0)};
}

/// What a disc sweeps from the origin to `end` is convex, so the parts of a line in its three pieces make one stretch.
Stretch within_capsule(const Pixel& from, const Pixel& to, const Pixel& end, double radius) {
    const double length = end.norm();
    Stretch all{1, 0};
    if (length > 0) {
        const Pixel along = end / length;
        const Pixel across(-along.y(), along.x());
        all = {};
        all.keep_positive(from.dot(along), to.dot(along));
        all.keep_positive(length - from.dot(along), length - to.dot(along));
        all.keep_positive(radius + from.dot(across), radius + to.dot(across));
        all.keep_positive(radius - from.dot(across), radius - to.dot(across));
    }
    for (const Stretch& part : {within_disc(from, to - from, radius), within_disc(from - end, to - from, radius)}) {
        if (!part.empty()) {
            all = all.empty() ? part : Stretch{std::min(all.first, part.first), std::max(all.last, part.last)};
        }
    }
    return all;
}

}  // namespace

Swath::Swath(std::span<const Vec2> path, float radius) : radius_(radius > 0 ? std::min(radius, farthest) : 0) {
    // A slow hand gives many points that add nothing.
    const float least_step = std::min(radius_ / 16, 0.5F);
    for (const Vec2& pixel : path) {
        if ((pixel.array().abs() < farthest).all()) {
            const std::size_t count = path_.size();
            if (count >= 2 && (path_[count - 1] - path_[count - 2]).norm() <= least_step) {
                path_.pop_back();
            }
            path_.push_back(pixel);
        }
    }
    if (path_.size() == 1) {
        path_.push_back(Vec2(path_.front()));
    }
    const std::size_t leaves = std::bit_ceil(std::max<std::size_t>(path_.size(), 2) - 1);
    boxes_.resize(2 * leaves);
    const Vec2 margin = Vec2::Constant(radius_ + 0.01F);
    for (std::size_t leg = 0; leg + 1 < path_.size(); ++leg) {
        boxes_[leaves + leg] = {path_[leg].cwiseMin(path_[leg + 1]) - margin,
                                path_[leg].cwiseMax(path_[leg + 1]) + margin};
    }
    for (std::size_t node = leaves - 1; node > 0; --node) {
        boxes_[node] = boxes_[2 * node].merged(boxes_[2 * node + 1]);
    }
}

template <class Visit>
bool Swath::any_leg_near(const Rectangle& pixels, std::size_t node, const Visit& visit) const {
    if (!boxes_[node].intersects(pixels)) {
        return false;
    }
    const std::size_t leaves = boxes_.size() / 2;
    return node >= leaves ? visit(path_[node - leaves], path_[node - leaves + 1])
                          : any_leg_near(pixels, 2 * node, visit) || any_leg_near(pixels, 2 * node + 1, visit);
}

bool Swath::may_touch(const Rectangle& pixels) const {
    return any_leg_near(pixels, 1, [&](const Vec2& from, const Vec2& to) {
        const Vec2 across = left_of(to - from);
        return std::abs(across.dot(pixels.center() - from)) <=
               across.cwiseAbs().dot(pixels.sizes()) / 2 + (radius_ + 0.01F) * across.norm();
    });
}

void Swath::find_covered(const DeepPixel& from, const DeepPixel& to,
                         std::vector<std::array<float, 2>>& stretches) const {
    stretches.clear();
    if (path_.empty()) {
        return;
    }
    // What is within the box on both sides is also in front of the eye.
    Stretch near;
    for (int axis = 0; axis < 2; ++axis) {
        const double low = boxes_[1].min()[axis];
        const double high = boxes_[1].max()[axis];
        near.keep_positive(from[axis] - low * from.z(), to[axis] - low * to.z());
        near.keep_positive(high * from.z() - from[axis], high * to.z() - to[axis]);
    }
    const DeepPixel first = from + near.first * (to - from);
    const DeepPixel last = from + near.last * (to - from);
    if (near.empty() || !(first.z() > 0) || !(last.z() > 0)) {
        return;
    }
    const Pixel start = first.head<2>() / first.z();
    const Pixel end = last.head<2>() / last.z();
    const auto share_in_space = [&](double on_screen) {
        const double share = on_screen * first.z() / (on_screen * first.z() + (1 - on_screen) * last.z());
        return static_cast<float>(near.first + share * (near.last - near.first));
    };
    const Rectangle pixels = Rectangle(start.cast<float>()).extend(end.cast<float>());
    any_leg_near(pixels, 1, [&](const Vec2& a, const Vec2& b) {
        const Pixel origin = a.cast<double>();
        const Stretch part = within_capsule(start - origin, end - origin, b.cast<double>() - origin, radius_);
        if (!part.empty()) {
            stretches.push_back({share_in_space(part.first), share_in_space(part.last)});
        }
        return part.first == 0 && part.last == 1;
    });
}

}  // namespace toile::sketch
