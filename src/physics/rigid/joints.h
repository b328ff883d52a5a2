#pragma once

#include "rigid/bodies.h"

namespace toile::physics {

/// What holds the links of a ragdoll together, within their limits and out of each other, and turns them towards their
/// cues. It must outlive the arena.
class Joints {
public:
    /// The lumps, one for each link, have their masses and stand as they start. `ground` never moves.
    Joints(std::span<const Link> links, std::vector<Lump*> lumps, btRigidBody& ground, Arena& arena);

    /// Takes the cues at both ends of the steps to come.
    void aim(const Cue& from, const Cue& to, double seconds);
    /// Sets the couplings for a step that starts `elapsed` seconds after the first of those cues.
    void prepare(double elapsed, double step);
    void let_go();

private:
    struct Hinge {
        std::unique_ptr<Coupling> coupling;
        JointLimits limits;
        double mass = 0;     ///< of the link and all that hangs on it
        double inertia = 0;  ///< of the same, about the joint
        Passage socket;      ///< in the parent's frame
        Passage target;      ///< in the socket's frame; the first link's is its body's, in the world
    };

    /// Stands for a link against the other links.
    struct Capsule {
        btVector3 from;
        btVector3 to;
        double radius = 0;
    };

    struct Pair {
        std::size_t a = 0;
        std::size_t b = 0;
        double clearance = 0;
        std::unique_ptr<Coupling> coupling;
    };

    [[nodiscard]] std::vector<Capsule> capsules() const;
    void hold_root(double elapsed, double step);
    void hold_joint(std::size_t link, double elapsed, double step);
    void keep_apart(double step);

    std::span<const Link> links_;
    std::vector<Lump*> lumps_;
    std::vector<Hinge> hinges_;
    std::vector<Pair> pairs_;
    double strength_ = 0;
};

}  // namespace toile::physics
