#include <fmt/format.h>

#include <set>

#include "animation/operations.h"
#include "lookup.h"
#include "sketch/canvases.h"
#include "toile/core/euler.h"
#include "toile/core/text.h"
#include "toile/scene/animation.h"
#include "toile/scene/prop_part.h"

namespace toile {
namespace {

constexpr FieldInfo picture_parameter{.name = "picture", .help = "A PNG or JPEG file, which multiplies the colour"};

std::shared_ptr<const Texture> read_texture(const std::string& file) {
    constexpr std::size_t max_bytes = std::size_t{256} << 20U;
    Blob encoded = Blob::of(read_file(file, max_bytes));
    try {
        std::ignore = decode_image(encoded.view());
    } catch (const Error& error) {
        throw error.in(file);
    }
    return std::make_shared<const Texture>(valid_utf8(std::filesystem::path(file).stem().string()), std::move(encoded));
}

struct AddProp {
    PropShape shape = PropShape::box;
    std::string name;
    Value size;
    std::optional<Vec3> position;
    Vec3 angles = Vec3::Zero();
    std::optional<Vec3> colour;
    std::string picture;

    static void fields(auto& self, auto&& field) {
        field(self.shape, {.name = "shape", .help = "A cylinder stands along Y, and a plane faces up"});
        field(self.name, {.name = "name", .help = "Else that of its shape"});
        field(self.size, {.name = "size", .help = "From side to side: one length, or `[x, y, z]`; a plane's `[x, z]`"});
        field(self.position, place_parameter("position", "Of its middle; else it stands on the floor at the origin"));
        field(self.angles, {.name = "angles",
                            .help = "About X, Y and Z. It turns about Z first, and about Y last",
                            .quantity = Quantity::angle});
        field(self.colour, {.name = "colour", .help = "sRGB", .minimum = 0, .maximum = 1});
        field(self.picture, picture_parameter);
    }

    [[nodiscard]] Vec3 given_size() const {
        Vec3 read =
            std::array{Vec3(0.5F, 0.5F, 0.5F), Vec3(0.4F, 0.4F, 0.4F), Vec3(0.3F, 0.6F, 0.3F), Vec3(6, 1, 6)}.at(
                static_cast<std::size_t>(shape));
        if (size.is_null()) {
            return read;
        }
        Value::List sides = size.is<Value::List>() ? size.list() : Value::List(3, size);
        if (shape == PropShape::plane && (sides.size() == 2 || sides.size() == 3)) {
            sides = {sides.front(), 1, sides.back()};
        }
        field_detail::read_member(
            Value(sides), "size", read,
            {.quantity = Quantity::length, .minimum = PropPart::least_size, .maximum = PropPart::most_size});
        return read;
    }

    void run(Work& work) const {
        const auto part = std::make_shared<PropPart>();
        part->shape = shape;
        part->size = given_size();
        if (!picture.empty()) {
            part->material.texture = read_texture(picture);
            part->material.colour.setOnes();
        } else if (shape == PropShape::plane) {
            part->material.colour.setConstant(0.3F);
            part->material.roughness = 0.9F;
        }
        part->material.colour = colour ? linear_from_srgb(*colour).cwiseMin(1) : part->material.colour;

        const Quat rotation = from_euler_angles(angles);
        float lowest = 0;
        for (const Vec3& point : part->surface().mesh.positions.to_vector()) {
            lowest = std::min(lowest, (rotation * point).y());
        }
        const std::string_view own =
            std::array{"Box", "Sphere", "Cylinder", "Plane"}.at(static_cast<std::size_t>(shape));
        work.report.data["object"] = work.scene.add({.name = std::string(trimmed(name).empty() ? own : trimmed(name)),
                                                     .transform = {position.value_or(Vec3(0, 0 - lowest, 0)), rotation},
                                                     .part = part});
    }
};

struct SetPropPicture {
    Value object;
    std::string picture;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.picture, picture_parameter);
    }

