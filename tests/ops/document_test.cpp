#include <zip.h>

#include "examples.h"
#include "toile/io/toile_file.h"
#include "toile/ops/job.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/solve.h"

namespace toile::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Call set_waist(double metres) {
    return {"set_body", Value::Record{{"set", Value::Record{{"waist", metres}}}}};
}

double waist_of(const Scene& scene) {
    return solved_body(*scene.find("Ana")).readings.at("waist").value;
}

TEST_F(DocumentTest, AGestureIsOneNamedStepAndItsScriptGivesTheSameScene) {
    const Scene before = document.scene();
    for (const double waist : {0.70, 0.75, 0.80}) {
        document.preview(set_waist(waist));
        EXPECT_NEAR(waist_of(document.scene()), waist, 0.003);
    }
    EXPECT_THROW(document.preview(set_waist(9)), Error);
    document.commit_draft("Drag waist");
    EXPECT_EQ(document.undo_name(), "Drag waist");

    Context context;
    EXPECT_TRUE(scene_to_value(run_script({}, document.script(), context).scene) == scene_to_value(document.scene()));
    document.undo();
    EXPECT_EQ(document.scene(), before);
}

TEST_F(DocumentTest, ACancelledGestureAndAnEditThatChangesNothingLeaveNoStep) {
    const Scene before = document.scene();
    document.mark_saved();
    document.preview(set_waist(0.8));
    document.cancel_draft();
    run(R"({"op": "set_body", "set": {"stature": "165cm"}})");
    run(R"({"op": "rename", "object": "Ana", "name": "Ana"})");
    EXPECT_EQ(document.scene(), before);
    EXPECT_FALSE(document.modified());
}

TEST_F(DocumentTest, UndoingBackToWhatWasSavedIsUnmodified) {
    document.mark_saved();
    document.apply(set_waist(0.8));
    EXPECT_TRUE(document.modified());
    document.undo();
    EXPECT_FALSE(document.modified());
    document.undo();
    document.apply(set_waist(0.7));
    EXPECT_TRUE(document.modified());
    EXPECT_FALSE(document.can_redo());
}

TEST_F(DocumentTest, TheHistoryCountsSharedMemoryOnceAndForgetsItsOldestSteps) {
    const std::size_t skin_bytes = sizeof(Vec3) * solved_body(object("Ana")).figure.surfaces[0].mesh.positions.size();
    const std::size_t before = document.history_bytes();
    run(R"({"op": "turn_joint", "joint": "l_knee", "angles": [1, 0, 0]})");
    EXPECT_LT(document.history_bytes() - before, 2000);
    document.apply(set_waist(0.8));
    const std::size_t shape_bytes = document.history_bytes() - before;
    EXPECT_GT(shape_bytes, skin_bytes);

    const std::size_t cap = Document(document.scene()).history_bytes() + shape_bytes * 7 / 2;
    Document small(document.scene(), cap);
    for (int step = 0; step < 10; ++step) {
        small.apply(set_waist(0.7 + 0.005 * step));
        EXPECT_LE(small.history_bytes(), cap);
    }
    EXPECT_EQ(small.script().size(), 10);
    int steps = 0;
    for (; small.can_undo(); ++steps) {
        small.undo();
    }
    EXPECT_EQ(steps, 3);
}

TEST_F(DocumentTest, AJobRefreshesWhatIsStaleWithNoUndoStep) {
    document.apply(set_waist(0.85), "Waist", Solve::later);
    const std::uint64_t revision = document.revision();
    ASSERT_TRUE(any_stale(document.scene()));
    std::promise<void> told;
    const Job job(document.scene(), {"solve"}, [&] { told.set_value(); });
    told.get_future().wait();
    EXPECT_TRUE(job.done());
    document.finish(job);
    EXPECT_NEAR(waist_of(document.scene()), 0.85, 0.003);
    EXPECT_EQ(document.revision(), revision);
}

TEST_F(DocumentTest, AJobsResultIsDroppedIfItsInputsChangedMeanwhile) {
    document.apply(set_waist(0.85), {}, Solve::later);
    const Job job(document.scene(), {"solve"});
    document.apply(set_waist(0.65), {}, Solve::later);
    const Scene before = document.scene();
    document.finish(job);
    EXPECT_EQ(document.scene(), before);
}

TEST_F(DocumentTest, AnEditMadeWhileAJobRanIsNotLost) {
    const Job job(document.scene(), call_of(R"({"op": "add_motion", "file": "stick.bvh", "name": "later"})"));
    run(R"({"op": "rename", "object": "Ben", "name": "Benjamin"})");
    document.finish(job);
    EXPECT_NE(document.scene().find("Benjamin"), nullptr);
    EXPECT_NE(document.scene().find("later"), nullptr);
}

TEST_F(DocumentTest, ACancelledJobLeavesNoFile) {
    const auto files = files_in_folder();
    const Job job({}, call_of(R"({"op": "crowd", "count": 50000, "folder": "many"})"));
    while (job.fraction() == 0 && !job.done()) {
        std::this_thread::yield();
    }
    job.cancel();
    EXPECT_THROW(document.finish(job), Cancelled);
    EXPECT_EQ(files_in_folder(), files);
}

