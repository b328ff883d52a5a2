#include <fmt/format.h>

#include "animation/operations.h"
#include "animation/thinning.h"
#include "lookup.h"
#include "toile/scene/animation.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

std::size_t count_keys(const Keys& keys) {
    std::size_t count = 0;
    for (const auto& entry : keys) {
        count += entry.second->key_count();
    }
    return count;
}

/// Steps are a choice of style, and a cycle's period is where its keys end.
bool may_change(const PropertyKeys& property) {
    return std::ranges::any_of(property.channels, [](const Channel& channel) { return channel.keys.size() > 2; }) &&
           std::ranges::all_of(property.channels, [](const Channel& channel) {
               return std::ranges::count(channel.keys, Interpolation::step, &Key::leaves) == 0;
           });
}

/// Whether it can be fitted together with others, over a range that may be longer than its own.
bool is_whole(const PropertyKeys& property, std::pair<double, double> range) {
    return std::ranges::all_of(property.channels, [&](const Channel& channel) {
        return !channel.keys.empty() &&
               (channel.keys.size() == 1 ||
                ((channel.before == Beyond::hold || channel.keys.front().time <= range.first + same_moment) &&
                 (channel.after == Beyond::hold || channel.keys.back().time >= range.second - same_moment)));
    });
}

struct SimplifyKeys {
    Value object;
    std::string path;
    std::optional<double> from;
    std::optional<double> to;
    Thinning thinning;

    static void fields(auto& self, auto&& field) {
        const auto time = [](std::string_view name, std::string_view help) {
            return FieldInfo{name, help, Quantity::time, -latest_key, latest_key};
        };
        field(self.object, {.name = "object", .help = "The object's name or id; all that have keys if left out"});
        field(self.path, {.name = "path", .help = "Only the properties whose paths begin with these whole names"});
        field(self.from, time("from", "Keys before this stay"));
        field(self.to, time("to", "Keys after this stay"));
        Thinning::fields(self.thinning, field);
    }

    void run(Work& work) const {
        if (from && to && *to <= *from) {
            throw Error("the range must end after it begins");
        }
        const Scene before = work.scene;
        std::vector<const Object*> keyed;
        for (const auto& each : before.objects()) {
            if ((object.is_null() || each->id == object_for(before, object).id) && !chosen_keys(*each).empty()) {
                keyed.push_back(each.get());
            }
        }
        if (keyed.empty()) {
            throw Error(object.is_null() ? "there are no keys to simplify"
                                         : fmt::format("'{}' has no {}keys to simplify",
                                                       object_for(before, object).name, path.empty() ? "" : "such "));
        }
        Tally tally;
        for (const Object* each : keyed) {
            const Progress progress = work.context.progress.part(1.0 / static_cast<double>(keyed.size()));
            if (Keys keys = simplified(before, *each, progress, tally); keys != animation_of(*each).keys) {
                edit_animation(work.scene, each->id, [&](Animation& animation) { animation.keys = std::move(keys); });
            }
            tally.samples += count_keys(chosen_keys(*each));
            tally.keys += count_keys(chosen_keys(work.scene.at(each->id)));
        }
        tally.report(thinning, work.report);
    }

    [[nodiscard]] Keys chosen_keys(const Object& owner) const {
        Keys keys = animation_of(owner).keys;
        std::erase_if(keys, [&](const auto& entry) {
            return !path.empty() && entry.first != path && !entry.first.starts_with(path + ".");
        });
        return keys;
    }

    /// The times of the keys within the range, and frames between them where they are sparse.
    [[nodiscard]] std::vector<double> times_of(const Scene& scene, const Keys& keys) const {
        constexpr double rate = 60;
        std::vector<double> own = key_times(keys);
        std::erase_if(own, [&](double time) {
            return time < from.value_or(time) - same_moment || time > to.value_or(time) + same_moment;
        });
        if (own.size() < 3) {
            return {};
        }
        std::vector<double> times = own;
        for (const double time : times_on_frames(scene, own.front(), own.back(), rate)) {
            const auto next = std::ranges::lower_bound(own, time - 0.3 / rate);
            if (next != own.end() && *next > time + 0.3 / rate) {
                times.push_back(time);
            }
        }
        std::ranges::sort(times);
        return times;
    }

