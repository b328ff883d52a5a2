#include "sightings.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "levels.h"
#include "toile/skin/crowd.h"

namespace toile::gl {
namespace {

constexpr float shadow_length = 3;

/// From this size on, a face shows brows and lashes, and joints show their fixes.
constexpr float whole_pixels_per_metre = 200;

/// How far a point, in the camera's frame, lies outside the sides of its view.
class ViewSides {
public:
    ViewSides(const Camera& camera, PixelSize size) {
        const Vec2 slopes = std::tan(camera.field_of_view / 2) * Vec2(size.aspect(), 1);
        slopes_ = camera.orthographic ? Vec2::Zero() : slopes;
        widths_ = camera.orthographic ? Vec2(slopes * camera.distance()) : Vec2::Zero();
        cosines_ = (slopes_.array().square() + 1).rsqrt();
    }

    [[nodiscard]] float outside(const Vec3& point) const {
        return (point.head<2>().cwiseAbs() + point.z() * slopes_ - widths_).cwiseProduct(cosines_).maxCoeff();
    }

private:
    Vec2 slopes_;
    Vec2 widths_;
    Vec2 cosines_;
};

int coarsest_level_within(float error) {
    return std::max(static_cast<int>(std::ranges::upper_bound(level_errors, error) - level_errors.begin()) - 1, 0);
}

}  // namespace

std::vector<Sighting> sight_members(const PlacedCrowd& placed, const Camera& camera, const ViewSettings& settings,
                                    PixelSize size) {
    const Crowd& crowd = *placed.crowd;
    const Affine view_from_world = camera.world_from_view().inverse(Eigen::Isometry);
    const ViewSides sides(camera, size);
    const float scale = placed.world_from_model.linear().colwise().norm().maxCoeff();
    const float at_target = scale / metres_per_pixel(camera, size, camera.target);

    std::vector<Sighting> sightings;
    sightings.reserve(crowd.size());
    for (int member = 0; member < crowd.size(); ++member) {
        const MemberMoment moment = member_moment(crowd, member, placed.time);
        const Vec3 centre = placed.world_from_model * moment.root;
        const Vec3 seen = view_from_world * centre;
        const float radius = scale * crowd.loops[member].reach;
        const float gap = sides.outside(seen) - radius;
        if (gap < (settings.shadows ? shadow_length * scale : 0)) {
            const float nearness = camera.orthographic ? 1 : camera.distance() / std::max(-seen.z(), radius);
            sightings.push_back({.member = member,
                                 .moment = {moment.root.x(), moment.root.y(), moment.root.z(), moment.frame},
                                 .bounds = {centre - Vec3::Constant(radius), centre + Vec3::Constant(radius)},
                                 .pixels_per_metre = at_target * nearness,
                                 .depth = -seen.z(),
                                 .in_picture = gap < 0});
        }
    }
    std::ranges::sort(sightings, {},
                      [](const Sighting& one) { return std::tuple(!one.in_picture, one.depth, one.member); });

    const bool draft = settings.quality == Quality::draft;
    const float pixels_off = draft ? 0.9F : 0.4F;
    int wholes_left = draft ? 2 : 10;
    // The shadow map is spent on those who are not much smaller than the largest.
    const float near_size = sightings.empty() ? 0 : 0.25F * std::min(sightings[0].pixels_per_metre, size.height / 2.0F);
    for (Sighting& one : sightings) {
        const bool is_whole = one.in_picture && one.pixels_per_metre > whole_pixels_per_metre && wholes_left-- > 0;
        const float error = (one.in_picture ? pixels_off : 8 * pixels_off) / one.pixels_per_metre;
        one.level = is_whole ? Sighting::whole : coarsest_level_within(error);
        one.near = one.pixels_per_metre >= near_size;
    }
    return sightings;
}

}  // namespace toile::gl
