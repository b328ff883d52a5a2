#pragma once

#include "sketch/paint_order.h"

namespace toile::gl {

/// The depth of nothing, in metres.
inline constexpr float farthest = 1e30F;

/// Enough of a surface that may be subdivided to know the facets that were made from it.
struct SmoothSkin {
    [[nodiscard]] bool is_in(const sketch::Facets& facets) const {
        return last < facets.triangles().size() && facets.triangles()[last] == corners;
    }

    std::size_t last = 0;  ///< of its triangles
    Triangle corners{};    ///< of that one
};

/// The textures that hide or cover what is painted, as canvas_fragment.glsl describes them. 0 is none.
struct Hiding {
    GLuint occluders = 0;
    GLuint rims = 0;
    GLuint veil = 0;
    GLuint unclothed = 0;
    std::span<const SmoothSkin> skins;
    float least_lift = 0;  ///< metres
    float bulge = 0;       ///< by which skins and cloth are drawn off their facets
    GLuint blocks = 0;
    bool blocks_planes = false;  ///< whose order is true without it
    GLuint front = 0;
    GLuint front_through = 0;
};

/// What painting leaves in its target.
enum class Leaves {
    colours,  ///< over a picture, whose alpha stays
    film,     ///< premultiplied colours and their alpha
    through,  ///< the share of each colour behind that still shows
    blocks    ///< the least depth, in metres, of what is opaque and not flat
};

struct PaintJob {
    const Lens& lens;
    const Canvas& target;
    Area area;  ///< no other pixel is touched
    Hiding hiding;
    Leaves leaves = Leaves::colours;
    std::size_t first_stroke = 0;  ///< of each coat's first chunk
};

/// Paints portions over each other. It leaves blending and the depth and scissor tests off.
class Painter {
public:
    void paint(const PaintJob& job, std::span<const Portion> portions, UploadCounts& uploads);
    /// Makes the job's area as if nothing were painted.
    static void clear(const PaintJob& job);

private:
    /// What the strokes of one call to the driver have in common.
    struct Manner {
        StrokeShader shader = StrokeShader::plain;
        const BrushMask* brush = nullptr;
        float opacity = 1;
        bool marks = false;
        bool long_indices = false;

        bool operator==(const Manner&) const = default;
    };

    void paint_sheet(const PaintJob& job, const Portion& portion);
    void paint_cut_lines(const PaintJob& job, const Portion& portion, UploadCounts& uploads);
    void paint_strokes(const PaintJob& job, const Portion& portion, UploadCounts& uploads);
    void take_serials(std::size_t count);
    void change_manner(const PaintJob& job, const Portion& portion, const Manner& manner, UploadCounts& uploads);
    void add(const StrokeRecord& record, const StrokeLevel& level);
    void flush();
    [[nodiscard]] const BrushMask* brush_for(const Coat& coat, std::uint32_t texture, UploadCounts& uploads);

    Programs strokes_{{"stroke.vert", "stroke.frag"}};
    Programs sheets_{{"sheet.vert", "sheet.frag"}};
    Programs guides_{{"guide.vert", "guide.frag"}};
    BareVertices vertices_;
    TextureBuffer ends_{GL_RGB32F};
    std::optional<PaperGrain> grain_;
    std::optional<BrushMask> chalk_;

    Framebuffer framebuffer_;
    Texture ranks_;  ///< its depth buffer: see stroke.frag
    PixelSize ranks_size_{0, 0};
    std::size_t first_serial_ = 0;
    std::size_t next_serial_ = 0;
    std::size_t triangles_ = 0;  ///< that the driver may not have drawn yet

    std::array<const Program*, 5> programs_{};  ///< for each StrokeShader, once it is set up for the portion
    std::optional<Manner> manner_;
    std::vector<GLsizei> counts_;
    std::vector<const void*> offsets_;
    std::vector<GLint> first_vertices_;
};

}  // namespace toile::gl
