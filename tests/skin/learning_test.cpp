#include <gmock/gmock.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <numeric>

#include "support/files.h"
#include "support/posed_limb.h"
#include "toile/mesh/triangle_tree.h"

namespace toile::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::StartsWith;

std::vector<Example> flexing(const Figure& figure, std::initializer_list<float> angles) {
    std::vector<Example> examples;
    for (const float angle : angles) {
        const Pose pose = bent(figure, angle, 40 * std::sin(angle));
        examples.push_back(examples_of(flexed(figure, pose), {&pose, 1})[0]);
    }
    return examples;
}

Mesh mesh_of(const Figure& figure, const Example& example) {
    return {figure.surfaces[0].mesh.topology, ChunkedArray<Vec3>(example.vertices[0])};
}

/// The flexing limb in another mesh, with only the faces that `shows` lets through by their place at rest.
Example scan_of(const Pose& pose, const std::function<bool(const Vec3&)>& shows = {}) {
    const Figure other = limb(limb_tube(90, 50, 0.3F));
    const Mesh& rest = other.surfaces[0].mesh;
    Topology kept{.vertex_count = rest.topology->vertex_count};
    for (Index f = 0; f < rest.topology->face_count(); ++f) {
        if (!shows || shows(rest.positions[rest.topology->face(f)[0]])) {
            kept.add_face(rest.topology->face(f));
        }
    }
    const Mesh mesh{std::make_shared<const Topology>(kept),
                    ChunkedArray<Vec3>(examples_of(flexed(other, pose), {&pose, 1})[0].vertices[0])};
    Example scan = make_example(limb(), "scan", {&mesh, 1});
    scan.pose = pose;
    return scan;
}

/// From the figure's vertices to the flexing limb's surface: a scan does not say which of its points is which.
SkinError error_in_flexing(const Figure& figure, float elbow, float wrist = 0) {
    const Pose pose = bent(figure, elbow, wrist);
    const Mesh truth = scan_of(pose).scan;
    const TriangleTree tree(truth.positions.to_vector(), triangulate(*truth.topology));
    std::vector<Example> nearest = examples_of(figure, {&pose, 1});
    for (Vec3& at : nearest[0].vertices[0]) {
        at = tree.nearest(at)->position;
    }
    return skin_error(figure, nearest);
}

TEST(LearnSkin, RecoversTheWeightsOfATubeAndAddsNoJoint) {
    const Figure truth = limb();
    const LearnedSkin learned =
        learn_skin(without_its_weights(truth), examples_of(truth, random_poses(truth, 5, 1, 1)));
    EXPECT_LT(
        recorded("unseen", skin_error(learned.figure, examples_of(truth, random_poses(truth, 30, 2, 1.3F)))).worst,
        0.05 * mm);
    EXPECT_GT(learned.before.mean, 20 * mm);
    EXPECT_THAT(learned.added, IsEmpty());
}

TEST(LearnSkin, RecoversWeightsFromNoisyExamples) {
    const Figure truth = limb();
    std::vector<Example> examples = examples_of(truth, random_poses(truth, 20, 1, 1));
    std::mt19937 random(5);
    for (Example& example : examples) {
        for (Vec3& at : example.vertices[0]) {
            at[static_cast<int>(random() % 3)] += random() % 2 == 0 ? mm : -mm;
        }
    }
    const LearnedSkin learned = learn_skin(without_its_weights(truth), examples);
    EXPECT_LT(recorded("unseen", skin_error(learned.figure, examples_of(truth, random_poses(truth, 30, 2, 1)))).worst,
              mm);
    EXPECT_THAT(learned.added, IsEmpty());
}

TEST(LearnSkin, FindsRestPositionsUnlessToldToKeepThem) {
    const Figure truth = flexed(limb(), bent(limb(), 60));
    const auto examples = examples_of(truth, random_poses(truth, 8, 1, 1));
    const Mesh found = learn_skin(limb(), examples).figure.surfaces[0].mesh;
    for (std::size_t v = 0; v < found.positions.size(); ++v) {
        ASSERT_LT((found.positions[v] - truth.surfaces[0].mesh.positions[v]).norm(), 0.05 * mm) << v;
    }
    const Figure start = limb();
    EXPECT_EQ(learn_skin(start, examples, {.move_rest = false}).figure.surfaces[0].mesh.positions.chunks(),
              start.surfaces[0].mesh.positions.chunks());
}

