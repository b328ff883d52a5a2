#pragma once

#include "toile/core/light.h"
#include "toile/scene/scene.h"

// Cameras and lights.

namespace toile {

/// What points down its own -Z, or else at another object.
struct AimedPart : Part {
    /// A figure is met at its first joint, unless another place is named. One that is gone is passed over.
    Parent aim;

    static void fields(auto& self, auto&& field) {
        field(self.aim, {.name = "aim", .help = "What it stays pointed at, however it is turned; only its roll holds"});
    }

    [[nodiscard]] std::vector<ObjectId> watches() const override;
    void renumber(const std::function<ObjectId(ObjectId)>& new_id);
};

struct CameraPart final : AimedPart {
    float field_of_view = radians(30);
    bool films = true;
    bool orthographic = false;
    float distance = 4;

    static void fields(auto& self, auto&& field) {
        field(self.field_of_view, {.name = "field_of_view",
                                   .help = "From the bottom of the picture to its top",
                                   .quantity = Quantity::angle,
                                   .minimum = 0.001,
                                   .maximum = 3,
                                   .keyable = true});
        field(self.films, {.name = "films",
                           .help = "Whether it makes the picture; of several, the one that was keyed on last does",
                           .keyable = true});
        field(self.orthographic, {.name = "orthographic", .help = "Whether lines of sight are parallel"});
        field(self.distance, {.name = "distance",
                              .help = "To its subject, unless it is aimed. Nothing nearer than a 50th of it is seen",
                              .quantity = Quantity::length,
                              .minimum = 0.01,
                              .maximum = 1e5,
                              .keyable = true});
        AimedPart::fields(self, field);
    }

    [[nodiscard]] const Kind& kind() const override;
    void evaluate(const Placement& placement, Frame& frame) const override;
};

struct LightPart final : AimedPart {
    Light light;

    static void fields(auto& self, auto&& field) {
        Light::fields(self.light, field);
        AimedPart::fields(self, field);
    }

    [[nodiscard]] const Kind& kind() const override;
    void evaluate(const Placement& placement, Frame& frame) const override;
};

/// The camera that makes the picture at a time, hidden or not; 0 if none does.
[[nodiscard]] ObjectId filming_camera(const Scene& scene, std::optional<double> time);

/// What a camera sees at a time. Throws Error for another kind of object.
[[nodiscard]] Camera camera_at(const Scene& scene, ObjectId id, std::optional<double> time);

/// Where a camera or a light stands and points at a time, with no scale.
[[nodiscard]] Affine aimed_frame(const Scene& scene, ObjectId id, std::optional<double> time);

}  // namespace toile
