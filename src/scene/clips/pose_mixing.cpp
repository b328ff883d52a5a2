#include "clips/plan.h"
#include "clips/playing.h"

namespace toile {
namespace {

std::vector<Vec3> joints_moved(const PlannedStrip& strip, const Carriage& carriage) {
    std::vector<Vec3> moved(carriage.skeleton().joints.size(), Vec3::Constant(strip.source.motion ? 1 : 0));
    if (strip.source.action) {
        for (const auto& entry : strip.source.action->keys) {
            const auto named = joint_of_path(entry.first);
            if (const auto joint = named ? carriage.skeleton().find_joint(named->first) : std::nullopt) {
                moved[*joint][static_cast<int>(named->second)] = 1;
            }
        }
    }
    for (std::size_t j = 0; j < moved.size(); ++j) {
        moved[j] *= strip.mask[j] ? 1 : 0;
    }
    return std::ranges::all_of(moved, [](const Vec3& parts) { return parts.isZero(); }) ? std::vector<Vec3>() : moved;
}

void mix_joint(Transform& joint, const Transform& other, const Vec3& shares) {
    joint.rotation = shares.x() > 0 ? joint.rotation.slerp(shares.x(), other.rotation).normalized() : joint.rotation;
    joint.translation += shares.y() * (other.translation - joint.translation);
    joint.scale += shares.z() * (other.scale - joint.scale);
}

/// A motion that is added leaves the figure's place and heading alone.
void add_strip_to(const Carriage& carriage, const PlannedStrip& strip, float share, double time, Pose& pose) {
    Pose own = strip.pose_at(time);
    const FloorPlace place = carriage.place_of(pose);
    if (strip.source.motion) {
        carriage.put(own, {});
        carriage.put(pose, {});
    }
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const Vec3 shares = share * strip.moved[j];
        const Transform& from = strip.reference[j];
        if (shares.x() > 0) {
            const Vec3 change = shares.x() * rotation_vector(from.rotation.conjugate() * own[j].rotation);
            const Quat sum = (pose[j].rotation * from_rotation_vector(change)).normalized();
            pose[j].rotation = within_limits_or(carriage.skeleton().joints[j], sum, {&pose[j].rotation, 1});
        }
        pose[j].translation += shares.y() * (own[j].translation - from.translation);
        pose[j].scale += shares.z() * (own[j].scale - from.scale);
    }
    if (strip.source.motion) {
        carriage.move(pose, place);
    }
}

/// One track over the pose of those beneath it.
void layer(const Carriage& carriage, std::span<const StripShare> shares, double time, Pose& pose) {
    const auto replaces = [](const StripShare& each) {
        return !each.strip->moved.empty() && each.strip->strip.mixing == Mixing::replace && each.counts() > 0;
    };
    std::vector<Vec3> mixed(pose.size(), Vec3::Ones());
    for (const StripShare& each : shares) {
        for (std::size_t j = 0; replaces(each) && j < pose.size(); ++j) {
            mixed[j] = (mixed[j] - each.counts() * each.strip->moved[j]).cwiseMax(0);
        }
    }
    for (const StripShare& each : shares) {
        const Pose own = replaces(each) ? each.strip->pose_at(time) : Pose();
        for (std::size_t j = 0; j < own.size(); ++j) {
            const Vec3 more = each.counts() * each.strip->moved[j];
            mixed[j] += more;
            mix_joint(pose[j], own[j], more.cwiseQuotient(mixed[j].cwiseMax(1e-9F)));
        }
    }
    for (const StripShare& each : shares) {
        if (!each.strip->moved.empty() && each.strip->strip.mixing != Mixing::replace && each.counts() > 0) {
            add_strip_to(carriage, *each.strip, each.counts(), time, pose);
        }
    }
}

/// By the clip's own time.
PoseAt clip_poses(const StripSource& source, const std::shared_ptr<const Carriage>& carriage, const Pose& still) {
    if (source.motion) {
        return [clip = source.motion](double time) { return sample(*clip, time); };
    }
    return [action = source.action, carriage, still](double time) {
        Pose pose = still;
        apply_joint_values(values_at(action->keys, time), carriage->skeleton(), pose);
        return pose;
    };
}

void plan_strip(const TracksPlan& plan, PlannedStrip& strip) {
    const Carriage& carriage = *plan.carriage;
    strip.mask = strip.strip.mask.on(carriage);
    strip.moved = joints_moved(strip, carriage);
    if (strip.moved.empty()) {
        return;
    }
    strip.carries = strip.strip.mixing == Mixing::replace && strip.moved[carriage.hips()].y() > 0;
    const PoseAt own = clip_poses(strip.source, plan.carriage, plan.still);
    const TimedStrip& timed = strip;
    if (strip.loops()) {
        strip.pose_at = [timed, loop = looped(plan.carriage, own, strip.from, strip.to, strip.last)](double time) {
            return loop(timed.played(time));
        };
    } else {
        strip.pose_at = [timed, own](double time) { return own(timed.in_clip(timed.played(time)).second); };
    }
    if (strip.strip.mixing != Mixing::replace) {
        strip.reference = strip.strip.mixing == Mixing::add ? own(strip.from) : rest_pose(carriage.skeleton());
        if (strip.source.motion) {
            carriage.put(strip.reference, {});
        }
    }
}

/// The strip alone, over the still pose.
PoseAt over_still(const TracksPlan& plan, const PlannedStrip& strip) {
    if (strip.carries && strip.strip.mask.empty()) {
        return strip.pose_at;
    }
    return [carriage = plan.carriage, still = plan.still, strip](double time) {
        Pose pose = still;
        layer(*carriage, std::array{StripShare{&strip, 1}}, time, pose);
        return pose;
    };
}

/// Where no strip holds, the figure stands still, in the place that it has come to.
PoseAt sequence_of(const TracksPlan& plan, std::span<const PlannedStrip> track) {
    const auto standing = [](const Pose& pose) -> PoseAt { return [pose](double /*time*/) { return pose; }; };
    std::vector<SequenceLink> links;
    for (const PlannedStrip& planned : track) {
        const ClipStrip& strip = planned.strip;
        const PoseAt motion = over_still(plan, planned);
        const bool opens = links.empty();
        if (opens && (planned.takeover > 0 || !strip.holds)) {
            Pose waiting = plan.still;
            const FloorPlace place = plan.carriage->place_of(motion(strip.start));
            plan.carriage->put(waiting, place);
            links.push_back({standing(waiting)});
        }
        links.push_back({motion, strip.start, planned.takeover, strip.follows || opens || !planned.carries,
                         static_cast<float>(strip.turn)});
        if (!planned.overlapped && (strip.fade_out > 0 || !strip.holds)) {
            const double start = std::max(planned.end - strip.fade_out, strip.start);
            const bool is_last = &planned == &track.back();
            links.push_back(
                {standing(plan.still), start + (is_last ? same_moment : -same_moment), planned.end - start});
        }
    }
    for (std::size_t k = 1; k < links.size(); ++k) {
        links[k].start = std::max(links[k].start, links[k - 1].start);
    }
    return in_sequence(plan.carriage, std::move(links));
}

/// On a later track, a motion starts where the figure is, and each strip after it where the last left off.
void place_strips(const TracksPlan& plan, std::span<PlannedStrip> track) {
    const PlannedStrip* last = nullptr;
    for (PlannedStrip& planned : track) {
        if (!planned.carries) {
            continue;
        }
        const ClipStrip& strip = planned.strip;
        const bool joins = last != nullptr && (last->overlapped || (last->strip.holds && last->strip.fade_out <= 0));
        FloorPlace move;
        if (strip.follows && (joins || planned.source.motion)) {
            move = move_to_follow(*plan.carriage, joins ? last->pose_at : plan.sequence, planned.pose_at, strip.start,
                                  strip.start + planned.takeover);
        }
        const Vec3 start = plan.carriage->place_of(planned.pose_at(strip.start)).at;
        move = move * FloorPlace{start, static_cast<float>(strip.turn)} * FloorPlace{-start};
        planned.pose_at = [carriage = plan.carriage, own = planned.pose_at, move](double time) {
            Pose pose = own(time);
            carriage->move(pose, move);
            return pose;
        };
        last = &planned;
    }
}

/// What its weights leave goes to the pose beneath, brought to the figure's place.
void carry(const TracksPlan& plan, std::span<const StripShare> shares, bool covers, double time, Pose& pose) {
    const Pose carried = plan.sequence(time);
    float weight = 1;
    for (const StripShare& each : shares) {
        weight -= each.share - each.counts();
    }
    if (!covers && weight >= 1) {
        pose = carried;
        return;
    }
    plan.carriage->put(pose, plan.carriage->place_of(carried));
    for (std::size_t j = 0; j < pose.size(); ++j) {
        Vec3 counts = Vec3::Constant(covers ? 0 : weight);
        for (const StripShare& each : shares) {
            if (covers && !each.strip->moved.empty()) {
                counts += each.counts() * each.strip->moved[j];
            }
        }
        mix_joint(pose[j], carried[j], counts);
    }
}

}  // namespace

