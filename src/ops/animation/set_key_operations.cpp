#include <fmt/format.h>

#include "animation/key_choice.h"
#include "animation/keying.h"
#include "animation/operations.h"
#include "animation/parenting.h"
#include "lookup.h"
#include "placing.h"
#include "toile/motion/stored_pose.h"
#include "toile/rig/transforms.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

/// A joint that carries the figure about, or that has been moved, has its place keyed as well as its turn.
void key_whole_joint(Scene& scene, ObjectId id, const Skeleton& skeleton, int index, double time) {
    const Object& object = scene.at(id);
    const std::string& name = skeleton.joints[index].name;
    const Keys& keys = animation_of(object).keys;
    const bool moves = skeleton.joints[index].parent < 0 || index == hips_of(skeleton) ||
                       keys.contains(joint_path(name, JointPart::translation)) || keys.contains("shifts." + name) ||
                       (object.as<RiggedPart>() && object.as<RiggedPart>()->shifts.contains(name));
    key_joint(scene, id, name, false, time);
    if (moves) {
        key_joint(scene, id, name, true, time);
    }
}

struct SetKey : KeyTime {
    Value object;
    Value path;
    std::string joint;
    Value value;
    std::optional<Interpolation> interpolation;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.path, {.name = "path",
                          .help = "A property, such as `transform.translation` or `joints.l_knee.rotation`, or a list "
                                  "of them. If left out: its transform, and a figure's whole pose"});
        field(self.joint, {.name = "joint", .help = "Or one joint, as it is posed"});
        KeyTime::fields(self, field);
        field(self.value, {.name = "value",
                           .help = "A number or a list of them, with or without units; null in a list keys nothing. A "
                                   "rotation is three angles or a quaternion. If left out: what it is at that time"});
        field(self.interpolation, {.name = "interpolation",
                                   .help = "How the curve runs to the next key; as from the key before if left out"});
    }

    void run(Work& work) const {
        Scene& scene = work.scene;
        const Object before = object_for(scene, object);
        const double at = required(scene);
        if (!path.is_null() && !joint.empty()) {
            throw Error("give a path or a joint, and not both");
        }
        if (!value.is_null() && path.is_null()) {
            throw Error("a value needs the path of its property");
        }
        if (!joint.empty()) {
            key_one_joint(scene, before, at);
        } else if (path.is_null()) {
            key_all(work, before, at);
        } else {
            key_properties(work, before.id, path.is<Value::List>() ? path.list() : Value::List{path}, at);
        }
        if (interpolation) {
            set_interpolation(scene, before, at);
        }
    }

    void key_one_joint(Scene& scene, const Object& figure, double at) const {
        const auto skeleton = skeleton_of(figure);
        if (!skeleton) {
            throw Error(fmt::format("'{}' has no joints", figure.name));
        }
        const int index = skeleton->joint(joint);
        if (const auto& drive = skeleton->joints[index].drive) {
            throw Error(fmt::format("{} follows {}: key that instead", joint, skeleton->joints[drive->source].name));
        }
        key_whole_joint(scene, figure.id, *skeleton, index, at);
    }

    void key_all(Work& work, const Object& keyed, double at) const {
        const auto skeleton = skeleton_of(keyed);
        const bool is_figure = skeleton && !skeleton->joints.empty();
        Value::List paths{"transform.translation", "transform.rotation"};
        if (!is_figure || animation_of(keyed).keys.contains("transform.scale")) {
            paths.emplace_back("transform.scale");
        }
        for (const Keyable& each : stored_keyables(object_at(work.scene, keyed.id, at))) {
            if (each.path.starts_with("morphs.")) {
                paths.emplace_back(each.path);
            }
        }
        key_properties(work, keyed.id, paths, at);
        for (int j = 0; is_figure && j < std::ssize(skeleton->joints); ++j) {
            if (!skeleton->joints[j].drive) {
                key_whole_joint(work.scene, keyed.id, *skeleton, j, at);
            }
        }
    }

    void key_properties(Work& work, ObjectId id, const Value::List& paths, double at) const {
        if (paths.empty()) {
            throw Error("the list of paths is empty");
        }
        const std::vector<Keyable> all = keyables(work.scene, id, at);
        Animation animation = animation_of(work.scene.at(id));
        for (const Value& each : paths) {
            const auto found = std::ranges::find(all, each.text(), &Keyable::path);
            const Keyable property = found == all.end() ? keyable(work.scene, id, each.text(), at) : *found;
            const bool stepped = property.numeric == Numeric::flag || property.numeric == Numeric::whole;
            set_key(animation.keys, property.path, at,
                    value.is_null() ? property.numbers : given_numbers(work, work.scene.at(id), property),
                    stepped ? Interpolation::step : Interpolation::cubic);
        }
        set_animation(work.scene, id, std::move(animation));
    }

    [[nodiscard]] Numbers given_numbers(Work& work, const Object& keyed, const Keyable& property) const {
        Numbers numbers;
        for (const Value& item : value.is<Value::List>() ? value.list() : Value::List{value}) {
            numbers.push_back(item.is_null() ? std::numeric_limits<double>::quiet_NaN() : number_for(property, item));
        }
        const bool turns = property.numeric == Numeric::rotation;
        if (turns ? numbers.size() != 3 && numbers.size() != 4 : numbers.size() != property.numbers.size()) {
            throw Error(fmt::format("'{}' has {} number{}, not {}", property.path, property.numbers.size(),
                                    property.numbers.size() == 1 ? "" : "s", numbers.size()));
        }
        if (std::ranges::all_of(numbers, [](double number) { return std::isnan(number); })) {
            throw Error("the value has no number to key");
        }
        if (turns && numbers.size() == 4 &&
            std::abs(std::hypot(std::hypot(numbers[0], numbers[1]), numbers[2], numbers[3]) - 1) > 0.01) {
            throw Error("a rotation is three angles, or a quaternion of length 1");
        }
        const auto own = joint_of_path(property.path);
        if (own && turns) {
            const auto skeleton = skeleton_of(keyed);
            return joint_turn(skeleton->joints[skeleton->joint(own->first)], numbers, property.numbers, work.report);
        }
        return numbers.size() == property.numbers.size()
                   ? numbers
                   : rotation_numbers(rotation_from(numbers, rotation_from(property.numbers)), property.numbers);
    }

    static Numbers joint_turn(const Joint& turned, const Numbers& numbers, const Numbers& now, Report& report) {
        Transform posed = turned.rest;
        set_joint_numbers(turned, posed, JointPart::rotation, now);
        set_joint_numbers(turned, posed, JointPart::rotation, numbers);
        const Numbers held = joint_numbers(turned, posed, JointPart::rotation, numbers);
        if (!std::ranges::equal(numbers, held, [](double a, double b) { return !(std::abs(a - b) > 0.01); })) {
            report.warnings.push_back(fmt::format("{} does not turn so far, and stops at its limit", turned.name));
        }
        return numbers.size() == now.size() ? numbers : joint_numbers(turned, posed, JointPart::rotation, now);
    }

    void set_interpolation(Scene& scene, const Object& before, double at) const {
        const Keys& old = animation_of(before).keys;
        edit_animation(scene, before.id, [&](Animation& animation) {
            for (auto& [name, property] : animation.keys) {
                if (old.contains(name) && old.at(name) == property) {
                    continue;
                }
                PropertyKeys changed = *property;
                for (Channel& channel : changed.channels) {
                    if (const auto k = channel.key_at(at)) {
                        channel.keys[*k].leaves = *interpolation;
                    }
                }
                property = std::make_shared<const PropertyKeys>(std::move(changed));
            }
        });
    }
};

