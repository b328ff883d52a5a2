#include <cmath>
#include <limits>

#include "clips/plan.h"
#include "clips/playing.h"
#include "toile/core/euler.h"
#include "toile/scene/animation.h"

namespace toile {
namespace {

constexpr std::string_view translation_path = "transform.translation";
constexpr std::string_view rotation_path = "transform.rotation";

bool is_rotation(std::string_view path) {
    return path.ends_with("rotation") || path.starts_with("pose.");
}

double or_zero(double number) {
    return std::isnan(number) ? 0 : number;
}

/// Where the values put the object's own transform over the floor, and how they tilt it.
struct Standing {
    FloorPlace place;
    Quat tilt = Quat::Identity();

    explicit Standing(const PropertyValues& values) {
        if (const auto found = values.find(translation_path); found != values.end() && found->second.size() == 3) {
            place.at = Eigen::Vector3d(or_zero(found->second[0]), 0, or_zero(found->second[2])).cast<float>();
        }
        if (const auto found = values.find(rotation_path); found != values.end()) {
            const Numbers& numbers = found->second;
            const Quat rotation = rotation_from(numbers);
            place.heading =
                numbers.size() == 3 ? static_cast<float>(or_zero(numbers[1])) : twist_angle(rotation, Vec3::UnitY());
            tilt = place.rotation().conjugate() * rotation;
        }
    }

    /// What has rolled over between the two has no heading to go by.
    [[nodiscard]] FloorPlace move_to(const Standing& other) const {
        const bool turns = tilt.angularDistance(other.tilt) < radians(30);
        return FloorPlace{other.place.at, turns ? other.place.heading - place.heading : 0} * FloorPlace{-place.at};
    }
};

void move_values(PropertyValues& values, const FloorPlace& by) {
    if (const auto found = values.find(translation_path); found != values.end() && found->second.size() == 3) {
        const Vec3 at = Standing(values).place.at;
        const Vec3 shift = (by * FloorPlace{at}).at - at;
        for (const int axis : {0, 2}) {
            found->second[axis] = shift[axis] == 0 ? found->second[axis] : or_zero(found->second[axis]) + shift[axis];
        }
    }
    if (const auto found = values.find(rotation_path); found != values.end() && by.heading != 0) {
        Numbers& numbers = found->second;
        if (numbers.size() == 3) {
            numbers[1] = or_zero(numbers[1]) + by.heading;
        } else {
            numbers = rotation_numbers(by.rotation() * rotation_from(numbers), numbers);
        }
    }
}

bool steps(const Channel& channel) {
    return !channel.keys.empty() && channel.keys.front().leaves == Interpolation::step;
}

/// Each side of a loop's seam makes up half of the gap. Corners stay, since a keyed bounce means its own.
void ease_seam(const PlannedStrip& strip, double played, long pass, PropertyValues& values) {
    const double span = strip.to - strip.from;
    const long seam = std::lround(played / span);
    const double after = played - static_cast<double>(seam) * span;
    const float near = smoothstep(static_cast<float>(std::min(0.2, span / 2)), 0, static_cast<float>(std::abs(after)));
    if (seam == 0 || near == 0 || static_cast<double>(seam) * span > strip.last - same_moment) {
        return;
    }
    const bool leaving = pass < seam;
    PropertyValues across = leaving ? strip.first_values : strip.last_values;
    move_values(across, leaving ? strip.pass : strip.pass.inverse());
    for (auto& [path, numbers] : values) {
        const Numbers& own = (leaving ? strip.last_values : strip.first_values).at(path);
        const Numbers other =
            is_rotation(path) ? rotation_numbers(rotation_from(across.at(path)), own) : across.at(path);
        for (std::size_t n = 0; n < std::min(numbers.size(), other.size()); ++n) {
            numbers[n] += steps(strip.keys.at(path)->channels[n]) ? 0 : near / 2 * or_zero(other[n] - own[n]);
        }
    }
}

/// Before it is moved to follow another.
PropertyValues own_values(const PlannedStrip& strip, double time) {
    const double played = strip.played(time);
    const auto [pass, clip_time] = strip.in_clip(played);
    if (strip.source.motion) {
        PropertyValues values;
        for (const auto& [name, curve] : strip.source.motion->morphs) {
            values["morphs." + name] = {curve->at(clip_time)};
        }
        return values;
    }
    PropertyValues values = values_at(strip.keys, clip_time);
    if (strip.loops()) {
        ease_seam(strip, played, pass, values);
        move_values(values, strip.pass.repeated(pass));
    }
    return values;
}

PropertyValues placed_values(const PlannedStrip& strip, double time) {
    PropertyValues values = own_values(strip, time);
    move_values(values, strip.move);
    return values;
}

/// A mask leaves out the turns and shifts of its other joints.
Keys keys_to_play(const PlannedStrip& strip, const Carriage* figure) {
    Keys keys = strip.source.action->keys;
    std::erase_if(keys, [&](const auto& entry) {
        const std::string& path = entry.first;
        const bool posing = figure != nullptr && (path.starts_with("pose.") || path.starts_with("shifts."));
        const auto joint = posing ? figure->skeleton().find_joint(path.substr(path.find('.') + 1)) : std::nullopt;
        return joint_of_path(path) || (joint && !strip.mask[*joint]);
    });
    return keys;
}

/// The values of one object, track by track.
class ValueMixer {
public:
    explicit ValueMixer(const Object& object) : object_(object) {}

