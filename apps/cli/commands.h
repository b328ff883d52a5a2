#pragma once

#include <span>

#include "arguments.h"
#include "toile/ops/operation.h"

namespace toile::cli {

struct OptionInfo {
    std::string name;
    std::string value;  ///< what the help calls its value; empty for a flag
    std::string help;
};

struct Command {
    std::string name;
    std::string help;
    std::string inputs;  ///< what the help calls the words that are no options; empty if it takes none
    bool needs_input = false;
    bool lists = false;  ///< only prints, so that it takes no output and of the common options --json and --units
    std::vector<OptionInfo> options;  ///< beside `common_options`
    std::string examples;
    /// Leaves the outputs staged in the context.
    Report (*run)(const Arguments& arguments, Context& context) = nullptr;
    /// The report's data, for people.
    std::string (*describe)(const Value& data, LengthUnit unit) = nullptr;
};

[[nodiscard]] std::span<const Command> commands();
[[nodiscard]] std::span<const OptionInfo> common_options();

}  // namespace toile::cli
