#pragma once

#include "strip/rounding.h"
#include "toile/sketch/facets.h"

namespace toile::sketch {

/// The point at a share of the way between two in a row of a line. On facets it lies in the second's.
[[nodiscard]] Point point_between(const Point& from, const Point& to, float share, const Facets* facets);

/// The way to each point of a run.
[[nodiscard]] std::vector<double> lengths_along(std::span<const Point> run, const Facets* facets);

/// The point at some way along a run of those `lengths`; beyond an end, that end.
[[nodiscard]] Point point_along(std::span<const Point> run, std::span<const double> lengths, double way,
                                const Facets* facets);

}  // namespace toile::sketch
