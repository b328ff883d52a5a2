#include <gmock/gmock.h>

#include "toile/ops/script.h"
#include "toile/rig/joint_angles.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/tape_part.h"
#include "toile/tools/posing.h"
#include "user.h"

namespace toile::studio {
namespace {

using ::testing::HasSubstr;

class Measuring : public User {
protected:
    void SetUp() override {
        User::SetUp();
        start_with_body();
    }

    [[nodiscard]] bool is_set(const char* name) const { return part().spec.measurements.contains(name); }

    [[nodiscard]] double last_tape() const {
        const auto tapes = editor().scene().all<TapePart>();
        return tapes.empty() ? 0 : tapes.back()->solution<TapePart>()->value;
    }
};

TEST_F(Measuring, FieldsTakeAnyUnitAndShowTheUsers) {
    const double average_inseam = reading("inseam");
    enter("stature", "5ft11in");
    EXPECT_NEAR(reading("stature"), 1.8034, 0.002);
    EXPECT_EQ(field("stature")->text(), "180.3 cm");
    EXPECT_EQ(field("stature")->property("state"), "set");
    EXPECT_EQ(field("inseam")->property("state"), "estimate");
    EXPECT_GT(reading("inseam"), average_inseam + 0.05);

    enter("waist", "71,5");
    EXPECT_NEAR(reading("waist"), 0.715, 0.002);
    click("Units: in");
    EXPECT_EQ(field("stature")->text(), "71.00 in");
    enter("mass", "140");
    EXPECT_NEAR(part().spec.measurements.at("mass"), 63.503, 0.001);
    EXPECT_EQ(steps(), 3);

    press("Ctrl+Z");
    EXPECT_FALSE(is_set("mass"));
}

TEST_F(Measuring, TabGoesFromFieldToFieldAndTakesWhatWasTyped) {
    click("stature");
    type("170");
    press("Tab");
    type("60");
    press("Tab");
    EXPECT_THAT(part().spec.measurements,
                ::testing::ElementsAre(::testing::Pair("mass", 60), ::testing::Key("stature")));
    press("Tab");
    EXPECT_EQ(steps(), 2);
}

TEST_F(Measuring, BadInputIsExplainedAndChangesNothing) {
    enter("stature", "17cm");
    EXPECT_THAT(banner().toStdString(), HasSubstr("17"));
    enter("stature", "tall");
    EXPECT_THAT(banner().toStdString(), HasSubstr("tall"));
    EXPECT_EQ(field("stature")->text(), "tall");
    EXPECT_EQ(steps(), 0);
    enter("stature", "170");
    EXPECT_EQ(banner(), "");
}

TEST_F(Measuring, AnImpossibleValueIsReportedInTheUsersUnit) {
    click("Units: in");
    enter("stature", "170");
    EXPECT_THAT(banner().toStdString(), HasSubstr("170.00 in is impossible"));
    EXPECT_FALSE(banner().contains("cm"));
    EXPECT_EQ(steps(), 0);
}

TEST_F(Measuring, UndoDropsWhatIsHalfTyped) {
    enter("stature", "170");
    click("waist");
    type("8");
    click("Undo: Set stature");
    click(background());
    EXPECT_TRUE(part().spec.measurements.empty());
    EXPECT_EQ(banner(), "");
}

TEST_F(Measuring, TheLockHoldsAnEstimateAndLetsGoOfAValue) {
    const double waist = reading("waist");
    click("Lock waist");
    enter("mass", "78");
    EXPECT_NEAR(reading("waist"), waist, 0.002);
    click("Lock waist");
    EXPECT_FALSE(is_set("waist"));
    EXPECT_GT(reading("waist"), waist + 0.03);

    click("mass");
    press("Ctrl+A");
    press("Backspace");
    press("Return");
    EXPECT_FALSE(is_set("mass"));
}

TEST_F(Measuring, MissedMeasurementsAreMarked) {
    enter("stature", "150");
    enter("inseam", "115");
    const auto& missed = solved_body(body()).missed;
    ASSERT_FALSE(missed.empty());
    EXPECT_EQ(field(missed.front().name.c_str())->property("state"), "missed");
    EXPECT_THAT(banner().toStdString(), HasSubstr(missed.front().name));
}

TEST_F(Measuring, OneSideCanDiffer) {
    click("Legs");
    click("Calf: left and right");
    enter("l_calf", "38");
    enter("r_calf", "36");
    EXPECT_NEAR(reading("l_calf") - reading("r_calf"), 0.02, 0.004);
}

TEST_F(Measuring, ScrubbingIsLiveOneStepAndCancelledByEscape) {
    const Scene first = editor().scene();
    const double hip = reading("hip");
    pull(middle_of("hip"), {40, 0});
    EXPECT_GT(reading("hip"), hip + 0.05);
    press("Ctrl+N");
    press("Esc");
    let_go();
    EXPECT_TRUE(editor().scene() == first);

    drag(middle_of("hip"), {-20, 0});
    EXPECT_LT(reading("hip"), hip - 0.02);
    EXPECT_EQ(steps(), 1);
    EXPECT_EQ(editor().document().undo_name(), "Set hip");
}

TEST_F(Measuring, HoveringAFieldShowsItsTape) {
    const QPoint neck = on_tape("neck");
    const QColor bare = colour_at(neck);
    move(middle_of("neck"));
    EXPECT_GT(colour_at(neck).hsvSaturation(), bare.hsvSaturation() + 40);
    move(middle_of("outliner"));
    EXPECT_EQ(colour_at(neck), bare);
}

TEST_F(Measuring, DraggingATapeChangesItsMeasurementAlone) {
    enter("hip", "104");
    const double waist = reading("waist");
    const QImage before = picture();
    pull(on_tape("waist"), {6, 0});
    EXPECT_GT(reading("waist"), waist + 0.05);
    EXPECT_GT(differing_pixels(picture(), before), 500);
    press("Esc");
    let_go();
    EXPECT_EQ(reading("waist"), waist);

    drag(on_tape("waist"), {-4, 0}, Qt::LeftButton, Qt::ControlModifier);
    const double centimetres = 100 * part().spec.measurements.at("waist");
    EXPECT_LT(centimetres, 100 * waist - 3);
    EXPECT_NEAR(centimetres, std::round(centimetres), 1e-6);
    EXPECT_NEAR(reading("hip"), 1.04, 0.002);
    EXPECT_EQ(editor().document().undo_name(), "Set waist");
    EXPECT_EQ(steps(), 2);
}

TEST_F(Measuring, DraggingTheLabelOfStatureUpwardsMakesTheBodyTaller) {
    const double stature = reading("stature");
    const QPoint crown = in_view(solved_body(body()).readings.at("stature").path.front().position);
    const int top = in_view(Vec3(0, stature, 0)).y();
    std::ignore = picture();
    drag({crown.x() + 220, top}, {0, -20});
    EXPECT_NEAR(reading("stature"), stature + 20 * viewport().view().pixel_span(Vec3::UnitY()), 0.01);
}

TEST_F(Measuring, ClickingATapeGoesToItsField) {
    click(on_tape("chest"));
    type("97");
    press("Return");
    EXPECT_NEAR(reading("chest"), 0.97, 0.002);
}

TEST_F(Measuring, TapesOfOnesOwnAreLaidByClickingAndFollowTheShape) {
    press("1");
    press("T");
    const Vec3 knee = joint("l_knee");
    const Vec3 thigh = (knee + joint("l_hip")) / 2;
    click("Kind of tape: Height");
    click(in_view(knee));
    EXPECT_NEAR(last_tape(), knee.y(), 0.005);

    click("Kind of tape: Straight");
    click(in_view(knee));
    click(in_view(joint("r_knee")));
    EXPECT_NEAR(last_tape(), 2 * knee.x(), 0.008);

    click("Kind of tape: Along");
    click(in_view(joint("r_knee")));
    press("Esc");
    click(in_view(knee));
    click(in_view(thigh));
    press("Return");
    EXPECT_NEAR(last_tape(), (thigh - knee).norm(), 0.02);

    click("Kind of tape: Girth");
    click(in_view(thigh));
    const double girth = last_tape();
    EXPECT_GT(girth, reading("knee"));
    EXPECT_LT(girth, reading("thigh"));
    EXPECT_EQ(steps(), 4);
    enter("mass", "95");
    EXPECT_GT(last_tape(), girth + 0.04);
}

TEST_F(Measuring, SlidersSexColoursAndLevelAreEdits) {
    enter("chest", "96");
    click("Sex: Male");
    EXPECT_EQ(part().spec.sex, Sex::male);

    click_tab("Shape");
    const SliderInfo slider = sliders_of(default_template()).at(0);
    drag(middle_of(slider.name.c_str()), {70, 0});
    EXPECT_GT(part().spec.sliders.at(slider.name), 0.2);
    EXPECT_NEAR(reading("chest"), 0.96, 0.002);
    press("Backspace");
    EXPECT_TRUE(part().spec.sliders.empty());

    click_tab("Look");
    const int light = colour_at(in_view(joint("l_knee"))).lightness();
    click("Skin #5e3b29");
    EXPECT_LT(colour_at(in_view(joint("l_knee"))).lightness(), light - 40);
    click("H-Anim level: 1");
    EXPECT_EQ(solved_body(body()).figure.skeleton->joints.size(), 18);
}

class Posing : public User {
protected:
    void SetUp() override {
        User::SetUp();
        start_with_body();
        press("1");
        press("R");
    }

