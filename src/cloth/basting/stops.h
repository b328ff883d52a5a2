#pragma once

#include "solver/surfaces.h"

namespace toile::draping {

/// The contacts of one step of basting, each as a plane that its features keep to their sides of.
class Stops {
public:
    /// `friction` is a share of the fabrics'.
    Stops(const Surfaces& surfaces, std::span<const Touch> touches, std::span<const Touch> tugs, float step,
          float friction);

    /// For the part of the step that ends at `time` and is `length` long, both as shares of it.
    void enforce(const Quads& before, Quads& points, float time, float length) const;

private:
    struct Stop {
        Quad normal;
        Quad offset = Quad::Zero();  ///< the colliders' part in the sum of the weighted points
        Quad drift = Quad::Zero();   ///< how that changes over the step
        std::array<Index, 4> vertices{};
        std::array<float, 4> weights{};
        std::array<float, 4> yields{};
        int count = 0;  ///< of the cloth's vertices
        float start = 0;
        float opening = 0;  ///< how far the distance to keep grows from `start` over the step, up to `gap`
        float gap = 0;
        float friction = 0;
    };

    void add(const Surfaces& surfaces, const Touch& touch, float opening, float friction);

    std::vector<Stop> stops_;
};

}  // namespace toile::draping
