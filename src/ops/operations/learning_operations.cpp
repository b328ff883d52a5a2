#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "example_sources.h"
#include "lookup.h"
#include "registry.h"
#include "strokes.h"
#include "toile/scene/body_part.h"
#include "toile/skin/bind.h"
#include "toile/skin/learning.h"

namespace toile {
namespace {

constexpr std::size_t most_examples = 1000;

/// Examples are read by a figure's weights, so a mesh that has none is bound first.
void make_ready(Work& work, const Object& object, Figure& figure, const Progress& progress) {
    if (figure.skeleton->joints.size() < 2) {
        throw Error(fmt::format("'{}' has no skeleton to bend it: rig it first", object.name));
    }
    if (std::ranges::none_of(figure.surfaces, [](const Surface& surface) { return surface.weights != nullptr; })) {
        figure = bind_skin(figure, {}, progress).figure;
        work.report.notes.push_back(fmt::format("'{}' had no weights, so it was bound first", object.name));
    }
}

/// Returns the same in words.
std::string report_errors(Report& report, const SkinError& before, const SkinError& after) {
    report.data["before"] = Value::Record{{"mean", before.mean}, {"worst", before.worst}};
    report.data["after"] = Value::Record{{"mean", after.mean}, {"worst", after.worst}};
    return fmt::format("the mean error went from {:.2f} to {:.2f} mm, and the worst from {:.2f} to {:.2f} mm",
                       1000 * before.mean, 1000 * after.mean, 1000 * before.worst, 1000 * after.worst);
}

void report_method(Report& report, SkinMethod before, SkinMethod after) {
    if (before != after) {
        report.notes.push_back(fmt::format("the method is now {}, which {}", to_value(after).text(),
                                           after == SkinMethod::lbs ? "the weights were learned for" : "shows scans"));
    }
}

std::string first_few(std::span<const std::string> names) {
    constexpr std::size_t shown = 4;
    return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), shown)), ", "),
                       names.size() > shown ? fmt::format(" and {} more", names.size() - shown) : "");
}

struct LearnSkin {
    Value object;
    ExampleSources sources;
    int limit = max_influences;
    std::optional<int> add_joints;
    bool keep_shape = false;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        ExampleSources::fields(self.sources, field);
        field(self.limit,
              {.name = "limit", .help = "The most joints for one vertex", .minimum = 1, .maximum = max_influences});
        field(self.add_joints, {.name = "add_joints",
                                .help = "The most joints to add: 24 if left out, but none to a body. Asking for some "
                                        "makes a character of a body",
                                .minimum = 0,
                                .maximum = 200});
        field(self.keep_shape, {.name = "keep_shape", .help = "Whether the vertices stay where they are at rest"});
    }
    void validate() const { sources.validate(); }

    void run(Work& work) const {
        Object target = rigged_for(work.scene, object);
        if (target.as<BodyPart>() && add_joints > 0) {
            Outcome made = perform(work.scene, {"make_character", Value::Record{{"object", target.id}}}, work.context);
            work.scene = std::move(made.scene);
            target = rigged_for(work.scene, made.report.data.at("object"));
            work.report.notes.push_back(
                fmt::format("a body takes no new joints, so it was hidden and '{}' made of it", target.name));
        }
        const bool body = target.as<BodyPart>() != nullptr;
        const LearnSettings settings{limit, body ? 0 : add_joints.value_or(LearnSettings().new_joints),
                                     !body && !keep_shape};
        if (body && !add_joints) {
            work.report.notes.emplace_back(
                "a body keeps its joints and its shape, so only weights were learned; ask "
                "for added joints to make a character of it");
        }
        Progress progress = work.context.progress;
        edit_skin(work.scene, target.id, [&](Figure& figure) {
            make_ready(work, target, figure, progress.part(0.05));
            auto read = read_examples(work, target, figure, sources, most_examples, progress.part(0.15));
            for (const TimedExample& timed : read) {
                check_shares_vertices(figure, timed.example);
            }
            auto examples = with_poses(work, target, figure, std::move(read), sources.poses, progress.part(0.2));
            LearnedSkin learned = learn_skin(figure, std::move(examples), settings, progress.part(0.6));
            report(work.report, figure, learned);
            figure = std::move(learned.figure);
        });
        work.report.data["object"] = target.id;
    }

    static void report(Report& report, const Figure& figure, const LearnedSkin& learned) {
        report_method(report, figure.method, learned.figure.method);
        if (!learned.unturned.empty()) {
            report.notes.push_back(fmt::format("no example turns {}: the weights there stay much as they were",
                                               first_few(learned.unturned)));
        }
        if (learned.after.mean > 0.005F * figure_size(figure)) {
            report.warnings.emplace_back(
                "no weights come near these examples: check that they are of this figure, "
                "at its scale and in these poses");
        } else if (learned.after.worst > 0.02F * figure_size(figure)) {
            report.warnings.push_back(fmt::format(
                "part of the skin stays {:.2f} mm from an example, {:.0f}% of the figure's size: check that the "
                "skeleton has a joint wherever the examples bend, and that they are in these poses",
                1000 * learned.after.worst, 100 * learned.after.worst / figure_size(figure)));
        }
        const std::string errors = report_errors(report, learned.before, learned.after);
        report.notes.push_back(learned.added.empty() ? errors
                                                     : fmt::format("{}; added {}", errors, first_few(learned.added)));
        report.data["joints"] = to_value(learned.added);
        report.data["unturned"] = to_value(learned.unturned);
    }
};

