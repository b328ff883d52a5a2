#include "toile/garment/design.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <thread>

#include "support/files.h"
#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

using ::testing::AllOf;
using testing::error_of;
using ::testing::HasSubstr;

const Measurements wearer{{"waist", 0.8}, {"arm_length", 0.6}, {"l_arm_length", 0.62}, {"r_arm_length", 0.58}};

/// One piece: a box `width` wide and 10 high, with more values and seams.
std::string box(const std::string& width, const std::string& values = "", const std::string& seams = "") {
    return fmt::format(R"({{
        "options": {{"ease": {{"unit": "cm", "default": 4, "minimum": 0, "maximum": 10}}, "wide": {{"default": false}}}},
        "values": {{"width": "{}"{}{}}},
        "pieces": {{"band": {{"outline": {{
            "bottom": ["0, 0", "width, 0"], "right": ["width, 0", "width, 10"],
            "top": ["0, 10", "width, 10"], "left": ["0, 10", "0, 0"]}}}}}},
        "seams": {{{}}}}})",
                       width, values.empty() ? "" : ", ", values, seams);
}

double width_of(const Design& design) {
    return 100 * edge_path(draft(design, wearer).pieces.at(0), "bottom").length();
}

double value_of(const std::string& formula, const std::string& values = "") {
    return width_of(parse_design(box(formula, values)));
}

std::string fault_of(const std::string& text) {
    return error_of([&] { static_cast<void>(draft(parse_design(text), wearer)); });
}

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
    return text.replace(text.find(old), old.size(), fresh);
}

TEST(Formulas, WorkOnNumbersPointsAndLines) {
    const std::string values = R"j("b": "a + (3, 4)", "a": "1, 1", "rise": ["a", "b"],
        "round": {"points": ["10, 0", "0, 10", "-10, 0"], "shape": "arc"})j";
    const std::vector<std::pair<std::string, double>> cases{
        {"waist / 4 + ease", 24},
        {"2 + 3 * 2^2 - -1", 15},
        {"10 - 2^2 - 3", 3},
        {"waist > 70 && !wide ? 5 : 1 / 0", 5},
        {"distance(a, b)", 5},
        {"b.x * b.y", 20},
        {"(2 * b - a / 2).y", 9.5},
        {"mix(a, b, 0.5).x", 2.5},
        {"polar(a, 2, 60).x + sin(30)", 2.5},
        {"turn(b, a, 90).y", 4},
        {"towards(a, b, 10).x", 7},
        {"mirror(b, (0, 0), (1, 1)).x", 5},
        {"meet(a, b, (0, 9), (1, 9)).x", 7},
        {"angle(a, a + (0, 3))", 90},
        {"length(round, rise)", 10 * pi + 5},
        {"along(rise, -1).y", 4.2},
        {"at_y(round, 6).x", 8},
        {"direction(round, 5 * 3.14159)", 180},
        {"interpolate(3, 4, 20, 0, 8, 9, 0)", 17},
        {"clamp(99, 1, 7) + min(3, 2) + hypot(3, 4)", 14},
    };
    for (const auto& [formula, value] : cases) {
        const double slack = formula.starts_with("direction") ? 1.5 : 0.01;
        EXPECT_NEAR(value_of("abs(" + formula + ")", values), value, slack) << formula;
    }
}

TEST(Formulas, SolveForUnknownsThatDependOnEachOther) {
    EXPECT_NEAR(value_of("run", R"j("slope": ["0, 0", "run, 30"],
        "run": {"so_that": "length(slope) = 50", "between": [0, 100]})j"),
                40, 0.01);
    EXPECT_NEAR(value_of("a", R"j("a": {"so_that": "a + b = 30", "between": [0, 100]},
        "b": {"so_that": "b = a / 2", "between": [-100, 100]})j"),
                20, 0.01);
}

