#include <gmock/gmock.h>

#include <set>

#include "support/files.h"
#include "toile/garment/allowance.h"
#include "toile/garment/cutting.h"
#include "toile/garment/geometry.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

/// From corners in centimetres. Its edges are named "0", "1" and so on.
PatternPiece piece_through(const std::string& name, const std::vector<Vec2>& corners) {
    PatternPiece piece{.name = name};
    for (const Vec2& corner : corners) {
        piece.outline.push_back({.name = std::to_string(piece.outline.size()), .start = corner / 100});
    }
    return piece;
}

PatternPiece oblong(const std::string& name, float width, float height) {
    return piece_through(name, {{0, 0}, {width, 0}, {width, height}, {0, height}});
}

Seam seam(const std::string& edge, const std::string& other, SeamKind kind = SeamKind::plain) {
    return {.name = edge, .first = {{"a", edge}}, .second = {{"a", other, 1, 0}}, .kind = kind};
}

/// In centimetres.
float distance_to(const std::vector<Vec2>& ring, const Vec2& point) {
    const EdgePath path({.start = ring[0], .shape = EdgeShape::polyline, .controls = {ring.begin() + 1, ring.end()}},
                        ring[0]);
    return 100 * (path.at(path.nearest_share(point / 100)) - point / 100).norm();
}

Eigen::AlignedBox2f bounds_of(const std::vector<Vec2>& points) {
    Eigen::AlignedBox2f box;
    for (const Vec2& point : points) {
        box.extend(point);
    }
    return box;
}

/// Samples the page every 4 mm.
void expect_apart_and_on_the_page(const PrintPage& page) {
    std::set<std::pair<int, int>> covered;
    for (const PageGroup& group : page.groups) {
        if (group.lines[0].ink != Ink::cut && group.lines[0].ink != Ink::square) {
            continue;
        }
        const Eigen::AlignedBox2f box = bounds_of(group.lines[0].points);
        EXPECT_TRUE(Eigen::AlignedBox2f(Vec2::Zero(), page.size).contains(box)) << group.name;
        const Eigen::Vector2i first = (box.min() * 250).cast<int>();
        const Eigen::Vector2i last = (box.max() * 250).cast<int>();
        for (int x = first.x(); x <= last.x(); ++x) {
            for (int y = first.y(); y <= last.y(); ++y) {
                if (encloses(group.lines[0].points, Vec2(x, y) / 250)) {
                    ASSERT_TRUE(covered.emplace(x, y).second) << group.name;
                }
            }
        }
    }
}

Pattern awkward_pieces() {
    return {.pieces = {piece_through("ell", {{0, 0}, {60, 0}, {60, 15}, {15, 15}, {15, 70}, {0, 70}}),
                       piece_through("cup", {{0, 0}, {40, 0}, {40, 40}, {32, 40}, {32, 8}, {8, 8}, {8, 40}, {0, 40}}),
                       piece_through("gore", {{0, 0}, {45, 0}, {22, 80}}), oblong("strap", 110, 3),
                       oblong("tab", 4, 4)}};
}

TEST(Allowance, EachEdgeHasItsOwnWidthAndNoneAtZero) {
    Pattern pattern{.pieces = {oblong("a", 20, 30)}};
    const std::array widths{0.015F, 0.01F, 0.0F, 0.012F};
    for (std::size_t i = 0; i < 4; ++i) {
        pattern.pieces[0].outline[i].allowance = widths[i];
    }
    EXPECT_NEAR(signed_area(cut_line_of(pattern, pattern.pieces[0])), 0.222 * 0.315, 2e-6);
}

TEST(Allowance, SeamsAndHemsTakeThePatternsAndAFoldHasNone) {
    Pattern pattern{.pieces = {oblong("a", 20, 30)}, .seams = {seam("1", "2")}};
    pattern.pieces[0].mirroring = Mirroring::fold;
    pattern.pieces[0].fold_edge = "3";
    const std::vector<Vec2> cut = cut_line_of(pattern, pattern.pieces[0]);
    EXPECT_NEAR(signed_area(cut), 0.21 * 0.335, 2e-6);
    EXPECT_NEAR(bounds_of(cut).min().x(), 0, 1e-5);
    EXPECT_NEAR(bounds_of(cut).min().y(), -0.025, 1e-5);
}

TEST(Allowance, ASharpPointIsCutShort) {
    const Pattern pattern{.pieces = {piece_through("a", {{-2, 0}, {2, 0}, {0, 50}})}};
    EXPECT_NEAR(bounds_of(cut_line_of(pattern, pattern.pieces[0])).max().y(), 0.52, 1e-4);
}

