#include "animated.h"

namespace toile::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

class Together : public AnimationTest {};

TEST_F(Together, ATallerBodyStillTakesTheBallAndItsBakedFlightStaysInTheWorld) {
    run(R"({"op": "add_body", "name": "Ana", "set": {"stature": "160cm"}},
           {"op": "add_prop", "name": "Ball", "shape": "sphere", "size": 0.08, "position": [-0.2, 0.84, 0.35]},
           {"op": "grasp", "object": "Ball", "time": 1}, {"op": "release", "time": 2.5},
           {"op": "set_physics", "object": "Ball", "start": 2.5, "velocity": [0, 1, 3]}, {"op": "bake_physics"})");
    const float held = (place_of("Ana", 1, "r_radiocarpal") - place_of("Ball", 1)).norm();
    const Vec3 landed = place_of("Ball", 6);
    EXPECT_NEAR(landed.y(), 0.04, 0.006);

    EXPECT_THAT(run(R"({"op": "set_body", "set": {"stature": "195cm"}})").warnings,
                Contains(HasSubstr("bake it again")));
    EXPECT_LT((place_of("Ball", 1) - Vec3(-0.2F, 0.84F, 0.35F)).norm(), 0.03);
    EXPECT_NEAR((place_of("Ana", 1, "r_radiocarpal") - place_of("Ball", 1)).norm(), held, 0.03);
    EXPECT_LT((place_of("Ball", 6) - landed).norm(), 1e-4);

    run(R"({"op": "bake_physics"})");
    EXPECT_LT((place_of("Ball", 2.501) - place_of("Ball", 2.499)).norm(), 0.01);
    EXPECT_NEAR(place_of("Ball", 6).y(), 0.04, 0.006);
}

}  // namespace
}  // namespace toile::testing
