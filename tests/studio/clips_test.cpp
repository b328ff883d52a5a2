#include <QComboBox>
#include <QTest>

#include "animate/time_view.h"
#include "toile/scene/blend.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/events.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/tracks_part.h"
#include "user.h"

namespace toile::studio {
namespace {

class Clips : public User {
protected:
    void apply(const char* operation, Value::Record parameters) const {
        ASSERT_TRUE(editor().apply({operation, std::move(parameters)})) << operation;
        editor().pause_wanted.send();
    }

    /// Drawing the body at each step would take most of the time.
    void start_unseen() {
        start_with_body();
        apply("set_property", {{"object", body().id}, {"path", "visible"}, {"value", false}});
    }
    [[nodiscard]] Vec3 place_of(const char* name) const {
        return Moment{editor().scene(), editor().time()}.world_from_parent({body().id, name}).translation();
    }

    void open_editor() {
        press("Ctrl+4");
        click_tab("Clips");
        settle();
        TimeAxis::of(editor()).show(-0.5, 10);
    }

    void start_with_walks() {
        start_unseen();
        apply("walk", {{"distance", 3}});
        apply("walk", {{"distance", 3}, {"like", "march"}, {"name", "march"}});
        open_editor();
    }

    [[nodiscard]] TimeView& view() const { return *static_cast<TimeView*>(find("clip_view")); }
    [[nodiscard]] QPoint at(double time, int row) const {
        return view().mapTo(window.get(), QPoint(qRound(view().x_of(time)), view().row_rect(row).center().y()));
    }
    [[nodiscard]] QPoint seconds(double time) const { return at(time, 0) - at(0, 0); }
    [[nodiscard]] TimedStrip strip(std::size_t index) const {
        return timed_strips(editor().scene(), *editor().scene().all<TracksPart>().at(0)).at(index);
    }
    [[nodiscard]] std::string last_step() const { return editor().document().undo_name(); }

