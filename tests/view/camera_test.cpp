#include "toile/view/camera.h"

#include <gmock/gmock.h>

#include "shapes.h"
#include "support/files.h"

namespace toile::testing {
namespace {

constexpr PixelSize size{800, 400};

TEST(Camera, ARightAngleOfViewReachesAsFarUpAsAhead) {
    const Camera camera{.eye = {0, 0, 2}, .target = {0, 0, 0}, .field_of_view = pi / 2};
    EXPECT_TRUE(project(camera, size, {0, 2, 0})->isApprox(Vec2(400, 0), 1e-5F));
    EXPECT_TRUE(project(camera, size, {1, 0, 1})->isApprox(Vec2(600, 200), 1e-5F));
    EXPECT_NEAR(metres_per_pixel(camera, size, {5, 5, 0}), 0.01, 1e-6);
    EXPECT_FALSE(project(camera, size, {0, 0, 3}));
}

TEST(Camera, AnOrthographicOneIgnoresDepth) {
    const Camera camera{.eye = {0, 0, 2}, .target = {0, 0, 0}, .field_of_view = pi / 2, .orthographic = true};
    for (const float depth : {-10.0F, 0.0F, 10.0F}) {
        EXPECT_TRUE(project(camera, size, {1, -1, depth})->isApprox(Vec2(500, 300), 1e-5F));
    }
}

TEST(Camera, TheRayThroughAPointsPixelMeetsThePoint) {
    for (const bool orthographic : {false, true}) {
        const Camera camera{.eye = {2, 3, 4}, .target = {0.2F, 1, 0}, .orthographic = orthographic};
        const Vec3 point(0.5F, 1.4F, -0.3F);
        const Ray ray = ray_through(camera, size, *project(camera, size, point));
        EXPECT_LT((point - ray.origin).cross(ray.direction).norm(), 1e-4);
        EXPECT_GT((point - ray.origin).dot(ray.direction), 0);
    }
}

TEST(Camera, ViewpointsShowTheSidesThatTheyName) {
    const auto right_of = [](Viewpoint viewpoint) {
        return Vec3(seen_from({}, viewpoint).world_from_view().linear().col(0));
    };
    EXPECT_TRUE(right_of(Viewpoint::front).isApprox(Vec3::UnitX()));
    EXPECT_TRUE(right_of(Viewpoint::back).isApprox(-Vec3::UnitX()));
    EXPECT_TRUE(right_of(Viewpoint::side).isApprox(-Vec3::UnitZ()));
    EXPECT_TRUE(seen_from({}, Viewpoint::top).world_from_view().linear().col(1).isApprox(-Vec3::UnitZ()));
}

TEST(Camera, FramingShowsAllOfABoxAndLittleElse) {
    const Box box(Vec3(3, 0, -1), Vec3(9, 2, 0));
    for (const Viewpoint viewpoint : {Viewpoint::three_quarter, Viewpoint::side, Viewpoint::top}) {
        for (const bool orthographic : {false, true}) {
            const Camera camera = framing(seen_from({.orthographic = orthographic}, viewpoint), box, size.aspect());
            float farthest = 0;
            for (int k = 0; k < 8; ++k) {
                const Vec2 pixel = *project(camera, size, box.corner(static_cast<Box::CornerType>(k)));
                farthest = std::max({farthest, std::abs(pixel.x() / 400 - 1), std::abs(pixel.y() / 200 - 1)});
            }
            EXPECT_THAT(farthest, ::testing::AllOf(::testing::Gt(0.8F), ::testing::Lt(1.0F)));
        }
    }
}

TEST(Camera, AnEyeOnItsTargetIsRefused) {
    EXPECT_THAT(error_of([] { Camera{.eye = {1, 1, 1}, .target = {1, 1, 1}}.validate(); }),
                ::testing::HasSubstr("two different points"));
}

TEST(PosedBounds, FollowThePaletteAndThePlacing) {
    Drawable raised = ball(Vec3::Zero(), 1);
    bind_halves(raised, 0);
    raised.deformation.palette = std::make_shared<const std::vector<Affine>>(
        std::vector{Affine::Identity(), Affine(Eigen::Translation3f(0, 2, 0))});
    raised.world_from_model = Eigen::Translation3f(5, 0, 0);
    Drawable other = ball({-9, 0, 0}, 1);
    other.object = 2;
    const Frame frame{.drawables = {raised, other}};
    EXPECT_TRUE(posed_bounds(frame, 1).isApprox(Box(Vec3(4, -1, -1), Vec3(6, 3, 1)), 1e-3F));
    EXPECT_NEAR(posed_bounds(frame).min().x(), -10, 1e-3);
    EXPECT_TRUE(posed_bounds({}).isEmpty());
}

}  // namespace
}  // namespace toile::testing
