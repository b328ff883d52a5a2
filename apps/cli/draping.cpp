#include "draping.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "fabrics.h"
#include "session.h"
#include "toile/core/error.h"
#include "toile/core/fields.h"
#include "toile/core/text.h"
#include "toile/scene/body_part.h"
#include "toile/scene/cloth_part.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/physics_bake.h"
#include "toile/scene/physics_part.h"

namespace toile::cli {
namespace {

/// Adds those of the options that were given, each as a list.
void add_vectors(const Arguments& arguments, std::initializer_list<const char*> options, Value& parameters) {
    for (const char* option : options) {
        if (arguments.has(option)) {
            parameters[option] = split_at_commas({arguments.last(option)});
        }
    }
}

void add_gravity_and_floor(const Arguments& arguments, Value& parameters) {
    add_vectors(arguments, {"gravity"}, parameters);
    if (arguments.has("floor") && arguments.has("no-floor")) {
        throw Error("give either --floor or --no-floor");
    }
    if (arguments.has("floor") || arguments.has("no-floor")) {
        parameters["floor"] = arguments.has("floor");
    }
}

void set_world(Session& session, const Arguments& arguments) {
    Value parameters = session.given({"gusts", "air-density", "step", "lead-in"});
    add_vectors(arguments, {"wind"}, parameters);
    add_gravity_and_floor(arguments, parameters);
    if (arguments.has("no-self-collision")) {
        parameters["self_collision"] = false;
    }
    if (arguments.has("no-sew-first")) {
        parameters["sew_first"] = false;
    }
    if (arguments.has("ignore")) {
        const std::vector<std::string> names = arguments.all("ignore");
        parameters["ignored"] = Value::List(names.begin(), names.end());
    }
    session.run_quietly("set_cloth_world", parameters);
}

void play_clip(Session& session, const Arguments& arguments) {
    if (arguments.has("clip")) {
        session.run_quietly("play", Value::Record{{"motion", arguments.last("clip")}});
    }
}

/// `time` is that of stills, unless one is given.
Report write_outputs(Session& session, const Arguments& arguments, const Value& time) {
    session.export_all(arguments.outputs, time);
    if (arguments.outputs.empty()) {
        session.report.warnings.emplace_back("nothing was written: name a file with -o");
    }
    return std::move(session.report);
}

/// Bakes the cloth, and writes the outputs. Stills show the end.
Report bake_and_write(Session& session, const Arguments& arguments, Value parameters) {
    play_clip(session, arguments);
    if (arguments.has("seconds")) {
        parameters["seconds"] = arguments.last("seconds");
    }
    const std::size_t warnings = session.report.warnings.size();
    session.run("bake_cloth", parameters);
    if (session.report.data.find("failure") != nullptr && session.report.warnings.size() > warnings) {
        session.report.warnings.pop_back();  // it ends the command as an error instead
    }
    double end = session.report.data.at("duration").number();
    if (arguments.has("seconds")) {
        end = std::min(end, parse_amount(arguments.last("seconds"), Quantity::time).value);
    }
    if (arguments.has("settle")) {
        session.run_quietly("shape_cloth", Value::Record{{"time", end}});
    }
    const bool is_unplaced = arguments.has("settle") && !cloth_surroundings(session.scene).placed_at;
    return write_outputs(session, arguments, is_unplaced ? Value() : Value(end));
}

void add_sheet(Session& session, const Arguments& arguments) {
    Value parameters = session.given({"spacing"});
    const std::string size = lower_case(arguments.last("sheet"));
    const std::size_t by = size.find('x');
    parameters["width"] = size.substr(0, by);
    parameters["length"] = by == std::string::npos ? size : size.substr(by + 1);
    parameters["shape"] = arguments.has("round") ? "disc" : "rectangle";
    parameters["upright"] = arguments.has("upright");
    add_vectors(arguments, {"at"}, parameters);
    session.run_quietly("add_sheet", parameters);
}

void make_cloth(Session& session, const Arguments& arguments, const char* source, const std::string& name) {
    Value parameters = session.given({"units", "up", "longest-edge"});
    parameters[source] = name;
    parameters["cut_from_uvs"] = arguments.has("cut-from-uvs");
    parameters["keep_curves"] = arguments.has("keep-curves");
    add_vectors(arguments, {"grain"}, parameters);
    session.run_quietly("make_cloth", parameters);
}

std::vector<ObjectId> cloth_ids(const Scene& scene) {
    const std::vector<const Object*> cloths = scene.all<ClothPart>();
    std::vector<ObjectId> ids(cloths.size());
    std::ranges::transform(cloths, ids.begin(), &Object::id);
    return ids;
}

/// The cloths that the command is about, which leaves out any that they are draped onto.
struct Draped {
    std::vector<ObjectId> all;
    std::vector<ObjectId> made;  ///< those that came with no scene
};

Draped read_inputs(Session& session, const Arguments& arguments) {
    Draped draped;
    const auto made_one = [&] { draped.made.push_back(session.scene.objects().back()->id); };
    for (const std::string& file : arguments.inputs) {
        if (has_extension(file, ".toile")) {
            session.import_scenes({&file, 1});
        } else if (!has_extension(file, ".bvh")) {
            make_cloth(session, arguments, "file", file);
            made_one();
        }
    }
    for (const std::string& name : arguments.all("object")) {
        make_cloth(session, arguments, "object", name);
        made_one();
    }
    draped.all = cloth_ids(session.scene);
    session.import_all(arguments.all("onto"));
    session.import_motions(arguments.inputs);
    if (arguments.has("sheet")) {
        add_sheet(session, arguments);
        made_one();
        draped.all.push_back(draped.made.back());
    }
    if (draped.all.empty()) {
        throw Error("there is nothing to drape: give a mesh, a --sheet, or an --object of the scene");
    }
    return draped;
}

/// Puts new cloths over those that came with a scene, and in their surroundings.
void join_scene(Session& session, std::span<const ObjectId> made) {
    std::optional<ClothSurroundings> found;
    Index layer = 0;
    for (const Object* cloth : session.scene.all<ClothPart>()) {
        if (std::ranges::count(made, cloth->id) == 0) {
            found = found.value_or(cloth->as<ClothPart>()->world);
            layer = std::max(layer, cloth->as<ClothPart>()->layer + 1);
        }
    }
    for (const ObjectId id : made) {
        session.run_quietly("set_cloth", Value::Record{{"cloth", id}, {"layer", std::min(layer++, 100U)}});
    }
    // Meshes may lie anywhere, but bodies stand on the floor.
    const ClothSurroundings usual{.floor = !session.scene.all<BodyPart>().empty()};
    session.run_quietly("set_cloth_world", to_value(found.value_or(usual)));
}

void add_pins(Session& session, const Arguments& arguments, std::span<const ObjectId> cloths) {
    if (!arguments.has("pin") && (arguments.has("pin-to") || arguments.has("joint"))) {
        throw Error("--pin-to and --joint say what a --pin moves with, and there is none");
    }
    for (const std::string& box : arguments.all("pin")) {
        Value parameters = session.given({"joint"});
        parameters["cloth"] = Value::List(cloths.begin(), cloths.end());
        parameters["box"] = split_at_commas({box});
        if (arguments.has("pin-to")) {
            parameters["to"] = arguments.last("pin-to");
        }
        session.run_quietly("pin_cloth", parameters);
    }
}

Report drape(const Arguments& arguments, Context& context) {
    if (!arguments.has("sheet") && std::ranges::any_of(std::array{"spacing", "round", "upright", "at"},
                                                       [&](const char* option) { return arguments.has(option); })) {
        throw Error("--spacing, --round, --upright and --at describe a --sheet, and there is none");
    }
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    const Draped draped = read_inputs(session, arguments);
    join_scene(session, draped.made);
    for (const ObjectId cloth : draped.all) {
        Value parameters = session.given({"fabric", "bias"});
        parameters["cloth"] = cloth;
        parameters["set"] = fabric_changes(arguments);
        session.run_quietly("set_cloth", parameters);
    }
    add_pins(session, arguments, draped.all);
    set_world(session, arguments);
    return bake_and_write(session, arguments, Value::Record{{"anew", true}});
}

/// Returns what the bake reports; null if keys that are up to date were left for the cloth to meet.
Value bake_bodies(Session& session, const Arguments& arguments, bool has_cloth) {
    play_clip(session, arguments);
    Value world = Value::Record{};
    add_gravity_and_floor(arguments, world);
    if (!world.record().empty()) {
        session.run_quietly("set_physics_world", world);
    }
    if (has_cloth && !needs_physics_bake(session.scene) && !arguments.has("anew") && !arguments.has("tolerance")) {
        session.report.notes.emplace_back("the rigid bodies are baked already, and keep their keys (--anew)");
        return {};
    }
    session.run("bake_physics", session.given({"seconds", "tolerance"}));
    return session.report.data;
}

Report simulate(const Arguments& arguments, Context& context) {
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    session.import_all(arguments.inputs);
    const bool has_cloth = !session.scene.all<ClothPart>().empty() || !session.scene.all<GarmentPart>().empty();
    if (!has_cloth && !has_physics(session.scene)) {
        throw Error("there is nothing to simulate: the scene has no cloth, no rigid body and no ragdoll");
    }
    const Value bodies = has_physics(session.scene) ? bake_bodies(session, arguments, has_cloth) : Value();
    if (!has_cloth) {
        return write_outputs(session, arguments, bodies.at("duration"));
    }
    set_world(session, arguments);
    Value parameters = Value::Record{{"anew", arguments.has("anew")}};
    if (arguments.has("quality")) {
        parameters["quality"] = arguments.last("quality");
    }
    if (arguments.has("from-frame")) {
        parameters["from"] = arguments.last("from-frame");
    }
    Report report = bake_and_write(session, arguments, std::move(parameters));
    if (!bodies.is_null()) {
        Value& cost = report.data["seconds_per_frame"];
        cost = cost.number() + bodies.at("seconds_per_frame").number();
    }
    return report;
}

std::string describe_bake(const Value& data, LengthUnit unit) {
    const auto number = [&](const char* name) { return data.at(name).number(); };
    std::string text = fmt::format("Baked {} vertices up to frame {} ({:.2f} s)", number("vertices"),
                                   number("frames") - 1, number("duration"));
    text += data.find("steps") == nullptr
                ? ", at live quality\n"
                : fmt::format(", in {} steps of which {} were retried\n", number("steps"), number("retries"));
    text += fmt::format("{:.3f} s a frame\nAt the end:\n", number("seconds_per_frame"));
    text += fmt::format("  largest stretch  {:.1f}%\n", 100 * number("max_strain"));
    text += fmt::format("  crossings        {} with cloth, {} with what it lies on\n", number("self_crossings"),
                        number("collider_crossings"));
    if (number("seam_gap") > 0) {
        text += fmt::format("  widest seam      {}\n", format_amount(number("seam_gap"), Quantity::length, unit));
    }
    return text;
}

std::string describe_simulation(const Value& data, LengthUnit unit) {
    std::string text;
    if (const Value* bodies = data.find("bodies")) {
        for (const Value& body : bodies->list()) {
            text += fmt::format("{}: {} keys, {} main contacts, {} at the end\n", body.at("name").text(),
                                body.at("keys").number(), body.at("contacts").list().size(),
                                body.at("rests").flag() ? "at rest" : "moving");
        }
        text += fmt::format("The keys keep within {} of the simulation\n",
                            format_amount(data.at("max_error").number(), Quantity::length, unit));
    }
    return text + (data.find("vertices") != nullptr
                       ? describe_bake(data, unit)
                       : fmt::format("{:.4f} s a frame\n", data.at("seconds_per_frame").number()));
}

std::vector<OptionInfo> with_world_options(std::vector<OptionInfo> options) {
    options.insert(options.end(),
                   {{"seconds", "S", "When it ends; else when the scene does, or at 3 s where nothing plays"},
                    {"wind", "X,Y,Z", "In m/s"},
                    {"gusts", "SHARE", "How much the wind varies, from 0 to 1"},
                    {"gravity", "X,Y,Z", "In m/s²"},
                    {"air-density", "KG/M3", "0 for a vacuum"},
                    {"floor", "", "There is a floor to land on"},
                    {"no-floor", "", "There is no floor"},
                    {"ignore", "NAME", "An object that cloth passes through; may be repeated"},
                    {"no-self-collision", "", "Cloth passes through cloth"},
                    {"step", "SECONDS", "The solver's step"},
                    {"no-sew-first", "", "Seams shut while the cloth falls, rather than before frame 0"},
                    {"lead-in", "SECONDS", "How long figures take to go into their clips, before frame 0"},
                    {"settle", "", "Keep the end alone, as the shape that the cloth starts from"}});
    return options;
}

}  // namespace

Command drape_command() {
    return {.name = "drape",
            .help = "Simulate any mesh as cloth, on a mesh or a body; stills show the end",
            .inputs = "MESH",
            .options = with_world_options(with_fabric_options(
                {{"onto", "FILE", "A mesh, a character or a scene that it collides with; may be repeated"},
                 {"fabric", "NAME", "A stock fabric ('toile fabric' lists them) or a fabric file; cotton if left out"},
                 {"pin", "X0,Y0,Z0,X1,Y1,Z1", "Hold the vertices within this box; may be repeated"},
                 {"pin-to", "NAME", "The object whose skin the pins move with"},
                 {"joint", "NAME", "Or the joint that they move with"},
                 {"sheet", "WxL", "Drape a flat sheet of this size"},
                 {"spacing", "LENGTH", "Between the sheet's vertices; 2cm if left out"},
                 {"round", "", "The sheet is a disc"},
                 {"upright", "", "The sheet faces +Z, rather than lying level"},
                 {"at", "X,Y,Z", "The sheet's middle; just above the rest if left out"},
                 {"object", "NAME", "Make this object of an input scene cloth"},
                 {"grain", "X,Y,Z", "The direction of the mesh's warp"},
                 {"bias", "ANGLE", "Turn the grain this far, such as 45deg"},
                 {"cut-from-uvs", "", "The mesh's UVs are its flat pattern"},
                 {"keep-curves", "", "The mesh's curves and folds are pressed in"},
                 {"longest-edge", "LENGTH", "Split longer edges, so that a coarse mesh can fold"}})),
            .examples =
                "  toile drape cloth.obj --onto table.obj --fabric silk --seconds 3 --only cloth -o draped.obj\n"
                "  toile drape --sheet 1.5x1 --upright --at 0.75,2,0 --pin 0,1,0,0,3,0 --wind 6,0,1 -o flag.glb\n"
                "  toile drape cape.obj --onto walk.toile --pin -1,1.4,-1,1,2,1 --pin-to Body -o caped.toile",
            .run = drape,
            .describe = describe_bake};
}

Command simulate_command() {
    return {.name = "simulate",
            .help = "Bake a scene's rigid bodies and ragdolls to keys, and then its cloth; stills show the end",
            .inputs = "SCENE",
            .needs_input = true,
            .options = with_world_options(
                {{"quality", "live|final", "live moves garments alone, cheaply; final if left out"},
                 {"from-frame", "N", "Keep the frames up to this one, and go on from it"},
                 {"tolerance", "LENGTH", "How far keys may stray from the simulation; 5mm if left out"},
                 {"anew", "", "Start again, whatever is baked"}}),
            .examples =
                "  toile simulate dressed.toile walk.bvh --quality live -o walk.glb\n"
                "  toile simulate cliff.toile --tolerance 2mm -o cliff.toile\n"
                "  toile simulate caped.toile -o caped.toile -o caped.glb\n"
                "  toile simulate flag.toile --from-frame 48 --wind 0,0,9 --seconds 6 --only cloth -o flag.pc2",
            .run = simulate,
            .describe = describe_simulation};
}

}  // namespace toile::cli