struct KeyParent : KeyTime {
    Value object;
    Value parent;
    Parent place;
    bool keep_place = true;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.parent, {.name = "parent", .help = "The parent's name or id; if left out, it is let go"});
        field(self.place.joint, {.name = "joint", .help = "A joint of the parent to move with"});
        field(self.place.site, {.name = "site", .help = "Or one of its sites"});
        field(self.place.point, {.name = "point", .help = "Or a point of its skin"});
        KeyTime::fields(self, field);
        field(self.keep_place, {.name = "keep_place", .help = "Whether it stays where it is, or jumps to the parent"});
    }

    void run(Work& work) const {
        const Scene before = work.scene;
        const ObjectId id = object_for(before, object).id;
        const double at = required(before);
        Parent holder = place;
        holder.object = parent.is_null() || parent == Value(0) ? 0 : object_for(before, parent).id;
        key_parent(work.scene, id, holder, at, keep_place);

        const auto jump = [id](const Scene& scene, double when) {
            return (Moment{scene, when}.world_from_object(id).translation() -
                    Moment{scene, when - 2 * same_moment}.world_from_object(id).translation())
                .norm();
        };
        for (const ParentKey& later : animation_of(work.scene.at(id)).parents) {
            if (later.time > at + same_moment && jump(work.scene, later.time) > jump(before, later.time) + 0.002F) {
                work.report.warnings.push_back(
                    fmt::format("'{}' now jumps at frame {:.0f}, where it is attached: key that parent again",
                                before.at(id).name, later.time * before.settings.frame_rate));
            }
        }
    }
};

