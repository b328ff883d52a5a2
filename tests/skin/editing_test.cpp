#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <numeric>

#include "support/limb.h"
#include "toile/core/error.h"
#include "toile/skin/brush.h"
#include "toile/skin/skeleton_edits.h"
#include "toile/skin/skin_drag.h"
#include "toile/skin/skin_edits.h"
#include "toile/skin/symmetry.h"

namespace toile {
namespace {

using testing::limb_around;
using testing::limb_radius;
using testing::limb_rings;
using testing::limbs;

constexpr Index middle = limb_rings / 2 * limb_around;  // on the +X side of the first limb
constexpr Index middle_twin = limb_rings * limb_around + middle + limb_around / 2;

const Influences& weights_at(const Figure& figure, Index vertex) {
    return (*figure.surfaces[0].weights)[vertex];
}

Vec3 place_of(const Figure& figure, std::string_view joint) {
    return joint_frames(*figure.skeleton, figure.bind_pose)[figure.skeleton->joint(joint)].translation();
}

std::vector<float> dab(const Figure& figure, Index vertex, float radius = 0.06F) {
    const auto graph = skin_graph(figure);
    return brush_cover(*graph, graph->places,
                       {.points = {figure.surfaces[0].mesh.positions[vertex]}, .radius = radius});
}

void expect_sound_weights(const Figure& figure) {
    figure.validate();
    for (const Influences& vertex : *figure.surfaces[0].weights) {
        ASSERT_NEAR(std::reduce(vertex.weights.begin(), vertex.weights.end()), 1, 1e-5);
        ASSERT_TRUE(std::ranges::is_sorted(vertex.weights, std::greater()));
        ASSERT_GE(vertex.weights.back(), 0);
    }
}

TEST(Sides, AreReadFromTheUsualNames) {
    for (const auto& [left, right] : std::map<std::string, std::string>{{"l_knee", "r_knee"},
                                                                        {"thigh.L", "thigh.R"},
                                                                        {"mixamorig:LeftLeg", "mixamorig:RightLeg"},
                                                                        {"lShin", "rShin"},
                                                                        {"Bip01 L Calf", "Bip01 R Calf"},
                                                                        {"LHipJoint", "RHipJoint"},
                                                                        {"lowerleg.l", "lowerleg.r"},
                                                                        {"J_Bip_L_Hand", "J_Bip_R_Hand"}}) {
        EXPECT_EQ(sided_name(left).value().side, BodySide::left) << left;
        EXPECT_EQ(sided_name(left).value().other, right);
        EXPECT_EQ(sided_name(right).value().other, left);
    }
    for (const char* name : {"Root", "LowerBack", "skull", "upright", "vl5", ""}) {
        EXPECT_FALSE(sided_name(name)) << name;
    }
}

TEST(Brush, FillsTheGapsOfAQuickStrokeAndDoesNotJumpAcrossAFold) {
    const Figure tube = limbs();
    const auto graph = skin_graph(tube);
    const auto cover =
        brush_cover(*graph, graph->places,
                    {.points = {{limb_radius, 0, 0}, {limb_radius, 1, 0}}, .pressures = {0, 1}, .radius = 0.08F});
    EXPECT_NEAR(cover[graph->nodes[0][middle]], 0.5, 0.01);
    EXPECT_EQ(cover[graph->nodes[0][middle + limb_around / 2]], 0);

    // Folded double, the tube's two ends lie a centimetre apart.
    std::vector<Vec3> folded = graph->places;
    for (Vec3& at : folded) {
        at = at.y() > 0.5F ? Vec3(0.11F - at.x(), 1 - at.y(), at.z()) : at;
    }
    const auto end = brush_cover(*graph, folded, {.points = {{limb_radius, 0, 0}}, .radius = 0.08F});
    EXPECT_EQ(end[graph->nodes[0][0]], 1);
    EXPECT_EQ(end[graph->nodes[0][(limb_rings - 1) * limb_around]], 0);
}

TEST(WeightPainting, KeepsSumsAndLocksAndMirrorsOntoTheTwinJoint) {
    Figure pair = limbs({0.2F, -0.2F});
    paint_weights(pair, 1, {PaintMode::add, 0.25F, dab(pair, middle), true}, Locks(4));
    EXPECT_NEAR(weights_at(pair, middle).weight_of(1), 0.75, 1e-5);
    EXPECT_NEAR(weights_at(pair, middle_twin).weight_of(3), 0.75, 1e-5);

    paint_weights(pair, 2, {PaintMode::set, 1, dab(pair, middle)}, {true, false, false, false});
    EXPECT_NEAR(weights_at(pair, middle).weight_of(0), 0.25, 1e-5);
    EXPECT_NEAR(weights_at(pair, middle).weight_of(2), 0.75, 1e-5);

    const Index top = (limb_rings - 1) * limb_around;
    paint_weights(pair, 1, {PaintMode::subtract, 0.3F, dab(pair, top)}, Locks(4));
    EXPECT_NEAR(weights_at(pair, top).weight_of(0), 0.3, 1e-5) << "what the only joint loses goes to its parent";
    expect_sound_weights(pair);
}

TEST(WeightPainting, SmoothingMirroringAndNormalisingMendAStrayVertex) {
    const Figure clean = limbs({0.2F, -0.2F});
    Figure stray = clean;
    paint_weights(stray, 2, {PaintMode::set, 0.2F, dab(stray, middle, 0.001F)}, Locks(4));
    ASSERT_NEAR(weights_at(stray, middle).weight_of(2), 0.2, 1e-5);

    Figure smoothed_out = stray;
    paint_weights(smoothed_out, 0, {PaintMode::smooth, 1, dab(stray, middle)}, Locks(4));
    EXPECT_LT(weights_at(smoothed_out, middle).weight_of(2), 0.03);
    expect_sound_weights(smoothed_out);

    Figure mirrored = stray;
    mirror_weights(mirrored, BodySide::left, Locks(4));
    EXPECT_NEAR(weights_at(mirrored, middle_twin).weight_of(0), 0.2, 1e-5);
    mirrored = stray;
    mirror_weights(mirrored, BodySide::right, Locks(4));
    EXPECT_NEAR(weights_at(mirrored, middle).weight_of(1), 0.5, 1e-5);

    normalise_weights(stray, 2, 0, Locks(4));
    EXPECT_NEAR(weights_at(stray, middle).weight_of(1), 0.5, 1e-5);
    expect_sound_weights(stray);
}

TEST(WeightPainting, TheDualMaskStartsFullAndIsDroppedWhenFullAgain) {
    Figure tube = limbs();
    paint_dual_mask(tube, {PaintMode::set, 0.25F, dab(tube, middle)});
    EXPECT_EQ(tube.surfaces[0].dual_mask[middle], 0.25F);
    EXPECT_EQ(tube.surfaces[0].dual_mask[0], 1);
    paint_dual_mask(tube, {PaintMode::add, 1, std::vector<float>(skin_graph(tube)->size(), 1)});
    EXPECT_TRUE(tube.surfaces[0].dual_mask.empty());
}

TEST(SkinDragging, FindsTheWeightsThatReachAPointOrComeNearest) {
    Figure tube = limbs();
    Pose bent = tube.bind_pose;
    bent[1].rotation = turn(pi / 2, Vec3::UnitZ());
    const Vec3 by_upper(limb_radius, 0.5F, 0);
    const Vec3 by_lower(0, 0.5F + limb_radius, 0);
    const auto deformed = deformations(tube, bent);
    EXPECT_TRUE(reach_of(tube, deformations(tube, tube.bind_pose), {0, middle}, Locks(2)).edges.empty());
    const Reach reach = reach_of(tube, deformed, {0, middle}, Locks(2));
    ASSERT_EQ(reach.edges.size(), 1);
    EXPECT_LT((reach.corners[0] - by_upper).norm() + (reach.corners[1] - by_lower).norm(), 1e-6);

    const Vec3 within = 0.2F * by_upper + 0.8F * by_lower;
    EXPECT_LT((drag_skin(tube, deformed, {0, middle}, within + Vec3(0, 0, 1), {}, Locks(2)) - within).norm(), 1e-5);
    EXPECT_NEAR(weights_at(tube, middle).weight_of(1), 0.8, 1e-3);
    EXPECT_LT((drag_skin(tube, deformed, {0, middle}, {1, 0, 0}, dab(tube, middle), Locks(2)) - by_upper).norm(), 1e-6);
    EXPECT_LT(weights_at(tube, middle + 1).weight_of(1), 0.1);
    drag_skin(tube, deformed, {0, middle}, by_lower, {}, {true, false});
    EXPECT_EQ(weights_at(tube, middle).weight_of(0), 1);
    expect_sound_weights(tube);

    // Dual quaternions carry it round the joint instead.
    tube.method = SkinMethod::dqs;
    const Vec3 on_arc(limb_radius * std::cos(1.0F), 0.5F + limb_radius * std::sin(1.0F), 0);
    drag_skin(tube, deformations(tube, bent), {0, middle}, on_arc, {}, Locks(2));
    EXPECT_LT((deformed_positions(tube.surfaces[0], deformations(tube, bent)[0])[middle] - on_arc).norm(), 1e-4);
}

TEST(SkinDragging, DrawsNoDiagonalAcrossAFlatHull) {
    Figure pair = limbs({0.2F, -0.2F});
    Weights weights = *pair.surfaces[0].weights;
    weights[middle] = {.joints = {0, 1, 2, 3}, .weights = {0.25F, 0.25F, 0.25F, 0.25F}};
    pair.surfaces[0].weights = std::make_shared<const Weights>(weights);
    Pose pose = pair.bind_pose;
    pose[1].translation.x() += 1;
    pose[2].translation.y() += 1;
    pose[3].translation.x() += 1;
    const auto deformed = deformations(pair, pose);
    EXPECT_EQ(reach_of(pair, deformed, {0, middle}, Locks(4)).edges.size(), 4);
    const Vec3 target = pair.surfaces[0].mesh.positions[middle] + Vec3(0.9F, 0.3F, 0);
    EXPECT_LT((drag_skin(pair, deformed, {0, middle}, target, {}, Locks(4)) - target).norm(), 1e-4);
}

TEST(SkeletonEditing, LeavesTheSkinAndTheOtherJointsInPlace) {
    Figure tube = limbs();
    tube.bind_pose[0].rotation = turn(0.3F, Vec3::UnitY());
    tube.surfaces[0].joint_from_bind.assign(inverse_bind_matrices(tube));
    add_joint(tube, "end", 1, {0, 1, 0});
    move_joint(tube, 1, {0.01F, 0.4F, 0});
    EXPECT_LT((place_of(tube, "lower") - Vec3(0.01F, 0.4F, 0)).norm(), 1e-6);
    remove_joint(tube, 1);
    EXPECT_LT((place_of(tube, "end") - Vec3(0, 1, 0)).norm(), 1e-6);
    EXPECT_EQ(weights_at(tube, middle).weight_of(0), 1);
    expect_sound_weights(tube);
    const Surface& skin = tube.surfaces[0];
    EXPECT_LT((deformed_positions(skin, deformations(tube, tube.bind_pose)[0])[5] - skin.mesh.positions[5]).norm(),
              1e-6);
    EXPECT_THROW(rename_joint(tube, 0, "end"), Error);
    remove_joint(tube, 0);
    remove_joint(tube, 0);
    EXPECT_EQ(tube.surfaces[0].weights, nullptr);
}

TEST(SkeletonEditing, MirrorsALimbAboutTheMeshsOwnMiddle) {
    Figure pair = limbs({3.2F, 2.8F});
    pair = {std::make_shared<const Skeleton>(), {}, pair.surfaces};
    const int root = add_joint(pair, "root", -1, {3, 0, 0});
    add_joint(pair, "elbow", add_joint(pair, "shoulder", root, {3.2F, 0, 0}), {3.2F, 0.5F, 0});
    mirror_skeleton(pair, BodySide::left);
    ASSERT_EQ(pair.skeleton->joints.size(), 5);
    EXPECT_LT((place_of(pair, "r_elbow") - Vec3(2.8F, 0.5F, 0)).norm(), 1e-5);
    EXPECT_EQ(pair.skeleton->joints[pair.skeleton->joint("r_elbow")].parent, pair.skeleton->joint("r_shoulder"));

    move_joint(pair, pair.skeleton->joint("r_elbow"), {2.75F, 0.6F, 0});
    mirror_skeleton(pair, BodySide::right);
    EXPECT_EQ(pair.skeleton->joints.size(), 5);
    EXPECT_LT((place_of(pair, "l_elbow") - Vec3(3.25F, 0.6F, 0)).norm(), 1e-5);
}

TEST(SkinEdits, HoldOnAFigureWithFewerJoints) {
    const Figure made = limbs({0.2F, -0.2F});
    Figure edited = made;
    paint_weights(edited, 3, {PaintMode::set, 1, dab(made, middle, 0.001F)}, Locks(4));
    const SkinEdits edits(made, edited);
    EXPECT_EQ(edits.vertices, std::vector{middle});

    Figure simpler = made;
    remove_joint(simpler, 3);
    EXPECT_EQ(weights_at(edits.applied_to(simpler), middle).weight_of(2), 1);
    EXPECT_EQ(edits.applied_to(simpler).surfaces[0].weights, edits.applied_to(simpler).surfaces[0].weights);
    EXPECT_THROW(SkinEdits(made, simpler), Error);
}

}  // namespace
}  // namespace toile
