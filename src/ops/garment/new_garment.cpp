#include "garment/new_garment.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "bodies.h"
#include "cloth/cloths.h"
#include "cloth/sources.h"
#include "garment/garments.h"
#include "output.h"
#include "scans.h"
#include "toile/cloth/fabrics.h"
#include "toile/core/fields.h"
#include "toile/core/text.h"
#include "toile/garment/attach.h"
#include "toile/garment/geometry.h"
#include "toile/io/mesh_file.h"
#include "toile/io/pattern_file.h"
#include "toile/ops/garment_files.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

constexpr std::size_t max_json_bytes = std::size_t{16} << 20U;

Fabric changed_fabric(const GarmentChanges& changes, Fabric fabric) {
    fabric = changes.fabric.is_null() ? fabric : fabric_for(changes.fabric);
    read_value(to_value(changes.set), fabric);
    fabric.colour = changes.colour.value_or(fabric.colour);
    return fabric;
}

void change_cloth(const GarmentChanges& changes, Scene& scene, ObjectId id) {
    const GarmentPart part = *scene.at(id).as<GarmentPart>();
    if (part.design) {
        const Pattern pattern = *pattern_of(scene, scene.at(id));
        const Fabric fabric = changed_fabric(changes, pattern.fabric);
        if (fabric == pattern.fabric) {
            return;
        }
        change_design(scene, id, [&](Design& design) {
            if (design.formulas.empty() && design.steps.empty()) {
                design.pattern.fabric = fabric;
            } else {
                const Value values = Value::Record{{"fabric", to_value(fabric)}};
                append_step(design.steps, make_step(pattern, "set_pattern", Value::Record{{"values", values}}));
            }
        });
    } else if (part.ready_made) {
        SewnGarment mesh = *part.ready_made->garment;
        std::ranges::fill(mesh.fabrics, changed_fabric(changes, mesh.fabrics.front()));
        edit_part<GarmentPart>(scene, id, [&](GarmentPart& edited) {
            edited.ready_made = std::make_shared<const Drape>(
                Drape{std::make_shared<const SewnGarment>(std::move(mesh)), part.ready_made->positions});
            edited.mesh_look = changes.colour ? nullptr : part.mesh_look;
        });
    } else {
        edit_part<GarmentPart>(scene, id,
                               [&](GarmentPart& shoes) { shoes.shoe_colour = changed_fabric(changes, {}).colour; });
    }
}

bool is_file_name(const std::string& given) {
    const std::filesystem::path path(given);
    return path.has_extension() || path.has_parent_path();
}

Design design_in(const NewGarment& wanted, Report& report) {
    const std::string& file = wanted.garment;
    if (!is_file_name(file)) {
        std::vector<std::string> names = stock_design_names();
        if (std::ranges::count(names, lower_case(file)) == 0) {
            names.emplace_back("shoes");
            throw_unknown_name("garment", file, names);
        }
        return stock_design(file);
    }
    if (!is_pattern_file(file)) {
        if (extension_of(file) != ".json") {
            throw Error("a garment is a .json, .dxf or .svg pattern, or an .obj, .ply, .stl, .gltf or .glb mesh", file);
        }
        return read_design(file);
    }
    PatternFile read = read_pattern(file, wanted.reading.units);
    add_lines(file, read.notes, report.notes);
    add_lines(file, read.warnings, report.warnings);
    return {.pattern = std::move(read.pattern)};
}

/// Returns what the mesh was called.
std::string take_mesh(const NewGarment& wanted, Work& work, GarmentPart& part) {
    if (part.body == 0) {
        throw Error("a ready-made garment needs a body");
    }
    const bool in_scene = !wanted.object.is_null();
    const Affine body_from_mesh = in_scene ? world_from_object(work.scene, part.body).inverse() *
                                                 world_from_object(work.scene, object_for(work.scene, wanted.object).id)
                                           : Affine::Identity();
    const MeshSource source =
        in_scene ? source_in_scene(work, wanted.object, {}) : source_in_file(work, wanted.garment, wanted.reading);
    try {
        ReadyMade made = ready_made(source.joined(), stock_fabric("cotton"),
                                    solved_body(work.scene.at(part.body)).figure, body_from_mesh);
        add_lines(in_scene ? source.place.name : wanted.garment, made.notes, work.report.notes);
        if (const Material& look = source.drawables.front().surface.material;
            look.texture && !made.corner_uvs.empty()) {
            part.mesh_look = std::make_shared<const MeshLook>(MeshLook{look, std::move(made.corner_uvs)});
        }
        part.ready_made = std::make_shared<const Drape>(std::move(made.drape));
    } catch (const Error& error) {
        throw in_scene ? error : error.in(wanted.garment);
    }
    return source.place.name;
}

