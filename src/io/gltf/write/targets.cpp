#include "gltf/write/targets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>

#include "toile/skin/pose_fixes.h"

namespace toile::gltf {
namespace {

/// In metres, for one region. Two may overlap.
constexpr float tolerance = 5e-5F;
/// A fix that never moves the skin by this much is left out.
constexpr float unseen = 5e-6F;
/// In seconds. Importers merge keys that are much closer.
constexpr float shortest_step = 1e-3F;

struct FixKey {
    float time = 0;
    std::vector<float> weights;
};

/// A fix as a target whose weight stays from 0 to 1, since Blender cuts animated weights off at those.
struct FixTarget {
    std::size_t shape = 0;
    float factor = 1;  ///< of the shape; below 0 for the target that stands for its negative weights

    [[nodiscard]] float weight(const std::vector<float>& weights) const {
        return std::max(weights[shape] / factor, 0.0F);
    }
};

std::shared_ptr<const Morph> scaled(const std::shared_ptr<const Morph>& shape, float factor) {
    if (factor == 1) {
        return shape;
    }
    auto morph = std::make_shared<Morph>(*shape);
    morph->name += factor < 0 ? " reversed" : "";
    for (std::vector<Vec3>* offsets : {&morph->offsets, &morph->normal_offsets}) {
        for (Vec3& offset : *offsets) {
            offset *= factor;
        }
    }
    return morph;
}

/// Follows the weights of all of one surface's fixes, region after region.
class FixFollower {
public:
    FixFollower(const AssetFigure& item, const Surface& surface, const Progress& progress)
        : figure_(item.figure), surface_(surface), progress_(progress) {
        for (const MorphLayer& layer : fix_layers(figure_, surface, node_pose(item))) {
            for (std::size_t m = 0; m < layer.weights.size(); ++m) {
                shapes.emplace_back(layer.morphs, &(*layer.morphs)[m]);
                still.push_back(layer.weights[m]);
            }
            region_ends_.push_back(shapes.size());
        }
        sizes_.assign(shapes.size(), -1);
        ranges_.resize(shapes.size());
        note(still);
    }

    std::vector<std::shared_ptr<const Morph>> shapes;
    std::vector<float> still;

    /// Those that are applied in the still pose, or in any clip so far.
    std::vector<FixTarget> used() {
        std::vector<FixTarget> targets;
        for (std::size_t m = 0; m < shapes.size(); ++m) {
            for (const float extreme : ranges_[m]) {
                if (extreme != 0 && std::abs(extreme) * size_of(m) > unseen) {
                    targets.push_back({m, std::copysign(std::max(std::abs(extreme), 1.0F), extreme)});
                }
            }
        }
        return targets;
    }

    std::vector<FixKey> follow(const Clip& clip) {
        std::vector<FixKey> keys;
        for (const float time : sample_times(clip)) {
            FixKey next = key_at(clip, time);
            if (!keys.empty()) {
                refine(clip, next, keys);
            }
            keys.push_back(std::move(next));
        }
        return keys;
    }

private:
    /// How far a shape moves the vertex that it moves most.
    float size_of(std::size_t shape) {
        if (sizes_[shape] < 0) {
            float squared = 0;
            for (const Vec3& offset : shapes[shape]->offsets) {
                squared = std::max(squared, offset.squaredNorm());
            }
            sizes_[shape] = std::sqrt(squared);
        }
        return sizes_[shape];
    }

    void note(const std::vector<float>& weights) {
        for (std::size_t m = 0; m < weights.size(); ++m) {
            ranges_[m] = {std::max(ranges_[m][0], weights[m]), std::min(ranges_[m][1], weights[m])};
        }
    }

    FixKey key_at(const Clip& clip, float time) {
        progress_.check();
        FixKey key{time};
        if (!shapes.empty()) {
            for (const MorphLayer& layer : fix_layers(figure_, surface_, sample(clip, time))) {
                key.weights.insert(key.weights.end(), layer.weights.begin(), layer.weights.end());
            }
            note(key.weights);
        }
        return key;
    }

    bool lies_between(const FixKey& middle, const FixKey& before, const FixKey& after) {
        std::size_t m = 0;
        return std::ranges::all_of(region_ends_, [&](std::size_t end) {
            float error = 0;
            for (; m < end; ++m) {
                const float off = std::abs(middle.weights[m] - (before.weights[m] + after.weights[m]) / 2);
                error += off == 0 ? 0 : off * size_of(m);
            }
            return error <= tolerance;
        });
    }

