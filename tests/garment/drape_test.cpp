#include "toile/garment/drape.h"

#include <gmock/gmock.h>

#include "toile/core/error.h"

namespace toile {
namespace {

TEST(SewnGarment, IsRefusedWhereATriangleNamesAMissingVertex) {
    SewnGarment garment{.vertex_count = 3,
                        .triangles = {{.corners = {0, 1, 2}}},
                        .on_piece = {Vec2::Zero(), Vec2::UnitX(), Vec2::UnitY()},
                        .fabrics = {Fabric()}};
    EXPECT_NO_THROW(garment.validate());
    garment.triangles[0].corners[2] = 3;
    EXPECT_THROW(garment.validate(), Error);
}

}  // namespace
}  // namespace toile
