#include "toile/ops/script.h"

#include <fmt/format.h>

#include "toile/core/error.h"

namespace toile {
namespace {

Error in_step(std::size_t index, const std::string& operation, const Error& error) {
    return Error(
        fmt::format("step {}{}: {}", index + 1, operation.empty() ? "" : " (" + operation + ")", error.what()));
}

Sample read_sample(const std::filesystem::path& path) {
    try {
        const Value sample = parse_json(read_file(path));
        return {path.stem().string(), sample.at("title").text(), sample.at("description").text(),
                sample.at("poster_time").number(), read_script(sample.at("script"))};
    } catch (const Error& error) {
        throw error.in(path.string(), error.line());
    }
}

}  // namespace

std::vector<Call> read_script(const Value& steps) {
    if (!steps.is<Value::List>()) {
        throw Error(R"(a script is a list of steps, such as [{"op": "add_body"}])");
    }
    std::vector<Call> calls;
    for (const Value& step : steps.list()) {
        try {
            Value::Record parameters = step.record();
            std::erase_if(parameters, [](const auto& member) { return member.first == "op"; });
            calls.push_back({std::string(operation_named(step.at("op").text()).name), std::move(parameters)});
        } catch (const Error& error) {
            throw in_step(calls.size(), {}, error);
        }
    }
    return calls;
}

Value write_script(std::span<const Call> calls) {
    Value::List steps;
    for (const Call& call : calls) {
        Value::Record step{{"op", call.operation}};
        if (!call.parameters.is_null()) {
            std::ranges::copy(call.parameters.record(), std::back_inserter(step));
        }
        steps.emplace_back(std::move(step));
    }
    return steps;
}

Outcome run_script(const Scene& scene, std::span<const Call> calls, Context& context) {
    Outcome whole{.scene = scene};
    Value::List steps;
    for (const Call& call : calls) {
        try {
            Outcome outcome = perform(whole.scene, call, context);
            context.commit_files();
            whole.scene = std::move(outcome.scene);
            whole.report.append(outcome.report);
            steps.push_back(std::move(outcome.report.data));
            steps.back()["op"] = call.operation;
        } catch (const Error& error) {
            throw in_step(steps.size(), call.operation, error);
        }
    }
    whole.report.data["steps"] = std::move(steps);
    return whole;
}

std::vector<Sample> samples() {
    const std::filesystem::path folder = data_folder() / "samples";
    std::vector<Sample> all;
    std::error_code failure;
    for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
        if (entry.path().extension() == ".json") {
            all.push_back(read_sample(entry.path()));
        }
    }
    if (failure) {
        throw Error("cannot read the samples: " + failure.message(), folder.string());
    }
    std::ranges::sort(all, {}, &Sample::name);
    return all;
}

}  // namespace toile
