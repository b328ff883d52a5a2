#pragma once

#include "grasp/hand.h"

namespace toile::motion {

/// A way to take part of an object between the thumb and the fingers.
struct Purchase {
    Vec3 across;  ///< unit, from the thumb to the fingers
    Vec3 way_in;  ///< unit, and square to that
    Vec3 front;   ///< where the line of the way in, through the middle of what is held, reaches it
    float width = 0;
    float depth = 0;
    float length = 0;  ///< along the knuckles
    float skew = 0;    ///< 0 where the hand lies square to the object's edges, with its knuckles along the longer ones
};

/// Those around a point of the surface that a hand with such a palm can span.
[[nodiscard]] std::vector<Purchase> purchases_on(const Graspable& object, const TriangleTree& tree, const Vec3& near,
                                                 float palm);

}  // namespace toile::motion
