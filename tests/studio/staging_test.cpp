#include <gmock/gmock.h>

#include <QTest>

#include "toile/io/toile_file.h"
#include "toile/ops/script.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/prop_part.h"
#include "toile/scene/sound_part.h"
#include "user.h"

namespace toile::studio {
namespace {

class Staging : public User {
protected:
    /// In the Animate workspace, with two seconds to play.
    void start_with_set(const std::string& steps = R"({"op": "add_prop"})") {
        // No test is heard on the machine that runs it.
        qputenv("PULSE_SERVER", "unix:" + scratch("no_server").toLocal8Bit());
        Context context;
        Scene scene = run_script({}, read_script(parse_json("[" + steps + "]")), context).scene;
        scene.settings.length = 2;
        write_file(folder / "set.toile", encode_scene(scene));
        start_with({scratch("set.toile")});
        window->studio().actions.find("workspace_animate")->trigger();
        settle();
    }

    void go_to(double time) const {
        editor().set_time(time);
        settle();
    }

    void add_from_menu(const QString& text) {
        expect_dialog([text](QWidget& popup) {
            auto& menu = dynamic_cast<QMenu&>(popup);
            const QList<QAction*> offered = menu.actions();
            const auto found =
                std::ranges::find_if(offered, [&](QAction* one) { return one->text().startsWith(text); });
            ASSERT_NE(found, offered.end());
            QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(*found).center());
        });
        const std::size_t before = steps();
        press("Shift+A");
        ASSERT_TRUE(eventually([&] { return steps() > before; }));
        window->activateWindow();
        ASSERT_TRUE(QTest::qWaitForWindowActive(window.get()));
        settle();
    }

    [[nodiscard]] const Object& object(const char* name) const { return *editor().scene().find(name); }
    [[nodiscard]] bool is_on(const QString& name) const { return find(name)->property("checked").toBool(); }
    [[nodiscard]] bool looks_through() const { return window->studio().actions.find("look_through")->isChecked(); }
};

TEST_F(Staging, APropIsAddedBesideOthersMovedScaledAndCopied) {
    start_with_set();
    add_from_menu("Sphere");
    ASSERT_EQ(editor().selection().object, object("Sphere").id);
    const auto box_of = [this](const char* name) { return posed_bounds(editor().frame(), object(name).id); };
    EXPECT_FALSE(box_of("Sphere").intersects(box_of("Box")));
    EXPECT_NEAR(box_of("Sphere").min().y(), 0, 1e-5);

    viewport().set_camera(0, {.eye = {0, 1, 5}, .target = {0, 0.3F, 0}});
    const Vec3 start = object("Sphere").transform.translation;
    drag(in_view(start) + QPoint(0, -85), {0, -30});
    const Vec3 moved = object("Sphere").transform.translation - start;
    EXPECT_GT(moved.y(), 0.1);
    EXPECT_NEAR(moved.x(), 0, 1e-6);
    drag(in_view(start + moved) + QPoint(-64, 64), {32, -32});
    EXPECT_NEAR(box_of("Sphere").sizes().x(), 0.2, 0.01);
    EXPECT_EQ(editor().document().undo_name(), "Scale Sphere");
    press("Ctrl+D");
    EXPECT_EQ(editor().selection().object, object("Sphere 2").id);
}

TEST_F(Staging, ADiamondSetsAndRemovesAKeyAndFieldsFollowTheTime) {
    start_with_set();
    click(in_view({0, 0.25F, 0}));
    click("Key: Position");
    EXPECT_TRUE(is_on("Key: Position"));
    go_to(1);
    EXPECT_FALSE(is_on("Key: Position"));
    enter("Position X", "2m");
    EXPECT_TRUE(is_on("Key: Position"));
    go_to(0.5);
    EXPECT_EQ(field("Position X")->text(), "100.0 cm");
    go_to(1);
    click("Key: Position");
    EXPECT_FALSE(is_on("Key: Position"));
    EXPECT_EQ(field("Position X")->text(), "0.0 cm");

    click("Key: Rotation");
    go_to(2);
    enter("Rotation Y", "720");
    go_to(1.25);
    EXPECT_NEAR(keyable(editor().scene(), object("Box").id, "transform.rotation", 1.5).numbers[1], 2 * pi, 1e-4);
    enter("Size Y", "0");
    EXPECT_TRUE(banner().contains("size", Qt::CaseInsensitive)) << banner().toStdString();
    enter("Size Y", "1m");
    EXPECT_FLOAT_EQ(object("Box").as<PropPart>()->size.y(), 1);
}

TEST_F(Staging, TheCameraIsLookedThroughKeyedFromTheViewAndLeftByOrbiting) {
    start_with_set();
    const Camera first = viewport().view().camera;
    add_from_menu("Camera");
    EXPECT_TRUE(looks_through());
    EXPECT_NEAR(viewport().view().camera.field_of_view, first.field_of_view, 1e-4);

    editor().preferences.auto_key.set(true);
    go_to(1);
    drag(background(), {120, 0}, Qt::MiddleButton);
    EXPECT_FALSE(looks_through());
    const Camera second = viewport().view().camera;
    go_to(0.5);
    EXPECT_EQ(viewport().view().camera, second);
    go_to(1);
    press("Shift+C");
    EXPECT_TRUE(looks_through());
    EXPECT_TRUE(viewport().view().camera.eye.isApprox(second.eye, 1e-4F));
    go_to(0);
    EXPECT_TRUE(viewport().view().camera.eye.isApprox(first.eye, 1e-4F));
    press("C");
    EXPECT_FALSE(looks_through());
    EXPECT_TRUE(viewport().view().camera.eye.isApprox(second.eye, 1e-4F));
}

TEST_F(Staging, ALightIsPickedByItsLinesAndChangesThePicture) {
    start_with_set(R"({"op": "add_prop"}, {"op": "add_prop", "shape": "plane"})");
    viewport().set_camera(0, {.eye = {0, 1.2F, 3}, .target = {0, 0.25F, 0}});
    add_from_menu("Spotlight");
    const QPoint floor = in_view({0.35F, 0, 0.3F});
    click(floor);
    EXPECT_EQ(editor().selection().object, object("Plane").id);
    click(in_view(object("Spotlight").transform.translation + Vec3(0, 0.06F, 0)));
    ASSERT_EQ(editor().selection().object, object("Spotlight").id);
    const int lit = colour_at(in_view({0, 0.25F, 0.25F})).lightness();
    enter("Strength (candela)", "0");
    EXPECT_LT(colour_at(in_view({0, 0.25F, 0.25F})).lightness(), lit / 4);
}

TEST_F(Staging, ADroppedSoundPlaysHarmlesslyWithNoDevice) {
    start_with_set();
    write_file(folder / "hum.wav", encode_wav({8000, 1, std::vector<std::int16_t>(16'000, 9000)}));
    drop({scratch("hum.wav")});
    ASSERT_TRUE(eventually([&] { return editor().scene().find("hum") != nullptr; }));
    settle();
    enter("Start", "0.25");
    EXPECT_DOUBLE_EQ(object("hum").as<SoundPart>()->start, 0.25);
    viewport().setFocus();
    press("Space");
    EXPECT_TRUE(eventually([&] { return editor().time() > 0.5; }));
    press("Space");
    press("Right");
    EXPECT_FALSE(editor().playing());
    EXPECT_EQ(banner(), "");
}

}  // namespace
}  // namespace toile::studio
