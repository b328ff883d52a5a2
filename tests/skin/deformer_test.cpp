#include "toile/skin/deformer.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "support/limb.h"

namespace toile {
namespace {

using testing::limb_around;
using testing::limb_rings;

std::vector<Vec3> posed(const Figure& figure, const Pose& pose, const MorphWeights& morphs = {}) {
    return deformed_positions(figure.surfaces[0], deformations(figure, pose, morphs)[0]);
}

/// Of a ring of the limb, as a share of its area at rest.
float section(const std::vector<Vec3>& positions, Index ring) {
    Vec3 area = Vec3::Zero();
    for (Index a = 0; a < limb_around; ++a) {
        area += positions[ring * limb_around + a].cross(positions[ring * limb_around + (a + 1) % limb_around]);
    }
    return area.norm() / (limb_around * std::sin(2 * pi / limb_around) * testing::limb_radius * testing::limb_radius);
}

TEST(DualQuaternions, KeepTheSectionOfATubeTwistedHalfATurn) {
    Figure tube = testing::limbs();
    Pose twisted = tube.bind_pose;
    twisted[1].rotation = turn(pi, Vec3::UnitY());
    EXPECT_LT(section(posed(tube, twisted), limb_rings / 2), 0.001);

    tube.method = SkinMethod::dqs;
    for (Index ring = 0; ring < limb_rings; ++ring) {
        EXPECT_NEAR(section(posed(tube, twisted), ring), 1, 1e-4) << ring;
    }

    // Half of a full radius and half of none.
    tube.surfaces[0].dual_mask.assign(std::vector<float>(limb_around * limb_rings, 0.5F));
    EXPECT_NEAR(section(posed(tube, twisted), limb_rings / 2), 0.25, 1e-4);
}

TEST(DualQuaternions, FollowAScaledOrMirroredJointExactly) {
    Figure tube = testing::limbs();
    tube.method = SkinMethod::dqs;
    for (const Vec3& scale : {Vec3(2, 0.5F, 1), Vec3(1, -1, 1), Vec3(0, 0, 0)}) {
        Pose pose = tube.bind_pose;
        pose[0] = {Vec3(1, 2, 3), turn(2, Vec3(0.6F, 0, 0.8F)), scale};
        const std::vector<Vec3> moved = posed(tube, pose);
        for (Index v = 0; v < moved.size(); ++v) {
            ASSERT_LT((moved[v] - pose[0].matrix() * tube.surfaces[0].mesh.positions[v]).norm(), 1e-5);
        }
    }
}

TEST(Morphs, MoveVerticesBeforeTheJointsDoAndTurnTheNormals) {
    Figure tube = testing::limbs();
    Surface& skin = tube.surfaces[0];
    std::vector<Vec3> flare;
    for (const Vec3& at : skin.mesh.positions.to_vector()) {
        flare.emplace_back(Vec3(at.x(), 0, at.z()).normalized() * at.y());
    }
    skin.morphs = std::make_shared<const Morphs>(Morphs{make_morph("flare", skin.mesh, flare)});
    Pose pose = tube.bind_pose;
    pose[0].rotation = turn(pi / 2, Vec3::UnitZ());

    const Index middle = limb_rings / 2 * limb_around;
    Deformer deformer(skin);
    deformer.deform(deformations(tube, pose, {{"flare", 1}})[0]);
    EXPECT_LT((deformer.positions()[middle] - Vec3(-0.5F, 0.55F, 0)).norm(), 1e-5);
    EXPECT_LT((deformer.normals()[middle] - Vec3(1, 1, 0).normalized()).norm(), 0.02);
    deformer.deform(deformations(tube, pose)[0]);
    EXPECT_LT((deformer.positions()[middle] - Vec3(-0.5F, 0.05F, 0)).norm(), 1e-5);
}

/// Any joints on any vertex, in a number that fills no whole batch.
Figure tangle(std::mt19937& random) {
    constexpr int joints = 20;
    constexpr Index count = 203;
    const auto number = [&] { return std::uniform_real_distribution<float>(-1, 1)(random); };
    const auto vector = [&] { return Vec3{number(), number(), number()}; };
    Skeleton skeleton;
    for (int j = 0; j < joints; ++j) {
        skeleton.joints.push_back({.parent = j / 2 - 1, .rest = {vector(), from_rotation_vector(2 * vector())}});
    }
    Topology topology{.vertex_count = count};
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<float> mask;
    Weights weights;
    for (Index v = 0; v < count; ++v) {
        std::vector<std::pair<int, float>> shares(v % max_influences + 1);
        std::ranges::generate(shares, [&] { return std::pair<int, float>{random() % joints, number() + 1.1F}; });
        weights.push_back(make_influences(shares));
        positions.push_back(vector());
        normals.push_back(vector().normalized());
        mask.push_back(std::abs(number()));
    }
    const Surface skin{.mesh = {std::make_shared<const Topology>(topology), ChunkedArray<Vec3>(positions)},
                       .weights = std::make_shared<const Weights>(weights),
                       .normals = ChunkedArray<Vec3>(normals),
                       .dual_mask = ChunkedArray<float>(mask)};
    return {std::make_shared<const Skeleton>(skeleton), Pose(joints), {skin}};
}

void expect_twins_agree(const Figure& figure, const Pose& pose) {
    const Surface& skin = figure.surfaces[0];
    const Deformation deformation = deformations(figure, pose)[0];
    Deformer deformer(skin);
    deformer.deform(deformation);
    ASSERT_EQ(deformer.positions().size(), skin.mesh.positions.size());
    for (Index v = 0; v < skin.mesh.positions.size(); ++v) {
        const Affine matrix = vertex_matrix(skin, deformation, v);
        const Vec3 normal = (matrix.linear().inverse().transpose() * skin.normals[v]).normalized();
        ASSERT_LT((deformer.positions()[v] - matrix * skin.mesh.positions[v]).norm(), 2e-5) << v;
        ASSERT_LT((deformer.normals()[v] - normal).norm(), 1e-3) << v;
    }
}

TEST(Deformer, AgreesWithTheMatrixOfEachVertexOnEveryInstructionSet) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        SCOPED_TRACE(hwy::TargetName(target));
        hwy::SetSupportedTargetsForTest(target);
        std::mt19937 random(7);
        Figure figure = tangle(random);
        Pose stretched = rest_pose(*figure.skeleton);
        stretched[1].scale = Vec3(1.5F, -1, 0.7F);
        for (const SkinMethod method : {SkinMethod::lbs, SkinMethod::dqs}) {
            figure.method = method;
            expect_twins_agree(figure, rest_pose(*figure.skeleton));
            expect_twins_agree(figure, stretched);
        }
        // Joints that turn alike, about a rotation at which quaternions change their sign.
        Pose alike = rest_pose(*figure.skeleton);
        for (std::size_t j = 0; j < alike.size(); ++j) {
            const Vec3 nudge = 0.05F * alike[j].translation;
            alike[j].rotation = from_rotation_vector(Vec3(j < 2 ? radians(-120) : 0, 0, 0) + nudge);
        }
        expect_twins_agree(figure, alike);
        figure.surfaces[0].dual_mask = {};
        expect_twins_agree(figure, stretched);
        figure.surfaces[0].weights = nullptr;
        expect_twins_agree(figure, stretched);
    }
    hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace toile
