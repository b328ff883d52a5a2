#pragma once

#include <string_view>

namespace toile::gl {

/// The text of a file in shaders/, which the build embeds.
[[nodiscard]] std::string_view shader_source(std::string_view file);

}  // namespace toile::gl
