#include <cmath>

#include "table_tool_kinds.h"

namespace toile {
namespace {

using Kind = PatternPick::Kind;

struct Node {
    Vec2 at;
    bool smooth = false;
    Vec2 handle = Vec2::Zero();   ///< ahead of it, if it was dragged out
    std::optional<Vec2> through;  ///< of the arc that leaves it
};

/// The offset of a node's handle towards the node ahead (`side` 1) or behind (-1); zero at a corner.
Vec2 handle_of(const std::vector<Node>& nodes, std::size_t i, int side, bool closed) {
    const std::size_t count = nodes.size();
    const Node& node = nodes[i];
    if (!node.handle.isZero() || !node.smooth || count < 3 || (!closed && (i == 0 || i + 1 == count))) {
        return static_cast<float>(side) * node.handle;
    }
    const Vec2 ahead = nodes[(i + 1) % count].at - node.at;
    const Vec2 behind = node.at - nodes[(i + count - 1) % count].at;
    const Vec2 tangent = (ahead.normalized() + behind.normalized()).normalized();
    return tangent * (static_cast<float>(side) * (side > 0 ? ahead : behind).norm() / 3);
}

std::vector<PatternEdge> edges_of(const std::vector<Node>& nodes, bool closed) {
    std::vector<PatternEdge> edges(nodes.size() - (closed ? 0 : 1));
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const std::size_t next = (i + 1) % nodes.size();
        const Vec2 out = handle_of(nodes, i, 1, closed);
        const Vec2 in = handle_of(nodes, next, -1, closed);
        const Vec2& start = edges[i].start = nodes[i].at;
        const Vec2& end = nodes[next].at;
        if (nodes[i].through) {
            edges[i].shape = EdgeShape::arc;
            edges[i].controls = {*nodes[i].through};
        } else if (!out.isZero() || !in.isZero()) {
            edges[i].shape = EdgeShape::curve;
            edges[i].controls = {out.isZero() ? Vec2((start + end + in) / 2) : Vec2(start + out),
                                 in.isZero() ? Vec2((end + start + out) / 2) : Vec2(end + in)};
        }
    }
    return edges;
}

Value edges_value(const std::vector<PatternEdge>& edges, const Eigen::Affine2f& piece_from_table) {
    Value::List list;
    list.reserve(edges.size());
    for (const PatternEdge& edge : edges) {
        Value::List controls;
        controls.reserve(edge.controls.size());
        for (const Vec2& control : edge.controls) {
            controls.push_back(to_value(Vec2(piece_from_table * control)));
        }
        list.emplace_back(Value::Record{{"start", to_value(Vec2(piece_from_table * edge.start))},
                                        {"shape", to_value(edge.shape)},
                                        {"controls", std::move(controls)}});
    }
    return list;
}

/// Its origin is its first point.
TableEdit new_piece(const std::vector<PatternEdge>& outline) {
    const Vec2 origin = outline.front().start;
    const Eigen::Affine2f piece_from_table(Eigen::Translation2f(-origin));
    return {{"add_piece",
             Value::Record{{"outline", edges_value(outline, piece_from_table)}, {"on_table", to_value(origin)}}},
            "Draw a piece"};
}

/// Draws the outline of a new piece, or a line or a hole in one.
class Drawing final : public TableTool {
public:
    Drawing(TableState& state, TableToolKind kind) : TableTool(state), kind_(kind) {}

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{.hint = hint(), .previewed = false};
        std::vector<Node> nodes = nodes_;
        if (phase_ == Phase::handle) {
            Node& node = closing_ ? nodes.front() : nodes.back();
            offer.snap = snapped(table(), pointer, {.from = node.at});
            node.handle = offer.snap->at - node.at;
            offer.lines.push_back({node.at - node.handle, node.at + node.handle});
        } else if (phase_ == Phase::arc) {
            const Vec2 end = closing_ ? nodes.front().at : nodes.back().at;
            Node& node = nodes[nodes.size() - (closing_ ? 1 : 2)];
            node.through = arc_point(node.at, end, pointer);
            const EdgePath arc({.start = node.at, .shape = EdgeShape::arc, .controls = {*node.through}}, end);
            offer.readings = {{"Depth", (*node.through - (node.at + end) / 2).norm()}, {"Length", arc.length()}};
            offer.typable = 1;
        } else {
            offer.snap = next_point(pointer);
            nodes.push_back({offer.snap->at, settings().drawn == DrawnPoint::smooth});
            if (busy()) {
                read_stroke(offer, offer.snap->at - nodes_.back().at);
            }
        }
        if (is_round() && busy()) {
            offer.readings = {{"Radius", offer.readings[0].value}};
            offer.typable = 1;
            offer.lines.push_back(chain_of(circle(offer.snap->at)));
        } else if (nodes.size() > 1) {
            offer.lines.push_back(
                chain_of(edges_of(nodes, closing_), closing_ ? std::nullopt : std::optional(nodes.back().at)));
        }
        std::ranges::transform(nodes_, std::back_inserter(offer.dots), &Node::at);
        if (phase_ == Phase::point && can_finish()) {
            offer.choices = {kind_ == TableToolKind::line ? "End the line" : "Close the outline"};
        }
        shown_ = std::move(nodes);
        return offer;
    }

