#pragma once

#include "toile/body/body.h"
#include "toile/cloth/basting.h"
#include "toile/garment/pattern.h"

namespace toile::sewing {

/// How a body holds its limbs out to be dressed: straight, in the directions given. Left, then right.
struct Stance {
    std::array<std::optional<Vec3>, 2> arms;
    std::array<std::optional<Vec3>, 2> legs;
};

/// Points that move with a dummy.
struct Carried {
    std::vector<Vec3> positions;  ///< in the bind pose
    Weights weights;
};

/// A body as a dress form, which can be drawn in towards its bones, so that a garment closes about it with room to
/// spare. It is then let out, and puts the garment in its place.
class Dummy {
public:
    /// Throws Error if the body's skeleton has no limbs. The body must outlive this.
    explicit Dummy(const SolvedBody& body);

    /// In the bind pose.
    [[nodiscard]] Vec3 joint(std::string_view name) const;
    [[nodiscard]] Vec3 site(std::string_view name) const;
    [[nodiscard]] Vec3 limb_joint(int side, std::string_view name) const;
    [[nodiscard]] float height_of(BodyLevel level) const;
    /// How far forward the middle of the trunk is.
    [[nodiscard]] float depth_at(float height) const;

    /// For the pose that is `share` of the way from the bind pose to the stance.
    [[nodiscard]] std::vector<Affine> palette(const Stance& stance, float share) const;

    /// The bones of the dummy drawn in, as they lie with this palette.
    [[nodiscard]] std::vector<Rod> rods(std::span<const Affine> palette) const;

    /// Each point moves as the skin nearest to it does.
    [[nodiscard]] Carried carry(std::vector<Vec3> points) const;
    /// How far each point moves when the dummy, posed by `palette`, is drawn in.
    [[nodiscard]] std::vector<Vec3> drawing_in(const Carried& points, std::span<const Affine> palette) const;

    Carried skin;
    std::vector<Triangle> triangles;

private:
    /// What the skin of a limb's part is drawn towards.
    struct Core {
        Vec3 from;
        Vec3 to;
    };

    [[nodiscard]] Vec3 tape_middle(const std::string& name) const;
    [[nodiscard]] Vec3 trunk_core(const Vec3& point) const;

    const SolvedBody& body_;
    const Skeleton& skeleton_;
    std::vector<Affine> frames_;
    std::vector<std::optional<Core>> cores_;  ///< for each joint; none in the trunk
    std::array<Vec3, 4> middles_;             ///< of the hips, waist, chest and neck
    float hip_height_;
    Vec3 shoulder_;
};

}  // namespace toile::sewing
