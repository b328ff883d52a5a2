#include "learning.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "toile/core/error.h"

namespace toile::cli {
namespace {

/// A word that names no file may name an object of the scene.
void run_on_examples(Session& session, const Arguments& arguments, const std::string& option,
                     const std::string& operation, const Value& own) {
    Value parameters = session.given({"object", "poses", "first-frame", "units", "up"});
    for (const auto& [name, value] : own.record()) {
        parameters[name] = value;
    }
    Value::List files;
    Value::List objects;
    for (const std::string& word : arguments.all(option)) {
        std::error_code missing;
        const bool is_object = !std::filesystem::exists(word, missing) && session.scene.find(word) != nullptr;
        (is_object ? objects : files).emplace_back(word);
    }
    parameters["files"] = std::move(files);
    parameters["objects"] = std::move(objects);
    parameters["times"] = split_at_commas(arguments.all("times"));

    Value earlier = std::exchange(session.report.data, Value::Record{});
    session.run(operation, parameters);
    earlier[option == "learn" ? "learned" : option] = std::move(session.report.data);
    session.report.data = std::move(earlier);
}

}  // namespace

std::vector<OptionInfo> with_learning_options(std::vector<OptionInfo> options) {
    options.insert(
        options.end(),
        {{"learn", "EXAMPLE...", "Fit the weights to posed copies of the mesh: files, folders or objects"},
         {"scans", "EXAMPLE...", "Make pose fixes from posed scans, which may have other vertices"},
         {"poses", "auto|frames|estimate", "Find the examples in the clip, go by their numbers, or estimate"},
         {"times", "T,T,...", "The moment of the clip that each example shows"},
         {"first-frame", "N", "The frame that the first example shows"},
         {"limit", "1-8", "With --learn: the most joints for one vertex"},
         {"add-joints", "N", "With --learn: the most joints to add; a body is then made a character"},
         {"keep-shape", "", "With --learn: leave the vertices where they are at rest"},
         {"reach", "LENGTH", "With --scans: how far from the skin they may lie"}});
    return options;
}

void learn_from_examples(Session& session, const Arguments& arguments) {
    const bool learns = arguments.has("learn");
    const bool blends = arguments.has("scans");
    const auto needs = [&](std::initializer_list<const char*> options, bool met, const char* what) {
        for (const char* option : options) {
            if (arguments.has(option) && !met) {
                throw Error(fmt::format("--{} goes with {}", option, what));
            }
        }
    };
    needs({"poses", "times", "first-frame"}, learns || blends, "--learn or --scans");
    needs({"limit", "add-joints", "keep-shape"}, learns, "--learn");
    needs({"reach"}, blends, "--scans");

    Value of_scans = session.given({"reach"});
    if (learns) {
        Value own = session.given({"limit", "add-joints"});
        own["keep_shape"] = arguments.has("keep-shape");
        run_on_examples(session, arguments, "learn", "learn_skin", own);
        of_scans["object"] = session.report.data.at("learned").at("object");
    }
    if (blends) {
        run_on_examples(session, arguments, "scans", "blend_examples", of_scans);
    }
}

std::string describe_learning(const Value& data) {
    std::string text;
    for (const auto& [step, list] : {std::pair{"learned", "joints"}, {"scans", "regions"}}) {
        if (const Value* done = data.find(step); done != nullptr && !done->at(list).list().empty()) {
            text += fmt::format("added {}:\n", list);
            for (const Value& name : done->at(list).list()) {
                text += fmt::format("  {}\n", name.text());
            }
        }
    }
    return text;
}

}  // namespace toile::cli
