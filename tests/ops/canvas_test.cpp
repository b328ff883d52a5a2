#include "sketch_examples.h"
#include "sketched.h"
#include "support/limb.h"
#include "support/operation_check.h"
#include "toile/image/jpeg.h"
#include "toile/io/toile_file.h"
#include "toile/scene/character_part.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class EverySketchOperation : public SketchTest, public ::testing::WithParamInterface<std::string> {};

TEST_P(EverySketchOperation, FailsCleanlyAndIsUndoneSavedAndReplayed) {
    for (const Call& call : read_script(parse_json(sketch_scene))) {
        document.apply(call);
    }
    const Example& example = sketch_examples.at(GetParam());
    check_operation(document, GetParam(), example.good, example.bad);
}

std::vector<std::string> sketch_operation_names() {
    std::vector<std::string> names;
    names.reserve(sketch_examples.size());
    for (const auto& entry : sketch_examples) {
        names.push_back(entry.first);
    }
    return names;
}

INSTANTIATE_TEST_SUITE_P(Registry, EverySketchOperation, ::testing::ValuesIn(sketch_operation_names()),
                         [](const auto& named) { return named.param; });

class Canvases : public SketchTest {
protected:
    /// "Limbs": two tubes that stand on the floor, with the joints l_lower and r_lower halfway up.
    void add_limbs() {
        auto part = std::make_shared<CharacterPart>();
        part->figure = limbs({0.2F, -0.2F});
        Scene scene;
        scene.add({.name = "Limbs", .part = part});
        save_scene(scene, "limbs.toile");
        run(R"({"op": "import", "file": "limbs.toile"})");
    }
};

TEST_F(Canvases, APlaneFacesItsNormalAndAFloorHasItsTopAway) {
    run(R"({"op": "add_canvas", "name": "Side", "position": [1, 2, 3], "normal": [5, 0, 0]},
           {"op": "add_canvas", "name": "Floor", "normal": [0, 1, 0]})");
    EXPECT_TRUE(is_at(place("Side") * Vec3(1, 1, 0), {1, 3, 2}));
    EXPECT_TRUE(is_at(place("Floor") * Vec3(1, 2, 3), {1, 3, -2}));
    EXPECT_THAT(refusal(R"({"op": "add_canvas", "normal": [0, 0, 0]})"), HasSubstr("direction"));
}

TEST_F(Canvases, AMeshFileTakesItsUnitAndUpAxis) {
    write_file("roof.obj", "v 0 0 0\nv 200 0 0\nv 0 0 300\nf 1 2 3\n");
    run(R"({"op": "add_canvas", "mesh": "roof.obj", "units": "cm", "up": "z"})");
    EXPECT_TRUE(is_at(bounds(canvas("roof").mesh->positions.to_vector()).max(), {2, 3, 0}));

    write_file("lines.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n");
    EXPECT_THAT(refusal(R"({"op": "add_canvas", "mesh": "lines.obj"})"), HasSubstr("no faces to draw on"));
    EXPECT_THAT(refusal(R"({"op": "add_canvas", "mesh": "rof"})"), HasSubstr("no object's name"));
}

TEST_F(Canvases, AMeshPastTheLimitIsRefused) {
    Topology topology;
    for (int face = 0; face < 200'001; ++face) {
        topology.add_face(std::array<Index, 3>{0, 1, 2});
    }
    auto part = std::make_shared<CharacterPart>();
    const std::vector<Vec3> corners{Vec3::Zero(), Vec3::UnitX(), Vec3::UnitY()};
    part->figure = limbs({0});
    part->figure.surfaces = {{.mesh = {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(corners)}}};
    Scene scene;
    scene.add({.name = "Heap", .part = part});
    document.reset(scene);
    EXPECT_THAT(refusal(R"({"op": "add_canvas", "mesh": "Heap"})"), HasSubstr("200001 triangles"));
}

