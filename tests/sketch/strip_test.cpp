#include <gmock/gmock.h>

#include <random>

#include "support/coverage.h"
#include "support/hands.h"

namespace toile::sketch {
namespace {

using testing::arc;
using testing::area_of;
using testing::Coverage;
using testing::covers;
using testing::line_of;
using testing::sampled;
using testing::strips_of;

/// How far a place lies outside all the discs between each two points in a row; below 0 inside.
float distance_to_ink(std::span<const Point> line, const Vec3& place) {
    float least = std::numeric_limits<float>::max();
    for (std::size_t index = 0; index < line.size(); ++index) {
        const Point& from = line[index > 0 ? index - 1 : 0];
        const Point& to = line[index];
        least = std::min(least, (place - to.spot.at).norm() - to.width / 2);
        const Vec3 step = to.spot.at - from.spot.at;
        const Vec3 offset = place - from.spot.at;
        if (const float length = step.norm(); 2 * length > std::abs(to.width - from.width)) {
            const float growth = (to.width - from.width) / (2 * length);
            const float along = offset.dot(step) + offset.cross(step).norm() * growth / std::sqrt(1 - growth * growth);
            const float share = std::clamp(along / (length * length), 0.0F, 1.0F);
            least = std::min(least, (offset - share * step).norm() - std::lerp(from.width, to.width, share) / 2);
        }
    }
    return least;
}

/// Each point is there twice, so that no curve is drawn through it. Its steps, turns and widths are of every size.
Stroke random_line(unsigned seed) {
    std::mt19937 random(seed);
    const auto share = [&] { return static_cast<float>(random() % 10'000) / 10'000; };
    const float stride = std::array{0.003F, 0.02F, 0.08F, 0.2F}[seed % 4];
    const float swerve = std::array{0.2F, 1.0F, 2.5F, 2 * pi}[seed / 4 % 4];
    const float swell = std::array{0.0F, 0.1F, 1.0F}[seed / 16 % 3];
    Stroke stroke;
    Point point{.width = 0.06F};
    float heading = 2 * pi * share();
    for (int count = 0; count < 12; ++count) {
        stroke.points.insert(stroke.points.end(), 2, point);
        heading += swerve * (share() - 0.5F);
        point.spot.at += stride * share() * Vec3(std::cos(heading), std::sin(heading), 0);
        point.width = std::clamp(point.width + 0.1F * swell * (share() - 0.5F), 0.0F, 0.1F);
    }
    return stroke;
}

TEST(FlatStrips, AStraightLineIsABandWithRoundEnds) {
    const Strips strips = strips_of(line_of(sampled(50, [](float x) { return Vec2(x, 0); }), 0.1F));

    EXPECT_NEAR(area_of(strips), 0.1 + pi * 0.05 * 0.05, 1e-4);
    EXPECT_FALSE(strips.strips[0].overlaps);
    for (const StripVertex& vertex : strips.vertices) {
        const Vec3 nearest(std::clamp(vertex.position.x(), 0.0F, 1.0F), 0, 0);
        EXPECT_NEAR((vertex.position - vertex.outward - nearest).norm(), 0, 1e-6);
        EXPECT_NEAR(vertex.uv.x(), vertex.position.x() / 0.1F, 1e-4);
        EXPECT_NEAR(std::abs(vertex.uv.y()), vertex.outward.norm() / 0.05F, 1e-4);
        EXPECT_GE(vertex.uv.y() * vertex.position.y(), 0);
    }
}

TEST(FlatStrips, FollowTheWidthAndOpacityOfEachPoint) {
    Stroke stroke = line_of({{0, 0}, {1, 0}, {2, 0}}, 0.02F);
    stroke.points[1].width = 0.1F;
    stroke.points[2].opacity = 0.25F;
    const Strips strips = strips_of(stroke);

    EXPECT_TRUE(covers(strips, {0.5F, 0.029F}) && covers(strips, {1, -0.049F}));
    EXPECT_FALSE(covers(strips, {0.5F, 0.031F}) || covers(strips, {1, -0.051F}));
    for (const StripVertex& vertex : strips.vertices) {
        EXPECT_EQ(vertex.opacity, vertex.position.x() > 1.5F ? 0.25F : 1);
    }
}

TEST(FlatStrips, OnePointOrTheSameOneManyTimesIsARoundDot) {
    for (const int count : {1, 2, 500}) {
        const Strips strips = strips_of(line_of(std::vector(count, Vec2(3, 4)), 0.2F));
        EXPECT_NEAR(area_of(strips), pi * 0.01, 2e-4) << count;
        EXPECT_TRUE(covers(strips, {3.07F, 3.93F}));
        EXPECT_FALSE(strips.strips[0].overlaps);
    }
}

TEST(FlatStrips, ACornerIsRoundOutsideAndSharpInside) {
    const Strips strips = strips_of(line_of({{-1, 0}, {0, 0}, {0, 1}}, 0.2F));

    EXPECT_NEAR(area_of(strips), 0.4 - 0.01 + 1.25 * pi * 0.01, 2e-4);
    EXPECT_TRUE(covers(strips, {0.07F, -0.07F}) && covers(strips, {-0.099F, 0.099F}));
    EXPECT_FALSE(covers(strips, {0.072F, -0.072F}) || covers(strips, {-0.101F, 0.101F}));
    EXPECT_FALSE(strips.strips[0].overlaps);
}

TEST(FlatStrips, CoverWhatADiscSweepsAndOwnUpToEveryOverlap) {
    int without_overlap = 0;
    for (unsigned seed = 0; seed < 480; ++seed) {
        Stroke stroke = random_line(seed);
        Box box;
        for (const Point& point : stroke.points) {
            box.extend(point.spot.at);
        }
        for (Point& point : stroke.points) {
            point.spot.at -= box.center();
        }
        const Strips strips = strips_of(stroke);
        Coverage coverage(box.sizes().maxCoeff() + 0.12F, 64);
        coverage.add(strips);

        float worst = 0;
        for (int pixel = 0; pixel < 64 * 64; ++pixel) {
            const float outside = distance_to_ink(stroke.points, coverage.place(pixel));
            worst = std::max(worst, coverage.counts()[pixel] > 0 ? outside : -outside);
        }
        for (const StripVertex& vertex : strips.vertices) {
            worst = std::max(worst, distance_to_ink(stroke.points, vertex.position));
        }
        EXPECT_LT(worst, 0.002F) << seed;
        for (const auto& [a, b, c] : strips.triangles) {
            const std::vector<StripVertex>& all = strips.vertices;
            EXPECT_GT(testing::twice_area(all[a].position, all[b].position, all[c].position), -1e-8) << seed;
        }
        if (!strips.strips[0].overlaps) {
            ++without_overlap;
            EXPECT_EQ(std::ranges::max(coverage.counts()), 1) << seed;
        }
    }
    EXPECT_GT(without_overlap, 50);
}

TEST(FlatStrips, ASpiralOverlapsOnlyWhereItsTurnsTouch) {
    const std::vector<Vec2> spiral = sampled(300, [](float share) {
        const float turns = 3 * share;
        return Vec2((1 + turns) * std::cos(2 * pi * turns), (1 + turns) * std::sin(2 * pi * turns));
    });
    EXPECT_FALSE(strips_of(line_of(spiral, 0.2F)).strips[0].overlaps);
    EXPECT_TRUE(strips_of(line_of(spiral, 1.01F)).strips[0].overlaps);
    EXPECT_TRUE(strips_of(line_of(arc(1, 0, 2 * pi - 0.09F), 0.1F)).strips[0].overlaps);
}

TEST(FlatStrips, AQuickCircleIsRoundButAHexagonKeepsItsCorners) {
    const auto covers_the_circle = [](int sides) {
        const Strips strips = strips_of(line_of(arc(1, 0, 2 * pi, sides + 1), 0.02F));
        return std::ranges::all_of(arc(1, 0, 2 * pi), [&](const Vec2& place) { return covers(strips, place); });
    };
    EXPECT_TRUE(covers_the_circle(10));
    EXPECT_FALSE(covers_the_circle(6));
    EXPECT_TRUE(covers(strips_of(line_of(arc(1, 0, 2 * pi, 7), 0.02F)), {0, std::sqrt(0.75F)}));
}

TEST(FlatStrips, ABreakLeavesAGap) {
    Stroke stroke = line_of({{0, 0}, {1, 0}, {2, 0}, {3, 0}}, 0.1F);
    stroke.points[2].begins = 1;
    const Strips strips = strips_of(stroke);
    EXPECT_NEAR(area_of(strips), 2 * (0.1 + pi * 0.05 * 0.05), 2e-4);
    EXPECT_FALSE(covers(strips, {1.5F, 0}));
}

TEST(FlatStrips, HairpinsJumpsAndSpecksMakeNoSpike) {
    const std::vector<std::vector<Vec2>> lines{{{0, 0}, {1, 0}, {0, 0}, {1, 0}},
                                               {{0, 0}, {1, 0}, {0, 1e-6F}},
                                               {{0, 0}, {1e-30F, 0}, {0, 1e-20F}, {1e-8F, 1e-8F}, {1, 1}},
                                               {{0, 0}, {0.001F, 0}, {0.002F, 0.001F}, {900, 500}, {0.003F, 0}},
                                               {{0, 0}, {0.001F, 0}, {0.002F, 0.0003F}, {1000, 600}}};
    for (const std::vector<Vec2>& places : lines) {
        for (const float height : {0.0F, 0.5F}) {
            Stroke stroke = line_of(places, 0.1F);
            stroke.points.back().spot.at.z() = height;
            const Strips strips = strips_of(stroke);
            EXPECT_FALSE(strips.triangles.empty());
            for (const StripVertex& vertex : strips.vertices) {
                ASSERT_TRUE(vertex.position.allFinite() && vertex.outward.allFinite() && vertex.uv.allFinite());
                EXPECT_LT(distance_to_ink(stroke.points, vertex.position), 0.005F) << &places - lines.data();
            }
        }
    }
}

TEST(FlatStrips, AStrokeThatShowsNothingStillHasItsEntry) {
    Strips strips;
    add_flat_strip(line_of({{0, 0}, {1, 0}}, 0).view(), strips);
    add_flat_strip(Stroke().view(), strips);
    add_flat_strip(line_of({{0, 0}, {1, 0}}, 0.1F).view(), strips);
    ASSERT_EQ(strips.strips.size(), 3);
    EXPECT_EQ(strips.strips[0].triangle_count + strips.strips[1].triangle_count, 0);
    EXPECT_EQ(strips.strips[2].triangle_count, strips.triangles.size());
}

TEST(SpaceStrips, ShowAtLeastTwoThirdsOfTheirWidthFromEverySide) {
    Stroke stroke = line_of(std::vector(20, Vec2(0, 0)), 0.1F);
    for (int index = 0; index < 20; ++index) {
        stroke.points[index].spot.at.z() = static_cast<float>(index) / 19 - 0.5F;
    }
    for (int step = 0; step < 8; ++step) {
        Strips strips = strips_of(stroke);
        for (StripVertex& vertex : strips.vertices) {
            vertex.position = turn(pi / 2, Vec3::UnitX()) * (turn(pi / 8 * step, Vec3::UnitZ()) * vertex.position);
        }
        for (const auto& [a, b, c] : std::vector(strips.triangles)) {
            strips.triangles.push_back({a, c, b});
        }
        EXPECT_TRUE(covers(strips, {0.034F, 0.3F}) && covers(strips, {-0.034F, -0.3F})) << step;
        EXPECT_FALSE(covers(strips, {0.051F, 0.3F})) << step;
    }
}

Stroke region_of(const std::vector<Vec2>& corners) {
    Stroke region = line_of(corners, 0);
    region.head.form = Form::region;
    return region;
}

TEST(RegionStrips, FillByTheEvenOddRule) {
    Stroke frame = region_of({{0, 0}, {3, 0}, {3, 3}, {0, 3}, {1, 1}, {2, 1}, {2, 2}, {1, 2}});
    frame.points[4].begins = 1;
    EXPECT_NEAR(area_of(strips_of(frame)), 8, 1e-6);
    EXPECT_FALSE(covers(strips_of(frame), {1.5F, 1.5F}));
    EXPECT_NEAR(area_of(strips_of(region_of({{0, 0}, {2, 2}, {2, 0}, {0, 2}}))), 2, 1e-6);
    EXPECT_TRUE(strips_of(region_of({{0, 0}, {1, 1}, {2, 2}})).triangles.empty());
    EXPECT_TRUE(strips_of(region_of({{1, 1}, {1, 1}, {1, 1}})).triangles.empty());
}

TEST(RegionStrips, AnOutlineThatNearlyRetracesItselfCountsEachRound) {
    std::mt19937 random(1);
    const std::vector<Vec2> triangle{{0.1F, 0.2F}, {0.9F, 0.3F}, {0.4F, 0.7F}};
    for (int rounds = 1; rounds <= 20; ++rounds) {
        std::vector<Vec2> corners;
        corners.reserve(6 * rounds);
        for (int corner = 0; corner < 3 * rounds; ++corner) {
            const Vec2 step = triangle[(corner + 1) % 3] - triangle[corner % 3];
            corners.emplace_back(triangle[corner % 3] +
                                 6e-8F * static_cast<float>(random() % 4) * step.unitOrthogonal());
            corners.emplace_back(triangle[corner % 3] + static_cast<float>(random() % 1000) / 1000 * step);
        }
        EXPECT_NEAR(area_of(strips_of(region_of(corners))), rounds % 2 * 0.185, 1e-5) << rounds;
    }
}

TEST(RegionStrips, StayWhereTheyAreOutOfThePlane) {
    Stroke square = region_of({{0, 0}, {1, 0}, {1, 1}, {0, 1}});
    for (Point& point : square.points) {
        point.spot.at.z() = 2 + point.spot.at.x();
    }
    const Strips strips = strips_of(square);
    EXPECT_NEAR(area_of(strips), 1, 1e-5);
    for (const StripVertex& vertex : strips.vertices) {
        EXPECT_NEAR(vertex.position.z(), 2 + vertex.position.x(), 1e-5);
    }
}

}  // namespace
}  // namespace toile::sketch
