#include "toile/skin/deformer.h"

#include <cmath>
#include <set>
#include <utility>

#include "batches.h"

namespace toile {
namespace {

using batches::batch_size;

void add_to_lane(std::array<batches::Lanes<>, 3>& xyz, std::size_t vertex, const Vec3& value) {
    for (int axis = 0; axis < 3; ++axis) {
        xyz[axis].of[vertex % batch_size] += value[axis];
    }
}

/// A surface with no weights hangs on joint 0.
batches::Holds holds_of(const Surface& surface) {
    batches::Holds holds;
    const std::size_t count = surface.mesh.positions.size();
    const Influences rigid{.weights = {1}};
    for (std::size_t first = 0; first < count; first += batch_size) {
        holds.heaviest.emplace_back();
        if (!surface.dual_mask.empty()) {
            holds.dual_mask.emplace_back();
        }
        for (std::size_t lane = 0; lane < std::min(batch_size, count - first); ++lane) {
            const Influences& influences = surface.weights ? (*surface.weights)[first + lane] : rigid;
            for (int i = 0; i < max_influences && influences.weights[i] != 0; ++i) {
                const auto hold =
                    std::find(holds.joints.begin() + holds.starts.back(), holds.joints.end(), influences.joints[i]) -
                    holds.joints.begin();
                if (hold == std::ssize(holds.joints)) {
                    holds.joints.push_back(influences.joints[i]);
                    holds.weights.emplace_back();
                }
                holds.weights[hold].of[lane] += influences.weights[i];
            }
            holds.heaviest.back().of[lane] = influences.joints[0];
            if (!surface.dual_mask.empty()) {
                holds.dual_mask.back().of[lane] = surface.dual_mask[first + lane];
            }
        }
        holds.starts.push_back(static_cast<std::uint32_t>(holds.joints.size()));
    }
    return holds;
}

batches::Columns columns_of(const Affine& matrix) {
    batches::Columns columns{};
    Eigen::Map<Eigen::Matrix<float, 3, 4>>(columns.data()) = matrix.affine();
    return columns;
}

/// Two joints that hold one vertex, one of them most; the later joint comes first.
using Pairs = std::set<std::pair<int, int>>;

Pairs pairs_of(const Weights& weights) {
    Pairs pairs;
    for (const Influences& vertex : weights) {
        for (int i = 1; i < max_influences && vertex.weights[i] != 0; ++i) {
            pairs.emplace(std::max(vertex.joints[0], vertex.joints[i]), std::min(vertex.joints[0], vertex.joints[i]));
        }
    }
    return pairs;
}

/// Unless joints are turned about half a turn apart, one choice of signs serves all the vertices.
void align(batches::Palette& palette, const Pairs& pairs) {
    using Dual = Eigen::Map<Eigen::Matrix<float, 8, 1>>;
    std::vector<float> quaternions = palette.quaternions;
    int last = -1;
    for (const auto& [later, earlier] : pairs) {
        Dual joint(&quaternions[8 * later]);
        const float alike = joint.head<4>().dot(Dual(&quaternions[8 * earlier]).head<4>());
        const bool may_flip = std::exchange(last, later) != later;
        if (alike == 0 || (alike < 0 && !may_flip)) {
            return;
        }
        joint *= std::copysign(1.0F, alike);
    }
    palette.quaternions = std::move(quaternions);
    palette.aligned = true;
}

batches::Palette palette_of(const Deformation& deformation, const Pairs& pairs) {
    if (!deformation.palette) {
        return {.matrices = {columns_of(Affine::Identity())}};
    }
    batches::Palette palette;
    palette.matrices.resize(deformation.palette->size());
    std::ranges::transform(*deformation.palette, palette.matrices.begin(), columns_of);
    if (deformation.duals) {
        bool stretches = false;
        for (const DualJoint& joint : *deformation.duals) {
            std::ranges::copy(joint.real.coeffs(), std::back_inserter(palette.quaternions));
            std::ranges::copy(joint.dual.coeffs(), std::back_inserter(palette.quaternions));
            palette.stretches.push_back(columns_of(joint.stretch));
            stretches = stretches || !joint.stretch.linear().isIdentity(1e-5F);
        }
        palette.stretches.resize(stretches ? palette.stretches.size() : 0);
        align(palette, pairs);
    }
    return palette;
}

}  // namespace

struct Deformer::State {
    std::size_t count = 0;
    std::vector<batches::Vertices> bound;
    std::vector<batches::Vertices> morphed;
    batches::Holds holds;
    Pairs pairs;
    std::vector<Vec3> positions;  ///< padded to whole batches, as are the normals
    std::vector<Vec3> normals;

    const std::vector<batches::Vertices>& with_morphs(std::span<const MorphLayer> layers) {
        morphed.clear();
        for (const MorphLayer& layer : layers) {
            for (std::size_t m = 0; m < layer.weights.size(); ++m) {
                if (layer.weights[m] != 0) {
                    add((*layer.morphs)[m], layer.weights[m]);
                }
            }
        }
        return morphed.empty() ? bound : morphed;
    }

    void add(const Morph& morph, float weight) {
        if (morphed.empty()) {
            morphed = bound;
        }
        for (std::size_t i = 0; i < morph.vertices.size(); ++i) {
            batches::Vertices& batch = morphed[morph.vertices[i] / batch_size];
            add_to_lane(batch.position, morph.vertices[i], weight * morph.offsets[i]);
            if (!morph.normal_offsets.empty()) {
                add_to_lane(batch.normal, morph.vertices[i], weight * morph.normal_offsets[i]);
            }
        }
    }
};

Deformer::Deformer(const Surface& surface) : state_(std::make_unique<State>()) {
    State& state = *state_;
    const std::vector<Vec3> normals = bind_normals(surface);
    state.count = normals.size();
    state.bound.resize((state.count + batch_size - 1) / batch_size);
    for (std::size_t v = 0; v < state.count; ++v) {
        add_to_lane(state.bound[v / batch_size].position, v, surface.mesh.positions[v]);
        add_to_lane(state.bound[v / batch_size].normal, v, normals[v]);
    }
    state.holds = holds_of(surface);
    state.pairs = surface.weights ? pairs_of(*surface.weights) : Pairs();
    state.positions.assign(std::max<std::size_t>(state.bound.size(), 1) * batch_size, Vec3::Zero());
    state.normals = state.positions;
}

Deformer::Deformer(Deformer&&) noexcept = default;
Deformer& Deformer::operator=(Deformer&&) noexcept = default;
Deformer::~Deformer() = default;

void Deformer::deform(const Deformation& deformation) {
    batches::skin(state_->with_morphs(deformation.layers), state_->holds, palette_of(deformation, state_->pairs),
                  state_->positions.front().data(), state_->normals.front().data());
}

std::span<const Vec3> Deformer::positions() const {
    return {state_->positions.data(), state_->count};
}

std::span<const Vec3> Deformer::normals() const {
    return {state_->normals.data(), state_->count};
}

}  // namespace toile
