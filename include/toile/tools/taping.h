#pragma once

#include <memory>
#include <string>

#include "toile/body/tape.h"
#include "toile/tools/gesture.h"
#include "toile/tools/pick.h"

namespace toile {

/// One of the catalogue's tapes, as it is drawn.
struct ShownTape {
    ObjectId body = 0;
    std::string name;
    double value = 0;
    Polyline line;
};

/// A tape that the pointer is on.
struct TapeGrip {
    ShownTape tape;
    Vec2 outwards;  ///< the direction in the picture, a unit vector, in which a drag makes the measurement larger
    double gain;    ///< how much larger, for each pixel
};

/// Takes hold of a tape from wherever the pointer is, as by its label. It must have points.
[[nodiscard]] TapeGrip grip_tape(const ShownTape& tape, const Pointer& pointer);

/// The nearest of `tapes` that is within reach and not hidden by a surface.
[[nodiscard]] std::optional<TapeGrip> pick_tape(std::span<const ShownTape> tapes, const Frame& frame,
                                                const Pointer& pointer);

/// Changes a measurement so that the edge of a girth, or the end of a length, follows the pointer, as far as adults
/// go. A length snaps to `step` metres, and an angle to degrees.
[[nodiscard]] std::unique_ptr<Gesture> drag_tape_gesture(TapeGrip grip, double step, const Pointer& start);

/// The clicks that lay a tape of the user's own.
class TapeLaying {
public:
    /// `clicks` is how many finish the tape; with 0 it takes any number from two up.
    TapeLaying(TapeKind kind, std::size_t clicks) : tape_{.kind = kind}, clicks_(clicks) {}

    /// A click on another body starts again there.
    void add(const SurfaceHit& hit);
    void remove_last();

    [[nodiscard]] ObjectId body() const { return body_; }
    [[nodiscard]] const Tape& tape() const { return tape_; }
    [[nodiscard]] bool can_finish() const { return tape_.points.size() >= (clicks_ == 0 ? 2 : clicks_); }
    [[nodiscard]] bool finished() const { return clicks_ != 0 && can_finish(); }

    /// What the tape would show; nothing while it has too few points, or cannot lie through them.
    [[nodiscard]] std::optional<TapeReading> reading(const Scene& scene) const;
    [[nodiscard]] Call call() const;

private:
    ObjectId body_ = 0;
    Tape tape_;
    std::size_t clicks_;
};

}  // namespace toile
