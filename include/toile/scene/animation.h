#pragma once

#include <set>

#include "toile/motion/keys.h"
#include "toile/scene/scene.h"

namespace toile {

/// From `time` on, the object moves with another parent. Its own transform, keyed or not, then counts from `offset`
/// in that parent's frame.
struct ParentKey {
    double time = 0;
    Parent parent;
    /// With none, it is whatever leaves the object where it was at that moment: what a hand lets go stays where the
    /// hand was, however that hand's motion is changed later.
    std::optional<Transform> offset;

    static void fields(auto& self, auto&& field) {
        field(self.time, {.name = "time", .quantity = Quantity::time, .minimum = 0, .maximum = latest_key});
        field(self.parent, {.name = "parent"});
        field(self.offset, {.name = "offset"});
    }
};

/// All the keys of one object. Those of a property that it no longer has are kept, and do nothing.
struct Animation {
    static constexpr std::size_t max_parent_keys = 1000;

    Keys keys;
    std::vector<ParentKey> parents;  ///< in the order of their times; before the first, `Object::parent` holds
    std::vector<Marker> events;      ///< what happens to it, such as a landing, to be brought to the scene's markers

    [[nodiscard]] bool empty() const { return keys.empty() && parents.empty() && events.empty(); }
    /// The time of the last key of either kind.
    [[nodiscard]] double end() const;
    /// Null before the first.
    [[nodiscard]] const ParentKey* parent_key_at(double time) const;
    /// Takes the place of any at its time.
    void set_parent(const ParentKey& key);

    static void fields(auto& self, auto&& field) {
        field(self.keys, {.name = "keys"});
        field(self.parents, {.name = "parents"});
        field(self.events, {.name = "events"});
    }
    void validate() const;
};

/// An empty one for an object that has none.
[[nodiscard]] const Animation& animation_of(const Object& object);
/// Throws Error if it is not valid, or would make the object its own parent at some time.
void set_animation(Scene& scene, ObjectId id, Animation animation);

/// Sets a copy that `change` has changed.
void edit_animation(Scene& scene, ObjectId id, const auto& change) {
    Animation animation = animation_of(scene.at(id));
    change(animation);
    set_animation(scene, id, std::move(animation));
}

/// The object with its keyed parents under other ids. One that becomes 0 lets it go where it is.
[[nodiscard]] Object with_parent_keys_renumbered(Object object, const std::function<ObjectId(ObjectId)>& new_id);

/// Moves the keys of the paths that start with `from`, as a whole name, to where they start with `to`.
void rename_keys(Scene& scene, ObjectId id, std::string_view from, std::string_view to);

[[nodiscard]] const Parent& parent_at(const Object& object, std::optional<double> time);

/// The value of each of the object's properties that keys or clips of keys move, its joints' too. With no time, none.
[[nodiscard]] PropertyValues animated_values(const Scene& scene, const Object& object, std::optional<double> time);

/// A copy with those values in place of its own, held to their ranges. Joints are left to the pose.
[[nodiscard]] Object with_values(Object object, const PropertyValues& values);
/// Both of the above: the object as it is at a time. It keeps its keys.
[[nodiscard]] Object object_at(const Scene& scene, ObjectId id, std::optional<double> time);

/// What takes keys in the object and its part, with the values that it stores.
[[nodiscard]] std::vector<Keyable> stored_keyables(const Object& object);
/// All that takes keys, with the values at a time: also a figure's morph targets and the `joints.` properties, which
/// have what is played, without the user's turns. A rotation has as many numbers as its keys have, and is near them.
[[nodiscard]] std::vector<Keyable> keyables(const Scene& scene, ObjectId id, std::optional<double> time);
/// One of those. Throws Error, with the nearest name, at a property that takes no keys.
[[nodiscard]] Keyable keyable(const Scene& scene, ObjectId id, std::string_view path, std::optional<double> time);

/// The object, and all that has a say in where it is and how it stands: its parents at any time, what `moves` it up to
/// the stage `last`, what that `watches`, and so on.
[[nodiscard]] std::set<ObjectId> influences_on(const Scene& scene, ObjectId id, Stage last = Stage::deformed);

/// Whether its place, pose or looks may change with the time.
[[nodiscard]] bool is_animated(const Scene& scene, ObjectId id);

/// A hash of what was authored of those influences. Ids are left out. Only the first call after an edit takes time.
[[nodiscard]] std::uint64_t motion_stamp(const Scene& scene, ObjectId id, Stage last = Stage::deformed);

/// The scene as it is at a time, with no keys and nothing that `moves` another object: each figure stands in its
/// still pose, without the user's turns.
[[nodiscard]] Scene stilled(const Scene& scene, std::optional<double> time);

}  // namespace toile
