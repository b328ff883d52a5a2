#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "garment/looks.h"
#include "toile/garment/attach.h"

namespace toile {

/// What a result was made from. All of it is immutable, so its addresses stand for it.
using Sources = std::vector<std::shared_ptr<const void>>;

/// The last result of a function, for any thread.
template <class T>
class Remembered {
public:
    T get(const Sources& sources, const auto& make) {
        const std::scoped_lock lock(mutex_);
        const auto same = [](const std::shared_ptr<const void>& source, const std::weak_ptr<const void>& known) {
            return !known.owner_before(source) && !source.owner_before(known);
        };
        if (!result_ || !std::ranges::equal(sources, sources_, same)) {
            result_ = make();
            sources_.assign(sources.begin(), sources.end());
        }
        return *result_;
    }

private:
    std::mutex mutex_;
    std::vector<std::weak_ptr<const void>> sources_;
    std::optional<T> result_;
};

/// A garment's cached results. Copies of a part share one, so the history holds no others.
class GarmentMemo {
public:
    Remembered<Value> design_stamp;
    Remembered<std::shared_ptr<const Pattern>> pattern;
    Remembered<Attachment> attachment;
    Remembered<std::optional<Drape>> followed;
    Remembered<std::shared_ptr<const GarmentLooks>> looks;
    Remembered<bool> bake_is_fresh;
};

}  // namespace toile
