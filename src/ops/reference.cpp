#include <fmt/format.h>

#include <cmath>

#include "toile/ops/operation.h"

namespace toile {
namespace {

constexpr std::string_view introduction = R"(# Operations

Every edit, query and export is one of these operations. The studio, the `toile` command and scripts all call them.
`toile operations > docs/operations.md` writes this page from the registry.

A script is a JSON list of steps. `toile run script.json -o out.glb` runs it:

```json
[
  {"op": "add_body", "name": "Ana", "set": {"stature": "168cm", "waist": "74cm", "muscle": 0.3}},
  {"op": "turn_joint", "joint": "l_elbow", "angles": ["-90deg", 0, 0]},
  {"op": "render", "file": "ana.png", "view": "front", "tapes": ["waist"]}
]
```

A JSON number is in metres, kilograms, seconds or radians, except in a `set` that comes with `units`; text may carry any
unit. An object is given by its name or its id. Files are relative to the working folder. A step that fails changes
nothing, and ends the script.

An operation that "can set keys" also takes `"keyed": {"time": 1.5, "all": true}`. What it changes then becomes a key at
that time: in every property that takes keys, or without `all` in those that have some already.
)";

std::string type_of(const FieldDescription& field) {
    constexpr std::array quantities{"number", "length", "mass", "angle", "time", "years", "fraction"};
    const char* quantity = quantities.at(static_cast<std::size_t>(field.info.quantity));
    switch (field.type) {
        case FieldType::flag:
            return "true or false";
        case FieldType::whole_number:
            return "whole number";
        case FieldType::number:
            return quantity;
        case FieldType::text:
            return "text";
        case FieldType::choice:
            return fmt::format("`{}`", fmt::join(field.choices, "`, `"));
        case FieldType::vector:
            return fmt::format("list of {}s", quantity);
        case FieldType::rotation:
            return "quaternion";
        case FieldType::list:
            return "list, each " + type_of(field.members[0]);
        case FieldType::map:
            return "names and values";
        case FieldType::record: {
            std::vector<std::string_view> names;
            names.reserve(field.members.size());
            for (const FieldDescription& member : field.members) {
                names.push_back(member.info.name);
            }
            return fmt::format("`{{{}}}`", fmt::join(names, ", "));
        }
        case FieldType::data:
        case FieldType::any:
            break;
    }
    return "see right";
}

std::string range_of(const FieldInfo& info) {
    if (std::isfinite(info.maximum)) {
        return fmt::format(", {:g} to {:g}", info.minimum, info.maximum);
    }
    return std::isfinite(info.minimum) ? fmt::format(", from {:g}", info.minimum) : "";
}

std::string default_of(const FieldDescription& field) {
    if (field.info.required) {
        return "required";
    }
    // A list of plain numbers, which starts empty, is a blob.
    const std::string text = to_json(field.initial.is<Blob>() ? Value::List{} : field.initial);
    return text == "null" || text == "\"\"" || text == "[]" || text == "{}" ? "" : "`" + text + "`";
}

}  // namespace

std::string operations_reference() {
    std::string text(introduction);
    for (const Operation& operation : operations()) {
        text +=
            fmt::format("\n## {}\n\n{}{}\n", operation.name, operation.help, operation.keys ? " It can set keys." : "");
        const std::vector<FieldDescription> fields = operation.describe();
        text += fields.empty() ? "" : "\n| Parameter | Takes | Default | Meaning |\n|---|---|---|---|\n";
        for (const FieldDescription& field : fields) {
            text += fmt::format("| `{}` | {}{} | {} | {} |\n", field.info.name, type_of(field), range_of(field.info),
                                default_of(field), field.info.help);
        }
    }
    return text;
}

}  // namespace toile
