#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "gltf/read/source.h"

namespace toile::gltf {

/// An accessor's numbers, with sparse values and normalisation applied.
/// Throws Error unless it has `width` of them to an item, all finite and all within its buffer view.
[[nodiscard]] std::vector<float> read_floats(Source& source, int accessor, int width);

/// The same for indices, which must not be stored as floats.
[[nodiscard]] std::vector<std::uint32_t> read_indices(Source& source, int accessor, int width);

/// Regroups floats as vectors, quaternions or matrices.
template <class T>
[[nodiscard]] std::vector<T> grouped(const std::vector<float>& numbers) {
    std::vector<T> items(numbers.size() * sizeof(float) / sizeof(T));
    std::ranges::copy(std::as_bytes(std::span(numbers)), std::as_writable_bytes(std::span(items)).begin());
    return items;
}

template <class T>
[[nodiscard]] std::vector<T> read_items(Source& source, int accessor) {
    constexpr std::size_t item_bytes = sizeof(T);
    return grouped<T>(read_floats(source, accessor, item_bytes / sizeof(float)));
}

}  // namespace toile::gltf
