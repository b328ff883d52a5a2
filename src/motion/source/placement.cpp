#include "source/placement.h"

#include <algorithm>
#include <cmath>

namespace toile::motion {
namespace {

Placements place(const Skeleton& skeleton, const Pose& pose) {
    Placements at(pose.size());
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const int parent = skeleton.joints[j].parent;
        at[j] = parent < 0 ? Placement{pose[j].translation, pose[j].rotation}
                           : Placement{at[parent].position + at[parent].rotation * pose[j].translation,
                                       at[parent].rotation * pose[j].rotation};
    }
    return at;
}

/// Returns the scale of each joint in the world, which it takes for even.
std::vector<float> take_scale_into_bones(const Skeleton& skeleton, Pose& pose) {
    std::vector<float> scales(pose.size());
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const float above = skeleton.joints[j].parent < 0 ? 1 : scales[skeleton.joints[j].parent];
        scales[j] = above * std::cbrt(pose[j].scale.prod());
        pose[j].translation *= above;
        pose[j].scale = Vec3::Ones();
    }
    return scales;
}

}  // namespace

Clip in_frames(Clip clip) {
    const auto is_keyed = [](const Track& track) {
        return track.rotation_curve || track.translation_curve || track.scale_curve;
    };
    const auto is_scaled = [](const Joint& joint) { return !joint.rest.scale.isOnes(0); };
    if (std::ranges::none_of(clip.tracks, is_keyed) && std::ranges::none_of(clip.skeleton->joints, is_scaled)) {
        return clip;
    }
    auto skeleton = std::make_shared<Skeleton>(*clip.skeleton);
    std::vector<std::vector<Quat>> rotations(clip.tracks.size());
    std::vector<std::vector<Vec3>> translations(clip.tracks.size());
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        Pose pose = pose_at_frame(clip, frame);
        take_scale_into_bones(*skeleton, pose);
        for (std::size_t j = 0; j < pose.size(); ++j) {
            rotations[j].push_back(pose[j].rotation);
            translations[j].push_back(pose[j].translation);
        }
    }
    Pose rest = rest_pose(*skeleton);
    const std::vector<float> scales = take_scale_into_bones(*skeleton, rest);
    for (Site& site : skeleton->sites) {
        site.offset *= scales[site.joint];
    }
    for (std::size_t j = 0; j < rest.size(); ++j) {
        skeleton->joints[j].rest = rest[j];
        clip.tracks[j] = {ChunkedArray<Quat>(rotations[j]), ChunkedArray<Vec3>(translations[j])};
    }
    clip.skeleton = std::move(skeleton);
    return clip;
}

Clip with_tips(Clip clip) {
    auto skeleton = std::make_shared<Skeleton>(*clip.skeleton);
    for (const Site& site : skeleton->sites) {
        if (site.name == skeleton->joints[site.joint].name + "_end" && !site.offset.isZero(0)) {
            skeleton->joints.push_back({.parent = site.joint, .rest = {.translation = site.offset}});
        }
    }
    clip.tracks.resize(skeleton->joints.size());
    clip.skeleton = std::move(skeleton);
    return clip;
}

Placements place_joints(const Clip& clip, int frame) {
    return place(*clip.skeleton, pose_at_frame(clip, frame));
}

Placements zero_pose(const Clip& clip) {
    Pose pose = pose_at_frame(clip, 0);
    for (std::size_t j = 0; j < pose.size(); ++j) {
        pose[j].rotation = clip.skeleton->joints[j].rest.rotation;
    }
    return place(*clip.skeleton, pose);
}

std::vector<int> survey_frames(const Clip& clip) {
    const int count = std::min(clip.frame_count, 400);
    std::vector<int> frames(count);
    for (int k = 0; k < count; ++k) {
        frames[k] = static_cast<int>(std::int64_t{k} * clip.frame_count / count);
    }
    return frames;
}

}  // namespace toile::motion
