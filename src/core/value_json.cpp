#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "toile/core/error.h"
#include "toile/core/value.h"

namespace toile {
namespace {

using Json = nlohmann::ordered_json;

constexpr int deepest_nesting = 64;

Value value_of(const Json& json, int depth) {
    if (depth > deepest_nesting) {
        throw Error(fmt::format("lists and objects are nested more than {} deep", deepest_nesting));
    }
    if (json.is_boolean()) {
        return json.get<bool>();
    }
    if (json.is_number()) {
        return json.get<double>();
    }
    if (json.is_string()) {
        return json.get<std::string>();
    }
    if (json.is_array()) {
        Value::List list;
        for (const Json& element : json) {
            list.push_back(value_of(element, depth + 1));
        }
        return list;
    }
    if (json.is_object()) {
        Value::Record record;
        for (const auto& [name, member] : json.get_ref<const Json::object_t&>()) {
            record.emplace_back(name, value_of(member, depth + 1));
        }
        return record;
    }
    return {};
}

Json json_of(const Value& value) {
    if (value.is<bool>()) {
        return value.flag();
    }
    if (value.is<double>()) {
        const double number = value.number();
        const bool whole = std::abs(number) <= 0x1p53 && number == std::floor(number);
        return whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
    }
    if (value.is<std::string>()) {
        return value.text();
    }
    TOILE_ASSERT(!value.is<Blob>());
    Json json;
    if (value.is<Value::List>()) {
        json = Json::array();
        for (const Value& element : value.list()) {
            json.push_back(json_of(element));
        }
    } else if (value.is<Value::Record>()) {
        json = Json::object();
        for (const auto& [name, member] : value.record()) {
            json[name] = json_of(member);
        }
    }
    return json;
}

}  // namespace

Value parse_json(std::string_view text) {
    const auto bad_json = [](std::string_view message, std::string_view before_cause, int line) {
        const std::size_t start = message.find(before_cause);
        return Error(fmt::format("bad JSON: {}", message.substr(start + before_cause.size(), 160)), {}, line);
    };
    try {
        return value_of(Json::parse(text, nullptr, true, true), 0);
    } catch (const Json::parse_error& error) {
        const auto line = 1 + std::ranges::count(text.substr(0, error.byte > 0 ? error.byte - 1 : 0), '\n');
        throw bad_json(error.what(), " - ", static_cast<int>(line));
    } catch (const Json::exception& error) {
        throw bad_json(error.what(), "] ", 0);
    }
}

std::string to_json(const Value& value, int indent) {
    return json_of(value).dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace toile