TEST(Allowance, FillsAHollowThatIsNarrowerThanItself) {
    Pattern pattern{.pieces = {piece_through("a", {{0, 0}, {20, 0}, {20, 20}, {10.5F, 20}, {9.5F, 20}, {0, 20}})}};
    pattern.pieces[0].outline[3].shape = EdgeShape::curve;
    pattern.pieces[0].outline[3].controls = {{0.105F, 0.1F}, {0.095F, 0.1F}};
    const std::vector<Vec2> cut = cut_line_of(pattern, pattern.pieces[0]);
    EXPECT_NEAR(signed_area(cut), 0.22 * 0.22, 5e-6);
    for (const Vec2& point : chain_of(pattern.pieces[0].outline)) {
        EXPECT_GT(distance_to(cut, 100 * point), 0.99);
    }
}

TEST(Allowance, AHemTurnedUpLiesAlongTheSeams) {
    for (const float lean : {10.0F, -10.0F}) {
        const Pattern pattern{.pieces = {piece_through("a", {{0, 0}, {30, 0}, {30 + lean, 40}, {-lean, 40}})},
                              .seams = {seam("1", "3")},
                              .hem_allowance = 0.04F};
        const std::vector<Vec2> cut = cut_line_of(pattern, pattern.pieces[0]);
        const float beside = std::hypot(40.0F, lean) / 40;
        for (const float y : {3.9F, 2.0F, 0.0F, -2.0F, -3.9F}) {
            EXPECT_LT(distance_to(cut, {30 + beside + lean * std::abs(y) / 40, y}), 0.005) << lean << " " << y;
            EXPECT_LT(distance_to(cut, {-beside - lean * std::abs(y) / 40, y}), 0.005) << lean << " " << y;
        }
    }
}

TEST(Allowance, ANarrowDartIsNotCutOutAndHasACap) {
    Pattern pattern{.pieces = {piece_through("a", {{0, 0}, {30, 0}, {30, 30}, {17, 30}, {15, 20}, {13, 30}, {0, 30}})},
                    .seams = {seam("3", "4", SeamKind::dart)}};
    pattern = with_allowances(pattern, 0.01F, 0.0F);
    // The edge, mirrored in a leg that leans by atan(1/5), meets the centre 2 tan(2 atan(1/5)) = 5/6 cm higher.
    const std::vector<Vec2> cut = cut_line_of(pattern, pattern.pieces[0]);
    EXPECT_LT(distance_to(cut, {15, 30 + 5.0F / 6}), 0.005);
    EXPECT_NEAR(signed_area(cut), 0.09 + 0.02 * 0.05 / 6, 2e-6);
}

TEST(Allowance, AHoleIsCutSmaller) {
    const Pattern pattern{.pieces = {oblong("a", 30, 30)}};
    const InnerLine hole{.kind = LineKind::hole, .edges = oblong("", 10, 6).outline};
    EXPECT_NEAR(signed_area(cut_line_of(pattern, pattern.pieces[0], hole)), 0.08 * 0.04, 3e-6);
}

TEST(Printing, NoPieceLiesOverAnotherOnAnyPaper) {
    for (const Paper paper : {Paper::whole, Paper::a0, Paper::a4, Paper::letter}) {
        const Printout printout = print_pattern(awkward_pieces(), paper);
        ASSERT_EQ(printout.sheets.size(), 1);
        expect_apart_and_on_the_page(printout.sheets[0]);
    }
}

TEST(Printing, TilesHoldEveryPointOfEveryPieceAndNoneIsBlank) {
    const Pattern pattern = awkward_pieces();
    const Printout printout = print_pattern(pattern, Paper::a4);
    double seen = 0;
    for (const PrintPage& page : std::span(printout.pages).subspan(1)) {
        EXPECT_TRUE(page.size.isApprox(Vec2(0.21F, 0.297F)));
        EXPECT_GT(page.groups.size(), 1) << page.title;
        for (const PageGroup& group : page.groups) {
            for (int i = 0; i < 190 * 277 && !group.name.empty(); ++i) {
                const int row = i / 190;
                seen += encloses(group.lines[0].points, (Vec2(i % 190, row) + Vec2(10.5F, 10.5F)) / 1000) ? 1e-6 : 0;
            }
        }
    }
    double cut = 0;
    for (const PatternPiece& piece : pattern.pieces) {
        cut += signed_area(cut_line_of(pattern, piece));
    }
    EXPECT_NEAR(seen, cut, 0.002 * cut);
}

