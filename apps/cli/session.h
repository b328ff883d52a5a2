#pragma once

#include <initializer_list>

#include "arguments.h"
#include "toile/ops/operation.h"

namespace toile::cli {

/// The scene that one command works on, and all that its operations report.
class Session {
public:
    Scene scene;
    Report report;

    Session(const Arguments& arguments, Context& context) : arguments_(arguments), context_(context) {}

    /// Those of these options that were given, as the parameters of the same names.
    [[nodiscard]] Value given(std::initializer_list<std::string_view> options) const;

    /// Its data is what --json prints.
    void run(const std::string& operation, const Value& parameters = {}, Solve solve = Solve::now);
    /// Only its warnings and notes are passed on.
    void run_quietly(const std::string& operation, const Value& parameters = {}, Solve solve = Solve::now);

    /// Throws Error, before any work, if one of the outputs could not be written or would replace a source.
    void check_outputs(std::span<const std::string> outputs) const;

    /// Motions come after the rest, so that they find a body whatever the order on the command line.
    void import_all(std::span<const std::string> files);
    void import_scenes(std::span<const std::string> files);
    void import_motions(std::span<const std::string> files);

    /// A copy whose operations fill the next `share` of the progress bar. It writes no file, and `other` must outlive
    /// it.
    [[nodiscard]] Session apart(Context& other, double share) const;

    /// `time` is that of stills where --time gives none.
    void export_all(std::span<const std::string> files, const Value& time = {});

private:
    void import_one(const std::string& file);

    const Arguments& arguments_;
    Context& context_;
};

/// Adds --set and --sex to the parameters of an operation on bodies.
void add_settings(const Arguments& arguments, Value& parameters);

[[nodiscard]] bool has_extension(const std::string& file, std::string_view extension);

/// Every comma-separated part of every value.
[[nodiscard]] Value::List split_at_commas(const std::vector<std::string>& values);

}  // namespace toile::cli
