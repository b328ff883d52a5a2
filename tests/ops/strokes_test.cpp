#include "sketched.h"
#include "toile/ops/sketch.h"

namespace toile::testing {
namespace {

using sketch::Stroke;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// From 4 m in front of the origin, in a picture that is 400 pixels wide and high.
const std::string from_the_front = R"("camera": {"eye": [0, 0, 4], "target": [0, 0, 0]}, "size": [400, 400])";

class Strokes : public SketchTest {
protected:
    Strokes() { run(R"({"op": "add_canvas"})"); }

    /// A level line 1 cm wide, from x = -0.5 to 0.5.
    void draw_level(float y, const std::string& more = "") {
        run(fmt::format(R"({{"op": "draw_stroke", "points": [[-0.5, {0}], [0.5, {0}]],
                            "brush": {{"taper": 0, "width": 0.01}} {1}}})",
                        y, more));
    }
    [[nodiscard]] const std::vector<sketch::Cel>& cels() const { return canvas().drawing.layers[0].cels; }

    std::string copy(const std::string& parameters) {
        return to_json(run(R"({"op": "copy_strokes", )" + parameters + "}").data.at("clip"));
    }
    Report paste(const std::string& clip, const std::string& parameters) {
        return run(fmt::format(R"({{"op": "paste_strokes", "clip": {}, {}}})", clip, parameters));
    }
};

TEST_F(Strokes, OneFromTheWindowIsKeptExactlyEvenThroughARecordedScript) {
    Stroke stroke;
    stroke.head.style = {.medium = sketch::Medium::pencil, .colour = {0.1F, 0.7F, 1.0F / 3}};
    stroke.points = {{.spot = {{0.1F, pi, 0}}, .width = 0.003F, .opacity = 0.3F},
                     {.spot = {{1e-7F, -2.0F / 3, 0.5F}}, .width = 0.007F, .time = 0.11F, .begins = 1}};
    EXPECT_EQ(document.apply(add_stroke_call(object("Canvas").id, 0, 0, stroke)).data.at("stroke"), Value(1));
    Context context;
    document.reset(run_script({}, read_script(parse_json(to_json(write_script(document.script())))), context).scene);
    EXPECT_EQ(strokes()[0].points, stroke.points);
    EXPECT_EQ(strokes()[0].head.style, stroke.head.style);
}

TEST_F(Strokes, EachStartsWhenTheLastEndedOnAnyCanvas) {
    const std::string two_seconds = R"("points": [0, 0, 0, 0, 0.01, 1, 0, 0, 1, 0, 0, 0, 0.01, 1, 2, 0]})";
    run(R"({"op": "add_stroke", )" + two_seconds);
    run(R"({"op": "add_stroke", "new_canvas": {"name": "B"}, "picture": "dots.png",)" + two_seconds);
    run(R"({"op": "add_stroke", )" + two_seconds);
    EXPECT_EQ(strokes("B")[0].head.started, 2);
    EXPECT_EQ(strokes("B")[0].head.style.texture, 1);
    EXPECT_EQ(strokes()[1].head.started, 4);
}

TEST_F(Strokes, AScriptsBrushStartsFromItsMediumAndItsPressuresGiveTheWidths) {
    run(R"({"op": "draw_stroke", "points": [0, 0, "1m", 0], "pressures": [0.25, 1],
            "brush": {"medium": "marker", "colour": [1, 0, 0], "width": "4cm", "thinning": 1, "taper": 0}})");
    const Stroke stroke = strokes()[0];
    EXPECT_EQ(stroke.head.style.medium, sketch::Medium::marker);
    EXPECT_EQ(stroke.head.style.colour, Vec3(1, 0, 0));
    EXPECT_FLOAT_EQ(stroke.points.front().width, 0.01F);
    EXPECT_FLOAT_EQ(stroke.points.back().width, 0.04F);
    EXPECT_THAT(refusal(R"({"op": "draw_stroke", "points": [[0, 0]], "brush": {"color": 1}})"), HasSubstr("'colour'"));
    EXPECT_THAT(refusal(R"({"op": "draw_stroke", "points": [[0, 0]], "brush": {"texture": 1}})"),
                HasSubstr("no brush texture 1"));
    EXPECT_THAT(refusal(R"({"op": "draw_stroke", "points": [[0, 0]], "brush": 7})"), HasSubstr("brush: "));
    EXPECT_THAT(refusal(R"({"op": "draw_stroke", "points": [[0, 0], [1]]})"), HasSubstr("points: a point is"));
    EXPECT_THAT(refusal(R"({"op": "draw_stroke", "points": []})"), HasSubstr("from 1 to"));
}

