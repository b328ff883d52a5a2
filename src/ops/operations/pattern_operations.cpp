#include <fmt/format.h>

#include "garment/garments.h"
#include "registry.h"
#include "toile/core/files.h"
#include "toile/core/text.h"
#include "toile/garment/geometry.h"
#include "toile/garment/step_kinds.h"

namespace toile {
namespace {

/// What every step's operation takes beside the step's own parameters.
struct StepTarget {
    Value garment;
    std::string size;

    static void fields(auto& self, auto&& field) {
        field(self.garment, garment_parameter);
        field(self.size, {.name = "size", .help = "Of several sizes, the one that is measured; all of them change"});
    }
};

std::shared_ptr<const Texture> read_print(const std::filesystem::path& path) {
    std::string bytes = read_file(path, std::size_t{256} << 20U);
    try {
        std::ignore = decode_image(bytes);
    } catch (const Error& error) {
        throw error.in(path.string());
    }
    return std::make_shared<const Texture>(Texture{valid_utf8(path.stem().string()), Blob::of(std::move(bytes))});
}

/// The first thing that only `after` has: a piece, or else a seam, an inner line or an edge.
std::optional<std::string> name_of_new(const Pattern& before, const Pattern& after) {
    const auto names = [](const Pattern& pattern) {
        std::vector<std::array<std::string, 3>> all;
        for (const PatternPiece& piece : pattern.pieces) {
            all.push_back({"1", "", piece.name});
            for (const InnerLine& line : piece.lines) {
                all.push_back({"3", piece.name, line.name});
            }
            for (const PatternEdge& edge : piece.outline) {
                all.push_back({"4", piece.name, edge.name});
            }
        }
        for (const Seam& seam : pattern.seams) {
            all.push_back({"2", "", seam.name});
        }
        std::ranges::sort(all);
        return all;
    };
    std::vector<std::array<std::string, 3>> added;
    std::ranges::set_difference(names(after), names(before), std::back_inserter(added));
    return added.empty() ? std::nullopt : std::optional(added.front()[2]);
}

void run_step(Work& work, const StepTarget& target, std::string_view kind, const Value& parameters) {
    const Object& object = garment_for(work.scene, target.garment);
    const ObjectId id = object.id;
    if (!object.as<GarmentPart>()->design) {
        throw Error(fmt::format("'{}' has no pattern", object.name));
    }
    const std::shared_ptr<const Pattern> before = pattern_of(work.scene, object);
    PatternStep step =
        make_step(target.size.empty() ? *before : in_size(*before, target.size), std::string(kind), parameters);
    if (kind == SetPieceTexture::info.name && !step.parameters.at("file").text().empty()) {
        const std::filesystem::path file = step.parameters.at("file").text();
        step.texture = read_print(file);
        step.parameters["file"] = valid_utf8(file.filename().string());
    }
    // Tried by itself first, so that an error does not speak of a step that was never made.
    Pattern after = *before;
    apply_step(after, step);
    change_design(work.scene, id, [&](Design& design) { append_step(design.steps, step); });
    if (const std::optional<std::string> name = name_of_new(*before, after)) {
        work.report.data["name"] = *name;
    }
}

void run_step_operation(std::string_view kind, const Value& parameters, Work& work) {
    Value::Record target;
    Value::Record own;
    for (const auto& member : parameters.record()) {
        (member.first == "garment" || member.first == "size" ? target : own).push_back(member);
    }
    run_step(work, from_value<StepTarget>(target), kind, own);
}

template <class Kind>
Operation step_operation() {
    const auto describe = [] {
        std::vector<FieldDescription> fields = describe_fields<Kind>();
        const std::vector<FieldDescription> target = describe_fields<StepTarget>();
        fields.insert(fields.begin(), target.front());
        fields.push_back(target.back());
        return fields;
    };
    return {.name = Kind::info.name,
            .title = Kind::info.title,
            .help = Kind::info.help,
            .describe = describe,
            .run = [](const Value& parameters, Work& work) { run_step_operation(Kind::info.name, parameters, work); }};
}

struct EditPattern {
    StepTarget target;
    std::vector<Value> steps;

