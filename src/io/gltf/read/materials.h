#pragma once

#include <map>
#include <memory>

#include "gltf/read/source.h"
#include "toile/skin/material.h"

namespace toile::gltf {

/// Which of a primitive's UVs a texture reads, and how it moves them first.
struct Mapping {
    int set = 0;
    Eigen::Affine2f transform = Eigen::Affine2f::Identity();
};

/// A surface has one set of UVs, so all of a material's textures share one mapping.
struct MappedMaterial {
    Material material;
    Mapping mapping;
};

/// Reads each material and picture once. A picture that is missing or unreadable is warned of, and left out.
class MaterialReader {
public:
    explicit MaterialReader(Source& source) : source_(source) {}

    /// -1 gives a plain one.
    [[nodiscard]] const MappedMaterial& material(int index);

private:
    [[nodiscard]] MappedMaterial read(int index);
    [[nodiscard]] std::shared_ptr<const Texture> texture(int index);
    [[nodiscard]] Blob picture(int index);

    Source& source_;
    std::map<int, MappedMaterial> materials_{{-1, {}}};
    std::map<int, std::shared_ptr<const Texture>> textures_;
    std::map<int, Blob> pictures_;
};

}  // namespace toile::gltf
