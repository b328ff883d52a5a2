#pragma once

#include <span>
#include <vector>

#include "print/regions.h"
#include "toile/core/progress.h"

namespace toile::print {

/// Something to lay on a strip.
struct NestItem {
    Ring outline;
    std::vector<Eigen::Affine2f> turns;  ///< the ways in which it may lie
    bool at_left = false;                ///< whether it must touch the strip's left side
    bool first = false;                  ///< whether it goes down before the others
};

/// It runs from x = 0 to its width, and down from y = 0.
struct NestStrip {
    float width = 1;
    float gap = 0.005F;     ///< the least distance between two items
    float cell = 0.005F;    ///< the step of the search across it
    float page_length = 0;  ///< if given, an item that fits on one page does not lie across two
    int tries = 1;          ///< how many orders of the items are tried
};

struct Nest {
    std::vector<Eigen::Affine2f> places;  ///< one for each item
    float length = 0;
};

/// How wide a strip the item needs.
[[nodiscard]] float least_width(const NestItem& item);

/// Lays the items as near the top as they go, none over another. The strip must be wide enough for each.
[[nodiscard]] Nest nest(std::span<const NestItem> items, const NestStrip& strip, const Progress& progress);

}  // namespace toile::print
