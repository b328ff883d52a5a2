#pragma once

#include "commands.h"

namespace toile::cli {

[[nodiscard]] Command draw_command();

}  // namespace toile::cli
