#pragma once

#include <string>

#include "toile/io/asset.h"

namespace toile {

/// The bytes of a binary glTF 2.0 file: skins with eight influences, materials, textures and every clip.
/// May run on several threads at once. Throws Error if the asset is empty, or past the format's 4 GB.
[[nodiscard]] std::string encode_glb(const Asset& asset);

}  // namespace toile
