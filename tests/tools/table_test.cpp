#include <gmock/gmock.h>

#include "toile/core/error.h"
#include "toile/core/fields.h"
#include "toile/garment/steps.h"
#include "toile/tools/garment_spots.h"

namespace toile {
namespace {

using Kind = TableToolKind;

/// Someone at a table, whose edits are made on its pattern.
class Table : public ::testing::Test {
protected:
    void step(const std::string& kind, const Value& parameters) {
        apply_step(pattern, make_step(pattern, kind, parameters));
        state.table = std::make_shared<const PatternTable>(std::make_shared<const Pattern>(pattern));
        state.selection = still_there(*state.table, state.selection);
        tool->reset();
    }

    void make(const TableTool::Result& edit) {
        if (edit) {
            step(edit->call.operation, edit->call.parameters);
        }
    }

    /// Its edges are bottom, right, top and left.
    void add_box(const char* name, const Vec2& corner, float width, float height) {
        step("add_piece",
             Value::Record{{"name", name}, {"width", width}, {"height", height}, {"on_table", to_value(corner)}});
    }

    void fold(const char* piece) {
        step("mirror_piece", Value::Record{{"piece", piece}, {"mirroring", "fold"}, {"fold_edge", "left"}});
    }

    void use(Kind kind) { tool = make_table_tool(kind, state); }
    void click(float x, float y, bool shift = false) { make(tool->click({.at = {x, y}, .shift = shift})); }

    void type(float x, float y, std::optional<float> first, std::optional<float> second = {}) {
        make(tool->accept({.at = {x, y}, .typed = {first, second}}));
    }

    void drag(const std::vector<Vec2>& path, bool shift = false) {
        ASSERT_TRUE(tool->grab({.at = path.front(), .shift = shift}));
        for (const Vec2& point : path) {
            std::ignore = tool->offer({.at = point, .shift = shift});
        }
        make(tool->drop({.at = path.back(), .shift = shift}));
    }

    [[nodiscard]] const PatternPiece& piece() const { return pattern.pieces.at(0); }
    [[nodiscard]] const Seam& seam() const { return pattern.seams.back(); }
    [[nodiscard]] Vec2 along(const std::vector<EdgeSpan>& side, float share) const {
        return state.table->along(side, share);
    }

