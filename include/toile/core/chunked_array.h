#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

namespace toile {

/// A large array of plain data that is cheap to copy: copies share their chunks until one is written to.
/// Two chunks with the same address hold the same items, so uploads, undo and autosave compare pointers.
template <class T>
class ChunkedArray {
public:
    static constexpr std::size_t chunk_size = 4096;
    using Chunk = std::shared_ptr<const std::vector<T>>;

    ChunkedArray() = default;
    explicit ChunkedArray(std::span<const T> items) { assign(items); }

    [[nodiscard]] std::size_t size() const {
        return chunks_.empty() ? 0 : (chunks_.size() - 1) * chunk_size + chunks_.back()->size();
    }
    [[nodiscard]] bool empty() const { return chunks_.empty(); }
    const T& operator[](std::size_t index) const { return (*chunks_[index / chunk_size])[index % chunk_size]; }

    /// All but the last hold `chunk_size` items.
    [[nodiscard]] const std::vector<Chunk>& chunks() const { return chunks_; }

    /// Replaces the contents, and keeps each chunk whose items do not change.
    void assign(std::span<const T> items) {
        chunks_.resize((items.size() + chunk_size - 1) / chunk_size);
        for (std::size_t c = 0; c < chunks_.size(); ++c) {
            const auto part = items.subspan(c * chunk_size, std::min(chunk_size, items.size() - c * chunk_size));
            if (!chunks_[c] || !same_bytes(std::as_bytes(std::span(*chunks_[c])), std::as_bytes(part))) {
                chunks_[c] = std::make_shared<const std::vector<T>>(part.begin(), part.end());
            }
        }
    }

    [[nodiscard]] std::vector<T> to_vector() const {
        std::vector<T> items;
        items.reserve(size());
        for (const Chunk& chunk : chunks_) {
            items.insert(items.end(), chunk->begin(), chunk->end());
        }
        return items;
    }

private:
    static bool same_bytes(std::span<const std::byte> a, std::span<const std::byte> b) {
        return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size()) == 0;
    }

    std::vector<Chunk> chunks_;
};

}  // namespace toile
