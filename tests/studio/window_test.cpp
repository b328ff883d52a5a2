#include <gmock/gmock.h>

#include <QAccessible>
#include <QDockWidget>
#include <QLayout>
#include <QMenuBar>
#include <QProcess>
#include <QTabBar>
#include <QTest>
#include <QTreeWidget>
#include <clocale>
#include <thread>

#include "user.h"

namespace toile::studio {
namespace {

using ::testing::HasSubstr;

class Window : public User {
protected:
    [[nodiscard]] QPoint in_outliner(int column) const {
        const auto* tree = qobject_cast<QTreeWidget*>(find("outliner"));
        return tree->viewport()->mapTo(window.get(), tree->visualRect(tree->model()->index(0, column)).center());
    }
};

TEST_F(Window, StartsWithPicturesThatLeadToABody) {
    start();
    settle();
    const QImage card = find("New man")->grab().toImage();
    EXPECT_TRUE(is_skin(card.pixelColor(card.width() / 2, card.height() / 3)));

    click("New man");
    EXPECT_EQ(part().spec.sex, Sex::male);
    EXPECT_FALSE(window->isWindowModified());
    EXPECT_TRUE(is_skin(colour_at(in_view(joint("l_knee")))));
    EXPECT_FALSE(is_skin(colour_at(background())));
}

TEST_F(Window, FitsASmallLaptopWithEveryTab) {
    start_with_body();
    for (const char* tab : {"Shape", "Look", "Pose", "Measure", "Skin", "Weights", "Bend", "Rig"}) {
        click_tab(tab);
        EXPECT_LE(window->minimumSizeHint().width(), 1366) << tab;
        EXPECT_LE(window->minimumSizeHint().height(), 700) << tab;
    }
    EXPECT_GT(viewport().width(), 900);
    EXPECT_GT(viewport().height(), 540);
}

TEST_F(Window, NoTwoActionsShareAKeyInAnyWorkspaceOrPreset) {
    start_with_body();
    for (int turn = 0; turn < 8; ++turn) {
        editor().preferences.maya.set(turn >= 4);
        window->findChild<QTabBar*>("workspaces")->setCurrentIndex(turn % 4);
        std::map<std::string, std::string> taken;
        const auto take = [&](const QKeySequence& keys, const QString& by) {
            const auto [owner, fresh] = taken.emplace(keys.toString().toStdString(), by.toStdString());
            EXPECT_TRUE(fresh && !owner->first.empty())
                << owner->first << ": " << owner->second << " and " << by.toStdString();
        };
        for (const QAction* action : window->studio().actions.all()) {
            for (const QKeySequence& keys : action->isVisible() ? action->shortcuts() : QList<QKeySequence>()) {
                take(keys, action->text());
            }
        }
        for (const QAction* menu : window->findChild<QMenuBar*>()->actions()) {
            take(QKeySequence::mnemonic(menu->text()), menu->text());
        }
        EXPECT_GT(taken.size(), 40);
    }
}

TEST_F(Window, EveryControlHasANameForScreenReaders) {
    start_with_body();
    click_tab("Shape");
    int controls = 0;
    for (QWidget* widget : window->findChildren<QWidget*>()) {
        const bool is_ours = !widget->objectName().startsWith("qt_") && !widget->parent()->inherits("QTabBar");
        if (is_ours &&
            (widget->inherits("QAbstractButton") || widget->inherits("QLineEdit") || widget->inherits("QSlider"))) {
            ++controls;
            EXPECT_FALSE(QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name).isEmpty())
                << widget->metaObject()->className() << " in " << widget->parent()->metaObject()->className();
        }
    }
    EXPECT_GT(controls, 100);
}

TEST_F(Window, DrawsOnlyWhenSomethingChanges) {
    start_with_body();
    const QImage before = picture();
    const int drawn = viewport().draw_count();
    move(background());
    move(on_tape("waist"));
    EXPECT_GT(differing_pixels(picture(), before), 50);
    EXPECT_EQ(viewport().draw_count(), drawn);
}

TEST_F(Window, AClickOutlinesTheBodyAndEachShadingLooksDifferent) {
    start_with_body();
    const QImage plain = picture();
    click(in_view(joint("l_knee")));
    EXPECT_EQ(editor().selection().object, body().id);
    EXPECT_GT(differing_pixels(picture(), plain), 1000);
    click(background());
    EXPECT_EQ(editor().selection().object, 0);
    EXPECT_EQ(differing_pixels(picture(), plain), 0);

    for (const char* shading : {"Wireframe", "X-ray", "Joint weights"}) {
        click(shading);
        EXPECT_GT(differing_pixels(picture(), plain), 3000) << shading;
    }
}

TEST_F(Window, TheOutlinerSelectsRenamesHidesAndDeletes) {
    start_with_body();
    const Scene first = editor().scene();
    const QPoint knee = in_view(joint("l_knee"));
    click(in_outliner(0));
    EXPECT_EQ(editor().selection().object, body().id);

    press("F2");
    type("<b>Ada & co");
    press("Return");
    EXPECT_EQ(body().name, "<b>Ada & co");

    click(in_outliner(1));
    EXPECT_FALSE(body().visible);
    EXPECT_FALSE(is_skin(colour_at(knee)));

    press("Del");
    EXPECT_TRUE(editor().scene().objects().empty());
    EXPECT_EQ(window->studio().actions.find("undo")->text(), "Undo: Delete <b>Ada && co");
    EXPECT_NO_THROW(std::ignore = find("Add a woman"));
    for (int i = 0; i < 3; ++i) {
        press("Ctrl+Z");
    }
    EXPECT_TRUE(editor().scene() == first);
    press("Ctrl+Shift+Z");
    EXPECT_EQ(body().name, "<b>Ada & co");
}

TEST_F(Window, ThePaletteRunsActionsAndOperations) {
    start_with_body();
    expect_dialog([this](QWidget&) {
        type("add man");
        press("Down");
        press("Return");
    });
    press("Ctrl+K");
    ASSERT_EQ(editor().scene().objects().size(), 2);
    EXPECT_EQ(part().spec.sex, Sex::male);

    expect_dialog([this](QWidget&) {
        type("set_body");
        press("Return");
    });
    expect_dialog([this](QWidget& form) {
        form.findChild<QLineEdit*>("set")->setFocus();
        type("stature=1,91 m; waist=36in");
        press("Return");
    });
    press("F3");
    EXPECT_NEAR(part().spec.measurements.at("stature"), 1.91, 1e-9);
    EXPECT_NEAR(part().spec.measurements.at("waist"), 0.9144, 1e-9);
    EXPECT_EQ(part().spec.sex, Sex::male);
}

TEST_F(Window, RemembersThemeAndLayout) {
    start_with_body();
    EXPECT_LT(colour_at(background()).lightness(), 100);
    window->studio().actions.find("light")->trigger();
    window->findChild<QDockWidget*>("outliner_dock")->close();
    ASSERT_TRUE(window->close());

    start_with_body();
    EXPECT_GT(colour_at(background()).lightness(), 150);
    EXPECT_GT(find("timeline")->grab().toImage().pixelColor(2, 2).lightness(), 200);
    EXPECT_TRUE(window->findChild<QDockWidget*>("outliner_dock")->isHidden());
    window->studio().actions.find("reset_layout")->trigger();
    EXPECT_FALSE(window->findChild<QDockWidget*>("outliner_dock")->isHidden());
}

TEST_F(Window, DrawsAgainAfterItsContextIsReplaced) {
    start_with_body();
    QWidget elsewhere;
    elsewhere.show();
    QWidget* home = viewport().parentWidget();
    viewport().setParent(&elsewhere);
    viewport().show();
    settle();
    viewport().setParent(home);
    viewport().show();
    elsewhere.hide();
    settle();
    EXPECT_TRUE(is_skin(colour_at(in_view(joint("l_knee")))));
}

TEST_F(Window, CancelStopsBackgroundWorkAndTheWindowStaysAlive) {
    start_with_body();
    const auto endless = [](const Progress& progress) {
        for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
            progress.report(0.5);
        }
    };
    editor().tasks().start("Counting", endless, [] { ADD_FAILURE() << "it finished"; });
    ASSERT_TRUE(eventually([this] { return find("Progress")->property("value") == 50; }));
    click("cancel");
    EXPECT_TRUE(editor().tasks().idle());
    EXPECT_EQ(banner(), "");
}

