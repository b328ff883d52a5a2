#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <utility>

#include "example_sources.h"
#include "output.h"
#include "toile/core/error.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

constexpr int most_frames = 2000;
/// The frames of 24, 25, 30, 50, 60 and 120 a second all fall on these steps.
constexpr double fine_rate = 600;

/// Finds poses for the examples of one object. It may be used on many threads.
class Poser {
public:
    Poser(const Scene& scene, const Object& object, const Figure& figure, PoseSource source, Progress progress)
        : scene_(scene), object_(object), figure_(figure), size_(figure_size(figure)), progress_(std::move(progress)) {
        duration_ = source == PoseSource::estimate ? std::nullopt : playing_length(scene, object);
        if (!duration_) {
            return;
        }
        const double rate = scene.settings.frame_rate;
        step_ = std::max(std::ceil(*duration_ * rate / most_frames), 1.0) / rate;
        while (static_cast<double>(frames_.size()) * step_ <= *duration_ + step_ / 100) {
            progress_.check();
            frames_.push_back(pose_at(static_cast<double>(frames_.size()) * step_));
        }
    }

    /// Leaves the time empty if the pose was estimated. Returns a warning, or nothing.
    [[nodiscard]] std::string pose(TimedExample& timed) const {
        std::string warning;
        try {
            const PoseFinder finder(figure_, timed.example);
            if (timed.stated) {
                warning = check(finder, timed);
                timed.example.pose = pose_at(timed.time);
            } else {
                find(finder, timed);
            }
        } catch (const Error& error) {
            throw error.in(timed.example.name);
        }
        timed.example.estimated = !timed.time;
        timed.example.morphs = shown_morphs(scene_, object_, timed.time);
        std::erase_if(timed.example.morphs, [](const auto& morph) { return morph.second == 0; });
        return warning;
    }

private:
    [[nodiscard]] Pose pose_at(std::optional<double> time) const { return shown_pose(scene_, object_, time); }

    /// A frame of the scene is preferred to a moment that is only a little better, and `hint` to both.
    [[nodiscard]] double best_time(const PoseFinder& finder, std::optional<double> hint) const {
        std::vector<float> misfits(frames_.size());
        std::ranges::transform(frames_, misfits.begin(), [&](const Pose& frame) {
            progress_.check();
            return finder.misfit(frame);
        });
        const auto nearest = std::ranges::min_element(misfits);
        double best = static_cast<double>(nearest - misfits.begin()) * step_;
        float least = 0.8F * *nearest;
        const double last = std::min(best + step_, *duration_) * fine_rate;
        const double stride = std::ceil(step_ * fine_rate / 100);
        const double first = std::round(std::max(best - step_, 0.0) * fine_rate);
        for (int i = 0; first + i * stride <= last; ++i) {
            const double time = (first + i * stride) / fine_rate;
            if (const float misfit = finder.misfit(pose_at(time)); misfit < least) {
                least = misfit;
                best = time;
            }
        }
        return hint && finder.misfit(pose_at(hint)) <= 1.25F * finder.misfit(pose_at(best)) ? *hint : best;
    }

    /// Whether a pose is right but for the weights. An estimate always does better, as it makes up for them in part.
    [[nodiscard]] bool is_near(const PoseFinder& finder, const Pose& pose) const {
        const float excess = finder.misfit(pose) - 0.001F * size_;
        return excess < 0 || excess < 3 * finder.misfit(finder.refined(pose, pose, progress_));
    }

    void find(const PoseFinder& finder, TimedExample& timed) const {
        const Pose still = pose_at(std::nullopt);
        timed.time = duration_ ? std::optional(best_time(finder, timed.time)) : std::nullopt;
        const Pose played = pose_at(timed.time);
        if (timed.time && !timed.example.is_scan() && is_near(finder, played)) {
            timed.example.pose = played;
            return;
        }
        const Pose fitted = finder.fitted(finder.misfit(played) < finder.misfit(still) ? played : still, progress_);
        if (!timed.example.is_scan() || finder.misfit(played) > 1.02F * finder.misfit(fitted)) {
            timed.time.reset();
        }
        timed.example.pose = timed.time ? played : fitted;
    }

    /// A scan is checked later, by how much of it lies on the skin.
    [[nodiscard]] std::string check(const PoseFinder& finder, const TimedExample& timed) const {
        if (!duration_) {
            throw Error(fmt::format("it is given a moment of a clip, but none plays on '{}'", object_.name));
        }
        if (*timed.time > *duration_ + step_ / 2) {
            throw Error(
                fmt::format("it is given the time {:.2f} s, but the clip ends at {:.2f} s", *timed.time, *duration_));
        }
        const Pose stated = pose_at(timed.time);
        if (timed.example.is_scan() || is_near(finder, stated)) {
            return {};
        }
        const float misfit = finder.misfit(stated);
        const double better = best_time(finder, timed.time);
        const std::string cause = fmt::format(
            "it is {:.3g} cm from the pose at {:.2f} s; {}", 100 * misfit, *timed.time,
            is_near(finder, pose_at(better)) ? fmt::format("it matches the clip at {:.2f} s, frame {:g}", better,
                                                           std::round(10 * better * scene_.settings.frame_rate) / 10)
                                             : "check which axis is up, or have its pose estimated");
        if (misfit > 0.02F * size_) {
            throw Error(cause);
        }
        return fmt::format("{}: {}", timed.example.name, cause);
    }

    const Scene& scene_;
    const Object& object_;
    const Figure& figure_;
    float size_;
    Progress progress_;
    std::optional<double> duration_;  ///< nothing if there is no clip to search
    double step_ = 0;
    std::vector<Pose> frames_;
};

}  // namespace

std::vector<Example> with_poses(Work& work, const Object& object, const Figure& figure,
                                std::vector<TimedExample> examples, PoseSource source, const Progress& progress) {
    const Poser poser(work.scene, object, figure, source, progress);
    std::vector<std::string> warnings(examples.size());
    std::vector<std::optional<Error>> errors(examples.size());
    std::atomic<int> done = 0;
    tbb::parallel_for(std::size_t{0}, examples.size(), [&](std::size_t e) {
        try {
            warnings[e] = poser.pose(examples[e]);
        } catch (const Error& error) {
            errors[e] = error;  // the first in order is thrown, whichever thread was quickest
        }
        progress.report(++done / static_cast<double>(examples.size()));
    });
    if (const auto failed = std::ranges::find_if(errors, &std::optional<Error>::has_value); failed != errors.end()) {
        throw Error(**failed);
    }
    std::erase(warnings, "");
    if (!warnings.empty()) {
        const std::string more = warnings.size() > 1 ? fmt::format(" ({} more are off)", warnings.size() - 1) : "";
        work.report.warnings.push_back(warnings.front() + more);
    }

    Value::List listed;
    std::vector<Example> posed;
    for (TimedExample& timed : examples) {
        listed.emplace_back(Value::Record{{"name", timed.example.name}, {"time", timed.time ? *timed.time : Value()}});
        posed.push_back(std::move(timed.example));
    }
    work.report.data["examples"] = std::move(listed);
    const auto estimated = std::ranges::count_if(posed, &Example::estimated);
    const auto found = std::ssize(posed) - estimated - std::ranges::count_if(examples, &TimedExample::stated);
    if (found > 0) {
        work.report.notes.push_back(fmt::format("found {} of {} examples in the clip", found, posed.size()));
    }
    if (estimated > 0) {
        work.report.notes.push_back(fmt::format("estimated the poses of {} of {} examples", estimated, posed.size()));
    }
    return posed;
}

}  // namespace toile
