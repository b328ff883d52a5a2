#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "toile/core/error.h"
#include "toile/core/value.h"

namespace toile {
namespace {

using Json = nlohmann::ordered_json;

constexpr int deepest_nesting = 64;

/// Takes the binary arrays out of `json` rather than copying them.
Value take_value(Json& json, int depth) {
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
    if (json.is_binary()) {
        const auto kept = std::make_shared<const std::vector<std::uint8_t>>(std::move(json.get_binary()));
        return Blob{kept, std::as_bytes(std::span(*kept))};
    }
    if (json.is_array()) {
        Value::List list;
        for (Json& element : json) {
            list.push_back(take_value(element, depth + 1));
        }
        return list;
    }
    if (json.is_object()) {
        Value::Record record;
        for (auto& [name, member] : json.get_ref<Json::object_t&>()) {
            record.emplace_back(name, take_value(member, depth + 1));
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
    if (value.is<Blob>()) {
        const std::string_view bytes = value.blob().view();
        return Json::binary({bytes.begin(), bytes.end()});
    }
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
        Json json = Json::parse(text, nullptr, true, true);
        return take_value(json, 0);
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

Value parse_cbor(std::string_view bytes) {
    try {
        Json json = Json::from_cbor(bytes);
        return take_value(json, 0);
    } catch (const Json::exception&) {
        throw Error("the file is cut off or damaged");
    }
}

std::string to_cbor(const Value& value) {
    std::string bytes;
    Json::to_cbor(json_of(value), bytes);
    return bytes;
}

}  // namespace toile
