#include <cmath>

#include "table_tool_kinds.h"

namespace toile {
namespace {

using Kind = PatternPick::Kind;

class Pointing final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{
            .hint =
                "Click an edge to add a point, or type its distance from the nearer end  ·  Click a point to remove it",
            .previewed = false,
            .lit = pointer.typed[0] ? PatternPick() : table().pick_point(pointer)};
        if (offer.lit.kind == Kind::point) {
            offer.edit = piece_edit("remove_point", offer.lit, {{"point", offer.lit.name}}, "Remove a point");
        } else if (const PatternPick edge = table().pick_edge(pointer); edge.kind == Kind::edge) {
            const PatternPick place = placed_on_edge(table(), edge, pointer, pointer.typed[0]);
            read_place(offer, table(), place, edge.at);
            offer.edit = piece_edit("split_edge", place, {{"edge", place.name}, {"at", place.at}}, "Add a point");
        }
        return offer;
    }
};

class Notching final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{
            .hint =
                "Click an edge to notch it, or type the distance from its nearer end  ·  Click a notch to remove it",
            .previewed = false,
            .lit = pointer.typed[0] ? PatternPick() : table().pick_notch(pointer)};
        if (offer.lit.kind == Kind::notch) {
            offer.edit = deletion_of(table(), {offer.lit});
        } else if (const PatternPick edge = pick_cut_edge(pointer); edge.kind == Kind::edge) {
            const PatternPick place = placed_on_edge(table(), edge, pointer, pointer.typed[0]);
            read_place(offer, table(), place, edge.at);
            offer.edit =
                piece_edit("add_notch", place,
                           {{"edge", place.name}, {"at", place.at}, {"count", settings().notch_count}}, "Add a notch");
        }
        return offer;
    }
};

class Graining final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{.hint = "Drag in a piece along its grain, or click an edge that the grain is parallel to"};
        PatternPick piece = held_;
        Vec2 direction = Vec2::Zero();
        if (busy()) {
            offer.snap = snapped(
                table(), {.at = pointer.at, .reach = pointer.reach, .shift = pointer.shift, .loose = pointer.loose},
                {.from = start_, .moved = held_.piece});
            direction = offer.snap->at - start_;
            offer.lines = {{start_, offer.snap->at}};
        } else if (offer.lit = piece = table().pick_edge(pointer); piece.kind == Kind::edge) {
            direction = table().edge(piece)->path.at(1) - table().edge(piece)->path.at(0);
        }
        if (!direction.isZero()) {
            direction = piece_of(piece).table_from_piece.linear().transpose() * direction;
            // An edge has no way up, and a print that is upright should stay so.
            const float now = piece_of(piece).piece->grain;
            direction *= !busy() && direction.dot(Vec2(std::cos(now), std::sin(now))) < 0 ? -1 : 1;
            const float grain = pointer.typed[0].value_or(std::atan2(direction.y(), direction.x()));
            offer.readings = {{"Grain", grain, Quantity::angle}};
            offer.typable = 1;
            offer.edit = piece_edit("set_piece", piece, {{"values", Value::Record{{"grain", grain}}}}, "Set the grain");
        }
        return offer;
    }

    bool grab(const TablePointer& start) override {
        held_ = table().pick_piece(start.at);
        start_ = start.at;
        return busy();
    }

    [[nodiscard]] bool busy() const override { return held_.kind != Kind::none; }
    void reset() override { held_ = {}; }

private:
    PatternPick held_;
    Vec2 start_ = Vec2::Zero();
};

class Folding final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{.hint = "Click a straight edge to put it on the fold, or inside a piece to cut a pair",
                         .lit = table().pick_edge(pointer, "")};
        const LaidEdge* edge = table().edge(offer.lit);
        if (edge == nullptr || edge->line != nullptr) {
            edge = nullptr;
            offer.lit = table().pick_piece(pointer.at);
        }
        if (offer.lit.kind == Kind::none) {
            return offer;
        }
        const LaidPiece& laid = piece_of(offer.lit);
        if (edge != nullptr && !laid.is_fold(*edge)) {
            offer.edit = piece_edit("mirror_piece", offer.lit, {{"mirroring", "fold"}, {"fold_edge", offer.lit.name}},
                                    "Cut on the fold");
        } else if (laid.piece->mirroring == Mirroring::none) {
            offer.edit = piece_edit("mirror_piece", offer.lit, {{"mirroring", "pair"}}, "Cut a pair");
        } else {
            offer.hint = "Click to take away the mirrored half";
            offer.previewed = false;
            offer.edit = piece_edit("mirror_piece", offer.lit, {{"mirroring", "none"}}, "Stop mirroring");
        }
        return offer;
    }
};

}  // namespace

std::unique_ptr<TableTool> make_marking_tool(TableToolKind kind, TableState& state) {
    switch (kind) {
        case TableToolKind::point:
            return std::make_unique<Pointing>(state);
        case TableToolKind::notch:
            return std::make_unique<Notching>(state);
        case TableToolKind::grain:
            return std::make_unique<Graining>(state);
        case TableToolKind::mirror:
            return std::make_unique<Folding>(state);
        default:
            return nullptr;
    }
}

}  // namespace toile
