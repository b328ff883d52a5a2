#pragma once

#include <optional>

#include "toile/cloth/sheet.h"

namespace toile {

/// The garment in a file that may also hold its wearer, and may have its panels apart.
struct ClothAlone {
    Mesh mesh;
    std::optional<Box> wearer;
    std::vector<std::string> notes;
};

/// Drops a mannequin and all closed solids, and brings together the vertices of rims that all but meet.
[[nodiscard]] ClothAlone cloth_alone(const ClothSheet& sheet);

}  // namespace toile
