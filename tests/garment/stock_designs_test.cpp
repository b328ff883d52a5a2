#include <gtest/gtest.h>

#include <random>

#include "support/bodies.h"
#include "toile/body/population.h"
#include "toile/garment/design.h"
#include "toile/garment/geometry.h"
#include "toile/garment/sew.h"
#include "toile/garment/shoes.h"

namespace toile {
namespace {

SolvedBody at_percentile(Sex sex, double percent) {
    BodySpec spec{.sex = sex};
    for (const char* name : {"stature", "mass"}) {
        spec.measurements[name] = percentile_of(default_template(), sex, name, percent);
    }
    return testing::solve(spec);
}

const std::map<std::string, SolvedBody>& bodies() {
    static const std::map<std::string, SolvedBody> all{
        {"woman 1", at_percentile(Sex::female, 1)},
        {"woman 5", at_percentile(Sex::female, 5)},
        {"woman 95", at_percentile(Sex::female, 95)},
        {"woman 99", at_percentile(Sex::female, 99)},
        {"man 1", at_percentile(Sex::male, 1)},
        {"man 5", at_percentile(Sex::male, 5)},
        {"man 95", at_percentile(Sex::male, 95)},
        {"man 99", at_percentile(Sex::male, 99)},
        {"short and heavy", testing::solve({.measurements = {{"stature", 1.5}, {"mass", 110}}})},
        {"tall and thin", testing::solve({.sex = Sex::male, .measurements = {{"stature", 1.95}, {"mass", 62}}})},
        {"bellied",
         testing::solve({.sex = Sex::male, .measurements = {{"chest", 1.1}, {"waist", 1.22}, {"hip", 1.08}}})},
        {"uneven", testing::solve({.measurements = {{"l_arm_length", 0.6},
                                                    {"r_arm_length", 0.56},
                                                    {"l_shoulder_slope", 0.42},
                                                    {"r_shoulder_slope", 0.3}}})},
    };
    return all;
}

Vec2 end_point(const Pattern& pattern, const EdgeSpan& span, float share) {
    return edge_path(pattern.pieces[piece_index(pattern, span.piece)], span.edge).at(share);
}

void expect_sewable(const Design& design, const Measurements& measurements) {
    Pattern pattern;
    ASSERT_NO_THROW(pattern = draft(design, measurements));
    for (const Seam& seam : pattern.seams) {
        EXPECT_NEAR(length_of(pattern, seam.first), length_of(pattern, seam.second), 5e-4) << seam.name;
        EXPECT_FALSE(is_twisted(pattern, seam)) << seam.name;
        if (seam.kind == SeamKind::dart) {
            const auto at = [&](const EdgeSpan& span, float share) { return end_point(pattern, span, share); };
            const EdgeSpan& a = seam.first[0];
            const EdgeSpan& b = seam.second[0];
            const float starts = (at(a, a.from) - at(b, b.from)).norm();
            const float ends = (at(a, a.to) - at(b, b.to)).norm();
            EXPECT_LT(std::min(starts, ends), 1e-4) << seam.name;
            EXPECT_GT(std::max(starts, ends), 0.008) << seam.name;
        }
    }
    for (const PatternPiece& piece : pattern.pieces) {
        EXPECT_TRUE(piece.place) << piece.name;
        for (const PatternEdge& edge : piece.outline) {
            EXPECT_GT(edge_path(piece, edge.name).length(), 0.008) << piece.name << " " << edge.name;
        }
    }
}

class StockDesign : public ::testing::TestWithParam<std::string> {};

TEST_P(StockDesign, SewsOnEveryBody) {
    for (const auto& [name, body] : bodies()) {
        SCOPED_TRACE(name);
        Design design = stock_design(GetParam());
        expect_sewable(design, drafting_measurements(body));
        set_option(design, "uneven", true);
        expect_sewable(design, drafting_measurements(body));
    }
}

TEST_P(StockDesign, SewsWithItsOptionsAtTheirLimits) {
    std::mt19937 random(1);
    for (const auto& [name, body] : bodies()) {
        const Measurements measurements = drafting_measurements(body);
        for (int trial = 0; trial < 12; ++trial) {
            Design design = stock_design(GetParam());
            std::string chosen = name;
            for (const DesignOption& option : options_of(design)) {
                const double value = std::array{option.minimum, option.usual, option.maximum}.at(random() % 3);
                set_option(design, option.name, value);
                chosen += " " + option.name + "=" + std::to_string(value);
            }
            SCOPED_TRACE(chosen);
            expect_sewable(design, measurements);
        }
    }
}

TEST_P(StockDesign, SewsOnPeopleDrawnAtRandom) {
    static const std::vector<Measurements> people = [] {
        std::vector<Measurements> all(40);
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = drafting_measurements(testing::solve(draw_person(default_template(), {}, std::nullopt, 7, i)));
        }
        return all;
    }();
    for (const Measurements& person : people) {
        expect_sewable(stock_design(GetParam()), person);
    }
}

INSTANTIATE_TEST_SUITE_P(Garments, StockDesign,
                         ::testing::Values("tshirt", "shirt", "trousers", "skirt", "dress", "jacket"),
                         [](const auto& test) { return test.param; });

/// Of the pieces "front" and "back" together, at a height above the waistline.
double girth_as_cut(const Pattern& pattern, double height) {
    double girth = 0;
    for (const char* name : {"front", "back"}) {
        const std::vector<Vec2> outline = chain_of(pattern.pieces[piece_index(pattern, name)].outline);
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const Vec2& a = outline[i];
            const Vec2& b = outline[(i + 1) % outline.size()];
            if ((a.y() < height) != (b.y() < height)) {
                girth += (b.y() > a.y() ? 2 : -2) * (a.x() + (b.x() - a.x()) * (height - a.y()) / (b.y() - a.y()));
            }
        }
    }
    return girth;
}