    void layer(std::span<const StripShare> shares, double time) {
        std::vector<PropertyValues> own;
        std::map<std::string_view, float> mixed;
        own.reserve(shares.size());
        for (const StripShare& each : shares) {
            for (const auto& entry :
                 own.emplace_back(each.counts() > 0 ? placed_values(*each.strip, time) : PropertyValues())) {
                float& left = mixed.try_emplace(entry.first, 1.0F).first->second;
                left = std::max(left - (each.strip->strip.mixing == Mixing::replace ? each.counts() : 0), 0.0F);
            }
        }
        for (const bool adding : {false, true}) {
            for (std::size_t s = 0; s < shares.size(); ++s) {
                if ((shares[s].strip->strip.mixing != Mixing::replace) != adding) {
                    continue;
                }
                for (const auto& [path, numbers] : own[s]) {
                    if (adding) {
                        add(path, numbers, reference_of(*shares[s].strip, path, numbers), shares[s].counts());
                    } else {
                        mixed[path] += shares[s].counts();
                        replace(path, numbers, shares[s].counts() / mixed[path]);
                    }
                }
            }
        }
    }

    void replace(const std::string& path, const Numbers& numbers, float share) {
        if (share > 1 - 1e-6F && (!values.contains(path) || values[path].size() != numbers.size())) {
            values[path] = numbers;
            return;
        }
        Numbers& now = filled(path, numbers.size());
        if (share < 1 && is_rotation(path)) {
            const Quat from = rotation_from(now);
            now = rotation_numbers(from.slerp(share, rotation_from(numbers, from)), numbers);
            return;
        }
        const Keyable* stored = share < 1 ? stored_at(path) : nullptr;
        const double counts = stored != nullptr && stored->numeric != Numeric::real ? std::round(share) : share;
        for (std::size_t n = 0; n < std::min(now.size(), numbers.size()); ++n) {
            now[n] += counts * or_zero(numbers[n] - now[n]);
        }
    }

    PropertyValues values;

private:
    static Numbers reference_of(const PlannedStrip& strip, const std::string& path, const Numbers& like) {
        if (strip.strip.mixing == Mixing::add) {
            return strip.first_values.at(path);
        }
        return is_rotation(path) ? Numbers(3) : Numbers(like.size(), path == "transform.scale" ? 1 : 0);
    }

