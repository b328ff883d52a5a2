#include "attach/skin_parts.h"

#include <map>
#include <string_view>

#include "toile/core/error.h"

namespace toile {
namespace {

const Surface& skin_of(const Figure& body) {
    if (body.surfaces.empty() || !body.surfaces.front().weights) {
        throw Error("a garment needs a body with a skeleton");
    }
    return body.surfaces.front();
}

std::vector<LimbShares::Part> parts_of_joints(const Skeleton& skeleton) {
    const std::map<std::string_view, LimbShares::Part> starts{{"l_shoulder", LimbShares::l_arm},
                                                              {"r_shoulder", LimbShares::r_arm},
                                                              {"l_hip", LimbShares::l_leg},
                                                              {"r_hip", LimbShares::r_leg}};
    std::vector<LimbShares::Part> parts;
    parts.reserve(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) {
        const auto start = starts.find(joint.name);
        const LimbShares::Part above = joint.parent < 0 ? LimbShares::trunk : parts[joint.parent];
        parts.push_back(start == starts.end() ? above : start->second);
    }
    return parts;
}

}  // namespace

SkinParts::SkinParts(const Figure& body)
    : positions(skin_of(body).mesh.positions.to_vector()),
      triangles(triangulate(*skin_of(body).mesh.topology)),
      normals(normals_about(positions, triangles)),
      rings(positions.size(), triangles),
      tree(positions, triangles),
      limbs(positions.size(), LimbShares::Zero()) {
    const std::vector<LimbShares::Part> parts = parts_of_joints(*body.skeleton);
    const Weights& weights = *skin_of(body).weights;
    for (Index v = 0; v < positions.size(); ++v) {
        for (int i = 0; i < max_influences; ++i) {
            limbs[v][parts[weights[v].joints[i]]] += weights[v].weights[i];
        }
    }

    // The crotch is the lowest edge that joins the two sides of the body.
    const Box box = bounds(positions);
    crotch = box.max().y();
    const auto on_left = [&](Index v) {
        const float lean = limbs[v][LimbShares::l_leg] - limbs[v][LimbShares::r_leg];
        return std::abs(lean) > 0.1F ? lean > 0 : positions[v].x() > box.center().x();
    };
    for (const auto& [a, b, c] : triangles) {
        if (on_left(a) != on_left(b) || on_left(a) != on_left(c)) {
            crotch = std::min(crotch, positions[a].y());
        }
    }
    armpit = crotch + 0.52F * (box.max().y() - crotch);
}

}  // namespace toile
