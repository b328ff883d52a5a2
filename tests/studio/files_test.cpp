#include <gmock/gmock.h>

#include <QDir>
#include <QLabel>
#include <QSettings>
#include <QStandardPaths>
#include <QTreeWidget>

#include "editor/strings.h"
#include "support/stick_figure.h"
#include "toile/io/toile_file.h"
#include "toile/ops/script.h"
#include "user.h"

namespace toile::studio {
namespace {

using ::testing::HasSubstr;

class Files : public User {
protected:
    /// The JSON of a GLB file.
    [[nodiscard]] static Value gltf_in(const QString& file) {
        const std::string bytes = read_file(native_path(file));
        std::uint32_t length = 0;
        std::memcpy(&length, bytes.substr(12, 4).data(), 4);
        return parse_json(bytes.substr(20, length));
    }

    [[nodiscard]] static QStringList autosaves() {
        return QDir(QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/autosave")
            .entryList({"*.toile"});
    }

    void export_as(const char* action, const char* name) {
        choose_file(scratch(name));
        window->studio().actions.find(action)->trigger();
        settle();
    }
};

TEST_F(Files, TheMainJobFromMeasurementsToAWalkingGlb) {
    start();
    click("New woman");
    const std::map<std::string, double> wanted{
        {"stature", 174}, {"chest", 93}, {"waist", 74}, {"hip", 101}, {"inseam", 81}};
    for (const auto& [name, centimetres] : wanted) {
        enter(name.c_str(), QString::number(centimetres));
    }
    for (const auto& [name, centimetres] : wanted) {
        EXPECT_NEAR(reading(name), centimetres / 100, 0.002) << name;
    }
    click("Walk");
    click("First frame");
    press("Space");
    EXPECT_TRUE(eventually([this] { return editor().time() > 0.2; }));
    press("Space");
    choose_file(scratch("take 1.2"));
    press("Ctrl+E");

    const Value gltf = gltf_in(scratch("take 1.2.glb"));
    EXPECT_GE(gltf.at("skins").list().at(0).at("joints").list().size(), 94);
    EXPECT_GT(gltf.at("animations").list().at(0).at("channels").list().size(), 10);
    const Value& skin = gltf.at("meshes").list().at(0).at("primitives").list().at(0);
    const auto positions = static_cast<std::size_t>(skin.at("attributes").at("POSITION").number());
    EXPECT_NEAR(gltf.at("accessors").list().at(positions).at("max").list().at(1).number(), 1.74, 0.002);
}

TEST_F(Files, ExportsTheFrameAndTheViewThatAreShown) {
    start_with_body();
    click("Walk");
    click("Last frame");
    press("3");
    export_as("export_png", "view.png");
    const QImage exported(scratch("view.png"));
    EXPECT_EQ(exported.size(), 2 * viewport().size());
    EXPECT_TRUE(is_skin(exported.pixelColor(2 * viewport().mapFrom(window.get(), in_view(joint("l_knee"))))));

    export_as("export_obj", "frame.obj");
    const QString obj = to_qt(read_file(folder / "frame.obj"));
    EXPECT_NEAR(obj.section("\nv ", 1, 1).section('\n', 0, 0).section(' ', 2, 2).toDouble(), 4, 0.4);
}

TEST_F(Files, ExportsStrokesAsTheViewShowsThemAndAsMeshes) {
    const Value script = parse_json(R"([{"op": "add_canvas"},
        {"op": "draw_stroke", "points": [[-0.4, 1], [0.4, 1]], "brush": {"colour": [1, 0, 0], "width": 0.1}}])");
    Context context;
    const Scene drawn = run_script({}, read_script(script), context).scene;
    write_file(folder / "red.toile", encode_scene(drawn));
    start_with({scratch("red.toile")});
    export_as("export_png", "view.png");
    const QPoint middle = viewport().mapFrom(window.get(), in_view({0, 1, 0}));
    EXPECT_EQ(QImage(scratch("view.png")).pixelColor(2 * middle), QColor(Qt::red));
    export_as("export_svg", "view.svg");
    const QImage vectors(scratch("view.svg"));
    EXPECT_EQ(vectors.size(), viewport().size());
    EXPECT_EQ(vectors.pixelColor(middle), QColor(Qt::red));

