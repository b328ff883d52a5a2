#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "motions.h"
#include "toile/ops/operation.h"

namespace toile {

/// What cloth or a ready-made garment is made of, in the frame of `place`.
struct MeshSource {
    Object place;
    std::vector<Drawable> drawables;
    std::vector<std::array<Vec3, 2>> lines;

    /// The drawables as one mesh. It has UVs if they all do. Throws Error if it has no faces.
    [[nodiscard]] Mesh joined() const;
};

[[nodiscard]] MeshSource source_in_file(Work& work, const std::string& file, const BvhOptions& reading);

/// A bare mesh leaves the scene, to make way for what is made of it. Anything else stays.
[[nodiscard]] MeshSource source_in_scene(Work& work, const Value& object, std::optional<double> time);

}  // namespace toile
