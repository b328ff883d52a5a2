#pragma once

#include "toile/scene/rigged_part.h"

namespace toile {

inline constexpr FieldInfo body_parameter{.name = "body", .help = "The body's name or id; the first body if left out"};
inline constexpr FieldInfo rigged_parameter{.name = "object",
                                            .help = "The name or id of a body or character; the first if left out"};
inline constexpr FieldInfo object_parameter{.name = "object", .help = "The object's name or id", .required = true};

/// The object that a parameter gives by name or id. Throws Error, with the nearest name, where there is none.
[[nodiscard]] const Object& object_for(const Scene& scene, const Value& name_or_id);

/// The same for a body; null gives the first.
[[nodiscard]] const Object& body_for(const Scene& scene, const Value& name_or_id);

/// The same for a body or a character.
[[nodiscard]] const Object& rigged_for(const Scene& scene, const Value& name_or_id);

/// Replaces an object's part by a copy that `change` has changed.
template <class P>
void edit_part(Scene& scene, ObjectId id, const auto& change) {
    std::shared_ptr<P> part;
    if constexpr (std::same_as<P, RiggedPart>) {
        part = scene.at(id).as<P>()->copy();
    } else {
        part = std::make_shared<P>(*scene.at(id).as<P>());
    }
    change(*part);
    scene.replace_part(id, std::move(part));
}

}  // namespace toile
