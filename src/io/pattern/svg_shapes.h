#pragma once

#include <pugixml.hpp>
#include <string_view>
#include <vector>

#include "pattern/traces.h"

namespace toile::traced {

// Each throws Error at bad syntax.

[[nodiscard]] Eigen::Affine2d svg_transform(std::string_view text);
[[nodiscard]] std::vector<double> svg_numbers(std::string_view text);

struct SvgLength {
    double pixels = 0;      ///< 96 to the inch
    bool physical = false;  ///< whether it was given in mm, cm, in, pt or pc
};

/// 0 for no text, or a percentage.
[[nodiscard]] SvgLength svg_length(std::string_view text);

/// The subpaths of a path or a basic shape, transformed; none for any other element.
[[nodiscard]] std::vector<Trace> svg_traces(const pugi::xml_node& element, std::string_view kind,
                                            const Eigen::Affine2d& transform);

}  // namespace toile::traced
