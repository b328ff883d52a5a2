#include <QComboBox>
#include <QMenu>
#include <QSlider>

#include "animate/key_view.h"
#include "toile/io/toile_file.h"
#include "toile/ops/script.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "user.h"

namespace toile::studio {
namespace {

/// A box that goes along X through 0, 1 and 3 m at frames 0, 24 and 48, and a ball with no keys.
const std::string box_and_ball = R"(
    {"op": "add_prop", "name": "Box", "size": 0.3}, {"op": "add_prop", "shape": "sphere", "name": "Ball", "size": 0.3},
    {"op": "set_key", "object": "Box", "path": "transform.translation", "frame": 0, "value": [0, 0.5, null]},
    {"op": "set_key", "object": "Box", "path": "transform.translation", "frame": 24, "value": [1, null, null]},
    {"op": "set_key", "object": "Box", "path": "transform.translation", "frame": 48, "value": [3, 2, null]})";

class Keying : public User {
protected:
    void open(const std::string& script) {
        Context context;
        write_file(folder / "shot.toile",
                   encode_scene(run_script({}, read_script(parse_json("[" + script + "]")), context).scene));
        start_with({scratch("shot.toile")});
    }

    [[nodiscard]] const Object& object(const char* name) const { return *editor().scene().find(name); }
    [[nodiscard]] const Channel& curve(const char* name = "Box") const {
        return animation_of(object(name)).keys.at("transform.translation")->channels[0];
    }
    [[nodiscard]] std::vector<int> frames(const char* name = "Box") const {
        std::vector<int> found;
        for (const Key& key : curve(name).keys) {
            found.push_back(qRound(key.time * 24));
            EXPECT_NEAR(key.time * 24, found.back(), 1e-6);
        }
        return found;
    }
    [[nodiscard]] int frame() const { return qRound(editor().time().value() * 24); }

