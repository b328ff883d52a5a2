#pragma once

#include "toile/motion/carriage.h"

namespace toile {

enum class MaskRegion { upper_body, lower_body, head, left_arm, right_arm, left_hand, right_hand, left_leg, right_leg };

constexpr auto enum_names(MaskRegion /*tag*/) {
    return std::array{"upper_body", "lower_body", "head",     "left_arm", "right_arm",
                      "left_hand",  "right_hand", "left_leg", "right_leg"};
}

/// Some of a figure's joints; all of them, if it names none.
struct JointMask {
    std::vector<MaskRegion> regions;
    std::vector<std::string> branches;
    std::vector<std::string> joints;

    [[nodiscard]] bool empty() const { return regions.empty() && branches.empty() && joints.empty(); }
    /// For each joint, whether it is one of them. What the figure lacks is passed over.
    [[nodiscard]] std::vector<bool> on(const Carriage& figure) const;
    /// Throws Error at a region or a joint that the figure lacks.
    void check(const Carriage& figure) const;

    static void fields(auto& self, auto&& field) {
        field(self.regions, {.name = "regions", .help = "Parts of a humanoid"});
        field(self.branches, {.name = "branches", .help = "Joints, each with all below it"});
        field(self.joints, {.name = "joints", .help = "Single joints"});
    }
    bool operator==(const JointMask&) const = default;
};

}  // namespace toile
