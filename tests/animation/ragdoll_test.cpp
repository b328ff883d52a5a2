#include "toile/physics/ragdoll.h"

#include "simulated.h"
#include "support/limb.h"
#include "toile/scene/rigged_part.h"

namespace toile::testing {
namespace {

class Ragdolls : public PhysicsTest {
protected:
    Ragdolls() { run(R"({"op": "add_body", "name": "Ana"})"); }

    [[nodiscard]] float lowest_skin(double time) const {
        return bounds(evaluate(scene(), time).drawables.front().world_positions()).min().y();
    }
    /// How far the hands, feet and head are from where another scene has them, at most.
    [[nodiscard]] float apart(const Scene& other, double time) const {
        float furthest = 0;
        for (const char* joint : {"l_radiocarpal", "r_radiocarpal", "l_talocrural", "r_talocrural", "skullbase"}) {
            const Affine there = Moment{other, time}.world_from_parent({object("Ana").id, joint});
            furthest = std::max(furthest, (place_of("Ana", time, joint) - there.translation()).norm());
        }
        return furthest;
    }
};

TEST_F(Ragdolls, ABodyHasLinksAtItsMainJointsWithHumanMasses) {
    const Figure figure = figure_of(object("Ana"));
    const physics::Ragdoll doll(figure, figure.bind_pose, Affine::Identity());
    std::map<std::string, double> shares;
    for (std::size_t link = 0; link < doll.links().size(); ++link) {
        shares[figure.skeleton->joints[doll.joints()[link]].name] =
            physics::hull_volume(doll.links()[link].solid.front().points) / doll.volume();
    }
    EXPECT_LE(shares.size(), 22);
    // Of a woman's mass (de Leva 1996), within half of itself.
    for (const auto& [joint, share] :
         {std::pair("l_hip", 0.148), std::pair("r_knee", 0.048), std::pair("l_talocrural", 0.013),
          std::pair("r_shoulder", 0.026), std::pair("l_elbow", 0.014), std::pair("skullbase", 0.067)}) {
        EXPECT_NEAR(shares[joint] / share, 1, 0.5) << joint;
    }
    EXPECT_TRUE(shares.contains("r_radiocarpal"));
}

TEST_F(Ragdolls, ALimpBodyFallsWithinItsLimitsAndComesToRest) {
    set("Ana", R"("role": "ragdoll", "velocity": [0.2, 0, -1])");
    const Report report = bake(4);
    EXPECT_TRUE(report.data.at("bodies").list()[0].at("rests").flag());
    EXPECT_LE(report.data.at("max_error").number(), 0.005);
    EXPECT_LT(report.data.at("keys").number(), 0.1 * report.data.at("samples").number());
    EXPECT_FALSE(animation_of(object("Ana")).events.empty());
    EXPECT_LT(place_of("Ana", 4, "skullbase").y(), 0.3);
    const auto skeleton = skeleton_of(object("Ana"));
    for (int frame = 0; frame <= 48; frame += 3) {
        EXPECT_NEAR(lowest_skin(frame / 24.0), 0, 0.035) << frame;
        // Playing holds the joints within their limits, so it is the keys themselves that are read.
        for (const auto& [path, angles] : values_at(keys_of("Ana"), frame / 24.0)) {
            const auto& limits = skeleton->joints[skeleton->joint(joint_of_path(path)->first)].limits;
            for (int axis = 0; limits && axis < 3; ++axis) {
                const double held = std::clamp<double>(angles[axis], limits->lower[axis], limits->upper[axis]);
                EXPECT_NEAR(angles[axis], held, 0.05) << path;
            }
        }
    }
}

TEST_F(Ragdolls, TheSimulationItselfKeepsJointsTogetherAndLimbsApart) {
    const Figure figure = figure_of(object("Ana"));
    const Affine raised(Eigen::Translation3f(0, 0.5F, 0));
    const physics::Ragdoll doll(figure, figure.bind_pose, raised);
    const std::array actors{physics::Actor{doll.links(),
                                           [&](double /*time*/) {
                                               physics::Cue cue = doll.cue(figure.bind_pose, raised);
                                               cue.feel.bounce = 0;
                                               return cue;
                                           },
                                           true,
                                           physics::Release{.mass = 60, .velocity = {3, 0, 0}, .spin = {1, 2, -3}}}};
    const physics::Flight flight = physics::simulate(actors, {}, 1.5).front();
    float worst = 0;
    float nearest_knees = 1;
    for (const std::vector<Transform>& links : flight.links) {
        // This pose is whole and within the limits, so it differs from the links by as much as they are not.
        const Pose pose = doll.posed(figure.bind_pose, links, raised);
        const physics::Cue exact = doll.cue(pose, raised);
        for (std::size_t link = 0; link < links.size(); ++link) {
            worst = std::max(worst, (exact.links[link].translation - links[link].translation).norm());
        }
        const std::vector<Affine> frames = joint_frames(*figure.skeleton, pose);
        nearest_knees = std::min(nearest_knees, (frames[figure.skeleton->joint("l_knee")].translation() -
                                                 frames[figure.skeleton->joint("r_knee")].translation())
                                                    .norm());
    }
    EXPECT_LT(worst, 0.005);
    EXPECT_GT(nearest_knees, 0.06);
}

TEST_F(Ragdolls, ItLeavesAWalkAtItsSpeedAndGoesBackToIt) {
    run(R"({"op": "walk", "distance": 3})");
    const Scene walking = scene();
    const Vec3 speed = velocity_of("Ana", 1.5, "humanoid_root");
    set("Ana", R"("role": "ragdoll", "start": 1.5, "end": 2.4, "blend": 0.4)");
    bake(3);
    EXPECT_LT(apart(walking, 0.8), 0.006);
    EXPECT_NEAR(velocity_of("Ana", 1.52, "humanoid_root").z(), speed.z(), 0.25);
    EXPECT_GT(apart(walking, 2), 0.2);
    for (const double time : {2.1, 2.2, 2.3}) {
        EXPECT_GT(lowest_skin(time), -0.035) << time;
    }
    EXPECT_LT(apart(walking, 2.4), 0.006);
    EXPECT_LT(apart(walking, 2.9), 0.006);
}

TEST_F(Ragdolls, AFallFromAWalkComesToRestWhileTheClipPlaysOn) {
    run(R"({"op": "walk", "distance": 3})");
    set("Ana", R"("role": "ragdoll", "start": 1.5)");
    EXPECT_TRUE(bake(5.5).data.at("bodies").list()[0].at("rests").flag());
    EXPECT_LT(animation_of(object("Ana")).end(), 5.2);
}

TEST_F(Ragdolls, AtFullStrengthItFollowsAWalk) {
    run(R"({"op": "walk", "distance": 2})");
    const Scene walking = scene();
    set("Ana", R"("role": "ragdoll", "strength": 1)");
    bake(2);
    for (const double time : {0.5, 1.0, 1.3, 1.6, 2.0}) {
        EXPECT_LT(apart(walking, time), 0.12) << time;
    }
}

TEST_F(Ragdolls, ADrivenFigureGivesWayToABallAndRecoversItsPose) {
    run(R"({"op": "apply_pose", "pose": "Wave"})");
    const Scene standing = scene();
    set("Ana", R"("role": "ragdoll", "strength": 0.7)");
    add("sphere", R"("size": 0.25, "position": [0, 1.5, 1.5])");
    set("Sphere", R"("mass": 5, "velocity": [0, 0, -7], "start": 0.2)");
    bake(1.8);
    EXPECT_LT(apart(standing, 0), 0.006);
    EXPECT_LT(apart(standing, 0.3), 0.04);
    EXPECT_GT(apart(standing, 0.5), 0.06);
    EXPECT_LT(apart(standing, 1.8), 0.04);
    EXPECT_GT(place_of("Sphere", 0.8).z(), 0);
    run(R"({"op": "clear_physics"})");
    EXPECT_TRUE(keys_of("Ana").empty());
}

TEST_F(Ragdolls, AWalkingFigureKicksABallThatLiesInItsWay) {
    run(R"({"op": "walk", "distance": 2})");
    add("sphere", R"("size": 0.3, "position": [0.05, 0.15, 1.2])");
    set("Sphere", R"("mass": 0.4)");
    bake(2.5);
    EXPECT_NEAR(place_of("Sphere", 0.3).z(), 1.2, 0.005);
    EXPECT_GT((place_of("Sphere", 2.5) - place_of("Sphere", 0)).norm(), 0.5);
}

TEST_F(Ragdolls, ABallLeavesTheHandThatHoldsItAtThatHandsSpeed) {
    key("Ana", "joints.r_shoulder.rotation", 0, "[0.5, 0, 0]");
    key("Ana", "joints.r_shoulder.rotation", 0.4, "[-1.5, 0, 0]");
    const Vec3 palm = frame_of("Ana", 0, "r_radiocarpal") * Vec3(0, -0.07F, 0);
    add("sphere", fmt::format(R"("size": 0.1, "position": [{}, {}, {}])", palm.x(), palm.y(), palm.z()));
    run(R"({"op": "key_parent", "object": "Sphere", "parent": "Ana", "joint": "r_radiocarpal", "time": 0},
           {"op": "key_parent", "object": "Sphere", "time": 0.25})");
    const Vec3 thrown = (place_of("Sphere", 0.249) - place_of("Sphere", 0.247)) / 0.002F;
    ASSERT_GT(thrown.norm(), 2);
    set("Sphere", R"("mass": 0.1)");
    EXPECT_TRUE(bake(1).warnings.empty());
    EXPECT_LT((velocity_of("Sphere", 0.5) - thrown + Vec3(0, gravity / 4, 0)).norm(), 0.1);
}

TEST_F(Ragdolls, AHatGoesDownWithItsWearerUntilItComesOff) {
    add("cylinder", R"("name": "Hat", "size": [0.2, 0.05, 0.2], "position": [0, 1.65, 0])");
    run(R"({"op": "key_parent", "object": "Hat", "parent": "Ana", "joint": "skullbase", "time": 0})");
    set("Ana", R"("role": "ragdoll")");
    set("Hat", R"("start": 0.4, "mass": 0.2)");
    bake(1.2);
    const auto from_head = [&](double time) {
        return (place_of("Hat", time) - place_of("Ana", time, "skullbase")).norm();
    };
    EXPECT_NEAR(from_head(0.4), from_head(0), 0.006);
    EXPECT_LT(place_of("Hat", 0.4).y(), 1.5);
    EXPECT_LT((velocity_of("Hat", 0.42) - velocity_of("Hat", 0.38)).norm(), 1);
}

using CorpusRagdolls = Ragdolls;

TEST_F(CorpusRagdolls, ACaptureIsKeptUntilTheFigureGoesLimp) {
    const char* corpus = std::getenv("TOILE_CORPUS");
    if (corpus == nullptr) {
        GTEST_SKIP() << "TOILE_CORPUS is not set";
    }
    run(fmt::format(R"({{"op": "add_motion", "file": "{}/bvh/cmu1_jumping_jacks.bvh"}})", corpus));
    const Scene captured = scene();
    set("Ana", R"("role": "ragdoll", "start": 1)");
    EXPECT_LE(bake(2.5).data.at("max_error").number(), 0.005);
    for (const double time : {0.2, 0.5, 0.8, 1.0}) {
        EXPECT_LT(apart(captured, time), 0.006) << time;
    }
    EXPECT_LT(place_of("Ana", 2.5, "skullbase").y(), 0.7);
}

TEST(Ragdoll, AnySkinnedChainHasALinkForEachBoneAtAnyScale) {
    const Figure figure = limbs();
    const physics::Ragdoll doll(figure, figure.bind_pose, Affine(Eigen::Scaling(3.0F)));
    ASSERT_EQ(doll.links().size(), 2);
    EXPECT_NEAR(doll.volume() / (27 * pi * limb_radius * limb_radius), 1, 0.4);
    EXPECT_EQ(doll.links()[1].limits.axis, Vec3::UnitY());

    Pose bent = figure.bind_pose;
    bent[0].translation.x() = 1;
    bent[1].rotation = turn(1, Vec3::UnitZ());
    const Affine placed = turn(2, Vec3::UnitY()) * Affine(Eigen::Scaling(3.0F));
    const Pose found = doll.posed(figure.bind_pose, doll.cue(bent, placed).links, placed);
    EXPECT_TRUE(found[0].translation.isApprox(Vec3::UnitX(), 1e-5F));
    EXPECT_LT(found[1].rotation.angularDistance(bent[1].rotation), 1e-3);
}

}  // namespace
}  // namespace toile::testing
