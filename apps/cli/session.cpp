#include "session.h"

#include <fmt/format.h>

#include <sstream>

#include "toile/core/error.h"
#include "toile/core/fields.h"
#include "toile/core/text.h"
#include "toile/io/measurement_table.h"
#include "toile/ops/formats.h"

namespace toile::cli {

Value Session::given(std::initializer_list<std::string_view> options) const {
    Value parameters = Value::Record{};
    for (const std::string_view option : options) {
        if (arguments_.has(option)) {
            std::string name(option);
            std::ranges::replace(name, '-', '_');
            parameters[name] = arguments_.last(option);
        }
    }
    return parameters;
}

void Session::run(const std::string& operation, const Value& parameters, Solve solve) {
    Outcome outcome = perform(scene, {operation, parameters}, context_, solve);
    scene = std::move(outcome.scene);
    report.append(outcome.report);
}

void Session::run_quietly(const std::string& operation, const Value& parameters, Solve solve) {
    Value data = std::exchange(report.data, Value::Record{});
    run(operation, parameters, solve);
    report.data = std::move(data);
}

void Session::check_outputs(std::span<const std::string> outputs) const {
    std::vector<std::string> sources = arguments_.inputs;
    sources.push_back(arguments_.last("from"));
    sources.push_back(arguments_.last("join"));
    sources.push_back(arguments_.last("skeleton"));
    for (const char* option : {"learn", "garment", "onto", "scans", "landmarks", "front", "side", "back", "turning",
                               "front-mask", "side-mask", "back-mask", "turning-masks", "pen", "canvas"}) {
        std::ranges::copy(arguments_.all(option), std::back_inserter(sources));
    }
    for (const std::string& output : outputs) {
        check_output(output);
        for (const std::string& source : sources) {
            // A scene is saved over itself with nothing lost; a table would lose its other rows and columns.
            std::error_code missing;
            if (!has_extension(output, ".toile") && std::filesystem::equivalent(output, source, missing)) {
                throw Error("this is also an input, and would be overwritten; choose another name", output);
            }
        }
    }
}

void Session::import_one(const std::string& file) {
    Value parameters = given({"units", "up", "body"});
    parameters["file"] = file;
    run_quietly("import", parameters);
}

void Session::import_scenes(std::span<const std::string> files) {
    for (const std::string& file : files) {
        if (!has_extension(file, ".bvh")) {
            import_one(file);
        }
    }
}

void Session::import_motions(std::span<const std::string> files) {
    std::optional<ObjectId> first;
    for (const std::string& file : files) {
        if (has_extension(file, ".bvh")) {
            import_one(file);
            first = first.value_or(scene.objects().back()->id);
        }
    }
    if (first) {
        run_quietly("play", Value::Record{{"motion", *first}});
    }
}

void Session::import_all(std::span<const std::string> files) {
    import_scenes(files);
    import_motions(files);
}

Session Session::apart(Context& other, double share) const {
    other.progress = context_.progress.part(share);
    Session copy(arguments_, other);
    copy.scene = scene;
    return copy;
}

void Session::export_all(std::span<const std::string> files, const Value& time) {
    for (const std::string& file : files) {
        Value parameters = given({"only", "clip", "units", "lift"});
        parameters["time"] = arguments_.has("time") ? Value(arguments_.last("time")) : time;
        parameters["file"] = file;
        run_quietly("export", parameters);
    }
}

void add_settings(const Arguments& arguments, Value& parameters) {
    if (arguments.has("sex")) {
        const auto sex = sex_named(arguments.last("sex"));
        parameters["sex"] = sex ? to_value(*sex) : Value(arguments.last("sex"));
    }
    Value settings = Value::Record{};
    for (const std::string& setting : arguments.all("set")) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw Error(fmt::format("--set takes NAME=VALUE, such as stature=172cm, not '{}'", setting));
        }
        settings[setting.substr(0, equals)] = setting.substr(equals + 1);
    }
    parameters["set"] = std::move(settings);
}

bool has_extension(const std::string& file, std::string_view extension) {
    return lower_case(std::filesystem::path(file).extension().string()) == extension;
}

Value::List split_at_commas(const std::vector<std::string>& values) {
    Value::List parts;
    for (const std::string& value : values) {
        std::istringstream stream(value);
        for (std::string part; std::getline(stream, part, ',');) {
            parts.emplace_back(std::string(trimmed(part)));
        }
    }
    return parts;
}

}  // namespace toile::cli
