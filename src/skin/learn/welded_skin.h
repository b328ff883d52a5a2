#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "toile/skin/learning.h"

namespace toile {

/// Some surfaces of a figure as one mesh. Its *nodes* are the vertices that have faces; those that are at one place,
/// have the same weights and stay together in the examples are one node, so that no seam opens.
struct WeldedSkin {
    struct Source {
        Index surface = 0;
        Index vertex = 0;
    };
    static constexpr Index no_node = ~Index{0};

    std::vector<Source> sources;              ///< a vertex of each node
    std::vector<std::vector<Index>> node_of;  ///< by surface and vertex; empty for a surface that is left out
    std::vector<std::vector<Index>> neighbours;
    Topology topology;
    std::vector<Vec3> positions;  ///< in the figure's frame and bind pose
    std::vector<float> areas;

    WeldedSkin(const Figure& figure, std::span<const Index> surfaces, std::span<const Example> examples);

    [[nodiscard]] Index size() const { return static_cast<Index>(sources.size()); }

    [[nodiscard]] const Influences& influences(const Figure& figure, Index node) const {
        return (*figure.surfaces[sources[node].surface].weights)[sources[node].vertex];
    }

    /// Where the nodes go, under one deformation for each of the figure's surfaces.
    [[nodiscard]] std::vector<Vec3> deformed(const Figure& figure, std::span<const Deformation> moved) const;
};

struct ErrorSum {
    double sum = 0;
    double count = 0;
    float worst = 0;

    void add(float distance) {
        sum += distance;
        ++count;
        worst = std::max(worst, distance);
    }
    [[nodiscard]] SkinError result() const { return {static_cast<float>(sum / std::max(count, 1.0)), worst}; }
};

[[nodiscard]] std::vector<float> areas_of(std::span<const Vec3> positions, std::span<const Triangle> triangles);

/// Those that have a face, in rising order.
[[nodiscard]] std::vector<Index> used_vertices(const Topology& topology);

/// Those of the figure's surfaces that have weights, and whose vertices every example shares.
[[nodiscard]] std::vector<Index> shared_surfaces(const Figure& figure, std::span<const Example> examples);

/// The inverse bind matrices by which one surface is skinned.
[[nodiscard]] std::vector<Affine> binding_of(const Figure& figure, const Surface& surface);

/// Where a surface's vertices are in a pose, by linear blending alone.
[[nodiscard]] std::vector<Vec3> skinned_positions(const Figure& figure, const Surface& surface, const Pose& pose);

/// `count` indices, each as often as its share of the sum of `sizes` says, evenly spread. None if the sum is 0.
[[nodiscard]] std::vector<Index> spread_evenly(std::span<const float> sizes, int count);

}  // namespace toile
