#include <fmt/format.h>

#include "animation/bvh_output.h"
#include "animation/sounds.h"
#include "bodies.h"
#include "canvas_output/mesh_files.h"
#include "canvas_output/sight.h"
#include "garment/new_garment.h"
#include "garment/pattern_files.h"
#include "lookup.h"
#include "meshes.h"
#include "motions.h"
#include "output.h"
#include "registry.h"
#include "toile/core/text.h"
#include "toile/io/gltf.h"
#include "toile/io/scan_file.h"
#include "toile/io/toile_file.h"
#include "toile/ops/formats.h"
#include "toile/ops/garment_files.h"
#include "toile/ops/script.h"
#include "toile/scene/body_part.h"
#include "toile/scene/character_part.h"
#include "toile/scene/garment_part.h"

namespace toile {
namespace {

/// Returns the extension. Throws Error if it is none of the formats'.
std::string check_format(const std::filesystem::path& path, std::span<const FileFormat> formats,
                         std::string_view verb) {
    std::string extension = extension_of(path);
    if (std::ranges::count(formats, extension, &FileFormat::extension) == 0) {
        std::vector<std::string_view> known;
        for (const FileFormat& format : formats) {
            known.push_back(format.extension);
        }
        throw Error(
            fmt::format("cannot {0} {1}; Toile can {0} {2}", verb,
                        extension.empty() ? "a file with no extension" : extension + " files", fmt::join(known, ", ")),
            path.string());
    }
    return extension;
}

void perform_within(Work& work, const Call& call) {
    Outcome outcome = perform(work.scene, call, work.context);
    work.scene = std::move(outcome.scene);
    work.report.append(outcome.report);
}

struct Import {
    std::string file;
    Value body;
    BvhOptions options;

    static void fields(auto& self, auto&& field) {
        field(self.file, {.name = "file",
                          .help = "A .toile, .gltf, .glb, .vrm, .obj, .ply, .stl, .xyz, .bvh, .dxf or .svg file, a "
                                  "sound, or measurements",
                          .required = true});
        field(self.body,
              {.name = "body", .help = "The body or character that a motion goes to; the first if left out"});
        field(self.options.units, {.name = "units", .help = "The unit of lengths where the file gives none"});
        field(self.options.up, up_parameter);
    }

    void run(Work& work) const {
        const std::string extension = check_format(file, import_formats(), "read");
        if (extension == ".toile") {
            merge(load_scene(file), work);
        } else if (extension == ".bvh") {
            import_motion(work, file, options, mover_for(work.scene, body));
        } else if (extension == ".dxf" || extension == ".svg") {
            import_pattern(work, file, options.units);
        } else if (is_sound_file(file)) {
            perform_within(work, {"add_sound", Value::Record{{"file", file}}});
        } else if (is_gltf(file)) {
            import_gltf(work);
        } else if (is_scan_file(file)) {
            if (is_points_file(file) || !import_mesh(work, file, {options.up, options.units, true})) {
                import_points(work);
            }
        } else if (is_garment_json(file)) {
            import_garment_json(work, file, body);
        } else {
            perform_within(work, {"add_body", Value::Record{{"from", file}, {"units", to_value(options.units)}}});
        }
    }

    /// Bare points are of use only as a scan. Once the unit and the up axis are given, they may be of anything.
    void import_points(Work& work) const {
        perform_within(work, {"import_scan", Value::Record{{"file", file},
                                                           {"units", to_value(options.units)},
                                                           {"up", to_value(options.up)},
                                                           {"accept_doubt", options.units && options.up}}});
    }

    void import_gltf(Work& work) const {
        AssetFigure read = read_figure(work, file, options);
        if (read.figure.surfaces.empty() && read.clips.empty()) {
            work.report = {};
            import_points(work);
            return;
        }
        try {
            if (read.figure.surfaces.empty()) {
                add_clips(work, std::move(read.clips), mover_for(work.scene, body));
                return;
            }
            const auto part = std::make_shared<CharacterPart>();
            part->figure = std::move(read.figure);
            part->morphs = std::move(read.morphs);
            // Clips are picked by name, so it is the character that gives way.
            const bool clashes = std::ranges::count(read.clips, read.name, &Clip::name) > 0;
            const ObjectId id = work.scene.add({.name = read.name + (clashes ? " character" : ""), .part = part});
            add_clips(work, std::move(read.clips), id);
            work.report.data["object"] = id;
        } catch (const Error& error) {
            throw error.in(file);
        }
    }

