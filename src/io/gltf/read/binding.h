#pragma once

#include <map>
#include <vector>

#include "gltf/read/node_tree.h"
#include "gltf/read/primitives.h"

namespace toile::gltf {

/// Finds one bind pose for all of a file's skins, and brings each mesh into it.
///
/// It is the nodes' own pose wherever the skins were bound in that. A surface whose skin disagrees with it, or was
/// bound under a shear, keeps matrices of its own.
class Binding {
public:
    Binding(Source& source, const NodeTree& tree);

    [[nodiscard]] const Pose& bind_pose() const { return bind_pose_; }

    /// The piece as `node` shows it, with `morphs` in the place of its targets. `node_from_mesh` places an instance.
    [[nodiscard]] Surface bound(const Piece& piece, Morphs morphs, int node, const Affine& node_from_mesh) const;

private:
    struct Skin {
        std::vector<int> joints;  ///< of the skeleton
        std::vector<Affine> joint_from_mesh;
        Affine bind_from_mesh = Affine::Identity();
    };

    [[nodiscard]] Skin read_skin(int index) const;
    void skin_surface(const Piece& piece, const Skin& skin, Surface& surface) const;

    Source& source_;
    const NodeTree& tree_;
    std::map<int, Skin> skins_;
    Pose bind_pose_;
    std::vector<Affine> bind_from_joint_;
};

}  // namespace toile::gltf
