#include "clips/plan.h"

#include "toile/core/weak_cache.h"
#include "toile/motion/matching.h"
#include "toile/motion/time_warp.h"
#include "toile/scene/animation.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

using Stretch = std::pair<double, double>;

StripSource source_of(const Scene& scene, const ClipStrip& strip, bool has_joints) {
    const Object* clip = scene.find(strip.clip);
    if (clip == nullptr) {
        return {};
    }
    const auto* motion = clip->as<MotionPart>();
    return {motion != nullptr && has_joints ? motion->fitted(scene) : nullptr,
            std::dynamic_pointer_cast<const ActionPart>(clip->part)};
}

Stretch cycle_of(const std::shared_ptr<const Clip>& clip, const Stretch& trimmed) {
    struct Cycles {
        std::mutex mutex;
        std::map<Stretch, Stretch> found;
    };
    static WeakCache<Clip, std::shared_ptr<Cycles>> known;
    const auto cycles = known.get(clip, [] { return std::make_shared<Cycles>(); });
    const std::scoped_lock lock(cycles->mutex);
    const auto [entry, is_new] = cycles->found.try_emplace(trimmed, trimmed);
    if (is_new) {
        entry->second = best_cycle(
            *Carriage::of(clip->skeleton), [&](double time) { return sample(*clip, time); }, trimmed.first,
            trimmed.second);
    }
    return entry->second;
}

TimedStrip timed(const ClipStrip& strip, const StripSource& source) {
    TimedStrip result{.strip = strip};
    if (source.motion) {
        result.clip_length = source.motion->duration();
        result.earliest = lead_in_of(source.motion);
        result.from = std::clamp(strip.from, result.earliest, result.clip_length);
        result.to = std::clamp(strip.to.value_or(result.clip_length), result.from, result.clip_length);
        if (strip.loop == Looping::cycle) {
            std::tie(result.from, result.to) = cycle_of(source.motion, {result.from, result.to});
        }
    } else {
        // Keys may go on beyond the last, so an action can be trimmed to any time.
        result.clip_length = source.action->length();
        result.from = strip.from;
        result.to = std::max(strip.to.value_or(result.clip_length), strip.from);
    }
    const double span = result.to - result.from;
    result.first = result.loops() ? std::fmod(strip.skip, span) : 0;
    result.last = result.first + (result.stretches() ? strip.length.value_or(span > 0 ? span : 1) : span);
    result.end = result.time_of(result.last);
    return result;
}

void find_overlaps(std::vector<PlannedStrip>& track) {
    for (std::size_t k = 0; k < track.size(); ++k) {
        PlannedStrip& strip = track[k];
        const double overlap = k == 0 ? 0 : track[k - 1].end - strip.strip.start;
        strip.takeover = std::min(std::max(overlap, strip.strip.fade_in), strip.end - strip.strip.start);
        if (overlap > same_moment) {
            track[k - 1].overlapped = true;
        }
    }
}

TracksPlan make_plan(const TracksPart& part, std::span<const StripSource> sources,
                     const std::shared_ptr<const Skeleton>& skeleton, const Object& object) {
    TracksPlan plan;
    plan.tracks.resize(part.tracks.size());
    for (std::size_t s = 0; s < sources.size(); ++s) {
        if (const ClipStrip& strip = part.strips[s]; sources[s] != StripSource()) {
            PlannedStrip planned{timed(strip, sources[s]), sources[s]};
            planned.silent = strip.mute || part.tracks[strip.track - 1].mute;
            if (planned.silent) {
                plan.timed.push_back(planned);
            } else {
                plan.tracks[strip.track - 1].push_back(std::move(planned));
            }
        }
    }
    for (std::vector<PlannedStrip>& track : plan.tracks) {
        std::ranges::stable_sort(track, {}, [](const PlannedStrip& each) { return each.strip.start; });
        find_overlaps(track);
        plan.timed.insert(plan.timed.end(), track.begin(), track.end());
    }
    std::ranges::stable_sort(plan.timed, {},
                             [](const TimedStrip& each) { return std::pair(each.strip.track, each.strip.start); });
    if (skeleton) {
        plan.carriage = Carriage::of(skeleton);
        const auto* rigged = object.as<RiggedPart>();
        plan.still = rigged != nullptr ? rigged->still_pose(object) : sample(*object.as<MotionPart>()->source, 0);
        plan_poses(plan);
    }
    plan_values(plan);
    return plan;
}

