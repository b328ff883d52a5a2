#include "animated.h"
#include "toile/view/offscreen.h"

namespace toile::testing {
namespace {

/// A wide matt floor of 18% grey, seen from straight above: 8 m from side to side.
class SceneLights : public AnimationTest {
protected:
    SceneLights() {
        run(R"({"op": "add_prop", "shape": "plane", "size": 20},
               {"op": "set_property", "object": "Plane", "path": "material", "value": {"colour": [0.18, 0.18, 0.18], "roughness": 1}})");
    }

    void look(std::optional<double> time = {}) {
        static Offscreen offscreen;
        picture_ = offscreen.render(evaluate(scene(), time), camera_, {.grid = false}, size_);
    }

    /// In linear light.
    [[nodiscard]] Vec3 colour_at(float x, float z) const {
        const Vec2 at = *project(camera_, size_, {x, 0, z});
        const std::uint8_t* pixel = picture_.pixel(static_cast<int>(at.x()), static_cast<int>(at.y()));
        return linear_from_srgb(Vec3(pixel[0], pixel[1], pixel[2]) / 255);
    }
    [[nodiscard]] float grey_at(float x, float z) const { return colour_at(x, z).y(); }

private:
    Camera camera_{.eye = {0, 4, 0}, .target = Vec3::Zero(), .field_of_view = radians(90), .orthographic = true};
    PixelSize size_{161, 161};
    Image picture_;
};

TEST_F(SceneLights, ASunGivesLambertsLuminanceAndCastsItsShadow) {
    run(R"({"op": "add_prop", "size": [0.5, 2, 0.5]},
           {"op": "add_light", "eye": [-1, 1, 0], "target": [0, 0, 0], "strength": 3000})");
    look();
    // The shadow has what comes back from all sides, and the rest is the sun's.
    EXPECT_NEAR(grey_at(-1.5F, 0) - grey_at(1.5F, 0), 0.18 * 3000 * std::sqrt(0.5) / pi / 683, 0.02);
    EXPECT_NEAR(grey_at(2.1F, 0), grey_at(1.5F, 0), 0.003);
    EXPECT_NEAR(grey_at(2.4F, 0), grey_at(-1.5F, 0), 0.003);
    run(R"({"op": "set_property", "object": "Sun", "path": "shadows", "value": false})");
    look();
    EXPECT_NEAR(grey_at(1.5F, 0), grey_at(-1.5F, 0), 0.003);
}

TEST_F(SceneLights, ASpotEndsAtItsConeAndFadesWithTheSquareOfTheDistance) {
    run(R"({"op": "add_light", "type": "spot", "eye": [0, 1, 0], "target": [0, 0, 0], "strength": 5000},
           {"op": "set_key", "object": "Spotlight", "time": 0},
           {"op": "set_key", "object": "Spotlight", "path": "transform.translation", "time": 1, "value": [0, 2, 0]})");
    for (const float height : {1.0F, 2.0F}) {
        look(height - 1);
        const float edge = height * std::tan(radians(25));
        const double expected = 0.18 * 5000 / (height * height) / pi / 683;
        EXPECT_NEAR(grey_at(0, 0) - grey_at(3, 0), expected, 0.1 * expected);
        EXPECT_NEAR(grey_at(edge + 0.06F, 0), grey_at(3, 0), 0.002);
        EXPECT_GT(grey_at(0.7F * edge, 0), 0.7 * expected);
    }
}

TEST_F(SceneLights, APointAmongThingsShadowsEveryWayAndEachLightHasItsColour) {
    for (const char* place : {"[1, 0.25, 0]", "[-1, 0.25, 0]", "[0, 0.25, 1]", "[0, 0.25, -1]"}) {
        run(fmt::format(R"({{"op": "add_prop", "size": [0.3, 0.5, 0.3], "position": {}}})", place));
    }
    run(R"({"op": "add_light", "type": "point", "eye": [0, 0.8, 0], "target": [0, 0, 0], "colour": [1, 0, 0], "strength": 9000},
           {"op": "add_light", "eye": [1, 1, 1], "target": [0, 0, 0], "colour": [0, 0, 1]})");
    look();
    for (const Vec2& way : {Vec2(1, 0), Vec2(-1, 0), Vec2(0, 1), Vec2(0, -1)}) {
        const Vec2 between = Eigen::Rotation2Df(pi / 4) * way;
        EXPECT_LT(colour_at(1.7F * way.x(), 1.7F * way.y()).x() + 0.05F,
                  colour_at(1.7F * between.x(), 1.7F * between.y()).x());
    }
    EXPECT_LT(colour_at(0.6F, -0.4F).z(), colour_at(2, 2).z() / 2);
    EXPECT_LT(colour_at(2, 2).y(), 0.002);
}

TEST_F(SceneLights, AHiddenLightLeavesTheStudiosOwnAndADarkOneDoesNot) {
    look();
    const Vec3 studio = colour_at(1, 1);
    run(R"({"op": "add_light", "type": "area", "strength": 0})");
    look();
    EXPECT_LT(colour_at(1, 1).norm(), 0.002);
    run(R"({"op": "set_property", "object": "Area light", "path": "visible", "value": false})");
    look();
    EXPECT_EQ(colour_at(1, 1), studio);
    EXPECT_GT(studio.y(), 0.05);
}

TEST_F(SceneLights, FramesAreSeenThroughTheCameraThatFilms) {
    run(R"({"op": "add_prop", "name": "Red", "position": [0, 1, 0], "colour": [1, 0, 0]},
           {"op": "add_prop", "name": "Blue", "position": [3, 1, 0], "colour": [0, 0, 1]},
           {"op": "add_camera", "name": "A", "eye": [0, 1, 2], "target": [0, 1, 0]},
           {"op": "add_camera", "name": "B", "eye": [3, 1, 2], "target": [3, 1, 0]},
           {"op": "cut_to_camera", "camera": "B", "time": 1},
           {"op": "render", "file": "f##.png", "size": "16x9", "frames": "23-24"},
           {"op": "render", "file": "a.png", "size": "16x9", "time": 1, "through": "A"})");
    const auto is_red = [](const char* file) {
        const Image image = decode_image(read_file(file));
        return image.pixel(8, 4)[0] > image.pixel(8, 4)[2];
    };
    EXPECT_TRUE(is_red("f23.png"));
    EXPECT_FALSE(is_red("f24.png"));
    EXPECT_TRUE(is_red("a.png"));
    EXPECT_THAT(refusal(R"({"op": "render", "through": "Red"})"), ::testing::HasSubstr("not a camera"));
}

}  // namespace
}  // namespace toile::testing
