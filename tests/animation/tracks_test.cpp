#include <thread>

#include "footwork.h"
#include "toile/motion/verbs.h"
#include "toile/scene/blend.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/tracks_part.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

float difference(const Pose& a, const Pose& b) {
    float most = 0;
    for (std::size_t j = 0; j < a.size(); ++j) {
        most = std::max(
            {most, a[j].rotation.angularDistance(b[j].rotation), (a[j].translation - b[j].translation).norm()});
    }
    return most;
}

class Tracks : public ClipsOnBody {
protected:
    Tracks() {
        run(R"({"op": "walk", "distance": 4, "like": "march", "name": "march"}, {"op": "walk", "distance": 4})");
    }

    [[nodiscard]] std::shared_ptr<const Clip> clip(std::string_view name) const {
        return object(name).as<MotionPart>()->fitted(scene());
    }
};

TEST_F(Tracks, OneStripPlaysAsItsClipDoesAndNoEditFitsThatAgain) {
    const auto fitted = clip("walk");
    const Pose alone = pose(2);
    run(R"({"op": "add_strip", "clip": "walk", "start": 1, "speed": 2})");
    EXPECT_LT(difference(pose(2), alone), 1e-5);
    EXPECT_NEAR(duration(scene()), 1 + fitted->duration() / 2, 1e-9);
    EXPECT_EQ(playing_motion(scene(), object("Ana").id), nullptr);

    run(R"({"op": "play", "motion": "march"})");
    EXPECT_LT(difference(pose(2), sample(*clip("march"), 2)), 1e-5);
    EXPECT_DOUBLE_EQ(duration(scene()), clip("march")->duration());
    run(R"({"op": "play", "motion": "Ana tracks"})");
    EXPECT_LT(difference(pose(2), alone), 1e-5);
    run(R"({"op": "delete_track", "object": "Ana", "track": 1})");
    EXPECT_EQ(playing_motion(scene(), object("Ana").id), &object("march"));
    EXPECT_EQ(clip("walk"), fitted);
}

TEST_F(Tracks, ALoopedWalkGoesStraightOnAtItsPaceOnAnyBody) {
    run(R"({"op": "add_strip", "clip": "walk", "loop": "cycle", "length": 8})");
    for (const char* stature : {"150cm", "200cm"}) {
        run(fmt::format(R"({{"op": "set_body", "set": {{"stature": "{}"}}}})", stature));
        const double middle = clip("walk")->duration() / 2;
        const float pace =
            (sample(*clip("walk"), middle + 0.5)[0].translation - sample(*clip("walk"), middle - 0.5)[0].translation)
                .z();
        EXPECT_NEAR((hips(8) - hips(0)).z(), 8 * pace, 0.4 * pace);
        EXPECT_NEAR(hips(8).x(), 0, 0.1);
        const Footwork seen = footwork();
        run(R"({"op": "play", "motion": "walk"})");
        EXPECT_LT(seen.slide, footwork().slide + 0.003) << seen << " beside " << footwork();
        run(R"({"op": "play", "motion": "Ana tracks"})");
        EXPECT_LT(seen.jolt, 0.1) << seen;
        EXPECT_EQ(seen.backwards, 0);
    }
}

TEST_F(Tracks, ACrossFadeKeepsTheFeetPlantedHoweverTheStepsFall) {
    run(R"({"op": "add_strip", "clip": "walk", "loop": "cycle", "length": 3},
           {"op": "add_strip", "clip": "march", "loop": "cycle", "length": 3})");
    for (const double start : {2.0, 2.15, 2.3, 2.45, 2.6, 2.75}) {
        run(fmt::format(R"({{"op": "set_strip", "strip": "march", "start": {}}})", start));
        const Footwork seen = footwork(1, 4);
        SCOPED_TRACE(::testing::Message() << start << ": " << seen);
        EXPECT_LT(seen.slide, 0.03);
        EXPECT_LT(seen.sink, 0.01);
        EXPECT_LT(seen.jolt, 0.15);
        EXPECT_LT(seen.jump, 6);
        EXPECT_LT(seen.spin, 1);
        EXPECT_EQ(seen.backwards, 0);
    }
    // In step, the left foot is ahead in both at once, and so swings as far as in either.
    run(R"({"op": "match_strip", "strip": "march"})");
    const double middle = (object("Ana tracks").as<TracksPart>()->strips[1].start + 3) / 2;
    float apart = 0;
    for (int step = -9; step <= 9; ++step) {
        apart = std::max(
            apart, std::abs((at("l_talocrural", middle + step / 30.0) - at("r_talocrural", middle + step / 30.0)).z()));
    }
    EXPECT_GT(apart, 0.5);
}