TEST(LearnSkin, KeepsWeightsOfWhichTheExamplesSayNothing) {
    const Figure truth = limb();
    const std::array poses{bent(truth, 30), bent(truth, 70), bent(truth, 110)};
    const LearnedSkin learned = learn_skin(truth, examples_of(truth, poses));
    const Pose wrist_alone = bent(truth, 0, 80);
    EXPECT_LT(skin_error(learned.figure, examples_of(truth, {&wrist_alone, 1})).worst, 0.1 * mm);
    EXPECT_THAT(learned.unturned, ElementsAre("wrist"));
}

TEST(LearnSkin, InBetweenJointsFollowDualQuaternions) {
    Figure truth = limb();
    truth.method = SkinMethod::dqs;
    const auto examples = examples_of(truth, random_poses(truth, 16, 1, 1.3F));
    const auto unseen = examples_of(truth, random_poses(truth, 30, 2, 1.3F));
    const Figure start = without_its_weights(truth);
    const SkinError plain =
        recorded("plain", skin_error(learn_skin(start, examples, {.new_joints = 0}).figure, unseen));
    const LearnedSkin learned = learn_skin(start, examples);
    const SkinError helped = recorded("helped", skin_error(learned.figure, unseen));
    RecordProperty("added", fmt::format("{}", fmt::join(learned.added, " ")));
    EXPECT_LT(helped.mean, plain.mean / 4);
    EXPECT_LT(helped.worst, plain.worst / 4);
    EXPECT_THAT(learned.added, Contains("elbow_half"));
    EXPECT_EQ(learned.figure.method, SkinMethod::lbs);
    EXPECT_NO_THROW(learned.figure.validate());
}

TEST(LearnSkin, AScalingJointFollowsABulgingMuscle) {
    const Figure start = without_its_weights(limb());
    const auto examples = flexing(limb(), {0, 25, 50, 75, 100, 120});
    const auto unseen = flexing(limb(), {12, 38, 62, 88, 110});
    const SkinError plain =
        recorded("plain", skin_error(learn_skin(start, examples, {.new_joints = 0}).figure, unseen));
    const LearnedSkin learned = learn_skin(start, examples);
    const SkinError helped = recorded("helped", skin_error(learned.figure, unseen));
    RecordProperty("added", fmt::format("{}", fmt::join(learned.added, " ")));
    EXPECT_LT(helped.mean, plain.mean / 4);
    EXPECT_LT(helped.worst, plain.worst / 4);
    EXPECT_THAT(learned.added, Contains("elbow_upper_bulge"));
}

TEST(LearnSkin, HoldsToItsLimitsOnASurfaceWithItsOwnBinding) {
    Figure truth = limb();
    truth.method = SkinMethod::dqs;
    const auto examples = examples_of(truth, random_poses(truth, 10, 1, 1.3F));
    Figure start = truth;
    std::vector<Vec3> centimetres = start.surfaces[0].mesh.positions.to_vector();
    std::ranges::for_each(centimetres, [](Vec3& at) { at *= 100; });
    std::vector<Affine> binding = inverse_bind_matrices(start);
    std::ranges::for_each(binding, [](Affine& matrix) { matrix.scale(0.01F); });
    start.surfaces[0].mesh.positions.assign(centimetres);
    start.surfaces[0].joint_from_bind.assign(binding);

    const LearnedSkin learned = learn_skin(start, examples, {.limit = 2, .new_joints = 2});
    EXPECT_THAT(learned.added, ::testing::UnorderedElementsAre("elbow_half", "wrist_half"));
    for (const Influences& vertex : *learned.figure.surfaces[0].weights) {
        ASSERT_EQ(vertex.weights[2], 0);
        ASSERT_GE(vertex.weights[1], 0);
        ASSERT_NEAR(vertex.weights[0] + vertex.weights[1], 1, 1e-6);
    }
    EXPECT_NEAR(learned.after.mean, learn_skin(truth, examples, {.limit = 2, .new_joints = 2}).after.mean, 0.01 * mm);
}

