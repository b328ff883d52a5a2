#include <gmock/gmock.h>

#include "examples.h"
#include "support/posed_limb.h"
#include "toile/motion/clip.h"
#include "toile/scene/character_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"

namespace toile::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// A tenth of the muscle's rise: an estimated pose leans a little towards the bulge.
constexpr float if_estimated = 1.5F * mm;

/// A limb, "Arm", that bends over a second, and in the folder "sim" every fourth frame of it with a muscle.
class Learning : public ::testing::Test {
protected:
    Learning() {
        std::filesystem::current_path(folder.path());
        std::filesystem::create_directory("sim");
        Clip clip{.skeleton = figure.skeleton, .frame_time = 1.0 / 24, .frame_count = 25, .tracks = {{}, {}, {}}};
        std::vector<Quat> turns;
        for (int frame = 0; frame < clip.frame_count; ++frame) {
            turns.push_back(pose_at(frame)[1].rotation);
            if (frame % 4 == 0) {
                write_frame(fmt::format("sim/arm{}.obj", frame), frame);
            }
        }
        clip.tracks[1].rotations.assign(turns);
        const auto character = std::make_shared<CharacterPart>();
        character->figure = figure;
        const auto motion = std::make_shared<MotionPart>();
        motion->body = scene.add({.name = "Arm", .part = character});
        motion->source = std::make_shared<const Clip>(clip);
        motion->by_name = true;
        scene.add({.name = "bend", .part = motion});
    }
    ~Learning() override { std::filesystem::current_path(earlier_folder); }

    [[nodiscard]] Pose pose_at(int frame) const { return bent(figure, 5 * static_cast<float>(frame)); }

    [[nodiscard]] std::vector<Vec3> flexed_at(int frame, const Figure& mesh) const {
        const Pose pose = pose_at(frame);
        return examples_of(flexed(mesh, pose), {&pose, 1})[0].vertices[0];
    }

    void write_frame(const std::string& name, int frame, const Affine& placed = Affine::Identity(),
                     const Figure& mesh = limb()) const {
        std::string text;
        for (const Vec3& at : flexed_at(frame, mesh)) {
            text += fmt::format("v {:.6f}\n", fmt::join(Vec3(placed * at), " "));
        }
        const Topology& topology = *mesh.surfaces[0].mesh.topology;
        for (Index f = 0; f < topology.face_count(); ++f) {
            const auto face = topology.face(f);
            text += fmt::format("f {} {} {} {}\n", face[0] + 1, face[1] + 1, face[2] + 1, face[3] + 1);
        }
        write_file(name, text);
    }

    Outcome run(const std::string& operation, const std::string& parameters) const {
        Context context;
        return perform(scene, {operation, parse_json("{" + parameters + "}")}, context);
    }

    [[nodiscard]] std::string refusal(const std::string& parameters) const {
        return error_of([&] { run("learn_skin", parameters); });
    }

    /// As the clip plays, at a frame that no example shows.
    [[nodiscard]] float worst_error(const Scene& learned) const {
        const std::vector<Vec3> shown = evaluate(learned, 18.0 / 24).drawables.at(0).world_positions();
        const std::vector<Vec3> wanted = flexed_at(18, figure);
        float worst = 0;
        for (std::size_t v = 0; v < shown.size(); ++v) {
            worst = std::max(worst, (shown[v] - wanted[v]).norm());
        }
        return worst;
    }

    std::filesystem::path earlier_folder = std::filesystem::current_path();
    ScratchFolder folder;
    Figure figure = limb();
    Scene scene;
};

TEST_F(Learning, PosesMayBeFoundNumberedTimedOrEstimated) {
    EXPECT_GT(worst_error(scene), 12 * mm);
    for (const char* poses : {"", R"(, "poses": "frames")", R"(, "first_frame": 0)", R"(, "poses": "estimate")",
                              R"(, "times": [0, 0.16667, 0.33333, 0.5, 0.66667, 0.83333, 1])"}) {
        const Outcome outcome = run("learn_skin", fmt::format(R"("files": ["sim"]{})", poses));
        EXPECT_LT(worst_error(outcome.scene), std::string(poses).ends_with("estimate\"") ? if_estimated : mm) << poses;
        EXPECT_THAT(outcome.report.warnings, IsEmpty()) << poses;
        EXPECT_THAT(outcome.report.data.at("joints").list(), Contains(Value("elbow_upper_bulge"))) << poses;
    }
    const Value found = run("learn_skin", R"("files": ["sim"])").report.data.at("examples").list().at(3);
    EXPECT_EQ(found.at("name").text(), "sim/arm12.obj");
    EXPECT_NEAR(found.at("time").number(), 0.5, 1e-9);
}

