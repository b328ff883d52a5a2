#pragma once

#include "toile/scene/scene.h"

namespace toile {

/// Whether the object's stored result is missing, or was solved from other inputs than it has now.
[[nodiscard]] bool is_stale(const Scene& scene, ObjectId id);
[[nodiscard]] bool any_stale(const Scene& scene);
/// Whether all that is stale in `earlier` still has the same inputs, so that solving it there is still of use.
[[nodiscard]] bool has_inputs_of(const Scene& scene, const Scene& earlier);

/// The scene with whatever was stale solved again, in the order of dependencies.
[[nodiscard]] Scene refreshed(Scene scene, Progress progress = {});

/// The same for some objects alone. They must include what they depend on, and no garment.
[[nodiscard]] Scene refreshed(Scene scene, const std::function<bool(const Object&)>& wanted, Progress progress = {});

/// `scene` with those results of `solved` that fit its inputs. The others are dropped.
[[nodiscard]] Scene with_results_of(Scene scene, const Scene& solved);

/// `edited`, in which the results that were fresh in `before` count as fresh: for an edit that changes no result.
[[nodiscard]] Scene with_same_results(Scene edited, const Scene& before);

}  // namespace toile