    void pick(const QString& button, const QString& entry) {
        expect_dialog([entry](QWidget& popup) {
            auto* menu = qobject_cast<QMenu*>(&popup);
            const QList<QAction*> actions = menu->actions();
            const auto found = std::ranges::find(actions, entry, &QAction::text);
            found == actions.end() ? menu->hide()
                                   : QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(*found).center());
        });
        click(button);
        ASSERT_TRUE(eventually([this] { return dialogs_came() && QApplication::activePopupWidget() == nullptr; }));
        settle();
    }
};

TEST_F(Clips, StripsAreAddedDraggedTrimmedAndDeletedInNamedSteps) {
    start_with_walks();
    pick("Add strip", "walk");
    pick("Add strip", "march");
    ASSERT_EQ(strip(1).strip.name, "march");
    EXPECT_GT(strip(1).takeover, 0.25);
    EXPECT_EQ(qobject_cast<QComboBox*>(find("Clip"))->currentText(), "Tracks");

    const double start = strip(1).strip.start;
    const std::size_t before = steps();
    pull(at(start + 2, 1), seconds(-1));
    EXPECT_NEAR(strip(1).strip.start, start - 1, 0.05);
    press("Escape");
    let_go();
    EXPECT_EQ(strip(1).strip.start, start);
    drag(at(start + 2, 1), seconds(-1));
    EXPECT_NEAR(strip(1).takeover, strip(0).end - start + 1, 0.05);
    EXPECT_EQ(steps(), before + 1);
    EXPECT_EQ(last_step(), "Move march");

    const double end = strip(1).end;
    drag(at(end, 1) - QPoint(1, 0), seconds(-1));
    EXPECT_NEAR(strip(1).end, end - 1, 0.05);
    EXPECT_EQ(last_step(), "Trim march");
    drag(at(end - 1, 1) - QPoint(1, 0), seconds(-0.5), Qt::LeftButton, Qt::ShiftModifier);
    EXPECT_NEAR(strip(1).strip.fade_out, 0.5, 0.06);

    drag(at(end - 1.5, 1), at(0, 2) - at(0, 1));
    EXPECT_EQ(strip(1).strip.track, 2);
    click(view().mapTo(window.get(), QPoint(TimeView::gutter_width - 12, view().row_rect(2).center().y())));
    EXPECT_TRUE(strip(1).silent);
    click(at(end - 1.5, 2));
    press("Del");
    EXPECT_EQ(last_step(), "Delete march");
    EXPECT_EQ(editor().scene().all<TracksPart>().at(0)->as<TracksPart>()->strips.size(), 1U);
    EXPECT_NE(editor().scene().find("march"), nullptr);
}

TEST_F(Clips, ThePanelSetsTheChosenStripItsMaskAndItsWarp) {
    start_with_walks();
    drag(at(1, 1), seconds(0.5));
    EXPECT_NEAR(strip(0).strip.start, 0.5, 0.05);
    click(at(2, 1));
    const double length = strip(0).clip_length;
    enter("Speed", "200%");
    EXPECT_NEAR(strip(0).end - strip(0).strip.start, length / 2, 1e-6);
    pick("Mask", "Upper body");
    EXPECT_EQ(strip(0).strip.mask.regions, std::vector{MaskRegion::upper_body});

    click("Key: Weight");
    editor().set_time(2);
    drag(middle_of("Weight"), {-find("Weight")->width() / 2, 0});
    const ObjectId tracks = editor().scene().all<TracksPart>().at(0)->id;
    EXPECT_NEAR(editor().shown(tracks).as<TracksPart>()->strips[0].weight, 0.5, 0.02);
    editor().set_time(0);
    EXPECT_EQ(editor().shown(tracks).as<TracksPart>()->strips[0].weight, 1);

    pull(middle_of("Time warp curve"), {0, 26});
    EXPECT_FALSE(strip(0).strip.warp.keys.empty());
    press("Escape");
    let_go();
    EXPECT_TRUE(strip(0).strip.warp.keys.empty());
    drag(middle_of("Time warp curve"), {0, 26});
    EXPECT_EQ(last_step(), "Warp march");
    EXPECT_NEAR(strip(0).played(std::midpoint(strip(0).strip.start, strip(0).end)), length / 4, 0.03 * length);
    EXPECT_NEAR(strip(0).end - strip(0).strip.start, length / 2, 1e-6);
}

TEST_F(Clips, EventsOfTwoObjectsAreBroughtToAMarker) {
    start_unseen();
    apply("walk", {{"distance", 3}});
    apply("add_prop", {{"shape", "box"}, {"name", "Box"}});
    for (const int time : {0, 4}) {
        apply(
            "set_key",
            {{"object", "Box"}, {"path", "transform.translation"}, {"time", time}, {"value", Value::List{1, 0, time}}});
    }
    const ObjectId box = editor().scene().find("Box")->id;
    open_editor();
    editor().set_time(1);
    press("M");
    const QPoint marker(at(1, 0).x(), view().mapTo(window.get(), view().area().topLeft()).y() - 9);
    drag(marker, seconds(1));
    EXPECT_NEAR(editor().scene().settings.markers.at(0).time, 2, 1e-6);

    editor().select({body().id});
    click("Event");
    drag(at(1, 0), seconds(0.5));
    EXPECT_NEAR(events_of(editor().scene(), body().id).at(0).time, 1.5, 1e-6);
    editor().select({box});
    editor().set_time(3);
    click("Event");
    click("Keys to clip");
    const Vec3 box_then = world_from_object(editor().scene(), box, 3).translation();
    editor().set_time(1.5);
    const Vec3 knee_then = place_of("l_knee");

    click(at(1.5, 0));
    QTest::mouseClick(window->windowHandle(), Qt::LeftButton, Qt::ShiftModifier, at(3, 2));
    click("Align");
    EXPECT_EQ(last_step(), "Bring events to Marker 1");
    EXPECT_NEAR(*editor().time(), 2, 1e-6);
    EXPECT_LT((place_of("l_knee") - knee_then).norm(), 1e-4);
    EXPECT_LT((world_from_object(editor().scene(), box, 2).translation() - box_then).norm(), 1e-4);
}

TEST_F(Clips, ABlendIsMadeInADialogAndMovedByItsSlider) {
    start_with_walks();
    expect_dialog([](QWidget& dialog) {
        auto* axes = dialog.findChild<QLineEdit*>();
        axes->selectAll();
        QTest::keyClick(axes, Qt::Key_Delete);
        click_in(dialog, "Blend");
        EXPECT_TRUE(dialog.isVisible());
        QTest::keyClicks(axes, "stiff");
        click_in(dialog, "Blend");
    });
    click("Blend…");
    settle();
    ASSERT_TRUE(dialogs_came());
    editor().pause_wanted.send();
    const auto place = [&] { return editor().scene().find("blend")->as<MotionPart>()->blend->axes.at(0).value; };
    EXPECT_EQ(place(), 0.5);
    editor().set_time(2.3);
    const Vec3 knee = place_of("l_knee") + place_of("r_knee");
    pull(middle_of("stiff"), {find("stiff")->width() / 4, 0});
    EXPECT_NEAR(place(), 1, 0.02);
    EXPECT_GT((place_of("l_knee") + place_of("r_knee") - knee).norm(), 0.01);
    let_go();
    EXPECT_EQ(last_step(), "Blend: stiff");
}

}  // namespace
}  // namespace toile::studio
