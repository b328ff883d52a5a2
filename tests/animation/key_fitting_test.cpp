#include "animated.h"
#include "toile/io/bvh.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/tracks_part.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

class KeyFitting : public AnimationTest {
protected:
    /// The furthest that a figure's joint is from where it was in another scene, at the frames of the first seconds.
    [[nodiscard]] float strayed_from(const Scene& before, const char* name, double seconds, double rate = 24) const {
        float most = 0;
        for (int frame = 0; frame <= seconds * rate; ++frame) {
            const auto was = Moment{before, frame / rate}.skeleton(*before.find(name)).world_from_joint;
            const auto is = Moment{scene(), frame / rate}.skeleton(object(name)).world_from_joint;
            for (std::size_t j = 0; j < is.size(); ++j) {
                most = std::max(most, (was[j].translation() - is[j].translation()).norm());
            }
        }
        return most;
    }

    /// A key on every frame for two seconds.
    void key_densely(const char* name, const std::string& path, const std::function<Numbers(double)>& curve,
                     const char* interpolation = "linear") {
        for (int frame = 0; frame <= 48; ++frame) {
            run(fmt::format(
                R"({{"op": "set_key", "object": "{}", "path": "{}", "frame": {}, "value": [{}], "interpolation": "{}"}})",
                name, path, frame, fmt::join(curve(frame / 24.0), ", "), interpolation));
        }
    }
};

TEST_F(KeyFitting, ThinsABareSkeletonIntoKeysThatPlayInItsPlace) {
    run(R"({"op": "import", "file": "stick.bvh"})");
    const Scene dense = scene();
    const Value data = run(R"({"op": "thin_clip", "keep_clip": false})").data;
    EXPECT_EQ(data.at("samples").number(), 2 * 11);
    EXPECT_EQ(keys_of("stick").size(), 2);
    EXPECT_EQ(keys_of("stick").at("joints.LeftArm.rotation")->channels[2].keys.size(), 2);
    EXPECT_EQ(object("stick").as<MotionPart>()->source->frame_count, 1);
    EXPECT_NEAR(duration(scene()), 1, 1e-9);
    EXPECT_LT(strayed_from(dense, "stick", 1), 0.005);
    EXPECT_THAT(refusal(R"({"op": "thin_clip"})"), HasSubstr("no clip plays"));
}

TEST_F(KeyFitting, ThinsAWalkUnderTheUsersKeysAndGoals) {
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "walk", "distance": 2},
           {"op": "set_key", "object": "Ana", "path": "joints.skullbase.rotation", "time": 0, "value": [0, 0, 0]},
           {"op": "set_key", "object": "Ana", "path": "joints.skullbase.rotation", "time": 1, "value": [0, 0.3, 0]},
           {"op": "set_key", "object": "Ana", "path": "pose.r_elbow", "time": 1, "value": [-0.1, 0, 0]})");
    const Scene dense = scene();
    const Keys own = keys_of("Ana");
    const Report report = run(R"({"op": "thin_clip", "object": "walk"})");
    EXPECT_THAT(report.warnings, ::testing::IsEmpty());
    EXPECT_LT(5 * report.data.at("keys").number(), report.data.at("samples").number());
    EXPECT_EQ(playing_motion(scene(), object("Ana").id), nullptr);
    EXPECT_NEAR(duration(scene()), duration(dense), 1e-4);
    EXPECT_LT(strayed_from(dense, "Ana", duration(dense)), 0.006);
    for (const auto& [path, keys] : own) {
        EXPECT_EQ(keys_of("Ana").at(path), keys) << path;
    }
    document.undo();
    EXPECT_EQ(scene(), dense);
}

TEST_F(KeyFitting, HoldsACaptureThatPassesABodysLimits) {
    std::string text = stick_figure_bvh();
    // In the last frame, the trunk is wrung round.
    text.replace(text.find("0 95 100 0 0 0 0 0 0 "), 21, "0 95 100 0 0 0 0 0 150 ");
    write_file("wrung.bvh", text);
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "add_motion", "file": "wrung.bvh"})");
    const Scene dense = scene();
    EXPECT_THAT(run(R"({"op": "thin_clip"})").warnings, ::testing::IsEmpty());
    EXPECT_LE(strayed_from(dense, "Ana", 1, 10), 0.005);
    EXPECT_TRUE(
        std::ranges::any_of(keys_of("Ana"), [](const auto& entry) { return entry.second->channels.size() == 4; }));
}

