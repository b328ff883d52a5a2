#pragma once

#include <span>

#include "toile/scene/scene.h"

namespace toile {

/// The objects that have this one as their parent.
[[nodiscard]] std::vector<ObjectId> children_of(const Scene& scene, ObjectId parent);

/// The parent that all of them have, down to its joint; else nothing.
[[nodiscard]] std::optional<Parent> common_parent(const Scene& scene, std::span<const ObjectId> objects);

/// Whether it is a group, or a canvas that lies on no host.
[[nodiscard]] bool stands_alone(const Object& object);

/// A scene of `root`, with no parent, and of all that `stands_alone` beneath it. They keep their ids.
/// Throws Error if `root` is not one of those.
[[nodiscard]] Scene assembly_at(const Scene& scene, const Object& root);

/// `wanted` if no object has that name. Else "Ring" becomes "Ring B": the numbers are those of its members.
[[nodiscard]] std::string free_group_name(const Scene& scene, const std::string& wanted);

/// "Ring 2" for a member of "Ring", and "Floor 1.2" for one of "Floor 1".
[[nodiscard]] std::string member_name(const std::string& group, const std::string& own);

/// Adds a scene in which just one object has no parent, and returns that one's new id. Members that are named after
/// it are named after the copy. Any other name that is taken gets the next free number: "Wall 2" becomes "Wall 3".
/// `name` may be empty; throws Error if it is taken.
ObjectId add_copy(Scene& scene, const Scene& assembly, const std::string& name);

/// Puts objects in a new group at their middle. Nothing moves.
ObjectId add_group(Scene& scene, const std::string& name, std::span<const ObjectId> members,
                   std::optional<double> time);

/// The same as `remove_in_place`, but a group takes its members with it.
void remove_with_members(Scene& scene, ObjectId id);

}  // namespace toile
