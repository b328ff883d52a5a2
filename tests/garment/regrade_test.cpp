#include "toile/garment/regrade.h"

#include <gtest/gtest.h>

#include "support/files.h"
#include "support/worn.h"
#include "toile/core/error.h"
#include "toile/garment/fit.h"
#include "toile/garment/geometry.h"
#include "toile/io/pattern_file.h"

namespace toile {
namespace {

using namespace testing;

Drape sewn_quickly(const Pattern& pattern, const SolvedBody& body) {
    return sew(pattern, {.body = body, .spacing = 0.03F, .finish = false}).drape;
}

void expect_same_ease(const Drape& before, const SolvedBody& from, const Drape& after, const SolvedBody& to) {
    const std::vector<GirthEase> was = ease_of(before, from);
    const std::vector<GirthEase> now = ease_of(after, to);
    ASSERT_FALSE(was.empty());
    ASSERT_EQ(now.size(), was.size());
    for (std::size_t i = 0; i < was.size(); ++i) {
        EXPECT_NEAR(now[i].ease(), was[i].ease(), 0.01) << was[i].name;
    }
}

void expect_same_design(const Pattern& before, const Regraded& regraded) {
    const Pattern& after = regraded.pattern;
    ASSERT_EQ(after.seams, before.seams);
    for (const Seam& seam : before.seams) {
        const float first = length_of(before, seam.first);
        const float second = length_of(before, seam.second);
        const float now = length_of(after, seam.second);
        const bool gathered = seam.kind == SeamKind::gather || first > 1.1F * second || second > 1.1F * first;
        EXPECT_NEAR(length_of(after, seam.first), gathered ? now * first / second : now + first - second, 0.002)
            << seam.name;
    }
    for (std::size_t p = 0; p < before.pieces.size(); ++p) {
        EXPECT_EQ(after.pieces[p].mirroring, before.pieces[p].mirroring);
        ASSERT_EQ(edge_names(after.pieces[p]), edge_names(before.pieces[p]));
        for (std::size_t e = 0; e < before.pieces[p].outline.size(); ++e) {
            const PatternEdge& edge = after.pieces[p].outline[e];
            const std::string named = "'" + edge.name + "' of '" + before.pieces[p].name + "'";
            EXPECT_TRUE(edge.shape == before.pieces[p].outline[e].shape ||
                        std::ranges::any_of(regraded.notes,
                                            [&](const auto& note) { return note.find(named) != std::string::npos; }))
                << named;
        }
    }

    // The mesh is cut as the outlines are.
    const SewnGarment& garment = *regraded.drape.garment;
    std::vector<double> areas(garment.pattern.pieces.size());
    for (const ClothTriangle& triangle : garment.triangles) {
        areas[triangle.fabric] += std::abs(signed_area(triangle.flat));
    }
    for (std::size_t p = 0; p < areas.size(); ++p) {
        EXPECT_NEAR(areas[p] / area_of(garment.pattern.pieces[p]), 1, 0.03) << garment.pattern.pieces[p].name;
    }
}

class RegradeStock : public ::testing::TestWithParam<const char*> {};

TEST_P(RegradeStock, KeepsEaseAndSeamsFromASmallBodyToALargeOne) {
    const SolvedBody from = small_person();
    const SolvedBody to = large_person();
    const Pattern pattern = draft(stock_design(GetParam()), from);
    const Drape drape = sewn_quickly(pattern, from);
    const Regraded regraded = regrade(pattern, drape, from, to);
    expect_same_design(pattern, regraded);
    expect_same_ease(drape, from, regraded.drape, to);
    EXPECT_EQ(faults_of(regraded.drape, skin_mesh(to)).inside, 0U);
    // The pattern alone must hold the ease: it is sewn here from nothing.
    expect_same_ease(drape, from, sewn_quickly(regraded.pattern, to), to);
}

INSTANTIATE_TEST_SUITE_P(Designs, RegradeStock, ::testing::Values("tshirt", "trousers"));

TEST(Regrade, LeavesThePatternAloneOnTheSameBody) {
    const SolvedBody body = small_person();
    const Pattern pattern = draft(stock_design("skirt"), body);
    const Drape drape = sewn_quickly(pattern, body);
    const Regraded same = regrade(pattern, drape, body, body);
    EXPECT_TRUE(same.notes.empty());
    for (std::size_t p = 0; p < pattern.pieces.size(); ++p) {
        for (std::size_t e = 0; e < pattern.pieces[p].outline.size(); ++e) {
            EXPECT_LT((same.pattern.pieces[p].outline[e].start - pattern.pieces[p].outline[e].start).norm(), 1e-4);
        }
    }
    Pattern other = pattern;
    other.pieces.front().name = "renamed";
    EXPECT_THROW((void)regrade(other, drape, body, body), Error);
}

TEST(Regrade, CutsAReadyMadeGarmentAnew) {
    const SolvedBody from = small_person();
    const SolvedBody to = large_person();
    const Drape skirt = drape_of_mesh(tube_skirt(from));
    const Regraded regraded = regrade({}, skirt, from, to);
    expect_same_ease(skirt, from, regraded.drape, to);
    EXPECT_LT(largest_stretch(cloth_of(regraded.drape), regraded.drape.positions.to_vector()), 0.06);
}

class CorpusRegrade : public CorpusTest {};

TEST_F(CorpusRegrade, KeepsAGarmentCodeShirtsEaseAndItsLeftLikeItsRight) {
    const SolvedBody from =
        solve({.measurements = {{"stature", 1.72}, {"chest", 1.0}, {"waist", 0.84}, {"hip", 1.03}}});
    const SolvedBody to = large_person();
    const Pattern pattern = read_pattern(corpus("patterns/shirt_mean_specification.json")).pattern;
    const Drape drape = sewn_quickly(pattern, from);
    const Regraded regraded = regrade(pattern, drape, from, to);
    expect_same_design(pattern, regraded);
    expect_same_ease(drape, from, regraded.drape, to);
    const auto piece = [&](const char* name) { return regraded.pattern.pieces[piece_index(pattern, name)]; };
    EXPECT_NEAR(perimeter_of(piece("left_ftorso")), perimeter_of(piece("right_ftorso")), 2e-4);
    EXPECT_NEAR(area_of(piece("left_sleeve_f")), area_of(piece("right_sleeve_f")), 2e-5);
}

}  // namespace
}  // namespace toile
