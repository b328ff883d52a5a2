#pragma once

#include <cstdint>
#include <mutex>

#include "draft/formula_file.h"

namespace toile {

/// The cells of a formula file for one wearer, each worked out when it is first needed. Errors say where.
class Worksheet {
public:
    /// `side` is "l_" or "r_" to read sided measurements from that side, or empty. Its arguments must outlive it.
    Worksheet(const FormulaFile& file, const std::map<std::string, double>& options, const Measurements& measurements,
              std::string_view side);

    [[nodiscard]] double number(CellId id);
    [[nodiscard]] bool holds(std::optional<CellId> condition) { return !condition || number(*condition) != 0; }
    /// These are in metres and radians.
    [[nodiscard]] float length(CellId id) { return static_cast<float>(number(id) * terms_.unit()); }
    [[nodiscard]] float angle(CellId id) { return radians(static_cast<float>(number(id))); }
    [[nodiscard]] Vec2 point(CellId id);
    [[nodiscard]] const DraftLine& line(CellId id);

private:
    /// Bit k is set where a term rests on the value that is being tried for the k-th of the nested unknowns.
    using Trials = std::uint32_t;

    struct Entry {
        bool known = false;
        double term = 0;
        Trials trials = 0;
    };

    const Entry& entry(CellId id);
    double term_of(const Cell& cell, std::span<const double> operands);
    [[nodiscard]] double measurement(const std::string& name) const;
    [[nodiscard]] DraftLine line_of(const Cell& cell, std::span<const double> operands) const;
    double solve(CellId id, double low, double high, Trials& trials);
    void forget(Trials trial);

    const FormulaFile& file_;
    std::scoped_lock<std::mutex> lock_;
    const std::map<std::string, double>& options_;
    const Measurements& measurements_;
    std::string side_;
    Terms terms_;
    std::vector<Entry> entries_;
    std::vector<CellId> tentative_;  ///< the entries that rest on some trial
    int nesting_ = 0;
    std::size_t steps_ = 0;
};

/// One draft, with its pieces all at the origin and not yet checked.
[[nodiscard]] Pattern assemble(const FormulaFile& file, Worksheet& sheet);

/// A whole pattern with the drawn halves of `left` and the twins of `right`. Throws Error where they do not meet.
[[nodiscard]] Pattern join_halves(const Pattern& left, const Pattern& right);

}  // namespace toile
