#include <gmock/gmock.h>

#include <QComboBox>
#include <QLabel>
#include <QSettings>
#include <QStatusBar>
#include <QTest>
#include <QTreeWidget>
#include <fstream>

#include "toile/core/fields.h"
#include "toile/ops/script.h"
#include "toile/scene/character_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/motion_part.h"
#include "toile/skin/pose_fixes.h"
#include "toile/tools/pick.h"
#include "user.h"
#include "window/operation_form.h"

namespace toile::studio {
namespace {

using ::testing::HasSubstr;

/// Works on a closed tube that lies along X, from -1 to 1, half a metre above the floor.
class TubeUser : public User {
protected:
    static constexpr int rings = 41;
    static constexpr int sides = 16;
    static constexpr float radius = 0.15F;

    static Vec3 axis(float x) { return {x, 0.5F, 0}; }
    /// The point of the unbent tube that faces the camera, and its vertex.
    static Vec3 front(float x) { return axis(x) + Vec3(0, 0, radius); }
    static Index vertex_at(float x) { return std::lround((x + 1) / 2 * (rings - 1)) * sides; }

    [[nodiscard]] QString write_tube(const char* name, float scale = 1) const {
        std::ofstream file(folder / name);
        for (int v = 0; v < rings * sides; ++v) {
            const int ring = v / sides;
            const Vec3 place = axis(2.0F * ring / (rings - 1) - 1) +
                               turn(2 * pi * (v % sides) / sides, Vec3::UnitX()) * Vec3(0, 0, radius);
            file << "v " << (scale * place).transpose() << '\n';
        }
        for (int v = 0; v < (rings - 1) * sides; ++v) {
            const int next = v - v % sides + (v + 1) % sides;
            file << "f " << v + 1 << ' ' << next + 1 << ' ' << next + sides + 1 << ' ' << v + sides + 1 << '\n';
        }
        for (const bool last : {false, true}) {
            file << 'f';
            for (int k = 0; k < sides; ++k) {
                file << ' ' << (last ? (rings - 1) * sides + k + 1 : sides - k);
            }
            file << '\n';
        }
        return scratch(name);
    }

    /// Seen squarely from the front.
    void start_with_tube() {
        start_with({write_tube("tube.obj")});
        press("1");
    }

    void apply(const char* operation, Value::Record parameters = {}) const {
        ASSERT_TRUE(editor().apply({operation, std::move(parameters)})) << banner().toStdString();
    }

    /// A root in the middle, and an elbow half way to each end.
    void start_with_bound_tube() {
        start_with_tube();
        apply("add_joint", {{"name", "root"}, {"at", to_value(axis(0))}});
        apply("add_joint", {{"name", "l_elbow"}, {"parent", "root"}, {"at", to_value(axis(0.5F))}, {"mirror", true}});
        apply("add_joint", {{"name", "l_end"}, {"parent", "l_elbow"}, {"at", to_value(axis(0.98F))}, {"mirror", true}});
        apply("bind_skin");
    }

    void bend(float angle) const {
        apply("turn_joint", {{"joint", "l_elbow"}, {"angles", to_value(Vec3(0, 0, radians(angle)))}});
    }

    [[nodiscard]] Figure figure() const { return figure_of(*editor().rigged()); }
    [[nodiscard]] float weight(const char* name, float x) const {
        return (*figure().surfaces[0].weights)[vertex_at(x)].weight_of(figure().skeleton->joint(name));
    }
    [[nodiscard]] Vec3 shown(Index vertex) const { return editor().frame().drawables[0].world_positions()[vertex]; }
    [[nodiscard]] std::string last_step() const { return editor().document().undo_name(); }
    [[nodiscard]] std::string hint() const { return find("hint")->property("text").toString().toStdString(); }
    [[nodiscard]] QTreeWidget& list(const QString& name) const { return *qobject_cast<QTreeWidget*>(find(name)); }

    void click_row(const QTreeWidgetItem& item, int column = 0) const {
        const QTreeWidget& tree = *item.treeWidget();
        std::ignore = middle_of(tree.accessibleName());  // scrolls to it
        const QPoint at(tree.columnViewportPosition(column) + tree.columnWidth(column) / 2,
                        tree.visualItemRect(&item).center().y());
        click(tree.viewport()->mapTo(window.get(), at));
    }

