#include "toile/io/pattern_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/files.h"
#include "toile/core/files.h"
#include "toile/garment/geometry.h"
#include "toile/garment/printing.h"

namespace toile::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

PatternFile read_text(const std::string& name, std::string_view text, std::optional<LengthUnit> units = {}) {
    const ScratchFolder folder;
    write_file(folder / name, text);
    return read_pattern(folder / name, units);
}

std::string refusal(const std::string& name, std::string_view text) {
    return error_of([&] { (void)read_text(name, text); });
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
}

Vec3 on_body(const PatternPiece& piece, const Vec2& point) {
    return piece.place->by_hand->matrix() * Vec3(point.x(), point.y(), 0);
}

/// A tube of two panels, 40 by 50 cm. The back runs clockwise.
const std::string tube = R"({"pattern": {"panels": {
  "front": {"translation": [-20, 50, 15], "rotation": [0, 0, 0], "vertices": [[0, 0], [40, 0], [40, 50], [0, 50]],
    "edges": [{"endpoints": [0, 1]}, {"endpoints": [1, 2]}, {"endpoints": [2, 3], "label": "lower_interface"}, {"endpoints": [3, 0]}]},
  "back": {"translation": [-20, 50, -15], "rotation": [0, 0, 0], "vertices": [[0, 0], [0, 50], [40, 50], [40, 0]],
    "edges": [{"endpoints": [0, 1]}, {"endpoints": [1, 2]}, {"endpoints": [2, 3]}, {"endpoints": [3, 0]}]}},
  "stitches": [[{"panel": "front", "edge": 1}, {"panel": "back", "edge": 2}], [{"panel": "front", "edge": 3}, {"panel": "back", "edge": 0}]]},
  "properties": {"normalized_edge_loops": true, "units_in_meter": 100}})";

void expect_a_tube(const Pattern& pattern) {
    for (const PatternPiece& piece : pattern.pieces) {
        EXPECT_NEAR(signed_area(chain_of(piece.outline)), 0.2, 1e-6);
        const Vec3 facing = piece.place->by_hand->rotation * Vec3::UnitZ();
        EXPECT_NEAR(facing.z(), piece.name == "front" ? 1 : -1, 1e-6);
    }
    ASSERT_EQ(pattern.seams.size(), 2);
    for (const Seam& seam : pattern.seams) {
        const auto start_of = [&](const EdgeSpan& span) {
            const PatternPiece& piece = pattern.pieces[piece_index(pattern, span.piece)];
            return on_body(piece, edge_path(piece, span.edge).at(span.from));
        };
        EXPECT_TRUE((start_of(seam.first[0]) - start_of(seam.second[0])).isApprox(Vec3(0, 0, 0.3F), 1e-4F));
    }
}

TEST(GarmentCode, PanelsFaceOutwardsAndStitchesJoinEndsThatAreOpposite) {
    const Pattern pattern = read_text("tube_specification.json", tube).pattern;
    EXPECT_EQ(pattern.name, "tube");
    expect_a_tube(pattern);
    EXPECT_TRUE(edge_named(pattern.pieces[0], "edge_2").held);
    EXPECT_FALSE(edge_named(pattern.pieces[0], "edge_0").held);
    const Pattern top = read_text("top.json", replaced(tube, "lower_interface", "strapless_top")).pattern;
    EXPECT_TRUE(edge_named(top.pieces[0], "edge_2").held);
    EXPECT_TRUE(is_twisted(
        pattern,
        read_text("a.json", replaced(tube, R"("edge": 2}])", R"("edge": 2}, "right_wrong"])")).pattern.seams[0]));
}

