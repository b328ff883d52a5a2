#include "animation/keying.h"

#include <set>

#include "lookup.h"
#include "toile/core/fields.h"
#include "toile/scene/animation.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

struct KeyedAt {
    double time = 0;
    bool all = false;

    static void fields(auto& self, auto&& field) {
        field(self.time,
              {.name = "time", .quantity = Quantity::time, .minimum = 0, .maximum = latest_key, .required = true});
        field(self.all, {.name = "all"});
    }
};

/// A joint's rotation or translation, and the two properties that can key it.
struct JointProperty {
    std::string joint;
    bool translation = false;

    [[nodiscard]] JointPart part() const { return translation ? JointPart::translation : JointPart::rotation; }
    [[nodiscard]] std::string own() const { return joint_path(joint, part()); }
    [[nodiscard]] std::string added() const { return (translation ? "shifts." : "pose.") + joint; }

    static std::optional<JointProperty> of_added(const std::string& path) {
        const bool shifts = path.starts_with("shifts.");
        return shifts || path.starts_with("pose.")
                   ? std::optional(JointProperty{path.substr(path.find('.') + 1), shifts})
                   : std::nullopt;
    }
};

bool keys_own(const Scene& scene, const Object& figure, const JointProperty& property) {
    const Keys& keys = animation_of(figure).keys;
    return !keys.contains(property.added()) && (keys.contains(property.own()) || !plays_clip(scene, figure.id));
}

Numbers keyed_near(const Keys& keys, const std::string& path, double time) {
    return keys.contains(path) ? keys.at(path)->at(time) : Numbers();
}

void take_entry(auto& to, const auto& from, const std::string& name) {
    if (const auto found = from.find(name); found != from.end()) {
        to[name] = found->second;
    } else {
        to.erase(name);
    }
}

/// The edits of one object, on their way into its keys.
class Keyer {
public:
    Keyer(const Scene& before, const Object& met, const Object& edited, const KeyedAt& at)
        : before_(before), original_(before.at(met.id)), met_(met), edited_(edited), at_(at) {}

    Object keyed() {
        for (const auto& entry : animated_values(before_, original_, at_.time)) {
            restored_.insert(entry.first);
        }
        std::map<std::string, std::pair<std::optional<Keyable>, std::optional<Keyable>>> pairs;
        for (const Keyable& each : stored_keyables(met_)) {
            pairs[each.path].first = each;
        }
        for (const Keyable& each : stored_keyables(edited_)) {
            pairs[each.path].second = each;
        }
        for (const auto& [path, pair] : pairs) {
            const auto& [from, to] = pair;
            // A figure leaves out the turns, shifts and morphs that are 0.
            if ((from && to) || JointProperty::of_added(path) || path.starts_with("morphs.")) {
                const Keyable& either = to ? *to : *from;
                const Numbers none(either.numbers.size());
                note(either, from ? from->numbers : none, to ? to->numbers : none);
            }
        }
        return with_stored_values();
    }

private:
    void note(const Keyable& property, const Numbers& from, const Numbers& to) {
        const std::string& path = property.path;
        const auto joint = JointProperty::of_added(path);
        const Keys& keys = animation_.keys;
        if (std::ranges::equal(from, to, [](double a, double b) { return std::abs(a - b) < 1e-6; }) ||
            !(at_.all || restored_.contains(path) || (joint && keys.contains(joint->own())))) {
            return;
        }
        restored_.insert(path);
        if (joint && keys_own(before_, original_, *joint)) {
            key_own(*joint);
        } else if (property.numeric == Numeric::rotation) {
            key(path, from,
                rotation_numbers(rotation_from(to), keys.contains(path) ? keyed_near(keys, path, at_.time) : from));
        } else {
            key(path, from, to, property.numeric == Numeric::real ? Interpolation::cubic : Interpolation::step);
        }
    }

    void key_own(const JointProperty& property) {
        const auto skeleton = figure_of(original_).skeleton;
        const auto index = skeleton->find_joint(property.joint);
        if (!index) {
            return;
        }
        if (played_.empty()) {
            played_ = seen_before_ = seen_ = played_pose(before_, original_, at_.time);
            add_posing(met_, seen_before_);
            add_posing(edited_, seen_);
        }
        const std::string path = property.own();
        Transform wanted = seen_[*index];
        if (animation_.keys.contains(path)) {
            // A turn that is stored is added to every key.
            wanted.rotation = played_[*index].rotation * seen_before_[*index].rotation.conjugate() * wanted.rotation;
            wanted.translation += played_[*index].translation - seen_before_[*index].translation;
        } else {
            taken_in_.push_back(property);
        }
        const Joint& joint = skeleton->joints[*index];
        const Numbers from =
            joint_numbers(joint, seen_before_[*index], property.part(), keyed_near(animation_.keys, path, at_.time));
        key(path, from, joint_numbers(joint, wanted, property.part(), from));
    }

    void key(const std::string& path, const Numbers& from, const Numbers& to,
             Interpolation leaves = Interpolation::cubic) {
        if (!animation_.keys.contains(path) && at_.time > same_moment) {
            if (!earlier_) {
                const std::vector<double> times = key_times(animation_of(original_).keys);
                const auto later = std::ranges::lower_bound(times, at_.time - same_moment);
                earlier_ = later == times.begin() ? 0 : *std::prev(later);
            }
            // What is added to a clip would otherwise creep into all of it.
            const double rate = before_.settings.frame_rate;
            const double soonest = JointProperty::of_added(path) ? at_.time - std::ceil(rate / 2) / rate : 0;
            set_key(animation_.keys, path, std::max(*earlier_, soonest), from, leaves);
        }
        set_key(animation_.keys, path, at_.time, to, leaves);
    }

