#pragma once

#include <map>
#include <span>
#include <vector>

#include "gltf/write/model_writer.h"

namespace toile::gltf {

/// Where one figure is in the model.
struct FigureNodes {
    int first_joint = 0;                             ///< the others follow it
    std::map<int, std::vector<WeightKeys>> weights;  ///< by the node of each mesh, for each clip
};

/// Adds the figures' clips.
void add_animations(const Asset& asset, std::span<const FigureNodes> nodes, ModelWriter& writer);

/// Adds a clip of one joint, which moves, turns and scales a node.
void add_flight(const Clip& clip, int node, ModelWriter& writer);

}  // namespace toile::gltf