TEST_F(Learning, FramesMayBeInCentimetresWithZUp) {
    for (int frame = 0; frame <= 24; frame += 4) {
        write_frame(fmt::format("sim/arm{}.obj", frame), frame,
                    turn(pi / 2, Vec3::UnitX()) * Affine(Eigen::Scaling(100.0F)));
    }
    const Outcome outcome = run("learn_skin", R"("files": ["sim"])");
    EXPECT_LT(worst_error(outcome.scene), if_estimated);
    EXPECT_THAT(outcome.report.notes, Contains(HasSubstr("took its unit to be 0.01 m")));
    EXPECT_THAT(refusal(R"("files": ["sim"], "poses": "frames")"), HasSubstr("check which axis is up"));
    EXPECT_LT(worst_error(run("learn_skin", R"("files": ["sim"], "poses": "frames", "up": "z")").scene), mm);
}

TEST_F(Learning, AnExportedSkinTeachesItsFigureAgain) {
    const Scene learned = run("learn_skin", R"("files": ["sim"])").scene;
    Context context;
    std::ignore = perform(learned, call_of(R"({"op": "export", "file": "learned.glb"})"), context);
    context.commit_files();
    EXPECT_LT(worst_error(run("learn_skin", R"("files": ["learned.glb"])").scene), mm);
}

TEST_F(Learning, OneVertexThatStaysFarGetsAWarning) {
    Figure spiked = figure;
    std::vector<Vec3> positions = figure.surfaces[0].mesh.positions.to_vector();
    positions[100].x() += 0.05F;
    spiked.surfaces[0].mesh.positions.assign(positions);
    write_frame("sim/arm12.obj", 12, Affine::Identity(), spiked);
    EXPECT_THAT(run("learn_skin", R"("files": ["sim"])").report.warnings,
                Contains(HasSubstr("part of the skin stays")));
}

TEST_F(Learning, ScansNeedNoPose) {
    for (const int frame : {8, 16, 20}) {
        write_frame(fmt::format("scan{}.obj", frame), frame, Affine::Identity(), limb(limb_tube(70, 40)));
    }
    const Outcome outcome = run("blend_examples", R"("files": ["scan8.obj", "scan16.obj", "scan20.obj"])");
    EXPECT_LT(worst_error(outcome.scene), 3 * mm);
    EXPECT_GT(outcome.report.data.at("examples").list().at(0).at("coverage").number(), 0.85);
}

TEST_F(Learning, BadExamplesAreNamed) {
    write_frame("big.obj", 8, Affine(Eigen::Scaling(1.7F)));
    write_frame("other.obj", 8, Affine::Identity(), limb(limb_tube(30, 12)));
    std::filesystem::create_directory("empty");
    EXPECT_THAT(refusal(""), HasSubstr("name the examples"));
    EXPECT_THAT(refusal(R"("files": ["empty"])"), HasSubstr("empty: this folder holds no mesh file"));
    EXPECT_THAT(refusal(R"("files": ["sim/arm8.obj"])"), HasSubstr("3 or more examples, not 1"));
    EXPECT_THAT(refusal(R"("files": ["sim", "big.obj"])"), HasSubstr("big.obj: it is 1.7 times the size"));
    EXPECT_THAT(refusal(R"("files": ["sim", "other.obj"])"), HasSubstr("other.obj: its 360 vertices are not the 656"));
    EXPECT_THAT(refusal(R"("files": ["sim"], "times": [0, 1])"), HasSubstr("2 times for 7 meshes"));
    EXPECT_THAT(refusal(R"("files": ["sim/arm8.obj"], "times": [3])"), HasSubstr("the clip ends at 1.00 s"));
    EXPECT_THAT(refusal(R"("files": ["sim/arm8.obj"], "times": [0.9])"), HasSubstr("the clip at 0.33 s, frame 8"));
}

using LearningOnABody = DocumentTest;

TEST_F(LearningOnABody, AskingForJointsMakesACharacter) {
    const Report report = run(R"({"op": "learn_skin", "objects": ["Ana"], "times": [0.3, 0.6, 0.9], "add_joints": 2})");
    EXPECT_THAT(report.notes, Contains(HasSubstr("a body takes no new joints")));
    EXPECT_FALSE(object("Ana").visible);
    EXPECT_EQ(report.data.at("object"), Value(object("Ana character").id));
}

}  // namespace
}  // namespace toile::testing
