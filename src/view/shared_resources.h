#pragma once

#include <cstddef>
#include <map>
#include <memory>

namespace toile::gl {

/// What is on the card for each key, for as long as anyone holds it. A key is the address of the data that a resource
/// was made from, which the resource keeps alive.
template <class Key, class Resource>
class SharedResources {
public:
    /// Calls `make` if nothing holds the resource.
    std::shared_ptr<Resource> get(const Key& key, const auto& make) {
        std::shared_ptr<Resource> resource = entries_[key].lock();
        if (!resource) {
            resource = make();
            entries_[key] = resource;
        }
        return resource;
    }

    /// Drops the entries that nothing holds, and returns the bytes of the others.
    std::size_t sweep() {
        std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
        std::size_t bytes = 0;
        for (const auto& entry : entries_) {
            bytes += entry.second.lock()->bytes();
        }
        return bytes;
    }

private:
    std::map<Key, std::weak_ptr<Resource>> entries_;
};

}  // namespace toile::gl