TEST_F(Strokes, OneStepDrawsEachLineAtEachOffset) {
    run(R"({"op": "draw_stroke", "lines": [[0, 0, 1, 0], [[0, 1], [0.25, 1], [0.75, 1], [1, 1]]], "at": [[0, 0], [5, 0]],
            "pressures": [0, 1, 0], "brush": {"width": 0.02, "thinning": 0.5, "taper": 0}})");
    ASSERT_THAT(ids(), ElementsAre(1, 2, 3, 4));
    EXPECT_TRUE(is_at(line("Canvas", 3).back(), {6, 1, 0}));
    const auto widest = [](const Stroke& stroke) {
        return std::ranges::max(stroke.points, {}, &sketch::Point::width).width;
    };
    EXPECT_FLOAT_EQ(widest(strokes()[0]), 0.02F);
    EXPECT_FLOAT_EQ(widest(strokes()[1]), 0.015F);
}

TEST_F(Strokes, AnEditReplacesOnlyTheChunkThatHoldsItsStroke) {
    Stroke dot;
    dot.points = {{.width = 0.01F}};
    for (int count = 0; count < 700; ++count) {
        dot.points[0].spot.at.x() = 0.1F * static_cast<float>(count - 300);
        document.apply(add_stroke_call(object("Canvas").id, 0, 0, dot));
    }
    const auto before = cels()[0].strokes.chunks;
    ASSERT_EQ(before.size(), 3);
    for (const std::string& edit :
         {std::string(R"({"op": "transform_strokes", "strokes": [301], "move": [1, 0, 0]})"),
          std::string(R"({"op": "restyle_strokes", "strokes": [301], "width": 1})"),
          std::string(R"({"op": "delete_strokes", "strokes": [301]})"),
          R"({"op": "erase_strokes", "path": [200, 200], "radius": 3, "whole": true, )" + from_the_front + "}"}) {
        run(edit);
        EXPECT_THAT(cels()[0].strokes.chunks, ElementsAre(before[0], ::testing::Ne(before[1]), before[2])) << edit;
        document.undo();
    }
}

TEST_F(Strokes, LockedAndHiddenLayersSaySo) {
    draw_level(0);
    for (const auto& [setting, cause] : {std::pair(R"("locked": true)", "'Layer 1' is locked"),
                                         std::pair(R"("visible": false)", "'Layer 1' is hidden")}) {
        run(fmt::format(R"({{"op": "set_layer", {}}})", setting));
        EXPECT_THAT(error_of([&] { draw_level(1); }), HasSubstr(cause));
        EXPECT_THAT(refusal(R"({"op": "delete_strokes", "strokes": [1]})"), HasSubstr(cause));
        EXPECT_THAT(refusal(R"({"op": "erase_strokes", "path": [0, 0], )" + from_the_front + "}"), HasSubstr(cause));
        EXPECT_EQ(refusal(R"({"op": "copy_strokes", "strokes": [1]})"), "");
        document.undo();
    }
    EXPECT_EQ(refusal(R"({"op": "delete_strokes", "strokes": [1, 7]})"), "'Canvas' has no stroke 7");
}

TEST_F(Strokes, LayersAreAddedMovedAndDeleted) {
    draw_level(0);
    EXPECT_EQ(run(R"({"op": "add_layer"})").data.at("layer"), Value(1));
    draw_level(1);
    run(R"({"op": "move_layer", "layer": 1, "to": 0})");
    EXPECT_THAT(ids("Canvas", 0), ElementsAre(2));
    run(R"({"op": "order_strokes", "strokes": [2], "layer": 1, "to": "back"}, {"op": "delete_layer", "layer": 0},
           {"op": "add_layer"}, {"op": "delete_layer", "layer": 0}, {"op": "add_layer"})");
    EXPECT_EQ(canvas().drawing.layers[1].name, "Layer 3");
    document.undo();
    document.undo();
    EXPECT_THAT(ids("Canvas", 0), ElementsAre(2, 1));
}