TEST_F(Canvases, ABareMeshGivesItsShapeAndPlaceAndIsHidden) {
    run(R"({"op": "import", "file": "cube.obj"},
           {"op": "set_property", "object": "cube", "path": "transform.translation", "value": [3, 0, 0]},
           {"op": "add_canvas", "name": "Box", "mesh": "cube"},
           {"op": "draw_stroke", "points": [[0.1, 0.2, 9]]})");
    EXPECT_FALSE(object("cube").visible);
    EXPECT_TRUE(is_at(line("Box")[0], {3.1F, 0.2F, 0.5F}));
    EXPECT_THAT(refusal(R"({"op": "add_canvas", "mesh": "Box"})"), HasSubstr("'Box' is a canvas"));
}

TEST_F(Canvases, APictureShowsAtOnceAndOtherFieldsStay) {
    run(R"({"op": "add_canvas", "size": [3, 3], "look": {"fade": {"full": 0.5, "gone": 1}}},
           {"op": "set_canvas", "picture": "dots.png", "fade": {"gone": 0.75}})");
    EXPECT_EQ(canvas().look.size, Vec2(3, 1.5F));
    EXPECT_EQ(canvas().look.paper.w(), 1);
    EXPECT_EQ(canvas().look.texture->encoded.view(), read_file("dots.png"));
    EXPECT_EQ(canvas().look.fade, (sketch::Fade{.full = 0.5F, .gone = 0.75F}));
    run(R"({"op": "set_canvas", "picture": ""})");
    EXPECT_EQ(canvas().look.texture, nullptr);
    EXPECT_EQ(canvas().look.paper.w(), 0);
}

TEST_F(Canvases, APhonesSidewaysPictureStandsUpright) {
    using namespace std::string_literals;
    const std::string turned_right =
        "\xFF\xE1\0\x22"
        "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
    write_file("phone.jpg", encode_jpeg(Image(32, 16)).insert(2, turned_right));
    run(R"({"op": "add_canvas", "look": {"picture": "phone.jpg"}})");
    EXPECT_EQ(decode_image(canvas().look.texture->encoded.view()).height, 32);
    EXPECT_EQ(canvas().look.size, Vec2(2, 4));
}

TEST_F(Canvases, OneIsPulledOutAlongAVectorOfTheWorld) {
    run(R"({"op": "add_canvas", "normal": [0, 1, 0], "position": [0, 1, 0]},
           {"op": "draw_stroke", "points": [[-1, 0], [0, 1], [1, 0]], "smooth": true},
           {"op": "pull_canvas", "stroke": 1, "pull": [0, 2, 0], "name": "Apse"})");
    Box box;
    for (const Vec3& point : canvas("Apse").mesh->positions.to_vector()) {
        box.extend(place("Apse") * point);
    }
    EXPECT_TRUE(is_at(box.min(), {-1, 1, -1}, 0.02F));
    EXPECT_TRUE(is_at(box.max(), {1, 3, 0}, 0.02F));
}

TEST_F(Canvases, AssembliesStandAsTheirNamesSay) {
    run(R"({"op": "add_assembly", "kind": "axial", "count": 2, "position": [0, 1, 0]},
           {"op": "add_assembly", "kind": "stack", "count": 3, "spacing": 2, "normal": [1, 0, 0]},
           {"op": "add_assembly", "kind": "ring", "count": 6, "radius": 2},
           {"op": "add_assembly", "kind": "ring", "count": 3})");
    EXPECT_TRUE(is_at(place("Axial 2") * Vec3::UnitZ(), {1, 1, 0}));
    EXPECT_TRUE(is_at(place("Stack 3") * Vec3::UnitZ(), {-3, 0, 0}));
    EXPECT_TRUE(is_at(place("Ring 4") * Vec3::UnitZ(), {0, 0, -3}));
    const Vec3 edge(canvas("Ring 1").look.size.x() / 2, 0, 0);
    EXPECT_TRUE(is_at(place("Ring 1") * edge, place("Ring 2") * -edge));
    EXPECT_EQ(object("Ring B 3").parent.object, object("Ring B").id);
}

