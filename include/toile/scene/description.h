#pragma once

#include <string>
#include <vector>

#include "toile/core/field_info.h"
#include "toile/core/value.h"

namespace toile {

enum class FieldType {
    flag,
    whole_number,
    number,
    text,
    choice,    ///< one of `choices`
    vector,    ///< a list of two to four numbers
    rotation,  ///< a quaternion: x, y, z, w
    list,      ///< of `members[0]`
    map,       ///< from names to `members[0]`
    record,    ///< with `members`
    data,      ///< too large to show: a mesh, a clip
    any,       ///< the help says what it takes
};

/// A row of a table of fields, as panels, the palette and the reference see it at run time.
struct FieldDescription {
    FieldInfo info;
    FieldType type = FieldType::any;
    bool nullable = false;
    Value initial;  ///< what it holds when it is left out
    std::vector<std::string> choices;
    std::vector<FieldDescription> members;
};

}  // namespace toile
