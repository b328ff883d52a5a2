#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <sstream>

namespace {

namespace fs = std::filesystem;

/// The table in docs/architecture.md.
const std::map<std::string, int> rows{{"core", 0},    {"mesh", 1},  {"image", 1}, {"rig", 2},     {"skin", 3},
                                      {"motion", 4},  {"cloth", 3}, {"body", 4},  {"garment", 5}, {"sketch", 5},
                                      {"scene", 6},   {"io", 7},    {"view", 7},  {"ops", 8},     {"tools", 9},
                                      {"physics", 5}, {"sound", 1}};

struct Include {
    fs::path file;
    std::string header;
};

std::vector<Include> includes_under(const fs::path& folder) {
    std::vector<Include> includes;
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(TOILE_SOURCE) / folder)) {
        std::ifstream source(entry.is_regular_file() ? entry.path() : fs::path());
        for (std::string line; std::getline(source, line);) {
            if (line.starts_with("#include ")) {
                const std::size_t start = line.find_first_of("\"<") + 1;
                includes.push_back({entry.path().lexically_relative(TOILE_SOURCE),
                                    line.substr(start, line.find_first_of("\">", start) - start)});
            }
        }
    }
    return includes;
}

std::string part_of(const fs::path& path, std::ptrdiff_t index) {
    return std::next(path.begin(), index)->string();
}

TEST(Layers, AModuleIncludesOnlyFromTheRowsBelowIt) {
    int crossings = 0;
    for (const auto& [folder, depth] : {std::pair{"src", 1}, std::pair{"include/toile", 2}}) {
        for (const auto& [file, header] : includes_under(folder)) {
            const std::string own = part_of(file, depth);
            ASSERT_TRUE(rows.contains(own)) << own << " has no row";
            EXPECT_THAT(header, testing::Not(testing::HasSubstr(".."))) << file;
            if (header.starts_with("toile/") && part_of(header, 1) != own) {
                EXPECT_LT(rows.at(part_of(header, 1)), rows.at(own)) << file << " includes " << header;
                ++crossings;
            }
        }
    }
    EXPECT_GT(crossings, 50);
}

/// Two types of one name share their inline functions and templates at link time, with no word from the linker.
TEST(Layers, NoTwoHeadersDefineATypeOfOneName) {
    std::map<std::pair<std::string, std::string>, fs::path> homes;
    for (const char* folder : {"src", "include"}) {
        for (const auto& entry : fs::recursive_directory_iterator(fs::path(TOILE_SOURCE) / folder)) {
            std::ifstream header(entry.path().extension() == ".h" ? entry.path() : fs::path());
            std::string space;
            for (std::string line; std::getline(header, line);) {
                std::string keyword;
                std::string name;
                std::istringstream(line) >> keyword >> name;
                if (line.starts_with("namespace")) {
                    space = name;
                } else if ((line.starts_with("struct ") || line.starts_with("class ")) && line.ends_with('{')) {
                    const fs::path& home = homes.try_emplace({space, name}, entry.path()).first->second;
                    EXPECT_EQ(home, entry.path()) << name;
                }
            }
        }
    }
    EXPECT_GT(homes.size(), 100U);
}

/// The window drops such brackets, so the sentence must stand without them.
TEST(Layers, TheLibraryNamesFlagsOnlyInBrackets) {
    const std::regex bracket(R"( \(--[a-z][^()]*\))");
    const std::regex flag(R"(^([^"]*"[^"]*")*[^"]*"([^"]*[ (])?--[a-z])");
    int named = 0;
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(TOILE_SOURCE) / "src")) {
        std::ifstream source(entry.is_regular_file() ? entry.path() : fs::path());
        for (std::string line; std::getline(source, line);) {
            if (line.find("--") != std::string::npos && std::regex_search(line, flag)) {
                EXPECT_FALSE(std::regex_search(std::regex_replace(line, bracket, ""), flag)) << entry.path() << line;
                ++named;
            }
        }
    }
    EXPECT_GT(named, 10);
}

TEST(Layers, OnlyTheStudioIncludesQt) {
    for (const char* folder : {"src", "include", "apps/cli", "apps/bake"}) {
        for (const auto& [file, header] : includes_under(folder)) {
            EXPECT_FALSE(header.starts_with("Q")) << file << " includes " << header;
        }
    }
}

TEST(Layers, PublicHeadersKeepHeavyLibrariesOut) {
    for (const auto& [file, header] : includes_under("include")) {
        for (const char* library : {"nlohmann/", "spdlog/", "CGAL/", "GL/", "CLI/"}) {
            EXPECT_FALSE(header.starts_with(library)) << file << " includes " << header;
        }
    }
}

}  // namespace
