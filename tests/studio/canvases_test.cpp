#include "canvases.h"

#include <QApplication>
#include <QClipboard>
#include <QMimeData>
#include <fstream>

#include "editor/strings.h"

namespace toile::studio {
namespace {

TEST_F(Canvases, ClicksAndLassosSelectAndGroupsGoTogether) {
    start_sketch();
    const auto left = draw({-1, -0.5F}, {-1, 0.5F});
    const auto middle = draw({0, -0.5F}, {0, 0.5F});
    const auto right = draw({1, -0.5F}, {1, 0.5F});
    press("V");
    const QSize size = viewport().size();
    click(on_canvas(-1, 0));
    EXPECT_EQ(desk().selected(), Ids{left});
    EXPECT_EQ(viewport().size(), size);
    click_with(on_canvas(1, 0), Qt::ShiftModifier);
    EXPECT_EQ(desk().selected(), (Ids{left, right}));
    press("Ctrl+G");
    press("Escape");
    EXPECT_TRUE(desk().selected().empty());
    click(on_canvas(1, 0));
    EXPECT_EQ(desk().selected(), (Ids{left, right}));

    click(on_canvas(0, 1.2F));
    pull(on_canvas(0, 0.9F), on_canvas(0.5F, 0) - on_canvas(0, 0.9F));
    move(on_canvas(0, -0.9F));
    move(on_canvas(-0.5F, 0));
    QTest::mouseRelease(window->windowHandle(), Qt::LeftButton, {}, on_canvas(-0.5F, 0));
    EXPECT_EQ(desk().selected(), Ids{middle});
    press("Del");
    EXPECT_EQ(desk().strokes()->size(), 2);
    press("Del");
    EXPECT_EQ(canvas_count(), 1);
    drag(on_canvas(-1.4F, 0.8F), on_canvas(-0.6F, -0.8F) - on_canvas(-1.4F, 0.8F));
    EXPECT_EQ(desk().selected(), (Ids{left, right}));
    press("B");
    EXPECT_TRUE(desk().selected().empty());
}

TEST_F(Canvases, ADragOfTheBoxIsLiveAndOneStepAndEscapeCancelsIt) {
    start_sketch();
    const auto id = draw({0, 0}, {1, 0.5F});
    press("Ctrl+A");
    const std::size_t before = steps();
    const QPoint by = on_canvas(-1, 0) - on_canvas(0, 0);
    pull(on_canvas(0.5F, 0.25F), by);
    settle();
    EXPECT_NEAR(start_of(id).x(), -1, 0.02F);
    press("Escape");
    let_go();
    EXPECT_EQ(start_of(id), Vec2(0, 0));
    drag(on_canvas(0.5F, 0.25F), by);
    EXPECT_EQ(steps(), before + 1);
    EXPECT_EQ(editor().document().undo_name(), "Move strokes");

    drag(on_canvas(0.04F, 0.54F) + QPoint(7, -7), on_canvas(1.12F, 1.12F) - on_canvas(0.04F, 0.54F));
    EXPECT_EQ(editor().document().undo_name(), "Scale strokes");
    EXPECT_NEAR(stroke(id).points.back().spot.at.x() - start_of(id).x(), 2, 0.1F);
}

TEST_F(Canvases, StrokesAreCopiedRestyledMergedAndTransferred) {
    start_sketch();
    const ObjectId first = desk().canvas();
    draw({0, 0}, {1, 0});
    press("Ctrl+A");
    press("Ctrl+X");
    EXPECT_EQ(desk().strokes()->size(), 0);
    press("Ctrl+V");
    EXPECT_LT(start_of(desk().selected().at(0)).norm(), 1e-4F);
    press("Ctrl+D");
    EXPECT_EQ(desk().strokes()->size(), 2);
    enter("Width of the strokes", "30");
    enter("Width of the strokes", "20");
    EXPECT_NEAR(stroke(desk().selected().at(0)).points.front().width, 0.2F, 1e-4);
    viewport().setFocus();
    press("Ctrl+A");
    press("Ctrl+J");
    ASSERT_EQ(desk().strokes()->size(), 1);
    EXPECT_EQ(stroke(desk().selected().at(0)).head.form, sketch::Form::region);

    trigger("add_canvas_parallel");
    const ObjectId second = desk().canvas();
    press("V");
    const QPoint seen = in_view(frame_of(first) * Vec3(0.8F, 0, 0));
    click(seen);
    EXPECT_EQ(desk().canvas(), first);
    pick_in_menu(to_qt(editor().scene().at(second).name));
    press("Ctrl+T");
    EXPECT_EQ(desk().canvas(), second);
    EXPECT_EQ(desk().selected().size(), 1);
    press("Escape");
    EXPECT_TRUE(is_red(colour_at(seen)));

    auto* junk = new QMimeData;
    junk->setData("application/x-toile-strokes", "{\"strokes\": 7");
    QApplication::clipboard()->setMimeData(junk);
    press("Ctrl+V");
    EXPECT_NE(banner(), "");
    EXPECT_EQ(desk().strokes()->size(), 1);
}

TEST_F(Canvases, AStrokeFarFromTheOriginFadesAroundTheViewThatItWasSeenFrom) {
    start_sketch();
    const auto id = draw({9, 0}, {11, 0});
    viewport().set_camera(0, {.eye = {10, 1.6F, 4}, .target = {10, 1.6F, 0}});
    press("Ctrl+A");
    trigger("fade_strokes");
    expect_dialog([](QWidget& dialog) {
        QLineEdit* gone = dialog.findChildren<QLineEdit*>().at(1);
        gone->selectAll();
        QTest::keyClicks(gone, "30");
        QTest::keyClick(gone, Qt::Key_Return);
    });
    trigger("fade_angles");
    EXPECT_NEAR(degrees(stroke(id).head.style.fade.gone), 30, 1e-3);
    press("Escape");
    EXPECT_TRUE(is_red(colour_at(on_canvas(10, 0))));
    look_from({13, 1.6F, 3});
    EXPECT_FALSE(is_red(colour_at(on_canvas(10, 0))));

    press("Ctrl+A");
    trigger("restyle_like_brush");
    EXPECT_EQ(stroke(id).head.style.colour, desk().brush().style.colour);
    trigger("delete_canvas");
    EXPECT_TRUE(desk().selected().empty());
}

TEST_F(Canvases, ACurvedCanvasIsPulledOutOfAStrokeUnlessItIsTooNarrow) {
    start_sketch();
    draw({-1.5F, 0}, {1.5F, 0});
    press("Shift+Y");
    drag(on_canvas(0, 0), {0, -4});
    EXPECT_EQ(canvas_count(), 1);
    EXPECT_NE(banner(), "");
    drag(on_canvas(0, 0), on_canvas(0, 1) - on_canvas(0, 0));
    ASSERT_EQ(canvas_count(), 2);
    EXPECT_NEAR(bounds(desk().part()->mesh->positions.to_vector()).min().z(), -1, 0.02F);
    look_from({0, 5, 2});
    const QImage ruled = picture();
    press("Shift+G");
    EXPECT_GT(differing_pixels(ruled, picture()), 3000);
}

TEST_F(Canvases, PlanesAreHingedMovedFacedListedAndJoined) {
    start_sketch();
    const ObjectId wall = desk().canvas();
    trigger("hinge_bottom");
    const ObjectId floor = desk().canvas();
    EXPECT_LT((frame_of(floor).linear().col(2) - Vec3::UnitY()).norm(), 1e-4F);
    click(in_view(frame_of(wall) * Vec3(1, 0.6F, 0)));
    EXPECT_EQ(desk().canvas(), wall);
    drag(on_canvas(0, 0) + QPoint(85, 0), {60, 25});
    EXPECT_GT(frame_of(wall).translation().x(), 0.2F);
    EXPECT_NEAR(frame_of(wall).translation().y(), 1.6F, 1e-4);
    press("Ctrl+Z");

    click_tab("Canvases");
    rename_row("Canvas list", 1, "<b>Floor & co");
    EXPECT_EQ(editor().scene().at(floor).name, "<b>Floor & co");
    press("2");
    EXPECT_TRUE(eventually([&] { return camera().forward().y() < -0.99999F; }));
    click(in_list("Canvas list", 0, 3));
    EXPECT_FALSE(editor().scene().at(wall).visible);
    press("Ctrl+Z");
    click_with(in_list("Canvas list", 0), Qt::ControlModifier);
    click("Group the chosen canvases");
    EXPECT_NE(editor().scene().at(wall).parent.object, 0);
    trigger("join_canvases");
    ASSERT_EQ(canvas_count(), 1);
    EXPECT_NE(desk().part()->mesh, nullptr);
}

TEST_F(Canvases, APlaceIsTypedAndSeveralCanvasesGoInOneStep) {
    start_sketch();
    trigger("add_canvas_floor");
    const ObjectId floor = desk().canvas();
    click_tab("Canvases");
    click("Place");
    enter("Turn about Y", "90");
    enter("Place along X", "1.5m");
    EXPECT_LT((frame_of(floor) * Vec3(1, 0, 1) - Vec3(1.5F, 1, -1)).norm(), 1e-4F);

    click_with(in_list("Canvas list", 0), Qt::ControlModifier);
    press("Del");
    EXPECT_EQ(canvas_count(), 0);
    press("Ctrl+Z");
    EXPECT_EQ(canvas_count(), 2);
}

TEST_F(Canvases, ABillboardShowsItsPictureFromTheSide) {
    start_sketch();
    QImage red(8, 4, QImage::Format_RGB32);
    red.fill(Qt::red);
    ASSERT_TRUE(red.save(scratch("red.png")));
    click_tab("Canvases");
    choose_file(scratch("red.png"));
    click("Put a picture on the paper…");
    EXPECT_FLOAT_EQ(desk().part()->look.size.x(), 2 * desk().part()->look.size.y());
    QTest::keyClick(find("Billboard"), Qt::Key_End);
    EXPECT_EQ(desk().part()->look.billboard, sketch::Billboard::full);
    look_from({5, 1.6F, 0});
    EXPECT_TRUE(is_red(colour_at(in_view({0, 1.6F, 1}))));
}

TEST_F(Canvases, AssembliesAndMeshesComeAndGoThroughFiles) {
    start_sketch();
    answer("Cancel");
    trigger("add_ring");
    EXPECT_EQ(canvas_count(), 1);
    expect_dialog([](QWidget& dialog) {
        QTest::keyClick(dialog.focusWidget(), Qt::Key_Up);
        click_in(dialog, "Add");
    });
    trigger("add_stack");
    EXPECT_EQ(canvas_count(), 6);
    choose_file(scratch("stack.toile"));
    trigger("save_assembly");
    trigger("delete_canvas");
    EXPECT_EQ(canvas_count(), 1);
    choose_file(scratch("stack.toile"));
    trigger("load_assembly");
    EXPECT_EQ(canvas_count(), 6);

    std::ofstream(folder / "roof.obj") << "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 1\nf 1 2 3\nf 1 3 4\n";
    choose_file(scratch("roof.obj"));
    trigger("add_canvas_mesh");
    ASSERT_NE(desk().part()->mesh, nullptr) << banner().toStdString();
    EXPECT_EQ(desk().part()->mesh->topology->triangle_count(), 2);
}

TEST_F(Canvases, TheLookOfACanvasHidesItFromOtherSides) {
    start_sketch();
    draw({-1, 0}, {1, 0});
    click_tab("Canvases");
    click("One-sided");
    EXPECT_TRUE(desk().part()->look.one_sided);
    look_from({5, 1.6F, 1});
    click("Fade when not seen from here");
    enter("Gone at", "10");
    const sketch::Fade fade = desk().part()->look.fade;
    EXPECT_NEAR(degrees(fade.full), 10, 1e-3);
    EXPECT_LT((fade.from - Vec3(5, 0, 1).normalized()).norm(), 1e-4F);
    EXPECT_TRUE(is_red(colour_at(on_canvas(0, 0))));
    look_from({0, 1.6F, 5});
    EXPECT_FALSE(is_red(colour_at(on_canvas(0, 0))));
}

TEST_F(Canvases, LayersAreAddedOrderedLockedAndDeletedFromTheirList) {
    start_sketch();
    draw({0, 0}, {1, 0});
    click_tab("Layers");
    press("Ctrl+L");
    EXPECT_EQ(desk().layer(), 1);
    const auto upper = draw({0, 1}, {1, 1});
    rename_row("Layer list", 0, "Sky");
    click(in_list("Layer list", 1, 2));
    EXPECT_TRUE(layer(0).locked);
    press("Ctrl+A");
    EXPECT_EQ(desk().selected(), Ids{upper});
    click(in_list("Layer list", 0, 3));
    EXPECT_FALSE(layer(1).visible);
    EXPECT_TRUE(desk().selected().empty());
    click("Lower the layer");
    EXPECT_EQ(layer(0).name, "Sky");
    click(in_list("Layer list", 1));
    press("Del");
    ASSERT_EQ(canvas_count(), 1);
    EXPECT_EQ(desk().part()->drawing.layers.size(), 1);
    EXPECT_EQ(layer(0).name, "Layer 1");
}

TEST_F(Canvases, FramesHaveHoldsAndOnionSkinsAndPlayWithNoClip) {
    start_sketch();
    draw({-1, 0.5F}, {1, 0.5F});
    click_tab("Layers");
    click("Animate it frame by frame");
    EXPECT_EQ(desk().frame_number(), 2);
    draw({-1, -0.5F}, {1, -0.5F});
    const QColor skin = colour_at(on_canvas(0.33F, 0.5F));
    EXPECT_GT(skin.red() - skin.blue(), 30);
    EXPECT_FALSE(is_red(skin));
    press("Shift+O");
    const QColor bare = colour_at(on_canvas(0.33F, 0.5F));
    EXPECT_LT(bare.red() - bare.blue(), 20);

    press("Ctrl+Shift+D");
    EXPECT_EQ(layer(0).cels.at(2).frame, 4);
    EXPECT_EQ(desk().strokes()->size(), 1);
    const QPoint fifth = find("frame_strip")->mapTo(window.get(), QPoint(3 + 4 * 14 + 7, 30));
    drag(fifth, {3 * 14, 0});
    EXPECT_EQ(layer(0).cels.at(2).frame, 7);
    drag(fifth + QPoint(4 * 14 + 7, 0), {2 * 14, 0});
    EXPECT_EQ(layer(0).cels.at(2).hold, 4);
    press("Ctrl+Left");
    EXPECT_EQ(desk().frame_number(), 2);

    viewport().setFocus();
    press("Space");
    EXPECT_TRUE(eventually([&] { return desk().frame_number() == 10; }));
    EXPECT_TRUE(eventually([&] { return desk().cel() == 0; }));
}

TEST_F(Canvases, AThingIsDrawnFromTwoSidesAndThePenFollowsTheEye) {
    start_sketch();
    draw({-1, 0}, {1, 0});
    click_tab("Layers");
    look_from({5, 1.6F, 0});
    click("Draw it from this side");
    ASSERT_EQ(layer(0).cels.size(), 2);
    EXPECT_EQ(desk().cel(), 1);
    click(in_list("Sides", 0));
    EXPECT_TRUE(eventually([&] { return (camera().eye - Vec3(0, 1.6F, 5)).norm() < 1e-3F; }));
    EXPECT_EQ(desk().cel(), 0);
    look_from({4, 1.6F, 1});
    EXPECT_TRUE(eventually([&] { return desk().cel() == 1; }));
}

TEST_F(Canvases, BookmarksAreKeptVisitedAndFlownThrough) {
    start_sketch();
    click_tab("Views");
    const Camera front = camera();
    press("8");
    look_from({4, 2, 2});
    const Camera side = camera();
    press("8");
    rename_row("Bookmark list", 0, "Door");
    EXPECT_TRUE(eventually([&] { return camera() == front; }));
    click("Fly through all bookmarks in order");
    click(in_list("Stops", 1));
    enter("When it arrives", "0.5");
    enter("How long it rests", "0.25");
    ASSERT_EQ(views().keys.size(), 2);
    EXPECT_EQ(views().keys[0].bookmark, "Door");
    EXPECT_EQ(duration(editor().scene()), 0.75);
    editor().preferences.loop.set(false);
    click("Play the fly-through");
    EXPECT_TRUE(eventually([&] { return editor().time() == 0.75; }));
    EXPECT_EQ(camera(), side);
}

TEST_F(Canvases, AReplayHidesWhatIsNotYetDrawnUntilAKeyStopsIt) {
    start_sketch();
    const Value::List slow{-1, 0, 0, 0, 0.08, 1, 0, 0, 0, 0, 0, 0, 0.08, 1, 600, 0};
    ASSERT_TRUE(editor().apply(desk().cel_call("add_stroke", {{"points", slow}})));
    draw({-1, 1}, {1, 1});
    press("Shift+R");
    const int drawn = viewport().draw_count();
    ASSERT_TRUE(eventually([&] { return viewport().draw_count() > drawn; }));
    EXPECT_FALSE(is_red(viewport().grabFramebuffer().pixelColor(viewport().mapFrom(window.get(), on_canvas(0, 1)))));
    press("Escape");
    EXPECT_TRUE(is_red(colour_at(on_canvas(0, 1))));
}

TEST_F(Canvases, ACanvasHangsOnAJointOrLiesOnTheBody) {
    start_with_body();
    press("Ctrl+5");
    trigger("add_canvas_joint");
    click(in_view(joint("l_knee")));
    ASSERT_EQ(canvas_count(), 1);
    EXPECT_EQ(editor().scene().at(desk().canvas()).parent.joint, "l_knee");
    EXPECT_LT((frame_of(desk().canvas()).translation() - joint("l_knee")).norm(), 0.2F);
    const Affine hung = frame_of(desk().canvas());
    trigger("unhang_canvas");
    EXPECT_EQ(editor().scene().at(desk().canvas()).parent.object, 0);
    trigger("hang_canvas");
    click(in_view(joint("r_elbow")));
    EXPECT_EQ(editor().scene().at(desk().canvas()).parent.joint, "r_elbow");
    EXPECT_TRUE(frame_of(desk().canvas()).isApprox(hung, 1e-4F));
    trigger("add_canvas_on");
    EXPECT_EQ(desk().part()->host, body().id);
}

}  // namespace
}  // namespace toile::studio
