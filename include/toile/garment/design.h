#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "toile/core/value.h"
#include "toile/garment/pattern.h"
#include "toile/garment/steps.h"

namespace toile {

struct SolvedBody;

/// What a garment is cut from, whoever wears it: formulas or a fixed pattern, and then the user's changes.
struct Design {
    std::string formulas;                   ///< the text of a formula file (docs/designs.md); empty for a fixed pattern
    Pattern pattern;                        ///< empty where there are formulas
    std::map<std::string, double> options;  ///< those that the user has set, in Toile's units
    std::vector<PatternStep> steps;

    static void fields(auto& self, auto&& field) {
        field(self.formulas, {.name = "formulas", .help = "The text of its formula file"});
        field(self.pattern, {.name = "pattern", .help = "Its pattern, if it has no formulas"});
        field(self.options, {.name = "options", .help = "The options that are set, by name"});
        field(self.steps, {.name = "steps", .help = "Edits, made in turn after drafting"});
    }
    /// Throws Error at formulas that cannot be read, or an option that they lack or that is out of its range.
    void validate() const;
};

/// What a user can choose in a design, in Toile's units. A `flag` is 0 or 1.
struct DesignOption {
    std::string name;
    std::string label;
    std::string help;
    Quantity quantity = Quantity::number;
    bool flag = false;
    double minimum = 0;
    double maximum = 1;
    double usual = 0;  ///< its value until it is set
    double value = 0;  ///< as it is set, or else the usual
};

/// In the file's order, and last the flag `uneven`, which drafts each half from its own side. A fixed pattern has none.
[[nodiscard]] std::vector<DesignOption> options_of(const Design& design);

/// `value` is a number in Toile's units, text with a unit, or a flag (also as "yes", "no", "on" or "off"). Null lets
/// the option go. Throws Error, and changes nothing, at an unknown name or a value out of range.
void set_option(Design& design, std::string_view name, const Value& value);

/// The name that the formula file, or the fixed pattern, gives.
[[nodiscard]] std::string name_of(const Design& design);

/// By name, in Toile's units.
using Measurements = std::map<std::string, double>;

/// All that formulas can use: the body's readings, and the arcs and heights of docs/designs.md.
[[nodiscard]] Measurements drafting_measurements(const SolvedBody& body);

/// The pattern before any step: drafted, or the fixed one. The first draft of a text reads it; others take about a
/// millisecond. Throws Error, by piece and edge, where a formula fails or the pattern is not sound.
[[nodiscard]] Pattern draft_block(const Design& design, const Measurements& measurements);

/// The same, with the steps made.
[[nodiscard]] Pattern draft(const Design& design, const Measurements& measurements);
[[nodiscard]] Pattern draft(const Design& design, const SolvedBody& body);

/// The designs that come with Toile, in alphabetical order.
[[nodiscard]] const std::vector<std::string>& stock_design_names();

/// In any letter case. Throws Error, with the nearest name, if there is none.
[[nodiscard]] Design stock_design(std::string_view name);

/// Whether JSON text is meant as a formula file, rather than as another program's pattern.
[[nodiscard]] bool is_formula_file(std::string_view text);

/// Throws Error, by line or by piece and edge, at bad JSON, an unknown name, a cycle or a seam to a missing edge.
[[nodiscard]] Design parse_design(std::string_view text);
[[nodiscard]] Design read_design(const std::filesystem::path& path);

}  // namespace toile
