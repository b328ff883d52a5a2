#include "series.h"
#include "target/physique.h"

namespace toile::motion {
namespace {

enum class Region { trunk, arm, leg, foot };

/// A point of the skin in the rest pose, and the part that moves it most.
struct SkinPoint {
    Vec3 at;
    Region region = Region::trunk;
    int side = 0;
};

std::vector<SkinPoint> resting_skin(const Figure& figure, const Physique& physique) {
    const Skeleton& skeleton = *figure.skeleton;
    std::vector<SkinPoint> of_joint(skeleton.joints.size());
    for (int j = 1; j < std::ssize(of_joint); ++j) {
        of_joint[j] = of_joint[std::max(skeleton.joints[j].parent, 0)];
        for (const int side : both_sides) {
            for (const auto& [start, region] : {std::pair(physique.arms[side].upper.index, Region::arm),
                                                std::pair(physique.legs[side].upper.index, Region::leg),
                                                std::pair(physique.legs[side].end.index, Region::foot)}) {
                if (j == start) {
                    of_joint[j] = {Vec3::Zero(), region, side};
                }
            }
        }
    }
    const Surface& skin = figure.surfaces[0];
    const std::vector<Vec3> positions =
        skin_points(skin.mesh.positions.to_vector(), *skin.weights, joint_palette(figure, rest_pose(skeleton)));
    std::vector<SkinPoint> points;
    points.reserve(positions.size());
    for (std::size_t v = 0; v < positions.size(); ++v) {
        const SkinPoint& owner = of_joint[(*skin.weights)[v].joints[0]];
        points.push_back({positions[v], owner.region, owner.side});
    }
    return points;
}

/// The points that lie farthest in each of a few dozen directions.
std::vector<Vec3> outermost(const std::vector<Vec3>& points) {
    std::vector<Vec3> hull;
    for (const float pitch : {-180, -135, -90, -45, -20, 0, 10, 20, 35, 55, 90, 135}) {
        for (const float sideways : {-2.0F, -0.35F, 0.0F, 0.35F, 2.0F}) {
            const Vec3 direction(sideways, -std::cos(radians(pitch)), -std::sin(radians(pitch)));
            const Vec3 point = std::ranges::max(points, {}, [&](const Vec3& p) { return p.dot(direction); });
            if (std::ranges::find(hull, point) == hull.end()) {
                hull.push_back(point);
            }
        }
    }
    return hull;
}

void measure_foot(const std::vector<SkinPoint>& skin, int side, Physique& physique) {
    FootBuild& foot = physique.feet[side];
    Box whole;
    std::vector<Vec3> rear;
    for (const SkinPoint& point : skin) {
        if (point.region == Region::foot && point.side == side) {
            const Vec3 from_ankle = point.at - physique.legs[side].end.at;
            whole.extend(from_ankle);
            if (from_ankle.z() < 0.5F * foot.ball.z()) {
                rear.push_back(from_ankle);
            }
        }
    }
    if (!rear.empty()) {
        foot.heel_hull = outermost(rear);
        foot.heel.z() = whole.min().z() + 0.12F * whole.sizes().z();
        foot.half_width = 0.35F * whole.sizes().x();
        foot.toe_length = std::max(whole.max().z() - foot.ball.z(), 0.01F);
    }
}

/// How far the skin of a limb lies from its bone, near the middle joint.
void measure_radius(const std::vector<SkinPoint>& skin, Region region, int side, LimbBuild& limb) {
    std::vector<float> distances;
    for (const SkinPoint& point : skin) {
        const Vec3 offset = point.at - limb.middle.at;
        if (point.region == region && point.side == side && std::abs(offset.y()) < 0.15F * limb.upper_length) {
            distances.push_back(std::hypot(offset.x(), offset.z()));
        }
    }
    if (!distances.empty()) {
        limb.middle_radius = percentile(distances, 0.6F);
    }
}

void add_slice(Physique& physique, TrunkSlice::Carrier carrier, int index, const Vec3& joint, const Box& box,
               float height) {
    if (!box.isEmpty() && box.sizes().x() > 0.01F && box.sizes().z() > 0.01F) {
        const Vec3 centre(box.center().x(), height, box.center().z());
        physique.trunk.push_back({carrier, index, centre - joint, box.sizes().x() / 2, box.sizes().z() / 2});
    }
}

void slice_trunk(const std::vector<SkinPoint>& skin, Physique& physique) {
    using enum TrunkSlice::Carrier;
    constexpr int count = 12;
    const float bottom = physique.legs[0].middle.at.y();
    const float top = physique.arms[0].upper.at.y() - 0.3F * physique.arms[0].upper_length;
    const float crotch = physique.hips.y() - 0.2F * physique.legs[0].upper_length;
    physique.slice_spacing = (top - bottom) / (count - 1);
    std::array<std::array<Box, 2>, count> halves;
    for (const SkinPoint& point : skin) {
        const long slice = std::lround((point.at.y() - bottom) / physique.slice_spacing);
        if (point.region != Region::arm && slice >= 0 && slice < count) {
            halves[slice][point.at.x() > 0 ? 0 : 1].extend(point.at);
        }
    }
    for (int k = 0; k < count; ++k) {
        const float height = bottom + physique.slice_spacing * static_cast<float>(k);
        const Box whole = halves[k][0].merged(halves[k][1]);
        int index = physique.chest;
        while (index >= 0 && physique.spine[index].joint.at.y() > height) {
            --index;
        }
        if (height < crotch) {
            for (const int side : both_sides) {
                add_slice(physique, thigh, side, physique.legs[side].upper.at, halves[k][side], height);
            }
        } else if (index < 0) {
            add_slice(physique, pelvis, 0, physique.hips, whole, height);
        } else {
            add_slice(physique, vertebra, index, physique.spine[index].joint.at, whole, height);
        }
    }
}

/// Thighs press together near the crotch however a person stands, so only their lower part counts. Cloth between
/// them does not give as flesh does, and reaches higher.
float thigh_spread(const std::vector<SkinPoint>& skin, const Physique& physique) {
    const float give = physique.clothes > 0 ? -physique.clothes / 4 : 0.008F;
    const float from = physique.clothes > 0 ? 0.4F : 0.5F;
    float slope = 0;
    for (const SkinPoint& point : skin) {
        const float below_hip = physique.hips.y() - point.at.y();
        if (point.region == Region::leg && below_hip > from * physique.legs[0].upper_length) {
            slope = std::max(slope, (-outwards(point.side) * point.at.x() - give) / below_hip);
        }
    }
    return std::min(slope, 0.09F) * physique.leg_length();
}

}  // namespace

void measure_flesh(const Figure& figure, Physique& physique) {
    const std::vector<SkinPoint> skin = resting_skin(figure, physique);
    if (physique.legs[0].upper.index < 0) {
        std::vector<Vec3> points(skin.size());
        std::ranges::transform(skin, points.begin(),
                               [&](const SkinPoint& point) -> Vec3 { return point.at - physique.root.at; });
        physique.statue = outermost(points);
        return;
    }
    for (const int side : both_sides) {
        measure_foot(skin, side, physique);
        measure_radius(skin, Region::arm, side, physique.arms[side]);
        measure_radius(skin, Region::leg, side, physique.legs[side]);
    }
    slice_trunk(skin, physique);
    physique.thigh_spread = thigh_spread(skin, physique);
}

}  // namespace toile::motion
