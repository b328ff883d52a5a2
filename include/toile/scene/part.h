#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "toile/core/keyable.h"
#include "toile/core/progress.h"
#include "toile/scene/description.h"
#include "toile/scene/frame.h"

namespace toile {

class Part;
class Scene;
struct Object;
struct Placement;

/// The size of each piece of memory that can be shared, by its address.
using MemoryBlocks = std::unordered_map<const void*, std::size_t>;

/// What can be done with one kind of part through its table of fields. `make_kind` fills it in.
struct Kind {
    std::string_view name;
    std::vector<FieldDescription> (*describe)();
    Value (*write)(const Part& part);
    std::shared_ptr<const Part> (*read)(const Value& value);
    /// A copy in which one field is `value`; the others share their data with `part`.
    std::shared_ptr<const Part> (*with_field)(const Part& part, std::string_view field, const Value& value);
    /// The fields that take keys; and a copy in which those that `values` names have those values.
    std::vector<Keyable> (*keyables)(const Part& part);
    std::shared_ptr<const Part> (*with_values)(const Part& part, const PropertyValues& values);
    /// A copy that names the objects that it depends on by other ids.
    std::shared_ptr<const Part> (*renumbered)(const Part& part, const std::function<ObjectId(ObjectId)>& new_id);
    /// Adds what the object's part and solution hold.
    void (*count_memory)(const Object& object, MemoryBlocks& blocks);
    /// Both are null for a kind that has nothing to solve.
    Value (*write_solution)(const void* solution);
    std::shared_ptr<const void> (*read_solution)(const Value& value);
};

/// Every kind of part. A new kind is a header, a source, and a line in src/scene/kinds.cpp.
[[nodiscard]] std::span<const Kind* const> kinds();

/// Throws Error, with the nearest name, where there is no such kind.
[[nodiscard]] const Kind& kind_named(std::string_view name);

/// The steps by which an object comes to be as it is seen, in their order: clips and keys, the user's turns of joints,
/// inverse kinematics, the parts that trail, and lattices. Stale results are solved in this order too.
enum class Stage { played, posed, reached, followed, deformed };

/// What the user has authored of one object. It never changes once it is in a scene.
/// A kind that stores a solved result names its type `Solution`.
class Part {
public:
    virtual ~Part() = default;

    [[nodiscard]] virtual const Kind& kind() const = 0;

    /// The objects that must be solved and evaluated before this one. Deleting one of them deletes this one.
    [[nodiscard]] virtual std::vector<ObjectId> dependencies() const { return {}; }

    /// Throws Error if the objects that it depends on are not of the kinds that it needs.
    virtual void check(const Scene& /*scene*/) const {}

    /// All that `solve` reads of this part. The stamps of its dependencies are added to it.
    [[nodiscard]] virtual Value solver_inputs() const { return {}; }

    /// All that `solve` reads of other objects beyond those stamps, such as a `motion_stamp`.
    [[nodiscard]] virtual Value scene_inputs(const Scene& /*scene*/) const { return {}; }

    /// Makes the kind's Solution, in a scene where its dependencies are solved.
    [[nodiscard]] virtual std::shared_ptr<const void> solve(const Scene& /*scene*/,
                                                            const Progress& /*progress*/) const {
        return nullptr;
    }

    /// Whether `solve` takes long enough to have a share of the progress bar.
    [[nodiscard]] virtual bool solves_slowly() const { return false; }

    /// How long it plays, in seconds.
    [[nodiscard]] virtual double duration(const Scene& /*scene*/) const { return 0; }

    /// The object whose place, pose or shape this one changes, if there is one, and at which stage.
    [[nodiscard]] virtual ObjectId moves() const { return 0; }
    [[nodiscard]] virtual Stage stage() const { return Stage::played; }
    /// The other objects that it reads to do so. The scene may no longer hold them.
    [[nodiscard]] virtual std::vector<ObjectId> watches() const { return {}; }
    /// Whether it holds a motion that can be played.
    [[nodiscard]] virtual bool is_clip() const { return false; }

    /// Adds what there is to see of it to `frame`, which already holds its dependencies.
    virtual void evaluate(const Placement& placement, Frame& frame) const = 0;
    /// Changes what the frame shows of other objects, once it holds them all.
    virtual void deform(const Placement& /*placement*/, Frame& /*frame*/) const {}

protected:
    Part() = default;
    Part(const Part&) = default;
    Part& operator=(const Part&) = default;
};

/// Where and when an object is being evaluated.
struct Placement {
    const Scene& scene;
    const Object& object;  ///< with its keys applied
    std::optional<double> time;
    Affine world_from_object;

    /// A skeleton of this object, in the world.
    [[nodiscard]] PosedSkeleton posed(const std::shared_ptr<const Skeleton>& skeleton, const Pose& pose) const;
};

}  // namespace toile
