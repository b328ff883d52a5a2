#include <algorithm>

#include "examples.h"
#include "toile/cloth/crossings.h"
#include "toile/core/fields.h"
#include "toile/garment/geometry.h"
#include "toile/io/toile_file.h"
#include "toile/scene/body_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/solve.h"

namespace toile::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Its meshes are coarse, so that they drape fast.
class Wardrobe : public DocumentTest {
protected:
    Wardrobe() {
        document.reset({});
        run(R"({"op": "add_body", "name": "Ana", "set": {"stature": "165cm", "waist": "72cm", "hip": "98cm"}})");
    }

    Report put_on_skirt() { return run(R"({"op": "dress", "garment": "skirt", "spacing": "5cm"})"); }

    /// Makes the skirt a pattern with no formulas.
    void fix_pattern() {
        Scene edited = scene();
        const Pattern drafted = *pattern_of(edited, object("skirt"));
        change_design(edited, object("skirt").id, [&](Design& design) { design = {.pattern = drafted}; });
        document.reset(refreshed(edited));
    }

    [[nodiscard]] const Scene& scene() const { return document.scene(); }
    [[nodiscard]] const SolvedGarment& solved(const char* name) const { return *object(name).solution<GarmentPart>(); }
    [[nodiscard]] std::vector<Vec3> positions(const char* name) const {
        return drape_of(scene(), object(name))->positions.to_vector();
    }
    [[nodiscard]] double area(const char* name) const {
        double sum = 0;
        for (const PatternPiece& piece : whole(*pattern_of(scene(), object(name))).pieces) {
            sum += area_of(piece);
        }
        return sum;
    }
    [[nodiscard]] double hip_ease() { return run(R"({"op": "fit_report"})").data.at("ease").at("hip").number(); }

    [[nodiscard]] std::size_t skin_crossings(const char* name, std::optional<double> time) const {
        const Drawable skin = evaluate(scene(), time).drawables.front();
        const Drawable cloth = *garment_mesh(scene(), object(name), time);
        return crossings(cloth.world_positions(), triangulate(*cloth.surface.mesh.topology), skin.world_positions(),
                         triangulate(*skin.surface.mesh.topology))
            .size();
    }
};

TEST_F(Wardrobe, ANewBodyRegradesTheGarmentAndTheOldOneBringsItBackExactly) {
    put_on_skirt();
    const std::vector<Vec3> first = positions("skirt");
    const double ease = hip_ease();
    const double small = area("skirt");
    run(R"({"op": "set_body", "set": {"waist": "86cm", "hip": "112cm"}})");
    EXPECT_NEAR(hip_ease(), ease, 0.01);
    EXPECT_GT(area("skirt"), 1.08 * small);
    EXPECT_EQ(skin_crossings("skirt", {}), 0);
    run(R"({"op": "set_body", "set": {"waist": "72cm", "hip": "98cm"}})");
    EXPECT_EQ(positions("skirt"), first);
}

TEST_F(Wardrobe, OnAFarLargerBodyItHangsAsIfItWereMadeForThatOne) {
    put_on_skirt();
    run(R"({"op": "set_body", "set": {"waist": "98cm", "hip": "124cm"}})");
    const std::vector<Vec3> resized = positions("skirt");
    run(R"({"op": "delete", "object": "skirt"})");
    put_on_skirt();
    EXPECT_EQ(positions("skirt"), resized);
}

TEST_F(Wardrobe, AFixedPatternIsRegradedTooAndEditedInItsNewSize) {
    put_on_skirt();
    fix_pattern();
    const double ease = hip_ease();
    const double small = area("skirt");
    run(R"({"op": "set_body", "set": {"waist": "86cm", "hip": "112cm"}})");
    EXPECT_NEAR(hip_ease(), ease, 0.01);
    const double large = area("skirt");
    EXPECT_GT(large, 1.08 * small);

    const std::vector<Vec3> before = positions("skirt");
    run(R"({"op": "set_garment", "colour": [1, 0, 0]})");
    EXPECT_EQ(area("skirt"), large);
    EXPECT_EQ(positions("skirt"), before);
}

