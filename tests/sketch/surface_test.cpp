#include <gmock/gmock.h>

#include <random>

#include "support/files.h"
#include "support/tubes.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/sketch/shapes.h"
#include "toile/sketch/strips.h"

namespace toile::sketch {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

constexpr float half_a_millimetre = 0.0005F;

/// From -0.5 to 0.5 in X and Z, and from 0 to 1 in Y.
Mesh cube() {
    return testing::prisms({{{0.5F, -0.5F}, {0.5F, 0.5F}, {-0.5F, 0.5F}, {-0.5F, -0.5F}}});
}

/// Triangles with vertices of their own, as a file has rounded them, and every third the wrong way round.
Mesh loose(const Mesh& mesh) {
    Topology topology;
    std::vector<Vec3> positions;
    for (const Triangle& triangle : triangulate(*mesh.topology)) {
        const auto first = static_cast<Index>(positions.size());
        for (const Index vertex : triangle) {
            positions.emplace_back(mesh.positions[vertex] + Vec3::Constant(first % 2 == 0 ? 0 : 2e-7F));
        }
        topology.add_face(first % 9 == 0 ? Triangle{first, first + 2, first + 1}
                                         : Triangle{first, first + 1, first + 2});
    }
    return {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)};
}

/// `place` takes two numbers from 0 to 1.
Mesh grid(Index cells, const std::function<Vec3(float, float)>& place) {
    Topology topology;
    std::vector<Vec3> positions;
    for (Index row = 0; row <= cells; ++row) {
        for (Index column = 0; column <= cells; ++column) {
            positions.push_back(place(static_cast<float>(column) / cells, static_cast<float>(row) / cells));
            if (const Index v = row * (cells + 1) + column; row < cells && column < cells) {
                topology.add_face(std::array{v, v + 1, v + cells + 2, v + cells + 1});
            }
        }
    }
    return {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)};
}

/// Of radius 0.5, about (0, 0.5, 0), with 28,800 triangles.
Mesh ball() {
    return grid(120, [](float u, float v) {
        return Vec3(turn(2 * pi * u, Vec3::UnitY()) * turn(pi * v, Vec3::UnitX()) * Vec3(0, -0.5F, 0) +
                    Vec3(0, 0.5F, 0));
    });
}

Support support_of(const Mesh& mesh) {
    return {.facets = std::make_shared<const Facets>(mesh)};
}

Stroke line_through(const Facets& facets, const std::vector<Vec3>& places, float width = 0.01F) {
    Stroke stroke;
    for (const Vec3& place : places) {
        extend_line(stroke.points, {.spot = facets.nearest(place), .width = width}, &facets);
    }
    return stroke;
}

Stroke pen_line(const Support& support, const View& view, const Vec2& from, const Vec2& to, int steps, float width) {
    Stroke stroke;
    for (int step = 0; step <= steps; ++step) {
        if (const auto spot = spot_under(support, view, from + (to - from) * step / steps)) {
            extend_line(stroke.points, {.spot = *spot, .width = width}, support, view);
        }
    }
    return stroke;
}

int run_count(const Stroke& stroke) {
    int count = 0;
    for_each_run(stroke.points, [&](std::span<const Point> /*run*/) { ++count; });
    return count;
}

/// Calls `visit` with both ends of each straight stretch, in the world.
void for_each_stretch(const Stroke& stroke, const Support& support, const auto& visit) {
    const auto at = [&](const Point& point) {
        return Vec3(support.world_from_canvas * position_on(support.facets.get(), point.spot));
    };
    for (std::size_t k = 1; k < stroke.points.size(); ++k) {
        if (stroke.points[k].begins == 0) {
            visit(at(stroke.points[k - 1]), at(stroke.points[k]));
        }
    }
}

float length_of(const Stroke& stroke, const Support& support) {
    float length = 0;
    for_each_stretch(stroke, support, [&](const Vec3& from, const Vec3& to) { length += (to - from).norm(); });
    return length;
}

/// A stroke's triangles on facets.
struct Ink {
    Strips strips;
    std::vector<Vec3> positions;
    std::optional<TriangleTree> tree;

    Ink(const Stroke& stroke, const Facets& facets) {
        add_wrapped_strip(stroke.view(), facets, strips);
        std::ranges::transform(strips.vertices, std::back_inserter(positions), &StripVertex::position);
        tree.emplace(positions, strips.triangles);
    }

    [[nodiscard]] bool covers(const Vec3& point) const { return tree->nearest(point, 5e-6F).has_value(); }

