#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "shapes.h"
#include "support/files.h"
#include "support/stick_figure.h"
#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/io/mesh_file.h"
#include "toile/io/obj.h"
#include "toile/ops/script.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/rigged_part.h"
#include "toile/skin/bind.h"
#include "toile/skin/rigging.h"

namespace toile::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

Figure rigged(const std::vector<Surface>& surfaces) {
    return with_rig({.surfaces = surfaces}, find_rig(surfaces));
}

std::vector<std::string> names_of(const Skeleton& skeleton) {
    std::vector<std::string> names(skeleton.joints.size());
    std::ranges::transform(skeleton.joints, names.begin(), &Joint::name);
    return names;
}

TEST(FoundSkeleton, APersonsJointsAreWhereTheTemplateHasThemWhicheverWayTheyFace) {
    const Affine matrix = Eigen::Translation3f(2, -1, 0) * turn(2.5F, Vec3::UnitY()) * Eigen::Scaling(3.0F);
    const Figure made = rebound_in(average_skin(), average_skin().bind_pose, matrix);
    const Figure found = rigged(made.surfaces);
    ASSERT_TRUE(rests_as_hanim(*found.skeleton));
    for (const std::string side : {"l_", "r_"}) {
        const auto miss = [&](const std::string& joint) {
            return (place_of(found, side + joint) - place_of(made, side + joint)).norm() / 3;
        };
        for (const char* joint : {"hip", "knee", "talocrural", "shoulder", "elbow", "radiocarpal"}) {
            EXPECT_LT(miss(joint), 0.045F) << side << joint;
        }
        for (int finger = 2; finger <= 5; ++finger) {
            EXPECT_LT(miss(fmt::format("carpal_proximal_interphalangeal_{}", finger)), 0.012F) << side << finger;
        }
        EXPECT_LT(miss("carpal_interphalangeal_1"), 0.015F);
    }
    Box resting;
    const Figure bound = bind_skin(found).figure;
    for (const Vec3& at : rebound_in(bound, rest_pose(*found.skeleton)).surfaces[0].mesh.positions.to_vector()) {
        resting.extend(at);
    }
    EXPECT_NEAR(resting.min().y(), 0, 0.03);
    EXPECT_NEAR(resting.max().y(), 3 * 1.65, 0.1);
    EXPECT_LT(resting.sizes().x(), 3 * 0.6) << "the arms should hang";
}

std::vector<Capsule> dog() {
    std::vector<Capsule> parts{{{0, 0.6F, -0.4F}, {0, 0.6F, 0.4F}, 0.16F},
                               {{0, 0.6F, 0.4F}, {0, 0.9F, 0.65F}, 0.08F},
                               {{0, 0.92F, 0.65F}, {0, 0.88F, 0.85F}, 0.09F},
                               {{0, 0.65F, -0.5F}, {0, 0.8F, -0.95F}, 0.035F}};
    for (const float x : {-0.12F, 0.12F}) {
        for (const float z : {-0.38F, 0.38F}) {
            parts.push_back({{x, 0.55F, z}, {x, 0.05F, z}, 0.05F});
        }
    }
    return parts;
}

TEST(FoundSkeleton, AQuadrupedsIsSymmetricAndEachLegMovesAlone) {
    const Binding binding = bind_skin(rigged({skin_around(dog(), 0.02F)}));
    const Figure& figure = binding.figure;
    EXPECT_TRUE(binding.outside.empty());
    EXPECT_LT(figure.bind_pose.size(), 40U);
    int pairs = 0;
    for (const std::string& name : names_of(*figure.skeleton)) {
        const Vec3 twin = place_of(figure, name.starts_with("l_") ? "r" + name.substr(1) : name);
        if (!name.starts_with("r_")) {
            EXPECT_LT((place_of(figure, name) - twin.cwiseProduct(Vec3(-1, 1, 1))).norm(), 1e-3) << name;
            EXPECT_GT(place_of(figure, name).x(), -1e-3);
            pairs += name.starts_with("l_") ? 1 : 0;
        }
    }
    EXPECT_GE(pairs, 4);
    std::set<int> feet;
    std::set<int> ends;
    for_each_vertex(figure, [&](const Vec3& at, const Influences& vertex) {
        if (at.y() < 0.05F || std::abs(at.z()) > 0.93F) {
            (at.y() < 0.05F ? feet : ends).insert(vertex.joints[0]);
        }
    });
    EXPECT_EQ(feet.size(), 4U);
    EXPECT_EQ(ends.size(), 2U);
}

