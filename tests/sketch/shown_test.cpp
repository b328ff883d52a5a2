#include "toile/sketch/shown.h"

#include <gtest/gtest.h>

namespace toile::sketch {
namespace {

Camera camera_at(float azimuth, float elevation = 0) {
    const Vec3 eye = turn(radians(azimuth), Vec3::UnitY()) * turn(radians(-elevation), Vec3::UnitX()) * Vec3(0, 0, 5);
    return {.eye = eye, .target = Vec3::Zero()};
}

Stroke ring(const Vec2& centre, float radius, const Vec3& colour, float start = 0, float sense = 1) {
    Stroke stroke;
    stroke.head.style.colour = colour;
    for (int k = 0; k <= 24; ++k) {
        const Vec2 place =
            centre + Eigen::Rotation2Df(start + sense * pi * static_cast<float>(k) / 12) * Vec2(radius, 0);
        stroke.points.push_back({.spot = {{place.x(), place.y(), 0}}, .width = 0.01F});
    }
    return stroke;
}

const Vec3 black = Vec3::Zero();
const Vec3 blue = Vec3::UnitZ();
const Vec3 red = Vec3::UnitX();
const Vec3 left_eye(0.4F, 0.3F, 0.85F);
const Vec3 right_eye(-0.4F, 0.3F, 0.85F);
const Vec3 nose(0, -0.1F, 1);

Vec2 seen_at(const Vec3& mark, float azimuth) {
    return (turn(radians(-azimuth), Vec3::UnitY()) * mark).head<2>();
}

/// A ball with two eyes and a nose, from the front, from its left and from behind, each drawn in an order of its own.
Shown head() {
    std::vector<Cel> views(3);
    views[0].strokes.append(std::vector{ring({0, 0}, 1, black), ring(seen_at(right_eye, 0), 0.1F, blue),
                                        ring(seen_at(left_eye, 0), 0.1F, blue), ring(seen_at(nose, 0), 0.1F, red)});
    views[1].seen_from = Vec3::UnitX();
    views[1].strokes.append(std::vector{ring(seen_at(nose, 90), 0.1F, red), ring(seen_at(left_eye, 90), 0.1F, blue),
                                        ring({0, 0}, 1, black, 2, -1)});
    views[2].seen_from = -Vec3::UnitZ();
    views[2].strokes.append(std::vector{ring({0, 0}, 1, black)});
    Shown shown;
    shown.layers.emplace_back().views = views;
    return shown;
}

StrokeList strokes_from(const Shown& shown, float azimuth, float elevation = 0) {
    return seen_by(shown, Affine::Identity(), camera_at(azimuth, elevation)).layers.at(0).strokes;
}

/// The opacity of the stroke of a colour whose middle is within `reach` of a place; 0 if there is none.
float opacity_at(const StrokeList& strokes, const Vec3& colour, const Vec2& place, float reach = 0.03F) {
    float opacity = 0;
    strokes.for_each([&](const StrokeView& stroke) {
        Box box;
        std::ranges::for_each(stroke.points, [&](const Point& point) { box.extend(point.spot.at); });
        if (stroke.head.style.colour == colour && (box.center().head<2>() - place).norm() < reach) {
            opacity += stroke.head.style.opacity;
        }
    });
    return opacity;
}

TEST(InBetweens, AreTheDrawingItselfAtADrawnViewAndStayTheSameWhileTheEyeDoes) {
    const Shown shown = head();
    EXPECT_EQ(strokes_from(shown, 0), shown.layers[0].views[0].strokes);
    EXPECT_EQ(strokes_from(shown, 89, 20), shown.layers[0].views[1].strokes);
    EXPECT_EQ(strokes_from(shown, -179), shown.layers[0].views[2].strokes);
    EXPECT_EQ(strokes_from(shown, 30), strokes_from(shown, 30));
}

TEST(InBetweens, PutMarksWhereTheyWouldBeOnTheThingAsItTurns) {
    const Shown shown = head();
    for (const float azimuth : {15.0F, 45.0F, 70.0F, -45.0F}) {
        const StrokeList strokes = strokes_from(shown, azimuth);
        EXPECT_EQ(opacity_at(strokes, red, seen_at(nose, azimuth)), 1) << azimuth;
        EXPECT_EQ(opacity_at(strokes, blue, seen_at(azimuth > 0 ? left_eye : right_eye, azimuth)), 1) << azimuth;
        strokes.for_each([](const StrokeView& stroke) {
            for (const Point& point : stroke.points) {
                EXPECT_TRUE(stroke.head.style.colour != black || std::abs(point.spot.at.norm() - 1) < 0.02F);
            }
        });
    }
    // The far eye goes round with the rest, and has gone when it would be behind.
    EXPECT_GT(opacity_at(strokes_from(shown, 25), blue, seen_at(right_eye, 25), 0.05F), 0.9);
    EXPECT_EQ(strokes_from(shown, 75).size(), 3);
    EXPECT_EQ(strokes_from(shown, 150).size(), 1);
}

TEST(InBetweens, ShowNoFaceFromBehindWhereTheBackWasNotDrawn) {
    Shown shown = head();
    shown.layers[0].views.pop_back();
    for (const float azimuth : {160.0F, 180.0F, -160.0F}) {
        const StrokeList strokes = strokes_from(shown, azimuth);
        EXPECT_EQ(strokes.size(), 1) << azimuth;
        EXPECT_EQ(opacity_at(strokes, black, {0, 0}), 1) << azimuth;
    }
}

TEST(InBetweens, TurnAShapeIntoAVeryDifferentOneOfItsColourInItsPlace) {
    Shown shown = head();
    const Vec3 brown(0.4F, 0.2F, 0.1F);
    Stroke fringe = ring({0, 0}, 1, brown);
    std::ranges::for_each(fringe.points, [](Point& point) { point.spot.at.y() = 0.6F + 0.4F * point.spot.at.y(); });
    shown.layers[0].views[0].strokes.append(std::vector{fringe});
    shown.layers[0].views[1].strokes.append(std::vector{ring({0, 0.1F}, 0.9F, brown)});
    EXPECT_EQ(opacity_at(strokes_from(shown, 45), brown, {0, 0.35F}), 1);
}

TEST(InBetweens, GoOverTheTopToADrawingFromAbove) {
    Shown shown = head();
    Cel& top = shown.layers[0].views.emplace_back();
    top.seen_from = Vec3::UnitY();
    top.strokes.append(std::vector{ring({0, 0}, 1, black), ring({0, -1}, 0.1F, red)});
    EXPECT_EQ(strokes_from(shown, 0, 89), top.strokes);
    EXPECT_EQ(opacity_at(strokes_from(shown, 0, 45), red, {0, -1.1F * std::sqrt(0.5F)}), 1);
    EXPECT_EQ(opacity_at(strokes_from(shown, 90, 89), red, {-1, 0}), 1);
}

TEST(SeenCanvases, TurnFadeAndHideTheirBacks) {
    Shown shown;
    shown.layers.emplace_back().opacity = 0.5F;
    shown.layers[0].strokes.append(std::vector{ring({0, 0}, 1, black)});
    const Affine placed(turn(radians(90), Vec3::UnitY()) * Eigen::Scaling(2.0F));
    shown.look.one_sided = true;
    EXPECT_EQ(seen_by(shown, placed, camera_at(10)).layers[0].opacity, 0.5);
    EXPECT_EQ(seen_by(shown, placed, camera_at(10)).layers[0].strokes, shown.layers[0].strokes);
    EXPECT_EQ(seen_by(shown, placed, camera_at(-10)).layers[0].opacity, 0);

    shown.look.fade = {.full = radians(20), .gone = radians(60)};
    EXPECT_NEAR(seen_by(shown, placed, camera_at(130)).opacity, 0.5, 1e-4);

    const Camera camera = camera_at(-30, 40);
    shown.look.billboard = Billboard::full;
    EXPECT_TRUE(seen_by(shown, placed, camera)
                    .world_from_canvas.linear()
                    .isApprox(2 * camera.world_from_view().linear(), 1e-5F));
    shown.look.billboard = Billboard::upright;
    EXPECT_TRUE(seen_by(shown, placed, camera)
                    .world_from_canvas.linear()
                    .isApprox(2 * turn(radians(-30), Vec3::UnitY()).matrix(), 1e-5F));
    EXPECT_TRUE(seen_by(shown, placed, camera_at(0, 90)).world_from_canvas.matrix().allFinite());
}

TEST(ShownBounds, HoldTheStrokesWithTheirWidthsAndASheetThatShows) {
    Shown shown;
    shown.layers.emplace_back();
    EXPECT_TRUE(shown_bounds(shown).isEmpty());
    shown.layers[0].strokes.append(std::vector{ring({3, 0}, 1, black)});
    EXPECT_TRUE(shown_bounds(shown).isApprox(Box(Vec3(1.995F, -1.005F, 0), Vec3(4.005F, 1.005F, 0))));
    shown.look.paper.w() = 1;
    EXPECT_EQ(shown_bounds(shown).min().x(), -1);
}

}  // namespace
}  // namespace toile::sketch