    [[nodiscard]] Vec3 angles(const char* name) const {
        const Skeleton& skeleton = *solved_body(body()).figure.skeleton;
        const int index = skeleton.joint(name);
        return joint_angles(skeleton.joints[index], shown_pose(editor().scene(), body(), std::nullopt)[index].rotation);
    }

    [[nodiscard]] QPoint upper_arm() const { return in_view(0.35F * joint("l_shoulder") + 0.65F * joint("l_elbow")); }
};

TEST_F(Posing, ALimbFollowsThePointerAndItsScriptGivesTheSameScene) {
    const Scene first = editor().scene();
    const Vec3 hand = joint("l_radiocarpal");
    pull(upper_arm(), {15, -45});
    EXPECT_EQ(editor().selection().joint, "l_shoulder");
    EXPECT_GT(joint("l_radiocarpal").y(), hand.y() + 0.2F);
    press("Esc");
    let_go();
    EXPECT_TRUE(editor().scene() == first);

    click(background());
    drag(upper_arm(), {15, -45});
    EXPECT_EQ(steps(), 1);
    EXPECT_EQ(editor().document().undo_name(), "Turn left shoulder");
    Context context;
    EXPECT_TRUE(scene_to_value(run_script(first, editor().document().script(), context).scene) ==
                scene_to_value(editor().scene()));

    const QPoint forearm = in_view(0.3F * joint("l_elbow") + 0.7F * joint("l_radiocarpal")) + QPoint(0, 3);
    press("M");
    EXPECT_TRUE(is_skin(colour_at(forearm)));
    press("Alt+Shift+R");
    EXPECT_FALSE(is_skin(colour_at(forearm)));
}

TEST_F(Posing, AClipOnAPosedBodySaysSoAndOffersToResetThePose) {
    drag(upper_arm(), {15, -45});
    click("Walk");
    EXPECT_THAT(banner().toStdString(), HasSubstr("turned joints"));
    click("First frame");
    click("Dismiss");
    press("M");
    find("Clip")->setFocus();
    press("Up");
    EXPECT_EQ(banner(), "");
    press("Down");
    EXPECT_THAT(banner().toStdString(), HasSubstr("turned joints"));
    click_tab("Measure");
    click("Reset pose");
    EXPECT_TRUE(part().pose.empty());
    EXPECT_EQ(banner(), "");
}

TEST_F(Posing, ARingTurnsAboutItsAxisSnapsAndStopsAtTheLimit) {
    press("3");
    const QPoint knee = in_view(joint("l_knee"));
    editor().select({body().id, "l_knee"});
    const float before = angles("l_knee").x();
    // Seen from the body's left, its back is to the right: from the ring's bottom to its right is a quarter turn.
    const int radius = static_cast<int>(Gizmo::ring_pixels);
    const QPoint grip = knee + QPoint(radius / 2, radius * 87 / 100);
    drag(grip, knee + QPoint(radius, 3) - grip, Qt::LeftButton, Qt::ControlModifier);
    EXPECT_NEAR(degrees(angles("l_knee").x() - before), 60, 0.5);

    press("Alt+R");
    drag(grip, {-2 * radius, -radius});
    const Skeleton& skeleton = *solved_body(body()).figure.skeleton;
    EXPECT_NEAR(angles("l_knee").x(), skeleton.joints[skeleton.joint("l_knee")].limits->lower.x(), 1e-3);
}

TEST_F(Posing, AKeyHoldsTheTurnToOneAxis) {
    press("0");
    const Vec3 hip = joint("l_hip");
    const Vec3 thigh = joint("l_knee") - hip;
    const Vec3 across =
        joint_gizmo(editor().frame().skeletons[0], solved_body(body()).figure.skeleton->joint("l_hip")).axes.col(0);
    pull(in_view(hip + 0.6F * thigh), {-50, -30});
    EXPECT_GT(std::abs((joint("l_knee") - hip - thigh).dot(across)), 0.03F);
    press("X");
    let_go();
    EXPECT_NEAR((joint("l_knee") - hip - thigh).dot(across), 0, 1e-3);
    EXPECT_GT((joint("l_knee") - hip - thigh).norm(), 0.05F);
}

TEST_F(Posing, AnglesCanBeTyped) {
    click(in_view(joint("r_elbow")));
    ASSERT_EQ(editor().selection().joint, "r_elbow");
    enter("About X", "-90");
    const Vec3 upper = (joint("r_shoulder") - joint("r_elbow")).normalized();
    EXPECT_NEAR(degrees(std::acos(upper.dot((joint("r_radiocarpal") - joint("r_elbow")).normalized()))), 90, 3);
    enter("About X", "90");
    EXPECT_LT(degrees(angles("r_elbow").x()), 20);
}

TEST_F(Posing, TheWholeBodyMovesAndTurns) {
    press("G");
    const QPoint origin = in_view(Vec3::Zero());
    const float pixel = viewport().view().pixel_span(Vec3::Zero());
    drag(origin + QPoint(85, 0), {100, -60});
    EXPECT_NEAR(body().transform.translation.x(), 100 * pixel, 2 * pixel);
    EXPECT_EQ(body().transform.translation.y(), 0);
    EXPECT_EQ(in_view(Vec3::Zero()), origin);

    drag(in_view(body().transform.translation) + QPoint(-30, 0), {60, 0}, Qt::LeftButton, Qt::ControlModifier);
    EXPECT_NEAR(degrees(twist_angle(body().transform.rotation, Vec3::UnitY())), 60, 0.01);
    enter("Facing", "180");
    EXPECT_LT(joint("l_hip").x(), joint("r_hip").x());
    EXPECT_EQ(steps(), 3);
}

class Playing : public User {
protected:
    void SetUp() override {
        User::SetUp();
        start_with_body();
        click("Walk");
    }

