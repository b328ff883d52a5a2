#pragma once

#include <functional>

#include "toile/io/asset.h"

namespace toile {

/// The few morph targets of which many shapes of some surfaces are sums, within a 2,000th of their size.
class ShapeBasis {
public:
    explicit ShapeBasis(std::span<const Surface> surfaces);

    /// The shape in which `moved` has each point; with none, the surfaces' own.
    void add(const std::function<Vec3(const Vec3&)>& moved);

    /// The first shape becomes the still one, and the others follow at these times. Weights stay from 0 to 1, since
    /// Blender cuts them off at those.
    void give_to(const std::vector<float>& times, AssetFigure& item, Clip& clip) const;

private:
    Eigen::Matrix3Xf points_;
    float tolerance_;
    std::vector<Eigen::Matrix3Xf> axes_;       ///< orthonormal
    std::vector<std::vector<float>> amounts_;  ///< for each shape, along the axes that there were by then
};

}  // namespace toile
