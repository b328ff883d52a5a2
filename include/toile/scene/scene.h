#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "toile/scene/part.h"

namespace toile {

/// What an object moves with: another object, or one joint, site or point of the first surface of that object.
struct Parent {
    ObjectId object = 0;  ///< 0 for the world
    std::string joint;
    std::string site;
    std::optional<SurfacePoint> point;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The parent's id; 0 for none"});
        field(self.joint, {.name = "joint", .help = "A joint of the parent"});
        field(self.site, {.name = "site", .help = "A site of the parent"});
        field(self.point, {.name = "point", .help = "A point of the parent's skin"});
    }
    void validate() const;
};

/// A solver's result, and the hash of the inputs that it was solved from.
struct Solved {
    std::shared_ptr<const void> solution;
    std::uint64_t stamp = 0;
};

struct Animation;  // in animation.h

struct Object {
    ObjectId id = 0;
    std::string name;
    bool visible = true;
    Parent parent;
    Transform transform;  ///< in the parent's frame
    std::shared_ptr<const Part> part;
    Solved solved;                               ///< while it is stale, it is still what is shown
    std::shared_ptr<const Animation> animation;  ///< null while it has no keys

    [[nodiscard]] std::string_view kind() const { return part->kind().name; }

    /// The part; null if it is of another kind.
    template <class P>
    [[nodiscard]] const P* as() const {
        return dynamic_cast<const P*>(part.get());
    }

    /// Null if the part is of another kind, or was never solved.
    template <class P>
    [[nodiscard]] const typename P::Solution* solution() const {
        return as<P>() ? static_cast<const typename P::Solution*>(solved.solution.get()) : nullptr;
    }

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "No two objects share one"});
        field(self.visible, {.name = "visible", .help = "Whether it is drawn and exported", .keyable = true});
        field(self.parent, {.name = "parent", .help = "What it moves with"});
        field(self.transform, {.name = "transform", .help = "Where it stands in its parent's frame"});
    }
    void validate() const;
};

/// A time with a name.
struct Marker {
    std::string name;
    double time = 0;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "What happens", .required = true});
        field(self.time, {.name = "time", .help = "When", .quantity = Quantity::time, .minimum = -1e5, .maximum = 1e5});
    }
    bool operator==(const Marker&) const = default;
};

struct SceneSettings {
    double frame_rate = 24;
    double length = 0;
    std::vector<Marker> markers;

    static void fields(auto& self, auto&& field) {
        field(self.frame_rate, {.name = "frame_rate", .help = "Frames a second", .minimum = 1, .maximum = 1000});
        field(self.length, {.name = "length",
                            .help = "How long the scene plays; with 0, until the last thing in it ends",
                            .quantity = Quantity::time,
                            .minimum = 0,
                            .maximum = 1e5});
        field(self.markers, {.name = "markers", .help = "Named times"});
    }
    bool operator==(const SceneSettings&) const = default;
};

/// What a document holds. It is a value: a copy is cheap, shares every object, and may be read on any thread.
/// An edit that throws leaves it as it was.
class Scene {
public:
    using Objects = std::vector<std::shared_ptr<const Object>>;

    static constexpr std::size_t max_objects = 10'000;

    SceneSettings settings;

    Scene() = default;
    /// Objects that have their ids already. Throws Error if they do not make a scene.
    Scene(SceneSettings scene_settings, std::vector<Object> objects, ObjectId next_id);

    /// In the order in which they were added.
    [[nodiscard]] const Objects& objects() const { return objects_; }
    [[nodiscard]] ObjectId next_id() const { return next_id_; }

    /// Null where there is none.
    [[nodiscard]] const Object* find(ObjectId id) const;
    [[nodiscard]] const Object* find(std::string_view name) const;
    /// Throws Error where there is none.
    [[nodiscard]] const Object& at(ObjectId id) const;

    template <class P>
    [[nodiscard]] std::vector<const Object*> all() const {
        std::vector<const Object*> found;
        for (const auto& object : objects_) {
            if (object->as<P>()) {
                found.push_back(object.get());
            }
        }
        return found;
    }

    /// Each object after its dependencies and its parent, or the parent that its keys give it at a time.
    [[nodiscard]] std::vector<const Object*> in_order(std::optional<double> time = {}) const;

    /// Gives the object a new id, and numbers its name if that is taken.
    ObjectId add(Object object);
    /// Replaces the object with the same id. Throws Error at a cycle, a missing dependency or a name that is taken.
    void replace(Object object);
    /// The same for several at once. They keep their addresses.
    void replace_all(const Objects& objects);
    void replace_part(ObjectId id, std::shared_ptr<const Part> part);
    /// Also removes whatever depends on it. Its other children lose their parent.
    void remove(ObjectId id);
    /// Adds the objects of another scene under new ids, and returns those.
    std::vector<ObjectId> merge(const Scene& other);

    /// Whether both hold the very same objects, by their addresses.
    bool operator==(const Scene&) const = default;

private:
    void verify() const;

    Objects objects_;
    ObjectId next_id_ = 1;
};

/// The memory that the scene holds. What it shares with another scene has the same address in both.
[[nodiscard]] MemoryBlocks memory_of(const Scene& scene);

/// Everything in the scene, as a .toile file stores it.
[[nodiscard]] Value scene_to_value(const Scene& scene);
/// Throws Error if `value` is no scene. Solves nothing.
[[nodiscard]] Scene scene_from_value(const Value& value);

}  // namespace toile