TEST_F(Canvases, JoinedPlanesKeepTheirStrokesWhereTheyWere) {
    run(R"({"op": "add_assembly", "kind": "ring", "name": "Tower", "position": [4, 0, 0]},
           {"op": "draw_stroke", "canvas": "Tower 1", "points": [[-0.9, -0.5], [0.9, 0.7]]},
           {"op": "add_brush_texture", "canvas": "Tower 2", "path": "dots.png"},
           {"op": "draw_stroke", "canvas": "Tower 2", "points": [[0, 0], [0, 3]],
            "brush": {"medium": "textured", "texture": 1, "taper": 0}})");
    const std::vector<Vec3> first = line("Tower 1");
    const Report report = run(R"({"op": "join_canvases", "canvases": ["Tower"]})");
    EXPECT_EQ(document.scene().objects().size(), 1);
    EXPECT_EQ(canvas("Tower").drawing.layers.size(), 1);
    EXPECT_TRUE(is_at(line("Tower", 0).front(), first.front()));
    EXPECT_TRUE(is_at(line("Tower", 0).back(), first.back()));
    EXPECT_TRUE(is_at(line("Tower", 1).front(), {5, 0, 0}));
    EXPECT_TRUE(is_at(line("Tower", 1).back(), {5, 1, 0}, 0.005F));
    EXPECT_EQ(strokes("Tower")[1].head.style.texture, 1);
    EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("1 of the strokes on 'Tower 2' reached beyond")));

    document.undo();
    run(R"({"op": "draw_stroke", "canvas": "Tower 3", "points": [[0, 0], [1, 0], [0, 1]], "filled": true})");
    EXPECT_THAT(refusal(R"({"op": "join_canvases", "canvases": "Tower"})"), HasSubstr("'Tower 3' has a filled area"));
}

TEST_F(Canvases, GroupingMovesNothingAndTheGroupActsAsOne) {
    run(R"({"op": "add_canvas", "name": "A", "position": [1, 0, 0], "normal": [1, 1, 0]},
           {"op": "add_assembly", "kind": "stack", "count": 2, "position": [3, 2, 0], "normal": [0, 1, 1]},
           {"op": "add_canvas", "name": "Other"})");
    const Affine a = place("A");
    const Affine inner = place("Stack 2");
    run(R"({"op": "group_canvases", "objects": ["A", "Stack", "Stack 1"], "name": "G"})");
    EXPECT_TRUE(place("A").isApprox(a) && place("Stack 2").isApprox(inner));
    EXPECT_TRUE(is_at(place("G").translation(), {2, 1, 0}));
    EXPECT_EQ(object("Stack 1").parent.object, object("Stack").id);

    run(R"({"op": "set_property", "object": "G", "path": "visible", "value": false})");
    EXPECT_EQ(evaluate(document.scene()).canvases.size(), 1);
    document.undo();
    run(R"({"op": "delete", "object": "G"})");
    EXPECT_EQ(document.scene().objects().size(), 1);
    document.undo();
    run(R"({"op": "delete", "object": ["Stack", "Other", "Stack 1"]})");
    EXPECT_EQ(document.scene().objects().size(), 2);
    document.undo();

    run(R"({"op": "set_property", "object": "G", "path": "transform.translation", "value": [2, 1, 5]})");
    EXPECT_THAT(run(R"({"op": "ungroup_canvases", "group": "G"})").warnings, IsEmpty());
    EXPECT_EQ(document.scene().find("G"), nullptr);
    EXPECT_TRUE(place("A").isApprox(Eigen::Translation3f(0, 0, 5) * a));
}

