#include "draft/worksheet.h"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "toile/core/error.h"

namespace toile {
namespace {

constexpr int deepest_nesting = 4;
constexpr int most_trials = 60;
constexpr std::size_t most_steps = 300000;
constexpr std::size_t most_lines = 10000;
constexpr double near_enough = 2e-5;  ///< metres

auto within(const Cell& cell, const auto& work) -> decltype(work()) {
    try {
        return work();
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", cell.where, error.cause()));
    }
}

double in_file_units(double value, Quantity quantity, double unit) {
    if (quantity == Quantity::angle) {
        return value * 180 / std::numbers::pi;
    }
    return quantity == Quantity::length ? value / unit : value;
}

}  // namespace

Worksheet::Worksheet(const FormulaFile& file, const std::map<std::string, double>& options,
                     const Measurements& measurements, std::string_view side)
    : file_(file),
      lock_(file.in_use),
      options_(options),
      measurements_(measurements),
      side_(side),
      terms_(file.unit),
      entries_(file.cells.size()) {}

double Worksheet::number(CellId id) {
    const double term = entry(id).term;
    return within(file_.cells[id], [&] { return Terms::number(term); });
}

Vec2 Worksheet::point(CellId id) {
    const double term = entry(id).term;
    return within(file_.cells[id], [&] { return terms_.in_metres(term); });
}

const DraftLine& Worksheet::line(CellId id) {
    return terms_.line(entry(id).term);
}

const Worksheet::Entry& Worksheet::entry(CellId id) {
    if (entries_[id].known) {
        return entries_[id];
    }
    const Cell& cell = file_.cells[id];
    if (++steps_ > most_steps || terms_.line_count() > most_lines) {
        throw Error(fmt::format("{}: the design takes too many steps to work out", cell.where));
    }
    Entry made{.known = true};
    std::vector<double> operands;
    operands.reserve(cell.uses.size());
    for (const CellId used : cell.uses) {
        operands.push_back(entry(used).term);
        made.trials |= entries_[used].trials;
    }
    made.term = cell.kind == Cell::Kind::unknown ? solve(id, number(cell.uses[0]), number(cell.uses[1]), made.trials)
                                                 : within(cell, [&] { return term_of(cell, operands); });
    if (made.trials != 0) {
        tentative_.push_back(id);
    }
    return entries_[id] = made;
}

double Worksheet::term_of(const Cell& cell, std::span<const double> operands) {
    switch (cell.kind) {
        case Cell::Kind::constant:
            return cell.value;
        case Cell::Kind::measurement:
            return measurement(cell.name);
        case Cell::Kind::option: {
            const DesignOption& option = file_.options[static_cast<std::size_t>(cell.value)];
            const auto set = options_.find(option.name);
            return in_file_units(set == options_.end() ? option.usual : set->second, option.quantity, file_.unit);
        }
        case Cell::Kind::formula:
            return cell.formula->work_out(operands, terms_);
        default:
            return terms_.keep(line_of(cell, operands));
    }
}

double Worksheet::measurement(const std::string& name) const {
    const bool sided = name.starts_with("l_") || name.starts_with("r_");
    for (const std::string& key : {side_ + name, name, name.substr(sided ? 2 : 0)}) {
        if (const auto found = measurements_.find(key); found != measurements_.end()) {
            return in_file_units(found->second, drafting_names().at(name), file_.unit);
        }
    }
    throw Error(fmt::format("the measurement '{}' is not given", name));
}

DraftLine Worksheet::line_of(const Cell& cell, std::span<const double> operands) const {
    if (cell.kind == Cell::Kind::part) {
        return part_of(terms_.line(operands[2]), terms_.in_metres(operands[0]), terms_.in_metres(operands[1]));
    }
    const auto take_angle = [&](bool given) -> std::optional<float> {
        if (!given) {
            return std::nullopt;
        }
        const double angle = Terms::number(operands.back());
        operands = operands.first(operands.size() - 1);
        return radians(static_cast<float>(std::fmod(angle, 360)));
    };
    const std::optional<float> arrives = take_angle(cell.arrives);
    const std::optional<float> leaves = take_angle(cell.leaves);
    std::vector<Vec2> points(operands.size());
    std::ranges::transform(operands, points.begin(), [&](double term) { return terms_.in_metres(term); });
    if (cell.kind == Cell::Kind::smooth) {
        return smooth_line(std::move(points), leaves, arrives);
    }
    PatternEdge edge{.start = points.front(), .controls = {points.begin() + 1, points.end() - 1}};
    if (cell.kind == Cell::Kind::straight) {
        edge.shape = edge.controls.empty() ? EdgeShape::line : EdgeShape::polyline;
    } else {
        edge.shape = cell.kind == Cell::Kind::arc ? EdgeShape::arc : EdgeShape::curve;
    }
    return {std::move(edge), points.back()};
}

/// False position, in which an end that stays has its miss halved (the Illinois method).
double Worksheet::solve(CellId id, double low, double high, Trials& trials) {
    const Cell& cell = file_.cells[id];
    if (nesting_ == deepest_nesting) {
        throw Error(fmt::format("{}: at most {} unknowns can depend on one another", cell.where, deepest_nesting));
    }
    const Trials own = 1U << static_cast<unsigned>(nesting_++);
    const auto miss_at = [&](double value) {
        entries_[id] = {.known = true, .term = value, .trials = own};
        tentative_.push_back(id);
        const double miss = number(cell.equation[0]) - number(cell.equation[1]);
        trials |= (entries_[cell.equation[0]].trials | entries_[cell.equation[1]].trials) & ~own;
        forget(own);
        return miss;
    };
    const double tolerance = near_enough / file_.unit;
    double low_miss = miss_at(low);
    double high_miss = miss_at(high);
    if (std::abs(low_miss) <= tolerance) {
        std::swap(low, high);
        std::swap(low_miss, high_miss);
    }
    for (int trial = 0; std::abs(high_miss) > tolerance; ++trial) {
        if (low_miss * high_miss > 0) {
            throw Error(
                fmt::format("{}: no value from {:.4g} to {:.4g} makes the two sides equal; they differ by {:.3g}",
                            cell.where, low, high, std::min(std::abs(low_miss), std::abs(high_miss))));
        }
        if (trial == most_trials) {
            throw Error(fmt::format("{}: its two sides jump past each other at {:.4g}", cell.where, high));
        }
        const double next = high - high_miss * (high - low) / (high_miss - low_miss);
        const double miss = miss_at(next);
        if (miss * high_miss < 0) {
            low = high;
            low_miss = high_miss;
        } else {
            low_miss /= 2;
        }
        high = next;
        high_miss = miss;
    }
    --nesting_;
    return high;
}

void Worksheet::forget(Trials trial) {
    std::erase_if(tentative_, [&](CellId id) {
        if ((entries_[id].trials & trial) != 0) {
            entries_[id] = {};
        }
        return !entries_[id].known;
    });
}

}  // namespace toile
