#include <QTest>

#include "toile/motion/walk.h"
#include "toile/scene/grasp_part.h"
#include "toile/scene/motion_part.h"
#include "user.h"

namespace toile::studio {
namespace {

class Walks : public User {
protected:
    [[nodiscard]] const Walk& walk() const { return *editor().scene().all<MotionPart>().at(0)->as<MotionPart>()->walk; }
    [[nodiscard]] QPoint on_floor(float x, float z) const { return in_view({x, 0, z}); }
};

TEST_F(Walks, ADrawnPathIsWalkedAndItsPointsAndSlidersAreDragged) {
    start_with_body();
    press("Ctrl+4");
    viewport().set_camera(0, {.eye = {1.5F, 6, 9}, .target = {1.5F, 0.3F, 0.8F}});
    press("P");
    const std::size_t before = steps();
    pull(on_floor(0.1F, 0.2F), on_floor(0.1F, 0.7F) - on_floor(0.1F, 0.2F));
    for (const auto& [x, z] : {std::pair(0.4F, 1.4F), {1.0F, 1.9F}, {1.8F, 2.0F}, {2.6F, 1.6F}}) {
        move(on_floor(x, z));
    }
    move(on_floor(3, 1));
    QTest::mouseRelease(window->windowHandle(), Qt::LeftButton, {}, on_floor(3, 1));
    editor().pause_wanted.send();
    editor().set_time(0);
    settle();
    ASSERT_EQ(steps(), before + 1) << banner().toStdString();
    EXPECT_LE(walk().path.size(), 7);
    EXPECT_LT((walk().path.back().at - Vec2(3, 1)).norm(), 0.05);
    std::vector<Polyline> lines;
    window->studio().input.tool()->add_lines(lines);
    EXPECT_GE(std::ranges::count(lines, true, &Polyline::closed), 8);

    const Vec2 end = walk().path.back().at;
    drag(on_floor(end.x(), end.y()), on_floor(3.5F, 0.5F) - on_floor(end.x(), end.y()));
    EXPECT_EQ(steps(), before + 2);
    EXPECT_LT((walk().path.back().at - Vec2(3.5F, 0.5F)).norm(), 0.05);
    enter("Pause at the point", "1.5");
    EXPECT_EQ(walk().path.back().pause, 1.5);
    const std::size_t count = walk().path.size();
    click(on_floor(2.5F, -0.8F));
    ASSERT_EQ(walk().path.size(), count + 1);
    editor().set_time(2.6);
    press("Del");
    EXPECT_EQ(walk().path.size(), count);

    const Vec3 slow = joint("humanoid_root");
    pull(middle_of("Speed (m/s)"), {60, 0});
    EXPECT_TRUE(eventually([&] { return (joint("humanoid_root") - slow).norm() > 0.3F; }));
    let_go();
    drag(middle_of("Step length"), {-80, 0});
    EXPECT_LT(walk().style.step_length, 0.9);
}

TEST_F(Walks, ClicksTakeAnObjectAndPutItDown) {
    start_with_body();
    press("Ctrl+4");
    for (const char* prop :
         {R"({"name": "Table", "shape": "box", "size": [1, 0.85, 0.4], "position": [0, 0.425, 0.55]})",
          R"({"name": "Cup", "shape": "cylinder", "size": [0.06, 0.13, 0.06],
                                 "position": [-0.25, 0.915, 0.47]})"}) {
        editor().apply({"add_prop", parse_json(prop)});
    }
    const auto cup_at = [&](double time) -> Vec3 {
        return Moment{editor().scene(), time}.world_from_object(editor().scene().find("Cup")->id).translation();
    };
    viewport().set_camera(0, {.eye = {-1.6F, 1.9F, 2.4F}, .target = {0, 1.15F, 0.2F}});
    editor().set_time(1.2);
    press("Shift+G");
    click(in_view(cup_at(0)));
    settle();
    ASSERT_EQ(editor().scene().all<GraspPart>().size(), 1) << banner().toStdString();
    EXPECT_EQ(editor().scene().all<GraspPart>()[0]->solution<GraspPart>()->closure.touching, 5);
    EXPECT_GT(cup_at(3).y(), cup_at(0).y() + 0.03);

    editor().set_time(4);
    click(in_view({0.05F, 0.85F, 0.45F}));
    EXPECT_LT((cup_at(9) - Vec3(0.05F, 0.915F, 0.45F)).norm(), 0.02) << banner().toStdString();
    editor().set_time(2);
    click("Remove");
    EXPECT_TRUE(editor().scene().all<GraspPart>().empty());
}

}  // namespace
}  // namespace toile::studio
