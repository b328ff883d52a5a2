#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <set>

#include "lookup.h"
#include "output.h"
#include "placing.h"
#include "registry.h"
#include "sketch/cels.h"
#include "sketch/groups.h"
#include "sketch/looks.h"
#include "toile/core/text.h"
#include "toile/io/toile_file.h"
#include "toile/ops/formats.h"
#include "toile/rig/transforms.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

constexpr FieldInfo assembly_parameter{
    .name = "object", .help = "The name or id of a canvas or a group", .required = true};

void warn_of_left_out(const Scene& scene, const Scene& assembly, Report& report) {
    for (const auto& object : scene.objects()) {
        if (assembly.find(object->parent.object) != nullptr && assembly.find(object->id) == nullptr) {
            report.warnings.push_back(fmt::format("'{}' is left out: only canvases and groups go", object->name));
        }
    }
}

struct GroupCanvases {
    std::vector<Value> objects;
    std::string name = "Group";
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.objects,
              {.name = "objects", .help = "The names or ids of canvases, groups or figures", .required = true});
        field(self.name, {.name = "name", .help = "What the group is called"});
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const {
        const std::vector<ObjectId> members = members_in(work.scene);
        for (const ObjectId id : common_parent(work.scene, members) ? std::vector<ObjectId>() : members) {
            const Object& member = work.scene.at(id);
            if (const Object* parent = work.scene.find(member.parent.object); parent && !parent->as<GroupPart>()) {
                work.report.warnings.push_back(
                    fmt::format("'{}' now moves with the group, and no longer with '{}'", member.name, parent->name));
            }
        }
        work.report.data["object"] =
            add_group(work.scene, trimmed(name).empty() ? "Group" : std::string(trimmed(name)), members, time);
    }

    /// Without those that move with another of them already.
    [[nodiscard]] std::vector<ObjectId> members_in(const Scene& scene) const {
        std::set<ObjectId> given;
        for (const Value& each : objects) {
            const Object& object = object_for(scene, each);
            if (const auto needed = object.part->dependencies(); !needed.empty()) {
                throw Error(fmt::format("'{}' follows '{}', so it cannot be put in a group", object.name,
                                        scene.at(needed.front()).name));
            }
            given.insert(object.id);
        }
        if (given.empty()) {
            throw Error("there is nothing to group: select some canvases first");
        }
        std::vector<ObjectId> members;
        for (const ObjectId id : given) {
            ObjectId above = scene.at(id).parent.object;
            while (above != 0 && !given.contains(above)) {
                above = scene.at(above).parent.object;
            }
            if (above == 0) {
                members.push_back(id);
            }
        }
        return members;
    }
};

struct UngroupCanvases {
    Value group;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.group, {.name = "group", .help = "The group's name or id", .required = true});
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const {
        Scene& scene = work.scene;
        const Object holder = object_for(scene, group);
        if (!holder.as<GroupPart>()) {
            throw Error(fmt::format("'{}' is a {}, not a group", holder.name, holder.kind()));
        }
        Value::List freed;
        for (const ObjectId id : children_of(scene, holder.id)) {
            const Mat3 before = holder.transform.matrix().linear() * scene.at(id).transform.matrix().linear();
            reparent_in_place(scene, id, holder.parent, time);
            Object member = scene.at(id);
            if (!member.transform.matrix().linear().isApprox(before, 1e-3F)) {
                work.report.warnings.push_back(fmt::format(
                    "'{}' was slanted by the uneven scale of its group, and cannot stay so alone", member.name));
            }
            member.visible = member.visible && holder.visible;
            scene.replace(std::move(member));
            freed.emplace_back(id);
        }
        scene.remove(holder.id);
        work.report.data["freed"] = std::move(freed);
    }
};

enum class AssemblyKind { axial, stack, ring };

constexpr auto enum_names(AssemblyKind /*tag*/) {
    return std::array{"axial", "stack", "ring"};
}

struct AddAssembly {
    AssemblyKind kind = AssemblyKind::axial;
    int count = 4;
    float spacing = 0.5F;
    float radius = 1;
    std::optional<Vec2> size;
    LookChange look;
    Vec3 position = Vec3::Zero();
    Vec3 normal = Vec3::UnitZ();
    Vec3 up = Vec3::UnitY();
    std::string name;

