#pragma once

#include "toile/body/template.h"

namespace toile {

/// A shape, seen from one side, with the ways to lay a tape on it. In names, "?_" stands for that side.
struct Sitter {
    const Template& model;
    std::span<const Vec3> cage;
    Sex sex;
    char side = 'l';

    [[nodiscard]] SectionPoint pin(std::string_view landmark) const;
    [[nodiscard]] Vec3 at(std::string_view landmark) const { return pin(landmark).position; }
    /// The mean height of a landmark on the left and its twin on the right.
    [[nodiscard]] float level(std::string_view landmark) const;
    /// Along X, away from the middle.
    [[nodiscard]] Vec3 outward() const { return Vec3::UnitX() * (side == 'l' ? 1.0F : -1.0F); }

    [[nodiscard]] const std::vector<Edge>& edges(std::string_view region) const;
    [[nodiscard]] Section cut(std::string_view region, const Plane& plane) const;
    [[nodiscard]] Section cut(std::string_view region, float height) const;
    /// The vertex of a region that lies farthest along `direction`.
    [[nodiscard]] SectionPoint farthest(std::string_view region, const Vec3& direction) const;

    [[nodiscard]] TapeReading girth(std::string_view region, const Plane& plane) const;
    [[nodiscard]] TapeReading girth(std::string_view region, float height) const;

    enum class Extreme { least, greatest };
    /// Of the girths in planes like `first`, moved up to `range` along its normal, the least or the greatest.
    [[nodiscard]] TapeReading girth(Extreme wanted, std::string_view region, const Plane& first, float range) const;

    /// Taut from one point to another, over what lies between them on the `outward` side.
    [[nodiscard]] Section over(std::string_view region, const SectionPoint& start, const SectionPoint& end,
                               const Vec3& outward) const;
};

/// The point of a section that lies farthest along `direction`; `otherwise` if there are none.
[[nodiscard]] SectionPoint farthest(const Section& section, const Vec3& direction, const SectionPoint& otherwise);

/// The extent of a section along a unit `direction`, as callipers take it.
[[nodiscard]] TapeReading extent(const Section& section, const Vec3& direction);

}  // namespace toile
