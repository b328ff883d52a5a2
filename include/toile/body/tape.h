#pragma once

#include <vector>

#include "toile/mesh/section.h"

namespace toile {

/// A point of a tape, in the bind pose. In another pose it moves with the weights of `vertex`.
using TapePoint = SectionPoint;

/// What a tape shows, and where it lies.
struct TapeReading {
    double value = 0;
    std::vector<TapePoint> path;  ///< empty for what no tape takes, such as mass
    bool closed = false;

    static void fields(auto& self, auto&& field) {
        field(self.value, {.name = "value"});
        field(self.path, {.name = "path"});
        field(self.closed, {.name = "closed"});
    }
};

enum class TapeKind {
    girth,     ///< taut around the part: level through one point, or in the plane of three
    along,     ///< taut over the surface, through two points or more
    straight,  ///< between two points, as callipers take it
    height,    ///< from one point down to the floor
};

constexpr auto enum_names(TapeKind /*tag*/) {
    return std::array{"girth", "along", "straight", "height"};
}

/// A tape of the user's own. It stays on the same points of the skin whatever the body's shape.
struct Tape {
    TapeKind kind = TapeKind::girth;
    std::vector<SurfacePoint> points;

    static void fields(auto& self, auto&& field) {
        field(self.kind, {.name = "kind", .help = "How the tape lies"});
        field(self.points, {.name = "points", .help = "The points of the skin that it passes through"});
    }
    /// Throws Error if the number of points does not suit the kind.
    void validate() const;
};

/// Throws Error where the points are not on `skin`, or no tape can lie through them.
[[nodiscard]] TapeReading read_tape(const Tape& tape, const Mesh& skin);

}  // namespace toile
