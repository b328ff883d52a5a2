#include <gmock/gmock.h>

#include <QScrollArea>

#include "support/stick_figure.h"
#include "toile/ops/script.h"
#include "toile/scene/animation.h"
#include "toile/scene/follow_part.h"
#include "toile/scene/lattice_part.h"
#include "user.h"

namespace toile::studio {
namespace {

class SecondaryMotion : public User {
protected:
    /// Seen from the front, with the Physics tab open.
    void start_from(const std::string& script) {
        write_file(folder / "stick.bvh", testing::stick_figure_bvh());
        start_with({scratch("stick.bvh")});
        Document made;
        for (const Call& call : read_script(parse_json(script))) {
            made.apply(call);
        }
        editor().replace_document(made.scene(), true);
        settle();
        press("Ctrl+4");
        click_tab("Physics");
        Camera camera = viewport().view().camera;
        camera.eye = {0, 1, 6};
        camera.target = {0, 1, 0};
        viewport().set_camera(0, camera);
    }

    /// Scrolls the panel to a control.
    QString reach(const QString& name) const {
        settle();
        QWidget* control = find(name);
        for (QWidget* around = control; around != nullptr; around = around->parentWidget()) {
            if (auto* page = qobject_cast<QScrollArea*>(around)) {
                page->ensureWidgetVisible(control);
            }
        }
        return name;
    }

    [[nodiscard]] bool is_red_at(const Vec3& place) const {
        const QColor colour = colour_at(in_view(place));
        return colour.red() > 2 * colour.green() && colour.red() > 80;
    }
};

TEST_F(SecondaryMotion, ALatticeIsAddedDrawnExaggeratedAndRemoved) {
    start_from(R"([{"op": "add_prop", "name": "Crate", "size": 1, "colour": [1, 0, 0]},
        {"op": "set_key", "object": "Crate", "path": "transform.translation", "time": 0, "value": [0, 2, 0],
         "interpolation": "linear"},
        {"op": "set_key", "object": "Crate", "path": "transform.translation", "time": 0.5, "value": [0, 0.5, 0]}])");
    editor().set_time(14.0 / 24);
    const Vec3 near_top(0.05F, 0.8F, 0.5F);
    click(in_view(near_top));
    click(reach("Add a lattice"));
    ASSERT_EQ(editor().scene().all<LatticePart>().size(), 1);
    ASSERT_TRUE(eventually([&] { return editor().scene().all<LatticePart>().front()->solved.solution != nullptr; }));
    settle();
    EXPECT_TRUE(is_red_at(near_top));
    const QImage with_lines = picture();
    const Selection lattice = editor().selection();
    editor().select({});
    EXPECT_GT(differing_pixels(with_lines, picture()), 200);
    editor().select(lattice);

    drag(middle_of(reach("Exaggeration")), {130, 0});
    EXPECT_GT(editor().scene().at(lattice.object).as<LatticePart>()->exaggeration, 2.5F);
    EXPECT_EQ(steps(), 2);
    EXPECT_TRUE(eventually([&] { return !is_red_at(near_top); }));

    click(reach("Remove the lattice"));
    EXPECT_TRUE(is_red_at(near_top));
    EXPECT_EQ(editor().selection().object, editor().scene().find("Crate")->id);
}

TEST_F(SecondaryMotion, ASelectedJointTrailsIsTunedAndIsBaked) {
    start_from(to_json(Value::List{Value::Record{{"op", "import"}, {"file", (folder / "stick.bvh").string()}}}));
    const ObjectId figure = editor().scene().objects().front()->id;
    const auto hand = [&] {
        return Moment{editor().scene(), 1.08}
            .world_from_parent({.object = figure, .joint = "LeftHand"})
            .linear()
            .eval();
    };
    const Mat3 stiff = hand();
    editor().select({figure, "LeftHand"});
    click(reach("Let it trail"));
    ASSERT_EQ(editor().scene().all<FollowPart>().size(), 1);
    EXPECT_TRUE(eventually([&] { return (hand() - stiff).norm() > 0.1F; }));
    drag(middle_of(reach("Damping")), {40, 0});
    EXPECT_GT(editor().scene().all<FollowPart>().front()->as<FollowPart>()->damping, 0.5F);

    click(reach("Bake it to keys"));
    ASSERT_TRUE(eventually([&] { return editor().scene().all<FollowPart>().empty(); }));
    EXPECT_TRUE(animation_of(editor().scene().at(figure)).keys.contains("joints.LeftHand.rotation"));
    EXPECT_GT((hand() - stiff).norm(), 0.05F);
    EXPECT_EQ(steps(), 3);
}

}  // namespace
}  // namespace toile::studio
