#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "toile/core/value.h"
#include "toile/garment/pattern.h"

namespace toile {

/// Where a point of an outline lay when a step was made.
struct OutlineMark {
    std::string edge;
    float at = 0;
    Vec2 was = Vec2::Zero();

    static void fields(auto& self, auto&& field) {
        field(self.edge, {.name = "edge"});
        field(self.at, {.name = "at"});
        field(self.was, {.name = "was"});
    }
    bool operator==(const OutlineMark&) const = default;
};

/// One edit of a pattern, which can be done again after the pattern is regraded. The kinds are the structs of edits.h
/// and alterations.h. They name pieces, edges and shares, and hold offsets.
struct PatternStep {
    std::string kind;
    Value parameters;
    /// Of a step that gives points within a piece. They move as these have moved since.
    std::vector<OutlineMark> marks;
    std::shared_ptr<const Texture> texture;  ///< of a step that prints one

    static void fields(auto& self, auto&& field) {
        field(self.kind, {.name = "kind", .required = true});
        field(self.parameters, {.name = "parameters"});
        field(self.marks, {.name = "marks"});
        field(self.texture, {.name = "texture"});
    }
    bool operator==(const PatternStep&) const = default;
};

/// A step for the pattern as it is now. Throws Error at an unknown kind or bad parameters.
[[nodiscard]] PatternStep make_step(const Pattern& pattern, std::string kind, const Value& parameters);

/// Throws Error, and changes nothing, where the step does not apply or would leave the pattern unsound.
void apply_step(Pattern& pattern, const PatternStep& step);

/// The pattern after all the steps. An Error says which step, by its number from 1 and its description.
[[nodiscard]] Pattern after_steps(Pattern pattern, std::span<const PatternStep> steps);

/// Appends the step, or merges it into the last where both move or set the same thing.
void append_step(std::vector<PatternStep>& steps, PatternStep step);

/// For people: "Add dart: front, waist".
[[nodiscard]] std::string describe_step(const PatternStep& step);

}  // namespace toile
