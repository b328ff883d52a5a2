#include "toile/garment/sew.h"

#include <gmock/gmock.h>
#include <tbb/global_control.h>

#include <map>

#include "support/bodies.h"
#include "support/files.h"
#include "toile/cloth/sheet.h"
#include "toile/core/error.h"
#include "toile/garment/design.h"
#include "toile/garment/geometry.h"
#include "toile/garment/steps.h"
#include "toile/io/pattern_file.h"

namespace toile {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

const SolvedBody& woman() {
    static const SolvedBody body =
        testing::solve({.measurements = {{"stature", 1.65}, {"waist", 0.74}, {"hip", 0.98}}});
    return body;
}

DrapeFaults faults_on(const SolvedBody& body, const Drape& drape, std::span<const Drape> beneath = {}) {
    return faults_of(drape, body.figure.surfaces[0].mesh, beneath);
}

/// Its top is `top` wide and lies at y = 0.
PatternPiece trapezium(const std::string& name, float top, float hem, float length, const PiecePlace& place) {
    return {.name = name,
            .outline = {{"hem", {-hem / 2, -length}},
                        {"right", {hem / 2, -length}},
                        {"top", {top / 2, 0}},
                        {"left", {-top / 2, 0}}},
            .place = place};
}

Seam seam(const std::string& piece, const std::string& edge, const std::string& other, const std::string& other_edge) {
    return {.name = piece + "_" + edge, .first = {{piece, edge, 0, 1}}, .second = {{other, other_edge, 1, 0}}};
}

/// Two panels below a waistband. The sizes are all the way round.
Pattern skirt(float band, float top, float hem, float length = 0.45F) {
    Pattern pattern{.fabric = {.name = "plain"}};
    for (const auto& [name, around] : {std::pair<std::string, float>{"front", 0}, {"back", pi}}) {
        pattern.pieces.push_back(
            trapezium(name, top / 2, hem / 2, length, {.zone = BodyZone::legs, .around = around, .above = -0.03F}));
        pattern.pieces.push_back(
            trapezium(name + "_band", band / 2, band / 2, 0.04F, {.around = around, .above = 0.02F}));
        pattern.pieces.back().outline[2].held = true;
        pattern.seams.push_back(seam(name, "top", name + "_band", "hem"));
    }
    for (const std::string part : {"", "_band"}) {
        pattern.seams.push_back(seam("front" + part, "right", "back" + part, "left"));
        pattern.seams.push_back(seam("back" + part, "right", "front" + part, "left"));
    }
    return pattern;
}

void edit(Pattern& pattern, const std::string& kind, std::string_view parameters) {
    apply_step(pattern, make_step(pattern, kind, parse_json(parameters)));
}

/// The flat length of the sides that only one triangle has.
double open_length(const SewnGarment& garment) {
    std::map<std::array<Index, 2>, double> sides;
    for (const ClothTriangle& triangle : garment.triangles) {
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3;
            if (sides.erase({triangle.corners[j], triangle.corners[i]}) == 0) {
                sides[{triangle.corners[i], triangle.corners[j]}] = (triangle.flat[i] - triangle.flat[j]).norm();
            }
        }
    }
    double length = 0;
    for (const auto& [side, own] : sides) {
        length += own;
    }
    return length;
}

TEST(Meshing, KeepsAPiecesAreaAndLeavesOutItsHole) {
    Pattern pattern{.pieces = {trapezium("panel", 0.3F, 0.5F, 0.4F, {})}};
    pattern.pieces[0].lines = {
        {"window", LineKind::hole, {{"a", {0, -0.1F}}, {"b", {0.1F, -0.2F}}, {"c", {0, -0.3F}}}}};
    const Drape drape = placed(pattern, {.body = woman(), .spacing = 0.02F});
    double area = 0;
    for (const ClothTriangle& triangle : drape.garment->triangles) {
        area += signed_area(triangle.flat);
        EXPECT_GT(signed_area(triangle.flat), 0.1 * 0.02 * 0.02 * std::sqrt(3.0) / 4);
    }
    EXPECT_NEAR(area, 0.4 * 0.4 - 0.2 * 0.1 / 2, 1e-5);
}

TEST(Meshing, RefusesAMeshThatIsTooFine) {
    EXPECT_THAT([] { return placed(skirt(0.76F, 0.76F, 2), {.body = woman(), .spacing = 0.0005F}); },
                ThrowsMessage<Error>(HasSubstr("coarser")));
}

TEST(Sewing, LeavesOnlyTheWaistAndTheHemOpenAndStaysUp) {
    const Dressed dressed = sew(skirt(0.77F, 1.3F, 1.6F), {.body = woman(), .spacing = 0.025F});
    EXPECT_THAT(dressed.notes, IsEmpty());
    EXPECT_FALSE(faults_on(woman(), dressed.drape).any());
    EXPECT_NEAR(open_length(*dressed.drape.garment), 0.77 + 1.6, 1e-3);
    const Box box = bounds(dressed.drape.positions.to_vector());
    EXPECT_NEAR(box.max().y(), testing::read(woman(), "waist_to_floor") + 0.02, 0.005);
    EXPECT_NEAR(box.sizes().y(), 0.49, 0.02);
}

TEST(Sewing, FoldsPleatsWithoutCrossing) {
    Pattern pattern = skirt(0.8F, 0.8F, 2);
    edit(pattern, "add_pleat", R"({"piece": "front", "edge": "top", "at": 0.5, "depth": 0.04, "count": 3})");
    edit(pattern, "add_pleat", R"({"piece": "back", "edge": "top", "at": 0.5, "depth": 0.04, "style": "inverted"})");
    const Dressed dressed = sew(pattern, {.body = woman(), .spacing = 0.022F});
    EXPECT_THAT(dressed.notes, IsEmpty());
    EXPECT_THAT(dressed.drape.garment->creases, ::testing::Not(IsEmpty()));
    EXPECT_FALSE(faults_on(woman(), dressed.drape).any());
}

