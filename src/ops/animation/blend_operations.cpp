#include <fmt/format.h>

#include "animation/operations.h"
#include "bodies.h"
#include "lookup.h"
#include "motions.h"
#include "toile/core/text.h"
#include "toile/scene/blend.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

struct GivenExample {
    Value clip;
    std::vector<double> at;
    std::vector<double> times;

    static void fields(auto& self, auto&& field) {
        field(self.clip, {.name = "clip", .help = "A motion's name or id", .required = true});
        field(self.at, {.name = "at", .help = "Its place on each axis", .required = true});
        field(self.times,
              {.name = "times", .help = "Its key times, from start to end", .quantity = Quantity::time, .minimum = 0});
    }
};

struct BlendChanges {
    std::vector<std::string> axes;
    std::vector<GivenExample> examples;
    std::map<std::string, double> at;
    std::optional<Matching> matching;

    static void fields(auto& self, auto&& field) {
        field(self.axes, {.name = "axes", .help = "Their names"});
        field(self.examples,
              {.name = "examples",
               .help = "[{clip, at, times}]: each motion, its place on each axis, and perhaps the times in "
                       "it that match the others', from its start to its end"});
        field(self.at,
              {.name = "at", .help = "Where the blend is, by the axes' names", .minimum = -1e6, .maximum = 1e6});
        field(self.matching, {.name = "matching", .help = "How the times that match are found, where none are given"});
    }

    static BlendExample checked(const Scene& scene, const GivenExample& given) {
        const Object& object = object_for(scene, given.clip);
        const auto* motion = object.as<MotionPart>();
        if (motion == nullptr || motion->body == 0) {
            throw Error(fmt::format("'{}' is not a motion of a body or a character", object.name));
        }
        const auto clip = motion->fitted(scene);
        if (clip->skeleton->joints.empty() || clip->duration() <= 0) {
            throw Error(fmt::format("'{}' holds no motion to blend", object.name));
        }
        if (given.times.empty() && clip->duration() > Blend::longest_example) {
            throw Error(fmt::format("'{}' lasts more than {:g} s; give the key times of the part to blend", object.name,
                                    Blend::longest_example));
        }
        if (!given.times.empty() && given.times.back() > clip->duration() + 0.01) {
            throw Error(fmt::format("'{}' ends at {:.3f} s, before its last key time", object.name, clip->duration()));
        }
        return {object.id, given.at, given.times};
    }

    /// An axis keeps its value under its name, or else at its place in the list. A new one starts in the middle.
    void apply(const Scene& scene, Blend& blend) const {
        if (!examples.empty()) {
            blend.examples.clear();
            for (const GivenExample& given : examples) {
                blend.examples.push_back(checked(scene, given));
            }
        }
        const std::vector<BlendAxis> before = blend.axes;
        blend.axes.resize(axes.empty() ? before.size() : axes.size());
        for (std::size_t a = 0; a < axes.size(); ++a) {
            double middle = 0;
            for (const BlendExample& example : blend.examples) {
                middle += a < example.at.size() ? example.at[a] / static_cast<double>(blend.examples.size()) : 0;
            }
            const auto known = std::ranges::find(before, axes[a], &BlendAxis::name);
            blend.axes[a] = {std::string(trimmed(axes[a])), known != before.end() ? known->value
                                                            : a < before.size()   ? before[a].value
                                                                                  : middle};
        }
        std::vector<std::string> names(blend.axes.size());
        std::ranges::transform(blend.axes, names.begin(), &BlendAxis::name);
        for (const auto& [name, value] : at) {
            const auto axis = std::ranges::find(blend.axes, name, &BlendAxis::name);
            if (axis == blend.axes.end()) {
                throw_unknown_name("axis", name, names);
            }
            axis->value = value;
        }
        blend.matching = matching.value_or(blend.matching);
        blend.validate();
    }

    void report(Work& work, const Blend& blend) const {
        const Blend left = blend.within(work.scene);
        if (left.examples.empty()) {
            return;
        }
        const KeyTimes found = left.key_times(work.scene);
        const std::vector<float> weights = left.weights();
        work.report.data["weights"] = Value::List(weights.begin(), weights.end());
        work.report.data["matched_by"] =
            left.examples.front().times.empty() ? to_value(found.found_by) : Value("times");
        if (found.found_by == Matching::automatic || (examples.empty() && !matching)) {
            return;
        }
        if (blend.matching != Matching::automatic && found.found_by != blend.matching) {
            work.report.warnings.push_back(fmt::format("the clips cannot be matched by {}, so were matched by {}",
                                                       to_value(blend.matching).text(),
                                                       to_value(found.found_by).text()));
        } else if (found.found_by == Matching::strides && blend.matching == Matching::automatic) {
            work.report.notes.emplace_back(
                "the clips take different steps, so the blend is of whole strides from the middle of each; loop it to "
                "walk further");
        }
    }
};

struct AddBlend {
    BlendChanges changes;
    std::string name = "blend";

    static void fields(auto& self, auto&& field) {
        BlendChanges::fields(self.changes, field);
        field(self.name, {.name = "name", .help = "The clip's name"});
    }

    void run(Work& work) const {
        if (changes.examples.size() < 2 || changes.axes.empty()) {
            throw Error("a blend needs an axis, and two or more examples");
        }
        solve_stale(work);
        Blend blend;
        changes.apply(work.scene, blend);
        const auto part = std::make_shared<MotionPart>();
        part->body = work.scene.at(blend.examples.front().clip).as<MotionPart>()->body;
        part->blend = std::make_shared<const Blend>(blend);
        add_and_play(work, name, part);
        changes.report(work, blend);
    }
};

struct SetBlend {
    Value blend;
    BlendChanges changes;

    static void fields(auto& self, auto&& field) {
        field(self.blend, {.name = "blend", .help = "The blended clip's name or id", .required = true});
        BlendChanges::fields(self.changes, field);
    }

    void run(Work& work) const {
        solve_stale(work);
        const Object object = object_for(work.scene, blend);
        if (!object.as<MotionPart>() || !object.as<MotionPart>()->blend) {
            throw Error(fmt::format("'{}' is not a blend", object.name));
        }
        Blend changed = *object.as<MotionPart>()->blend;
        changes.apply(work.scene, changed);
        edit_part<MotionPart>(work.scene, object.id,
                              [&](MotionPart& part) { part.blend = std::make_shared<const Blend>(changed); });
        work.report.data["duration"] = work.scene.at(object.id).as<MotionPart>()->fitted(work.scene)->duration();
        changes.report(work, changed);
    }
};

}  // namespace

std::vector<Operation> blend_operations() {
    return {
        define<AddBlend>(
            {.name = "add_blend",
             .title = "Blend clips",
             .help = "Makes a clip between motions of one action, which are placed on axes that you name, and plays "
                     "it. Reports `object`, `duration`, `weights` and `matched_by`."}),
        define<SetBlend>({.name = "set_blend",
                          .title = "Change blend",
                          .help = "Moves a blend on its axes, or gives it other axes or examples. Reports `duration`, "
                                  "`weights` and `matched_by`."})};
}

}  // namespace toile
