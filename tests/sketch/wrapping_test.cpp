#include <gtest/gtest.h>

#include <random>

#include "surfaces.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/sketch/strips.h"

namespace toile::sketch::surfaces {
namespace {

constexpr float half_a_millimetre = 0.0005F;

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

    /// The tree's own distances to long, thin triangles are too coarse.
    [[nodiscard]] bool covers(const Vec3& point) const {
        constexpr float reach = 5e-6F;
        const auto touches = [&](Index triangle) {
            const auto corner = [&](int k) { return positions[strips.triangles[triangle][k % 3]]; };
            const auto to_corner = [&](int k) { return Eigen::Vector3d((corner(k) - point).cast<double>()); };
            const Eigen::Vector3d normal =
                (to_corner(1) - to_corner(0)).cross(to_corner(2) - to_corner(0)).normalized();
            bool is_inside = std::abs(normal.dot(to_corner(0))) < reach;
            for (int k = 0; k < 3; ++k) {
                const float along = nearest_along(corner(k), corner(k + 1), point);
                if ((corner(k) + along * (corner(k + 1) - corner(k)) - point).norm() < reach) {
                    return true;
                }
                is_inside = is_inside && to_corner(k).cross(to_corner(k + 1)).dot(normal) > 0;
            }
            return is_inside;
        };
        return tree->nearest(point, half_a_millimetre, touches).has_value();
    }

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
                // The renderer takes the width from `outward`, also beyond an edge.
                for (std::size_t k = 0; k < ink.positions.size(); ++k) {
                    const StripVertex& vertex = ink.strips.vertices[k];
                    ASSERT_NEAR(vertex.outward.cross(box.facets->normal(ink.strips.spots[k].facet)).norm(),
                                std::abs(vertex.uv.y()) * width / 2, 1e-4 * width);
                }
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

TEST(WrappedStrips, HaveNoSpikeOnAHeapOfFacetsThatTouchFoldAndHaveNoArea) {
    std::mt19937 random(3);
    std::uniform_real_distribution<float> share(0, 1);
    const auto coarse = [&] { return static_cast<float>(random() % 3) / 2; };
    for (int trial = 0; trial < 60; ++trial) {
        // On so coarse a lattice many corners are the same, or in one line.
        Topology topology{.vertex_count = 12};
        std::vector<Vec3> positions(topology.vertex_count);
        std::ranges::generate(positions, [&] { return Vec3{coarse(), coarse(), coarse()}; });
        for (int face = 0; face < 24; ++face) {
            const auto corner = [&] { return static_cast<Index>(random() % positions.size()); };
            topology.add_face(Triangle{corner(), corner(), corner()});
        }
        const Support heap = support_of({std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)});
        const View view{
            {.eye = {0.5F, 0.5F + 2 * coarse(), 4}, .target = {0.5F, 0.5F, 0}, .orthographic = trial % 2 == 0}};
        std::vector<Vec3> places(6);
        std::ranges::generate(places, [&] { return Vec3{coarse(), share(random), coarse()}; });
        const Stroke penned = pen_line(heap, view, {450, 360}, {800, 300}, 9, 0.05F);
        for (const Stroke& stroke : {line_through(*heap.facets, places, 0.05F), penned}) {
            SCOPED_TRACE(trial);
            if (stroke.points.empty()) {
                continue;
            }
            ASSERT_NO_THROW(validate(stroke.view()));
            const Ink ink(stroke, *heap.facets);
            EXPECT_LT(ink.strips.triangles.size(), 100'000);
            for (const StripVertex& vertex : ink.strips.vertices) {
                ASSERT_TRUE(vertex.position.allFinite() && vertex.uv.allFinite());
                ASSERT_LT(vertex.outward.norm(), 0.026);
            }
        }
    }
}

TEST(WrappedStrips, TakeNoMoreTrianglesForPointsThatChangeNothing) {
    const Facets box(cube());
    const Vec3 from(-0.4F, 0.1F, 0.5F);
    const Vec3 to(0.4F, 0.3F, 0.5F);
    std::vector<Vec3> places;
    for (int step = 0; step <= 200; ++step) {
        places.emplace_back(from + (to - from) * step / 200);
    }
    Stroke stroke = line_through(box, places, 0.05F);
    EXPECT_LT(Ink(stroke, box).strips.triangles.size(), 60);
    stroke.points[100].width = 0.2F;
    EXPECT_TRUE(Ink(stroke, box).covers(box.position(stroke.points[100].spot) + Vec3(0, 0.099F, 0)));
}

}  // namespace
}  // namespace toile::sketch::surfaces
