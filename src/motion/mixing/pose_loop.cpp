#include <mutex>

#include "anatomy.h"
#include "mixing/foot_holds.h"
#include "toile/core/euler.h"
#include "toile/motion/pose_sequence.h"

namespace toile {
namespace {

using namespace motion;

/// For each joint, a rotation vector and a move in its parent's frame.
using PoseChange = std::vector<std::array<Vec3, 2>>;

PoseChange change_between(const Pose& from, const Pose& to) {
    PoseChange change(from.size());
    for (std::size_t j = 0; j < from.size(); ++j) {
        change[j] = {rotation_vector(to[j].rotation * from[j].rotation.conjugate()),
                     to[j].translation - from[j].translation};
    }
    return change;
}

class PoseLoop {
public:
    PoseLoop(std::shared_ptr<const Carriage> carriage, PoseAt motion, double from, double to, double length)
        : carriage_(std::move(carriage)), motion_(std::move(motion)), from_(from), span_(to - from), length_(length) {
        // The hips sway, so a little turn or travel from one end to the other means none.
        const FloorPlace start = carriage_->place_of(motion_(from));
        const FloorPlace end = carriage_->place_of(motion_(to));
        const float turned = unwound(end.heading - start.heading, 0);
        if (std::abs(turned) > radians(20)) {
            pass_ = FloorPlace{end.at, turned} * FloorPlace{-start.at};
        } else if ((end.at - start.at).norm() > 0.1F * carriage_->size()) {
            pass_.at = end.at - start.at;
        }
        const double step = std::min(1.0 / 60, span_ / 2);
        gap_ = change_between(raw(0, false), raw(0, true));
        kink_ = change_between(raw(0, true), raw(step, true));
        const PoseChange arriving = change_between(raw(-step, false), raw(0, false));
        for (std::size_t j = 0; j < kink_.size(); ++j) {
            for (const int part : {0, 1}) {
                kink_[j][part] = (kink_[j][part] - arriving[j][part]) / static_cast<float>(step);
            }
        }
    }

    [[nodiscard]] Pose at(double time) const {
        time = std::clamp(time, 0.0, length_);
        const long seam = std::lround(time / span_);
        const double after = time - static_cast<double>(seam) * span_;
        const bool at_end = static_cast<double>(seam) * span_ > length_ - 1e-6;
        Pose pose = seam == 0 ? motion_(from_ + time) : at_end ? raw(std::min(after, 0.0), false) : eased(after);
        if (seam > 0 && !at_end && carriage_->foot_count() > 0) {
            std::call_once(held_, [this] { hold_feet(); });
            holds_.apply(*carriage_, after + reach(), pose);
        }
        carriage_->move(pose, pass_.repeated(seam - 1));
        return pose;
    }

private:
    /// How far to each side of a seam the feet are held.
    [[nodiscard]] double reach() const { return std::min(0.8, span_ / 2); }

    /// The motion, some seconds after the first seam.
    [[nodiscard]] Pose raw(double after, bool second_pass) const {
        Pose pose = motion_(from_ + after + (second_pass ? 0 : span_));
        carriage_->move(pose, second_pass ? pass_ : FloorPlace());
        return pose;
    }

    /// Each side of a seam makes up half of the gap.
    [[nodiscard]] float share_of_gap(double after) const {
        const auto width = static_cast<float>(std::min(0.3, span_ / 2));
        return (after < 0 ? 0.5F : -0.5F) * smoothstep(width, 0, static_cast<float>(std::abs(after)));
    }

    [[nodiscard]] Pose eased(double after) const {
        Pose pose = raw(after, after >= 0);
        const float gap = share_of_gap(after);
        const double near = std::max(1 - std::abs(after) / std::min(0.12, span_ / 2), 0.0);
        const auto kink = static_cast<float>(-0.5 * std::abs(after) * near * near);
        for (std::size_t j = 0; j < pose.size() && gap != 0; ++j) {
            pose[j].rotation = from_rotation_vector(gap * gap_[j][0] + kink * kink_[j][0]) * pose[j].rotation;
            pose[j].translation += gap * gap_[j][1] + kink * kink_[j][1];
        }
        return pose;
    }

    void hold_feet() const {
        const int half = std::max(static_cast<int>(std::ceil(60 * reach())), 1);
        const double frame_time = reach() / half;
        const PlacedFeet ending = feet_of(*carriage_, raw(0, false));
        const PlacedFeet starting = feet_of(*carriage_, raw(0, true));
        std::vector<Pose> poses;
        std::vector<PlacedFeet> meant;
        for (int f = -half; f <= half; ++f) {
            const double after = f * frame_time;
            poses.push_back(eased(after));
            PlacedFeet& feet = meant.emplace_back(feet_of(*carriage_, raw(after, f >= 0)));
            for (const int side : both_sides) {
                const Vec3 jump = starting[side].ankle - ending[side].ankle;
                const Vec3 turned = rotation_vector(starting[side].rotation * ending[side].rotation.conjugate());
                feet[side].ankle += share_of_gap(after) * jump.y() * Vec3::UnitY();
                feet[side].ankle -= f >= 0 ? across(jump, Vec3::UnitY()) : Vec3::Zero();
                feet[side].rotation = from_rotation_vector(share_of_gap(after) * turned) * feet[side].rotation;
            }
        }
        holds_ = FootHolds(*carriage_, poses, intents_of(*carriage_, meant, frame_time), frame_time, Run{half, half});
    }

    std::shared_ptr<const Carriage> carriage_;
    PoseAt motion_;
    double from_;
    double span_;
    double length_;
    FloorPlace pass_;  ///< from one pass to the next
    PoseChange gap_;   ///< from the end of a pass to the start of the next
    PoseChange kink_;  ///< the same for their speeds
    mutable std::once_flag held_;
    mutable FootHolds holds_;
};

}  // namespace

PoseAt looped(const std::shared_ptr<const Carriage>& carriage, PoseAt motion, double from, double to, double length) {
    const auto loop = std::make_shared<const PoseLoop>(carriage, std::move(motion), from, to, length);
    return [loop](double time) { return loop->at(time); };
}

}  // namespace toile
