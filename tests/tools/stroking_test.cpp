#include "toile/tools/stroking.h"

#include <gtest/gtest.h>

#include <random>

#include "toile/tools/navigation.h"

namespace toile {
namespace {

const View frontal{{.eye = {0, 1, 5}, .target = {0, 1, 0}}, {800, 600}};

Affine ground() {
    return Affine(turn(-pi / 2, Vec3::UnitX()));
}

sketch::Stroke drawn(const Affine& plane, const Stroking::Settings& settings, const std::vector<Vec2>& pixels) {
    Stroking stroking({plane}, settings);
    for (const Vec2& pixel : pixels) {
        stroking.follow({frontal, pixel});
    }
    return stroking.finish();
}

TEST(PressureCurve, IsEvenAtFirstAndNeverFallsWhereverItsPointsAreDragged) {
    PressureCurve curve;
    EXPECT_NEAR(curve(0.2F), 0.2F, 1e-6F);
    std::mt19937 random(1);
    std::uniform_real_distribution<float> any(-0.5F, 1.5F);
    for (std::size_t drag = 0; drag < 200; ++drag) {
        curve.move(drag % 4, {any(random), drag == 100 ? std::nanf("") : any(random)});
        float last = 0;
        for (int step = 0; step <= 100; ++step) {
            const float next = curve(static_cast<float>(step) / 100);
            ASSERT_GE(next, last - 1e-5F) << drag;
            ASSERT_LE(next, 1 + 1e-5F) << drag;
            last = next;
        }
        ASSERT_NEAR(curve(curve.points[1].x()), curve.points[1].y(), 1e-5F);
    }
}

TEST(Stroking, AMouseThatStaysWhereItIsLeavesOneDotOfTheBrushsWidth) {
    const sketch::Stroke dot = drawn(Affine::Identity(), {.brush = {.width = 10, .taper = 3}, .by_pen = false},
                                     std::vector(50, Vec2(400, 300)));
    ASSERT_EQ(dot.points.size(), 1);
    EXPECT_NEAR(dot.points[0].width, 10 * 2 * 5 * std::tan(radians(14)) / 600, 1e-5F);
}

TEST(Stroking, AStrokeOverTheHorizonOfTheGroundEndsShortOfIt) {
    std::vector<Vec2> upwards;
    for (int y = 590; y > 100; y -= 2) {
        upwards.emplace_back(450, y);
    }
    for (const bool by_pen : {true, false}) {
        for (const bool straight : {true, false}) {
            const sketch::Stroke stroke =
                drawn(ground(), {.brush = {.width = 5}, .by_pen = by_pen, .straight = straight}, upwards);
            ASSERT_GT(stroke.points.size(), 20);
            for (const sketch::Point& point : stroke.points) {
                ASSERT_LT(point.spot.at.norm(), 500);
                ASSERT_NEAR(frontal.pixel_of(ground() * point.spot.at).value().x(), 450, 0.1F);
            }
        }
    }
    EXPECT_TRUE(drawn(ground(), {.brush = {.width = 5}}, {{100, 100}, {700, 200}}).points.empty());
}

TEST(Stroking, APlaneIsNeitherTurnedEdgeOnNorPulledPastTheEye) {
    for (const bool turns : {true, false}) {
        Stroking stroking({}, {.brush = {.width = 5}});
        for (int x = 100; x <= 700; x += 3) {
            stroking.follow({frontal, Vec2(x, 300)});
            turns ? stroking.turn(radians(10)) : stroking.push(-500);
        }
        const sketch::Stroke stroke = stroking.finish();
        EXPECT_NO_THROW(sketch::validate(stroke.view()));
        EXPECT_NEAR(frontal.pixel_of(stroke.points.back().spot.at).value().x(), 700, 1) << turns;
        for (const sketch::Point& point : stroke.points) {
            // A line that is nearer to the eye looks wider.
            ASSERT_LT(point.width / frontal.pixel_span(point.spot.at), 5 * 4.5F) << turns;
        }
    }
}

TEST(Stroking, ANotchOfTheWheelLeavesNoCorner) {
    Stroking stroking({}, {.brush = {.width = 5}});
    for (int x = 100; x <= 700; x += 2) {
        stroking.follow({frontal, Vec2(x, 300)});
        stroking.push(x % 100 == 0 ? 25 : 0);
    }
    const std::vector<sketch::Point> points = stroking.finish().points;
    EXPECT_LT(points.back().spot.at.z(), -0.5F);
    for (std::size_t i = 2; i < points.size(); ++i) {
        const Vec3 last = (points[i - 1].spot.at - points[i - 2].spot.at).normalized();
        ASSERT_GT((points[i].spot.at - points[i - 1].spot.at).normalized().dot(last), std::cos(radians(5))) << i;
    }
}

TEST(DrawingAids, GuidesAndTheReferenceStayWithTheDrawingInATurnedAndFlippedView) {
    const Guides guides = Guides::usual(2, frontal, frontal.camera.target);
    const ReferenceSheet sheet = ReferenceSheet::fitted(2, frontal, frontal.camera.target);
    View view = frontal;
    view.camera.mirrored = true;
    view.camera = with_roll(view.camera, radians(40));

    const Vec2 pixel(300, 420);
    const std::vector<Vec2> ways = guides.directions(view, pixel);
    ASSERT_EQ(ways.size(), 3);
    EXPECT_TRUE(ways[1].isApprox((*guides.pixel_of(view, guides.points[1]) - pixel).normalized(), 1e-3F));
    EXPECT_NEAR(std::abs(ways[2].y()), std::cos(radians(40)), 1e-3F);

    const Vec3 corner(sheet.size.x() / 2, sheet.size.y() / 2, 0);
    const Vec2 seen = view.pixel_of(sheet.as_backdrop(view.camera) * corner).value();
    EXPECT_TRUE(sheet.place_under(view, seen).value().isApprox(Vec2(1, 0), 1e-3F));
    const ReferenceSheet larger = sheet.stretched(2, {2, -1});
    EXPECT_TRUE(larger.size.isApprox(2 * sheet.size));
    EXPECT_TRUE(larger.corners()[0].isApprox(sheet.corners()[0], 1e-5F));
}

}  // namespace
}  // namespace toile
