#include <gmock/gmock.h>

#include <QTest>

#include "support/stick_figure.h"
#include "toile/core/files.h"
#include "toile/io/bvh.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "user.h"

namespace toile::studio {
namespace {

using ::testing::HasSubstr;

class Thinning : public User {
protected:
    void SetUp() override {
        User::SetUp();
        write_file(folder / "stick.bvh", testing::stick_figure_bvh());
        Document bare;
        bare.apply({"import", Value::Record{{"file", (folder / "stick.bvh").string()}}});
        bare.apply({"export", Value::Record{{"file", (folder / "stick.toile").string()}}});
        start_with({scratch("stick.toile")});
        editor().pause_wanted.send();
        press("Ctrl+4");
    }

    /// Moves the mouse along a line in the world, in steps of 20 ms by the events' own clock.
    void stroke(const Vec3& from, const Vec3& to, int steps) const {
        for (int step = 1; step <= steps; ++step) {
            const float share = static_cast<float>(step) / static_cast<float>(steps);
            QTest::mouseMove(window->windowHandle(), in_view(from + share * (to - from)), 20);
        }
    }
};

TEST_F(Thinning, AClipBecomesKeysThatAreSaidAndExported) {
    const ObjectId figure = editor().scene().objects().front()->id;
    const std::size_t before = steps();
    const auto told = std::make_shared<QString>();
    editor().told.listen(window.get(), [told](const Message& message) { *told += message.text; });
    click_tab("Pose");
    enter("Tolerance of the keys", "2 mm");
    click("Thin clip");
    EXPECT_THAT(told->toStdString(), HasSubstr("Kept"));
    EXPECT_EQ(steps(), before + 1);
    EXPECT_EQ(editor().document().script().back().parameters.at("tolerance").number(), 0.002);
    EXPECT_FALSE(animation_of(editor().scene().at(figure)).keys.empty());
    EXPECT_FALSE(find("Thin clip")->isEnabled());

    choose_file(scratch("out.bvh"));
    window->studio().actions.find("export_bvh")->trigger();
    settle();
    EXPECT_NEAR(read_bvh(folder / "out.bvh").clip.duration(), 1, 0.05);

    viewport().setFocus();
    press("Ctrl+Z");
    EXPECT_TRUE(animation_of(editor().scene().at(figure)).keys.empty());
}

TEST_F(Thinning, ABoxFollowsADrawnPathWithItsPause) {
    const ObjectId box = added_by(*editor().apply({"add_prop", Value::Record{{"size", 0.2}}}));
    editor().select({box});
    editor().set_time(0.5);
    viewport().setFocus();
    press("Shift+P");
    click("Face along it");
    const std::size_t before = steps();
    const Vec3 start(-0.6F, 0, 0);
    const Vec3 stop(0, 0, 0);
    const Vec3 end(0, 0, -0.8F);

    pull(in_view(start), {40, 0});
    press("Escape");
    let_go();
    EXPECT_EQ(steps(), before);

    QTest::mousePress(window->windowHandle(), Qt::LeftButton, {}, in_view(start));
    stroke(start, stop, 20);
    QTest::mouseMove(window->windowHandle(), in_view(stop + Vec3(0, 0, -0.04F)), 1000);
    stroke(stop + Vec3(0, 0, -0.04F), end, 19);
    QTest::mouseRelease(window->windowHandle(), Qt::LeftButton, {}, in_view(end));
    settle();

    EXPECT_EQ(steps(), before + 1);
    const auto placed = [&](double time) { return world_from_object(editor().scene(), box, time); };
    const Vec3 up(0, 0.1F, 0);
    for (const auto& [time, place] :
         {std::pair<double, Vec3>(0.5, start), {0.7, start / 2}, {1, stop}, {1.8, stop}, {2.4, end}}) {
        EXPECT_LT((placed(time).translation() - place - up).norm(), 0.06) << time;
    }
    EXPECT_GT(placed(0.6).linear().col(2).x(), 0.95);
    EXPECT_LT(placed(2.4).linear().col(2).z(), -0.95);
    EXPECT_LT(key_times(animation_of(editor().scene().at(box)).keys).size(), 20);
}

}  // namespace
}  // namespace toile::studio
