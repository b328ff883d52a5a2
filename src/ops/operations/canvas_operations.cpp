#include <fmt/format.h>

#include "bodies.h"
#include "cloth/sources.h"
#include "lookup.h"
#include "placing.h"
#include "registry.h"
#include "sketch/chosen.h"
#include "sketch/groups.h"
#include "sketch/joining.h"
#include "sketch/looks.h"
#include "sketch/new_canvas.h"
#include "toile/core/text.h"
#include "toile/io/mesh_file.h"
#include "toile/rig/transforms.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "toile/sketch/shapes.h"

namespace toile {
namespace {

constexpr FieldInfo name_parameter{.name = "name", .help = "What the canvas is called"};

std::string name_or(const std::string& name, const std::string& fallback) {
    return trimmed(name).empty() ? fallback : std::string(trimmed(name));
}

std::shared_ptr<const Mesh> facets_from(const MeshSource& source) {
    std::size_t triangles = 0;
    for (const Drawable& drawable : source.drawables) {
        triangles += drawable.surface.mesh.topology->triangle_count();
    }
    if (triangles == 0) {
        throw Error(fmt::format("'{}' has no faces to draw on", source.place.name));
    }
    if (triangles > max_canvas_triangles) {
        throw Error(fmt::format("'{}' has {} triangles, and a canvas may have {}: make the mesh simpler",
                                source.place.name, triangles, max_canvas_triangles));
    }
    return std::make_shared<const Mesh>(source.joined());
}

struct AddCanvas {
    std::string name;
    std::optional<Vec3> position;
    std::optional<Vec3> normal;
    Value up;
    std::optional<Vec2> size;
    LookChange look;
    Value mesh;
    std::optional<LengthUnit> units;
    Value on;
    Value parent;
    std::string joint;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.name, name_parameter);
        field(self.position, place_parameter("position", "Of its origin, in the world; else 0, or at its parent"));
        field(self.normal, {.name = "normal", .help = "The way that its +Z faces; else +Z"});
        field(self.up, {.name = "up",
                        .help = "The way that its +Y points; else +Y, or -Z on a floor. Or `y` or `z`: the axis that "
                                "is up in a mesh file"});
        field(self.size, {.name = "size",
                          .help = "Of a plane's sheet; strokes may lie beyond it",
                          .quantity = Quantity::length,
                          .minimum = 1e-4,
                          .maximum = 1e5});
        field(self.look, {.name = "look", .help = "What `set_canvas` takes"});
        field(self.mesh, {.name = "mesh",
                          .help = "An object, or an .obj, .ply, .stl, .gltf or .glb file, whose shape it takes: up to "
                                  "200,000 triangles. An object that is a bare mesh is hidden"});
        field(self.units, {.name = "units", .help = "The unit of lengths where the mesh file gives none"});
        field(self.on,
              {.name = "on",
               .help = "A body, character, garment, cloth or prop whose surface it follows. If that has a canvas "
                       "with the same mesh, that one is reported"});
        field(self.parent, {.name = "parent", .help = "The name or id of what it moves with"});
        field(self.joint, {.name = "joint", .help = "A joint of the parent; of the first figure if there is none"});
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const { work.report.data["object"] = on.is_null() ? add_free(work) : add_on_host(work); }

    ObjectId add_on_host(Work& work) const {
        if (position || normal || !up.is_null() || !mesh.is_null() || !parent.is_null() || !joint.empty()) {
            throw Error("a canvas on a surface has that surface's shape and place: give `on` without another");
        }
        solve_stale(work);
        const Object& host = object_for(work.scene, on);
        const auto part = std::make_shared<CanvasPart>();
        part->lay_on(work.scene, host.id);
        for (const Object* canvas : work.scene.all<CanvasPart>()) {
            // One from before a garment was cut anew may not cover all of it.
            if (const CanvasPart& older = *canvas->as<CanvasPart>();
                older.host == host.id &&
                older.mesh->topology->corner_vertices == part->mesh->topology->corner_vertices) {
                if (name_or(name, canvas->name) != canvas->name) {
                    work.report.warnings.push_back(
                        fmt::format("'{}' has a canvas already, which is called '{}'", host.name, canvas->name));
                }
                return canvas->id;
            }
        }
        look.apply(*part);
        return work.scene.add({.name = name_or(name, "On " + host.name), .part = part});
    }

