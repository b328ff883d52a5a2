#include "examples.h"
#include "toile/io/toile_file.h"
#include "toile/scene/solve.h"

namespace toile::testing {
namespace {

/// Parameters that work, and parameters that fail as late as they can. A new operation needs a line here.
struct Example {
    std::string good;
    std::string bad;
};

const std::map<std::string, Example, std::less<>> examples{
    {"add_body", {R"("from": "people.csv", "row": 2, "set": {"muscle": 0.4})", R"("from": "people.csv", "row": 3)"}},
    {"set_body", {R"("unset": ["hip"], "set": {"waist": "80cm"})", R"("unset": ["hip"], "set": {"stature": "17cm"})"}},
    {"measure", {R"("body": "Ben")", R"("body": "walk")"}},
    {"add_tape",
     {R"("kind": "straight", "points": [{"face": 5}, {"face": 5000}])",
      R"("kind": "height", "points": [{"face": 99999999}])"}},
    {"crowd",
     {R"("count": 2, "seed": 3, "folder": "new/crowd", "add": true)",
      R"("count": 2, "folder": "new/crowd", "only": "garment")"}},
    {"turn_joint",
     {R"("joint": "l_knee", "angles": [1, 0, 0], "time": 1)", R"("joint": "l_kne", "angles": [1, 0, 0])"}},
    {"reset_pose", {R"("joint": "r_elbow")", R"("joint": "r_elbo")"}},
    {"add_motion", {R"("file": "stick.bvh", "body": "Ben")", R"("file": "people.csv")"}},
    {"walk", {R"("body": "Ben", "distance": "10ft")", R"("distance": -1)"}},
    {"play", {R"("motion": "stick")", R"("motion": "Ana")"}},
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
    {"sample", {R"("name": "walk")", R"("name": "wlak")"}},
    {"render",
     {R"("file": "f##.png", "size": "32x32", "frames": "0-1", "tapes": ["all"])",
      R"("file": "f.png", "eye": [0, 1, 0], "target": [0, 1, 0])"}}};

class EveryOperation : public DocumentTest, public ::testing::WithParamInterface<std::string> {
protected:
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
