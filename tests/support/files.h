#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <string>

#include "toile/core/error.h"

namespace toile::testing {

/// The base of suites named Corpus...: they read other people's files, and are skipped where TOILE_CORPUS is unset.
class CorpusTest : public ::testing::Test {
protected:
    void SetUp() override {
        if (std::getenv("TOILE_CORPUS") == nullptr) {
            GTEST_SKIP() << "TOILE_CORPUS is not set";
        }
    }

    static std::filesystem::path corpus(const std::string& file) {
        return std::filesystem::path(std::getenv("TOILE_CORPUS")) / file;
    }
};

/// An empty folder that goes, with all that is in it, when the test ends.
class ScratchFolder {
public:
    ScratchFolder() {
        std::string pattern = std::filesystem::temp_directory_path() / "toile-test-XXXXXX";
        TOILE_ASSERT(mkdtemp(pattern.data()) != nullptr);
        path_ = pattern;
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

/// The line that the user would see if `action` fails on bad input; empty if it succeeds.
std::string error_of(const auto& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace toile::testing