    /// Adds the keys that are needed between the last one and `next`.
    void refine(const Clip& clip, const FixKey& next, std::vector<FixKey>& keys) {
        if (next.time - keys.back().time < 2 * shortest_step) {
            return;
        }
        FixKey middle = key_at(clip, (keys.back().time + next.time) / 2);
        if (middle.time > keys.back().time && middle.time < next.time && !lies_between(middle, keys.back(), next)) {
            refine(clip, middle, keys);
            keys.push_back(std::move(middle));
            refine(clip, next, keys);
        }
    }

    const Figure& figure_;
    const Surface& surface_;
    const Progress& progress_;
    std::vector<std::size_t> region_ends_;
    std::vector<float> sizes_;                  ///< below 0 until it is needed
    std::vector<std::array<float, 2>> ranges_;  ///< the greatest weight of each shape, and the least
};

/// For each of the surface's own targets; null where the clip leaves it alone.
std::vector<const Curve<float>*> curves_of(const Clip& clip, const Surface& surface) {
    std::vector<const Curve<float>*> curves;
    for (std::size_t m = 0; surface.morphs && m < surface.morphs->size(); ++m) {
        const auto found = clip.morphs.find((*surface.morphs)[m].name);
        curves.push_back(found == clip.morphs.end() ? nullptr : found->second.get());
    }
    return curves;
}

/// The curves as they were authored. Gives no keys if they differ in their times or interpolation.
WeightKeys side_by_side(const std::vector<const Curve<float>*>& curves, const std::vector<float>& still) {
    const auto first = std::ranges::find_if(curves, [](const auto* curve) { return curve != nullptr; });
    if (first == curves.end()) {
        return {.times = {0}, .values = still};
    }
    WeightKeys keys{(*first)->interpolation, (*first)->times};
    if (std::ranges::any_of(curves, [&](const auto* curve) {
            return curve && (curve->times != keys.times || curve->interpolation != keys.interpolation);
        })) {
        return {};
    }
    using Row = std::vector<float> Curve<float>::*;
    const Row values = &Curve<float>::values;
    const std::vector<Row> rows = keys.interpolation == Interpolation::cubic
                                      ? std::vector<Row>{&Curve<float>::slopes_in, values, &Curve<float>::slopes_out}
                                      : std::vector<Row>{values};
    for (std::size_t key = 0; key < keys.times.size(); ++key) {
        for (const Row row : rows) {
            for (std::size_t m = 0; m < curves.size(); ++m) {
                keys.values.push_back(curves[m] ? (curves[m]->*row)[key] : row == values ? still[m] : 0);
            }
        }
    }
    return keys;
}

WeightKeys sampled(const std::vector<const Curve<float>*>& curves, const std::vector<float>& still,
                   const std::vector<FixKey>& fix_keys, const std::vector<FixTarget>& used) {
    WeightKeys keys;
    for (const FixKey& key : fix_keys) {
        keys.times.push_back(key.time);
        for (std::size_t m = 0; m < curves.size(); ++m) {
            keys.values.push_back(curves[m] ? curves[m]->at(key.time) : still[m]);
        }
        for (const FixTarget& target : used) {
            keys.values.push_back(target.weight(key.weights));
        }
    }
    return keys;
}

}  // namespace

Targets plan_targets(const AssetFigure& item, const Surface& surface, const Progress& progress) {
    Targets targets;
    bool moves = false;
    for (std::size_t m = 0; surface.morphs && m < surface.morphs->size(); ++m) {
        const Morph& morph = (*surface.morphs)[m];
        const auto given = item.morphs.find(morph.name);
        targets.morphs.emplace_back(surface.morphs, &morph);
        targets.still.push_back(given == item.morphs.end() ? 0 : given->second);
        moves = moves ||
                std::ranges::any_of(item.clips, [&](const Clip& clip) { return clip.morphs.contains(morph.name); });
    }

    FixFollower fixes(item, surface, progress);
    std::vector<std::vector<FixKey>> fix_keys(item.clips.size());
    for (std::size_t c = 0; c < item.clips.size() && !fixes.shapes.empty(); ++c) {
        fix_keys[c] = fixes.follow(item.clips[c]);
    }
    const std::vector<FixTarget> used = fixes.used();
    const bool has_fixes = !used.empty();
    for (std::size_t c = 0; c < item.clips.size() && (moves || has_fixes); ++c) {
        const std::vector<const Curve<float>*> curves = curves_of(item.clips[c], surface);
        WeightKeys keys = has_fixes ? WeightKeys() : side_by_side(curves, targets.still);
        if (keys.times.empty()) {
            keys = sampled(curves, targets.still, has_fixes ? fix_keys[c] : fixes.follow(item.clips[c]), used);
        }
        targets.clips.push_back(std::move(keys));
    }
    for (const FixTarget& target : used) {
        targets.morphs.push_back(scaled(fixes.shapes[target.shape], target.factor));
        targets.still.push_back(target.weight(fixes.still));
    }
    return targets;
}

}  // namespace toile::gltf
