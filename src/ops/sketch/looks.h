#pragma once

#include <optional>
#include <string>

#include "toile/scene/canvas_part.h"

namespace toile {

/// Some of the fields of a canvas's Look. The others stay as they are.
struct LookChange {
    std::optional<float> opacity;
    std::optional<bool> one_sided;
    std::optional<sketch::Billboard> billboard;
    Value fade;
    std::optional<Vec4> paper;
    std::optional<Vec2> size;
    std::optional<std::string> picture;

    static void fields(auto& self, auto&& field) {
        field(self.opacity,
              {.name = "opacity", .help = "From 0 to 1", .quantity = Quantity::fraction, .minimum = 0, .maximum = 1});
        field(self.one_sided, info_of("one_sided"));
        field(self.billboard, info_of("billboard"));
        field(self.fade, {.name = "fade",
                          .help = "`{from, full, gone}`: it is whole up to the angle `full` from the direction `from`, "
                                  "in its own frame, and has gone at `gone`"});
        field(self.paper, info_of("paper"));
        field(self.size, info_of("size"));
        field(self.picture,
              {.name = "picture",
               .help = "A PNG or JPEG file to show on the sheet, or empty for none. Unless they are given, "
                       "clear paper becomes opaque, and the height fits the picture"});
    }

    /// Throws Error if the canvas cannot look so.
    void apply(CanvasPart& part) const;

private:
    [[nodiscard]] static FieldInfo info_of(std::string_view name);
};

}  // namespace toile
