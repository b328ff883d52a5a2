#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "bodies.h"
#include "lookup.h"
#include "registry.h"
#include "tables.h"
#include "toile/body/template.h"
#include "toile/scene/body_part.h"
#include "toile/scene/physics_bake.h"
#include "toile/scene/physics_part.h"
#include "toile/scene/properties.h"
#include "toile/scene/tape_part.h"

namespace toile {
namespace {

/// Changes, over one row of a table.
struct BodyRequest {
    BodyChanges changes;
    TableChoice table;

    static void fields(auto& self, auto&& field) {
        BodyChanges::fields(self.changes, field);
        TableChoice::fields(self.table, field);
    }

    /// Returns what the table calls the person, else the table's own name; empty with no table.
    /// Only a `fresh` body takes the sex that the table's measurements suggest.
    /// Shifts start from the body as it was; for a `fresh` one, from what the rest makes of it.
    std::string apply_to(BodySpec& spec, bool fresh, Report& report) const {
        const BodyChanges resolved = changes.resolved(report, spec);
        if (!fresh) {
            resolved.shift(spec, report);
        } else if (resolved.template_file) {
            // The template chooses the sex by its named axes, so it has to see the sliders.
            for (const auto& [name, value] : resolved.set) {
                if (find_measurement(name) == nullptr) {
                    spec.sliders[name] = value.number();
                }
            }
            use_template(spec, *resolved.template_file, true);
        }
        std::string person;
        if (const std::optional<TableRow> row = table.chosen(resolved, spec, fresh, report)) {
            // A row with a stature is a whole person, and what it leaves blank is not the last one's.
            const bool whole_person = row->measurements.contains("stature");
            if (whole_person) {
                spec.measurements.clear();
            }
            apply_row(*row, spec);
            person = row->name.empty() ? std::filesystem::path(table.from).stem().string() : row->name;
            person = fresh ? person : whole_person ? row->name : "";
        }
        resolved.apply_to(spec);
        if (fresh) {
            resolved.shift(spec, report);
        }
        return person;
    }
};

Value asked_and_got(const Object& body) {
    const auto& readings = solved_body(body).readings;
    Value::Record record;
    for (const auto& [name, asked] : body.as<BodyPart>()->spec.measurements) {
        const auto reading = readings.find(name);
        const Value got = reading == readings.end() ? Value() : Value(reading->second.value);
        record.emplace_back(name, Value::Record{{"asked", asked}, {"got", got}});
    }
    return record;
}

struct AddBody {
    std::string name;
    BodyRequest request;

    static void fields(auto& self, auto&& field) {
        field(self.name,
              {.name = "name", .help = "Else the row's name, the table's, or `Body`; numbered if it is taken"});
        BodyRequest::fields(self.request, field);
    }
    static void check_names(const Value& parameters) { check_not_measurements(parameters); }

    void run(Work& work) const {
        BodySpec spec;
        const std::string person = request.apply_to(spec, true, work.report);
        const std::string unnamed = person.empty() ? "Body" : person;
        const ObjectId id = add_body(work, name.empty() ? unnamed : name, std::move(spec));
        work.report.data["object"] = id;
        work.report.data["measurements"] = asked_and_got(work.scene.at(id));
    }
};

struct SetBody {
    Value body;
    std::vector<std::string> unset_names;
    BodyRequest request;

    static void fields(auto& self, auto&& field) {
        field(self.body, body_parameter);
        field(self.unset_names, {.name = "unset", .help = "Measurements and sliders to let go of, before the rest"});
        BodyRequest::fields(self.request, field);
    }
    static void check_names(const Value& parameters) { check_not_measurements(parameters); }

    void run(Work& work) const {
        const ObjectId id = body_for(work.scene, body).id;
        BodySpec spec = work.scene.at(id).as<BodyPart>()->spec;
        const Value before = to_value(spec);
        for (const std::string& name : unset_names) {
            unset(spec, name);
        }
        const std::string person = request.apply_to(spec, false, work.report);
        const auto has_that_name = [&](const auto& object) { return object->name == person; };
        if (!person.empty() && std::ranges::none_of(work.scene.objects(), has_that_name)) {
            set_property(work.scene, id, "name", person);
        }
        if (to_value(spec) != before) {
            const bool was_baked = has_physics(work.scene) && !needs_physics_bake(work.scene);
            edit_part<BodyPart>(work.scene, id, [&](BodyPart& part) { part.spec = spec; });
            if (was_baked && needs_physics_bake(work.scene)) {
                work.report.warnings.emplace_back("the physics was baked for the body as it was: bake it again");
            }
            if (const Object& changed = work.scene.at(id); !changed.visible) {
                work.report.warnings.push_back(fmt::format(
                    "'{}' is hidden, so the change does not show; a scan that was bound to it does not follow it, but "
                    "is resized as a character: with scale_segments, or by 'toile body' on a .glb of it",
                    changed.name));
            }
        }
        if (work.solve == Solve::now) {
            solve_stale(work);
            work.report.data["measurements"] = asked_and_got(work.scene.at(id));
        }
    }
};

struct FreezeBody {
    Value body;

