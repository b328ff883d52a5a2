#include "arguments.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "commands.h"
#include "toile/core/spelling.h"
#include "toile/core/text.h"

namespace toile::cli {
namespace {

constexpr int bad_usage = 2;

constexpr const char* overview = R"(Start with:
  toile body --sex female --set stature=168cm --set waist=74cm -o ana.toile
  toile animate ana.toile --walk 4 -o ana.glb

'toile COMMAND --help' describes a command. Toile reads .toile, .gltf, .glb, .vrm, .obj, .ply, .stl,
.xyz, .bvh, .dxf, .svg and measurement files, and writes .toile, .glb, .gltf, .obj, .ply, .stl, .pc2,
.png, .dxf, .svg, .pdf, .csv, .tsv and .smis.
The exit status is 1 for bad input and 2 for a mistake of usage.)";

std::vector<OptionInfo> options_of(const Command& command) {
    std::vector<OptionInfo> options = command.options;
    std::ranges::copy_if(common_options(), std::back_inserter(options), [&](const OptionInfo& option) {
        return !command.lists || option.name == "json" || option.name == "units";
    });
    return options;
}

void declare(CLI::App& program, const Command& command, Arguments& arguments) {
    CLI::App* parser = program.add_subcommand(command.name, command.help);
    parser->footer(command.examples.empty() ? "" : "Examples:\n" + command.examples);
    parser->allow_extras()->group("Commands");
    if (!command.inputs.empty()) {
        const bool files = command.inputs != "NAME";
        parser
            ->add_option(command.inputs, arguments.inputs,
                         command.inputs == "SCAN" ? "OBJ, PLY, STL, GLB, XYZ, or a scene with a scan"
                         : files                  ? "Files to read, merged into one scene"
                                                  : "Its name")
            ->type_name("");
    }
    if (!command.lists) {
        parser
            ->add_option("-o,--output", arguments.outputs,
                         "A file to write, in the format of its extension; may be repeated")
            ->type_name("FILE")
            ->expected(1)
            ->allow_extra_args(false)
            ->take_all();
    }
    for (const OptionInfo& option : options_of(command)) {
        if (option.value.empty()) {
            parser->add_flag("--" + option.name)->description(option.help);
        } else {
            CLI::Option* added = parser->add_option("--" + option.name)->description(option.help);
            added->type_name(option.value)->take_all()->allow_extra_args(option.value.ends_with("..."));
        }
    }
}

int refuse(const std::string& mistake, const std::string& command = {}) {
    fmt::print(stderr, "toile: {} (see 'toile {}--help')\n", mistake, command.empty() ? "" : command + " ");
    return bad_usage;
}

std::vector<std::string> option_names(const Command& command) {
    std::vector<std::string> names;
    if (!command.lists) {
        names = {"--output", "-o"};
    }
    for (const OptionInfo& option : options_of(command)) {
        names.push_back("--" + option.name);
    }
    return names;
}

/// Empty unless one of the names is a slip of the fingers away, or starts as `typed` does.
std::string suggestion(const std::string& typed, const std::vector<std::string>& names) {
    constexpr std::size_t shortest = 4;
    const std::string lower = lower_case(typed);
    const auto near = std::ranges::find_if(names, [&](const std::string& name) {
        return std::min(lower.size(), name.size()) >= shortest - 1 &&
               (is_misspelling(lower, name) || "-" + lower == name ||
                (lower.size() >= shortest && (name.starts_with(lower) || lower.starts_with(name))));
    });
    return near == names.end() ? "" : fmt::format("; did you mean '{}'?", *near);
}

int refuse_word(const std::string& word, const Command* command) {
    const bool is_option = word.starts_with('-');
    if (command != nullptr && !is_option) {
        return refuse(fmt::format("{} does not take '{}'", command->name, word), command->name);
    }
    const std::string name = word.substr(0, word.find('='));
    std::vector<std::string> names = command ? option_names(*command) : std::vector<std::string>{"--version"};
    names.emplace_back("--help");
    std::vector<std::string> takers;
    for (const Command& known : commands()) {
        if (command == nullptr) {
            names.push_back(known.name);
        }
        if (std::ranges::count(option_names(known), name) > 0) {
            takers.push_back(known.name);
        }
    }
    const std::string within = command ? command->name : "";
    if (!takers.empty()) {
        return refuse(fmt::format("'{}' is an option of {}, {}", name, fmt::join(takers, ", "),
                                  command ? "not of " + within : "and goes after the command"),
                      within);
    }
    return refuse(fmt::format("unknown {} '{}'{}", is_option ? "option" : "command", name, suggestion(name, names)),
                  within);
}

/// The words, with any common options that come before the command moved behind it.
std::vector<const char*> command_first(std::span<const char* const> given) {
    std::vector<const char*> words(given.begin(), given.end());
    for (std::size_t at = 1; at < words.size();) {
        const std::string_view word = words[at];
        if (!word.starts_with("--")) {
            const auto command = words.begin() + static_cast<std::ptrdiff_t>(at);
            std::rotate(words.begin() + 1, command, command + 1);
            break;
        }
        const std::string_view name = word.substr(0, word.find('='));
        const auto option = std::ranges::find(common_options(), name.substr(2), &OptionInfo::name);
        if (option == common_options().end()) {
            break;
        }
        at += option->value.empty() || name != word ? 1 : 2;
    }
    return words;
}

}  // namespace

std::vector<std::string> Arguments::all(std::string_view option) const {
    const auto found = options.find(option);
    return found == options.end() ? std::vector<std::string>() : found->second;
}

std::variant<Arguments, int> parse_arguments(int count, const char* const* words) {
    Arguments arguments;
    CLI::App program("Toile makes virtual humans from measurements, moves them and exports them.", "toile");
    program.set_version_flag("--version", "Toile " TOILE_VERSION);
    program.footer(overview);
    program.require_subcommand(0, 1);
    program.allow_extras();
    program.get_formatter()->label("SUBCOMMAND", "COMMAND");
    for (const Command& command : commands()) {
        declare(program, command, arguments);
    }
    try {
        program.parse(count, command_first({words, static_cast<std::size_t>(count)}).data());
    } catch (const CLI::Success& request) {
        return program.exit(request);
    } catch (const CLI::ParseError& mistake) {
        return refuse(mistake.what());
    }
    if (const auto unknown = program.remaining(); !unknown.empty()) {
        return refuse_word(unknown.front(), nullptr);
    }
    if (program.get_subcommands().empty()) {
        fmt::print(stderr, "{}", program.help());
        return bad_usage;
    }
    const CLI::App& parser = *program.get_subcommands().front();
    const Command& command = *std::ranges::find(commands(), parser.get_name(), &Command::name);
    if (parser.remaining_size() > 0) {
        return refuse_word(parser.remaining().front(), &command);
    }
    if (command.needs_input && arguments.inputs.empty()) {
        return refuse(fmt::format("{} needs {}", command.name, command.inputs), command.name);
    }
    arguments.command = command.name;
    for (const OptionInfo& option : options_of(command)) {
        if (const CLI::Option* given = parser.get_option("--" + option.name); given->count() > 0) {
            arguments.options[option.name] = option.value.empty() ? std::vector<std::string>(1) : given->results();
        }
    }
    return arguments;
}

}  // namespace toile::cli
