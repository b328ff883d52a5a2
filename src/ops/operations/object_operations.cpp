#include <fmt/format.h>

#include "lookup.h"
#include "placing.h"
#include "registry.h"
#include "scans.h"
#include "sketch/counting.h"
#include "sketch/groups.h"
#include "toile/core/text.h"
#include "toile/motion/clip.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/motion_part.h"
#include "toile/scene/properties.h"
#include "toile/skin/crowd.h"

namespace toile {
namespace {

struct Rename {
    Value object;
    std::string name;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.name, {.name = "name", .help = "One that no other object has", .required = true});
    }

    void run(Work& work) const {
        set_property(work.scene, object_for(work.scene, object).id, "name", std::string(trimmed(name)));
    }
};

struct Delete {
    Value object;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The object's name or id, or a list of those", .required = true});
    }

    void run(Work& work) const {
        const Scene before = work.scene;
        for (const Value& each : object.is<Value::List>() ? object.list() : Value::List{object}) {
            // It may have gone with an earlier one.
            if (const ObjectId id = object_for(before, each).id; work.scene.find(id) != nullptr) {
                remove_with_members(work.scene, id);
            }
        }
    }
};

struct SetParent {
    Value object;
    Value parent;
    Parent place;
    bool keep_place = true;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.parent, {.name = "parent", .help = "The parent's name or id; none if left out"});
        field(self.place.joint, {.name = "joint", .help = "A joint of the parent to move with"});
        field(self.place.site, {.name = "site", .help = "Or one of its sites"});
        field(self.place.point, {.name = "point", .help = "Or a point of its skin"});
        field(self.keep_place, {.name = "keep_place", .help = "Whether it stays where it is, or jumps to the parent"});
        field(self.time, {.name = "time",
                          .help = "The moment at which it stays; without it, no clip plays",
                          .quantity = Quantity::time,
                          .minimum = 0});
    }

    void run(Work& work) const {
        Object child = object_for(work.scene, object);
        child.parent = place;
        child.parent.object = parent.is_null() || parent == Value(0) ? 0 : object_for(work.scene, parent).id;
        check_parent(work.scene, child, child.parent);
        if (const auto& keyed = animation_of(child).parents; !keyed.empty()) {
            work.report.warnings.push_back(fmt::format("'{}' has parent keys, which take over from frame {:.0f}",
                                                       child.name,
                                                       keyed.front().time * work.scene.settings.frame_rate));
        }
        if (keep_place) {
            reparent_in_place(work.scene, child.id, child.parent, time);
        } else {
            child.transform = {};
            work.scene.replace(std::move(child));
        }
    }
};

struct Address {
    Value object;
    std::string path;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The object's name or id; the scene if left out or 0"});
        field(self.path, {.name = "path",
                          .help = "Such as `visible`, `transform.translation`, `spec.sliders.muscle` or `frame_rate`",
                          .required = true});
    }

    [[nodiscard]] ObjectId id(const Scene& scene) const {
        return object.is_null() || object == Value(0) ? 0 : object_for(scene, object).id;
    }
};

struct GetProperty : Address {
    static bool holds_array(const Value& value) {
        if (value.is<Value::Record>()) {
            return std::ranges::any_of(value.record(), [](const auto& member) { return holds_array(member.second); });
        }
        return value.is<Blob>() || (value.is<Value::List>() && std::ranges::any_of(value.list(), holds_array));
    }

    void run(Work& work) const {
        Value value = property(work.scene, id(work.scene), path);
        if (holds_array(value)) {
            throw Error(fmt::format("'{}' holds binary arrays; ask for one of its fields", path));
        }
        work.report.data["value"] = std::move(value);
    }
};

struct SetProperty : Address {
    Value value;

    static void fields(auto& self, auto&& field) {
        Address::fields(self, field);
        field(self.value, {.name = "value", .help = "Null takes it back to its default"});
    }

    void run(Work& work) const { set_property(work.scene, id(work.scene), path, value); }
};

/// `perform` solves what is stale before any query, so this one has nothing left to do.
struct SolveStale {
    static void fields(auto& /*self*/, auto&& /*field*/) {}
    void run(Work& /*work*/) const {}
};

struct Info {
    static void fields(auto& /*self*/, auto&& /*field*/) {}

