#include "fixes.h"

#include <array>
#include <span>
#include <string>
#include <utility>

#include "toile/skin/fix_tools.h"

namespace toile::bake {

std::vector<StockFixes> make_fixes(const Template& model, Sex sex) {
    const std::vector<Vec3>& cage = model.spaces.at(static_cast<std::size_t>(sex)).mean;
    Figure figure = place_armature(model.armature, cage);
    Surface& skin = figure.surfaces.emplace_back(model.skin);
    skin.mesh.positions = ChunkedArray<Vec3>(std::span(cage).first(skin.mesh.positions.size()));
    std::vector<StockFixes> all;
    // Each is probed in a deep, everyday bend about X.
    for (const auto& [joint, bend] :
         {std::pair("shoulder", -100.0F), {"elbow", -115.0F}, {"hip", -100.0F}, {"knee", 115.0F}}) {
        for (const std::string side : {"l_", "r_"}) {
            solve_fixes(figure, std::array{figure.skeleton->joint(side + joint)});
            all.push_back(make_stock_fixes(figure, *skin.fixes.at(all.size()), turn(radians(bend), Vec3::UnitX())));
        }
    }
    return all;
}

}  // namespace toile::bake