    static void fields(auto& self, auto&& field) { field(self.body, body_parameter); }

    void run(Work& work) const {
        edit_part<BodyPart>(work.scene, body_for(work.scene, body).id,
                            [](BodyPart& part) { part.spec = frozen(*template_of(part.spec), part.spec); });
    }
};

struct DropLikeness {
    Value body;
    bool only_colours = false;

    static void fields(auto& self, auto&& field) {
        field(self.body, body_parameter);
        field(self.only_colours, {.name = "only_colours", .help = "Keeps the shape, and paints the skin as any other"});
    }

    void run(Work& work) const {
        solve_stale(work);
        const Object object = body_for(work.scene, body);
        if (!object.as<BodyPart>()->spec.likeness) {
            throw Error(fmt::format("'{}' is no likeness", object.name));
        }
        edit_part<BodyPart>(work.scene, object.id, [&](BodyPart& part) {
            if (only_colours) {
                Likeness plain = *part.spec.likeness;
                plain.colours = nullptr;
                part.spec.likeness = std::make_shared<const Likeness>(std::move(plain));
                return;
            }
            for (const char* name : {"age", "stature", "mass", "chest", "waist", "hip", "inseam"}) {
                const MeasurementInfo& info = measurement_info(name);
                const double value = solved_body(object).readings.at(name).value;
                part.spec.measurements.try_emplace(name, std::clamp(value, info.minimum, info.maximum));
            }
            part.spec.likeness = nullptr;
            part.stands_captured = false;
            part.fit.reset();
        });
    }
};

struct Measure {
    Value body;

    static void fields(auto& self, auto&& field) { field(self.body, body_parameter); }

    void run(Work& work) const {
        const Object& object = body_for(work.scene, body);
        if (const std::size_t count = work.scene.all<BodyPart>().size(); count > 1 && body.is_null()) {
            work.report.notes.push_back(fmt::format("measured '{}', the first of {} bodies", object.name, count));
        }
        const Value measurements = measurements_record(measured(work.scene, object, work.report));
        work.report.data["measurements"] = measurements;
    }
};

struct AddTape {
    Value body;
    std::string name = "Tape";
    Tape tape;

    static void fields(auto& self, auto&& field) {
        field(self.body, body_parameter);
        field(self.name, {.name = "name", .help = "What `measure` calls it"});
        Tape::fields(self.tape, field);
    }
    void validate() const { tape.validate(); }

    void run(Work& work) const {
        solve_stale(work);
        auto part = std::make_shared<TapePart>();
        part->body = body_for(work.scene, body).id;
        part->tape = tape;
        const Mesh& skin = solved_body(work.scene.at(part->body)).figure.surfaces.front().mesh;
        const double value = read_tape(tape, skin).value;
        work.report.data["object"] = work.scene.add({.name = name, .part = std::move(part)});
        work.report.data["value"] = value;
        solve_stale(work);
    }
};

}  // namespace

std::vector<Operation> body_operations() {
    return {
        define<AddBody>({.name = "add_body",
                         .title = "Add body",
                         .help = "Makes a body, clear of the others. What is not given takes its likeliest value. "
                                 "Reports `object` and `measurements: {NAME: {asked, got}}`."}),
        define<SetBody>({.name = "set_body",
                         .title = "Change body",
                         .help = "Changes a body, and all that hangs on it. "
                                 "Reports `measurements: {NAME: {asked, got}}`."}),
        define<FreezeBody>({.name = "freeze_body",
                            .title = "Freeze body",
                            .help = "Makes a body a likeness of itself, with nothing set. What is set next changes "
                                    "this person, and keeps the rest of them."}),
        define<DropLikeness>({.name = "drop_likeness",
                              .title = "Drop likeness",
                              .help = "Makes a likeness an ordinary body with the same main measurements."}),
        define<Measure>({.name = "measure",
                         .title = "Measure",
                         .help = "Reads every tape of a body, the user's too. Reports `measurements: {NAME: value}`.",
                         .edits = false}),
        define<AddTape>({.name = "add_tape",
                         .title = "Add tape",
                         .help = "Lays a tape that stays on the same points of the skin whatever the shape. "
                                 "Reports `object` and `value`."})};
}

}  // namespace toile
