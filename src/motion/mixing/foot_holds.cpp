#include "mixing/foot_holds.h"

#include "anatomy.h"
#include "toile/core/euler.h"

namespace toile::motion {
namespace {

/// No step is quicker, in seconds.
constexpr double shortest_swing = 0.15;

float heading_of(const PlacedFoot& foot) {
    return twist_angle(foot.rotation, Vec3::UnitY());
}

Vec3 level(const Vec3& vector) {
    return {vector.x(), 0, vector.z()};
}

/// Finds how far one foot must be moved in each frame: X, Y and Z, and then its turn about Y.
class FootHolder {
public:
    FootHolder(const Carriage& carriage, std::span<const PlacedFoot> feet, std::span<const FootIntents> intents,
               int side, double frame_time)
        : size_(carriage.size()),
          side_(side),
          frame_time_(frame_time),
          count_(static_cast<int>(feet.size())),
          stances_(stances_of(intents, side, frame_time)),
          drift_(feet.size(), Vec4::Zero()),
          offsets_(drift_) {
        for (int f = 1; f < count_; ++f) {
            const FootIntent& intent = intents[f][side];
            const Vec3 slide = intent.step - level(feet[f].ankle - feet[f - 1].ankle);
            const float spin = unwound(intent.spin - heading_of(feet[f]) + heading_of(feet[f - 1]), 0);
            drift_[f] = drift_[f - 1] + Vec4(slide.x(), 0, slide.z(), spin);
        }
    }

    std::vector<Vec4> offsets(std::optional<Run> mixed) {
        if (mixed) {
            step_if_it_must(*mixed);
        }
        for (const Run& stance : stances_) {
            hold(stance, mixed && opens(stance), mixed && closes(stance));
        }
        for (std::size_t s = 0; s <= stances_.size() && !stances_.empty(); ++s) {
            const int from = s == 0 ? 0 : stances_[s - 1].end - 1;
            const int to = s == stances_.size() ? count_ - 1 : stances_[s].first;
            if (!mixed && (s == 0 || s == stances_.size())) {
                const Vec4 held = offsets_[s == 0 ? to : from];
                std::fill(offsets_.begin() + from, offsets_.begin() + to + 1, held);
            } else {
                swing(from, to);
            }
        }
        return offsets_;
    }

private:
    [[nodiscard]] bool opens(const Run& stance) const { return stance.first * frame_time_ < shortest_swing; }
    [[nodiscard]] bool closes(const Run& stance) const { return (count_ - stance.end) * frame_time_ < shortest_swing; }
    [[nodiscard]] float extent(const Vec4& offset) const {
        return offset.head<3>().norm() / size_ + 0.15F * std::abs(offset.w());
    }

    /// A foot takes a step if it stands throughout and must end somewhere else, the left one first; or if standing
    /// on would leave it far from the body.
    void step_if_it_must(const Run& mixed) {
        const int middle = (mixed.first + mixed.end) / 2;
        const auto stance = std::ranges::find_if(stances_, [&](const Run& run) { return run.end > middle; });
        if (stance == stances_.end() || stance->first > middle) {
            return;
        }
        const Run whole = *stance;
        const bool throughout = opens(whole) && closes(whole);
        const int length = frames_in(0.32, frame_time_);
        const int lift = middle - (!throughout ? length / 2 : side_ == 0 ? length : 0);
        const int from = std::max(lift, whole.first + 1);
        const int to = std::min(lift + length, whole.end - 1);
        if (extent(drift_[whole.end - 1] - drift_[whole.first]) > (throughout ? 0.012F : 0.35F) && from < to) {
            stance->first = to;
            stances_.insert(stance, {whole.first, from});
        }
    }

    void hold(const Run& stance, bool from_start, bool to_end) {
        Vec4 mean = Vec4::Zero();
        for (int f = stance.first; f < stance.end; ++f) {
            mean += drift_[f] / static_cast<float>(stance.size());
        }
        const Vec4 first = from_start ? drift_[stance.first] : to_end ? drift_[stance.end - 1] : mean;
        const Vec4 last = to_end ? drift_[stance.end - 1] : first;
        for (int f = stance.first; f < stance.end; ++f) {
            const float along =
                static_cast<float>(f - stance.first) / static_cast<float>(std::max(stance.size() - 1, 1));
            offsets_[f] = drift_[f] - first - along * (last - first);
            // Better to slide than to do the splits.
            offsets_[f] /= std::max(extent(offsets_[f]) / 0.45F, 1.0F);
        }
    }

