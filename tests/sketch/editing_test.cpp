#include "toile/sketch/editing.h"

#include <gmock/gmock.h>

#include "support/coverage.h"
#include "support/hands.h"
#include "support/tubes.h"

namespace toile::sketch {
namespace {

using testing::area_of;
using testing::covers;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using testing::line_of;
using testing::millimetre_view;
using testing::pixel_at;
using testing::strips_of;

StrokeList list_of(const std::vector<Stroke>& strokes) {
    StrokeList list;
    list.append(strokes);
    return list;
}

/// From -0.2 to 0.2.
Stroke square(StrokeId id) {
    Stroke region = line_of({{-0.2F, -0.2F}, {0.2F, -0.2F}, {0.2F, 0.2F}, {-0.2F, 0.2F}}, 0, id);
    region.head.form = Form::region;
    return region;
}

Stroke level_line(float y, float width, StrokeId id) {
    return line_of({{-0.3F, y}, {0.3F, y}}, width, id);
}

Sweep sweep_through(std::vector<Vec2> places, float radius) {
    std::ranges::transform(places, places.begin(), pixel_at);
    return {millimetre_view(), places, radius};
}

Strips drawn(const StrokeList& strokes, StrokeId id) {
    return strips_of(Stroke(strokes.find(id).value()));
}

/// A cube with a level line across its front, which is stroke 1, and one across its back.
class OnACube : public ::testing::Test {
protected:
    OnACube() {
        for (const float z : {0.5F, -0.5F}) {
            Stroke stroke = traced(std::vector<Vec3>{{-0.4F, 0.5F, z}, {0.4F, 0.5F, z}}, {}, {}, {}, facets);
            stroke.head.id = z > 0 ? 1 : 2;
            strokes.append({&stroke, 1});
        }
    }

