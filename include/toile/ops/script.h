#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "toile/ops/operation.h"

namespace toile {

/// Reads a list of `{"op": NAME, PARAMETER: VALUE...}`. Throws Error, naming the step, at an unknown operation.
[[nodiscard]] std::vector<Call> read_script(const Value& steps);
[[nodiscard]] Value write_script(std::span<const Call> calls);

/// Runs the calls in a row, and commits each one's files. An Error names the step that failed.
[[nodiscard]] Outcome run_script(const Scene& scene, std::span<const Call> calls, Context& context);

/// A script that comes with Toile. The operation "sample" runs it.
struct Sample {
    std::string name;
    std::string title;
    std::string description;
    double poster_time = 0;  ///< a good moment for its picture
    std::vector<Call> script;
};

[[nodiscard]] std::vector<Sample> samples();

}  // namespace toile
