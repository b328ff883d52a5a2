#include "toile/motion/clip.h"

#include <fmt/format.h>

#include <algorithm>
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

Pose pose_of_arrays(const Clip& clip, int frame) {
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

void apply_curves(const Clip& clip, double time, Pose& pose) {
    const auto apply = [&](const auto& curve, auto& value) {
        if (curve) {
            value = curve->at(time);
        }
    };
    for (std::size_t j = 0; j < pose.size(); ++j) {
        apply(clip.tracks[j].rotation_curve, pose[j].rotation);
        apply(clip.tracks[j].translation_curve, pose[j].translation);
        apply(clip.tracks[j].scale_curve, pose[j].scale);
    }
}

}  // namespace

void Clip::set_duration(double seconds) {
    constexpr double shortest = 1e-4;
    frame_count =
        seconds < shortest ? 1 : 1 + static_cast<int>(std::clamp(std::round(60 * seconds), 1.0, max_frames - 1.0));
    frame_time = frame_count == 1 ? 1.0 / 60 : seconds / (frame_count - 1);
}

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
    if (std::ranges::any_of(morphs, [](const auto& morph) { return !morph.second; })) {
        throw Error("a morph target of a clip has no curve");
    }
}

Pose pose_at_frame(const Clip& clip, int frame) {
    TOILE_ASSERT(frame >= 0 && frame < clip.frame_count);
    Pose pose = pose_of_arrays(clip, frame);
    apply_curves(clip, frame * clip.frame_time, pose);
    return pose;
}

Pose sample(const Clip& clip, double time) {
    const double place = time > 0 ? std::min(time / clip.frame_time, clip.frame_count - 1.0) : 0.0;
    const int frame = static_cast<int>(place);
    const auto share = static_cast<float>(place - frame);
    Pose pose = pose_of_arrays(clip, frame);
    for (std::size_t j = 0; j < pose.size() && share > 0; ++j) {
        const Track& track = clip.tracks[j];
        if (track.rotations.size() > 1) {
            pose[j].rotation = pose[j].rotation.slerp(share, track.rotations[frame + 1]).normalized();
        }
        if (track.translations.size() > 1) {
            pose[j].translation += share * (track.translations[frame + 1] - pose[j].translation);
        }
    }
    apply_curves(clip, time > 0 ? time : 0, pose);
    return pose;
}

void sample_morphs(const Clip& clip, double time, std::map<std::string, float>& weights) {
    for (const auto& [name, curve] : clip.morphs) {
        weights[name] = curve->at(time > 0 ? time : 0);
    }
}

std::vector<float> sample_times(const Clip& clip) {
    // Wide enough that importers keep both keys of a step, and too narrow to see.
    constexpr float instant = 1e-3F;
    std::vector<float> keys;
    const auto add = [&](const auto& curve) {
        for (std::size_t k = 0; curve && k < curve->times.size(); ++k) {
            keys.push_back(curve->times[k]);
            if (curve->interpolation == Interpolation::step && k > 0) {
                keys.push_back(std::max(curve->times[k] - instant, curve->times[k - 1]));
            }
        }
    };
    for (const Track& track : clip.tracks) {
        add(track.rotation_curve);
        add(track.translation_curve);
        add(track.scale_curve);
    }
    for (const auto& morph : clip.morphs) {
        add(morph.second);
    }
    std::ranges::sort(keys);
    std::vector<float> times = keys;
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        const auto time = static_cast<float>(frame * clip.frame_time);
        const auto near = std::ranges::lower_bound(keys, time - instant);
        if (near == keys.end() || *near > time + instant) {
            times.push_back(time);
        }
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

}  // namespace toile
