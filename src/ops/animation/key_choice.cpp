#include "animation/key_choice.h"

#include <fmt/format.h>

#include <numeric>

#include "lookup.h"
#include "toile/core/fields.h"
#include "toile/core/text.h"
#include "toile/scene/moment.h"

namespace toile {
namespace {

using Ranges = std::vector<std::pair<double, double>>;
using Found = std::map<std::tuple<ObjectId, std::string, std::size_t>, ChosenKeys>;

Ranges ranges_of(const KeyFilter& filter, const Scene& scene) {
    const std::optional<double> time = filter.given(scene);
    if (int(time.has_value()) + int(filter.from || filter.to) + int(!filter.times.is_null()) > 1) {
        throw Error("give a time, a range or a list of times, and not several of those");
    }
    Ranges ranges;
    if (filter.times.is_null()) {
        ranges.emplace_back(time.value_or(filter.from.value_or(-latest_key)),
                            time.value_or(filter.to.value_or(latest_key)));
    }
    const auto seconds = [](const Value& given) {
        return field_detail::read_number(given, {.quantity = Quantity::time});
    };
    for (const Value& item : filter.times.is_null() ? std::span<const Value>() : filter.times.list()) {
        const bool is_range = item.is<Value::List>();
        if (is_range && item.list().size() != 2) {
            throw Error("a range of times is [from, to]");
        }
        ranges.emplace_back(seconds(is_range ? item.list()[0] : item), seconds(is_range ? item.list()[1] : item));
    }
    if (std::ranges::any_of(ranges, [](const auto& range) { return range.second < range.first; })) {
        throw Error("a range of times ends before it starts");
    }
    std::ranges::sort(ranges);
    return ranges;
}

std::optional<std::size_t> channel_of(const Value& channel) {
    if (channel.is<std::string>()) {
        return field_detail::read_choice(channel, std::array{"x", "y", "z", "w"});
    }
    return channel.is_null() ? std::nullopt
                             : std::optional<std::size_t>(field_detail::read_whole_number(channel, {}, 0, 3));
}

bool is_within(std::string_view path, std::string_view start) {
    return path.starts_with(start) && (path.size() == start.size() || path[start.size()] == '.');
}

std::vector<std::size_t> keys_within(const Channel& channel, const Ranges& ranges) {
    std::vector<std::size_t> indices;
    const std::vector<Key>& keys = channel.keys;
    auto first = keys.begin();
    for (const auto& [from, to] : ranges) {
        first = std::ranges::lower_bound(first, keys.end(), from - same_moment, {}, &Key::time);
        const auto end = std::ranges::upper_bound(first, keys.end(), to + same_moment, {}, &Key::time);
        indices.resize(indices.size() + (end - first));
        std::iota(indices.end() - (end - first), indices.end(), first - keys.begin());
        first = end;
    }
    return indices;
}

/// Looks through the scene, and keeps each object's curves at hand for the next filter.
class Search {
public:
    explicit Search(const Scene& scene) : scene_(scene) {}

    void add(const KeyFilter& filter, std::size_t index) {
        const Ranges ranges = ranges_of(filter, scene_);
        const auto channel = channel_of(filter.channel);
        for (const Object* object : objects_of(filter)) {
            for (const auto* entry : properties_of(*object, filter)) {
                const std::vector<Channel>& channels = entry->second->channels;
                for (std::size_t n = 0; n < channels.size(); ++n) {
                    if (channel.value_or(n) == n) {
                        note({object->id, entry->first, n, keys_within(channels[n], ranges), index});
                    }
                }
            }
        }
    }

    std::vector<ChosenKeys> take() {
        std::vector<ChosenKeys> list;
        list.reserve(found_.size());
        for (auto& entry : found_) {
            list.push_back(std::move(entry.second));
        }
        return list;
    }

