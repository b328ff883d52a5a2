#pragma once

#include <memory>
#include <vector>

#include "gltf/read/source.h"
#include "toile/rig/skeleton.h"

namespace toile::gltf {

struct Node {
    int parent = -1;
    Transform local;
    bool shown = false;  ///< whether it is in the scene that is read
    bool is_joint = false;
    int carrier = -1;  ///< the joint that it is, or else the nearest above it
    Affine carrier_from_node = Affine::Identity();
    Transform folded;  ///< of a joint: the still nodes between it and its parent joint, which are no joints themselves
};

/// A file's nodes, and the skeleton of those that matter: the joints of skins and of a VRM's humanoid, and whatever a
/// clip moves. A still node above one is folded into it, unless it scales unevenly or mirrors.
struct NodeTree {
    std::vector<Node> nodes;
    std::vector<int> order;  ///< each node after its parent
    std::shared_ptr<const Skeleton> skeleton;
};

/// Throws Error at a cycle, or a node with two parents.
[[nodiscard]] NodeTree read_nodes(Source& source);

}  // namespace toile::gltf