TEST(GarmentCode, AnOldFileMayRunEitherWayAndHaveItsOriginAtTheWaist) {
    std::string old = replaced(tube, R"("normalized_edge_loops": true, )", "");
    old = replaced(old, R"([{"endpoints": [0, 1]}, {"endpoints": [1, 2]}, {"endpoints": [2, 3]})",
                   R"([{"endpoints": [1, 0]}, {"endpoints": [1, 2]}, {"endpoints": [3, 2]})");
    old = replaced(replaced(old, "[-20, 50, 15]", "[-20, -55, 15]"), "[-20, 50, -15]", "[-20, -55, -15]");
    const Pattern pattern = read_text("a.json", replaced(old, R"(, "label": "lower_interface")", "")).pattern;
    expect_a_tube(pattern);
    EXPECT_NEAR(on_body(pattern.pieces[0], {0, 0.5F}).y(), 1.05, 1e-5);
    EXPECT_TRUE(edge_named(pattern.pieces[1], "edge_1").held);
    EXPECT_FALSE(edge_named(pattern.pieces[1], "edge_3").held);
}

TEST(GarmentCode, CurvesAddTheAreaThatTheyShould) {
    const auto added_by = [](const std::string& curvature) {
        return area_of(read_text("a.json", replaced(tube, "[0, 1]}", "[0, 1], \"curvature\": " + curvature + "}"))
                           .pattern.pieces[0]) -
               0.2;
    };
    EXPECT_NEAR(added_by("[0.5, -0.3]"), 0.4 * 0.12 / 3, 1e-5);
    EXPECT_NEAR(added_by(R"({"type": "quadratic", "params": [[0.5, 0.3]]})"), -0.4 * 0.12 / 3, 1e-5);
    EXPECT_NEAR(added_by(R"({"type": "cubic", "params": [[0, -0.25], [1, -0.25]]})"), 0.6 * 0.4 * 0.1, 1e-5);
    EXPECT_NEAR(added_by(R"({"type": "circle", "params": [40, 0, 1]})"), 0.08 * (pi / 3 - std::sin(pi / 3)), 1e-5);
    EXPECT_NEAR(added_by(R"({"type": "circle", "params": [40, 1, 1]})"), 0.08 * (5 * pi / 3 + std::sin(pi / 3)), 5e-5);
}

TEST(GarmentCode, FaultsAreNamedByPanelAndEdge) {
    EXPECT_THAT(refusal("a.json", replaced(tube, R"(, {"endpoints": [3, 0]})", "")),
                HasSubstr("panel 'front': its outline is open at the end of edge_2"));
    EXPECT_THAT(refusal("a.json", replaced(tube, R"("edge": 2)", R"("edge": 7)")),
                AllOf(HasSubstr("stitch 0"), HasSubstr("'back' numbered 7")));
    EXPECT_THAT(refusal("a.json", replaced(tube, "[40, 50], [0, 50]", "[0, 50], [30, 50]")),
                AllOf(HasSubstr("'front'"), HasSubstr("crosses edge")));
}

/// Groups are parted by '|'.
std::string dxf(const std::string& blocks, const std::string& entities = "0|TEXT|8|1|1|Units: METRIC|") {
    std::string text = "0|SECTION|2|BLOCKS|" + blocks + "0|ENDSEC|0|SECTION|2|ENTITIES|" + entities + "0|ENDSEC|0|EOF|";
    std::ranges::replace(text, '|', '\n');
    return text;
}

std::string polyline(int layer, const std::vector<Vec2>& points, bool closed = false) {
    std::string text = fmt::format("0|POLYLINE|8|{}|66|1|70|{:d}|", layer, closed);
    for (const Vec2& point : points) {
        text += fmt::format("0|VERTEX|8|{}|10|{}|20|{}|", layer, point.x(), point.y());
    }
    return text + "0|SEQEND|";
}

std::string oblong(int layer, float width, float height, float inset = 0) {
    return polyline(layer,
                    {{inset, inset}, {width - inset, inset}, {width - inset, height - inset}, {inset, height - inset}},
                    true);
}

std::string block(const std::string& name, const std::string& entities) {
    return "0|BLOCK|2|" + name + "|" + entities + "0|ENDBLK|";
}

