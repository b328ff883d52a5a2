#pragma once

#include "toile/motion/curve_fit.h"
#include "toile/scene/physics_part.h"

namespace toile {

/// Keys from physics, and how they meet the object's own.
struct HandedKeys {
    FittedKeys fitted;
    bool whole = false;      ///< whether they replace their properties' keys at all times
    bool goes_back = false;  ///< whether the own keys after them stay
    std::vector<Marker> contacts;
};

/// Puts them in the keys of the object of a `physics` object, which keeps what they replace. Names the contacts.
void hand_over(Scene& scene, ObjectId physics, HandedKeys& handed, const std::string& stamp);

}  // namespace toile
