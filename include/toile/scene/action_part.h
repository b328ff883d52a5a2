#pragma once

#include "toile/motion/keys.h"
#include "toile/scene/scene.h"

namespace toile {

/// A clip of keys for one object, which runs from 0 to its last key. It plays where a strip of that object's tracks
/// holds it. The events of its own object are in the clip's time.
struct ActionPart final : Part {
    ObjectId object = 0;
    Keys keys;

    static void fields(auto& self, auto&& field) {
        field(self.object, {.name = "object", .help = "The id of the object that it is for"});
        field(self.keys, {.name = "keys", .help = "By the paths of that object's properties"});
    }
    void validate() const { validate_keys(keys); }

    /// The time of the last key.
    [[nodiscard]] double length() const;

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] std::vector<ObjectId> dependencies() const override { return {object}; }
    void renumber(const std::function<ObjectId(ObjectId)>& new_id) { object = new_id(object); }
    [[nodiscard]] bool is_clip() const override { return true; }
    void evaluate(const Placement& /*placement*/, Frame& /*frame*/) const override {}
};

}  // namespace toile
