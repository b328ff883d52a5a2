#include "toile/motion/up_axis.h"

#include "series.h"
#include "source/reference_pose.h"
#include "toile/core/error.h"

namespace toile {
namespace {

using namespace motion;

/// How well one axis does as the vertical. Lengths are in legs.
struct Evidence {
    float upright = 0;       ///< the mean of how far the body points up it, from 0 to 1
    float floor_height = 0;  ///< of the body's lowest point, at the median
    float floor_spread = 0;
    bool zero_pose_stands = false;
};

Evidence weigh_axis(const Clip& clip, const Humanoid& body, const Vec3& axis) {
    Evidence evidence;
    std::vector<float> lowest;
    const std::vector<int> frames = survey_frames(clip);
    for (const int frame : frames) {
        const Placements at = place_joints(clip, frame);
        const float upright = axis.dot((body.shoulders(at) - body.ankles(at)).normalized());
        evidence.upright += std::max(upright, 0.0F) / static_cast<float>(frames.size());
        float low = std::min(axis.dot(body.hips(at)), axis.dot(body.shoulders(at)));
        for (const int joint : {body.arms[0].end, body.arms[1].end, body.legs[0].end, body.legs[1].end}) {
            low = std::min(low, axis.dot(at[joint].position));
        }
        lowest.push_back(low / body.leg_length);
    }
    evidence.floor_height = percentile(lowest, 0.5F);
    evidence.floor_spread = percentile(lowest, 0.8F) - percentile(lowest, 0.1F);
    const std::optional<Quat> axes = standing_axes(body, zero_pose(clip));
    evidence.zero_pose_stands = axes && axis.dot(*axes * Vec3::UnitY()) > 0.9F;
    return evidence;
}

/// Someone who stands along Z also lies on a floor across Y. A true floor is steady, and a little below the ankles.
float doubt(const Evidence& evidence) {
    return 0.6F * (1 - evidence.upright) + std::min(std::abs(evidence.floor_height - 0.09F), 0.5F) +
           std::min(2 * evidence.floor_spread, 0.4F) + (evidence.zero_pose_stands ? 0.0F : 0.25F);
}

std::optional<Vec3> choose_axis(const Clip& clip, const Humanoid& body) {
    // Blender writes an armature in its own axes, which may be any.
    if (const std::optional<Quat> axes = standing_axes(body, zero_pose(clip))) {
        Vec3 up = snapped(*axes * Vec3::UnitY(), pi);
        if (weigh_axis(clip, body, up).upright > 0.7F) {
            return up;
        }
    }
    const Evidence y = weigh_axis(clip, body, Vec3::UnitY());
    const Evidence z = weigh_axis(clip, body, Vec3::UnitZ());
    if (y.upright > 0.7F && !z.zero_pose_stands) {
        return Vec3::UnitY();
    }
    if (z.upright > 0.7F && !y.zero_pose_stands) {
        return Vec3::UnitZ();
    }
    if (std::abs(doubt(y) - doubt(z)) < 0.15F) {
        return std::nullopt;
    }
    return Vec3::Unit(doubt(y) < doubt(z) ? 1 : 2);
}

}  // namespace

std::optional<Bearings> find_bearings(const Clip& clip) {
    const Clip whole = with_tips(clip);
    Humanoid body;
    try {
        body = find_humanoid(whole);
    } catch (const Error&) {
        return std::nullopt;
    }
    return Bearings{choose_axis(whole, body), body.leg_length};
}

}  // namespace toile
