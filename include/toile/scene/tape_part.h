#pragma once

#include "toile/body/tape.h"
#include "toile/scene/scene.h"

namespace toile {

/// A tape that the user laid on a body. Its reading has no path on a shape where it cannot lie.
struct TapePart final : Part {
    using Solution = TapeReading;

    ObjectId body = 0;
    Tape tape;

    static void fields(auto& self, auto&& field) {
        field(self.body, {.name = "body", .help = "The id of the body that it lies on", .required = true});
        field(self.tape, {.name = "tape", .help = "Where it lies", .required = true});
    }

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override { return {body}; }
    void renumber(const std::function<ObjectId(ObjectId)>& new_id) { body = new_id(body); }
    void check(const Scene& scene) const override;
    [[nodiscard]] Value solver_inputs() const override;
    [[nodiscard]] std::shared_ptr<const void> solve(const Scene& scene, const Progress& progress) const override;
    void evaluate(const Placement& placement, Frame& frame) const override;
};

/// A tape, built in or the user's, on a body as it stands in `frame`. It has no points if the body is not there.
[[nodiscard]] Polyline tape_line(const Frame& frame, ObjectId body, const TapeReading& reading);

/// Draws built-in tapes on every body in the frame: those that are named, or all if there are no names.
void add_tape_lines(const Scene& scene, std::span<const std::string> names, Frame& frame);

}  // namespace toile
