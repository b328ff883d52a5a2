#include "toile/motion/clip.h"

#include <fmt/format.h>

#include <cmath>

#include "toile/core/error.h"

namespace toile {
namespace {

template <class T>
void check_array(const ChunkedArray<T>& items, int frame_count, const std::string& joint, const auto& is_sound) {
    if (items.size() > 1 && items.size() != static_cast<std::size_t>(frame_count)) {
        throw Error(fmt::format("joint '{}' has {} frames, in a clip of {}", joint, items.size(), frame_count));
    }
    for (const auto& chunk : items.chunks()) {
        if (!std::ranges::all_of(*chunk, is_sound)) {
            throw Error(fmt::format("the motion of joint '{}' is damaged", joint));
        }
    }
}

}  // namespace

void Clip::validate() const {
    if (!skeleton || tracks.size() != skeleton->joints.size()) {
        throw Error("a clip needs a skeleton, and one track for each joint");
    }
    for (std::size_t j = 0; j < tracks.size(); ++j) {
        const std::string& joint = skeleton->joints[j].name;
        check_array(tracks[j].rotations, frame_count, joint,
                    [](const Quat& rotation) { return std::abs(rotation.squaredNorm() - 1) < 1e-3F; });
        check_array(tracks[j].translations, frame_count, joint, [](const Vec3& shift) { return shift.allFinite(); });
    }
}

Pose pose_at_frame(const Clip& clip, int frame) {
    TOILE_ASSERT(frame >= 0 && frame < clip.frame_count);
    Pose pose = rest_pose(*clip.skeleton);
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const Track& track = clip.tracks[j];
        if (!track.rotations.empty()) {
            pose[j].rotation = track.rotations[track.rotations.size() > 1 ? frame : 0];
        }
        if (!track.translations.empty()) {
            pose[j].translation = track.translations[track.translations.size() > 1 ? frame : 0];
        }
    }
    return pose;
}

Pose sample(const Clip& clip, double time) {
    const double place = time > 0 ? std::min(time / clip.frame_time, clip.frame_count - 1.0) : 0.0;
    const int frame = static_cast<int>(place);
    const auto share = static_cast<float>(place - frame);
    Pose pose = pose_at_frame(clip, frame);
    if (share == 0) {
        return pose;
    }
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const Track& track = clip.tracks[j];
        if (track.rotations.size() > 1) {
            pose[j].rotation = pose[j].rotation.slerp(share, track.rotations[frame + 1]).normalized();
        }
        if (track.translations.size() > 1) {
            pose[j].translation += share * (track.translations[frame + 1] - pose[j].translation);
        }
    }
    return pose;
}

}  // namespace toile
