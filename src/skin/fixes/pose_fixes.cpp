#include "toile/skin/pose_fixes.h"

namespace toile {

std::vector<MorphLayer> fix_layers(const Figure& /*figure*/, const Surface& /*surface*/, const Pose& /*pose*/) {
    return {};
}

}  // namespace toile