TEST_F(Strokes, InALayerOfFramesTheyGoIntoWhatShowsOrIntoANewDrawing) {
    run(R"({"op": "set_layer", "kind": "frames"}, {"op": "set_cel", "cel": 0, "hold": 2})");
    draw_level(0, R"(, "time": 0.05)");
    draw_level(0, R"(, "time": 0.5)");
    ASSERT_EQ(cels().size(), 2);
    EXPECT_EQ(cels()[1].frame, 12);
    EXPECT_THAT(ids("Canvas", 0, 0), ElementsAre(1));
    EXPECT_THAT(ids("Canvas", 0, 1), ElementsAre(2));

    run(R"({"op": "add_stroke", "time": 0.05, "new_cel": true, "points": [0, 0, 0, 0, 0.01, 1, 0, 0]})");
    EXPECT_EQ(cels()[1].frame, 1);
    EXPECT_THAT(ids("Canvas", 0, 1), ElementsAre(3));

    const Scene before = document.scene();
    run(R"({"op": "erase_strokes", "time": 3, "path": [200, 200], )" + from_the_front + "}");
    EXPECT_EQ(document.scene(), before);

    EXPECT_EQ(run(R"({"op": "add_cel", "frame": 6, "copy": 2})").data.at("cel"), Value(2));
    EXPECT_THAT(ids("Canvas", 0, 2), ElementsAre(4));
    EXPECT_EQ(strokes("Canvas", 0, 2)[0].points, strokes("Canvas", 0, 3)[0].points);
    EXPECT_EQ(run(R"({"op": "set_cel", "cel": 0, "frame": 20})").data.at("cel"), Value(3));
    EXPECT_THAT(ids("Canvas", 0, 3), ElementsAre(1));
}

TEST_F(Strokes, InALayerOfViewsTheDrawingMustBeNamed) {
    draw_level(0);
    EXPECT_EQ(run(R"({"op": "add_cel", "seen_from": [2, 0, 0]})").data.at("cel"), Value(1));
    EXPECT_THAT(error_of([&] { draw_level(0); }), HasSubstr("from 2 sides"));
    draw_level(0, R"(, "cel": 1)");
    EXPECT_THAT(refusal(R"({"op": "add_cel", "seen_from": [1, 0, 0]})"), HasSubstr("from that side already"));
    EXPECT_EQ(run(R"({"op": "set_cel", "cel": 0, "seen_from": [0, 1, 0]})").data.at("cel"), Value(0));
    EXPECT_EQ(cels()[0].seen_from, Vec3::UnitY());
    EXPECT_THAT(ids("Canvas", 0, 1), ElementsAre(2));
}

TEST_F(Strokes, TheyAreScaledThenTurnedThenMovedWithTheirGroup) {
    draw_level(0);
    draw_level(1);
    draw_level(2);
    run(R"({"op": "group_strokes", "strokes": [1, 2]},
           {"op": "transform_strokes", "strokes": [1], "scale": [4, 1], "turn": "90deg", "move": [10, 0, 0]})");
    EXPECT_TRUE(is_at(line("Canvas", 0).back(), {10.5F, 2.5F, 0}));
    EXPECT_TRUE(is_at(line("Canvas", 1).front(), {9.5F, -1.5F, 0}));
    EXPECT_TRUE(is_at(line("Canvas", 2).front(), {-0.5F, 2, 0}));
    EXPECT_EQ(strokes()[0].points.back().spot.at.z(), 0);
    run(R"({"op": "order_strokes", "strokes": [1], "to": "front"})");
    EXPECT_THAT(ids(), ElementsAre(3, 1, 2));
    run(R"({"op": "ungroup_strokes", "strokes": [1]}, {"op": "order_strokes", "strokes": [2], "to": "back"})");
    EXPECT_THAT(ids(), ElementsAre(2, 3, 1));
}

