#include <gmock/gmock.h>

#include "support/files.h"
#include "toile/motion/clip.h"
#include "toile/motion/walk.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/properties.h"
#include "toile/scene/solve.h"
#include "toile/scene/tape_part.h"

namespace toile {
namespace {

using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;

/// A body, a tape from the top of its head to the floor, and a walk.
class SceneTest : public ::testing::Test {
protected:
    SceneTest() {
        auto person = std::make_shared<BodyPart>();
        person->spec.measurements["stature"] = 1.6;
        body = scene.add({.name = "Ana", .part = person});
        scene = refreshed(scene);

        auto height = std::make_shared<TapePart>();
        height->body = body;
        height->tape = {.kind = TapeKind::height, .points = {crown()}};
        tape = scene.add({.name = "Crown", .part = height});

        auto steps = std::make_shared<MotionPart>();
        steps->body = body;
        steps->walk = std::make_shared<const Walk>(Walk{.distance = 3});
        walk = scene.add({.name = "walk", .part = steps});
        scene = refreshed(scene);
    }

    [[nodiscard]] SurfacePoint crown() const {
        const Mesh& skin = solved_body(scene.at(body)).figure.surfaces[0].mesh;
        SurfacePoint top;
        for (Index face = 0; face < skin.topology->face_count(); ++face) {
            if (position_of(skin, {.face = face}).y() > position_of(skin, top).y()) {
                top.face = face;
            }
        }
        return top;
    }

    ObjectId add_child(const Parent& parent) {
        const ObjectId child = scene.add({.name = "Child", .parent = parent, .part = std::make_shared<BodyPart>()});
        scene = refreshed(scene);
        return child;
    }

    [[nodiscard]] Vec3 joint_at(const std::string& name, std::optional<double> time) const {
        const PosedSkeleton posed = evaluate(scene, time).skeletons.at(0);
        return posed.world_from_joint[posed.skeleton->joint(name)].translation();
    }

