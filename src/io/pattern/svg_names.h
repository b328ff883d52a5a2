#pragma once

#include <pugixml.hpp>
#include <string>
#include <vector>

#include "pattern/traces.h"

// What the labels and classes of SVG elements say about them.

namespace toile::traced {

[[nodiscard]] std::vector<std::string> classes_of(const pugi::xml_node& node);

/// What its author called an element; nothing for the names that programs make up, such as "path1234" and "Layer 1".
[[nodiscard]] std::string label_of(const pugi::xml_node& node);
[[nodiscard]] Role role_by_name(const std::string& name);

/// FreeSewing's "Cut 2 mirrored from lining", or the keys that it is translated from.
void read_cutting_note(const std::string& text, TracedPiece& piece);

/// These give nothing for what is no part of the piece.
[[nodiscard]] std::optional<Role> freesewing_role(const pugi::xml_node& node, const std::vector<std::string>& classes);
[[nodiscard]] std::optional<Role> our_role(const std::vector<std::string>& classes);

}  // namespace toile::traced
