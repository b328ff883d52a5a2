#pragma once

#include <span>
#include <vector>

#include "toile/skin/deformation.h"
#include "toile/skin/skin_graph.h"

namespace toile {

/// One pass of a round brush over the skin.
struct BrushStroke {
    static constexpr std::size_t max_points = 10'000;

    std::vector<Vec3> points;
    std::vector<float> pressures;
    float radius = 0.05F;
    float strength = 1;
    bool mirror = false;

    static void fields(auto& self, auto&& field) {
        field(self.points, {.name = "points",
                            .help = "The brush's path, in the world, on the skin as it is seen",
                            .quantity = Quantity::length,
                            .required = true});
        field(self.pressures,
              {.name = "pressures", .help = "One for each point; full if left out", .minimum = 0, .maximum = 1});
        field(
            self.radius,
            {.name = "radius", .help = "Of the brush", .quantity = Quantity::length, .minimum = 1e-6, .maximum = 1e3});
        field(self.strength, {.name = "strength", .help = "In the brush's middle", .minimum = 0, .maximum = 1});
        field(self.mirror, {.name = "mirror", .help = "Whether the other side gets the same"});
    }
    void validate() const;
};

/// Where each node of `graph` is once its surface is deformed, and placed by `world_from_model`.
[[nodiscard]] std::vector<Vec3> node_positions(const SkinGraph& graph, const Figure& figure,
                                               std::span<const Deformation> deformed, const Affine& world_from_model);

/// How strongly the stroke covers each node, from 0 to 1: its strength and pressure, fading to nothing at its rim.
/// Going over a place again adds nothing. The brush spreads along the skin, so it does not jump from one finger to the
/// next; it does take in separate shells, such as a belt. `mirror` is left to the caller: see symmetry.h.
[[nodiscard]] std::vector<float> brush_cover(const SkinGraph& graph, std::span<const Vec3> positions,
                                             const BrushStroke& stroke);

}  // namespace toile
