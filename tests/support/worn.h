#pragma once

#include <functional>
#include <string>

#include "support/bodies.h"
#include "toile/cloth/fabrics.h"
#include "toile/cloth/sheet.h"
#include "toile/garment/design.h"
#include "toile/garment/sew.h"

namespace toile::testing {

/// People at about the 5th and the 95th percentile of stature and mass.
inline SolvedBody small_person(Sex sex = Sex::female) {
    const bool male = sex == Sex::male;
    return solve({.sex = sex, .measurements = {{"stature", male ? 1.65 : 1.52}, {"mass", male ? 64 : 51}}});
}

inline SolvedBody large_person(Sex sex = Sex::female) {
    const bool male = sex == Sex::male;
    return solve({.sex = sex, .measurements = {{"stature", male ? 1.87 : 1.74}, {"mass", male ? 120 : 105}}});
}

inline const Mesh& skin_mesh(const SolvedBody& body) {
    return body.figure.surfaces.front().mesh;
}

inline float height_of(const SolvedBody& body, const std::string& girth) {
    return body.readings.at(girth).path.front().position.y();
}

/// An open tube that faces outwards, ring by ring from the top. `place` takes the share of the way down, and an angle
/// from +Z towards +X.
inline Mesh open_tube(Index rings, Index around, const std::function<Vec3(float, float)>& place) {
    Topology topology;
    std::vector<Vec3> positions;
    for (Index v = 0; v < rings * around; ++v) {
        const Index ring = v / around;
        positions.push_back(place(static_cast<float>(ring) / static_cast<float>(rings - 1),
                                  2 * pi * static_cast<float>(v % around) / static_cast<float>(around)));
        if (const Index next = ring * around + (v + 1) % around; ring + 1 < rings) {
            topology.add_face(Triangle{v, v + around, next + around});
            topology.add_face(Triangle{v, next + around, next});
        }
    }
    return {std::make_shared<const Topology>(std::move(topology)), ChunkedArray<Vec3>(positions)};
}

/// The mesh as a garment that is cut to the shape it has.
inline Drape drape_of_mesh(const Mesh& mesh, const Fabric& fabric = stock_fabric("cotton")) {
    const Cloth cloth = make_sheet(mesh, fabric).cloth;
    SewnGarment garment{
        .vertex_count = static_cast<Index>(cloth.positions.size()), .triangles = cloth.triangles, .fabrics = {fabric}};
    for (const ClothTriangle& triangle : cloth.triangles) {
        garment.on_piece.insert(garment.on_piece.end(), triangle.flat.begin(), triangle.flat.end());
    }
    return {std::make_shared<const SewnGarment>(std::move(garment)), ChunkedArray<Vec3>(cloth.positions)};
}

/// A garment of the library, sewn quickly.
inline Drape sewn(const std::string& design, const SolvedBody& body, std::span<const Drape> beneath = {},
                  float spacing = 0.03F) {
    return sew(draft(stock_design(design), body),
               {.body = body, .beneath = beneath, .spacing = spacing, .finish = false})
        .drape;
}

/// A level tube of 48 vertices round, from the waist to the knee: what the body has above each level, with `room` at
/// the waist and with `flare` more at the hem.
inline Mesh tube_skirt(const SolvedBody& body, float room = 0.005F, float flare = 0.06F) {
    const std::vector<Vec3> skin = skin_of(body);
    const float waist = height_of(body, "waist");
    const auto drop = static_cast<float>(0.33 * read(body, "stature"));
    return open_tube(30, 48, [&](float down, float angle) {
        const float y = waist - down * drop;
        const Vec3 out(std::sin(angle), 0, std::cos(angle));
        float reach = 0;
        for (const Vec3& point : skin) {
            const Vec3 level(point.x(), 0, point.z());
            if (point.y() > y - 0.02F && point.y() < waist + 0.01F && std::abs(point.x()) < 0.28F &&
                level.dot(out) > 0.97F * level.norm()) {
                reach = std::max(reach, level.norm());
            }
        }
        return Vec3((reach + room + flare * down) * out + y * Vec3::UnitY());
    });
}

}  // namespace toile::testing