    static void merge(const Scene& other, Work& work) {
        // A scene that was never used has no ids or settings of its own to keep.
        if (work.scene == Scene()) {
            work.scene = other;
        } else {
            work.scene.merge(other);
        }
        if (const auto& objects = work.scene.objects(); !other.objects().empty()) {
            work.report.data["object"] = objects[objects.size() - other.objects().size()]->id;
        }
    }
};

struct Export {
    std::string file;
    Choice choice;
    LengthUnit units = LengthUnit::cm;
    Sight sight;
    std::optional<float> lift;

    static void fields(auto& self, auto&& field) {
        field(self.file,
              {.name = "file",
               .help = "A .toile, .glb, .gltf, .obj, .ply, .stl, .pc2, .bvh, .png, .wav, .dxf, .svg, .pdf, .csv, .tsv "
                       "or .smis file. An .svg is of the view where canvases are chosen, and else of the "
                       "pattern",
               .required = true});
        Choice::fields(self.choice, field);
        field(self.units, {.name = "units", .help = "Of the lengths in a table or a BVH file; meshes are in metres"});
        Sight::fields(self.sight, field);
        field(self.lift, {.name = "lift",
                          .help = "How far from its canvas the uppermost stroke of a mesh may lie; else 0.3 mm, or "
                                  "more for a large flat drawing",
                          .quantity = Quantity::length,
                          .minimum = 0,
                          .maximum = 1});
    }

    void run(Work& work) const {
        check_output(file);
        const std::string extension = extension_of(file);
        const Selection selection(work.scene, choice);
        if (extension == ".png" || (extension == ".svg" && (!selection.canvases().empty() || sight.has_view()))) {
            Value::Record parameters = to_value(choice).record();
            std::ranges::copy(to_value(sight).record(), std::back_inserter(parameters));
            parameters.emplace_back("file", file);
            perform_within(work, {"render", parameters});
            return;
        }
        if (is_pattern_output(file)) {
            export_pattern(work, selection);
            return;
        }
        selection.check_time(work.report);
        try {
            if (is_mesh_file(file)) {
                stage_mesh_file(file, selection, lift, work.context);
            } else {
                work.context.stage_file(file, encoded(selection, work.report, work.context.progress));
            }
        } catch (const Error& error) {
            throw error.in(file);
        }
    }

    void export_pattern(Work& work, const Selection& selection) const {
        std::vector<ObjectId> garments;
        for (const Object* garment : work.scene.all<GarmentPart>()) {
            if (selection.includes(*garment)) {
                garments.push_back(garment->id);
            }
        }
        try {
            write_pattern(work, file, joint_pattern(work.scene, garments), Paper::whole);
        } catch (const Error& error) {
            throw error.in(file);
        }
    }

    [[nodiscard]] std::string encoded(const Selection& selection, Report& report, const Progress& progress) const {
        const std::string extension = extension_of(file);
        if (extension == ".toile") {
            return encode_scene(selection.pruned());
        }
        if (extension == ".glb" || extension == ".gltf") {
            const Asset asset = selection_as_asset(selection, lift, report, progress);
            return extension == ".glb" ? encode_glb(asset, progress) : encode_gltf(asset, progress);
        }
        if (extension == ".wav") {
            return scene_as_wav(selection.pruned(), progress);
        }
        if (extension == ".bvh") {
            return selection_as_bvh(selection, units, report, progress);
        }
        if (extension == ".pc2") {
            return selection_as_pc2(selection, progress);
        }
        std::vector<MeasuredPerson> people;
        for (const Object* body : selection.scene().all<BodyPart>()) {
            if (selection.includes(*body)) {
                people.push_back(measured(selection.scene(), *body, report));
            }
        }
        if (people.empty()) {
            throw Error("there is no body to measure");
        }
        if (extension == ".smis" && people.size() > 1) {
            throw Error(
                fmt::format("a .smis file holds one body, and there are {}: choose one (--only)", people.size()));
        }
        return extension == ".smis" ? encode_seamly(people[0], units)
                                    : encode_measurement_table(people, extension == ".tsv" ? '\t' : ',', units);
    }
};

/// The parameters, with every `spacing` in them coarse.
Value coarsened(const Value& parameters) {
    if (parameters.is<Value::List>()) {
        Value::List list = parameters.list();
        std::ranges::transform(list, list.begin(), coarsened);
        return list;
    }
    Value changed = parameters;
    for (const auto& [name, value] : parameters.is<Value::Record>() ? parameters.record() : Value::Record()) {
        changed[name] = name == "spacing" ? Value("5cm") : coarsened(value);
    }
    return changed;
}

struct AddSample {
    std::string name;
    bool rough = false;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "Such as `walk`", .required = true});
        field(self.rough, {.name = "rough", .help = "Whether garments are coarse and in one size, as for a thumbnail"});
    }

    void run(Work& work) const {
        std::vector<std::string> names;
        for (const Sample& bundled : samples()) {
            if (bundled.name == name) {
                // It is built apart, so that its script meets no name of the user's.
                Work apart{.context = work.context};
                for (const Call& call : bundled.script) {
                    if (rough && call.operation == "dress") {
                        perform_within(apart, {call.operation, coarsened(call.parameters)});
                    } else if (!rough || call.operation != "size_run") {
                        perform_within(apart, call);
                    }
                }
                work.report.warnings = apart.report.warnings;
                Import::merge(apart.scene, work);
                return;
            }
            names.push_back(bundled.name);
        }
        throw_unknown_name("sample", name, names);
    }
};

}  // namespace

