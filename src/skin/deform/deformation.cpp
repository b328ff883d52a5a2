#include "toile/skin/deformation.h"

#include <cmath>

#include "blend.h"
#include "toile/skin/pose_fixes.h"

namespace toile {
namespace {

/// The turn nearest to `matrix`, by Newton's iteration for the polar decomposition (Higham 1986).
Quat nearest_turn(const Mat3& matrix) {
    const float determinant = matrix.determinant();
    if (!std::isnormal(determinant)) {
        return Quat::Identity();
    }
    Mat3 turned = matrix;
    if (determinant < 0) {
        turned.col(0) *= -1;
    }
    for (int step = 0; step < 20; ++step) {
        turned /= std::cbrt(turned.determinant());
        const Mat3 change = (Mat3(turned.inverse().transpose()) - turned) / 2;
        turned += change;
        if (change.squaredNorm() < 1e-10F) {
            break;
        }
    }
    return Quat(turned).normalized();
}

Deformation joint_deformation(const std::vector<Affine>& frames, const std::vector<Affine>& joint_from_bind,
                              bool dual) {
    std::vector<Affine> palette(frames.size());
    std::vector<DualJoint> duals;
    for (std::size_t j = 0; j < frames.size(); ++j) {
        palette[j] = frames[j] * joint_from_bind[j];
        if (dual) {
            const Vec3 pivot = joint_from_bind[j].inverse().translation();
            duals.push_back(dual_joint(palette[j], pivot.allFinite() ? pivot : Vec3::Zero()));
        }
    }
    return {std::make_shared<const std::vector<Affine>>(std::move(palette)),
            dual ? std::make_shared<const std::vector<DualJoint>>(std::move(duals)) : nullptr};
}

MorphLayer target_layer(const Surface& surface, const MorphWeights& morphs) {
    MorphLayer layer{surface.morphs};
    for (const Morph& morph : *surface.morphs) {
        const auto given = morphs.find(morph.name);
        layer.weights.push_back(given == morphs.end() ? 0 : given->second);
    }
    return layer;
}

Mat4 dual_blend(const Influences& influences, const std::vector<DualJoint>& joints) {
    Vec4 real = Vec4::Zero();
    Vec4 dual = Vec4::Zero();
    Mat4 stretch = Mat4::Zero();
    for (int i = 0; i < max_influences && influences.weights[i] != 0; ++i) {
        const DualJoint& joint = joints[influences.joints[i]];
        const float sign = joint.real.dot(joints[influences.joints[0]].real) < 0 ? -1.0F : 1.0F;
        real += sign * influences.weights[i] * joint.real.coeffs();
        dual += sign * influences.weights[i] * joint.dual.coeffs();
        stretch += influences.weights[i] * joint.stretch.matrix();
    }
    const float length = real.norm();
    const Quat rotation(Vec4(real / length));
    Affine rigid(rotation);
    rigid.translation() = 2 * (Quat(Vec4(dual / length)) * rotation.conjugate()).vec();
    return rigid.matrix() * stretch;
}

}  // namespace

std::vector<Deformation> deformations(const Figure& figure, const Pose& pose, const MorphWeights& morphs) {
    const bool dual = figure.method == SkinMethod::dqs;
    const std::vector<Affine> frames = joint_frames(*figure.skeleton, pose);
    const Deformation together = joint_deformation(frames, inverse_bind_matrices(figure), dual);
    std::vector<Deformation> all;
    for (const Surface& surface : figure.surfaces) {
        Deformation& one = all.emplace_back();
        if (surface.weights) {
            one = surface.joint_from_bind.empty()
                      ? together
                      : joint_deformation(frames, surface.joint_from_bind.to_vector(), dual);
        }
        if (surface.morphs) {
            one.layers.push_back(target_layer(surface, morphs));
        }
        std::ranges::move(fix_layers(figure, surface, pose), std::back_inserter(one.layers));
    }
    return all;
}

DualJoint dual_joint(const Affine& matrix, const Vec3& pivot) {
    DualJoint joint{.real = nearest_turn(matrix.linear()), .stretch = Affine::Identity()};
    joint.stretch.linear() = joint.real.conjugate().toRotationMatrix() * matrix.linear();
    joint.stretch.translation() = pivot - joint.stretch.linear() * pivot;
    const Vec3 half = (matrix * pivot - joint.real * pivot) / 2;
    joint.dual = Quat(0, half.x(), half.y(), half.z()) * joint.real;
    return joint;
}

Affine blended_matrix(const Influences& influences, float dual_mask, const Deformation& deformation) {
    Mat4 blend = Mat4::Zero();
    for (int i = 0; i < max_influences && influences.weights[i] != 0; ++i) {
        blend += influences.weights[i] * (*deformation.palette)[influences.joints[i]].matrix();
    }
    if (deformation.duals) {
        blend += dual_mask * (dual_blend(influences, *deformation.duals) - blend);
    }
    Affine matrix(blend);
    matrix.makeAffine();
    return matrix;
}

Affine vertex_matrix(const Surface& surface, const Deformation& deformation, Index vertex) {
    if (!surface.weights || !deformation.palette) {
        return Affine::Identity();
    }
    return blended_matrix((*surface.weights)[vertex], surface.dual_mask.empty() ? 1 : surface.dual_mask[vertex],
                          deformation);
}

Vec3 vertex_offset(const Deformation& deformation, Index vertex) {
    Vec3 offset = Vec3::Zero();
    for (const MorphLayer& layer : deformation.layers) {
        for (std::size_t m = 0; m < layer.weights.size(); ++m) {
            if (layer.weights[m] == 0) {
                continue;
            }
            const Morph& morph = (*layer.morphs)[m];
            if (const auto at = std::ranges::lower_bound(morph.vertices, vertex);
                at != morph.vertices.end() && *at == vertex) {
                offset += layer.weights[m] * morph.offsets[at - morph.vertices.begin()];
            }
        }
    }
    return offset;
}

std::vector<Vec3> deformed_positions(const Surface& surface, const Deformation& deformation) {
    std::vector<Vec3> positions = surface.mesh.positions.to_vector();
    add_morphs(deformation.layers, positions);
    if (surface.weights && deformation.palette && !deformation.duals) {
        return skin_points(positions, *surface.weights, *deformation.palette);
    }
    for (Index v = 0; v < positions.size(); ++v) {
        positions[v] = vertex_matrix(surface, deformation, v) * positions[v];
    }
    return positions;
}

}  // namespace toile
