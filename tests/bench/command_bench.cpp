#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

namespace {

namespace fs = std::filesystem;

/// Times the real program from its start to its end. `peak_MB` is its largest resident size, which Linux never
/// reports as less than that of this process: run these benchmarks alone to read it.
void run_toile(benchmark::State& state, std::vector<std::string> words) {
    const fs::path folder = fs::temp_directory_path() / ("toile-bench-" + std::to_string(getpid()));
    fs::create_directory(folder);
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        arguments[i] = words[i].data();
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);

    for ([[maybe_unused]] auto pass : state) {
        pid_t child = 0;
        int status = 0;
        rusage usage{};
        if (posix_spawn(&child, TOILE_PROGRAM, &actions, nullptr, arguments.data(), environ) != 0 ||
            wait4(child, &status, 0, &usage) != child || status != 0) {
            state.SkipWithError("toile failed");
            break;
        }
        state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
    }
    posix_spawn_file_actions_destroy(&actions);
    fs::remove_all(folder);
}

void command_body(benchmark::State& state) {
    run_toile(state,
              {"toile", "body", "--sex", "male", "--set", "stature=180cm", "--set", "mass=82kg", "--set", "chest=104cm",
               "--set", "waist_navel=92cm", "--set", "hip=101cm", "--set", "inseam=85cm", "-o", "body.toile"});
}

void command_crowd_of_1000(benchmark::State& state) {
    run_toile(state, {"toile", "crowd", "--count", "1000", "--seed", "1", "--json"});
}

void command_crowd_to_files(benchmark::State& state, const char* format) {
    run_toile(state, {"toile", "crowd", "--count", "1000", "--seed", "1", "--format", format, "-o", "bodies/"});
}

BENCHMARK(command_body)->Unit(benchmark::kMillisecond)->UseRealTime()->Iterations(10);
BENCHMARK(command_crowd_of_1000)->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(command_crowd_to_files, obj, "obj")->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(command_crowd_to_files, glb, "glb")->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);
BENCHMARK_CAPTURE(command_crowd_to_files, toile, "toile")->Unit(benchmark::kSecond)->UseRealTime()->Iterations(1);

}  // namespace
