#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "bodies.h"
#include "cloth/cloths.h"
#include "cloth/sources.h"
#include "lookup.h"
#include "motions.h"
#include "registry.h"
#include "scans.h"
#include "toile/cloth/sheet.h"
#include "toile/scene/body_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

constexpr FieldInfo layer_parameter{.name = "layer", .help = "Higher layers are worn over lower ones", .maximum = 100};

/// What every new cloth is given.
struct NewCloth {
    std::string name;
    Value fabric = "cotton";
    Index layer = 0;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "What the object is called"});
        field(self.fabric, {.name = "fabric", .help = "A stock fabric's name, a fabric file, or a fabric's fields"});
        field(self.layer, layer_parameter);
        field(self.time, placed_parameter);
    }

    [[nodiscard]] std::shared_ptr<ClothPart> part_of(const ClothSheet& sheet, const Scene& scene) const {
        ClothCut cut{
            .mesh = {std::make_shared<const Topology>(topology_of(sheet)), ChunkedArray<Vec3>(sheet.cloth.positions)}};
        for (const ClothTriangle& triangle : sheet.cloth.triangles) {
            cut.flat.insert(cut.flat.end(), triangle.flat.begin(), triangle.flat.end());
        }
        auto part = std::make_shared<ClothPart>();
        part->cut = std::make_shared<const ClothCut>(std::move(cut));
        part->fabric = sheet.cloth.fabrics.front();
        part->layer = layer;
        part->world = cloth_surroundings(scene);
        if (scene.all<ClothPart>().empty()) {
            part->world.placed_at = placing_time(scene, time);
        }
        return part;
    }
};

enum class SheetShape { rectangle, disc };

constexpr auto enum_names(SheetShape /*tag*/) {
    return std::array{"rectangle", "disc"};
}

struct AddSheet : NewCloth {
    SheetShape shape = SheetShape::rectangle;
    float width = 1;
    std::optional<float> length;
    Meshing meshing;
    bool upright = false;
    std::optional<Vec3> at;

    static void fields(auto& self, auto&& field) {
        const auto size = [](std::string_view name, std::string_view help) {
            return FieldInfo{.name = name, .help = help, .quantity = Quantity::length, .minimum = 1e-3, .maximum = 100};
        };
        field(self.shape, {.name = "shape", .help = "Its outline"});
        field(self.width, size("width", "Along X and the weft; a disc's diameter"));
        field(self.length, size("length", "Along the warp; as the width if left out"));
        field(self.meshing.spacing, size("spacing", "How far apart its vertices are"));
        field(self.meshing.irregular, {.name = "irregular", .help = "Whether its vertices lie in no rows"});
        field(self.upright, {.name = "upright", .help = "Whether it faces +Z, rather than lying level"});
        field(self.at, {.name = "at",
                        .help = "Where its middle is; just above all that it collides with if left out",
                        .quantity = Quantity::length,
                        .minimum = -1e4,
                        .maximum = 1e4});
        NewCloth::fields(self, field);
    }

    void run(Work& work) const {
        const Fabric made_of = fabric_for(fabric);
        const Mesh mesh = shape == SheetShape::disc ? cloth_disc(width / 2, meshing)
                                                    : cloth_rectangle(width, length.value_or(width), meshing);
        Affine stood = Affine::Identity();
        if (upright) {
            stood.linear() << 1, 0, 0, 0, 0, -1, 0, 1, 0;
        }
        const ClothSheet sheet = make_sheet(mesh, made_of, {.grain = Vec3::UnitZ()}, stood);
        solve_stale(work);
        const Vec3 middle = at ? *at : above_all(work.scene) - bounds(sheet.cloth.positions).min().y() * Vec3::UnitY();
        work.report.data["object"] = work.scene.add({.name = name.empty() ? "Sheet" : name,
                                                     .transform = {.translation = middle},
                                                     .part = part_of(sheet, work.scene)});
    }

    /// Over the middle of the first collider, and higher than any, or than any other cloth.
    [[nodiscard]] Vec3 above_all(const Scene& scene) const {
        const std::vector<const Object*> colliders = cloth_colliders(scene);
        Box first;
        float top = colliders.empty() ? 0.9F : 0;
        for (const Drawable& drawable : evaluate(scene, time).drawables) {
            const Box box = bounds(drawable.world_positions());
            top = std::max(top, box.max().y());
            if (!colliders.empty() && drawable.object == colliders.front()->id) {
                first.extend(box);
            }
        }
        const Vec3 middle = first.isEmpty() ? Vec3::Zero() : Vec3(first.center());
        return {middle.x(), top + 0.1F, middle.z()};
    }
};

/// The lines that run from one vertex of the cloth to another.
ClothSeam seam_of(std::span<const std::array<Vec3, 2>> lines, const Mesh& mesh, const ClothSheet& sheet) {
    const auto key = [](const Vec3& point) { return std::array{point.x(), point.y(), point.z()}; };
    std::map<std::array<float, 3>, Index> vertices;
    for (Index v = 0; v < mesh.positions.size() && !lines.empty(); ++v) {
        if (sheet.vertex_of[v] != ClothSheet::dropped) {
            vertices[key(mesh.positions[v])] = sheet.vertex_of[v];
        }
    }
    ClothSeam seam;
    for (const auto& [start, end] : lines) {
        const auto from = vertices.find(key(start));
        const auto to = vertices.find(key(end));
        if (from != vertices.end() && to != vertices.end() && from != to) {
            seam.from.push_back(from->second);
            seam.to.push_back(to->second);
        }
    }
    return seam;
}