    /// The foot leaves and lands as it was moving, and is lifted the more the further it is carried.
    void swing(int from, int to) {
        const Vec4 leaving = from > 0 ? level_part(offsets_[from] - offsets_[from - 1]) : Vec4::Zero();
        const Vec4 landing = to + 1 < count_ ? level_part(offsets_[to + 1] - offsets_[to]) : Vec4::Zero();
        const Vec4 change = offsets_[to] - offsets_[from];
        const bool whole = from > 0 && to + 1 < count_;
        const float lift = whole ? size_ * std::min(0.3F * extent(change), 0.04F) : 0;
        const auto frames = static_cast<float>(to - from);
        const float ease = std::min(frames, static_cast<float>(shortest_swing / frame_time_));
        const auto carried = [&](float after) { return after * std::pow(std::max(1 - after / ease, 0.0F), 2.0F); };
        for (int f = from + 1; f < to; ++f) {
            const auto after = static_cast<float>(f - from);
            offsets_[f] = offsets_[from] + smoothstep(0, frames, after) * change + carried(after) * leaving -
                          carried(frames - after) * landing;
            offsets_[f].y() = lift * std::pow(std::sin(pi * after / frames), 2.0F);
        }
    }

    static Vec4 level_part(const Vec4& offset) { return {offset.x(), 0, offset.z(), offset.w()}; }

