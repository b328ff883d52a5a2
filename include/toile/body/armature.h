#pragma once

#include <span>

#include "toile/skin/figure.h"

namespace toile {

/// A direction between two points of the cage, and where it points in the rest pose.
struct Bearing {
    Index from = 0;
    Index to = 0;
    Vec3 at_rest = -Vec3::UnitY();

    static void fields(auto& self, auto&& field) {
        field(self.from, {.name = "from"});
        field(self.to, {.name = "to"});
        field(self.at_rest, {.name = "at_rest"});
    }
};

/// How one joint lies in the cage.
struct JointTie {
    Index centre = 0;
    std::optional<Bearing> aim;    ///< met exactly, by the least turn from the parent
    std::optional<Bearing> side;   ///< settles the roll about the aim, which then does not drift from body to body
    Quat lean = Quat::Identity();  ///< how the cage holds it against its parent, before any bearing
    bool level = false;            ///< the cage holds it as it rests, as a foot on the floor

    static void fields(auto& self, auto&& field) {
        field(self.centre, {.name = "centre"});
        field(self.aim, {.name = "aim"});
        field(self.side, {.name = "side"});
        field(self.lean, {.name = "lean"});
        field(self.level, {.name = "level"});
    }
};

/// A skeleton that is tied to a template's cage, and so follows its shape.
struct Armature {
    Skeleton skeleton;  ///< names, parents, limits and drives; the places come from the cage
    std::vector<JointTie> joints;
    std::vector<Index> sites;

    static void fields(auto& self, auto&& field) {
        field(self.skeleton, {.name = "skeleton"});
        field(self.joints, {.name = "joints"});
        field(self.sites, {.name = "sites"});
    }
};

/// The skeleton and the bind pose of a cage that stands on the floor, as a figure with no surfaces yet.
[[nodiscard]] Figure place_armature(const Armature& armature, std::span<const Vec3> cage);

}  // namespace toile
