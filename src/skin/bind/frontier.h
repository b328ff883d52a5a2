#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "toile/mesh/mesh.h"

namespace toile::bind {

inline constexpr float unreached = std::numeric_limits<float>::infinity();

/// The state of Dijkstra's search for the shortest ways to some numbered places.
class Frontier {
public:
    std::vector<float> distances;

    explicit Frontier(std::size_t count) : distances(count, unreached) {}

    /// Returns whether this is the shortest way there so far.
    bool offer(Index place, float distance) {
        if (!(distance < distances[place])) {
            return false;
        }
        distances[place] = distance;
        open_.emplace(distance, place);
        return true;
    }

    /// The nearest place that has not been taken yet.
    std::optional<Index> take() {
        while (!open_.empty()) {
            const auto [distance, place] = open_.top();
            open_.pop();
            if (distance == distances[place]) {
                return place;
            }
        }
        return std::nullopt;
    }

private:
    using Entry = std::pair<float, Index>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

}  // namespace toile::bind
