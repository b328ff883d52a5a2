#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

namespace toile {

/// What was made from things that never change, kept for as long as those live. Any thread may use it.
/// A result must not own its source.
template <class Source, class Result>
class WeakCache {
public:
    /// Two threads may both call `make`, and then both get the first result.
    Result get(const std::shared_ptr<const Source>& source, const auto& make) {
        std::unique_lock lock(mutex_);
        if (const auto found = entries_.find(source.get()); found != entries_.end() && !found->second.is_dead()) {
            return found->second.result;
        }
        lock.unlock();
        Result made = make();
        lock.lock();
        if (++added_ > entries_.size() / 16) {
            std::erase_if(entries_, [](const auto& entry) { return entry.second.is_dead(); });
            added_ = 0;
        }
        Entry& entry = entries_[source.get()];
        if (entry.is_dead()) {
            entry = {source, std::move(made)};
        }
        return entry.result;
    }

private:
    struct Entry {
        std::weak_ptr<const Source> source;
        Result result{};

        [[nodiscard]] bool is_dead() const { return source.expired(); }
    };

    std::mutex mutex_;
    std::unordered_map<const Source*, Entry> entries_;
    std::size_t added_ = 0;  ///< since the dead were last removed
};

}  // namespace toile
