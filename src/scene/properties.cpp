#include "toile/scene/properties.h"

#include <fmt/format.h>

#include "make_kind.h"
#include "toile/core/text.h"
#include "toile/scene/canvas_part.h"

namespace toile {
namespace {

/// The first name of a path, and the rest.
std::pair<std::string_view, std::string_view> split_path(std::string_view path) {
    const std::size_t dot = path.find('.');
    return {path.substr(0, dot), dot == std::string_view::npos ? std::string_view() : path.substr(dot + 1)};
}

/// An item of a list is called by its name, or by its index.
std::size_t item_index(const Value::List& items, std::string_view name) {
    for (const bool by_name : {true, false}) {
        for (std::size_t index = 0; index < items.size(); ++index) {
            const Value* own = items[index].is<Value::Record>() ? items[index].find("name") : nullptr;
            if (by_name ? own != nullptr && *own == Value(std::string(name)) : std::to_string(index) == name) {
                return index;
            }
        }
    }
    throw Error(fmt::format("there is no property '{}'", name));
}

const Value& member_of(const Value& record, std::string_view name) {
    if (record.is<Value::List>()) {
        return record.list()[item_index(record.list(), name)];
    }
    if (!record.is<Value::Record>() || record.record().empty()) {
        throw Error(fmt::format("there is no property '{}'", name));
    }
    if (const Value* member = record.find(name)) {
        return *member;
    }
    std::vector<std::string> names;
    for (const auto& member : record.record()) {
        names.push_back(member.first);
    }
    throw_unknown_name("property", name, names);
}

/// Whether a new name is welcome is for the table of fields to say, when the result is read.
Value with_value_at(const Value& whole, std::string_view path, const Value& value) {
    if (path.empty()) {
        return value;
    }
    const auto [name, rest] = split_path(path);
    if (whole.is<Value::List>()) {
        Value::List items = whole.list();
        Value& item = items[item_index(items, name)];
        item = with_value_at(item, rest, value);
        return items;
    }
    if (rest.empty() && value.is_null()) {
        Value::Record record = whole.record();
        std::erase_if(record, [&name = name](const auto& member) { return member.first == name; });
        return record;
    }
    Value changed = whole.record();
    changed[name] = rest.empty() ? value : with_value_at(member_of(whole, name), rest, value);
    return changed;
}

/// Writing copies arrays, so a canvas's strokes are left out unless they are `wanted`.
Value properties_of(const Part& part, std::string_view wanted) {
    if (const auto* canvas = dynamic_cast<const CanvasPart*>(&part); canvas != nullptr && wanted != "drawing") {
        CanvasPart blank = *canvas;
        blank.drawing = {};
        return part.kind().write(blank);
    }
    return part.kind().write(part);
}

/// Those among which the name `wanted` is looked up.
Value properties_with(const Scene& scene, ObjectId id, std::string_view wanted) {
    if (id == 0) {
        return to_value(scene.settings);
    }
    const Object& object = scene.at(id);
    Value properties = to_value(object);
    if (properties.find(wanted) != nullptr) {
        return properties;
    }
    const Value of_part = properties_of(*object.part, wanted);
    for (const auto& [name, value] : of_part.record()) {
        properties[name] = value;
    }
    return properties;
}

}  // namespace

std::vector<FieldDescription> describe_properties(const Scene& scene, ObjectId id) {
    if (id == 0) {
        return describe_fields<SceneSettings>();
    }
    std::vector<FieldDescription> fields = describe_fields<Object>();
    std::ranges::move(scene.at(id).part->kind().describe(), std::back_inserter(fields));
    return fields;
}

Value property(const Scene& scene, ObjectId id, std::string_view path) {
    const Value properties = properties_with(scene, id, split_path(path).first);
    const Value* value = &properties;
    do {
        const auto [name, rest] = split_path(path);
        value = &member_of(*value, name);
        path = rest;
    } while (!path.empty());
    return *value;
}

void set_property(Scene& scene, ObjectId id, std::string_view path, const Value& value) {
    const auto [name, rest] = split_path(path);
    const Value before = property(scene, id, name);
    const Value field = with_value_at(before, rest, value);
    if (field == before) {
        return;
    }
    if (id == 0) {
        SceneSettings settings = scene.settings;
        set_field(settings, name, field);
        scene.settings = settings;
        return;
    }
    Object object = scene.at(id);
    if (to_value(object).find(name) != nullptr) {
        set_field(object, name, field);
    } else {
        object.part = object.part->kind().with_field(*object.part, name, field);
    }
    scene.replace(std::move(object));
}

}  // namespace toile
