#pragma once

#include <functional>
#include <span>
#include <vector>

#include "toile/cloth/solver.h"

namespace toile {

/// A bone that the threads of open stitches go round and never through, so that a sleeve closes about its arm.
struct Rod {
    Vec3 from = Vec3::Zero();
    Vec3 to = Vec3::Zero();
    float radius = 0;
};

/// A quick, rough run that brings cloth into place for ClothSolver.
struct Basting {
    double seconds = 1;
    double sewing = 0.4;   ///< the seconds in which all stitches close, however long they are
    float drag = 8;        ///< the rate at which cloth loses its speed, in 1/s
    float friction = 1;    ///< as a share of the fabrics'
    float stiffening = 1;  ///< of the fabrics' bending
    std::vector<Rod> rods;
    /// Called after each step, with its end and the tangles left. The run ends early once this returns true.
    std::function<bool(double time, std::span<const Vec3> positions, std::size_t tangles)> watch;
};

/// Where the cloth ends. It collides and untangles as in ClothSolver, at a fraction of the cost, but it is stretchier
/// than its fabrics, feels no wind, and cannot fail. The result does not depend on the number of threads.
[[nodiscard]] std::vector<Vec3> baste(const Cloth& cloth, const ClothWorld& world, const Basting& basting,
                                      const Progress& progress = {});

}  // namespace toile
