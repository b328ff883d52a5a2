#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>

#include "examples.h"
#include "support/posed_limb.h"
#include "toile/io/toile_file.h"
#include "toile/scene/character_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/rigged_part.h"
#include "toile/skin/fix_tools.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class FixOperations : public DocumentTest {
protected:
    FixOperations() { run(R"({"op": "turn_joint", "joint": "r_elbow", "angles": ["-120deg", 0, 0]})"); }

    [[nodiscard]] static std::vector<Vec3> skin_of(const Scene& scene, std::optional<double> time = {}) {
        return evaluate(scene, time).drawables.front().world_positions();
    }

    /// A vertex of Ana's skin at her right elbow.
    [[nodiscard]] Index at_elbow() const {
        const Figure figure = figure_of(object("Ana"));
        const int elbow = figure.skeleton->joint("r_elbow");
        const Weights& weights = *figure.surfaces[0].weights;
        const auto halfway = [&](const Influences& held) {
            return std::abs(share_below(*figure.skeleton, held, elbow) - 0.5F);
        };
        return static_cast<Index>(std::ranges::min_element(weights, {}, halfway) - weights.begin());
    }

    Report pull(const Vec3& by, std::optional<double> time = {}) {
        const Vec3 from = skin_of(document.scene(), time)[at_elbow()];
        const Vec3 to = from + by;
        return run(fmt::format(R"({{"op": "sculpt_fix", "points": [[{}, {}, {}], [{}, {}, {}]], "time": {}}})",
                               from.x(), from.y(), from.z(), to.x(), to.y(), to.z(),
                               time ? std::to_string(*time) : "null"));
    }
};

TEST_F(FixOperations, ASculptedFixIsSeenAsItWasMadeAndOutlastsSavingAndReshaping) {
    const Vec3 by{-0.012F, 0.003F, 0};
    const Vec3 before = skin_of(document.scene(), 0.6)[at_elbow()];
    const Report report = pull(by, 0.6);
    EXPECT_EQ(report.data.at("region").text(), "sculpted: r_elbow");
    EXPECT_LT((skin_of(document.scene(), 0.6)[at_elbow()] - before - by).norm(), 1e-4F);
    EXPECT_EQ(skin_of(decode_scene(encode_scene(document.scene())), 0.6), skin_of(document.scene(), 0.6));

    run(R"({"op": "set_body", "set": {"hip": "110cm"}})");
    run(R"({"op": "pose_as_fix", "region": "sculpted: r_elbow"})");
    const Value last = run(R"({"op": "list_fixes"})").data.at("fixes").list().back();
    EXPECT_EQ(last.at("origin"), Value("sculpted"));
    EXPECT_NEAR(last.at("weight").number(), 1, 1e-4);
    const Vec3 fixed = skin_of(document.scene())[at_elbow()];
    run(R"({"op": "remove_fix", "region": "sculpted: r_elbow"})");
    EXPECT_NEAR((skin_of(document.scene())[at_elbow()] - fixed).norm(), by.norm(), 1e-4F);
}

TEST_F(FixOperations, SculptingSwitchesToAMethodThatShowsItAndNeedsAPose) {
    run(R"({"op": "set_skin_method", "method": "dqs"})");
    EXPECT_THAT(pull({0, 0.01F, 0}).notes, ElementsAre(HasSubstr("now psd")));
    EXPECT_EQ(figure_of(object("Ana")).method, SkinMethod::psd);
    run(R"({"op": "reset_pose"})");
    EXPECT_THAT(error_of([&] { pull({0, 0.01F, 0}); }), HasSubstr("bend a joint first"));
}

TEST_F(FixOperations, ARemovedJointTakesItsFixesAlongAndSaysSo) {
    pull({0, 0.01F, 0});
    run(R"({"op": "make_character", "object": "Ana"})");
    const Report report = run(R"({"op": "remove_joint", "joint": "r_elbow", "mirror": true})");
    EXPECT_THAT(report.warnings, ElementsAre(HasSubstr("'l_elbow', 'r_elbow', 'sculpted: r_elbow'")));
    const Figure figure = figure_of(object("Ana character"));
    EXPECT_FALSE(figure.surfaces[0].fixes.empty());
    for (const auto& region : figure.surfaces[0].fixes) {
        for (const std::string& joint : region->joints) {
            EXPECT_TRUE(figure.skeleton->find_joint(joint)) << region->name;
        }
    }
}

TEST(RemoveJoint, TheFixOfItsChildKeepsItsPose) {
    const Skeleton skeleton{
        .joints = {{"root"}, {"gone", 0, {Vec3::UnitY(), turn(1, Vec3::UnitZ())}}, {"kept", 1, {Vec3::UnitY()}}}};
    const auto character = std::make_shared<CharacterPart>();
    Figure& figure = character->figure;
    figure = {std::make_shared<const Skeleton>(skeleton), rest_pose(skeleton), limb().surfaces};
    const auto flexed_last = [](Pose pose) {
        pose.back().rotation *= turn(1, Vec3::UnitX());
        return pose;
    };
    const Morphs shapes{{.vertices = {0}, .offsets = {Vec3::UnitX()}}};
    figure.surfaces[0].fixes = {
        make_fix_region("fix", figure, std::array{2}, std::array{flexed_last(figure.bind_pose)}, shapes)};
    Scene scene;
    const ObjectId id = scene.add({.name = "Arm", .part = character});

    Context context;
    const Figure after =
        figure_of(perform(scene, call_of(R"({"op": "remove_joint", "joint": "gone"})"), context).scene.at(id));
    EXPECT_NEAR(list_fixes(after, flexed_last(after.bind_pose)).at(0).weight, 1, 1e-3);
}

TEST_F(FixOperations, SolvingGivesBackTheVolumeThatRemovingLoses) {
    const auto share_lost = [&] {
        const Value elbow = run(R"({"op": "skin_volume"})").data.at("joints").list().at(0);
        EXPECT_EQ(elbow.at("joint"), Value("r_elbow"));
        return std::abs(elbow.at("lost").at("psd").number() / elbow.at("lost").at("lbs").number());
    };
    run(R"({"op": "remove_fix", "region": "r_elbow"})");
    EXPECT_DOUBLE_EQ(share_lost(), 1);
    EXPECT_THAT(run(R"({"op": "solve_fixes", "joints": ["r_elbow", "vt5"]})").warnings,
                ElementsAre("vt5 gets no fixes: it turns too little to need them"));
    EXPECT_LT(share_lost(), 0.25);
}

}  // namespace
}  // namespace toile::testing