    void add(const std::string& path, const Numbers& numbers, const Numbers& reference, float share) {
        Numbers& now = filled(path, numbers.size());
        if (is_rotation(path)) {
            // Angles count on past half a turn, which a quaternion cannot.
            Numbers part = numbers;
            for (std::size_t n = 0; n < part.size() && part.size() == reference.size(); ++n) {
                part[n] = std::lerp(or_zero(reference[n]), or_zero(part[n]), static_cast<double>(share));
            }
            const Quat change = rotation_from(reference).conjugate() * rotation_from(part);
            now = rotation_numbers(
                rotation_from(now) * Quat::Identity().slerp(part.size() == reference.size() ? 1 : share, change), now);
            return;
        }
        for (std::size_t n = 0; n < std::min(now.size(), numbers.size()); ++n) {
            now[n] += share * or_zero(numbers[n] - reference[n]);
        }
    }

    const Keyable* stored_at(const std::string& path) {
        if (stored_.empty()) {
            stored_ = stored_keyables(object_);
        }
        const auto found = std::ranges::find(stored_, path, &Keyable::path);
        return found == stored_.end() ? nullptr : &*found;
    }

    /// The value so far, with what the object stores for each number that has none. A figure stores no zeros.
    Numbers& filled(const std::string& path, std::size_t count) {
        const std::size_t size = is_rotation(path) ? 3 : count;
        Numbers& now = values.try_emplace(path, size, std::numeric_limits<double>::quiet_NaN()).first->second;
        for (std::size_t n = 0; n < now.size(); ++n) {
            if (std::isnan(now[n])) {
                const Keyable* stored = stored_at(path);
                now[n] = stored != nullptr && n < stored->numbers.size() ? stored->numbers[n] : 0;
            }
        }
        return now;
    }

    const Object& object_;
    std::vector<Keyable> stored_;
};

}  // namespace

void plan_values(TracksPlan& plan) {
    for (std::vector<PlannedStrip>& track : plan.tracks) {
        const PlannedStrip* last = nullptr;
        for (PlannedStrip& planned : track) {
            const ClipStrip& strip = planned.strip;
            if (planned.source.motion) {
                for (const auto& [name, curve] : planned.source.motion->morphs) {
                    planned.first_values["morphs." + name] = {curve->at(planned.from)};
                }
            } else {
                planned.keys = keys_to_play(planned, plan.carriage.get());
                planned.first_values = values_at(planned.keys, planned.from);
                planned.last_values = values_at(planned.keys, planned.to);
                planned.pass = Standing(planned.first_values).move_to(Standing(planned.last_values));
            }
            plan.has_values = plan.has_values || !planned.first_values.empty();
            if (strip.mixing != Mixing::replace || !planned.first_values.contains(translation_path)) {
                continue;
            }
            if (last != nullptr && strip.follows) {
                const double middle = strip.start + planned.takeover / 2;
                const Standing own(own_values(planned, middle));
                Standing left(placed_values(*last, middle));
                if (!planned.first_values.contains(rotation_path) || !last->first_values.contains(rotation_path)) {
                    left.place.heading = own.place.heading;
                }
                planned.move = own.move_to(left);
            }
            const Vec3 start = Standing(own_values(planned, strip.start)).place.at;
            planned.move = strip.turn == 0
                               ? planned.move
                               : planned.move * FloorPlace{start, static_cast<float>(strip.turn)} * FloorPlace{-start};
            last = &planned;
        }
    }
}

PropertyValues values_over_tracks(const Scene& scene, const Object& object, double time, PropertyValues on_top) {
    const Object* tracks = playing_tracks(scene, object.id);
    const auto plan = tracks == nullptr ? nullptr : plan_of(scene, *tracks);
    if (!plan || !plan->has_values) {
        return on_top;
    }
    // `object` may be a copy that has these values already.
    ValueMixer mixer(scene.at(object.id));
    for (const std::vector<PlannedStrip>& track : plan->tracks) {
        mixer.layer(shares_at(track, *tracks, time), time);
    }
    for (const auto& [path, numbers] : on_top) {
        mixer.replace(path, numbers, 1);
    }
    return std::move(mixer.values);
}

}  // namespace toile
