#include <gmock/gmock.h>

#include <random>

#include "support/coverage.h"
#include "support/files.h"
#include "support/hands.h"
#include "toile/sketch/regions.h"

namespace toile::sketch {
namespace {

using testing::arc;
using testing::area_of;
using testing::Coverage;
using testing::covers;
using testing::error_of;
using ::testing::HasSubstr;
using testing::line_of;
using testing::strips_of;
using testing::views_of;

Strips fill(const std::vector<Stroke>& strokes, const Vec2& point, float gap = 0) {
    return strips_of(filled(views_of(strokes), point, gap, {}));
}

std::string fill_error(const std::vector<Stroke>& strokes, const Vec2& point, float gap = 0) {
    return error_of([&] { (void)fill(strokes, point, gap); });
}

/// Four lines that cross at the corners of a square from 0 to 1.
std::vector<Stroke> crossed_square() {
    return {line_of({{-0.2F, 0}, {1.2F, 0}}, 0.01F), line_of({{-0.2F, 1}, {1.2F, 1}}, 0.01F),
            line_of({{0, -0.2F}, {0, 1.2F}}, 0.01F), line_of({{1, -0.2F}, {1, 1.2F}}, 0.01F)};
}

TEST(Outlines, OfARingAreOneLoopEachWay) {
    const Strips strips = strips_of(line_of(arc(1, 0, 7, 200), 0.2F));
    std::vector<double> areas;
    for (const std::vector<Vec2>& loop : outline_of(strips, strips.strips[0])) {
        double& area = areas.emplace_back();
        for (std::size_t corner = 0; corner < loop.size(); ++corner) {
            const Vec2& next = loop[(corner + 1) % loop.size()];
            area += (loop[corner].x() * next.y() - loop[corner].y() * next.x()) / 2;
        }
    }
    std::ranges::sort(areas);
    ASSERT_EQ(areas.size(), 2);
    EXPECT_NEAR(areas[0], -pi * 0.9 * 0.9, 0.005);
    EXPECT_NEAR(areas[1], pi * 1.1 * 1.1, 0.005);
}

TEST(Merging, CutsAScribblesTrianglesTenfoldAndChangesUnderAHundredthOfItsPixels) {
    const std::vector<Stroke> both = testing::scribble();
    for (const std::vector<Stroke>& strokes : {both, std::vector{both[0]}, std::vector{both[1]}}) {
        Coverage before(0.4F, 800);
        std::size_t triangles = 0;
        for (const Stroke& stroke : strokes) {
            before.add(strips_of(stroke));
            triangles += strips_of(stroke).triangles.size();
        }
        const Strips region = strips_of(merged(views_of(strokes)));
        Coverage after(0.4F, 800);
        after.add(region);

        EXPECT_LE(10 * region.triangles.size(), triangles);
        EXPECT_LT(before.change_to(after), 0.01);
        EXPECT_EQ(std::ranges::max(after.counts()), 1);
    }
}

TEST(Merging, KeepsHolesAndIslandsAndTakesTheUppermostStyle) {
    std::vector<Stroke> strokes{line_of(arc(1, 0, 7), 0.2F), line_of({{0, 0}}, 0.2F)};
    strokes[1].head.style.colour = {1, 0, 0};
    const Stroke region = merged(views_of(strokes));
    const Strips strips = strips_of(region);

    EXPECT_EQ(region.head.form, Form::region);
    EXPECT_EQ(region.head.style.colour, Vec3(1, 0, 0));
    EXPECT_NEAR(area_of(strips), 0.41 * pi, 0.0041 * pi);
    EXPECT_TRUE(covers(strips, {0, 0}));
    EXPECT_FALSE(covers(strips, {0.5F, 0}));
    EXPECT_NEAR(area_of(strips_of(merged(views_of({region, line_of({{0, 0}}, 2)})))), 1.21 * pi, 0.0121 * pi);
}

TEST(Merging, KeepsAThinLineWholeBesideABlot) {
    const std::vector<Vec2> hair = testing::sampled(200, [](float x) { return Vec2(x, 0.05F * std::sin(12 * x)); });
    const Strips strips = strips_of(merged(views_of({line_of({{0, 0}}, 0.6F), line_of(hair, 0.002F)})));
    EXPECT_EQ(std::ranges::count_if(hair, [&](const Vec2& place) { return !covers(strips, place); }), 0);
}

TEST(Merging, RefusesWhatHasNoAreaOnThePlane) {
    Stroke lifted = line_of({{0, 0}, {1, 0}}, 0.1F);
    lifted.points[1].spot.at.z() = 1;
    const auto error = [](const std::vector<Stroke>& strokes) {
        return error_of([&] { (void)merged(views_of(strokes)); });
    };
    EXPECT_THAT(error({}), HasSubstr("cover nothing"));
    EXPECT_THAT(error({line_of({{0, 0}, {1, 0}}, 0)}), HasSubstr("cover nothing"));
    EXPECT_THAT(error({lifted}), HasSubstr("leaves the plane"));
}

TEST(Filling, ReachesTheCentreLinesAndEveryCorner) {
    for (const float gap : {0.0F, 0.02F, 0.3F}) {
        const Strips strips = fill(crossed_square(), {0.3F, 0.6F}, gap);
        EXPECT_NEAR(area_of(strips), 1, 1e-4) << gap;
        EXPECT_EQ(strips.triangles.size(), 2) << gap;
    }
    const Stroke spike = line_of({{0, 0}, {1, 0.05F}, {0, 0.1F}, {0, 0}}, 0.005F);
    EXPECT_NEAR(area_of(fill({spike}, {0.2F, 0.05F}, 0.03F)), 0.05, 1e-4);
}

TEST(Filling, LeavesIslandsAndGoesUnderLooseLines) {
    const Strips strips = fill(
        {line_of(arc(1, 0, 7), 0.02F), line_of(arc(0.3F, 0, 7), 0.02F), line_of({{0.6F, -0.2F}, {0.6F, 0.2F}}, 0.02F)},
        {-0.6F, 0});
    EXPECT_NEAR(area_of(strips), 0.91 * pi, 0.01);
    EXPECT_FALSE(covers(strips, {0, 0}));
}

TEST(Filling, ShutsAGapOnlyIfItIsNarrowerThanAsked) {
    // The ink's ends are 0.08 apart.
    const std::vector ring{line_of(arc(1, 0.05F, 2 * pi - 0.05F), 0.02F)};
    EXPECT_NEAR(area_of(fill(ring, {0, 0}, 0.09F)), pi, 0.01);
    EXPECT_THAT(fill_error(ring, {0, 0}, 0.07F), HasSubstr("is open"));

    std::vector<Stroke> rooms = crossed_square();
    rooms.push_back(line_of({{0.5F, 0}, {0.5F, 0.95F}}, 0.01F));
    EXPECT_NEAR(area_of(fill(rooms, {0.2F, 0.5F}, 0.05F)), 0.5, 0.002);
    EXPECT_NEAR(area_of(fill(rooms, {0.2F, 0.5F}, 0.03F)), 1, 0.002);
}

TEST(Filling, InkThatTouchesIsShutWithNoGapAskedFor) {
    EXPECT_NEAR(area_of(fill({line_of(arc(1, 0.04F, 2 * pi - 0.04F), 0.1F)}, {0, 0})), pi, 0.02);
}

TEST(Filling, AShapeSmallerThanTheGapIsFilledWhenClicked) {
    EXPECT_NEAR(area_of(fill({line_of(arc(0.01F, 0, 7), 0.002F)}, {0, 0}, 0.05F)), pi * 1e-4, 3e-6);
}

TEST(Filling, AnEarlierFillIsAWall) {
    std::vector<Stroke> strokes = crossed_square();
    strokes.push_back(line_of({{-0.1F, -0.1F}, {1.1F, 1.1F}}, 0.01F));
    strokes.back() = filled(views_of(strokes), {0.8F, 0.2F}, 0, {});
    EXPECT_NEAR(area_of(fill(strokes, {0.2F, 0.8F})), 0.5, 1e-3);
}

TEST(Filling, ColoursEveryCellOfAStarOverAndOverThoughItsWallsNearlyCoincide) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 20; ++trial) {
        const float start = static_cast<float>(random() % 1000) / 100;
        const std::vector<Vec2> tips = arc(0.3F, start, start + 4 * pi, 6);
        std::vector<Stroke> strokes;
        strokes.reserve(17);
        for (int side = 0; side < 5; ++side) {
            const auto along = [&](float share) { return Vec2(tips[side] + share * (tips[side + 1] - tips[side])); };
            strokes.push_back(line_of(testing::sampled(40, along), 0.005F));
        }
        // A regular pentagram has 1.1226 times the square of its radius.
        double area = 0;
        for (int cell = 0; cell < 12; ++cell) {
            const Vec2 point = cell % 6 < 5 ? Vec2(0.6F * tips[cell % 6]) : Vec2::Zero();
            strokes.push_back(filled(views_of(strokes), point, 0.01F, {}));
            area += area_of(strips_of(strokes.back()));
        }
        EXPECT_NEAR(area, 2 * 1.1226 * 0.09, 1e-3) << trial;
    }
}

