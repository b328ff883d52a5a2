#include <algorithm>
#include <cmath>
#include <utility>

#include "toile/skin/deformation.h"
#include "toile/skin/pose_fixes.h"
#include "toile/skin/rigging.h"

namespace toile {
namespace {

std::shared_ptr<const Morphs> carried(Morphs morphs, const std::vector<Affine>& matrices) {
    for (Morph& morph : morphs) {
        for (std::size_t i = 0; i < morph.vertices.size(); ++i) {
            const Mat3 matrix = matrices[morph.vertices[i]].linear();
            morph.offsets[i] = matrix * morph.offsets[i];
            if (!morph.normal_offsets.empty()) {
                morph.normal_offsets[i] =
                    morph.normal_offsets[i].norm() * (matrix * morph.normal_offsets[i]).normalized();
            }
        }
    }
    return std::make_shared<const Morphs>(std::move(morphs));
}

void move_surface(Surface& surface, const std::vector<Affine>& matrices) {
    std::vector<Vec3> positions = surface.mesh.positions.to_vector();
    std::vector<Vec3> normals = surface.normals.to_vector();
    for (std::size_t v = 0; v < positions.size(); ++v) {
        positions[v] = matrices[v] * positions[v];
        if (!normals.empty()) {
            normals[v] = (matrices[v].linear() * normals[v]).normalized();
        }
    }
    surface.mesh.positions.assign(positions);
    surface.normals.assign(normals);
    if (surface.morphs) {
        surface.morphs = carried(*surface.morphs, matrices);
    }
    for (auto& region : surface.fixes) {
        FixRegion moved = *region;
        moved.fixes = FixSet(region->fixes.turns(), *carried(*region->fixes.shapes(), matrices));
        region = std::make_shared<const FixRegion>(std::move(moved));
    }
}

}  // namespace

Rig moved_rig(Rig rig, const Affine& matrix) {
    const float scale = std::cbrt(std::abs(matrix.linear().determinant()));
    const Quat rotation = turn_between(Vec3::UnitY(), Vec3::UnitX(), matrix.linear().col(1), matrix.linear().col(0));
    const bool hanim = rests_as_hanim(rig.skeleton);
    for (std::size_t j = 0; j < rig.pose.size(); ++j) {
        Joint& joint = rig.skeleton.joints[j];
        const auto move = [&](Transform& transform, bool as_a_root) {
            transform.translation = as_a_root ? matrix * transform.translation : scale * transform.translation;
            transform.rotation = as_a_root ? (rotation * transform.rotation).normalized() : transform.rotation;
        };
        move(rig.pose[j], joint.parent < 0);
        move(joint.rest, joint.parent < 0 && !hanim);
        if (joint.tip) {
            *joint.tip *= scale;
        }
    }
    for (Site& site : rig.skeleton.sites) {
        site.offset *= scale;
    }
    return rig;
}

bool rests_as_hanim(const Skeleton& skeleton) {
    return skeleton.find_joint("humanoid_root") == 0 && std::ranges::all_of(skeleton.joints, [](const Joint& joint) {
               return joint.rest.rotation.vec().isZero(1e-4F);
           });
}

Figure rebound_in(Figure figure, const Pose& pose, const Affine& matrix) {
    const std::vector<Deformation> deformed = deformations(figure, pose);
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        Surface& surface = figure.surfaces[s];
        std::vector<Affine> matrices(surface.mesh.positions.size(), matrix);
        for (Index v = 0; v < matrices.size() && surface.weights; ++v) {
            matrices[v] = matrix * vertex_matrix(surface, deformed[s], v);
        }
        if (!std::ranges::all_of(matrices, [](const Affine& one) { return one.matrix().isIdentity(1e-6F); })) {
            move_surface(surface, matrices);
        }
        surface.joint_from_bind = {};
    }
    Rig rig = moved_rig({*figure.skeleton, pose}, matrix);
    if (!matrix.matrix().isIdentity(0)) {
        figure.skeleton = std::make_shared<const Skeleton>(std::move(rig.skeleton));
    }
    figure.bind_pose = std::move(rig.pose);
    return figure;
}

Figure with_rig(Figure figure, const Rig& rig) {
    figure.skeleton = std::make_shared<const Skeleton>(rig.skeleton);
    figure.bind_pose = rig.pose;
    for (Surface& surface : figure.surfaces) {
        surface.weights = nullptr;
        surface.joint_from_bind = {};
        std::erase_if(surface.fixes, [&](const auto& region) {
            return !std::ranges::all_of(region->joints,
                                        [&](const auto& name) { return rig.skeleton.find_joint(name).has_value(); });
        });
    }
    return figure;
}

}  // namespace toile