    /// The most that `measure` gives at the triangles' corners, along their sides and inside them.
    [[nodiscard]] float most(const std::function<float(const Vec3&)>& measure) const {
        float found = 0;
        for (const auto& [a, b, c] : strips.triangles) {
            for (const Vec3& shares : {Vec3(1, 0, 0), Vec3(0, 1, 0), Vec3(0, 0, 1), Vec3(1, 1, 0), Vec3(0, 1, 1),
                                       Vec3(1, 0, 1), Vec3(1, 1, 1)}) {
                const Vec3 point = shares[0] * positions[a] + shares[1] * positions[b] + shares[2] * positions[c];
                EXPECT_TRUE(point.allFinite());
                found = std::max(found, measure(point / shares.sum()));
            }
        }
        return found;
    }

    [[nodiscard]] float area() const {
        float sum = 0;
        for (const auto& [a, b, c] : strips.triangles) {
            sum += (positions[b] - positions[a]).cross(positions[c] - positions[a]).norm() / 2;
        }
        return sum;
    }
};

float off_the_cube(const Vec3& point) {
    return std::abs((point - Vec3(0, 0.5F, 0)).cwiseAbs().maxCoeff() - 0.5F);
}

/// Where a straight walk on the cube ends, which sets out at an angle on the face where it starts.
Vec3 walked_on_cube(Vec3 point, float angle, float way) {
    point.y() -= 0.5F;
    int face = 0;
    point.cwiseAbs().maxCoeff(&face);
    Vec3 heading = std::cos(angle) * Vec3::Unit((face + 1) % 3) + std::sin(angle) * Vec3::Unit((face + 2) % 3);
    while (true) {
        float room = way;
        int next = -1;
        for (int axis = 0; axis < 3; ++axis) {
            if (heading[axis] != 0 && (std::copysign(0.5F, heading[axis]) - point[axis]) / heading[axis] < room) {
                room = (std::copysign(0.5F, heading[axis]) - point[axis]) / heading[axis];
                next = axis;
            }
        }
        point += room * heading;
        way -= room;
        if (next < 0) {
            return point + Vec3(0, 0.5F, 0);
        }
        heading[face] = -std::copysign(heading[next], point[face]);
        heading[face = next] = 0;
    }
}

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

TEST(WrappedStrips, LieOnThreeFacesOfACubeWithTheirWholeWidth) {
    const std::vector<std::vector<Vec3>> lines{
        {{-0.2F, 0.4F, 0.5F}, {0.5F, 0.6F, 0.1F}, {0.1F, 1, -0.2F}, {-0.2F, 1, 0}},
        {{0.4F, 0.97F, 0.5F}, {0.5F, 0.98F, 0.48F}, {0.49F, 1, 0.4F}},
        {{0.2F, 0.7F, 0.5F}, {0.5F, 1, 0.5F}, {0.5F, 0.9F, 0.3F}, {0.3F, 1, 0.1F}},
        {{0.5F, 0.2F, 0.5F}, {0.5F, 0.6F, 0.5F}, {0.5F, 1, 0.5F}, {0, 1, 0.5F}}};
    std::mt19937 random(1);
    std::uniform_real_distribution<float> share(0, 1);
    for (const Mesh& mesh : {cube(), loose(cube())}) {
        const Support box = support_of(mesh);
        for (const std::vector<Vec3>& places : lines) {
            for (const float width : {0.002F, 0.05F, 0.6F}) {
                SCOPED_TRACE(::testing::Message() << "line " << &places - lines.data() << ", width " << width);
                const Stroke stroke = line_through(*box.facets, places, width);
                ASSERT_EQ(run_count(stroke), 1);
                const Ink ink(stroke, *box.facets);
                EXPECT_LT(ink.most(off_the_cube), 1e-5);
                const auto off_the_line = [&](const Vec3& point) {
                    float least = 1;
                    for_each_stretch(stroke, box, [&](const Vec3& a, const Vec3& b) {
                        least = std::min(least, (a + nearest_along(a, b, point) * (b - a) - point).norm());
                    });
                    return least;
                };
                EXPECT_LT(ink.most(off_the_line), width / 2 + 1e-5);
                int missed = 0;
                for_each_stretch(stroke, box, [&](const Vec3& a, const Vec3& b) {
                    for (int k = 0; k < 300; ++k) {
                        const Vec3 start = a + std::clamp(1.4F * share(random) - 0.2F, 0.0F, 1.0F) * (b - a);
                        const float way = 0.495F * width * std::min(1.3F * share(random), 1.0F);
                        missed += ink.covers(walked_on_cube(start, 2 * pi * share(random), way)) ? 0 : 1;
                    }
                });
                EXPECT_EQ(missed, 0);
            }
        }
    }
}

