#include <fmt/format.h>

#include "animation/operations.h"
#include "lookup.h"
#include "sketch/canvases.h"
#include "toile/core/text.h"
#include "toile/scene/animation.h"

namespace toile {
namespace {

constexpr FieldInfo set_parameter{.name = "name", .help = "The set's name", .required = true};

std::size_t set_named(const CanvasPart& canvas, const std::string& name) {
    std::vector<std::string> names(canvas.sets.size());
    std::ranges::transform(canvas.sets, names.begin(), &StrokeSet::name);
    if (const auto found = std::ranges::find(names, name); found != names.end()) {
        return found - names.begin();
    }
    if (names.empty()) {
        throw Error("the canvas has no sets of strokes");
    }
    throw_unknown_name("set of strokes", name, names);
}

struct AddStrokeSet {
    Value canvas;
    std::vector<sketch::StrokeId> strokes;
    std::string name;
    std::optional<Vec2> pivot;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        field(self.strokes, {.name = "strokes", .help = "Their ids; all of the canvas's if left out"});
        field(self.name, {.name = "name", .help = "The set's name; \"Set\" and a number if left out"});
        field(
            self.pivot,
            {.name = "pivot", .help = "What they turn about; their middle if left out", .quantity = Quantity::length});
    }

    [[nodiscard]] StrokeSet gathered(const CanvasPart& part) const {
        std::vector<sketch::StrokeId> wanted = strokes;
        std::ranges::sort(wanted);
        std::set<sketch::StrokeId> found;
        Box box;
        const auto facets = rest_facets(part);
        for (const sketch::Layer& layer : part.drawing.layers) {
            for (const sketch::Cel& cel : layer.cels) {
                cel.strokes.for_each([&](const sketch::StrokeView& stroke) {
                    if (wanted.empty() || std::ranges::binary_search(wanted, stroke.head.id)) {
                        found.insert(stroke.head.id);
                        for (const sketch::Point& point : stroke.points) {
                            box.extend(facets ? facets->position(point.spot) : point.spot.at);
                        }
                    }
                });
            }
        }
        for (const sketch::StrokeId id : wanted) {
            if (!found.contains(id)) {
                throw Error(fmt::format("the canvas has no stroke {}", id));
            }
        }
        if (found.empty()) {
            throw Error("nothing is drawn on the canvas yet");
        }
        return {.strokes = {found.begin(), found.end()}, .pivot = pivot.value_or(box.center().head<2>())};
    }

    void run(Work& work) const {
        edit_part<CanvasPart>(work.scene, canvas_for(work.scene, canvas).id, [&](CanvasPart& part) {
            const auto is_taken = [&](const std::string& called) {
                return std::ranges::count(part.sets, called, &StrokeSet::name) > 0;
            };
            StrokeSet set = gathered(part);
            set.name = trimmed(name);
            if (set.name.find('.') != std::string::npos) {
                throw Error(
                    "the name of a set of strokes cannot hold a dot, which parts the names in a property's path");
            }
            if (is_taken(set.name)) {
                throw Error(fmt::format("the canvas already has a set called '{}'", set.name));
            }
            for (int number = 1; set.name.empty() || is_taken(set.name); ++number) {
                set.name = fmt::format("Set {}", number);
            }
            work.report.data["name"] = set.name;
            part.sets.push_back(std::move(set));
        });
    }
};

struct DeleteStrokeSet {
    Value canvas;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        field(self.name, set_parameter);
    }

    void run(Work& work) const {
        const ObjectId id = canvas_for(work.scene, canvas).id;
        edit_part<CanvasPart>(work.scene, id, [&](CanvasPart& part) {
            part.sets.erase(part.sets.begin() + static_cast<std::ptrdiff_t>(set_named(part, name)));
        });
        edit_animation(work.scene, id, [&](Animation& animation) {
            std::erase_if(animation.keys,
                          [&](const auto& entry) { return entry.first.starts_with("sets." + name + "."); });
        });
    }
};

}  // namespace

std::vector<Operation> stroke_set_operations() {
    return {
        define<AddStrokeSet>({.name = "add_stroke_set",
                              .title = "Animate strokes",
                              .help = "Makes strokes a set that takes keys, on `sets.NAME.offset`, `turn`, `scale`, "
                                      "`opacity`, `drawn` and `tint`. Reports `name`."}),
        define<DeleteStrokeSet>({.name = "delete_stroke_set",
                                 .title = "Stop animating strokes",
                                 .help = "Removes a set with its keys. Its strokes stay as they were drawn."})};
}

}  // namespace toile