TEST_F(Window, TakesItsLocaleFromTheEnvironmentButNotForNumbers) {
    EXPECT_STREQ(std::setlocale(LC_CTYPE, nullptr), "C.UTF-8");
    EXPECT_STREQ(std::setlocale(LC_NUMERIC, nullptr), "C");
}

TEST_F(Window, TheProgramSaysWhenThereIsNoDisplay) {
    QProcess studio;
    studio.setEnvironment({"HOME=" + scratch("")});
    studio.start(TOILE_STUDIO, {});
    ASSERT_TRUE(studio.waitForFinished(60'000));
    EXPECT_EQ(studio.exitCode(), 1);
    EXPECT_THAT(studio.readAllStandardError().toStdString(), HasSubstr("there is no display"));
}

class Navigating : public User {
protected:
    void SetUp() override {
        User::SetUp();
        start_with_body();
        press("1");
        press("5");
        knee = joint("l_knee");
    }

    [[nodiscard]] Camera camera() const { return viewport().view().camera; }
    [[nodiscard]] float height_in_pixels() const {
        return static_cast<float>(in_view(Vec3::Zero()).y() - in_view(Vec3::UnitY()).y());
    }

    Vec3 knee;
};

TEST_F(Navigating, TheWheelZoomsAboutThePointUnderThePointer) {
    const QPoint at = in_view(knee);
    const float before = height_in_pixels();
    wheel(at, {0, 360});
    EXPECT_GT(height_in_pixels(), 1.5F * before);
    EXPECT_LE((in_view(knee) - at).manhattanLength(), 3);
    press("Home");
    EXPECT_NEAR(height_in_pixels(), before, 0.1F * before);
}

TEST_F(Navigating, EachPresetHasItsOwnButtons) {
    const QPoint at = in_view(knee);
    drag(at, {60, 0}, Qt::MiddleButton);
    EXPECT_GT(camera().forward().x(), 0.3F);
    EXPECT_LE((in_view(knee) - at).manhattanLength(), 12);

    editor().preferences.maya.set(true);
    const Vec3 forward = camera().forward();
    const QPoint from = in_view(knee);
    drag(from, {60, -30}, Qt::MiddleButton, Qt::AltModifier);
    EXPECT_TRUE(camera().forward().isApprox(forward, 1e-4F));
    EXPECT_LE((in_view(knee) - from - QPoint(60, -30)).manhattanLength(), 4);

    const float before = height_in_pixels();
    drag(in_view(knee), {60, 0}, Qt::RightButton, Qt::AltModifier);
    EXPECT_GT(height_in_pixels(), 1.2F * before);
    EXPECT_EQ(steps(), 0);
}

TEST_F(Navigating, TwoFingersOrbitAndWithShiftPan) {
    const float distance = camera().distance();
    wheel(background(), {240, 0}, Qt::ScrollUpdate);
    EXPECT_GT(camera().forward().x(), 0.3F);
    EXPECT_NEAR(camera().distance(), distance, 1e-4F);
    const QPoint before = in_view(knee);
    wheel(background(), {0, 200}, Qt::ScrollUpdate, Qt::ShiftModifier);
    EXPECT_GT(in_view(knee).y(), before.y() + 30);
}

TEST_F(Navigating, APenAloneOrbitsPansAndZooms) {
    const auto stroke = [this](QPoint from, QPoint by) {
        pen(QEvent::TabletPress, from);
        pen(QEvent::TabletMove, from + by);
        pen(QEvent::TabletRelease, from + by);
    };
    const QPoint before = in_view(knee);
    stroke(middle_of("pan"), {-80, 0});
    EXPECT_NEAR(in_view(knee).x(), before.x() - 80, 4);
    const float height = height_in_pixels();
    stroke(middle_of("zoom"), {0, -50});
    EXPECT_GT(height_in_pixels(), 1.2F * height);
    stroke(background(), {60, 0});
    EXPECT_GT(camera().forward().x(), 0.3F);
}

TEST_F(Navigating, APenStrokeThatAlsoComesAsMouseEventsCountsOnce) {
    const QPoint from = background();
    const QPoint to = from + QPoint(50, 0);
    const Camera first = camera();
    drag(from, to - from);
    const Vec3 once = camera().forward();

    for (const bool mouse_first : {false, true}) {
        viewport().set_camera(0, first);
        const auto both = [&](QEvent::Type type, QTest::MouseAction action, QPoint at) {
            for (const bool mouse : {mouse_first, !mouse_first}) {
                const Qt::MouseButton button = action == QTest::MouseMove ? Qt::NoButton : Qt::LeftButton;
                // The mouse's copy lags, as it does where it is merged from several of the pen's samples.
                mouse ? QTest::mouseEvent(action, window->windowHandle(), button, {}, (from + at) / 2) : pen(type, at);
            }
        };
        both(QEvent::TabletPress, QTest::MousePress, from);
        both(QEvent::TabletMove, QTest::MouseMove, to);
        both(QEvent::TabletRelease, QTest::MouseRelease, to);
        EXPECT_TRUE(camera().forward().isApprox(once, 1e-4F)) << mouse_first;
    }
}

TEST_F(Navigating, SplitViewShowsTheBodyThreeTimesAndEachPaneHasItsOwnCamera) {
    click("Split view");
    for (int pane = 0; pane < 3; ++pane) {
        EXPECT_TRUE(is_skin(colour_at(in_view(knee, pane)))) << pane;
    }
    EXPECT_NEAR(viewport().view(2).camera.forward().x(), -1, 1e-4F);
    const QPoint in_first = in_view(knee);
    const QPoint in_last = in_view(knee, 2);
    drag(in_last, {0, -40}, Qt::RightButton);
    EXPECT_EQ(in_view(knee), in_first);
    EXPECT_NEAR(in_view(knee, 2).y(), in_last.y() - 40, 1);
}

TEST_F(Navigating, FramesTheSelectedJoint) {
    const float before = height_in_pixels();
    press("R");
    click(in_view(joint("l_radiocarpal")));
    press("F");
    EXPECT_LE((in_view(joint("l_radiocarpal")) - middle_of("viewport")).manhattanLength(), 10);
    EXPECT_GT(height_in_pixels(), 3 * before);
}

}  // namespace
}  // namespace toile::studio
