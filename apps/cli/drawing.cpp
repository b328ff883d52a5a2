#include "drawing.h"

#include <fmt/format.h>

#include <charconv>

#include "session.h"
#include "toile/core/error.h"
#include "toile/core/fields.h"
#include "toile/io/mesh_file.h"

namespace toile::cli {
namespace {

/// From `#c04020` or `0.75,0.25,0.12`.
Value colour_of(const std::string& text) {
    const std::string digits = text.substr(text.starts_with('#') ? 1 : 0);
    const char* end = digits.data() + digits.size();
    if (unsigned bits = 0; digits.size() == 6 && std::from_chars(digits.data(), end, bits, 16).ptr == end) {
        return Value::List{(bits >> 16U) / 255.0, ((bits >> 8U) & 255U) / 255.0, (bits & 255U) / 255.0};
    }
    Value::List shares = split_at_commas({text});
    if (shares.size() != 3) {
        throw Error(fmt::format("'{}' is not a colour such as '#c04020' or 0.75,0.25,0.12 (--colour)", text));
    }
    return shares;
}

Value brush_of(const Session& session, const Arguments& arguments) {
    Value brush = session.given({"width", "opacity", "mode", "taper", "stabiliser"});
    if (arguments.has("width") && arguments.has("units") &&
        !parse_amount(arguments.last("width"), Quantity::length).had_unit) {
        brush["width"] = arguments.last("width") + arguments.last("units");
    }
    if (arguments.has("brush")) {
        brush["medium"] = arguments.last("brush");
    }
    if (arguments.has("colour")) {
        brush["colour"] = colour_of(arguments.last("colour"));
    }
    return brush;
}

/// An object of the scene, by its name or its kind, or else a new canvas of a mesh file.
Value canvas_of(Session& session, const Arguments& arguments) {
    const std::string name = arguments.last("canvas");
    if (session.scene.find(name) != nullptr) {
        return name;
    }
    for (const auto& object : session.scene.objects()) {
        if (object->kind() == name && object->visible) {
            return object->id;
        }
    }
    if (std::error_code missing; !is_mesh_file(name) && !std::filesystem::is_regular_file(name, missing)) {
        if (arguments.inputs.empty()) {
            throw Error(
                fmt::format("there is no mesh file '{}', and no scene in which to find a canvas of that name", name));
        }
        return name;
    }
    Value parameters = session.given({"units", "up"});
    parameters["mesh"] = name;
    session.run("add_canvas", parameters);
    return std::exchange(session.report.data, Value::Record{}).at("object");
}

Report draw(const Arguments& arguments, Context& context) {
    for (const char* option : {"canvas", "pen", "eye", "target"}) {
        if (!arguments.has(option)) {
            throw Error("draw needs --canvas NAME|MESH, --pen FILE, --eye X,Y,Z and --target X,Y,Z");
        }
    }
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    session.import_all(arguments.inputs);
    if (arguments.has("clip")) {
        session.run_quietly("play", Value::Record{{"motion", arguments.last("clip")}});
    }
    const Value camera = Value::Record{{"eye", split_at_commas({arguments.last("eye")})},
                                       {"target", split_at_commas({arguments.last("target")})},
                                       {"field_of_view", "40deg"}};
    Value parameters = session.given({"pen", "layer", "time"});
    parameters["canvas"] = canvas_of(session, arguments);
    parameters["camera"] = camera;
    parameters["brush"] = brush_of(session, arguments);
    session.run("draw", parameters);
    for (const std::string& output : arguments.outputs) {
        if (has_extension(output, ".png") || has_extension(output, ".svg")) {
            Value picture = session.given({"only", "time"});
            picture["file"] = output;
            picture["camera"] = camera;
            picture["size"] = "1000x1000";
            session.run_quietly("render", picture);
        } else {
            session.export_all({&output, 1});
        }
    }
    return std::move(session.report);
}

}  // namespace

Command draw_command() {
    return {.name = "draw",
            .help = "Replay pen samples onto a canvas, a mesh, a body or a garment",
            .inputs = "SCENE",
            .options = {{"canvas", "NAME|MESH", "A canvas, body or garment of the scene, or an OBJ, PLY or STL file"},
                        {"pen", "FILE", "CSV of stroke,x,y,pressure; x and y run from -1 to 1 over a square 40° view"},
                        {"eye", "X,Y,Z", "Where that view is seen from"},
                        {"target", "X,Y,Z", "What is in its middle"},
                        {"brush", "NAME", "ink, pencil, marker, watercolour or textured; ink if left out"},
                        {"width", "LENGTH", "On the canvas, at full pressure"},
                        {"colour", "COLOUR", "sRGB, such as '#c04020' or 0.75,0.25,0.12"},
                        {"opacity", "0-1", "Of the strokes"},
                        {"mode", "overlay|blend", "Whether they paint over earlier strokes or mix with them"},
                        {"taper", "WIDTHS", "Over how many widths each end comes to a point; 0 if left out"},
                        {"stabiliser", "PIXELS", "Smooth the hand over so many thousandths of the view; 0 if left out"},
                        {"layer", "N", "Counted from 0; the uppermost if left out"}},
            .examples =
                "  toile draw --canvas cube.obj --pen pen.csv --eye 2,2,3 --target 0,0,0 -o cube.toile -o cube.png\n"
                "  toile draw ana.toile --canvas Ana --pen tattoo.csv --eye 0,1.3,1 --target 0,1.3,0 -o ana.toile",
            .run = draw,
            .describe = [](const Value& data, LengthUnit /*unit*/) {
                const double count = data.at("strokes").number();
                return fmt::format("Drew {} stroke{}\n", count, count == 1 ? "" : "s");
            }};
}

}  // namespace toile::cli
