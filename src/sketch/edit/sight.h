#pragma once

#include "region/loops.h"
#include "toile/sketch/drawing.h"
#include "toile/sketch/projection.h"

namespace toile::sketch {

/// A pixel times its depth, and that depth, which is below 0 behind the eye. Lines stay straight and even in it.
using DeepPixel = Eigen::Vector3d;

/// A sphere in a canvas's frame.
struct Ball {
    Vec3 centre = Vec3::Zero();
    float radius = 0;
};

/// Around all of a stroke, or of a chunk and of each of its strokes.
struct ChunkBalls {
    Ball all;
    std::vector<Ball> strokes;
};

/// On a plane they are measured once, and kept for as long as the chunk lives.
[[nodiscard]] std::shared_ptr<const ChunkBalls> balls_of(const std::shared_ptr<const Chunk>& chunk,
                                                         const Facets* facets);

/// A canvas as one view shows it. Places are in the canvas's frame.
class Sight {
public:
    Sight(const Support& support, const View& view);

    [[nodiscard]] const Facets* facets() const { return facets_; }
    [[nodiscard]] DeepPixel seen(const Vec3& place) const {
        return pixel_from_canvas_.leftCols<3>() * place.cast<double>() + pixel_from_canvas_.col(3);
    }
    /// The pixels that a ball may cover: none if it is behind the eye, and all if it reaches to there.
    [[nodiscard]] Rectangle pixels_of(const Ball& ball) const;
    /// Whether some of the canvas lies between a place on it and the eye.
    [[nodiscard]] bool hides(const Vec3& place) const;

    /// What loops of pixels cover of `window`, a part of the plane z = 0 of a region's frame.
    [[nodiscard]] Loops cast(const Loops& pixels, const Affine& canvas_from_region, const Rectangle& window) const;

private:
    const Facets* facets_;
    Eigen::Matrix<double, 3, 4> pixel_from_canvas_;
    Eigen::Vector4d eye_;  ///< with a last number of 0 it is the direction to an orthographic one
    double depth_slope_;
    double pixels_per_metre_;  ///< at a depth of 1
};

}  // namespace toile::sketch
