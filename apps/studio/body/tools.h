#pragma once

#include "body/tapes.h"

namespace toile::studio {

/// Drags the catalogue's tapes.
[[nodiscard]] std::unique_ptr<Tool> make_measure_tool(const Studio& studio, Tapes& tapes);
/// Lays tapes of the user's own.
[[nodiscard]] std::unique_ptr<Tool> make_tape_tool(const Studio& studio);

}  // namespace toile::studio