std::span<const FileFormat> import_formats() {
    static constexpr std::array<FileFormat, 30> formats{
        {{".toile", "Toile scene"},
         {".glb", "glTF character"},
         {".gltf", "glTF character"},
         {".vrm", "VRM avatar"},
         {".obj", "Wavefront mesh"},
         {".ply", "Stanford mesh"},
         {".stl", "Stereolithography mesh"},
         {".xyz", "Points of a scan"},
         {".pts", "Points of a scan"},
         {".asc", "Points of a scan"},
         {".bvh", "Motion capture"},
         {".wav", "Sound"},
         {".aif", "Sound"},
         {".aiff", "Sound"},
         {".flac", "Sound"},
         {".ogg", "Sound"},
         {".opus", "Sound"},
         {".mp3", "Sound"},
         {".dxf", "DXF-AAMA or ASTM pattern"},
         {".svg", "SVG pattern"},
         {".csv", "Table of measurements"},
         {".tsv", "Table of measurements"},
         {".txt", "Table of measurements"},
         {".smis", "Seamly measurements"},
         {".smms", "Seamly sizes"},
         {".vit", "Valentina measurements"},
         {".vst", "Valentina sizes"},
         {".yaml", "GarmentCode body"},
         {".yml", "GarmentCode body"},
         {".json", "Design, GarmentCode pattern, fabric or FreeSewing measurements"}}};
    return formats;
}

std::span<const FileFormat> export_formats() {
    static constexpr std::array<FileFormat, 16> formats{{{".toile", "Toile scene"},
                                                         {".glb", "glTF with skin and animation"},
                                                         {".gltf", "The same as text"},
                                                         {".obj", "Wavefront mesh"},
                                                         {".ply", "Stanford mesh"},
                                                         {".stl", "Stereolithography mesh"},
                                                         {".pc2", "Point cache"},
                                                         {".bvh", "A skeleton's motion"},
                                                         {".png", "Picture"},
                                                         {".wav", "The sounds, mixed"},
                                                         {".dxf", "DXF-AAMA pattern"},
                                                         {".svg", "SVG of the view, or of a pattern"},
                                                         {".pdf", "PDF pattern, on one sheet"},
                                                         {".csv", "Table of measurements"},
                                                         {".tsv", "Table of measurements, with tabs"},
                                                         {".smis", "Seamly measurements"}}};
    return formats;
}

void check_output(const std::filesystem::path& path) {
    std::error_code unreadable;
    if (!path.has_filename() || std::filesystem::is_directory(path, unreadable)) {
        throw Error("cannot write: it is a folder", path.string());
    }
    check_format(path, export_formats(), "write");
    if (path.has_parent_path() && !std::filesystem::is_directory(path.parent_path(), unreadable)) {
        throw Error(fmt::format("cannot write: there is no folder {}", path.parent_path().string()), path.string());
    }
}

std::vector<Operation> file_operations() {
    return {define<Import>({.name = "import",
                            .title = "Import",
                            .help = "Adds what a file holds: a scene's objects, a character with its clips, a bare "
                                    "mesh, bare points as a scan, a body from a table's first row, or a motion, which "
                                    "keeps its own skeleton "
                                    "in a scene with no body. Reports `object`.",
                            .slow = true}),
            define<Export>({.name = "export",
                            .title = "Export",
                            .help = "Writes the scene in the format that the file's extension names.",
                            .edits = false,
                            .slow = true}),
            define<AddSample>({.name = "sample",
                               .title = "Add sample",
                               .help = "Adds a scene that comes with Toile. Reports `object`.",
                               .slow = true})};
}

}  // namespace toile