TEST(DxfPattern, EachLayerMeansWhatTheStandardSays) {
    const std::string marks =
        "0|TEXT|8|1|1|Piece Name: R\xFC"
        "cken \\U+80CC|0|TEXT|8|1|1|SIZE: M|0|TEXT|8|1|1|Quantity: 2,2|0|TEXT|8|1|1|Material: Denim|"
        "0|POINT|8|4|10|400|20|150|0|POINT|8|80|10|400|20|155|0|POINT|8|13|10|50|20|60|"
        "0|LINE|8|7|10|100|20|100|11|200|21|200|0|CIRCLE|8|11|10|200|20|300|40|50|";
    const Pattern pattern =
        read_text("a.DXF",
                  dxf(block("B", oblong(1, 400, 500) + oblong(14, 400, 500, 12) + oblong(84, 900, 900) + marks)))
            .pattern;
    ASSERT_EQ(pattern.pieces.size(), 1);
    const PatternPiece& piece = pattern.pieces[0];
    EXPECT_EQ(piece.name, "Rücken 背");
    EXPECT_EQ(piece.size, "M");
    EXPECT_EQ(pattern.fabric.name, "denim");
    EXPECT_EQ(piece.mirroring, Mirroring::pair);
    EXPECT_EQ(piece.copies, 2);
    EXPECT_NEAR(area_of(piece), 0.376 * 0.476 - pi * 0.0025, 1e-5);
    EXPECT_NEAR(signed_area(piece.cut_line), 0.2, 1e-6);
    ASSERT_EQ(piece.outline.size(), 4);
    EXPECT_NEAR(*piece.outline[2].allowance, 0.012, 1e-6);
    EXPECT_NEAR(piece.grain, pi / 4, 1e-5);
    ASSERT_EQ(piece.notches.size(), 1);
    EXPECT_EQ(piece.notches[0].count, 2);
    EXPECT_TRUE(edge_path(piece, piece.notches[0].edge).at(piece.notches[0].at).isApprox(Vec2(0.388F, 0.1525F)));
    EXPECT_TRUE(piece.lines.back().end->isApprox(Vec2(0.05F, 0.06F)));
}

TEST(DxfPattern, OpenPolylinesAreChainedAndOtherSizesTakeTheSamplesMarks) {
    const auto size = [](const std::string& name, float width, const std::string& marks) {
        return block("F_" + name, "0|TEXT|8|1|1|Size: " + name + "|0|LINE|8|6|10|0|20|0|11|0|21|100|" + marks +
                                      polyline(1, {{0, 0}, {width, 0}}) + polyline(1, {{0, 500}, {width, 500}}) +
                                      polyline(1, {{width, 0}, {width, 200}, {width, 500}}));
    };
    const Pattern pattern =
        read_text("a.dxf",
                  dxf(size("S", 250, "") + size("M", 300, "0|POINT|8|2|10|300|20|200|0|POINT|8|4|10|150|20|0|"),
                      "0|TEXT|1|Sample Size: M|0|TEXT|1|Units: METRIC|"))
            .pattern;
    EXPECT_THAT(sizes_of(pattern), ElementsAre("S", "M"));
    for (const PatternPiece& piece : pattern.pieces) {
        EXPECT_EQ(piece.name, "F");
        EXPECT_EQ(piece.outline.size(), 5);
        EXPECT_EQ(piece.mirroring, Mirroring::fold);
        EXPECT_NEAR(piece.notches.at(0).at, 0.5, 1e-5);
    }
    EXPECT_NEAR(area_of(pattern.pieces[0]), 0.125, 1e-6);
}

