#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "toile/skin/learning.h"

namespace toile::testing {

inline constexpr float mm = 0.001F;

/// Puts the figures in the test's report.
inline SkinError recorded(const std::string& name, const SkinError& error) {
    ::testing::Test::RecordProperty(name,
                                    fmt::format("mean {:.4f} mm, worst {:.4f} mm", error.mean / mm, error.worst / mm));
    return error;
}

/// An open tube along Y, 60 cm long and 4 cm in radius. `turn` moves the vertices round it, in steps.
inline Mesh limb_tube(int rings, int around, float turn = 0) {
    Topology topology;
    std::vector<Vec3> positions;
    for (int r = 0; r < rings; ++r) {
        for (int a = 0; a < around; ++a) {
            const float angle = 2 * pi * (static_cast<float>(a) + turn) / static_cast<float>(around);
            positions.emplace_back(0.04F * std::sin(angle),
                                   0.6F * static_cast<float>(r) / static_cast<float>(rings - 1),
                                   0.04F * std::cos(angle));
            const auto at = [&](int ring, int step) { return static_cast<Index>(ring * around + step % around); };
            if (r > 0) {
                topology.add_face(std::array{at(r - 1, a), at(r - 1, a + 1), at(r, a + 1), at(r, a)});
            }
        }
    }
    return {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)};
}

/// The tube on three joints: "shoulder" at its foot, "elbow" at 25 cm and "wrist" at 48 cm.
inline Figure limb(const Mesh& tube = limb_tube(41, 16)) {
    const Skeleton skeleton{{{.name = "shoulder"},
                             {.name = "elbow", .parent = 0, .rest = {{0, 0.25F, 0}}},
                             {.name = "wrist", .parent = 1, .rest = {{0, 0.23F, 0}}, .tip = Vec3(0, 0.12F, 0)}}};
    Weights weights;
    for (const Vec3& at : tube.positions.to_vector()) {
        const float elbow = smoothstep(0.17F, 0.33F, at.y() + 0.3F * at.z());
        const float wrist = smoothstep(0.43F, 0.53F, at.y());
        weights.push_back(
            make_influences(std::vector<std::pair<int, float>>{{0, 1 - elbow}, {1, elbow - wrist}, {2, wrist}}));
    }
    return {std::make_shared<const Skeleton>(skeleton),
            rest_pose(skeleton),
            {{.name = "limb", .mesh = tube, .weights = std::make_shared<const Weights>(weights)}},
            SkinMethod::lbs};
}

/// The figure with every vertex on its first joint.
inline Figure without_its_weights(Figure figure) {
    for (Surface& surface : figure.surfaces) {
        surface.weights = std::make_shared<const Weights>(surface.mesh.positions.size(), Influences{{0}, {1}});
    }
    return figure;
}

/// Each joint turned from the bind pose by up to `most` about each axis, within its limits.
inline std::vector<Pose> random_poses(const Figure& figure, int count, unsigned seed, float most) {
    std::mt19937 random(seed);
    std::vector<Pose> poses(count, figure.bind_pose);
    for (Pose& pose : poses) {
        for (std::size_t j = 0; j < pose.size(); ++j) {
            Vec3 angles;
            for (float& angle : angles) {
                angle = most * (static_cast<float>(random() % 2001) / 1000 - 1);
            }
            pose[j].rotation =
                within_limits(figure.skeleton->joints[j], pose[j].rotation * from_rotation_vector(angles));
        }
        drive_joints(*figure.skeleton, pose);
    }
    return poses;
}

inline std::vector<Example> examples_of(const Figure& figure, std::span<const Pose> poses) {
    std::vector<Example> examples;
    for (const Pose& pose : poses) {
        Example& example = examples.emplace_back(Example{.pose = pose});
        const std::vector<Deformation> moved = deformations(figure, pose);
        for (std::size_t s = 0; s < moved.size(); ++s) {
            example.vertices.push_back(deformed_positions(figure.surfaces[s], moved[s]));
        }
    }
    return examples;
}

/// The limb at rest with a muscle on the front of its first bone, which rises by up to 2 cm as the elbow bends.
inline Figure flexed(Figure figure, const Pose& pose) {
    const float bend = std::pow(pose[1].rotation.angularDistance(Quat::Identity()) / radians(120), 1.5F);
    std::vector<Vec3> positions = figure.surfaces[0].mesh.positions.to_vector();
    for (Vec3& at : positions) {
        const float rise = smoothstep(0.1F, 0, std::abs(at.y() - 0.12F)) * smoothstep(-0.02F, 0.04F, at.z());
        at += 0.02F * bend * rise * Vec3(at.x(), 0, at.z()).normalized();
    }
    figure.surfaces[0].mesh.positions.assign(positions);
    return figure;
}

inline Pose bent(const Figure& figure, float elbow_degrees, float wrist_degrees = 0) {
    Pose pose = figure.bind_pose;
    pose[1].rotation = turn(radians(elbow_degrees), Vec3::UnitX());
    pose[2].rotation = turn(radians(wrist_degrees), Vec3::UnitZ());
    return pose;
}

}  // namespace toile::testing
