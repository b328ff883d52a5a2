#include <gtest/gtest.h>

#include "support/tubes.h"
#include "toile/core/error.h"
#include "toile/skin/figure.h"

namespace toile {
namespace {

using Shares = std::vector<std::pair<int, float>>;

TEST(Weights, TheEightHeaviestAreKeptInOrderAndSumToOne) {
    Shares shares{{0, 10}};
    for (int joint = 0; joint < 10; ++joint) {
        shares.emplace_back(joint, joint + 1);
    }
    const Influences influences = make_influences(shares);
    EXPECT_EQ(influences.joints, (std::array<std::uint16_t, 8>{0, 9, 8, 7, 6, 5, 4, 3}));
    EXPECT_FLOAT_EQ(influences.weights[0], 11.0F / 60);
}

TEST(Skinning, StartsFromTheBindPoseAndBlendsLinearly) {
    const Skeleton arm{{{"root"}, {"elbow", 0, {.translation = Vec3::UnitX()}}}};
    Figure figure{std::make_shared<const Skeleton>(arm), rest_pose(arm)};
    figure.bind_pose[1].rotation = turn(pi / 2, Vec3::UnitZ());
    const Weights weights{make_influences(Shares{{1, 1}}), make_influences(Shares{{0, 1}, {1, 1}})};
    const std::vector<Vec3> bound(2, Vec3(1, 1, 0));
    const std::vector<Vec3> straight = skin_points(bound, weights, joint_palette(figure, rest_pose(arm)));
    EXPECT_TRUE(straight[0].isApprox(Vec3(2, 0, 0)));
    EXPECT_TRUE(straight[1].isApprox(Vec3(1.5F, 0.5F, 0)));
}

TEST(Figures, WeightsOnAJointThatIsNotThereAreRefused) {
    const Skeleton one{{{"root"}}};
    const Surface tube{.mesh = testing::prisms({testing::circle(1, 0, 4)}),
                       .weights = std::make_shared<const Weights>(8, make_influences(Shares{{1, 1}}))};
    EXPECT_THROW((Figure{std::make_shared<const Skeleton>(one), rest_pose(one), {tube}}.validate()), Error);
}

TEST(Smoothing, DoesNotShrinkATubeAndSharesItsTopology) {
    constexpr Index around = 16;
    Topology topology;
    std::vector<Vec3> positions;
    for (Index ring = 0; ring < 9; ++ring) {
        for (const Vec2& corner : testing::circle(1, 0, around)) {
            const auto here = static_cast<Index>(positions.size());
            const Index next = ring * around + (here + 1) % around;
            positions.emplace_back(corner.x(), ring, corner.y());
            if (ring > 0) {
                topology.add_face(std::array{here, next, next - around, here - around});
            }
        }
    }
    const Surface tube{.mesh = {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)}};
    const Surface fine = smoothed(tube);
    const Vec3 middle = fine.mesh.positions[4 * around];
    EXPECT_NEAR(std::hypot(middle.x(), middle.z()), 1, 0.007);  // plain subdivision leaves 0.981
    EXPECT_EQ(smoothed(tube).mesh.topology, fine.mesh.topology);
}

}  // namespace
}  // namespace toile