    [[noreturn]] void explain_nothing(const KeyFilter& filter) {
        const std::string whose =
            filter.object.is_null() ? "the scene" : fmt::format("'{}'", object_for(scene_, filter.object).name);
        std::vector<std::string> paths;
        bool has_property = false;
        for (const Object* object : objects_of(filter)) {
            has_property = has_property || !properties_of(*object, filter).empty();
            for (const auto& entry : curves_.at(object->id)) {
                paths.push_back(entry.first);
            }
        }
        if (paths.empty() || has_property) {
            throw Error(fmt::format("{} has no keys{}", whose, has_property ? " there" : ""));
        }
        if (filter.path.is<std::string>() && filter.joint.empty()) {
            throw Error(fmt::format("{} has no keys on '{}'; did you mean '{}'?", whose, filter.path.text(),
                                    nearest_name(filter.path.text(), paths)));
        }
        throw Error(fmt::format("{} has no keys on {}", whose, filter.joint.empty() ? "those" : filter.joint));
    }

private:
    [[nodiscard]] std::vector<const Object*> objects_of(const KeyFilter& filter) const {
        return filter.object.is_null() ? scene_.all<Part>() : std::vector{&object_for(scene_, filter.object)};
    }

    std::vector<const Keys::value_type*> properties_of(const Object& object, const KeyFilter& filter) {
        if (!curves_.contains(object.id)) {
            curves_[object.id] = keys_with_parents(animation_of(object));
        }
        const Keys& keys = curves_.at(object.id);
        std::vector<const Keys::value_type*> properties;
        for (const Value& path : filter.path.is<Value::List>() ? filter.path.list() : Value::List{filter.path}) {
            const std::string start = path.is_null() ? "" : path.text();
            for (auto entry = keys.lower_bound(start); entry != keys.end() && entry->first.starts_with(start);
                 ++entry) {
                if ((start.empty() || is_within(entry->first, start)) &&
                    (filter.joint.empty() || joint_keyed_by(entry->first) == filter.joint)) {
                    properties.push_back(&*entry);
                }
            }
        }
        return properties;
    }

    void note(ChosenKeys chosen) {
        if (chosen.keys.empty()) {
            return;
        }
        ChosenKeys& kept = found_[{chosen.object, chosen.path, chosen.channel}];
        if (!kept.keys.empty()) {
            std::vector<std::size_t> both;
            std::ranges::set_union(kept.keys, chosen.keys, std::back_inserter(both));
            chosen.keys = std::move(both);
        }
        kept = std::move(chosen);
    }

