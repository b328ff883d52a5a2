#include <gmock/gmock.h>

#include "support/files.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/replay.h"
#include "toile/scene/views_part.h"

namespace toile {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

/// Two seconds from each to the next.
ViewsPart flight(const std::vector<Camera>& cameras) {
    ViewsPart views;
    for (const Camera& camera : cameras) {
        const std::string name = std::to_string(views.keys.size());
        views.bookmarks.push_back({name, camera});
        views.keys.push_back({name, 2.0 * static_cast<double>(views.keys.size())});
    }
    views.validate();
    return views;
}

Camera walking_at(float z) {
    return {.eye = {0, 1.6F, z}, .target = {0, 1.6F, z - 5}};
}

TEST(FlyThrough, PassesEachBookmarkAtItsTimeAndRestsThereForItsHold) {
    ViewsPart views = flight({walking_at(0), walking_at(-4), walking_at(-6)});
    views.keys[1].hold = 1;
    EXPECT_EQ(views.camera_at(0), walking_at(0));
    EXPECT_EQ(views.camera_at(2), walking_at(-4));
    EXPECT_EQ(views.camera_at(2.9), walking_at(-4));
    EXPECT_NEAR(views.camera_at(3.5)->eye.z(), -5, 1e-5);
    EXPECT_EQ(views.camera_at(99), walking_at(-6));
    EXPECT_EQ(ViewsPart().camera_at(0), std::nullopt);
}

TEST(FlyThrough, KeepsMovingThroughAKeyAndNeverOvershoots) {
    const ViewsPart views = flight({walking_at(0), walking_at(-10), walking_at(-11)});
    const auto z = [&](double time) { return views.camera_at(time)->eye.z(); };
    for (int step = 0; step < 80; ++step) {
        EXPECT_LT(z(0.05 * (step + 1)), z(0.05 * step)) << step;
    }
    const float arriving = (z(1.998) - z(2)) / 0.002F;
    EXPECT_GT(arriving, 0.5);
    EXPECT_NEAR((z(2) - z(2.002)) / 0.002F, arriving, 0.03);
    EXPECT_LT((z(0) - z(0.002)) / 0.002F, 0.03);
}

TEST(FlyThrough, GoesRoundWhatTwoViewsLookAtWithALevelHorizon) {
    const ViewsPart views =
        flight({{.eye = {1, 3, -4}, .target = {0, 0, 0}}, {.eye = {-4, 3, 1}, .target = {0, 0, 0}}});
    for (int step = 1; step < 10; ++step) {
        const Camera camera = *views.camera_at(0.2 * step);
        EXPECT_NEAR(camera.eye.norm(), std::sqrt(26.0), 1e-4);
        EXPECT_NEAR(camera.eye.y(), 3, 1e-4);
        EXPECT_NEAR(camera.target.norm(), 0, 1e-4);
        EXPECT_EQ(camera.up, Vec3::UnitY());
    }
    // The short way round passes -X and -Z.
    EXPECT_LT(views.camera_at(1)->eye.x(), -2);
    EXPECT_LT(views.camera_at(1)->eye.z(), -2);
}

TEST(FlyThrough, ReachesAViewFromStraightAboveWithNoJump) {
    const Camera above{.eye = {0, 5, 0}, .target = {0, 0, 0}};
    const ViewsPart views = flight({{.eye = {5, 0, 0}, .target = {0, 0, 0}}, above});
    EXPECT_TRUE(views.camera_at(1.999)->world_from_view().isApprox(above.world_from_view(), 1e-3F));
}

TEST(FlyThrough, RefusesKeysThatCannotBeFlown) {
    ViewsPart views = flight({walking_at(0), walking_at(-4)});
    views.keys[0].hold = 3;
    EXPECT_THAT(error_of([&] { views.validate(); }), HasSubstr("cannot reach '1' at 2.00 s"));
    views.keys = {{"gone"}};
    EXPECT_THAT(error_of([&] { views.validate(); }), HasSubstr("'gone', which is no bookmark"));
}

TEST(FlyThrough, GivesTheSceneItsLengthAndFramesTheirCamera) {
    Scene scene;
    scene.add({.name = "Views", .part = std::make_shared<ViewsPart>(flight({walking_at(0), walking_at(-4)}))});
    EXPECT_EQ(duration(scene), 2);
    EXPECT_NEAR(evaluate(scene, 1).camera->eye.z(), -2, 1e-5);
    EXPECT_EQ(evaluate(scene).camera, std::nullopt);
}

/// Lines of a metre along X, each drawn in the first of two seconds.
Scene drawn_in_turn(int count) {
    std::vector<sketch::Stroke> strokes(count);
    for (int index = 0; index < count; ++index) {
        strokes[index].head.id = index + 1;
        strokes[index].head.started = 2 * static_cast<float>(index);
        strokes[index].points = {{.width = 0.01F}, {.spot = {Vec3::UnitX()}, .width = 0.03F, .time = 1}};
    }
    const auto part = std::make_shared<CanvasPart>();
    part->drawing.layers[0].cels[0].strokes.append(strokes);
    part->drawing.next_id = count + 1;
    Scene scene;
    scene.add({.name = "Canvas", .part = part});
    return scene;
}

sketch::StrokeList replayed(const Scene& scene, double seconds) {
    Frame frame = evaluate(scene);
    show_drawn_by(seconds, frame);
    return frame.canvases.at(0).shown->layers.at(0).strokes;
}

TEST(Replay, StartsBlankAndEndsTheLineWhereThePenWas) {
    const Scene scene = drawn_in_turn(3);
    EXPECT_EQ(replay_length(scene), 5);
    EXPECT_EQ(replayed(scene, 0).size(), 0);
    EXPECT_EQ(replayed(scene, 1.5).size(), 1);
    const sketch::StrokeList midway = replayed(scene, 2.25);
    ASSERT_EQ(midway.size(), 2);
    EXPECT_EQ(midway.find(1)->points.back().spot.at.x(), 1);
    EXPECT_NEAR(midway.find(2)->points.back().spot.at.x(), 0.25, 1e-6);
    EXPECT_NEAR(midway.find(2)->points.back().width, 0.015, 1e-6);
}

TEST(Replay, KeepsTheChunksThatWereFinished) {
    const Scene scene = drawn_in_turn(600);
    const sketch::StrokeList& whole = scene.objects()[0]->as<CanvasPart>()->drawing.layers[0].cels[0].strokes;
    const sketch::StrokeList midway = replayed(scene, 600.5);
    EXPECT_EQ(midway.size(), 301);
    EXPECT_EQ(midway.chunks.at(0), whole.chunks[0]);
    EXPECT_EQ(replayed(scene, replay_length(scene)), whole);
}

}  // namespace
}  // namespace toile
