#include "toile/tools/table_tools.h"

#include <cmath>

#include "table_tool_kinds.h"

namespace toile {

using PickKind = PatternPick::Kind;

PatternSelection still_there(const PatternTable& table, PatternSelection selection) {
    PatternPick& pick = selection.pick;
    if (pick.kind == PickKind::seam) {
        return table.seam(pick.name) == nullptr ? PatternSelection() : selection;
    }
    pick.twin = pick.twin && table.find(pick.piece, true) != nullptr;
    const LaidPiece* laid = table.find(pick.piece, pick.twin);
    if (laid == nullptr) {
        return {};
    }
    std::erase_if(selection.points, [&](const std::string& name) { return laid->point(name) == nullptr; });
    const auto is_it = [&](const Notch& notch) { return notch.edge == pick.name && notch.at == pick.at; };
    const bool there = pick.kind == PickKind::point   ? laid->point(pick.name) != nullptr
                       : pick.kind == PickKind::notch ? std::ranges::any_of(laid->piece->notches, is_it)
                                                      : table.edge(pick) != nullptr;
    if (!there) {
        pick = {PickKind::piece, pick.piece, pick.twin};
    }
    return selection;
}

const Seam* selected_seam(const PatternTable& table, const PatternSelection& selection) {
    if (selection.pick.kind == PickKind::seam) {
        return table.seam(selection.pick.name);
    }
    return selection.pick.kind == PickKind::edge ? table.seam_at(selection.pick) : nullptr;
}

std::vector<std::string> selected_points(const PatternTable& table, const PatternSelection& selection) {
    const PatternPick& pick = selection.pick;
    if (selection.points.empty() && pick.kind == PickKind::point) {
        return {pick.name};
    }
    if (selection.points.empty() && pick.kind == PickKind::edge && table.edge(pick) != nullptr) {
        return {pick.name, table.edge(pick)->end_point};
    }
    return selection.points;
}

std::vector<const LaidEdge*> edges_with_handles(const PatternTable& table, const PatternPick& pick) {
    std::vector<const LaidEdge*> edges;
    const LaidPiece* laid = table.find(pick.piece, pick.twin);
    if (laid != nullptr && pick.kind == PickKind::point) {
        for (const LaidEdge& edge : laid->edges) {
            if (edge.edge.shape != EdgeShape::polyline &&
                (edge.edge.name == pick.name || edge.end_point == pick.name)) {
                edges.push_back(&edge);
            }
        }
    } else if (pick.kind == PickKind::edge && table.edge(pick) != nullptr) {
        edges.push_back(table.edge(pick));
    }
    return edges;
}

std::optional<TableEdit> deletion_of(const PatternTable& table, const PatternSelection& selection) {
    const PatternPick& pick = selection.pick;
    if (!pick.line.empty()) {
        return piece_edit("delete_line", pick, {{"line", pick.line}}, "Delete a line");
    }
    if (const Seam* seam = selected_seam(table, selection)) {
        return TableEdit{{"delete_seam", Value::Record{{"seam", seam->name}}}, "Unpick a seam"};
    }
    if (pick.kind == PickKind::point) {
        return piece_edit("remove_point", pick, {{"point", pick.name}}, "Remove a point");
    }
    if (pick.kind == PickKind::notch) {
        return piece_edit("delete_notch", pick, {{"edge", pick.name}, {"at", pick.at}}, "Remove a notch");
    }
    if (pick.kind == PickKind::piece && selection.points.empty()) {
        return piece_edit("delete_piece", pick, {}, "Delete a piece");
    }
    return std::nullopt;
}

TableTool::Result TableTool::drop(const TablePointer& pointer) {
    Result edit = offer(pointer).edit;
    reset();
    return edit;
}

PatternPick TableTool::pick_cut_edge(const TablePointer& pointer) const {
    PatternPick pick = table().pick_edge(pointer, "");
    const LaidEdge* edge = table().edge(pick);
    return edge == nullptr || edge->line != nullptr || piece_of(pick).is_fold(*edge) ? PatternPick() : std::move(pick);
}

std::unique_ptr<TableTool> make_table_tool(TableToolKind kind, TableState& state) {
    std::unique_ptr<TableTool> tool;
    for (const auto make :
         {make_selecting_tool, make_drawing_tool, make_marking_tool, make_altering_tool, make_seaming_tool}) {
        tool = tool ? std::move(tool) : make(kind, state);
    }
    return tool;
}

TableEdit piece_edit(const char* operation, const PatternPick& pick, Value::Record parameters, std::string_view step) {
    parameters.emplace(parameters.begin(), "piece", pick.piece);
    return {{operation, std::move(parameters)}, step};
}

void read_stroke(TableOffer& offer, const Vec2& stroke, std::string_view label) {
    offer.readings = {{label, stroke.norm()}, {"Angle", std::atan2(stroke.y(), stroke.x()), Quantity::angle}};
    offer.typable = 2;
}

PatternPick placed_on_edge(const PatternTable& table, PatternPick edge, const TablePointer& pointer,
                           std::optional<float> typed) {
    const float length = table.edge(edge)->path.length();
    const bool from_start = edge.at <= 0.5F;
    if (!typed && pointer.grid > 0) {
        typed = std::round(std::min(edge.at, 1 - edge.at) * length / pointer.grid) * pointer.grid;
    }
    if (typed) {
        edge.at = from_start ? *typed / length : 1 - *typed / length;
        return edge;
    }
    std::vector<float> marks{0.5F};
    for (const Notch& notch : table.find(edge.piece)->piece->notches) {
        if (notch.edge == edge.name) {
            marks.push_back(notch.at);
        }
    }
    const float mark = std::ranges::min(marks, {}, [&](float share) { return std::abs(share - edge.at); });
    if (!pointer.loose && std::abs(mark - edge.at) * length < 0.6F * pointer.reach) {
        edge.at = mark;
    }
    return edge;
}

void read_place(TableOffer& offer, const PatternTable& table, const PatternPick& edge, float pointed_at) {
    const EdgePath& path = table.edge(edge)->path;
    const float near = pointed_at <= 0.5F ? edge.at : 1 - edge.at;
    offer.dots.push_back(path.at(std::clamp(edge.at, 0.0F, 1.0F)));
    offer.readings = {{"From the end", near * path.length()}, {"To the other", (1 - near) * path.length()}};
    offer.typable = 1;
}

}  // namespace toile
