#include "toile/skin/figure.h"

#include <fmt/format.h>

#include "toile/core/error.h"

namespace toile {

void Surface::validate() const {
    if (weights && weights->size() != mesh.positions.size()) {
        throw Error(fmt::format("the weights of '{}' do not match its vertices", name));
    }
}

void Figure::validate() const {
    if (bind_pose.size() != skeleton->joints.size()) {
        throw Error("the bind pose does not match the skeleton");
    }
    const auto astray = [&](const Influences& vertex) { return std::ranges::max(vertex.joints) >= bind_pose.size(); };
    for (const Surface& surface : surfaces) {
        if (surface.weights && std::ranges::any_of(*surface.weights, astray)) {
            throw Error(fmt::format("'{}' is bound to a joint that is not there", surface.name));
        }
    }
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