TEST(DxfPattern, ATableOfRulesBesideItGivesItsOtherSizes) {
    const ScratchFolder folder;
    const std::string marks =
        "0|TEXT|10|0|20|0|1|# 1|0|TEXT|10|0|20|500|1|# 1|0|TEXT|10|400|20|0|1|# 2|0|TEXT|10|400|20|500|1|# 2|"
        "0|POINT|8|4|10|100|20|0|";
    write_file(folder / "a.dxf",
               dxf(block("A", polyline(1, {{200, 0}, {400, 0}, {400, 500}, {0, 500}, {0, 0}}, true) + marks)));
    const std::string rules =
        "UNITS: METRIC\r\nSIZE LIST: S M L\r\nRULE: DELTA 1 0,0 0,0 0,0\r\nRULE: DELTA 2\r\n-20.0, 0 "
        "0,0\r\n40,0\r\nEND";
    write_file(folder / "a.RUL", rules);
    const Pattern pattern = read_pattern(folder / "a.dxf").pattern;
    ASSERT_THAT(sizes_of(pattern), ElementsAre("S", "M", "L"));
    EXPECT_NEAR(area_of(pattern.pieces[0]), 0.19, 1e-6);
    EXPECT_NEAR(area_of(pattern.pieces[2]), 0.22, 1e-6);
    EXPECT_NEAR(pattern.pieces[2].notches.at(0).at, 0.25, 1e-5);
    write_file(folder / "a.RUL", replaced(rules, "40,0", "40"));
    EXPECT_THAT(error_of([&] { (void)read_pattern(folder / "a.dxf"); }), HasSubstr("a.RUL:4: rule 2 has 5 numbers"));
}

TEST(DxfPattern, AUnitIsStatedInferredOrAskedFor) {
    const auto area = [](const std::string& text, std::optional<LengthUnit> units = {}) {
        return area_of(read_text("a.dxf", text, units).pattern.pieces[0]);
    };
    const std::string small = block("A", oblong(1, 40, 50));
    const std::string three = small + block("B", oblong(1, 40, 50)) + block("C", oblong(1, 40, 50));
    EXPECT_NEAR(area(dxf(small, "0|TEXT|1|UNITS: ENGLISH|"), LengthUnit::cm), 2000 * 0.0254 * 0.0254, 1e-5);
    EXPECT_NEAR(area(dxf(small)), 0.002, 1e-8);
    EXPECT_NEAR(area(dxf(three)), 0.2, 1e-6);
    EXPECT_THAT(read_text("a.dxf", dxf(three)).notes, ElementsAre(HasSubstr("centimetres")));
    EXPECT_NEAR(area(dxf(three), LengthUnit::mm), 0.002, 1e-8);
    EXPECT_NEAR(area(dxf(block("A", oblong(1, 400, 500)), "")), 0.2, 1e-6);
    EXPECT_THAT(refusal("a.dxf", dxf(three, "")),
                AllOf(HasSubstr("50.0 cm in centimetres or 127.0 cm in inches"), HasSubstr("--units")));
    EXPECT_NEAR(area(dxf(three, ""), LengthUnit::cm), 0.2, 1e-6);
}

TEST(DxfPattern, APlainDrawingHasAPieceForEachLoopOfLinesArcsAndSplines) {
    const std::string half_disc =
        "0|ARC|8|cut|10|0|20|0|40|300|50|0|51|180|0|LINE|8|cut|10|300|20|0|11|-300|21|0|"
        "0|TEXT|8|cut|10|0|20|100|40|9|1|flounce|";
    const std::string bulging = "0|LWPOLYLINE|8|0|90|2|70|1|10|1000|20|0|42|1|10|1200|20|0|42|1|";
    const std::string parabola =
        "0|SPLINE|8|0|71|2|72|6|73|3|40|0|40|0|40|0|40|1|40|1|40|1|10|0|20|1000|10|150|20|1400|10|300|20|1000|"
        "0|LINE|8|0|10|0|20|1000|11|300|21|1000|";
    const Pattern pattern = read_text("a.dxf", dxf("", half_disc + bulging + parabola)).pattern;
    ASSERT_EQ(pattern.pieces.size(), 3);
    EXPECT_NEAR(area_of(pattern.pieces[0]), pi * 0.01, 2e-5);
    EXPECT_NEAR(area_of(pattern.pieces[piece_index(pattern, "flounce")]), pi * 0.045, 3e-5);
    EXPECT_NEAR(area_of(pattern.pieces[2]), 0.04, 2e-5);
}

