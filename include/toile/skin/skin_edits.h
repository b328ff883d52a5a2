#pragma once

#include <memory>
#include <string>
#include <vector>

#include "toile/skin/figure.h"

namespace toile {

/// What the user has changed in the skinning of a figure that is made anew, as a body is at each change of shape.
/// It holds for the first surface, and for any figure with the same vertices.
struct SkinEdits {
    SkinMethod method = SkinMethod::psd;
    std::shared_ptr<const Skeleton> skeleton;  ///< the one that `influences` count their joints in
    std::vector<Index> vertices;               ///< those whose weights were changed
    Weights influences;                        ///< one for each of `vertices`
    ChunkedArray<float> dual_mask;
    std::vector<std::shared_ptr<const FixRegion>> fixes;  ///< added, or in the place of the region of that name
    std::vector<std::string> removed_fixes;

    SkinEdits();
    /// Throws Error if `edited` has another skeleton or mesh.
    SkinEdits(const Figure& made, const Figure& edited);

    /// A joint that `made` lacks hands its weight to its nearest ancestor.
    [[nodiscard]] Figure applied_to(Figure made) const;

    static void fields(auto& self, auto&& field) {
        field(self.method, {.name = "method"});
        field(self.skeleton, {.name = "skeleton"});
        field(self.vertices, {.name = "vertices"});
        field(self.influences, {.name = "influences"});
        field(self.dual_mask, {.name = "dual_mask"});
        field(self.fixes, {.name = "fixes"});
        field(self.removed_fixes, {.name = "removed_fixes"});
    }
    void validate() const;

private:
    struct Memo;
    [[nodiscard]] std::shared_ptr<const Weights> weights_over(const Figure& made) const;

    std::shared_ptr<Memo> memo_;
};

}  // namespace toile
