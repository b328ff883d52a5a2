#include <cmath>

#include "table_tool_kinds.h"

namespace toile {
namespace {

using Kind = PatternPick::Kind;

class Selecting final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        if (start_) {
            return held_.kind == Kind::none ? offer_box(pointer) : offer_move(pointer);
        }
        TableOffer offer{
            .hint = "Drag a point, an edge, a handle or a piece  ·  Shift adds points, or drags a box round them",
            .lit = pick(pointer)};
        const PatternPick& selected = state_.selection.pick;
        if (const LaidEdge* edge = selected.kind == Kind::edge ? table().edge(selected) : nullptr) {
            offer.hint =
                "Type the edge's length, which moves the end that you clicked nearer  ·  Drag it, or its handles";
            offer.typable = 1;
            if (const auto length = pointer.typed[0]) {
                offer.readings = {{"Length", *length}};
                const char* moves = selected.at < 0.5F ? "start" : "end";
                offer.edit = piece_edit("set_edge_length", selected,
                                        {{"edge", edge->edge.name}, {"length", *length}, {"moves", moves}},
                                        "Set an edge's length");
            }
        }
        return offer;
    }

    Result click(const TablePointer& pointer) override {
        const PatternPick picked = pick(pointer);
        PatternSelection& selection = state_.selection;
        const std::vector<std::string> more = selected_points(table(), {picked});
        if (pointer.shift && picked.piece == selection.pick.piece && !more.empty()) {
            std::vector<std::string> points = selected_points(table(), selection);
            for (const std::string& name : more) {
                if (std::erase(points, name) == 0 || picked.kind == Kind::edge) {
                    points.push_back(name);
                }
            }
            selection = {{Kind::piece, picked.piece, picked.twin}, std::move(points)};
        } else if (picked.kind != Kind::handle) {
            selection = {picked};
        }
        return std::nullopt;
    }

    Result accept(const TablePointer& pointer) override { return offer(pointer).edit; }

    bool grab(const TablePointer& start) override {
        held_ = pick(start);
        if (start.shift && (held_.kind == Kind::none || held_.kind == Kind::piece)) {
            held_ = {};
        } else if (held_.kind == Kind::none) {
            return false;
        } else {
            held_.kind = held_.kind == Kind::notch ? Kind::edge : held_.kind;
            const PatternSelection& selection = state_.selection;
            const std::vector<std::string> own = selected_points(table(), {held_});
            const auto selected = [&](const std::string& name) {
                return std::ranges::count(selection.points, name) > 0;
            };
            const bool with_others =
                held_.piece == selection.pick.piece && !own.empty() && std::ranges::all_of(own, selected);
            if (!with_others && held_.kind != Kind::handle) {
                state_.selection = {held_};
            }
        }
        start_ = start.at;
        return true;
    }

    Result drop(const TablePointer& pointer) override {
        if (held_.kind == Kind::none) {
            select_box(TableBox(*start_).extend(pointer.at));
        }
        return TableTool::drop(pointer);
    }

    [[nodiscard]] bool busy() const override { return start_.has_value(); }
    void reset() override { start_.reset(); }

private:
    [[nodiscard]] PatternPick pick(const TablePointer& pointer) const {
        // An imported piece may be so full of lines that it could not be had otherwise.
        const PatternPick& selected = state_.selection.pick;
        PatternPick point = table().pick_point(pointer, selected.piece);
        float least =
            point.kind == Kind::none ? pointer.reach : (piece_of(point).point(point.name)->at - pointer.at).norm();
        for (const LaidEdge* edge : edges_with_handles(table(), selected)) {
            for (int i = 0; i < std::ssize(edge->edge.controls); ++i) {
                if (const float distance = (edge->edge.controls[i] - pointer.at).norm(); distance < least) {
                    least = distance;
                    point = {Kind::handle, selected.piece, selected.twin, edge->edge.name, {}, i};
                }
            }
        }
        for (const PatternPick& found :
             {point, table().pick_notch(pointer), table().pick_edge(pointer, selected.piece)}) {
            if (found.kind != Kind::none) {
                return found;
            }
        }
        return table().pick_piece(pointer.at);
    }

    [[nodiscard]] TableOffer offer_box(const TablePointer& pointer) const {
        const Vec2& from = *start_;
        return {.hint = "Let go to select the points in the box",
                .lines = {{from, {pointer.at.x(), from.y()}, pointer.at, {from.x(), pointer.at.y()}, from}}};
    }

