#pragma once

#include <functional>

#include "toile/sketch/facets.h"

namespace toile {

/// Where on facets a point of their frame comes to lie; nothing if it is left out.
using Landing = std::function<std::optional<sketch::Spot>(const Vec3&)>;

/// A line through space, laid on facets. Its points may lie far apart: it takes the shortest way between them, and
/// ends where it leaves the facets. The result may be empty.
[[nodiscard]] std::vector<sketch::Point> laid_on(const sketch::Facets& facets, std::span<const sketch::Point> line,
                                                 const Landing& landing);

}  // namespace toile
