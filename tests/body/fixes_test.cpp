#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "toile/body/body.h"
#include "toile/rig/joint_angles.h"
#include "toile/skin/fix_tools.h"
#include "toile/skin/volume.h"

namespace toile {
namespace {

Figure skin_of(const BodySpec& spec) {
    Figure figure = solve_body(default_template(), spec).figure;
    figure.surfaces.resize(1);
    return figure;
}

Pose posed(const Figure& figure, const std::string& name, const Vec3& angles) {
    Pose pose = figure.bind_pose;
    const int joint = figure.skeleton->joint(name);
    pose[joint].rotation = joint_rotation(figure.skeleton->joints[joint], radians(1) * angles);
    drive_joints(*figure.skeleton, pose);
    return pose;
}

std::vector<Vec3> skin_at(Figure figure, const Pose& pose, SkinMethod method) {
    figure.method = method;
    return deformed_positions(figure.surfaces[0], deformations(figure, pose)[0]);
}

double volume_lost(const Figure& figure, const Pose& pose, SkinMethod method) {
    const Mesh& mesh = figure.surfaces[0].mesh;
    return enclosed_volume(*mesh.topology, mesh.positions.to_vector()) -
           enclosed_volume(*mesh.topology, skin_at(figure, pose, method));
}

/// The average, the thin, the heavy, the tall and the short, and the lower levels of H-Anim.
std::vector<BodySpec> people() {
    std::vector<BodySpec> all;
    for (const Sex sex : {Sex::female, Sex::male}) {
        all.push_back({.sex = sex});
        for (const auto& [stature, mass] : {std::pair(1.7, 48.0), {1.7, 125.0}, {1.98, 95.0}, {1.5, 52.0}}) {
            all.push_back({.sex = sex, .measurements = {{"stature", stature}, {"mass", mass}}});
        }
        all.push_back({.sex = sex, .hanim_level = sex == Sex::female ? 1 : 2});
    }
    return all;
}

TEST(StockFixes, ElbowsAndKneesAt120LoseAQuarterOfWhatLinearBlendingDoesAtMost) {
    for (const BodySpec& spec : people()) {
        const Figure figure = skin_of(spec);
        EXPECT_EQ(figure.method, SkinMethod::psd);
        for (const auto& [joint, angle] :
             {std::pair("l_elbow", -120.0F), {"r_elbow", -120.0F}, {"l_knee", 120.0F}, {"r_knee", 120.0F}}) {
            const Pose pose = posed(figure, joint, {angle, 0, 0});
            const double linear = volume_lost(figure, pose, SkinMethod::lbs);
            const double fixed = volume_lost(figure, pose, SkinMethod::psd);
            EXPECT_GT(linear, 50e-6);
            EXPECT_LE(std::abs(fixed), linear / 4) << joint << " at scale " << figure.surfaces[0].fixes[2]->scale;
            EXPECT_NEAR(skin_volume(figure, pose, 0).lost[2], fixed, 1e-6);
        }
    }
}

TEST(StockFixes, HipsAndShouldersKeepMostOfTheirVolume) {
    for (const Sex sex : {Sex::female, Sex::male}) {
        const Figure figure = skin_of({.sex = sex});
        for (const auto& [joint, angles] : {std::pair("l_hip", Vec3(-90, 0, 5)),
                                            {"r_hip", Vec3(-115, -15, -20)},
                                            {"l_shoulder", Vec3(-90, 0, 0)},
                                            {"r_shoulder", Vec3(-140, 0, -40)}}) {
            const Pose pose = posed(figure, joint, angles);
            EXPECT_LE(std::abs(volume_lost(figure, pose, SkinMethod::psd)),
                      volume_lost(figure, pose, SkinMethod::lbs) / 3)
                << joint;
        }
    }
}

TEST(StockFixes, EigenSkinStaysWithinAMillimetreInAQuarterOfTheMemory) {
    std::seed_seq seed{4};
    std::mt19937 random(seed);
    std::uniform_real_distribution<float> any(-2.5F, 2.5F);
    for (const BodySpec& spec : {people()[0], people()[2], people()[6], people()[8]}) {
        const Figure figure = skin_of(spec);
        EXPECT_LE(4 * fix_bytes(figure, SkinMethod::eigenskin), fix_bytes(figure, SkinMethod::psd));
        const std::vector<FixEntry> fixes = list_fixes(figure, figure.bind_pose);
        // All the joints turn at once: first from one of their fixes to the next, then anywhere.
        for (int number = 1; number <= 80; ++number) {
            Pose pose = figure.bind_pose;
            for (const FixEntry& fix : fixes) {
                const int joint = fix.joints[0];
                if (fix.number == 1) {
                    pose[joint].rotation = within_limits(figure.skeleton->joints[joint],
                                                         from_rotation_vector({any(random), any(random), any(random)}));
                }
                pose[joint].rotation = fix.number == number ? fix.rotations[0] : pose[joint].rotation;
            }
            drive_joints(*figure.skeleton, pose);
            const std::vector<Vec3> full = skin_at(figure, pose, SkinMethod::psd);
            const std::vector<Vec3> compressed = skin_at(figure, pose, SkinMethod::eigenskin);
            for (std::size_t v = 0; v < full.size(); ++v) {
                ASSERT_LE((full[v] - compressed[v]).norm(), 0.001F) << "vertex " << v << " in pose " << number;
            }
        }
    }
}

TEST(StockFixes, HoldAloneAtTheirPosesAndLeaveTheMeasuredBodyAlone) {
    const Figure figure = skin_of(people()[2]);
    EXPECT_EQ(skin_at(figure, figure.bind_pose, SkinMethod::psd), skin_at(figure, figure.bind_pose, SkinMethod::lbs));
    for (const auto& region : figure.surfaces[0].fixes) {
        for (int i = 0; i < static_cast<int>(region->fixes.size()); ++i) {
            const int joint = figure.skeleton->joint(region->joints[0]);
            Pose pose = figure.bind_pose;
            pose[joint].rotation = region->fixes.turns()[i] * pose[joint].rotation;
            const std::vector<float> weights = fix_weights(*region, figure, pose);
            EXPECT_NEAR(weights[i], 1, 1e-5F);
            EXPECT_EQ(std::ranges::count(weights, 0), weights.size() - 1);
        }
    }
}

TEST(StockFixes, ASculptedBicepsFollowsTheElbowThoughTheShoulderIsTurnedToo) {
    Figure figure = skin_of({});
    const int elbow = figure.skeleton->joint("l_elbow");
    Pose pose = posed(figure, "l_shoulder", {-20, 0, 10});
    pose[elbow] = posed(figure, "l_elbow", {-110, 0, 0})[elbow];
    const std::vector<Affine> frames = joint_frames(*figure.skeleton, pose);
    const Vec3 biceps = frames[elbow - 1] * (0.6F * pose[elbow].translation + Vec3(0, 0, 0.04F));
    EXPECT_EQ(sculpt_fix(figure, {pose}, FixBrush::grab, {.points = {biceps, biceps + Vec3(0, 0, 0.01F)}}).joints,
              std::vector{elbow});
}

TEST(StockFixes, AreSharedBetweenBodiesAndLeftOutWhereThereAreNoJoints) {
    const Figure thin = skin_of(people()[1]);
    const Figure heavy = skin_of(people()[2]);
    ASSERT_EQ(thin.surfaces[0].fixes.size(), 8);
    for (std::size_t r = 0; r < 8; ++r) {
        EXPECT_EQ(thin.surfaces[0].fixes[r]->fixes.shapes(), heavy.surfaces[0].fixes[r]->fixes.shapes());
        EXPECT_LT(thin.surfaces[0].fixes[r]->scale, heavy.surfaces[0].fixes[r]->scale);
    }
    EXPECT_TRUE(skin_of({.hanim_level = 0}).surfaces[0].fixes.empty());
}

}  // namespace
}  // namespace toile
