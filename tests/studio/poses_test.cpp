#include <QTreeWidget>

#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"
#include "user.h"

namespace toile::studio {
namespace {

class Poses : public User {
protected:
    void take(const QString& pose) {
        auto* list = window->findChild<QTreeWidget*>("pose_list");
        QTreeWidgetItem* item = list->findItems(pose, Qt::MatchExactly).at(0);
        list->scrollToItem(item);
        click(list->viewport()->mapTo(window.get(), list->visualItemRect(item).center()));
    }
};

TEST_F(Poses, TwoClicksInTheLibraryBlockAMoveThatShowsItsTrailAndSkins) {
    start_with_body();
    press("Ctrl+4");
    click_tab("Pose");
    editor().preferences.auto_key.set(true);
    take("Stand");
    const float hanging = joint("r_radiocarpal").y();
    editor().set_time(1);
    take("Wave");
    EXPECT_GT(joint("r_radiocarpal").y(), joint("r_shoulder").y());
    editor().set_time(0);
    EXPECT_NEAR(joint("r_radiocarpal").y(), hanging, 1e-4);

    editor().set_time(0.5);
    editor().select({body().id, "r_radiocarpal"});
    QImage before = picture();
    for (const char* keys : {"Shift+T", "Alt+O"}) {
        press(keys);
        const QImage after = picture();
        EXPECT_GT(differing_pixels(before, after), 200) << keys;
        before = after;
    }

    editor().set_time(1);
    const Vec3 waving = joint("r_radiocarpal");
    press("Ctrl+Shift+C");
    enter("Name of the pose", "<b>Hello");
    editor().set_time(2);
    press("Ctrl+Alt+V");
    EXPECT_LT((joint("l_radiocarpal") - waving.cwiseProduct(Vec3(-1, 1, 1))).norm(), 3e-3);
    editor().set_time(3);
    take("<b>Hello");
    EXPECT_LT((joint("r_radiocarpal") - waving).norm(), 1e-3);
    EXPECT_EQ(key_times(animation_of(body()).keys), (std::vector<double>{0, 1, 2, 3}));
}

TEST_F(Poses, LeavingAnimateGivesTheViewItsRoomBack) {
    start_with_body();
    const QSize whole = window->size();
    const QSize view = viewport().size();
    press("Ctrl+4");
    settle();
    EXPECT_LT(viewport().height(), view.height());
    press("Ctrl+1");
    settle();
    EXPECT_EQ(window->size(), whole);
    EXPECT_EQ(viewport().height(), view.height());
}

TEST_F(Poses, SelectedStrokesBecomeASetThatTakesKeys) {
    start_with_body();
    const ObjectId canvas = added_by(*editor().apply({"add_canvas"}));
    editor().apply({"draw_stroke", parse_json(R"({"points": [[0.3, 1], [0.6, 1]]})")});
    press("Ctrl+5");
    editor().select({canvas});
    press("Ctrl+A");
    window->studio().actions.find("animate_strokes")->trigger();
    settle();
    editor().preferences.auto_key.set(true);
    editor().set_time(1);
    enter("Spin", "90");
    EXPECT_NEAR(object_at(editor().scene(), canvas, 0.5).as<CanvasPart>()->sets.at(0).turn, pi / 4, 1e-4);
}

}  // namespace
}  // namespace toile::studio
