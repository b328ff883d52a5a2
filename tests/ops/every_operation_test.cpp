#include "examples.h"
#include "scanned.h"
#include "sketch_examples.h"
#include "support/animation_examples.h"
#include "support/limb.h"
#include "support/photo_booth.h"
#include "support/raw_scans.h"
#include "toile/garment/step_kinds.h"
#include "toile/io/toile_file.h"
#include "toile/scene/character_part.h"
#include "toile/scene/solve.h"
#include "toile/skin/skeleton_edits.h"

namespace toile::testing {
namespace {

/// A new operation needs a line here.
const std::map<std::string, Example, std::less<>> examples{
    {"add_body", {R"("from": "people.csv", "row": 2, "set": {"muscle": 0.4})", R"("from": "people.csv", "row": 3)"}},
    {"set_body", {R"("unset": ["hip"], "set": {"waist": "80cm"})", R"("unset": ["hip"], "set": {"stature": "17cm"})"}},
    {"freeze_body", {R"("body": "Ben")", R"("body": "Limbs")"}},
    {"drop_likeness", {R"("body": "Ben")", R"("body": "Ana")"}},
    {"scale_segments", {R"("segments": {"l_lower": {"length": 1.2}})", R"("set": {"stature": "2m"})"}},
    {"measure", {R"("body": "Ben")", R"("body": "walk")"}},
    {"add_tape",
     {R"("kind": "straight", "points": [{"face": 5}, {"face": 5000}])",
      R"("kind": "height", "points": [{"face": 99999999}])"}},
    {"crowd",
     {R"("count": 2, "seed": 3, "folder": "new/crowd", "add": true)",
      R"("count": 2, "folder": "new/crowd", "only": "garment")"}},
    {"read_table", {R"("from": "people.csv")", R"("from": "people.csv", "heights": ["176cm"])"}},
    {"fit_scan", {R"("scan": "Scan", "sex": "female", "clothed": false, "hide_scan": true)", R"("scan": "Ana")"}},
    {"bind_scan", {R"("scan": "Scan", "hide_body": true)", R"("scan": "Scan", "body": "Ana")"}},
    {"error_map", {R"("body": "Fitted", "scale": "3mm")", R"("body": "Ana")"}},
    {"add_photographs", {R"("files": ["side.png", "front.png"])", R"("files": ["front.png", "people.csv"])"}},
    {"fit_photos",
     {R"("photos": [{"file": "front.png", "view": "front"}, {"file": "side.png", "view": "side"}],
         "stature": "165cm", "sex": "female", "textures": false)",
      R"("photos": [{"file": "front.png", "view": "front"}, {"file": "front.png", "view": "side"}], "stature": 1.65)"}},
    {"add_crowd",
     {R"("count": 3, "from": "people.csv", "motions": ["stick.bvh"], "seconds": "2s")",
      R"("count": 3, "motions": ["people.csv"])"}},
    {"learn_template",
     {R"("values": {"Ana": {"heroic": 0}, "Ben": {"heroic": 1}}, "out": "a.template", "plots": ["a.svg"])",
      R"("values": {"Ana": {"heroic": 0}}, "out": "a.template")"}},
    {"turn_joint",
     {R"("joint": "l_knee", "angles": [1, 0, 0], "time": 1)", R"("joint": "l_kne", "angles": [1, 0, 0])"}},
    {"reset_pose", {R"("joint": "r_elbow")", R"("joint": "r_elbo")"}},
    {"set_skin_method", {R"("method": "dqs")", R"("method": "dual")"}},
    {"paint_weights",
     {R"("joint": "l_knee", "points": [[0.1, 0.8, 0.1]], "radius": "15cm", "mirror": true, "time": 0)",
      R"("joint": "l_kne", "points": [[0.1, 0.8, 0.1]])"}},
    {"paint_dual_mask",
     {R"("mode": "set", "value": 0, "points": [[0.1, 0.8, 0.1]], "radius": 0.2)",
      R"("points": [[0.1, 0.8, 0.1]], "pressures": [1, 1])"}},
    {"smooth_weights", {R"("joint": "l_elbow", "steps": 1)", R"("joint": "elbow")"}},
    {"mirror_weights", {R"("object": "Limbs", "from": "right")", R"("object": "Tape")"}},
    {"normalise_weights", {R"("limit": 4)", R"("limit": 9)"}},
    {"lock_weights", {R"("joint": "l_knee")", R"("joint": "knee")"}},
    {"drag_skin",
     {R"("object": "Limbs", "vertex": 320, "to": [1, 0, 0], "radius": 0.1)", R"("vertex": 999999, "to": [0, 0, 0])"}},
    {"set_morph", {R"("object": "Limbs", "name": "lift")", R"("object": "Limbs", "name": "lfit")"}},
    {"add_joint", {R"("parent": "l_lower", "at": [0.2, 1, 0], "mirror": true)", R"("object": "Ana", "at": [0, 0, 0])"}},
    {"move_joint",
     {R"("joint": "l_lower", "to": [0.2, 0.4, 0], "mirror": true)", R"("joint": "low", "to": [0, 0, 0])"}},
    {"remove_joint", {R"("joint": "l_lower", "mirror": true)", R"("joint": "low")"}},
    {"rename_joint", {R"("joint": "l_lower", "name": "Knie ü")", R"("joint": "l_lower", "name": "r_lower")"}},
    {"mirror_skeleton", {R"("from": "right")", R"("from": "top")"}},
    {"make_character", {R"("object": "Ana")", R"("object": "Limbs")"}},
    {"rig", {R"("object": "Limbs", "skeleton": "stick.bvh")", R"("object": "Ana", "as": "creature")"}},
    {"bind_skin", {R"("object": "Ben", "method": "distance")", R"("method": "hot")"}},
    {"transfer_weights", {R"("object": "Ben", "from": "Ana")", R"("object": "Limbs", "from": "Ana")"}},
    {"sculpt_fix",
     {R"("points": [[0, 1, 0], [0, 1.02, 0]], "radius": "1m", "time": 0.6, "mirror": true)",
      R"("object": "Ben", "points": [[0, 1, 0], [0, 1, 0.1]], "radius": "30cm")"}},
    {"solve_fixes", {R"("joints": ["l_elbow"])", R"("joints": ["l_eyebrow_joint"])"}},
    {"remove_fix", {R"("region": "l_knee", "number": 2)", R"("region": "l_knee", "number": 99)"}},
    {"pose_as_fix", {R"("region": "l_knee", "number": 2)", R"("region": "l_kne")"}},
    {"list_fixes", {R"("object": "Ben")", R"("object": "walk")"}},
    {"skin_volume", {"", R"("object": "Tape")"}},
    {"learn_skin",
     {R"("objects": ["Ana"], "times": [0.3, 0.6, 0.9], "limit": 2)", R"("objects": ["Ana"], "times": [0.3, 0.6])"}},
    {"blend_examples", {R"("objects": ["Ben"], "poses": "estimate")", R"("objects": ["Ben"], "times": [500])"}},
    {"add_motion", {R"("file": "stick.bvh", "body": "Ben")", R"("file": "people.csv")"}},
    {"walk", {R"("body": "Ben", "distance": "10ft")", R"("distance": -1)"}},
    {"play", {R"("motion": "stick")", R"("motion": "Ana")"}},
    {"add_sheet", {R"("width": "30cm", "spacing": 0.1, "fabric": "silk")", R"("width": 90, "spacing": "1mm")"}},
    {"make_cloth", {R"("object": "Limbs", "name": "Sleeves")", R"("object": "Tape")"}},
    {"set_cloth", {R"("fabric": "denim", "set": {"friction": 0.2})", R"("fabric": "denim", "set": {"density": 0})"}},
    {"set_cloth_world", {R"("wind": [2, 0, 0], "ignored": ["Ben"])", R"("wind": [2, 0, 0], "gusts": 7)"}},
    {"pin_cloth", {R"("near": [[0, 3, 0]], "to": "Ana", "joint": "l_elbow")", R"("box": [7, 7, 7, 8, 8, 8])"}},
    {"unpin_cloth", {R"("vertices": [0])", R"("vertices": [9])"}},
    {"sew_cloth", {R"("vertices": [1], "other_vertices": [7])", R"("vertices": [1], "other_vertices": [1])"}},
    {"add_elastic", {R"("along": [[-1, 3, 0], [1, 3, 0]])", R"("vertices": [4])"}},
    {"remove_seam", {R"("number": 1)", R"("number": 2)"}},
    {"remove_elastic", {R"("number": 1)", R"("number": 2)"}},
    {"bake_cloth", {R"("last": 2)", R"("from": 2, "last": 3)"}},
    {"clear_bake", {"", R"("cloth": "Sheet")"}},
    {"shape_cloth", {R"("time": 0.04)", R"("shapes": [{"positions": [[0, 0, 0]]}])"}},
    {"reset_cloth", {R"("cloth": "Sheet")", R"("cloth": "Ana")"}},
    {"cloth_report", {R"("time": 0)", R"("time": -1)"}},
    {"dress",
     {R"("garment": "skirt", "spacing": "6cm", "fabric": "denim", "more": [{"garment": "shoes"}])",
      R"("garment": "shoes", "more": [{"garment": "skirt", "options": {"length": 7}}])"}},
    {"add_garment", {R"("garment": "tshirt", "body": 0)", R"("garment": "shoes", "body": 0)"}},
    {"set_garment", {R"("body": "Ben", "colour": [1, 0, 0])", R"("colour": [1, 0, 0], "options": {"heel": 1})"}},
    {"print_pattern",
     {R"("file": "a.pdf", "paper": "a4", "hem_allowance": "4cm")", R"("file": "a.pdf", "size": "XL")"}},
    {"cutting_layout", {R"("file": "a.svg", "fabric_width": "54in")", R"("file": "a.svg", "fabric_width": "20cm")"}},
    {"edit_pattern",
     {R"("steps": [{"op": "add_piece", "width": 1, "height": 1}, {"op": "mirror_piece", "piece": "piece"}])",
      R"("steps": [{"op": "add_piece", "width": 1, "height": 1}, {"op": "unfold_piece", "piece": "piece"}])"}},
    {"set_tracing", {R"("at": [0.1, 0.2], "width": "80cm")", R"("width": 2, "file": "people.csv")"}},
    {"describe_pattern", {"", R"("garment": "Ana")"}},
    {"pattern_steps", {"", R"("garment": "Ana")"}},
    {"remove_step", {R"("step": 2)", R"("step": 1)"}},
    {"sew_garment", {R"("garment": "skirt")", R"("garment": "Ana")"}},
    {"fit_report", {R"("file": "fit.csv")", R"("file": "missing/fit.csv")"}},
    {"size_run", {R"("from": "people.csv")", R"("body": "Ben", "percentiles": [5])"}},
    {"import_scan", {R"("file": "scan.xyz", "up": "y")", R"("file": "scan.xyz", "landmarks": "people.csv")"}},
    {"set_scan", {R"("units": "m", "show": "parts")", R"("up": "y", "facing": "-y")"}},
    {"set_landmark", {R"("name": "Rt. Acromion", "at": [-0.2, 1.3, 0])", R"("name": "sellion")"}},
    {"read_landmarks", {R"("file": "marks.txt")", R"("file": "scan.xyz")"}},
    {"mark_scan",
     {R"("points": [[0, 1.2, 0.1]], "mark": "discard")",
      R"("points": [[0, 1, 0]], "radius": "5m", "mark": "discard")"}},
    {"rename", {R"("object": "Ana", "name": "Añá \"2\"")", R"("object": "Ana", "name": "Ben")"}},
    {"delete", {R"("object": "Ana")", R"("object": 99)"}},
    {"set_parent", {R"("object": "Ben", "parent": "Ana", "joint": "l_elbow")", R"("object": "Ana", "parent": "Tape")"}},
    {"set_property",
     {R"("object": "Ana", "path": "spec.sliders.muscle", "value": 0.5)",
      R"("object": "Ana", "path": "spec.sliders.wings", "value": 0.5)"}},
    {"get_property", {R"("path": "frame_rate")", R"("object": "stick", "path": "source")"}},
    {"solve", {"", R"("hard": true)"}},
    {"info", {"", R"("long": true)"}},
    {"import", {R"("file": "stick.bvh")", R"("file": "missing.toile")"}},
    {"export", {R"("file": "out.GLB")", R"("file": "out.obj", "only": "Tape")"}},
    {"sample", {R"("name": "fitting", "rough": true)", R"("name": "wlak")"}},
    {"render",
     {R"("file": "f##.png", "size": "32x32", "frames": "0-1", "tapes": ["all"])",
      R"("file": "f.png", "eye": [0, 1, 0], "target": [0, 1, 0])"}}};

class EveryOperation : public DocumentTest, public ::testing::WithParamInterface<std::string> {
protected:
    /// Adds "Limbs", a character with uneven sides, a morph and a bent joint.
    EveryOperation() {
        auto limbs = std::make_shared<CharacterPart>();
        limbs->figure = testing::limbs({0.2F, -0.2F});
        limbs->pose["l_lower"] = turn(1, Vec3::UnitZ());
        move_joint(limbs->figure, 3, {-0.2F, 0.45F, 0});
        Surface& skin = limbs->figure.surfaces[0];
        skin.morphs = std::make_shared<const Morphs>(Morphs{{"lift", {0}, {Vec3::UnitY()}}});
        Weights weights = *skin.weights;
        weights[0] = weights.back();
        skin.weights = std::make_shared<const Weights>(weights);
        Scene scene;
        scene.add({.name = "Limbs", .part = limbs});
        write_file("limbs.toile", encode_scene(scene));
        run(R"({"op": "import", "file": "limbs.toile"})");
        if (GetParam() == "fit_scan" || GetParam() == "bind_scan" || GetParam() == "error_map") {
            write_file("scanned.toile", encoded_scan_and_body());
            run(R"({"op": "import", "file": "scanned.toile"})");
        }
        if (std::ranges::count(std::array{"import_scan", "set_scan", "set_landmark", "read_landmarks", "mark_scan"},
                               GetParam()) > 0) {
            write_file("scan.xyz", person(Sex::female).sampled(3000, 0).as_xyz());
            write_file("marks.txt", "Sellion 0 1.5 0.1\n");
            if (GetParam() != "import_scan") {
                run(R"({"op": "import_scan", "file": "scan.xyz", "up": "y", "facing": "z"})");
            }
        }
        if (GetParam() == "fit_photos" || GetParam() == "add_photographs") {
            Booth booth(0);
            booth.tripod.columns = booth.tripod.rows = 300;
            write_file("front.png", encode_png(picture_of(booth.photograph(0))));
            write_file("side.png", encode_png(picture_of(booth.photograph(pi / 2))));
        }
        if (const std::string& name = GetParam(); name.find("cloth") != std::string::npos ||
                                                  name.ends_with("elastic") || name.ends_with("seam") ||
                                                  name.ends_with("bake")) {
            for (const char* step : {R"({"op": "add_sheet", "width": 0.2, "spacing": 0.1, "at": [0, 3, 0]})",
                                     R"({"op": "pin_cloth", "vertices": [0, 2]})",
                                     R"({"op": "sew_cloth", "vertices": [6], "other_vertices": [8]})",
                                     R"({"op": "add_elastic", "vertices": [0, 3, 6]})",
                                     R"({"op": "set_cloth_world", "placed_at": 0, "ignored": ["Ana", "Ben"]})",
                                     R"({"op": "bake_cloth", "last": 1})"}) {
                run(step);
            }
        }
        if (GetParam() == "set_garment" || GetParam() == "fit_report" || GetParam() == "size_run") {
            run(R"({"op": "dress", "garment": "shoes"})");
        }
        if (GetParam() == "print_pattern" || GetParam() == "cutting_layout") {
            run(R"({"op": "add_garment", "garment": "tshirt", "body": 0})");
        }
        if (GetParam() == "sew_garment") {
            run(R"({"op": "dress", "garment": "skirt", "spacing": "7cm"})");
            run(R"({"op": "set_garment", "options": {"length": "40%"}})");
        }
        if (std::ranges::count(
                std::array{"edit_pattern", "describe_pattern", "pattern_steps", "remove_step", "set_tracing"},
                GetParam()) > 0) {
            run(R"({"op": "add_garment", "body": 0})");
            run(R"({"op": "add_piece", "name": "square", "width": 1, "height": 1})");
            run(R"({"op": "add_notch", "piece": "square", "edge": "top"})");
        }
        if (GetParam() == "drop_likeness") {
            run(R"({"op": "freeze_body", "body": "Ben"})");
        }
    }

