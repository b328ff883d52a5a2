#pragma once

#include <functional>

#include "source.h"
#include "toile/body/template.h"

namespace toile::bake {

/// A share from 0 to 1 for each point of the cage.
using Mask = std::vector<float>;

/// The average adult of one sex, and the means to make smooth displacements of it.
class Clay {
public:
    /// The displacement of a point on the left half.
    using Field = std::function<Vec3(Index point, const Vec3& place)>;

    Clay(const Template& model, const Source& source, const Weights& weights, Sex sex);

    [[nodiscard]] const Template& model() const { return model_; }
    [[nodiscard]] const Source& source() const { return source_; }
    [[nodiscard]] Sex sex() const { return sex_; }
    [[nodiscard]] const Points& shape() const { return shape_; }
    [[nodiscard]] Vec3 at(const std::string& landmark) const { return shape_[model_.anatomy.landmarks.at(landmark)]; }

    /// How much a point belongs to an arm, the head, and so on. The edges are soft.
    [[nodiscard]] float arm(Index point) const { return arm_[point]; }
    [[nodiscard]] float head(Index point) const { return head_[point]; }

    /// `field` on the left half, and its mirror image on the right.
    [[nodiscard]] Points mirrored(const Field& field) const;
    /// The same, but the arms go rigidly with the shoulder.
    [[nodiscard]] Points carrying_arms(const std::function<Vec3(const Vec3& place)>& field) const;

    /// One of MakeHuman's targets, in which "{}" stands for the sex.
    [[nodiscard]] Points target(std::string_view pattern) const;

    /// Evens out a displacement or a shape over the trunk and limbs. The head, hands and feet keep their detail.
    [[nodiscard]] Points evened(Points points, int passes) const;

    /// A displacement on one side alone (1 for the left, -1 for the right), fading out across the middle.
    [[nodiscard]] Points one_sided(Points displacement, float side) const;

private:
    const Template& model_;
    const Source& source_;
    Sex sex_;
    Points shape_;
    std::vector<std::vector<Index>> neighbours_;
    Mask arm_;
    Mask head_;
    Mask plain_;  ///< where there is no fine detail to lose
};

/// 1 at `centre`, and falling off like a normal distribution of deviation `width`.
[[nodiscard]] inline float bell(float x, float centre, float width) {
    return std::exp(-0.5F * (x - centre) * (x - centre) / (width * width));
}

}  // namespace toile::bake
