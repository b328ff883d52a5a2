#pragma once

#include <string>
#include <vector>

#include "commands.h"
#include "session.h"

namespace toile::cli {

/// `options`, and then those with which `toile skin` learns from examples.
[[nodiscard]] std::vector<OptionInfo> with_learning_options(std::vector<OptionInfo> options);

/// Does what --learn and --scans ask, in that order. Their data goes under "learned" and "scans".
void learn_from_examples(Session& session, const Arguments& arguments);

/// The joints and regions that were added, for people.
[[nodiscard]] std::string describe_learning(const Value& data);

}  // namespace toile::cli