TEST(LearnSkin, EstimatesPosesThatAreNotGiven) {
    const Figure truth = limb();
    const Figure rough = learn_skin(truth, examples_of(truth, random_poses(truth, 3, 9, 1)), {1, 0, false}).figure;
    std::vector<Example> examples = examples_of(truth, random_poses(truth, 10, 1, 1.3F));
    for (Example& example : examples) {
        const Pose found = PoseFinder(truth, example).fitted(truth.bind_pose);
        for (std::size_t j = 0; j < found.size(); ++j) {
            EXPECT_LT(found[j].rotation.angularDistance(example.pose[j].rotation), radians(0.1F));
        }
        example.pose = PoseFinder(rough, example).fitted(truth.bind_pose);
        example.estimated = true;
    }
    const LearnedSkin learned = learn_skin(rough, examples);
    EXPECT_THAT(learned.added, IsEmpty());
    EXPECT_LT(
        recorded("unseen", skin_error(learned.figure, examples_of(truth, random_poses(truth, 30, 2, 1.3F)))).worst, mm);
}

TEST(LearnSkin, GivesTheSameOnOneThread) {
    const auto examples = flexing(limb(), {0, 40, 80, 120});
    const Weights many = *learn_skin(limb(), examples).figure.surfaces[0].weights;
    const tbb::global_control one(tbb::global_control::max_allowed_parallelism, 1);
    EXPECT_EQ(*learn_skin(limb(), examples).figure.surfaces[0].weights, many);
}

TEST(LearnSkin, RefusesExamplesThatCannotTeachIt) {
    const Figure figure = limb();
    const auto refusal = [&](const std::vector<Example>& examples) {
        return error_of([&] { std::ignore = learn_skin(figure, examples); });
    };
    EXPECT_THAT(refusal(flexing(figure, {20, 90})), HasSubstr("3 or more examples, not 2"));
    EXPECT_THAT(refusal(flexing(figure, {0, 0, 0})), HasSubstr("bind pose"));
    EXPECT_THAT(refusal({scan_of(bent(figure, 30))}), StartsWith("scan: its 4500 vertices are not the 656"));
}

TEST(Examples, AreMatchedByVerticesFacesOrUvs) {
    Figure figure = limb();
    Topology mapped = *figure.surfaces[0].mesh.topology;
    for (const Index v : mapped.corner_vertices) {
        mapped.corner_uvs.emplace_back(static_cast<float>(v % 16) / 16, static_cast<float>(v / 16.0) / 42);
    }
    figure.surfaces[0].mesh.topology = std::make_shared<const Topology>(mapped);
    const Example posed = flexing(figure, {100})[0];
    // Every face has vertices of its own, as in an STL file.
    const auto unwelded = [&](bool shuffled, bool with_uvs) {
        Topology topology;
        std::vector<Vec3> positions;
        for (Index i = 0; i < mapped.face_count(); ++i) {
            const Index f = shuffled ? i * 77 % mapped.face_count() : i;
            topology.add_face(std::array{4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3},
                              std::span(mapped.corner_uvs).subspan(4 * f, with_uvs ? 4 : 0));
            for (const Index v : mapped.face(f)) {
                positions.push_back(posed.vertices[0][v]);
            }
        }
        return Mesh{std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)};
    };
    for (const Mesh& mesh : {mesh_of(figure, posed), unwelded(false, false), unwelded(true, true)}) {
        const Example example = make_example(figure, "", std::array{limb_tube(3, 5), mesh});
        EXPECT_TRUE(example.vertices == posed.vertices);
        EXPECT_NEAR(relative_scale(figure, example), 1, 0.01);
    }
    EXPECT_TRUE(make_example(figure, "", std::array{unwelded(true, false)}).is_scan());
}

