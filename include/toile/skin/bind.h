#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "toile/core/progress.h"
#include "toile/skin/figure.h"

namespace toile {

/// `heat` spreads over the skin from the bone that is nearest through the flesh (Baran and Popović 2007).
/// `convolution` blurs the bones along the medial axis (Bloomenthal 2002). `distance` looks through air and flesh
/// alike.
enum class BindMethod { heat, convolution, distance };

constexpr auto enum_names(BindMethod /*tag*/) {
    return std::array{"heat", "convolution", "distance"};
}

struct BindOptions {
    BindMethod method = BindMethod::heat;
    std::vector<int> locked;  ///< joints that keep the weights that they have
    std::vector<int> idle;    ///< joints that are to move no skin
};

struct Binding {
    Figure figure;
    std::vector<int> outside;  ///< joints that lie outside the meshes; each was bound as if it were just inside
};

/// Gives every surface new weights for the figure's skeleton, as it stands in the bind pose. The meshes may be open,
/// in many parts, turned inside out or touching themselves. Throws Error if there is no joint or no face.
[[nodiscard]] Binding bind_skin(const Figure& figure, const BindOptions& options = {}, Progress progress = {});

/// The joints of a skinned figure that only steer others: neither they nor any joint above them has a weight.
[[nodiscard]] std::vector<int> control_joints(const Figure& figure);

struct Transfer {
    Figure figure;
    float matched = 0;  ///< the share of the vertices that lie near the source and face the same way
};

/// Gives `target`, as it stands in its bind pose, the weights of `source` as that stands in `pose`. A target with no
/// joints takes the skeleton too; otherwise joints are paired by name. `locked` counts in the target's skeleton.
/// Throws Error if the source has no weights, or the two skeletons share no name.
[[nodiscard]] Transfer transfer_weights(const Figure& target, const Figure& source, const Pose& pose,
                                        const Affine& target_from_source = Affine::Identity(),
                                        std::span<const int> locked = {}, Progress progress = {});

}  // namespace toile
