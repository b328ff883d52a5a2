#pragma once

#include "toile/scene/rigged_part.h"

namespace toile {

/// Meshes that the user brought, on any skeleton or none. It stands in its skeleton's rest pose while no clip plays.
struct CharacterPart final : RiggedPart {
    Figure figure;

    static void fields(auto& self, auto&& field) {
        field(self.figure, {.name = "figure", .help = "Its meshes, skeleton and skinning", .required = true});
        RiggedPart::fields(self, field);
    }

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::shared_ptr<RiggedPart> copy() const override;
    [[nodiscard]] Figure edited_figure(const Object& /*object*/) const override { return figure; }
    void keep_figure(const Object& /*object*/, Figure edited) override { figure = std::move(edited); }
    [[nodiscard]] Pose still_pose(const Object& /*object*/) const override { return rest_pose(*figure.skeleton); }
};

}  // namespace toile
