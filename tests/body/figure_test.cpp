#include <gtest/gtest.h>

#include "toile/body/template.h"

namespace toile {
namespace {

const std::array<BodySpec, 6> extremes{{{Sex::female, {{"stature", 1.45}, {"mass", 42}}},
                                        {Sex::female, {{"stature", 1.6}, {"mass", 125}}},
                                        {Sex::female, {{"stature", 2.05}, {"mass", 160}}},
                                        {Sex::male, {{"stature", 1.45}, {"mass", 42}}},
                                        {Sex::male, {{"stature", 1.75}, {"mass", 150}, {"age", 80}}},
                                        {Sex::male, {{"stature", 2.05}, {"mass", 160}}}}};

Figure figure_of(const BodySpec& spec) {
    return solve_body(default_template(), spec).figure;
}

/// 1 inside a closed surface, and 0 outside it.
double winding_number(const std::vector<Triangle>& triangles, const std::vector<Vec3>& skin, const Vec3& point) {
    double angle = 0;
    for (const Triangle& triangle : triangles) {
        const Vec3 a = (skin[triangle[0]] - point).normalized();
        const Vec3 b = (skin[triangle[1]] - point).normalized();
        const Vec3 c = (skin[triangle[2]] - point).normalized();
        angle += 2 * std::atan2(a.dot(b.cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
    }
    return angle / (4 * pi);
}

TEST(Skin, IsWatertightAndTurnedOneWay) {
    std::map<std::pair<Index, Index>, int> uses;
    for (const Triangle& triangle : triangulate(*default_template().skin.mesh.topology)) {
        for (int c = 0; c < 3; ++c) {
            ++uses[{triangle[c], triangle[(c + 1) % 3]}];
        }
    }
    EXPECT_TRUE(std::ranges::all_of(
        uses, [&](const auto& use) { return use.second == 1 && uses.contains({use.first.second, use.first.first}); }));
}

TEST(Skin, OfExtremeBodiesIsSymmetricAndKeepsTheLegsApart) {
    const std::vector<Vec3> neutral = default_template().skin.mesh.positions.to_vector();
    for (const BodySpec& spec : extremes) {
        const SolvedBody body = solve_body(default_template(), spec);
        const std::vector<Vec3> skin = body.figure.surfaces[0].mesh.positions.to_vector();
        float deepest = 0;
        for (std::size_t v = 0; v < skin.size(); ++v) {
            deepest = std::max(deepest, neutral[v].x() > 0 ? -skin[v].x() : 0);
        }
        EXPECT_LT(deepest, 0.001) << spec.measurements.at("mass");
        EXPECT_NEAR(body.readings.at("l_thigh").value, body.readings.at("r_thigh").value, 0.001);
    }
}

TEST(Joints, LieInsideTheSkinOfExtremeBodies) {
    for (const BodySpec& spec : extremes) {
        const Figure figure = figure_of(spec);
        const Mesh& mesh = figure.surfaces[0].mesh;
        const std::vector<Vec3> skin = mesh.positions.to_vector();
        const std::vector<Triangle> triangles = triangulate(*mesh.topology);
        const std::vector<Affine> frames = joint_frames(*figure.skeleton, figure.bind_pose);
        for (std::size_t j = 0; j < frames.size(); ++j) {
            const std::string& name = figure.skeleton->joints[j].name;
            if (name.find("_eye") == std::string::npos) {  // those are in the sockets
                EXPECT_GT(winding_number(triangles, skin, frames[j].translation()), 0.9) << name;
            }
        }
    }
}

TEST(RestPose, IsHAnims) {
    for (const BodySpec& spec : extremes) {
        const Figure figure = figure_of(spec);
        const Skeleton& skeleton = *figure.skeleton;
        const std::vector<Affine> frames = joint_frames(skeleton, rest_pose(skeleton));
        const auto at = [&](const char* joint) -> Vec3 { return frames[skeleton.joint(joint)].translation(); };
        for (const auto& [top, bottom] :
             {std::pair{"l_hip", "l_talocrural"}, {"r_shoulder", "r_metacarpophalangeal_3"}}) {
            EXPECT_TRUE((at(top) - at(bottom)).normalized().isApprox(Vec3::UnitY(), 1e-4F)) << top;
        }
        EXPECT_GT(at("l_hip").x(), 0);
        EXPECT_NEAR(at("l_metacarpophalangeal_2").x(), at("l_metacarpophalangeal_5").x(), 1e-4);
        EXPECT_GT(at("l_metacarpophalangeal_2").z(), at("l_metacarpophalangeal_5").z());
        // In ANSUR II the wrist hangs at 48 to 49% of the stature.
        EXPECT_NEAR(at("l_radiocarpal").y() / spec.measurements.at("stature"), 0.485, 0.025);
        const Surface& skin = figure.surfaces[0];
        const auto palette = joint_palette(figure, rest_pose(skeleton));
        EXPECT_NEAR(bounds(skin_points(skin.mesh.positions.to_vector(), *skin.weights, palette)).min().y(), 0, 0.001);
    }
}

TEST(Levels, KeepTheSkinAndItsSitesWhereTheyAre) {
    const auto site_of = [](const Figure& figure, const char* name) -> Vec3 {
        const Site& site = figure.skeleton->sites[*figure.skeleton->find_site(name)];
        return joint_frames(*figure.skeleton, figure.bind_pose)[site.joint] * site.offset;
    };
    const Figure full = figure_of({});
    EXPECT_EQ(full.skeleton->joints.size(), 94 + 10);
    for (const auto& [level, joints] : {std::pair{0, 1}, {1, 18}, {2, 71}}) {
        const Figure figure = figure_of({.hanim_level = level});
        EXPECT_EQ(figure.skeleton->joints.size(), joints);
        EXPECT_NO_THROW(figure.validate());
        EXPECT_EQ(figure.surfaces[0].mesh.positions.to_vector(), full.surfaces[0].mesh.positions.to_vector());
        for (const char* site : {"navel", "l_dactylion", "r_acromion"}) {
            EXPECT_LT((site_of(figure, site) - site_of(full, site)).norm(), 1e-5) << site << " " << level;
        }
    }
}

}  // namespace
}  // namespace toile