    /// What keys move has the value that was stored before, and so stands as it did while no time is asked for.
    [[nodiscard]] Object with_stored_values() const {
        PropertyValues stored;
        for (Keyable& each : stored_keyables(original_)) {
            if (restored_.contains(each.path) && each.numeric != Numeric::rotation) {
                stored[each.path] = std::move(each.numbers);
            }
        }
        Object object = with_values(edited_, stored);
        if (restored_.contains("transform.rotation")) {
            object.transform.rotation = original_.transform.rotation;
        }
        if (edited_.part == met_.part) {
            object.part = original_.part;
        } else if (const auto* rigged = object.as<RiggedPart>()) {
            object.part = with_stored_posing(*rigged);
        }
        if (animation_.keys != animation_of(edited_).keys) {
            object.animation = std::make_shared<const Animation>(animation_);
        }
        return object;
    }

    [[nodiscard]] std::shared_ptr<const Part> with_stored_posing(const RiggedPart& rigged) const {
        const auto part = rigged.copy();
        const RiggedPart& old = *original_.as<RiggedPart>();
        for (const std::string& path : restored_) {
            if (const auto joint = JointProperty::of_added(path)) {
                joint->translation ? take_entry(part->shifts, old.shifts, joint->joint)
                                   : take_entry(part->pose, old.pose, joint->joint);
            } else if (path.starts_with("morphs.")) {
                take_entry(part->morphs, old.morphs, path.substr(path.find('.') + 1));
            }
        }
        for (const JointProperty& property : taken_in_) {
            property.translation ? part->shifts.erase(property.joint) : part->pose.erase(property.joint);
        }
        return part;
    }

    const Scene& before_;
    const Object& original_;
    const Object& met_;  ///< as the operation met it
    const Object& edited_;
    KeyedAt at_;
    Animation animation_ = animation_of(edited_);
    std::set<std::string> restored_;
    std::vector<JointProperty> taken_in_;
    std::optional<double> earlier_;
    Pose played_;
    Pose seen_before_;
    Pose seen_;
};

}  // namespace

bool plays_clip(const Scene& scene, ObjectId figure) {
    return std::ranges::any_of(scene.objects(), [&](const auto& object) {
        return object->part->moves() == figure && object->part->stage() == Stage::played;
    });
}

void run_keyed(const Operation& operation, const Value& parameters, Work& work) {
    KeyedAt at;
    field_detail::read_member(parameters.at("keyed"), "keyed", at, {});
    Value::Record others = parameters.record();
    std::erase_if(others, [](const auto& member) { return member.first == "keyed"; });

    const Scene before = work.scene;
    Scene::Objects shown;
    for (const auto& object : before.objects()) {
        if (const PropertyValues values = animated_values(before, *object, at.time); !values.empty()) {
            shown.push_back(std::make_shared<const Object>(with_values(*object, values)));
        }
    }
    work.scene.replace_all(shown);
    const Scene met = work.scene;
    operation.run(others, work);

    Scene::Objects keyed;
    for (const auto& original : before.objects()) {
        const Object* edited = work.scene.find(original->id);
        if (edited == met.find(original->id)) {
            keyed.push_back(original);
        } else if (edited != nullptr) {
            keyed.push_back(std::make_shared<const Object>(Keyer(before, met.at(original->id), *edited, at).keyed()));
        }
    }
    work.scene.replace_all(keyed);
}

void set_posing(Scene& scene, ObjectId figure, std::optional<double> time, const Pose& wanted) {
    const Object& object = scene.at(figure);
    const auto skeleton = figure_of(object).skeleton;
    const Pose played = played_pose(scene, object, time);
    const Pose now = Moment{scene, time, Stage::posed}.pose(object);
    edit_part<RiggedPart>(scene, figure, [&](RiggedPart& part) {
        for (std::size_t j = 0; j < wanted.size(); ++j) {
            const Joint& joint = skeleton->joints[j];
            if (!joint.drive && wanted[j].rotation.angularDistance(now[j].rotation) > 1e-5F) {
                part.pose[joint.name] = (wanted[j].rotation * played[j].rotation.conjugate()).normalized();
            }
            if (!joint.drive && !(wanted[j].translation - now[j].translation).isZero(1e-6F)) {
                part.shifts[joint.name] = wanted[j].translation - played[j].translation;
            }
        }
    });
}

void key_joint(Scene& scene, ObjectId figure, const std::string& joint, bool translation, double time) {
    const Object object = scene.at(figure);
    const JointProperty property{joint, translation};
    const bool rigged = object.as<RiggedPart>() != nullptr;
    const bool own = !rigged || keys_own(scene, object, property);
    const std::string path = own ? property.own() : property.added();
    const auto skeleton = skeleton_of(object);
    const int index = skeleton->joint(joint);
    const bool takes_in = rigged && own && !animation_of(object).keys.contains(path);
    Numbers numbers;
    if (own) {
        const Pose pose = Moment{scene, time, takes_in ? Stage::posed : Stage::played}.pose(object);
        numbers = joint_numbers(skeleton->joints[index], pose[index], property.part(),
                                keyed_near(animation_of(object).keys, path, time));
    } else {
        numbers = keyable(scene, figure, path, time).numbers;
    }
    edit_animation(scene, figure, [&](Animation& animation) { set_key(animation.keys, path, time, numbers); });
    if (takes_in && (translation ? object.as<RiggedPart>()->shifts.contains(joint)
                                 : object.as<RiggedPart>()->pose.contains(joint))) {
        edit_part<RiggedPart>(
            scene, figure, [&](RiggedPart& part) { translation ? part.shifts.erase(joint) : part.pose.erase(joint); });
    }
}

}  // namespace toile
