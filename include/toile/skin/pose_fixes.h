#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "toile/core/value.h"
#include "toile/skin/figure.h"

namespace toile {

/// How a region's fixes are blended between their poses: by radial basis functions (Lewis, Cordner and Fong 2000), or
/// from the few that are nearest (Allen, Curless and Popović 2002).
enum class FixBlend { radial, nearest };

constexpr auto enum_names(FixBlend /*tag*/) {
    return std::array{"radial", "nearest"};
}

enum class FixOrigin { solved, sculpted, learned };

constexpr auto enum_names(FixOrigin /*tag*/) {
    return std::array{"solved", "sculpted", "learned"};
}

inline constexpr std::size_t max_region_fixes = 1000;

/// Shapes, and the pose at which each holds. Equal sets share their memory, whether they were copied or read.
class FixSet {
public:
    struct Contents;

    FixSet() = default;
    /// `turns` holds the same number of joints for one shape after another. Offsets are kept to 15 bits and a sign.
    /// Throws Error past `max_region_fixes`, or at a number that is not finite.
    FixSet(std::span<const Quat> turns, const Morphs& shapes);

    /// How far each joint is turned from the bind pose, in its parent's frame, for one fix after another.
    [[nodiscard]] const std::vector<Quat>& turns() const;
    [[nodiscard]] const std::shared_ptr<const Morphs>& shapes() const;
    [[nodiscard]] std::size_t size() const { return contents_ ? shapes()->size() : 0; }
    /// How many vertices a surface needs for these shapes.
    [[nodiscard]] std::size_t vertex_count() const;
    [[nodiscard]] const std::shared_ptr<const Contents>& contents() const { return contents_; }

    static void fields(auto& self, auto&& field) { field(self.packed_, {.name = "packed", .required = true}); }
    /// Unpacks what was read.
    void validate();

private:
    Blob packed_;
    std::shared_ptr<const Contents> contents_;
};

/// The pose fixes of one part of a surface, which depend on the same few joints. Regions add up.
struct FixRegion {
    std::string name;                 ///< no two of a surface share one
    std::vector<std::string> joints;  ///< a region does nothing on a skeleton that lacks one of them
    FixSet fixes;
    FixBlend blend = FixBlend::radial;
    FixOrigin origin = FixOrigin::learned;
    float scale = 1;  ///< of the shapes, which bodies of any girth share

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name"});
        field(self.joints, {.name = "joints"});
        field(self.fixes, {.name = "fixes", .required = true});
        field(self.blend, {.name = "blend"});
        field(self.origin, {.name = "origin"});
        field(self.scale, {.name = "scale", .minimum = 0, .maximum = 10});
    }
    void validate() const;
};

/// Throws Error if a fix moves a vertex that the surface lacks, or two regions share a name.
void check_fixes(const Surface& surface);

/// The region that gives `shapes[i]` where `joints` stand as in `poses[i]`. Of poses that coincide, the last counts.
/// The bind pose counts as one more, with no shape, unless it is among them.
[[nodiscard]] std::shared_ptr<const FixRegion> make_fix_region(std::string name, const Figure& figure,
                                                               std::span<const int> joints, std::span<const Pose> poses,
                                                               const Morphs& shapes, FixBlend blend = FixBlend::radial,
                                                               FixOrigin origin = FixOrigin::learned);

/// The shape that moves each vertex of a surface by `moves` (in the figure's frame) from where linear blending alone
/// puts it at `pose`, and gives it the normal of the mesh that results.
[[nodiscard]] Morph make_fix_shape(const Figure& figure, std::size_t surface, const Pose& pose,
                                   std::span<const Vec3> moves);

/// How far each of the region's fixes applies at a pose. No weight is negative, and together they are at most 1.
[[nodiscard]] std::vector<float> fix_weights(const FixRegion& region, const Figure& figure, const Pose& pose);

/// What the surface's fixes add at a pose, by the figure's method: none for lbs and dqs, else one layer for each
/// region, whatever the pose. Each of its morphs has a name of its own. With eigenskin, weights may be negative.
[[nodiscard]] std::vector<MorphLayer> fix_layers(const Figure& figure, const Surface& surface, const Pose& pose);

/// All that a method needs in order to draw the fixes: their poses, and their shapes or components and coordinates.
[[nodiscard]] std::size_t fix_bytes(const Figure& figure, SkinMethod method);

/// One fix, as a list shows it. Those of one region's name and pose on several surfaces are one.
struct FixEntry {
    std::string region;
    int number = 1;     ///< within its region, from 1
    std::string label;  ///< such as "l_elbow 75°": each joint's turn from the bind pose
    FixOrigin origin = FixOrigin::solved;
    std::vector<int> joints;
    std::vector<Quat> rotations;  ///< of those joints, as in a Pose: turn them so to see the fix in full
    float weight = 0;             ///< at the pose that was given
};

/// Leaves out the regions whose joints the skeleton lacks.
[[nodiscard]] std::vector<FixEntry> list_fixes(const Figure& figure, const Pose& pose);

/// Throws Error if there is none such.
[[nodiscard]] FixEntry find_fix(const Figure& figure, const std::string& region, int number);

/// Takes one fix from a region, or with `number` 0 the whole region. Throws Error if there is none such.
void remove_fix(Figure& figure, const std::string& region, int number = 0);

}  // namespace toile
