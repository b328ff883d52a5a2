#pragma once

#include <span>
#include <vector>

#include "toile/mesh/mesh.h"

namespace toile {

/// Points that are each a weighted sum of a few source points, and so follow those through any change of shape.
struct Stencils {
    std::vector<Index> starts{0};  ///< point p has the terms from starts[p] up to starts[p + 1]
    std::vector<Index> sources;
    std::vector<float> shares;

    [[nodiscard]] std::size_t size() const { return starts.size() - 1; }

    /// Adds one point.
    void add(std::span<const std::pair<Index, float>> terms);

    [[nodiscard]] Vec3 point(std::size_t index, std::span<const Vec3> source_points) const {
        Vec3 sum = Vec3::Zero();
        for (Index term = starts[index]; term < starts[index + 1]; ++term) {
            sum += shares[term] * source_points[sources[term]];
        }
        return sum;
    }

    [[nodiscard]] std::vector<Vec3> apply(std::span<const Vec3> source_points) const;

    static void fields(auto& self, auto&& field) {
        field(self.starts, {.name = "starts"});
        field(self.sources, {.name = "sources"});
        field(self.shares, {.name = "shares"});
    }
};

/// One step of Catmull-Clark subdivision. The coarse vertices keep their numbers.
struct Subdivision {
    std::shared_ptr<const Topology> topology;
    Stencils fine;   ///< the new vertices, from the old
    Stencils limit;  ///< where each old vertex ends up after endless steps
};

[[nodiscard]] Subdivision subdivide(const Topology& topology);

}  // namespace toile
