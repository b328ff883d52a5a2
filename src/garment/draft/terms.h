#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>

#include "draft/lines.h"

namespace toile {

using DraftPoint = Eigen::Vector2d;

enum class TermKind { number, point, line };

/// What formulas work on. muparser knows only doubles, so a point or a line travels as a NaN whose spare bits say
/// where it is kept here. Numbers and points are in the file's unit, and angles in degrees.
class Terms {
public:
    /// `unit` is the file's, in metres.
    explicit Terms(double unit) : unit_(unit) {}

    [[nodiscard]] static TermKind kind_of(double term);
    [[nodiscard]] double keep(const DraftPoint& point);
    [[nodiscard]] double keep(DraftLine line);

    /// Each throws Error at a term of another kind.
    [[nodiscard]] static double number(double term);
    [[nodiscard]] DraftPoint point(double term) const;
    [[nodiscard]] const DraftLine& line(double term) const;

    [[nodiscard]] double unit() const { return unit_; }
    [[nodiscard]] Vec2 in_metres(double point_term) const { return (unit_ * point(point_term)).cast<float>(); }
    [[nodiscard]] double keep_metres(const Vec2& point) { return keep(DraftPoint(point.cast<double>() / unit_)); }
    [[nodiscard]] std::size_t line_count() const { return lines_.size(); }

private:
    double unit_;
    std::vector<DraftPoint> points_;
    std::deque<DraftLine> lines_;
};

struct FormulaFunction {
    std::string_view name;
    std::string_view takes;  ///< its arguments, for people
    std::size_t fewest;
    std::size_t most;
    double (*call)(Terms& terms, std::span<const double> arguments);
};

/// All that a formula can call. Those whose names start with '_' stand for brackets and for `.x` and `.y`.
[[nodiscard]] std::span<const FormulaFunction> formula_functions();

}  // namespace toile