    static void fields(auto& self, auto&& field) {
        StepTarget::fields(self.target, field);
        field(self.steps,
              {.name = "steps", .help = "Each is an operation on a pattern, as in a script", .required = true});
    }
    void run(Work& work) const {
        for (const Value& step : steps) {
            Value::Record parameters = step.record();
            std::erase_if(parameters, [](const auto& member) { return member.first == "op"; });
            run_step(work, target, step.at("op").text(), parameters);
        }
    }
};

Value point_value(const Vec2& point) {
    return Value::List{point.x(), point.y()};
}

Value edges_value(const std::vector<PatternEdge>& edges, const std::optional<Vec2>& end = {}) {
    const std::vector<EdgePath> paths = edge_paths(edges, end);
    Value::List list;
    for (std::size_t e = 0; e < edges.size(); ++e) {
        list.emplace_back(Value::Record{{"name", edges[e].name},
                                        {"shape", to_value(edges[e].shape)},
                                        {"start", point_value(edges[e].start)},
                                        {"length", paths[e].length()}});
    }
    return list;
}

Value piece_value(const PatternPiece& piece) {
    Value::List lines;
    for (const InnerLine& line : piece.lines) {
        lines.emplace_back(Value::Record{
            {"name", line.name}, {"kind", to_value(line.kind)}, {"edges", edges_value(line.edges, line.end)}});
    }
    return Value::Record{{"name", piece.name},
                         {"size", piece.size},
                         {"mirroring", to_value(piece.mirroring)},
                         {"worn", piece.place.has_value()},
                         {"area", area_of(piece)},
                         {"edges", edges_value(piece.outline)},
                         {"lines", std::move(lines)}};
}

struct DescribePattern {
    Value garment;

    static void fields(auto& self, auto&& field) { field(self.garment, garment_parameter); }
    void run(Work& work) const {
        const std::shared_ptr<const Pattern> pattern = pattern_of(work.scene, garment_for(work.scene, garment));
        Value::List pieces;
        std::ranges::transform(pattern->pieces, std::back_inserter(pieces), piece_value);
        Value::List seams;
        for (const Seam& seam : pattern->seams) {
            Value record = to_value(seam);
            record["lengths"] = Value::List{length_of(*pattern, seam.first), length_of(*pattern, seam.second)};
            record["twisted"] = is_twisted(*pattern, seam);
            seams.push_back(std::move(record));
        }
        work.report.data["pieces"] = std::move(pieces);
        work.report.data["seams"] = std::move(seams);
    }
};

std::span<const PatternStep> steps_of(const Object& garment) {
    const std::shared_ptr<const Design>& design = garment.as<GarmentPart>()->design;
    return design ? std::span(design->steps) : std::span<const PatternStep>();
}

struct ListSteps {
    Value garment;

    static void fields(auto& self, auto&& field) { field(self.garment, garment_parameter); }
    void run(Work& work) const {
        Value::List steps;
        std::ranges::transform(steps_of(garment_for(work.scene, garment)), std::back_inserter(steps), describe_step);
        work.report.data["steps"] = std::move(steps);
    }
};

struct RemoveStep {
    Value garment;
    std::size_t step = 1;
    bool later = false;

    static void fields(auto& self, auto&& field) {
        field(self.garment, garment_parameter);
        field(self.step, {.name = "step", .help = "Its number, from 1", .minimum = 1, .required = true});
        field(self.later, {.name = "later", .help = "Whether the steps after it go too"});
    }
    void run(Work& work) const {
        const Object& object = garment_for(work.scene, garment);
        if (step > steps_of(object).size()) {
            throw Error(fmt::format("'{}' has no step {}", object.name, step));
        }
        change_design(work.scene, object.id, [&](Design& design) {
            if (step > design.steps.size()) {
                throw Error("the pattern was regraded with that step in it; put it back on the body it was cut for");
            }
            const auto first = design.steps.begin() + static_cast<std::ptrdiff_t>(step - 1);
            design.steps.erase(first, later ? design.steps.end() : first + 1);
        });
    }
};

}  // namespace

std::vector<Operation> pattern_operations() {
    const auto steps = StepKinds::map([]<class Kind>() { return step_operation<Kind>(); });
    std::vector<Operation> all(steps.begin(), steps.end());
    all.insert(
        all.end(),
        {define<EditPattern>({.name = "edit_pattern",
                              .title = "Edit pattern",
                              .help = "Makes several edits of a pattern as one undo step."}),
         define<DescribePattern>({.name = "describe_pattern",
                                  .title = "Describe pattern",
                                  .help = "Lists a pattern's pieces, edges and seams, with their names and lengths.",
                                  .edits = false}),
         define<ListSteps>({.name = "pattern_steps",
                            .title = "List pattern steps",
                            .help = "Lists the edits that are made again whenever a pattern is regraded.",
                            .edits = false}),
         define<RemoveStep>({.name = "remove_step",
                             .title = "Remove pattern step",
                             .help = "Takes one of those edits out. It fails if a later one needs it."})});
    return all;
}

}  // namespace toile
