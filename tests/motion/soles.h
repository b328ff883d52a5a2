#pragma once

#include <map>

#include "toile/mesh/triangle_tree.h"
#include "toile/motion/clip.h"
#include "toile/skin/deformation.h"

namespace toile::testing {

/// The worst that the skin of the feet does, at frames and halfway between them, in metres.
struct SoleRecord {
    float slide = 0;  ///< of any point, from where it touched the floor until it leaves it
    float sink = 0;
    float gap = 0;  ///< under the lower foot
};

/// Whether the joint that moves a vertex most is `top`, or lies below it.
inline bool hangs_on(const Figure& figure, std::size_t vertex, int top) {
    int joint = (*figure.surfaces[0].weights)[vertex].joints[0];
    while (joint > top) {
        joint = figure.skeleton->joints[joint].parent;
    }
    return joint == top;
}

inline SoleRecord watch_soles(const Figure& figure, const Clip& clip, float touching = 0.002F) {
    const Surface& skin = figure.surfaces[0];
    const std::vector<Vec3> standing =
        deformed_positions(skin, deformations(figure, rest_pose(*figure.skeleton)).front());
    std::map<Index, std::optional<Vec3>> touched;
    for (Index v = 0; v < standing.size(); ++v) {
        if (standing[v].y() < 0.015F) {
            touched[v];
        }
    }
    SoleRecord record;
    for (int half = 0; half < 2 * clip.frame_count; ++half) {
        const Deformation moved = deformations(figure, sample(clip, half * clip.frame_time / 2)).front();
        float lowest = 1;
        for (auto& [v, first] : touched) {
            const Vec3 now = vertex_matrix(skin, moved, v) * (skin.mesh.positions[v] + vertex_offset(moved, v));
            lowest = std::min(lowest, now.y());
            first = now.y() < touching ? std::optional(first.value_or(now)) : std::nullopt;
            if (first) {
                record.slide = std::max(record.slide, std::hypot(now.x() - first->x(), now.z() - first->z()));
            }
        }
        record.sink = std::max(record.sink, -lowest);
        record.gap = std::max(record.gap, lowest);
    }
    return record;
}

/// How deep the left leg's skin gets into the right's, from the knees down, over every so many frames.
inline float depth_of_legs(const Figure& figure, const Clip& clip, int every) {
    const Surface& skin = figure.surfaces[0];
    const int left = figure.skeleton->joint("l_knee");
    const int right = figure.skeleton->joint("r_knee");
    std::vector<Triangle> right_leg = triangulate(*skin.mesh.topology);
    std::erase_if(right_leg, [&](const Triangle& corners) { return !hangs_on(figure, corners[0], right); });
    float deepest = 0;
    for (int frame = 0; frame < clip.frame_count; frame += every) {
        const std::vector<Vec3> at = deformed_positions(skin, deformations(figure, pose_at_frame(clip, frame)).front());
        const TriangleTree tree(at, right_leg);
        for (std::size_t v = 0; v < at.size(); v += 3) {
            const auto near = hangs_on(figure, v, left) ? tree.nearest(at[v], 0.04F) : std::nullopt;
            // A point is inside where a ray either way crosses the skin once.
            const auto once = [&](const Vec3& way) { return tree.all_hits({at[v], way}).size() % 2 == 1; };
            if (near && once(Vec3::UnitX()) && once(-Vec3::UnitX()) && once(Vec3::UnitZ()) && once(-Vec3::UnitZ())) {
                deepest = std::max(deepest, near->distance);
            }
        }
    }
    return deepest;
}

}  // namespace toile::testing
