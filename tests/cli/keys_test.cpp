#include "program.h"
#include "support/stick_figure.h"
#include "toile/io/bvh.h"

namespace toile::testing {
namespace {

using ::testing::HasSubstr;

/// Of any joint, at any frame.
float furthest_apart(const Clip& one, const Clip& other) {
    float most = 0;
    for (int frame = 0; frame < one.frame_count; ++frame) {
        const auto a = joint_frames(*one.skeleton, pose_at_frame(one, frame));
        const auto b = joint_frames(*other.skeleton, sample(other, frame * one.frame_time));
        for (std::size_t j = 0; j < a.size(); ++j) {
            const Affine& same = b[other.skeleton->joint(one.skeleton->joints[j].name)];
            most = std::max(most, (a[j].translation() - same.translation()).norm());
        }
    }
    return most;
}

class KeysCommand : public ::testing::Test, protected Program {
protected:
    KeysCommand() { write("stick.bvh", stick_figure_bvh()); }
};

TEST_F(KeysCommand, EachOutputPlaysTheThinnedMotion) {
    const Value data = toile("keys stick.bvh --tolerance 5mm -o thin.toile -o thin.glb -o thin.BVH");
    EXPECT_EQ(data.at("samples").number(), 22);
    EXPECT_EQ(data.at("keys").number(), 8);
    EXPECT_LE(data.at("max_error").number(), 0.005);
    toile("convert thin.toile -o from_scene.bvh");
    toile("convert thin.glb -o from_glb.bvh");
    const Clip dense = read_bvh(path("stick.bvh")).clip;
    EXPECT_EQ(read_bvh(path("thin.BVH")).clip.frame_count, dense.frame_count);
    for (const char* file : {"thin.BVH", "from_scene.bvh", "from_glb.bvh"}) {
        EXPECT_LE(furthest_apart(dense, read_bvh(path(file)).clip), 0.005) << file;
    }
    EXPECT_EQ(toile("keys thin.toile --tolerance 1 --units cm").at("keys").number(), 8);
}

TEST_F(KeysCommand, SaysWhatIsWrongAndWritesNothing) {
    write("prop.json", R"([{"op": "add_prop"}])");
    toile("run prop.json -o prop.toile");
    for (const auto& [line, cause] : {std::pair("stick.bvh --tolerance 0", "tolerance"),
                                      {"stick.bvh --tolerance 5", "tolerance"},
                                      {"stick.bvh --tolerance 5kg", "5kg"},
                                      {"stick.bvh --bake", "object"},
                                      {"prop.toile --tolerance 5mm", "nothing to thin"}}) {
        const Ended ended = shell(fmt::format("toile keys {} -o out.bvh", line));
        EXPECT_EQ(ended.status, 1) << line;
        EXPECT_THAT(ended.err, HasSubstr(cause));
    }
    EXPECT_FALSE(files().contains("out.bvh"));
}

class CorpusKeysCommand : public CorpusTest, protected Program {};

TEST_F(CorpusKeysCommand, KeepsUnderATenthOfAWalk) {
    const std::filesystem::path walk = corpus("bvh/cmu_12_01_walk.bvh");
    const Value data = toile(fmt::format("keys '{}' --tolerance 5mm -o thin.bvh", walk.string()));
    EXPECT_LE(10 * data.at("keys").number(), data.at("samples").number());
    const float error = furthest_apart(read_bvh(walk).clip, read_bvh(path("thin.bvh")).clip);
    EXPECT_LE(error, 0.005);
    EXPECT_NEAR(error, data.at("max_error").number(), 0.001);
}

}  // namespace
}  // namespace toile::testing
