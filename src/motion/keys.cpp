#include "toile/motion/keys.h"

#include <fmt/format.h>

#include <cmath>

#include "toile/core/error.h"
#include "toile/core/euler.h"
#include "toile/rig/joint_angles.h"

namespace toile {
namespace {

constexpr std::string_view joints_prefix = "joints.";
constexpr std::array<std::string_view, 3> joint_parts{"rotation", "translation", "scale"};

/// `vector` with the numbers that are given in place of its own.
template <class Vector>
Vector overlaid(Vector vector, std::span<const double> numbers) {
    for (int n = 0; n < std::min<int>(vector.size(), static_cast<int>(numbers.size())); ++n) {
        vector[n] = std::isnan(numbers[n]) ? vector[n] : static_cast<float>(numbers[n]);
    }
    return vector;
}

Numbers numbers_of(const auto& vector) {
    return Numbers(vector.begin(), vector.end());
}

bool has_gap(std::span<const double> numbers) {
    return numbers.size() < 3 || std::ranges::any_of(numbers, [](double number) { return std::isnan(number); });
}

PropertyKeys copy_with(const Keys& keys, const std::string& path, std::size_t channels) {
    const auto found = keys.find(path);
    PropertyKeys copy = found == keys.end() ? PropertyKeys{std::vector<Channel>(channels)} : *found->second;
    if (copy.channels.size() != channels) {
        throw Error(fmt::format("the keys of '{}' have {} numbers each, not {}", path, copy.channels.size(), channels));
    }
    return copy;
}

void store(Keys& keys, const std::string& path, PropertyKeys changed) {
    changed.validate();
    if (changed.key_count() == 0) {
        keys.erase(path);
    } else {
        keys[path] = std::make_shared<const PropertyKeys>(std::move(changed));
    }
}

void splice(Channel& channel, const Channel& fresh, double from, double to) {
    const std::vector<Key> old = channel.keys;
    const bool has_before = !old.empty() && old.front().time < from - same_moment;
    const bool has_after = !old.empty() && old.back().time > to + same_moment;
    std::vector<Key> added = fresh.keys;
    // Each new end takes over the outer half of the key that the old curve has there.
    const auto join = [&](Key& end, bool at_start) {
        channel.split(end.time);
        const Key& cut = channel.keys[*channel.key_at(end.time)];
        (at_start ? end.slope_in : end.slope_out) = at_start ? cut.slope_in : cut.slope_out;
        end.leaves = at_start ? end.leaves : cut.leaves;
        end.tangents = end.slope_in == end.slope_out ? Tangents::aligned : Tangents::broken;
    };
    if (has_before && !added.empty()) {
        join(added.front(), true);
    }
    if (has_after && !added.empty()) {
        join(added.back(), false);
    }
    std::erase_if(channel.keys,
                  [&](const Key& key) { return key.time >= from - same_moment && key.time <= to + same_moment; });
    channel.keys.insert(channel.keys.end(), added.begin(), added.end());
    channel.settle();
}

}  // namespace

Numbers PropertyKeys::at(double time) const {
    Numbers numbers(channels.size());
    std::ranges::transform(channels, numbers.begin(), [&](const Channel& channel) { return channel.at(time); });
    return numbers;
}

std::size_t PropertyKeys::key_count() const {
    std::size_t count = 0;
    for (const Channel& channel : channels) {
        count += channel.keys.size();
    }
    return count;
}

void PropertyKeys::validate() const {
    if (channels.empty() || channels.size() > 4) {
        throw Error("a property has from one to four numbers");
    }
    std::ranges::for_each(channels, &Channel::validate);
}

void validate_keys(const Keys& keys) {
    for (const auto& [path, property] : keys) {
        if (!property) {
            throw Error(fmt::format("the keys of '{}' are missing", path));
        }
    }
}

PropertyValues values_at(const Keys& keys, double time) {
    PropertyValues values;
    for (const auto& [path, property] : keys) {
        values.emplace_hint(values.end(), path, property->at(time));
    }
    return values;
}

std::optional<std::pair<double, double>> key_range(const Keys& keys) {
    std::optional<std::pair<double, double>> range;
    for (const auto& entry : keys) {
        for (const Channel& channel : entry.second->channels) {
            if (!channel.keys.empty()) {
                const auto [first, last] = range.value_or(std::pair(latest_key, -latest_key));
                range = {std::min(first, channel.keys.front().time), std::max(last, channel.keys.back().time)};
            }
        }
    }
    return range;
}

std::vector<double> key_times(const Keys& keys) {
    std::vector<double> times;
    for (const auto& entry : keys) {
        for (const Channel& channel : entry.second->channels) {
            std::ranges::transform(channel.keys, std::back_inserter(times), &Key::time);
        }
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end(), [](double a, double b) { return b - a <= same_moment; }),
                times.end());
    return times;
}

void set_key(Keys& keys, const std::string& path, double time, std::span<const double> numbers, Interpolation leaves) {
    PropertyKeys changed = copy_with(keys, path, numbers.size());
    for (std::size_t n = 0; n < numbers.size(); ++n) {
        if (!std::isnan(numbers[n])) {
            changed.channels[n].set_value(time, numbers[n], leaves);
        }
    }
    store(keys, path, std::move(changed));
}