    Result click(const TablePointer& pointer) override {
        if (phase_ == Phase::arc) {
            return end_phase(pointer);
        }
        const Vec2 point = next_point(pointer).at;
        if (is_round() && busy()) {
            return line_edit(circle(point), std::nullopt);
        }
        if (!add(point, pointer)) {
            return std::nullopt;
        }
        if (kind_ == TableToolKind::line && settings().line == LineKind::drill) {
            return piece_edit("add_line", host_,
                              {{"kind", "drill"}, {"points", Value::List{to_value(piece_of(host_).in_piece(point))}}},
                              "Add a drill mark");
        }
        if (settings().drawn == DrawnPoint::arc && nodes_.size() > 1) {
            phase_ = Phase::arc;
            return std::nullopt;
        }
        return closing_ ? finished(true) : std::nullopt;
    }

    bool grab(const TablePointer& start) override {
        const bool drills = kind_ == TableToolKind::line && settings().line == LineKind::drill;
        if (phase_ != Phase::point || drills || (is_round() && busy()) || !add(next_point(start).at, start)) {
            return false;
        }
        phase_ = is_round() ? Phase::point : Phase::handle;
        return true;
    }

    Result drop(const TablePointer& pointer) override { return is_round() ? click(pointer) : end_phase(pointer); }

    Result choose(int /*choice*/) override {
        return phase_ == Phase::point && can_finish() ? finished(kind_ != TableToolKind::line) : std::nullopt;
    }

    [[nodiscard]] bool busy() const override { return !nodes_.empty(); }

    void reset() override {
        nodes_.clear();
        phase_ = Phase::point;
        closing_ = false;
    }

    void step_back() override {
        if (!std::exchange(closing_, false) && busy()) {
            nodes_.pop_back();
        }
        if (busy()) {
            nodes_.back().through.reset();
        }
        phase_ = Phase::point;
    }

private:
    enum class Phase { point, handle, arc };

    [[nodiscard]] bool is_round() const { return kind_ == TableToolKind::hole && settings().round_hole; }
    [[nodiscard]] bool can_finish() const { return nodes_.size() >= (kind_ == TableToolKind::line ? 2U : 3U); }

    [[nodiscard]] std::string_view hint() const {
        if (phase_ != Phase::point) {
            return phase_ == Phase::arc ? "Click to set how deep the arc is, or type that"
                                        : "Let go to keep the handles";
        }
        if (is_round()) {
            return busy() ? "Click the hole's rim, or type its radius" : "Click the hole's centre, in a piece";
        }
        if (busy()) {
            return "Click the next point, or type its distance, Tab and its angle  ·  Drag for a Bézier  ·  Enter "
                   "finishes, "
                   "Backspace takes back";
        }
        return kind_ == TableToolKind::draw ? "Click the piece's first point  ·  Ctrl snaps to the grid, Alt to nothing"
                                            : "Click the first point, in a piece or on its edge";
    }

    [[nodiscard]] TableSnap next_point(const TablePointer& pointer) const {
        SnapTargets targets;
        if (busy()) {
            targets.from = nodes_.back().at;
            targets.points = {nodes_.front().at};
            std::transform(nodes_.begin(), nodes_.end() - 1, std::back_inserter(targets.levels),
                           [](const Node& node) { return node.at; });
        }
        return snapped(table(), pointer, targets);
    }

    /// On the line that halves the chord.
    [[nodiscard]] static Vec2 arc_point(const Vec2& start, const Vec2& end, const TablePointer& pointer) {
        const Vec2 middle = (start + end) / 2;
        const Vec2 across = (end - start).unitOrthogonal();
        const float depth = across.dot(pointer.at - middle);
        return middle + across * std::copysign(std::max(pointer.typed[0].value_or(std::abs(depth)), 1e-4F), depth);
    }

    [[nodiscard]] std::vector<PatternEdge> circle(const Vec2& rim) const {
        const Vec2 centre = nodes_.front().at;
        const float radius = std::max((rim - centre).norm(), 5e-4F);
        return edges_of({{.at = centre + Vec2(radius, 0), .through = centre + Vec2(0, radius)},
                         {.at = centre - Vec2(radius, 0), .through = centre - Vec2(0, radius)}},
                        true);
    }

