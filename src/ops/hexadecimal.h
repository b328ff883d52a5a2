#pragma once

#include <charconv>

#include "toile/core/error.h"
#include "toile/core/value.h"

namespace toile {

/// Arrays in parameters are hexadecimal text: exact, and in an undo step a fifth of the size of a list of numbers.
inline std::string hex_of(std::span<const std::byte> bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    text.reserve(2 * bytes.size());
    for (const std::byte byte : bytes) {
        text += digits[std::to_integer<std::size_t>(byte) / 16];
        text += digits[std::to_integer<std::size_t>(byte) % 16];
    }
    return text;
}

inline Blob bytes_of(std::string_view hex) {
    std::string bytes;
    for (; !hex.empty(); hex.remove_prefix(2)) {
        unsigned char byte = 0;
        const std::string_view pair = hex.substr(0, 2);
        if (std::from_chars(pair.data(), pair.data() + pair.size(), byte, 16).ptr - pair.data() != 2) {
            throw Error("an array is not in hexadecimal");
        }
        bytes += static_cast<char>(byte);
    }
    return Blob::of(std::move(bytes));
}

}  // namespace toile
