#include <gmock/gmock.h>

#include <random>

#include "support/coverage.h"
#include "support/files.h"
#include "support/hands.h"
#include "support/tubes.h"

namespace toile::sketch {
namespace {

using testing::area_of;
using testing::Coverage;
using testing::covers;
using testing::error_of;
using ::testing::HasSubstr;
using testing::millimetre_view;
using testing::penned;
using testing::pixel_at;
using testing::sampled;
using testing::strips_of;

Vec2 looping(float share) {
    return {0.6F * share - 0.3F + 0.08F * std::cos(25 * share), 0.1F * std::sin(25 * share)};
}

Support cube() {
    const Mesh mesh = testing::prisms({{{0.5F, -0.5F}, {0.5F, 0.5F}, {-0.5F, 0.5F}, {-0.5F, -0.5F}}});
    return {.facets = std::make_shared<const Facets>(mesh)};
}

bool is_sound(const Strips& strips) {
    return std::ranges::all_of(strips.vertices,
                               [](const StripVertex& one) { return one.position.allFinite() && one.uv.allFinite(); }) &&
           std::ranges::all_of(strips.triangles,
                               [&](const Triangle& one) { return std::ranges::max(one) < strips.vertices.size(); });
}

TEST(WetStrokes, KeepEverySampleWithTheWidthAndOpacityOfItsPressure) {
    for (const float stabiliser : {0.0F, 6.0F, 30.0F}) {
        for (const float step : {0.1F, 3.0F}) {
            WetStroke wet({.width = 0.02F, .thinning = 0.5F, .lightening = 0.25F, .stabiliser = stabiliser}, {});
            const auto pressure = [](int index) { return static_cast<float>(index * 7 % 11) / 10; };
            for (int index = 0; index < 1000; ++index) {
                wet.add({.pixel = {step * index, 500}, .pressure = pressure(index), .seconds = 1e6 + 0.005 * index},
                        millimetre_view());
            }
            const Stroke stroke = wet.finished();
            ASSERT_EQ(stroke.points.size(), 1000) << stabiliser << " " << step;
            for (int index = 0; index < 1000; ++index) {
                const Point& point = stroke.points[index];
                ASSERT_NEAR((point.spot.at - Vec3(step * index / 1000 - 0.5F, 0, 0)).norm(), 0, 1e-5);
                ASSERT_NEAR(point.width, 0.01F + 0.01F * pressure(index), 1e-7);
                ASSERT_NEAR(point.opacity, 0.75F + 0.25F * pressure(index), 1e-6);
                ASSERT_NEAR(point.time, 0.005 * index, 1e-5);
            }
        }
    }
}

TEST(WetStrokes, APenThatLiesFlatShadesAndOneHeldAtEaseDoesNot) {
    const auto width_at = [](const Vec2& tilt) {
        WetStroke wet({.width = 0.01F, .tilting = 2}, {});
        wet.add({.pixel = {500, 500}, .tilt = tilt}, millimetre_view());
        return wet.finished().points.at(0).width;
    };
    EXPECT_FLOAT_EQ(width_at({0, 0}), 0.01F);
    EXPECT_LT(width_at({radians(20), 0}), 0.011F);
    EXPECT_FLOAT_EQ(width_at({radians(50), radians(-50)}), 0.03F);
}

TEST(WetStrokes, ATapLeavesADotOfItsGreatestPressure) {
    WetStroke wet({.width = 0.02F, .taper = 3, .stabiliser = 6}, {});
    for (const float pressure : {0.1F, 0.5F, 0.2F, 0.0F}) {
        wet.add({.pixel = {500, 500}, .pressure = pressure}, millimetre_view());
    }
    EXPECT_EQ(wet.finished().points.size(), 1);
    EXPECT_NEAR(area_of(strips_of(wet.finished())), pi * 0.005 * 0.005, 1e-6);
    EXPECT_NEAR(area_of(wet.strips()), pi * 0.005 * 0.005, 1e-6);
}

TEST(WetStrokes, TaperToBothTipsEvenFromTwoSamples) {
    const Strips strips = strips_of(penned({{-0.2F, 0}, {0.2F, 0}}, {.width = 0.02F, .thinning = 0, .taper = 4}));
    for (const float side : {-1.0F, 1.0F}) {
        EXPECT_TRUE(covers(strips, {side * 0.199F, 0}) && covers(strips, {side * 0.12F, 0.0099F}));
        EXPECT_FALSE(covers(strips, {side * 0.201F, 0}) || covers(strips, {side * 0.19F, 0.003F}));
    }
}

TEST(WetStrokes, AStabiliserCalmsAShakingHandAndStillReachesThePen) {
    const std::vector<Vec2> shaky =
        sampled(401, [](float x) { return Vec2(0.4F * x, 0.002F * std::sin(40 * pi * x)); });
    const Stroke stroke = penned(shaky, {.stabiliser = 30});
    for (const Point& point : stroke.points) {
        EXPECT_LT(std::abs(point.spot.at.y()), 0.0002F);
    }
    EXPECT_NEAR(stroke.points.front().spot.at.x(), 0, 1e-6);
    EXPECT_NEAR(stroke.points.back().spot.at.x(), 0.4, 1e-6);
}

TEST(WetStrokes, AStabiliserKeepsACorner) {
    const std::vector<Vec2> vee =
        sampled(201, [](float x) { return Vec2(0.2F * x - 0.1F, std::abs(0.4F * x - 0.2F)); });
    const Stroke stroke = penned(vee, {.stabiliser = 20});
    for (const Point& point : stroke.points) {
        EXPECT_NEAR(point.spot.at.y(), 2 * std::abs(point.spot.at.x()), 1e-4);
    }
}

TEST(WetStrokes, LookTheSameWetAsTheirPointsDoDry) {
    for (const Medium medium : {Medium::ink, Medium::pencil, Medium::marker, Medium::watercolour, Medium::textured}) {
        for (const int count : {40, 3000}) {
            WetStroke wet(brush_of(medium), {});
            int index = 0;
            for (const Vec2& place : sampled(count, looping)) {
                wet.add({.pixel = pixel_at(place), .pressure = 0.6F + 0.4F * std::sin(30 * place.x())},
                        millimetre_view());
                if (++index % (count / 4) == 0) {
                    Coverage shown(1, 400);
                    Coverage dry(1, 400);
                    shown.add(wet.strips());
                    dry.add(strips_of(Stroke(wet.stroke())));
                    EXPECT_LT(dry.change_to(shown), 0.005) << static_cast<int>(medium) << " " << count;
                    EXPECT_TRUE(wet.strips().strips[0].overlaps || std::ranges::max(shown.counts()) == 1);
                }
            }
            EXPECT_EQ(wet.finished().head.style.medium, medium);
        }
    }
}

TEST(WetStrokes, SamplesThatAreNoNumbersOrFarAwayDoNoHarm) {
    const float nan = std::nanf("");
    const std::array odd{nan, std::numeric_limits<float>::infinity(), -1e30F, 1e7F, -3.0F, 0.0F};
    const View view{{.eye = {1, 1.5F, 3}, .target = {0, 0.5F, 0}}, {400, 400}};
    std::mt19937 random(1);
    const auto number = [&](float most) {
        return random() % 12 == 0 ? odd[random() % odd.size()] : most * static_cast<float>(random() % 100) / 100;
    };
    for (const Support& support : {Support(), cube()}) {
        WetStroke wet(brush_of(Medium::pencil), support);
        for (int index = 0; index < 300; ++index) {
            wet.add({{number(400), number(400)}, number(1), {number(1), number(1)}, number(10)}, view);
        }
        EXPECT_TRUE(is_sound(wet.strips()));
        EXPECT_EQ(error_of([&] { validate(wet.finished().view()); }), "");
        EXPECT_TRUE(is_sound(strips_of(wet.finished(), support.facets.get())));
    }
}

TEST(WetStrokes, ACanvasSeenEdgeOnTakesNothing) {
    WetStroke wet(brush_of(Medium::ink), {});
    const View view{{.eye = {3, 0, 0}, .target = {0, 0, 0}}, {400, 400}};
    for (int x = 150; x < 250; ++x) {
        wet.add({.pixel = Vec2(x, x)}, view);
    }
    EXPECT_TRUE(wet.finished().points.empty());
    EXPECT_TRUE(wet.strips().triangles.empty());
}

TEST(WetStrokes, BreakWhereThePenGoesOverTheHorizon) {
    WetStroke wet(brush_of(Medium::ink), {});
    const View view{{.eye = {0, 0, 1}, .target = {0, 5, 1}, .up = Vec3::UnitZ()}, {400, 400}};
    for (int x = 0; x <= 400; ++x) {
        wet.add({.pixel = Vec2(x, 100 + 1.5F * std::abs(x - 200))}, view);
    }
    const Stroke stroke = wet.finished();
    EXPECT_EQ(std::ranges::count(stroke.points, 1, &Point::begins), 1);
    for (const StripVertex& vertex : strips_of(stroke).vertices) {
        EXPECT_LT(vertex.position.norm(), 51);
    }
}

TEST(WetStrokes, MakeACurveInSpaceWhenTheCanvasMoves) {
    WetStroke wet({.stabiliser = 6}, {});
    for (int step = 0; step <= 100; ++step) {
        wet.move_canvas(Affine(Eigen::Translation3f(0, 0, -0.01F * std::max(step - 50, 0))));
        wet.add({.pixel = Vec2(400 + 2 * std::min(step, 50), 500)}, millimetre_view());
    }
    const Stroke stroke = wet.finished();
    EXPECT_NEAR((stroke.points.front().spot.at - Vec3(-0.1F, 0, 0)).norm(), 0, 1e-6);
    EXPECT_NEAR((stroke.points.back().spot.at - Vec3(0, 0, -0.5F)).norm(), 0, 1e-6);
    EXPECT_NEAR(
        std::ranges::min(wet.strips().vertices, {}, [](const auto& one) { return one.position.z(); }).position.z(),
        -0.505, 1e-4);
}

TEST(WetStrokes, GoOverACubeFromRimToRimAndLieOnIt) {
    const Support support = cube();
    const View view{{.eye = {3, 2, 3}, .target = {0, 0.5F, 0}}, {400, 400}};
    WetStroke wet(brush_of(Medium::ink), support);
    for (int x = 0; x <= 400; x += 3) {
        wet.add({.pixel = Vec2(x, 220)}, view);
    }
    const Stroke stroke = wet.finished();
    EXPECT_EQ(std::ranges::count(stroke.points, 1, &Point::begins), 0);
    EXPECT_NEAR(support.facets->position(stroke.points.front().spot).x(), -0.5, 0.005);
    EXPECT_NEAR(support.facets->position(stroke.points.back().spot).z(), -0.5, 0.005);
    EXPECT_EQ(wet.strips().spots.size(), wet.strips().vertices.size());
    EXPECT_FALSE(wet.strips().triangles.empty());
    for (const StripVertex& vertex : wet.strips().vertices) {
        EXPECT_NEAR((vertex.position - Vec3(0, 0.5F, 0)).cwiseAbs().maxCoeff(), 0.5, 1e-5);
    }
}

TEST(WetStrokes, StopTakingSamplesBeforeTheyAreTooLongToStore) {
    WetStroke wet({.taper = 3}, {});
    for (const Vec2& place : testing::arc(0.4F, 0, 200, max_stroke_points + 10)) {
        wet.add({.pixel = pixel_at(place)}, millimetre_view());
    }
    EXPECT_TRUE(wet.full());
    EXPECT_GT(wet.finished().points.size(), 0.98 * max_stroke_points);
    EXPECT_LE(wet.finished().points.size(), max_stroke_points);
}

const std::vector<Vec3> diamond{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}};

TEST(TracedStrokes, FourPointsMakeACircleOrASquare) {
    const Stroke circle = traced(diamond, {}, {.taper = 3}, {.closed = true});
    for (const Point& point : circle.points) {
        EXPECT_NEAR(point.spot.at.norm(), 1, 1e-3);
        EXPECT_EQ(point.width, 0.01F);
    }
    EXPECT_TRUE(std::ranges::is_sorted(circle.points, {}, &Point::time) && circle.points.back().time > 0);
    EXPECT_NEAR(area_of(strips_of(traced(diamond, {}, {}, {.filled = true}))), pi, 0.01);
    EXPECT_NEAR(area_of(strips_of(traced(diamond, {}, {}, {.smooth = false, .filled = true}))), 2, 1e-6);
}

TEST(TracedStrokes, StraightLinesStayStraightThroughGentleCorners) {
    std::vector<Vec3> points;
    for (const Vec2& corner : testing::arc(1, 0, pi, 7)) {
        points.emplace_back(corner.x(), corner.y(), 0);
    }
    const Strips strips = strips_of(traced(points, {}, {.taper = 3}, {.smooth = false}));
    for (int side = 0; side < 6; ++side) {
        EXPECT_TRUE(covers(strips, (points[side] + points[side + 1]).head<2>() / 2)) << side;
    }
}

TEST(TracedStrokes, APointGivenTwiceIsACorner) {
    const Stroke stroke = traced(std::vector<Vec3>{{-1, 0, 0}, {0, 0.3F, 0}, {0, 0.3F, 0}, {1, 0, 0}}, {}, {});
    for (const StripVertex& vertex : strips_of(stroke).vertices) {
        EXPECT_NEAR(vertex.position.y(), 0.3F * (1 - std::abs(vertex.position.x())), 0.0055F);
    }
}

TEST(TracedStrokes, TakeAPressureForEachPointOrOneForAll) {
    const Stroke each = traced(diamond, std::array{0.2F, 1.0F, 1.0F, 0.7F}, {.width = 0.1F});
    EXPECT_NEAR(each.points.front().width, 0.02F, 1e-7);
    EXPECT_NEAR(each.points.back().width, 0.07F, 1e-7);
    EXPECT_NEAR(traced(diamond, std::array{0.5F}, {.width = 0.1F}).points.back().width, 0.05F, 1e-7);
}

TEST(TracedStrokes, GoRoundTheEdgeOfACube) {
    const Support support = cube();
    const Stroke stroke = traced(std::vector<Vec3>{{0, 0.3F, 0.6F}, {0.6F, 0.3F, 0}}, {}, {}, {}, support.facets.get());
    EXPECT_TRUE(std::ranges::any_of(stroke.points, [&](const Point& point) {
        return (support.facets->position(point.spot) - Vec3(0.5F, 0.3F, 0.5F)).norm() < 1e-4F;
    }));
}

TEST(TracedStrokes, SayWhatIsWrong) {
    const auto error = [](const std::vector<Vec3>& points, const std::vector<float>& pressures, const Tracing& how) {
        return error_of([&] { (void)traced(points, pressures, {}, how); });
    };
    EXPECT_THAT(error({}, {}, {}), HasSubstr("from 1 to 100000 points"));
    EXPECT_THAT(error(diamond, {1, 1}, {}), HasSubstr("2 pressures for 4 points"));
    EXPECT_THAT(error(diamond, {1.5F}, {}), HasSubstr("from 0 to 1"));
    EXPECT_THAT(error({{std::nanf(""), 0, 0}}, {}, {}), HasSubstr("no number"));
    EXPECT_THAT(error({{0, 0, 0}, {1, 1, 0}, {2, 2, 0}}, {}, {.filled = true}), HasSubstr("not in one line"));
    EXPECT_THAT(error({{0, 0, 0}}, {}, {.filled = true}), HasSubstr("three points"));

    std::vector<Vec3> star;
    for (const Vec2& corner : testing::arc(1, 0, 50'000, 20'000)) {
        star.emplace_back(corner.x(), corner.y(), 0);
    }
    EXPECT_THAT(error(star, {}, {.smooth = false, .filled = true}), HasSubstr("crosses itself more than"));
}

}  // namespace
}  // namespace toile::sketch