    [[nodiscard]] Keys simplified(const Scene& scene, const Object& owner, Progress progress, Tally& tally) const {
        Keys keys = animation_of(owner).keys;
        Keys plain = chosen_keys(owner);
        std::erase_if(plain, [](const auto& entry) { return !may_change(*entry.second); });
        // The fits of a chain make up for one another, so they are taken together or not at all.
        const auto take_if_fewer = [&](const FittedKeys& fitted) {
            Keys changed = keys;
            fitted.splice_into(changed);
            if (count_keys(changed) < count_keys(keys)) {
                keys = std::move(changed);
                tally.max_error = std::max(tally.max_error, fitted.max_error);
            }
        };
        const auto take_out = [&](std::string_view start) {
            Keys taken = plain;
            std::erase_if(taken, [&](const auto& entry) { return !entry.first.starts_with(start); });
            const auto range = key_range(taken);
            std::erase_if(taken, [&](const auto& entry) { return !is_whole(*entry.second, *range); });
            std::erase_if(plain, [&](const auto& entry) { return taken.contains(entry.first); });
            return taken;
        };
        take_if_fewer(fit_joints(scene, owner, take_out("joints."), progress.part(0.8)));
        take_if_fewer(fit_transform(scene, owner, take_out("transform."), progress.part(0.1)));
        for (const auto& [name, property] : plain) {
            for (std::size_t n = 0; n < property->channels.size(); ++n) {
                PropertyKeys changed = *keys.at(name);
                if (simplify(scene, owner, name, changed.channels[n], progress)) {
                    keys[name] = std::make_shared<const PropertyKeys>(std::move(changed));
                }
            }
        }
        return keys;
    }

    [[nodiscard]] FittedKeys fit_joints(const Scene& scene, const Object& owner, const Keys& keys,
                                        const Progress& progress) const {
        const std::vector<double> times = times_of(scene, keys);
        if (times.empty() || !skeleton_of(owner) || skeleton_of(owner)->joints.empty()) {
            return {};
        }
        const Skeleton skeleton = measured_skeleton(owner, times.size());
        std::vector<Pose> poses;
        for (const double time : times) {
            progress.check();
            poses.push_back(Moment{scene, time, Stage::played}.pose(owner));
        }
        std::set<std::string> paths;
        for (const auto& entry : keys) {
            paths.insert(entry.first);
        }
        return fit_joint_properties(skeleton, times, poses, thinning.settings(owner, times.front(), progress), paths);
    }

    /// Its events, such as contacts, keep their keys.
    [[nodiscard]] FittedKeys fit_transform(const Scene& scene, const Object& owner, const Keys& keys,
                                           const Progress& progress) const {
        const std::vector<double> times = times_of(scene, keys);
        if (times.empty()) {
            return {};
        }
        FitSettings settings = thinning.settings(owner, times.front(), progress);
        std::ranges::transform(animation_of(owner).events, std::back_inserter(settings.contacts), &Marker::time);
        // What is not fitted holds still here, so that nothing makes up for errors that it will not have.
        const Object first = object_at(scene, owner.id, times.front());
        std::vector<Transform> transforms;
        for (const double time : times) {
            progress.check();
            transforms.push_back(with_values(first, values_at(keys, time)).transform);
        }
        FittedKeys fitted = fit_transforms(times, transforms, extremities_of(scene, owner.id, times.front()), settings);
        std::erase_if(fitted.keys, [&](const auto& entry) { return !keys.contains(entry.first); });
        return fitted;
    }

    /// One channel by itself, over its own range. Returns whether that saved keys.
    bool simplify(const Scene& scene, const Object& owner, const std::string& name, Channel& channel,
                  const Progress& progress) const {
        Keys alone{{name, std::make_shared<const PropertyKeys>(PropertyKeys{{channel}})}};
        const std::vector<double> times = times_of(scene, alone);
        if (times.empty()) {
            return false;
        }
        std::vector<double> values(times.size());
        std::ranges::transform(times, values.begin(), [&](double time) { return channel.at(time); });
        values.back() = channel.keys[*channel.key_at(times.back())].value;
        const std::vector<Keyable> known = keyables(scene, owner.id, times.front());
        const auto property = std::ranges::find(known, name, &Keyable::path);
        const Channel fitted =
            thinning.fit_number(times, values, property == known.end() ? Keyable() : *property, progress);
        FittedKeys{{{name, std::make_shared<const PropertyKeys>(PropertyKeys{{fitted}})}}, times.front(), times.back()}
            .splice_into(alone);
        const bool saves = count_keys(alone) < channel.keys.size();
        channel = saves ? alone.at(name)->channels.front() : channel;
        return saves;
    }
};

}  // namespace

std::vector<Operation> simplifying_operations() {
    return {
        define<SimplifyKeys>({.name = "simplify_keys",
                              .title = "Simplify keys",
                              .help = "Fits fewer keys to the curves that an object has. Stepped curves stay, and so "
                                      "do those that would not come out with fewer. Reports `samples`, the keys "
                                      "before, `keys` and `max_error`.",
                              .slow = true})};
}

}  // namespace toile
