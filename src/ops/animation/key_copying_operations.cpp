#include <fmt/format.h>

#include "animation/key_choice.h"
#include "animation/mirrored_keys.h"
#include "animation/operations.h"
#include "hexadecimal.h"
#include "lookup.h"
#include "placing.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

/// Keys of one object, apart from any scene.
struct Copied {
    std::string object;
    Keys keys;
    std::vector<ParentKey> parents;
    std::vector<std::string> parent_names;  ///< for each of those; empty for the world
};

struct CopiedText {
    std::string object;
    std::map<std::string, std::vector<std::string>> curves;  ///< each channel's keys, in hexadecimal
    std::vector<ParentKey> parents;
    std::vector<std::string> parent_names;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .required = true});
        field(self.curves, {.name = "curves"});
        field(self.parents, {.name = "parents"});
        field(self.parent_names, {.name = "parent_names"});
    }
};

std::vector<Copied> copy_of(const Scene& scene, const std::vector<ChosenKeys>& chosen) {
    std::vector<Copied> copied;
    std::shared_ptr<PropertyKeys> property;
    for (const ChosenKeys& each : chosen) {
        const Object& object = scene.at(each.object);
        if (copied.empty() || copied.back().object != object.name) {
            copied.push_back({object.name});
        }
        Copied& into = copied.back();
        if (each.of_parent()) {
            for (const std::size_t k : each.keys) {
                const ObjectId parent = into.parents.emplace_back(animation_of(object).parents[k]).parent.object;
                into.parent_names.push_back(parent == 0 ? "" : scene.at(parent).name);
            }
            continue;
        }
        const std::vector<Channel>& channels = animation_of(object).keys.at(each.path)->channels;
        if (!into.keys.contains(each.path)) {
            into.keys[each.path] = property = std::make_shared<PropertyKeys>();
            property->channels.resize(channels.size());
        }
        for (const std::size_t k : each.keys) {
            property->channels[each.channel].keys.push_back(channels[each.channel].keys[k]);
        }
    }
    return copied;
}

Value written(const std::vector<Copied>& copied) {
    Value::List list;
    for (const Copied& each : copied) {
        CopiedText text{.object = each.object, .parents = each.parents, .parent_names = each.parent_names};
        for (const auto& [path, property] : each.keys) {
            for (const Channel& channel : property->channels) {
                text.curves[path].push_back(hex_of(std::as_bytes(std::span(channel.keys))));
            }
        }
        list.push_back(to_value(text));
    }
    return list;
}

std::vector<Copied> read(const Value& value) {
    std::vector<Copied> copied;
    for (const CopiedText& text : from_value<std::vector<CopiedText>>(value)) {
        copied.push_back({.object = text.object, .parents = text.parents, .parent_names = text.parent_names});
        copied.back().parent_names.resize(text.parents.size());
        for (const auto& [path, channels] : text.curves) {
            PropertyKeys property;
            for (const std::string& channel : channels) {
                field_detail::append_bytes(bytes_of(channel), property.channels.emplace_back().keys);
            }
            property.validate();
            copied.back().keys[path] = std::make_shared<const PropertyKeys>(std::move(property));
        }
    }
    return copied;
}

struct CopyKeys : KeyChoice {
    void run(Work& work) const { work.report.data["copied"] = written(copy_of(work.scene, chosen(work.scene))); }
};

/// Lays copied keys into one object's.
class Paster {
public:
    Paster(const Scene& scene, const Object& target, double later, Value::List& pasted)
        : scene_(scene), target_(target), later_(later), pasted_(pasted), keyables_(keyables(scene, target.id, {})) {}

    Animation animation;

    /// Returns whether the object has that property.
    bool paste(const std::string& path, PropertyKeys fresh) {
        const bool added = !joint_of_path(path) && !joint_keyed_by(path).empty();
        const std::string listed = added ? joint_path(joint_keyed_by(path), JointPart::rotation) : path;
        const auto property = std::ranges::find(keyables_, listed, &Keyable::path);
        if (property == keyables_.end() || (added && target_.as<RiggedPart>() == nullptr)) {
            return false;
        }
        const bool turns = property->numeric == Numeric::rotation && !path.starts_with("shifts.");
        const std::size_t count = fresh.channels.size();
        if (turns ? count < 3 : count != property->numbers.size()) {
            return false;
        }
        PropertyKeys kept =
            animation.keys.contains(path) ? *animation.keys.at(path) : PropertyKeys{std::vector<Channel>(count)};
        if (kept.channels.size() != count) {
            if (!turns || kept.channels.size() < 3) {
                return false;
            }
            const auto skeleton = skeleton_of(target_);
            const auto own = joint_of_path(path);
            fresh = in_other_terms(fresh, own ? &skeleton->joints[skeleton->joint(own->first)] : nullptr);
        }
        for (std::size_t n = 0; n < kept.channels.size(); ++n) {
            std::vector<Key>& keys = fresh.channels[n].keys;
            if (keys.empty()) {
                continue;
            }
            std::ranges::for_each(keys, [this](Key& key) { key.time += later_; });
            Channel& channel = kept.channels[n];
            channel.erase(keys.front().time, keys.back().time);
            channel.keys.insert(std::ranges::lower_bound(channel.keys, keys.front().time, {}, &Key::time), keys.begin(),
                                keys.end());
            channel.settle();
            note(path, n, keys.front().time, keys.back().time);
        }
        kept.validate();
        if (kept.key_count() > 0) {
            animation.keys[path] = std::make_shared<const PropertyKeys>(std::move(kept));
        }
        return true;
    }

