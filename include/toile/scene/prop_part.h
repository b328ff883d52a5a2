#pragma once

#include "toile/scene/scene.h"

namespace toile {

/// Each has its middle at the origin. A cylinder's axis is Y, and a plane faces +Y.
enum class PropShape { box, sphere, cylinder, plane };

constexpr auto enum_names(PropShape /*tag*/) {
    return std::array{"box", "sphere", "cylinder", "plane"};
}

/// A plain solid, to be held or thrown, or to build a set of.
struct PropPart final : Part {
    static constexpr double least_size = 1e-4;
    static constexpr double most_size = 1e4;

    PropShape shape = PropShape::box;
    Vec3 size = Vec3::Constant(0.5F);
    Material material{.colour = Vec3::Constant(0.5F), .roughness = 0.6F};

    static void fields(auto& self, auto&& field) {
        field(self.shape, {.name = "shape", .help = "A cylinder stands along Y, and a plane faces up"});
        field(self.size, {.name = "size",
                          .help = "From side to side along X, Y and Z; a plane makes no use of Y",
                          .quantity = Quantity::length,
                          .minimum = least_size,
                          .maximum = most_size,
                          .keyable = true});
        field(self.material, {.name = "material", .help = "How it meets the light"});
    }

    /// In its own frame and at its size, with UVs and normals. Each side of a sharp edge has vertices of its own.
    /// All props of one shape share a topology.
    [[nodiscard]] Surface surface() const;

    [[nodiscard]] const Kind& kind() const override;
    void evaluate(const Placement& placement, Frame& frame) const override;
};

}  // namespace toile