TEST_F(KeyFitting, BakesTracksGoalsAndFollowingThrough) {
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "walk", "distance": 1},
           {"op": "add_strip", "clip": "walk", "start": 0.25},
           {"op": "set_key", "object": "Ana", "path": "pose.skullbase", "time": 1, "value": [0, 0.3, 0]},
           {"op": "add_goal", "joint": "r_radiocarpal", "name": "Hand", "position": [-0.25, 1.1, 0.6]},
           {"op": "add_follow", "joint": "l_elbow", "name": "Arm"})");
    const Scene seen = scene();
    EXPECT_THAT(run(R"({"op": "bake_motion", "object": "Ana"})").warnings, ::testing::IsEmpty());
    EXPECT_LE(strayed_from(seen, "Ana", duration(seen)), 0.005);
    EXPECT_EQ(scene().find("Hand"), nullptr);
    EXPECT_EQ(scene().find("Arm"), nullptr);
    EXPECT_FALSE(keys_of("Ana").contains("pose.skullbase"));
    EXPECT_FALSE(tracks_of(scene(), object("Ana").id)->as<TracksPart>()->plays);
    EXPECT_THAT(refusal(R"({"op": "bake_motion", "object": "Ana"})"), HasSubstr("nothing to bake"));
}

TEST_F(KeyFitting, BakesAPropThatIsPickedUpAndLetGo) {
    run(R"({"op": "import", "file": "stick.bvh"}, {"op": "add_prop", "size": 0.1, "position": [0.8, 1.5, 0.2]},
           {"op": "key_parent", "object": "Box", "parent": "stick", "joint": "LeftHand", "time": 0.25},
           {"op": "key_parent", "object": "Box", "time": 0.75})");
    const Scene carried = scene();
    run(R"({"op": "bake_motion", "object": "Box"})");
    EXPECT_TRUE(animation_of(object("Box")).parents.empty());
    EXPECT_LE(key_times(keys_of("Box")).size(), 10);
    const Vec3 corner = Vec3::Constant(0.05F);
    for (int frame = 0; frame <= 24; ++frame) {
        const Affine was = world_from_object(carried, object("Box").id, frame / 24.0);
        EXPECT_LE((frame_of("Box", frame / 24.0) * corner - was * corner).norm(), 0.005) << frame;
    }
    EXPECT_GT((place_of("Box", 1) - place_of("Box", 0)).norm(), 0.4);
}

TEST_F(KeyFitting, SimplifiesDenseKeysAndLeavesSteppedOnes) {
    run(R"({"op": "import", "file": "stick.bvh"})");
    key_densely("stick", "transform.translation", [](double t) { return Numbers{t * t, 0, 0}; });
    key_densely("stick", "joints.LeftLeg.rotation", [](double t) { return Numbers{std::sin(2 * t), 0, 0}; });
    key_densely("stick", "joints.Head.rotation", [](double t) { return Numbers{0, t, 0}; }, "step");
    const Scene dense = scene();
    const auto stepped = keys_of("stick").at("joints.Head.rotation");

    run(R"({"op": "simplify_keys", "path": "transform", "from": 1})");
    EXPECT_EQ(keys_of("stick").at("transform.translation")->channels[0].keys.size(), 24 + 2);
    EXPECT_EQ(keys_of("stick").at("joints.LeftLeg.rotation")->key_count(), 3 * 49);
    document.undo();

    const Value data = run(R"({"op": "simplify_keys", "object": "stick"})").data;
    EXPECT_EQ(data.at("samples").number(), 9 * 49);
    EXPECT_LT(data.at("keys").number(), 3 * 49 + 16);
    EXPECT_EQ(keys_of("stick").at("joints.Head.rotation"), stepped);
    EXPECT_FALSE(keys_of("stick").contains("transform.rotation"));
    EXPECT_LE(strayed_from(dense, "stick", 2), 0.006);
}