TEST(DxfPattern, FaultsAreNamedByPieceAndLine) {
    const std::string good = dxf(block("Yoke", oblong(1, 400, 500)));
    EXPECT_THAT(refusal("a.dxf", replaced(good, "70\n1", "70\n0")),
                HasSubstr("a.dxf:8: piece 'Yoke': its outline is open: there is a gap of 500.0 mm"));
    EXPECT_THAT(refusal("a.dxf", dxf(block("Yoke", polyline(1, {{0, 0}, {400, 500}, {400, 0}, {0, 300}}, true)))),
                AllOf(HasSubstr("'Yoke'"), HasSubstr("crosses edge")));
    EXPECT_THAT(refusal("a.dxf", replaced(good, "400", "4OO")), HasSubstr("a.dxf:30: '4OO' is not a number"));
    EXPECT_THAT(refusal("a.dxf", good.substr(0, good.find("0\nENDBLK"))), HasSubstr("cut short"));
    EXPECT_THAT(refusal("a.dxf", dxf("", "0|LWPOLYLINE|90|2000000000|")), HasSubstr("the limit is"));
    EXPECT_THAT(refusal("a.dxf", "%PDF-1.4"), HasSubstr("no DXF"));
    EXPECT_THAT(refusal("a.dxf", dxf(block("A", "0|INSERT|2|A|"), "0|INSERT|2|A|")), HasSubstr("hold each other"));
}

std::string svg(const std::string& body,
                const std::string& size = R"(width="100cm" height="1000mm" viewBox="-5 -5 1000 1000")") {
    return fmt::format("<svg xmlns=\"http://www.w3.org/2000/svg\" stroke=\"black\" {}>\n{}</svg>", size, body);
}