    float size_;
    int side_;
    double frame_time_;
    int count_;
    std::vector<Run> stances_;
    std::vector<Vec4> drift_;  ///< what the foot would have done by each frame, less what it does
    std::vector<Vec4> offsets_;
};

/// A stride that is mixed with a stand is a low one. Near the mixed frames, a foot that moves keeps off the floor.
void clear_floor(const Carriage& carriage, int side, std::span<const PlacedFoot> feet, const Run& mixed,
                 double frame_time, std::vector<Vec3>& shifts) {
    const int count = static_cast<int>(feet.size());
    const int reach = frames_in(0.35, frame_time);
    const auto sole_at = [&](int f) { return carriage.sole({feet[f].ankle + shifts[f], feet[f].rotation}, side); };
    std::vector<float> lifts(count);
    for (int f = std::max(mixed.first - reach, 1); f < std::min(mixed.end + reach, count - 1); ++f) {
        const auto before = sole_at(f - 1);
        const auto after = sole_at(f);
        const float step = std::min(level(after[0] - before[0]).norm(), level(after[1] - before[1]).norm());
        const float wanted =
            0.015F * carriage.size() * smoothstep(0.15F, 0.6F, step / carriage.size() / static_cast<float>(frame_time));
        lifts[f] = std::clamp(wanted - std::min(after[0].y(), after[1].y()), 0.0F, 2 * wanted);
    }
    lifts = blurred(lifts, frames_in(0.035, frame_time));
    for (int f = 1; f + 1 < count; ++f) {
        shifts[f].y() += lifts[f];
    }
}

}  // namespace

PlacedFeet feet_of(const Carriage& carriage, const Pose& pose) {
    return {carriage.foot(pose, 0), carriage.foot(pose, 1)};
}

std::vector<FootIntents> intents_of(const Carriage& carriage, std::span<const PlacedFeet> frames, double frame_time) {
    std::vector<FootIntents> intents(frames.size());
    const float size = carriage.size();
    for (const int side : both_sides) {
        for (std::size_t f = 0; f < frames.size(); ++f) {
            const std::size_t next = std::min(std::max<std::size_t>(f, 1), frames.size() - 1);
            const PlacedFoot& from = frames[next == 0 ? 0 : next - 1][side];
            const PlacedFoot& to = frames[next][side];
            const auto before = carriage.sole(from, side);
            const auto after = carriage.sole(to, side);
            const float moved = std::min((after[0] - before[0]).norm(), (after[1] - before[1]).norm());
            const PlacedFoot& foot = frames[f][side];
            intents[f][side] = {.contact = smoothstep(0.6F, 0.2F, moved / size / static_cast<float>(frame_time)) *
                                           smoothstep(0.08F, 0.04F, std::min(after[0].y(), after[1].y()) / size),
                                .step = level(to.ankle - from.ankle),
                                .spin = unwound(heading_of(to) - heading_of(from), 0),
                                .height = foot.ankle.y(),
                                .tilt = turn(-heading_of(foot), Vec3::UnitY()) * foot.rotation};
        }
    }
    return intents;
}

FootIntents merged(std::span<const FootIntents> clips, std::span<const float> weights) {
    FootIntents both;
    for (const int side : both_sides) {
        float total = 0;
        float standing = 0;
        for (std::size_t c = 0; c < clips.size(); ++c) {
            total += std::max(weights[c], 0.0F);
            standing += std::max(weights[c], 0.0F) * clips[c][side].contact;
        }
        FootIntent& foot = both[side];
        foot.contact = standing / total;
        const float firm = smoothstep(0.15F, 0.55F, foot.contact);
        Vec3 tilt = Vec3::Zero();
        float lowest = 0;
        for (std::size_t c = 0; c < clips.size(); ++c) {
            const FootIntent& own = clips[c][side];
            const float planted = std::max(weights[c], 0.0F) * own.contact / std::max(standing, 1e-6F);
            const float share = std::lerp(weights[c], planted, firm);
            foot.step += share * own.step;
            foot.spin += share * own.spin;
            foot.height += share * own.height;
            const float between = std::lerp(std::max(weights[c], 0.0F) / total, planted, firm);
            lowest += between * own.height;
            tilt += between * rotation_vector(own.tilt);
        }
        // Going on beyond a low step, away from a high one, would lead into the floor.
        foot.height = std::max(foot.height, lowest);
        foot.tilt = from_rotation_vector(tilt);
    }
    return both;
}

std::vector<Run> stances_of(std::span<const FootIntents> intents, int side, double frame_time) {
    std::vector<bool> stands(intents.size());
    for (std::size_t f = 0; f < intents.size(); ++f) {
        stands[f] = intents[f][side].contact > 0.5F;
    }
    std::vector<Run> stances;
    for (const Run& run : runs_of(stands)) {
        const bool brief = run.size() * frame_time < 0.04 && run.first > 0 && run.end < std::ssize(stands);
        if (!stances.empty() && (run.first - stances.back().end) * frame_time < shortest_swing) {
            stances.back().end = run.end;
        } else if (!brief) {
            stances.push_back(run);
        }
    }
    return stances;
}

FootHolds::FootHolds(const Carriage& carriage, std::span<const Pose> poses, std::span<const FootIntents> intents,
                     double frame_time, std::optional<Run> mixed)
    : frame_time_(frame_time), sinks_(poses.size()) {
    const int count = static_cast<int>(poses.size());
    const int blur = frames_in(0.035, frame_time);
    const int ease = std::clamp(frames_in(0.15, frame_time), 1, std::max(count / 2, 1));
    const auto inside = [&](int f) {
        return mixed ? smoothstep(0, static_cast<float>(ease), static_cast<float>(std::min(f, count - 1 - f))) : 1;
    };
    for (const int side : both_sides) {
        std::vector<PlacedFoot> feet;
        std::vector<float> rises;
        std::vector<Vec3> tilts;
        for (int f = 0; f < count; ++f) {
            const PlacedFoot& foot = feet.emplace_back(carriage.foot(poses[f], side));
            const Quat meant = turn(heading_of(foot), Vec3::UnitY()) * intents[f][side].tilt;
            rises.push_back(intents[f][side].height - foot.ankle.y());
            tilts.push_back(rotation_vector(meant * foot.rotation.conjugate()));
        }
        rises = blurred(rises, blur);
        tilts = blurred(tilts, blur);
        const std::vector<Vec4> offsets = FootHolder(carriage, feet, intents, side, frame_time).offsets(mixed);
        std::vector<Vec3>& shifts = shifts_[side];
        std::vector<Vec3>& turns = turns_[side];
        for (int f = 0; f < count; ++f) {
            const Quat turned = turn(offsets[f].w(), Vec3::UnitY()) * from_rotation_vector(inside(f) * tilts[f]);
            shifts.emplace_back(offsets[f].head<3>() + inside(f) * rises[f] * Vec3::UnitY());
            turns.push_back(rotation_vector(turned));
            feet[f].rotation = turned * feet[f].rotation;
        }
        if (mixed) {
            clear_floor(carriage, side, feet, *mixed, frame_time, shifts);
        }
        for (int f = 0; f < count; ++f) {
            sinks_[f] = std::max(sinks_[f], carriage.sink_for(poses[f], side, feet[f].ankle + shifts[f]));
            const Quat back = carriage.place_of(poses[f]).rotation().conjugate();
            shifts[f] = back * shifts[f];
            turns[f] = back * turns[f];
        }
    }
    sinks_ = envelope(sinks_, ease);
    for (int f = 0; f < count; ++f) {
        sinks_[f] *= inside(f);
    }
}

void FootHolds::apply(const Carriage& carriage, double time, Pose& pose) const {
    const double place = time / frame_time_;
    if (sinks_.empty() || place < -1e-6 || place > static_cast<double>(sinks_.size() - 1) + 1e-6) {
        return;
    }
    const auto frame = static_cast<std::size_t>(std::max(place, 0.0));
    const auto share = static_cast<float>(place - static_cast<double>(frame));
    const auto read = [&]<class T>(const std::vector<T>& values) -> T {
        return (1 - share) * values[frame] + share * values[std::min(frame + 1, values.size() - 1)];
    };
    const Quat heading = carriage.place_of(pose).rotation();
    const PlacedFeet feet = feet_of(carriage, pose);
    const float sink = read(sinks_);
    carriage.sink(pose, sink);
    for (const int side : both_sides) {
        const Vec3 shift = heading * read(shifts_[side]);
        const Vec3 turned = heading * read(turns_[side]);
        // Near a straight knee, even rounding would bend it.
        if ((sink + shift.norm()) / carriage.size() + turned.norm() > 2e-5F) {
            carriage.put_foot(pose, side,
                              {feet[side].ankle + shift, from_rotation_vector(turned) * feet[side].rotation});
        }
    }
}

}  // namespace toile::motion
