#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "toile/core/camera.h"
#include "toile/skin/deformation.h"

namespace toile {

/// Names an object for as long as it is in a scene. 0 names none.
using ObjectId = std::uint32_t;

/// A surface where it stands at one moment. Its vertices stay in the bind pose: the deformation moves them.
struct Drawable {
    ObjectId object = 0;
    Surface surface;
    Affine world_from_model = Affine::Identity();
    Deformation deformation;

    /// Where each vertex is in the world.
    [[nodiscard]] std::vector<Vec3> world_positions() const {
        std::vector<Vec3> positions = deformed_positions(surface, deformation);
        for (Vec3& position : positions) {
            position = world_from_model * position;
        }
        return positions;
    }
};

/// A skeleton where it stands at one moment.
struct PosedSkeleton {
    ObjectId object = 0;
    std::shared_ptr<const Skeleton> skeleton;
    std::vector<Affine> world_from_joint;
};

/// A line of constant width on the screen, such as a tape.
struct Polyline {
    ObjectId object = 0;
    std::vector<Vec3> points;  ///< in the world
    bool closed = false;
    Vec4 colour = Vec4::Ones();  ///< sRGB and opacity
    float width = 2;             ///< pixels
    bool on_top = false;         ///< drawn through whatever is in front of it
};

struct Crowd;  // in skin/crowd.h

/// A crowd where it stands at one moment. Where each member is follows from the time: see `member_drawables`.
struct PlacedCrowd {
    ObjectId object = 0;
    std::shared_ptr<const Crowd> crowd;
    Affine world_from_model = Affine::Identity();
    double time = 0;
};

namespace sketch {
struct Shown;  // in sketch/shown.h
}

/// A canvas where it stands at one moment. What depends on the view is left to `sketch::seen_by`.
struct PlacedCanvas {
    ObjectId object = 0;
    std::shared_ptr<const sketch::Shown> shown;
    Affine world_from_canvas = Affine::Identity();
};

struct Light;  // in core/light.h

/// A light where it stands at one moment. It shines down its own -Z.
struct PlacedLight {
    ObjectId object = 0;
    std::shared_ptr<const Light> light;
    Affine world_from_light = Affine::Identity();
};

/// A camera of the scene's where it stands at one moment, whether or not it films.
struct PlacedCamera {
    ObjectId object = 0;
    Camera camera;
};

/// All that there is to see of a scene at one time. Renderers and still formats read nothing else.
struct Frame {
    double time = 0;
    std::vector<Drawable> drawables;
    std::vector<PosedSkeleton> skeletons;
    std::vector<Polyline> lines;
    std::vector<PlacedCrowd> crowds;
    std::vector<PlacedCanvas> canvases;
    std::optional<Camera> camera;  ///< the one that films, or else the fly-through at the time that was asked for
    std::vector<PlacedLight> lights;
    std::vector<PlacedCamera> cameras;
};

}  // namespace toile
