#pragma once

#include "series.h"
#include "target/stance.h"

namespace toile::motion {

/// Where the actor's own heels and balls of the feet are, at the scale of the body that plays them.
/// They tell stillness better than that body's, whose other proportions make its feet drift.
struct Footprints {
    std::array<Vec3, 2> heels;
    std::array<Vec3, 2> balls;
};

/// When one foot is at rest.
struct Contacts {
    std::vector<bool> heel_still;
    std::vector<bool> ball_still;
    std::vector<Run> planted;  ///< the stretches in which it stands on the floor
};

/// The height of the floor that consecutive stances stand, sit or lie on, at each of them.
[[nodiscard]] std::vector<float> find_floor(const Physique& physique, std::span<const Stance> stances,
                                            std::span<const Footprints> prints, double frame_time);

/// For stances whose floor is near Y = 0.
[[nodiscard]] std::array<Contacts, 2> find_contacts(const Physique& physique, std::span<const Stance> stances,
                                                    std::span<const Footprints> prints, double frame_time);

}  // namespace toile::motion
