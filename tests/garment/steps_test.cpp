#include <gmock/gmock.h>

#include "pattern_samples.h"
#include "toile/core/fields.h"

namespace toile::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

const Seam& seam_of(const Pattern& pattern, const std::string& name) {
    return pattern.seams.at(std::ranges::find(pattern.seams, name, &Seam::name) - pattern.seams.begin());
}

/// Every seam has sides of one length, and is not twisted, both as drawn and when whole.
void expect_sewable(const Pattern& drawn) {
    for (const Pattern& pattern : {drawn, whole(drawn)}) {
        check_pattern(pattern);
        for (const Seam& seam : pattern.seams) {
            EXPECT_NEAR(length_of(pattern, seam.first), length_of(pattern, seam.second), 1e-4) << seam.name;
            EXPECT_FALSE(is_twisted(pattern, seam)) << seam.name;
        }
    }
}

float distance(const Vec2& a, const Vec2& b) {
    return (a - b).norm();
}

TEST(PatternSteps, SplittingAndJoiningKeepAnEdgesShapeSeamsAndNotches) {
    for (const std::string shape :
         {R"("curve", "controls": [[0.35, 0.1], [0.3, 0.5]])", R"("arc", "controls": [[0.3, 0.3]])", R"("line")",
          R"("polyline", "controls": [[0.3, 0.1], [0.28, 0.4]])"}) {
        Pattern skirt = tube_skirt();
        edit(skirt, "shape_edge", R"("piece": "front", "edge": "side", "shape": )" + shape);
        edit(skirt, "shape_edge", R"("piece": "back", "edge": "side", "shape": )" + shape);
        edit(skirt, "add_notch", R"("piece": "front", "edge": "side", "at": 0.8)");
        const Pattern before = skirt;
        const Vec2 notched = edge_path(before.pieces[0], "side").at(0.8F);
        for (const auto& [kind, members] : {std::pair("split_edge", R"("piece": "front", "edge": "side", "at": 0.3)"),
                                            std::pair("remove_point", R"("piece": "front", "point": "side_2")")}) {
            edit(skirt, kind, members);
            const PatternPiece& front = skirt.pieces[0];
            EXPECT_NEAR(area_of(front), area_of(before.pieces[0]), 5e-5) << kind << shape;
            EXPECT_LT(distance(edge_path(front, front.notches[0].edge).at(front.notches[0].at), notched), 5e-4F);
            EXPECT_EQ(skirt.seams[0].first.size(), front.outline.size() - 3);
            expect_sewable(skirt);
        }
        EXPECT_EQ(skirt.seams, before.seams);
    }
}

TEST(PatternSteps, ATypedLengthIsAChangeInOtherSizesUnlessItIsFixed) {
    Pattern skirt = tube_skirt();
    edit(skirt, "shape_edge", R"("piece": "back", "edge": "hem", "shape": "arc", "controls": [[0.125, -0.03]])");
    edit(skirt, "set_edge_length", R"("piece": "back", "edge": "hem", "length": "31cm")");
    EXPECT_NEAR(edge_path(skirt.pieces[1], "hem").length(), 0.31, 2e-5);
    for (const bool fixed : {false, true}) {
        Pattern small = tube_skirt();
        const PatternStep step =
            edit(small, "set_edge_length",
                 R"("piece": "back", "edge": "hem", "length": "28cm", "fixed": )" + to_json(fixed));
        EXPECT_NEAR(edge_path(after_steps(tube_skirt(0.3F), {&step, 1}).pieces[1], "hem").length(), fixed ? 0.28 : 0.33,
                    1e-6);
    }
}

TEST(PatternSteps, ADartTakesOutATriangleAndShortensItsEdge) {
    Pattern skirt = tube_skirt();
    edit(skirt, "add_dart", R"("piece": "front", "edge": "waist", "at": 0.4, "width": "3cm", "length": "12cm")");
    EXPECT_NEAR(area_of(skirt.pieces[0]), 0.15 - (0.03 * 0.12 / 2), 1e-6);
    EXPECT_NEAR(edge_path(skirt.pieces[0], "waist").length() + edge_path(skirt.pieces[0], "waist_2").length(), 0.22,
                1e-6);
    edit(skirt, "add_dart", R"("piece": "back", "edge": "waist", "width": "3cm", "tip": [0.08, 0.45])");
    edit(skirt, "add_fisheye_dart", R"("piece": "back", "from": [0.1, 0.1], "to": [0.1, 0.3], "width": "2cm")");
    expect_sewable(skirt);
    EXPECT_EQ(whole(skirt).seams.size(), 3U + 6U);
    const double with_hole = area_of(skirt.pieces[1]);
    edit(skirt, "delete_line", R"("piece": "back", "line": "dart_3")");
    EXPECT_NEAR(area_of(skirt.pieces[1]) - with_hole, 2.0 / 3 * 0.2 * 0.02, 2e-5);
    EXPECT_EQ(skirt.seams.size(), 4U);
}

