#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "toile/scene/scene.h"

namespace toile {

/// The format that this Toile writes. It reads this one and all that came before.
inline constexpr int toile_file_version = 1;

/// A scene as the bytes of a .toile file. The same scene always gives the same bytes.
/// Arrays that are in `earlier`, the result of an earlier call, are not compressed again: pass it when autosaving.
[[nodiscard]] std::string encode_scene(const Scene& scene, std::string_view earlier = {});

/// Solves nothing. Throws Error if the bytes are damaged, cut off, or from a newer Toile.
[[nodiscard]] Scene decode_scene(std::string_view bytes);

/// Replaces the file whole, or throws Error and leaves it as it was.
void save_scene(const Scene& scene, const std::filesystem::path& path);
[[nodiscard]] Scene load_scene(const std::filesystem::path& path);

}  // namespace toile
