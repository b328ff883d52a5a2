#pragma once

#include "toile/physics/ragdoll.h"
#include "toile/scene/physics_part.h"

namespace toile {

/// An object that takes part in physics.
struct Participant {
    ObjectId physics = 0;  ///< the object that holds its settings; 0 for scenery
    PhysicsSettings settings;
    std::vector<ObjectId> members;  ///< itself, and for a body all that is fixed to it
    /// What a simulated object carries, or lets go, is dealt with in a later round than that object.
    int round = 0;

    [[nodiscard]] ObjectId id() const { return members.front(); }
};

/// In the scene's order.
[[nodiscard]] std::vector<Participant> participants_in(const Scene& scene);

/// The normal of a planar body's plane at its start.
[[nodiscard]] std::optional<Vec3> plane_of(const Scene& scene, const Participant& participant);

/// Whether a clip or an action moves it.
[[nodiscard]] bool is_played(const Scene& scene, ObjectId id);

/// Whether it goes back to its own animation at its end, rather than staying where physics has left it.
[[nodiscard]] bool goes_back(const Scene& scene, const Participant& participant);

/// A figure's links, and the poses that its animation asks of them. The scene must outlive it.
class Puppet {
public:
    Puppet(const Scene& scene, const Participant& participant);

    [[nodiscard]] const physics::Ragdoll& ragdoll() const { return ragdoll_; }
    /// While it is simulated, the joints that have no link keep their first pose, or follow as far as it is strong.
    [[nodiscard]] Pose pose(double time) const;

private:
    const Scene& scene_;
    Participant participant_;
    Pose first_;
    physics::Ragdoll ragdoll_;
};

/// The participants of one round as the simulation needs them. The scene must outlive it.
struct Troupe {
    std::vector<Participant> participants;
    std::vector<physics::Actor> actors;
    std::vector<std::shared_ptr<const Puppet>> puppets;  ///< null for what is rigid

    /// Those of earlier rounds follow their keys, and those of later ones are left out.
    Troupe(const Scene& scene, std::span<const Participant> all, int round, const Progress& progress);
};

}  // namespace toile