TEST_F(Canvases, ADuplicateSharesItsStrokesUntilOneIsChanged) {
    run(R"({"op": "add_assembly", "kind": "axial", "count": 2, "name": "Tree"},
           {"op": "draw_stroke", "canvas": "Tree 1", "points": [[0, 0], [0, 1]]},
           {"op": "duplicate_canvas", "object": "Tree", "name": "Oak", "offset": [2, 0, 0]})");
    const std::string copy = "Oak 1";
    EXPECT_EQ(object(copy).parent.object, object("Oak").id);
    EXPECT_TRUE(is_at(line(copy).back(), {2, 1, 0}));
    EXPECT_EQ(canvas(copy).drawing.layers[0].cels[0].strokes, canvas("Tree 1").drawing.layers[0].cels[0].strokes);
    run(R"({"op": "delete_strokes", "canvas": "Tree 1", "strokes": [1]})");
    EXPECT_THAT(ids(copy), ElementsAre(1));

    run(R"({"op": "duplicate_canvas", "object": "Tree"}, {"op": "duplicate_canvas", "object": "Tree B"},
           {"op": "duplicate_canvas", "object": "Tree", "name": "Elm 1"}, {"op": "duplicate_canvas", "object": "Oak 1"})");
    EXPECT_EQ(object("Tree C 2").parent.object, object("Tree C").id);
    EXPECT_EQ(object("Elm 1.2").parent.object, object("Elm 1").id);
    EXPECT_EQ(object("Oak 3").parent.object, object("Oak").id);
}

TEST_F(Canvases, ASavedAssemblyComesIntoAnotherSceneAndReplaysAfterItsStrokes) {
    run(R"({"op": "add_canvas", "name": "Unrelated"},
           {"op": "add_assembly", "kind": "stack", "count": 2, "name": "Hedge", "position": [9, 9, 9]},
           {"op": "draw_stroke", "canvas": "Hedge 2", "points": [[0, 0], [0, 1]]},
           {"op": "save_assembly", "object": "Hedge", "path": "hedge.toile"},
           {"op": "save_assembly", "object": "Hedge", "path": "bare.TOILE", "with_strokes": false})");
    document.reset({});
    run(R"({"op": "add_canvas"}, {"op": "draw_stroke", "points": [[0, 0], [1, 0]]},
           {"op": "load_assembly", "path": "hedge.toile", "position": [1, 0, 0]})");
    EXPECT_EQ(document.scene().objects().size(), 4);
    EXPECT_TRUE(is_at(line("Hedge 2").back(), {1, 1, -0.5F}));
    EXPECT_GE(strokes("Hedge 2")[0].head.started, strokes()[0].points.back().time);
    EXPECT_GT(strokes("Hedge 2")[0].head.started, 0);

    document.reset({});
    run(R"({"op": "load_assembly", "path": "bare.TOILE"})");
    EXPECT_THAT(ids("Hedge 2"), IsEmpty());
}

TEST_F(Canvases, OneOnAJointStaysPutAndThenTurnsWithIt) {
    add_limbs();
    run(R"({"op": "add_canvas", "name": "Flag", "joint": "l_lower"},
           {"op": "add_canvas", "name": "Sign", "position": [1, 1, 1]},
           {"op": "set_parent", "object": "Sign", "parent": "Limbs", "joint": "l_lower"})");
    const Vec3 knee = place("Flag").translation();
    EXPECT_NEAR(knee.x(), 0.2, 1e-5);
    EXPECT_TRUE(is_at(place("Sign").translation(), {1, 1, 1}));
    run(R"({"op": "turn_joint", "joint": "l_lower", "angles": [0, 0, "90deg"]})");
    EXPECT_TRUE(is_at(place("Sign").translation(), knee + turn(pi / 2, Vec3::UnitZ()) * (Vec3(1, 1, 1) - knee)));
    EXPECT_THAT(refusal(R"({"op": "add_canvas", "joint": "l_lowr"})"), HasSubstr("l_lower"));
}