    ObjectId add_free(Work& work) const {
        const auto part = std::make_shared<CanvasPart>();
        Object canvas{.name = "Canvas"};
        if (!mesh.is_null()) {
            const bool is_object = mesh.is<double>() || work.scene.find(mesh.text()) != nullptr;
            const MeshSource source = is_object ? shape_of_object(work) : shape_in_file(work);
            part->mesh = facets_from(source);
            canvas = source.place;
        } else if (units || up.is<std::string>()) {
            throw Error("`units` and an axis for `up` describe a mesh file; for a plane, `up` is such as [0, 1, 0]");
        }
        canvas.name = name_or(name, canvas.name);
        LookChange sized = look;
        sized.size = size ? size : look.size;
        sized.apply(*part);
        canvas.part = part;

        const Parent hung = parent_in(work);
        if (position) {
            canvas.transform.translation = *position;
        } else if (hung.object != 0 && mesh.is_null()) {
            Scene probe = work.scene;
            const ObjectId id = probe.add({.name = canvas.name, .parent = hung, .part = part});
            canvas.transform.translation = world_from_object(probe, id, time).translation();
        }
        std::optional<Vec3> upwards;
        if (!up.is<std::string>()) {
            field_detail::read_member(up, "up", upwards, {});
        }
        if (normal || upwards) {
            canvas.transform.rotation = facing(normal.value_or(Vec3::UnitZ()), upwards.value_or(Vec3::UnitY()));
        }
        const ObjectId id = work.scene.add(std::move(canvas));
        if (hung.object != 0) {
            reparent_in_place(work.scene, id, hung, time);
        }
        return id;
    }

    [[nodiscard]] Parent parent_in(Work& work) const {
        if (joint.empty()) {
            return {.object = parent.is_null() || parent == Value(0) ? 0 : object_for(work.scene, parent).id};
        }
        solve_stale(work);
        const Object& figure = rigged_for(work.scene, parent);
        std::ignore = figure_of(figure).skeleton->joint(joint);
        return {.object = figure.id, .joint = joint};
    }

    [[nodiscard]] MeshSource shape_in_file(Work& work) const {
        const std::string& file = mesh.text();
        if (!is_gltf(file) && !is_mesh_file(file)) {
            throw Error(fmt::format("'{}' is no object's name, and no .obj, .ply, .stl, .gltf or .glb file", file));
        }
        const auto axis = up.is<std::string>() ? std::optional(from_value<UpAxis>(up)) : std::nullopt;
        return source_in_file(work, file, {axis, units});
    }

    [[nodiscard]] MeshSource shape_of_object(Work& work) const {
        solve_stale(work);
        Object original = object_for(work.scene, mesh);
        const Transform place = decomposed(world_from_object(work.scene, original.id, time));
        MeshSource source{.place = {.name = original.name + " canvas", .transform = place}};
        for (Drawable& drawable : evaluate_all(work.scene, time).drawables) {
            // A body's skin comes before its eyes and teeth.
            if (drawable.object == original.id && (source.drawables.empty() || !original.as<BodyPart>())) {
                drawable.world_from_model = place.matrix().inverse() * drawable.world_from_model;
                source.drawables.push_back(std::move(drawable));
            }
        }
        if (source.drawables.empty()) {
            throw Error(
                fmt::format("'{}' is a {}, and has no mesh to take the shape of", original.name, original.kind()));
        }
        if (original.visible &&
            (original.kind() == "prop" || (original.as<RiggedPart>() && figure_of(original).bind_pose.empty()))) {
            work.report.notes.push_back(fmt::format("'{}' is hidden now, so that the strokes show", original.name));
            original.visible = false;
            work.scene.replace(std::move(original));
        }
        return source;
    }
};

struct SetCanvas {
    Value canvas;
    LookChange look;

    static void fields(auto& self, auto&& field) {
        field(self.canvas, canvas_parameter);
        LookChange::fields(self.look, field);
    }