TEST_F(KeyFitting, SimplifiesAPropertyThatHasNoPlaceAndKeepsItsCycle) {
    run(R"({"op": "add_camera"})");
    const auto zoom = [](double t) { return 0.6 + 0.2 * std::sin(std::numbers::pi * t); };
    key_densely("Camera", "field_of_view", [&](double t) { return Numbers{zoom(t)}; });
    run(R"({"op": "set_beyond", "object": "Camera", "after": "repeat"}, {"op": "simplify_keys"})");
    const Channel& channel = keys_of("Camera").at("field_of_view")->channels[0];
    EXPECT_LE(channel.keys.size(), 4);
    for (int frame = 0; frame < 100; ++frame) {
        EXPECT_NEAR(channel.at(frame / 24.0), zoom(frame / 24.0), 0.00501);
    }
}

TEST_F(KeyFitting, WritesWhatIsSeenOfABodyAsBvh) {
    EXPECT_THAT(refusal(R"({"op": "export", "file": "none.bvh"})"), HasSubstr("no body, character or skeleton"));
    run(R"({"op": "add_body", "name": "Ana"}, {"op": "walk", "distance": 1},
           {"op": "set_key", "object": "Ana", "path": "transform.rotation", "time": 0, "value": [0, 0, 0]},
           {"op": "set_key", "object": "Ana", "path": "transform.rotation", "time": 1, "value": [0, 2, 0]},
           {"op": "add_goal", "joint": "r_radiocarpal", "position": [-0.25, 1.1, 0.3]},
           {"op": "export", "file": "ana.bvh"})");
    const Clip read = read_bvh("ana.bvh").clip;
    EXPECT_NEAR(read.frame_time, 1.0 / 24, 1e-8);
    EXPECT_NEAR(read.duration(), duration(scene()), 1.0 / 24);
    for (int frame = 0; frame < read.frame_count; frame += 5) {
        const std::vector<Affine> got = joint_frames(*read.skeleton, pose_at_frame(read, frame));
        const PosedSkeleton seen = Moment{scene(), frame / 24.0}.skeleton(object("Ana"));
        for (std::size_t j = 0; j < got.size(); ++j) {
            const Affine& wanted = seen.world_from_joint[seen.skeleton->joint(read.skeleton->joints[j].name)];
            ASSERT_LT((got[j].translation() - wanted.translation()).norm(), 1e-4) << read.skeleton->joints[j].name;
        }
    }
    run(R"({"op": "add_motion", "file": "ana.bvh"})");
    EXPECT_EQ(playing_motion(scene(), object("Ana").id)->name, "ana");
}

class PenPaths : public AnimationTest {
protected:
    /// At 100 samples a second.
    Report draw(const char* name, double seconds, const std::function<Vec3(float)>& pen, const std::string& more = {}) {
        std::vector<std::string> points;
        std::vector<double> times;
        for (int k = 0; k <= 100 * seconds; ++k) {
            const Vec3 at = pen(static_cast<float>(k) / 100);
            points.push_back(fmt::format("[{}, {}, {}]", at.x(), at.y(), at.z()));
            times.push_back(700 + k / 100.0);
        }
        return run(fmt::format(R"({{"op": "follow_path", "object": "{}", "points": [{}], "times": [{}]{}}})", name,
                               fmt::join(points, ", "), fmt::join(times, ", "), more));
    }
};

TEST_F(PenPaths, AnObjectKeepsThePensTimingAndItsPause) {
    run(R"({"op": "add_prop", "size": 1},
           {"op": "set_key", "object": "Box", "path": "transform.translation", "time": 9, "value": [7, 7, 7]})");
    const auto pen = [](float t) {
        const float angle = smoothstep(0, 1, t) + 2 * smoothstep(2, 2.5F, t);
        return Vec3(2 * std::sin(angle), 0, 2 * std::cos(angle));
    };
    const Report report = draw("Box", 2.5, pen, R"(, "start": 1, "anchor": [7, 6.5, 7])");
    EXPECT_EQ(report.data.at("end").number(), 3.5);
    for (int frame = 0; frame <= 60; ++frame) {
        const float t = static_cast<float>(frame) / 24;
        EXPECT_LT((place_of("Box", 1 + t) - pen(t) - Vec3(0, 0.5F, 0)).norm(), t >= 1 && t <= 2 ? 0.005 : 0.05) << t;
    }
    EXPECT_LE(key_times(keys_of("Box")).size(), 13);
    for (const double time : key_times(keys_of("Box"))) {
        EXPECT_NEAR(24 * time, std::round(24 * time), 1e-6);
    }
    EXPECT_EQ(keys_of("Box").size(), 1);
    EXPECT_EQ(place_of("Box", 9), Vec3(7, 7, 7));
}