    [[nodiscard]] KeyView& view(const char* name) const { return dynamic_cast<KeyView&>(*find(name)); }
    [[nodiscard]] QPoint on_sheet(const char* row, double at) const {
        KeyView& sheet = view("Dope sheet");
        return sheet.mapTo(window.get(), QPoint(qRound(sheet.x_of(at / 24)),
                                                sheet.row_rect(sheet.row_called(row).value()).center().y()));
    }
    [[nodiscard]] QPoint frames_on(double count) const { return on_sheet("Summary", count) - on_sheet("Summary", 0); }
    [[nodiscard]] QPoint on_graph(double at, double value) const {
        KeyView& graph = view("Curve editor");
        return graph.mapTo(window.get(),
                           QPointF(graph.x_of(at / 24), *graph.y_of(graph.model().curves.front(), value)).toPoint());
    }
    void click_with(QPoint at, Qt::KeyboardModifiers keys) { drag(at, {}, Qt::LeftButton, keys); }
};

TEST_F(Keying, KeysAreSetPastTheEndSteppedThroughAndDeleted) {
    open(box_and_ball);
    editor().select({object("Ball").id});
    press("K");
    EXPECT_EQ(editor().document().undo_name(), "Key Ball");
    enter("Frame", "200");
    click("set_key_button");
    EXPECT_EQ(frames("Ball"), (std::vector{0, 200}));
    EXPECT_EQ(last_frame(editor().scene()), 200);
    EXPECT_GT(qobject_cast<QSlider*>(find("Time"))->maximum(), 200);

    press("Down");
    EXPECT_EQ(frame(), 0);
    press("Up");
    EXPECT_EQ(frame(), 200);
    press("Alt+K");
    EXPECT_EQ(frames("Ball"), std::vector{0});
    EXPECT_EQ(frame(), 200);

    enter("End frame", "100");
    enter("Frame rate", "50");
    EXPECT_NEAR(duration(editor().scene()), 100.0 / 24, 1e-9);
    EXPECT_EQ(editor().scene().settings.frame_rate, 50);
    enter("End frame", "-3");
    EXPECT_TRUE(banner().contains("cannot end before"));

    const auto is_red = [this] {
        const QColor colour = find("auto_key_button")->grab().toImage().pixelColor(3, 8);
        return colour.red() > 2 * colour.green();
    };
    EXPECT_FALSE(is_red());
    press("Shift+K");
    EXPECT_TRUE(editor().preferences.auto_key.on() && is_red());
}

TEST_F(Keying, TheDopeSheetDragsKeysLiveAsOneStep) {
    open(box_and_ball);
    pull(on_sheet("Position", 24), frames_on(6.3));
    EXPECT_EQ(frames(), (std::vector{0, 30, 48}));
    press("Escape");
    let_go();
    EXPECT_EQ(frames(), (std::vector{0, 24, 48}));
    EXPECT_EQ(steps(), 0);

    click_with(on_sheet("Box", 48), Qt::ShiftModifier);
    drag(on_sheet("Position", 24), frames_on(12));
    EXPECT_EQ(frames(), (std::vector{0, 36, 60}));
    EXPECT_EQ(steps(), 1);
    EXPECT_EQ(editor().document().undo_name(), "Move keys");

    // Undo brings the selection back with the keys.
    press("Ctrl+Z");
    enter("Key frame", "12");
    EXPECT_EQ(frames(), (std::vector{0, 12, 36}));

    drag(on_sheet("Summary", 36) + QPoint(13, 0), frames_on(24));
    EXPECT_EQ(frames(), (std::vector{0, 12, 60}));
    EXPECT_EQ(editor().document().undo_name(), "Scale keys");
}

TEST_F(Keying, TheDopeSheetHasBlendersKeys) {
    open(box_and_ball);
    editor().select({object("Box").id});
    drag(on_sheet("Box", 18) - QPoint(0, 5), frames_on(40) + QPoint(0, 12));
    const QPoint start = on_sheet("Box", 58);
    move(start);
    press("Shift+D");
    move(start + frames_on(36));
    click(start + frames_on(36));
    EXPECT_EQ(frames(), (std::vector{0, 24, 48, 60, 84}));
    EXPECT_EQ(editor().document().undo_name(), "Duplicate keys");

    // The key is the view's, and leaves the object alone.
    press("Del");
    EXPECT_EQ(frames(), (std::vector{0, 24, 48}));

    press("A");
    move(on_sheet("Box", 48));
    press("S");
    move(on_sheet("Box", 24));
    press("Return");
    EXPECT_EQ(frames(), (std::vector{0, 12, 24}));

    press("Ctrl+C");
    click(on_sheet("Summary", 60) - QPoint(0, 20));
    EXPECT_EQ(frame(), 60);
    editor().select({object("Ball").id});
    press("Ctrl+Shift+V");
    EXPECT_EQ(frames("Ball"), (std::vector{60, 72, 84}));
    EXPECT_EQ(curve("Ball").keys.back().value, -3);

    expect_dialog([](QWidget& menu) { dynamic_cast<QMenu&>(menu).actions().front()->trigger(), menu.close(); });
    press("T");
    EXPECT_TRUE(eventually([this] { return curve("Ball").keys.front().leaves == Interpolation::step; }));
}

TEST_F(Keying, TheWheelZoomsAboutThePointerInEveryEditor) {
    open(box_and_ball);
    const QPoint held = on_sheet("Box", 24);
    const int apart = frames_on(24).x();
    wheel(held, {0, 480});
    EXPECT_LE((on_sheet("Box", 24) - held).manhattanLength(), 1);
    EXPECT_GT(frames_on(24).x(), 1.5 * apart);
    drag(held, {-90, 0}, Qt::MiddleButton);
    const double x = view("Dope sheet").x_of(1);
    EXPECT_NEAR(on_sheet("Box", 24).x(), held.x() - 90, 1);
    click_tab("Curves");
    EXPECT_EQ(view("Curve editor").x_of(1), x);
    EXPECT_EQ(steps(), 0);
}

TEST_F(Keying, TheCurveEditorDragsKeysAndTangentsAndTakesUnits) {
    open(box_and_ball);
    editor().select({object("Box").id});
    click_tab("Curves");
    drag(on_graph(24, 1), on_graph(20, 2) - on_graph(24, 1));
    EXPECT_EQ(frames(), (std::vector{0, 20, 48}));
    EXPECT_NEAR(curve().keys[1].value, 2, 0.05);
    enter("Key value", "50 in");
    EXPECT_DOUBLE_EQ(curve().keys[1].value, 1.27);
    EXPECT_EQ(field("Key value")->text(), "127.0 cm");

    const auto turn_handle = [this](double slope, Qt::KeyboardModifiers keys) {
        const QPoint key = on_graph(20, 1.27);
        QLineF handle(key, on_graph(44, 1.27 + curve().keys[1].slope_out));
        handle.setLength(40);
        drag(handle.p2().toPoint(), on_graph(44, 1.27 + slope) - handle.p2().toPoint(), Qt::LeftButton, keys);
    };
    turn_handle(-1, {});
    EXPECT_NEAR(curve().keys[1].slope_out, -1, 0.06);
    EXPECT_EQ(curve().keys[1].slope_in, curve().keys[1].slope_out);
    turn_handle(1.5, Qt::ControlModifier);
    EXPECT_NEAR(curve().keys[1].slope_out, 1.5, 0.06);
    EXPECT_NEAR(curve().keys[1].slope_in, -1, 0.06);
    EXPECT_EQ(qobject_cast<QComboBox*>(find("Tangents"))->currentText(), "Broken");

    const Channel before = curve();
    click_with(on_graph(36, before.at(1.5)), Qt::ControlModifier);
    EXPECT_EQ(frames(), (std::vector{0, 20, 36, 48}));
    EXPECT_NEAR(curve().at(1.8), before.at(1.8), 1e-9);
    EXPECT_EQ(steps(), 5);
}

TEST_F(Keying, ThePanelAttachesAnObjectAndLetsItGo) {
    open(box_and_ball);
    editor().select({object("Ball").id});
    const auto x_at = [this](int at) {
        return world_from_object(editor().scene(), object("Ball").id, at / 24.0).translation().x();
    };
    find("Parent object")->setFocus();
    type("B");
    enter("Frame", "24");
    click("Attach");
    enter("Frame", "60");
    click("Let go");
    EXPECT_NEAR(x_at(24), 0, 1e-5);
    EXPECT_NEAR(x_at(70), 2, 1e-4);

    wheel(on_sheet("Summary", 0) - QPoint(100, 0), {0, -240});
    drag(on_sheet("Parent", 60), frames_on(-24));
    EXPECT_NEAR(x_at(70), curve().at(1.5) - 1, 1e-3);
}

TEST_F(Keying, ScrubbingToATimeGivesTheSameSceneAsPlayingToIt) {
    open(box_and_ball + R"(, {"op": "add_body", "name": "Ana"}, {"op": "walk", "distance": 1.5},
        {"op": "look_at", "target": "Box"}, {"op": "add_follow", "joint": "r_elbow"},
        {"op": "key_parent", "object": "Ball", "parent": "Ana", "joint": "r_radiocarpal", "frame": 6, "keep_place": false},
        {"op": "key_parent", "object": "Ball", "frame": 20},
        {"op": "add_prop", "name": "Crate", "size": 0.3, "position": [-1, 0.8, 0]},
        {"op": "set_physics", "object": "Crate"}, {"op": "bake_physics", "seconds": 1.25},
        {"op": "add_lattice", "object": "Crate"}, {"op": "add_camera", "eye": [0, 1, 4]},
        {"op": "set_key", "object": "Camera", "frame": 0},
        {"op": "set_key", "object": "Camera", "path": "transform.translation", "frame": 30, "value": [2, 2, 4]},
        {"op": "set_property", "path": "length", "value": 1.25})");
    const auto seen = [this] {
        std::vector<Vec3> points{editor().frame().cameras.at(0).camera.eye};
        for (const Drawable& drawable : editor().frame().drawables) {
            std::ranges::copy(drawable.world_positions(), std::back_inserter(points));
        }
        return points;
    };
    // Playing shows any time, and stops on a frame.
    std::map<double, std::vector<Vec3>> played;
    std::map<int, std::vector<Vec3>> paused;
    {
        QObject listener;
        editor().time_changed.listen(&listener, [&] { played[*editor().time()] = seen(); });
        while (paused.size() < 3) {
            const std::size_t count = played.size();
            press("Space");
            ASSERT_TRUE(eventually([&] { return played.size() > count + 1; }));
            press("Space");
            paused[frame()] = seen();
        }
    }
    EXPECT_TRUE(paused.begin()->second != paused.rbegin()->second);
    for (auto each = paused.rbegin(); each != paused.rend(); ++each) {
        const QPoint up(0, 20);
        const QPoint from = on_sheet("Summary", each->first > 15 ? 0 : 30) - up;
        drag(from, on_sheet("Summary", each->first) - up - from);
        ASSERT_EQ(frame(), each->first);
        EXPECT_TRUE(seen() == each->second) << each->first;
    }
    for (auto each = played.rbegin(); each != played.rend(); ++each) {
        editor().set_time(each->first);
        EXPECT_TRUE(seen() == each->second) << each->first;
    }
}

}  // namespace
}  // namespace toile::studio
