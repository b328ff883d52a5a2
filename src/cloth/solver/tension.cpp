#include "toile/cloth/tension.h"

#include "solver/membrane.h"

namespace toile {

std::vector<Vec3> tension_forces(const Cloth& cloth) {
    using namespace draping;
    std::vector<Vec3> forces(cloth.positions.size(), Vec3::Zero());
    for (const ClothTriangle& triangle : cloth.triangles) {
        const auto side = [&](int corner) {
            return quad_of(cloth.positions[triangle.corners[corner]] - cloth.positions[triangle.corners[0]]);
        };
        const Membrane membrane(triangle, cloth.fabrics[triangle.fabric]);
        const Yarns yarns = membrane.yarns(side(1), side(2));
        const MembraneLoad load(membrane, yarns, yarns.strains(), 0, Tangent::exact);
        for (int corner = 0; corner < 3; ++corner) {
            forces[triangle.corners[corner]] -= load.gradient(membrane, corner).head<3>();
        }
    }
    for (const Elastic& elastic : cloth.elastics) {
        const Vec3 along = cloth.positions[elastic.to] - cloth.positions[elastic.from];
        const Vec3 pull = elastic.stiffness * std::max(along.norm() / elastic.length - 1, 0.0F) * along.normalized();
        forces[elastic.from] += pull;
        forces[elastic.to] -= pull;
    }
    return forces;
}

}  // namespace toile