TEST_F(PenPaths, ACameraAndAPropGoFrontFirstWithoutRolling) {
    run(R"({"op": "add_camera", "eye": [0, 1, 4], "target": [0, 1, 0]}, {"op": "add_prop"}, {"op": "add_prop", "name": "Cart"},
           {"op": "set_parent", "object": "Box", "parent": "Cart"},
           {"op": "set_property", "object": "Cart", "path": "transform.rotation", "value": [0, 0.6, 0, 0.8]})");
    const auto helix = [](float t) { return Vec3(3 * std::sin(2 * t), t, 3 * std::cos(2 * t)); };
    for (const auto& [name, front] : {std::pair("Camera", -1.0F), std::pair("Box", 1.0F)}) {
        draw(name, 4, helix, R"(, "facing": "automatic")");
        for (const float t : {0.5F, 1.5F, 2.5F, 3.5F}) {
            const Affine placed = frame_of(name, t);
            EXPECT_LT((placed.translation() - helix(t)).norm(), 0.1) << name;
            EXPECT_GT(front * placed.linear().col(2).dot((helix(t + 0.01F) - helix(t)).normalized()), 0.995) << name;
            EXPECT_NEAR(placed.linear()(1, 0), 0, 0.02) << name;
        }
    }
}

TEST_F(PenPaths, ASketchTurnsInItsPlaneAndStaysUprightGoingLeft) {
    run(R"({"op": "add_canvas", "name": "Car"}, {"op": "draw_stroke", "points": [[-0.4, 0], [0, 0.2], [0.4, 0]]})");
    draw("Car", 2, [](float t) { return Vec3(-2 * t, std::sin(t * pi / 2), 0); }, R"(, "facing": "automatic")");
    EXPECT_GT(frame_of("Car", 0.5).linear()(2, 2), 0.999);
    EXPECT_NEAR(frame_of("Car", 0.5).linear()(1, 0), -std::sin(std::atan(pi / 4 * std::cos(pi / 4))), 0.06);
    EXPECT_GT(frame_of("Car", 1).linear()(1, 1), 0.995);
}

TEST_F(PenPaths, APathWithNoTimingIsEvenAndOneOfAPointIsRefused) {
    run(R"({"op": "add_prop"})");
    const std::string path = R"({"op": "follow_path", "object": "Box", "points": )";
    for (const char* times : {"", R"(, "times": [5, 5, 5])"}) {
        EXPECT_THAT(run(path + "[[0, 0, 0], [1, 0, 0], [1, 0, 2]]" + times + "}").notes,
                    ::testing::ElementsAre(HasSubstr("no timing")));
        EXPECT_LT((place_of("Box", 2) - Vec3(1, 0, 1)).norm(), 0.025);
    }
    run(path + R"([[0, 0, 0], [4, 0, 0]], "times": [0, 1], "duration": 4})");
    EXPECT_LT((place_of("Box", 3) - Vec3(3, 0, 0)).norm(), 0.04);

    for (const char* points : {"[]}", "[[1, 2, 3]]}", "[[1, 2, 3], [1, 2, 3]]}"}) {
        EXPECT_THAT(refusal(path + points), HasSubstr("two points"));
    }
    EXPECT_THAT(refusal(path + R"([[0, 0, 0], [1, 0, 0]], "times": [0]})"), HasSubstr("2 points, but 1 times"));
    EXPECT_THAT(refusal(path + R"([[0, 0, 0], [1, 0, 0]], "times": [0, 9000]})"), HasSubstr("an hour"));
}

}  // namespace
}  // namespace toile::testing
