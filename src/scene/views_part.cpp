#include "toile/scene/views_part.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "make_kind.h"

namespace toile {
namespace {

/// What changes smoothly from view to view. Headings, and not quaternions, keep the horizon level on the way.
using Channels = Eigen::Array<double, 11, 1>;
enum Channel { eye = 0, target = 3, yaw = 6, pitch, roll, log_distance, field_of_view };

double nearest_turn(double angle, double near) {
    return near + std::remainder(angle - near, 2 * std::numbers::pi);
}

/// The angles are those nearest to the ones in `near`.
Channels channels_of(const Camera& camera, const Channels& near = Channels::Zero()) {
    const Mat3 axes = camera.world_from_view().linear();
    const float level = std::hypot(axes(0, 2), axes(2, 2));
    const bool vertical = level < 1e-4F;
    Channels channels;
    channels.segment<3>(eye) = camera.eye.cast<double>();
    channels.segment<3>(target) = camera.target.cast<double>();
    channels[yaw] =
        nearest_turn(vertical ? std::atan2(-axes(2, 0), axes(0, 0)) : std::atan2(axes(0, 2), axes(2, 2)), near[yaw]);
    channels[pitch] = std::atan2(-axes(1, 2), level);
    channels[roll] = nearest_turn(vertical ? 0 : std::atan2(axes(1, 0), axes(1, 1)), near[roll]);
    channels[log_distance] = std::log(camera.distance());
    channels[field_of_view] = camera.field_of_view;
    return channels;
}

/// Between two views of one point the camera goes round it, and not through it.
bool orbits(const Channels& from, const Channels& to) {
    const Channels change = to - from;
    return change.segment<3>(target).matrix().norm() < 0.1 * change.segment<3>(eye).matrix().norm();
}

/// One flight from a key to the next.
struct Leg {
    Channels from;
    Channels to;
    double seconds = 0;

    [[nodiscard]] Channels slope() const { return (to - from) / seconds; }
};

/// The rate at the key between two legs, at which neither overshoots (Fritsch and Butland 1984).
Channels rate_between(const Leg& before, const Leg& after) {
    if (before.seconds <= 0 || after.seconds <= 0 || orbits(before.from, before.to) != orbits(after.from, after.to)) {
        return Channels::Zero();
    }
    const double first = 2 * after.seconds + before.seconds;
    const double second = after.seconds + 2 * before.seconds;
    const Channels product = before.slope() * after.slope();
    return (product > 0).select((first + second) * product / (first * after.slope() + second * before.slope()), 0);
}

Camera camera_of(const Channels& channels, bool about_target, Camera camera) {
    const Eigen::Array<float, 11, 1> at = channels.cast<float>();
    const Quat turned = turn(at[yaw], Vec3::UnitY()) * turn(at[pitch], Vec3::UnitX()) * turn(at[roll], Vec3::UnitZ());
    const Vec3 sight = turned * Vec3(0, 0, -std::exp(at[log_distance]));
    camera.eye = about_target ? Vec3(at.segment<3>(target).matrix() - sight) : Vec3(at.segment<3>(eye).matrix());
    camera.target = camera.eye + sight;
    const bool upright = std::abs(std::remainder(at[roll], 2 * pi)) < 1e-5F && std::cos(at[pitch]) > 0.01F;
    camera.up = upright ? Vec3::UnitY() : Vec3(turned * Vec3::UnitY());
    camera.field_of_view = at[field_of_view];
    return camera;
}

}  // namespace

const Kind& ViewsPart::kind() const {
    static const Kind views = make_kind<ViewsPart>("views");
    return views;
}

void ViewsPart::validate() const {
    std::set<std::string_view> names;
    for (const Bookmark& bookmark : bookmarks) {
        if (bookmark.name.empty()) {
            throw Error("a bookmark needs a name");
        }
        if (!names.insert(bookmark.name).second) {
            throw Error(fmt::format("there is already a bookmark '{}'", bookmark.name));
        }
    }
    for (std::size_t index = 0; index < keys.size(); ++index) {
        const ViewKey& key = keys[index];
        if (!names.contains(key.bookmark)) {
            throw Error(fmt::format("the fly-through passes '{}', which is no bookmark", key.bookmark));
        }
        if (index == 0) {
            continue;
        }
        if (const ViewKey& last = keys[index - 1]; key.time <= last.time || key.time < last.time + last.hold - 1e-9) {
            throw Error(fmt::format("the camera is at '{}' until {:.2f} s, so it cannot reach '{}' at {:.2f} s",
                                    last.bookmark, last.time + last.hold, key.bookmark, key.time));
        }
    }
}

std::optional<Camera> ViewsPart::camera_at(double time) const {
    if (keys.empty()) {
        return std::nullopt;
    }
    const auto camera = [&](std::size_t key) -> const Camera& {
        return std::ranges::find(bookmarks, keys[key].bookmark, &Bookmark::name)->camera;
    };
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(keys, time, {}, &ViewKey::time) - keys.begin());
    if (next == 0) {
        return camera(0);
    }
    const std::size_t last = next - 1;
    const auto leaves = [&](std::size_t key) { return keys[key].time + keys[key].hold; };
    if (next == keys.size() || time <= leaves(last)) {
        return camera(last);
    }
    const Channels from = channels_of(camera(last));
    const Leg leg{from, channels_of(camera(next), from), keys[next].time - leaves(last)};
    Channels leaving = Channels::Zero();
    Channels arriving = Channels::Zero();
    if (last > 0 && keys[last].hold == 0) {
        leaving = rate_between({channels_of(camera(last - 1), from), from, keys[last].time - leaves(last - 1)}, leg);
    }
    if (next + 1 < keys.size() && keys[next].hold == 0) {
        arriving =
            rate_between(leg, {leg.to, channels_of(camera(next + 1), leg.to), keys[next + 1].time - leaves(next)});
    }
    const double t = (time - leaves(last)) / leg.seconds;
    const Channels now =
        from + t * t * (3 - 2 * t) * (leg.to - from) + leg.seconds * t * (1 - t) * ((1 - t) * leaving - t * arriving);
    return camera_of(now, orbits(from, leg.to), camera(last));
}

double ViewsPart::duration(const Scene& /*scene*/) const {
    return keys.empty() ? 0 : keys.back().time + keys.back().hold;
}

void ViewsPart::evaluate(const Placement& placement, Frame& frame) const {
    if (placement.time && placement.object.visible && !frame.camera) {
        frame.camera = camera_at(*placement.time);
    }
}

}  // namespace toile
