#include "program.h"

namespace toile::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr std::string_view two_sizes = R"(<svg width="1000mm" viewBox="0 0 1000 1000">
    <g id="Size S"><rect id="Bib" width="300" height="400"/></g><g id="Size L"><rect id="Bib" width="350" height="500"/></g></svg>)";

TEST(PatternCommand, ReportsPiecesBySizeAndWritesEachFormat) {
    const Program program;
    program.write("bib.svg", two_sizes);
    EXPECT_EQ(program.toile("pattern bib.svg").at("pieces").list().size(), 2);
    const Value report =
        program.toile("pattern bib.svg --size L --seam-allowance 1 --units cm -o a.DXF -o a.pdf -o a.toile");
    const Value& piece = report.at("pieces").list().at(0);
    EXPECT_EQ(piece.at("name").text() + piece.at("size").text(), "BibL");
    EXPECT_NEAR(piece.at("area").number(), 0.175, 1e-6);
    EXPECT_NEAR(piece.at("perimeter").number(), 1.7, 1e-6);
    EXPECT_NEAR(piece.at("cut_area").number(), 0.37 * 0.52, 1e-5);
    EXPECT_TRUE(program.read("a.pdf").starts_with("%PDF"));
    program.toile("convert a.toile -o b.dxf");
    EXPECT_EQ(program.toile("pattern b.dxf").at("pieces").list().size(), 2);
    EXPECT_EQ(program.toile("pattern a.DXF bib.svg").at("pieces").list().size(), 3);
}

TEST(PatternCommand, SaysHowMuchFabricToBuy) {
    const Program program;
    program.write("bib.svg", two_sizes);
    const Value report = program.toile("pattern bib.svg --size L --fabric-width 45in -o marker.dxf");
    EXPECT_EQ(report.at("layouts").list().at(0).at("to_buy").number(), 0.6);
}

TEST(PatternCommand, AFailureWritesNothing) {
    const Program program;
    program.write("bib.svg", two_sizes);
    for (const auto& [options, cause] : {std::pair{"--size XL", "its sizes are S, L"},
                                         {"--fabric-width 32cm", "3.0 cm more"},
                                         {"--paper a5", "a4"},
                                         {"-o bib.svg", "also an input"}}) {
        const Ended ended = program.shell(std::string("toile pattern bib.svg -o a.pdf ") + options);
        EXPECT_EQ(ended.status, 1) << options;
        EXPECT_THAT(ended.err, HasSubstr(cause));
    }
    EXPECT_THAT(program.shell("toile body -o a.pdf").err, AllOf(HasSubstr("a.pdf"), HasSubstr("no garment")));
    EXPECT_EQ(program.files().size(), 1);
}

}  // namespace
}  // namespace toile::testing