    void paste(ParentKey key, const std::string& parent_name) {
        key.time = std::abs(key.time + later_) < same_moment ? 0 : key.time + later_;
        key.parent.object = parent_name.empty() ? 0 : object_for(scene_, parent_name).id;
        check_parent(scene_, target_, key.parent);
        animation.set_parent(key);
        note(std::string(parent_path), 0, key.time, key.time);
    }

private:
    void note(const std::string& path, std::size_t channel, double from, double to) {
        pasted_.emplace_back(
            Value::Record{{"object", target_.id}, {"path", path}, {"channel", channel}, {"from", from}, {"to", to}});
    }

    const Scene& scene_;
    const Object& target_;
    double later_;
    Value::List& pasted_;
    std::vector<Keyable> keyables_;
};

struct PasteKeys : KeyChoice {
    Value copied;
    Value onto;
    std::optional<double> at;
    bool mirror = false;

    static void fields(auto& self, auto&& field) {
        field(self.copied, {.name = "copied", .help = "What `copy_keys` reported; if left out, the keys chosen here"});
        KeyChoice::fields(self, field);
        field(self.onto,
              {.name = "onto", .help = "The object that gets them; if left out, the one that they came from"});
        field(self.at, {.name = "at",
                        .help = "When the first of them comes; if left out, when it did",
                        .quantity = Quantity::time,
                        .minimum = -latest_key,
                        .maximum = latest_key});
        field(self.mirror, {.name = "mirror", .help = "Whether left and right change places"});
    }

    [[nodiscard]] double delay(const std::vector<Copied>& source) const {
        double first = latest_key;
        for (const Copied& each : source) {
            first = std::min(first, key_range(each.keys).value_or(std::pair(first, first)).first);
            first = each.parents.empty() ? first : std::min(first, each.parents.front().time);
        }
        return at.value_or(first) - first;
    }

    void run(Work& work) const {
        const Scene before = work.scene;
        const std::vector<Copied> source = copied.is_null() ? copy_of(before, chosen(before)) : read(copied);
        if (!onto.is_null() && source.size() > 1) {
            throw Error(fmt::format("the keys of {} objects cannot go onto one", source.size()));
        }
        Value::List pasted;
        for (const Copied& each : source) {
            const Object& target = object_for(before, onto.is_null() ? Value(each.object) : onto);
            Paster paster(before, target, delay(source), pasted);
            paster.animation = animation_of(target);
            std::vector<std::string> lacking;
            for (const auto& [name, curves] :
                 mirror ? mirrored_keys(each.keys, skeleton_of(target).get()) : each.keys) {
                work.context.progress.check();
                if (!paster.paste(name, *curves)) {
                    lacking.push_back(name);
                }
            }
            for (std::size_t k = 0; k < each.parents.size(); ++k) {
                paster.paste(each.parents[k], each.parent_names[k]);
            }
            set_animation(work.scene, target.id, std::move(paster.animation));
            if (!lacking.empty()) {
                work.report.warnings.push_back(fmt::format(
                    "'{}' has no '{}'{}", target.name, lacking.front(),
                    lacking.size() == 1 ? "" : fmt::format(", nor {} more of those properties", lacking.size() - 1)));
            }
        }
        if (pasted.empty()) {
            throw Error(work.report.warnings.empty() ? "there are no keys to paste" : work.report.warnings.front());
        }
        work.report.data["keys"] = std::move(pasted);
    }
};

}  // namespace

std::vector<Operation> key_copying_operations() {
    return {
        define<CopyKeys>(
            {.name = "copy_keys", .title = "Copy keys", .help = "Reports `copied`, for `paste_keys`.", .edits = false}),
        define<PasteKeys>({.name = "paste_keys",
                           .title = "Paste keys",
                           .help = "Lays keys down at another time, on another object or mirrored, in place of "
                                   "those between their ends. Reports them as `keys`."})};
}

}  // namespace toile