TEST(PatternSteps, AMovedDartKeepsTheAreaItsAngleAndEverySeam) {
    for (const std::string to : {R"("edge": "side", "at": 0.7)", R"("edge": "hem", "at": 0.5)",
                                 R"("edge": "waist_2", "at": 0.5)", R"("edge": "waist", "at": 0)"}) {
        Pattern skirt = tube_skirt();
        edit(skirt, "add_dart", R"("piece": "front", "edge": "waist", "width": "3cm", "length": "12cm")");
        const double area = area_of(skirt.pieces[0]);
        edit(skirt, "move_dart", R"("dart": "dart", )" + to);
        const PatternPiece& front = skirt.pieces[0];
        EXPECT_NEAR(area_of(front), area, 1e-6) << to;
        EXPECT_NEAR(
            std::acos(-edge_path(front, "dart_in").direction_at(0).dot(edge_path(front, "dart_out").direction_at(0))),
            2 * std::atan(0.015 / 0.12), 1e-4);
        EXPECT_EQ(edge_path(front, "centre").points(), edge_path(tube_skirt().pieces[0], "centre").points());
        expect_sewable(skirt);
    }
}

TEST(PatternSteps, ASpreadAddsItsTrapezoidAndLengthensTheSeamsAcrossIt) {
    for (const std::string piece : {"front", "back"}) {
        for (const double top : {0.0, 0.04, 0.1, 0.15}) {
            for (const double at : {0.3, 0.7}) {
                Pattern skirt = tube_skirt();
                edit(skirt, "add_waistband",
                     R"("edges": [{"piece": "front", "edge": "waist"}, {"piece": "back", "edge": "waist"}])");
                edit(skirt, "slash_and_spread",
                     R"("edge": "hem", "to_edge": "waist", "spread": "10cm", "piece": ")" + piece + R"(", "at": )" +
                         to_json(at) + R"(, "to_at": )" + to_json(1 - at) + R"(, "to_spread": )" + to_json(top));
                const double height = std::sqrt(0.36 - std::pow((0.1 - top) / 2, 2));
                EXPECT_NEAR(area_of(skirt.pieces[piece_index(skirt, piece)]), 0.15 + ((0.1 + top) / 2 * height), 1e-6);
                EXPECT_NEAR(length_of(skirt, seam_of(skirt, "band").first), 1 + (2 * top), 1e-5);
                EXPECT_NEAR(length_of(skirt, skirt.seams[0].first), 0.6, 1e-6);
            }
        }
    }
}

TEST(PatternSteps, PleatsAddFabricAndLeaveTheSewnLength) {
    for (const auto& [style, folds] : {std::pair("knife", 1), std::pair("box", 2), std::pair("inverted", 2)}) {
        Pattern skirt = tube_skirt();
        edit(skirt, "add_waistband",
             R"("edges": [{"piece": "back", "edge": "waist"}, {"piece": "front", "edge": "waist"}])");
        edit(
            skirt, "add_pleat",
            std::string(R"("piece": "front", "edge": "waist", "depth": "2cm", "count": 3, "style": ")") + style + "\"");
        const PatternPiece& front = skirt.pieces[0];
        EXPECT_NEAR(area_of(front), (0.25 + (3 * folds * 0.04)) * 0.6, 1e-6) << style;
        EXPECT_EQ(std::ranges::count(skirt.seams, SeamKind::pleat, &Seam::kind), 3 * folds);
        ASSERT_EQ(front.lines.size(), 6U * folds);
        float turned = 0;
        for (const InnerLine& fold : front.lines) {
            const EdgePath path = edge_paths(fold.edges, fold.end).front();
            EXPECT_LT(distance(path.at(1) - path.at(0), {0, -0.6F}), 1e-5F);
            turned += fold.angle;
        }
        EXPECT_NEAR(turned, 0, 1e-5);
        expect_sewable(skirt);
    }
}

