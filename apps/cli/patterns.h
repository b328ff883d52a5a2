#pragma once

#include "commands.h"

namespace toile::cli {

[[nodiscard]] Command pattern_command();

}  // namespace toile::cli