    Support support{.facets = std::make_shared<const Facets>(
                        testing::prisms({{{0.5F, -0.5F}, {0.5F, 0.5F}, {-0.5F, 0.5F}, {-0.5F, -0.5F}}}))};
    const Facets* facets = support.facets.get();
    View view{{.eye = {0, 0.5F, 4}, .target = {0, 0.5F, 0}}, {400, 400}};
    StrokeList strokes;
};

TEST(Clicks, FindTheUppermostStrokeThatShowsThere) {
    const StrokeList strokes = list_of({square(1), level_line(0, 0.04F, 2), line_of({{0.1F, 0}}, 0.01F, 3)});
    const auto at = [&](const Vec2& place) { return stroke_at(strokes, {}, millimetre_view(), pixel_at(place), 3); };
    EXPECT_EQ(at({0.1F, 0.007F}), 3);
    EXPECT_EQ(at({0, 0.022F}), 2);
    EXPECT_EQ(at({0.322F, 0}), 2);
    EXPECT_EQ(at({0.05F, 0.024F}), 1);
    EXPECT_EQ(at({0.25F, 0.024F}), 0);
    EXPECT_EQ(at({std::nanf(""), 0}), 0);
}

TEST(Clicks, FollowATurnedCanvasInAnyCamera) {
    const Support support{.world_from_canvas =
                              Eigen::Translation3f(1, 2, 0) * turn(1, Vec3::UnitY()) * Eigen::Scaling(2.0F)};
    // It runs far behind the eye.
    const StrokeList strokes = list_of({line_of({{-50, 0.1F}, {50, 0.1F}}, 0.002F, 7)});
    for (int kind = 0; kind < 4; ++kind) {
        const View view{{.eye = {0.5F, 3, 4}, .target = {1, 2, 0}, .orthographic = kind % 2 == 1, .mirrored = kind > 1},
                        {}};
        const auto at = [&](const Vec3& place) {
            return stroke_at(strokes, support, view, *view.pixel_of(support.world_from_canvas * place), 2);
        };
        EXPECT_EQ(at({0.3F, 0.1F, 0}), 7) << kind;
        EXPECT_EQ(at({0.3F, 0.12F, 0}), 0) << kind;
    }
}

TEST(Lassos, CatchWhatLiesMoreThanHalfInside) {
    const StrokeList strokes = list_of({square(1), line_of({{-0.2F, 0}, {0.4F, 0}}, 0.01F, 2),
                                        line_of({{-0.1F, 0}}, 0.01F, 3), line_of({{0.3F, 0.1F}}, 0.01F, 4)});
    const auto left_of = [&](float x) {
        const Sweep loop = sweep_through({{-0.45F, -0.3F}, {x, -0.3F}, {x, 0.3F}, {-0.45F, 0.3F}}, 0);
        return strokes_within(strokes, {}, loop.view, loop.path);
    };
    EXPECT_THAT(left_of(-0.02F), ElementsAre(3));
    EXPECT_THAT(left_of(0.02F), ElementsAre(1, 3));
    EXPECT_THAT(left_of(0.12F), ElementsAre(1, 2, 3));
    EXPECT_THAT(left_of(-0.45F), IsEmpty());
    EXPECT_THAT(strokes_within(strokes, {}, millimetre_view(), std::vector(3, Vec2(std::nanf(""), 0))), IsEmpty());
}

TEST(Groups, AreSelectedTogether) {
    std::vector<Stroke> strokes{square(1), square(2), square(3), square(4)};
    strokes[0].head.group = strokes[3].head.group = 9;
    EXPECT_THAT(with_their_groups(list_of(strokes), std::array<StrokeId, 3>{4, 2, 77}), ElementsAre(1, 2, 4));
}

TEST(WholeErasers, TakeWhatTheyTouchBetweenTheirSamplesAndShareTheRest) {
    std::vector<Stroke> lines{level_line(0, 0.01F, 1), level_line(0.1F, 0.1F, 2)};
    for (StrokeId id = 3; id <= 600; ++id) {
        lines.push_back(level_line(0.2F, 0.01F, id));
    }
    const StrokeList before = list_of(lines);
    StrokeList after = before;
    EXPECT_EQ(erase_whole(after, {}, sweep_through({{0, 0.02F}, {0, 0.04F}}, 8)), 0);
    EXPECT_EQ(erase_whole(after, {}, sweep_through({}, 8)), 0);
    EXPECT_TRUE(after == before);
    EXPECT_EQ(erase_whole(after, {}, sweep_through({{0, -0.2F}, {0, 0.045F}}, 8)), 2);
    EXPECT_EQ(after.size(), 598);
    EXPECT_FALSE(after.find(1) || after.find(2));
    EXPECT_EQ(after.chunks.back(), before.chunks.back());
}

TEST(PartErasers, CutALineAtTheirEdgesAndOnlyOnce) {
    StrokeList strokes = list_of({level_line(0, 0.01F, 1), line_of({{0, 0.1F}}, 0.01F, 2)});
    const Sweep sweep = sweep_through({{0, -0.2F}, {0, 0.2F}}, 20);
    EXPECT_EQ(erase_parts(strokes, {}, sweep), 2);

    const Strips left = drawn(strokes, 1);
    for (const float side : {-1.0F, 1.0F}) {
        EXPECT_TRUE(covers(left, {side * 0.0205F, 0}) && covers(left, {side * 0.304F, 0}));
        EXPECT_FALSE(covers(left, {side * 0.0195F, 0}));
    }
    EXPECT_FALSE(strokes.find(2));
    EXPECT_EQ(erase_parts(strokes, {}, sweep), 0);
    EXPECT_EQ(erase_parts(strokes, {}, sweep_through({{-0.4F, 0}, {0.4F, 0}}, 3)), 1);
    EXPECT_EQ(strokes.size(), 0);
}

TEST(PartErasers, LeaveTheRestOfAQuickCurveWhereItWas) {
    StrokeList strokes = list_of({line_of(testing::arc(0.3F, 0, pi, 7), 0.004F)});
    const Strips before = drawn(strokes, 1);
    ASSERT_EQ(erase_parts(strokes, {}, sweep_through({{0, 0}, {0.1F, 0.4F}}, 5)), 1);
    // Within half a pixel. The chords between its points lie ten pixels away.
    for (const StripVertex& vertex : drawn(strokes, 1).vertices) {
        EXPECT_TRUE(covers(before, (vertex.position - vertex.outward / 4).head<2>()));
    }
}

TEST(PartErasers, BiteTheirOwnShapeOutOfARegion) {
    StrokeList strokes = list_of({square(1)});
    const Sweep hole = sweep_through({{0.1F, 0}}, 50);
    EXPECT_EQ(erase_parts(strokes, {}, hole), 1);
    EXPECT_NEAR(area_of(drawn(strokes, 1)), 0.16 - pi * 0.05 * 0.05, 5e-5);
    EXPECT_EQ(erase_parts(strokes, {}, hole), 0);

    EXPECT_EQ(erase_parts(strokes, {}, sweep_through({{-0.1F, -0.4F}, {-0.1F, 0.4F}}, 10)), 1);
    EXPECT_NEAR(area_of(drawn(strokes, 1)), 0.16 - pi * 0.05 * 0.05 - 0.4 * 0.02, 1e-4);
    EXPECT_FALSE(covers(drawn(strokes, 1), {-0.1F, 0.1F}));
    EXPECT_EQ(erase_parts(strokes, {}, sweep_through({{0, 0}}, 400)), 1);
    EXPECT_EQ(strokes.size(), 0);
}

TEST(PartErasers, BiteAFloorOnlyBelowItsHorizon) {
    StrokeList strokes = list_of({transformed(square(1).view(), Affine(Eigen::Scaling(100.0F)), nullptr)});
    const View view{{.eye = {0, 0, 1}, .target = {0, 5, 1}, .up = Vec3::UnitZ()}, {400, 400}};
    EXPECT_EQ(erase_parts(strokes, {}, {view, {{200, 0}, {200, 190}}, 10}), 0);
    EXPECT_EQ(erase_parts(strokes, {}, {view, {{200, 0}, {200, 400}}, 10}), 1);
    const Strips left = drawn(strokes, 1);
    EXPECT_FALSE(covers(left, {0, 10}));
    EXPECT_TRUE(covers(left, {1, 10}) && covers(left, {0, 2}) && covers(left, {0, -10}));
}

TEST_F(OnACube, WhatTheCanvasHidesIsNeitherChosenNorErased) {
    EXPECT_EQ(stroke_at(strokes, support, view, {200, 200}, 3), 1);
    EXPECT_THAT(strokes_within(strokes, support, view, std::vector<Vec2>{{0, 0}, {400, 0}, {400, 400}, {0, 400}}),
                ElementsAre(1));
    const Sweep sweep{view, {{230, 100}, {230, 300}}, 10};
    StrokeList cut = strokes;
    EXPECT_EQ(erase_parts(cut, support, sweep), 1);
    EXPECT_EQ(std::ranges::count(cut.find(1)->points, 1, &Point::begins), 1);
    for (const StripVertex& vertex : strips_of(Stroke(*cut.find(1)), facets).vertices) {
        EXPECT_GT(std::abs(view.pixel_of(vertex.position)->x() - 230), 9.9F);
    }
    EXPECT_EQ(erase_whole(strokes, support, sweep), 1);
    EXPECT_TRUE(strokes.find(2));
}

TEST_F(OnACube, AStrokeThatIsMovedToAndFroStaysOnItAndGainsNoPoints) {
    Stroke stroke(*strokes.find(1));
    const std::size_t count = stroke.points.size();
    for (int move = 0; move < 20; ++move) {
        stroke = transformed(stroke.view(), Affine(Eigen::Translation3f(0, move % 2 == 0 ? 0.2F : -0.19F, 0)), facets);
    }
    EXPECT_EQ(stroke.points.size(), count);
    for (const Point& point : stroke.points) {
        EXPECT_NEAR((facets->position(point.spot).tail<2>() - Vec2(0.6F, 0.5F)).norm(), 0, 1e-4);
    }
}

TEST(Transforms, MoveTurnAndScaleAStrokeWithItsWidth) {
    const Affine change = Eigen::Translation3f(1, 0, 0) * turn(pi / 2, Vec3::UnitZ()) * Eigen::Scaling(2.0F);
    const Stroke moved = transformed(level_line(0.1F, 0.01F, 5).view(), change, nullptr);
    EXPECT_EQ(moved.head.id, 5);
    EXPECT_NEAR((moved.points[1].spot.at - Vec3(0.8F, 0.6F, 0)).norm(), 0, 1e-6);
    EXPECT_NEAR(moved.points[1].width, 0.02F, 1e-7);
}

TEST(Transforms, AMirroredRegionStillFacesTheFront) {
    const Stroke mirrored = transformed(square(1).view(), Affine(Eigen::Scaling(-1.0F, 1.0F, 1.0F)), nullptr);
    EXPECT_NEAR(area_of(strips_of(mirrored)), 0.16, 1e-6);
}

TEST(Transforms, ASquashedZigzagKeepsItsCorners) {
    const Stroke zigzag = line_of({{0, 0}, {1, 1}, {2, 0}, {3, 1}, {4, 0}}, 0.01F);
    const Strips strips = strips_of(transformed(zigzag.view(), Affine(Eigen::Scaling(1.0F, 0.3F, 1.0F)), nullptr));
    EXPECT_TRUE(covers(strips, {1.25F, 0.225F}) && covers(strips, {2.25F, 0.075F}));
}

}  // namespace
}  // namespace toile::sketch
