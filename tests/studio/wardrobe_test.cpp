#include <gmock/gmock.h>

#include <QComboBox>
#include <QTest>

#include "toile/core/files.h"
#include "toile/garment/geometry.h"
#include "toile/io/toile_file.h"
#include "toile/scene/garment_part.h"
#include "user.h"

namespace toile::studio {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

class Wardrobes : public User {
protected:
    /// A woman in a coarse skirt, or with the skirt's pattern alone.
    void start_with_skirt(bool worn) {
        Context context;
        Scene scene = worn ? perform({}, {"add_body", Value::Record{{"name", "Ana"}}}, context).scene : Scene();
        scene = perform(scene, {"add_garment", Value::Record{{"garment", "skirt"}, {"spacing", 0.06}}}, context).scene;
        write_file(folder / "skirt.toile", encode_scene(scene));
        start_with({scratch("skirt.toile")});
    }

    void choose(const QString& list, const QString& text) const {
        auto* choices = qobject_cast<QComboBox*>(find(list));
        ASSERT_GE(choices->findText(text), 0) << text.toStdString();
        choices->setCurrentText(text);
        Q_EMIT choices->activated(choices->currentIndex());
        settle();
    }

    [[nodiscard]] const GarmentPart& garment() const { return *editor().garment()->as<GarmentPart>(); }
    [[nodiscard]] Pattern pattern() const { return *pattern_of(editor().scene(), *editor().garment()); }
    [[nodiscard]] double fabric_area() const {
        double area = 0;
        for (const PatternPiece& piece : whole(pattern()).pieces) {
            area += area_of(piece);
        }
        return area;
    }
    [[nodiscard]] std::string text_of(const QString& name) const {
        return find(name)->property("text").toString().toStdString();
    }
};

TEST_F(Wardrobes, OneClickDressesTheBodyAndUndoUndressesIt) {
    start_with_body();
    press("Ctrl+3");
    click("Shoes");
    ASSERT_NE(editor().garment(), nullptr) << banner().toStdString();
    EXPECT_EQ(garment().body, body().id);
    EXPECT_TRUE(find("Client")->isVisible());
    press("Ctrl+Z");
    EXPECT_EQ(editor().garment(), nullptr);
    EXPECT_TRUE(find("Trousers")->isEnabled());
}

TEST_F(Wardrobes, OptionsFabricAndClosuresChangeThePatternAndBadValuesDoNot) {
    start_with_skirt(false);
    EXPECT_THAT(text_of("garment_trouble"), HasSubstr("Nobody wears it"));
    const double before = fabric_area();
    enter("Length", "90%");
    EXPECT_GT(fabric_area(), 1.2 * before);
    const std::size_t made = steps();
    enter("Length", "900%");
    EXPECT_NE(banner(), "");
    EXPECT_EQ(steps(), made);
    const Vec3 colour = pattern().fabric.colour;
    choose("Fabric of the garment", "Denim");
    EXPECT_EQ(pattern().fabric.name, "denim");
    EXPECT_EQ(pattern().fabric.colour, colour);
    click("Zip done up");
    EXPECT_EQ(std::ranges::count(pattern().seams, true, &Seam::open), 1);
}

TEST_F(Wardrobes, TheFitPageMapsTheGarmentAndAnotherClientGetsAnotherPattern) {
    start_with_skirt(true);
    const QImage plain = picture();
    click_tab("Fit");
    ASSERT_TRUE(eventually([&] { return text_of("fit_verdict").starts_with("It stretches"); }));
    click("Map: Distance");
    EXPECT_GT(differing_pixels(picture(), plain), 1000);
    click("Map: None");
    EXPECT_LT(differing_pixels(picture(), plain), 100);

    click_tab("Design");
    const Pattern hers = pattern();
    choose("Client", "A new man");
    EXPECT_EQ(editor().scene().at(garment().body).as<BodyPart>()->spec.sex, Sex::male);
    EXPECT_NE(pattern().pieces, hers.pieces);
    press("Ctrl+Z");
    EXPECT_EQ(pattern().pieces, hers.pieces);
}

TEST_F(Wardrobes, ThePrintPageWritesThePagesThatItCountsAndSaysWhatToBuy) {
    start_with_skirt(false);
    click_tab("Print");
    ASSERT_TRUE(eventually([&] { return text_of("print_summary").ends_with("at full size"); }));
    const int pages = std::stoi(text_of("print_summary"));
    choose_file(scratch("skirt.pdf"));
    click("PDF…");
    const std::string pdf = read_file(folder / "skirt.pdf");
    EXPECT_THAT(pdf, HasSubstr("/Count " + std::to_string(pages)));

    click("Print: Cutting layout");
    ASSERT_TRUE(eventually([&] { return text_of("print_summary").starts_with("Buy"); }));
    EXPECT_THAT(text_of("print_summary"), ContainsRegex("Buy [0-2]\\.[0-9] m of"));
    enter("Fabric width", "15cm");
    EXPECT_TRUE(eventually([&] { return text_of("print_summary").find("across its grain") != std::string::npos; }));
}

TEST_F(Wardrobes, ADroppedPatternOpensInTheGarmentWorkspace) {
    start_with_skirt(false);
    click_tab("Print");
    choose_file(scratch("pieces.dxf"));
    click("DXF…");
    const std::size_t pieces = pattern().pieces.size();
    press("Ctrl+1");
    drop({scratch("pieces.dxf")});
    EXPECT_EQ(editor().scene().all<GarmentPart>().size(), 2U);
    EXPECT_EQ(pattern().pieces.size(), pieces);
    EXPECT_THAT(text_of("garment_trouble"), HasSubstr("Nothing is worn yet"));
}

}  // namespace
}  // namespace toile::studio
