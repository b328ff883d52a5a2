#pragma once

#include <span>
#include <string>
#include <vector>

#include "toile/skin/examples.h"

namespace toile {

/// Distances between a skin and its examples, over every vertex of every example.
struct SkinError {
    float mean = 0;
    float worst = 0;
};

/// By the figure's method, on the surfaces that the examples share with it.
[[nodiscard]] SkinError skin_error(const Figure& figure, std::span<const Example> examples,
                                   const Progress& progress = {});

struct LearnSettings {
    int limit = max_influences;  ///< of joints for one vertex
    int new_joints = 24;         ///< the most that may be added
    bool move_rest = true;       ///< whether the vertices may move in the bind pose
};

struct LearnedSkin {
    Figure figure;     ///< it blends linearly, and shows no fixes
    SkinError before;  ///< of the weights that it had, blended linearly
    SkinError after;
    std::vector<std::string> added;     ///< driven leaves at the end of the skeleton, the most useful first
    std::vector<std::string> unturned;  ///< joints that hold skin, and that no example turns
};

inline constexpr std::size_t fewest_examples = 3;

/// Throws Error, which names the example, if it is a scan.
void check_shares_vertices(const Figure& figure, const Example& example);

/// Fits linear blend skinning to examples (Mohr and Gleicher 2003), on the surfaces that all of them share with the
/// figure. Those must have weights, however rough: they stay wherever the examples say nothing.
/// Throws Error at too few examples, at a scan, or if no example leaves the bind pose.
[[nodiscard]] LearnedSkin learn_skin(Figure figure, std::vector<Example> examples, const LearnSettings& settings = {},
                                     Progress progress = {});

/// A pose of the skeleton as it was before driven joints were appended, for the skeleton as it is now.
[[nodiscard]] Pose with_added_joints(const Skeleton& skeleton, Pose pose);

inline constexpr std::size_t most_scans = 200;

struct BlendedScans {
    Figure figure;     ///< it shows its fixes
    SkinError before;  ///< these two count the vertices that the scans cover
    SkinError after;
    std::vector<std::string> parts;  ///< the names of the new regions
    std::vector<float> coverage;     ///< for each scan, the share of the skin's area that it covers
    int replaced = 0;                ///< regions of earlier scans that lay under the new ones
};

/// Turns posed scans into pose fixes that are blended by their nearest neighbours, part by part (Allen, Curless and
/// Popović 2002). A scan may have holes, or show only a limb; it counts where it lies within `reach` of the skin.
/// Throws Error at a scan that does not lie on the skin.
[[nodiscard]] BlendedScans blend_examples(const Figure& figure, std::span<const Example> scans, float reach,
                                          Progress progress = {});

}  // namespace toile
