#include "gltf/read/binding.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "gltf/read/accessors.h"
#include "toile/rig/transforms.h"

namespace toile::gltf {
namespace {

/// Matrices that differ by less than this share of a mesh's size are the same but for rounding.
constexpr float rounding = 5e-5F;

bool is_invertible(const Affine& matrix) {
    return std::isnormal(matrix.linear().determinant()) && matrix.inverse().matrix().allFinite();
}

/// Whether both put the points within `reach` of the origin in the same places.
bool agree(const Affine& a, const Affine& b, float reach) {
    const float stretch = reach * a.linear().norm();
    return reach * (a.linear() - b.linear()).norm() + (a.translation() - b.translation()).norm() <=
           rounding * (stretch + a.translation().norm());
}

/// A scale of 0 hides a part until a clip shows it. Nothing can be bound there.
Pose unhidden_rest(const Skeleton& skeleton) {
    Pose pose = rest_pose(skeleton);
    for (Transform& joint : pose) {
        joint.scale = joint.scale.unaryExpr([](float scale) { return std::abs(scale) < 1e-6F ? 1 : scale; });
    }
    return pose;
}

/// The change of unit and of axes that is nearest to `matrix`, at the origin.
Affine squared_up(const Affine& matrix) {
    Mat3 axes = Mat3::Zero();
    for (int column = 0; column < 3; ++column) {
        Eigen::Index row = 0;
        matrix.linear().col(column).cwiseAbs().maxCoeff(&row);
        axes(row, column) = std::copysign(std::cbrt(std::abs(matrix.linear().determinant())), matrix(row, column));
    }
    return is_invertible(Affine(axes)) ? Affine(axes) : matrix;
}

std::shared_ptr<const Topology> inside_out(const Topology& topology) {
    auto turned = std::make_shared<Topology>(topology);
    for (std::size_t corner = 0; corner < turned->corner_vertices.size(); corner += 3) {
        std::swap(turned->corner_vertices[corner + 1], turned->corner_vertices[corner + 2]);
        if (!turned->corner_uvs.empty()) {
            std::swap(turned->corner_uvs[corner + 1], turned->corner_uvs[corner + 2]);
        }
    }
    return turned;
}

void move_mesh(const Affine& matrix, Surface& surface, Morphs& morphs) {
    std::vector<Vec3> positions = surface.mesh.positions.to_vector();
    for (Vec3& position : positions) {
        position = matrix * position;
        if (!position.allFinite()) {
            throw Error("its transforms are too large for a float");
        }
    }
    surface.mesh.positions.assign(positions);
    if (matrix.linear().determinant() < 0) {
        surface.mesh.topology = inside_out(*surface.mesh.topology);
    }
    std::vector<Vec3> normals = surface.normals.to_vector();
    const Mat3 for_normals = is_invertible(matrix) ? Mat3(matrix.linear().inverse().transpose()) : Mat3::Identity();
    for (Morph& morph : morphs) {
        for (Vec3& offset : morph.offsets) {
            offset = matrix.linear() * offset;
        }
        for (std::size_t i = 0; i < morph.normal_offsets.size(); ++i) {
            morph.normal_offsets[i] =
                for_normals * morph.normal_offsets[i] / (for_normals * normals[morph.vertices[i]]).norm();
        }
    }
    for (Vec3& normal : normals) {
        normal = (for_normals * normal).normalized();
    }
    surface.normals.assign(normals);
}

/// Where the normals come from the faces, a morph must turn them as it moves those.
void turn_normals(const Mesh& mesh, Morph& morph) {
    std::vector<Vec3> offsets(mesh.positions.size(), Vec3::Zero());
    for (std::size_t i = 0; i < morph.vertices.size(); ++i) {
        offsets[morph.vertices[i]] = morph.offsets[i];
    }
    morph = make_morph(morph.name, mesh, offsets);
}

}  // namespace

Binding::Binding(Source& source, const NodeTree& tree)
    : source_(source), tree_(tree), bind_pose_(unhidden_rest(*tree.skeleton)) {
    const std::vector<Joint>& joints = tree.skeleton->joints;
    const std::vector<Affine> resting = joint_frames(*tree.skeleton, bind_pose_);
    Box extent;
    for (const Affine& frame : resting) {
        extent.extend(frame.translation());
    }
    const float size = joints.empty() ? 0 : extent.diagonal().norm();
    const auto same_frame = [&](const Affine& a, const Affine& b) { return agree(a, b, size / a.linear().norm()); };

    std::vector<std::optional<Affine>> wanted(joints.size());
    for (const int n : tree.order) {
        const tinygltf::Node& node = source.model.nodes[n];
        if (node.skin < 0 || node.mesh < 0 || !tree.nodes[n].shown || skins_.contains(node.skin)) {
            continue;
        }
        Skin& skin = skins_[node.skin] =
            within(place("skin", node.skin, source.model.skins[node.skin].name), [&] { return read_skin(node.skin); });
        // The highest joint places the skin, unless an earlier skin has settled one of its joints.
        const auto anchor = std::ranges::min_element(skin.joints, {}, [&](int j) { return std::pair(!wanted[j], j); });
        const Affine placed =
            wanted[*anchor].value_or(resting[*anchor]) * skin.joint_from_mesh[anchor - skin.joints.begin()];
        if (!is_invertible(placed)) {
            continue;
        }
        bool at_rest = true;
        for (std::size_t k = 0; k < skin.joints.size(); ++k) {
            at_rest = at_rest && same_frame(resting[skin.joints[k]], placed * skin.joint_from_mesh[k].inverse());
        }
        skin.bind_from_mesh = at_rest || wanted[*anchor] ? placed : squared_up(placed);
        for (std::size_t k = 0; k < skin.joints.size(); ++k) {
            if (!wanted[skin.joints[k]] && is_invertible(skin.joint_from_mesh[k])) {
                wanted[skin.joints[k]] = skin.bind_from_mesh * skin.joint_from_mesh[k].inverse();
            }
        }
    }

    for (std::size_t j = 0; j < joints.size(); ++j) {
        const Affine parent = joints[j].parent < 0 ? Affine::Identity() : bind_from_joint_[joints[j].parent];
        if (wanted[j] && !same_frame(parent * bind_pose_[j].matrix(), *wanted[j])) {
            bind_pose_[j] = decomposed(parent.inverse() * *wanted[j]);
        }
        bind_from_joint_.push_back(parent * bind_pose_[j].matrix());
        if (!is_invertible(bind_from_joint_.back())) {
            throw Error(fmt::format("joint '{}' is scaled too far for a float", joints[j].name));
        }
    }
}

Binding::Skin Binding::read_skin(int index) const {
    const tinygltf::Skin& given = source_.model.skins[index];
    std::vector<Mat4> matrices(given.joints.size(), Mat4::Identity());
    if (given.inverseBindMatrices >= 0) {
        matrices = within("inverseBindMatrices", [&] { return read_items<Mat4>(source_, given.inverseBindMatrices); });
    }
    if (given.joints.empty() || given.joints.size() > UINT16_MAX || matrices.size() < given.joints.size()) {
        throw Error(fmt::format("it has {} joints and {} inverse bind matrices", given.joints.size(), matrices.size()));
    }
    Skin skin;
    for (std::size_t k = 0; k < given.joints.size(); ++k) {
        skin.joints.push_back(tree_.nodes[given.joints[k]].carrier);
        skin.joint_from_mesh.emplace_back(matrices[k]).makeAffine();
    }
    return skin;
}

void Binding::skin_surface(const Piece& piece, const Skin& skin, Surface& surface) const {
    if (piece.highest_joint >= skin.joints.size()) {
        throw Error(fmt::format("vertex {} has the joint index {}, which is out of range: its skin has {} joints",
                                piece.vertex_of_highest_joint, piece.highest_joint, skin.joints.size()));
    }
    auto weights = std::make_shared<Weights>(*surface.weights);
    std::vector<bool> used(skin.joints.size());
    float reach = 0;
    for (std::size_t v = 0; v < weights->size(); ++v) {
        Influences& vertex = (*weights)[v];
        for (int i = 0; i < max_influences && vertex.weights[i] > 0; ++i) {
            used[vertex.joints[i]] = true;
        }
        vertex = renumbered(vertex, skin.joints);
        reach = std::max(reach, surface.mesh.positions[v].norm());
    }
    surface.weights = std::move(weights);

    bool shares_bind_pose = true;
    for (std::size_t k = 0; k < used.size(); ++k) {
        shares_bind_pose =
            shares_bind_pose &&
            (!used[k] || agree(skin.bind_from_mesh, bind_from_joint_[skin.joints[k]] * skin.joint_from_mesh[k], reach));
    }
    if (!shares_bind_pose) {
        source_.spend(static_cast<double>(bind_from_joint_.size() * sizeof(Affine)));
        std::vector<Affine> own(bind_from_joint_.size());
        std::ranges::transform(bind_from_joint_, own.begin(), [](const Affine& frame) { return frame.inverse(); });
        for (std::size_t k = 0; k < used.size(); ++k) {
            own[skin.joints[k]] = skin.joint_from_mesh[k] * skin.bind_from_mesh.inverse();
        }
        surface.joint_from_bind.assign(own);
    }
}

Surface Binding::bound(const Piece& piece, Morphs morphs, int node, const Affine& node_from_mesh) const {
    Surface surface = piece.surface;
    const auto skin = skins_.find(source_.model.nodes[node].skin);
    if (surface.weights && skin != skins_.end()) {
        skin_surface(piece, skin->second, surface);
        move_mesh(skin->second.bind_from_mesh, surface, morphs);
    } else {
        const Node& holder = tree_.nodes[node];
        Affine bind_from_mesh = holder.carrier_from_node * node_from_mesh;
        surface.weights = nullptr;
        if (holder.carrier >= 0) {
            bind_from_mesh = bind_from_joint_[holder.carrier] * bind_from_mesh;
            const Influences rigid{{static_cast<std::uint16_t>(holder.carrier)}, {1}};
            surface.weights = std::make_shared<const Weights>(surface.mesh.positions.size(), rigid);
        }
        move_mesh(bind_from_mesh, surface, morphs);
    }
    for (Morph& morph : std::span(morphs).first(surface.normals.empty() ? morphs.size() : 0)) {
        source_.progress.check();
        turn_normals(surface.mesh, morph);
    }
    surface.morphs = morphs.empty() ? nullptr : std::make_shared<const Morphs>(std::move(morphs));
    return surface;
}

}  // namespace toile::gltf
