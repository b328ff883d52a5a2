#pragma once

#include <string>
#include <vector>

#include "toile/core/camera.h"
#include "toile/core/light.h"
#include "toile/motion/clip.h"
#include "toile/skin/deformation.h"

namespace toile {

/// A figure where it stands, with what it can play.
struct AssetFigure {
    std::string name;
    Figure figure;            ///< with no surfaces, it is a bare skeleton
    Transform transform;      ///< `world_from_model`
    Pose pose;                ///< while no clip plays; the bind pose if empty
    std::vector<Clip> clips;  ///< on the figure's own skeleton; those of one name play together across figures
    MorphWeights morphs;      ///< while no clip moves them
    /// A clip of one joint, which takes the place of `transform` while it plays.
    std::optional<Clip> travel;
};

/// A view that is written beside the figures. None is read.
struct AssetCamera {
    std::string name;
    Camera camera;
    std::optional<Clip> flight;  ///< of one joint, which stands for the camera
};

/// The same for a light.
struct AssetLight {
    std::string name;
    Light light;
    Transform transform;
    std::optional<Clip> travel;
};

/// What every rigged format is written from and read into: metres, Y up.
struct Asset {
    std::vector<AssetFigure> figures;
    std::vector<AssetCamera> cameras;
    std::vector<AssetLight> lights;
};

/// The figure with its first surface alone: of a body, the skin.
[[nodiscard]] inline Figure skin_alone(Figure figure) {
    figure.surfaces.resize(std::min<std::size_t>(figure.surfaces.size(), 1));
    return figure;
}

}  // namespace toile
