#include "commands.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "draping.h"
#include "drawing.h"
#include "dressing.h"
#include "fabrics.h"
#include "fitting.h"
#include "keying.h"
#include "learning.h"
#include "patterns.h"
#include "printing.h"
#include "reshaping.h"
#include "scanning.h"
#include "session.h"
#include "templates.h"
#include "toile/body/template.h"
#include "toile/core/error.h"
#include "toile/core/fields.h"
#include "toile/io/measurement_table.h"
#include "toile/ops/script.h"
#include "toile/scene/body_part.h"
#include "toile/scene/rigged_part.h"
#include "walking.h"

namespace toile::cli {
namespace {

constexpr std::size_t max_script_bytes = std::size_t{16} << 20U;

/// Checks the outputs, and reads the inputs.
Session begin(const Arguments& arguments, Context& context) {
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    session.import_all(arguments.inputs);
    return session;
}

Report finish(Session& session, const Arguments& arguments) {
    session.export_all(arguments.outputs);
    return std::move(session.report);
}

Report body(const Arguments& arguments, Context& context) {
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    session.import_scenes(arguments.inputs);
    const bool character = resizes_character(session, arguments);
    Value parameters =
        character ? session.given({"units"})
                  : session.given({"from", "join", "row", "size", "height", "units", "hanim-level", "template"});
    add_settings(arguments, parameters);
    if (character) {
        resize_character(session, arguments, parameters);
    } else {
        make_or_change_body(session, arguments, parameters);
    }
    session.import_motions(arguments.inputs);
    return finish(session, arguments);
}

Report crowd(const Arguments& arguments, Context& context) {
    Session session(arguments, context);
    Value parameters =
        session.given({"from", "join", "count", "seed", "units", "hanim-level", "format", "only", "template"});
    add_settings(arguments, parameters);
    for (const char* list : {"percentiles", "of", "sizes", "heights"}) {
        parameters[list] = split_at_commas(arguments.all(list));
    }
    Value::List tables;
    std::vector<std::string> whole_scenes;
    for (const std::string& output : arguments.outputs) {
        std::error_code missing;
        if (!std::filesystem::path(output).has_extension() || std::filesystem::is_directory(output, missing)) {
            if (parameters.find("folder") != nullptr) {
                throw Error("a crowd is written to one folder at a time", output);
            }
            parameters["folder"] = output;
            continue;
        }
        session.check_outputs({&output, 1});
        if (has_extension(output, ".csv") || has_extension(output, ".tsv")) {
            tables.emplace_back(output);
        } else {
            whole_scenes.push_back(output);
        }
    }
    if (arguments.has("format") && parameters.find("folder") == nullptr) {
        session.report.warnings.emplace_back(
            "--format has no effect without a folder (-o DIR/): a file follows its extension");
    }
    parameters["tables"] = std::move(tables);
    parameters["add"] = !whole_scenes.empty();
    session.run("crowd", parameters);
    session.export_all(whole_scenes);
    return std::move(session.report);
}

Report animate(const Arguments& arguments, Context& context) {
    const Value walk = walk_parameters(arguments);
    if (!arguments.has("motion") && walk.is_null()) {
        throw Error("animate needs --motion FILE, --walk METRES or --path POINTS");
    }
    Session session = begin(arguments, context);
    std::optional<ObjectId> first;
    for (const std::string& file : arguments.all("motion")) {
        Value parameters = session.given({"body", "units", "up"});
        parameters["file"] = file;
        session.run("add_motion", parameters);
        first = first.value_or(from_value<ObjectId>(std::exchange(session.report.data, Value::Record{}).at("object")));
    }
    if (!walk.is_null()) {
        session.run_quietly("walk", walk);
        first = first.value_or(session.scene.objects().back()->id);
    }
    session.run("play",
                Value::Record{{"motion", arguments.has("clip") ? Value(arguments.last("clip")) : Value(*first)}});
    return finish(session, arguments);
}

/// Takes an input that is a stick skeleton out of the scene, and gives its file; null if there is none.
Value take_sticks(Session& session, const Arguments& arguments) {
    for (const std::string& file : arguments.inputs) {
        const Object* object = session.scene.find(std::filesystem::path(file).stem().string());
        if (arguments.inputs.size() > 1 && has_extension(file, ".obj") && object != nullptr &&
            object->as<RiggedPart>() != nullptr && figure_of(*object).surfaces.empty()) {
            session.scene.remove(object->id);
            return file;
        }
    }
    return {};
}

Report rig(const Arguments& arguments, Context& context) {
    if (arguments.has("from") && (arguments.has("skeleton") || arguments.has("as") || arguments.has("method"))) {
        throw Error("--from takes a skeleton and its weights as they are: leave out --skeleton, --as and --method");
    }
    Session session = begin(arguments, context);
    if (arguments.has("from")) {
        Value parameters = session.given({"object"});
        session.run("import", Value::Record{{"file", arguments.last("from")}});
        parameters["from"] = session.report.data.at("object");
        session.run("transfer_weights", parameters);
    } else {
        Value parameters = session.given({"object", "skeleton", "as", "method", "units", "up"});
        if (Value sticks = arguments.has("skeleton") ? Value() : take_sticks(session, arguments); !sticks.is_null()) {
            parameters["skeleton"] = std::move(sticks);
        }
        session.run("rig", parameters);
    }
    session.run("info");
    return finish(session, arguments);
}

Report skin(const Arguments& arguments, Context& context) {
    Session session = begin(arguments, context);
    if (arguments.has("method")) {
        session.run_quietly("set_skin_method", session.given({"object", "method"}));
    }
    learn_from_examples(session, arguments);
    session.run("info");
    return finish(session, arguments);
}

/// A bare number is taken for degrees.
std::string in_degrees(const std::string& angle) {
    return parse_amount(angle, Quantity::angle).had_unit ? angle : angle + "deg";
}

Report render(const Arguments& arguments, Context& context) {
    for (const std::string& output : arguments.outputs) {
        if (!has_extension(output, ".png") && !has_extension(output, ".svg")) {
            throw Error("render writes PNG, and SVG of strokes; 'toile convert' writes scenes, meshes and tables",
                        output);
        }
    }
    Session session = begin(arguments, context);
    Value parameters = session.given({"size", "frames", "only", "clip", "time", "view", "shading", "background", "map",
                                      "engine", "bookmark", "through", "replay-speed"});
    parameters["field_of_view"] = arguments.has("fov") ? Value(in_degrees(arguments.last("fov"))) : Value();
    for (const char* point : {"eye", "target"}) {
        parameters[point] = arguments.has(point) ? Value(split_at_commas({arguments.last(point)})) : Value();
    }
    for (const char* flag : {"orthographic", "follow", "bones", "replay"}) {
        parameters[flag] = arguments.has(flag);
    }
    if (arguments.has("grid") || arguments.has("no-grid")) {
        parameters["grid"] = !arguments.has("no-grid");
    }
    parameters["tapes"] = split_at_commas(arguments.all("tapes"));
    if (arguments.outputs.empty()) {
        session.run("render", parameters);
        session.report.warnings.emplace_back("no picture was written: name one with -o");
    }
    for (const std::string& output : arguments.outputs) {
        parameters["file"] = output;
        session.run("render", parameters);
    }
    return std::move(session.report);
}

Report info(const Arguments& arguments, Context& context) {
    Session session = begin(arguments, context);
    if (arguments.has("clip")) {
        session.run_quietly("play", Value::Record{{"motion", arguments.last("clip")}});
    }
    session.run("info");
    return finish(session, arguments);
}

Report convert(const Arguments& arguments, Context& context) {
    if (arguments.outputs.empty() && !arguments.has("json")) {
        throw Error("convert needs a file to write: give -o FILE");
    }
    return info(arguments, context);
}

Report sample(const Arguments& arguments, Context& context) {
    Session session(arguments, context);
    if (arguments.inputs.empty() && arguments.outputs.empty()) {
        Value::List list;
        for (const Sample& one : samples()) {
            list.emplace_back(
                Value::Record{{"name", one.name}, {"title", one.title}, {"description", one.description}});
        }
        return {.data = Value::Record{{"samples", std::move(list)}}};
    }
    if (arguments.inputs.empty()) {
        throw Error("name a sample; 'toile sample' lists them");
    }
    session.check_outputs(arguments.outputs);
    for (const std::string& name : arguments.inputs) {
        session.run_quietly("sample", Value::Record{{"name", name}});
    }
    session.run("info");
    return finish(session, arguments);
}

Report run(const Arguments& arguments, Context& context) {
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    const std::string& script = arguments.inputs.front();
    const auto in_script = [&](const auto& action) {
        try {
            return action();
        } catch (const Error& error) {
            throw error.in(script, error.line());
        }
    };
    const auto calls = in_script([&] { return read_script(parse_json(read_file(script, max_script_bytes))); });
    session.import_all(std::span(arguments.inputs).subspan(1));
    Outcome outcome = in_script([&] { return run_script(session.scene, calls, context); });
    session.scene = std::move(outcome.scene);
    session.report.append(outcome.report);
    session.run("info");
    return finish(session, arguments);
}

Report list_operations(const Arguments& /*arguments*/, Context& /*context*/) {
    return {.data = Value::Record{{"reference", operations_reference()}}};
}

Report list_names(const Arguments& arguments, Context& /*context*/) {
    Value::List measurements;
    for (const MeasurementInfo& known : measurement_catalogue()) {
        measurements.emplace_back(Value::Record{{"name", std::string(known.name)},
                                                {"minimum", known.minimum},
                                                {"maximum", known.maximum},
                                                {"sided", known.sided},
                                                {"definition", std::string(known.definition)}});
    }
    Value::List sliders;
    BodySpec spec;
    use_template(spec, arguments.last("template"), true);
    for (const SliderInfo& slider : sliders_of(*template_of(spec))) {
        sliders.emplace_back(Value::Record{
            {"name", slider.name}, {"minimum", slider.minimum}, {"maximum", slider.maximum}, {"label", slider.label}});
    }
    return {.data = Value::Record{{"measurements", std::move(measurements)}, {"sliders", std::move(sliders)}}};
}

}  // namespace

std::span<const OptionInfo> common_options() {
    static const std::vector<OptionInfo> options{
        {"json", "", "Print one JSON object, in metres, kilograms and seconds"},
        {"only", "NAME", "Write one object, or all of a kind; 'body' is the skin alone, 'strokes' all that is drawn"},
        {"time", "SECONDS", "The moment of a still; without it, bodies stand in their bind pose"},
        {"clip", "NAME", "The clip that plays"},
        {"units", "mm|cm|m|in", "The unit of lengths that name none, and of those that are printed"},
        {"up", "y|z", "The axis that is up in a file that does not say"},
        {"threads", "N", "Use at most this many cores"},
        {"verbose", "", "Log each operation, and its time, to standard error"}};
    return options;
}

std::span<const Command> commands() {
    const OptionInfo which_body{"body", "NAME", "Which of the scene's bodies; the first if left out"};
    const OptionInfo sex{"sex", "female|male", "The population that bodies are drawn from"};
    const OptionInfo set{"set", "NAME=VALUE", "A measurement or a slider ('toile names' lists them); may be repeated"};
    const OptionInfo from{"from", "FILE", "Measurements: CSV, TSV, .smis, .smms, .vit, .vst, YAML or JSON"};
    const OptionInfo join{"join", "TABLE", "More columns for its rows, matched by the first column"};
    const OptionInfo learned{"template", "FILE", "A template that 'toile learn' made"};
    const OptionInfo level{"hanim-level", "0-3", "How many joints: H-Anim's level of articulation"};
    static const std::vector<Command> all{
        {.name = "body",
         .help = "Make a body from measurements, or change a scene's body or character",
         .inputs = "SCENE",
         .options = {sex,
                     set,
                     {"unset", "NAME", "Let a measurement or slider of the scene's body go"},
                     {"freeze", "", "Make the result a likeness, which later changes start from"},
                     {"drop-likeness", "", "Make a likeness an ordinary body with its main measurements"},
                     {"drop-colours", "", "Take a likeness's own colours off its skin"},
                     {"scale", "SEGMENT=L,W,D", "Scale a character's segment or joint in length, width and depth"},
                     {"typical", "", "Give a character the population's proportions where none are set"},
                     from,
                     join,
                     {"row", "N", "Which of its rows; 1 is the first under the headings"},
                     {"size", "NAME", "Which of its sizes, or rows by name"},
                     {"height", "HEIGHT", "Which height of a multi-size file"},
                     learned,
                     level,
                     which_body},
         .examples = "  toile body --sex male --set stature=5ft11in --set mass=82kg -o ben.toile -o ben.glb\n"
                     "  toile body ben.toile --set waist=90cm --set muscle=0.5 -o ben.toile\n"
                     "  toile body scanned.toile --set mass=-8kg --set stature=+4cm -o lighter.toile\n"
                     "  toile body knight.glb --set stature=190cm --scale head=0.8 -o tall.glb\n"
                     "  toile body --from clients.csv --row 3 --only body -o form.obj",
         .run = body,
         .describe = describe_fit},
        measure_command(),
        fit_command(),
        {.name = "crowd",
         .help = "Make a body for each row, size or percentile, or draw people at random",
         .options = {from,
                     join,
                     {"sizes", "NAMES", "Which of its sizes, with commas between; all if left out"},
                     {"heights", "HEIGHTS", "Which heights of a multi-size file"},
                     {"percentiles", "5,50,95",
                      "A body at each, for each sex: of the table, or else of the population"},
                     {"of", "NAMES", "The measurements at those percentiles; stature,mass if left out"},
                     {"count", "N", "How many people to draw, or how many of the table's rows to take"},
                     {"seed", "S", "Each seed draws other people"},
                     {"format", "obj|glb|toile|smis", "Of the files that -o DIR/ writes: 0001.obj and so on"},
                     sex,
                     set,
                     learned,
                     level},
         .examples = "  toile crowd --from clients.csv --format glb -o bodies/ -o measured.csv\n"
                     "  toile crowd --from chart.csv --sizes S,M,L --only body -o forms/\n"
                     "  toile crowd --percentiles 5,50,95 --sex female -o range.csv -o range.glb\n"
                     "  toile crowd --count 12 --seed 7 -o crowd.png",
         .run = crowd,
         .describe = describe_crowd},
        learn_command(),
        {.name = "animate",
         .help = "Play motion capture on a body or a humanoid character, or make it walk",
         .inputs = "SCENE",
         .options = {{"motion", "FILE", "A BVH file of a whole body, or a glTF file with clips; may be repeated"},
                     {"walk", "METRES", "Walk this far along +Z"},
                     {"path", "'X,Z X,Z...'", "Walk through these points of the floor; X,Z@2s pauses at one"},
                     {"speed", "SPEED", "Of the walk, in m/s, or as 5km/h or 3mph; else the body's easy pace"},
                     {"start", "SECONDS", "When the walk sets off"},
                     {"facing", "DEGREES", "Which way it turns at the end: 0 is +Z, and 90 is +X"},
                     {"style", "NAME|SLIDER=VALUE", "A style of walk, such as tired or bounce=2; may be repeated"},
                     which_body},
         .examples = "  toile animate ben.toile --motion dance.bvh -o dance.glb\n"
                     "  toile animate ben.toile --walk 6 --time 2 -o stride.obj\n"
                     "  toile animate ben.toile --path '0,3 2,4@1s 5,4' --speed 1.6 --style brisk -o round.glb",
         .run = animate,
         .describe = describe_duration},
        keys_command(),
        scan_command(),
        {.name = "rig",
         .help = "Give a mesh a skeleton and weights",
         .inputs = "MESH",
         .needs_input = true,
         .options = {{"skeleton", "FILE", "OBJ lines, BVH, glTF or .toile; else the mesh's own, or one that is found"},
                     {"as", "person|creature", "Find this kind of skeleton, whatever the mesh has or looks like"},
                     {"method", "NAME", "heat, convolution or distance"},
                     {"from", "FILE", "Add this rigged figure, and take its skeleton and weights"},
                     {"object", "NAME", "Which mesh; the first with no skeleton if left out"}},
         .examples = "  toile rig hero.obj -o hero.toile -o hero.glb\n"
                     "  toile rig dragon.ply --skeleton sticks.obj -o dragon.glb\n"
                     "  toile rig coat.obj --from ben.toile -o dressed.toile",
         .run = rig,
         .describe = describe_objects},
        {.name = "skin",
         .help = "Choose how the skin of a body or character bends, or learn it from examples",
         .inputs = "SCENE",
         .needs_input = true,
         .options = with_learning_options({{"method", "NAME", "lbs, dqs, psd or eigenskin"},
                                           {"object", "NAME", "Which body or character; the first if left out"}}),
         .examples = "  toile skin knight.glb --method dqs --time 1 -o knight.obj\n"
                     "  toile skin knight.glb --learn simulated/*.obj --limit 4 -o learned.glb\n"
                     "  toile skin ben.toile --scans arm_bent.ply arm_raised.ply -o ben.toile",
         .run = skin,
         .describe = [](const Value& data,
                        LengthUnit unit) { return describe_learning(data) + describe_objects(data, unit); }},
        drape_command(),
        dress_command(),
        simulate_command(),
        pattern_command(),
        fabric_command(),
        draw_command(),
        {.name = "render",
         .help = "Draw a picture, or numbered frames, with no display",
         .inputs = "SCENE",
         .needs_input = true,
         .options = {{"size", "WxH", "In pixels; 1280x720 if left out"},
                     {"frames", "A-B", "From 0, with both ends; needs a name such as f####.png"},
                     {"view", "NAME", "three_quarter, front, side, back or top"},
                     {"eye", "X,Y,Z", "Where the camera stands"},
                     {"target", "X,Y,Z", "What it looks at"},
                     {"through", "NAME", "One of the scene's cameras; else the one that films, if it has any"},
                     {"bookmark", "NAME", "One of the scene's views; else its fly-through, if it has one"},
                     {"fov", "DEGREES", "The field of view, from bottom to top"},
                     {"replay", "", "Show strokes only once they had been drawn, by --time or over the frames"},
                     {"replay-speed", "N", "So many times as fast as they were drawn"},
                     {"orthographic", "", "Parallel lines of sight"},
                     {"follow", "", "Travel with the first figure"},
                     {"tapes", "NAMES", "Draw these measurements' tapes, with commas between, or 'all'"},
                     {"bones", "", "Draw skeletons through the skin"},
                     {"map", "NAME", "Paint garments by strain, pressure or distance, with a legend"},
                     {"shading", "NAME", "solid, wire or xray"},
                     {"background", "dark|light|paper", "What is behind the scene"},
                     {"no-grid", "", "Leave the floor plain"},
                     {"grid", "", "Rule the floor, even on paper"},
                     {"engine", "gl", "What draws"}},
         .examples = "  toile render ben.toile --view front --tapes chest,waist,hip -o ben.png\n"
                     "  toile render dance.toile --frames 0-47 -o 'f####.png'\n"
                     "  toile render street.toile --bookmark Square -o square.png -o square.svg",
         .run = render,
         .describe = describe_render},
        {.name = "convert",
         .help = "Merge files into one scene, and write it in other formats",
         .inputs = "INPUT",
         .needs_input = true,
         .options = {{"lift", "LENGTH", "How far later strokes may rise off a canvas in a mesh"}},
         .examples = "  toile convert ben.toile dance.bvh -o ben.glb",
         .run = convert},
        {.name = "info",
         .help = "List what files hold",
         .inputs = "INPUT",
         .needs_input = true,
         .run = info,
         .describe = describe_objects},
        {.name = "sample",
         .help = "Build a scene that comes with Toile, or list them",
         .inputs = "NAME",
         .examples = "  toile sample walk -o walk.toile -o walk.glb",
         .run = sample,
         .describe = describe_samples},
        {.name = "run",
         .help = "Apply a JSON script of operations, to the files that follow it if any do",
         .inputs = "SCRIPT",
         .needs_input = true,
         .examples = "  toile run pose.json ben.toile -o posed.glb",
         .run = run,
         .describe = describe_script},
        {.name = "names",
         .help = "List the measurements and sliders that --set takes",
         .lists = true,
         .options = {learned},
         .run = list_names,
         .describe = describe_names},
        {.name = "operations",
         .help = "Print the reference of the operations that scripts use",
         .lists = true,
         .run = list_operations,
         .describe = [](const Value& data, LengthUnit /*unit*/) { return data.at("reference").text(); }}};
    return all;
}

}  // namespace toile::cli
