#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bind/solid.h"
#include "toile/skin/rigging.h"

namespace toile::bind {

/// Joints where they lie in the meshes, before they are given frames. Each rest translation, tip and site's offset is
/// a place in the meshes' own frame.
struct Sketch : Skeleton {
    int add(std::string name, int parent, const Vec3& place);
    [[nodiscard]] const Vec3& place(int joint) const { return joints[joint].rest.translation; }
};

/// It rests as it lies, with no joint turned.
[[nodiscard]] Rig plain_rig(const Sketch& sketch);

/// For a sketch with H-Anim's names: it rests in H-Anim's pose, on the floor and facing +Z, with H-Anim's limits.
/// `facing` turns +Z to the way that the sketch faces, and `floor` is the height of its soles.
[[nodiscard]] Rig hanim_rig(const Sketch& sketch, const Quat& facing, float floor);

/// The turn about Y from +Z to the way that a person's feet point.
[[nodiscard]] Quat facing_of(const Solid& solid);

/// Nothing if two arms and two legs cannot be found.
[[nodiscard]] std::optional<Rig> person_rig(const Solid& solid, const Progress& progress);

/// The middle line of any shape, as sticks that stop one bone short of each end.
[[nodiscard]] std::vector<Stick> middle_line(const Solid& solid, const Progress& progress);

/// Adds the fingers that stand apart on the hand that ends at `tip`.
void add_fingers(Sketch& sketch, const Solid& solid, const std::string& side, const Vec3& tip);

}  // namespace toile::bind
