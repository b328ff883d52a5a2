#include "toile/motion/walk.h"

#include <fmt/format.h>

#include <random>

#include "animated.h"
#include "toile/scene/motion_part.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

class Walking : public AnimationTest {
protected:
    Walking() { run(R"({"op": "add_body", "name": "Ana"})"); }

    [[nodiscard]] const Walk& walk() const { return *object("walk").as<MotionPart>()->walk; }
    /// Midway between the ankles.
    [[nodiscard]] Vec2 feet(double time) const {
        const Vec3 middle = (place_of("Ana", time, "l_talocrural") + place_of("Ana", time, "r_talocrural")) / 2;
        return {middle.x(), middle.z()};
    }
};

TEST_F(Walking, APathIsInTheWorldWhereverTheBodyStandsAndHoweverTallItIs) {
    run(R"({"op": "set_property", "object": "Ana", "path": "transform",
            "value": {"translation": [2, 0, 1], "rotation": [0, 0.70711, 0, 0.70711]}},
           {"op": "walk", "path": [[4, 1], [4, 0, 3]], "facing": "180deg"})");
    const double seconds = duration(scene());
    run(R"({"op": "set_body", "set": {"stature": 1.95}})");
    EXPECT_NE(duration(scene()), seconds);
    EXPECT_LT((feet(0) - Vec2(2, 1)).norm(), 0.06);
    EXPECT_LT((feet(99) - Vec2(4, 3)).norm(), 0.06);
    EXPECT_LT((frame_of("Ana", 99, "humanoid_root").linear().col(2) + Vec3::UnitZ()).norm(), 0.01);
}

TEST_F(Walking, AChangeKeepsWhatItDoesNotName) {
    run(R"({"op": "walk", "path": [{"at": [0, 2], "pause": 1}, [1, 2]], "like": "tired", "speed": 0.8, "facing": 1},
           {"op": "set_walk", "style": {"bounce": 2}, "turns": false})");
    EXPECT_EQ(walk().path.at(0).pause, 1);
    EXPECT_EQ(walk().speed, 0.8);
    EXPECT_EQ(walk().style.slouch, 1);
    EXPECT_EQ(walk().style.bounce, 2);
    EXPECT_FALSE(walk().facing);
}

TEST_F(Walking, AShakyDrawnLineBecomesAFewPoints) {
    std::mt19937 random(3);
    const auto shake = [&] { return static_cast<double>(random() % 61) / 1000 - 0.03; };
    std::string path = "[0, 0]";
    for (int k = 0; k <= 400; ++k) {
        const double angle = pi * k / 400.0;
        path += fmt::format(", [{}, {}]", 2 - 2 * std::cos(angle) + shake(), 2 * std::sin(angle) + shake());
    }
    const Report report = run(R"({"op": "walk", "path": [)" + path + "]}");
    EXPECT_LE(walk().path.size(), 10);
    EXPECT_NEAR(report.data.at("length").number(), 2 * pi, 0.15);
    for (int sample = 0; sample < 5 * duration(scene()); ++sample) {
        const double time = 0.2 * sample;
        const Vec3 hips = place_of("Ana", time, "humanoid_root");
        EXPECT_NEAR(std::hypot(hips.x() - 2, hips.z()), 2, 0.13) << time;
    }
}

TEST_F(Walking, OddPathsAndSpeedsGetASensibleWalkOrAMessage) {
    EXPECT_TRUE(run(R"({"op": "walk", "path": [[-1, -1]]})").warnings.empty());
    EXPECT_LT((feet(99) - Vec2(-1, -1)).norm(), 0.06);
    EXPECT_THAT(run(R"({"op": "set_walk", "path": [[0, 0], [0, 0]]})").warnings.at(0), HasSubstr("only stands"));
    const Report hurried = run(R"({"op": "set_walk", "distance": 3, "speed": 8})");
    EXPECT_THAT(hurried.warnings.at(0), HasSubstr("8 m/s is no walk"));
    EXPECT_NEAR(hurried.data.at("speed").number(), 2.2, 0.2);
    EXPECT_THAT(refusal(R"({"op": "set_walk", "path": []})"), HasSubstr("no points"));
    EXPECT_THAT(refusal(R"({"op": "set_walk", "path": [[0, 1], [2]]})"), HasSubstr("point 2 of the path"));
    EXPECT_THAT(refusal(R"({"op": "set_walk", "like": "silly"})"), HasSubstr("brisk"));
    EXPECT_THAT(refusal(R"({"op": "set_walk", "distance": 1000, "speed": 0.15})"), HasSubstr("frames"));
}

}  // namespace
}  // namespace toile::testing
