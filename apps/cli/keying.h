#pragma once

#include "commands.h"

namespace toile::cli {

[[nodiscard]] Command keys_command();

}  // namespace toile::cli
