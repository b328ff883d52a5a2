#include <limits>

#include "anatomy.h"
#include "mixing/foot_holds.h"
#include "toile/motion/matching.h"

namespace toile {
namespace {

using namespace motion;
using Times = std::vector<std::vector<double>>;

struct FootEvent {
    double time = 0;
    int side = 0;
    bool lands = false;

    [[nodiscard]] bool is_like(const FootEvent& other) const { return side == other.side && lands == other.lands; }
};

/// A clip without its lead-in, and what its feet do.
struct SteppedClip {
    const Clip* clip = nullptr;
    double from = 0;
    double to = 0;
    std::vector<FootEvent> events;
    bool stands_at_ends = true;

    SteppedClip(const Carriage& carriage, const std::shared_ptr<const Clip>& given)
        : clip(given.get()), from(lead_in_of(given)), to(given->duration()) {
        if (carriage.foot_count() == 0) {
            return;
        }
        constexpr double step = 1.0 / 120;
        std::vector<PlacedFeet> feet(1 + static_cast<std::size_t>((to - from) / step));
        for (std::size_t f = 0; f < feet.size(); ++f) {
            feet[f] = feet_of(carriage, sample(*clip, from + static_cast<double>(f) * step));
        }
        const std::vector<FootIntents> intents = intents_of(carriage, feet, step);
        for (const int side : both_sides) {
            const std::vector<Run> stances = stances_of(intents, side, step);
            stands_at_ends = stands_at_ends && !stances.empty() && stances.front().first == 0 &&
                             stances.back().end == std::ssize(feet);
            for (const Run& stance : stances) {
                events.push_back({from + (stance.first - 0.5) * step, side, true});
                events.push_back({from + (stance.end - 0.5) * step, side, false});
            }
        }
        std::erase_if(events, [&](const FootEvent& event) { return event.time < from || event.time > to - step; });
        std::ranges::stable_sort(events, {}, &FootEvent::time);
    }

