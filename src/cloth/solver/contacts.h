#pragma once

#include "solver/surfaces.h"
#include "solver/system.h"

namespace toile::draping {

/// Touches as forces within the implicit step: a stiff spring along the normal that only pushes, and Coulomb friction.
///
/// Friction is a spring too, as stiff as makes it give the friction force at the present slip (Li and others 2020).
/// That never overshoots, but is slow to let go. So until the last solve, a contact that slides feels a constant force
/// instead, and sticks if that sends it back. Which contacts push, and how hard they rub, is settled by solving again.
class Contacts {
public:
    /// Takes the touches at the surfaces' ends, and `tugs` that draw tangled cloth free. Each starts with the force
    /// that its like had before.
    void take(const Surfaces& surfaces, std::span<const Touch> touches, std::span<const Touch> tugs, float step);

    /// Brings the forces up to date with a solution. Returns how far the contacts that it took to push are from those
    /// that do, as an energy.
    double feel(const Quads& moves);

    void add_links(bool last_solve, std::vector<Link>& links);

    [[nodiscard]] bool empty() const { return contacts_.empty(); }
    [[nodiscard]] std::size_t pushing() const;

private:
    struct Contact {
        std::array<Index, 4> vertices{};  ///< as a Link's
        Quad weights = Quad::Zero();
        Quad normal = Quad::Zero();
        Quad slide = Quad::Zero();  ///< across the normal since the start of the step, before any move
        Quad slip = Quad::Zero();   ///< the same in the last solution
        std::array<Index, 4> name{};
        float depth = 0;  ///< within its gap, before any move
        float gap = 0;
        float least_stiffness = 0;
        float most_stiffness = 0;
        float stiffness = 0;
        float friction = 0;
        float force = 0;
        bool pushes = false;
        bool let_go = false;  ///< friction is a constant force
    };

    [[nodiscard]] Contact contact_of(const Surfaces& surfaces, const Touch& touch, bool tug, float step) const;
    [[nodiscard]] float force_before(const Contact& contact) const;

    std::vector<Contact> contacts_;
    Lists of_vertices_;  ///< the contacts that push, by the first vertex of their names
    float least_slip_ = 0;
};

/// Where colliders overlap about a vertex, as at an armpit, it has no right place. Excuses such vertices as
/// sunk, and drops their touches. Returns whether there were any.
bool release_pinched(Surfaces& surfaces, std::vector<Touch>& touches);

}  // namespace toile::draping
