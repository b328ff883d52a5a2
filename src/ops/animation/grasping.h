#pragma once

#include "toile/ops/operation.h"
#include "toile/scene/grasp_part.h"

namespace toile {

/// How a figure is to take an object. Places and directions are in the world.
struct Taking {
    ObjectId figure = 0;
    ObjectId object = 0;
    std::optional<HandSide> hand;  ///< else the nearer one that is free
    std::optional<GripKind> kind;
    std::optional<Vec3> at;
    std::optional<Vec3> from;
    double time = 0;  ///< at which the fingers are closed
    double seconds = 1;
    bool carries = true;
};

/// Adds a grasp with its goals and all their keys, and returns it. One that took the same object with the same hand at
/// about that time gives way. Throws Error if the object is out of reach or too large, or the hand is full.
ObjectId add_grasp(Work& work, const Taking& taking);

/// Opens the hand at a time, after it has stood the object on a point of the world if one is given. The later keys of
/// the grasp give way. Throws Error if that point is out of reach.
void let_go(Work& work, ObjectId grasp, double time, const std::optional<Vec3>& onto);

/// Also removes its goals, and the keys by which the object went with the hand.
void remove_grasp(Scene& scene, ObjectId grasp);

}  // namespace toile