TEST(Sewing, SaysWhereAndByHowMuchAGarmentIsTooSmall) {
    const auto lack = [](float band) {
        try {
            std::ignore = sew(skirt(band, 1.2F, 1.6F, 0.3F), {.body = woman(), .spacing = 0.025F});
        } catch (const Error& error) {
            const std::string message = error.what();
            EXPECT_THAT(message, HasSubstr("too small to close at the waist, by "));
            return std::stod(message.substr(message.find("by ") + 3));
        }
        return 0.0;
    };
    EXPECT_NEAR(lack(0.6F), 740 - 600, 25);
    EXPECT_NEAR(lack(0.3F), 740 - 300, 25);
    EXPECT_THAT([] { return sew(skirt(0.8F, 0.8F, 0.8F), {.body = woman(), .spacing = 0.03F}); },
                ThrowsMessage<Error>(HasSubstr("too small to close at the hip")));
}

TEST(Sewing, NotesATwistedSeam) {
    Pattern pattern = skirt(0.8F, 1.2F, 1.6F, 0.2F);
    edit(pattern, "reverse_seam", R"({"seam": "front_right"})");
    EXPECT_THAT(sew(pattern, {.body = woman(), .spacing = 0.04F, .finish = false}).notes,
                Contains(AllOf(HasSubstr("front_right"), HasSubstr("twisted"))));
}

TEST(Sewing, NamesAPieceThatFallsOff) {
    Pattern pattern = skirt(0.8F, 1.2F, 1.6F, 0.2F);
    pattern.pieces.push_back(trapezium("patch", 0.1F, 0.1F, 0.1F, {.zone = BodyZone::legs, .above = -0.5F}));
    EXPECT_THAT(sew(pattern, {.body = woman(), .spacing = 0.05F}).notes, Contains(HasSubstr("'patch' fell")));
}

TEST(Sewing, GoesOnFromTheDrapeAfterAnEdit) {
    Dressing dressing{.body = woman(), .spacing = 0.03F};
    const Drape before = sew(skirt(0.78F, 1.1F, 1.5F), dressing).drape;
    const Box was = bounds(before.positions.to_vector());
    float widest = 0;
    dressing.show = [&](const Drape& drape) {
        widest = std::max(widest, bounds(drape.positions.to_vector()).sizes().z());
    };
    const Drape after = sew_again(skirt(0.78F, 1.1F, 1.5F, 0.55F), before, dressing).drape;
    EXPECT_NEAR(bounds(after.positions.to_vector()).min().y(), was.min().y() - 0.1, 0.015);
    // Pieces that were placed anew would stand half a metre apart.
    EXPECT_LT(widest, was.sizes().z() + 0.08);
    EXPECT_FALSE(faults_on(woman(), after).any());
}

TEST(Sewing, GivesTheSameDrapeOnOneThread) {
    const Pattern pattern = skirt(0.78F, 1.1F, 1.5F, 0.35F);
    const Dressing dressing{.body = woman(), .spacing = 0.02F, .finish = false};
    const std::vector<Vec3> many = sew(pattern, dressing).drape.positions.to_vector();
    ASSERT_GT(many.size(), 1024U);
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_EQ(sew(pattern, dressing).drape.positions.to_vector(), many);
}

TEST(Sewing, LaysAShirtOverTrousersWithItsCollarTurnedDown) {
    const SolvedBody man = testing::solve({.sex = Sex::male});
    std::vector<Drape> beneath{sew(draft(stock_design("trousers"), man), {.body = man, .spacing = 0.03F}).drape};
    const Dressed shirt = sew(draft(stock_design("shirt"), man), {.body = man, .beneath = beneath, .spacing = 0.025F});
    beneath[0].positions = shirt.beneath[0];
    EXPECT_FALSE(faults_on(man, shirt.drape, beneath).any());
    EXPECT_FALSE(faults_on(man, beneath[0]).any());

    const std::vector<Vec3> positions = shirt.drape.positions.to_vector();
    const auto highest = static_cast<Index>(
        std::ranges::max_element(positions, {}, [](const Vec3& p) { return p.y(); }) - positions.begin());
    EXPECT_TRUE(std::ranges::any_of(shirt.drape.garment->creases, [&](const Crease& crease) {
        return crease.from == highest || crease.to == highest;
    }));
}

class CorpusSewing : public testing::CorpusTest, public ::testing::WithParamInterface<const char*> {};

TEST_P(CorpusSewing, ClosesOnABodyOfItsSize) {
    const SolvedBody body =
        testing::solve({.measurements = {{"stature", 1.72}, {"chest", 0.998}, {"waist", 0.843}, {"hip", 1.035}}});
    const Pattern pattern = read_pattern(corpus(std::string("patterns/") + GetParam() + "_specification.json")).pattern;
    const Dressed dressed = sew(pattern, {.body = body, .spacing = 0.025F});
    EXPECT_THAT(dressed.notes, IsEmpty());
    EXPECT_FALSE(faults_on(body, dressed.drape).any());
    EXPECT_LT(largest_stretch(cloth_of(dressed.drape), dressed.drape.positions.to_vector()), 0.06);
}

INSTANTIATE_TEST_SUITE_P(CorpusFiles, CorpusSewing,
                         ::testing::Values("flare_skirt", "hoody_mean", "js_mean_all", "shirt_mean",
                                           "standing_lapel_fix"));

}  // namespace
}  // namespace toile
