#include "toile/sketch/drawing.h"

#include <gtest/gtest.h>

#include "toile/core/fields.h"

namespace toile::sketch {
namespace {

/// Strokes of three points, with the ids from `first` on.
std::vector<Stroke> dashes(StrokeId first, int count) {
    std::vector<Stroke> strokes(count);
    for (Stroke& stroke : strokes) {
        stroke.head.id = first++;
        for (const float x : {0.0F, 0.1F, 0.2F}) {
            stroke.points.push_back({.spot = {.at = {x, static_cast<float>(stroke.head.id), 0}}, .width = 0.01F});
        }
    }
    return strokes;
}

TEST(StrokeLists, ANewStrokeLeavesAllButTheLastChunkShared) {
    StrokeList before;
    before.append(dashes(1, 600));
    StrokeList after = before;
    after.append(dashes(601, 1));

    ASSERT_EQ(after.chunks.size(), 3);
    EXPECT_EQ(after.chunks[1], before.chunks[1]);
    EXPECT_TRUE(after.chunks[2]->extends(*before.chunks[2]));
    EXPECT_FALSE(before.chunks[2]->extends(*after.chunks[2]));
    EXPECT_EQ(before.size(), 600);
    EXPECT_EQ(after.find(601)->points[2].spot.at, Vec3(0.2F, 601, 0));
}

TEST(StrokeLists, ARewriteKeepsTheOrderAndTheChunksThatItDoesNotTouch) {
    StrokeList before;
    before.append(dashes(1, 600));
    StrokeList after = before;
    after.rewrite([](const StrokeView& stroke) -> std::optional<std::vector<Stroke>> {
        if (stroke.head.id == 300 || stroke.head.id == 302) {
            return dashes(1000, stroke.head.id == 300 ? 2 : 0);
        }
        return std::nullopt;
    });

    std::vector<StrokeId> ids;
    after.for_each([&](const StrokeView& stroke) { ids.push_back(stroke.head.id); });
    EXPECT_EQ(std::vector(ids.begin() + 298, ids.begin() + 303), (std::vector<StrokeId>{299, 1000, 1001, 301, 303}));
    EXPECT_EQ(after.chunks.front(), before.chunks.front());
    EXPECT_EQ(after.chunks.back(), before.chunks.back());
}

TEST(StrokeLists, APointThatIsNoNumberIsRefusedOnReading) {
    std::vector<Stroke> strokes = dashes(1, 2);
    StrokeList sound;
    sound.append(strokes);
    EXPECT_EQ(from_value<StrokeList>(to_value(sound)).chunks[0]->points, sound.chunks[0]->points);

    strokes[1].points[1].spot.at.x() = std::nanf("");
    StrokeList broken;
    broken.append(strokes);
    EXPECT_THROW((void)from_value<StrokeList>(to_value(broken)), Error);
}

TEST(Fades, AreWholeWithinOneAngleAndGoneBeyondTheOther) {
    const Fade fade{.full = radians(30), .gone = radians(60)};
    EXPECT_EQ(fade.opacity({0.5F, 0, 1}), 1);
    EXPECT_NEAR(fade.opacity({1, 0, 1}), 0.5, 1e-5);
    EXPECT_EQ(fade.opacity({1, 0, 0.5F}), 0);
    EXPECT_EQ(Fade().opacity(-Vec3::UnitZ()), 1);
}

}  // namespace
}  // namespace toile::sketch