struct MakeCloth : NewCloth {
    Value object;
    std::string file;
    BvhOptions reading;
    SheetOptions options;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The name or id of a mesh, a character, a body or a scan"});
        field(self.file, {.name = "file", .help = "Or an .obj, .ply, .stl, .gltf or .glb file"});
        field(self.reading.units, {.name = "units", .help = "The unit of lengths where the file gives none"});
        field(self.reading.up, up_parameter);
        SheetOptions::fields(self.options, field);
        NewCloth::fields(self, field);
    }

    void run(Work& work) const {
        if (object.is_null() == file.empty()) {
            throw Error("give either an object or a file to make cloth of");
        }
        const Fabric made_of = fabric_for(fabric);
        MeshSource source = file.empty() ? source_in_scene(work, object, time) : source_in_file(work, file, reading);
        try {
            add(std::move(source), made_of, work);
        } catch (const Error& error) {
            throw file.empty() ? error : error.in(file);
        }
    }

    void add(MeshSource source, const Fabric& made_of, Work& work) const {
        const Mesh mesh = source.joined();
        const ClothSheet sheet = make_sheet(mesh, made_of, options);
        const std::string origin = file.empty() ? source.place.name : file;
        add_lines(origin, sheet.notes, work.report.warnings);
        const auto part = part_of(sheet, work.scene);
        part->keep_curves = options.keep_curves;
        if (const Material& look = source.drawables.front().surface.material;
            look.texture && !mesh.topology->corner_uvs.empty()) {
            part->material = look;
        }
        if (ClothSeam seam = seam_of(source.lines, mesh, sheet); !seam.from.empty()) {
            work.report.notes.push_back(fmt::format("{}: took {} lines as stitches", origin, seam.from.size()));
            seam.cloth = work.scene.next_id();
            part->seams.push_back(std::move(seam));
        }
        source.place.name = name.empty() ? source.place.name : name;
        source.place.part = part;
        work.report.data["object"] = work.scene.add(std::move(source.place));
    }
};

struct SetCloth {
    Value cloth;
    Value fabric;
    std::map<std::string, Value> set;
    std::optional<Index> layer;
    std::optional<float> bias;
    std::optional<bool> keep_curves;

    static void fields(auto& self, auto&& field) {
        field(self.cloth, cloth_parameter);
        field(self.fabric, {.name = "fabric", .help = "A stock fabric's name, a fabric file, or a fabric's fields"});
        field(self.set, {.name = "set", .help = "Fields of the fabric to change, such as `density`"});
        field(self.layer, layer_parameter);
        field(self.bias, {.name = "bias",
                          .help = "How far the grain is turned from the way that it was cut",
                          .quantity = Quantity::angle});
        field(self.keep_curves, {.name = "keep_curves", .help = "Whether the cut's curves and folds are pressed in"});
    }

    void run(Work& work) const {
        edit_part<ClothPart>(work.scene, cloth_for(work.scene, cloth).id, [&](ClothPart& part) {
            part.fabric = fabric.is_null() ? part.fabric : fabric_for(fabric);
            read_value(to_value(set), part.fabric);
            part.layer = layer.value_or(part.layer);
            part.bias = bias.value_or(part.bias);
            part.keep_curves = keep_curves.value_or(part.keep_curves);
        });
    }
};

/// Its parameters are the fields of ClothSurroundings, of which only those that are given change.
Operation set_cloth_world() {
    return {.name = "set_cloth_world",
            .title = "Set what acts on cloth",
            .help =
                "Changes the weather and the other settings that all cloths share. What is left out stays as it "
                "is. `ignored` takes names too.",
            .describe = describe_fields<ClothSurroundings>,
            .run = [](const Value& parameters, Work& work) {
                Value given = parameters;
                if (const Value* ignored = parameters.find("ignored"); ignored != nullptr && !ignored->is<Blob>()) {
                    Value::List ids = ignored->list();
                    for (Value& id : ids) {
                        id = object_for(work.scene, id).id;
                    }
                    given["ignored"] = std::move(ids);
                }
                ClothSurroundings surroundings = cloth_surroundings(work.scene);
                read_value(given, surroundings);
                set_surroundings(work.scene, surroundings);
            }};
}

}  // namespace

std::vector<Operation> cloth_operations() {
    return {define<AddSheet>({.name = "add_sheet",
                              .title = "Add sheet",
                              .help = "Adds a flat rectangle or disc of cloth. Reports `object`."}),
            define<MakeCloth>({.name = "make_cloth",
                               .title = "Make cloth",
                               .help = "Makes cloth of any mesh, and warns of what it mended. A bare mesh of the scene "
                                       "is replaced. An OBJ file's lines become stitches. Reports `object`.",
                               .slow = true}),
            define<SetCloth>(
                {.name = "set_cloth", .title = "Set cloth", .help = "Changes a cloth's fabric, layer or grain."}),
            set_cloth_world()};
}

}  // namespace toile
