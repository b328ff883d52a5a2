#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "toile/core/progress.h"
#include "toile/io/asset.h"

namespace toile {

struct GltfFile {
    AssetFigure figure;                 ///< the file's whole scene, named after the file; it stands at rest
    std::vector<std::string> warnings;  ///< for the user: what was mended or left out, one line each
};

/// Reads glTF 2.0, as text or binary, and VRM. With no skin and no moving node, the skeleton has no joints,
/// and `model_from_bare_mesh` then moves the meshes: scans often break the format's rule of metres and Y up.
/// Throws Error, with the file and the place in it, at bad input and past the limits in docs/characters.md.
[[nodiscard]] GltfFile read_gltf(const std::filesystem::path& path, const Progress& progress = {},
                                 const Affine& model_from_bare_mesh = Affine::Identity());

/// The same, but primitives of bare points come too, as surfaces with no faces.
[[nodiscard]] GltfFile read_gltf_with_points(const std::filesystem::path& path, const Progress& progress);

/// The bytes of a binary glTF 2.0 file: skins with eight influences, materials, textures and every clip.
/// Pose fixes become morph targets with animated weights; dual quaternions become linear blending.
/// May run on several threads at once. Throws Error if the asset is empty, or past the format's 4 GB.
[[nodiscard]] std::string encode_glb(const Asset& asset, const Progress& progress = {});

/// The same as JSON, with its data and pictures within it.
[[nodiscard]] std::string encode_gltf(const Asset& asset, const Progress& progress = {});

}  // namespace toile
