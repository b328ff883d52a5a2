#include "toile/skin/smoothed.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

#include "toile/mesh/stencils.h"

namespace toile {
namespace {

/// What was made from each shared input, kept for as long as anyone else holds that input.
template <class Input, class Result>
class Memo {
public:
    /// Null where nothing is kept yet.
    std::shared_ptr<Result>& operator[](const std::shared_ptr<const Input>& input) {
        std::erase_if(results_, [](const auto& entry) { return entry.first.expired(); });
        return results_[input];
    }

private:
    std::map<std::weak_ptr<const Input>, std::shared_ptr<Result>, std::owner_less<>> results_;
};

/// For each source, the points that it has a share in.
Stencils transposed(const Stencils& stencils, std::size_t source_count) {
    Stencils turned{std::vector<Index>(source_count + 1), stencils.sources, stencils.shares};
    for (const Index source : stencils.sources) {
        ++turned.starts[source + 1];
    }
    std::partial_sum(turned.starts.begin(), turned.starts.end(), turned.starts.begin());
    std::vector<Index> next = turned.starts;
    for (Index point = 0; point < stencils.size(); ++point) {
        for (Index term = stencils.starts[point]; term < stencils.starts[point + 1]; ++term) {
            const Index place = next[stencils.sources[term]]++;
            turned.sources[place] = point;
            turned.shares[place] = stencils.shares[term];
        }
    }
    return turned;
}

/// Adds `value`, which stands at one source, to the points that have a share of it.
void scatter(const Stencils& reach, Index source, const Vec3& value, std::vector<Vec3>& sums) {
    for (Index term = reach.starts[source]; term < reach.starts[source + 1]; ++term) {
        sums[reach.sources[term]] += reach.shares[term] * value;
    }
}

template <class T>
ChunkedArray<T> interpolated(const ChunkedArray<T>& values, const Stencils& stencils) {
    if (values.empty()) {
        return {};
    }
    const std::vector<T> coarse = values.to_vector();
    std::vector<T> fine(stencils.size(), T(coarse[0] * 0.0F));
    for (std::size_t v = 0; v < fine.size(); ++v) {
        for (Index term = stencils.starts[v]; term < stencils.starts[v + 1]; ++term) {
            fine[v] += stencils.shares[term] * coarse[stencils.sources[term]];
        }
    }
    return ChunkedArray<T>(fine);
}

/// The subdivision of one topology, and what has been carried through it.
class Refinement {
public:
    explicit Refinement(const Topology& topology)
        : subdivision(subdivide(topology)),
          fine_reach_(transposed(subdivision.fine, topology.vertex_count)),
          limit_reach_(transposed(subdivision.limit, topology.vertex_count)) {}

    std::shared_ptr<const Weights> weights(const std::shared_ptr<const Weights>& coarse) {
        const std::scoped_lock lock(mutex_);
        auto& fine = weights_[coarse];
        if (!fine) {
            fine = last_fine_ = std::make_shared<const Weights>(refined(*coarse));
            last_coarse_ = *coarse;
        }
        return fine;
    }

    std::shared_ptr<const Morphs> morphs(const std::shared_ptr<const Morphs>& coarse) {
        const std::scoped_lock lock(mutex_);
        auto& fine = morphs_[coarse];
        if (!fine) {
            Morphs all;
            all.reserve(coarse->size());
            for (const Morph& morph : *coarse) {
                all.push_back(refined(morph));
            }
            fine = std::make_shared<const Morphs>(std::move(all));
        }
        return fine;
    }

    const Subdivision subdivision;

private:
    /// A brush changes few vertices at a step, so only what differs from the last weights is worked out again.
    [[nodiscard]] Weights refined(const Weights& coarse) const {
        const Stencils& stencils = subdivision.fine;
        Weights fine = last_fine_ ? *last_fine_ : Weights(stencils.size());
        std::vector<bool> stale(fine.size());
        for (Index v = 0; v < coarse.size(); ++v) {
            if (!last_fine_ || coarse[v] != last_coarse_[v]) {
                for (Index term = fine_reach_.starts[v]; term < fine_reach_.starts[v + 1]; ++term) {
                    stale[fine_reach_.sources[term]] = true;
                }
            }
        }
        std::vector<std::pair<int, float>> shares;
        for (std::size_t v = 0; v < fine.size(); ++v) {
            shares.clear();
            for (Index term = stencils.starts[v]; stale[v] && term < stencils.starts[v + 1]; ++term) {
                const Influences& source = coarse[stencils.sources[term]];
                for (int i = 0; i < max_influences && source.weights[i] > 0; ++i) {
                    shares.emplace_back(source.joints[i], stencils.shares[term] * source.weights[i]);
                }
            }
            if (!shares.empty()) {
                fine[v] = make_influences(shares);
            }
        }
        return fine;
    }