    void run(Work& work) const {
        edit_part<CanvasPart>(work.scene, canvas_for(work.scene, canvas).id,
                              [this](CanvasPart& part) { look.apply(part); });
    }
};

struct PullCanvas {
    Value canvas;
    sketch::StrokeId stroke = 0;
    Vec3 pull = Vec3::Zero();
    std::string name;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        FieldInfo pulled = place_parameter("pull", "How far and which way it is pulled, in the world");
        pulled.required = true;
        field(self.canvas, canvas_parameter);
        field(self.stroke, {.name = "stroke", .help = "The id of a stroke on it", .required = true});
        field(self.pull, pulled);
        field(self.name, name_parameter);
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const {
        const Object& from = canvas_for(work.scene, canvas);
        const ChosenStrokes chosen(from, {stroke});
        const PlacedCanvas placed = placed_canvas(work.scene, from, time);
        const auto part = std::make_shared<CanvasPart>();
        part->mesh =
            std::make_shared<const Mesh>(sketch::pulled_out(chosen.found().front().stroke, placed.shown->posed.get(),
                                                            placed.world_from_canvas.linear().inverse() * pull));
        Object pulled{.name = name_or(name, "Curved canvas"), .part = part};
        if (stands_alone(from)) {
            pulled.parent = from.parent;
            pulled.transform = from.transform;
        } else {
            pulled.transform = decomposed(placed.world_from_canvas);
        }
        work.report.data["object"] = work.scene.add(std::move(pulled));
    }
};

struct JoinCanvases {
    Value canvases;
    std::string name;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.canvases, {.name = "canvases",
                              .help = "The names or ids of 2 to 64 planes, or of a group of them",
                              .required = true});
        field(self.name, name_parameter);
        field(self.time, seen_time_parameter);
    }

    void run(Work& work) const {
        Scene& scene = work.scene;
        std::vector<ObjectId> given;
        for (const Value& each : canvases.is<Value::List>() ? canvases.list() : Value::List{canvases}) {
            given.push_back(object_for(scene, each).id);
        }
        std::vector<ObjectId> planes;
        for (const ObjectId id : given) {
            add_planes(scene, id, planes);
        }
        Object joined = joined_canvas(scene, planes, time, work.report);

        // All the members of a group stand for that group.
        if (const auto shared = common_parent(scene, given);
            shared && shared->object != 0 && scene.at(shared->object).as<GroupPart>() &&
            std::ranges::is_permutation(children_of(scene, shared->object), given)) {
            given = {shared->object};
        }
        joined.name = name_or(name, given.size() == 1 ? scene.at(given.front()).name : "Joined canvas");
        const Parent parent = common_parent(scene, given).value_or(Parent());
        for (const ObjectId id : given) {
            if (scene.find(id) != nullptr) {
                remove_with_members(scene, id);
            }
        }
        const ObjectId id = scene.add(std::move(joined));
        if (parent.object != 0) {
            reparent_in_place(scene, id, parent, time);
        }
        work.report.data["object"] = id;
    }

    static void add_planes(const Scene& scene, ObjectId id, std::vector<ObjectId>& planes) {
        if (scene.at(id).as<GroupPart>()) {
            for (const ObjectId member : children_of(scene, id)) {
                add_planes(scene, member, planes);
            }
        } else if (std::ranges::count(planes, id) == 0) {
            planes.push_back(canvas_for(scene, id).id);
        }
    }
};

}  // namespace

ObjectId add_canvas(Work& work, const Value& parameters) {
    from_value<AddCanvas>(parameters).run(work);
    return from_value<ObjectId>(work.report.data.at("object"));
}

std::vector<Operation> canvas_operations() {
    return {
        define<AddCanvas>({.name = "add_canvas",
                           .title = "Add canvas",
                           .help = "Adds a canvas to draw on: an unbounded plane, the shape of a mesh, or the surface "
                                   "of something that moves. Reports `object`."}),
        define<SetCanvas>({.name = "set_canvas",
                           .title = "Change canvas",
                           .help = "Sets how a canvas shows. What is left out stays as it is.",
                           .keys = true}),
        define<PullCanvas>({.name = "pull_canvas",
                            .title = "Pull out canvas",
                            .help = "Sweeps a stroke into a curved canvas, which has the frame of the stroke's canvas. "
                                    "Reports `object`."}),
        define<JoinCanvases>({.name = "join_canvases",
                              .title = "Join canvases",
                              .help = "Replaces planes by one polyhedral canvas with their strokes. Each sheet ends "
                                      "where it meets the others. Reports `object`."})};
}

}  // namespace toile
