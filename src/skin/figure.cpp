#include "toile/skin/figure.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/skin/pose_fixes.h"

namespace toile {

void Surface::validate() const {
    if (weights && weights->size() != mesh.positions.size()) {
        throw Error(fmt::format("the weights of '{}' do not match its vertices", name));
    }
    const std::size_t count = mesh.positions.size();
    for (const std::size_t size : {normals.size(), colours.size(), dual_mask.size()}) {
        if (size != 0 && size != count) {
            throw Error(fmt::format("the normals, colours or mask of '{}' do not match its vertices", name));
        }
    }
    const auto astray = [&](const Morph& morph) { return !morph.vertices.empty() && morph.vertices.back() >= count; };
    if (morphs && std::ranges::any_of(*morphs, astray)) {
        throw Error(fmt::format("a morph of '{}' moves a vertex that is not there", name));
    }
    check_fixes(*this);
}

void Figure::validate() const {
    if (bind_pose.size() != skeleton->joints.size()) {
        throw Error("the bind pose does not match the skeleton");
    }
    const auto astray = [&](const Influences& vertex) { return std::ranges::max(vertex.joints) >= bind_pose.size(); };
    for (const Surface& surface : surfaces) {
        if ((surface.weights && std::ranges::any_of(*surface.weights, astray)) ||
            (!surface.joint_from_bind.empty() && surface.joint_from_bind.size() != bind_pose.size())) {
            throw Error(fmt::format("'{}' is bound to a joint that is not there", surface.name));
        }
    }
}

std::vector<Vec3> bind_normals(const Surface& surface) {
    return surface.normals.empty() ? vertex_normals(*surface.mesh.topology, surface.mesh.positions.to_vector())
                                   : surface.normals.to_vector();
}

std::vector<Affine> inverse_bind_matrices(const Figure& figure) {
    std::vector<Affine> matrices = joint_frames(*figure.skeleton, figure.bind_pose);
    for (Affine& matrix : matrices) {
        matrix = matrix.inverse();
    }
    return matrices;
}

std::vector<Affine> joint_palette(const Figure& figure, const Pose& pose) {
    std::vector<Affine> palette = joint_frames(*figure.skeleton, pose);
    const std::vector<Affine> joint_from_bind = inverse_bind_matrices(figure);
    for (std::size_t j = 0; j < palette.size(); ++j) {
        palette[j] = palette[j] * joint_from_bind[j];
    }
    return palette;
}

}  // namespace toile
