#pragma once

#include <functional>
#include <vector>

#include "toile/core/progress.h"
#include "toile/mesh/lattice.h"

// Dynamic free-form deformation (Faloutsos, van de Panne and Terzopoulos 1997). The lattice moves in a few modes, each
// of which keeps volume: squash and stretch along any axis, a bulge near the ground, and a lean that bends.

namespace toile::physics {

/// The thing within a lattice at one moment, as it would be without it.
struct Contents {
    Affine world_from_frame = Affine::Identity();  ///< with no scale; the rest is in this frame
    std::vector<Vec3> points;                      ///< enough to tell how far it reaches each way
    Vec3 centre = Vec3::Zero();                    ///< of its mass
    float exaggeration = 1;
    float stretch = 1;  ///< how much speed draws it out
};

struct SquashSettings {
    double rate = 120;  ///< samples a second
    double mass = 1;
    double stiffness = 400;
    double damping = 0.35;  ///< 1 is critical
    /// Whether it may bulge and bend. A mesh with long edges could not follow that, and would lose volume.
    bool curves = true;
};

/// A lattice at one moment, in the frame of its contents. A point is first curved, and then moved by `straight`.
struct Squash {
    static constexpr bool packed = true;

    Vec3 low = Vec3::Zero();  ///< the corners of the contents' box
    Vec3 high = Vec3::Zero();
    Mat3 linear = Mat3::Identity();
    Vec3 shift = Vec3::Zero();
    Vec3 up = Vec3::UnitY();  ///< away from the ground
    float bottom = 0;         ///< of the contents, along `up`
    float height = 1;
    Vec3 bend = Vec3::Zero();
    float bulge = 0;
    Vec3 flat = Vec3::Zero();  ///< the normal of flat contents, which keep their plane and their area; or zero

    [[nodiscard]] Affine straight() const;
    [[nodiscard]] bool is_curved() const;
    /// Around the box, with the bulge and the bend alone.
    [[nodiscard]] Lattice curving() const;
    /// About how far anything has moved, as a share of the box.
    [[nodiscard]] float amount() const;
    [[nodiscard]] bool is_finite() const;
};

/// A share of the way from one to the other, with the same volume.
[[nodiscard]] Squash mixed(const Squash& from, const Squash& to, float share);

/// The lattice at each of `count` even times. `contents` may be asked for one of those more than once.
///
/// A stop or a blow squashes it, and it stays against what it met; braking leans it; falling does neither. What it met
/// is inferred from the motion alone. Jumps, as of stepped keys, are ignored.
[[nodiscard]] std::vector<Squash> squash_and_stretch(std::size_t count,
                                                     const std::function<Contents(std::size_t)>& contents,
                                                     const SquashSettings& settings, Progress progress = {});

}  // namespace toile::physics
