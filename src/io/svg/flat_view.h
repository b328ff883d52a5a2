#pragma once

#include "svg/polygons.h"
#include "toile/core/progress.h"
#include "toile/scene/frame.h"
#include "toile/sketch/stroke.h"

namespace toile::svg {

/// One plane of a canvas, as far as anything on it shows in the picture.
struct Plate {
    std::size_t canvas = 0;
    Slope nearness;  ///< greater is nearer
    Polygon hull;
    /// Plates that share one, other than 0, stand in for one curve in space, and do not hide each other.
    std::size_t curve = 0;
    Eigen::Matrix3d uv_from_pixel = Eigen::Matrix3d::Identity();  ///< of a sheet's texture, in homogeneous form
};

/// A triangle of the picture.
struct Scrap {
    Corners corners;
    Index plate = 0;
};

/// A stroke or a sheet.
struct Mark {
    sketch::StrokeId stroke = 0;  ///< 0 for a sheet
    sketch::Form form = sketch::Form::region;
    sketch::Style style;  ///< its opacity is all that the view, the layer and the pen's pressure leave
    std::shared_ptr<const Texture> picture;
    std::vector<Scrap> scraps;
};

/// A triangle of a drawable.
struct Solid {
    Corners corners;
    Slope nearness;
};

/// A frame in the plane of the picture, clipped to it.
struct FlatView {
    bool orthographic = false;
    std::vector<Plate> plates;
    std::vector<std::vector<Mark>> canvases;  ///< as in the frame, each from its lowest mark
    std::vector<Solid> solids;
};

[[nodiscard]] FlatView flattened(const Frame& frame, const View& view, const Progress& progress);

}  // namespace toile::svg
