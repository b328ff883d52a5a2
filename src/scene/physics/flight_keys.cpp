#include "physics/flight_keys.h"

#include "physics/solids.h"
#include "toile/motion/carriage.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

/// Samples a second of an object's own animation.
constexpr double own_rate = 60;

/// A pose for each time. That of a rigid body is its one transform.
struct Take {
    std::vector<double> times;
    std::vector<Pose> poses;

    void add(double time, Pose pose) {
        if (times.empty() || time > times.back() + 1e-4) {
            times.push_back(time);
            poses.push_back(std::move(pose));
        }
    }

    /// Drops the end in which nothing moves by more than `slight`, in metres and radians.
    void trim(float slight) {
        const auto is_as_last = [&](const Pose& pose) {
            return std::ranges::equal(pose, poses.back(), [&](const Transform& a, const Transform& b) {
                return (a.translation - b.translation).norm() <= slight &&
                       (a.rotation.conjugate() * b.rotation).vec().norm() <= slight;
            });
        };
        const auto moving = std::ranges::find_if_not(poses.rbegin(), poses.rend(), is_as_last);
        poses.resize(poses.rend() - moving + 1);
        times.resize(poses.size());
    }
};

/// New keys can be let into an object's own, unless something plays beneath those or they do not hold at their ends.
bool needs_whole(const Scene& scene, const Object& object, std::string_view prefix) {
    return is_played(scene, object.id) || std::ranges::any_of(animation_of(object).keys, [&](const auto& entry) {
               return entry.first.starts_with(prefix) &&
                      std::ranges::any_of(entry.second->channels, [](const Channel& channel) {
                          return channel.before != Beyond::hold || channel.after != Beyond::hold;
                      });
           });
}

/// `simulated` gives the pose at a sample of the flight, and `own` the pose at any time without physics.
Take take_of(const Scene& scene, const Participant& participant, const HandedKeys& handed,
             std::span<const double> times, const std::function<Pose(std::size_t)>& simulated,
             const std::function<Pose(double)>& own, const Puppet* puppet = nullptr) {
    const PhysicsSettings& settings = participant.settings;
    Take take;
    for (int frame = 0; handed.whole && frame + 0.25 < settings.start * own_rate; ++frame) {
        take.add(frame / own_rate, own(frame / own_rate));
    }
    const double blend = std::clamp(settings.blend, 0.01, std::max(times.back() - times.front(), 0.01));
    for (std::size_t k = 0; k < times.size(); ++k) {
        Pose pose = simulated(k);
        if (const double left = (settings.end - times[k]) / blend; handed.goes_back && left < 1) {
            const float share = smoothstep(1, 0, static_cast<float>(left));
            if (puppet != nullptr) {
                pose = puppet->ragdoll().between(pose, own(times[k]), share,
                                                 world_from_object(scene, participant.id(), times[k]));
            } else {
                mix_poses(pose, own(times[k]), share);
            }
        }
        take.add(times[k], std::move(pose));
    }
    if (const double last = duration(scene); handed.whole && handed.goes_back && last > settings.end) {
        for (const double time : even_times(settings.end, last, own_rate)) {
            take.add(time, own(time));
        }
    }
    return take;
}

FittedKeys rigid_keys(const Scene& scene, const Participant& participant, const physics::Solid& solid,
                      const physics::Flight& flight, const HandedKeys& handed, FitSettings settings) {
    const ObjectId id = participant.id();
    const auto own = [&](double time) { return Pose{object_at(scene, id, time).transform}; };
    const Affine first = world_from_object(scene, id, flight.times.front());
    const Affine link_from_object = rigid_part(first).matrix().inverse() * first;
    const auto simulated = [&](std::size_t k) {
        const Affine holder = Moment{scene, flight.times[k]}.world_from_holder(id);
        return Pose{decomposed(holder.inverse() * flight.links[k].front().matrix() * link_from_object)};
    };
    Take take = take_of(scene, participant, handed, flight.times, simulated, own);
    if (!handed.goes_back) {
        take.trim(1e-5F);
    }
    // Its scale is left to its own keys.
    const Vec3 scale = own(flight.times.front()).front().scale;
    std::vector<Transform> transforms;
    transforms.reserve(take.poses.size());
    for (const Pose& pose : take.poses) {
        transforms.push_back({pose.front().translation, pose.front().rotation, scale});
    }
    const Box box = physics::bounds_of(solid);
    std::vector<Vec3> corners;
    corners.reserve(8);
    for (int corner = 0; corner < 8; ++corner) {
        corners.push_back(link_from_object.inverse() * box.corner(static_cast<Box::CornerType>(corner)));
    }
    for (const physics::Impact& impact : flight.impacts) {
        settings.contacts.push_back(impact.time);
    }
    settings.contacts.push_back(flight.times.front());
    settings.start = values_at(animation_of(scene.at(id)).keys, take.times.front());
    const double enlarged =
        Moment{scene, flight.times.front()}.world_from_holder(id).linear().colwise().norm().maxCoeff();
    settings.tolerance /= enlarged;
    FittedKeys fitted = fit_transforms(take.times, transforms, corners, settings);
    fitted.max_error *= enlarged;
    return fitted;
}