    /// Of the piece that has most of them there.
    void select_box(const TableBox& box) {
        state_.selection = {};
        for (const LaidPiece& laid : table().pieces()) {
            std::vector<std::string> points;
            for (const LaidPoint& point : laid.points) {
                if (box.contains(point.at)) {
                    points.push_back(point.name);
                }
            }
            if (!points.empty() && points.size() >= state_.selection.points.size()) {
                state_.selection = {{Kind::piece, laid.piece->name, laid.twin}, std::move(points)};
            }
        }
    }

    /// The point that follows the pointer and snaps.
    [[nodiscard]] Vec2 leader() const {
        const LaidPiece& laid = piece_of(held_);
        if (held_.kind == Kind::handle) {
            return table().edge(held_)->edge.controls.at(held_.handle);
        }
        if (held_.kind == Kind::edge) {
            return table().edge(held_)->path.at(std::round(held_.at));
        }
        if (held_.kind == Kind::point) {
            return laid.point(held_.name)->at;
        }
        return std::ranges::min(laid.points, {}, [&](const LaidPoint& point) { return (point.at - *start_).norm(); })
            .at;
    }

    [[nodiscard]] TableOffer offer_move(TablePointer pointer) const {
        const LaidPiece& laid = piece_of(held_);
        const std::vector<std::string> points = selected_points(table(), state_.selection);
        const Vec2 from = leader();
        SnapTargets targets{.from = from, .moved = held_.piece};
        if (held_.kind == Kind::point) {
            for (const LaidEdge* edge : neighbours(laid)) {
                targets.levels.push_back(edge->path.at(edge->edge.name == held_.name ? 1 : 0));
            }
        } else if (held_.kind == Kind::handle) {
            targets.levels = {table().edge(held_)->path.at(held_.handle == 0 ? 0 : 1)};
        }
        pointer.at += from - *start_;
        TableOffer offer{
            .hint = "Type a distance, and after Tab an angle  ·  Shift holds the direction, Ctrl snaps to the grid",
            .snap = snapped(table(), pointer, targets)};
        const Vec2 shift = offer.snap->at - from;
        read_stroke(offer, shift, "Distance");
        const Value by = to_value(Vec2(laid.table_from_piece.linear().transpose() * shift));
        if (shift.isZero(1e-6F)) {
            return offer;
        }
        if (held_.kind == Kind::piece) {
            const Vec2 on_table = table().find(held_.piece)->table_from_piece.translation() + shift;
            offer.edit = piece_edit("set_piece", held_, {{"values", Value::Record{{"on_table", to_value(on_table)}}}},
                                    "Move a piece");
        } else if (held_.kind == Kind::handle) {
            offer.edit = piece_edit("move_handle", held_, {{"edge", held_.name}, {"handle", held_.handle}, {"by", by}},
                                    "Move a handle");
        } else if (held_.kind == Kind::edge && !held_.line.empty() && state_.selection.points.empty()) {
            offer.edit =
                piece_edit("move_points", held_, {{"lines", Value::List{held_.line}}, {"by", by}}, "Move a line");
        } else {
            const char* step = !state_.selection.points.empty() ? "Move points"
                               : held_.kind == Kind::edge       ? "Move an edge"
                                                                : "Move a point";
            offer.edit = piece_edit("move_points", held_, {{"points", to_value(points)}, {"by", by}}, step);
        }
        return offer;
    }

    [[nodiscard]] std::vector<const LaidEdge*> neighbours(const LaidPiece& laid) const {
        std::vector<const LaidEdge*> edges;
        for (const LaidEdge& edge : laid.edges) {
            if (edge.edge.name == held_.name || edge.end_point == held_.name) {
                edges.push_back(&edge);
            }
        }
        return edges;
    }

    std::optional<Vec2> start_;
    PatternPick held_;  ///< of no kind for a box
};

