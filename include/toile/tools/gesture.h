#pragma once

#include <optional>

#include "toile/ops/operation.h"
#include "toile/tools/pointer.h"

namespace toile {

/// An edit that is under way.
struct Proposal {
    Call call;          ///< the whole edit, to be made on the scene as it was when the gesture began
    double amount = 0;  ///< what to tell the user: the new length, or the angle or distance so far
    Quantity quantity = Quantity::length;
};

/// A drag: pointer samples in, one operation out. It keeps what it needs of the scene, and changes nothing itself.
class Gesture {
public:
    Gesture() = default;
    Gesture(const Gesture&) = delete;
    Gesture& operator=(const Gesture&) = delete;
    virtual ~Gesture() = default;

    /// The edit, if the drag were to end at this sample. Every sample is in the view of the first.
    [[nodiscard]] virtual Proposal follow(const Pointer& pointer) = 0;

    /// Holds the drag to the X, Y or Z axis (0 to 2), where it has any. The same axis again lets go.
    virtual void toggle_axis(int /*axis*/) {}
    [[nodiscard]] virtual std::optional<int> axis() const { return std::nullopt; }
};

}  // namespace toile