bool is_fabric_file(const std::string& text) {
    const Value record = parse_json(text);
    return record.is<Value::Record>() && (record.find("like") != nullptr || record.find("warp") != nullptr);
}

void import_fabric(Work& work, const std::string& file) {
    const Fabric fabric = read_fabric(file);
    const auto takes_fabric = [](const auto& object) {
        const auto* garment = object->template as<GarmentPart>();
        return object->template as<ClothPart>() != nullptr || (garment != nullptr && !garment->is_shoes());
    };
    const Scene::Objects objects = work.scene.objects();
    const auto last = std::find_if(objects.rbegin(), objects.rend(), takes_fabric);
    if (last == objects.rend()) {
        throw Error("this is a fabric, and there is no garment or cloth to make of it", file);
    }
    if ((*last)->as<ClothPart>()) {
        edit_part<ClothPart>(work.scene, (*last)->id, [&](ClothPart& cloth) { cloth.fabric = fabric; });
    } else {
        GarmentChanges{.fabric = to_value(fabric)}.apply_to(work.scene, (*last)->id);
    }
    work.report.notes.push_back(fmt::format("'{}' is now made of {}", (*last)->name, fabric.name));
    work.report.data["object"] = (*last)->id;
}

}  // namespace

void GarmentChanges::apply_to(Scene& scene, ObjectId garment) const {
    if (!options.empty()) {
        change_design(scene, garment, [&](Design& design) {
            for (const auto& [name, value] : options) {
                set_option(design, name, value);
            }
        });
    }
    if (!fabric.is_null() || !set.empty() || colour) {
        change_cloth(*this, scene, garment);
    }
    if (size && !size->empty()) {
        std::ignore = in_size(*pattern_of(scene, scene.at(garment)), *size);
    }
    if (const GarmentPart& part = *scene.at(garment).as<GarmentPart>();
        size.value_or(part.size) != part.size || spacing.value_or(part.spacing) != part.spacing ||
        layer.value_or(part.layer) != part.layer) {
        edit_part<GarmentPart>(scene, garment, [&](GarmentPart& edited) {
            edited.size = size.value_or(edited.size);
            edited.spacing = spacing.value_or(edited.spacing);
            edited.layer = layer.value_or(edited.layer);
        });
    }
    if (keep_size) {
        toile::keep_size(scene, garment, *keep_size);
    }
}

ObjectId NewGarment::add(Work& work, ObjectId body) const {
    if (!garment.empty() && !object.is_null()) {
        throw Error("give either a garment or an object to make one of");
    }
    if (body != 0) {
        solve_bodies(work);
    }
    GarmentPart part;
    part.body = body;
    std::string called =
        is_file_name(garment) ? valid_utf8(std::filesystem::path(garment).stem().string()) : lower_case(garment);
    if (!object.is_null() || is_mesh_file(garment) || is_gltf(garment)) {
        called = take_mesh(*this, work, part);
    } else if (garment.empty()) {
        called = "Garment";
        part.design = std::make_shared<const Design>(Design{.pattern = {.fabric = stock_fabric("cotton")}});
    } else if (lower_case(garment) != "shoes") {
        part.design = std::make_shared<const Design>(design_in(*this, work.report));
    }
    part.validate();
    const ObjectId id = add_garment(work.scene, name.empty() ? called : name, std::move(part));
    changes.apply_to(work.scene, id);
    try {
        std::ignore = pattern_of(work.scene, work.scene.at(id));
    } catch (const Error& error) {
        throw is_file_name(garment) ? error.in(garment) : error;
    }
    return id;
}

bool is_garment_json(const std::filesystem::path& path) {
    if (extension_of(path) != ".json") {
        return false;
    }
    try {
        const std::string text = read_file(path, max_json_bytes);
        return is_pattern_file(path) || is_formula_file(text) || is_fabric_file(text);
    } catch (const Error&) {
        return false;  // the reader of measurements says what is wrong with it
    }
}

void import_garment_json(Work& work, const std::string& file, const Value& body) {
    if (is_pattern_file(file) || is_formula_file(read_file(file, max_json_bytes))) {
        const bool is_worn = !body.is_null() || !work.scene.all<BodyPart>().empty();
        work.report.data["object"] = NewGarment{.garment = file}.add(work, is_worn ? body_for(work.scene, body).id : 0);
    } else {
        import_fabric(work, file);
    }
}

}  // namespace toile