TEST(Printing, ALabelSaysHowToCutAndLiesInItsPiece) {
    Pattern pattern = awkward_pieces();
    pattern.name = "Smock";
    pattern.fabric.name = "linen";
    pattern.pieces[0].size = "M";
    pattern.pieces[0].mirroring = Mirroring::pair;
    pattern.pieces[0].copies = 2;
    const PrintPage page = print_pattern(pattern, Paper::whole).pages.at(0);
    std::vector<std::string> label;
    std::ranges::transform(page.groups[0].texts, std::back_inserter(label), &PageText::text);
    EXPECT_THAT(label, ::testing::ElementsAre("ell", "Cut 2 pairs in linen", "Smock, size M"));
    for (const PageGroup& group : page.groups) {
        for (const PageText& text : group.texts) {
            EXPECT_TRUE(encloses(group.lines[0].points, text.at)) << text.text;
        }
    }
}

Pattern bodice() {
    Pattern pattern{
        .pieces = {oblong("front", 30, 60), piece_through("sleeve", {{0, 0}, {30, 0}, {0, 50}}), oblong("band", 40, 5)},
        .seam_allowance = 0};
    pattern.pieces[0].mirroring = Mirroring::fold;
    pattern.pieces[0].fold_edge = "1";
    pattern.pieces[1].mirroring = Mirroring::pair;
    pattern.pieces[2].grain = 0;
    pattern.pieces[2].interfaced = true;
    return pattern;
}

TEST(CuttingLayout, OpensFoldsTurnsPairsOverAndKeepsTheGrain) {
    const std::vector<CuttingLayout> layouts = cutting_layouts(bodice(), {.fabric_width = 1.3F});
    ASSERT_EQ(layouts.size(), 2);
    EXPECT_EQ(layouts[1].fabric, "interfacing");
    EXPECT_NEAR(layouts[1].length, 0.4, 1e-4);
    EXPECT_NEAR(layouts[0].length, 0.6, 1e-3);
    EXPECT_NEAR(layouts[0].to_buy, 0.7, 1e-6);
    EXPECT_NEAR(layouts[0].used, (0.36 + 0.15 + 0.02) / (0.6 * 1.3), 2e-3);
    const std::vector<PageGroup>& groups = layouts[0].sheet.groups;
    ASSERT_EQ(groups.size(), 5);
    EXPECT_NEAR(signed_area(groups[1].lines[0].points), -signed_area(groups[2].lines[0].points), 1e-6);
    for (const PageGroup& group : std::span(groups).first(4)) {
        const std::vector<Vec2>& grain = std::ranges::find(group.lines, Ink::grain, &PageLine::ink)->points;
        EXPECT_NEAR(grain[0].y(), grain[1].y(), 1e-5) << group.name;
    }
    expect_apart_and_on_the_page(layouts[0].sheet);
}

TEST(CuttingLayout, OnFoldedFabricAFoldLiesOnTheFoldAndAPairIsCutOnce) {
    const PrintPage sheet = cutting_layouts(bodice(), {.fabric_width = 1.4F, .folded = true})[0].sheet;
    ASSERT_EQ(sheet.groups.size(), 4);
    const auto fold_of = [](const PageGroup& group) {
        return std::ranges::find(group.lines, Ink::mirror, &PageLine::ink)->points;
    };
    for (const Vec2& end : fold_of(sheet.groups[0])) {
        EXPECT_NEAR(end.y(), fold_of(sheet.groups[3])[0].y(), 1e-5);
    }
    expect_apart_and_on_the_page(sheet);
}

TEST(CuttingLayout, WithANapEveryPieceLiesOneWay) {
    Pattern pattern{.pieces = {piece_through("gore", {{0, 0}, {48, 0}, {24, 80}})}, .seam_allowance = 0};
    pattern.pieces[0].copies = 3;
    EXPECT_LT(cutting_layouts(pattern, {.fabric_width = 1})[0].length, 0.85);
    EXPECT_GT(cutting_layouts(pattern, {.fabric_width = 1, .one_way = true})[0].length, 1.1);
}

TEST(CuttingLayout, APieceThatIsTooWideIsNamed) {
    EXPECT_THAT(error_of([] { (void)cutting_layouts(bodice(), {.fabric_width = 0.55F}); }),
                HasSubstr("'front' is 60.0 cm across its grain: 5.0 cm more"));
}

}  // namespace
}  // namespace toile::testing
