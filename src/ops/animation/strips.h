#pragma once

#include "toile/scene/tracks_part.h"

namespace toile {

/// The parameters that choose one strip.
struct ChosenStrip {
    std::string strip;
    Value object;

    static void fields(auto& self, auto&& field) {
        field(self.strip, {.name = "strip", .help = "The strip's name", .required = true});
        field(self.object, {.name = "object", .help = "The object that it moves, where several have such a strip"});
    }

    /// Each throws Error, with the nearest name, where there is no such strip.
    [[nodiscard]] const Object& tracks(const Scene& scene) const;
    [[nodiscard]] TimedStrip timed(const Scene& scene) const;
    /// Also plays the tracks. The keys of its weight keep to it if its name changes.
    void edit(Scene& scene, const std::function<void(ClipStrip&)>& change) const;
};

/// The tracks of the object that a parameter gives, or those that it names. Throws Error if it has none.
[[nodiscard]] const Object& tracks_for(const Scene& scene, const Value& name_or_id);

}  // namespace toile
