#pragma once

#include "shifts.h"
#include "toile/body/body.h"
#include "toile/io/measurement_table.h"
#include "toile/ops/operation.h"

namespace toile {

/// What the operations that make and change bodies take. Whatever is left out stays as it is.
struct BodyChanges {
    std::optional<Sex> sex;
    std::map<std::string, Value> set;
    std::optional<LengthUnit> units;
    std::optional<int> hanim_level;
    std::optional<Vec3> skin_colour;
    std::optional<Vec3> eye_colour;
    std::optional<Vec3> hair_colour;
    std::optional<std::string> template_file;
    std::map<std::string, double> percentiles;  ///< what `set` gave as "p95", once resolved
    std::map<std::string, Shift> shifts;        ///< what `resolved` takes out of `set`

    static void fields(auto& self, auto&& field) {
        field(self.set, {.name = "set",
                         .help = "Measurements and sliders, by name; these win over a table's. A measurement with a "
                                 "sign, such as `+4cm` or `-5%`, is a change"});
        field(self.units,
              {.name = "units", .help = "The unit of lengths that give none; with `in`, masses are pounds"});
        BodySpec::plain_fields(self, field);
        field(self.template_file, {.name = "template", .help = "A learned template's file; empty for Toile's own"});
    }

    /// These changes with Toile's own names, and numbers for all text. Throws Error at a name or value that is wrong.
    /// The sliders are those of `template_file`, or else of the template that `spec` has.
    [[nodiscard]] BodyChanges resolved(Report& report, const BodySpec& spec = {}) const;

    /// All but the shifts. Only for changes that are resolved.
    void apply_to(BodySpec& spec) const;

    /// Sets each measurement that is shifted from what the body has now. An ordinary body whose size or age shifts is
    /// frozen first, so that it stays the same person. Throws Error if no adult has the result.
    void shift(BodySpec& spec, Report& report) const;
};

/// Throws Error, pointing to `set`, where a call gives a measurement as a parameter of its own.
void check_not_measurements(const Value& parameters);

/// Takes a measurement, of both sides unless it names one, or a slider, out of the spec.
void unset(BodySpec& spec, std::string_view name);

void apply_row(const TableRow& row, BodySpec& spec);

/// Adds a body, solved, that stands clear of the others.
ObjectId add_body(Work& work, const std::string& name, BodySpec spec);

/// Solves whatever is stale but garments, and warns of the measurements that were missed.
void solve_stale(Work& work);

/// The same for bodies and their tapes alone, which takes milliseconds.
void solve_bodies(Work& work);

/// "waist 62.0 cm for 50.0 cm (+12.0 cm), ..."
[[nodiscard]] std::string list_misses(const std::vector<Miss>& missed);

/// Every built-in measurement, in the catalogue's order.
[[nodiscard]] MeasuredPerson measured(const std::string& name, const BodySpec& spec, const SolvedBody& solved);

/// The same for a body in a scene, followed by the user's tapes.
[[nodiscard]] MeasuredPerson measured(const Scene& scene, const Object& body, Report& report);

[[nodiscard]] Value measurements_record(const MeasuredPerson& person);

}  // namespace toile
