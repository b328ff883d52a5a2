#include "table_tool_kinds.h"

namespace toile {
namespace {

using Kind = PatternPick::Kind;

/// A tool of two clicks, or of a drag from the first place to the second.
class TwoPlaceTool : public TableTool {
public:
    using TableTool::TableTool;

    Result click(const TablePointer& pointer) final {
        if (busy()) {
            return offer(pointer).edit;
        }
        grab(pointer);
        return std::nullopt;
    }

    bool grab(const TablePointer& start) final {
        if (!busy()) {
            first_ = first_place(start);
            start_ = table().edge(first_) == nullptr ? start.at : table().edge(first_)->path.at(first_.at);
        }
        return busy();
    }

    [[nodiscard]] bool busy() const final { return first_.kind != Kind::none; }
    void reset() final { first_ = {}; }

protected:
    [[nodiscard]] virtual PatternPick first_place(const TablePointer& pointer) const = 0;

    /// On the outline, at the distance that is typed.
    [[nodiscard]] PatternPick outline_place(const TablePointer& pointer) const {
        PatternPick edge = pick_cut_edge(pointer);
        if (edge.kind == Kind::edge) {
            edge = placed_on_edge(table(), edge, pointer, pointer.typed[0]);
            edge.at = std::clamp(edge.at, 0.0F, 1.0F);
        }
        return edge;
    }

    [[nodiscard]] TableOffer offer_first(const TablePointer& pointer, std::string_view hint) const {
        TableOffer offer{.hint = hint};
        if (const PatternPick place = outline_place(pointer); place.kind == Kind::edge) {
            read_place(offer, table(), place, pick_cut_edge(pointer).at);
        }
        return offer;
    }

    PatternPick first_;
    Vec2 start_ = Vec2::Zero();
};

class Darting final : public TwoPlaceTool {
public:
    using TwoPlaceTool::TwoPlaceTool;

    TableOffer offer(const TablePointer& pointer) override {
        if (!busy()) {
            return offer_first(pointer,
                               "Click the edge where the dart opens, or inside a piece for a dart with two points");
        }
        const LaidPiece& laid = piece_of(first_);
        const LaidEdge* edge = table().edge(first_);
        TablePointer tip = pointer;
        tip.typed[1].reset();
        const SnapTargets targets{.from = start_,
                                  .direction = edge == nullptr ? Vec2::UnitY() : laid.inward(*edge, first_.at)};
        const float width = pointer.typed[1].value_or(settings().dart_width);
        TableOffer offer{.hint = "Click the dart's point, or type its length, Tab and its width",
                         .snap = snapped(table(), tip, targets),
                         .typable = 2};
        offer.lines = {{start_, offer.snap->at}};
        offer.readings = {{"Length", (offer.snap->at - start_).norm()}, {"Width", width}};
        const Value point = to_value(laid.in_piece(offer.snap->at));
        if (offer.readings[0].value < 0.002F) {
            return offer;
        }
        offer.edit =
            edge == nullptr
                ? piece_edit("add_fisheye_dart", first_,
                             {{"from", to_value(laid.in_piece(start_))}, {"to", point}, {"width", width}}, "Add a dart")
                : piece_edit("add_dart", first_,
                             {{"edge", first_.name}, {"at", first_.at}, {"width", width}, {"tip", point}},
                             "Add a dart");
        return offer;
    }

private:
    [[nodiscard]] PatternPick first_place(const TablePointer& pointer) const override {
        PatternPick edge = outline_place(pointer);
        return edge.kind == Kind::edge ? std::move(edge) : table().pick_piece(pointer.at);
    }
};

class Spreading final : public TwoPlaceTool {
public:
    using TwoPlaceTool::TwoPlaceTool;

    TableOffer offer(const TablePointer& pointer) override {
        if (!busy()) {
            return offer_first(pointer, "Click the edge that is to be spread");
        }
        const float spread = pointer.typed[0].value_or(settings().spread);
        const float other = pointer.typed[1].value_or(settings().spread_evenly ? spread : 0);
        TableOffer offer{.hint = "Click the other end of the slash, on the same piece  ·  Type how far it opens",
                         .lines = {{start_, pointer.at}},
                         .dots = {start_},
                         .readings = {{"Spread", spread}, {"At this end", other}},
                         .typable = 2};
        TablePointer untyped = pointer;
        untyped.typed = {};
        const PatternPick end = outline_place(untyped);
        if (end.piece == first_.piece && end.name != first_.name) {
            offer.lines[0][1] = piece_of(first_).edge(end.name)->path.at(end.at);
            offer.edit = piece_edit("slash_and_spread", first_,
                                    {{"edge", first_.name},
                                     {"at", first_.at},
                                     {"to_edge", end.name},
                                     {"to_at", end.at},
                                     {"spread", spread},
                                     {"to_spread", other}},
                                    "Slash and spread");
        }
        return offer;
    }

private:
    [[nodiscard]] PatternPick first_place(const TablePointer& pointer) const override { return outline_place(pointer); }
};

class MovingDart final : public TwoPlaceTool {
public:
    using TwoPlaceTool::TwoPlaceTool;

    TableOffer offer(const TablePointer& pointer) override {
        if (!busy()) {
            return {.hint = "Click a side of the dart that is to move", .lit = first_place(pointer)};
        }
        TableOffer offer = offer_first(pointer, "Click where the dart is to open instead, on the same piece");
        const Seam& dart = *table().seam_at(first_);
        if (const PatternPick place = outline_place(pointer);
            place.piece == first_.piece && table().seam_at(place) != &dart) {
            offer.edit = {{"move_dart", Value::Record{{"dart", dart.name}, {"edge", place.name}, {"at", place.at}}},
                          "Move a dart"};
        } else {
            offer = {.hint = offer.hint, .seam = LaidSeam{.sides = {dart.first, dart.second}}};
        }
        return offer;
    }

private:
    [[nodiscard]] PatternPick first_place(const TablePointer& pointer) const override {
        PatternPick edge = pick_cut_edge(pointer);
        const Seam* seam = table().seam_at(edge);
        return seam != nullptr && seam->kind == SeamKind::dart ? std::move(edge) : PatternPick();
    }
};

class Pleating final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{
            .hint = settings().pleat_count > 1
                        ? "Click the edge along which the pleats are spaced"
                        : "Click the edge where the pleat is folded, or type its distance from the nearer end",
            .previewed = false};
        if (const PatternPick edge = pick_cut_edge(pointer); edge.kind == Kind::edge) {
            const PatternPick place = placed_on_edge(table(), edge, pointer, pointer.typed[0]);
            read_place(offer, table(), place, edge.at);
            offer.edit = piece_edit("add_pleat", place,
                                    {{"edge", place.name},
                                     {"at", place.at},
                                     {"depth", settings().pleat_depth},
                                     {"style", settings().pleat_style},
                                     {"count", settings().pleat_count}},
                                    "Add a pleat");
        }
        return offer;
    }
};

}  // namespace

std::unique_ptr<TableTool> make_altering_tool(TableToolKind kind, TableState& state) {
    switch (kind) {
        case TableToolKind::dart:
            return std::make_unique<Darting>(state);
        case TableToolKind::spread:
            return std::make_unique<Spreading>(state);
        case TableToolKind::move_dart:
            return std::make_unique<MovingDart>(state);
        case TableToolKind::pleat:
            return std::make_unique<Pleating>(state);
        default:
            return nullptr;
    }
}

}  // namespace toile
