#include <gmock/gmock.h>

#include <QComboBox>
#include <QTest>
#include <QTreeWidget>

#include "pattern/table_canvas.h"
#include "toile/core/fields.h"
#include "toile/core/files.h"
#include "toile/io/toile_file.h"
#include "toile/scene/solve.h"
#include "user.h"

namespace toile::studio {
namespace {

using ::testing::HasSubstr;

class Drafting : public User {
protected:
    /// A front and a back, each 50 cm wide and 40 cm high, from (0, 0) and (0.6, 0).
    void start_with_panels(bool worn) {
        Scene scene;
        const auto run = [&](const char* operation, const Value::Record& parameters) {
            Context context;
            scene = perform(scene, {operation, parameters}, context, Solve::later).scene;
        };
        if (worn) {
            Context context;
            scene = perform(scene, {"add_body"}, context).scene;
        }
        run("add_garment", {{"spacing", 0.06}});
        for (const auto& [name, x] : {std::pair("front", 0.0F), std::pair("back", 0.6F)}) {
            run("add_piece", {{"name", name}, {"width", 0.5}, {"height", 0.4}, {"on_table", to_value(Vec2(x, 0))}});
        }
        write_file(folder / "panels.toile", encode_scene(scene));
        start_with({scratch("panels.toile")});
        click_tab("Garment");
        click_tab("Pattern");
        click(on_table(0.55F, 0.45F));
    }

    [[nodiscard]] TableCanvas& canvas() const { return *static_cast<TableCanvas*>(find("pattern_canvas")); }

    [[nodiscard]] QPoint on_table(float x, float y) const {
        const Vec2 pixel = canvas().view().pixel_of({x, y});
        return canvas().mapTo(window.get(), QPointF(pixel.x(), pixel.y()).toPoint());
    }

    [[nodiscard]] Pattern pattern() const { return *pattern_of(editor().scene(), *editor().garment()); }
    [[nodiscard]] std::string last_step() const { return editor().document().undo_name(); }
    [[nodiscard]] std::string text_of(const QString& name) const {
        return find(name)->property("text").toString().toStdString();
    }