TEST_F(Tracks, TheNextClipGoesOnFromWhereAndHowTheLastEnded) {
    run(R"({"op": "walk", "path": [[0, 0], [0, 1.5], [1.5, 1.5], [3, 1.5]], "name": "corner"},
           {"op": "add_strip", "clip": "corner"}, {"op": "add_strip", "clip": "walk"})");
    const auto ending = [&] { return Vec3(hips(duration(scene())).cwiseProduct(Vec3(1, 0, 1))); };
    EXPECT_LT((ending() - Vec3(7, 0, 1.5)).norm(), 0.4) << ending().transpose();
    run(R"({"op": "set_strip", "strip": "walk", "turn": "-90deg"})");
    EXPECT_LT((ending() - Vec3(3, 0, 5.5)).norm(), 0.4) << ending().transpose();
    EXPECT_LT(footwork().slide, 0.03) << footwork();
    run(R"({"op": "set_strip", "strip": "walk", "turn": 0, "follows": false})");
    EXPECT_LT((ending() - Vec3(0, 0, 4)).norm(), 0.05);
}

TEST_F(Tracks, AWalkThatFadesOutStopsWhereItIs) {
    run(R"({"op": "add_strip", "clip": "walk", "to": 3, "fade_out": 0.6})");
    const Footwork seen = footwork(1.5, 4.5);
    EXPECT_LT(seen.backwards, 0.001) << seen;
    EXPECT_LT(seen.slide, 0.03) << seen;
    EXPECT_NEAR(hips(10).z(), sample(*clip("walk"), 2.7)[0].translation.z(), 0.05);
}

TEST_F(Tracks, MasksKeepALayerToItsJointsAndAnAddedOneCountsFromItsFirstFrame) {
    const Pose walking = pose(2.2);
    const Skeleton skeleton = *figure_of(object("Ana")).skeleton;
    const auto own = [&](const Pose& of, const char* joint) { return of[skeleton.joint(joint)].rotation; };
    const Pose marching = sample(*clip("march"), 2.2);
    run(R"({"op": "add_strip", "clip": "march", "start": 0, "mask": {"regions": ["upper_body"]}})");
    EXPECT_LT(turn_of("l_shoulder", 2.2).angularDistance(own(marching, "l_shoulder")), 1e-4);
    EXPECT_LT(turn_of("r_knee", 2.2).angularDistance(own(walking, "r_knee")), 1e-4);
    EXPECT_LT((hips(2.2) - walking[0].translation).norm(), 1e-5);

    run(R"({"op": "set_strip", "strip": "march", "weight": 0.5, "mask": {"branches": ["l_elbow"], "joints": ["r_shoulder"]}})");
    for (const char* joint : {"l_shoulder", "l_elbow", "l_radiocarpal", "r_shoulder", "r_elbow"}) {
        const bool masked = joint != std::string("l_shoulder") && joint != std::string("r_elbow");
        EXPECT_LT(
            turn_of(joint, 2.2).angularDistance(own(walking, joint).slerp(masked ? 0.5F : 0, own(marching, joint))),
            1e-4)
            << joint;
    }
    EXPECT_THAT(refusal(R"({"op": "set_strip", "strip": "march", "mask": {"joints": ["l_elbo"]}})"),
                HasSubstr("l_elbow"));

    run(R"({"op": "set_strip", "strip": "march", "weight": 1, "mask": {}, "mixing": "add"})");
    EXPECT_LT((hips(2.2) - walking[0].translation).cwiseProduct(Vec3(1, 0, 1)).norm(), 1e-4);
    const Quat swing = own(sample(*clip("march"), 0), "l_hip").conjugate() * own(marching, "l_hip");
    EXPECT_LT(turn_of("l_hip", 2.2).angularDistance(own(walking, "l_hip") * swing), 1e-3);
}

