#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// Skinning eight neighbouring vertices at once. Neighbours hang on much the same joints, so each joint's matrix is
// read once for all eight, and no lane has to gather its own.

namespace toile::batches {

inline constexpr std::size_t batch_size = 8;

/// One number for each vertex of a batch.
template <class T = float>
struct alignas(32) Lanes {
    std::array<T, batch_size> of{};
};

struct Vertices {
    std::array<Lanes<>, 3> position;
    std::array<Lanes<>, 3> normal;
};

/// Which joints hold each batch, and how much.
struct Holds {
    std::vector<std::uint32_t> starts{0};  ///< batch b has the items from starts[b] up to starts[b + 1]
    std::vector<std::uint16_t> joints;
    std::vector<Lanes<>> weights;
    std::vector<Lanes<std::int32_t>> heaviest;  ///< for each batch
    std::vector<Lanes<>> dual_mask;             ///< for each batch, or none
};

/// A matrix by columns, less its last row.
using Columns = std::array<float, 12>;

struct Palette {
    std::vector<Columns> matrices;
    std::vector<float> quaternions;  ///< x, y, z, w of the real and of the dual part; none for linear blending
    std::vector<Columns> stretches;  ///< none where no joint stretches
    bool aligned = false;            ///< whether each quaternion has the right sign for every vertex already
};

/// Writes x, y, z for each lane of each batch.
void skin(std::span<const Vertices> vertices, const Holds& holds, const Palette& palette, float* positions,
          float* normals);

}  // namespace toile::batches
