#pragma once

#include "toile/core/fields.h"
#include "toile/scene/part.h"

namespace toile {

/// The heap memory that `item` alone owns. Whatever it could share goes into `blocks` instead.
template <class T>
std::size_t owned_bytes(const T& item, MemoryBlocks& blocks);

template <class T>
void count_shared(const T* item, MemoryBlocks& blocks) {
    if (item != nullptr && !blocks.contains(item)) {
        const std::size_t bytes = sizeof(T) + owned_bytes(*item, blocks);
        blocks[item] = bytes;
    }
}

template <class T>
std::size_t owned_bytes(const T& item, MemoryBlocks& blocks) {
    using namespace field_detail;
    std::size_t bytes = 0;
    if constexpr (Tabled<T>) {
        T::fields(item, [&](const auto& member, const FieldInfo& /*info*/) { bytes += owned_bytes(member, blocks); });
    } else if constexpr (is_a<T, std::shared_ptr>) {
        count_shared(item.get(), blocks);
    } else if constexpr (is_a<T, ChunkedArray>) {
        bytes = owned_bytes(item.chunks(), blocks);
    } else if constexpr (std::same_as<T, Blob>) {
        blocks[item.bytes.data()] = item.bytes.size();
    } else if constexpr (is_a<T, std::optional>) {
        bytes = item ? owned_bytes(*item, blocks) : 0;
    } else if constexpr (is_a<T, std::map>) {
        for (const auto& entry : item) {
            bytes += sizeof(entry) + entry.first.size() + owned_bytes(entry.second, blocks);
        }
    } else if constexpr (is_a<T, std::vector> || std::same_as<T, std::string>) {
        bytes = item.size() * sizeof(typename T::value_type);
        if constexpr (!std::is_trivially_destructible_v<typename T::value_type>) {
            for (const auto& element : item) {
                bytes += owned_bytes(element, blocks);
            }
        }
    } else if constexpr (DenseMatrix<T>) {
        bytes = item.size() * sizeof(typename T::Scalar);
    }
    return bytes;
}

}  // namespace toile
