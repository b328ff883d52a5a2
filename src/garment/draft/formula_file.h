#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "draft/formula.h"
#include "toile/garment/design.h"

namespace toile {

using CellId = std::size_t;

/// One thing that a draft works out. What its `uses` are depends on its kind.
struct Cell {
    enum class Kind {
        constant,
        measurement,
        option,   ///< `value` is its index
        formula,  ///< one for each of its names
        unknown,  ///< the two ends of its range; `equation` has the two sides that it makes equal
        smooth,   ///< its points, and then its directions
        straight,
        arc,
        bezier,  ///< start, two handles and end
        part,    ///< start, end and the guide
    };

    Kind kind = Kind::constant;
    std::string name;   ///< empty if formulas cannot use it
    std::string where;  ///< for messages: "piece 'front', edge 'hem'"
    std::string piece;  ///< whose own names it sees first
    std::vector<CellId> uses;
    double value = 0;
    std::unique_ptr<Formula> formula;
    std::array<CellId, 2> equation{};
    bool leaves = false;
    bool arrives = false;
};

struct EdgeRecipe {
    std::string name;
    CellId line = 0;
    std::optional<CellId> when, allowance, elastic, held;
};

/// `line` is a point for a drill.
struct MarkRecipe {
    std::string name;
    LineKind kind = LineKind::internal;
    CellId line = 0;
    std::optional<CellId> when, angle;
};

struct NotchRecipe {
    CellId at = 0;
    int count = 1;
    std::optional<CellId> when;
};

struct PlaceRecipe {
    BodyZone zone = BodyZone::trunk;
    BodyLevel level = BodyLevel::waist;
    std::optional<CellId> around, above, anchor, turn;
};

struct PieceRecipe {
    PatternPiece fixed;  ///< its name, and all else that no formula gives
    bool turned_over = false;
    std::optional<CellId> when, grain;
    std::vector<EdgeRecipe> outline;
    std::vector<MarkRecipe> marks;
    std::vector<NotchRecipe> notches;
    std::optional<PlaceRecipe> place;
};

struct SeamRecipe {
    Seam fixed;              ///< its spans have no direction yet
    bool backwards = false;  ///< whether it starts from the end of its first edge, as that was drawn
    std::optional<CellId> when, open, buttons;
};

/// A formula file that has been read: its names are all known, and it has no cycle.
struct FormulaFile {
    Pattern fixed;       ///< with no pieces and no seams
    double unit = 0.01;  ///< in metres
    std::vector<DesignOption> options;
    std::vector<Cell> cells;
    std::vector<PieceRecipe> pieces;
    std::vector<SeamRecipe> seams;
    mutable std::mutex in_use;  ///< held by whoever works out its formulas
};

inline constexpr std::string_view uneven_option = "uneven";

/// The last few texts are remembered. Throws Error, saying where, at a text that is not sound.
[[nodiscard]] std::shared_ptr<const FormulaFile> formula_file(const std::string& text);

/// Fills in what each formula uses, adding a cell for each measurement. Throws Error at an unknown name or a cycle.
void link_cells(std::vector<Cell>& cells);

/// From its entry in a formula file.
[[nodiscard]] DesignOption option_from(const std::string& name, const Value& value);

/// A value for the option, in Toile's units. A bare number is multiplied by `unit`. Throws Error out of range.
[[nodiscard]] double option_value(const DesignOption& option, const Value& value, double unit = 1);

/// Every name that `drafting_measurements` gives, and what each stands for.
[[nodiscard]] const std::map<std::string, Quantity>& drafting_names();

}  // namespace toile
