#include "animated.h"
#include "toile/rig/joint_angles.h"
#include "toile/scene/lattice_part.h"

namespace toile::testing {
namespace {

using AnimatedSamples = AnimationTest;

TEST_F(AnimatedSamples, TheCarLandsWithASquashAndLurchesToAStopBeforeTheSheep) {
    EXPECT_THAT(run(R"({"op": "sample", "name": "cliff"})").warnings, ::testing::IsEmpty());
    float flattest = 1;
    float lean = 0;
    for (int frame = 0; frame <= last_frame(scene()); ++frame) {
        const double time = frame / 24.0;
        const Vec3 seen = evaluate(scene(), time).camera->eye - place_of("Car", time);
        EXPECT_LT(seen.head<2>().norm(), 0.3F * seen.z()) << frame;
        if (const std::optional<Warp> warp = warp_at(scene(), object("Car lattice"), time)) {
            flattest = std::min(flattest, warp->straight()(1, 1));
            lean = time > 4.2 ? std::max(lean, warp->straight()(0, 1)) : 0;
        }
    }
    EXPECT_LT(flattest, 0.75F);
    EXPECT_GT(lean, 0.3F);
    const Affine parked = frame_of("Car", duration(scene()));
    EXPECT_NEAR(parked.translation().y(), 0, 0.03F);
    EXPECT_NEAR(parked(0, 1), 0, 0.02F);
    EXPECT_NEAR(place_of("Sheep", 0).x() - parked.translation().x(), 3.2F, 0.4F);
}

TEST_F(AnimatedSamples, TheHandSwingsOnAfterTheArmHasTurnedBack) {
    // Without the dress, which takes seconds to drape.
    const std::vector<Sample> all = samples();
    for (const Call& call : std::ranges::find(all, "swing", &Sample::name)->script) {
        if (call.operation != "dress") {
            EXPECT_THAT(document.apply(call).warnings, ::testing::IsEmpty());
        }
    }
    const auto furthest_back_at = [&](const char* name) {
        const auto skeleton = skeleton_of(object("Dancer"));
        const int joint = skeleton->joint(name);
        std::pair<float, int> furthest;
        for (int frame = 36; frame < 64; ++frame) {
            const Quat turned = Moment{scene(), frame / 24.0}.pose(object("Dancer"))[joint].rotation;
            furthest = std::max(furthest, {joint_angles(skeleton->joints[joint], turned).x(), frame});
        }
        EXPECT_GT(furthest.first, radians(25));
        return furthest.second;
    };
    EXPECT_GE(furthest_back_at("r_radiocarpal"), furthest_back_at("r_shoulder") + 2);
}

}  // namespace
}  // namespace toile::testing
