#include "keying.h"

#include <fmt/format.h>

#include "session.h"
#include "toile/core/error.h"
#include "toile/core/units.h"

namespace toile::cli {
namespace {

bool plays_anything(const Scene& scene) {
    return std::ranges::any_of(scene.objects(), [&](const auto& object) {
        const Part& part = *object->part;
        return (part.is_clip() || (part.moves() != 0 && part.stage() == Stage::played)) && part.duration(scene) > 0;
    });
}

bool has_keys(const Scene& scene) {
    return std::ranges::any_of(scene.objects(), [](const auto& object) { return object->animation != nullptr; });
}

Report keys(const Arguments& arguments, Context& context) {
    if (arguments.has("bake") && arguments.has("simplify")) {
        throw Error("give --bake or --simplify, and not both");
    }
    Session session(arguments, context);
    session.check_outputs(arguments.outputs);
    Value parameters = session.given({"object", "tolerance"});
    if (const std::string tolerance = arguments.last("tolerance");
        !tolerance.empty() && !parse_amount(tolerance, Quantity::length).had_unit) {
        parameters["tolerance"] = tolerance + arguments.last("units");
    }
    parameters["smooth"] = arguments.has("smooth");
    session.import_all(arguments.inputs);
    if (arguments.has("clip")) {
        session.run_quietly("play", Value::Record{{"motion", arguments.last("clip")}});
    }
    if (arguments.has("bake")) {
        session.run("bake_motion", parameters);
    } else if (arguments.has("simplify") || (!plays_anything(session.scene) && has_keys(session.scene))) {
        session.run("simplify_keys", parameters);
    } else {
        // The outputs look for a clip that was named.
        parameters["keep_clip"] = arguments.has("keep-clip") || arguments.has("clip");
        session.run("thin_clip", parameters);
    }
    session.export_all(arguments.outputs);
    return std::move(session.report);
}

std::string describe_keys(const Value& data, LengthUnit /*unit*/) {
    const double kept = data.at("keys").number();
    const double samples = data.at("samples").number();
    return fmt::format("{:.0f} keys for {:.0f} samples{}, within {:.2f} mm\n", kept, samples,
                       samples > 0 ? fmt::format(" ({:.1f}%)", 100 * kept / samples) : "",
                       1e3 * data.at("max_error").number());
}

}  // namespace

Command keys_command() {
    return {.name = "keys",
            .help = "Turn dense motion into few keys",
            .inputs = "INPUT",
            .needs_input = true,
            .options = {{"tolerance", "LENGTH", "How far any joint or the end of a limb may stray; 5mm if left out"},
                        {"smooth", "", "Spend more keys, so that only corners break a tangent"},
                        {"object", "NAME", "Which object; all if left out"},
                        {"keep-clip", "", "Leave the dense clip in the scene, where it no longer plays"},
                        {"bake", "", "Take in goals, following through and changes of parent too"},
                        {"simplify", "", "Thin the keys that there are, even where a clip plays"}},
            .examples =
                "  toile keys walk.bvh --tolerance 5mm -o walk.toile -o walk.glb\n"
                "  toile keys ana.toile dance.bvh --tolerance 1cm --smooth -o dance.toile\n"
                "  toile keys shot.toile --bake --object Ana -o baked.toile -o ana.bvh",
            .run = keys,
            .describe = describe_keys};
}

}  // namespace toile::cli
