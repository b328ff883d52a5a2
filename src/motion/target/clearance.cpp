#include "target/clearance.h"

#include "series.h"

namespace toile::motion {
namespace {

constexpr float greatest_swing = radians(40);

/// A trunk slice where it is in one stance.
struct PlacedSlice {
    Vec3 centre;
    Mat3 axes;
    float half_width;
    float half_depth;
};

std::vector<PlacedSlice> place_slices(const Physique& physique, const Stance& stance, const TrunkPlaces& places) {
    std::vector<PlacedSlice> slices;
    slices.reserve(physique.trunk.size());
    const std::array thighs{solve_limb(physique.legs[0], stance.legs[0]).upper,
                            solve_limb(physique.legs[1], stance.legs[1]).upper};
    for (const TrunkSlice& slice : physique.trunk) {
        const auto add = [&](const Vec3& joint, const Quat& axes) {
            slices.push_back(
                {joint + axes * slice.centre, axes.toRotationMatrix(), slice.half_width, slice.half_depth});
        };
        if (slice.carrier == TrunkSlice::Carrier::thigh) {
            add(hip_of(physique, stance, slice.index), thighs[slice.index]);
        } else if (slice.carrier == TrunkSlice::Carrier::vertebra) {
            add(places.spine[slice.index], stance.spine[slice.index]);
        } else {
            add(stance.hips, stance.pelvis);
        }
    }
    return slices;
}

struct Ball {
    Vec3 centre;
    float radius;
};

/// The shift that takes a ball out of the trunk, straight away from its middle. Neighbouring slices share the work.
Vec3 push_out(std::span<const PlacedSlice> slices, float spacing, const Ball& ball) {
    // A trunk's section lies between an ellipse and a box.
    constexpr float squareness = 2.5F;
    Vec3 push = Vec3::Zero();
    for (const PlacedSlice& slice : slices) {
        const Vec3 local = slice.axes.transpose() * (ball.centre - slice.centre);
        const float share = 1 - std::abs(local.y()) / spacing;
        const float x = std::abs(local.x()) / (slice.half_width + ball.radius);
        const float z = std::abs(local.z()) / (slice.half_depth + ball.radius);
        if (share > 0 && x < 1 && z < 1) {
            const float way_out = std::pow(std::pow(x, squareness) + std::pow(z, squareness), 1 / squareness);
            const float growth = std::max(1 / std::max(way_out, 0.3F) - 1, 0.0F);
            push += slice.axes * Vec3(local.x(), 0, local.z()) * (share * growth);
        }
    }
    return push;
}

float hand_length(const LimbBuild& arm) {
    return 0.7F * arm.lower_length;
}

/// The turn about the shoulder, as a rotation vector, that takes the arm clear of the trunk.
Vec3 swing_clear(const Physique& physique, std::span<const PlacedSlice> slices, const Vec3& shoulder,
                 const LimbBuild& build, const Limb& arm) {
    const Vec3 elbow = solve_limb(build, arm).middle;
    const float radius = build.middle_radius;
    // Flesh gives at the elbow, which rests against the body; a hand needs room for its curled fingers.
    const std::array balls{
        Ball{elbow, 0.95F * radius}, Ball{(elbow + arm.reach) / 2, 0.9F * radius}, Ball{arm.reach, 0.8F * radius},
        Ball{arm.reach + arm.end * Vec3(0, -0.65F * hand_length(build), 0), 0.05F * physique.size()}};
    Vec3 swing = Vec3::Zero();
    for (int pass = 0; pass < 3; ++pass) {
        const Vec3 before = swing;
        Quat rotation = from_rotation_vector(swing);
        for (const Ball& ball : balls) {
            const Vec3 lever = rotation * ball.centre;
            const Vec3 push =
                push_out(slices, physique.slice_spacing, {shoulder + lever, ball.radius + 2 * physique.clothes});
            if (!push.isZero(1e-4F)) {
                swing += lever.cross(push) / std::max(lever.squaredNorm(), 0.04F);
                rotation = from_rotation_vector(swing);
            }
        }
        if (swing == before) {
            break;
        }
    }
    return swing * std::min(1.0F, greatest_swing / std::max(swing.norm(), 1e-6F));
}

float height_of_hand(const Physique& physique, const Vec3& shoulder, const Limb& arm, const LimbBuild& build) {
    const float fingers = (arm.end * Vec3(0, -0.8F * hand_length(build), 0)).y();
    return shoulder.y() + arm.reach.y() + std::min(fingers, 0.0F) - 0.03F * physique.size();
}

}  // namespace

void part_thighs(const Physique& physique, Stance& stance) {
    const Vec3 left = stance.pelvis * Vec3::UnitX();
    const float apart = left.dot(stance.legs[0].reach - stance.legs[1].reach);
    const float spread = physique.thigh_spread * smoothstep(4 * physique.thigh_spread + 0.01F, 0, apart);
    for (const int side : both_sides) {
        Vec3& reach = stance.legs[side].reach;
        reach = (reach + left * (outwards(side) * spread)).normalized() * reach.norm();
    }
}

float body_height(const Physique& physique, const Stance& stance) {
    const TrunkPlaces places = place_trunk(physique, stance);
    const std::size_t skull = physique.spine.size() - 1;
    const float size = physique.size();
    float height = (places.spine[skull] + stance.spine[skull] * Vec3(0, 0.05F, 0.02F) * size).y() - 0.095F * size;
    height = std::min(height, stance.hips.y() - 0.09F * size);
    const std::vector<PlacedSlice> slices = place_slices(physique, stance, places);
    for (std::size_t k = 0; k < slices.size(); ++k) {
        // Thighs and buttocks flatten under a body that sits.
        if (physique.trunk[k].carrier == TrunkSlice::Carrier::vertebra ||
            (physique.trunk[k].carrier == TrunkSlice::Carrier::pelvis &&
             physique.trunk[k].centre.y() > -physique.slice_spacing / 2)) {
            const PlacedSlice& slice = slices[k];
            height = std::min(height, slice.centre.y() - std::hypot(slice.axes(1, 0) * slice.half_width,
                                                                    slice.axes(1, 2) * slice.half_depth));
        }
    }
    for (const int side : both_sides) {
        const LimbBuild& leg = physique.legs[side];
        const Vec3 knee = hip_of(physique, stance, side) + solve_limb(leg, stance.legs[side]).middle;
        height = std::min(height, knee.y() - leg.middle_radius);
    }
    return height;
}

float hand_height(const Physique& physique, const Stance& stance) {
    const TrunkPlaces places = place_trunk(physique, stance);
    return std::min(height_of_hand(physique, places.shoulders[0], stance.arms[0], physique.arms[0]),
                    height_of_hand(physique, places.shoulders[1], stance.arms[1], physique.arms[1]));
}

void clear_arms(const Physique& physique, std::span<Stance> stances, double frame_time) {
    std::array<std::vector<Vec3>, 2> swings;
    std::array<std::vector<Vec3>, 2> shoulders;
    for (const Stance& stance : stances) {
        const TrunkPlaces places = place_trunk(physique, stance);
        const std::vector<PlacedSlice> slices = place_slices(physique, stance, places);
        for (const int side : both_sides) {
            const Vec3 swing =
                swing_clear(physique, slices, places.shoulders[side], physique.arms[side], stance.arms[side]);
            swings[side].push_back(stance.spine[physique.chest].conjugate() * swing);
            shoulders[side].push_back(places.shoulders[side]);
        }
    }
    for (const int side : both_sides) {
        swings[side] = blurred(swings[side], frames_in(0.08, frame_time));
        for (std::size_t f = 0; f < stances.size(); ++f) {
            Limb& arm = stances[f].arms[side];
            const Quat swing = from_rotation_vector(stances[f].spine[physique.chest] * swings[side][f]);
            arm = {swing * arm.reach, swing * arm.hinge, swing * arm.end};
            arm.reach.y() -= std::min(height_of_hand(physique, shoulders[side][f], arm, physique.arms[side]), 0.0F);
        }
    }
}

}  // namespace toile::motion
