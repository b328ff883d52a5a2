#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pattern/traces.h"

namespace toile::traced {

/// A .rul file: how far the points of each rule move from the sample size to every size.
struct GradeRules {
    std::vector<std::string> sizes;
    std::map<long, std::vector<Vec2>> moves;  ///< in metres, one for each size
};

/// `metric` is the metres in a unit, if the table is not in inches. Throws Error, with the line, at bad input.
[[nodiscard]] GradeRules parse_grade_rules(std::string_view text, double metric);

/// The piece in every size. A caption "# 7" puts the point that it stands on under rule 7. Between such points a
/// line moves by its share of each; with none, it moves as the nearest point of the cut line does.
[[nodiscard]] std::vector<TracedPiece> graded(const TracedPiece& sample, std::span<const Caption> captions,
                                              const GradeRules& rules);

}  // namespace toile::traced