TEST(BlendScans, MeetsScansWithOtherVerticesAndBlendsBetweenThem) {
    const Figure figure = limb();
    const BlendedScans blended = blend_examples(
        figure, std::array{scan_of(bent(figure, 40)), scan_of(bent(figure, 80)), scan_of(bent(figure, 120))}, 0.03F);
    EXPECT_EQ(blended.figure.method, SkinMethod::psd);
    EXPECT_LT(blended.after.worst, 0.1 * mm);
    EXPECT_GT(error_in_flexing(figure, 120).worst, 19 * mm);
    EXPECT_LT(recorded("at", error_in_flexing(blended.figure, 80)).worst, mm);
    EXPECT_LT(recorded("between", error_in_flexing(blended.figure, 100)).worst,
              error_in_flexing(figure, 100).worst / 4);
    EXPECT_EQ(skin_error(blended.figure, examples_of(figure, {&figure.bind_pose, 1})).worst, 0);
}

TEST(BlendScans, FillsHolesAndJoinsHalves) {
    const Figure figure = limb();
    const Pose pose = bent(figure, 80);
    const Example holed =
        scan_of(pose, [](const Vec3& at) { return (at - Vec3(0.02F, 0.1F, 0.035F)).norm() > 0.015F; });
    EXPECT_LT(recorded("holed", error_in_flexing(blend_examples(figure, {&holed, 1}, 0.03F).figure, 80)).worst, 2 * mm);

    const std::array halves{scan_of(pose, [](const Vec3& at) { return at.x() > -0.01F; }),
                            scan_of(pose, [](const Vec3& at) { return at.x() < 0.01F; })};
    const BlendedScans joined = blend_examples(figure, halves, 0.03F);
    EXPECT_LT(recorded("halves", error_in_flexing(joined.figure, 80)).worst, mm);
    EXPECT_NEAR(joined.coverage[0], 0.55, 0.1);
}

TEST(BlendScans, EachPartFollowsItsOwnJointsAndScans) {
    const Figure figure = limb();
    const std::array scans{scan_of(bent(figure, 90), [](const Vec3& at) { return at.y() < 0.3F; }),
                           scan_of(bent(figure, 0, 60))};
    const BlendedScans blended = blend_examples(figure, scans, 0.03F);
    EXPECT_LT(recorded("both", error_in_flexing(blended.figure, 90, 60)).worst, 1.5 * mm);

    const Example hand = scan_of(bent(figure, 0, 40), [](const Vec3& at) { return at.y() > 0.52F; });
    const BlendedScans more =
        blend_examples(blend_examples(figure, {scans.data(), 1}, 0.03F).figure, {&hand, 1}, 0.03F);
    EXPECT_EQ(more.replaced, 0);
    EXPECT_LT(error_in_flexing(more.figure, 90).worst, 1.5 * mm);
    EXPECT_GT(blend_examples(more.figure, scans, 0.03F).replaced, 0);
}

TEST(BlendScans, FindsThePoseOfAScanAndRefusesAWrongOne) {
    const Figure figure = limb();
    Example scan = scan_of(bent(figure, 70, 30));
    const Pose found = PoseFinder(figure, scan).fitted(figure.bind_pose);
    const auto frames = joint_frames(*figure.skeleton, found);
    const auto wanted = joint_frames(*figure.skeleton, scan.pose);
    EXPECT_LT((frames[2].translation() - wanted[2].translation()).norm(), 4 * mm);
    EXPECT_LT((frames[2] * Vec3(0, 0.12F, 0) - wanted[2] * Vec3(0, 0.12F, 0)).norm(), 4 * mm);

    scan.pose[0].translation.x() += 0.5F;
    EXPECT_THAT(error_of([&] { std::ignore = blend_examples(figure, {&scan, 1}, 0.03F); }),
                StartsWith("scan: only 0% of it lies within 3 cm"));
}

}  // namespace
}  // namespace toile::testing