TEST_F(Strokes, RestylingKeepsWhatIsLeftOutAndTheSwellOfTheLine) {
    run(R"({"op": "add_stroke", "style": {"opacity": 0.5}, "points": [0,0,0,0,0.01,1,0,0, 1,0,0,0,0.04,1,1,0]},
           {"op": "restyle_strokes", "strokes": [1], "colour": [0, 0, 1], "width": "8cm", "picture": "dots.png"})");
    const Stroke stroke = strokes()[0];
    EXPECT_EQ(stroke.head.style,
              (sketch::Style{.medium = sketch::Medium::textured, .colour = {0, 0, 1}, .opacity = 0.5F, .texture = 1}));
    EXPECT_FLOAT_EQ(stroke.points[0].width, 0.02F);
    EXPECT_FLOAT_EQ(stroke.points[1].width, 0.08F);
}

TEST_F(Strokes, TheEraserTakesAPartOrTheWholeAndIsPreviewedFromTheStart) {
    draw_level(0);
    draw_level(0.5F);
    const auto erase = [&](const std::string& more) {
        return document.preview(call_of(R"({"op": "erase_strokes", )" + from_the_front + more + "}"))
            .data.at("changed");
    };
    EXPECT_EQ(erase(R"(, "path": [200, 190, 200, 210])"), Value(1));
    EXPECT_EQ(std::ranges::count(strokes()[0].points, 1U, &sketch::Point::begins), 1);
    EXPECT_EQ(erase(R"(, "path": [[200, 80], [200, 120]], "whole": true)"), Value(1));
    document.commit_draft();
    EXPECT_THAT(ids(), ElementsAre(1));
    EXPECT_EQ(std::ranges::count(strokes()[0].points, 1U, &sketch::Point::begins), 0);
}

TEST_F(Strokes, AFillGoesUnderItsLinesAndOnAnEarlierFill) {
    run(R"({"op": "draw_stroke", "points": [[0, 0], [1, 0], [1, 1], [0, 1]], "closed": true},
           {"op": "fill_region", "point": [0.5, 0.5]},
           {"op": "draw_stroke", "points": [[0.2, 0.2], [0.4, 0.2], [0.4, 0.4], [0.2, 0.4]], "closed": true},
           {"op": "fill_region", "point": [0.3, 0.3]})");
    EXPECT_THAT(ids(), ElementsAre(2, 4, 1, 3));
    EXPECT_TRUE(is_at(bounds(line("Canvas", 1)).sizes(), {0.2F, 0.2F, 0}, 0.01F));
    EXPECT_GT(strokes()[0].head.started, strokes()[2].head.started);

    run(R"({"op": "add_layer", "to": 0}, {"op": "fill_region", "layer": 0, "point": [0.7, 0.7]})");
    EXPECT_TRUE(is_at(bounds(line("Canvas", 0)).sizes(), {1, 1, 0}, 0.01F));
}

TEST_F(Strokes, MergedOnesTakeThePlaceOfTheUppermost) {
    for (const float y : {0.0F, 0.5F, 0.005F, 1.0F}) {
        draw_level(y);
    }
    const Value data = run(R"({"op": "merge_strokes", "strokes": [1, 3]})").data;
    EXPECT_THAT(ids(), ElementsAre(2, 5, 4));
    EXPECT_LT(data.at("triangles_after").number(), data.at("triangles_before").number());
    EXPECT_TRUE(is_at(bounds(line("Canvas", 1)).sizes(), {1.01F, 0.015F, 0}, 0.002F));
}

