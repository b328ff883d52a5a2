#pragma once

#include <span>

#include "toile/rig/body_plan.h"

namespace toile {

/// A stretch of time in which a foot stands on the ground.
struct FootContact {
    std::string foot;  ///< its ankle joint
    double from = 0;
    double to = 0;

    static void fields(auto& self, auto&& field) {
        const auto time = [](std::string_view name, std::string_view help) {
            return FieldInfo{name, help, Quantity::time, 0, 1e5, false, true};
        };
        field(self.foot, {.name = "foot", .help = "The ankle joint", .required = true});
        field(self.from, time("from", "When it lands"));
        field(self.to, time("to", "When it lifts"));
    }
    void validate() const;
};

/// Where a leg is in the world at one time.
struct LegSample {
    Vec3 hip;
    Vec3 ankle;
    Vec3 heel;              ///< on the sole, where the foot rocks back
    Vec3 ball;              ///< the joint about which it rolls forwards
    float ball_height = 0;  ///< of that over the sole
    float length = 0;       ///< from the hip through the knee to the ankle
};

[[nodiscard]] LegSample sample_leg(const BodyPlan& plan, const PlannedLimb& leg,
                                   std::span<const Affine> world_from_joint);

/// One leg at even steps from time 0. All of a figure's have as many samples.
struct LegSamples {
    std::string foot;
    std::vector<LegSample> samples;
};

/// What must be added to one foot at each of those steps: a move in the world, and a turn about the vertical.
struct FootCorrection {
    std::string foot;
    std::vector<Vec4> steps;

    static void fields(auto& self, auto&& field) {
        field(self.foot, {.name = "foot"});
        field(self.steps, {.name = "steps"});
    }
};

struct FootLocks {
    double step = 1;
    std::vector<FootContact> contacts;
    std::vector<FootCorrection> feet;
    std::vector<float> sinks;  ///< how far the hips come down, so that the legs still reach

    static void fields(auto& self, auto&& field) {
        field(self.step, {.name = "step", .quantity = Quantity::time, .minimum = 1e-4});
        field(self.contacts, {.name = "contacts"});
        field(self.feet, {.name = "feet"});
        field(self.sinks, {.name = "sinks"});
    }
    void validate() const;
};

/// When each foot is low and moves much more slowly than the hips, in the order of the legs and then of time.
[[nodiscard]] std::vector<FootContact> find_foot_contacts(std::span<const LegSamples> legs, double step);

/// Holds each foot still through its contacts while it rolls from heel to ball, and eases in and out over `ease`
/// seconds while it is in the air (Kovar, Schreiner and Gleicher 2002). A foot that skids further than a third of its
/// leg from the middle of its contact is taken to mean it, and goes along.
[[nodiscard]] FootLocks lock_feet(std::span<const LegSamples> legs, double step, std::vector<FootContact> contacts,
                                  double ease);

/// For each contact, the furthest that the part of the foot that is on the ground strays from where it landed.
[[nodiscard]] std::vector<float> foot_slides(std::span<const LegSamples> legs, double step,
                                             std::span<const FootContact> contacts);

}  // namespace toile
