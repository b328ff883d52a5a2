#include <gmock/gmock.h>

#include "support/files.h"
#include "support/tubes.h"
#include "toile/body/tailor.h"

namespace toile {
namespace {

using testing::circle;
using testing::prisms;

TEST(OwnTapes, AGirthBridgesAHollow) {
    const Mesh notched = prisms({{{0, 0}, {1, 0}, {1, 1}, {0.5F, 0.6F}, {0, 1}}});
    EXPECT_NEAR(read_tape({TapeKind::girth, {{0, {0.5F, 0.5F}}}}, notched).value, 4, 1e-5);
}

TEST(OwnTapes, ASlantedGirthOfACylinderIsAnEllipse) {
    const Tape tape{TapeKind::girth, {{0, {0.4F, 0}}, {90, {0.5F, 0}}, {180, {0.6F, 0}}}};
    EXPECT_NEAR(read_tape(tape, prisms({circle(0.1F)})).value, 0.76404, 2e-4);  // half axes 0.1 and 0.1 √2
}

TEST(OwnTapes, AlongTakesTheShortWayAndStraightCutsThrough) {
    const Mesh cylinder = prisms({circle(0.1F)});
    for (const Index face : {90, 270}) {
        const std::vector<SurfacePoint> ends{{0, {0.5F, 0}}, {face, {0.5F, 0}}};
        EXPECT_NEAR(read_tape({TapeKind::along, ends}, cylinder).value, 0.05 * pi, 1e-4);
        EXPECT_NEAR(read_tape({TapeKind::straight, ends}, cylinder).value, 0.1 * std::sqrt(2), 1e-5);
    }
    EXPECT_NEAR(read_tape({TapeKind::height, {{7, {0.3F, 0}}}}, cylinder).value, 0.3, 1e-6);
}

TEST(OwnTapes, TheWrongNumberOfPointsIsRefused) {
    EXPECT_THAT(testing::error_of([] { Tape{TapeKind::girth, {{}, {}}}.validate(); }),
                ::testing::HasSubstr("one point or three"));
}

const std::array<BodySpec, 4> builds{{{Sex::female, {{"stature", 1.45}, {"mass", 42}}},
                                      {Sex::female, {{"stature", 1.62}, {"mass", 115}}},
                                      {Sex::male, {{"stature", 1.78}, {"mass", 72}}},
                                      {Sex::male, {{"stature", 2.05}, {"mass", 160}}}}};

// These take the measurements again from the bare skin, knowing nothing of the template's regions.
TEST(Tailor, AgreesWithTheBareSkin) {
    for (const BodySpec& spec : builds) {
        const SolvedBody body = solve_body(default_template(), spec);
        const Mesh& skin = body.figure.surfaces[0].mesh;
        const std::vector<Vec3> positions = skin.positions.to_vector();
        EXPECT_NEAR(bounds(positions).min().y(), 0, 1e-6);
        EXPECT_NEAR(bounds(positions).max().y(), body.readings.at("stature").value, 1e-6);
        EXPECT_NEAR(body_density * enclosed_volume(*skin.topology, positions), body.readings.at("mass").value, 1e-3);
        for (const char* name : {"waist", "waist_navel", "hip", "l_knee", "r_calf", "l_ankle"}) {
            const TapeReading& reading = body.readings.at(name);
            const Plane level{reading.path[0].position, Vec3::UnitY()};
            const Section contour = nearest_contour(*skin.topology, positions, level, level.point);
            EXPECT_NEAR(path_length(convex_hull(contour, level.normal), true), reading.value, 1e-3) << name;
        }
        // Just above the crotch one curve goes around both hips; just below it there is one around each leg.
        const auto crosses_middle = [&](double height) {
            const Vec3 side(0.3F, static_cast<float>(height), 0);
            const Section contour = nearest_contour(*skin.topology, positions, {side, Vec3::UnitY()}, side);
            return std::ranges::any_of(contour, [](const SectionPoint& point) { return point.position.x() < -0.05F; });
        };
        EXPECT_TRUE(crosses_middle(body.readings.at("inseam").value + 0.002));
        EXPECT_FALSE(crosses_middle(body.readings.at("inseam").value - 0.002));
    }
}

TEST(Tailor, EveryTapeIsDrawnAsLongAsItReadsAndWithinAdultBounds) {
    for (const BodySpec& spec : builds) {
        const SolvedBody body = solve_body(default_template(), spec);
        body.validate();
        for (const MeasurementInfo& info : measurement_catalogue()) {
            const TapeReading& reading = body.readings.at(std::string(info.name));
            EXPECT_NO_THROW(check_measurement(info.name, reading.value));
            if (info.quantity == Quantity::length) {
                EXPECT_NEAR(path_length(reading.path, reading.closed), reading.value, 0.07 * reading.value)
                    << info.name;
            }
        }
    }
}

}  // namespace
}  // namespace toile
