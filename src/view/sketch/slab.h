#pragma once

#include "sketch/paint_order.h"

namespace toile::gl {

/// A plane in the world whose positive side has the eye.
struct Divide {
    Eigen::Vector4d plane = Eigen::Vector4d::Zero();
    double size = 0;  ///< of the coordinates that it comes from

    [[nodiscard]] static Divide of(const Affine& world_from_plane, const Lens& lens);
    /// How far from it a point whose coordinates have that size may be, and still lie in it.
    [[nodiscard]] double slack(double other_size) const { return 4e-6 * (size + other_size); }
};

enum class Lies { apart, behind, within, before, across };

/// Portions that are painted one after another, and where they are as far as they are in view.
struct Slab {
    using Polygon = std::vector<Eigen::Vector4d>;  ///< convex, in the world

    [[nodiscard]] bool is_flat() const { return portions[0].flat; }
    [[nodiscard]] const Coat& coat() const { return *portions[0].coat; }

    /// Never `apart`. What is not flat counts as before a plane that it lies in.
    [[nodiscard]] Lies place_by(const Divide& divide) const;
    /// Where it is in the pixels that it shares with a flat one.
    [[nodiscard]] Lies place_by(const Slab& flat, const Lens& lens) const;
    /// Keeps what is on the positive side of a plane.
    void cut(const Eigen::Vector4d& plane, const Lens& lens);

    std::vector<Portion> portions;
    std::vector<Polygon> polygons;  ///< one if it is flat
    bool is_box = false;            ///< whether they are only the faces of a box around it
    bool holds_eye = false;
    Divide own;
    Area area;
    double near = 0;  ///< metres in front of the eye
    double far = 0;
};

/// In the order of the coats. The reference picture has none.
[[nodiscard]] std::vector<Slab> slabs_of(std::span<const Coat> coats, const Lens& lens);

}  // namespace toile::gl
