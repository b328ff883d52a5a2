#include "toile/motion/pose_sequence.h"

#include <mutex>

#include "mixing/foot_holds.h"
#include "toile/core/euler.h"

namespace toile {
namespace {

using namespace motion;

/// The seconds before and after a cross-fade in which the feet may make up for it: enough for each to take a step.
constexpr double margin = 0.7;

int frames_over(double seconds, double rate) {
    return static_cast<int>(std::clamp(std::ceil(seconds * rate), 1.0, 3000.0));
}

float share_at(const SequenceLink& link, double time) {
    if (link.fade <= 0) {
        return time >= link.start ? 1 : 0;
    }
    return smoothstep(0, 1, static_cast<float>((time - link.start) / link.fade));
}

class PoseSequence {
public:
    PoseSequence(std::shared_ptr<const Carriage> carriage, std::vector<SequenceLink> links)
        : carriage_(std::move(carriage)), links_(std::move(links)), joins_(links_.size()) {
        for (std::size_t k = 0; k < links_.size(); ++k) {
            place(k);
        }
    }

    [[nodiscard]] Pose at(double time) const {
        const auto later = std::ranges::upper_bound(links_, time + margin, {}, &SequenceLink::start);
        return up_to(std::max<std::size_t>(later - links_.begin(), 1) - 1, time, true);
    }

private:
    struct Join {
        FloorPlace move;
        std::vector<Vec3> shifts;  ///< of the hips, evenly over the fade
        bool holds_feet = false;
        mutable std::once_flag held;
        mutable FootHolds holds;
    };

    [[nodiscard]] Pose own(std::size_t k, double time) const {
        Pose pose = links_[k].motion(time);
        carriage_->move(pose, joins_[k].move);
        return pose;
    }

    /// As if the later links were not there.
    [[nodiscard]] Pose up_to(std::size_t k, double time, bool held) const {
        const SequenceLink& link = links_[k];
        const float share = k == 0 ? 1 : share_at(link, time);
        Pose pose = share < 1 ? up_to(k - 1, time, held) : own(k, time);
        if (share > 0 && share < 1) {
            fade(k, time, own(k, time), pose);
        }
        const Join& join = joins_[k];
        if (held && join.holds_feet && time > link.start - margin && time < link.start + link.fade + margin) {
            std::call_once(join.held, [&] { join.holds = holds_for(k); });
            join.holds.apply(*carriage_, time - (link.start - margin), pose);
        }
        return pose;
    }

    void fade(std::size_t k, double time, const Pose& next, Pose& pose) const {
        mix_poses(pose, next, share_at(links_[k], time));
        if (const std::vector<Vec3>& shifts = joins_[k].shifts; !shifts.empty()) {
            const double place = (time - links_[k].start) / links_[k].fade * static_cast<double>(shifts.size() - 1);
            const std::size_t frame = std::min(static_cast<std::size_t>(place), shifts.size() - 2);
            const auto share = static_cast<float>(place - static_cast<double>(frame));
            carriage_->move(pose, {(1 - share) * shifts[frame] + share * shifts[frame + 1]});
        }
    }

    void place(std::size_t k) {
        const SequenceLink& link = links_[k];
        Join& join = joins_[k];
        const PoseAt last = [&](double time) { return up_to(k - 1, time, false); };
        if (k > 0 && link.follows) {
            join.move = move_to_follow(*carriage_, last, link.motion, link.start, link.start + link.fade);
        }
        const Vec3 start = carriage_->place_of(own(k, link.start)).at;
        join.move = FloorPlace{start, link.turn} * FloorPlace{-start} * join.move;
        if (k == 0 || link.fade <= 0) {
            return;
        }
        const float apart = (carriage_->place_of(last(link.start)).at - start).norm();
        join.holds_feet = carriage_->foot_count() > 0 && (link.follows || apart < 0.3F * carriage_->size());
        if (link.follows) {
            mix_speeds(k, last);
        }
    }