void splice_keys(Keys& keys, const std::string& path, const PropertyKeys& fresh, double from, double to) {
    PropertyKeys changed = copy_with(keys, path, fresh.channels.size());
    for (std::size_t n = 0; n < fresh.channels.size(); ++n) {
        splice(changed.channels[n], fresh.channels[n], from, to);
    }
    store(keys, path, std::move(changed));
}

Quat rotation_from(std::span<const double> numbers, const Quat& otherwise) {
    if (numbers.size() == 4) {
        const Quat rotation(overlaid<Vec4>(otherwise.coeffs(), numbers));
        return std::isnormal(rotation.squaredNorm()) ? rotation.normalized() : otherwise;
    }
    return from_euler_angles(overlaid<Vec3>(has_gap(numbers) ? euler_angles(otherwise) : Vec3::Zero(), numbers));
}

Numbers rotation_numbers(const Quat& rotation, std::span<const double> near) {
    if (near.size() == 4) {
        const bool opposed = overlaid<Vec4>(Vec4::Zero(), near).dot(rotation.coeffs()) < 0;
        return numbers_of(opposed ? Vec4(-rotation.coeffs()) : Vec4(rotation.coeffs()));
    }
    return numbers_of(euler_angles(rotation, overlaid<Vec3>(Vec3::Zero(), near)));
}

std::string joint_path(std::string_view joint, JointPart part) {
    return fmt::format("{}{}.{}", joints_prefix, joint, joint_parts.at(static_cast<std::size_t>(part)));
}

std::optional<std::pair<std::string_view, JointPart>> joint_of_path(std::string_view path) {
    const std::size_t dot = path.rfind('.');
    if (!path.starts_with(joints_prefix) || dot < joints_prefix.size()) {
        return std::nullopt;
    }
    const auto* const part = std::ranges::find(joint_parts, path.substr(dot + 1));
    if (part == joint_parts.end()) {
        return std::nullopt;
    }
    return std::pair(path.substr(joints_prefix.size(), dot - joints_prefix.size()),
                     static_cast<JointPart>(part - joint_parts.begin()));
}

Numbers joint_numbers(const Joint& joint, const Transform& posed, JointPart part, std::span<const double> near) {
    if (part == JointPart::translation) {
        return numbers_of(Vec3(posed.translation - joint.rest.translation));
    }
    if (part == JointPart::scale) {
        return numbers_of(Vec3(posed.scale.binaryExpr(
            joint.rest.scale, [](float scale, float rest) { return rest == 0 ? 1.0F : scale / rest; })));
    }
    if (near.size() == 4) {
        return rotation_numbers(joint.rest.rotation.conjugate() * posed.rotation, near);
    }
    const Vec3 axis = joint.limits.value_or(JointLimits{}).axis;
    const Vec3 wanted = overlaid<Vec3>(Vec3::Zero(), near);
    const Vec3 angles = joint_angles(joint, posed.rotation);
    const float twist = angles.dot(axis);
    Vec3 swing = angles - twist * axis;
    // A somersault counts on past half a turn, as a spin does.
    if (const float size = swing.norm(); size > 1e-3F) {
        swing *= unwound(size, wanted.dot(swing) / size) / size;
    } else if (const Vec3 earlier = wanted - wanted.dot(axis) * axis; earlier.norm() > pi) {
        swing = unwound(0, earlier.norm()) * earlier.normalized();
    }
    return numbers_of(Vec3(swing + unwound(twist, wanted.dot(axis)) * axis));
}

void set_joint_numbers(const Joint& joint, Transform& posed, JointPart part, std::span<const double> numbers) {
    const bool lacks = has_gap(numbers);
    const Numbers now = lacks ? joint_numbers(joint, posed, part, numbers) : Numbers();
    const Vec3 vector = overlaid(overlaid<Vec3>(Vec3::Zero(), now), numbers);
    if (part == JointPart::translation) {
        posed.translation = joint.rest.translation + vector;
    } else if (part == JointPart::scale) {
        posed.scale = joint.rest.scale.cwiseProduct(vector);
    } else if (numbers.size() == 4) {
        const Quat& rest = joint.rest.rotation;
        // Captured motion may pass the limits, and the keys that stand for it must be able to.
        posed.rotation = rest * rotation_from(numbers, rest.conjugate() * posed.rotation);
    } else {
        posed.rotation = within_limits(joint, joint_rotation(joint, vector));
    }
}

bool apply_joint_values(const PropertyValues& values, const Skeleton& skeleton, Pose& pose) {
    bool any = false;
    for (auto entry = values.lower_bound(joints_prefix);
         entry != values.end() && entry->first.starts_with(joints_prefix); ++entry) {
        const auto named = joint_of_path(entry->first);
        const auto joint = named ? skeleton.find_joint(named->first) : std::nullopt;
        if (joint && !skeleton.joints[*joint].drive) {
            set_joint_numbers(skeleton.joints[*joint], pose[*joint], named->second, entry->second);
            any = true;
        }
    }
    return any;
}

}  // namespace toile
