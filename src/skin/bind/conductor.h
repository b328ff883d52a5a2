#pragma once

#include <functional>
#include <utility>
#include <vector>

#include "bind/solid.h"
#include "toile/core/progress.h"

namespace toile::bind {

/// One vertex's weights while they are worked out: joints and shares, of any number and sum.
using Holds = std::vector<std::pair<int, float>>;

/// How a node takes part in the spread of one joint's weight.
struct Pull {
    float strength = 0;  ///< 1 over the square of the length in which a weight fades here; infinite to keep it at 0
    float target = 0;    ///< the weight that it is pulled towards
};

/// A solid's surface as something that weights spread through, as heat does through a sheet.
class Conductor {
public:
    struct Link {
        Index to = 0;
        float conductance = 0;
    };

    explicit Conductor(const Solid& solid);

    /// Lets weights pass between two nodes, as they do along an edge.
    void join(Index a, Index b, float conductance);
    [[nodiscard]] const std::vector<Link>& links(Index node) const { return links_[node]; }

    /// Solves -Δw + strength (w - target) = 0 for each joint that `sources` names, as far from the nodes that name it
    /// as the weight reaches. `pull` is given a joint, a node and the joint's share in `sources` there, on any thread.
    [[nodiscard]] std::vector<Holds> spread(const std::vector<Holds>& sources,
                                            const std::function<Pull(int, Index, float)>& pull,
                                            const Progress& progress) const;

private:
    using Field = std::vector<std::pair<Index, float>>;
    [[nodiscard]] Field spread_one(const Field& sources, const std::function<Pull(Index, float)>& pull,
                                   const Progress& progress) const;

    const Solid& solid_;
    std::vector<std::vector<Link>> links_;
};

/// Calls `work` with each number below `count`, on any thread, and reports how far it is.
void for_each_index(std::size_t count, const Progress& progress, const std::function<void(Index)>& work);

}  // namespace toile::bind