    [[nodiscard]] double time() const { return editor().time().value(); }
};

TEST_F(Playing, ANewClipPlaysAndTheCameraFollows) {
    EXPECT_TRUE(eventually([this] { return time() > 0.3; }));
    press("Space");
    const double paused = time();
    std::ignore = picture();
    EXPECT_EQ(time(), paused);

    click("Last frame");
    EXPECT_NEAR(joint("humanoid_root").z(), 4, 0.1);
    EXPECT_TRUE(is_skin(colour_at(in_view(joint("l_knee")))));
    EXPECT_NEAR(in_view(joint("humanoid_root")).x(), middle_of("viewport").x(), 80);

    click("Follow the body");
    const Vec3 eye = viewport().view().camera.eye;
    click("First frame");
    EXPECT_EQ(viewport().view().camera.eye, eye);
}

TEST_F(Playing, TheRulerTheNumberAndTheKeysChooseAFrame) {
    drag(middle_of("Time") - QPoint(100, 0), {100, 0});
    EXPECT_NEAR(time(), duration(editor().scene()) / 2, 0.1);
    click("Frame");
    press("Ctrl+A");
    type("36");
    press("Return");
    EXPECT_EQ(time(), 1.5);
    press("Right");
    EXPECT_DOUBLE_EQ(time(), 37.0 / 24);

    find("Clip")->setFocus();
    press("Up");
    EXPECT_FALSE(editor().time());
    EXPECT_NEAR(joint("humanoid_root").z(), 0, 0.1);
    EXPECT_EQ(steps(), 1);
}

TEST_F(Playing, ABodyThatHasWalkedOffTurnsWhereItStands) {
    click("Last frame");
    press("1");
    press("G");
    const Vec3 root = joint("humanoid_root");
    drag(in_view(root.cwiseProduct(Vec3(1, 0, 1))) + QPoint(-30, 0), {60, 0});
    EXPECT_GT(degrees(twist_angle(body().transform.rotation, Vec3::UnitY())), 45);
    EXPECT_LT((joint("humanoid_root") - root).norm(), 1e-3F);
}

TEST_F(Playing, LoopsOrStopsAtTheEnd) {
    const double end = last_frame(editor().scene()) / 24.0;
    for (const bool loops : {true, false}) {
        click("Last frame");
        press("Left");
        editor().preferences.loop.set(loops);
        press("Space");
        EXPECT_TRUE(eventually([&] { return loops ? time() < end - 0.5 : time() == end; })) << loops;
    }
}

}  // namespace
}  // namespace toile::studio
