#include "garment/fitting.h"

#include <algorithm>
#include <utility>

#include "toile/cloth/sheet.h"
#include "toile/garment/fit.h"
#include "toile/garment/sew.h"
#include "toile/scene/body_part.h"
#include "toile/scene/garment_part.h"

namespace toile {
namespace {

Value fit_record(const Scene& scene, const Object& garment, const Drape& drape) {
    const Object& wearer = scene.at(garment.as<GarmentPart>()->body);
    const SolvedBody& body = solved_body(wearer);
    const Mesh& skin = body.figure.surfaces.front().mesh;
    std::vector<Drape> beneath;
    for (const Object* inner : garments_beneath(scene, garment)) {
        if (auto worn = drape_of(scene, *inner); worn && inner->solution<GarmentPart>()->failure.empty()) {
            beneath.push_back(std::move(*worn));
        }
    }
    Value ease = Value::Record{};
    Value girths = Value::Record{};
    for (const GirthEase& girth : drape.garment->rigid ? std::vector<GirthEase>() : ease_of(drape, body)) {
        ease[girth.name] = girth.ease();
        girths[girth.name] = girth.garment;
    }
    const bool soft = !drape.garment->rigid;
    const DrapeFaults faults = faults_of(drape, skin, beneath);
    return Value::Record{{"object", garment.id},
                         {"name", garment.name},
                         {"body", wearer.name},
                         {"vertices", drape.positions.size()},
                         {"max_strain", soft ? largest_stretch(cloth_of(drape), drape.positions.to_vector()) : 0},
                         {"max_pressure", soft ? std::ranges::max(fit_map(FitMap::pressure, drape, skin, beneath)) : 0},
                         {"ease", std::move(ease)},
                         {"girths", std::move(girths)},
                         {"inside", faults.inside},
                         {"body_crossings", faults.body_crossings},
                         {"self_crossings", faults.self_crossings}};
}

}  // namespace

Value fit_of(const Scene& scene, std::span<const ObjectId> garments) {
    Value::List records;
    double strain = 0;
    Value ease = Value::Record{};
    for (const ObjectId id : garments) {
        const Object& garment = scene.at(id);
        const std::optional<Drape> drape = drape_of(scene, garment);
        if (!drape || !garment.solution<GarmentPart>()->failure.empty()) {
            continue;
        }
        const Value& record = records.emplace_back(fit_record(scene, garment, *drape));
        strain = std::max(strain, record.at("max_strain").number());
        for (const auto& [girth, value] : record.at("ease").record()) {
            ease[girth] = value;
        }
    }
    return Value::Record{{"max_strain", strain}, {"ease", std::move(ease)}, {"garments", std::move(records)}};
}

}  // namespace toile
