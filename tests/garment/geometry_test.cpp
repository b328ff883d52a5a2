#include <gmock/gmock.h>

#include "pattern_samples.h"

namespace toile::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(EdgePath, MeasuresArcsOfAnySweepAndAParabola) {
    const EdgePath most({.start = {0.1F, 0}, .shape = EdgeShape::arc, .controls = {{0, 0.1F}}}, {0, -0.1F});
    EXPECT_NEAR(most.length(), 0.15 * pi, 5e-5);
    EXPECT_LT((most.at(2.0F / 3) - Vec2(-0.1F, 0)).norm(), 3e-5F);
    EXPECT_NEAR(most.nearest_share({0, 0.3F}), 1.0 / 3, 0.01);
    const EdgePath clockwise({.start = {0.1F, 0}, .shape = EdgeShape::arc, .controls = {{0.06F, -0.08F}}}, {0, -0.1F});
    EXPECT_NEAR(clockwise.length(), 0.05 * pi, 2e-5);
    // y = x² from 0 to 1.
    const EdgePath parabola({.shape = EdgeShape::curve, .controls = {{1.0F / 3, 0}, {2.0F / 3, 1.0F / 3}}}, {1, 1});
    EXPECT_NEAR(parabola.length(), (std::sqrt(5.0) / 2) + (std::asinh(2.0) / 4), 2e-5);
}

TEST(WholePattern, OpensAFoldAndCutsAPairTwice) {
    Pattern skirt = tube_skirt();
    skirt.pieces[0].notches = {{"side", 0.25F}, {"hem", 0}};
    skirt.pieces[0].cut_line = {{0, -0.02F}, {0.26F, -0.02F}, {0.26F, 0.61F}, {0, 0.61F}};
    skirt.pieces[1].place = PiecePlace{.zone = BodyZone::l_leg, .around = 2, .anchor = {0.1F, 0.6F}, .turn = 0.1F};
    const Pattern open = whole(skirt);
    check_pattern(open);
    ASSERT_EQ(open.pieces.size(), 3U);
    const PatternPiece& front = open.pieces[0];
    EXPECT_NEAR(signed_area(chain_of(front.outline)), 0.5 * 0.6, 1e-6);
    EXPECT_NEAR(signed_area(front.cut_line), 0.52 * 0.63, 2e-4);
    ASSERT_EQ(front.notches.size(), 3U);
    EXPECT_LT((edge_path(front, front.notches[2].edge).at(front.notches[2].at) - Vec2(-0.25F, 0.15F)).norm(), 1e-6F);
    EXPECT_EQ(open.pieces[2].place,
              (PiecePlace{.zone = BodyZone::r_leg, .around = -2, .anchor = {-0.1F, 0.6F}, .turn = -0.1F}));
    ASSERT_EQ(open.seams.size(), 3U);
    for (const Seam& seam : open.seams) {
        EXPECT_FALSE(is_twisted(open, seam)) << seam.name;
        for (const EdgeSpan& span : {seam.first[0], seam.second[0]}) {
            const float start = edge_path(open.pieces[piece_index(open, span.piece)], span.edge).at(span.from).y();
            EXPECT_EQ(start, seam.name == "zip" ? 0.6F : 0) << seam.name;
            EXPECT_EQ(whole_span(skirt, drawn_span(skirt, span)), span);
        }
    }
}

TEST(WholePattern, SewsAnEdgeToItsOwnTwinOnce) {
    Pattern skirt = tube_skirt();
    skirt.seams[1].both_sides = true;
    EXPECT_EQ(whole(skirt).seams.size(), 3U);
}

TEST(CheckPattern, RefusesByPieceAndEdge) {
    const auto refusal = [](const auto& spoil) {
        Pattern skirt = tube_skirt();
        spoil(skirt);
        return refusal_of([&] { check_pattern(skirt); });
    };
    EXPECT_EQ(refusal([](Pattern&) {}), "");
    EXPECT_THAT(refusal([](Pattern& p) { std::swap(p.pieces[1].outline[1].start, p.pieces[1].outline[2].start); }),
                HasSubstr("piece 'back': edge 'hem' crosses edge 'waist'"));
    EXPECT_THAT(refusal([](Pattern& p) { p.seams[0].first[0].edge = "sied"; }),
                AllOf(HasSubstr("seam 'side'"), HasSubstr("'front' has no edge 'sied'; did you mean 'side'")));
    EXPECT_THAT(refusal([](Pattern& p) { p.seams[0].first[0].edge = "centre"; }), HasSubstr("lies on the fold"));
    EXPECT_THAT(refusal([](Pattern& p) { p.pieces[1].name = "front"; }), HasSubstr("two pieces are named 'front'"));
    EXPECT_THAT(refusal([](Pattern& p) { p.pieces[1].outline[2].start.x() = std::nanf(""); }), HasSubstr("'waist'"));
    EXPECT_THAT(refusal([](Pattern& p) { p.pieces[1].outline.resize(2); }), HasSubstr("no area"));
    EXPECT_THAT(refusal([](Pattern& p) { p.pieces[1].outline[0].shape = EdgeShape::curve; }), HasSubstr("2 handles"));
    EXPECT_THAT(refusal([](Pattern& p) { p.pieces[1].mirroring = Mirroring::none; }), HasSubstr("has no twin"));
}

TEST(CheckPattern, FindsACrossingThroughACorner) {
    PatternPiece bow{.name = "bow"};
    for (const Vec2& point : {Vec2(0, 0), Vec2(1, 1), Vec2(3, 3), Vec2(3, -1), Vec2(1, 1), Vec2(0, 2)}) {
        bow.outline.push_back({.name = std::to_string(bow.outline.size()), .start = point});
    }
    run_anticlockwise(bow);
    EXPECT_THAT(refusal_of([&] { check_piece(bow); }), HasSubstr("crosses"));
}

}  // namespace
}  // namespace toile::testing