TEST(SvgPattern, EveryCommandShapeAndTransformGivesItsArea) {
    const std::vector<std::pair<std::string, double>> cases{
        {R"(<path d="m10-10 100,0v.5e2H10z"/>)", 5000},
        {R"(<path d="M0 0C0 100 200 100 200 0s200-100 200 0V200H0Z"/>)", 80000},
        {R"(<path d="M0 0Q50 60 100 0T200 0t100 0l0 100L0 100 0 0"/>)", 28000},
        {R"(<path d="M0 0a100 100 0 01100 100h-100z"/>)", 2500 * pi},
        {R"(<path d="M0 0a100 100 0 10100 100h-100z"/>)", 7500 * pi},
        {R"(<path d="M0 0A2 1 90 0 1 0 200z"/>)", 2500 * pi},
        {R"(<path d="M0 0h300v300H0zm50 50h100v50H50z"/>)", 85000},
        {R"(<rect width="200" height="100" rx="20"/>)", 20000 - 400 * (4 - pi)},
        {R"*(<g transform="rotate(30 5 5) scale(2,-1)"><circle r="50" transform="skewX(20)"/></g>)*", 5000 * pi},
        {R"*(<ellipse rx="80" ry="30" transform="matrix(0 2 -2 0 9 9)"/>)*", 9600 * pi},
        {R"(<polygon points="0,0 100,0 0,100"/><rect width="500" height="500" style="display:none"/>)", 5000},
        {R"(<line x2="100"/><polyline points="0 0 0 100 100 0"/>)", 5000},
        {R"(<defs><rect id="rect1" width="70" height="50"/></defs><use href="#rect1" x="9"/>)", 3500},
        {R"(<style>.st0,.st1{display:none;}</style><circle class="st1" r="400"/><svg width="100" viewBox="0 0 10 10"><rect width="5" height="5"/></svg>)",
         2500}};
    for (const auto& [body, area] : cases) {
        const Pattern pattern = read_text("a.svg", svg(body)).pattern;
        ASSERT_EQ(pattern.pieces.size(), 1) << body;
        EXPECT_NEAR(1e6 * area_of(pattern.pieces[0]), area, 1e-3 * area) << body;
    }
}

TEST(SvgPattern, APixelDependsOnWhoDrewIt) {
    const auto side = [](const std::string& start, const std::string& size, std::optional<LengthUnit> units = {}) {
        return perimeter_of(read_text("a.svg", start + svg(R"(<rect width="720" height="720"/>)", size), units)
                                .pattern.pieces[0]) /
               4;
    };
    EXPECT_NEAR(side("", R"(width="960")"), 7.5 * 0.0254, 1e-6);
    EXPECT_NEAR(side("<!-- Generator: Adobe Illustrator 24.0 -->", R"(viewBox="0 0 900 900")"), 0.254, 1e-6);
    EXPECT_NEAR(side("", R"(inkscape:version="0.91 r13725")"), 8 * 0.0254, 1e-6);
    EXPECT_NEAR(side("", R"(width="100%" viewBox="0 0 900 900")", LengthUnit::mm), 0.72, 1e-6);
    EXPECT_NEAR(side("", R"(width="10in" viewBox="0 0 720 720")", LengthUnit::mm), 0.254, 1e-6);
}

TEST(SvgPattern, LinesWithinAnOutlineAreToldByWhereTheyLie) {
    const PatternFile file = read_text("a.svg", svg(R"(<rect x="-5" y="-5" width="1000" height="1000"/>
        <g id="g12"><path id="path3" d="M0 0H320V420H0z"/><rect x="10" y="10" width="300" height="380"/><path d="M320 110h-5"/>
        <path id="grainline" d="M50 200h100"/><circle cx="99" cy="99" r="2"/><text x="99" y="150" font-size="20">Back</text>
        <text x="99" y="170" font-size="8">Cut 1</text></g><g inkscape:label="Cuff"><rect x="500" width="200" height="50"/></g>
        <rect x="500" y="500" width="100" height="100"/><text x="510" y="550">Test square</text>)"));
    ASSERT_EQ(file.pattern.pieces.size(), 2);
    const PatternPiece& back = file.pattern.pieces[0];
    EXPECT_EQ(back.name, "Back");
    EXPECT_EQ(file.pattern.pieces[1].name, "Cuff");
    EXPECT_NEAR(area_of(back), 0.114, 1e-6);
    EXPECT_NEAR(*std::ranges::max(back.outline, {}, &PatternEdge::allowance).allowance, 0.03, 1e-6);
    EXPECT_NEAR(back.grain, 0, 1e-6);
    EXPECT_NEAR(back.notches.at(0).at, 280.0 / 380, 1e-4);
    EXPECT_EQ(back.lines.at(0).kind, LineKind::drill);
}

TEST(SvgPattern, FaultsAreNamed) {
    EXPECT_THAT(refusal("a.svg", svg(R"(<path id="Yoke" d="M0 0H300V300H0V4"/>)")),
                HasSubstr("'Yoke' is open: there is a gap of 4.0 mm"));
    EXPECT_THAT(refusal("a.svg", svg(R"(<path id="Yoke" d="M0 0L300 300V0L0 100z"/>)")),
                AllOf(HasSubstr("'Yoke'"), HasSubstr("crosses edge")));
    EXPECT_THAT(refusal("a.svg", svg(R"(<path id="Yoke" d="M0 0L300 NaN"/>)")),
                HasSubstr("a.svg:2: in <path id=\"Yoke\">: cannot read 'NaN'"));
    EXPECT_THAT(refusal("a.svg", svg("<g>")), HasSubstr("bad XML"));
    EXPECT_THAT(refusal("a.svg", svg(R"(<image href="a.png"/>)")), HasSubstr("picture"));
    EXPECT_THAT(refusal("a.svg", svg(R"(<g id="a"><use href="#a"/></g>)")), HasSubstr("nests"));
}

TEST(PatternFiles, WhatIsWrittenIsReadAgain) {
    Pattern pattern{.name = "袖 👕"};
    PatternPiece& piece = pattern.pieces.emplace_back(PatternPiece{
        .name = "前身頃",
        .size = "M/L",
        .outline =
            {{.name = "a", .start = {0, 0}, .allowance = 0.03F},
             {.name = "b", .start = {0.3F, 0}, .shape = EdgeShape::arc, .controls = {{0.6F, 0.2F}}},
             {.name = "c", .start = {0.3F, 0.4F}, .shape = EdgeShape::curve, .controls = {{0.2F, 0.5F}, {0.1F, 0.45F}}},
             {.name = "d", .start = {0, 0.45F}}},
        .notches = {{"b", 0.25F, 3}},
        .grain = 1,
        .mirroring = Mirroring::fold,
        .fold_edge = "d",
        .copies = 2});
    piece.lines = {{.name = "hole",
                    .kind = LineKind::hole,
                    .edges = {{.name = "e", .start = {0.1F, 0.1F}},
                              {.name = "f", .start = {0.25F, 0.1F}},
                              {.name = "g", .start = {0.1F, 0.25F}}}}};
    for (const auto& [name, text] :
         {std::pair{"a.dxf", encode_dxf(pattern.name, pieces_to_exchange(pattern))},
          {"a.svg", encode_svg(pattern.name, print_pattern(pattern, Paper::whole).sheets)}}) {
        SCOPED_TRACE(name);
        const Pattern again = read_text(name, text).pattern;
        ASSERT_EQ(again.pieces.size(), 1);
        const PatternPiece& read = again.pieces[0];
        EXPECT_EQ(again.name + read.name + read.size, "袖 👕前身頃M/L");
        EXPECT_NEAR(area_of(read), area_of(piece), 2e-5);
        EXPECT_NEAR(read.grain, 1, 1e-4);
        EXPECT_EQ(read.copies, 2);
        EXPECT_NEAR(edge_path(read, read.fold_edge).length(), 0.45, 1e-5);
        EXPECT_NEAR(*read.outline[0].allowance, 0.03, 1e-6);
        EXPECT_NEAR(*read.lines.at(0).edges.at(0).allowance, 0.01, 1e-6);
        ASSERT_EQ(read.notches.size(), 1);
        EXPECT_EQ(read.notches[0].count, 3);
        const Vec2 notch = edge_path(read, read.notches[0].edge).at(read.notches[0].at) - read.outline[0].start;
        EXPECT_LT((notch - edge_path(piece, "b").at(0.25F)).norm(), 5e-4);
    }
}

using CorpusPatterns = CorpusTest;

TEST_F(CorpusPatterns, FreeSewingsAllowanceChangesNoPiece) {
    const Pattern bare = read_pattern(corpus("patterns/teagan_cisMaleAdult42_sa0.svg")).pattern;
    const Pattern with = read_pattern(corpus("patterns/teagan_cisMaleAdult42_sa10.svg")).pattern;
    ASSERT_EQ(with.pieces.size(), 3);
    for (std::size_t i = 0; i < 3; ++i) {
        EXPECT_EQ(with.pieces[i].name, (std::array{"front", "back", "sleeve"}[i]));
        EXPECT_EQ(with.pieces[i].mirroring, i < 2 ? Mirroring::fold : Mirroring::pair);
        EXPECT_NEAR(area_of(with.pieces[i]), area_of(bare.pieces.at(i)), 1e-6);
        EXPECT_NEAR(*std::ranges::max(with.pieces[i].outline, {}, &PatternEdge::allowance).allowance, 0.03, 1e-4);
    }
}

TEST_F(CorpusPatterns, EverySizeOfAPieceHasTheSameEdgesAndNotches) {
    for (const char* file : {"MEN_CLASSIC_TEE.DXF", "drill-holes.DXF", "ORILEGWB_AAMA.DXF", "mirrored.DXF"}) {
        const Pattern pattern = read_pattern(corpus("patterns") / file).pattern;
        for (const PatternPiece& piece : pattern.pieces) {
            const PatternPiece& first = pattern.pieces[piece_index(pattern, piece.name)];
            EXPECT_EQ(piece.outline.size(), first.outline.size()) << piece.name << " " << piece.size;
            EXPECT_EQ(piece.notches.size(), first.notches.size()) << piece.name << " " << piece.size;
        }
    }
}

}  // namespace
}  // namespace toile::testing
