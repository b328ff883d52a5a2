#pragma once

#include <memory>
#include <span>
#include <vector>

#include "toile/skin/figure.h"

namespace toile {

struct SkinVertex {
    int surface = 0;
    Index vertex = 0;
};

/// A figure's surfaces as one net, whose *nodes* are the vertices with those at one place taken together.
struct SkinGraph {
    std::vector<std::vector<Index>> nodes;  ///< of each vertex of each surface
    std::vector<SkinVertex> vertices;       ///< one of each node's
    std::vector<Vec3> places;               ///< in the bind pose
    std::vector<Index> shells;              ///< nodes that edges connect share a number
    std::vector<Index> link_starts;
    std::vector<Index> links;

    [[nodiscard]] Index size() const { return static_cast<Index>(places.size()); }
    [[nodiscard]] std::span<const Index> neighbours(Index node) const {
        return std::span(links).subspan(link_starts[node], link_starts[node + 1] - link_starts[node]);
    }
};

/// The last one is kept, so it takes time only at a change of mesh, and not at each step of a stroke.
[[nodiscard]] std::shared_ptr<const SkinGraph> skin_graph(const Figure& figure);

}  // namespace toile
