#include <QMenu>
#include <QPushButton>
#include <QTreeWidget>

#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/foot_lock_part.h"
#include "toile/scene/goal_part.h"
#include "toile/tools/reach_handles.h"
#include "user.h"

namespace toile::studio {
namespace {

class InverseKinematics : public User {
protected:
    void begin() {
        start_with_body();
        press("Ctrl+4");
        press("I");
    }
    [[nodiscard]] float pixels_between(const Vec3& point, QPoint at) const {
        return static_cast<float>((in_view(point) - at).manhattanLength());
    }
    [[nodiscard]] Vec3 pole() const {
        const auto handles = reach_handles(editor().scene(), editor().frame(), editor().time(), body().id,
                                           editor().selection().object, editor().selection().joint);
        const auto found = std::ranges::find(handles, ReachHandle::Shape::pole, &ReachHandle::shape);
        return handles.at(found - handles.begin()).place;
    }
};

TEST_F(InverseKinematics, AHandDrawsTheBodyAlongAndAPinnedOneStays) {
    begin();
    editor().preferences.auto_key.set(true);
    editor().set_time(1);
    const Vec3 right = joint("r_radiocarpal");
    const Vec3 toe = joint("l_metatarsophalangeal_2");
    const float hips = joint("humanoid_root").y();
    click(in_view(right));
    const std::size_t before = steps();
    const QPoint from = in_view(joint("humanoid_root"));
    pull(from, {0, 30});
    settle();
    EXPECT_LT(joint("humanoid_root").y(), hips - 0.05F);
    press("Esc");
    let_go();
    EXPECT_EQ(joint("humanoid_root").y(), hips);

    drag(from, {0, 30});
    EXPECT_LE(pixels_between(joint("humanoid_root"), from + QPoint(0, 30)), 2);
    EXPECT_LT((joint("r_radiocarpal") - right).norm(), 1e-3F);
    click(in_view(right));
    const QPoint hand = in_view(joint("l_radiocarpal"));
    drag(hand, {30, 60});
    EXPECT_LE(pixels_between(joint("l_radiocarpal"), hand + QPoint(30, 60)), 2);
    EXPECT_LT((joint("l_metatarsophalangeal_2") - toe).norm(), 1e-3F);
    EXPECT_EQ(steps(), before + 2);
    EXPECT_EQ(editor().document().undo_name(), "Move left wrist");

    const Vec3 wrist = joint("l_radiocarpal");
    drag(in_view(joint("r_radiocarpal")), {25, -35});
    const Vec3 elbow = joint("r_elbow");
    drag(in_view(pole()), {-30, -60});
    EXPECT_GT(joint("r_elbow").y(), elbow.y() + 0.02F);
    editor().set_time(0);
    EXPECT_NEAR(joint("humanoid_root").y(), hips, 1e-5);
    EXPECT_GT((joint("l_radiocarpal") - wrist).norm(), 0.1F);
}

TEST_F(InverseKinematics, AGoalIsAddedDraggedAndHandedBackToKeys) {
    begin();
    qobject_cast<QPushButton*>(find("Add goal"))->menu()->actions().at(1)->trigger();
    const ObjectId goal = editor().selection().object;
    ASSERT_EQ(editor().scene().at(goal).name, "Left hand goal");
    drag(in_view(joint("l_radiocarpal")), {-10, -50});
    EXPECT_TRUE(part().pose.empty());
    EXPECT_LT((joint("l_radiocarpal") - world_from_object(editor().scene(), goal, 0).translation()).norm(), 1e-3F);
    drag(in_view(pole()), {20, 0});
    EXPECT_TRUE(editor().scene().at(goal).as<GoalPart>()->pole);

    editor().set_time(1);
    const Vec3 elbow = joint("l_elbow");
    click("Switch to FK");
    EXPECT_EQ(editor().shown(goal).as<GoalPart>()->position_weight, 0);
    EXPECT_LT((joint("l_elbow") - elbow).norm(), 1e-3F);
    editor().set_time(2);
    press("Shift+I");
    EXPECT_EQ(editor().shown(goal).as<GoalPart>()->position_weight, 1);
    EXPECT_LT((joint("l_elbow") - elbow).norm(), 1e-3F);
}

TEST_F(InverseKinematics, AClickInTheViewChoosesWhatToTouchAndLookAt) {
    begin();
    editor().apply({"add_prop", parse_json(R"({"shape": "sphere", "size": 0.2, "position": [0.55, 1.2, 0.2]})")});
    editor().set_time(1);
    click("Touch");
    press("Esc");
    const Vec3 ball(0.55F, 1.2F, 0.2F);
    EXPECT_TRUE(goals_of(editor().scene(), body().id).empty());
    enter("Hold for", "1");
    for (const char* button : {"Touch", "Look at"}) {
        click(button);
        click(in_view(ball + Vec3(0, 0.06F, 0)));
    }
    ASSERT_EQ(goals_of(editor().scene(), body().id).size(), 2U);
    EXPECT_LT((joint("l_carpal_distal_interphalangeal_2") - ball).norm(), 0.14F);
    editor().set_time(2.5);
    EXPECT_GT((joint("l_carpal_distal_interphalangeal_2") - ball).norm(), 0.2F);
}

TEST_F(InverseKinematics, FeetAreLockedAndAContactIsEdited) {
    begin();
    editor().apply({"walk", parse_json(R"({"distance": 1.5})")});
    editor().pause_wanted.send();
    click("Lock feet");
    settle();
    const auto lock = [&] { return foot_lock_of(editor().scene(), body().id); };
    ASSERT_NE(lock(), nullptr);
    auto* list = qobject_cast<QTreeWidget*>(find("Contacts"));
    ASSERT_GE(list->topLevelItemCount(), 4);
    click(list->viewport()->mapTo(window.get(), list->visualItemRect(list->topLevelItem(0)).center()));
    enter("Lifts at", "0.2");
    EXPECT_EQ(lock()->as<FootLockPart>()->contacts->front().to, 0.2);
    click("Unlock the feet");
    EXPECT_EQ(lock(), nullptr);
}

}  // namespace
}  // namespace toile::studio