TEST_F(Strokes, AClipCarriesGroupsAndTexturesIntoAnotherDocument) {
    draw_level(0);
    draw_level(1);
    draw_level(2);
    run(R"({"op": "group_strokes", "strokes": [1, 3]}, {"op": "restyle_strokes", "strokes": [3], "picture": "dots.png"})");
    const std::vector<Stroke> copied = strokes();
    const std::string clip = copy(R"("strokes": [3, 2, 1])");

    document.reset({});
    write_file("other.png", encode_png(Image(2, 2)));
    run(R"({"op": "add_canvas"}, {"op": "add_brush_texture", "path": "other.png"})");
    paste(clip, R"("layer": 0)");
    paste(to_json(clip), R"("offset": [0, 5])");
    const std::vector<Stroke> pasted = strokes();
    ASSERT_EQ(pasted.size(), 6);
    EXPECT_EQ(pasted[1].points, copied[1].points);
    EXPECT_TRUE(is_at(line("Canvas", 4).front(), {-0.5F, 6, 0}));
    EXPECT_EQ(pasted[0].head.group, pasted[2].head.group);
    EXPECT_EQ(pasted[1].head.group, 0);
    EXPECT_NE(pasted[3].head.group, pasted[0].head.group);
    EXPECT_EQ(pasted[5].head.style.texture, 2);
    ASSERT_EQ(canvas().drawing.textures.size(), 2);
    EXPECT_EQ(canvas().drawing.textures[1]->encoded.view(), read_file("dots.png"));

    EXPECT_THAT(error_of([&] { paste(R"({"toile_strokes": 1, "strokes": [{"points": "00zz"}]})", R"("layer": 0)"); }),
                HasSubstr("hexadecimal"));
}

TEST_F(Strokes, AClipIsPressedOntoFacetsAndFlattenedOffThem) {
    run(R"({"op": "add_canvas", "name": "Cube", "mesh": "cube.obj"},
           {"op": "draw_stroke", "points": [[1, 1], [1.4, 1.2]]},
           {"op": "draw_stroke", "points": [[1, 1], [1.4, 1], [1.4, 1.2]], "filled": true})");
    EXPECT_THAT(paste(copy(R"("strokes": [1, 2])"), R"("canvas": "Cube", "at": [2, 0, 0])").warnings,
                ElementsAre(HasSubstr("filled areas")));
    EXPECT_TRUE(is_at(line("Cube").front(), {0.5F, -0.1F, 0.2F}));
    EXPECT_TRUE(is_at(line("Cube").back(), {0.5F, 0.1F, -0.2F}));

    const std::string from_cube = copy(R"("canvas": "Cube", "strokes": [1])");
    paste(from_cube, R"("canvas": "Cube")");
    EXPECT_EQ(strokes("Cube")[1].points, strokes("Cube")[0].points);
    paste(from_cube, R"("canvas": "Canvas", "at": [5, 5])");
    EXPECT_TRUE(is_at(line("Canvas", 2).back(), {5.2F, 5.1F, 0}));

    run(R"({"op": "draw_stroke", "canvas": "Cube", "closed": true, "points": [[0,0,1], [1,0,0], [0,0,-1], [-1,0,0]]})");
    const std::string belt = copy(R"("canvas": "Cube", "strokes": [3])");
    EXPECT_THAT(error_of([&] { paste(belt, R"("canvas": "Canvas")"); }), HasSubstr("go round their canvas"));
}

TEST_F(Strokes, TransferredOnesLookTheSameAndAnEdgeOnCanvasIsRefused) {
    run(R"({"op": "add_canvas", "name": "Far", "position": [0, 0, -4]},
           {"op": "add_canvas", "name": "Edge", "normal": [1, 0, 0]})");
    draw_level(0);
    draw_level(0.25F);
    const auto transfer = [&](const std::string& more) {
        run(R"({"op": "transfer_strokes", )" + from_the_front + more + "}");
    };
    EXPECT_THAT(error_of([&] { transfer(R"(, "strokes": [1], "to": "Edge")"); }), HasSubstr("edge-on"));
    const float started = strokes()[1].head.started;
    transfer(R"(, "strokes": [2], "to": "Far")");
    transfer(R"(, "strokes": [1], "to": "Far", "keep": true)");
    EXPECT_THAT(ids(), ElementsAre(1));
    EXPECT_TRUE(is_at(line("Far").back(), {1, 0.5F, -4}));
    EXPECT_NEAR(strokes("Far")[0].points[0].width, 0.02, 1e-4);
    EXPECT_EQ(strokes("Far")[0].head.started, started);
    EXPECT_THAT(ids("Edge"), IsEmpty());
}

}  // namespace
}  // namespace toile::testing
