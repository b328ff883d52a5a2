#pragma once

#include <string>
#include <vector>

#include "toile/core/fields.h"
#include "toile/core/text.h"

namespace toile {

/// Sets some of an item's fields from a record. A record within it changes only the fields that it gives.
template <class T>
void set_fields(T& item, const Value& values, const std::vector<std::string>& allowed) {
    for (const auto& given : values.record()) {
        if (std::ranges::find(allowed, given.first) == allowed.end()) {
            throw_unknown_name("property", given.first, allowed);
        }
        T::fields(item, [&](auto& member, const FieldInfo& info) {
            if (info.name != given.first) {
                return;
            }
            if constexpr (field_detail::is_a<std::remove_cvref_t<decltype(member)>, std::optional>) {
                if (member && !given.second.is_null()) {
                    field_detail::read_member(given.second, info.name, *member, info);
                    return;
                }
            }
            field_detail::read_member(given.second, info.name, member, info);
        });
    }
}

}  // namespace toile
