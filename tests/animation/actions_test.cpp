#include "animated.h"
#include "toile/scene/events.h"
#include "toile/scene/tracks_part.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

std::vector<double> times_between(double from, double to, double step) {
    std::vector<double> times(static_cast<std::size_t>((to - from) / step));
    for (std::size_t n = 0; n < times.size(); ++n) {
        times[n] = from + static_cast<double>(n) * step;
    }
    return times;
}

/// A box that goes along X at 1 m/s, from 1 s to 3 s.
class Actions : public AnimationTest {
protected:
    Actions() {
        run(R"({"op": "add_prop", "shape": "box", "name": "Box", "position": [0, 0, 0]})");
        key("Box", "transform.translation", {{1, "[0, 0, 0]"}, {3, "[2, 0, 0]"}});
    }

    void key(const std::string& name, const std::string& path, const std::map<double, std::string>& values,
             const std::string& leaves = "linear") {
        for (const auto& [time, value] : values) {
            run(fmt::format(
                R"({{"op": "set_key", "object": "{}", "path": "{}", "time": {}, "value": {}, "interpolation": "{}"}})",
                name, path, time, value, leaves));
        }
    }
    void make_clip(const std::string& name) {
        run(R"({"op": "keys_to_clip", "object": "Box", "name": ")" + name + R"("})");
    }
    void set(const std::string& settings, const std::string& strip = "Go") {
        run(R"({"op": "set_strip", "strip": ")" + strip + R"(", )" + settings + "}");
    }
    [[nodiscard]] double x(double time, std::string_view name = "Box") const { return place_of(name, time).x(); }
    [[nodiscard]] double y(double time) const { return place_of("Box", time).y(); }
};

TEST_F(Actions, KeysBecomeAClipThatPlaysTheSameAndComeBack) {
    key("Box", "visible", {{0, "true"}, {2.5, "false"}}, "step");
    const Keys before = keys_of("Box");
    make_clip("Go");
    EXPECT_TRUE(keys_of("Box").empty());
    EXPECT_NEAR(x(2.25), 1.25, 1e-6);
    EXPECT_NEAR(x(9), 2, 1e-6);
    EXPECT_TRUE(object_at(scene(), object("Box").id, 2.4).visible);
    EXPECT_FALSE(object_at(scene(), object("Box").id, 2.5).visible);
    EXPECT_DOUBLE_EQ(duration(scene()), 3);

    EXPECT_TRUE(run(R"({"op": "clip_to_keys", "strip": "Go"})").warnings.empty());
    EXPECT_EQ(scene().objects().size(), 1U);
    for (const auto& [path, keys] : before) {
        EXPECT_EQ(keys_of("Box").at(path)->channels, keys->channels) << path;
    }
}

TEST_F(Actions, AStripIsMovedSpedTrimmedAndWarpedAndItsKeysKeepThat) {
    make_clip("Go");
    set(R"("start": 2, "speed": 2)");
    EXPECT_NEAR(x(2.5), 1, 1e-6);
    EXPECT_DOUBLE_EQ(duration(scene()), 3);
    set(R"("warp": [[0.75, 0.25], [1.5, 1]])");
    EXPECT_NEAR(x(2.75), 0.5, 1e-6);
    EXPECT_NEAR(duration(scene()), 3.5, 1e-9);

    const double kept = x(3);
    run(R"({"op": "trim_strip", "strip": "Go", "start": 2.4, "end": 3.25})");
    EXPECT_NEAR(x(2.75), 0.5, 1e-6);
    EXPECT_NEAR(x(3), kept, 1e-6);
    EXPECT_NEAR(x(0), x(2.4), 1e-6);
    EXPECT_NEAR(duration(scene()), 3.25, 1e-6);
    EXPECT_NEAR(run(R"({"op": "trim_strip", "strip": "Go", "end": 50})").data.at("end").number(), 3.5, 1e-6);

    set(R"("warp": [])");
    const double played = x(2.9);
    EXPECT_TRUE(run(R"({"op": "clip_to_keys", "strip": "Go"})").warnings.empty());
    EXPECT_NEAR(x(2.9), played, 1e-6);
}

TEST_F(Actions, ALoopTravelsOn) {
    key("Box", "transform.rotation", {{1, "[0, 0, 0]"}, {3, "[0, 0, 0]"}});
    make_clip("Go");
    set(R"("loop": "whole", "length": 7)");
    for (const double time : times_between(1, 8, 0.05)) {
        ASSERT_NEAR(x(time), time - 1, 1e-5);
    }
    run(R"({"op": "trim_strip", "strip": "Go", "start": 1.5})");
    EXPECT_NEAR(x(6), 5, 1e-5);
    EXPECT_THAT(run(R"({"op": "clip_to_keys", "strip": "Go"})").warnings, ::testing::SizeIs(1));
}