    /// Offsets go the way of the positions in `smoothed`.
    [[nodiscard]] Morph refined(const Morph& morph) const {
        const bool turns_normals = !morph.normal_offsets.empty();
        std::vector<Vec3> cage(limit_reach_.size(), Vec3::Zero());
        std::vector<Vec3> offsets(subdivision.fine.size(), Vec3::Zero());
        std::vector<Vec3> normal_offsets = offsets;
        for (std::size_t i = 0; i < morph.vertices.size(); ++i) {
            cage[morph.vertices[i]] += 2 * morph.offsets[i];
            scatter(limit_reach_, morph.vertices[i], -morph.offsets[i], cage);
            if (turns_normals) {
                scatter(fine_reach_, morph.vertices[i], morph.normal_offsets[i], normal_offsets);
            }
        }
        for (Index v = 0; v < cage.size(); ++v) {
            if (cage[v] != Vec3::Zero()) {
                scatter(fine_reach_, v, cage[v], offsets);
            }
        }
        Morph fine{.name = morph.name};
        for (Index v = 0; v < offsets.size(); ++v) {
            if (offsets[v] != Vec3::Zero() || normal_offsets[v] != Vec3::Zero()) {
                fine.vertices.push_back(v);
                fine.offsets.push_back(offsets[v]);
                if (turns_normals) {
                    fine.normal_offsets.push_back(normal_offsets[v]);
                }
            }
        }
        return fine;
    }

    Stencils fine_reach_;
    Stencils limit_reach_;
    std::mutex mutex_;
    Memo<Weights, const Weights> weights_;
    Memo<Morphs, const Morphs> morphs_;
    Weights last_coarse_;
    std::shared_ptr<const Weights> last_fine_;
};

std::shared_ptr<Refinement> refinement_of(const std::shared_ptr<const Topology>& topology) {
    static std::mutex mutex;
    static Memo<Topology, Refinement> known;
    const std::scoped_lock lock(mutex);
    auto& refinement = known[topology];
    if (!refinement) {
        refinement = std::make_shared<Refinement>(*topology);
    }
    return refinement;
}

}  // namespace

std::shared_ptr<const Morphs> smoothed_morphs(const std::shared_ptr<const Topology>& topology,
                                              const std::shared_ptr<const Morphs>& morphs) {
    return refinement_of(topology)->morphs(morphs);
}

Surface smoothed(const Surface& surface) {
    const auto refinement = refinement_of(surface.mesh.topology);
    const Subdivision& subdivision = refinement->subdivision;
    // Subdivision shrinks a surface, and the tape would float above it: push each vertex out by what it would lose.
    const std::vector<Vec3> positions = surface.mesh.positions.to_vector();
    std::vector<Vec3> cage = subdivision.limit.apply(positions);
    for (std::size_t v = 0; v < cage.size(); ++v) {
        cage[v] = 2 * positions[v] - cage[v];
    }
    // Pose fixes are left out: they are blended on the coarse surface, and their layers go through `smoothed_morphs`.
    return {.name = surface.name,
            .mesh = {subdivision.topology, ChunkedArray<Vec3>(subdivision.fine.apply(cage))},
            .weights = surface.weights ? refinement->weights(surface.weights) : nullptr,
            .material = surface.material,
            .colours = interpolated(surface.colours, subdivision.fine),
            .dual_mask = interpolated(surface.dual_mask, subdivision.fine),
            .morphs = surface.morphs ? refinement->morphs(surface.morphs) : nullptr,
            .joint_from_bind = surface.joint_from_bind};
}

}  // namespace toile
