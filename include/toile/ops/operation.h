#pragma once

#include <span>
#include <string>
#include <vector>

#include "toile/ops/context.h"
#include "toile/scene/scene.h"

namespace toile {

/// An operation's name and its parameters; docs/operations.md lists them all.
///
///     Call{"set_body", Value::Record{{"body", id}, {"set", Value::Record{{"waist", "71cm"}}}}}
struct Call {
    std::string operation;
    Value parameters = Value::Record{};
};

/// What an operation has to say.
struct Report {
    Value data = Value::Record{};       ///< in metres, kilograms and seconds; "object" is the id of what was added
    std::vector<std::string> warnings;  ///< a line each, for the user
    std::vector<std::string> notes;     ///< what was inferred, such as a unit

    /// Takes in a later report, whose data wins.
    void append(const Report& later);
};

struct Outcome {
    Scene scene;
    Report report;
};

/// When the results that an edit makes stale are solved again.
enum class Solve { now, later };

/// What an operation works on while it runs.
struct Work {
    Scene scene;
    Context& context;
    Solve solve = Solve::now;
    Report report;
};

struct Operation {
    std::string_view name;
    std::string_view title;  ///< for menus and undo steps
    std::string_view help;
    bool edits = true;  ///< false for queries and exports, which make no undo step
    bool slow = false;  ///< whether a window should run it as a Job
    /// Whether it takes the parameter `keyed`: {time, all}. What it then changes in a property that has keys, or with
    /// `all` in any that takes them, becomes a key at that time.
    bool keys = false;
    std::vector<FieldDescription> (*describe)() = nullptr;
    void (*run)(const Value& parameters, Work& work) = nullptr;
};

[[nodiscard]] std::span<const Operation> operations();

/// Throws Error, with the nearest name, where there is no such operation.
[[nodiscard]] const Operation& operation_named(std::string_view name);

/// Runs one operation. Its files wait in `context` until `commit_files`.
/// If it throws Error or Cancelled, nothing has changed.
[[nodiscard]] Outcome perform(const Scene& scene, const Call& call, Context& context, Solve solve = Solve::now);

/// The text of docs/operations.md.
[[nodiscard]] std::string operations_reference();

}  // namespace toile
