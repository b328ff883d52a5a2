#pragma once

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "support/files.h"
#include "toile/core/files.h"
#include "toile/core/value.h"

namespace toile::testing {

/// Runs one of Blender's scripts, in TOILE_PEERS unless its path is absolute, and returns the record that it prints.
/// Skips the benchmark if it does not run.
inline std::optional<Value> run_blender(benchmark::State& state, std::string_view script, std::string_view arguments) {
    const ScratchFolder folder;
    const std::string printed = (folder.path() / "blender.txt").string();
    const std::string command =
        fmt::format(R"("$TOILE_PEER_PYTHON" "{}" -- {} >'{}')",
                    (std::filesystem::path("$TOILE_PEERS") / script).string(), arguments, printed);
    // NOLINTNEXTLINE(bugprone-command-processor): the peer is another program
    if (std::getenv("TOILE_PEER_PYTHON") == nullptr || std::system(command.c_str()) != 0) {
        state.SkipWithError("Blender did not run: see TOILE_PEERS in docs/building.md");
        return std::nullopt;
    }
    const std::string text = read_file(printed);
    const std::size_t start = text.find('{');
    return parse_json(text.substr(start, text.find('}') + 1 - start));
}

}  // namespace toile::testing