TEST(WrappedStrips, GoRoundACylinderWithTheAreaThatTheirLengthAndWidthGive) {
    constexpr float radius = 0.1F;
    const Mesh tube = testing::prisms({testing::circle(radius, 0, 64)});
    const auto helix = [](float angle) {
        return Vec3(radius * std::cos(angle), 0.25F + angle / 15, radius * std::sin(angle));
    };
    std::vector<Vec3> places;
    for (int step = 0; step <= 30; ++step) {
        places.push_back(helix(0.25F * static_cast<float>(step)));
    }
    for (const Mesh& mesh : {tube, loose(tube)}) {
        const Facets facets(mesh);
        for (const float width : {0.003F, 0.2F}) {
            const Ink ink(line_through(facets, places, width), facets);
            EXPECT_LT(ink.most([&](const Vec3& point) { return std::abs(std::hypot(point.x(), point.z()) - radius); }),
                      half_a_millimetre);
            const float area = 7.5F * std::hypot(radius, 1.0F / 15) * width + pi * width * width / 4;
            EXPECT_NEAR(ink.area(), area, 0.01 * area);
            for (int k = 0; k < 2000; ++k) {
                // Across the helix, on the unrolled cylinder.
                const Vec2 offset =
                    Vec2(-1.0F / 15, radius).normalized() * 0.49F * width * static_cast<float>(k % 21 - 10) / 10;
                const float angle = 7.5F * static_cast<float>(k) / 2000;
                Vec3 point = helix(angle + offset.x() / radius);
                point.y() = helix(angle).y() + offset.y();
                ASSERT_TRUE(ink.covers(facets.position(facets.nearest(point)))) << k;
            }
        }
    }
}

TEST(WrappedStrips, LeaveNoGapBehindSaddlesOrAtSharpTurns) {
    std::mt19937 random(2);
    std::uniform_real_distribution<float> share(0, 1);
    // No slope is above 0.43, so a way over it is under a tenth longer than on the map.
    const Facets hills(grid(50, [&](float u, float v) { return Vec3(u, v, 0.006F * share(random)); }));
    const auto above = [&](const Vec2& place) { return *hills.first_hit({{place.x(), place.y(), 1}, -Vec3::UnitZ()}); };
    // Partly along edges and through vertices, and with widths that swell and shrink.
    const std::vector<Vec2> corners{{0.2F, 0.2F},   {0.6F, 0.2F},  {0.8F, 0.4F},
                                    {0.31F, 0.47F}, {0.7F, 0.55F}, {0.4F, 0.8F}};
    Stroke stroke;
    std::vector<std::pair<Vec2, float>> discs;
    for (std::size_t k = 0; k <= 20 * (corners.size() - 1); ++k) {
        const Vec2& from = corners[k / 20];
        const Vec2 place = from + (corners[std::min(k / 20 + 1, corners.size() - 1)] - from) * (k % 20) / 20;
        discs.emplace_back(place, 0.05F + 0.03F * std::sin(0.5F * static_cast<float>(k)));
        extend_line(stroke.points, {.spot = above(place), .width = 2 * discs.back().second}, &hills);
    }
    ASSERT_EQ(run_count(stroke), 1);
    const Ink ink(stroke, hills);
    int missed = 0;
    for (int k = 0; k < 40'000; ++k) {
        const auto& [centre, reach] = discs[k % discs.size()];
        const Vec2 offset =
            Eigen::Rotation2Df(2 * pi * share(random)) * Vec2(0.9F * reach * std::sqrt(share(random)), 0);
        missed += ink.covers(hills.position(above(centre + offset))) ? 0 : 1;
    }
    EXPECT_EQ(missed, 0);
    ASSERT_EQ(ink.strips.spots.size(), ink.strips.vertices.size());
    for (const auto& [a, b, c] : ink.strips.triangles) {
        ASSERT_GT((ink.positions[b] - ink.positions[a]).cross(ink.positions[c] - ink.positions[a]).z(), -1e-8);
        ASSERT_EQ(hills.position(ink.strips.spots[a]), ink.positions[a]);
    }
}