TEST_F(DocumentTest, ParentingAndDeletingLeaveAnObjectWhereItStands) {
    const Affine before = world_from_object(document.scene(), object("Ben").id);
    EXPECT_GT(before.translation().x(), 1);
    run(R"({"op": "set_parent", "object": "Ben", "parent": "Ana", "joint": "r_radiocarpal"})");
    EXPECT_TRUE(world_from_object(document.scene(), object("Ben").id).isApprox(before, 1e-4F));
    EXPECT_FALSE(world_from_object(document.scene(), object("Ben").id, 1).isApprox(before, 1e-2F));
    run(R"({"op": "delete", "object": "Ana"})");
    EXPECT_TRUE(world_from_object(document.scene(), object("Ben").id).isApprox(before, 1e-4F));
}

TEST_F(DocumentTest, AJointTurnedDuringAClipStandsAsAskedAtThatTime) {
    run(R"({"op": "turn_joint", "joint": "l_knee", "angles": ["70deg", 0, 0], "time": 1.2})");
    const int knee = solved_body(object("Ana")).figure.skeleton->joint("l_knee");
    const Quat seen = shown_pose(document.scene(), object("Ana"), 1.2)[knee].rotation;
    EXPECT_LT(seen.angularDistance(turn(radians(70), Vec3::UnitX())), 1e-3);
}

TEST_F(DocumentTest, BothSidesReplaceOneAndMeasureListsTheUsersTapes) {
    run(R"({"op": "set_body", "set": {"l_calf": "39cm"}})");
    run(R"({"op": "set_body", "set": {"calf": "36cm", "r_calf": "37cm"}})");
    const Value measured = run(R"({"op": "measure"})").data.at("measurements");
    EXPECT_NEAR(measured.at("l_calf").number(), 0.36, 0.003);
    EXPECT_NEAR(measured.at("r_calf").number(), 0.37, 0.003);
    const Mesh& skin = solved_body(object("Ana")).figure.surfaces[0].mesh;
    EXPECT_NEAR(measured.at("Tape").number(), position_of(skin, {.face = 100}).y(), 1e-4);
}

class ToileFile : public DocumentTest {
protected:
    /// The bytes of the document's file, with a piece of its manifest replaced.
    std::string with_manifest_changed(const std::string& from, const std::string& to) {
        save_scene(document.scene(), "scene.toile");
        zip_t* archive = zip_open("scene.toile", 0, nullptr);
        zip_file_t* entry = zip_fopen(archive, "manifest.json", 0);
        std::string manifest(1U << 22U, '\0');
        manifest.resize(zip_fread(entry, manifest.data(), manifest.size()));
        zip_fclose(entry);
        manifest.replace(manifest.find(from), from.size(), to);
        zip_file_add(archive, "manifest.json", zip_source_buffer(archive, manifest.data(), manifest.size(), 0),
                     ZIP_FL_OVERWRITE);
        EXPECT_EQ(zip_close(archive), 0);
        return read_file("scene.toile");
    }
};

TEST_F(ToileFile, TheSameSceneGivesTheSameBytesWithOrWithoutAnEarlierSave) {
    const std::string earlier = encode_scene(document.scene());
    EXPECT_TRUE(encode_scene(decode_scene(earlier)) == earlier);
    document.apply(set_waist(0.8));
    EXPECT_TRUE(encode_scene(document.scene(), earlier) == encode_scene(document.scene()));
}

TEST_F(ToileFile, OpeningSolvesNothingEvenWhereTheResultIsStale) {
    const double solved_waist = waist_of(document.scene());
    document.apply(set_waist(0.95), {}, Solve::later);
    const Scene opened = decode_scene(encode_scene(document.scene()));
    EXPECT_TRUE(any_stale(opened));
    EXPECT_EQ(waist_of(opened), solved_waist);
}

TEST_F(ToileFile, ANewerFormatIsRefusedByName) {
    const std::string newer =
        with_manifest_changed(R"("version":1,"written_by":"Toile 0)", R"("version":7,"written_by":"Toile 9)");
    EXPECT_THAT(error_of([&] { return decode_scene(newer); }), AllOf(HasSubstr("Toile 9."), HasSubstr("format 7")));
}

TEST_F(ToileFile, AManifestThatMakesNoSceneIsRefused) {
    for (const auto& [from, to] :
         {std::pair{R"("body":1)", R"("body":77)"}, std::pair{R"("kind":"tape")", R"("kind":"hat")"},
          std::pair{R"("arrays/)", R"("arrays/x)"}, std::pair{R"("id":2)", R"("id":1)"},
          std::pair{R"("vertex_count":)", R"("vertex_count":1)"}, std::pair{"{", "["}}) {
        const std::string damaged = with_manifest_changed(from, to);
        EXPECT_THAT(error_of([&] { return decode_scene(damaged); }), HasSubstr("damaged")) << to;
    }
}

TEST_F(ToileFile, ACutOffOrScratchedFileIsRefusedOrReadsTheSame) {
    const std::string whole = encode_scene(document.scene());
    const Value scene = scene_to_value(document.scene());
    int refused = 0;
    for (std::size_t at = 10; at < whole.size(); at += whole.size() / 23) {
        EXPECT_THAT(error_of([&] { return decode_scene(std::string_view(whole).substr(0, at)); }),
                    HasSubstr("cut off"));
        std::string scratched = whole;
        scratched[at] = static_cast<char>(~scratched[at]);
        refused += error_of([&] { EXPECT_TRUE(scene_to_value(decode_scene(scratched)) == scene); }).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 15);
}

}  // namespace
}  // namespace toile::testing
