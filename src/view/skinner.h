#pragma once

#include <memory>
#include <span>
#include <vector>

#include "morph_store.h"
#include "toile/skin/deformation.h"

namespace toile::gl {

/// All that moves a mesh on the card out of its bind pose. Two that are equal move it alike.
struct Posing {
    struct Layer {
        std::shared_ptr<const GpuMorphs> morphs;
        std::vector<float> weights;

        bool operator==(const Layer&) const = default;
    };

    std::shared_ptr<const std::vector<Affine>> palette;  ///< null to leave it as it is bound
    std::shared_ptr<const std::vector<DualJoint>> duals;
    std::vector<Layer> layers;
    Mat4 world_from_model = Mat4::Identity();

    [[nodiscard]] std::span<const Affine> matrices() const;
    /// No vertex is moved farther by the morphs.
    [[nodiscard]] float morph_reach() const;
    bool operator==(const Posing&) const = default;
};

/// Makes skin.vert ready to run, and holds what it reads.
class Skinner {
public:
    /// Sends the weights of the morphs, and the joints from `first_joint` up to `end_joint` unless they are the ones on
    /// the card.
    void load(const Posing& posing, int first_joint, int end_joint, UploadCounts& uploads);

    MorphStore morphs;

private:
    void load_joints(const Posing& posing, int first_joint, int end_joint, UploadCounts& uploads);
    /// Returns the number of layers that move anything.
    int load_layers(const Posing& posing, UploadCounts& uploads);

    Programs programs_{{"skin.vert", "depth.frag", {}, {"world_position", "world_normal"}}};
    TextureBuffer palette_texels_;
    TextureBuffer layers_{GL_RG32I};
    TextureBuffer weights_{GL_R32F};
    std::shared_ptr<const std::vector<Affine>> palette_;
    std::shared_ptr<const std::vector<DualJoint>> duals_;
    int first_joint_ = 0;
    int end_joint_ = 0;
};

}  // namespace toile::gl
