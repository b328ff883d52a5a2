#pragma once

#include <filesystem>

#include "toile/core/progress.h"
#include "toile/scene/scene.h"

namespace toile {

/// By its extension.
[[nodiscard]] bool is_sound_file(const std::filesystem::path& path);

/// The scene's sounds, mixed from its start to its end. Throws Error if it has none, or is longer than a sound may be.
[[nodiscard]] std::string scene_as_wav(const Scene& scene, const Progress& progress);

}  // namespace toile