TEST_F(Tracks, JointKeysBecomeAClipOverTheWalkAndLaterKeysStayOnTop) {
    const auto key_elbow = [&](double time, double angle) {
        run(fmt::format(
            R"({{"op": "set_key", "object": "Ana", "path": "joints.l_elbow.rotation", "time": {}, "value": [{}, 0, 0]}})",
            time, angle));
    };
    key_elbow(1, -0.2);
    key_elbow(2, -1.5);
    run(R"({"op": "set_key", "object": "Ana", "path": "pose.skullbase", "time": 1, "value": [0, 0.3, 0]})");
    const Pose keyed = pose(1.4);
    run(R"({"op": "keys_to_clip", "object": "Ana", "name": "Bend"})");
    EXPECT_LT(difference(pose(1.4), keyed), 1e-4);
    key_elbow(0, -1);
    EXPECT_LT(turn_of("l_elbow", 1.4).angularDistance(turn(-1, Vec3::UnitX())), 1e-4);
}

TEST_F(Tracks, AnyOrderOfTimesAndThreadsGivesTheSamePosesAndAChangedClipChangesTheStamp) {
    run(R"({"op": "add_strip", "clip": "walk", "loop": "cycle", "length": 3}, {"op": "add_strip", "clip": "march", "to": 1.5},
           {"op": "add_strip", "clip": "walk"})");
    const Scene reopened = scene_from_value(scene_to_value(scene()));
    std::vector<Pose> scrubbed(60);
    std::vector<std::jthread> threads;
    threads.reserve(2);
    for (const int parity : {0, 1}) {
        threads.emplace_back([&, parity] {
            for (int f = 59 - parity; f >= 0; f -= 2) {
                scrubbed[f] = shown_pose(reopened, *reopened.find("Ana"), f / 10.0);
            }
        });
    }
    threads.clear();
    for (int f = 0; f < 60; ++f) {
        ASSERT_LT(difference(pose(f / 10.0), scrubbed[f]), 1e-6) << f;
    }
    const auto stamp = motion_stamp(scene(), object("Ana").id);
    run(R"({"op": "set_walk", "object": "march", "distance": 5})");
    EXPECT_NE(motion_stamp(scene(), object("Ana").id), stamp);
}

TEST(BlendWeights, AreExactAtEachExampleAndReproduceALinearFunction) {
    const std::vector<std::vector<double>> places{{0, 0}, {1, 0}, {0, 100}, {1, 100}, {0.3, 60}};
    for (std::size_t e = 0; e < places.size(); ++e) {
        std::vector<float> alone(places.size());
        alone[e] = 1;
        EXPECT_EQ(blend_weights(places, places[e]), alone);
    }
    for (const std::vector<double>& place : {std::vector{0.7, 20.0}, std::vector{1.3, -30.0}}) {
        const std::vector<float> weights = blend_weights(places, place);
        double value = 0;
        for (std::size_t e = 0; e < places.size(); ++e) {
            value += weights[e] * (2 + 3 * places[e][0] - 0.05 * places[e][1]);
        }
        EXPECT_NEAR(value, 2 + 3 * place[0] - 0.05 * place[1], 1e-3);
    }
    const std::vector<std::vector<double>> in_line{{0, 0, 5}, {1, 1, 5}};
    EXPECT_THAT(blend_weights(in_line, std::vector{1.0, 0.0, 9.0}), ::testing::Each(::testing::FloatNear(0.5F, 1e-3F)));
}

/// An arm that swings once, to a height, with its peak at a time.
std::shared_ptr<const Clip> swing(const std::shared_ptr<const Skeleton>& arm, int frames, int peak, float height) {
    Clip clip{.skeleton = arm, .frame_time = 0.02, .frame_count = frames + 1, .tracks = std::vector<Track>(3)};
    std::vector<Quat> turns;
    for (int f = 0; f <= frames; ++f) {
        turns.push_back(turn(height * smoothstep(f < peak ? peak - 15 : peak + 15, peak, f), Vec3::UnitZ()));
    }
    clip.tracks[1].rotations.assign(turns);
    return std::make_shared<const Clip>(std::move(clip));
}

