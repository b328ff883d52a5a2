#include "toile/io/pen_file.h"

#include <gmock/gmock.h>

#include "support/files.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const std::string header = "stroke,x,y,pressure\n";

/// x, y and pressure of each sample, by strokes.
std::vector<std::vector<float>> numbers_of(const std::string& text) {
    std::vector<std::vector<float>> all;
    for (const auto& stroke : parse_pen_file(text).strokes) {
        std::vector<float>& numbers = all.emplace_back();
        for (const sketch::PenSample& sample : stroke) {
            numbers.insert(numbers.end(), {sample.pixel.x(), sample.pixel.y(), sample.pressure});
        }
    }
    return all;
}

std::string refusal(const std::string& text) {
    return error_of([&] { std::ignore = parse_pen_file(text); });
}

TEST(PenFile, ReadsTheSameSamplesHoweverTheyWereSaved) {
    for (const char* text :
         {"stroke,x,y,pressure\n1,-0.5,0.25,1\n1,0.125,0,0.5\n2,0,1,0\n",
          "\xEF\xBB\xBFStroke, X, Y, Pressure\r\n1, -0.5, 0.25, 1\r\n1, 0.125, 0, 0.5\r\n\r\n2, 0, 1, 0",
          "My pen;;;\n;;;\nstroke;x;y;pressure\n1;-0,5;0,25;1\n1;0,125;0;0,5\n2;0;1;0\n;;;\n",
          "pressure (%)\ty\tx\tstroke\n100\t.25\t-.5\tfirst\n50\t0\t.125\t\n0\t1\t0\tsecond\n",
          "# stroke,x,y,pressure\n0.0e+00,-5.0e-01,2.5e-01,1.0e+00\n0.0e+00,1.25E-01,0,50%\n# up\n1.0e+00,0,1,0\n",
          "```csv\nstroke,x,y,pressure\n1,-0.5,0.25,1\n1,0.125,0,0.5\n2,0,1,0\n```\n",
          ",stroke,x,y,pressure\n0,1,\"-0,5\",0.25,1\n1,1.0,+0.125,0,0.5\n,stroke,x,y,pressure\n2,2,0,1,0\n"}) {
        EXPECT_THAT(numbers_of(text), ElementsAre(ElementsAre(-0.5, 0.25, 1, 0.125, 0, 0.5), ElementsAre(0, 1, 0)))
            << text;
    }
}

TEST(PenFile, TakesTimesAndTiltsWhereThereAreAny) {
    const PenFile file = parse_pen_file("stroke,x,y,pressure,time (ms),Tilt X,tilt_y,note\n1,0,0,1,250,30,-45,hi\n");
    const sketch::PenSample& sample = file.strokes.at(0).at(0);
    EXPECT_NEAR(sample.seconds, 0.25, 1e-9);
    EXPECT_TRUE(sample.tilt.isApprox(Vec2(pi / 6, -pi / 4)));
    EXPECT_THAT(file.warnings, ElementsAre("columns that were not used: note"));
    EXPECT_NEAR(parse_pen_file(header + "1,0,0,1\n1,0,0,1\n").strokes[0][1].seconds, 1.0 / 120, 1e-9);
}

TEST(PenFile, WarnsOfAStrokeThatComesBack) {
    const PenFile file = parse_pen_file(header + "1,0,0,1\n2,0,0,1\n1,0,0,1\n");
    EXPECT_EQ(file.strokes.size(), 3);
    EXPECT_THAT(file.warnings, ElementsAre(HasSubstr("stroke 1 comes back on line 4")));
}

TEST(PenFile, NamesTheLineAndTheCauseOfBadInput) {
    for (const auto& [rows, cause] : {std::pair("1,nan,0,1", "column 'x': 'nan' is not a number"),
                                      {"1,0,1e999,1", "column 'y'"},
                                      {"1,0,0,512", "'512' is not from 0 to 1"},
                                      {"1,0,0", "column 'pressure': it is empty"},
                                      {"1,0,5,0,25,1", "a decimal comma needs quotes"}}) {
        try {
            std::ignore = parse_pen_file(header + "1,0,0,1\n" + rows + "\n");
            ADD_FAILURE() << rows;
        } catch (const Error& error) {
            EXPECT_THAT(error.cause(), HasSubstr(cause));
            EXPECT_EQ(error.line(), 3) << rows;
        }
    }
    EXPECT_THAT(refusal(""), HasSubstr("empty"));
    EXPECT_THAT(refusal(header), HasSubstr("no sample"));
    EXPECT_THAT(refusal("1,0,0,1\n"), HasSubstr("expected the header"));
    EXPECT_THAT(refusal("stroke,x,y\n1,0,0\n"), HasSubstr("no column 'pressure'"));
    EXPECT_THAT(refusal("stroke,x,y,x,pressure\n1,0,0,0,1\n"), HasSubstr("two columns are headed 'x'"));
    EXPECT_THAT(refusal(std::string("s\0t\0", 4)), HasSubstr("UTF-8"));
}

TEST(PenFile, RefusesAStrokePastTheLimit) {
    std::string text = header;
    for (std::size_t row = 0; row <= sketch::max_stroke_points; ++row) {
        text += "1,0,0,1\n";
    }
    EXPECT_THAT(refusal(text), HasSubstr("at most 100000 samples"));
}

}  // namespace
}  // namespace toile::testing