    static void fields(auto& self, auto&& field) {
        const auto length = [](std::string_view called, std::string_view help) {
            return FieldInfo{
                .name = called, .help = help, .quantity = Quantity::length, .minimum = 1e-3, .maximum = 1e4};
        };
        field(self.kind, {.name = "kind",
                          .help = "Planes through one upright axis, one behind another, or facing out from a circle",
                          .required = true});
        field(self.count, {.name = "count", .help = "How many planes", .minimum = 1, .maximum = 200});
        field(self.spacing, length("spacing", "Between those of a stack"));
        field(self.radius, length("radius", "From a ring's middle to each plane"));
        field(self.size, length("size", "Of each sheet; those of a ring are else as wide as makes them meet"));
        field(self.look, {.name = "look", .help = "What `set_canvas` takes, for each"});
        field(self.position, place_parameter("position", "Of the axis, the ring's middle, or a stack's first plane"));
        field(self.normal, {.name = "normal", .help = "The way that the first plane faces"});
        field(self.up, {.name = "up", .help = "The way that the axis points"});
        field(self.name, {.name = "name", .help = "Of the group; its planes have it too, with a number from 1"});
    }

    void run(Work& work) const {
        if (kind == AssemblyKind::ring && count < 3) {
            throw Error("a ring needs three canvases or more");
        }
        constexpr std::array names{"Axial", "Stack", "Ring"};
        const std::string called = free_group_name(
            work.scene, trimmed(name).empty() ? names.at(static_cast<std::size_t>(kind)) : std::string(trimmed(name)));
        const ObjectId group = work.scene.add({.name = called,
                                               .transform = {.translation = position, .rotation = facing(normal, up)},
                                               .part = std::make_shared<GroupPart>()});
        const auto part = std::make_shared<CanvasPart>();
        if (kind == AssemblyKind::ring) {
            part->look.size.x() = std::max(2 * radius * std::tan(pi / static_cast<float>(count)), 1e-3F);
        }
        LookChange sized = look;
        sized.size = size ? size : look.size;
        sized.apply(*part);
        Value::List canvases;
        for (int index = 0; index < count; ++index) {
            canvases.emplace_back(work.scene.add({.name = member_name(called, std::to_string(index + 1)),
                                                  .parent = {.object = group},
                                                  .transform = place_of(static_cast<float>(index)),
                                                  .part = part}));
        }
        work.report.data["object"] = group;
        work.report.data["canvases"] = std::move(canvases);
    }

    [[nodiscard]] Transform place_of(float index) const {
        if (kind == AssemblyKind::stack) {
            return {.translation = Vec3(0, 0, -index * spacing)};
        }
        // A plane through the axis comes back onto itself after half a turn.
        const float share = index / static_cast<float>(count);
        if (kind == AssemblyKind::axial) {
            return {.rotation = turn(pi * share, Vec3::UnitY())};
        }
        const Quat around = turn(2 * pi * share, Vec3::UnitY());
        return {.translation = around * Vec3(0, 0, radius), .rotation = around};
    }
};

struct DuplicateCanvas {
    Value object;
    std::string name;
    std::optional<Vec3> position;
    Vec3 offset = Vec3::Zero();
    std::optional<Vec3> normal;

    static void fields(auto& self, auto&& field) {
        field(self.object, assembly_parameter);
        field(self.name, {.name = "name", .help = "What the copy is called"});
        field(self.position, place_parameter("position", "In its parent's frame, as are the others; else the same"));
        field(self.offset, place_parameter("offset", "From there"));
        field(self.normal, {.name = "normal", .help = "The way that its +Z faces, with +Y upwards; else the same"});
    }

    void run(Work& work) const {
        const Object original = object_for(work.scene, object);
        const Scene assembly = assembly_at(work.scene, original);
        warn_of_left_out(work.scene, assembly, work.report);
        Object copy = work.scene.at(add_copy(work.scene, assembly, std::string(trimmed(name))));
        copy.parent = original.parent;
        copy.transform.translation = position.value_or(copy.transform.translation) + offset;
        copy.transform.rotation = normal ? facing(*normal) : copy.transform.rotation;
        work.scene.replace(copy);
        work.report.data["object"] = copy.id;
    }
};

struct SaveAssembly {
    Value object;
    std::string path;
    bool with_strokes = true;

    static void fields(auto& self, auto&& field) {
        field(self.object, assembly_parameter);
        field(self.path, {.name = "path", .help = "A .toile file", .required = true});
        field(self.with_strokes, {.name = "with_strokes", .help = "Whether what is drawn on it is saved too"});
    }