    [[nodiscard]] std::string status() const { return window->statusBar()->currentMessage().toStdString(); }

    void choose_first_of(const QString& button) {
        expect_dialog([](QWidget& menu) {
            QTest::keyClick(&menu, Qt::Key_Down);
            QTest::keyClick(&menu, Qt::Key_Return);
        });
        click(button);
    }
};

using Characters = TubeUser;

TEST_F(Characters, AMeshOfAnySizeFillsThePictureAndCanBePickedAndMoved) {
    for (const float scale : {0.02F, 60.0F}) {
        start_with({write_tube("tube.obj", scale)});
        ASSERT_NE(editor().rigged(), nullptr);
        const Box box = posed_bounds(editor().frame());
        EXPECT_GT(in_view(box.max()).x() - in_view(box.min()).x(), viewport().width() / 2) << scale;
        EXPECT_GT(colour_at(in_view(box.center())).lightness(), colour_at(background()).lightness() + 30) << scale;

        click(background() - QPoint(0, 180));
        EXPECT_EQ(editor().selection().object, 0);
        press("G");
        drag(in_view(box.center()), {60, 0});
        EXPECT_EQ(last_step(), "Move tube");
        EXPECT_GT(editor().rigged()->transform.translation.norm(), 0.02F * box.sizes().x());
    }
}

TEST_F(Characters, AnExportedBodyOpensAsACharacterThatPlaysAndIsPosed) {
    start_with_body();
    apply("walk", {{"distance", 1}});
    apply("export", {{"file", scratch("walker.glb").toStdString()}});
    editor().mark_saved(editor().document().revision());
    choose_file(scratch("walker.glb"));
    press("Ctrl+O");
    ASSERT_EQ(editor().scene().all<CharacterPart>().size(), 1);
    EXPECT_EQ(editor().body(), nullptr);
    EXPECT_TRUE(window->studio().actions.find("workspace_skin")->isChecked());
    EXPECT_TRUE(eventually([&] { return editor().time() > 0; }));

    press("Shift+Left");
    const Vec3 wrist = joint("l_radiocarpal");
    drag(in_view((joint("l_elbow") + wrist) / 2), {40, -30});
    EXPECT_GT((joint("l_radiocarpal") - wrist).norm(), 0.05F);

    press("Ctrl+1");
    EXPECT_THROW(std::ignore = find("stature"), std::runtime_error);
    click("Open the Skin workspace");
    EXPECT_NE(find("Bind again"), nullptr);
}

TEST_F(Characters, AnotherUnitReplacesAMeshThatWasImportedOrOpenedAndCancelKeepsIt) {
    const auto length = [this] { return posed_bounds(editor().frame()).sizes().x(); };
    const auto read_in = [this](const char* unit) {
        expect_dialog([unit](QWidget& form) {
            EXPECT_THAT(form.findChild<QLabel*>()->text().toStdString(), HasSubstr("mesh in tube.obj"));
            form.findChild<QComboBox*>("units")->setCurrentText(unit);
            QTest::keyClick(&form, Qt::Key_Return);
        });
        click("Another unit or axis…");
    };
    for (const bool opened : {false, true}) {
        SCOPED_TRACE(opened);
        const QString file = write_tube("tube.obj", 60);
        start_with({file});
        if (opened) {
            answer("Discard");
            press("Ctrl+N");
            choose_file(file);
            press("Ctrl+O");
        }
        EXPECT_THAT(banner().toStdString(), HasSubstr("took the unit as"));
        const Scene first = editor().scene();
        const float guessed = length();
        answer("Cancel");
        click("Another unit or axis…");
        EXPECT_TRUE(editor().scene() == first);

        read_in("mm");
        ASSERT_EQ(editor().scene().objects().size(), 1);
        EXPECT_NEAR(length(), 0.12F, 1e-4F);
        EXPECT_EQ(editor().selection().object, editor().rigged()->id);
        EXPECT_EQ(steps(), opened ? 0 : 1);

        start_with({file});
        std::filesystem::remove(folder / "tube.obj");
        read_in("mm");
        EXPECT_EQ(length(), guessed);
    }
}

TEST_F(Characters, MorphTargetsHaveSliders) {
    start_with_tube();
    Scene scene = editor().scene();
    Figure lifted = figure();
    const std::vector<Vec3> offsets(rings * sides, Vec3(0, 0.2F, 0));
    lifted.surfaces[0].morphs =
        std::make_shared<const Morphs>(Morphs{make_morph("lift", lifted.surfaces[0].mesh, offsets)});
    set_figure(scene, editor().rigged()->id, lifted);
    editor().replace_document(scene, true);
    click_tab("Pose");
    drag(middle_of("lift"), {find("lift")->width() / 2, 0});
    EXPECT_NEAR(shown(0).y(), 0.6F, 0.005F);
    EXPECT_EQ(last_step(), "Set lift");
}

TEST_F(Characters, ManyClipsFoldAwayInTheOutliner) {
    start_with_body();
    for (int clip = 0; clip < 5; ++clip) {
        apply("walk", {{"distance", 0.5}});
    }
    press("Space");
    const QTreeWidgetItem& row = *list("outliner").topLevelItem(0);
    ASSERT_EQ(row.childCount(), 1);
    EXPECT_EQ(row.child(0)->text(0), "5 clips");
    EXPECT_FALSE(row.child(0)->isExpanded());
    click_row(*row.child(0));
    EXPECT_TRUE(row.child(0)->isExpanded());
}

TEST_F(Characters, NoToolOrTabTripsOverABareMeshACrowdOrNothing) {
    const auto try_everything = [&] {
        const QPoint middle = viewport().mapTo(window.get(), viewport().rect().center());
        for (const char* keys : {"Ctrl+1", "T", "Ctrl+2", "B", "D", "S"}) {
            press(keys);
            click(middle);
        }
    };
    start_with_tube();
    const std::size_t before = steps();
    try_everything();
    EXPECT_EQ(steps(), before);
    press("B");
    drag(in_view(axis(0)), {6, 0});
    EXPECT_THAT(banner().toStdString(), HasSubstr("rig it first"));

    press("Del");
    try_everything();
    EXPECT_NE(find("Import a character or mesh…"), nullptr);

    apply("add_crowd", {{"count", 2}, {"layout", "rows"}});
    press("Space");
    try_everything();
    EXPECT_EQ(last_step(), operation_named("add_crowd").title);
    enter("People", "3");
    click("Layout: Plaza");
    EXPECT_EQ(field("People")->text(), "3");
    EXPECT_EQ(last_step(), "Change the crowd");
    EXPECT_TRUE(find("Layout: Plaza")->property("checked").toBool());
}

using Rigging = TubeUser;

TEST_F(Rigging, OneButtonGivesABareMeshASkinThatBends) {
    start_with_tube();
    const QImage bare = picture();
    click("rig_button");
    ASSERT_GT(figure().skeleton->joints.size(), 1) << banner().toStdString();
    EXPECT_NE(figure().surfaces[0].weights, nullptr);
    const Vec3 end = shown(vertex_at(0.9F));
    drag(in_view(front(0.7F) + Vec3(0, 0.1F, 0)), {0, -60});
    EXPECT_GT(shown(vertex_at(0.9F)).y(), end.y() + 0.05F);
    EXPECT_GT(differing_pixels(picture(), bare), 2000);
}

TEST_F(Rigging, ASkeletonIsDrawnMirroredEditedAndBound) {
    start_with_tube();
    click("Draw");
    for (const float x : {0.0F, 0.5F, 0.9F}) {
        click(in_view(axis(x)));
    }
    ASSERT_EQ(figure().skeleton->joints.size(), 5);
    EXPECT_LT((joint("l_joint_2") - axis(0.5F)).norm(), 0.005F);
    EXPECT_LT((joint("r_joint_3") - axis(-0.9F)).norm(), 0.005F);

    // A branch from the root, and taken back.
    click(in_view(axis(0)));
    click(in_view(axis(0) + Vec3(0, 0.1F, 0)));
    EXPECT_EQ(figure().skeleton->joints.back().parent, 0);
    press("Del");
    ASSERT_NE(editor().rigged(), nullptr);
    EXPECT_EQ(figure().skeleton->joints.size(), 5);

    const QPoint by = in_view(axis(0.4F)) - in_view(axis(0.5F));
    pull(in_view(axis(0.5F)), by);
    EXPECT_NEAR(joint("r_joint_2").x(), -0.4F, 0.005F);
    press("Esc");
    let_go();
    EXPECT_NEAR(joint("r_joint_2").x(), -0.5F, 0.005F);
    drag(in_view(axis(0.5F)), by);
    EXPECT_EQ(last_step(), "Move left joint 2");
    EXPECT_NEAR(joint("l_joint_3").x(), 0.9F, 0.005F);

    press("F2");
    type("l_elbow");
    press("Return");
    EXPECT_EQ(editor().selection().joint, "l_elbow");
    click("rig_button");
    EXPECT_GT(weight("l_elbow", 0.7F), 0.8F);
    EXPECT_EQ(weight("l_elbow", -0.7F), 0);
}

TEST_F(Rigging, ASkeletonComesFromAFileAndWeightsFromAnotherObject) {
    start_with_tube();
    std::ofstream(folder / "sticks.obj") << "v -0.9 0.5 0\nv 0 0.5 0\nv 0.9 0.5 0\nl 1 2\nl 2 3\n";
    choose_file(scratch("sticks.obj"));
    click("From a file…");
    const Figure first = figure();
    ASSERT_NE(first.surfaces[0].weights, nullptr) << banner().toStdString();

    drop({write_tube("sleeve.obj")});
    EXPECT_TRUE(figure().skeleton->joints.empty());
    click("Transfer");
    ASSERT_EQ(figure().skeleton->joints.size(), first.skeleton->joints.size()) << banner().toStdString();
    const Influences& original = (*first.surfaces[0].weights)[vertex_at(0.5F)];
    EXPECT_NEAR((*figure().surfaces[0].weights)[vertex_at(0.5F)].weight_of(original.joints[0]), original.weights[0],
                0.01F);
}

TEST_F(Rigging, WeightsAreLearnedFromPosedFiles) {
    start_with_bound_tube();
    bend(55);
    const Index outside = vertex_at(0.5F) + sides / 4;
    const Vec3 known = shown(outside);
    QStringList names;
    for (const float angle : {-70.0F, 35.0F, 80.0F}) {
        bend(angle);
        names.append(QStringLiteral("pose%1.obj").arg(names.size()));
        apply("export", {{"file", (folder / names.back().toStdString()).string()}});
    }
    bend(55);
    apply("normalise_weights", {{"limit", 1}});
    ASSERT_GT((shown(outside) - known).norm(), 0.03F);
    QSettings().setValue("files/read_folder", folder.path().c_str());
    choose_file('"' + names.join("\" \"") + '"');
    click("Learn weights…");
    EXPECT_EQ(last_step(), operation_named("learn_skin").title) << banner().toStdString();
    EXPECT_LT((shown(outside) - known).norm(), 0.005F);
    EXPECT_THAT(banner().toStdString(), HasSubstr("mean error went from"));
}

TEST_F(Rigging, ABodysJointsAreEditedOnACharacterMadeOfIt) {
    start_with_body();
    press("Ctrl+2");
    press("J");
    drag(in_view(joint("l_elbow")), {10, 0});
    EXPECT_EQ(steps(), 0);
    click("Make a character of it");
    ASSERT_EQ(editor().body(), nullptr);
    const Vec3 elbow = joint("l_elbow");
    drag(in_view(elbow), {0, -10});
    EXPECT_GT(joint("l_elbow").y(), elbow.y() + 0.02F);
}

class Skinning : public TubeUser {
protected:
    void SetUp() override {
        TubeUser::SetUp();
        start_with_bound_tube();
    }

