#include <fmt/format.h>

#include "animation/operations.h"
#include "lookup.h"
#include "sketch/canvases.h"
#include "toile/core/text.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/camera_part.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

constexpr FieldInfo lens_parameter{.name = "field_of_view",
                                   .help = "From the bottom of the picture to its top",
                                   .quantity = Quantity::angle,
                                   .minimum = 0.001,
                                   .maximum = 3};
constexpr FieldInfo moment_parameter{.name = "time",
                                     .help = "The moment that is meant",
                                     .quantity = Quantity::time,
                                     .minimum = 0,
                                     .maximum = latest_key};

/// Where something stands and what it points at, in the world.
struct Standpoint {
    Camera view;

    static void fields(auto& self, auto&& field) {
        field(self.view.eye, place_parameter("eye", "Where it stands"));
        field(self.view.target, place_parameter("target", "The point that it faces"));
        field(self.view.up, {.name = "up", .help = "The direction that is up for it"});
    }

    [[nodiscard]] Transform within(const Affine& world_from_holder) const {
        view.validate();
        const Transform found = decomposed(world_from_holder.inverse() * view.world_from_view());
        return {found.translation, found.rotation.normalized()};
    }
    [[nodiscard]] float distance() const { return std::clamp(view.distance(), 0.01F, 1e5F); }
};

const Object& aimed_for(const Scene& scene, const Value& name_or_id) {
    const Object& object = object_for(scene, name_or_id);
    if (!object.as<AimedPart>()) {
        throw Error(fmt::format("'{}' is a {}, not a camera or a light", object.name, object.kind()));
    }
    return object;
}

std::string name_or(const std::string& name, std::string_view otherwise) {
    return std::string(trimmed(name).empty() ? otherwise : trimmed(name));
}

struct AddCamera {
    std::string name;
    Standpoint standpoint{{.eye = Vec3(0, 1.2F, 4.5F), .target = Vec3(0, 0.9F, 0)}};
    float field_of_view = CameraPart().field_of_view;
    bool orthographic = false;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "What it is called"});
        Standpoint::fields(self.standpoint, field);
        field(self.field_of_view, lens_parameter);
        field(self.orthographic, {.name = "orthographic", .help = "Whether lines of sight are parallel"});
    }

    void run(Work& work) const {
        const auto part = std::make_shared<CameraPart>();
        part->field_of_view = field_of_view;
        part->orthographic = orthographic;
        part->distance = standpoint.distance();
        part->films = filming_camera(work.scene, std::nullopt) == 0;
        work.report.data["object"] = work.scene.add(
            {.name = name_or(name, "Camera"), .transform = standpoint.within(Affine::Identity()), .part = part});
    }
};

struct AddLight {
    LightType type = LightType::sun;
    std::string name;
    Standpoint standpoint{{.eye = Vec3(-1.5F, 3, 2), .target = Vec3(0, 0.9F, 0)}};
    Vec3 colour = Vec3::Ones();
    std::optional<float> strength;

    static void fields(auto& self, auto&& field) {
        field(self.type, {.name = "type", .help = "A sun's rays are parallel; the others fade with the distance"});
        field(self.name, {.name = "name", .help = "Else that of its type"});
        Standpoint::fields(self.standpoint, field);
        field(self.colour, {.name = "colour", .help = "sRGB", .minimum = 0, .maximum = 1});
        field(self.strength, {.name = "strength",
                              .help = "Lux for a sun, and else candela. Left out, it gives its target 2,000 lux",
                              .minimum = 0,
                              .maximum = 1e9});
    }

    void run(Work& work) const {
        const auto part = std::make_shared<LightPart>();
        Light& light = part->light;
        light.type = type;
        light.colour = linear_from_srgb(colour).cwiseMin(1);
        const float away = type == LightType::sun ? 1 : standpoint.distance();
        light.strength = strength.value_or(std::clamp(std::round(light.strength * away * away), 1.0F, 1e9F));
        const char* own =
            std::array{"Sun", "Point light", "Spotlight", "Area light"}.at(static_cast<std::size_t>(type));
        work.report.data["object"] = work.scene.add(
            {.name = name_or(name, own), .transform = standpoint.within(Affine::Identity()), .part = part});
    }
};