    bool add(const Vec2& point, const TablePointer& pointer) {
        if (!busy() && kind_ != TableToolKind::draw) {
            host_ = table().pick_piece(pointer.at);
            host_ = host_.kind == Kind::none ? table().pick_edge(pointer) : host_;
            if (host_.kind == Kind::none) {
                return false;
            }
        }
        const auto is_at = [&](const Node& node) { return (node.at - point).norm() < 1e-4F; };
        closing_ = nodes_.size() > 1 && is_at(nodes_.front());
        if (!closing_ && busy() && is_at(nodes_.back())) {
            return false;
        }
        if (!closing_) {
            nodes_.push_back({point, settings().drawn == DrawnPoint::smooth});
        }
        return true;
    }

    Result end_phase(const TablePointer& pointer) {
        std::ignore = offer(pointer);
        nodes_ = shown_;
        phase_ = Phase::point;
        return closing_ ? finished(true) : std::nullopt;
    }

    [[nodiscard]] TableEdit line_edit(const std::vector<PatternEdge>& edges, const std::optional<Vec2>& end) const {
        const LaidPiece& laid = piece_of(host_);
        const LineKind kind = kind_ == TableToolKind::hole ? LineKind::hole : settings().line;
        Value::Record parameters{{"kind", to_value(kind)},
                                 {"edges", edges_value(edges, laid.table_from_piece.inverse())}};
        if (end) {
            parameters.emplace_back("end", to_value(laid.in_piece(*end)));
        }
        const char* step = kind == LineKind::hole   ? "Cut a hole"
                           : kind == LineKind::fold ? "Draw a fold"
                                                    : "Draw a line";
        return piece_edit("add_line", host_, std::move(parameters), step);
    }

    /// The points stay, so that an outline that is refused can be put right.
    [[nodiscard]] Result finished(bool closed) {
        closing_ = false;
        const std::vector<PatternEdge> edges = edges_of(nodes_, closed);
        return kind_ == TableToolKind::draw ? new_piece(edges)
                                            : line_edit(edges, closed ? std::nullopt : std::optional(nodes_.back().at));
    }

    TableToolKind kind_;
    PatternPick host_;
    std::vector<Node> nodes_;
    std::vector<Node> shown_;  ///< with what the last sample makes of them
    Phase phase_ = Phase::point;
    bool closing_ = false;
};

class Boxing final : public TableTool {
public:
    using TableTool::TableTool;

    TableOffer offer(const TablePointer& pointer) override {
        TableOffer offer{.hint = "Drag out a rectangle, or click its first corner", .snap = snapped(table(), pointer)};
        if (!corner_) {
            return offer;
        }
        Vec2 size = offer.snap->at - *corner_;
        for (const int axis : {0, 1}) {
            size[axis] = std::copysign(pointer.typed.at(axis).value_or(std::abs(size[axis])), size[axis]);
        }
        const TableBox box = TableBox(*corner_).extend(*corner_ + size);
        std::vector<PatternEdge> outline;
        for (const auto corner : {TableBox::BottomLeft, TableBox::BottomRight, TableBox::TopRight, TableBox::TopLeft}) {
            outline.push_back({.start = box.corner(corner)});
            offer.dots.push_back(box.corner(corner));
        }
        offer.hint = "Click the opposite corner, or type the width, Tab and the height";
        offer.previewed = false;
        offer.lines = {offer.dots};
        offer.lines[0].push_back(offer.dots[0]);
        offer.readings = {{"Width", box.sizes().x()}, {"Height", box.sizes().y()}};
        offer.typable = 2;
        if (box.sizes().minCoeff() >= 1e-3F) {
            offer.edit = new_piece(outline);
        }
        return offer;
    }

    Result click(const TablePointer& pointer) override {
        if (busy()) {
            return offer(pointer).edit;
        }
        grab(pointer);
        return std::nullopt;
    }

    bool grab(const TablePointer& start) override {
        corner_ = corner_.value_or(snapped(table(), start).at);
        return true;
    }

    [[nodiscard]] bool busy() const override { return corner_.has_value(); }
    void reset() override { corner_.reset(); }

private:
    std::optional<Vec2> corner_;
};

}  // namespace

std::unique_ptr<TableTool> make_drawing_tool(TableToolKind kind, TableState& state) {
    if (kind == TableToolKind::draw || kind == TableToolKind::line || kind == TableToolKind::hole) {
        return std::make_unique<Drawing>(state, kind);
    }
    return kind == TableToolKind::rectangle ? std::make_unique<Boxing>(state) : nullptr;
}

}  // namespace toile
