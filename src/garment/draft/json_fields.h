#pragma once

#include <string>

#include "toile/core/fields.h"
#include "toile/core/text.h"

namespace toile {

/// Throws Error at an object of this sound JSON that has a name twice, of which a reader would silently keep one.
void refuse_repeated_names(const std::string& text);

inline void allow_only(const Value& record, std::initializer_list<const char*> fields) {
    for (const auto& [name, member] : record.record()) {
        if (std::ranges::find(fields, name) == fields.end()) {
            throw_unknown_name("field", name, std::vector<std::string>(fields.begin(), fields.end()));
        }
    }
}

template <class T>
void read_field(const Value& record, std::string_view name, T& member, const FieldInfo& info = {}) {
    if (const Value* value = record.find(name)) {
        field_detail::read_member(*value, name, member, info);
    }
}

}  // namespace toile
