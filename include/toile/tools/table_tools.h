#pragma once

#include "toile/core/units.h"
#include "toile/ops/operation.h"
#include "toile/scene/garment_part.h"
#include "toile/tools/pattern_table.h"

// The pattern editor's tools: pointer samples in, one operation out. Their calls lack the parameter `garment`.

namespace toile {

struct PatternSelection {
    PatternPick pick;
    std::vector<std::string> points;  ///< of its piece, where there are several
    std::optional<Vec2> mark;         ///< in its piece's frame: what was clicked on the garment

    bool operator==(const PatternSelection&) const = default;
};

/// What a click adds to a line that is being drawn.
enum class DrawnPoint { corner, smooth, arc };

struct TableSettings {
    DrawnPoint drawn = DrawnPoint::corner;
    bool bend_to_arc = false;
    LineKind line = LineKind::internal;
    bool round_hole = true;
    int notch_count = 1;
    SeamKind closure = SeamKind::zip;
    float dart_width = 0.025F;
    std::string pleat_style = "knife";
    float pleat_depth = 0.03F;
    int pleat_count = 1;
    float band_height = 0.04F;
    float spread = 0.05F;
    bool spread_evenly = false;
};

/// What the tools work on. No preview changes it.
struct TableState {
    std::shared_ptr<const PatternTable> table = std::make_shared<const PatternTable>();
    PatternSelection selection;
    TableSettings settings;
    Tracing tracing;
};

/// `selection`, less whatever the table does not have.
[[nodiscard]] PatternSelection still_there(const PatternTable& table, PatternSelection selection);

/// The seam that is selected, itself or by one of its edges; null if there is none.
[[nodiscard]] const Seam* selected_seam(const PatternTable& table, const PatternSelection& selection);

/// The selected points, with the ends of a selected edge.
[[nodiscard]] std::vector<std::string> selected_points(const PatternTable& table, const PatternSelection& selection);

/// The edges whose handles are shown: the selected one, or the Béziers and arcs that meet at the selected point.
[[nodiscard]] std::vector<const LaidEdge*> edges_with_handles(const PatternTable& table, const PatternPick& pick);

struct TableEdit {
    Call call;
    std::string_view step;  ///< the name of the undo step
};

/// The edit that Delete makes, if any.
[[nodiscard]] std::optional<TableEdit> deletion_of(const PatternTable& table, const PatternSelection& selection);

struct TableReading {
    std::string_view label;
    float value = 0;
    Quantity quantity = Quantity::length;
};

/// What a tool shows, for the pointer where it is.
struct TableOffer {
    std::string_view hint;
    std::optional<TableEdit> edit;  ///< what a click or a release would do
    bool previewed = true;          ///< whether the pattern is shown as that would leave it
    PatternPick lit;
    std::vector<std::vector<Vec2>> lines;
    std::vector<Vec2> dots;
    std::optional<LaidSeam> seam;  ///< that is being sewn; a side may be empty
    std::optional<TableSnap> snap;
    std::optional<Tracing> tracing;
    std::vector<TableReading> readings;
    int typable = 0;                        ///< how many of the first readings can be typed
    std::vector<std::string_view> choices;  ///< the ways in which it can be finished
};

class TableTool {
public:
    using Result = std::optional<TableEdit>;

    explicit TableTool(TableState& state) : state_(state) {}
    TableTool(const TableTool&) = delete;
    TableTool& operator=(const TableTool&) = delete;
    virtual ~TableTool() = default;

    /// For each sample, whether the button is down or not.
    [[nodiscard]] virtual TableOffer offer(const TablePointer& pointer) = 0;

    virtual Result click(const TablePointer& pointer) { return offer(pointer).edit; }
    /// The pointer was pressed at `start`, and has moved. Returns whether the tool takes the drag.
    virtual bool grab(const TablePointer& /*start*/) { return false; }
    virtual Result drop(const TablePointer& pointer);
    /// Enter, after something was typed.
    virtual Result accept(const TablePointer& pointer) { return click(pointer); }
    /// One of the offer's choices. Enter and a double click take the first.
    virtual Result choose(int /*choice*/) { return std::nullopt; }

    /// Whether it holds anything that `reset` would drop. It must be reset once its edit is made, or the table changes.
    [[nodiscard]] virtual bool busy() const { return false; }
    virtual void reset() {}
    /// Takes back the last click.
    virtual void step_back() { reset(); }

protected:
    [[nodiscard]] const PatternTable& table() const { return *state_.table; }
    [[nodiscard]] const TableSettings& settings() const { return state_.settings; }
    [[nodiscard]] const LaidPiece& piece_of(const PatternPick& pick) const {
        return *table().find(pick.piece, pick.twin);
    }
    /// An edge of an outline, other than a fold.
    [[nodiscard]] PatternPick pick_cut_edge(const TablePointer& pointer) const;

    TableState& state_;
};

enum class TableToolKind {
    select,
    bend,
    point,
    draw,
    rectangle,
    line,
    hole,
    dart,
    notch,
    grain,
    mirror,
    sew,
    closure,
    pleat,
    waistband,
    spread,
    move_dart,
    tracing
};

[[nodiscard]] std::unique_ptr<TableTool> make_table_tool(TableToolKind kind, TableState& state);

}  // namespace toile
