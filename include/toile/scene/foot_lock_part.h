#pragma once

#include "toile/motion/foot_lock.h"
#include "toile/scene/reaching_part.h"

namespace toile {

/// Keeps a figure's planted feet from sliding, whatever moves it: clips, cross-fades, keys or its parent.
/// The corrections are solved again when that motion or the body changes.
struct FootLockPart final : ReachingPart {
    using Solution = FootLocks;

    static constexpr double step = 1.0 / 120;
    static constexpr double longest = 1200;  ///< seconds; later motion is left as it is

    std::optional<std::vector<FootContact>> contacts;
    double ease = 0.2;
    float weight = 1;

    static void fields(auto& self, auto&& field) {
        ReachingPart::fields(self, field);
        field(self.contacts, {.name = "contacts", .help = "When each foot is planted; with none, they are found"});
        field(self.ease, {.name = "ease",
                          .help = "How long a foot in the air takes to return to its own path",
                          .quantity = Quantity::time,
                          .minimum = 0.02,
                          .maximum = 2});
        field(self.weight, {.name = "weight",
                            .help = "How much of the slide is taken out",
                            .quantity = Quantity::fraction,
                            .minimum = 0,
                            .maximum = 1,
                            .keyable = true});
    }

    [[nodiscard]] const Kind& kind() const override;
    [[nodiscard]] Value solver_inputs() const override;
    [[nodiscard]] Value scene_inputs(const Scene& scene) const override;
    [[nodiscard]] std::shared_ptr<const void> solve(const Scene& scene, const Progress& progress) const override;
    [[nodiscard]] bool solves_slowly() const override { return true; }
    [[nodiscard]] bool reaches_first() const override { return true; }
    void reach(const Object& object, Reaching& reaching) const override;
};

/// Null if its feet are not locked.
[[nodiscard]] const Object* foot_lock_of(const Scene& scene, ObjectId figure);

/// A figure's legs after the stage `last`, at each of `FootLockPart::step`, for as long as anything moves it.
[[nodiscard]] std::vector<LegSamples> sample_legs(const Scene& scene, ObjectId figure, Stage last,
                                                  const Progress& progress = {});

}  // namespace toile
