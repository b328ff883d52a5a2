#pragma once

#include <string_view>

#include "toile/io/bvh.h"

namespace toile::bvh {

/// The file's clip in the file's own unit and axes.
[[nodiscard]] BvhFile parse_as_written(std::string_view text);

}  // namespace toile::bvh
