#include "gltf/read/vrm.h"

#include <algorithm>
#include <utility>

namespace toile::gltf {
namespace {

const Value& old_vrm(const Source& source) {
    return member(source.json, {"extensions", "VRM"});
}

const Value& new_vrm(const Source& source) {
    return member(source.json, {"extensions", "VRMC_vrm"});
}

const Value::Record& members(const Value& value) {
    static const Value::Record none;
    return value.is_null() ? none : value.record();
}

std::string text_in(const Value& value, std::string_view name) {
    const Value& text = member(value, {name});
    return text.is<std::string>() ? text.text() : "";
}

}  // namespace

Transform world_from_file(const Source& source) {
    const bool turned = !old_vrm(source).is_null() && new_vrm(source).is_null();
    return {.rotation = turned ? Quat(0, 0, 1, 0) : Quat::Identity()};
}

std::vector<int> humanoid_nodes(const Source& source) {
    std::vector<int> nodes;
    for (const Value& bone : elements(member(old_vrm(source), {"humanoid", "humanBones"}))) {
        nodes.push_back(index_in(bone, "node"));
    }
    for (const auto& bone : members(member(new_vrm(source), {"humanoid", "humanBones"}))) {
        nodes.push_back(index_in(bone.second, "node"));
    }
    std::erase(nodes, -1);
    return nodes;
}

std::vector<Expression> read_expressions(Source& source) {
    std::vector<Expression> expressions;
    std::vector<std::string> painted;
    const auto add = [&](const std::string& name, const Value& given, const Value& binds, float whole) {
        Expression expression{name};
        for (const Value& bind : elements(binds)) {
            expression.shares.push_back({index_in(bind, "node"), index_in(bind, "mesh"), index_in(bind, "index"),
                                         number_in(bind, "weight", whole) / whole});
        }
        expressions.push_back(std::move(expression));
        const auto has = [&](const char* list) { return !elements(member(given, {list})).empty(); };
        if (has("materialValues") || has("materialColorBinds") || has("textureTransformBinds")) {
            painted.push_back(to_json(name));
        }
    };
    for (const Value& group : elements(member(old_vrm(source), {"blendShapeMaster", "blendShapeGroups"}))) {
        const std::string preset = text_in(group, "presetName");
        add(preset.empty() || preset == "unknown" ? text_in(group, "name") : preset, group, member(group, {"binds"}),
            100);
    }
    for (const char* kind : {"preset", "custom"}) {
        for (const auto& [name, expression] : members(member(new_vrm(source), {"expressions", kind}))) {
            add(name, expression, member(expression, {"morphTargetBinds"}), 1);
        }
    }
    if (!painted.empty()) {
        source.warn(fmt::format("what these expressions do to materials is left out: {}", fmt::join(painted, ", ")));
    }
    return expressions;
}

bool is_toon(const Source& source, int material) {
    const Value::List& properties = elements(member(old_vrm(source), {"materialProperties"}));
    return (material < std::ssize(properties) && text_in(properties[material], "shader").starts_with("VRM/")) ||
           !member(source.json.at("materials").list()[material], {"extensions", "VRMC_materials_mtoon"}).is_null();
}

}  // namespace toile::gltf
