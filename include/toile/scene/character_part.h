#pragma once

#include "toile/scene/rigged_part.h"

namespace toile {

/// Meshes that the user brought, on any skeleton or none.
struct CharacterPart final : RiggedPart {
    Figure figure;
    bool stands_bound = false;

    static void fields(auto& self, auto&& field) {
        field(self.figure, {.name = "figure", .help = "Its meshes, skeleton and skinning", .required = true});
        field(self.stands_bound,
              {.name = "stands_bound",
               .help = "Whether it stands in its bind pose while no clip plays, rather than its rest pose"});
        RiggedPart::fields(self, field);
    }

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::shared_ptr<RiggedPart> copy() const override;
    [[nodiscard]] Figure edited_figure(const Object& /*object*/) const override { return figure; }
    void keep_figure(const Object& /*object*/, Figure edited) override { figure = std::move(edited); }
    [[nodiscard]] Pose still_pose(const Object& /*object*/) const override {
        return stands_bound ? figure.bind_pose : rest_pose(*figure.skeleton);
    }
};

}  // namespace toile