    /// Beside the axis, where no joint's dot is.
    [[nodiscard]] QPoint on_skin(float x) const { return in_view(front(x) + Vec3(0, 0.03F, 0)); }

    [[nodiscard]] QPoint off_the_tube() const { return in_view(axis(-0.3F) + Vec3(0, 0.3F, 0)); }

    void paint_elbow() const {
        press("B");
        click(in_view(joint("l_elbow")));
    }
};

TEST_F(Skinning, AStrokeIsLiveMirroredAndOneStepThatEscapeCancels) {
    paint_elbow();
    EXPECT_EQ(viewport().shading(), Shading::weights);
    const QColor cold = colour_at(on_skin(0.2F));
    const float before = weight("l_elbow", 0.2F);
    const Scene start = editor().scene();
    const std::size_t count = steps();

    pull(on_skin(0.15F), on_skin(0.3F) - on_skin(0.15F));
    EXPECT_GT(weight("l_elbow", 0.2F), before + 0.2F);
    press("Esc");
    let_go();
    EXPECT_EQ(weight("l_elbow", 0.2F), before);

    drag(on_skin(0.15F), on_skin(0.3F) - on_skin(0.15F));
    EXPECT_EQ(steps(), count + 1);
    EXPECT_EQ(last_step(), "Paint left elbow");
    const float painted = weight("l_elbow", 0.2F);
    EXPECT_NEAR(weight("r_elbow", -0.2F), painted, 0.01F);
    move(off_the_tube());
    EXPECT_GT(colour_at(on_skin(0.2F)).green(), cold.green() + 30);
    Context context;
    EXPECT_EQ(hash_of(scene_to_value(perform(start, editor().document().script().back(), context).scene)),
              hash_of(scene_to_value(editor().scene())));

    press("X");
    drag(on_skin(0.15F), on_skin(0.3F) - on_skin(0.15F), Qt::LeftButton, Qt::ControlModifier);
    EXPECT_LT(weight("l_elbow", 0.2F), painted - 0.2F);
    EXPECT_NEAR(weight("r_elbow", -0.2F), painted, 0.01F);
    choose_first_of("Mirror weights");
    EXPECT_NEAR(weight("r_elbow", -0.2F), weight("l_elbow", 0.2F), 0.01F);
    press("R");
    EXPECT_EQ(viewport().shading(), Shading::solid);
}

TEST_F(Skinning, KeysAndPressureSetTheBrushWhoseRingShows) {
    paint_elbow();
    move(off_the_tube());
    const QImage plain = picture();
    move(on_skin(-0.2F));
    const int small = differing_pixels(picture(), plain);
    EXPECT_GT(small, 100);
    press("]");
    press("]");
    EXPECT_GT(differing_pixels(picture(), plain), small * 1.2);

    press("}");
    const QPoint on_vertex = in_view(front(-0.2F));
    pen(QEvent::TabletPress, on_vertex);
    pen(QEvent::TabletMove, on_vertex + QPoint(10, 0));
    pen(QEvent::TabletRelease, on_vertex + QPoint(10, 0));
    EXPECT_NEAR(weight("l_elbow", -0.2F), 0.6F * 0.6F, 0.03F);

    click("Brush: Set");
    click(on_vertex);
    EXPECT_NEAR(weight("l_elbow", -0.2F), 0.6F, 0.01F);
    drag(on_vertex, {5, 0}, Qt::LeftButton, Qt::ShiftModifier);
    EXPECT_EQ(last_step(), "Smooth weights");
    EXPECT_LT(weight("l_elbow", -0.2F), 0.58F);
}

TEST_F(Skinning, JointsAreFoundInTheListOrFromTheSkinAndLocked) {
    click_tab("Weights");
    click(on_skin(-0.75F));
    EXPECT_EQ(editor().selection().joint, "r_elbow");
    enter("Search joints", "left elb");
    EXPECT_EQ(editor().selection().joint, "l_elbow");
    const QTreeWidget& joints = list("Joints of the skeleton");
    EXPECT_TRUE(joints.topLevelItem(0)->isHidden());

    click_row(*joints.currentItem(), 1);
    EXPECT_EQ(last_step(), "Lock left elbow");
    const float locked = weight("l_elbow", 0.45F);
    drag(on_skin(0.4F), {30, 0});
    EXPECT_THAT(banner().toStdString(), HasSubstr("locked"));
    EXPECT_EQ(weight("l_elbow", 0.45F), locked);

    click("Unlock all joints");
    choose_first_of("Normalise");
    EXPECT_EQ(last_step(), "Normalise weights");
    click("Smooth the weights");
    EXPECT_EQ(last_step(), "Smooth weights");
    EXPECT_THAT(status(), HasSubstr("Smoothed"));
    press("Ctrl+Z");
    EXPECT_THAT(status(), HasSubstr("Undone"));
    click("Lock all joints");
    EXPECT_EQ(status(), "");

    const QLineEdit* search = field("Search joints");
    answer("Discard");
    press("Ctrl+N");
    EXPECT_EQ(search->text(), "");
}

TEST_F(Skinning, ADraggedVertexFollowsThePointerAsFarAsItsHullGoes) {
    const Index vertex = vertex_at(0.6F);
    press("D");
    move(in_view(shown(vertex)));
    EXPECT_THAT(hint(), HasSubstr("bend a joint"));

    bend(60);
    move(off_the_tube());
    const QImage plain = picture();
    const Vec3 from = shown(vertex);
    const Vec3 half_way = (from + front(0.6F)) / 2;
    move(in_view(from));
    EXPECT_GT(differing_pixels(picture(), plain), 1000);
    pull(in_view(from), in_view(half_way) - in_view(from));
    EXPECT_LT((shown(vertex) - half_way).norm(), 0.005F);
    let_go();
    EXPECT_EQ(last_step(), "Drag the skin");

    drag(in_view(half_way), 4 * (in_view(half_way) - in_view(from)));
    EXPECT_LT((shown(vertex) - front(0.6F)).norm(), 0.005F);
    EXPECT_GT(weight("root", 0.6F), 0.95F);
}

TEST_F(Skinning, AFixIsSculptedAtAPoseListedRevisitedAndDeleted) {
    bend(80);
    press("S");
    press("X");
    const Index vertex = vertex_at(0.5F);
    const Vec3 from = shown(vertex);
    const Vec3 to = from + Vec3(0.04F, -0.04F, 0);
    drag(in_view(from), in_view(to) - in_view(from));
    EXPECT_EQ(last_step(), "Sculpt a pose fix") << banner().toStdString();
    EXPECT_LT((shown(vertex) - to).norm(), 0.005F);

    press("Alt+Shift+R");
    EXPECT_LT((shown(vertex) - front(0.5F)).norm(), 1e-4F);
    ASSERT_EQ(list("List of pose fixes").topLevelItemCount(), 1);
    click_row(*list("List of pose fixes").topLevelItem(0)->child(0));
    click("Go to pose");
    EXPECT_LT((shown(vertex) - to).norm(), 0.005F);
    click("Delete");
    EXPECT_LT((shown(vertex) - from).norm(), 1e-4F);
}

TEST_F(Skinning, EachMethodShowsItsLossAndTheMaskBlendsTwo) {
    bend(100);
    click_tab("Bend");
    const auto change = [&](const char* method) {
        return find(method)->accessibleDescription().replace(u'−', '-').remove(',').section(' ', 0, 0).toDouble();
    };
    const double linear = change("Linear blend");
    EXPECT_LT(linear, -1000);
    EXPECT_LT(std::abs(change("Dual quaternions")), -linear / 2);

    const Index outside = vertex_at(0.5F) + 2;
    const Vec3 collapsed = shown(outside);
    press("K");
    click("Use them");
    EXPECT_EQ(figure().method, SkinMethod::dqs);
    const Vec3 round = shown(outside);
    ASSERT_GT((round - collapsed).norm(), 0.02F);
    click(in_view(round));
    EXPECT_LT((shown(outside) - collapsed).norm(), 0.2F * (round - collapsed).norm());

    click("Solve");
    click("Pose fixes");
    EXPECT_EQ(figure().method, SkinMethod::psd);
    EXPECT_LT(std::abs(change("Pose fixes")), -linear / 4);
}

TEST_F(Skinning, TheBendTabAsksForABendOnlyWhileThereIsNone) {
    const auto says = [this] {
        settle();
        return find("where_lost")->property("text").toString().toStdString();
    };
    click_tab("Bend");
    EXPECT_THAT(says(), HasSubstr("Bend a joint"));
    bend(20);
    EXPECT_EQ(says(), "Most is lost at: left elbow");

    // A fix that swells the skin by far more than linear blending loses.
    const Vec3 top = shown(vertex_at(0.5F));
    apply("sculpt_fix", {{"brush", "grab"},
                         {"points", Value::List{to_value(top), to_value(Vec3(top + Vec3(0, 0, 0.4F)))}},
                         {"radius", 0.25}});
    EXPECT_EQ(says(), "Most is lost at: left elbow");
    apply("normalise_weights", {{"limit", 1}});
    EXPECT_THAT(says(), ::testing::Not(HasSubstr("Bend a joint")));
}

TEST_F(Skinning, AFormNeedsItsChoiceAndBrowsesForFilesAndFindingsHaveUnits) {
    expect_dialog([](QWidget& form) {
        auto* methods = form.findChild<QComboBox*>("method");
        EXPECT_EQ(methods->currentIndex(), -1);
        methods->setCurrentIndex(0);
        QTest::keyClick(&form, Qt::Key_Return);
    });
    apply("set_skin_method", {{"method", "dqs"}});
    ask_and_run(*window, editor(), {"set_skin_method"});
    settle();
    EXPECT_EQ(figure().method, SkinMethod::lbs);

    expect_dialog([](QWidget& form) {
        EXPECT_EQ(form.findChild<QLineEdit*>("files")->actions().size(), 1);
        QTest::keyClick(&form, Qt::Key_Escape);
    });
    ask_and_run(*window, editor(), {"learn_skin"});

    bend(90);
    answer("OK");
    ask_and_run(*window, editor(), {"skin_volume"});
    settle();
    const auto rows = list("Volume lost").findItems("Linear blend", Qt::MatchRecursive);
    ASSERT_FALSE(rows.isEmpty());
    EXPECT_TRUE(rows.front()->text(1).endsWith("cm³"));
}

TEST_F(Characters, ABodyIsPaintedAsItIsSeenAtThePlayhead) {
    start_with_body();
    apply("walk", {{"distance", 2}});
    enter("Frame", "20");
    press("Ctrl+2");
    press("B");
    enter("Search joints", "l_elbow");
    const Vec3 thigh = (joint("l_hip") + 2 * joint("l_knee")) / 3;
    const auto hit = pick_surface(editor().frame(),
                                  viewport().pointer_at(viewport().mapFrom(window.get(), in_view(thigh)), 0).ray());
    const Index vertex = nearest_corner(*figure().surfaces[0].mesh.topology, hit.value().point);
    click(in_view(thigh));
    EXPECT_GT((*figure().surfaces[0].weights)[vertex].weight_of(*editor().joint()), 0.3F);
}

class CorpusCharacters : public TubeUser {
protected:
    void SetUp() override {
        if (std::getenv("TOILE_CORPUS") == nullptr) {
            GTEST_SKIP() << "TOILE_CORPUS is not set";
        }
        TubeUser::SetUp();
    }
};

TEST_F(CorpusCharacters, AKnightWithManyClipsAndSurfacesIsTidyAndPlaysAnyOfThem) {
    start_with({qEnvironmentVariable("TOILE_CORPUS") + "/gltf/Knight.glb"});
    press("Space");
    EXPECT_EQ(list("outliner").topLevelItem(0)->child(0)->text(0), "76 clips");
    auto* clips = qobject_cast<QComboBox*>(find("Clip"));
    const Object* first = playing_motion(editor().scene(), editor().rigged()->id);
    const ObjectId before = first->id;
    clips->setFocus();
    press("Down");
    EXPECT_NE(playing_motion(editor().scene(), editor().rigged()->id)->id, before);

    click(background());
    press("G");
    click(in_view(joint("head") + Vec3(0, 0.3F, 0)));
    EXPECT_EQ(editor().selection().object, editor().rigged()->id);
}

}  // namespace
}  // namespace toile::studio
