#include "toile/garment/yielding.h"

#include <gmock/gmock.h>

#include "support/bodies.h"
#include "toile/cloth/crossings.h"

namespace toile {
namespace {

TEST(Yielding, PartsThighsThatPassThroughEachOtherAndLeavesTheRestAlone) {
    const SolvedBody body = testing::solve({.measurements = {{"stature", 1.65}, {"mass", 80}}});
    const Figure& figure = body.figure;
    const Deformation standing = deformations(figure, rest_pose(*figure.skeleton)).front();
    Surface skin = figure.surfaces.front();
    const auto crotch = static_cast<float>(testing::read(body, "inseam"));
    std::vector<Triangle> legs = triangulate(*skin.mesh.topology);
    std::erase_if(legs, [&](const Triangle& triangle) {
        const float height = skin.mesh.positions[triangle[0]].y();
        return height > crotch || height < 0.2F;
    });
    const std::vector<Vec3> before = deformed_positions(skin, standing);
    ASSERT_GT(crossings(before, legs).size(), 20U);

    skin.mesh.positions = yielded_skin(figure, standing);
    const std::vector<Vec3> after = deformed_positions(skin, standing);
    EXPECT_THAT(crossings(after, legs), ::testing::IsEmpty());
    for (const Triangle& triangle : legs) {
        const Index v = triangle[0];
        if (std::abs(before[v].x()) > 0.1F) {
            EXPECT_LT((after[v] - before[v]).norm(), 1e-4F);
        }
    }
}

}  // namespace
}  // namespace toile
