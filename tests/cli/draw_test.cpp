#include "program.h"
#include "toile/image/image.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The folder holds cube.obj, a metre wide about the origin, and wall.toile, with the plane z = 0.
class Draw : public ::testing::Test, protected Program {
protected:
    Draw() {
        write("cube.obj",
              "v -.5 -.5 -.5\nv .5 -.5 -.5\nv .5 .5 -.5\nv -.5 .5 -.5\nv -.5 -.5 .5\nv .5 -.5 .5\nv .5 .5 .5\n"
              "v -.5 .5 .5\nf 5 6 7 8\nf 2 1 4 3\nf 6 2 3 7\nf 1 5 8 4\nf 8 7 3 4\nf 1 2 6 5\n");
        write("wall.json", R"([{"op": "add_canvas", "name": "Wall"}])");
        toile("run wall.json -o wall.toile");
    }

    void write_pen(const std::string& rows) const { write("pen.csv", "stroke,x,y,pressure\n" + rows); }

    /// From where the view spans -1 to 1 of the wall.
    const std::string on_wall = "draw wall.toile --canvas Wall --pen pen.csv --eye 0,0,2.747477 --target 0,0,0 ";
};

TEST_F(Draw, PutsSamplesWhereTheViewSaysAtTheWidthsOfTheirPressures) {
    write_pen("1,0.2,0.5,1\n1,0.8,0.5,1\n2,-0.8,-0.5,0.25\n2,-0.2,-0.5,0.25\n");
    EXPECT_EQ(toile(on_wall + "--width 4cm --colour '#c04020' -o a.obj -o a.png").at("strokes").number(), 2);
    Box hard;
    Box light;
    for (const Vec3& vertex : vertices_of("a.obj")) {
        (vertex.y() > 0 ? hard : light).extend(vertex);
    }
    EXPECT_LT((hard.center() - Vec3(0.5F, 0.5F, 0)).norm(), 1e-3);
    EXPECT_NEAR(hard.sizes().y(), 0.04, 2e-4);
    EXPECT_NEAR(light.sizes().y(), 0.01, 2e-4);
    const Image picture = decode_image(read("a.png"));
    EXPECT_THAT(std::vector(picture.pixel(750, 250), picture.pixel(750, 250) + 3), ElementsAre(0xC0, 0x40, 0x20));
}

TEST_F(Draw, AStrokeAcrossThreeFacesOfACubeLiesOnThemInTheFile) {
    write_pen("1,-0.25,-0.15,1\n1,-0.05,0.25,1\n1,0.05,0.25,1\n1,0.25,-0.15,1\n");
    toile("draw --canvas cube.obj --pen pen.csv --eye 2,2,2 --target 0,0,0 --width 5cm -o a.obj");
    const std::vector<Vec3> vertices = vertices_of("a.obj");
    std::set<Eigen::Index> faces;
    std::istringstream text(read("a.obj"));
    for (std::string word; text >> word;) {
        if (word == "f") {
            Vec3 middle = Vec3::Zero();
            for (int corner = 0; corner < 3 && text >> word; ++corner) {
                const Vec3& vertex = vertices.at(std::stoul(word) - 1);
                EXPECT_NEAR(vertex.maxCoeff(), 0.5, 5e-4);
                middle += vertex / 3;
            }
            Eigen::Index face = 0;
            EXPECT_NEAR(middle.maxCoeff(&face), 0.5, 5e-4);
            faces.insert(face);
        }
    }
    EXPECT_EQ(faces.size(), 3);
}

TEST_F(Draw, SamplesOnEitherSideOfAMeshLeaveALineAcrossIt) {
    write_pen("1,-0.9,0,1\n1,0.9,0,1\n");
    toile("draw --canvas cube.obj --pen pen.csv --eye 0,0,4 --target 0,0,0 -o a.obj");
    Box box;
    for (const Vec3& vertex : vertices_of("a.obj")) {
        box.extend(vertex);
    }
    EXPECT_NEAR(box.sizes().x(), 1, 0.03);
}

TEST_F(Draw, ADotRepeatedPointsAndAPenThatLeavesTheViewMakeNoSpike) {
    write_pen("1,0,0,1\n2,0.5,0,1\n2,0.5,0,1\n2,0.5,0,1\n3,0,0.5,1\n3,0.1,0.5,1\n3,5000,0.5,1\n");
    const Ended ended = shell("toile " + on_wall + "-o a.obj");
    EXPECT_EQ(ended.out, "Drew 3 strokes\n");
    EXPECT_THAT(ended.err, HasSubstr("1 of 7 samples lie too far outside"));
    const std::vector<Vec3> vertices = vertices_of("a.obj");
    EXPECT_GT(vertices.size(), 20);
    for (const Vec3& vertex : vertices) {
        EXPECT_LT(vertex.norm(), 0.52);
    }
}

TEST_F(Draw, ACanvasSeenEdgeOnTakesNoStrokeAndSaysSo) {
    write_pen("1,-0.5,0,1\n1,0,0.1,1\n1,0.5,0,1\n");
    const Ended ended =
        shell("toile draw wall.toile --canvas canvas --pen pen.csv --eye 3,0,0 --target 0,0,0 -o a.glb");
    EXPECT_EQ(ended.status, 0);
    EXPECT_EQ(ended.out, "Drew 0 strokes\n");
    EXPECT_THAT(ended.err, HasSubstr("edge-on"));
}

TEST_F(Draw, BadInputIsNamedAndWritesNothing) {
    const auto refusal = [&](const std::string& arguments) {
        const std::set<std::string> before = files();
        const Ended ended = shell("toile " + arguments + " -o out.toile");
        EXPECT_EQ(ended.status, 1) << arguments;
        EXPECT_EQ(files(), before);
        return ended.err;
    };
    write_pen("1,0,0,1\n1,0,oops,1\n");
    EXPECT_THAT(refusal(on_wall), HasSubstr("pen.csv:3: column 'y'"));
    write_pen("1,640,360,1\n1,650,362,1\n");
    EXPECT_THAT(refusal(on_wall), HasSubstr("are they pixels?"));
    write_pen("1,0,0,1\n");
    EXPECT_THAT(refusal(on_wall + "--canvas Wal"), HasSubstr("'Wall'"));
    EXPECT_THAT(refusal(on_wall + "--colour pink"), HasSubstr("not a colour"));
    EXPECT_THAT(refusal(on_wall + "--eye 0,0,0"), HasSubstr("target"));
    EXPECT_THAT(refusal("draw wall.toile --canvas Wall"), HasSubstr("--pen FILE"));
}

TEST_F(Draw, AReplayRendersFromABlankSheetToTheWholeDrawing) {
    std::string rows;
    for (int sample = 0; sample <= 12; ++sample) {
        rows += fmt::format("1,{},0,1\n", sample / 20.0);
    }
    write_pen(rows);
    toile(on_wall + "-o a.toile");
    const std::string view = "render a.toile --eye 0,0,4 --target 0,0,0 ";
    // A tenth of a second ends within the third frame after the blank one.
    EXPECT_EQ(toile(view + "--replay -o 'f#.svg'").at("frames").number(), 4);
    toile(view + "-o whole.svg");
    EXPECT_EQ(read("f0.svg").find("<path"), std::string::npos);
    EXPECT_THAT(read("f1.svg"), HasSubstr("<path"));
    EXPECT_NE(read("f1.svg"), read("whole.svg"));
    EXPECT_EQ(read("f3.svg"), read("whole.svg"));
}

}  // namespace
}  // namespace toile::testing
