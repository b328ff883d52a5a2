#pragma once

#include "toile/scene/scene.h"

namespace toile {

struct Bookmark {
    std::string name;
    Camera camera;

    static void fields(auto& self, auto&& field) {
        field(self.name, {.name = "name", .help = "No two share one", .required = true});
        field(self.camera, {.name = "camera", .help = "The view", .required = true});
    }
};

/// The fly-through passes a bookmark at a time.
struct ViewKey {
    std::string bookmark;
    double time = 0;
    double hold = 0;

    static void fields(auto& self, auto&& field) {
        field(self.bookmark, {.name = "bookmark", .help = "Its name", .required = true});
        field(self.time,
              {.name = "time", .help = "When it is reached", .quantity = Quantity::time, .minimum = 0, .maximum = 1e5});
        field(self.hold, {.name = "hold",
                          .help = "How long the camera rests there",
                          .quantity = Quantity::time,
                          .minimum = 0,
                          .maximum = 1e5});
    }
};

/// The views that the user has kept, and the fly-through between them. The operations use a scene's first.
struct ViewsPart final : Part {
    std::vector<Bookmark> bookmarks;
    std::vector<ViewKey> keys;  ///< in the order of their times

    static void fields(auto& self, auto&& field) {
        field(self.bookmarks, {.name = "bookmarks", .help = "The views"});
        field(self.keys, {.name = "keys", .help = "The fly-through"});
    }
    void validate() const;

    /// Nothing where there are no keys.
    [[nodiscard]] std::optional<Camera> camera_at(double time) const;

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] double duration(const Scene& scene) const override;
    void evaluate(const Placement& placement, Frame& frame) const override;
};

}  // namespace toile
