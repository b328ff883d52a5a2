#include "source/placement.h"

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

}  // namespace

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