TEST_F(Actions, ALoopThatTurnsARightAngleGoesRoundASquare) {
    key("Box", "transform.rotation", {{1, "[0, 0, 0]"}, {3, R"([0, "90deg", 0])"}});
    make_clip("Side");
    set(R"("loop": "whole", "length": 8)", "Side");
    EXPECT_LT((place_of("Box", 5) - Vec3(2, 0, -2)).norm(), 1e-4);
    EXPECT_LT(place_of("Box", 9).norm(), 1e-4);
}

TEST_F(Actions, TheSeamOfALoopThatEndsElsewhereIsEased) {
    key("Box", "transform.translation", {{3, "[0, 1, 0]"}});
    make_clip("Go");
    set(R"("loop": "whole", "length": 6)");
    for (const double time : times_between(1, 7, 0.005)) {
        ASSERT_LT(std::abs(y(time + 0.005) - y(time)), 0.025) << time;
    }
    EXPECT_NEAR(y(4), 0.5, 1e-6);
    EXPECT_NEAR(y(7), 1, 1e-4);
}

TEST_F(Actions, TheNextStripStartsWhereTheLastLeftOffUnlessToldNotTo) {
    make_clip("Go");
    run(R"({"op": "add_strip", "clip": "Go", "start": 2.5})");
    for (const double time : times_between(1, 4.5, 0.05)) {
        ASSERT_NEAR(x(time), time - 1, 1e-5);
    }
    set(R"("follows": false)", "Go 2");
    EXPECT_NEAR(x(2.75), (1.75 + 0.25) / 2, 1e-5);
    EXPECT_NEAR(x(4.5), 2, 1e-5);
}

TEST_F(Actions, LayersAddAndFadeByKeyedWeightsAndOwnKeysStayOnTop) {
    make_clip("Go");
    key("Box", "transform.translation", {{0, "[0, 5, 0]"}, {2, "[0, 7, 0]"}});
    make_clip("Rise");
    EXPECT_NEAR(x(2), 0, 1e-6);
    set(R"("mixing": "add")", "Rise");
    EXPECT_LT((place_of("Box", 2) - Vec3(1, 2, 0)).norm(), 1e-6);
    set(R"("mixing": "offset")", "Rise");
    EXPECT_NEAR(y(2), 7, 1e-6);

    key("Box tracks", "strips.Rise.weight", {{2, "1"}, {4, "0"}});
    EXPECT_NEAR(y(3), 3.5, 1e-6);
    set(R"("start": 1, "name": "Up")", "Rise");
    EXPECT_NEAR(y(4), 3.5, 1e-6);
    run(R"({"op": "set_track", "object": "Box", "track": 2, "mute": true})");
    EXPECT_NEAR(y(4), 0, 1e-6);

    set(R"("fade_out": 1)");
    EXPECT_NEAR(x(2.5), 1.5 / 2, 1e-6);
    key("Box", "transform.translation", {{0, "[null, null, 9]"}});
    EXPECT_LT((place_of("Box", 2) - Vec3(1, 0, 9)).norm(), 1e-6);
}

TEST_F(Actions, ADeletedClipLeavesItsTracksAndTheOtherStripsWhole) {
    make_clip("Go");
    key("Box", "transform.scale", {{0, "[1, 1, 1]"}, {5, "[2, 2, 2]"}});
    make_clip("Grow");
    run(R"({"op": "delete", "object": "Grow"})");
    EXPECT_DOUBLE_EQ(duration(scene()), 3);
    EXPECT_THAT(refusal(R"({"op": "set_strip", "strip": "Grow"})"), HasSubstr("unknown strip"));

    Scene merged;
    merged.merge(scene());
    merged.merge(scene_from_value(scene_to_value(scene())));
    EXPECT_NEAR(world_from_object(merged, merged.find("Box 2")->id, 2.5).translation().x(), 1.5, 1e-6);
    run(R"({"op": "delete", "object": "Box"})");
    EXPECT_TRUE(scene().objects().empty());
}

TEST_F(Actions, BadStripsAreRefusedByTheirCause) {
    EXPECT_THAT(refusal(R"({"op": "add_strip", "clip": "Box"})"), HasSubstr("not a motion or an action"));
    make_clip("Go");
    const auto refused = [&](const std::string& settings) { return error_of([&] { set(settings); }); };
    EXPECT_THAT(refused(R"("speed": 0)"), HasSubstr("speed"));
    EXPECT_THAT(refused(R"("from": 1, "to": 0.5)"), HasSubstr("end before it starts"));
    EXPECT_THAT(refused(R"("from": 5)"), HasSubstr("nothing is left"));
    EXPECT_THAT(refused(R"("warp": [[1, 1], [2, 0.5]])"), HasSubstr("backwards"));
    EXPECT_THAT(refused(R"("mask": {"regions": ["head"]})"), HasSubstr("no joints"));
    EXPECT_THAT(refusal(R"({"op": "keys_to_clip", "object": "Box"})"), HasSubstr("no keys"));
    EXPECT_THAT(refusal(R"({"op": "play", "motion": "Go"})"), HasSubstr("strip"));
}

