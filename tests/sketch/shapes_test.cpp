#include "toile/sketch/shapes.h"

#include <gmock/gmock.h>

#include "support/files.h"
#include "surfaces.h"

namespace toile::sketch::surfaces {
namespace {

using testing::error_of;
using ::testing::HasSubstr;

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
}  // namespace toile::sketch::surfaces
