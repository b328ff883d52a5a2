#pragma once

#include "toile/scene/canvas_part.h"

namespace toile {

struct SewnGarment;

/// Throws Error if no canvas can lie on an object of that kind.
void check_host(const Object& host);

/// What can be drawn on of an object: its surfaces as one mesh of triangles, in its bind pose.
struct HostSurface {
    std::vector<Vec3> positions;
    std::vector<Triangle> triangles;
    std::shared_ptr<const SewnGarment> garment;  ///< whose vertices and triangles these are, if it has a pattern
};

/// A vertex of a canvas, as a point of one of its host's triangles.
struct HostTie {
    Triangle corners{};
    Vec3 shares = Vec3::UnitX();

    [[nodiscard]] Vec3 on(std::span<const Vec3> host) const {
        return shares[0] * host[corners[0]] + shares[1] * host[corners[1]] + shares[2] * host[corners[2]];
    }
};

/// How a canvas lies on a host that has other triangles than its own.
struct HostTies {
    /// A place within one of the canvas's facets, and the same place of the pattern on the host.
    struct Probe {
        sketch::Spot spot;
        HostTie tie;
    };

    std::vector<HostTie> vertices;  ///< none while the host has the triangles that the canvas was made from
    std::vector<Probe> probes;

    /// The canvas's vertices. Its facets cut through a new mesh's folds, and are lifted until they clear them.
    [[nodiscard]] std::vector<Vec3> positions_on(std::vector<Vec3> host, const sketch::Facets& rest) const;
};

/// Gives a canvas a garment's surface, with vertices of its own for each piece, and their places on the pattern.
void cut_into_pieces(const HostSurface& surface, CanvasPart& canvas);

[[nodiscard]] HostTies ties_to(const HostSurface& surface, const CanvasPart& canvas);

}  // namespace toile