class Bending final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        if (!busy()) {
            TableOffer offer{.hint = "Drag an edge to bend it  ·  Click a curved edge to make it straight",
                             .previewed = false,
                             .lit = table().pick_edge(pointer)};
            if (const LaidEdge* edge = table().edge(offer.lit);
                edge != nullptr && edge->edge.shape != EdgeShape::line) {
                offer.edit = piece_edit("shape_edge", offer.lit, {{"edge", offer.lit.name}, {"shape", "line"}},
                                        "Straighten an edge");
            }
            return offer;
        }
        const LaidEdge& laid = *table().edge(held_);
        PatternEdge edge = bent(laid, pointer.at - laid.path.at(held_.at));
        TableOffer offer{.hint = "Let go to keep the curve",
                         .readings = {{"Length", EdgePath(edge, laid.path.at(1)).length()}}};
        Value::List controls;
        for (const Vec2& control : edge.controls) {
            controls.push_back(to_value(piece_of(held_).in_piece(control)));
        }
        offer.edit =
            piece_edit("shape_edge", held_,
                       {{"edge", held_.name}, {"shape", to_value(edge.shape)}, {"controls", controls}}, "Bend an edge");
        return offer;
    }

    bool grab(const TablePointer& start) override {
        held_ = table().pick_edge(start);
        if (busy()) {
            state_.selection = {held_};
        }
        return busy();
    }

    [[nodiscard]] bool busy() const override { return held_.kind != Kind::none; }
    void reset() override { held_ = {}; }

private:
    [[nodiscard]] PatternEdge bent(const LaidEdge& laid, const Vec2& shift) const {
        PatternEdge edge = laid.edge;
        const EdgePath& path = laid.path;
        if (settings().bend_to_arc) {
            edge.shape = EdgeShape::arc;
            edge.controls = {path.at(held_.at) + shift};
            return edge;
        }
        if (edge.shape != EdgeShape::curve) {
            edge.shape = EdgeShape::curve;
            edge.controls = {path.at(0) + path.direction_at(0) * path.length() / 3,
                             path.at(1) - path.direction_at(1) * path.length() / 3};
        }
        // The least move of the two handles that carries the held point along. Near an end it would have no bound.
        const float t = std::clamp(held_.at, 0.15F, 0.85F);
        const Vec2 weights = 3 * t * (1 - t) * Vec2(1 - t, t);
        for (const int i : {0, 1}) {
            edge.controls[i] += shift * (weights[i] / weights.squaredNorm());
        }
        return edge;
    }

    PatternPick held_;
};

/// Moves the picture behind the pattern, and scales it by a length that is known.
class Calibrating final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        if (!state_.tracing.picture) {
            return {.hint = "Load a picture or a scan of a pattern, to draw over it"};
        }
        TableOffer offer{.hint = "Drag the picture  ·  To scale it, click both ends of a length that you know",
                         .dots = ends_};
        Tracing tracing = state_.tracing;
        if (start_) {
            tracing.at += pointer.at - *start_;
            offer.tracing = tracing;
            offer.edit = edit_of(tracing, "Move the picture");
        } else if (!ends_.empty()) {
            const Vec2 end = ends_.size() == 2 ? ends_[1] : pointer.at;
            const float now = (end - ends_[0]).norm();
            offer.hint = ends_.size() == 2 ? "Type its true length, and press Enter" : "Click its other end";
            offer.lines = {{ends_[0], end}};
            offer.readings = {{"True length", pointer.typed[0].value_or(now)}};
            offer.typable = 1;
            if (pointer.typed[0] && now > 0) {
                tracing.width *= *pointer.typed[0] / now;
                tracing.at = ends_[0] + (tracing.at - ends_[0]) * (*pointer.typed[0] / now);
                offer.edit = edit_of(tracing, "Scale the picture");
            }
        }
        return offer;
    }

    Result click(const TablePointer& pointer) override {
        if (state_.tracing.picture) {
            ends_.resize(ends_.size() % 2);
            ends_.push_back(pointer.at);
        }
        return std::nullopt;
    }

    Result accept(const TablePointer& pointer) override { return offer(pointer).edit; }

    bool grab(const TablePointer& start) override {
        if (state_.tracing.picture && ends_.empty()) {
            start_ = start.at;
        }
        return start_.has_value();
    }

    [[nodiscard]] bool busy() const override { return start_ || !ends_.empty(); }

    void reset() override {
        start_.reset();
        ends_.clear();
    }

private:
    static TableEdit edit_of(const Tracing& tracing, std::string_view step) {
        return {{"set_tracing", Value::Record{{"at", to_value(tracing.at)}, {"width", tracing.width}}}, step};
    }

    std::optional<Vec2> start_;
    std::vector<Vec2> ends_;
};

}  // namespace

std::unique_ptr<TableTool> make_selecting_tool(TableToolKind kind, TableState& state) {
    switch (kind) {
        case TableToolKind::select:
            return std::make_unique<Selecting>(state);
        case TableToolKind::bend:
            return std::make_unique<Bending>(state);
        case TableToolKind::tracing:
            return std::make_unique<Calibrating>(state);
        default:
            return nullptr;
    }
}

}  // namespace toile
