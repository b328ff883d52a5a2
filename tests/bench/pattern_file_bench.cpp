#include <benchmark/benchmark.h>

#include <cstdlib>

#include "run_toile.h"
#include "support/files.h"

namespace toile {
namespace {

/// Options end with the name of the output.
void pattern_command(benchmark::State& state, const char* file, std::vector<std::string> options) {
    const char* corpus = std::getenv("TOILE_CORPUS");
    if (corpus == nullptr) {
        state.SkipWithError("TOILE_CORPUS is not set");
        return;
    }
    const testing::ScratchFolder folder;
    options.back() = folder / options.back();
    options.insert(options.begin(), {"pattern", std::filesystem::path(corpus) / "patterns" / file});
    testing::run_toile(state, options);
}

BENCHMARK_CAPTURE(pattern_command, graded_to_dxf, "mirrored.DXF", {"-o", "a.dxf"})
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();
BENCHMARK_CAPTURE(pattern_command, graded_to_a4, "mirrored.DXF", {"--paper", "a4", "-o", "a.pdf"})
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();
BENCHMARK_CAPTURE(pattern_command, cutting_layout, "js_mean_all_specification.json",
                  {"--fabric-width", "1.4", "-o", "a.svg"})
    ->Iterations(3)
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();

}  // namespace
}  // namespace toile