TEST(BlendedClips, GesturesAtDifferentTimesAreMatchedAndMakeOneGesture) {
    const auto arm =
        std::make_shared<const Skeleton>(Skeleton{{{"a"}, {"b", 0, {Vec3::UnitY()}}, {"c", 1, {Vec3::UnitY()}}}});
    const std::vector clips{swing(arm, 100, 25, 1), swing(arm, 150, 115, 0.6F)};
    const KeyTimes found = match_clips(clips, Matching::automatic);
    EXPECT_EQ(found.found_by, Matching::warping);
    const Clip blend = blend_clips(clips, found.times, std::array{0.5F, 0.5F});
    EXPECT_NEAR(blend.duration(), 2.5, 1e-6);
    const std::vector<Quat> turns = blend.tracks[1].rotations.to_vector();
    const auto peak = std::ranges::min_element(turns, {}, [](const Quat& rotation) { return rotation.w(); });
    EXPECT_NEAR(peak->angularDistance(Quat::Identity()), 0.8, 0.03);
    EXPECT_NEAR(static_cast<double>(peak - turns.begin()) * blend.frame_time, (0.5 + 2.3) / 2, 0.1);
}

class Blends : public Tracks {
protected:
    Report blend(const std::string& other, const std::string& first_times = "[]",
                 const std::string& other_times = "[]") {
        return run(fmt::format(R"({{"op": "add_blend", "axes": ["x"], "examples":
            [{{"clip": "walk", "at": [0], "times": {}}}, {{"clip": "{}", "at": [1], "times": {}}}]}})",
                               first_times, other, other_times));
    }
    void move_to(double x) { run(fmt::format(R"({{"op": "set_blend", "blend": "blend", "at": {{"x": {}}}}})", x)); }
};

TEST_F(Blends, WalksOfTheSameStepsAreBlendedWholeAndExactlyAtEachExample) {
    run(R"({"op": "set_walk", "object": "march", "distance": 3.9})");
    EXPECT_EQ(blend("march").data.at("matched_by"), Value("footfalls"));
    for (const auto& [x, name] : {std::pair(0, "walk"), std::pair(1, "march")}) {
        move_to(x);
        ASSERT_NEAR(duration(scene()), clip(name)->duration(), 1e-6);
        for (int step = 0; step < 50; ++step) {
            ASSERT_LT(difference(pose(step / 10.0), sample(*clip(name), step / 10.0)), 1e-4) << step;
        }
    }
    for (const double x : {-0.4, 0.5, 1.4}) {
        move_to(x);
        EXPECT_NEAR(duration(scene()), std::lerp(clip("walk")->duration(), clip("march")->duration(), x), 0.02);
        EXPECT_NEAR((hips(9) - hips(0)).z(), 4 - 0.1 * x, 0.01);
        EXPECT_LT(footwork().slide, 0.025) << footwork();
        EXPECT_LT(footwork().sink, 0.01) << footwork();
    }
}

TEST_F(Blends, WalksOfDifferentStepsGiveStridesThatLoopAndFollowTheBody) {
    run(R"({"op": "walk", "distance": 5, "like": "tired", "name": "tired"})");
    EXPECT_EQ(blend("tired").data.at("matched_by"), Value("strides"));
    run(R"({"op": "add_strip", "clip": "blend", "loop": "whole", "length": 7})");
    for (const char* stature : {"150cm", "200cm"}) {
        run(fmt::format(R"({{"op": "set_body", "set": {{"stature": "{}"}}}})", stature));
        EXPECT_EQ(clip("blend")->skeleton, figure_of(object("Ana")).skeleton);
        const Footwork seen = footwork();
        EXPECT_LT(seen.slide, 0.025) << seen;
        EXPECT_LT(seen.sink, 0.01) << seen;
        EXPECT_LT(seen.jolt, 0.1) << seen;
    }
}