class Events : public Actions {
protected:
    /// A ball that goes along X on a smooth curve.
    Events() {
        run(R"({"op": "add_prop", "shape": "sphere", "name": "Ball"})");
        key("Ball", "transform.translation", {{0, "[0, 0, 0]"}, {1, "[3, 0, 0]"}, {2, "[6, 0, 0]"}, {4, "[7, 0, 0]"}},
            "cubic");
        run(R"({"op": "add_event", "object": "Ball", "name": "Hit", "time": 1.5},
               {"op": "add_event", "object": "Box", "name": "Hit", "time": 2.5},
               {"op": "add_marker", "name": "Hit", "time": 2})");
    }

    /// It never goes back, and its speed never leaps.
    void expect_smooth(std::string_view name, double from, double to) const {
        constexpr double step = 0.01;
        for (const double time : times_between(from, to - 2 * step, step)) {
            ASSERT_GE(x(time + step, name), x(time, name)) << time;
            ASSERT_LT(std::abs(x(time + 2 * step, name) - 2 * x(time + step, name) + x(time, name)) / step, 0.25)
                << time;
        }
    }
};

TEST_F(Events, KeysAndStripsAreWarpedSmoothlyToOneMarker) {
    make_clip("Go");
    const double ball = x(1.5, "Ball");
    EXPECT_EQ(run(R"({"op": "align_events", "marker": "Hit"})").data.at("moved").list().size(), 2U);
    EXPECT_NEAR(x(2, "Ball"), ball, 1e-5);
    EXPECT_NEAR(x(2), 1.5, 1e-5);
    for (const char* name : {"Ball", "Box"}) {
        EXPECT_NEAR(events_of(scene(), object(name).id).at(0).time, 2, 1e-6);
    }
    EXPECT_NEAR(x(1), 0, 1e-6);
    EXPECT_NEAR(x(3), 2, 1e-5);
    EXPECT_NEAR(duration(scene()), 4, 1e-6);
    expect_smooth("Ball", 0, 4);
    expect_smooth("Box", 1, 3);
    EXPECT_FALSE(object("Box tracks").as<TracksPart>()->strips[0].warp.keys.empty());
}

TEST_F(Events, AnEventThatIsOnAMarkerStaysThere) {
    make_clip("Go");
    run(R"({"op": "align_events", "marker": "Hit"}, {"op": "add_event", "object": "Go", "name": "Off", "time": 0.5},
           {"op": "add_marker", "name": "Go", "time": 1.6},
           {"op": "align_events", "marker": "Go", "events": [{"object": "Box", "event": "Off"}]})");
    EXPECT_NEAR(x(1.6), 0.5, 1e-5);
    EXPECT_NEAR(x(2), 1.5, 1e-5);
    run(R"({"op": "set_marker", "marker": "Go", "time": 2.5})");
    EXPECT_THAT(refusal(R"({"op": "align_events", "marker": "Go", "events": [{"object": "Box", "event": "Off"}]})"),
                HasSubstr("in the way"));
    EXPECT_THAT(refusal(R"({"op": "align_events", "marker": "Go"})"), HasSubstr("no object has an event"));
}

TEST_F(Events, AMarkerPastTheEndTakesTheRestAlong) {
    run(R"({"op": "set_marker", "marker": "Hit", "time": 6}, {"op": "align_events", "marker": "Hit"})");
    EXPECT_NEAR(x(6), 1.5, 1e-5);
    EXPECT_NEAR(x(6.5), 2, 1e-5);
    EXPECT_NEAR(duration(scene()), 8.5, 1e-6);
}

TEST_F(Events, ThoseOfAClipComeInEachPassOfALoop) {
    make_clip("Go");
    set(R"("loop": "whole", "length": 6, "speed": 2, "start": 0)");
    std::vector<double> times;
    std::ranges::transform(events_of(scene(), object("Box").id), std::back_inserter(times), &TimedEvent::time);
    EXPECT_THAT(times, ::testing::ElementsAre(0.75, 1.75, 2.75));
    run(R"({"op": "align_events", "marker": "Hit"})");
    EXPECT_NEAR(x(2), 3.5, 1e-5);
}

}  // namespace
}  // namespace toile::testing