void plan_poses(TracksPlan& plan) {
    for (std::size_t t = 0; t < plan.tracks.size(); ++t) {
        std::vector<PlannedStrip>& track = plan.tracks[t];
        for (PlannedStrip& strip : track) {
            plan_strip(plan, strip);
            plan.has_poses = plan.has_poses || !strip.moved.empty();
        }
        if (plan.sequence) {
            place_strips(plan, track);
        } else if (std::ranges::any_of(track, &PlannedStrip::carries)) {
            plan.carrier = t;
            plan.sequence = sequence_of(plan, track);
        }
    }
}

bool play_tracks(const Scene& scene, ObjectId object, double time, Pose& pose) {
    const Object* tracks = playing_tracks(scene, object);
    const auto plan = tracks == nullptr ? nullptr : plan_of(scene, *tracks);
    if (!plan || !plan->has_poses) {
        return false;
    }
    // A bare skeleton has a motion of its own beneath its tracks.
    bool covers = scene.at(object).part->is_clip();
    for (std::size_t t = 0; t < plan->tracks.size(); ++t) {
        const std::vector<StripShare> shares = shares_at(plan->tracks[t], *tracks, time);
        if (plan->sequence && t == plan->carrier) {
            carry(*plan, shares, covers, time, pose);
        } else if (!shares.empty()) {
            layer(*plan->carriage, shares, time, pose);
            covers = covers ||
                     std::ranges::any_of(shares, [](const StripShare& each) { return !each.strip->moved.empty(); });
        }
    }
    return true;
}

}  // namespace toile
