#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace toile {

/// The whole file. Throws Error if it cannot be read, or is longer than `limit` bytes.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t limit = std::size_t{1} << 30U);

/// Bytes that lie flushed beside their target, and take its place only on `commit`.
/// Stage all of a job's outputs first: a failure then leaves every existing file as it was.
class StagedFile {
public:
    /// Throws Error if the bytes cannot be written.
    StagedFile(std::filesystem::path target, std::string_view bytes);
    StagedFile(StagedFile&& other) noexcept;
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    StagedFile& operator=(StagedFile&&) = delete;
    ~StagedFile();

    void commit();

private:
    std::filesystem::path target_;
    std::filesystem::path staged_;
};

/// Replaces a file whole, or throws Error and leaves it as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Where Toile's own data lies: share/toile, beside the folder of the running program. TOILE_DATA overrides it.
[[nodiscard]] std::filesystem::path data_folder();

}  // namespace toile
