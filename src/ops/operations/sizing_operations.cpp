#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "bodies.h"
#include "garment/fitting.h"
#include "garment/garments.h"
#include "lookup.h"
#include "output.h"
#include "populations.h"
#include "registry.h"
#include "toile/body/template.h"
#include "toile/io/fit_table.h"
#include "toile/ops/formats.h"
#include "toile/scene/body_part.h"

namespace toile {
namespace {

constexpr std::size_t max_sizes = 12;

struct FitReport {
    Value garment;
    std::string file;
    LengthUnit units = LengthUnit::cm;

    static void fields(auto& self, auto&& field) {
        field(self.garment, {.name = "garment", .help = "A garment's name or id, or a list of them; all if left out"});
        field(self.file, {.name = "file", .help = "A .csv file for the same figures"});
        field(self.units, {.name = "units", .help = "Of the lengths in that file"});
    }

    void run(Work& work) const {
        const std::vector<ObjectId> garments = garments_for(work.scene, garment);
        if (!file.empty() && extension_of(file) != ".csv") {
            throw Error("a report of fit is written as .csv", file);
        }
        drape_stale(work);
        for (const ObjectId id : garments) {
            warn_of_drape(work.scene.at(id), work.report);
        }
        work.report.data = fit_of(work.scene, garments);
        if (!file.empty()) {
            check_output(file);
            work.context.stage_file(file, encode_fit_table(work.report.data.at("garments").list(), units));
        }
    }
};

struct SizeRun {
    Value body;
    Population population;
    std::optional<Sex> sex;
    std::optional<LengthUnit> units;
    bool keep_size = false;

    static void fields(auto& self, auto&& field) {
        field(self.body, {.name = "body", .help = "The body whose garments are copied; the first if left out"});
        Population::fields(self.population, field);
        field(self.sex, {.name = "sex", .help = "Of the new bodies; else the table's, or that body's"});
        field(self.units, {.name = "units", .help = "The unit of lengths where the table gives none"});
        field(self.keep_size, {.name = "keep_size", .help = "Whether they all try on the one size"});
    }

    void run(Work& work) const {
        solve_stale(work);
        const Object model = body_for(work.scene, body);
        if (garments_on(work.scene, model.id).empty()) {
            throw Error(fmt::format("'{}' wears nothing", model.name));
        }
        const BodySpec& own = model.as<BodyPart>()->spec;
        const std::optional<Sex> of_all = sex || !population.from.empty() ? sex : own.sex;
        const std::vector<TableRow> rows = population.rows(*template_of(own), of_all, units, {}, work.report);
        if (rows.empty() || rows.size() > max_sizes) {
            throw Error(
                fmt::format("a size run takes 1 to {} rows of a table (--from) or percentiles (--percentiles), "
                            "and this has {}",
                            max_sizes, rows.size()));
        }
        const Scene dressed = work.scene;
        std::vector<ObjectId> copies;
        for (const TableRow& row : rows) {
            if (row.error) {
                throw Error(*row.error);
            }
            BodySpec spec = own;
            spec.likeness = nullptr;
            spec.measurements.clear();
            apply_row(row, spec);
            spec.sex = of_all.value_or(spec.sex);
            const ObjectId wearer = add_body(work, row.name.empty() ? "Size" : row.name, std::move(spec));
            for (const Object* garment : garments_on(dressed, model.id)) {
                copies.push_back(copy_onto(work.scene, *garment, wearer));
            }
        }
        drape_stale(work);
        work.report.data = fit_of(work.scene, copies);
    }

    [[nodiscard]] ObjectId copy_onto(Scene& scene, Object garment, ObjectId wearer) const {
        garment.name += " " + scene.at(wearer).name;
        garment.part = std::make_shared<const GarmentPart>(garment.as<GarmentPart>()->duplicate());
        const ObjectId id = scene.add(std::move(garment));
        toile::keep_size(scene, id, keep_size);
        put_on(scene, id, wearer);
        return id;
    }
};

}  // namespace

std::vector<Operation> sizing_operations() {
    return {
        define<FitReport>({.name = "fit_report",
                           .title = "Report fit",
                           .help = "Reports `max_strain`, `ease: {chest, waist, hip}` and `garments: [{object, name, "
                                   "body, vertices, max_strain, max_pressure, ease, girths, inside, body_crossings, "
                                   "self_crossings}]`, in the bind pose.",
                           .edits = false,
                           .slow = true}),
        define<SizeRun>({.name = "size_run",
                         .title = "Size run",
                         .help = "Adds a body for each size or percentile, side by side, in copies of what one body "
                                 "wears. Reports what `fit_report` does of the copies.",
                         .slow = true})};
}

}  // namespace toile
