#include <fstream>

#include "canvases.h"
#include "editor/strings.h"

namespace toile::studio {
namespace {

TEST_F(Canvases, APenSelectsMovesAndTurnsStrokes) {
    start_sketch();
    const auto id = draw({-1, 0}, {1, 0});
    draw({-1, -1.2F}, {1, -1.2F});
    const auto trace = [this](QPoint from, QPoint to) {
        pen(QEvent::TabletPress, from);
        for (int step = 1; step <= 4; ++step) {
            pen(QEvent::TabletMove, from + (to - from) * step / 4);
        }
        pen(QEvent::TabletRelease, to);
        settle();
    };
    press("V");
    trace(on_canvas(0, -1.2F), on_canvas(0, -1.2F) + QPoint(2, 1));
    EXPECT_EQ(desk().selected().size(), 1);
    trace(on_canvas(-1.5F, 0.5F), on_canvas(1.5F, -0.5F));
    ASSERT_EQ(desk().selected(), Ids{id});
    const std::size_t before = steps();
    trace(on_canvas(0.5F, 0), on_canvas(0.5F, 0.5F));
    EXPECT_LT((start_of(id) - Vec2(-1, 0.5F)).norm(), 0.02F);
    // A quarter turn clockwise, by the dot above the box.
    trace(on_canvas(0, 0.54F) - QPoint(0, 33), on_canvas(1, 0.5F));
    EXPECT_EQ(editor().document().undo_name(), "Turn strokes");
    EXPECT_LT((start_of(id) - Vec2(0, 1.5F)).norm(), 0.04F);
    EXPECT_EQ(steps(), before + 2);

    press("Y");
    const QPoint arrow = on_canvas(0, 0) + QPoint(85, 0);
    trace(arrow, arrow + QPoint(60, 25));
    EXPECT_GT(frame_of(desk().canvas()).translation().x(), 0.2F);
    EXPECT_NEAR(frame_of(desk().canvas()).translation().y(), 1.6F, 1e-4);
}

TEST_F(Canvases, StrokesAreUngroupedOrderedBlendedAndMovedToALayer) {
    start_sketch();
    const auto red = draw({-1, 0}, {1, 0});
    const auto green = draw({0, -1}, {0, 1});
    const Value::Record restyled{{"strokes", Value::List{green}}, {"colour", Value::List{0, 1, 0}}};
    ASSERT_TRUE(editor().apply(desk().canvas_call("restyle_strokes", restyled)));
    // Beside the lines of the grid and the marks of the selection.
    const auto crossing = [this] { return colour_at(on_canvas(0.025F, 0.025F)); };
    press("Ctrl+A");
    press("Ctrl+G");
    EXPECT_NE(stroke(red).head.group, 0);
    press("Ctrl+Shift+G");
    const auto with_red = [&](const std::function<void()>& command) {
        click(on_canvas(0.6F, 0));
        EXPECT_EQ(desk().selected(), Ids{red});
        command();
        press("Escape");
    };
    press("Escape");
    with_red([this] { press("Ctrl+]"); });
    EXPECT_GT(crossing().red(), 200);
    with_red([this] { press("Ctrl+["); });
    EXPECT_GT(crossing().green(), 200);

    press("Ctrl+L");
    pick_in_menu("Layer 2");
    with_red([this] { trigger("strokes_to_layer"); });
    EXPECT_TRUE(layer(1).cels[0].strokes.find(red));
    EXPECT_EQ(layer(0).cels[0].strokes.size(), 1);
    EXPECT_GT(crossing().red(), 200);
    with_red([this] { trigger("blend_strokes"); });
    EXPECT_LT(crossing().value(), 60);
}

TEST_F(Canvases, CanvasesAreCopiedHingedOnAStrokeAndFannedAboutAnAxis) {
    start_sketch();
    const ObjectId wall = desk().canvas();
    draw({0.5F, -1}, {1, 1});
    trigger("duplicate_canvas");
    EXPECT_NE(desk().canvas(), wall);
    EXPECT_EQ(desk().strokes()->size(), 1);
    EXPECT_TRUE(frame_of(desk().canvas()).isApprox(frame_of(wall)));

    press("Ctrl+A");
    trigger("hinge_stroke");
    ASSERT_EQ(canvas_count(), 3);
    const Affine wall_to_leaf = frame_of(desk().canvas()).inverse() * frame_of(wall);
    EXPECT_NEAR((wall_to_leaf * Vec3(0.5F, -1, 0)).z(), 0, 1e-4);
    EXPECT_NEAR((wall_to_leaf * Vec3(1, 1, 0)).z(), 0, 1e-4);
    EXPECT_NEAR(wall_to_leaf.linear()(2, 2), 0, 1e-4);

    answer("Add");
    trigger("add_axial");
    const auto all = editor().scene().all<CanvasPart>();
    ASSERT_EQ(all.size(), 7);
    for (std::size_t i = 4; i < all.size(); ++i) {
        const Affine step = frame_of(all[i - 1]->id).inverse() * frame_of(all[i]->id);
        EXPECT_LT(step.translation().norm(), 1e-4F);
        EXPECT_NEAR(step.linear()(1, 1), 1, 1e-4);
        EXPECT_NEAR(step.linear()(2, 2), std::sqrt(0.5), 1e-4);
    }
}

TEST_F(Canvases, ThePenGoesBackToTheCanvasThatWasDrawnOnLast) {
    start_sketch();
    const ObjectId wall = desk().canvas();
    draw({0, 0}, {1, 0});
    trigger("add_canvas_floor");
    trigger("add_canvas_upright");
    press("Ctrl+Z");
    EXPECT_EQ(desk().canvas(), wall);
    choose_file(scratch("wall.toile"));
    press("Ctrl+S");
    start_with({scratch("wall.toile")});
    EXPECT_EQ(canvas_count(), 2);
    EXPECT_EQ(desk().canvas(), wall);
}

TEST_F(Canvases, DeleteTakesACanvasOnlyFromItsToolOrItsList) {
    start_sketch();
    click_tab("Canvases");
    click(in_list("Canvas list", 0));
    press("B");
    pen(QEvent::TabletPress, on_canvas(0, 0));
    pen(QEvent::TabletMove, on_canvas(1, 0));
    pen(QEvent::TabletRelease, on_canvas(1, 0));
    for (const char* tool : {"B", "E", "G", "V", "Shift+Y"}) {
        press(tool);
        press("Del");
        ASSERT_EQ(canvas_count(), 1) << tool;
    }
    press("Y");
    press("Del");
    EXPECT_EQ(canvas_count(), 0);
    press("Ctrl+Z");
    press("B");
    click(in_list("Canvas list", 0));
    press("Del");
    EXPECT_EQ(canvas_count(), 0);
}

TEST_F(Canvases, ADropDownListKeepsItsArrowKeys) {
    start_sketch();
    click_tab("Canvases");
    const Camera before = camera();
    find("Billboard")->setFocus();
    press("Down");
    press("Down");
    EXPECT_EQ(desk().part()->look.billboard, sketch::Billboard::full);
    EXPECT_EQ(camera(), before);
}

TEST_F(Canvases, AFlipBookRepeatsForAsLongAsTheFlight) {
    start_sketch();
    draw({-1, 0.5F}, {1, 0.5F});
    click_tab("Layers");
    press("Shift+N");
    draw({-1, -0.5F}, {1, -0.5F});
    press("Shift+O");
    click("Repeat the drawings to the end of the scene");
    EXPECT_EQ(layer(0).cels.size(), 4);
    press("8");
    const Value::Record key{{"bookmark", views().bookmarks.at(0).name}, {"time", 1}};
    ASSERT_TRUE(editor().apply({"key_view", key}));
    click("Repeat the drawings to the end of the scene");
    EXPECT_EQ(duration(editor().scene()), 1);
    const double rate = editor().scene().settings.frame_rate;
    for (const int frame : {20, 21, 22, 23}) {
        editor().set_time(frame / rate);
        EXPECT_EQ(is_red(colour_at(on_canvas(0.33F, 0.5F))), frame < 22) << frame;
        EXPECT_EQ(is_red(colour_at(on_canvas(0.33F, -0.5F))), frame >= 22) << frame;
    }
}

TEST_F(Canvases, ADrawingOffTheOriginTurnsAboutItsOwnMiddle) {
    start_sketch();
    draw({1.2F, 0}, {1.8F, 1});
    const Vec3 middle = frame_of(desk().canvas()) * Vec3(1.5F, 0.5F, 0);
    look_from({5, 1.6F, 3});
    trigger("duplicate_side");
    EXPECT_EQ(desk().cel(), 1);
    EXPECT_TRUE(is_red(colour_at(in_view(middle))));
    look_from({-2, 1.6F, 5});
    EXPECT_TRUE(is_red(colour_at(in_view(middle))));
}

TEST_F(Canvases, TheGridOfAMeshStaysBehindInkAndItsOwnPaperAndAPictureNeedsUvs) {
    start_sketch();
    const Value::Record brush{{"width", 1}, {"taper", 0}, {"colour", Value::List{1, 0, 0}}};
    const Value::List points{Value::List{-1, 0}, Value::List{1, 0}};
    ASSERT_TRUE(editor().apply(desk().cel_call("draw_stroke", {{"brush", brush}, {"points", points}})));
    const QPoint inked = viewport().mapFrom(window.get(), on_canvas(0, 0));
    const QRect patch(inked - QPoint(40, 40), QSize(80, 80));
    const QImage ink = picture().copy(patch);
    // A wide square behind the ink, and a small one behind that.
    std::ofstream(folder / "two.obj") << "v -3 0 -1\nv 3 0 -1\nv 3 4 -1\nv -3 4 -1\nf 1 2 3 4\n"
                                         "v 1.6 2.6 -2\nv 2.3 2.6 -2\nv 2.3 3.3 -2\nv 1.6 3.3 -2\nf 5 6 7 8\n";
    const Value::Record mesh{{"mesh", (folder / "two.obj").string()}, {"units", "m"}};
    desk().choose_canvas(added_by(editor().apply({"add_canvas", mesh}).value()));
    const QImage ruled = picture();
    EXPECT_EQ(differing_pixels(ink, ruled.copy(patch)), 0);
    press("Shift+G");
    EXPECT_GT(differing_pixels(ruled, picture()), 3000);
    press("Shift+G");

    ASSERT_TRUE(editor().apply(desk().canvas_call("set_canvas", {{"paper", Value::List{0, 0, 0, 1}}})));
    std::vector<Polyline> lines;
    for (Layer* each : viewport().layers()) {
        each->add_lines(lines);
    }
    EXPECT_FALSE(lines.empty());
    EXPECT_TRUE(std::ranges::all_of(lines, [](const Polyline& line) { return line.points.at(0).z() > -1.5F; }));

    ASSERT_TRUE(ink.save(scratch("ink.png")));
    EXPECT_FALSE(editor().apply(desk().canvas_call("set_canvas", {{"picture", (folder / "ink.png").string()}})));
    EXPECT_TRUE(banner().contains("UVs"));
}

TEST_F(Canvases, StopsAreAddedAndTakenOutOneAtATimeAndTheFlightIsExported) {
    start_sketch();
    draw({-1, 0}, {1, 0});
    click_tab("Views");
    for (const float x : {0.0F, 2.0F, 4.0F}) {
        look_from({x, 1.6F, 4});
        press("8");
        click("Add the bookmark to the fly-through");
    }
    ASSERT_EQ(views().keys.size(), 3);
    click(in_list("Stops", 1));
    click("Take the stop out of the fly-through");
    ASSERT_EQ(views().keys.size(), 2);
    EXPECT_EQ(views().keys[1].time, 6);
    EXPECT_EQ(views().keys[1].bookmark, views().bookmarks.at(2).name);

    enter("When it arrives", "0.1");
    const auto export_frames = [this] {
        expect_dialog([](QWidget& dialog) {
            auto* size = dialog.findChild<QLineEdit*>("size");
            size->selectAll();
            QTest::keyClicks(size, "160x90");
            QTest::keyClick(size, Qt::Key_Return);
        });
        choose_file(scratch("flight.png"));
        trigger("export_frames");
    };
    export_frames();
    const QImage first(scratch("flight0000.png"));
    const QImage later(scratch("flight0002.png"));
    ASSERT_EQ(later.size(), QSize(160, 90)) << banner().toStdString();
    EXPECT_GT(differing_pixels(first, later), 20);
    export_frames();
    EXPECT_TRUE(banner().contains("flight0000.png is there already"));
}

TEST_F(Canvases, TheFramesOfAStillSketchAreItsReplayAsItIsSeenNow) {
    start_sketch();
    draw({-1, 1}, {1, 1});
    expect_dialog([](QWidget& dialog) {
        QTest::keyClicks(dialog.findChild<QLineEdit*>("replay_speed"), "1000");
        click_in(dialog, "OK");
    });
    choose_file(scratch("drawn.png"));
    trigger("export_frames");
    const QPoint inked = viewport().mapFrom(window.get(), on_canvas(0.5F, 1));
    EXPECT_FALSE(is_red(QImage(scratch("drawn0000.png")).pixelColor(inked)));
    EXPECT_TRUE(is_red(QImage(scratch("drawn0001.png")).pixelColor(inked))) << banner().toStdString();
}

}  // namespace
}  // namespace toile::studio