    static void count_strokes(const CanvasPart& canvas, const Progress& progress, Value& line) {
        const StripCount count = count_strips(canvas, progress);
        line["vertices"] = count.vertices;
        line["triangles"] = count.triangles;
        line["strokes"] = canvas.drawing.stroke_count();
        line["layers"] = canvas.drawing.layers.size();
        line["facets"] = canvas.mesh ? canvas.mesh->topology->triangle_count() : 0;
    }

    static Value describe(const Scene& scene, const Object& object) {
        Frame frame;
        if (object.as<ScanPart>()) {
            for (Surface& surface : person_of(object)) {
                frame.drawables.push_back({object.id, std::move(surface)});
            }
        } else if (object.as<GarmentPart>()) {
            if (std::optional<Drawable> mesh = garment_mesh(scene, object)) {
                frame.drawables.push_back(std::move(*mesh));
            }
        } else if (!object.as<CanvasPart>()) {
            object.part->evaluate({scene, object, std::nullopt, Affine::Identity()}, frame);
        }
        std::size_t vertices = 0;
        std::size_t triangles = 0;
        for (const Drawable& drawable : frame.drawables) {
            vertices += drawable.surface.mesh.positions.size();
            triangles += drawable.surface.mesh.topology->triangle_count();
        }
        Value line =
            Value::Record{{"id", object.id},
                          {"name", object.name},
                          {"kind", std::string(object.kind())},
                          {"visible", object.visible},
                          {"vertices", vertices},
                          {"triangles", triangles},
                          {"joints", frame.skeletons.empty() ? 0 : frame.skeletons[0].world_from_joint.size()}};
        for (const PlacedCrowd& placed : frame.crowds) {
            const Crowd& crowd = *placed.crowd;
            for (const Surface& surface : crowd.figure.surfaces) {
                line["vertices"] = vertices += crowd.size() * surface.mesh.positions.size();
                line["triangles"] = triangles += crowd.size() * surface.mesh.topology->triangle_count();
            }
            line["joints"] = crowd.joints.size();
            line["members"] = crowd.size();
        }
        if (const auto* motion = object.as<MotionPart>()) {
            const auto clip = motion->source ? motion->source : motion->fitted(scene);
            line["joints"] = clip->skeleton->joints.size();
            line["duration"] = clip->duration();
            line["plays"] = motion->body == 0 ? motion->plays : playing_motion(scene, motion->body) == &object;
        }
        return line;
    }

    void run(Work& work) const {
        Value::List objects;
        for (const auto& object : work.scene.objects()) {
            objects.push_back(describe(work.scene, *object));
            if (const auto* canvas = object->as<CanvasPart>()) {
                count_strokes(*canvas, work.context.progress, objects.back());
            }
        }
        work.report.data = Value::Record{{"objects", std::move(objects)},
                                         {"duration", duration(work.scene)},
                                         {"frame_rate", work.scene.settings.frame_rate}};
    }
};

}  // namespace

std::vector<Operation> object_operations() {
    return {define<Rename>({.name = "rename", .title = "Rename", .help = "Gives an object another name."}),
            define<Delete>({.name = "delete",
                            .title = "Delete",
                            .help = "Removes an object with its clips, tapes, garments and what is drawn on it, or a "
                                    "group with its members. Other children stay where they are."}),
            define<SetParent>({.name = "set_parent",
                               .title = "Set parent",
                               .help = "Makes an object move with another. A cycle is refused."}),
            define<SetProperty>(
                {.name = "set_property", .title = "Set property", .help = "Sets any one property.", .keys = true}),
            define<GetProperty>({.name = "get_property",
                                 .title = "Get property",
                                 .help = "Reads any one property. Reports `value`.",
                                 .edits = false}),
            define<SolveStale>({.name = "solve",
                                .title = "Solve",
                                .help = "Solves again whatever an edit left stale. Scripts need not call it.",
                                .edits = false,
                                .slow = true}),
            define<Info>({.name = "info",
                          .title = "Describe scene",
                          .help = "Reports `objects: [{id, name, kind, vertices, triangles, joints}]`, `duration` and "
                                  "`frame_rate`. A canvas also has `strokes`, `layers` and `facets`; its vertices and "
                                  "triangles are those of its strokes.",
                          .edits = false})};
}

}  // namespace toile