    [[nodiscard]] std::vector<FootEvent> landings() const {
        std::vector<FootEvent> found = events;
        std::erase_if(found, [](const FootEvent& event) { return !event.lands; });
        return found;
    }
};

/// The times of the same events in each clip. Feet may leave in another order, as in a walk and a run, and then only
/// their landings count.
std::optional<Times> times_of(std::vector<std::vector<FootEvent>> events) {
    const auto is_like_first = [&](const std::vector<FootEvent>& own) {
        const auto together = [](const FootEvent& a, const FootEvent& b) { return b.time - a.time < 0.02; };
        return std::ranges::equal(own, events.front(), &FootEvent::is_like) &&
               std::ranges::adjacent_find(own, together) == own.end();
    };
    if (!std::ranges::all_of(events, is_like_first)) {
        for (std::vector<FootEvent>& own : events) {
            std::erase_if(own, [](const FootEvent& event) { return !event.lands; });
        }
    }
    if (events.front().size() < 2 || !std::ranges::all_of(events, is_like_first)) {
        return std::nullopt;
    }
    Times times(events.size());
    for (std::size_t c = 0; c < events.size(); ++c) {
        std::ranges::transform(events[c], std::back_inserter(times[c]), &FootEvent::time);
    }
    return times;
}

std::optional<Times> by_footfalls(std::span<const SteppedClip> examples) {
    std::vector<std::vector<FootEvent>> events;
    std::ranges::transform(examples, std::back_inserter(events), &SteppedClip::events);
    std::optional<Times> times = times_of(std::move(events));
    for (std::size_t c = 0; times && c < examples.size(); ++c) {
        (*times)[c].insert((*times)[c].begin(), examples[c].from);
        (*times)[c].push_back(examples[c].to);
    }
    return times;
}

/// The longest series of landings on alternate feet, at an even pace.
std::vector<FootEvent> steady_steps(const Carriage& carriage, const SteppedClip& example) {
    const std::vector<FootEvent> landings = example.landings();
    const auto place = [&](std::size_t n) { return carriage.place_of(sample(*example.clip, landings[n].time)).at; };
    std::vector<float> speeds;
    for (std::size_t n = 1; n < landings.size(); ++n) {
        const auto seconds = static_cast<float>(landings[n].time - landings[n - 1].time);
        const bool is_step = landings[n].side != landings[n - 1].side && seconds > 0.1F;
        speeds.push_back(is_step ? (place(n) - place(n - 1)).norm() / seconds / carriage.size() : 0);
    }
    const float least = speeds.empty() ? 0 : std::max(0.7F * percentile(speeds, 0.7F), 0.15F);
    std::vector<bool> steady(speeds.size());
    std::transform(speeds.begin(), speeds.end(), steady.begin(), [&](float speed) { return speed > least; });
    const std::vector<Run> runs = runs_of(steady);
    if (runs.empty()) {
        return {};
    }
    const Run longest = std::ranges::max(runs, {}, &Run::size);
    return {landings.begin() + longest.first, landings.begin() + longest.end + 1};
}

/// The landing from which `steps` steps, starting on one side, lie nearest to the middle; -1 if there is none.
int middle_start(const std::vector<FootEvent>& landings, int steps, int side) {
    const int spare = static_cast<int>(landings.size()) - 1 - steps;
    for (const int first : {spare / 2, spare / 2 + 1, spare / 2 - 1}) {
        if (first >= 0 && first <= spare && landings[first].side == side) {
            return first;
        }
    }
    return -1;
}

std::optional<Times> by_strides(const Carriage& carriage, std::span<const SteppedClip> examples) {
    std::vector<std::vector<FootEvent>> landings;
    for (const SteppedClip& example : examples) {
        landings.push_back(steady_steps(carriage, example));
    }
    for (int steps = static_cast<int>(landings.front().size()) / 2 * 2; steps >= 2; steps -= 2) {
        for (const int side : both_sides) {
            std::vector<std::vector<FootEvent>> events;
            for (std::size_t c = 0; c < examples.size(); ++c) {
                if (const int first = middle_start(landings[c], steps, side); first >= 0) {
                    std::erase_if(events.emplace_back(examples[c].events), [&](const FootEvent& event) {
                        return event.time < landings[c][first].time || event.time > landings[c][first + steps].time;
                    });
                }
            }
            if (events.size() == examples.size()) {
                return times_of(std::move(events));
            }
        }
    }
    return std::nullopt;
}

/// At even steps, without their mean and at one scale: how a figure stands throughout, and how large its gestures
/// are, is style and not action.
Eigen::MatrixXf shapes_of(const Carriage& carriage, const SteppedClip& example, int count) {
    Eigen::MatrixXf shapes(carriage.shape_of(sample(*example.clip, 0)).size(), count);
    for (int f = 0; f < count; ++f) {
        shapes.col(f) =
            carriage.shape_of(sample(*example.clip, std::lerp(example.from, example.to, f / (count - 1.0))));
    }
    shapes.colwise() -= Eigen::VectorXf(shapes.rowwise().mean());
    return shapes * (std::sqrt(static_cast<float>(count)) / std::max(shapes.norm(), 1e-3F));
}

/// Dynamic time warping: for each column of `lead`, the mean of the columns of `other` that it is paired with.
std::vector<float> paired_frames(const Eigen::MatrixXf& lead, const Eigen::MatrixXf& other) {
    constexpr float detour = 0.05F;
    constexpr float barred = std::numeric_limits<float>::infinity();
    const Eigen::Index count = lead.cols();
    Eigen::MatrixXf cost = Eigen::MatrixXf::Constant(count + 1, count + 1, barred);
    cost(0, 0) = 0;
    const auto ways = [&](Eigen::Index a, Eigen::Index b) {
        return std::array{cost(a, b), cost(a, b + 1) + detour, cost(a + 1, b) + detour};
    };
    for (Eigen::Index b = 0; b < count; ++b) {
        for (Eigen::Index a = 0; a < count; ++a) {
            cost(a + 1, b + 1) = (lead.col(a) - other.col(b)).norm() + std::ranges::min(ways(a, b));
        }
    }
    std::vector<float> sums(count);
    std::vector<float> pairs(count);
    for (Eigen::Index a = count - 1, b = count - 1; a >= 0 && b >= 0;) {
        sums[a] += static_cast<float>(b);
        ++pairs[a];
        const auto costs = ways(a, b);
        const auto way = std::ranges::min_element(costs) - costs.begin();
        a -= way == 2 ? 0 : 1;
        b -= way == 1 ? 0 : 1;
    }
    std::ranges::transform(sums, pairs, sums.begin(), std::divides());
    return sums;
}

Times by_warping(const Carriage& carriage, std::span<const SteppedClip> examples) {
    const double seconds = examples.front().to - examples.front().from;
    constexpr int stretch = 6;
    const int stretches = std::clamp(static_cast<int>(seconds * 8), 4, 150);
    const int count = stretches * stretch + 1;
    const Eigen::MatrixXf lead = shapes_of(carriage, examples.front(), count);
    Times times;
    for (const SteppedClip& example : examples) {
        const std::vector<float> paired = blurred(paired_frames(lead, shapes_of(carriage, example, count)), 2);
        std::vector<double>& own = times.emplace_back(1, 0.0);
        for (int k = 1; k <= stretches; ++k) {
            // No clip stands still while the others go on.
            const double least = stretch / 5.0;
            own.push_back(std::min(std::max<double>(paired[k * stretch], own.back() + least),
                                   count - 1 - (stretches - k) * least));
        }
        own.back() = count - 1;
        for (double& time : own) {
            time = std::lerp(example.from, example.to, time / (count - 1));
        }
    }
    return times;
}

}  // namespace

KeyTimes match_clips(std::span<const std::shared_ptr<const Clip>> clips, Matching way) {
    const auto carriage = Carriage::of(clips.front()->skeleton);
    std::vector<SteppedClip> examples;
    for (const auto& clip : clips) {
        examples.emplace_back(*carriage, clip);
    }
    const bool any = way == Matching::automatic;
    if (way == Matching::footfalls || (any && std::ranges::all_of(examples, &SteppedClip::stands_at_ends))) {
        if (auto times = by_footfalls(examples)) {
            return {std::move(*times), Matching::footfalls};
        }
    }
    if (way != Matching::warping) {
        if (auto times = by_strides(*carriage, examples)) {
            return {std::move(*times), Matching::strides};
        }
    }
    return {by_warping(*carriage, examples), Matching::warping};
}

}  // namespace toile
