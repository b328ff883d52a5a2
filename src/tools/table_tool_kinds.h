#pragma once

#include "toile/core/fields.h"
#include "toile/tools/table_tools.h"

namespace toile {

/// Each makes the tools of one source file, and gives null for the other kinds.
std::unique_ptr<TableTool> make_selecting_tool(TableToolKind kind, TableState& state);
std::unique_ptr<TableTool> make_drawing_tool(TableToolKind kind, TableState& state);
std::unique_ptr<TableTool> make_marking_tool(TableToolKind kind, TableState& state);
std::unique_ptr<TableTool> make_altering_tool(TableToolKind kind, TableState& state);
std::unique_ptr<TableTool> make_seaming_tool(TableToolKind kind, TableState& state);

/// An operation on the piece that was picked.
TableEdit piece_edit(const char* operation, const PatternPick& pick, Value::Record parameters, std::string_view step);

/// The length and angle of a stroke, both of which can be typed.
void read_stroke(TableOffer& offer, const Vec2& stroke, std::string_view label = "Length");

/// The pick at the edge's middle, a notch or a round distance, where it is near one. With `typed`, at that distance
/// from the nearer end.
PatternPick placed_on_edge(const PatternTable& table, PatternPick edge, const TablePointer& pointer,
                           std::optional<float> typed);

/// Shows such a place, and its distance from both ends. The nearer can be typed.
void read_place(TableOffer& offer, const PatternTable& table, const PatternPick& edge, float pointed_at);

}  // namespace toile