    Pattern pattern;
    TableState state;
    std::unique_ptr<TableTool> tool = make_table_tool(Kind::select, state);
};

MATCHER_P2(IsAt, x, y, "") {
    return (arg - Vec2(x, y)).norm() < 1e-4F;
}

TEST(TableViews, ZoomingKeepsThePointUnderThePointer) {
    TableView view;
    view.frame({Vec2(1, 2), Vec2(2, 2.5F)});
    EXPECT_GT(view.pixel_of({1, 2}).x(), 0);
    EXPECT_LT(view.pixel_of({2, 2.5F}).x(), view.size.x());
    EXPECT_GT(view.pixel_of({1, 2}).y(), view.pixel_of({1, 2.5F}).y());
    const Vec2 held = view.point_at({100, 250});
    view.zoom({100, 250}, 3);
    EXPECT_THAT(view.point_at({100, 250}), IsAt(held.x(), held.y()));
}

TEST_F(Table, SnapsToPointsThenTheGridThenEdgesThenRays) {
    add_box("front", {0, 0}, 0.403F, 0.6F);
    const auto snap = [this](const TablePointer& pointer, const SnapTargets& targets = {}) {
        return snapped(*state.table, pointer, targets).at;
    };
    EXPECT_THAT(snap({.at = {0.399F, 0.596F}, .grid = 0.01F}), IsAt(0.403F, 0.6F));
    EXPECT_THAT(snap({.at = {0.399F, 0.312F}, .grid = 0.01F}), IsAt(0.4F, 0.31F));
    EXPECT_THAT(snap({.at = {0.399F, 0.312F}}), IsAt(0.403F, 0.312F));
    EXPECT_THAT(snap({.at = {0.399F, 0.312F}}, {.from = Vec2(0, 0.31F)}), IsAt(0.403F, 0.31F));
    EXPECT_THAT(snap({.at = {1.202F, 1.198F}}, {.from = Vec2(1, 1)}), IsAt(1.2F, 1.2F));
    EXPECT_THAT(snap({.at = {1.3F, 1.05F}, .shift = true}, {.from = Vec2(1, 1)}), IsAt(1.3F, 1.0F));
    EXPECT_THAT(snap({.at = {0.399F, 0.596F}, .loose = true}), IsAt(0.399F, 0.596F));
}

TEST_F(Table, TypedLengthsAndAnglesDrawARightTriangleEvenClockwise) {
    use(Kind::draw);
    click(1, 1);
    type(1.002F, 1.2F, 0.3F);
    type(5, 5, 0.4F, 0.0F);
    make(tool->choose(0));
    EXPECT_NEAR(area_of(piece()), 0.06, 1e-6);
    EXPECT_NEAR(perimeter_of(piece()), 1.2, 1e-5);
    EXPECT_THAT(state.table->bounds().min(), IsAt(1.0F, 1.0F));
}

TEST_F(Table, AnArcClosesAHalfDisc) {
    use(Kind::draw);
    click(0, 0);
    click(0.2F, 0);
    state.settings.drawn = DrawnPoint::arc;
    click(0.002F, 0.001F);
    type(0.1F, 0.03F, 0.1F);
    EXPECT_NEAR(area_of(piece()), pi * 0.01 / 2, 2e-5);
}

TEST_F(Table, ADraggedPointAndASmoothOneHaveNoCorner) {
    use(Kind::draw);
    click(0, 0);
    drag({{0.3F, 0.1F}, {0.33F, 0.2F}});
    state.settings.drawn = DrawnPoint::smooth;
    click(0.1F, 0.45F);
    make(tool->choose(0));
    const std::vector<EdgePath> edges = edge_paths(piece().outline);
    EXPECT_GT(edges[0].direction_at(1).dot(Vec2(0.03F, 0.1F).normalized()), 0.999F);
    EXPECT_GT(edges[0].direction_at(1).dot(edges[1].direction_at(0)), 0.999F);
    EXPECT_GT(edges[1].direction_at(1).dot(edges[2].direction_at(0)), 0.995F);
}

TEST_F(Table, AnOutlineThatIsRefusedCanBePutRight) {
    use(Kind::draw);
    click(0, 0);
    click(0.3F, 0);
    click(0, 0.3F);
    click(0.3F, 0.3F);
    EXPECT_THROW(click(0, 0), Error);
    tool->step_back();
    click(0, 0);
    EXPECT_NEAR(area_of(piece()), 0.045, 1e-6);
}

TEST_F(Table, RectanglesHolesLinesAndNotches) {
    use(Kind::rectangle);
    click(1, 1);
    type(0.9F, 1.2F, 0.4F, 0.6F);
    EXPECT_THAT(state.table->bounds().min(), IsAt(0.6F, 1.0F));
    use(Kind::hole);
    click(0.8F, 1.3F);
    type(0.9F, 1.3F, 0.05F);
    EXPECT_NEAR(area_of(piece()), 0.24 - (pi * 0.0025), 2e-5);
    use(Kind::line);
    state.settings.line = LineKind::fold;
    click(0.603F, 1.1F);
    click(0.996F, 1.103F);
    make(tool->choose(0));
    EXPECT_EQ(piece().lines.back().kind, LineKind::fold);
    EXPECT_THAT(*piece().lines.back().end, IsAt(0.4F, 0.1F));
    use(Kind::notch);
    type(1, 1.5F, 0.15F);
    EXPECT_NEAR(piece().notches.at(0).at, 0.75, 1e-5);
    click(1, 1.45F);
    EXPECT_TRUE(piece().notches.empty());
}

TEST_F(Table, DraggingAMirroredHalfMovesTheDrawnOneTheOtherWay) {
    add_box("front", {0, 0}, 0.2F, 0.6F);
    fold("front");
    drag({{-0.2F, 0.3F}, {-0.25F, 0.302F}});
    EXPECT_NEAR(area_of(piece()), 0.25 * 0.6, 1e-6);
    drag({{0.1F, 0.3F}, {1.1F, 0.3F}});
    EXPECT_THAT(piece().on_table, IsAt(1.0F, 0.0F));
}

TEST_F(Table, ABoxOfPointsMovesTogetherAndAnEdgeTakesATypedLength) {
    add_box("front", {0, 0}, 0.2F, 0.6F);
    drag({{-0.1F, 0.1F}, {0.3F, -0.1F}}, true);
    drag({{0.2F, 0}, {0.2F, -0.1F}});
    EXPECT_NEAR(area_of(piece()), 0.2 * 0.7, 1e-6);
    click(0.15F, -0.1F);
    type(0.5F, 0.5F, 0.3F);
    EXPECT_THAT(edge_path(piece(), "bottom").at(1), IsAt(0.3F, -0.1F));
}

TEST_F(Table, ALineThatIsOnlyDrawnHidesNeitherItsPieceNorAnEdge) {
    add_box("front", {0, 0}, 0.4F, 0.6F);
    step("add_line", parse_json(R"({"piece": "front", "points": [[0, 0.005], [0.2, 0.005], [0.2, 0.5]]})"));
    click(0.2F, 0.3F);
    EXPECT_EQ(state.selection.pick.kind, PatternPick::Kind::piece);
    click(0.2F, 0.3F);
    EXPECT_EQ(state.selection.pick.line, "line");
    use(Kind::notch);
    click(0.1F, 0.005F);
    EXPECT_EQ(piece().notches.at(0).edge, "bottom");
}

TEST_F(Table, BendingCarriesTheEdgeToThePointerAndAClickStraightensIt) {
    add_box("front", {0, 0}, 0.4F, 0.6F);
    use(Kind::bend);
    drag({{0.15F, 0}, {0.15F, -0.05F}});
    const EdgePath bent = edge_path(piece(), "bottom");
    EXPECT_THAT(bent.at(bent.nearest_share({0.15F, -0.05F})), IsAt(0.15F, -0.05F));
    click(0.15F, -0.05F);
    EXPECT_NEAR(area_of(piece()), 0.24, 1e-6);
}

TEST_F(Table, ADartIsCutSquareToItsEdgeAndCanBeMoved) {
    add_box("front", {0, 0}, 0.4F, 0.6F);
    use(Kind::dart);
    click(0.202F, 0);
    type(0.203F, 0.1F, 0.3F, 0.04F);
    EXPECT_EQ(seam().kind, SeamKind::dart);
    const double area = 0.24 - (0.3 * 0.04 / 2);
    EXPECT_NEAR(area_of(piece()), area, 1e-5);
    use(Kind::move_dart);
    click(0.185F, 0.05F);
    click(0.4F, 0.3F);
    EXPECT_NEAR(area_of(piece()), area, 1e-5);
    EXPECT_NEAR(state.table->length(seam().first), 0.2, 1e-3);
}

TEST_F(Table, SpreadingAndPleatingAddCloth) {
    add_box("skirt", {0, 0}, 0.4F, 0.6F);
    use(Kind::spread);
    state.settings.spread_evenly = true;
    click(0.2F, 0);
    type(0.2F, 0.6F, 0.1F);
    EXPECT_NEAR(area_of(piece()), 0.5 * 0.6, 1e-4);
    use(Kind::pleat);
    const Vec2 on_top = state.table->bounds().max() - Vec2(0.1F, 0);
    click(on_top.x(), on_top.y());
    EXPECT_GT(area_of(piece()), 0.3 + (0.03 * 0.6 / 2));
}

TEST_F(Table, ClickedEdgesOfOneLengthAreSewnAtOnceAndNeverTwisted) {
    add_box("front", {0, 0}, 0.4F, 0.6F);
    add_box("back", {1, 0}, 0.4F, 0.6F);
    use(Kind::sew);
    click(0.4F, 0.1F);
    click(1, 0.5F);
    EXPECT_FALSE(is_twisted(pattern, seam()));
    EXPECT_EQ(along(seam().first, 0).y(), along(seam().second, 0).y());
}

TEST_F(Table, TheDrawnSidesOfTwoHalvesAreSewnHemToHem) {
    add_box("front", {0, 0}, 0.2F, 0.6F);
    add_box("back", {1, 0}, 0.2F, 0.6F);
    fold("front");
    fold("back");
    use(Kind::sew);
    click(0.2F, 0.1F);
    click(1.2F, 0.5F);
    EXPECT_FALSE(is_twisted(pattern, seam()));
    EXPECT_EQ(along(seam().first, 0).y(), along(seam().second, 0).y());
    EXPECT_EQ(whole(pattern).seams.size(), 2);

    use(Kind::waistband);
    click(0.1F, 0.6F);
    click(1.1F, 0.6F);
    make(tool->choose(0));
    EXPECT_NEAR(area_of(pattern.pieces.back()), 0.8 * 0.04, 1e-6);
}

TEST_F(Table, ALongerSideWaitsForMoreEdgesOrAGather) {
    add_box("yoke", {0, 1}, 0.5F, 0.1F);
    add_box("left", {0, 0}, 0.2F, 0.6F);
    add_box("right", {0.3F, 0}, 0.3F, 0.6F);
    use(Kind::sew);
    click(0.1F, 0.6F);
    click(0.1F, 1);
    EXPECT_TRUE(pattern.seams.empty());
    make(tool->choose(0));
    EXPECT_EQ(seam().kind, SeamKind::gather);

    step("delete_seam", Value::Record{{"seam", seam().name}});
    click(0.2F, 0.3F);
    click(0.3F, 0.3F);
    click(0.1F, 1);
    click(0.4F, 0.6F);
    click(0.1F, 0.6F, true);
    ASSERT_EQ(seam().second.size(), 2);
    EXPECT_EQ(seam().kind, SeamKind::plain);
    EXPECT_THAT(along(seam().first, 0), IsAt(0.0F, 1.0F));
    EXPECT_THAT(along(seam().second, 0), IsAt(0.0F, 0.6F));
    EXPECT_THAT(along(seam().second, 1), IsAt(0.6F, 0.6F));
}

TEST_F(Table, ADragGoesRoundCornersStopsAtTheSameLengthAndCanTwist) {
    add_box("front", {0, 0}, 0.4F, 0.6F);
    add_box("back", {1, 0}, 0.4F, 0.6F);
    use(Kind::sew);
    drag({{0, 0.2F}, {0, 0.02F}, {0.1F, 0}});
    drag({{1, 0.5F}, {1, 0.205F}});
    const TableOffer offer = tool->offer({});
    EXPECT_TRUE(offer.seam->twisted);
    EXPECT_NEAR(offer.readings[0].value, 0.3, 1e-5);
    EXPECT_NEAR(offer.readings[1].value, 0.3, 1e-5);
    EXPECT_TRUE(pattern.seams.empty());
    make(tool->choose(0));
    EXPECT_EQ(seam().first.size(), 2);
    EXPECT_FALSE(is_twisted(pattern, seam()));
}

TEST_F(Table, APairsEdgeClickedTwiceIsZippedToItsTwin) {
    add_box("front", {0, 0}, 0.2F, 0.6F);
    use(Kind::mirror);
    click(0.1F, 0.3F);
    use(Kind::closure);
    click(0, 0.2F);
    click(0, 0.2F);
    EXPECT_EQ(seam().kind, SeamKind::zip);
    EXPECT_FALSE(is_twisted(pattern, seam()));
    EXPECT_EQ(whole(pattern).seams.size(), 1);
}

TEST_F(Table, ThePictureIsScaledAboutTheFirstEndOfAKnownLength) {
    state.tracing = {std::make_shared<const Texture>(), Vec2(0, 0), 1};
    use(Kind::tracing);
    EXPECT_FALSE(tool->click({.at = {0.2F, 0.1F}}));
    EXPECT_FALSE(tool->click({.at = {0.5F, 0.5F}}));
    const Value scaled = tool->accept({.typed = {1.0F}}).value().call.parameters;
    EXPECT_NEAR(scaled.at("width").number(), 2, 1e-5);
    EXPECT_THAT(from_value<Vec2>(scaled.at("at")), IsAt(-0.2F, -0.1F));
}

TEST_F(Table, ANamedPlaceHoldsAPieceThatLiesOnItsSideByItsTop) {
    add_box("front", {0, 0}, 0.6F, 0.4F);
    PatternPiece lying = piece();
    lying.grain = 0;
    for (std::size_t i = 0; i < named_places().size(); ++i) {
        lying.place = place_at(lying, named_places()[i], upright_turn(lying));
        EXPECT_EQ(named_place_of(lying), i);
    }
    EXPECT_THAT(place_at(lying, named_places().front(), upright_turn(lying)).anchor, IsAt(0.6F, 0.2F));
}

}  // namespace
}  // namespace toile
