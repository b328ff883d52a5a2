#pragma once

#include <functional>
#include <string>
#include <vector>

#include "toile/skin/figure.h"

namespace toile::testing {

struct Capsule {
    Vec3 from;
    Vec3 to;
    float radius = 0;

    /// Negative inside.
    [[nodiscard]] float distance(const Vec3& point) const;
};

/// One closed skin of quads around them all, with vertices about `spacing` apart.
[[nodiscard]] Surface skin_around(const std::vector<Capsule>& capsules, float spacing);

[[nodiscard]] Surface surface_of(const Topology& topology, const std::vector<Vec3>& positions);

/// The first surface of an average woman, or of someone with these measurements, on her own skeleton and weights.
[[nodiscard]] const Figure& average_skin();
[[nodiscard]] Figure skin_with(const std::string& measurement, double value);

[[nodiscard]] Vec3 place_of(const Figure& figure, const std::string& joint);

/// The weight of a joint and of all below it.
[[nodiscard]] float weight_below(const Figure& figure, const Influences& vertex, const std::string& joint);

/// Calls `visit` with each vertex of each surface.
void for_each_vertex(const Figure& figure, const std::function<void(const Vec3&, const Influences&)>& visit);

}  // namespace toile::testing
