#include "skinner.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace toile::gl {
namespace {

void add_rows(const Affine& matrix, std::vector<Vec4>& texels) {
    for (int row = 0; row < 3; ++row) {
        texels.emplace_back(matrix.matrix().row(row));
    }
}

}  // namespace

std::span<const Affine> Posing::matrices() const {
    static const Affine unmoved = Affine::Identity();
    return palette ? std::span<const Affine>(*palette) : std::span(&unmoved, 1);
}

float Posing::morph_reach() const {
    float reach = 0;
    for (const Layer& layer : layers) {
        for (std::size_t m = 0; m < layer.weights.size(); ++m) {
            reach += std::abs(layer.weights[m]) * layer.morphs->reaches[m];
        }
    }
    return reach;
}

void Skinner::load(const Posing& posing, int first_joint, int end_joint, UploadCounts& uploads) {
    if (posing.palette != palette_ || posing.duals != duals_ || first_joint < first_joint_ || end_joint > end_joint_) {
        load_joints(posing, first_joint, end_joint, uploads);
    }
    const int layer_count = load_layers(posing, uploads);

    const Program& program = programs_.use(duals_ ? "#define DUAL" : "");
    program.set("world_from_model", posing.world_from_model);
    program.set("palette_start", -3 * first_joint_);
    program.set("duals_start", 3 * (end_joint_ - first_joint_) - 5 * first_joint_);
    program.set("layer_count", layer_count);
    palette_texels_.bind(program.sampler("palette", 0));
    layers_.bind(program.sampler("layers", 1));
    weights_.bind(program.sampler("morph_weights", 2));
    morphs.bind(program.sampler("morph_ranges", 3), program.sampler("morph_terms", 4));
}

void Skinner::load_joints(const Posing& posing, int first_joint, int end_joint, UploadCounts& uploads) {
    // The surfaces of a body share one short palette. A file of many skins has a long one for each, of which it uses
    // little.
    constexpr int short_palette = 160;
    const std::span<const Affine> matrices = posing.matrices();
    const bool whole = std::ssize(matrices) <= short_palette;
    first_joint_ = whole ? 0 : first_joint;
    end_joint_ = whole ? static_cast<int>(matrices.size()) : end_joint;
    palette_ = posing.palette;
    duals_ = posing.duals;

    std::vector<Vec4> texels;
    texels.reserve(8 * static_cast<std::size_t>(end_joint_ - first_joint_));
    for (int j = first_joint_; j < end_joint_; ++j) {
        add_rows(matrices[j], texels);
    }
    for (int j = first_joint_; duals_ && j < end_joint_; ++j) {
        texels.push_back((*duals_)[j].real.coeffs());
        texels.push_back((*duals_)[j].dual.coeffs());
        add_rows((*duals_)[j].stretch, texels);
    }
    uploads.palette_bytes += palette_texels_.store(texels);
}

int Skinner::load_layers(const Posing& posing, UploadCounts& uploads) {
    std::vector<std::array<std::int32_t, 2>> starts;
    std::vector<float> weights;
    for (const Posing::Layer& layer : posing.layers) {
        if (std::ranges::any_of(layer.weights, [](float weight) { return weight != 0; })) {
            starts.push_back(
                {static_cast<std::int32_t>(layer.morphs->start), static_cast<std::int32_t>(weights.size())});
            weights.insert(weights.end(), layer.weights.begin(), layer.weights.end());
            weights.resize(starts.back()[1] + layer.morphs->reaches.size());
        }
    }
    if (!starts.empty()) {
        uploads.palette_bytes += layers_.store(starts) + weights_.store(weights);
    }
    return static_cast<int>(starts.size());
}

}  // namespace toile::gl