    static Call example(std::string Example::* which) {
        return {GetParam(), parse_json("{" + examples.at(GetParam()).*which + "}")};
    }
};

TEST_P(EveryOperation, UndoAndRedoRestoreTheSceneExactly) {
    const Scene before = document.scene();
    const std::uint64_t revision = document.revision();
    document.apply(example(&Example::good));
    const Scene after = document.scene();
    if (!operation_named(GetParam()).edits) {
        EXPECT_EQ(after, before);
        EXPECT_EQ(document.revision(), revision);
        return;
    }
    EXPECT_NE(scene_to_value(after), scene_to_value(before));
    EXPECT_EQ(document.undo_name(), operation_named(GetParam()).title);
    document.undo();
    EXPECT_EQ(document.scene(), before);
    document.redo();
    EXPECT_EQ(document.scene(), after);
}

TEST_P(EveryOperation, FailingOrBeingCancelledChangesNothing) {
    const Scene before = document.scene();
    const std::uint64_t revision = document.revision();
    const auto files = files_in_folder();
    const std::string error = error_of([&] { document.apply(example(&Example::bad)); });
    EXPECT_NE(error, "");
    EXPECT_EQ(error.find('\n'), std::string::npos);

    Context context;
    context.progress.cancel();
    EXPECT_THROW(std::ignore = perform(before, example(&Example::good), context), Cancelled);

    EXPECT_EQ(document.scene(), before);
    EXPECT_EQ(document.revision(), revision);
    EXPECT_EQ(files_in_folder(), files);
}

TEST_P(EveryOperation, TheSavedFileAndTheRecordedScriptGiveTheSameScene) {
    document.apply(example(&Example::good));
    const Value scene = scene_to_value(document.scene());

    const Scene opened = decode_scene(encode_scene(document.scene()));
    EXPECT_TRUE(scene_to_value(opened) == scene);
    EXPECT_FALSE(any_stale(opened));

    Context context;
    const auto script = read_script(parse_json(to_json(write_script(document.script()))));
    EXPECT_TRUE(scene_to_value(run_script({}, script, context).scene) == scene);
}

std::vector<std::string> operation_names() {
    std::vector<std::string> names;
    for (const Operation& operation : operations()) {
        names.emplace_back(operation.name);
    }
    // The steps of a pattern need no people. pattern_operations_test.cpp puts them to the same tests, in one scene.
    for (const std::string_view step : StepKinds::map([]<class Kind>() { return Kind::info.name; })) {
        std::erase(names, step);
    }
    // Nor do those on canvases, which canvas_test.cpp puts to them, or those that tests/animation does.
    std::erase_if(names, [](const std::string& name) {
        return sketch_examples.contains(name) || animation_examples.contains(name);
    });
    return names;
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryOperation, ::testing::ValuesIn(operation_names()),
                         [](const auto& named) { return named.param; });

TEST(Reference, EveryParameterIsExplained) {
    for (const Operation& operation : operations()) {
        for (const FieldDescription& field : operation.describe()) {
            EXPECT_FALSE(field.info.help.empty()) << operation.name << " " << field.info.name;
        }
    }
}

TEST(Reference, ThePageInTheManualIsCurrent) {
    EXPECT_EQ(read_file(TOILE_SOURCE "/docs/operations.md"), operations_reference())
        << "run: toile operations > docs/operations.md";
}

}  // namespace
}  // namespace toile::testing
