#include "program.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

class WalkCommand : public ::testing::Test, protected Program {};

TEST_F(WalkCommand, FollowsAPathWithAPauseAtASpeedAndInAStyle) {
    const auto seconds = [&](const std::string& options) {
        return toile("animate " + options).at("duration").number();
    };
    const double brisk = seconds("--path '-1, 2; 2,0,3' --speed 5.4km/h --style brisk --style toe-out=12");
    EXPECT_NEAR(seconds("--path '-1,2 2,3@2s' --speed 1.5 --style brisk --start 1"), brisk + 3, 0.3);

    toile("animate --path -2,1 --facing 90 --time 30 --only body -o end.obj");
    Box box;
    for (const Vec3& vertex : vertices_of("end.obj")) {
        box.extend(vertex);
    }
    EXPECT_NEAR(box.center().x(), -2, 0.1);
    EXPECT_NEAR(box.center().z(), 1, 0.02);
    EXPECT_GT(box.sizes().z(), 1.3F * box.sizes().x());
}

TEST_F(WalkCommand, SaysWhatIsWrong) {
    EXPECT_THAT(shell("toile animate --path '1 2'").err, HasSubstr("'1' is no point"));
    EXPECT_THAT(shell("toile animate --speed 1").err, HasSubstr("--speed needs --walk METRES or --path POINTS"));
    EXPECT_THAT(shell("toile animate --walk 2 --style bounse=2").err, HasSubstr("bounce"));
}

}  // namespace
}  // namespace toile::testing
