#pragma once

#include "toile/physics/squash.h"
#include "toile/scene/scene.h"

namespace toile {

struct Shell;

/// The rough shape of an object with all that hangs on it for good, at any time.
class LatticeContents {
public:
    LatticeContents(const Scene& scene, ObjectId object);

    /// Those that have a shape.
    [[nodiscard]] std::vector<ObjectId> objects() const;
    /// Of their shapes and their motion.
    [[nodiscard]] Value stamp() const;
    /// Whether their edges are short enough to follow a curve.
    [[nodiscard]] bool can_curve() const;

    [[nodiscard]] physics::Contents at(std::optional<double> time) const;

private:
    const Scene& scene_;
    ObjectId object_;
    std::vector<std::pair<const Object*, std::shared_ptr<const Shell>>> shells_;
};

/// An object's frame without its scale: the one in which a lattice is kept.
[[nodiscard]] Affine lattice_frame(const Scene& scene, ObjectId object, std::optional<double> time);

}  // namespace toile