    /// Mixing the places would make a walk that stops overshoot and come back.
    void mix_speeds(std::size_t k, const PoseAt& last) {
        const SequenceLink& link = links_[k];
        const int steps = frames_over(link.fade, 60);
        std::vector<Vec3> apart;
        std::vector<float> shares;
        for (int f = 0; f <= steps; ++f) {
            const double time = link.start + link.fade * f / steps;
            apart.emplace_back(carriage_->place_of(own(k, time)).at - carriage_->place_of(last(time)).at);
            shares.push_back(share_at(link, time));
        }
        // How far the figure has come from where the last motion alone would have it.
        std::vector<Vec3> gained(apart.size(), Vec3::Zero());
        for (int f = 1; f <= steps; ++f) {
            gained[f] = gained[f - 1] + (shares[f - 1] + shares[f]) / 2 * (apart[f] - apart[f - 1]);
        }
        const Vec3 further = gained.back() - apart.back();
        joins_[k].move.at += further;
        for (int f = 0; f <= steps; ++f) {
            joins_[k].shifts.emplace_back(gained[f] - shares[f] * (apart[f] + further));
        }
    }

    [[nodiscard]] FootHolds holds_for(std::size_t k) const {
        const SequenceLink& link = links_[k];
        const int steps = frames_over(link.fade + 2 * margin, 60);
        const double frame_time = (link.fade + 2 * margin) / steps;
        const auto time_of = [&](int f) { return link.start - margin + f * frame_time; };
        std::vector<Pose> poses;
        std::array<std::vector<PlacedFeet>, 2> feet;
        for (int f = 0; f <= steps; ++f) {
            const float share = share_at(link, time_of(f));
            const Pose next = own(k, time_of(f));
            Pose& pose = poses.emplace_back(share < 1 ? up_to(k - 1, time_of(f), true) : next);
            feet[0].push_back(feet_of(*carriage_, pose));
            feet[1].push_back(feet_of(*carriage_, next));
            if (share > 0 && share < 1) {
                fade(k, time_of(f), next, pose);
            }
        }
        std::vector<FootIntents> intents = intents_of(*carriage_, feet[0], frame_time);
        const std::vector<FootIntents> next = intents_of(*carriage_, feet[1], frame_time);
        for (int f = 0; f <= steps; ++f) {
            const float share = share_at(link, time_of(f));
            intents[f] = merged(std::array{intents[f], next[f]}, std::array{1 - share, share});
        }
        const int before = frames_in(margin, frame_time);
        return {*carriage_, poses, intents, frame_time, Run{before, steps + 1 - before}};
    }

    std::shared_ptr<const Carriage> carriage_;
    std::vector<SequenceLink> links_;
    std::vector<Join> joins_;
};

}  // namespace

FloorPlace move_to_follow(const Carriage& carriage, const PoseAt& last, const PoseAt& next, double from, double to) {
    const int steps = std::min(frames_over(to - from, 20), 40);
    float heading = 0;
    float mean = 0;
    for (int f = 0; f <= steps; ++f) {
        const double time = from + (to - from) * f / steps;
        heading = unwound(carriage.place_of(last(time)).heading - carriage.place_of(next(time)).heading, heading);
        mean += heading / static_cast<float>(steps + 1);
    }
    // The hips swing to and fro in a walk. Where both motions travel, their courses say better which way they go.
    constexpr double stride = 1.1;
    const auto course = [&](const PoseAt& motion, double start) -> Vec3 {
        return carriage.place_of(motion(start + stride)).at - carriage.place_of(motion(start)).at;
    };
    const Vec3 arriving = course(last, to - stride);
    const Vec3 leaving = turn(mean, Vec3::UnitY()) * course(next, from);
    const float aside = std::atan2(leaving.cross(arriving).y(), leaving.dot(arriving));
    mean += aside * smoothstep(0.15F, 0.3F, std::min(arriving.norm(), leaving.norm()) / carriage.size()) *
            smoothstep(radians(25), radians(15), std::abs(aside));
    const double middle = (from + to) / 2;
    return FloorPlace{carriage.place_of(last(middle)).at, mean} * FloorPlace{-carriage.place_of(next(middle)).at};
}

PoseAt in_sequence(const std::shared_ptr<const Carriage>& carriage, std::vector<SequenceLink> links) {
    const auto sequence = std::make_shared<const PoseSequence>(carriage, std::move(links));
    return [sequence](double time) { return sequence->at(time); };
}

}  // namespace toile