    void run(Work& work) const {
        if (extension_of(path) != ".toile") {
            throw Error("an assembly is saved as a .toile file", path);
        }
        check_output(path);
        const Object& original = object_for(work.scene, object);
        Scene assembly = assembly_at(work.scene, original);
        warn_of_left_out(work.scene, assembly, work.report);
        Object root = assembly.at(original.id);
        root.visible = true;
        if (original.parent.object != 0) {
            root.transform = decomposed(world_from_object(work.scene, original.id));
            root.transform.scale = root.transform.scale.cwiseAbs();
        }
        root.transform.translation = Vec3::Zero();
        assembly.replace(std::move(root));
        for (const Object* canvas : with_strokes ? std::vector<const Object*>() : assembly.all<CanvasPart>()) {
            edit_part<CanvasPart>(assembly, canvas->id, [](CanvasPart& part) { part.drawing = {}; });
        }
        work.context.stage_file(path, encode_scene(assembly));
    }
};

struct LoadAssembly {
    std::string path;
    Vec3 position = Vec3::Zero();
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.path, {.name = "path", .help = "A .toile file with canvases", .required = true});
        field(self.position, place_parameter("position", "Where the file's origin goes"));
        field(self.name, {.name = "name", .help = "What it is called; else as it was saved"});
    }

    void run(Work& work) const {
        Scene saved = canvases_in_file(work.report);
        start_after(drawing_clock(work.scene), saved);
        if (const std::vector<ObjectId> roots = children_of(saved, 0); roots.size() > 1) {
            add_group(saved, valid_utf8(std::filesystem::path(path).stem().string()), roots, {});
        }
        Object root = work.scene.at(add_copy(work.scene, saved, std::string(trimmed(name))));
        root.transform.translation += position;
        work.scene.replace(root);
        work.report.data["object"] = root.id;
    }

    [[nodiscard]] Scene canvases_in_file(Report& report) const {
        const Scene whole = load_scene(path);
        Scene saved = whole;
        for (const auto& object : whole.objects()) {
            if (!stands_alone(*object) && saved.find(object->id) != nullptr) {
                remove_in_place(saved, object->id);
            }
        }
        if (saved.all<CanvasPart>().empty()) {
            throw Error("it holds no canvas that stands alone", path);
        }
        if (saved.objects().size() < whole.objects().size()) {
            report.warnings.push_back(fmt::format("{}: only its canvases were taken; import it for the rest", path));
        }
        return saved;
    }

    /// So that a replay shows the strokes when they came into this scene.
    static void start_after(double clock, Scene& saved) {
        float first = std::numeric_limits<float>::max();
        const auto each_list = [&](const auto& visit) {
            for (const Object* canvas : saved.all<CanvasPart>()) {
                edit_part<CanvasPart>(saved, canvas->id, [&](CanvasPart& part) {
                    for (sketch::Layer& layer : part.drawing.layers) {
                        for (sketch::Cel& cel : layer.cels) {
                            visit(cel.strokes, part.drawing);
                        }
                    }
                });
            }
        };
        each_list([&](const sketch::StrokeList& strokes, sketch::Drawing& drawing) {
            strokes.for_each([&](const sketch::StrokeView& stroke) { first = std::min(first, stroke.head.started); });
            drawing.drawn_until = 0;
        });
        each_list([&](sketch::StrokeList& strokes, sketch::Drawing& drawing) {
            strokes.rewrite([&](const sketch::StrokeView& original) {
                std::vector later{sketch::Stroke(original)};
                later[0].head.started = static_cast<float>(clock + (original.head.started - first));
                drawing.drawn_until = std::max(drawing.drawn_until, end_of(later[0].view()));
                return later;
            });
        });
    }
};

}  // namespace

std::vector<Operation> assembly_operations() {
    return {
        define<GroupCanvases>({.name = "group_canvases",
                               .title = "Group canvases",
                               .help = "Puts objects in a new group, which moves, hides and is deleted as one. Nothing "
                                       "moves. Reports `object`."}),
        define<UngroupCanvases>({.name = "ungroup_canvases",
                                 .title = "Ungroup canvases",
                                 .help = "Removes a group, and leaves its members where they are. Reports `freed`."}),
        define<AddAssembly>({.name = "add_assembly",
                             .title = "Add assembly",
                             .help = "Adds a group of planes. Reports `object` and `canvases`."}),
        define<DuplicateCanvas>({.name = "duplicate_canvas",
                                 .title = "Duplicate",
                                 .help = "Copies a canvas or a group, with its strokes. Reports `object`."}),
        define<SaveAssembly>({.name = "save_assembly",
                              .title = "Save assembly",
                              .help = "Writes a canvas or a group to a file of its own, at the origin.",
                              .edits = false}),
        define<LoadAssembly>({.name = "load_assembly",
                              .title = "Load assembly",
                              .help = "Adds the canvases of a file, as one group if they are several. Reports "
                                      "`object`."})};
}

}  // namespace toile
