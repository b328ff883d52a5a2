#include "toile/body/stock_fixes.h"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "toile/skin/fix_tools.h"

namespace toile {
namespace {

float ring_radius(const StockFixes& stock, const Surface& skin, const Vec3& centre) {
    float sum = 0;
    for (const Index vertex : stock.ring) {
        sum += (skin.mesh.positions[vertex] - centre).norm();
    }
    return sum / static_cast<float>(stock.ring.size());
}

/// The scale at which the probe gives back the volume that linear blending loses. Volumes are those of cones from the
/// joint's centre, which no rigid turn about it changes, so the patch stands for the whole skin.
float volume_scale(const StockFixes& stock, const Figure& figure, int joint, const Vec3& centre) {
    Pose pose = figure.bind_pose;
    pose[joint].rotation = stock.region.fixes.turns()[stock.probe] * pose[joint].rotation;
    drive_joints(*figure.skeleton, pose);
    const std::vector<Affine> palette = joint_palette(figure, pose);
    const Surface& skin = figure.surfaces.front();
    const Morph& shape = (*stock.region.fixes.shapes())[stock.probe];

    std::vector<std::array<Vec3, 3>> places;  // bound, blended and fixed
    places.reserve(stock.patch.size());
    std::size_t next = 0;
    for (const Index vertex : stock.patch) {
        const Vec3& bound = skin.mesh.positions[vertex];
        const bool moved = next < shape.vertices.size() && shape.vertices[next] == vertex;
        const Vec3 fixed = moved ? Vec3(bound + shape.offsets[next++]) : bound;
        const Influences& held = (*skin.weights)[vertex];
        places.push_back(
            {bound - centre, skin_point(bound, held, palette) - centre, skin_point(fixed, held, palette) - centre});
    }
    std::array<float, 3> volumes{};
    for (std::size_t c = 0; c < stock.corners.size(); c += 3) {
        for (std::size_t k = 0; k < volumes.size(); ++k) {
            const auto corner = [&](std::size_t i) -> const Vec3& { return places[stock.corners[c + i]][k]; };
            volumes[k] += corner(0).dot(corner(1).cross(corner(2)));
        }
    }
    const auto [bound, blended, fixed] = volumes;
    return fixed > blended ? (bound - blended) / (fixed - blended) : 1;
}

}  // namespace

StockFixes make_stock_fixes(const Figure& figure, const FixRegion& region, const Quat& rotation) {
    const Surface& skin = figure.surfaces.front();
    const int joint = figure.skeleton->joint(region.joints.front());
    const std::vector<Quat>& turns = region.fixes.turns();
    const auto nearest = std::ranges::min_element(turns, {}, [&](const Quat& turned) {
        return rotation.angularDistance(turned * figure.bind_pose[joint].rotation);
    });
    StockFixes stock{.region = region, .probe = static_cast<int>(nearest - turns.begin())};

    std::vector<bool> bends;
    for (Index v = 0; v < skin.weights->size(); ++v) {
        const float share = share_below(*figure.skeleton, (*skin.weights)[v], joint);
        bends.push_back(share > 1e-4F && share < 1 - 1e-4F);
        if (share > 0.2F && share < 0.8F) {
            stock.ring.push_back(v);
        }
    }
    stock.radius = ring_radius(stock, skin, joint_frames(*figure.skeleton, figure.bind_pose)[joint].translation());
    for (const Index vertex : (*region.fixes.shapes())[stock.probe].vertices) {
        bends[vertex] = true;
    }
    for (const Triangle& triangle : triangulate(*skin.mesh.topology)) {
        if (std::ranges::any_of(triangle, [&](Index vertex) { return bends[vertex]; })) {
            stock.corners.insert(stock.corners.end(), triangle.begin(), triangle.end());
        }
    }
    stock.patch = stock.corners;
    std::ranges::sort(stock.patch);
    stock.patch.erase(std::ranges::unique(stock.patch).begin(), stock.patch.end());
    for (Index& corner : stock.corners) {
        corner = static_cast<Index>(std::ranges::lower_bound(stock.patch, corner) - stock.patch.begin());
    }
    return stock;
}

void add_stock_fixes(Figure& figure, std::span<const StockFixes> stocks) {
    const std::vector<Affine> frames = joint_frames(*figure.skeleton, figure.bind_pose);
    for (const StockFixes& stock : stocks) {
        if (const auto joint = figure.skeleton->find_joint(stock.region.joints.front())) {
            const Vec3 centre = frames[*joint].translation();
            // A fix also keeps the joint's form, which goes by its girth: volume may not lead too far from that.
            const float girth = ring_radius(stock, figure.surfaces.front(), centre) / stock.radius;
            auto region = std::make_shared<FixRegion>(stock.region);
            region->scale = std::clamp(volume_scale(stock, figure, *joint, centre), 0.7F * girth, 1.25F * girth);
            figure.surfaces.front().fixes.push_back(std::move(region));
        }
    }
}

}  // namespace toile