struct PlaceCamera {
    Value object;
    Standpoint standpoint;
    std::optional<float> field_of_view;
    std::optional<double> time;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        Standpoint::fields(self.standpoint, field);
        field(self.field_of_view, lens_parameter);
        field(self.time, moment_parameter);
    }

    void run(Work& work) const {
        Object placed = aimed_for(work.scene, object);
        const Transform wanted = standpoint.within(Moment{work.scene, time}.world_from_holder(placed.id));
        placed.transform.translation = wanted.translation;
        placed.transform.rotation = wanted.rotation;
        if (const auto* camera = placed.as<CameraPart>()) {
            const auto part = std::make_shared<CameraPart>(*camera);
            part->field_of_view = field_of_view.value_or(part->field_of_view);
            // A small change of distance shows only in an orthographic picture, and is not worth keys in another.
            const float ratio = standpoint.distance() / part->distance;
            part->distance = part->orthographic || ratio < 0.2F || ratio > 5 ? standpoint.distance() : part->distance;
            placed.part = part;
        }
        work.scene.replace(std::move(placed));
    }
};

struct Aim {
    Value object;
    Value at;
    Parent place;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.at, {.name = "at", .help = "An object's name or id; left out, it points as it is turned again"});
        field(self.place.joint, {.name = "joint", .help = "A joint of that object; else a figure's first"});
    }

    void run(Work& work) const {
        const Object& aimed = aimed_for(work.scene, object);
        Parent aim = place;
        aim.object = at.is_null() || at == Value(0) ? 0 : object_for(work.scene, at).id;
        if (aim.object == aimed.id) {
            throw Error(fmt::format("'{}' cannot be aimed at itself", aimed.name));
        }
        if (!aim.joint.empty()) {
            const auto skeleton = aim.object == 0 ? nullptr : skeleton_of(work.scene.at(aim.object));
            if (!skeleton) {
                throw Error(fmt::format("the joint '{}' needs a figure to aim at", aim.joint));
            }
            std::ignore = skeleton->joint(aim.joint);
        }
        work.scene.replace_part(aimed.id, aimed.part->kind().with_field(*aimed.part, "aim", to_value(aim)));
    }
};

struct CutTo {
    Value camera;
    double time = 0;

    static void fields(auto& self, auto&& field) {
        field(self.camera, {.name = "camera", .help = "Its name or id", .required = true});
        field(self.time, moment_parameter);
    }

    void run(Work& work) const {
        const Scene before = work.scene;
        const ObjectId chosen = object_for(before, camera).id;
        std::ignore = camera_at(before, chosen, time);
        const bool at_start = time <= same_moment;
        for (const Object* each : before.all<CameraPart>()) {
            const bool films = each->id == chosen;
            const bool has_keys = animation_of(*each).keys.contains("films");
            if (at_start && each->as<CameraPart>()->films != films) {
                edit_part<CameraPart>(work.scene, each->id, [&](CameraPart& part) { part.films = films; });
            }
            const bool was_on = object_at(before, each->id, time).as<CameraPart>()->films;
            if ((films || was_on) && (has_keys || !at_start)) {
                edit_animation(work.scene, each->id, [&](Animation& animation) {
                    if (!has_keys) {
                        const bool began = filming_camera(before, 0.0) == each->id;
                        set_key(animation.keys, "films", 0, std::array{began ? 1.0 : 0.0}, Interpolation::step);
                    }
                    set_key(animation.keys, "films", time, std::array{films ? 1.0 : 0.0}, Interpolation::step);
                });
            }
        }
    }
};

}  // namespace

std::vector<Operation> camera_operations() {
    return {define<AddCamera>({.name = "add_camera",
                               .title = "Add camera",
                               .help = "Adds a camera, which films unless another does. Reports `object`."}),
            define<AddLight>({.name = "add_light",
                              .title = "Add light",
                              .help = "Adds a light. While a scene shows any, the studio's own is off. Reports "
                                      "`object`."}),
            define<PlaceCamera>({.name = "place_camera",
                                 .title = "Place camera",
                                 .help = "Puts a camera or a light at an eye, and turns it to a target.",
                                 .keys = true}),
            define<Aim>({.name = "aim",
                         .title = "Aim",
                         .help = "Keeps a camera or a light pointed at an object or a joint, or ends that."}),
            define<CutTo>({.name = "cut_to_camera",
                           .title = "Cut to camera",
                           .help = "Makes a camera the one that films from a time on, until the next cut."})};
}

}  // namespace toile
