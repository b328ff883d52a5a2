#include <gmock/gmock.h>

#include "support/files.h"
#include "surfaces.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/sketch/stretch.h"

namespace toile::sketch::surfaces {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

TEST(Lines, CrossAnEdgeWhereTheirPathIsShortest) {
    const Support box = support_of(cube());
    const Stroke stroke = line_through(*box.facets, {{0.2F, 0.1F, 0.5F}, {0.5F, 0.5F, 0.4F}});
    // Unfolded, it goes 0.3 to the edge and 0.1 beyond, while it rises by 0.4.
    EXPECT_NEAR(length_of(stroke, box), std::hypot(0.4F, 0.4F), 1e-5);
    EXPECT_TRUE(std::ranges::any_of(stroke.points, [&](const Point& point) {
        return (box.facets->position(point.spot) - Vec3(0.5F, 0.4F, 0.5F)).norm() < 1e-5F;
    }));
}

TEST(Lines, TakeTheGreatCircleOverManySmallFacets) {
    const Support globe = support_of(ball());
    const Vec3 centre(0, 0.5F, 0);
    const Vec3 from = Vec3(0.3F, 0.5F, 1).normalized();
    const Vec3 to = Vec3(1, -0.2F, 0.6F).normalized();
    const Stroke stroke = line_through(*globe.facets, {centre + from / 2, centre + to / 2});
    EXPECT_EQ(run_count(stroke), 1);
    EXPECT_NEAR(length_of(stroke, globe), std::acos(from.dot(to)) / 2, 3e-4);
    const TriangleTree surface(globe.facets->positions(), globe.facets->triangles());
    for_each_stretch(stroke, globe,
                     [&](const Vec3& a, const Vec3& b) { EXPECT_LT(surface.nearest((a + b) / 2)->distance, 1e-6); });
}

TEST(Lines, BreakBetweenFacetsThatDoNotTouchAndBeforeGoingRoundTheBack) {
    const Support posts =
        support_of(testing::prisms({testing::circle(0.1F, -0.15F, 24), testing::circle(0.1F, 0.15F, 24)}));
    EXPECT_EQ(run_count(line_through(*posts.facets, {{-0.1F, 0.5F, 0.1F}, {0.1F, 0.5F, 0.1F}})), 2);
    EXPECT_EQ(run_count(line_through(Facets(cube()), {{0.45F, 0.5F, 0.5F}, {0.45F, 0.5F, -0.5F}})), 2);

    // A pen that jumps the gap in one sample draws up to each rim.
    const View view{{.eye = {0, 0.5F, 3}, .target = {0, 0.5F, 0}, .orthographic = true}};
    const Stroke stroke =
        pen_line(posts, view, *view.pixel_of({-0.15F, 0.5F, 0}), *view.pixel_of({0.16F, 0.5F, 0}), 1, 0.01F);
    EXPECT_EQ(run_count(stroke), 2);
    float across = 0;
    for_each_stretch(stroke, posts, [&](const Vec3& a, const Vec3& b) { across += b.x() - a.x(); });
    EXPECT_NEAR(across, 0.21, 0.002);
}

TEST(Lines, OfAPenDoNotRunDownTheHiddenSideOfAStep) {
    const Support step = support_of(grid(3, [](float u, float v) {
        return Vec3(u - 0.5F, v < 0.5F ? 0.1F : 0, v < 0.2F ? 0.5F : v < 0.8F ? 0 : -1);
    }));
    const View view{{.eye = {0, 2, 2}, .target = {0, 0, 0}}};
    const Stroke stroke =
        pen_line(step, view, *view.pixel_of({0, 0.1F, 0.2F}), *view.pixel_of({0, 0, -0.4F}), 7, 0.01F);
    EXPECT_EQ(run_count(stroke), 2);
    for_each_stretch(stroke, step, [](const Vec3& a, const Vec3& b) { EXPECT_NEAR(a.y(), b.y(), 1e-5); });
}

TEST(Planes, TakeNoPointEdgeOnOrBehindTheEye) {
    const Support floor{Affine(turn(-pi / 2, Vec3::UnitX()))};
    const View level{{.eye = {0, 1, 4}, .target = {0, 1, 0}}};
    EXPECT_FALSE(spot_under(floor, level, {640, 100}));
    EXPECT_FALSE(spot_under(floor, level, {640, 361}));
    EXPECT_LT((spot_under(floor, level, *level.pixel_of({0.3F, 0, -2}))->at - Vec3(0.3F, 2, 0)).norm(), 1e-4);
    EXPECT_FALSE(spot_under(floor, {{.eye = {0, 0, 4}, .target = {0, 0, 0}}}, {640, 600}));
}

/// How far, in pixels, any part of one line is from the other.
float farthest_on_screen(const Stroke& a, const Support& on_a, const Stroke& b, const Support& on_b, const View& view) {
    const auto seen = [&](const Vec3& point) { return Vec3(view.pixel_of(point)->homogeneous()); };
    std::vector<std::array<Vec3, 2>> others;
    for_each_stretch(b, on_b, [&](const Vec3& from, const Vec3& to) { others.push_back({seen(from), seen(to)}); });
    float farthest = 0;
    for_each_stretch(a, on_a, [&](const Vec3& from, const Vec3& to) {
        for (const float share : {0.0F, 0.3F, 0.6F, 1.0F}) {
            const Vec3 pixel = seen(from + share * (to - from));
            float least = 1e9;
            for (const auto& [p, q] : others) {
                least = std::min(least, (p + nearest_along(p, q, pixel) * (q - p) - pixel).norm());
            }
            farthest = std::max(farthest, least);
        }
    });
    return farthest;
}

TEST(Transfers, MoveAStrokeByUnderHalfAPixelBetweenAnyTwoCanvases) {
    std::vector<Support> canvases{{},
                                  {Affine(Eigen::Translation3f(0, 0.5F, -1) * turn(1.1F, Vec3(1, 2, 0).normalized()) *
                                          Eigen::Scaling(2.0F, 0.7F, 1.0F))},
                                  support_of(loose(cube())),
                                  support_of(ball())};
    canvases[3].world_from_canvas = Eigen::Translation3f(0, -0.25F, 0) * Eigen::Scaling(1.5F);
    for (const bool orthographic : {false, true}) {
        const View view{
            {.eye = {2, 2.2F, 2.6F}, .target = {0, 0.5F, 0}, .orthographic = orthographic, .mirrored = orthographic}};
        for (const Support& from : canvases) {
            Stroke stroke = pen_line(from, view, {540, 420}, {750, 400}, 1, 0.01F);
            extend_line(stroke.points, {.spot = *spot_under(from, view, {620, 230}), .width = 0.01F}, from, view);
            for (const Support& to : canvases) {
                SCOPED_TRACE(::testing::Message() << &from - canvases.data() << " to " << &to - canvases.data());
                const Stroke moved = transferred(stroke.view(), from, to, view);
                ASSERT_EQ(run_count(moved), 1);
                EXPECT_LT(farthest_on_screen(stroke, from, moved, to, view), 0.2);
                EXPECT_LT(farthest_on_screen(moved, to, stroke, from, view), 0.2);
            }
        }
    }
}

TEST(Transfers, KeepTheWidthOnScreenWhicheverWayALineGoes) {
    const View view{{.eye = {0, 0, 4}, .target = {0, 0, 0}}};
    const Support slanted{Affine(Eigen::Translation3f(0, 0, -4) * turn(radians(60), Vec3::UnitY()))};
    Stroke corner;
    for (const Vec3& place : {Vec3(-0.5F, 0, 0), Vec3(0, 0, 0), Vec3(0, 0.5F, 0)}) {
        corner.points.push_back({.spot = {place}, .width = 0.01F});
    }
    const Stroke moved = transferred(corner.view(), {}, slanted, view);
    // The upright side is twice as far and half as wide to the eye. The level one is only farther.
    EXPECT_NEAR(moved.points.back().width, 0.04, 1e-4);
    EXPECT_NEAR(moved.points.end()[-2].width, 0.04, 1e-4);
    EXPECT_NEAR(moved.points[1].width, 0.02, 5e-4);
}

TEST(Transfers, KeepWhatMeetsTheCanvasAndRefuseARegionOnFacets) {
    const View view{{.eye = {0, 0.5F, 4}, .target = {0, 0.5F, 0}, .orthographic = true}};
    const Support box = support_of(cube());
    Stroke stroke;
    stroke.points = {{.spot = {{-2, 0.5F, 0}}, .width = 0.01F}, {.spot = {{2, 0.5F, 0}}, .width = 0.01F}};
    EXPECT_NEAR(length_of(transferred(stroke.view(), {}, box, view), box), 1, 0.002);
    EXPECT_TRUE(transferred(stroke.view(), {Affine(Eigen::Translation3f(0, 2, 0))}, box, view).points.empty());
    stroke.points.push_back({.spot = {{0, 1, 0}}});
    stroke.head.form = Form::region;
    EXPECT_THAT(error_of([&] { (void)transferred(stroke.view(), {}, box, view); }), HasSubstr("flat canvas"));
    EXPECT_EQ(transferred(stroke.view(), {}, {Affine(Eigen::Translation3f(1, 0, -1))}, view).points.size(), 3);
}

TEST(Transfers, MakeNoSpikeFromOrOnACanvasThatIsSeenEdgeOn) {
    const View view{{.eye = {0, 0.5F, 4}, .target = {0, 0.5F, 0}}};
    const auto floor_at = [](float height) {
        return Support{Affine(Eigen::Translation3f(0, height, 0) * turn(-pi / 2, Vec3::UnitX()))};
    };
    const Point start{.spot = {{0.1F, 0.3F, 0}}, .width = 0.01F};
    const Point end{.spot = {{0.2F, 0.7F, 0}}, .width = 0.01F};
    Stroke stroke;
    for (const auto& points : std::vector<std::vector<Point>>{{start}, {start, start, start}, {start, end, end}}) {
        stroke.points = points;
        EXPECT_TRUE(transferred(stroke.view(), {}, floor_at(0.5F), view).points.empty());
        for (const auto& [from, to] :
             {std::pair(floor_at(0.5F), Support()), {Support(), floor_at(0)}, {floor_at(0.5F), support_of(cube())}}) {
            const Stroke moved = transferred(stroke.view(), from, to, view);
            ASSERT_NO_THROW(validate(moved.view()));
            // A line of sight must meet the floor at over a degree, so nothing is more than 25 m away.
            for (const Point& point : moved.points) {
                EXPECT_LT(point.spot.at.norm(), 25);
                EXPECT_LT(point.width, 1) << points.size();
            }
        }
    }
    // Of a line that passes under the eye, what is in front is kept.
    stroke.points = {start, {.spot = {{0.1F, -6, 0}}, .width = 0.01F}};
    const Stroke moved = transferred(stroke.view(), floor_at(0), floor_at(-0.5F), view);
    ASSERT_EQ(moved.points.size(), 2);
    EXPECT_LT((moved.points[0].spot.at - Vec3(0.2F, 4.6F, 0)).norm(), 1e-3);
    EXPECT_LT((moved.points[1].spot.at - Vec3(0.2F, -4, 0)).norm(), 0.01);
    EXPECT_NEAR(moved.points[1].width, 0.02, 1e-3);
}

TEST(Stretch, IsHowMuchTheFacetsUnderALineHaveGrown) {
    const Facets box(cube());
    const Stroke stroke = line_through(box, {{0, 0.2F, 0.5F}, {0.1F, 0.8F, 0.5F}});
    const auto scaled = [&](const Vec3& scale) {
        std::vector<Vec3> positions(box.positions().begin(), box.positions().end());
        std::ranges::for_each(positions, [&](Vec3& position) { position.array() *= scale.array(); });
        return box.moved(positions);
    };
    EXPECT_NEAR(stretch_under(stroke.points, box, scaled({2, 8, 100})), 4, 1e-5);
    EXPECT_EQ(stretch_under(stroke.points, box, scaled(Vec3::Zero())), 1);
}

}  // namespace
}  // namespace toile::sketch::surfaces