TEST(Filling, FindsItsWallsAmongManyStrokesFarAway) {
    std::vector<Stroke> strokes = crossed_square();
    for (int index = 0; index < 3000; ++index) {
        strokes.push_back(line_of(arc(0.1F, 0, 7), 0.01F));
        for (Point& point : strokes.back().points) {
            point.spot.at.x() += 2 + 0.3F * index;
        }
    }
    std::ranges::reverse(strokes);
    EXPECT_NEAR(area_of(fill(strokes, {0.5F, 0.5F})), 1, 1e-3);
}

TEST(Filling, SaysWhyItCannot) {
    EXPECT_THAT(fill_error({}, {0, 0}), HasSubstr("is open"));
    EXPECT_THAT(fill_error({line_of({{0, 0}}, 0.1F)}, {0, 0}), HasSubstr("is open"));
    EXPECT_THAT(fill_error({line_of({{0, 0}, {1, 0}}, 0.1F)}, {0.5F, 0}), HasSubstr("is open"));
    EXPECT_THAT(fill_error(crossed_square(), {1.1F, 0.5F}), HasSubstr("is open"));
    EXPECT_THAT(fill_error(crossed_square(), {0.5F, 0.5F}, -1), HasSubstr("gap of 0 or more"));
    EXPECT_THAT(fill_error({line_of(arc(1, 0, 7500, 3000), 0.01F)}, {0, 0}), HasSubstr("too often for a fill"));
}

}  // namespace
}  // namespace toile::sketch
