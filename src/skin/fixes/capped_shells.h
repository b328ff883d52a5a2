#pragma once

#include <span>
#include <utility>
#include <vector>

#include "toile/skin/skin_graph.h"

namespace toile {

/// A figure's shells with each hole capped by a fan about its middle, so that open meshes have a volume too.
class CappedShells {
public:
    CappedShells(const Figure& figure, const SkinGraph& graph);

    [[nodiscard]] bool closed() const { return rims_.empty(); }
    [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
    [[nodiscard]] Index shell_of(Index node) const { return shells_[node]; }

    /// Of each shell, with the graph's nodes at `positions`. One that is wound inside out has a negative volume.
    [[nodiscard]] std::vector<double> volumes(std::span<const Vec3> positions) const;

private:
    using Rim = std::vector<std::pair<Index, Index>>;

    std::vector<Triangle> triangles_;
    std::vector<Rim> rims_;
    std::vector<Index> shells_;
    std::vector<Index> apexes_;  ///< a node of each shell
};

/// The figure with no morph targets, to be skinned by `method`.
[[nodiscard]] Figure skinned_by(Figure figure, SkinMethod method);

/// Where the graph's nodes are at a pose, in the figure's frame.
[[nodiscard]] std::vector<Vec3> posed_nodes(const Figure& figure, const SkinGraph& graph, const Pose& pose);

/// The bind pose with one joint at `rotation`, and the joints that it drives following it.
[[nodiscard]] Pose with_one_turned(const Figure& figure, int joint, const Quat& rotation);

}  // namespace toile