/// The paths of the user's turns and shifts, which are added to whatever the joints' keys give.
std::vector<std::string> additions_of(const Scene& scene, ObjectId id) {
    std::vector<std::string> paths;
    for (Keyable& each : stored_keyables(object_at(scene, id, 0.0))) {
        if (each.path.starts_with("pose.") || each.path.starts_with("shifts.")) {
            paths.push_back(std::move(each.path));
        }
    }
    return paths;
}

/// The joints' properties in which the take differs from what is played.
std::set<std::string> changed_paths(const Scene& scene, const Object& figure, const Take& take) {
    const auto skeleton = figure_of(figure).skeleton;
    std::set<std::pair<std::size_t, JointPart>> changed;
    for (std::size_t k = 0; k < take.times.size(); k += 4) {
        const Pose played = played_pose(scene, figure, take.times[k]);
        for (std::size_t j = 0; j < played.size(); ++j) {
            if ((played[j].rotation.conjugate() * take.poses[k][j].rotation).vec().norm() > 1e-5F) {
                changed.emplace(j, JointPart::rotation);
            }
            if (!played[j].translation.isApprox(take.poses[k][j].translation, 1e-4F)) {
                changed.emplace(j, JointPart::translation);
            }
        }
    }
    std::set<std::string> paths;
    for (const auto& [joint, part] : changed) {
        paths.insert(joint_path(skeleton->joints[joint].name, part));
    }
    return paths;
}

/// A capture may pass a joint's limits. Keyed angles could not follow it there, but a quaternion can.
void free_from_limits(const Skeleton& skeleton, const Take& take, PropertyValues& start) {
    for (std::size_t j = 0; j < skeleton.joints.size(); ++j) {
        const Joint& joint = skeleton.joints[j];
        if (std::ranges::any_of(take.poses, [&](const Pose& pose) {
                return within_limits(joint, pose[j].rotation).angularDistance(pose[j].rotation) > 3e-3F;
            })) {
            start[joint_path(joint.name, JointPart::rotation)] = {0, 0, 0, 1};
        }
    }
}

FittedKeys joint_keys(const Scene& scene, const Participant& participant, const Puppet& puppet,
                      const physics::Flight& flight, const HandedKeys& handed, FitSettings settings) {
    const Object& figure = scene.at(participant.id());
    const auto own = [&](double time) { return Moment{scene, time, Stage::posed}.pose(figure); };
    const auto simulated = [&](std::size_t k) {
        settings.progress.check();
        const double time = flight.times[k];
        const auto since = static_cast<float>(time - flight.times.front());
        return puppet.ragdoll().posed(puppet.pose(time), flight.links[k], world_from_object(scene, figure.id, time),
                                      smoothstep(0.3F, 0, since));
    };
    Take take = take_of(scene, participant, handed, flight.times, simulated, own, &puppet);
    const std::set<std::string> paths = changed_paths(scene, figure, take);
    if (!handed.goes_back) {
        take.trim(1e-4F);
    }
    settings.start = values_at(animation_of(figure).keys, take.times.front());
    if (handed.whole) {
        free_from_limits(*figure_of(figure).skeleton, take, settings.start);
    }
    const double enlarged =
        world_from_object(scene, figure.id, flight.times.front()).linear().colwise().norm().maxCoeff();
    settings.tolerance /= enlarged;
    FittedKeys fitted = fit_joint_properties(*figure_of(figure).skeleton, take.times, take.poses, settings, paths);
    fitted.max_error *= enlarged;
    // The joints' keys have taken these in.
    for (const std::string& path : additions_of(scene, figure.id)) {
        set_key(fitted.keys, path, fitted.from, std::array{0.0, 0.0, 0.0});
        fitted.key_count += 3;
    }
    return fitted;
}

std::vector<Marker> main_contacts(std::span<const physics::Impact> impacts) {
    constexpr std::size_t most = 12;
    const double hardest = impacts.empty() ? 0 : std::ranges::max(impacts, {}, &physics::Impact::jolt).jolt;
    std::vector<Marker> contacts;
    for (const physics::Impact& impact : impacts) {
        if (impact.jolt >= 0.15 * hardest && contacts.size() < most) {
            contacts.push_back({.time = impact.time});
        }
    }
    return contacts;
}

}  // namespace

HandedKeys keys_of_flight(const Scene& scene, const Troupe& troupe, std::size_t actor, const physics::Flight& flight,
                          FitSettings settings) {
    const Participant& participant = troupe.participants[actor];
    const Object& object = scene.at(participant.id());
    const Puppet* puppet = troupe.puppets[actor].get();
    HandedKeys handed{
        .whole = puppet != nullptr ? needs_whole(scene, object, "joints.") || !additions_of(scene, object.id).empty()
                                   : needs_whole(scene, object, "transform."),
        .goes_back = goes_back(scene, participant) && flight.times.back() > participant.settings.end - 1e-3,
        .contacts = main_contacts(flight.impacts)};
    handed.fitted = puppet != nullptr ? joint_keys(scene, participant, *puppet, flight, handed, std::move(settings))
                                      : rigid_keys(scene, participant, troupe.actors[actor].links.front().solid, flight,
                                                   handed, std::move(settings));
    return handed;
}

}  // namespace toile
