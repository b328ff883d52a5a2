#include "printing.h"

#include <fmt/format.h>

#include "toile/body/measurements.h"
#include "toile/ops/operation.h"

namespace toile::cli {
namespace {

/// The user's own tapes are lengths.
std::string amount_of(const std::string& name, const Value& value, LengthUnit unit) {
    const MeasurementInfo* info = find_measurement(name);
    return value.is_null() ? "-" : format_amount(value.number(), info ? info->quantity : Quantity::length, unit);
}

std::string describe_query(const Value& step, LengthUnit unit) {
    const std::string& operation = step.at("op").text();
    if (operation == "measure") {
        return describe_measurements(step, unit);
    }
    if (operation == "info") {
        return describe_objects(step, unit);
    }
    if (operation == "render" || operation == "export") {
        return describe_render(step, unit);
    }
    std::string text;
    for (const auto& [name, value] : step.record()) {
        if (value.is<Value::List>() && !value.list().empty() && value.list().front().is<Value::Record>()) {
            text += name + ":\n";
            for (const Value& item : value.list()) {
                text += fmt::format("  {}\n", to_json(item));
            }
        } else if (name != "op") {
            text += fmt::format("{}: {}\n", name, to_json(value));
        }
    }
    return text;
}

}  // namespace

std::string describe_fit(const Value& data, LengthUnit unit) {
    std::string text;
    for (const auto& [name, fit] : data.at("measurements").record()) {
        text += fmt::format("{:<20}{:>11}{:>11}\n", name, amount_of(name, fit.at("asked"), unit),
                            amount_of(name, fit.at("got"), unit));
    }
    return text.empty() ? text : fmt::format("{:<20}{:>11}{:>11}\n{}", "", "asked", "got", text);
}

std::string describe_measurements(const Value& data, LengthUnit unit) {
    std::string text;
    for (const auto& [name, value] : data.at("measurements").record()) {
        text += fmt::format("{:<20}{:>11}\n", name, amount_of(name, value, unit));
    }
    return text;
}

std::string describe_crowd(const Value& data, LengthUnit /*unit*/) {
    const std::size_t count = data.at("bodies").list().size();
    return fmt::format("made {} {}\n", count, count == 1 ? "body" : "bodies");
}

std::string describe_duration(const Value& data, LengthUnit /*unit*/) {
    return fmt::format("duration {:.2f} s\n", data.at("duration").number());
}

std::string describe_render(const Value& data, LengthUnit /*unit*/) {
    const Value* frames = data.find("frames");
    return frames == nullptr ? ""
                             : fmt::format("drew {} {} at {:.3f} s a frame, on {}\n", frames->number(),
                                           frames->number() == 1 ? "frame" : "frames",
                                           data.at("seconds_per_frame").number(), data.at("renderer").text());
}

std::string describe_objects(const Value& data, LengthUnit unit) {
    const auto line = [](const auto&... cells) { return fmt::format("{:<24} {:<9}{:>9}{:>11}{:>8}", cells...); };
    std::string text = line("name", "kind", "vertices", "triangles", "joints") + "\n";
    for (const Value& object : data.at("objects").list()) {
        text += line(object.at("name").text(), object.at("kind").text(), object.at("vertices").number(),
                     object.at("triangles").number(), object.at("joints").number());
        if (const Value* seconds = object.find("duration")) {
            text += fmt::format("   {:.2f} s{}", seconds->number(), object.at("plays").flag() ? ", plays" : "");
        }
        if (const Value* strokes = object.find("strokes")) {
            text += fmt::format("   {} stroke{}", strokes->number(), strokes->number() == 1 ? "" : "s");
        }
        text += object.at("visible").flag() ? "\n" : "   hidden\n";
    }
    return text + describe_duration(data, unit);
}

std::string describe_script(const Value& data, LengthUnit unit) {
    std::string text;
    int number = 0;
    for (const Value& step : data.at("steps").list()) {
        ++number;
        const Operation& operation = operation_named(step.at("op").text());
        if (const std::string result = operation.edits ? "" : describe_query(step, unit); !result.empty()) {
            text += fmt::format("step {} ({})\n{}\n", number, operation.name, result);
        }
    }
    return text + describe_objects(data, unit);
}

std::string describe_samples(const Value& data, LengthUnit unit) {
    const Value* samples = data.find("samples");
    if (samples == nullptr) {
        return describe_objects(data, unit);
    }
    std::string text;
    for (const Value& sample : samples->list()) {
        text += fmt::format("{:<12}{}\n", sample.at("name").text(), sample.at("description").text());
    }
    return text;
}

std::string describe_names(const Value& data, LengthUnit unit) {
    std::string text = "Measurements (* also takes l_ or r_ before its name):\n";
    for (const Value& known : data.at("measurements").list()) {
        const std::string& name = known.at("name").text();
        text += fmt::format("  {:<18}{:>10} to {:<10} {}\n", name + (known.at("sided").flag() ? " *" : ""),
                            amount_of(name, known.at("minimum"), unit), amount_of(name, known.at("maximum"), unit),
                            known.at("definition").text());
    }
    text += "\nSliders, which rest at 0:\n";
    for (const Value& slider : data.at("sliders").list()) {
        text += fmt::format("  {:<24}{:>4g} to {:<10g} {}\n", slider.at("name").text(), slider.at("minimum").number(),
                            slider.at("maximum").number(), slider.at("label").text());
    }
    return text;
}

}  // namespace toile::cli