    export_as("export_glb", "red.glb");
    EXPECT_EQ(gltf_in(scratch("red.glb")).at("extensionsUsed").list().at(0).text(), "KHR_materials_unlit");
    export_as("export_obj", "red.obj");
    EXPECT_THAT(read_file(folder / "red.mtl"), HasSubstr("Kd 1.00000 0.00000 0.00000"));
}

TEST_F(Files, WhatIsSavedOpensTheSameAndIsListed) {
    start_with_body();
    enter("stature", "181");
    click("waist");
    type("70");
    EXPECT_TRUE(window->isWindowModified());
    choose_file(scratch("Ada"));
    press("Ctrl+S");
    EXPECT_FALSE(window->isWindowModified());
    EXPECT_THAT(window->windowTitle().toStdString(), HasSubstr("Ada"));
    EXPECT_TRUE(part().spec.measurements.contains("waist"));
    const Value saved = scene_to_value(editor().scene());
    ASSERT_TRUE(window->close());

    start();
    click("Ada");
    EXPECT_TRUE(scene_to_value(editor().scene()) == saved);
    EXPECT_EQ(field("stature")->text(), "181.0 cm");
}

TEST_F(Files, UnsavedWorkIsAskedAbout) {
    start_with_body();
    enter("stature", "181");
    answer("Cancel");
    EXPECT_FALSE(window->close());
    settle();
    answer("Cancel");
    press("Ctrl+Shift+N");
    EXPECT_EQ(part().spec.sex, Sex::female);

    answer("Save");
    choose_file(scratch("kept.toile"));
    EXPECT_TRUE(window->close());
    EXPECT_TRUE(dialogs_came());
    EXPECT_NEAR(load_scene(folder / "kept.toile").objects().at(0)->as<BodyPart>()->spec.measurements.at("stature"),
                1.81, 1e-9);
}

TEST_F(Files, AFailedSaveSaysSoAndKeepsTheWindowOpen) {
    start_with_body();
    std::filesystem::create_directory(folder / "gone");
    choose_file(scratch("gone/scene.toile"));
    press("Ctrl+S");
    std::filesystem::remove_all(folder / "gone");
    enter("stature", "181");
    answer("Save");
    EXPECT_FALSE(window->close());
    EXPECT_THAT(banner().toStdString(), HasSubstr("scene.toile"));
    EXPECT_TRUE(window->isWindowModified());
}

TEST_F(Files, UntitledWorkIsRecoveredAfterACrash) {
    QSettings().setValue("autosave/seconds", 0.05);
    start_with_body();
    enter("stature", "181");
    ASSERT_TRUE(eventually([] { return !autosaves().isEmpty(); }));
    settle();

    // While its owner runs, the copy is no one else's to recover.
    auto running = std::move(window);
    start();
    EXPECT_ANY_THROW(std::ignore = find("Recover"));
    running.reset();

    start_with_body();
    click("Show");
    click("Recover");
    EXPECT_NEAR(reading("stature"), 1.81, 0.002);
    EXPECT_TRUE(window->isWindowModified());
    EXPECT_EQ(autosaves().size(), 1);
    answer("Discard");
    EXPECT_TRUE(window->close());
    EXPECT_TRUE(autosaves().isEmpty());
}

TEST_F(Files, AFileThatIsNamedAfterACrashOffersItsOwnCopy) {
    QSettings().setValue("autosave/seconds", 0.05);
    start_with_body();
    choose_file(scratch("main.toile"));
    press("Ctrl+S");
    enter("stature", "181");
    ASSERT_TRUE(eventually([] { return !autosaves().isEmpty(); }));
    settle();
    window.reset();

    start();
    window->take_files({scratch("main.toile")});
    settle();
    EXPECT_THAT(banner().toStdString(), HasSubstr("main"));
    click("Recover");
    EXPECT_NEAR(reading("stature"), 1.81, 0.002);
    EXPECT_TRUE(window->isWindowModified());
    answer("Discard");
    EXPECT_TRUE(window->close());
}

TEST_F(Files, ATypedExtensionChoosesTheFormat) {
    start_with_body();
    export_as("export_glb", "two.obj");
    EXPECT_THAT(read_file(folder / "two.obj"), HasSubstr("\nv "));
    export_as("export_glb", "three.PNG");
    EXPECT_EQ(QImage(scratch("three.PNG")).size(), 2 * viewport().size());
    EXPECT_TRUE(QDir(scratch("")).entryList({"*.glb"}).isEmpty());
}

TEST_F(Files, ADroppedTableReplacesTheMeasurementsAndAnotherRowCanBeChosen) {
    start_with_body();
    enter("hip", "120");
    write_file(folder / "people.CSV", "Sex;Height (cm);Waist (cm);Shoe\nm;183,5;88;44\nf;158;66;37\n");
    drop({scratch("people.CSV")});
    EXPECT_EQ(editor().scene().objects().size(), 1);
    EXPECT_EQ(part().spec.sex, Sex::male);
    EXPECT_NEAR(reading("stature"), 1.835, 0.002);
    EXPECT_FALSE(part().spec.measurements.contains("hip"));
    EXPECT_THAT(banner().toStdString(), HasSubstr("does not give: hip."));

    expect_dialog([this](QWidget& dialog) {
        auto* rows = dialog.findChild<QTreeWidget*>();
        ASSERT_TRUE(eventually([rows] { return rows->topLevelItemCount() == 2; }));
        EXPECT_EQ(rows->topLevelItem(1)->text(2), "158.0 cm");
        EXPECT_THAT(dialog.findChild<QLabel*>("table_remarks")->text().toStdString(), HasSubstr("Shoe"));
        rows->setFocus();
        press("Down");
        press("Return");
    });
    click("Another row, size or unit…");
    EXPECT_NEAR(reading("stature"), 1.58, 0.002);

    export_as("export_smis", "her.smis");
    choose_file(scratch("her.smis"));
    answer("Discard");
    press("Ctrl+O");
    EXPECT_EQ(body().name, "her");
    EXPECT_NEAR(reading("waist"), 0.66, 0.003);
}

TEST_F(Files, AMotionNamedWithASceneGoesOntoItsBody) {
    start_with_body();
    enter("stature", "181");
    save_scene(editor().scene(), folder / "tall.toile");
    write_file(folder / "glide.BVH", testing::stick_figure_bvh());
    start();
    window->take_files({scratch("glide.BVH"), scratch("tall.toile")});
    settle();
    EXPECT_EQ(editor().scene().objects().size(), 2);
    EXPECT_NEAR(reading("stature"), 1.81, 0.002);
    click("First frame");
    const Vec3 from = joint("humanoid_root");
    click("Last frame");
    EXPECT_GT((joint("humanoid_root") - from).norm(), 0.1F);
}

TEST_F(Files, FilesThatCannotBeReadAreNamedAndChangeNothing) {
    start_with_body();
    const Scene first = editor().scene();
    write_file(folder / "cut.toile", encode_scene(first).substr(0, 5000));
    write_file(folder / "cut.bvh", "HIERARCHY\nROOT Hips\n{\n");
    write_file(folder / "notes.odt", "");
    for (const char* name : {"cut.toile", "cut.bvh", "notes.odt", "absent.csv"}) {
        drop({scratch(name)});
        EXPECT_THAT(banner().toStdString(), HasSubstr(name));
        EXPECT_TRUE(editor().scene() == first) << name;
    }
}

class CorpusInStudio : public Files {};

TEST_F(CorpusInStudio, MotionCaptureDroppedWithATablePlaysOnThatBodyAndIsExported) {
    const QString corpus = qEnvironmentVariable("TOILE_CORPUS");
    if (corpus.isEmpty()) {
        GTEST_SKIP() << "TOILE_CORPUS is not set";
    }
    start();
    write_file(folder / "me.csv", "sex,stature (cm)\nmale,191\n");
    drop({corpus + "/bvh/cmu_12_01_walk.bvh", scratch("me.csv")});
    ASSERT_EQ(editor().scene().objects().size(), 2);
    EXPECT_NEAR(reading("stature"), 1.91, 0.002);
    EXPECT_TRUE(eventually([this] { return editor().time() > 0.5; }));

    click("Last frame");
    EXPECT_GT(joint("skullbase").y(), 1.5F);
    EXPECT_TRUE(is_skin(colour_at(in_view(joint("l_knee")))));
    export_as("export_glb", "me.glb");
    EXPECT_EQ(gltf_in(scratch("me.glb")).at("animations").list().at(0).at("name").text(), "cmu_12_01_walk");
}

}  // namespace
}  // namespace toile::studio