TEST(FoundSkeleton, ALampHasAJointAtItsBendAndASnakeIsOneChain) {
    const Vec3 elbow(0.4F, 0.6F, 0);
    const Figure lamp = rigged({skin_around({{{0, 0, 0}, elbow, 0.05F}, {elbow, {-0.2F, 0.9F, 0.2F}, 0.04F}}, 0.02F)});
    EXPECT_TRUE(std::ranges::any_of(names_of(*lamp.skeleton), [&](const std::string& name) {
        return (place_of(lamp, name) - elbow).norm() < 0.07F;
    }));
    const Figure snake = rigged({skin_around({{{-1, 0, 0}, {1, 0, 0}, 0.05F}}, 0.02F)});
    EXPECT_GE(snake.bind_pose.size(), 5U);
    for (int j = 0; j < std::ssize(snake.bind_pose); ++j) {
        EXPECT_EQ(snake.skeleton->joints[j].parent, j - 1);
    }
    EXPECT_EQ(rigged({skin_around({{{0, 0, 0}, {0, 0, 0}, 0.2F}}, 0.04F)}).bind_pose.size(), 1U);
}

TEST(FoundSkeleton, HasNoMoreJointsThanTheMeshHasVertices) {
    const ScratchFolder folder;
    write_file(folder / "one.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_EQ(find_rig(read_mesh(folder / "one.obj", {}).surfaces).pose.size(), 1U);
}

TEST(FoundSkeleton, TheWristOfAVeryLargeHandIsBeforeItsPalm) {
    std::vector<Capsule> parts{{{0, 0.95F, 0}, {0, 1.3F, 0}, 0.15F},
                               {{0, 1.3F, 0}, {0, 1.6F, 0}, 0.05F},
                               {{0, 1.63F, 0}, {0, 1.66F, 0}, 0.1F}};
    for (const float s : {-1.0F, 1.0F}) {
        parts.push_back({{0.1F * s, 0.9F, 0}, {0.14F * s, 0.06F, 0}, 0.06F});
        parts.push_back({{0.14F * s, 0.04F, 0}, {0.14F * s, 0.04F, 0.16F}, 0.04F});
        parts.push_back({{0, 1.35F, 0}, {0.7F * s, 1.35F, 0}, 0.055F});
        for (const float z : {-0.06F, 0.0F, 0.06F}) {
            parts.push_back({{0.7F * s, 1.35F, z}, {0.77F * s, 1.35F, z}, 0.045F});
        }
        parts.push_back({{0.77F * s, 1.35F, 0}, {1.02F * s, 1.35F, 0}, 0.027F});
    }
    const std::vector surfaces{skin_around(parts, 0.02F)};
    const Figure figure = with_rig({}, find_rig(surfaces, Build::person));
    EXPECT_NEAR(place_of(figure, "l_radiocarpal").x(), 0.63, 0.05);
}

TEST(Sticks, GiveOneSkeletonInAnyOrderWithLimbsThatTurnApart) {
    std::vector<Stick> sticks{{Vec3(0, 0.6F, -0.38F), Vec3(0, 0.6F, 0.38F)},
                              {Vec3(0, 0.6F, 0.38F), Vec3(0, 0.9F, 0.65F)}};
    for (const float x : {-0.12F, 0.12F}) {
        for (const float z : {-0.38F, 0.38F}) {
            sticks.push_back({Vec3(0, 0.6F, z), Vec3(x, 0.3F, z)});
        }
    }
    const std::vector surfaces{skin_around(dog(), 0.03F)};
    const Figure first = with_rig({}, rig_from_sticks(sticks, surfaces));
    EXPECT_EQ(place_of(first, "root"), Vec3(0, 0.6F, -0.38F));
    EXPECT_GT(place_of(first, "l_limb1_2").x(), 0.1F);
    EXPECT_EQ(place_of(first, "l_limb1_1"), place_of(first, "r_limb1_1"));
    EXPECT_LT(first.skeleton->joints[first.skeleton->joint("r_limb2_2")].tip.value().y(), -0.15F);

    std::mt19937 random(2);
    sticks.push_back(sticks.back());
    std::ranges::shuffle(sticks, random);
    for (Stick& stick : sticks) {
        std::ranges::shuffle(stick, random);
    }
    const Figure second = with_rig({}, rig_from_sticks(sticks, surfaces));
    ASSERT_EQ(names_of(*second.skeleton), names_of(*first.skeleton));
    for (const std::string& name : names_of(*first.skeleton)) {
        EXPECT_EQ(place_of(second, name), place_of(first, name));
    }
}

/// Runs operations on a scene, with files in a scratch folder.
struct Rigger {
    Report run(const std::string& operation, Value::Record parameters) {
        Outcome outcome = perform(scene, {operation, std::move(parameters)}, context);
        scene = std::move(outcome.scene);
        return outcome.report;
    }
    std::string file(const std::string& name, const std::string& text) const {
        write_file(folder / name, text);
        return folder / name;
    }
    [[nodiscard]] Figure figure() const { return figure_of(*scene.objects().front()); }
    [[nodiscard]] Box seen(std::optional<double> time = {}) const {
        Box box;
        for (const Drawable& drawable : evaluate(scene, time).drawables) {
            box.extend(bounds(drawable.world_positions()));
        }
        return box;
    }

    ScratchFolder folder;
    Context context;
    Scene scene;
};

std::string obj_of(const Figure& figure, const Affine& matrix = Affine::Identity()) {
    return encode_obj({.drawables = {{.surface = figure.surfaces[0], .world_from_model = matrix}}});
}

TEST(RigOperation, StandsUpAPersonInCentimetresAndLetsThemWalk) {
    Rigger rigger;
    const Affine lying = Affine(turn(pi / 2, Vec3::UnitX())).scale(100);
    const Report read = rigger.run("import", {{"file", rigger.file("ana.OBJ", obj_of(average_skin(), lying))}});
    EXPECT_THAT(read.notes, Contains(HasSubstr("Z as up")));
    EXPECT_THAT(read.notes, Contains(HasSubstr("unit as cm")));
    const Box before = rigger.seen();
    EXPECT_NEAR(before.max().y(), 1.65, 0.01);
    EXPECT_TRUE(rigger.run("rig", {}).warnings.empty());
    EXPECT_TRUE(rigger.seen().isApprox(before, 1e-4F));

    const double duration = rigger.run("walk", {{"distance", 2}}).data.at("duration").number();
    EXPECT_NEAR(rigger.seen(duration).center().z(), 2, 0.2);
    EXPECT_NEAR(rigger.seen(duration / 2).min().y(), 0, 0.03);
    EXPECT_TRUE(rigger.run("rig", {{"as", "person"}}).warnings.empty());
    EXPECT_EQ(rigger.scene.objects().size(), 2U);
}

TEST(RigOperation, PutsASkeletonFileInTheMeshAndNamesAJointOutsideIt) {
    Rigger rigger;
    const Figure tube{.surfaces = {skin_around({{{0, 0, 0}, {0, 1, 0}, 0.08F}}, 0.03F)}};
    rigger.run("import", {{"file", rigger.file("tube.obj", obj_of(tube))}});
    const Report fitted =
        rigger.run("rig", {{"skeleton", rigger.file("mm.obj", "v 0 0 900\nv 0 0 0\nv 0 0 500\nl 1 3 2\n")}});
    EXPECT_THAT(fitted.notes, Contains(HasSubstr("mm and Z")));
    EXPECT_TRUE(place_of(rigger.figure(), "chain1_1").isApprox(Vec3(0, 0.5F, 0)));

    const Report astray =
        rigger.run("rig", {{"skeleton", rigger.file("out.obj", "v 0 0 0\nv .2 .5 0\nv 0 1 0\nl 1 2 3\n")}});
    EXPECT_THAT(astray.warnings, Contains(HasSubstr("chain1_1")));

    const Report far = rigger.run("rig", {{"skeleton", rigger.file("far.obj", "v 50 0 0\nv 50 2 0\nl 1 2\n")}});
    EXPECT_TRUE(far.notes.empty());
    EXPECT_EQ(far.data.at("outside").list().size(), 2U);

    rigger.run("rig", {{"skeleton", rigger.file("stick.bvh", stick_figure_bvh())}});
    EXPECT_GT(rigger.figure().bind_pose.size(), 10U);
    EXPECT_NEAR(joint_frames(*rigger.figure().skeleton, rigger.figure().bind_pose)[0].translation().y(), 0.5, 0.3);
    const std::string faces = rigger.folder / "tube.obj";
    EXPECT_THAT(error_of([&] { rigger.run("rig", {{"skeleton", faces}}); }),
                HasSubstr("tube.obj: it holds no skeleton"));
}

TEST(RigOperation, ABareMeshThatTakesWeightsMovesWithItsSource) {
    Rigger rigger;
    const Value body = rigger.run("add_body", {}).data.at("object");
    const auto body_id = from_value<ObjectId>(body);
    rigger.run("walk", {{"distance", 1}});
    Object ana = rigger.scene.at(body_id);
    ana.transform = {Vec3(1, 0, 2), turn(1, Vec3::UnitY())};
    const auto part = ana.as<RiggedPart>()->copy();
    part->pose["l_elbow"] = turn(-0.8F, Vec3::UnitX());
    ana.part = part;
    rigger.scene.replace(ana);
    const auto skin = [&](ObjectId id, std::optional<double> time) {
        const Frame frame = evaluate(rigger.scene, time);
        return std::ranges::find(frame.drawables, id, &Drawable::object)->world_positions();
    };
    const Figure coat{.surfaces = {surface_of(*figure_of(ana).surfaces[0].mesh.topology, skin(body_id, {}))}};
    rigger.run("import", {{"file", rigger.file("coat.obj", obj_of(coat))}, {"units", "m"}, {"up", "y"}});
    const auto coat_id = from_value<ObjectId>(rigger.run("transfer_weights", {{"from", body}}).data.at("object"));
    for (const std::optional<double> time : {std::optional<double>(), std::optional(0.7)}) {
        const std::vector<Vec3> wanted = skin(body_id, time);
        const std::vector<Vec3> got = skin(coat_id, time);
        ASSERT_EQ(got.size(), wanted.size());
        float most = 0;
        for (std::size_t v = 0; v < got.size(); ++v) {
            most = std::max(most, (got[v] - wanted[v]).norm());
        }
        // The coat has none of the body's pose fixes.
        EXPECT_LT(most, time ? 0.03F : 1e-3F);
    }
}

class CorpusRigs : public CorpusTest, protected Rigger {};

TEST_F(CorpusRigs, TheGoblinsLegsMoveAloneOnItsStickSkeleton) {
    run("import", {{"file", corpus("scans/Goblin_avatar.obj").string()}});
    EXPECT_TRUE(run("rig", {{"skeleton", corpus("scans/Goblin_skeleton.obj").string()}}).warnings.empty());
    const Figure goblin = figure();
    int parts = 0;
    for (const Surface& surface : goblin.surfaces) {
        const bool left = surface.name.starts_with("Left");
        const bool leg =
            surface.name.find("Leg") != std::string::npos || surface.name.find("Foot") != std::string::npos;
        const bool hand = surface.name.find("Hand") != std::string::npos;
        parts += leg || hand ? 1 : 0;
        for (const Influences& vertex : leg || hand ? *surface.weights : Weights()) {
            ASSERT_LT(weight_below(goblin, vertex, left ? "r_hip" : "l_hip"), 0.01F) << surface.name;
            ASSERT_NEAR(weight_below(goblin, vertex, left ? "l_shoulder" : "r_shoulder"), hand ? 1 : 0, 0.01)
                << surface.name;
        }
    }
    EXPECT_EQ(parts, 8);
}

TEST_F(CorpusRigs, TheGoblinsWristsAreWhereItsHandsBeginAndItsLegsShareItsCrotch) {
    run("import", {{"file", corpus("scans/Goblin_avatar.obj").string()}});
    run("rig", {});
    const Figure goblin = figure();
    for_each_vertex(goblin, [&](const Vec3& at, const Influences& vertex) {
        if (std::abs(at.x()) < 1e-5F) {
            EXPECT_NEAR(weight_below(goblin, vertex, "l_hip"), weight_below(goblin, vertex, "r_hip"), 0.1);
        }
    });
    for (const Surface& surface : goblin.surfaces) {
        if (surface.name.find("Hand") != std::string::npos) {
            const Box hand = bounds(surface.mesh.positions.to_vector());
            const Vec3 wrist = place_of(goblin, surface.name.starts_with("Left") ? "l_radiocarpal" : "r_radiocarpal");
            EXPECT_NEAR(wrist.y(), hand.max().y(), 0.25F * hand.sizes().y());
        }
    }
}

TEST_F(CorpusRigs, AClipOfMorphsAlonePlaysOnANewSkeleton) {
    run("import", {{"file", corpus("gltf/AnimatedMorphCube.glb").string()}});
    const MorphWeights before = shown_morphs(scene, *scene.objects().front(), 1);
    EXPECT_TRUE(run("rig", {{"as", "creature"}}).warnings.empty());
    EXPECT_EQ(shown_morphs(scene, *scene.objects().front(), 1), before);
    EXPECT_NE(shown_morphs(scene, *scene.objects().front(), 2), before);
}

TEST_F(CorpusRigs, OtherPeoplesBodiesGetAnAdultsProportions) {
    // The scan has Z up, and once it stands, its back is to +Z.
    for (const auto& [name, facing] : {std::pair("scans/smpl_man.obj", 1.0F), {"scans/hsrd_man.glb", -1.0F}}) {
        scene = {};
        run("import", {{"file", corpus(name).string()}});
        EXPECT_TRUE(run("rig", {{"method", "distance"}}).warnings.empty()) << name;
        // Shares of stature from Drillis and Contini (1966). The shoulder turns some 4 cm under their point, the
        // acromion.
        const float height = seen().sizes().y();
        EXPECT_NEAR(place_of(figure(), "l_hip").y() / height, 0.53, 0.035) << name;
        EXPECT_NEAR(place_of(figure(), "r_knee").y() / height, 0.285, 0.03) << name;
        EXPECT_NEAR(place_of(figure(), "l_shoulder").y() / height, 0.818 - 0.04 / height, 0.025) << name;
        EXPECT_GT(facing * place_of(figure(), "l_radiocarpal").x(), 0.25F) << name;
    }
}

}  // namespace
}  // namespace toile::testing
