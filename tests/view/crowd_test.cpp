#include <gtest/gtest.h>

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

#include "shapes.h"
#include "toile/scene/crowd_part.h"
#include "toile/scene/members.h"

namespace toile::testing {
namespace {

constexpr int count = 9;
constexpr PixelSize size{320, 240};

class DrawnCrowd : public ::testing::Test {
protected:
    DrawnCrowd() {
        CrowdPart part;
        part.count = count;
        placed.crowd = std::static_pointer_cast<const Crowd>(part.solve({}, {}));
    }

    Image draw(const Camera& camera, const ViewSettings& settings = {}) {
        return offscreen.render({.crowds = {placed}}, camera, settings, size);
    }

    /// The share of the pixels that differ from the empty studio in which instances and plain surfaces look unlike.
    double unlikeness(const Camera& camera) {
        Frame plain;
        for (int member = 0; member < count; ++member) {
            for (Drawable& drawable : member_drawables(placed, member, member_figure(*placed.crowd, member))) {
                plain.drawables.push_back(std::move(drawable));
            }
        }
        const Image expected = offscreen.render(plain, camera, {.smooth = false}, size);
        const Image empty = offscreen.render({}, camera, {}, size);
        const Image drawn = draw(camera);
        double covered = 0;
        double unlike = 0;
        for (std::size_t i = 0; i < drawn.rgba.size(); i += 4) {
            covered += std::abs(expected.rgba[i] - empty.rgba[i]) > 10 ? 1 : 0;
            unlike += std::abs(expected.rgba[i] - drawn.rgba[i]) > 30 ? 1 : 0;
        }
        return unlike / covered;
    }

    Offscreen offscreen;
    PlacedCrowd placed{.object = 1, .time = 4.73};
};

TEST_F(DrawnCrowd, AnInstanceStandsWhereTheProcessorPutsIt) {
    placed.world_from_model =
        Eigen::Translation3f(1, 0, 2) * turn(1, Vec3::UnitY()) * Eigen::Scaling(-1.1F, 1.0F, 1.0F);
    constexpr int member = 7;
    Figure figure = member_figure(*placed.crowd, member);
    figure.method = SkinMethod::lbs;
    const Drawable skin = member_drawables(placed, member, figure)[0];
    const std::vector<Vec3> positions = skin.world_positions();
    const std::vector<Vec3> normals = offscreen.shaded_vertices(skin).normals;
    const ShadedVertices shaded = offscreen.shaded_vertices(placed, member, 0);
    int kept = 0;
    float error = 0;
    float agreement = 0;
    for (std::size_t v = 0; v < positions.size(); ++v) {
        if (!shaded.positions[v].hasNaN()) {
            ++kept;
            error = std::max(error, (shaded.positions[v] - positions[v]).norm());
            agreement += shaded.normals[v].dot(normals[v]);
        }
    }
    RecordProperty("error_nm", static_cast<int>(error * 1e9));
    EXPECT_GT(kept, 1000);
    EXPECT_LT(error, 2e-5);
    EXPECT_GT(agreement / kept, 0.95);
}

TEST_F(DrawnCrowd, ItLooksAsItsMembersDoWhenDrawnOneByOne) {
    const Box box = posed_bounds({.crowds = {placed}});
    EXPECT_LT(unlikeness(framing(seen_from({}, Viewpoint::three_quarter), box, size.aspect())), 0.03);
    const Vec3 chest = member_moment(*placed.crowd, 2, placed.time).root + Vec3(0, 0.4F, 0);
    EXPECT_LT(unlikeness({.eye = chest + Vec3(0.5F, 0.2F, 1.8F), .target = chest}), 0.03);
}

TEST_F(DrawnCrowd, DetailFallsWithDistanceAndAFrameSendsTwentyBytesAMember) {
    const ViewSettings draft{.quality = Quality::draft};
    const auto triangles_from = [&](float distance) {
        draw({.eye = {0, 1, distance}}, draft);
        return offscreen.uploads().crowd_triangles;
    };
    const std::size_t near = triangles_from(9);
    EXPECT_LT(triangles_from(100), near * 2 / 3);
    EXPECT_LT(triangles_from(100), count * 1000U);

    placed.time += 0.1;
    triangles_from(30);
    EXPECT_EQ(offscreen.uploads().palette_bytes, count * 20U);
    EXPECT_EQ(offscreen.uploads().vertex_bytes + offscreen.uploads().texture_bytes, 0U);

    draw({.eye = {0, 1, 20}, .target = {0, 1, 30}}, draft);
    EXPECT_EQ(offscreen.uploads().crowd_triangles + offscreen.uploads().palette_bytes, 0U);
    EXPECT_EQ(offscreen.render({}, {}, draft, size).width, size.width);
    EXPECT_EQ(offscreen.uploads().resident_bytes, 0U);
}

TEST_F(DrawnCrowd, EveryShadingAndTheOutlineShowIt) {
    const Camera camera{.eye = {0, 2, 12}};
    const Image solid = draw(camera, {.quality = Quality::draft});
    for (const Shading shading : {Shading::wire, Shading::xray, Shading::weights}) {
        const Image other = draw(camera, {.shading = shading, .quality = Quality::draft, .shadows = false});
        EXPECT_NE(other.rgba, solid.rgba);
        EXPECT_GT(offscreen.uploads().crowd_triangles, 0U);
    }
    EXPECT_NE(draw(camera, {.quality = Quality::draft, .selected = {1}}).rgba, solid.rgba);
}

}  // namespace
}  // namespace toile::testing
