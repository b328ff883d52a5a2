#pragma once

#include "toile/core/camera.h"
#include "toile/core/value.h"

namespace toile {

/// What "export" and "render" both take of a picture.
struct Sight {
    Value size = "1280x720";
    std::optional<Camera> camera;
    std::string bookmark;
    bool replay = false;
    double replay_speed = 1;

    [[nodiscard]] bool has_view() const { return camera || !bookmark.empty(); }

    static void fields(auto& self, auto&& field) {
        field(self.size, {.name = "size", .help = "A picture's width and height in pixels: `1280x720` or a list"});
        field(self.camera, {.name = "camera", .help = "The view of a picture"});
        field(self.bookmark, {.name = "bookmark", .help = "Or the name of one of the scene's views"});
        field(self.replay, {.name = "replay", .help = "Whether a picture shows only what had been drawn by its time"});
        field(self.replay_speed, {.name = "replay_speed",
                                  .help = "How many seconds of drawing go by in one",
                                  .minimum = 0.001,
                                  .maximum = 1e6});
    }
};

}  // namespace toile
