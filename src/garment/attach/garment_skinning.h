#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "attach/lie.h"
#include "toile/skin/pose_fixes.h"

namespace toile {

/// Passes a skin's weights and pose fixes on to a garment. It keeps the last ones, which bodies of any shape share.
class GarmentSkinning {
public:
    void bind(Surface& surface, const GarmentLie& lie, const Surface& skin) const;

private:
    struct PassedFixes {
        FixSet of_skin;
        FixSet of_garment;  ///< empty where they do not reach it
    };

    mutable std::mutex mutex_;
    mutable std::shared_ptr<const Weights> skin_weights_;
    mutable std::shared_ptr<const Weights> weights_;
    mutable std::vector<PassedFixes> fixes_;
};

}  // namespace toile
