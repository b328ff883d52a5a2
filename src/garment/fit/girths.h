#pragma once

#include <vector>

#include "toile/garment/fit.h"

namespace toile {

/// Where a level crosses one triangle of a garment.
struct GirthStep {
    Index triangle = 0;
    Vec3 from = Vec3::Zero();  ///< shares of its corners
    Vec3 to = Vec3::Zero();
};

/// An ease, and the line round the garment along which it was taken.
struct GirthLine {
    GirthEase ease;
    std::vector<GirthStep> steps;  ///< in no order
};

[[nodiscard]] std::vector<GirthLine> girth_lines(const Drape& drape, const SolvedBody& body);

}  // namespace toile
