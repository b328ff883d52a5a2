#include "fixes.h"

#include <string>

#include "toile/core/error.h"
#include "toile/skin/fix_tools.h"

namespace toile::bake {

std::vector<StockFixes> make_fixes(const Template& model, Sex sex) {
    const std::vector<Vec3>& cage = model.spaces.at(static_cast<std::size_t>(sex)).mean;
    Figure figure = place_armature(model.armature, cage);
    Surface& skin = figure.surfaces.emplace_back(model.skin);
    skin.mesh.positions = ChunkedArray<Vec3>(std::span(cage).first(skin.mesh.positions.size()));
    std::vector<int> joints;
    for (const char* joint : {"shoulder", "elbow", "hip", "knee"}) {
        for (const char* side : {"l_", "r_"}) {
            joints.push_back(figure.skeleton->joint(std::string(side) + joint));
        }
    }
    solve_fixes(figure, joints);
    TOILE_ASSERT(skin.fixes.size() == joints.size());

    std::vector<StockFixes> all;
    for (std::size_t r = 0; r < joints.size(); ++r) {
        StockFixes& stock = all.emplace_back(StockFixes{.region = *skin.fixes[r]});
        for (Index v = 0; v < skin.weights->size(); ++v) {
            if (const float share = share_below(*figure.skeleton, (*skin.weights)[v], joints[r]);
                share > 0.2F && share < 0.8F) {
                stock.ring.push_back(v);
            }
        }
        stock.radius = stock.radius_on(model.armature, cage);
    }
    return all;
}

}  // namespace toile::bake
