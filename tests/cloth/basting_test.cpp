#include "toile/cloth/basting.h"

#include <gmock/gmock.h>

#include "toile/cloth/fabrics.h"
#include "toile/cloth/sheet.h"

namespace toile {
namespace {

constexpr Index columns = 9;

/// A level square of 16 cm, with nine vertices in a row.
Cloth square() {
    return make_sheet(cloth_rectangle(0.16F, 0.16F, {.spacing = 0.02F}), stock_fabric("denim")).cloth;
}

std::vector<Vec3> simulated(const Cloth& cloth, const ClothWorld& world, double seconds) {
    ClothSolver solver(cloth, world);
    solver.advance(seconds);
    return solver.state().positions;
}

TEST(Creases, FoldASheetIntoARidgeOfTheirAngle) {
    Cloth cloth = square();
    ASSERT_EQ(cloth.positions.size(), columns * columns);
    const Index middle = 4 * columns;
    for (Index v = middle; v + 1 < middle + columns; ++v) {
        cloth.creases.push_back({v, v + 1, radians(100)});
    }
    const ClothWorld world{.weather = {.gravity = Vec3::Zero(), .air_density = 8}};
    for (const std::vector<Vec3>& at : {simulated(cloth, world, 2), baste(cloth, world, {.seconds = 2})}) {
        const Vec3 one = at[4] - at[middle + 4];
        const Vec3 other = at[8 * columns + 4] - at[middle + 4];
        EXPECT_NEAR(degrees(std::acos(one.normalized().dot(other.normalized()))), 80, 3);
        EXPECT_LT((one + other).y(), 0);
    }
}

TEST(Holds, KeepAnEdgeAtItsHeightWhileTheRestHangs) {
    const Cloth cloth = square();
    ClothWorld world{.weather = {.air_density = 8}};
    world.holds.reserve(columns);
    for (Index v = 0; v < columns; ++v) {
        world.holds.push_back({v, 0});
    }
    for (const std::vector<Vec3>& at : {simulated(cloth, world, 2), baste(cloth, world, {.seconds = 2})}) {
        EXPECT_NEAR(at[4].y(), 0, 1e-3);
        EXPECT_NEAR(at[8 * columns + 4].y(), -0.16, 3e-3);
    }
}

TEST(Basting, ClosesASeamRoundTheFarSideOfARod) {
    Cloth cloth = square();
    for (Index v = 0; v < columns; ++v) {
        cloth.stitches.push_back({v, 8 * columns + v});
    }
    // The sheet arches over the rod, and its threads pass just beneath.
    for (Vec3& position : cloth.positions) {
        position = {position.x(), 0.05F * std::cos(position.z() / 0.05F), 0.05F * std::sin(position.z() / 0.05F)};
    }
    const Rod rod{{-1, 0.012F, 0}, {1, 0.012F, 0}, 0.012F};
    const std::vector<Vec3> at = baste(cloth, {.weather = {.gravity = Vec3::Zero()}}, {.seconds = 0.6, .rods = {rod}});
    EXPECT_LT((at[4] - at[8 * columns + 4]).norm(), 1e-3);
    EXPECT_LT(at[4].y(), 0.001);
    EXPECT_GT(at[4 * columns + 4].y(), 0.024);
}

}  // namespace
}  // namespace toile
