#pragma once

#include "toile/scene/scene.h"

namespace toile {

/// What a bake made of one body or ragdoll.
struct BakedFlight {
    ObjectId object = 0;
    std::vector<double> times;  ///< of the simulation's samples
    std::vector<Vec3> path;     ///< of its middle or its hips at those times, in the world
    std::vector<Marker> contacts;
    std::size_t samples = 0;  ///< as FittedKeys counts them
    std::size_t keys = 0;
    double max_error = 0;
    bool rests = false;
};

struct BakedPhysics {
    Scene scene;
    double duration = 0;
    std::vector<BakedFlight> flights;
    std::vector<std::string> warnings;
};

struct PhysicsBaking {
    double tolerance = 0.005;
    std::optional<double> seconds;  ///< the scene's duration if there is none
};

/// Simulates from the objects' own keys, whatever was baked before, and keys the result. The figures must be solved.
/// Throws Error where there is nothing to simulate.
[[nodiscard]] BakedPhysics bake_physics(const Scene& scene, const PhysicsBaking& baking, Progress progress = {});

/// Gives one object, or with 0 all, the keys that they had before they were baked. Later edits are kept where they lie
/// outside the bake or move its first moment. Returns the names of the objects that lost other edits.
std::vector<std::string> restore_own_keys(Scene& scene, ObjectId id = 0);

/// A hash of all that a bake reads.
[[nodiscard]] std::string physics_stamp(const Scene& scene);

/// Whether some body or ragdoll has no bake, or one that was made from other settings, keys or shapes.
[[nodiscard]] bool needs_physics_bake(const Scene& scene);

/// Whether all that would collide of an object and its members is drawn on flat canvases.
[[nodiscard]] bool is_flat_sketch(const Scene& scene, ObjectId id);

/// Where an object's throw starts: the middle of what collides, or a ragdoll's hips; and the plane that it keeps to.
struct ThrowOrigin {
    Vec3 place = Vec3::Zero();
    std::optional<Vec3> normal;
};

/// An object with no physics is taken for a body.
[[nodiscard]] ThrowOrigin throw_origin(const Scene& scene, ObjectId id);

}  // namespace toile
