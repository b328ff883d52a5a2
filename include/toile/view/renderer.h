#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "toile/scene/frame.h"
#include "toile/view/camera.h"

namespace toile {

namespace sketch {
class WetStroke;  // in sketch/pen.h
}

/// `xray` lets lines and inner parts show through surfaces; `weights` colours them by one joint's hold on them.
enum class Shading { solid, wire, xray, weights };

constexpr auto enum_names(Shading /*tag*/) {
    return std::array{"solid", "wire", "xray", "weights"};
}

/// `paper` is one flat colour, `ViewSettings::paper`, for drawings.
enum class Background { dark, light, paper };

constexpr auto enum_names(Background /*tag*/) {
    return std::array{"dark", "light", "paper"};
}

/// `draft` is for dragging and playing on a software renderer: no subdivision or antialiasing, and coarser shadows.
enum class Quality { draft, full };

constexpr auto enum_names(Quality /*tag*/) {
    return std::array{"draft", "full"};
}

struct ViewSettings {
    Shading shading = Shading::solid;
    Background background = Background::dark;
    Quality quality = Quality::full;
    bool grid = true;
    bool shadows = true;
    bool smooth = true;               ///< whether surfaces that ask for it are subdivided
    std::vector<ObjectId> selected;   ///< these get an outline
    int weight_joint = 0;             ///< for Shading::weights: of the selected objects, or of all if none is
    bool dual_mask = false;           ///< Shading::weights then shows where dual quaternions hold, and no joint
    bool dim_backs = false;           ///< darkens the back of what has two sides, to tell it from the face
    float pixel_ratio = 1;            ///< device pixels to one of a line's width
    Vec3 paper{0.98F, 0.97F, 0.94F};  ///< sRGB
    ObjectId ruled_canvas = 0;        ///< this canvas shows a faint grid, and the lines where the others cut it
};

/// Where to draw: a framebuffer of the current context, and a rectangle of it, counted from its bottom left corner.
/// It needs no depth buffer and no samples of its own, and receives opaque sRGB values.
struct RenderTarget {
    unsigned framebuffer = 0;
    PixelSize size;
    int left = 0;
    int bottom = 0;
};

/// What the last call to a renderer sent to the graphics card, in bytes, and what the card holds since.
struct UploadCounts {
    std::size_t vertex_bytes = 0;  ///< positions, normals, UVs, weights, morphs and indices
    std::size_t texture_bytes = 0;
    std::size_t palette_bytes = 0;  ///< all that poses: joints, morph weights, and which members of a crowd are seen
    std::size_t line_bytes = 0;
    std::size_t stroke_bytes = 0;
    std::size_t strokes_drawn = 0;    ///< fewer than the frame has, where they went over the picture that was kept
    std::size_t resident_bytes = 0;   ///< of surfaces and textures
    std::size_t crowd_triangles = 0;  ///< drawn for the picture itself, without the shadows
};

/// What the vertex shader makes of a mesh's own vertices, in the world.
struct ShadedVertices {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
};

/// Draws frames with OpenGL 4.1 core. It belongs to the context that is current when it is made, which must be current
/// at each call and when it is destroyed. It keeps on the card what the last frame used, and frees the rest.
class Renderer {
public:
    /// Throws Error if the context is older than OpenGL 4.1.
    Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Draws the surfaces and lines; to show bones, add `bone_lines` to the frame's. Touches no pixel outside the
    /// rectangle, and leaves the target bound with blending, culling and the depth test off.
    /// Pictures with canvases are kept, for up to three rectangles: where only strokes have changed, only those or the
    /// pixels around them are drawn, and a kept picture of full quality also serves for a draft.
    void draw(const Frame& frame, const Camera& camera, const ViewSettings& settings, const RenderTarget& target);

    /// Shows the picture that `draw` made last for this rectangle, with a stroke that is still under the pen. It lies
    /// on top of `layer`, an index into the canvas's `Shown::layers`, or of the uppermost if there is no such layer.
    /// A canvas that the frame lacks counts as a bare one. The first call for a picture and a layer draws what lies in
    /// front of them; the others cost the same however much the picture holds.
    void draw_wet(const sketch::WetStroke& stroke, ObjectId canvas, const RenderTarget& target, int layer = -1);

    /// Where the vertex shader puts each vertex of the mesh in the world, read back by transform feedback.
    [[nodiscard]] std::vector<Vec3> shaded_positions(const Drawable& drawable);
    /// The same with the normals.
    [[nodiscard]] ShadedVertices shaded_vertices(const Drawable& drawable);
    /// The same for an opaque surface of a crowd's member as an instance; NaN where its finest level has no vertex.
    [[nodiscard]] ShadedVertices shaded_vertices(const PlacedCrowd& placed, int member, int surface);

    [[nodiscard]] const UploadCounts& uploads() const;

    /// As the driver gives it, such as "llvmpipe (LLVM 15.0.6, 256 bits)".
    [[nodiscard]] const std::string& name() const;
    /// Whether the processor does the drawing, so that Quality::draft is worth having while things move.
    [[nodiscard]] bool is_software() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// A line from each joint to its parent, drawn through surfaces. Twist joints have none.
[[nodiscard]] std::vector<Polyline> bone_lines(const PosedSkeleton& posed, const Vec4& colour, float width = 2);

}  // namespace toile
