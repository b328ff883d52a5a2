#include "dressing.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <string>
#include <utility>

#include "session.h"
#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/scene/body_part.h"
#include "toile/scene/garment_part.h"

namespace toile::cli {
namespace {

double seconds_since(std::chrono::steady_clock::time_point began) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

/// An option's value for one of several garments: the one that is given for all, or its own in their order.
std::string share_of(const Arguments& arguments, const char* option, std::size_t place, std::size_t count) {
    const std::vector<std::string> values = arguments.all(option);
    if (values.size() > 1 && values.size() != count) {
        throw Error(fmt::format("give --{} once, or once for each garment", option));
    }
    return values.empty() ? "" : values[values.size() == 1 ? 0 : place];
}

Value changes_for(const Arguments& arguments, std::size_t place, std::size_t count) {
    Value changes = Value::Record{};
    for (const char* option : {"fabric", "colour", "size", "spacing", "layer"}) {
        if (const std::string value = share_of(arguments, option, place, count); !value.empty()) {
            changes[option] = std::string_view(option) == "colour" ? Value(split_at_commas({value})) : Value(value);
        }
    }
    return changes;
}

/// The --option values that are meant for a garment: those that name it before a dot, and those that name none.
Value options_for(const Arguments& arguments, const std::string& garment) {
    Value options = Value::Record{};
    for (const std::string& setting : arguments.all("option")) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos) {
            throw Error(fmt::format("--option takes NAME=VALUE, such as hip_ease=8cm, not '{}'", setting));
        }
        const std::size_t dot = setting.rfind('.', equals);
        if (dot == std::string::npos || lower_case(setting.substr(0, dot)) == lower_case(garment)) {
            options[setting.substr(dot + 1, equals - dot - 1)] = setting.substr(equals + 1);
        }
    }
    return options;
}

void check_options_meant(const Arguments& arguments, const std::vector<std::string>& garments) {
    for (const std::string& setting : arguments.all("option")) {
        const std::size_t dot = setting.rfind('.', setting.find('='));
        const std::string meant = setting.substr(0, dot);
        if (dot == std::string::npos && garments.size() > 1) {
            throw Error(fmt::format("say which garment an option is for, as in --option {}.{}", garments[0], setting));
        }
        if (dot != std::string::npos && std::ranges::count(garments, lower_case(meant), lower_case) == 0) {
            throw_unknown_name("garment", meant, garments);
        }
    }
}

/// The parameters for each of these garments.
Value::List records_for(const Arguments& arguments, const std::vector<std::string>& garments, bool keep_size) {
    check_options_meant(arguments, garments);
    Value::List records;
    for (std::size_t g = 0; g < garments.size(); ++g) {
        Value& record = records.emplace_back(changes_for(arguments, g, garments.size()));
        record["options"] = options_for(arguments, garments[g]);
        if (keep_size || arguments.has("regrade")) {
            record["keep_size"] = keep_size;
        }
    }
    return records;
}

void put_on_new(Session& session, const Arguments& arguments, bool keep_size) {
    const std::vector<std::string> given = arguments.all("garment");
    std::vector<std::string> names(given.size());
    std::ranges::transform(given, names.begin(),
                           [](const auto& one) { return std::filesystem::path(one).stem().string(); });
    Value::List records = records_for(arguments, names, keep_size);
    const Value reading = session.given({"units", "up"});
    for (std::size_t g = 0; g < given.size(); ++g) {
        records[g]["garment"] = given[g];
        for (const auto& [name, value] : reading.record()) {
            records[g][name] = value;
        }
    }
    Value parameters = records.front();
    parameters["more"] = Value::List(records.begin() + 1, records.end());
    parameters["body"] = arguments.has("body") ? Value(arguments.last("body")) : Value();
    session.run("dress", parameters);
}

void change_worn(Session& session, const Arguments& arguments, bool keep_size) {
    std::vector<std::string> names = arguments.all("object");
    for (const Object* garment : names.empty() ? session.scene.all<GarmentPart>() : std::vector<const Object*>()) {
        names.push_back(garment->name);
    }
    if (names.empty()) {
        throw Error(
            fmt::format("name a garment with --garment: a file, {} or shoes", fmt::join(stock_design_names(), ", ")));
    }
    const auto began = std::chrono::steady_clock::now();
    Value::List records = records_for(arguments, names, keep_size);
    for (std::size_t g = 0; g < names.size(); ++g) {
        records[g]["garment"] = names[g];
        records[g]["body"] = arguments.has("body") ? Value(arguments.last("body")) : Value();
        session.run_quietly("set_garment", records[g], Solve::later);
    }
    for (const std::string& name : arguments.has("anew") ? names : std::vector<std::string>()) {
        session.run_quietly("sew_garment", Value::Record{{"garment", name}});
    }
    session.run("fit_report", Value::Record{{"garment", Value::List(names.begin(), names.end())}});
    session.report.data["seconds"] = seconds_since(began);
    for (const std::string& name : names) {
        if (const std::string& failure = session.scene.find(name)->solution<GarmentPart>()->failure; !failure.empty()) {
            throw Error(fmt::format("'{}' cannot be sewn: {}", name, failure));
        }
    }
}

