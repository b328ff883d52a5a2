#pragma once

#include <algorithm>
#include <cmath>

#include "toile/core/euler.h"
#include "toile/core/fields.h"
#include "toile/core/keyable.h"

// Reads and writes the fields that take keys in place, by their paths, with no Value in between.

namespace toile::keyable_fields {

template <class T>
concept Leaf = std::is_arithmetic_v<T> || field_detail::SmallVector<T> || std::same_as<T, Quat>;

/// `rotation_from`, which this header keeps from every kind's source.
[[nodiscard]] Quat rotation_with(const Numbers& numbers, const Quat& otherwise);

template <Leaf T>
Keyable described(const std::string& path, const T& leaf, const FieldInfo& info) {
    Keyable keyable{path, info};
    if constexpr (std::same_as<T, Quat>) {
        const Vec3 angles = euler_angles(leaf);
        keyable.numeric = Numeric::rotation;
        keyable.info.quantity = Quantity::angle;
        keyable.numbers.assign(angles.data(), angles.data() + 3);
    } else if constexpr (std::is_arithmetic_v<T>) {
        keyable.numeric = std::same_as<T, bool> ? Numeric::flag : std::integral<T> ? Numeric::whole : Numeric::real;
        keyable.numbers = {static_cast<double>(leaf)};
    } else {
        keyable.numbers.assign(leaf.data(), leaf.data() + leaf.size());
    }
    return keyable;
}

template <Leaf T>
void assign(T& leaf, const Numbers& numbers, const FieldInfo& info) {
    const auto given = [&](std::size_t n) { return n < numbers.size() && !std::isnan(numbers[n]); };
    const auto held = [&](std::size_t n) { return std::clamp(numbers[n], info.minimum, info.maximum); };
    if constexpr (std::same_as<T, Quat>) {
        leaf = rotation_with(numbers, leaf);
    } else if constexpr (std::same_as<T, bool>) {
        leaf = given(0) ? numbers[0] >= 0.5 : leaf;
    } else if constexpr (std::integral<T>) {
        leaf = given(0) ? static_cast<T>(std::llround(held(0))) : leaf;
    } else if constexpr (std::is_arithmetic_v<T>) {
        leaf = given(0) ? static_cast<T>(held(0)) : leaf;
    } else {
        for (int n = 0; n < leaf.size(); ++n) {
            leaf[n] = given(n) ? static_cast<float>(held(n)) : leaf[n];
        }
    }
}

template <Leaf T>
T neutral() {
    if constexpr (std::same_as<T, Quat>) {
        return Quat::Identity();
    } else if constexpr (std::is_arithmetic_v<T>) {
        return T{};
    } else {
        return T::Zero();
    }
}

inline std::string below(const std::string& path, std::string_view name) {
    return path.empty() ? std::string(name) : path + '.' + std::string(name);
}

/// Calls `inner` with each thing directly within `item` that could hold keyable fields, its path and its row.
template <class Item>
void for_each_within(Item& item, const std::string& path, const FieldInfo& info, const auto& inner) {
    using namespace field_detail;
    using T = std::remove_const_t<Item>;
    if constexpr (Tabled<T>) {
        T::fields(item, [&](auto& member, const FieldInfo& row) { inner(member, below(path, row.name), row); });
    } else if constexpr (is_a<T, std::optional>) {
        if (item) {
            inner(*item, path, info);
        }
    } else if constexpr (is_a<T, std::map>) {
        for (auto& entry : item) {
            inner(entry.second, below(path, entry.first), info);
        }
    } else if constexpr (is_a<T, std::vector>) {
        if constexpr (Tabled<typename T::value_type> && requires { std::string(item[0].name); }) {
            for (std::size_t index = 0; index < item.size(); ++index) {
                const std::string& name = item[index].name;
                inner(item[index], below(path, name.empty() ? std::to_string(index) : name), info);
            }
        }
    }
}

template <class T>
void list(const T& item, const std::string& path, const FieldInfo& info, std::vector<Keyable>& found) {
    if constexpr (!Leaf<T>) {
        for_each_within(item, path, info, [&](const auto& inner, const std::string& its_path, const FieldInfo& row) {
            list(inner, its_path, row, found);
        });
    } else if (info.keyable) {
        found.push_back(described(path, item, info));
    }
}

template <class T>
void set(T& item, const std::string& path, const FieldInfo& info, const PropertyValues& values) {
    auto entry = values.lower_bound(path);
    if (entry == values.end() || !entry->first.starts_with(path)) {
        return;
    }
    if constexpr (Leaf<T>) {
        if (info.keyable && entry->first == path) {
            assign(item, entry->second, info);
        }
    } else {
        if constexpr (field_detail::is_a<T, std::map>) {
            if constexpr (Leaf<typename T::mapped_type>) {
                const std::string start = path + '.';
                for (entry = values.lower_bound(start);
                     info.keyable && entry != values.end() && entry->first.starts_with(start); ++entry) {
                    item.try_emplace(entry->first.substr(start.size()), neutral<typename T::mapped_type>());
                }
            }
        }
        for_each_within(item, path, info, [&](auto& inner, const std::string& its_path, const FieldInfo& row) {
            set(inner, its_path, row, values);
        });
    }
}

}  // namespace toile::keyable_fields
