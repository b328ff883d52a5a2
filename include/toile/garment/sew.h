#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "toile/body/body.h"
#include "toile/core/progress.h"
#include "toile/garment/drape.h"

namespace toile {

/// Who is dressed, and how. The body stands in its bind pose.
struct Dressing {
    const SolvedBody& body;
    std::span<const Drape> beneath;  ///< what this body already wears, from the skin outwards
    float spacing = 0.018F;          ///< the usual length of the mesh's edges
    /// Whether the cloth solver finishes the drape. Without it the drape takes a fraction of the time, and may cross.
    bool finish = true;
    Progress progress;
    /// Called now and then, on the calling thread, with the work so far. The seams of that drape may be open.
    std::function<void(const Drape&)> show;
};

struct Dressed {
    Drape drape;
    std::vector<ChunkedArray<Vec3>> beneath;  ///< where the garments beneath lie under this one
    std::vector<std::string> notes;           ///< for the user: what is not as it should be
};

/// The pieces that have a place, meshed and placed about the body, and not sewn. It takes milliseconds.
[[nodiscard]] Drape placed(const Pattern& pattern, const Dressing& dressing);

/// Meshes, places, sews and drapes the pieces that have a place. Throws Error where the pattern is not sound, no piece
/// has a place, or the garment is too small to close; that error says where, and by how much.
[[nodiscard]] Dressed sew(const Pattern& pattern, const Dressing& dressing);

/// The same for a pattern that was edited or regraded: it goes on from `before`, which already lies about this body.
[[nodiscard]] Dressed sew_again(const Pattern& pattern, const Drape& before, const Dressing& dressing);

/// Lets a garment come to rest as it is cut. It may start partly inside the body. One that is too small is noted.
[[nodiscard]] Dressed settle(const Drape& drape, const Dressing& dressing);

/// What must not be in a drape.
struct DrapeFaults {
    std::size_t inside = 0;          ///< vertices inside the body
    std::size_t body_crossings = 0;  ///< pairs of triangles
    std::size_t self_crossings = 0;  ///< within the garment, and with those beneath

    [[nodiscard]] bool any() const { return inside + body_crossings + self_crossings > 0; }
};

[[nodiscard]] DrapeFaults faults_of(const Drape& drape, const Mesh& skin, std::span<const Drape> beneath = {});

}  // namespace toile