TEST_F(Wardrobe, AKeptSizeLosesTheEaseThatTheBodyGains) {
    put_on_skirt();
    const double ease = hip_ease();
    const double cut = area("skirt");
    run(R"({"op": "set_garment", "keep_size": true})");
    run(R"({"op": "set_body", "set": {"hip": "101cm"}})");
    EXPECT_EQ(area("skirt"), cut);
    EXPECT_NEAR(hip_ease(), ease - 0.03, 0.012);
    run(R"({"op": "set_garment", "keep_size": false})");
    EXPECT_NEAR(hip_ease(), ease, 0.01);
}

TEST_F(Wardrobe, WhileItsDrapeWaitsItFollowsTheBodyAndItsPatternIsDrafted) {
    put_on_skirt();
    const float width = bounds(positions("skirt")).sizes().x();
    const double small = area("skirt");
    document.preview(call_of(R"({"op": "set_body", "set": {"waist": "92cm", "hip": "118cm"}})"), Solve::later);
    EXPECT_FALSE(is_stale(scene(), object("Ana").id));
    EXPECT_TRUE(is_stale(scene(), object("skirt").id));
    EXPECT_GT(bounds(positions("skirt")).sizes().x(), width + 0.03F);
    EXPECT_GT(area("skirt"), 1.1 * small);
}

TEST_F(Wardrobe, LooksDrapeNothingAgain) {
    put_on_skirt();
    const auto before = solved("skirt").worn->drape.positions.chunks();
    run(R"({"op": "set_garment", "colour": [1, 0, 0]})");
    EXPECT_EQ(solved("skirt").worn->drape.positions.chunks(), before);
    const Frame frame = evaluate(scene());
    EXPECT_EQ(std::ranges::find(frame.drawables, object("skirt").id, &Drawable::object)->surface.material.colour,
              Vec3(1, 0, 0));
}

TEST_F(Wardrobe, LayersComeInOrderAndAnOuterOneOutlivesAnInner) {
    for (const char* name : {"jacket", "tshirt", "shoes", "shirt", "trousers"}) {
        document.apply({"add_garment", Value::Record{{"garment", name}}}, {}, Solve::later);
    }
    run(R"({"op": "delete", "object": "Ana"})");
    EXPECT_TRUE(scene().objects().empty());
    document.undo();
    document.apply(call_of(R"({"op": "delete", "object": "tshirt"})"), {}, Solve::later);
    std::vector<std::string> names;
    std::ranges::transform(garments_on(scene(), object("Ana").id), std::back_inserter(names), &Object::name);
    EXPECT_THAT(names, ElementsAre("shoes", "trousers", "shirt", "jacket"));
}

TEST_F(Wardrobe, AGarmentThatGoesUnderAnotherIsPressedByItAndNotCrossed) {
    run(R"({"op": "dress", "garment": "tshirt", "spacing": "4cm"})");
    put_on_skirt();
    ASSERT_EQ(solved("tshirt").worn->pressed.size(), 1);
    EXPECT_EQ(positions("skirt"), solved("tshirt").worn->pressed[0].positions.to_vector());
    EXPECT_THAT(crossings(positions("skirt"), triangles_of(*solved("skirt").worn->drape.garment), positions("tshirt"),
                          triangles_of(*solved("tshirt").worn->drape.garment)),
                ::testing::IsEmpty());
    run(R"({"op": "delete", "object": "skirt"})");
    EXPECT_TRUE(solved("tshirt").worn->pressed.empty());
}