struct BlendExamples {
    Value object;
    ExampleSources sources;
    std::optional<float> reach;

    static void fields(auto& self, auto&& field) {
        field(self.object, rigged_parameter);
        ExampleSources::fields(self.sources, field);
        field(self.reach, {.name = "reach",
                           .help = "How far from the skin a scan may lie; a fortieth of the figure's size if left out",
                           .quantity = Quantity::length,
                           .minimum = 1e-4,
                           .maximum = 100});
    }
    void validate() const { sources.validate(); }

    void run(Work& work) const {
        const Object target = rigged_for(work.scene, object);
        Progress progress = work.context.progress;
        edit_skin(work.scene, target.id, [&](Figure& figure) {
            make_ready(work, target, figure, progress.part(0.05));
            auto read = read_examples(work, target, figure, sources, most_scans, progress.part(0.15));
            const auto scans = with_poses(work, target, figure, std::move(read), sources.poses, progress.part(0.5));
            BlendedScans blended =
                blend_examples(figure, scans, reach.value_or(figure_size(figure) / 40), progress.part(0.3));
            report(work.report, figure, blended);
            figure = std::move(blended.figure);
        });
        work.report.data["object"] = target.id;
    }

    static void report(Report& report, const Figure& figure, const BlendedScans& blended) {
        report_method(report, figure.method, blended.figure.method);
        if (blended.replaced > 0) {
            report.notes.emplace_back("these scans took the place of earlier ones of the same skin");
        }
        Value::List examples = report.data.at("examples").list();
        for (std::size_t e = 0; e < examples.size(); ++e) {
            examples[e]["coverage"] = blended.coverage[e];
        }
        report.data["examples"] = std::move(examples);
        report.data["regions"] = to_value(blended.parts);
        if (blended.parts.empty()) {
            report.warnings.emplace_back("nothing was added: the scans show too little of the skin, or just as it is");
        } else if (blended.after.worst > std::max(blended.before.worst / 2, 0.005F * figure_size(figure))) {
            report.warnings.emplace_back(
                "part of the skin stays far from the scans: check that they are of this figure, and posed as it is");
        }
        report.notes.push_back(report_errors(report, blended.before, blended.after));
    }
};

}  // namespace

std::vector<Operation> learning_operations() {
    return {
        define<LearnSkin>({.name = "learn_skin",
                           .title = "Learn skin from examples",
                           .help = "Fits weights and rest positions to three or more posed copies of the mesh, and "
                                   "adds in-between and scaling joints where they cut the error. Reports `before` "
                                   "and `after` (each a `mean` and a `worst` distance), `joints`, `unturned`, "
                                   "`examples` and `object`.",
                           .slow = true}),
        define<BlendExamples>({.name = "blend_examples",
                               .title = "Blend posed scans",
                               .help = "Makes pose fixes from posed scans, which may have other vertices and holes, "
                                       "or show only a part. Reports `before`, `after`, `regions`, `examples` and "
                                       "`object`.",
                               .slow = true})};
}

}  // namespace toile