TEST(Formulas, SmoothLineBulgesPastNoneOfItsPoints) {
    const std::string side = R"("side": ["20, 30", "14, 22", "22, 0", "22, -30"])";
    for (int y = -28; y < 30; y += 3) {
        const double x = value_of(fmt::format("at_y(side, {}).x", y), side);
        EXPECT_GE(x, 14 - 1e-3);
        EXPECT_LE(x, 22 + 1e-3);
    }
}

TEST(Design, IsRefusedByPieceAndEdge) {
    const std::string good = box("20");
    const std::vector<std::array<std::string, 3>> cases{
        {box("a", R"("a": "b + 1", "b": "length(band.top) * 2")"), "circle", "band.top"},
        {replaced(good, "0, 10\", \"width", "0, 10\", \"wdith"), "piece 'band', edge 'top'", "did you mean 'width'"},
        {replaced(good, R"("0, 10", "0, 0")", R"("0, 10", "0, 1")"), "piece 'band': its outline is open by 10",
         "'left' and 'bottom'"},
        {replaced(good, R"("width, 0", "width, 10")", R"("width, 0", "-9, 5", "width, 10")"), "'band'", "'right'"},
        {box("20", "", R"("side": ["band.left", "band.rihgt"])"), "seam 'side'", "piece 'band' has no edge 'rihgt'"},
        {box("20", "", R"("side": ["band.left", "bnad.right"])"), "seam 'side'", "did you mean 'band'"},
        {box("hip / 4"), "value 'width'", "'hip' is not given"},
        {box("1 / (waist - 80)"), "value 'width'", "divides by zero"},
        {box("(1, 2) + 3"), "value 'width'", "a number stands where a point is needed"},
        {box("waist * 1,5"), "value 'width'", "decimal"},
        {box("max(1, 2"), "value 'width'", "bracket"},
        {box("waist hip"), "value 'width'", "'hip' is out of place"},
        {box("waist = 3"), "value 'width'", "out of place"},
        {box("sqr(4)"), "value 'width'", "did you mean 'sqrt'"},
        {box("mix(1, 2)"), "value 'width'", "'mix' takes"},
        {box("20", R"("waist": 3)"), "value 'waist'", "a measurement has that name"},
        {box("a", R"("a": {"so_that": "a^2 = -1", "between": [0, 9]})"), "value 'a'", "no value from 0 to 9"},
        {replaced(good, "outline", "outlien"), "piece 'band'", "did you mean 'outline'"},
        {replaced(good, R"("default": 4)", R"("default": 40)"), "option 'ease'", "more than"},
        {box("20", R"("width": 3)"), "values.width", "twice"},
        {"{}", "pieces", "needs"},
    };
    for (const auto& [text, place, cause] : cases) {
        EXPECT_THAT(fault_of(text), AllOf(HasSubstr(place), HasSubstr(cause)));
    }
}

TEST(Design, PastItsLimitsIsRefused) {
    std::string chain = R"("v0": 1)";
    for (int i = 1; i < 300; ++i) {
        chain += fmt::format(R"(, "v{}": "v{} + 1")", i, i - 1);
    }
    EXPECT_THAT(fault_of(box("v299", chain)), HasSubstr("200 deep"));
    EXPECT_THAT(fault_of(box(std::string(1001, '1'))), HasSubstr("1000 characters"));
    EXPECT_THAT(fault_of(box("1e9")), HasSubstr("100 m"));
}

TEST(Design, OptionsTakeUnitsAndKeepToTheirRange) {
    Design design = parse_design(box("10 + ease + 20 * wide"));
    set_option(design, "ease", "2in");
    set_option(design, "wide", "Yes");
    EXPECT_NEAR(width_of(design), 35.08, 1e-3);
    EXPECT_THAT(error_of([&] { set_option(design, "ease", "11cm"); }), HasSubstr("more than"));
    EXPECT_THAT(error_of([&] { set_option(design, "eaze", 0); }), HasSubstr("did you mean 'ease'"));
    EXPECT_THAT(error_of([&] { set_option(design, "wide", "very"); }), HasSubstr("yes or no"));
    EXPECT_NEAR(width_of(from_value<Design>(to_value(design))), 35.08, 1e-3);
    set_option(design, "wide", {});
    const std::vector<DesignOption> options = options_of(design);
    ASSERT_EQ(options.size(), 3);
    EXPECT_DOUBLE_EQ(options[0].usual, 0.04);
    EXPECT_DOUBLE_EQ(options[0].value, 0.0508);
    EXPECT_EQ(options[1].value, 0);
}

