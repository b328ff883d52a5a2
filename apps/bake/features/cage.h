#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "source.h"

namespace toile::bake {

/// Features are small, and their figures come from anatomy in millimetres.
inline constexpr float mm = 0.001F;

/// A group of the source mesh's faces that something is modelled on.
class Cage {
public:
    /// `faces` number their vertices as `positions` does, which must outlive the cage.
    Cage(Topology faces, std::span<const Vec3> positions);

    [[nodiscard]] const Topology& faces() const { return faces_; }
    [[nodiscard]] const std::vector<Index>& vertices() const { return vertices_; }
    [[nodiscard]] std::span<const Vec3> positions() const { return positions_; }
    [[nodiscard]] const Box& box() const { return box_; }

    [[nodiscard]] Vec3 position(const Blend& tie) const;
    /// The middle, from back to front.
    [[nodiscard]] Blend centre() const;
    [[nodiscard]] Blend at(const SurfacePoint& point) const;
    /// A blend of the vertices around `point`, the nearest counting most.
    [[nodiscard]] Blend near(const Vec3& point) const;

    /// `point`, as `base` plus an offset that turns and grows with this cage as a whole.
    [[nodiscard]] Blend reach(Blend base, const Vec3& point) const;

private:
    Topology faces_;
    std::span<const Vec3> positions_;
    std::vector<Index> vertices_;
    Box box_;
    std::array<std::pair<Index, Index>, 3> spans_;  ///< the vertices that are farthest apart along X, Y and Z
    Mat3 spans_from_offset_;
};

/// A cage that is one strip of quads, as rows of vertices. Rows run the long way, from -X to +X.
class Strip {
public:
    /// Of the two outer rows, the first is the one whose middle lies farther along `first_side`.
    Strip(const Cage& cage, const Vec3& first_side);

    [[nodiscard]] std::size_t row_count() const { return rows_.size(); }
    /// `row` counts rows, and may fall between two; `along` is a share of the middle row's length.
    [[nodiscard]] Blend at(float row, float along) const;
    /// The length of the middle row.
    [[nodiscard]] float length() const { return lengths_.back(); }

private:
    std::vector<std::vector<Index>> rows_;
    std::vector<float> lengths_;
};

}  // namespace toile::bake