float ramp(double from, double to, double time) {
    if (to <= from) {
        return time >= from ? 1 : 0;
    }
    return smoothstep(0, 1, static_cast<float>((time - from) / (to - from)));
}

}  // namespace

double TimedStrip::played(double time) const {
    return std::clamp(first + strip.speed * warped(strip.warp, time - strip.start), first, last);
}

double TimedStrip::time_of(double played) const {
    return strip.start + std::max(unwarped(strip.warp, (played - first) / strip.speed), 0.0);
}

std::pair<long, double> TimedStrip::in_clip(double played) const {
    if (!loops()) {
        return {0, std::min(from + played, to)};
    }
    // At its very end, a loop has not started another pass.
    const double pass = std::max(std::floor(std::min(played, last - same_moment) / (to - from)), 0.0);
    return {static_cast<long>(pass), from + played - pass * (to - from)};
}

std::shared_ptr<const TracksPlan> TracksMemo::plan(const Scene& scene, const Object& tracks) {
    const TracksPart& part = *tracks.as<TracksPart>();
    const Object& object = scene.at(part.object);
    std::shared_ptr<const Skeleton> skeleton = skeleton_of(object);
    skeleton = skeleton && !skeleton->joints.empty() ? skeleton : nullptr;
    std::vector<StripSource> sources;
    sources.reserve(part.strips.size());
    for (const ClipStrip& strip : part.strips) {
        sources.push_back(source_of(scene, strip, skeleton != nullptr));
    }
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        return entry.tracks.lock() == tracks.part && entry.skeleton.lock() == skeleton && entry.sources == sources;
    });
    if (found != entries_.end()) {
        std::rotate(entries_.begin(), found, std::next(found));
    } else {
        auto made = std::make_shared<const TracksPlan>(make_plan(part, sources, skeleton, object));
        entries_.insert(entries_.begin(), {tracks.part, skeleton, std::move(sources), std::move(made)});
        // A drag asks about the scene before it too, and a job about its own.
        entries_.resize(std::min<std::size_t>(entries_.size(), 3));
    }
    return entries_.front().plan;
}

std::shared_ptr<const TracksPlan> plan_of(const Scene& scene, const Object& tracks) {
    return tracks.as<TracksPart>()->memo->plan(scene, tracks);
}

std::vector<StripShare> shares_at(std::span<const PlannedStrip> track, const Object& tracks, double time) {
    std::vector<StripShare> shares;
    float left = 1;
    for (std::size_t k = track.size(); k-- > 0 && left > 0;) {
        const PlannedStrip& planned = track[k];
        const ClipStrip& strip = planned.strip;
        const bool leads = k == 0 && strip.holds && planned.takeover <= 0;
        const float in = leads ? 1 : ramp(strip.start, strip.start + planned.takeover, time);
        float out = planned.overlapped || strip.holds || time <= planned.end + same_moment ? 1 : 0;
        if (!planned.overlapped && strip.fade_out > 0) {
            out = 1 - ramp(std::max(planned.end - strip.fade_out, strip.start), planned.end, time);
        }
        if (in * out > 0) {
            const Keys& keys = animation_of(tracks).keys;
            const auto keyed = keys.empty() ? keys.end() : keys.find(strip.weight_path());
            const double weight = keyed == keys.end() ? strip.weight : keyed->second->channels.front().at(time);
            shares.insert(shares.begin(),
                          {&planned, left * in * out, static_cast<float>(weight > 0 ? std::min(weight, 1.0) : 0)});
        }
        left *= 1 - in;
    }
    return shares;
}

}  // namespace toile