TEST_F(Canvases, OneOnAHostFollowsItIsMergedWithItAndGoesWithIt) {
    add_limbs();
    const Value made = run(R"({"op": "add_canvas", "on": "Limbs", "name": "Ink"})").data.at("object");
    const Scene with_one = document.scene();
    EXPECT_EQ(run(R"({"op": "add_canvas", "on": "Limbs"})").data.at("object"), made);
    EXPECT_THAT(run(R"({"op": "add_canvas", "on": "Limbs", "name": "Paint"})").warnings,
                ElementsAre(HasSubstr("'Ink'")));
    EXPECT_EQ(document.scene(), with_one);

    run(R"({"op": "draw_stroke", "points": [[0.2, 0.1, 1], [0.2, 0.9, 1]]})");
    const std::vector<Vec3> straight = line("Ink");
    run(R"({"op": "turn_joint", "joint": "l_lower", "angles": [0, 0, "90deg"]})");
    const std::vector<Vec3> bent = line("Ink");
    EXPECT_GT((bent.front() - straight.front()).norm() + (bent.back() - straight.back()).norm(), 0.4);

    EXPECT_THAT(refusal(R"({"op": "duplicate_canvas", "object": "Ink"})"), HasSubstr("lies on 'Limbs'"));
    EXPECT_THAT(refusal(R"({"op": "group_canvases", "objects": ["Ink"]})"), HasSubstr("follows 'Limbs'"));
    EXPECT_THAT(refusal(R"({"op": "set_parent", "object": "Ink"})"), HasSubstr("lies on 'Limbs'"));

    run(R"({"op": "export", "file": "both.toile"}, {"op": "import", "file": "both.toile"})");
    EXPECT_EQ(canvas("Ink 2").host, object("Limbs 2").id);
    run(R"({"op": "delete", "object": "Limbs"})");
    EXPECT_EQ(document.scene().find("Ink"), nullptr);
    EXPECT_EQ(line("Ink 2"), bent);
}

TEST_F(Canvases, TheyAreDescribedAndTheirPropertiesSetWithNoCopyOfTheirStrokes) {
    run(R"({"op": "add_canvas"}, {"op": "draw_stroke", "points": [[0, 0], [1, 0], [1, 1], [0, 1]], "filled": true},
           {"op": "add_canvas", "mesh": "cube.obj"})");
    const Value::List listed = run(R"({"op": "info"})").data.at("objects").list();
    EXPECT_EQ(listed[0].at("strokes"), Value(1));
    EXPECT_EQ(listed[0].at("vertices"), Value(4));
    EXPECT_EQ(listed[0].at("triangles"), Value(2));
    EXPECT_EQ(listed[1].at("facets"), Value(12));

    const sketch::StrokeList before = canvas().drawing.layers[0].cels[0].strokes;
    run(R"({"op": "set_property", "object": "Canvas", "path": "look.opacity", "value": 0.5})");
    EXPECT_EQ(canvas().drawing.layers[0].cels[0].strokes, before);
    EXPECT_EQ(run(R"({"op": "get_property", "object": "Canvas", "path": "look.opacity"})").data.at("value"),
              Value(0.5));
    EXPECT_THAT(refusal(R"({"op": "get_property", "object": "Canvas", "path": "drawing"})"), HasSubstr("binary"));
}

TEST_F(Canvases, StrokesOnABodyAndOnItsShoesKeepToThemAtAnotherSize) {
    run(R"({"op": "add_body", "name": "Ana", "set": {"stature": "160cm"}}, {"op": "dress", "garment": "shoes"},
           {"op": "add_canvas", "on": "Ana", "name": "Skin"},
           {"op": "draw_stroke", "canvas": "Skin", "points": [[0, 3, 0]]})");
    run(R"({"op": "add_canvas", "on": "shoes", "name": "Leather"},
           {"op": "draw_stroke", "canvas": "Leather", "points": [[0.2, 0, 3]]})");
    const auto toes = [&] {
        Box box;
        for (const Drawable& drawable : evaluate(document.scene()).drawables) {
            if (drawable.object == object("shoes").id) {
                box.extend(bounds(drawable.world_positions()));
            }
        }
        return box.max().z();
    };
    const float before = toes();
    EXPECT_NEAR(line("Skin")[0].y(), 1.6, 0.005);
    run(R"({"op": "set_body", "set": {"stature": "190cm"}})");
    document.reset(decode_scene(encode_scene(document.scene())));
    EXPECT_NEAR(line("Skin")[0].y(), 1.9, 0.005);
    EXPECT_GT(toes(), before + 0.01);
    EXPECT_NEAR(line("Leather")[0].z(), toes(), 0.003);

    // Widths are stored for the smaller body, and given for the one that is seen.
    run(R"({"op": "draw_stroke", "canvas": "Skin", "points": [[0.1, 0.8, 1]], "brush": {"width": "2cm"}})");
    const float stored = strokes("Skin")[1].points[0].width;
    EXPECT_NEAR(stored, 0.02 * 160 / 190, 0.002);
    run(R"({"op": "restyle_strokes", "canvas": "Skin", "strokes": [2], "width": "4cm"})");
    EXPECT_NEAR(strokes("Skin")[1].points[0].width, 2 * stored, 1e-6);
    const Value clip = run(R"({"op": "copy_strokes", "canvas": "Skin", "strokes": [2]})").data.at("clip");
    run(R"({"op": "add_canvas"}, {"op": "paste_strokes", "canvas": "Canvas", "clip": )" + to_json(clip) + "}");
    EXPECT_NEAR(strokes()[0].points[0].width, 0.04, 1e-6);
}