    void choose(const QString& list, const QString& choice) const {
        auto& box = *qobject_cast<QComboBox*>(find(list));
        box.setCurrentIndex(box.findText(choice));
        Q_EMIT box.activated(box.currentIndex());
        settle();
    }
};

TEST_F(Drafting, APieceIsDrawnWithTypedLengthsInAnyUnit) {
    start_with_panels(false);
    EXPECT_LE(window->minimumSizeHint().width(), 1280);
    press("P");
    click(on_table(0.1F, 0.5F));
    move(on_table(0.3F, 0.5F));
    type("12in");
    press("Return");
    type("10 furlongs");
    press("Return");
    EXPECT_THAT(banner().toStdString(), HasSubstr("furlongs"));
    press("Escape");
    type("10\t90");
    press("Return");
    EXPECT_EQ(steps(), 0);
    click("Close the outline");
    EXPECT_EQ(last_step(), "Draw a piece");
    EXPECT_NEAR(area_of(pattern().pieces.at(2)), 0.3048 * 0.1 / 2, 1e-6);
    click("Piece name");
    enter("Piece name", "godet");
    EXPECT_EQ(pattern().pieces.at(2).name, "godet");
    EXPECT_EQ(text_of("Piece name"), "godet");
    click_tab("Body");
    EXPECT_THROW(std::ignore = canvas(), std::runtime_error);
}

TEST_F(Drafting, ADragIsShownAtOnceCancelsAndIsOneStep) {
    start_with_panels(false);
    const QPoint down(0, 30);
    const double area = 0.5 * (0.4 + (30 / canvas().view().scale));
    pull(on_table(0.2F, 0), down);
    EXPECT_NEAR(area_of(canvas().shown().pattern().pieces[0]), area, 1e-4);
    press("Escape");
    let_go();
    EXPECT_EQ(steps(), 0);
    EXPECT_NEAR(area_of(canvas().shown().pattern().pieces[0]), 0.2, 1e-6);

    drag(on_table(0.2F, 0), down);
    EXPECT_EQ(steps(), 1);
    EXPECT_EQ(last_step(), "Move an edge");
    EXPECT_NEAR(area_of(pattern().pieces[0]), area, 1e-4);
    drag(on_table(0, 0.4F), on_table(0.56F, 0.2F) - on_table(0, 0.4F));
    EXPECT_THAT(banner().toStdString(), HasSubstr("cross"));
    EXPECT_EQ(steps(), 1);

    const auto& list = *qobject_cast<QTreeWidget*>(find("List of steps"));
    std::ignore = middle_of("List of steps");
    click(list.viewport()->mapTo(window.get(), list.visualRect(list.model()->index(2, 1)).center()));
    EXPECT_NEAR(area_of(pattern().pieces[0]), 0.2, 1e-6);
}

TEST_F(Drafting, SidesThatDifferOfferAGatherAndATwistIsFlagged) {
    start_with_panels(false);
    press("S");
    click(on_table(0.25F, 0));
    click(on_table(0.6F, 0.2F));
    click("Gather the longer side");
    EXPECT_EQ(pattern().seams.at(0).kind, SeamKind::gather);
    EXPECT_THAT(text_of("seam_lengths"), ::testing::AllOf(HasSubstr("50"), HasSubstr("40")));
    click("Reverse");
    EXPECT_THAT(text_of("seam_trouble"), HasSubstr("twisted"));
    click("Reverse");
    EXPECT_THROW(std::ignore = find("seam_trouble"), std::runtime_error);
    press("Del");
    EXPECT_TRUE(pattern().seams.empty());
    press("Del");
    EXPECT_NE(editor().garment(), nullptr);
}

TEST_F(Drafting, APictureIsScaledByAKnownLengthAndTexturesAreToScale) {
    start_with_panels(false);
    QImage halves(100, 100, QImage::Format_RGB32);
    halves.fill(Qt::red);
    QPainter(&halves).fillRect(50, 0, 50, 100, Qt::blue);
    ASSERT_TRUE(halves.save(scratch("halves.png")));
    click(on_table(0.2F, 0.1F));
    choose_file(scratch("halves.png"));
    click("Texture");
    enter("Repeat width", "20");
    const auto is_red = [this](float x) {
        const QColor colour = canvas().grab().toImage().pixelColor(canvas().mapFrom(window.get(), on_table(x, 0.04F)));
        return colour.red() > colour.blue();
    };
    EXPECT_TRUE(is_red(0.08F) && !is_red(0.12F) && is_red(0.22F) && !is_red(0.38F));

    click(on_table(0.55F, 0.45F));
    press("I");
    choose_file(scratch("halves.png"));
    click("Load…");
    const auto width = [this] { return editor().garment()->as<GarmentPart>()->tracing.width; };
    const float before = width() * canvas().view().scale;
    click(on_table(0.1F, 0.2F));
    click(on_table(0.1F, 0.2F) + QPoint(100, 0));
    type("50");
    press("Return");
    EXPECT_NEAR(width(), 0.5 * before / 100, 1e-3);
}

TEST_F(Drafting, PanelsAreSewnPlacedAndFoundFromEitherView) {
    start_with_panels(true);
    press("S");
    for (const float x : {0.5F, 0.6F, 0.0F, 1.1F}) {
        click(on_table(x, 0.2F));
    }
    press("V");
    click(on_table(0.25F, 0.1F));
    choose("Place on the body", "Skirt front");
    click(on_table(0.85F, 0.1F));
    choose("Place on the body", "Skirt back");
    ASSERT_TRUE(eventually([this] { return !any_stale(editor().scene()); }));
    EXPECT_EQ(editor().garment()->solution<GarmentPart>()->failure, "");

    window->studio().actions.find("view_front")->trigger();
    click(on_table(0.55F, 0.45F));
    const QImage plain = picture();
    const SeenGarment seen = seen_garment(editor().scene(), *editor().garment(), editor().time()).value();
    click(in_view(seen.position_of("front", false, {0.25F, 0.25F}).value()));
    EXPECT_EQ(text_of("Piece name"), "front");
    click(on_table(0.25F, 0.1F));
    EXPECT_GT(differing_pixels(picture(), plain), 500);

    click("Place");
    const PlacedPieces pieces{0, std::make_shared<const Pattern>(pattern()), &solved_body(body())};
    const Vec3 held = pieces.seen().position_of("front", false, {0.25F, 0.2F}).value();
    drag(in_view(held), in_view(held + Vec3(0, 0.1F, 0)) - in_view(held));
    EXPECT_EQ(last_step(), "Place front");
    EXPECT_NEAR(pattern().pieces[0].place->above, 0.1, 0.01);
}

}  // namespace
}  // namespace toile::studio
