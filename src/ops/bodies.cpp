#include "bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "floor.h"
#include "toile/body/population.h"
#include "toile/body/template.h"
#include "toile/core/fields.h"
#include "toile/core/text.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/solve.h"
#include "toile/scene/tape_part.h"

namespace toile {
namespace {

std::string plain_spelling(std::string_view name) {
    std::string plain = lower_case(trimmed(name));
    std::ranges::replace(plain, ' ', '_');
    std::ranges::replace(plain, '-', '_');
    return plain;
}

SliderInfo slider_named(const BodySpec& spec, const std::string& name) {
    std::vector<std::string> names;
    for (SliderInfo& slider : sliders_of(*template_of(spec))) {
        if (slider.name == name) {
            return std::move(slider);
        }
        names.push_back(slider.name);
    }
    if (const auto known = measurement_for_heading(name)) {
        throw_unknown_name("measurement", name, std::array{*known});
    }
    for (const MeasurementInfo& info : measurement_catalogue()) {
        names.emplace_back(info.name);
    }
    throw_unknown_name("measurement or slider", name, names);
}

double read_slider(const BodySpec& spec, const std::string& name, const Value& value) {
    const SliderInfo slider = slider_named(spec, name);
    try {
        double position = 0;
        read_value(value, position, {.minimum = slider.minimum, .maximum = slider.maximum});
        return position;
    } catch (const Error& error) {
        const auto meant = measurement_for_heading(name);
        throw Error(fmt::format("{} is a slider from {:g} to {:g}: {}", name, slider.minimum, slider.maximum,
                                meant ? fmt::format("for the measurement, set {}", *meant) : error.cause()));
    }
}

/// A measurement that was given as a number, in Toile's units.
double read_plain_number(const std::string& name, double number, std::optional<LengthUnit> units) {
    const Quantity quantity = measurement_info(name).quantity;
    if (units && quantity == Quantity::length) {
        number *= metres_per(*units);
    } else if (units == LengthUnit::in && quantity == Quantity::mass) {
        number *= unit_size("lb", quantity).value();
    }
    try {
        check_measurement(name, number);
    } catch (const Error& error) {
        if (units && quantity != Quantity::angle && quantity != Quantity::fraction) {
            throw;
        }
        throw Error(error.cause() + "; a plain number is in metres, kilograms, radians or fractions of 1");
    }
    return number;
}

/// A value between the two sides', as `measure` gives it, loses nothing.
void warn_of_overridden(const std::map<std::string, Value>& set, Report& report) {
    for (const auto& [name, value] : set) {
        const auto left = set.find("l_" + name);
        const auto right = set.find("r_" + name);
        if (left != set.end() && right != set.end() &&
            std::abs((left->second.number() + right->second.number()) / 2 - value.number()) > 1e-3) {
            report.warnings.push_back(fmt::format("{0} has no effect, since l_{0} and r_{0} are both set", name));
        }
    }
}

/// Whether a measurement that is set makes an earlier one void: both sides replace each.
bool replaces(std::string_view name, std::string_view earlier) {
    return earlier == name || measurement_info(earlier).name == name;
}

void set_measurement(BodySpec& spec, const std::string& name, double value) {
    std::erase_if(spec.measurements, [&](const auto& earlier) { return replaces(name, earlier.first); });
    spec.measurements[name] = value;
}

/// Names with no side come first, so that one side given with them is kept.
void set_measurements(BodySpec& spec, const std::map<std::string, double>& values) {
    for (const bool one_side : {false, true}) {
        for (const auto& [name, value] : values) {
            if ((measurement_info(name).name != name) == one_side) {
                set_measurement(spec, name, value);
            }
        }
    }
}

}  // namespace

BodyChanges BodyChanges::resolved(Report& report, const BodySpec& spec) const {
    const BodySpec made_from{.template_file = template_file.value_or(spec.template_file)};
    BodyChanges changes = *this;
    changes.set.clear();
    std::map<std::string, std::string> typed;
    for (const auto& [spelling, value] : set) {
        const std::string name = plain_spelling(spelling);
        if (name == "sex") {
            const auto named = sex_named(value.text());
            changes.sex = named ? *named : from_value<Sex>(value);
        } else if (!find_measurement(name)) {
            changes.set[name] = read_slider(made_from, name, value);
        } else if (const auto percent = value.is<std::string>() ? percentile_named(value.text()) : std::nullopt) {
            changes.percentiles[name] = *percent;
        } else if (value.is<std::string>()) {
            if (const auto change = parse_shift(name, value.text(), units)) {
                changes.shifts[name] = *change;
            } else {
                typed[name] = value.text();
            }
        } else if (!value.is<double>()) {
            throw Error(fmt::format("{}: expected a number, or text with a unit", name));
        } else {
            changes.set[name] = read_plain_number(name, value.number(), units);
        }
    }
    for (const auto& [name, value] : parse_measurements(typed, units, report.notes)) {
        changes.set[name] = value;
    }
    warn_of_overridden(changes.set, report);
    return changes;
}

void BodyChanges::apply_to(BodySpec& spec) const {
    if (template_file) {
        use_template(spec, *template_file, false);
    }
    spec.sex = sex.value_or(spec.sex);
    spec.hanim_level = hanim_level.value_or(spec.hanim_level);
    spec.skin_colour = skin_colour.value_or(spec.skin_colour);
    spec.eye_colour = eye_colour.value_or(spec.eye_colour);
    spec.hair_colour = hair_colour.value_or(spec.hair_colour);
    std::map<std::string, double> measurements;
    for (const auto& [name, value] : set) {
        (find_measurement(name) ? measurements : spec.sliders)[name] = value.number();
    }
    for (const auto& [name, percent] : percentiles) {
        measurements[name] = percentile_of(*template_of(spec), spec.sex, name, percent);
    }
    set_measurements(spec, measurements);
    std::erase_if(spec.sliders,
                  [&](const auto& slider) { return slider.second == 0 && !slider_named(spec, slider.first).usual; });
}

void BodyChanges::shift(BodySpec& spec, Report& report) const {
    if (shifts.empty()) {
        return;
    }
    const auto model = template_of(spec);
    const SolvedBody now = solve_body(*model, spec);
    std::map<std::string, double> values;
    for (const auto& [name, change] : shifts) {
        // From what was asked, where that was met: a change and its opposite then cancel exactly.
        const auto asked = spec.measurements.find(name);
        const bool met =
            asked != spec.measurements.end() && std::ranges::find(now.missed, name, &Miss::name) == now.missed.end();
        values[name] = change.from(met ? asked->second : now.readings.at(name).value);
        check_measurement(name, values[name]);
    }
    const auto shifted = [&](const char* name) { return shifts.contains(name); };
    if (!spec.likeness && std::ranges::any_of(std::array{"stature", "mass", "body_fat", "age"}, shifted)) {
        spec = frozen(*model, spec);
        report.notes.emplace_back(
            "froze the body into a likeness, to keep it the same person; what was set is now part of that");
    }
    set_measurements(spec, values);
}

void check_not_measurements(const Value& parameters) {
    for (const auto& [name, value] : parameters.record()) {
        if (const auto measurement = measurement_for_heading(name)) {
            throw Error(fmt::format(R"('{}' is a measurement, and goes in "set": {{"{}": ...}})", name, *measurement));
        }
    }
}

void unset(BodySpec& spec, std::string_view name) {
    const std::string plain = plain_spelling(name);
    if (find_measurement(plain)) {
        std::erase_if(spec.measurements, [&](const auto& earlier) { return replaces(plain, earlier.first); });
    } else if (spec.sliders.erase(plain) == 0) {
        slider_named(spec, plain);
    }
}

void apply_row(const TableRow& row, BodySpec& spec) {
    spec.sex = row.sex.value_or(spec.sex);
    set_measurements(spec, row.measurements);
}

ObjectId add_body(Work& work, const std::string& name, BodySpec spec) {
    auto part = std::make_shared<BodyPart>();
    part->spec = std::move(spec);
    const ObjectId id =
        work.scene.add({.name = name, .transform = {.translation = free_place(work.scene)}, .part = std::move(part)});
    solve_stale(work);
    return id;
}

namespace {

void solve_some(Work& work, const std::function<bool(const Object&)>& wanted) {
    const Scene before = work.scene;
    work.scene = refreshed(before, wanted, work.context.progress);
    for (const Object* body : work.scene.all<BodyPart>()) {
        const std::vector<Miss>& missed = solved_body(*body).missed;
        if (body->solved.solution != before.at(body->id).solved.solution && !missed.empty()) {
            work.report.warnings.push_back(
                fmt::format("no body has these measurements together; '{}' is the nearest, and has {}", body->name,
                            list_misses(missed)));
        }
    }
}

}  // namespace

void solve_stale(Work& work) {
    solve_some(work, [](const Object& object) { return object.kind() != "garment"; });
}

void solve_bodies(Work& work) {
    solve_some(work, [](const Object& object) { return object.as<BodyPart>() || object.as<TapePart>(); });
}

std::string list_misses(const std::vector<Miss>& missed) {
    std::vector<std::string> parts;
    for (const Miss& miss : missed) {
        const Quantity quantity = measurement_info(miss.name).quantity;
        parts.push_back(fmt::format("{} {} for {} (missed by {})", miss.name, format_amount(miss.got, quantity),
                                    format_amount(miss.asked, quantity),
                                    format_amount(std::abs(miss.got - miss.asked), quantity)));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

MeasuredPerson measured(const std::string& name, const BodySpec& spec, const SolvedBody& solved) {
    MeasuredPerson person{.name = name, .sex = spec.sex};
    for (const MeasurementInfo& info : measurement_catalogue()) {
        for (const char* side : {"", "l_", "r_"}) {
            if (const auto reading = solved.readings.find(side + std::string(info.name));
                reading != solved.readings.end()) {
                person.measurements.emplace_back(reading->first, reading->second.value);
            }
        }
    }
    return person;
}

MeasuredPerson measured(const Scene& scene, const Object& body, Report& report) {
    MeasuredPerson person = measured(body.name, body.as<BodyPart>()->spec, solved_body(body));
    for (const Object* tape : scene.all<TapePart>()) {
        if (tape->as<TapePart>()->body != body.id) {
            continue;
        }
        if (const TapeReading* reading = tape->solution<TapePart>(); !reading->path.empty()) {
            person.measurements.emplace_back(tape->name + (find_measurement(tape->name) ? " tape" : ""),
                                             reading->value);
        } else {
            report.warnings.push_back(fmt::format("the tape '{}' cannot lie on this shape", tape->name));
        }
    }
    return person;
}

Value measurements_record(const MeasuredPerson& person) {
    return Value::Record(person.measurements.begin(), person.measurements.end());
}

}  // namespace toile