TEST(WrappedStrips, MakeADiscOfADotOrOfRepeatedPointsAndEndOnABrushWiderThanTheCanvas) {
    const Facets box(cube());
    const Vec3 middle(0.1F, 0.5F, 0.5F);
    EXPECT_NEAR(Ink(line_through(box, {middle}, 0.4F), box).area(), pi * 0.04, 0.001);
    EXPECT_NEAR(Ink(line_through(box, {middle, middle, middle}, 0.4F), box).area(), pi * 0.04, 0.001);
    const Ink flood(line_through(box, {middle}, 1000), box);
    EXPECT_TRUE(flood.covers({0.1F, 0.4F, -0.5F}));
    EXPECT_LT(flood.area(), 100);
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

float area_of(const Mesh& mesh) {
    float area = 0;
    for (const auto& [a, b, c] : triangulate(*mesh.topology)) {
        area += (mesh.positions[b] - mesh.positions[a]).cross(mesh.positions[c] - mesh.positions[a]).norm() / 2;
    }
    return area;
}

TEST(CurvedCanvases, AreSweptFromAStrokeAndRefusedIfNarrow) {
    Stroke ring;
    for (const Vec2& place : testing::circle(0.5F)) {
        ring.points.push_back({.spot = {{place.x(), place.y(), 0}}});
    }
    const Mesh drum = pulled_out(ring.view(), nullptr, {0, 0, -2});
    EXPECT_NEAR(area_of(drum), 2 * pi, 0.01);
    const Support support = support_of(drum);
    EXPECT_GT(support.facets->normal(0).x(), 0.99);
    EXPECT_EQ(run_count(line_through(*support.facets, {{0.5F, 0.1F, -1}, {0.5F, -0.1F, -1}})), 1);

    EXPECT_THAT(error_of([&] { (void)pulled_out(ring.view(), nullptr, {0, 0, 0.14F}); }),
                HasSubstr("at least 14.7 cm"));
    ring.points.resize(3);
    EXPECT_THROW((void)pulled_out(ring.view(), nullptr, ring.points[2].spot.at - ring.points[0].spot.at), Error);
    ring.points.resize(1);
    EXPECT_THAT(error_of([&] { (void)pulled_out(ring.view(), nullptr, {0, 0, 1}); }), HasSubstr("a dot"));
}

PlacedSheet sheet_at(const Vec3& place, const Vec3& normal, const Vec2& size) {
    return {Affine(Eigen::Translation3f(place) * turn_between(Vec3::UnitZ(), normal)), size};
}

TEST(JoinedSheets, MakeAClosedCubeWhetherTheyOverhangOrFallShort) {
    for (const float size : {2.0F, 1.0F, 0.9F}) {
        std::vector<PlacedSheet> sheets;
        for (int face = 0; face < 6; ++face) {
            const Vec3 normal = (face < 3 ? 1 : -1) * Vec3::Unit(face % 3);
            sheets.push_back(sheet_at(normal / 2, normal, {size, size}));
        }
        const Mesh box = joined_sheets(sheets);
        EXPECT_EQ(box.positions.size(), 8) << size;
        EXPECT_NEAR(enclosed_volume(*box.topology, box.positions.to_vector()), 1, 1e-4) << size;
    }
}

TEST(JoinedSheets, KeepAFloorOnWhichASmallWallStandsAndLetALineClimbIt) {
    const std::array sheets{sheet_at({0, 0, 0}, Vec3::UnitY(), {4, 4}),
                            sheet_at({0.3F, 0.4F, -1}, Vec3::UnitZ(), {1, 1})};
    const Mesh room = joined_sheets(sheets);
    EXPECT_NEAR(area_of(room), 16.9, 1e-3);
    const Support support = support_of(room);
    EXPECT_NEAR(length_of(line_through(*support.facets, {{0.2F, 0, -0.5F}, {0.2F, 0.4F, -1}}), support), 0.9, 1e-4);
}

TEST(CutLines, RunWhereBothCanvasesAre) {
    const auto total = [](const std::vector<std::array<Vec3, 2>>& lines) {
        float length = 0;
        std::ranges::for_each(lines, [&](const auto& line) { length += (line[1] - line[0]).norm(); });
        return length;
    };
    const Support floor{sheet_at({0, 0.3F, 0}, Vec3::UnitY(), {1, 1}).world_from_canvas};
    const Support wall{sheet_at({1.5F, 1.3F, 0}, Vec3::UnitZ(), {1, 1}).world_from_canvas};
    EXPECT_NEAR(total(cut_lines(floor, {4, 4}, wall, {2, 2})), 1.5, 1e-4);
    EXPECT_TRUE(cut_lines(floor, {4, 4}, wall, {2, 1}).empty());
    EXPECT_TRUE(cut_lines(floor, {4, 4}, floor, {4, 4}).empty());
    const Support globe = support_of(ball());
    EXPECT_NEAR(total(cut_lines(floor, {4, 4}, globe, {1, 1})), 2 * pi * std::sqrt(0.21F), 0.002);
    const Support other{Affine(Eigen::Translation3f(0.36F, 0.48F, 0)), globe.facets};
    EXPECT_NEAR(total(cut_lines(globe, {1, 1}, other, {1, 1})), 2 * pi * 0.4, 0.005);
}

}  // namespace
}  // namespace toile::sketch
