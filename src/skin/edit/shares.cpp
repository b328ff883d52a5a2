#include "shares.h"

namespace toile {

void Shares::add(int joint, float share) {
    const auto known = std::ranges::find(shares_, joint, &std::pair<int, float>::first);
    (known != shares_.end() ? *known : shares_.emplace_back(joint, 0)).second += share;
}

void Shares::add(const Influences& influences, float scale) {
    for (int i = 0; i < max_influences && influences.weights[i] > 0; ++i) {
        add(influences.joints[i], scale * influences.weights[i]);
    }
}

Influences Shares::fitted_into(const Influences& before, const Locks& locks, int limit) const {
    const auto heaviest_first = [](const std::pair<int, float>& share) {
        return std::pair(-share.second, share.first);
    };
    std::vector<std::pair<int, float>> locked;
    for (int i = 0; i < max_influences && before.weights[i] > 0; ++i) {
        if (locks[before.joints[i]]) {
            locked.emplace_back(before.joints[i], before.weights[i]);
        }
    }
    std::vector<std::pair<int, float>> kept = shares_;
    std::erase_if(kept, [&](const auto& share) { return locks[share.first] || share.second < 1e-5F; });
    const float room = free_weight(before, locks);
    if (kept.empty() || room == 0) {
        return before;
    }
    std::ranges::sort(kept, {}, heaviest_first);
    kept.resize(std::clamp<std::ptrdiff_t>(limit - std::ssize(locked), 1, std::ssize(kept)));
    float sum = 0;
    for (const auto& share : kept) {
        sum += share.second;
    }
    for (auto& share : kept) {
        share.second *= room / sum;
    }
    std::ranges::copy(locked, std::back_inserter(kept));
    std::ranges::sort(kept, {}, heaviest_first);
    Influences after;
    for (std::size_t i = 0; i < kept.size(); ++i) {
        after.joints[i] = static_cast<std::uint16_t>(kept[i].first);
        after.weights[i] = kept[i].second;
    }
    return after;
}

float free_weight(const Influences& influences, const Locks& locks) {
    float sum = 0;
    for (int i = 0; i < max_influences; ++i) {
        sum += locks[influences.joints[i]] ? 0 : influences.weights[i];
    }
    return sum;
}

void change_weights(Figure& figure, const SkinGraph& graph,
                    const std::function<Influences(Index, const Influences&)>& change) {
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        if (auto& weights = figure.surfaces[s].weights) {
            Weights changed(weights->size());
            std::ranges::transform(graph.nodes[s], *weights, changed.begin(), change);
            if (changed != *weights) {
                weights = std::make_shared<const Weights>(std::move(changed));
            }
        }
    }
}

}  // namespace toile