TEST_F(Blends, TakeGivenKeyTimesAndDoWithoutADeletedExample) {
    EXPECT_THAT(error_of([&] { blend("march", "[0, 1, 2]", "[0, 3]"); }), HasSubstr("as many key times"));
    EXPECT_THAT(error_of([&] { blend("march", "[0, 2]", "[0, 30]"); }), HasSubstr("before its last key time"));
    EXPECT_NEAR(blend("march", "[0, 1, 2]", "[0, 2, 4]").data.at("duration").number(), 3, 1e-9);
    EXPECT_NEAR(hips(1.5).y(),
                (sample(*clip("walk"), 1)[0].translation + sample(*clip("march"), 2)[0].translation).y() / 2, 0.02);
    EXPECT_THAT(refusal(R"({"op": "set_blend", "blend": "blend", "examples": [{"clip": "blend", "at": [0]}]})"),
                HasSubstr("from itself"));
    run(R"({"op": "delete", "object": "walk"})");
    EXPECT_NEAR(duration(scene()), 4, 1e-9);
    run(R"({"op": "delete", "object": "march"})");
    EXPECT_EQ(duration(scene()), 0);
    EXPECT_EQ(evaluate(scene(), 1).skeletons.size(), 1U);
}

class CorpusTracks : public ClipsOnBody {
protected:
    void SetUp() override {
        if (std::getenv("TOILE_CORPUS") == nullptr) {
            GTEST_SKIP() << "TOILE_CORPUS is not set";
        }
    }

    static std::string corpus(const std::string& file) {
        return to_json(std::string(std::getenv("TOILE_CORPUS")) + "/" + file);
    }

    /// How it moves by itself, after any T pose.
    Footwork add(const std::string& name) {
        run(fmt::format(R"({{"op": "add_motion", "file": {}, "name": "{}"}})", corpus("bvh/" + name + ".bvh"), name));
        return footwork(0.01, duration(scene()));
    }
};

TEST_F(CorpusTracks, CapturesLoopAndFollowOneAnotherWithLittleMoreSlideThanTheirOwn) {
    const Footwork walk = add("cmu_12_01_walk");
    const Footwork jacks = add("cmu1_jumping_jacks");
    run(R"({"op": "add_strip", "clip": "cmu_12_01_walk", "loop": "cycle", "length": 6},
           {"op": "add_strip", "clip": "cmu1_jumping_jacks", "loop": "cycle", "length": 5}, {"op": "add_strip", "clip": "cmu_12_01_walk"})");
    const Footwork seen = footwork();
    SCOPED_TRACE(::testing::Message() << seen << " beside " << walk << " and " << jacks);
    EXPECT_LT(seen.slide, std::max(walk.slide, jacks.slide) + 0.01);
    EXPECT_LT(seen.sink, 0.01);
    EXPECT_LT(seen.jump, 1.5 * std::max(walk.jump, jacks.jump));
    EXPECT_LT(seen.spin, 1.5 * std::max(walk.spin, jacks.spin));
    EXPECT_LT(seen.backwards, 0.15);
    EXPECT_GT(hips(duration(scene())).z(), 8);
}

TEST_F(CorpusTracks, ACharactersOwnClipsPlayAsStripsAndCrossFadeInPlace) {
    run(R"({"op": "import", "file": )" + corpus("gltf/Knight.glb") + R"(}, {"op": "play", "motion": "Walking_A"})");
    const Vec3 hand = place_of("Knight", 0.4, "hand.l");
    run(R"({"op": "add_strip", "clip": "Walking_A", "loop": "whole", "length": 4}, {"op": "add_strip", "clip": "Running_A", "loop": "whole", "length": 3})");
    EXPECT_LT((place_of("Knight", 0.4, "hand.l") - hand).norm(), 1e-4);
    for (int f = 0; f < 6 * 60; ++f) {
        ASSERT_LT(place_of("Knight", f / 60.0, "hips").cwiseProduct(Vec3(1, 0, 1)).norm(), 0.15) << f;
        ASSERT_LT((place_of("Knight", (f + 1) / 60.0, "foot.l") - place_of("Knight", f / 60.0, "foot.l")).norm(), 0.12)
            << f;
    }
}

}  // namespace
}  // namespace toile::testing
