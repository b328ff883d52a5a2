#pragma once

#include <memory>
#include <vector>

#include "toile/core/progress.h"
#include "toile/io/asset.h"

namespace toile::gltf {

/// The weights of all of a mesh's targets through one clip, laid out as a glTF sampler wants them.
struct WeightKeys {
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;
    std::vector<float> values;
};

/// What one surface is written with: its own morph targets, then those of its pose fixes that are ever applied.
struct Targets {
    std::vector<std::shared_ptr<const Morph>> morphs;
    std::vector<float> still;
    std::vector<WeightKeys> clips;  ///< one for each of the figure's; none if no clip moves a weight
};

/// Fixes get as many keys as it takes for straight lines between them to follow the skin within 0.1 mm.
[[nodiscard]] Targets plan_targets(const AssetFigure& item, const Surface& surface, const Progress& progress);

/// The pose that a figure's nodes hold.
[[nodiscard]] inline const Pose& node_pose(const AssetFigure& item) {
    return item.pose.empty() ? item.figure.bind_pose : item.pose;
}

}  // namespace toile::gltf