TEST_F(Wardrobe, APatternThatCannotBeSewnIsKeptWithItsMessageButFailsDress) {
    put_on_skirt();
    Scene edited = scene();
    Pattern tiny = *pattern_of(edited, object("skirt"));
    for (PatternPiece& piece : tiny.pieces) {
        piece.lines.clear();
        for (PatternEdge& edge : piece.outline) {
            edge.start.x() /= 2;
            std::ranges::for_each(edge.controls, [](Vec2& control) { control.x() /= 2; });
        }
    }
    change_design(edited, object("skirt").id, [&](Design& design) { design = {.pattern = tiny}; });
    document.reset(decode_scene(encode_scene(refreshed(edited))));
    EXPECT_THAT(solved("skirt").failure, HasSubstr("too small"));
    EXPECT_FALSE(positions("skirt").empty());
    EXPECT_FALSE(any_stale(scene()));
    EXPECT_THAT(error_of([&] { run(R"({"op": "sew_garment"})"); }), HasSubstr("'skirt' cannot be sewn"));
}

TEST_F(Wardrobe, APatternNeedsNoBodyAndMovesFromOneToAnother) {
    run(R"({"op": "add_garment", "garment": "skirt", "body": 0, "spacing": "5cm"})");
    EXPECT_FALSE(drape_of(scene(), object("skirt")));
    EXPECT_GT(area("skirt"), 0.3);
    run(R"({"op": "add_body", "name": "Ben", "sex": "male"})");
    run(R"({"op": "set_garment", "body": "Ben"})");
    run(R"({"op": "delete", "object": "Ana"})");
    EXPECT_NEAR(bounds(garment_mesh(scene(), object("skirt"))->world_positions()).center().x(),
                object("Ben").transform.translation.x(), 0.03);
}

TEST_F(Wardrobe, ABakeKeepsTheSkinCoveredAndIsShownOnlyWhileItFits) {
    put_on_skirt();
    run(R"({"op": "walk", "distance": 2})");
    run(R"({"op": "bake_cloth", "last": 24})");
    EXPECT_TRUE(has_fresh_bake(scene(), object("skirt")));
    for (int frame = 0; frame <= 24; frame += 4) {
        EXPECT_EQ(skin_crossings("skirt", frame / 24.0), 0) << frame;
    }
    run(R"({"op": "set_garment", "colour": [0, 1, 0]})");
    EXPECT_TRUE(has_fresh_bake(scene(), object("skirt")));
    run(R"({"op": "turn_joint", "joint": "l_knee", "angles": [0.5, 0, 0]})");
    EXPECT_TRUE(bake_status(scene()).stale);
    EXPECT_TRUE(garment_mesh(scene(), object("skirt"), 0.5)->surface.weights);
}

TEST_F(Wardrobe, ALiveBakeGoesAlongWithTheWalkAndAFinalOneDoesNotGoOnFromIt) {
    put_on_skirt();
    run(R"({"op": "walk", "distance": 2})");
    run(R"({"op": "bake_cloth", "quality": "live"})");
    EXPECT_TRUE(bake_status(scene()).live);
    const float start = bounds(positions("skirt")).center().z();
    EXPECT_NEAR(bounds(garment_mesh(scene(), object("skirt"), duration(scene()))->world_positions()).center().z(),
                start + 2, 0.1);
    EXPECT_GT(run(R"({"op": "bake_cloth", "last": 1})").data.at("steps").number(), 0);
    EXPECT_FALSE(bake_status(scene()).live);
}

TEST_F(Wardrobe, AJsonFileIsTakenForWhatItHolds) {
    write_file("felt.json", R"({"like": "wool", "density": 0.4})");
    EXPECT_THAT(error_of([&] { run(R"({"op": "import", "file": "felt.json"})"); }), HasSubstr("this is a fabric"));
    run(R"({"op": "delete", "object": "Ana"})");
    write_file("mine.json", stock_design("skirt").formulas);
    run(R"({"op": "import", "file": "mine.json"})");
    run(R"({"op": "import", "file": "felt.json"})");
    EXPECT_EQ(pattern_of(scene(), object("mine"))->fabric.density, 0.4);
    EXPECT_TRUE(scene().all<BodyPart>().empty());
}

}  // namespace
}  // namespace toile::testing
