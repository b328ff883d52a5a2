#pragma once

#include "commands.h"

namespace toile::cli {

[[nodiscard]] Command dress_command();

}  // namespace toile::cli
