#pragma once

#include <span>
#include <string>
#include <vector>

#include "toile/body/body.h"
#include "toile/garment/fit.h"
#include "toile/garment/sew.h"

namespace toile {

struct Regraded {
    Pattern pattern;  ///< as it was given, with its points moved
    /// The same mesh about the new body, and cut to the new pattern. It is ready for `settle` or `sew_again`.
    Drape drape;
    std::vector<std::string> notes;  ///< for the user: what could not be kept
};

/// The pattern that gives the same garment on another body, found from the change in its 3D shape. `drape` is
/// `pattern`, which has one size, sewn on `from` over `beneath`. It takes some tenths of a second.
///
/// Edges keep their names and kinds, and pieces their mirroring. The two sides of a seam differ by as much as they did,
/// or in a gather keep their ratio, and the ease at the chest, waist and hip stays. A piece that is not worn stays as
/// it is. A ready-made garment has an empty pattern: only its mesh is cut anew.
/// Throws Error if the bodies' skins have different vertices, or the drape has a piece that the pattern lacks.
[[nodiscard]] Regraded regrade(const Pattern& pattern, const Drape& drape, const SolvedBody& from, const SolvedBody& to,
                               std::span<const Drape> beneath = {});

/// Sews a regraded pattern from its drape. Cloth then hangs a little otherwise than it was carried, so where an ease
/// has strayed from `eases`, the pattern is corrected and sewn once more.
[[nodiscard]] Dressed sew_regraded(Pattern& pattern, const Drape& carried, std::span<const GirthEase> eases,
                                   Dressing dressing);

}  // namespace toile