struct ListKeyables : KeyTime {
    Value object;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        KeyTime::fields(self, field);
    }

    void run(Work& work) const {
        const Object& listed = object_for(work.scene, object);
        const Keys& keys = animation_of(listed).keys;
        Value::List properties;
        for (const Keyable& each : keyables(work.scene, listed.id, given(work.scene))) {
            properties.emplace_back(
                Value::Record{{"path", each.path},
                              {"value", Value::List(each.numbers.begin(), each.numbers.end())},
                              {"keys", keys.contains(each.path) ? keys.at(each.path)->key_count() : 0}});
        }
        work.report.data["properties"] = std::move(properties);
    }
};

}  // namespace

void key_parent(Scene& scene, ObjectId id, const Parent& parent, double time, bool keep_place) {
    check_parent(scene, scene.at(id), parent);
    ParentKey key{.time = time, .parent = parent};
    Scene keyed = scene;
    // This refuses a cycle before anything is asked of the new parent.
    edit_animation(keyed, id, [&](Animation& animation) { animation.set_parent(key); });
    if (!keep_place) {
        const Transform own = object_at(scene, id, time).transform;
        key.offset = decomposed(Transform{own.translation, own.rotation}.matrix().inverse());
    } else if (parent.object != 0) {
        Scene unkeyed = scene;
        edit_animation(unkeyed, id, [&](Animation& animation) {
            std::erase_if(animation.parents,
                          [&](const ParentKey& old) { return std::abs(old.time - time) <= same_moment; });
        });
        const Moment moment{unkeyed, time};
        const Affine held = moment.world_from_parent(parent).inverse() * moment.world_from_holder(id);
        // Under a parent that is stretched unevenly, only the offset that is worked out each time is exact.
        if (const Transform offset = decomposed(held); offset.matrix().linear().isApprox(held.linear(), 1e-3F)) {
            key.offset = offset;
        }
    }
    edit_animation(scene, id, [&](Animation& animation) { animation.set_parent(key); });
}

std::vector<Operation> set_key_operations() {
    return {
        define<SetKey>(
            {.name = "set_key", .title = "Set key", .help = "Keys properties, a joint, or a whole object at a time."}),
        define<KeyParent>({.name = "key_parent",
                           .title = "Key parent",
                           .help = "From a time on, has an object move with another, or lets it go where it is."}),
        define<ListKeyables>({.name = "list_keyables",
                              .title = "List what takes keys",
                              .help = "Reports `properties: [{path, value, keys}]` of an object.",
                              .edits = false})};
}

}  // namespace toile
