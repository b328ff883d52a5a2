#pragma once

#include "asset_output/stage_assets.h"
#include "toile/io/canvas_surfaces.h"

namespace toile {

/// The chosen canvases, and the scene's views, as rigged formats hold them.
class CanvasAssets {
public:
    /// `selection` must outlive it. `lift` is as in CanvasSurfaceOptions.
    CanvasAssets(const Selection& selection, std::optional<float> lift, const Progress& progress);

    /// What is drawn on a figure or on its garments, or hangs on its joints: in its bind pose, and bound to its
    /// skeleton.
    [[nodiscard]] std::vector<Surface> worn_by(const Object& figure) const;

    /// Adds figures for each other canvas, and the cameras of the views.
    void add_unworn(const Sampler& sampler, Asset& asset, Omissions& omissions) const;

private:
    /// The figure whose skeleton moves a canvas; 0 if none does.
    [[nodiscard]] ObjectId wearer_of(const PlacedCanvas& canvas) const;
    [[nodiscard]] std::vector<Surface> surfaces_of(const PlacedCanvas& canvas) const;
    [[nodiscard]] std::vector<Surface> on_skin(const PlacedCanvas& canvas) const;
    [[nodiscard]] std::vector<Surface> on_joint(const PlacedCanvas& canvas, const Object& figure) const;
    void add_pieces(const PlacedCanvas& canvas, const Sampler& sampler, Asset& asset, Omissions& omissions) const;
    [[nodiscard]] AssetFigure on_cloth(const PlacedCanvas& canvas, const std::string& clip_name) const;

    const Selection& selection_;
    const Scene& scene_;
    CanvasSurfaceOptions options_;
    Progress progress_;
    Frame frame_;  ///< with the chosen canvases, and all drawables
};

}  // namespace toile