    Scene scene;
    ObjectId body = 0;
    ObjectId tape = 0;
    ObjectId walk = 0;
};

TEST_F(SceneTest, AnEditReplacesOnlyWhatItTouches) {
    const Scene before = scene;
    set_property(scene, tape, "name", "Top");
    EXPECT_EQ(before.at(tape).name, "Crown");
    EXPECT_EQ(&scene.at(body), &before.at(body));
    EXPECT_EQ(scene.at(tape).part, before.at(tape).part);
}

TEST_F(SceneTest, IdsAreNeverGivenTwiceAndNamesAreNumbered) {
    const Object again = scene.at(tape);
    scene.remove(walk);
    const ObjectId added = scene.add(again);
    EXPECT_GT(added, walk);
    EXPECT_EQ(scene.at(added).name, "Crown 2");
    EXPECT_THAT(error_of([&] { set_property(scene, added, "name", "Ana"); }), HasSubstr("already called"));
}

TEST_F(SceneTest, ACycleIsRefusedAndLeavesTheScene) {
    const Scene before = scene;
    EXPECT_THAT(error_of([&] { set_property(scene, body, "parent.object", tape); }), HasSubstr("depend on itself"));
    EXPECT_THAT(error_of([&] { set_property(scene, body, "parent.object", body); }), HasSubstr("depend on itself"));
    EXPECT_THAT(error_of([&] { set_property(scene, tape, "body", walk); }), HasSubstr("not a body"));
    EXPECT_EQ(scene, before);
}

TEST_F(SceneTest, ObjectsComeAfterWhatTheyDependOn) {
    const ObjectId later = add_child({});
    set_property(scene, body, "parent.object", later);
    std::vector<ObjectId> order;
    for (const Object* object : scene.in_order()) {
        order.push_back(object->id);
    }
    EXPECT_THAT(order, ElementsAre(later, body, tape, walk));
}

TEST_F(SceneTest, RemovingABodyTakesWhatDependsOnItAndFreesItsChildren) {
    const ObjectId child = add_child({.object = body});
    scene.remove(body);
    ASSERT_EQ(scene.objects().size(), 1);
    EXPECT_EQ(scene.at(child).parent.object, 0);
}

TEST_F(SceneTest, AMeasurementMakesTheBodyAndItsTapeStaleButAPoseDoesNot) {
    set_property(scene, body, "pose.l_elbow", Value::List{0, 0, 0, 1});
    set_property(scene, body, "transform.translation", Value::List{"50cm", 0, 0});
    EXPECT_FALSE(any_stale(scene));

    set_property(scene, body, "spec.measurements.stature", 1.8);
    EXPECT_TRUE(is_stale(scene, body));
    EXPECT_TRUE(is_stale(scene, tape));
    EXPECT_NEAR(scene.at(tape).solution<TapePart>()->value, 1.6, 0.01);
    scene = refreshed(scene);
    EXPECT_FALSE(any_stale(scene));
    EXPECT_NEAR(scene.at(tape).solution<TapePart>()->value, 1.8, 0.01);
}

TEST_F(SceneTest, AResultIsDroppedIfItsInputsChangedMeanwhile) {
    set_property(scene, body, "spec.measurements.stature", 1.7);
    const Scene solved = refreshed(scene);
    set_property(scene, body, "name", "Renamed");
    EXPECT_FALSE(any_stale(with_results_of(scene, solved)));
    set_property(scene, body, "spec.measurements.stature", 1.75);
    EXPECT_EQ(with_results_of(scene, solved), scene);
}

TEST_F(SceneTest, MergingRenumbersReferencesAndSolvesNothing) {
    const std::vector<ObjectId> added = scene.merge(Scene(scene));
    ASSERT_EQ(added.size(), 3);
    EXPECT_EQ(scene.at(added[0]).name, "Ana 2");
    EXPECT_EQ(scene.at(added[1]).as<TapePart>()->body, added[0]);
    EXPECT_EQ(playing_motion(scene, added[0])->id, added[2]);
    EXPECT_FALSE(any_stale(scene));
}

TEST_F(SceneTest, PropertiesAreCheckedAgainstTheirTables) {
    EXPECT_EQ(property(scene, body, "spec.measurements.stature"), Value(1.6));
    EXPECT_THAT(error_of([&] { set_property(scene, body, "spec.sexx", "male"); }), HasSubstr("did you mean 'sex'"));
    EXPECT_THAT(error_of([&] { set_property(scene, body, "spec.hanim_level", 7); }), HasSubstr("hanim_level"));
    EXPECT_THAT(error_of([&] { set_property(scene, 0, "frame_rate", 0); }), HasSubstr("frame_rate"));
    EXPECT_THAT(error_of([&] { set_property(scene, body, "transform.scale", Value::List{1, 0, 1}); }),
                HasSubstr("scale"));
    set_property(scene, body, "spec.measurements.stature", Value());
    EXPECT_TRUE(scene.at(body).as<BodyPart>()->spec.measurements.empty());

    const auto fields = describe_properties(scene, walk);
    const auto name_of = [](const FieldDescription& field) { return field.info.name; };
    const auto place = std::ranges::find(fields, "transform", name_of);
    ASSERT_NE(place, fields.end());
    const auto distance = std::ranges::find(place->members, "translation", name_of);
    ASSERT_NE(distance, place->members.end());
    EXPECT_EQ(distance->type, FieldType::vector);
    EXPECT_EQ(distance->info.quantity, Quantity::length);
}

TEST_F(SceneTest, WithNoTimeABodyStandsInItsBindPose) {
    const Frame frame = evaluate(scene);
    for (const Affine& matrix : *frame.drawables.at(0).deformation.palette) {
        EXPECT_TRUE(matrix.matrix().isIdentity(1e-4F));
    }
    EXPECT_NEAR(joint_at("humanoid_root", duration(scene)).z() - joint_at("humanoid_root", 0).z(), 3, 0.01);
}

TEST_F(SceneTest, TheClipFollowsAChangeOfBody) {
    const float hips_before = joint_at("humanoid_root", 1).y();
    set_property(scene, body, "spec.measurements.stature", 1.92);
    scene = refreshed(scene);
    EXPECT_NEAR(joint_at("humanoid_root", 1).y() / hips_before, 1.92 / 1.6, 0.06);
    EXPECT_NEAR(joint_at("humanoid_root", duration(scene)).z() - joint_at("humanoid_root", 0).z(), 3, 0.01);
}

TEST_F(SceneTest, ATurnIsAddedToTheClipAndStopsAtTheJointsLimit) {
    const Skeleton& skeleton = *solved_body(scene.at(body)).figure.skeleton;
    const int skull = skeleton.joint("skullbase");
    const Quat played = shown_pose(scene, scene.at(body), 1)[skull].rotation;
    const Quat nod = turn(0.1F, Vec3::UnitX());
    set_property(scene, body, "pose.skullbase", Value::List{nod.x(), nod.y(), nod.z(), nod.w()});
    EXPECT_NEAR(shown_pose(scene, scene.at(body), 1)[skull].rotation.angularDistance(played), 0.1, 1e-3);

    const Quat backwards = turn(-1.5F, Vec3::UnitX());
    set_property(scene, body, "pose.l_knee", Value::List{backwards.x(), 0, 0, backwards.w()});
    EXPECT_GT(rotation_vector(shown_pose(scene, scene.at(body), {})[skeleton.joint("l_knee")].rotation).x(), -0.3F);
}

TEST_F(SceneTest, ChildrenFollowAJointASiteAndAPointOfTheSkin) {
    const Skeleton& skeleton = *solved_body(scene.at(body)).figure.skeleton;
    const ObjectId on_joint = add_child({.object = body, .joint = "l_radiocarpal"});
    const ObjectId on_site = add_child({.object = body, .site = skeleton.sites.at(0).name});
    const ObjectId on_skin = add_child({.object = body, .point = crown()});
    const auto place = [&](ObjectId id, double time) { return Vec3(world_from_object(scene, id, time).translation()); };

    EXPECT_LT((place(on_joint, 2) - joint_at("l_radiocarpal", 2)).norm(), 1e-5);
    EXPECT_NEAR(place(on_site, duration(scene)).z() - place(on_site, 0).z(), 3, 0.05);
    const Polyline line = evaluate(scene, 2).lines.at(0);
    EXPECT_GT(place(on_skin, 2).z(), 0.5);
    EXPECT_LT(
        std::min((place(on_skin, 2) - line.points.front()).norm(), (place(on_skin, 2) - line.points.back()).norm()),
        0.01);
}

TEST_F(SceneTest, HidingABodyHidesItsTapesButNotItsChildren) {
    const ObjectId child = add_child({.object = body, .joint = "skullbase"});
    set_property(scene, body, "visible", false);
    const Frame frame = evaluate(scene);
    EXPECT_TRUE(frame.lines.empty());
    ASSERT_EQ(frame.skeletons.size(), 1);
    EXPECT_EQ(frame.skeletons[0].object, child);
    EXPECT_GT(frame.drawables.at(0).world_from_model.translation().y(), 1.3);
}

TEST_F(SceneTest, BuiltInTapesAreDrawnOnRequestAndTravelWithTheBody) {
    Frame frame = evaluate(scene, duration(scene));
    frame.lines.clear();
    add_tape_lines(scene, std::array<std::string, 2>{"waist", "thigh"}, frame);
    ASSERT_EQ(frame.lines.size(), 3);
    for (const Polyline& line : frame.lines) {
        EXPECT_TRUE(line.closed);
        EXPECT_NEAR(bounds(line.points).center().z(), 3, 0.15);
    }
}

}  // namespace
}  // namespace toile