TEST(Design, InInchesDraftsTheSameMeasurements) {
    const std::string text = replaced(box("waist / 4 + 1"), "{", R"({"unit": "in",)");
    EXPECT_NEAR(width_of(parse_design(text)), 22.54, 1e-3);
}

TEST(Design, SeamsAreUntwistedHoweverEdgesAreDrawn) {
    for (const char* seam : {R"("s": ["band.left", "band.right"])", R"("s": ["band.top", "band.bottom"])"}) {
        for (const char* turned : {R"("turned_over": true, "outline")", R"("outline")"}) {
            const Pattern pattern = draft(parse_design(replaced(box("20", "", seam), "\"outline\"", turned)), wearer);
            EXPECT_FALSE(is_twisted(pattern, pattern.seams.at(0)));
            EXPECT_GT(signed_area(chain_of(pattern.pieces[0].outline)), 0);
            // It starts where its first edge was drawn from: at the corner (0, 10).
            const EdgeSpan& first = pattern.seams[0].first[0];
            EXPECT_TRUE(edge_path(pattern.pieces[0], first.edge).at(first.from).isApprox(Vec2(0, 0.1F)));
        }
    }
}

TEST(Design, UnevenHalvesComeFromTheirOwnSides) {
    Design design = parse_design(replaced(box("arm_length"), "\"outline\"", R"("fold": "left", "outline")"));
    set_option(design, "uneven", true);
    const PatternPiece piece = draft(design, wearer).pieces.at(0);
    EXPECT_NEAR(edge_path(piece, "top").length(), 0.62, 1e-5);
    EXPECT_NEAR(edge_path(piece, twin_name("top")).length(), 0.58, 1e-5);

    design.formulas = replaced(design.formulas, R"("fold": "left")", R"("fold": "right")");
    EXPECT_THAT(error_of([&] { static_cast<void>(draft(design, wearer)); }), HasSubstr("piece 'band', edge 'right'"));
}

TEST(Design, StepsAreMadeAgainOnEachDraft) {
    Design design = parse_design(box("waist / 4"));
    design.steps.push_back(make_step(draft(design, wearer), "move_points",
                                     parse_json(R"({"piece": "band", "edges": ["right"], "by": [0.03, 0]})")));
    EXPECT_NEAR(edge_path(draft(design, {{"waist", 1.0}}).pieces[0], "bottom").length(), 0.28, 1e-5);
}

TEST(Design, DraftsOnSeveralThreadsAtOnce) {
    const Design design = parse_design(box("waist / 4"));
    const auto drafts_right = [&](double waist) {
        for (int i = 0; i < 200; ++i) {
            ASSERT_NEAR(edge_path(draft(design, {{"waist", waist}}).pieces[0], "top").length(), waist / 4, 1e-5);
        }
    };
    const std::jthread other(drafts_right, 0.6);
    drafts_right(1.2);
}

TEST(Design, FileMayHaveAMarkCommentsAndWindowsLineEnds) {
    const testing::ScratchFolder folder;
    const std::string text = "\xEF\xBB\xBF// Bündchen\r\n" + box("größe", R"("größe": 12)") + "\r\n";
    write_file(folder / "band.json", text);
    EXPECT_TRUE(is_formula_file(text));
    EXPECT_FALSE(is_formula_file(R"({"pattern": {"panels": {}}})"));
    EXPECT_NEAR(width_of(read_design(folder / "band.json")), 12, 1e-4);

    write_file(folder / "band.json", "{\n\"pieces\": {,\n}");
    EXPECT_THAT(error_of([&] { static_cast<void>(read_design(folder / "band.json")); }), HasSubstr("band.json:2"));
}

}  // namespace
}  // namespace toile
