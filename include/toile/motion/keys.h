#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "toile/core/keyable.h"
#include "toile/motion/channel.h"
#include "toile/rig/skeleton.h"

namespace toile {

/// The keys of one property: a channel for each of its numbers. One with no keys leaves its number alone.
struct PropertyKeys {
    std::vector<Channel> channels;

    [[nodiscard]] Numbers at(double time) const;
    [[nodiscard]] std::size_t key_count() const;

    static void fields(auto& self, auto&& field) { field(self.channels, {.name = "channels"}); }
    void validate() const;
};

/// By the properties' paths. None is null. A copy is cheap, and an edit replaces only the properties that it touches.
using Keys = std::map<std::string, std::shared_ptr<const PropertyKeys>>;

/// Throws Error at a null entry. For whoever reads keys through a table of fields.
void validate_keys(const Keys& keys);

[[nodiscard]] PropertyValues values_at(const Keys& keys, double time);

/// The times of the first key and of the last; nothing if there are no keys.
[[nodiscard]] std::optional<std::pair<double, double>> key_range(const Keys& keys);

/// Every time at which some channel has a key, in order.
[[nodiscard]] std::vector<double> key_times(const Keys& keys);

/// Keys each number that is not NaN, as `Channel::set_value` does. Throws Error if the property has keys for another
/// count of numbers.
void set_key(Keys& keys, const std::string& path, double time, std::span<const double> numbers,
             Interpolation leaves = Interpolation::cubic);

/// Puts `fresh` in the place of the property's keys from one time to another. The curve outside keeps its shape, up to
/// the nearest key. Throws Error as `set_key` does.
void splice_keys(Keys& keys, const std::string& path, const PropertyKeys& fresh, double from, double to);

/// Three Euler angles or a quaternion as a rotation. What is NaN comes from `otherwise`.
[[nodiscard]] Quat rotation_from(std::span<const double> numbers, const Quat& otherwise = Quat::Identity());
/// The inverse: as many numbers as `near` has, or else three, and as near to those as can be.
[[nodiscard]] Numbers rotation_numbers(const Quat& rotation, std::span<const double> near = {});

// Joints have properties of their own, which take the place of what a clip gives. All count from the joint's rest, and
// so follow a change of body. A rotation is the three `joint_angles`, or a quaternion.

enum class JointPart { rotation, translation, scale };

/// Such as "joints.l_knee.rotation".
[[nodiscard]] std::string joint_path(std::string_view joint, JointPart part);
/// The inverse; nothing for the path of another property.
[[nodiscard]] std::optional<std::pair<std::string_view, JointPart>> joint_of_path(std::string_view path);

/// One part of a joint's transform as its property has it, near `near` as for `rotation_numbers`.
[[nodiscard]] Numbers joint_numbers(const Joint& joint, const Transform& posed, JointPart part,
                                    std::span<const double> near = {});
/// The inverse. Three angles are held within the joint's limits; a quaternion, as of a capture, is taken as it is.
void set_joint_numbers(const Joint& joint, Transform& posed, JointPart part, std::span<const double> numbers);

/// Sets the joints that `values` names and the skeleton has, but no driven joint. Returns whether there were any.
bool apply_joint_values(const PropertyValues& values, const Skeleton& skeleton, Pose& pose);

}  // namespace toile