TEST(PatternSteps, ABandRunsRoundTheWaistOverDartsAndOpensAtTheZip) {
    Pattern skirt = tube_skirt();
    edit(skirt, "add_dart", R"("piece": "front", "edge": "waist", "width": "3cm")");
    edit(skirt, "add_waistband", R"("edges": [{"piece": "front", "edge": "waist_2"}, {"piece": "back", "edge": "waist"},
                                              {"piece": "front", "edge": "waist"}])");
    expect_sewable(skirt);
    const PatternPiece& band = skirt.pieces[2];
    EXPECT_NEAR(area_of(band), 0.94 * 0.04, 1e-6);
    EXPECT_EQ(seam_of(skirt, "band_ends").kind, SeamKind::buttons);
    EXPECT_EQ(seam_of(skirt, "band").first.front().piece, "back");
    const PiecePlace place = band.place.value_or(PiecePlace{});
    EXPECT_EQ(place.zone, BodyZone::legs);
    EXPECT_NEAR(std::remainder(place.around - (2 * pi * (place.anchor.x() / 0.94F - 0.5F)), 2 * pi), 0, 1e-3);
}

TEST(PatternSteps, ACuffOnAPairIsAPair) {
    Pattern shirt{.pieces = {panel("sleeve", 0.3F, 0.6F)}};
    edit(shirt, "mirror_piece", R"("piece": "sleeve", "mirroring": "pair")");
    edit(shirt, "add_seam",
         R"("first": [{"piece": "sleeve", "edge": "side"}], "second": [{"piece": "sleeve", "edge": "centre"}])");
    expect_sewable(shirt);
    edit(shirt, "add_waistband", R"("edges": [{"piece": "sleeve", "edge": "hem"}], "length": "22cm", "name": "cuff")");
    EXPECT_EQ(whole(shirt).pieces.size(), 4U);
    EXPECT_EQ(seam_of(shirt, "cuff").kind, SeamKind::gather);
    EXPECT_EQ(seam_of(shirt, "cuff").second[0].edge, "top");
    EXPECT_NEAR(length_of(shirt, seam_of(shirt, "cuff").second), 0.22, 1e-6);
}

TEST(PatternSteps, ASeamFollowsTheOrderOfItsEdgesAndIsNotTwisted) {
    Pattern pattern{.pieces = {panel("a", 0.2F, 0.3F), panel("b", 0.5F, 0.1F)}};
    edit(pattern, "add_seam", R"("first": [{"piece": "b", "edge": "hem"}],
                                 "second": [{"piece": "a", "edge": "hem"}, {"piece": "a", "edge": "side"}])");
    expect_sewable(pattern);
    EXPECT_EQ(pattern.seams[0].second, (std::vector<EdgeSpan>{{"a", "hem"}, {"a", "side"}}));
    edit(pattern, "reverse_seam", R"("seam": "seam")");
    EXPECT_TRUE(is_twisted(pattern, pattern.seams[0]));
}

TEST(PatternSteps, UnfoldingAPieceChangesNothingOfTheWhole) {
    for (const std::string piece : {"front", "back"}) {
        Pattern skirt = tube_skirt();
        edit(skirt, "unfold_piece", R"("piece": ")" + piece + "\"");
        EXPECT_EQ(whole(skirt).seams, whole(tube_skirt()).seams);
        edit(skirt, "rename_piece", R"("piece": "front", "name": "apron")");
        edit(skirt, "set_edge", R"("piece": "apron", "edge": "side", "values": {"name": "left", "allowance": "2cm"})");
        expect_sewable(skirt);
    }
}