TEST_F(Canvases, RepeatedDrawingsKeepTheirRhythmAndStopAtTheLastFrame) {
    run(R"({"op": "add_canvas"}, {"op": "draw_stroke", "points": [[0, 0], [1, 0]]})");
    EXPECT_THAT(refusal(R"({"op": "repeat_cels"})"), HasSubstr("not animated"));
    run(R"({"op": "set_cel", "frame": 2, "hold": 1}, {"op": "add_cel", "frame": 4, "hold": 3},
           {"op": "repeat_cels", "until": 15})");
    std::vector<std::array<int, 3>> found;
    for (const sketch::Cel& cel : document.scene().all<CanvasPart>().at(0)->as<CanvasPart>()->drawing.layers[0].cels) {
        found.push_back({cel.frame, cel.hold, static_cast<int>(cel.strokes.size())});
    }
    const decltype(found) expected{{2, 1, 1}, {4, 3, 0}, {7, 1, 1}, {9, 3, 0}, {12, 1, 1}, {14, 2, 0}};
    EXPECT_EQ(found, expected);
    EXPECT_THAT(refusal(R"({"op": "repeat_cels", "until": 15})"), HasSubstr("already"));
    EXPECT_THAT(refusal(R"({"op": "repeat_cels", "until": 1000000})"), HasSubstr("at most"));
}

TEST_F(Canvases, WhatIsMadeAtTheEndsOfTheRangesOpensAgain) {
    run(R"({"op": "add_canvas", "look": {"fade": {"full": "180deg"}}}, {"op": "add_cel", "frame": 1000000, "hold": 1},
           {"op": "add_assembly", "kind": "ring", "count": 100, "radius": "1mm"})");
    EXPECT_THAT(refusal(R"({"op": "add_cel"})"), HasSubstr("at the latest"));
    EXPECT_THAT(refusal(R"({"op": "draw_stroke", "time": 1e5, "points": [[0, 0]]})"), HasSubstr("at the latest"));
    EXPECT_TRUE(scene_to_value(decode_scene(encode_scene(document.scene()))) == scene_to_value(document.scene()));
}

TEST_F(Canvases, EachScriptOfTheManualRunsWithNoWarning) {
    const std::string page = read_file(TOILE_SOURCE "/docs/sketch-scripts.md");
    const std::string fence = "```json\n";
    int scripts = 0;
    for (std::size_t at = page.find(fence); at != std::string::npos; at = page.find(fence, at), ++scripts) {
        at += fence.size();
        document.reset({});
        for (const Call& call : read_script(parse_json(page.substr(at, page.find("```", at) - at)))) {
            EXPECT_THAT(document.apply(call).warnings, IsEmpty());
        }
        for (const Object* each : document.scene().all<CanvasPart>()) {
            EXPECT_GT(each->as<CanvasPart>()->drawing.stroke_count(), 0) << each->name;
        }
    }
    EXPECT_EQ(scripts, 3);
}

}  // namespace
}  // namespace toile::testing
