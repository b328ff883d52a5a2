#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace toile::cli {

/// A command line, taken apart. Values stay text: the operations read them, units and all.
struct Arguments {
    std::string command;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    /// Each option that was given, by its name without dashes, with its values in order. A flag has one empty value.
    std::map<std::string, std::vector<std::string>, std::less<>> options;

    [[nodiscard]] bool has(std::string_view option) const { return options.contains(option); }
    /// Empty where the option was not given.
    [[nodiscard]] std::vector<std::string> all(std::string_view option) const;
    [[nodiscard]] std::string last(std::string_view option) const { return has(option) ? all(option).back() : ""; }
};

/// The arguments, or the status to exit with once help or a mistake of usage has been printed.
[[nodiscard]] std::variant<Arguments, int> parse_arguments(int count, const char* const* words);

}  // namespace toile::cli