    void run(Work& work) const {
        const Object& prop = object_for(work.scene, object);
        if (!prop.as<PropPart>()) {
            throw Error(fmt::format("'{}' is a {}, not a prop", prop.name, prop.kind()));
        }
        edit_part<PropPart>(work.scene, prop.id, [&](PropPart& part) {
            if (!part.material.texture && !picture.empty()) {
                part.material.colour.setOnes();
            }
            part.material.texture = picture.empty() ? nullptr : read_texture(picture);
        });
    }
};

/// "Box 2" is followed by "Box 3".
std::string next_free_name(const std::string& name, std::set<std::string>& taken) {
    const std::size_t last = name.find_last_not_of("0123456789");
    const bool numbered = last != std::string::npos && last > 0 && last + 1 < name.size() && name[last] == ' ';
    std::string free = name;
    for (int number = 2; !taken.insert(free).second; ++number) {
        free = fmt::format("{} {}", numbered ? name.substr(0, last) : name, number);
    }
    return free;
}

struct Duplicate {
    Value object;
    std::string name;
    Vec3 offset = Vec3::Zero();

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.name, {.name = "name", .help = "What the copy is called"});
        field(self.offset, place_parameter("offset", "From the original, in its parent's frame; its keys move too"));
    }

    void shift(Object& copy) const {
        copy.transform.translation += offset;
        Animation animation = animation_of(copy);
        if (const auto found = animation.keys.find("transform.translation"); found != animation.keys.end()) {
            PropertyKeys moved = *found->second;
            for (int axis = 0; axis < std::min<int>(static_cast<int>(moved.channels.size()), 3); ++axis) {
                std::ranges::for_each(moved.channels[axis].keys, [&](Key& key) { key.value += offset[axis]; });
            }
            found->second = std::make_shared<const PropertyKeys>(std::move(moved));
            copy.animation = std::make_shared<const Animation>(std::move(animation));
        }
    }

    void run(Work& work) const {
        const Scene& scene = work.scene;
        const Object& root = object_for(scene, object);
        if (const std::vector<ObjectId> needs = root.part->dependencies(); !needs.empty()) {
            throw Error(fmt::format("'{}' belongs to '{}': duplicate that", root.name, scene.at(needs.front()).name));
        }
        std::map<ObjectId, ObjectId> copies{{root.id, 0}};
        const auto is_copied = [&](ObjectId id) { return copies.contains(id); };
        std::set<std::string> taken;
        for (const Object* each : scene.in_order()) {
            taken.insert(each->name);
            if (is_copied(each->parent.object) || std::ranges::any_of(each->part->dependencies(), is_copied)) {
                copies[each->id];
            }
        }
        ObjectId next = scene.next_id();
        for (auto& entry : copies) {
            entry.second = next++;
        }
        const auto new_id = [&](ObjectId id) { return is_copied(id) ? copies.at(id) : id; };

        std::vector<Object> objects;
        objects.reserve(scene.objects().size() + copies.size());
        for (const auto& each : scene.objects()) {
            objects.push_back(*each);
        }
        for (const auto& [id, its_copy] : copies) {
            Object& copy = objects.emplace_back(with_parent_keys_renumbered(scene.at(id), new_id));
            const bool is_named = id == root.id && !trimmed(name).empty();
            copy.id = its_copy;
            copy.name = is_named ? std::string(trimmed(name)) : next_free_name(copy.name, taken);
            copy.parent.object = new_id(copy.parent.object);
            copy.part = copy.part->kind().renumbered(*copy.part, new_id);
            if (id == root.id) {
                shift(copy);
            }
        }
        work.report.data["object"] = copies.at(root.id);
        work.scene = Scene(scene.settings, std::move(objects), next);
    }
};

}  // namespace

std::vector<Operation> stage_operations() {
    return {define<AddProp>({.name = "add_prop",
                             .title = "Add prop",
                             .help = "Adds a box, a sphere, a cylinder or a plane. Reports `object`."}),
            define<SetPropPicture>({.name = "set_prop_picture",
                                    .title = "Set picture",
                                    .help = "Wraps a picture round a prop, or with none takes it off."}),
            define<Duplicate>({.name = "duplicate",
                               .title = "Duplicate",
                               .help = "Copies an object with its keys, its children and all that belongs to it. "
                                       "Reports `object`."})};
}

}  // namespace toile