void add_size_run(Session& session, const Arguments& arguments) {
    Value parameters = session.given({"body", "from", "units"});
    parameters["percentiles"] = split_at_commas(arguments.all("percentiles"));
    parameters["sizes"] = split_at_commas(arguments.all("sizes"));
    parameters["keep_size"] = arguments.has("keep-size");
    const Value fit = session.report.data;
    const auto began = std::chrono::steady_clock::now();
    session.run("size_run", parameters);
    Value::List garments = fit.at("garments").list();
    std::ranges::copy(session.report.data.at("garments").list(), std::back_inserter(garments));
    session.report.data = fit;
    session.report.data["garments"] = std::move(garments);
    session.report.data["seconds"] = fit.at("seconds").number() + seconds_since(began);
}

Report dress(const Arguments& arguments, Context& context) {
    if (arguments.has("keep-size") && arguments.has("regrade")) {
        throw Error("give either --keep-size or --regrade");
    }
    if (arguments.has("garment") && arguments.has("object")) {
        throw Error("give either --garment, to put one on, or --object, to change one that is worn");
    }
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    session.check_outputs(arguments.all("report"));
    session.import_all(arguments.inputs);
    if (arguments.inputs.empty()) {
        session.run_quietly("add_body");
    }
    const bool runs_sizes = arguments.has("from") || arguments.has("percentiles") || arguments.has("sizes");
    (arguments.has("garment") ? put_on_new : change_worn)(session, arguments,
                                                          arguments.has("keep-size") && !runs_sizes);
    if (runs_sizes) {
        add_size_run(session, arguments);
    }
    for (const std::string& file : arguments.all("report")) {
        Value parameters = session.given({"units"});
        parameters["file"] = file;
        session.run_quietly("fit_report", parameters);
    }
    session.export_all(arguments.outputs);
    return std::move(session.report);
}

std::string describe_dressing(const Value& data, LengthUnit unit) {
    const auto line = [](const auto&... cells) {
        return fmt::format("{:<24}{:>9}{:>8}{:>12}{:>12}{:>12}{:>11}\n", cells...);
    };
    std::string text = line("garment", "vertices", "strain", "chest ease", "waist ease", "hip ease", "crossings");
    for (const Value& garment : data.at("garments").list()) {
        const auto ease = [&](const char* girth) {
            const Value* length = garment.at("ease").find(girth);
            return length == nullptr ? "" : format_amount(length->number(), Quantity::length, unit);
        };
        text += line(garment.at("name").text(), garment.at("vertices").number(),
                     fmt::format("{:.1f}%", 100 * garment.at("max_strain").number()), ease("chest"), ease("waist"),
                     ease("hip"), garment.at("body_crossings").number() + garment.at("self_crossings").number());
    }
    return text + fmt::format("draped in {:.1f} s\n", data.at("seconds").number());
}

}  // namespace

Command dress_command() {
    return {.name = "dress",
            .help = "Draft or read garments, and sew and drape them on a body; or change those that it wears",
            .inputs = "SCENE",
            .options = {{"garment", "NAME|FILE",
                         "tshirt, shirt, trousers, skirt, dress, jacket, shoes, or formulas, a pattern or a mesh; may "
                         "be repeated"},
                        {"object", "NAME", "Or a garment of the scene to change; all if left out; may be repeated"},
                        {"fabric", "NAME", "A stock fabric or a fabric file: one for all, or one for each garment"},
                        {"colour", "R,G,B", "sRGB from 0 to 1: one for all, or one for each"},
                        {"option", "[GARMENT.]NAME=VALUE", "An option of the design; may be repeated"},
                        {"size", "NAME", "Which of a pattern's sizes is worn"},
                        {"spacing", "LENGTH", "Between the mesh's vertices; 18mm if left out"},
                        {"layer", "N", "Higher layers are worn over lower ones; as suits the garment if left out"},
                        {"keep-size", "", "The garment stays as it is cut when the body changes"},
                        {"regrade", "", "It follows the body again"},
                        {"anew", "", "Sew a garment of the scene again from its flat pieces"},
                        {"body", "NAME", "The body that wears it; the first if left out"},
                        {"percentiles", "5,50,95", "Add a size run: a dressed body at each"},
                        {"from", "FILE", "Or one for each row of a table or size chart"},
                        {"sizes", "NAMES", "Which of its sizes, with commas between"},
                        {"report", "FILE", "Write every garment's girths, ease and strain as CSV"}},
            .examples =
                "  toile dress ana.toile --garment tshirt --garment trousers --garment shoes -o ana.toile\n"
                "  toile dress ana.toile --garment dress --fabric silk --only garment -o dress.obj\n"
                "  toile dress ana.toile --percentiles 5,95 --report fit.csv -o run.png",
            .run = dress,
            .describe = describe_dressing};
}

}  // namespace toile::cli
