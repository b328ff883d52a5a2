#include "target/heading.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

#include "toile/rig/sides.h"
#include "toile/skin/deformation.h"
#include "toile/skin/fix_tools.h"

namespace toile::motion {
namespace {

// Each sign is from -1 to 1, and positive if it points ahead.

float toes_sign(const Humanoid& body, const Placements& at, const Vec3& ahead) {
    float sign = 0;
    for (const int side : both_sides) {
        if (body.toes[side] >= 0) {
            sign += ahead.dot(bone(at, body.legs[side].end, body.toes[side]).normalized()) / 2;
        }
    }
    return sign;
}

/// A foot reaches further in front of its ankle than behind it.
float feet_sign(const Figure& figure, const Humanoid& body, const Placements& at, const Vec3& ahead) {
    const std::vector<Deformation> resting = deformations(figure, rest_pose(*figure.skeleton));
    float front = 0;
    float back = 0;
    for (std::size_t s = 0; s < resting.size(); ++s) {
        const Surface& surface = figure.surfaces[s];
        const std::vector<Vec3> points =
            surface.weights ? deformed_positions(surface, resting[s]) : std::vector<Vec3>();
        for (std::size_t v = 0; v < points.size(); ++v) {
            for (const LimbJoints& leg : body.legs) {
                if (share_below(*figure.skeleton, (*surface.weights)[v], leg.end) > 0.5F) {
                    const float along = ahead.dot(points[v] - at[leg.end].position);
                    front = std::max(front, along);
                    back = std::max(back, -along);
                }
            }
        }
    }
    return (front - back) / std::max(front + back, 0.25F * body.leg_length);
}

float names_sign(const Skeleton& skeleton, const Humanoid& body) {
    const auto leftness = [&](const LimbJoints& limb) {
        const auto name = sided_name(skeleton.joints[limb.upper].name);
        return !name ? 0.0F : name->side == BodySide::left ? 1.0F : -1.0F;
    };
    return (leftness(body.legs[0]) - leftness(body.legs[1]) + leftness(body.arms[0]) - leftness(body.arms[1])) / 4;
}

float knees_sign(const Humanoid& body, const Placements& at, const Vec3& ahead) {
    float sign = 0;
    for (const LimbJoints& leg : body.legs) {
        sign +=
            ahead.dot(bone(at, leg.upper, leg.middle).normalized() - bone(at, leg.middle, leg.end).normalized()) / 4;
    }
    return sign;
}

}  // namespace

bool faces_away(const Figure& figure, const Humanoid& body, const Placements& at, const Vec3& ahead) {
    constexpr float clear = 0.25F;  // for knees, a bend of about 30 degrees
    const std::array signs{toes_sign(body, at, ahead), feet_sign(figure, body, at, ahead),
                           names_sign(*figure.skeleton, body), knees_sign(body, at, ahead), ahead.z()};
    const auto* const first = std::ranges::find_if(signs, [](float sign) { return std::abs(sign) > clear; });
    return first != signs.end() && *first < 0;
}

}  // namespace toile::motion
