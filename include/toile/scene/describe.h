#pragma once

#include "toile/core/fields.h"
#include "toile/scene/description.h"

namespace toile {

/// A struct's table of fields, with the defaults that the struct starts with.
template <class T>
std::vector<FieldDescription> describe_fields();

/// A field of type T, but for its default.
template <class T>
FieldDescription describe_type(const FieldInfo& info) {
    using namespace field_detail;
    FieldDescription field{.info = info};
    if constexpr (is_a<T, std::optional>) {
        field = describe_type<typename T::value_type>(info);
        field.nullable = true;
    } else if constexpr (Tabled<T>) {
        field.type = FieldType::record;
        field.members = describe_fields<T>();
    } else if constexpr (std::is_enum_v<T>) {
        const auto names = enum_names(T{});
        field.type = FieldType::choice;
        field.choices.assign(names.begin(), names.end());
    } else if constexpr (std::same_as<T, bool>) {
        field.type = FieldType::flag;
    } else if constexpr (std::is_arithmetic_v<T>) {
        field.type = std::is_integral_v<T> ? FieldType::whole_number : FieldType::number;
    } else if constexpr (std::same_as<T, std::string>) {
        field.type = FieldType::text;
    } else if constexpr (SmallVector<T>) {
        field.type = FieldType::vector;
    } else if constexpr (std::same_as<T, Quat>) {
        field.type = FieldType::rotation;
    } else if constexpr (is_a<T, std::map>) {
        field.type = FieldType::map;
        field.members = {describe_type<typename T::mapped_type>(info)};
    } else if constexpr (is_a<T, std::vector>) {
        field.type = FieldType::list;
        field.members = {describe_type<typename T::value_type>(info)};
    } else if constexpr (!std::same_as<T, Value>) {
        field.type = FieldType::data;
    }
    return field;
}

template <class T>
std::vector<FieldDescription> describe_fields() {
    std::vector<FieldDescription> fields;
    const T defaults{};
    T::fields(defaults, [&]<class Member>(const Member& member, const FieldInfo& info) {
        fields.push_back(describe_type<Member>(info));
        fields.back().initial = to_value(member);
    });
    return fields;
}

}  // namespace toile
