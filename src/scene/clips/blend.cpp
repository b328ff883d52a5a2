#include "toile/scene/blend.h"

#include <fmt/format.h>

#include <set>

#include "clips/blend_memo.h"
#include "toile/core/error.h"
#include "toile/core/text.h"
#include "toile/core/weak_cache.h"
#include "toile/motion/verbs.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

std::vector<std::shared_ptr<const Clip>> clips_of(const Scene& scene, const Blend& blend) {
    std::vector<std::shared_ptr<const Clip>> clips;
    for (const BlendExample& example : blend.examples) {
        if (const Object* object = scene.find(example.clip)) {
            clips.push_back(object->as<MotionPart>()->fitted(scene));
        }
    }
    return clips;
}

/// The last key times that were found with one clip as the first example, so that a slider need not wait for them.
struct FoundTimes {
    std::mutex mutex;
    std::vector<std::weak_ptr<const Clip>> clips;
    Matching way = Matching::automatic;
    KeyTimes times;
};

void check_examples(const Scene& scene, const Blend& blend, ObjectId figure, int depth) {
    for (const BlendExample& example : blend.examples) {
        const Object* object = scene.find(example.clip);
        const auto* motion = object == nullptr ? nullptr : object->as<MotionPart>();
        if (object != nullptr && (motion == nullptr || motion->body != figure)) {
            throw Error(fmt::format("'{}' is no motion of '{}'; a blend's examples must all be for one figure",
                                    object->name, scene.at(figure).name));
        }
        if (motion != nullptr && motion->blend) {
            if (depth == 2) {
                throw Error(fmt::format("'{}' would be blended from itself, or from blends more than three deep",
                                        object->name));
            }
            check_examples(scene, *motion->blend, figure, depth + 1);
        }
    }
}

}  // namespace

void Blend::validate() const {
    if (axes.empty() || axes.size() > max_axes || examples.empty() || examples.size() > max_examples) {
        throw Error(fmt::format("a blend has from 1 to {} axes, and up to {} examples", max_axes, max_examples));
    }
    std::set<std::string> names;
    for (const BlendAxis& axis : axes) {
        if (trimmed(axis.name).empty() || !names.insert(axis.name).second) {
            throw Error("each axis of a blend needs a name of its own");
        }
    }
    for (auto example = examples.begin(); example != examples.end(); ++example) {
        const auto number = 1 + (example - examples.begin());
        if (example->at.size() != axes.size() ||
            !std::ranges::all_of(example->at, [](double x) { return std::abs(x) <= 1e6; })) {
            throw Error(fmt::format("example {} needs a number for each of the {} axes", number, axes.size()));
        }
        const auto is_there = [&](const BlendExample& other) {
            return std::ranges::equal(other.at, example->at, [](double a, double b) { return std::abs(a - b) < 1e-4; });
        };
        if (const auto same = std::find_if(examples.begin(), example, is_there); same != example) {
            throw Error(fmt::format("examples {} and {} are at the same place on every axis",
                                    1 + (same - examples.begin()), number));
        }
        const std::vector<double>& times = example->times;
        if (times.size() != examples.front().times.size() || times.size() == 1) {
            throw Error("give each example as many key times, and at least its start and its end; or give none any");
        }
        if (std::ranges::adjacent_find(times, [](double a, double b) { return !(b - a >= 1e-3); }) != times.end() ||
            (!times.empty() && times.back() - times.front() > longest_example)) {
            throw Error(
                fmt::format("the key times of example {} must rise, and span at most {:g} s", number, longest_example));
        }
    }
}

void Blend::check(const Scene& scene, ObjectId figure) const {
    check_examples(scene, *this, figure, 0);
}

Blend Blend::within(const Scene& scene) const {
    Blend left = *this;
    std::erase_if(left.examples, [&](const BlendExample& example) { return scene.find(example.clip) == nullptr; });
    return left;
}

std::vector<float> Blend::weights() const {
    std::vector<std::vector<double>> places(examples.size());
    std::ranges::transform(examples, places.begin(), &BlendExample::at);
    std::vector<double> at(axes.size());
    std::ranges::transform(axes, at.begin(), &BlendAxis::value);
    return blend_weights(places, at);
}

KeyTimes Blend::key_times(const Scene& scene) const {
    if (!examples.front().times.empty()) {
        KeyTimes given;
        std::ranges::transform(examples, std::back_inserter(given.times), &BlendExample::times);
        return given;
    }
    static WeakCache<Clip, std::shared_ptr<FoundTimes>> known;
    const auto clips = clips_of(scene, *this);
    const auto found = known.get(clips.front(), [] { return std::make_shared<FoundTimes>(); });
    const std::scoped_lock lock(found->mutex);
    if (found->way != matching || !std::ranges::equal(found->clips, clips, {}, &std::weak_ptr<const Clip>::lock)) {
        found->times = match_clips(clips, matching);
        found->clips.assign(clips.begin(), clips.end());
        found->way = matching;
    }
    return found->times;
}

std::shared_ptr<const Clip> BlendMemo::blended(const Scene& scene, const std::shared_ptr<const Blend>& blend,
                                               ObjectId figure) {
    const auto examples = clips_of(scene, *blend);
    const auto skeleton = figure_of(scene.at(figure)).skeleton;
    const std::scoped_lock lock(mutex_);
    if (blend != blend_ || examples != examples_ || (examples.empty() && clip_->skeleton != skeleton)) {
        const Blend left = blend->within(scene);
        clip_ = std::make_shared<const Clip>(
            examples.empty() ? Clip{.skeleton = skeleton, .tracks = std::vector<Track>(skeleton->joints.size())}
                             : blend_clips(examples, left.key_times(scene).times, left.weights()));
        blend_ = blend;
        examples_ = examples;
    }
    return clip_;
}

}  // namespace toile
