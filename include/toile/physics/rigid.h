#pragma once

#include <functional>
#include <limits>

#include "toile/core/progress.h"
#include "toile/physics/solid.h"
#include "toile/rig/skeleton.h"

// Rigid bodies and ragdolls beside things that move as they are told. A Transform here has no scale.

namespace toile::physics {

/// Against what is not simulated, friction and bounce are the products of the two; between two simulated things, they
/// are the geometric means.
struct Feel {
    float friction = 1;
    float bounce = 1;
    float rolling = 0;   ///< the force that resists rolling, as a share of the load
    float drag = 0;      ///< the speed falls as exp(-drag t)
    float strength = 0;  ///< of a ragdoll: 0 is limp, and at 1 it holds the pose of its cue against gravity

    bool operator==(const Feel&) const = default;
};

/// A rigid part of an actor. One with a parent turns about its own origin.
struct Link {
    Solid solid;
    int parent = -1;  ///< an earlier link
    JointLimits limits;
};

/// What the animation asks of an actor at one time.
struct Cue {
    std::vector<Transform> links;    ///< in the world
    std::vector<Transform> sockets;  ///< of a ragdoll: each link's frame, unturned, in its parent's
    Feel feel;
};

/// When and how the simulation takes an actor over.
struct Release {
    double start = 0;
    double end = std::numeric_limits<double>::infinity();
    bool stays = false;  ///< whether it stays where it is at `end`, rather than going back to its cues
    double mass = 1;     ///< shared among the links by their volumes
    Vec3 velocity = Vec3::Zero();
    Vec3 spin = Vec3::Zero();
    bool inherits = true;       ///< whether the speed with which its cues reach `start` is added
    std::optional<Vec3> plane;  ///< the normal of a plane that an actor of one link keeps to
    int holder = -1;            ///< an actor that it passes through until it has once come clear of it
};

struct Actor {
    std::vector<Link> links;
    std::function<Cue(double time)> cue;
    bool still = false;  ///< whether every cue is the same
    /// With none, it follows its cues throughout, and pushes what is in its way.
    std::optional<Release> release;
};

struct Environment {
    Vec3 gravity{0, -9.81F, 0};
    std::optional<float> floor = 0.0F;  ///< its height
    Feel floor_feel;
};

struct Impact {
    double time = 0;  ///< that of a sample
    double jolt = 0;  ///< the change of speed
};

/// What became of an actor between its start and its end: 120 samples a second, and one at each impact.
struct Flight {
    static constexpr int the_floor = -1;

    std::vector<double> times;
    std::vector<std::vector<Transform>> links;
    std::vector<Impact> impacts;
    std::optional<int> starts_inside;  ///< an actor or the floor, out of which it was eased
    bool rests = false;                ///< whether it lies still at its last sample
};

/// One for each actor; empty for those that are not released before `until`.
///
/// Steps are 1/960 s, and are cut shorter while something moves more than an eighth of its thickness in one.
[[nodiscard]] std::vector<Flight> simulate(std::span<const Actor> actors, const Environment& environment, double until,
                                           const Progress& progress = {});

}  // namespace toile::physics
