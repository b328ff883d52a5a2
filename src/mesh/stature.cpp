#include "toile/mesh/stature.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace toile {
namespace {

using Cut = std::array<Vec2, 2>;
using Slice = std::vector<Cut>;

constexpr int slice_count = 50;

/// Level slices from the bottom up, in shares of the height, along `side` and along `up` × `side`.
struct Slices {
    std::array<Slice, slice_count> levels;
    float height = 0;

    Slices(std::span<const Vec3> positions, std::span<const Triangle> triangles, const Vec3& up, const Vec3& side) {
        Mat3 axes;
        axes << side.transpose(), up.cross(side).transpose(), up.transpose();
        Box box;
        for (const Triangle& triangle : triangles) {
            for (const Index corner : triangle) {
                box.extend(axes * positions[corner]);
            }
        }
        if (box.isEmpty() || !(box.sizes().z() > 0)) {
            return;
        }
        height = box.sizes().z();
        for (const Triangle& triangle : triangles) {
            std::array<Vec3, 3> corners;
            std::ranges::transform(triangle, corners.begin(),
                                   [&](Index v) -> Vec3 { return (axes * positions[v] - box.min()) / height; });
            std::ranges::sort(corners, {}, [](const Vec3& corner) { return corner.z(); });
            add(corners[0], corners[1], corners[2]);
        }
    }

    void add(const Vec3& low, const Vec3& middle, const Vec3& high) {
        for (int k = static_cast<int>(low.z() * slice_count); k < slice_count; ++k) {
            const float level = (static_cast<float>(k) + 0.5F) / slice_count;
            const auto cut = [&](const Vec3& from, const Vec3& to) -> Vec2 {
                return (from + (level - from.z()) / (to.z() - from.z()) * (to - from)).head<2>();
            };
            if (level >= high.z()) {
                break;
            }
            if (level > low.z()) {
                levels[k].push_back({cut(low, high), level < middle.z() ? cut(low, middle) : cut(middle, high)});
            }
        }
    }
};

/// The box around the cuts that cross the line at `x`.
Eigen::AlignedBox2f crossing(const Slice& slice, float x) {
    Eigen::AlignedBox2f box;
    for (const auto& [from, to] : slice) {
        if ((from.x() < x) != (to.x() < x)) {
            box.extend(Vec2(from + (x - from.x()) / (to.x() - from.x()) * (to - from)));
        }
    }
    return box;
}

float depth_at(const Slice& slice, float x) {
    const auto box = crossing(slice, x);
    return box.isEmpty() ? 0 : box.sizes().y();
}

/// Whether there is a gap, or a deep groove, near `middle`, with a leg on either side of it.
bool has_two_legs(const Slice& slice, float middle) {
    constexpr int steps = 60;
    std::array<float, 2 * steps + 1> depths{};
    for (int i = 0; i < std::ssize(depths); ++i) {
        depths[i] = depth_at(slice, middle + 0.005F * static_cast<float>(i - steps));
    }
    const auto* const groove = std::min_element(&depths[steps - 6], &depths[steps + 7]);
    const float thinner =
        std::min(*std::max_element(depths.cbegin(), groove), *std::max_element(groove, depths.cend()));
    return *groove < 0.6F * thinner;
}

Eigen::AlignedBox2f box_of(const Slice& slice) {
    Eigen::AlignedBox2f box;
    for (const auto& [from, to] : slice) {
        box.extend(from).extend(to);
    }
    return box;
}

}  // namespace

Vec3 widest_direction(std::span<const Vec3> positions, std::span<const Triangle> triangles, const Vec3& up) {
    const Vec3 first = up.unitOrthogonal();
    const Slices slices(positions, triangles, up, first);
    Eigen::Matrix3d sums = Eigen::Matrix3d::Zero();
    for (const Slice& slice : std::span(slices.levels).subspan(slice_count / 5)) {
        Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
        for (const auto& [from, to] : slice) {
            const Eigen::Vector3d middle = Vec2((from + to) / 2).cast<double>().homogeneous();
            moments += (to - from).norm() * middle * middle.transpose();
        }
        // Each slice counts about its own centre, so that a stoop is not taken for width.
        if (moments(2, 2) > 0) {
            sums += moments - moments.col(2) * moments.row(2) / moments(2, 2);
        }
    }
    return turn(static_cast<float>(std::atan2(2 * sums(0, 1), sums(0, 0) - sums(1, 1)) / 2), up) * first;
}

std::optional<float> stature_of(std::span<const Vec3> positions, std::span<const Triangle> triangles, const Vec3& up) {
    const Slices slices(positions, triangles, up, widest_direction(positions, triangles, up));
    const auto between = [&](int from, int to) { return std::span(slices.levels).subspan(from, to - from); };
    if (std::ranges::any_of(between(2, 45), &Slice::empty)) {
        return std::nullopt;
    }
    std::vector<float> middles;
    std::vector<float> depths;
    float width = 0;
    for (const Slice& slice : between(2, 45)) {
        const auto box = box_of(slice);
        middles.push_back(box.center().x());
        depths.push_back(box.sizes().y());
        width = std::max(width, box.sizes().x());
    }
    std::ranges::sort(middles);
    std::ranges::sort(depths);
    const float middle = middles[middles.size() / 2];
    const auto legs = std::ranges::count_if(between(1, 18), [&](const Slice& s) { return has_two_legs(s, middle); });
    const auto trunk = std::ranges::count_if(between(28, 46), [&](const Slice& s) { return depth_at(s, middle) > 0; });
    const bool person = legs >= 3 && trunk >= 16 && depths[depths.size() / 4] < 0.3F && width > 0.2F && width < 1.6F;
    return person ? std::optional(slices.height) : std::nullopt;
}

}  // namespace toile
