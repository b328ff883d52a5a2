#include "loops.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include "toile/core/error.h"
#include "toile/motion/retarget.h"
#include "toile/motion/walk.h"

namespace toile::crowds {
namespace {

constexpr double capture_frame_time = 1.0 / 30;
constexpr double longest_capture = 20;
constexpr double seam_seconds = 0.3;
constexpr float least_travelling_speed = 0.3F;

Vec3 on_floor(const Vec3& point) {
    return {point.x(), 0, point.z()};
}

Vec3 velocity(const Clip& clip) {
    const Vec3 travel =
        pose_at_frame(clip, clip.frame_count - 1)[0].translation - pose_at_frame(clip, 0)[0].translation;
    return on_floor(travel) / static_cast<float>(std::max(clip.duration(), clip.frame_time));
}

Clip clip_of(const std::shared_ptr<const Skeleton>& skeleton, std::span<const Pose> poses) {
    Clip clip{.skeleton = skeleton, .frame_time = capture_frame_time, .frame_count = static_cast<int>(poses.size())};
    std::vector<Quat> rotations(poses.size());
    for (std::size_t j = 0; j < skeleton->joints.size(); ++j) {
        std::ranges::transform(poses, rotations.begin(), [&](const Pose& pose) { return pose[j].rotation; });
        clip.tracks.emplace_back().rotations.assign(rotations);
    }
    std::vector<Vec3> roots(poses.size());
    std::ranges::transform(poses, roots.begin(), [](const Pose& pose) { return pose[0].translation; });
    clip.tracks[0].translations.assign(roots);
    return clip;
}

std::vector<Pose> sampled(double seconds, const auto& pose_at) {
    std::vector<Pose> poses(1 + static_cast<std::size_t>(seconds / capture_frame_time + 1e-3));
    for (std::size_t f = 0; f < poses.size(); ++f) {
        poses[f] = pose_at(static_cast<double>(f) * capture_frame_time);
    }
    return poses;
}

/// As much of a clip as a loop is cut from.
Clip opening(Clip clip) {
    clip.frame_count = std::min(clip.frame_count, 1 + static_cast<int>(longest_capture / clip.frame_time));
    const auto cut = [&](auto& frames) {
        const auto all = frames.to_vector();
        frames.assign(std::span(all).first(std::min<std::size_t>(all.size(), clip.frame_count)));
    };
    for (Track& track : clip.tracks) {
        cut(track.rotations);
        cut(track.translations);
    }
    return clip;
}

/// The stretch from a frame near the start to the one near the end at which the body stands and moves most alike.
Clip best_loop(const Clip& clip) {
    const std::vector<Pose> poses = sampled(clip.duration(), [&](double time) { return sample(clip, time); });
    std::vector<Eigen::Matrix3Xf> places;
    for (const Pose& pose : poses) {
        const std::vector<Affine> frames = joint_frames(*clip.skeleton, pose);
        Eigen::Matrix3Xf& joints = places.emplace_back(3, frames.size());
        for (std::size_t j = 0; j < frames.size(); ++j) {
            joints.col(static_cast<Eigen::Index>(j)) = frames[j].translation() - on_floor(pose[0].translation);
        }
    }
    constexpr int ahead = 3;
    const int count = static_cast<int>(poses.size());
    std::pair best(0, count - 1);
    float least = std::numeric_limits<float>::infinity();
    for (int first = 0; first < count / 3; ++first) {
        for (int last = count * 3 / 5; last + ahead < count; ++last) {
            const float unlike = (places[first] - places[last]).squaredNorm() +
                                 (places[first + ahead] - places[last + ahead]).squaredNorm();
            if (unlike < least) {
                least = unlike;
                best = {first, last};
            }
        }
    }
    return clip_of(clip.skeleton, std::span(poses).subspan(best.first, best.second - best.first + 1));
}

/// The frames of a clip, with the last few eased towards the first. There are at least two.
std::vector<Pose> closed_poses(const Clip& clip) {
    std::vector<Pose> poses(std::max(clip.frame_count, 2));
    const int last = static_cast<int>(poses.size()) - 1;
    for (int f = 0; f <= last; ++f) {
        poses[f] = pose_at_frame(clip, std::min(f, clip.frame_count - 1));
    }
    const Pose end = poses.back();
    const int from = std::max(last - static_cast<int>(std::ceil(seam_seconds / clip.frame_time)), 0);
    for (int f = from + 1; f <= last; ++f) {
        const float share = smoothstep(from, last, f);
        poses[f][0].translation.y() += share * (poses[0][0].translation - end[0].translation).y();
        for (std::size_t j = 0; j < end.size(); ++j) {
            const Vec3 missing = rotation_vector(poses[0][j].rotation * end[j].rotation.conjugate());
            poses[f][j].rotation = from_rotation_vector(share * missing) * poses[f][j].rotation;
        }
    }
    return poses;
}

/// Nobody looks straight ahead for long.
void turn_head(Clip& clip, Random& random) {
    const Vec3 look(radians(2) * random.normal(2), radians(6) * random.normal(2), radians(1) * random.normal(2));
    for (const char* name : {"vc4", "skullbase"}) {
        if (const auto joint = clip.skeleton->find_joint(name)) {
            std::vector<Quat> rotations = clip.tracks[*joint].rotations.to_vector();
            rotations.resize(std::max<std::size_t>(rotations.size(), 1), Quat::Identity());
            for (Quat& rotation : rotations) {
                rotation *= from_rotation_vector(look);
            }
            clip.tracks[*joint].rotations.assign(rotations);
        }
    }
}

/// Keeps one turn for a joint that does not move.
void pack_joints(const Figure& figure, std::span<const Pose> poses, Performance& performance) {
    std::vector<PackedTurn>& turns = performance.turns;
    for (std::size_t j = 0; j < figure.bind_pose.size(); ++j) {
        const auto first = static_cast<Index>(turns.size());
        Quat before = poses[0][j].rotation;
        bool moves = false;
        for (const Pose& pose : poses) {
            before.coeffs() = pose[j].rotation.coeffs() * (pose[j].rotation.dot(before) < 0 ? -1 : 1);
            turns.push_back(PackedTurn::of(before));
            moves = moves || turns.back().parts != turns[first].parts;
        }
        turns.resize(moves ? turns.size() : first + 1);
        const Transform& bound = figure.bind_pose[j];
        performance.joints.push_back({bound.translation, PackedTurn::of(bound.rotation), first, moves ? 1U : 0U});
    }
}

float reach_of(const Skeleton& skeleton, std::span<const Pose> poses) {
    constexpr float flesh = 0.25F;
    float reach = 0;
    for (const Pose& pose : poses) {
        for (const Affine& frame : joint_frames(skeleton, pose)) {
            reach = std::max(reach, (frame.translation() - pose[0].translation).norm());
        }
    }
    return reach + flesh;
}

}  // namespace

Repertoire::Repertoire(const CrowdPart& part, const Figure& figure, const Progress& progress) : seconds_(part.seconds) {
    double frames = 0;
    for (const auto& clip : part.clips) {
        progress.check();
        Clip loop = best_loop(retarget(opening(*clip), figure));
        frames += static_cast<double>(loop.frame_count) / static_cast<double>(part.clips.size());
        const bool travels = part.layout == CrowdLayout::street && velocity(loop).norm() > least_travelling_speed;
        (travels ? travelling_ : staying_).push_back(std::move(loop));
    }
    if (frames * part.count > max_frames) {
        throw Error(
            fmt::format("with loops of {:.0f} s, a crowd has at most {:.0f} members: take fewer, or shorter clips",
                        frames * capture_frame_time, std::floor(max_frames / frames)));
    }
}

Clip Repertoire::choose(const Figure& figure, const Post& post, Random& random) const {
    const std::vector<Clip>& captures = post.speed > 0 ? travelling_ : staying_;
    if (!captures.empty()) {
        const auto chosen = static_cast<std::size_t>(random.uniform() * static_cast<double>(captures.size()));
        Clip clip = retarget(captures[std::min(chosen, captures.size() - 1)], figure);
        const double haste = post.speed > 0 ? post.speed / velocity(clip).norm() : 1 + 0.05 * random.normal(2);
        clip.frame_time /= std::clamp(haste, 0.6, 1.6);
        return clip;
    }
    Clip clip = post.speed > 0 ? make_stride(figure, post.speed, 1 + 0.04 * random.normal(2)) : make_stand(figure);
    turn_head(clip, random);
    return clip;
}

Performance Repertoire::perform(const Figure& figure, const Post& post, Random& random) const {
    const Clip clip = choose(figure, post, random);
    std::vector<Pose> poses = closed_poses(clip);
    const auto length = static_cast<double>(poses.size() - 1);
    Performance performance{.loop = {.frame_count = static_cast<Index>(poses.size()),
                                     .rate = static_cast<float>(1 / clip.frame_time),
                                     .phase = static_cast<float>(length * random.uniform()),
                                     .reach = reach_of(*figure.skeleton, poses)}};

    // The loop is turned to go the member's way, and moved so that half way through its time it passes its post.
    const Vec3 speed = velocity(clip);
    const float own_heading = speed.norm() > least_travelling_speed ? std::atan2(speed.x(), speed.z()) : 0;
    const Quat heading = turn(post.heading - own_heading, Vec3::UnitY());
    const auto middle_time = static_cast<float>(seconds_ / 2 + performance.loop.phase * clip.frame_time);
    Vec3 start = Vec3::Zero();
    for (std::size_t f = 0; f < poses.size(); ++f) {
        start +=
            (on_floor(poses[f][0].translation) - speed * static_cast<float>(clip.frame_time * static_cast<double>(f))) /
            static_cast<float>(poses.size());
    }
    for (Pose& pose : poses) {
        performance.roots.emplace_back(post.place + heading * (pose[0].translation - start - middle_time * speed));
        pose[0].rotation = heading * pose[0].rotation;
    }
    pack_joints(figure, poses, performance);
    return performance;
}

}  // namespace toile::crowds

namespace toile {

Clip member_clip(const Crowd& crowd, int member, double seconds) {
    return crowds::clip_of(member_rig(crowd, member).skeleton,
                           crowds::sampled(seconds, [&](double time) { return member_pose(crowd, member, time); }));
}

}  // namespace toile
