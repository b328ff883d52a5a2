#include "toile/garment/fit.h"

#include <gtest/gtest.h>

#include "support/worn.h"

namespace toile {
namespace {

using namespace testing;

Mesh cylinder(float radius, float top, float length, Index rings = 12, Index around = 48) {
    return open_tube(rings, around, [=](float down, float angle) {
        return Vec3(radius * std::sin(angle), top - down * length, radius * std::cos(angle));
    });
}

/// A tube that is cut to `cut_radius`, and pulled out to `radius`.
Drape stretched_tube(float cut_radius, float radius, const Fabric& fabric) {
    return {drape_of_mesh(cylinder(cut_radius, 1, 0.2F), fabric).garment, cylinder(radius, 1, 0.2F).positions};
}

TEST(FitMap, GivesLaplacesPressureOnACylinder) {
    const Fabric fabric{.weft = 300, .strain_limit = 0.5};
    for (const float radius : {0.05F, 0.15F}) {
        const Drape tube = stretched_tube(radius / 1.1F, radius, fabric);
        const Mesh limb = cylinder(radius - 0.001F, 1.1F, 0.4F, 2, 200);
        const double expected = 300 * 0.1 / radius;
        for (const float pressure : fit_map(FitMap::pressure, tube, limb)) {
            ASSERT_NEAR(pressure, expected, 0.01 * expected);
        }
        for (const float strain : fit_map(FitMap::strain, tube, limb)) {
            ASSERT_NEAR(strain, 0.1, 1e-3);
        }
    }
}

TEST(FitMap, HasPressureOnlyWhereClothTouches) {
    const Drape tube = stretched_tube(0.1F, 0.102F, {});
    const Mesh limb = cylinder(0.08F, 1.1F, 0.4F, 2, 200);
    EXPECT_EQ(std::ranges::max(fit_map(FitMap::pressure, tube, limb)), 0);
    for (const float distance : fit_map(FitMap::distance, tube, limb)) {
        ASSERT_NEAR(distance, 0.022, 1e-4);
    }
    const std::vector beneath{drape_of_mesh(cylinder(0.1F, 1.1F, 0.4F))};
    EXPECT_GT(std::ranges::min(fit_map(FitMap::pressure, tube, limb, beneath)), 0);
}

TEST(FitLegend, RunsThroughItsStopsAndHoldsBeyondThem) {
    for (const FitMap map : {FitMap::strain, FitMap::pressure, FitMap::distance}) {
        const FitLegend& legend = legend_of(map);
        EXPECT_TRUE(std::ranges::is_sorted(legend.stops, {}, &FitLegend::Stop::value));
        EXPECT_EQ(legend.colour_of(-1), legend.stops.front().colour);
        EXPECT_EQ(legend.colour_of(1e9F), legend.stops.back().colour);
        const auto &low = legend.stops[1], &high = legend.stops[2];
        EXPECT_TRUE(legend.colour_of((low.value + high.value) / 2).isApprox((low.colour + high.colour) / 2));
    }
}

TEST(Ease, IsTheGirthAsCutLessTheBodys) {
    const SolvedBody body = small_person();
    const float top = height_of(body, "chest") + 0.05F;
    Drape tube = drape_of_mesh(cylinder(0.2F, top, 0.7F, 30, 200));
    tube.positions = cylinder(0.22F, top, 0.7F, 30, 200).positions;
    const std::vector<GirthEase> eases = ease_of(tube, body);
    ASSERT_EQ(eases.size(), 3U);
    for (const GirthEase& ease : eases) {
        EXPECT_NEAR(ease.garment, 2 * pi * 0.2, 1e-3) << ease.name;
    }
    EXPECT_EQ(eases[0].body, read(body, "chest"));
    EXPECT_NEAR(eases[1].height, read(body, "waist_to_floor"), 1e-5);
    EXPECT_NEAR(eases[1].body, read(body, "waist") + 0.015, 0.015);
    EXPECT_EQ(eases[2].body, read(body, "hip"));
}

TEST(Ease, IsAbsentWhereTheGarmentDoesNotGoRound) {
    const SolvedBody body = small_person();
    const float top = height_of(body, "waist") + 0.05F;
    const auto names = [&](float from, float to) {
        const Mesh panel = open_tube(20, 60, [&](float down, float angle) {
            const float at = std::lerp(from, to, angle / (2 * pi));
            return Vec3(0.2F * std::sin(at), top - down * 0.5F, 0.2F * std::cos(at));
        });
        Topology slit;
        for (Index f = 0; f < panel.topology->face_count(); ++f) {
            if (f / 2 % 60 != 59) {
                slit.add_face(panel.topology->face(f));
            }
        }
        std::string found;
        for (const GirthEase& ease :
             ease_of(drape_of_mesh({std::make_shared<const Topology>(slit), panel.positions}), body)) {
            found += ease.name + " ";
        }
        return found;
    };
    EXPECT_EQ(names(0.2F, 2 * pi - 0.2F), "waist hip ") << "open in front";
    EXPECT_EQ(names(-1.5F, 1.5F), "") << "an apron";
}

TEST(Ease, TakesALowWaistbandAgainstTheBodyThere) {
    const SolvedBody body = small_person();
    const std::vector<GirthEase> eases =
        ease_of(drape_of_mesh(cylinder(0.2F, static_cast<float>(read(body, "waist_to_floor")) - 0.06F, 0.4F)), body);
    ASSERT_EQ(eases.at(0).name, "waist");
    EXPECT_GT(eases[0].body, read(body, "waist") + 0.01);
    EXPECT_LT(eases[0].body, read(body, "hip"));
}

TEST(Ease, LeavesOutSleevesWithOrWithoutAPattern) {
    const SolvedBody body = small_person();
    const Drape shirt = sewn("tshirt", body);
    const GirthEase chest = ease_of(shirt, body).at(0);
    EXPECT_EQ(chest.name, "chest");
    EXPECT_GT(chest.ease(), 0);
    EXPECT_LT(chest.ease(), 0.2);

    SewnGarment bare = *shirt.garment;
    bare.pattern = {};
    EXPECT_NEAR(ease_of({std::make_shared<const SewnGarment>(bare), shirt.positions}, body).at(0).ease(), chest.ease(),
                0.01);
}

}  // namespace
}  // namespace toile
