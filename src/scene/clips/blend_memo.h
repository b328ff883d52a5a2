#pragma once

#include <mutex>

#include "toile/scene/blend.h"

namespace toile {

/// The last blended clip, and what it was made from.
class BlendMemo {
public:
    std::shared_ptr<const Clip> blended(const Scene& scene, const std::shared_ptr<const Blend>& blend, ObjectId figure);

private:
    std::mutex mutex_;
    std::shared_ptr<const Blend> blend_;
    std::vector<std::shared_ptr<const Clip>> examples_;
    std::shared_ptr<const Clip> clip_;
};

}  // namespace toile
