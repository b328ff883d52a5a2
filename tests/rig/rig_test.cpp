#include <gtest/gtest.h>

#include <sstream>

#include "support/files.h"
#include "toile/core/files.h"
#include "toile/rig/hanim.h"

namespace toile {
namespace {

Skeleton standard_skeleton() {
    Skeleton skeleton;
    for (const HAnimJoint& joint : hanim_joints()) {
        const int parent = joint.parent.empty() ? -1 : skeleton.joint(joint.parent);
        skeleton.joints.push_back({joint.name, parent, {.translation = {0.01F, 0.1F, 0}}, joint.limits});
    }
    return skeleton;
}

TEST(HAnim, LevelsHaveTheStandardsCountsAndLeaveJointsWhereTheyWere) {
    const Skeleton full = standard_skeleton();
    const std::vector<Affine> before = joint_frames(full, rest_pose(full));
    for (const auto& [level, count] : {std::pair{0, 1}, {1, 18}, {2, 71}, {3, 94}}) {
        const ReducedSkeleton reduced = at_hanim_level(full, level);
        ASSERT_EQ(reduced.skeleton.joints.size(), count);
        const std::vector<Affine> after = joint_frames(reduced.skeleton, rest_pose(reduced.skeleton));
        for (int j = 0; j < count; ++j) {
            EXPECT_TRUE(after[j].isApprox(before[reduced.source[j]]));
        }
    }
}

TEST(Limits, KneesBendBackwardsAndEachArmRisesOnItsOwnSide) {
    const Skeleton skeleton = standard_skeleton();
    const auto allowed = [&](const char* joint, float angle, const Vec3& axis) {
        const Quat limited = within_limits(skeleton.joints[skeleton.joint(joint)], turn(radians(angle), axis));
        return degrees(rotation_vector(limited).dot(axis));
    };
    EXPECT_NEAR(allowed("l_knee", 90, Vec3::UnitX()), 90, 1e-3);
    EXPECT_GT(allowed("l_knee", -90, Vec3::UnitX()), -10);
    EXPECT_NEAR(allowed("l_shoulder", 120, Vec3::UnitZ()), 120, 1e-3);
    EXPECT_NEAR(allowed("r_shoulder", -120, Vec3::UnitZ()), -120, 1e-3);
    EXPECT_LT(allowed("r_shoulder", 120, Vec3::UnitZ()), 60);
}

TEST(Twists, TakeTheirShareOfTheTwistAndNoneOfTheSwing) {
    const Skeleton skeleton{{{"elbow"}, {"wrist", 0}, {.name = "twist", .parent = 0, .drive = Drive{1, 0.5F}}}};
    Pose pose = rest_pose(skeleton);
    pose[1].rotation = turn(0.7F, Vec3::UnitZ()) * turn(1, Vec3::UnitY());
    drive_joints(skeleton, pose);
    EXPECT_TRUE(pose[2].rotation.isApprox(turn(0.5F, Vec3::UnitY())));
}

using CorpusHAnim = testing::CorpusTest;

TEST_F(CorpusHAnim, EveryLevelHasTheStandardsJointsAndParents) {
    for (int level = 1; level <= 3; ++level) {
        const Skeleton skeleton = at_hanim_level(standard_skeleton(), level).skeleton;
        std::istringstream table(read_file(corpus("hanim/joints.csv")));
        std::string line;
        std::getline(table, line);
        while (std::getline(table, line)) {
            std::istringstream row(line);
            std::array<std::string, 11> cells;
            for (std::string& cell : cells) {
                std::getline(row, cell, ',');
            }
            const auto joint = skeleton.find_joint(cells[0]);
            ASSERT_EQ(joint.has_value(), std::stoi(cells[3]) <= level) << cells[0];
            if (joint && *joint > 0) {
                EXPECT_EQ(skeleton.joints[skeleton.joints[*joint].parent].name, cells.at(7 + level)) << cells[0];
            }
        }
    }
}

}  // namespace
}  // namespace toile
