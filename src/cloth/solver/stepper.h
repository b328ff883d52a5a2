#pragma once

#include "solver/contacts.h"
#include "solver/creases.h"
#include "solver/forces.h"
#include "solver/seams.h"
#include "solver/tangles.h"

namespace toile::draping {

/// Why a step was not taken.
struct Setback {
    const char* cause = "";
    Index vertex = 0;
};

/// Takes single steps of implicit Euler.
class Stepper {
public:
    /// The layout and the world must outlive this.
    Stepper(const Layout& layout, const ClothWorld& world, const ClothState& start);

    /// The longest step that suits the cloth as it moves now.
    [[nodiscard]] double fitting_step() const;

    /// Goes from `time` to `length` later, or leaves the cloth as it was. Unless it must `insist`, it also turns back
    /// where a shorter step would be clearly better.
    [[nodiscard]] std::optional<Setback> step(double time, double length, bool insist, const Progress& progress);

    /// Puts back what `surfaces.from` and `velocities` were.
    void go_back(Spots spots, Quads earlier_velocities);

    Surfaces surfaces;
    Quads velocities;
    std::vector<Grip> grips;
    ClothTally tally;
    bool disturbed = true;  ///< its speed does not tell what is coming, so the next step is short

private:
    /// Improves the surfaces' ends by one iteration of Newton's method.
    [[nodiscard]] Surprise iterate(const Stride& stride, bool first);
    [[nodiscard]] std::optional<Setback> solve(const Stride& stride, bool insist, const Progress& progress);
    void take_equations(const Stride& stride, bool first);
    /// Solves for the moves, several times over.
    void settle_contacts(const Stride& stride);
    [[nodiscard]] double tolerance(const Stride& stride) const;

    const Layout& layout_;
    Forces forces_;
    Equations equations_;
    System system_;
    std::vector<SeamHinge> seam_hinges_;
    std::vector<CreaseHinge> creases_;
    Contacts contacts_;
    Tangles tangles_;
    std::vector<Link> links_;
    Spots taken_at_;  ///< the positions that the equations are for
    Quads moves_;
    Quads last_moves_;            ///< the first iteration's in the step before, from which the next starts
    std::vector<float> falling_;  ///< 1 for a vertex that fell freely in the step before, else 0
    std::size_t fewest_tugs_ = SIZE_MAX;
    int patience_ = 0;  ///< steps
    float top_speed_ = 0;
    double fastest_driver_ = 0;
    bool afresh_ = true;
    bool may_be_tangled_ = true;
};

}  // namespace toile::draping
