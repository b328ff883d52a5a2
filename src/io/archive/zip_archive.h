#pragma once

#include <zip.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace toile {

using ZipHandle = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// Reads a zip archive in memory. The bytes must outlive it.
class ZipReader {
public:
    /// Throws Error if the bytes are no whole archive.
    explicit ZipReader(std::string_view bytes);

    [[nodiscard]] bool has(const std::string& name) const;
    /// The sum of the sizes that the entries claim.
    [[nodiscard]] double unpacked_size() const;
    /// Throws Error if the entry is missing or fails its checksum.
    [[nodiscard]] std::string read(const std::string& name) const;

private:
    friend class ZipWriter;
    ZipHandle archive_;
};

/// Makes a zip archive in memory, with no dates in it. Whatever is added must last until `finish`.
class ZipWriter {
public:
    ZipWriter();

    void add(const std::string& name, std::string_view bytes);
    /// Takes an entry as it is already compressed.
    void copy(const std::string& name, const ZipReader& from);
    [[nodiscard]] std::string finish();

private:
    zip_uint64_t add_source(const std::string& name, zip_source_t* source);

    std::unique_ptr<zip_source_t, decltype(&zip_source_free)> buffer_;
    ZipHandle archive_;
};

}  // namespace toile
