#include <mutex>

#include "toile/mesh/stencils.h"
#include "toile/skin/figure.h"

namespace toile {
namespace {

struct Refinement {
    Subdivision subdivision;
    std::shared_ptr<const Weights> weights;
};

std::shared_ptr<const Weights> refine_weights(const Weights& coarse, const Stencils& stencils) {
    Weights fine(stencils.size());
    std::vector<std::pair<int, float>> shares;
    for (std::size_t v = 0; v < fine.size(); ++v) {
        shares.clear();
        for (Index term = stencils.starts[v]; term < stencils.starts[v + 1]; ++term) {
            const Influences& source = coarse[stencils.sources[term]];
            for (int i = 0; i < max_influences && source.weights[i] > 0; ++i) {
                shares.emplace_back(source.joints[i], stencils.shares[term] * source.weights[i]);
            }
        }
        fine[v] = shares.empty() ? Influences{} : make_influences(shares);
    }
    return std::make_shared<const Weights>(std::move(fine));
}

/// Kept for as long as anyone else holds the topology and the weights.
std::shared_ptr<const Refinement> refinement_of(const Surface& surface) {
    struct Entry {
        std::weak_ptr<const Topology> topology;
        std::weak_ptr<const Weights> weights;
        std::shared_ptr<const Refinement> refinement;
    };
    static std::mutex mutex;
    static std::vector<Entry> entries;
    const std::scoped_lock lock(mutex);
    std::erase_if(entries, [](const Entry& entry) {
        return entry.topology.expired() || (entry.refinement->weights && entry.weights.expired());
    });
    for (const Entry& entry : entries) {
        if (entry.topology.lock() == surface.mesh.topology && entry.weights.lock() == surface.weights) {
            return entry.refinement;
        }
    }
    auto made = std::make_shared<Refinement>();
    made->subdivision = subdivide(*surface.mesh.topology);
    if (surface.weights) {
        made->weights = refine_weights(*surface.weights, made->subdivision.fine);
    }
    entries.push_back({surface.mesh.topology, surface.weights, made});
    return made;
}

}  // namespace

Surface smoothed(const Surface& surface) {
    const auto refinement = refinement_of(surface);
    // Subdivision shrinks a surface, and the tape would float above it: push each vertex out by what it would lose.
    const std::vector<Vec3> positions = surface.mesh.positions.to_vector();
    std::vector<Vec3> cage = refinement->subdivision.limit.apply(positions);
    for (std::size_t v = 0; v < cage.size(); ++v) {
        cage[v] = 2 * positions[v] - cage[v];
    }
    Surface fine = surface;
    fine.mesh = {refinement->subdivision.topology, ChunkedArray<Vec3>(refinement->subdivision.fine.apply(cage))};
    fine.weights = refinement->weights;
    fine.smooth = false;
    return fine;
}

}  // namespace toile