TEST(PatternSteps, PointsInAPieceFollowItToAnotherSizeAfterSaving) {
    Pattern skirt = tube_skirt();
    const std::vector steps{
        edit(skirt, "add_line", R"("piece": "back", "kind": "fold", "points": [[0.1, 0], [0.2, 0.6]])"),
        edit(skirt, "add_line", R"("piece": "back", "kind": "hole", "points": [[0.05, 0.3]], "radius": "1cm")"),
        edit(skirt, "add_dart", R"("piece": "front", "edge": "waist", "width": "2cm", "tip": [0.125, 0.45])")};
    const auto saved = from_value<std::vector<PatternStep>>(parse_bundle(Blob::of(to_bundle(to_value(steps)))));
    EXPECT_EQ(after_steps(tube_skirt(), saved), skirt);
    const Pattern large = after_steps(tube_skirt(0.3F, 0.8F), saved);
    const std::vector<Vec2> fold = chain_of(large.pieces[1].lines[0].edges, large.pieces[1].lines[0].end);
    EXPECT_LT(distance(fold[0], {0.12F, 0}) + distance(fold[1], {0.24F, 0.8F}), 1e-6F);
    EXPECT_LT(distance(large.pieces[1].lines[1].edges[0].start, {0.07F, 0.4F}), 1e-6F);
    EXPECT_LT(distance(edge_named(large.pieces[0], "dart_out").start, {0.15F, 0.6F}), 1e-6F);
}

TEST(PatternSteps, DragsOfOneThingMergeIntoOneStep) {
    Pattern skirt = tube_skirt();
    std::vector<PatternStep> steps;
    for (const char* edge : {"hem", "hem", "hem", "side"}) {
        append_step(steps, edit(skirt, "move_points",
                                std::string(R"("piece": "back", "by": [0, -0.0625], "edges": [")") + edge + "\"]"));
    }
    for (const char* values : {R"({"grain": 1})", R"({"grain": 2})", R"({"copies": 2})"}) {
        append_step(steps, edit(skirt, "set_piece", std::string(R"("piece": "back", "values": )") + values));
    }
    EXPECT_EQ(steps.size(), 4U);
    EXPECT_EQ(after_steps(tube_skirt(), steps), skirt);
}

TEST(PatternSteps, EverySizeIsEdited) {
    Pattern nest{.pieces = {panel("a", 0.2F, 0.5F), panel("a", 0.3F, 0.5F)}};
    nest.pieces[0].size = "S";
    nest.pieces[1].size = "L";
    edit(nest, "add_dart", R"("piece": "a", "edge": "waist", "tip": [0.1, 0.4])");
    edit(nest, "add_piece", R"("width": 0.1, "height": 0.1)");
    ASSERT_EQ(nest.pieces.size(), 3U);
    EXPECT_EQ(nest.seams.size(), 1U);
    const Pattern large = in_size(nest, "L");
    EXPECT_LT(distance(edge_named(large.pieces[piece_index(large, "a")], "dart_out").start, {0.15F, 0.4F}), 1e-6F);
}

TEST(PatternSteps, AStepThatCannotBeMadeIsNamedAndChangesNothing) {
    Pattern skirt = tube_skirt();
    const PatternStep dart = edit(skirt, "add_dart", R"("piece": "back", "edge": "waist", "width": "12cm")");
    EXPECT_THAT(refusal_of([&] { std::ignore = after_steps(tube_skirt(0.1F), {&dart, 1}); }),
                AllOf(HasSubstr("step 1 (Add dart: back, waist)"), HasSubstr("does not fit")));
    const Pattern before = skirt;
    const auto refusal = [&](const char* kind, const char* members) {
        return refusal_of([&] { edit(skirt, kind, members); });
    };
    EXPECT_THAT(refusal("move_points", R"("piece": "back", "points": ["side"], "by": [-0.5, 0.3])"),
                HasSubstr("crosses"));
    EXPECT_THAT(refusal("split_edge", R"("piece": "front", "edge": "centre")"), HasSubstr("on the fold"));
    EXPECT_THAT(refusal("move_dart", R"("dart": "side", "edge": "hem")"), HasSubstr("is not a dart"));
    EXPECT_THAT(refusal("slash_and_spread", R"("piece": "back", "edge": "hem", "to_edge": "hem", "to_at": 0.8)"),
                HasSubstr("must run across"));
    EXPECT_THAT(refusal("set_piece", R"("piece": "back", "values": {"color": [1, 0, 0]})"), HasSubstr("'colour'"));
    EXPECT_THAT(refusal("add_line", R"("piece": "back", "kind": "hole", "points": [[1, 1]], "radius": 0.01)"),
                HasSubstr("outside"));
    EXPECT_EQ(skirt, before);
}

}  // namespace
}  // namespace toile::testing