    const Scene& scene_;
    std::map<ObjectId, Keys> curves_;
    Found found_;
};

void store(Animation& animation, const std::string& path, PropertyKeys changed) {
    if (path == parent_path) {
        std::vector<ParentKey> parents;
        for (const Key& key : changed.channels.front().keys) {
            parents.push_back(animation.parents.at(static_cast<std::size_t>(key.value)));
            parents.back().time = std::abs(key.time) < same_moment ? 0 : key.time;
        }
        animation.parents = std::move(parents);
    } else if (changed.key_count() == 0) {
        animation.keys.erase(path);
    } else {
        changed.validate();
        animation.keys[path] = std::make_shared<const PropertyKeys>(std::move(changed));
    }
}

}  // namespace

Keys keys_with_parents(const Animation& animation) {
    Keys keys = animation.keys;
    if (!animation.parents.empty()) {
        Channel channel;
        for (const ParentKey& key : animation.parents) {
            channel.keys.push_back(
                {.time = key.time, .value = static_cast<double>(channel.keys.size()), .leaves = Interpolation::step});
        }
        keys[std::string(parent_path)] = std::make_shared<const PropertyKeys>(PropertyKeys{{std::move(channel)}});
    }
    return keys;
}

std::string_view joint_keyed_by(std::string_view path) {
    if (const auto own = joint_of_path(path)) {
        return own->first;
    }
    return path.starts_with("pose.") || path.starts_with("shifts.") ? path.substr(path.find('.') + 1) : "";
}

Keyable kind_of_property(const Object& object, const std::string& path) {
    if (!joint_keyed_by(path).empty()) {
        const auto own = joint_of_path(path);
        if (own ? own->second == JointPart::rotation : path.starts_with("pose.")) {
            return {path, {.name = "rotation", .quantity = Quantity::angle}, Numeric::rotation};
        }
        return own && own->second == JointPart::scale
                   ? Keyable{path, {.name = "scale"}}
                   : Keyable{path, {.name = "translation", .quantity = Quantity::length}};
    }
    std::vector<Keyable> stored = path.starts_with("morphs.") ? std::vector<Keyable>() : stored_keyables(object);
    const auto found = std::ranges::find(stored, path, &Keyable::path);
    return found == stored.end() ? Keyable{path} : std::move(*found);
}

std::optional<double> KeyTime::given(const Scene& scene) const {
    if (time && frame) {
        throw Error("give a time or a frame, and not both");
    }
    return frame ? std::optional(*frame / scene.settings.frame_rate) : time;
}

double KeyTime::required(const Scene& scene) const {
    const std::optional<double> seconds = given(scene);
    if (!seconds) {
        throw Error("a key needs a time or a frame");
    }
    if (*seconds < 0 || *seconds > latest_key) {
        throw Error(fmt::format("a key can be set from 0 to {:g} seconds", latest_key));
    }
    return *seconds;
}

std::vector<ChosenKeys> KeyChoice::found(const Scene& scene) const {
    if (!keys.empty() && to_value<KeyFilter>(*this) != to_value(KeyFilter())) {
        throw Error("with a list of `keys`, each of its items names its own object, path and times");
    }
    Search search(scene);
    for (std::size_t index = 0; index < std::max<std::size_t>(keys.size(), 1); ++index) {
        search.add(keys.empty() ? *this : keys[index], index);
    }
    return search.take();
}

std::vector<ChosenKeys> KeyChoice::chosen(const Scene& scene) const {
    std::vector<ChosenKeys> list = found(scene);
    if (list.empty()) {
        Search(scene).explain_nothing(keys.empty() ? *this : keys.front());
    }
    return list;
}

std::vector<ChosenKeys> KeyChoice::chosen_on_curves(const Scene& scene) const {
    std::vector<ChosenKeys> list = chosen(scene);
    std::erase_if(list, [](const ChosenKeys& each) { return each.of_parent(); });
    if (list.empty()) {
        throw Error("parent keys have no curve");
    }
    return list;
}

std::size_t edit_chosen(Scene& scene, const std::vector<ChosenKeys>& chosen,
                        const std::function<void(Channel&, const ChosenKeys&)>& change) {
    std::size_t count = 0;
    Scene::Objects edited;
    for (auto each = chosen.begin(); each != chosen.end();) {
        Object object = scene.at(each->object);
        Animation animation = animation_of(object);
        const Keys before = keys_with_parents(animation);
        while (each != chosen.end() && each->object == object.id) {
            const std::string& path = each->path;
            PropertyKeys property = *before.at(path);
            for (; each != chosen.end() && each->object == object.id && each->path == path; ++each) {
                change(property.channels[each->channel], *each);
                count += each->keys.size();
            }
            store(animation, path, std::move(property));
        }
        animation.validate();
        object.animation = animation.empty() ? nullptr : std::make_shared<const Animation>(std::move(animation));
        edited.push_back(std::make_shared<const Object>(std::move(object)));
    }
    // Together, since parents that are moved one at a time might close a cycle on the way.
    scene.replace_all(edited);
    return count;
}

double number_for(const Keyable& property, const Value& value) {
    double number = 0;
    if (value.is<bool>() && property.numeric == Numeric::flag) {
        return value.flag() ? 1 : 0;
    }
    field_detail::read_member(value, property.path, number, property.info);
    return number;
}

}  // namespace toile