TEST(StockDesigns, HaveTheEaseThatIsAskedForOnSmallAndLargeBodies) {
    for (const std::string garment : {"tshirt", "shirt", "jacket", "skirt", "trousers"}) {
        const Design design = stock_design(garment);
        const std::vector<DesignOption> options = options_of(design);
        for (const char* wearer : {"woman 5", "woman 95", "man 5", "man 95"}) {
            const Measurements body = drafting_measurements(bodies().at(wearer));
            const Pattern pattern = draft(design, body);
            const bool top = garment != "skirt" && garment != "trousers";
            for (const std::string level : {"chest", "waist", "hip"}) {
                double height = body.at(level + "_height") - body.at("waist_to_floor");
                if (top && level == "chest") {
                    const EdgePath side = edge_path(pattern.pieces[0], "side");
                    height = std::min(height, std::max(side.at(0).y(), side.at(1).y()) - 0.01);
                }
                if (top || level == "hip") {
                    EXPECT_NEAR(girth_as_cut(pattern, height) - body.at(level),
                                std::ranges::find(options, level + "_ease", &DesignOption::name)->value, 0.005)
                        << garment << " " << wearer << " " << level;
                }
            }
        }
    }
}

TEST(StockDesigns, AnExactLengthIsTheSameOnEveryBody) {
    Design design = stock_design("skirt");
    set_option(design, "exact_length", "60cm");
    for (const char* wearer : {"woman 5", "man 95"}) {
        EXPECT_NEAR(edge_path(draft(design, bodies().at(wearer)).pieces[0], "hem").at(0).y(), -0.6, 1e-4) << wearer;
    }
}

TEST(StockDesigns, LeaveOutWhatIsNotWanted) {
    const auto has_seam = [](const Pattern& pattern, const char* name) {
        return std::ranges::count(pattern.seams, name, &Seam::name) == 1;
    };
    EXPECT_TRUE(has_seam(draft(stock_design("dress"), bodies().at("woman 95")), "bust_dart"));
    EXPECT_FALSE(has_seam(draft(stock_design("dress"), bodies().at("tall and thin")), "bust_dart"));
    Design vest = stock_design("T-shirt");
    EXPECT_TRUE(has_seam(draft(vest, bodies().at("man 5")), "front_armhole"));
    set_option(vest, "sleeves", false);
    EXPECT_FALSE(has_seam(draft(vest, bodies().at("man 5")), "front_armhole"));
}

TEST(StockDesigns, GiveALongerArmALongerSleeve) {
    Design design = stock_design("jacket");
    set_option(design, "uneven", true);
    const Pattern pattern = draft(design, bodies().at("uneven"));
    const auto reach = [&](const std::string& sleeve) {
        return -edge_path(pattern.pieces[piece_index(pattern, sleeve)], "hem").at(0).y();
    };
    EXPECT_NEAR(reach("sleeve") - reach(twin_name("sleeve")), 0.04, 0.003);
}

TEST(Shoes, HoldEveryFoot) {
    for (const auto& [name, body] : bodies()) {
        const Drape shoes = shoes_for(body);
        shoes.garment->validate();
        EXPECT_TRUE(shoes.garment->rigid);
        EXPECT_FALSE(faults_of(shoes, body.figure.surfaces[0].mesh).any()) << name;
        // With no crossing, shoes that reach past the feet on all sides hold them.
        const Box outside = bounds(shoes.positions.to_vector());
        Box feet;
        for (const Vec3& point : testing::skin_of(body)) {
            if (point.y() < 0.05F) {
                feet.extend(point);
            }
        }
        EXPECT_TRUE(outside.contains(feet)) << name;
        EXPECT_LT(outside.sizes().z(), feet.sizes().z() + 0.03F) << name;
    }
}

}  // namespace
}  // namespace toile
