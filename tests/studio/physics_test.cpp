#include <gmock/gmock.h>

#include <QLabel>

#include "toile/ops/script.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/physics_part.h"
#include "user.h"

namespace toile::studio {
namespace {

class Throwing : public User {
protected:
    const Vec3 first_place{-1, 1, 0};

    /// A red ball, selected, seen from the front with the Physics tab open.
    void start_with_ball() {
        start();
        Document made;
        made.apply(read_script(parse_json(R"([{"op": "add_prop", "shape": "sphere", "size": 0.4,
                                               "position": [-1, 1, 0], "colour": [1, 0, 0]}])"))[0]);
        editor().replace_document(made.scene(), true);
        settle();
        press("Ctrl+4");
        click_tab("Physics");
        Camera camera = viewport().view().camera;
        camera.eye = {0, 1, 6};
        camera.target = {0, 1, 0};
        viewport().set_camera(0, camera);
        click(in_view(first_place));
    }

    [[nodiscard]] const Object& ball() const { return *editor().scene().find("Sphere"); }
    [[nodiscard]] const PhysicsPart& physics() const {
        return *physics_of(editor().scene(), ball().id)->as<PhysicsPart>();
    }
    [[nodiscard]] bool says(const char* text) const {
        return window->findChild<QLabel*>("physics_status")->text().contains(text);
    }
    [[nodiscard]] bool shows_ball_at(const Vec3& place) const {
        const QColor colour = colour_at(in_view(place + Vec3(0.1F, 0.1F, 0)));
        return colour.red() > 2 * colour.green() && colour.red() > 80;
    }
};

TEST_F(Throwing, DraggingTheArrowPreviewsAThrowThatBakesAsOneStep) {
    start_with_ball();
    click("Thrown");
    ASSERT_TRUE(eventually([&] { return says("A bake makes"); }));
    const QPoint middle = in_view(first_place);
    drag(middle, in_view(first_place + Vec3(0.75F, 0.5F, 0)) - middle);
    EXPECT_LT((physics().velocity - Vec3(3, 2, 0)).norm(), 0.1);
    EXPECT_EQ(steps(), 2);

    const Vec3 flown = first_place + 0.5F * physics().velocity - Vec3(0, 9.81F / 8, 0);
    editor().set_time(0.5);
    EXPECT_TRUE(eventually([&] { return shows_ball_at(flown); }));
    EXPECT_EQ(ball().animation, nullptr);
    click("Preview");
    EXPECT_FALSE(shows_ball_at(flown));

    enter("Physics tolerance", "1mm");
    click("Bake to keys");
    settle();
    EXPECT_TRUE(says("Made"));
    EXPECT_LT((world_from_object(editor().scene(), ball().id, 0.5).translation() - flown).norm(), 0.001);
    EXPECT_EQ(steps(), 3);
    click("Own keys back");
    EXPECT_EQ(ball().animation, nullptr);
    press("Ctrl+Z");
    EXPECT_FALSE(animation_of(ball()).events.empty());
}

TEST_F(Throwing, ThePreviewFollowsTheSettingsAndSaysWhatIsWrong) {
    start_with_ball();
    click("Ragdoll");
    EXPECT_THAT(banner().toStdString(), ::testing::HasSubstr("rigged"));
    click("Thrown");
    enter("Takes over at", "1");
    EXPECT_EQ(physics().start, 1);
    editor().apply({"set_physics_world", Value::Record{{"floor_height", 1}}});
    EXPECT_TRUE(eventually([&] { return says("starts inside the floor"); }));
    viewport().setFocus();
    press("Shift+B");
    settle();
    EXPECT_NE(ball().animation, nullptr);
    click("Remove its physics");
    EXPECT_EQ(physics_of(editor().scene(), ball().id), nullptr);
    EXPECT_EQ(ball().animation, nullptr);
}

}  // namespace
}  // namespace toile::studio
