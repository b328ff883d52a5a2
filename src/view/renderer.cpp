#include "toile/view/renderer.h"

#include <algorithm>
#include <list>

#include "backdrop.h"
#include "crowd/crowd_cache.h"
#include "line_pass.h"
#include "picture.h"
#include "sketch/kept_picture.h"
#include "surface_pass.h"

namespace toile {
namespace {

constexpr std::size_t most_panes = 3;
/// Of strokes that no picture shows now, such as the other drawings of an animation.
constexpr std::size_t spare_stroke_bytes = std::size_t{64} << 20;

/// How clear surfaces and lines are drawn.
enum class Clear { over_picture, into_film, depths_alone };

/// A rectangle, and what was last drawn in it.
struct Pane {
    RenderTarget place;
    Frame frame;
    Camera camera;
    ViewSettings settings;
    std::unique_ptr<gl::KeptPicture> kept;  ///< only for canvases or a wet stroke

    [[nodiscard]] bool is_at(const RenderTarget& target) const {
        return place.size == target.size && place.left == target.left && place.bottom == target.bottom;
    }
    [[nodiscard]] bool overlaps(const RenderTarget& target) const {
        return place.left < target.left + target.size.width && target.left < place.left + place.size.width &&
               place.bottom < target.bottom + target.size.height && target.bottom < place.bottom + place.size.height;
    }
};

/// A toolkit that shares the context may have left anything on.
void reset_state() {
    for (const GLenum capability :
         {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_SCISSOR_TEST, GL_STENCIL_TEST, GL_FRAMEBUFFER_SRGB}) {
        glDisable(capability);
    }
    glEnable(GL_MULTISAMPLE);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glBlendEquation(GL_FUNC_ADD);
    gl::blend_over();
    glDepthFunc(GL_LEQUAL);
    glClearDepth(1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

void unbind() {
    glBindVertexArray(0);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glUseProgram(0);
    gl::bind_texture(0, 0);
}

}  // namespace

struct Renderer::State {
    using Which = gl::SurfacePass::Which;

    std::string name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    int samples = 0;
    UploadCounts uploads;
    gl::Canvas idle{gl::Canvas::Holds::colour};  ///< skinning draws nothing, but some framebuffer must be bound
    gl::SurfaceCache surfaces;
    gl::CrowdCache crowds{surfaces};
    gl::SurfaceCache read_back;
    gl::Lighting lighting;
    gl::FloorShadow floor_shadow;
    gl::Picture picture;
    gl::SurfacePass surface_pass;
    gl::Backdrop backdrop;
    gl::LinePass line_pass;
    gl::Outline outline;
    gl::UnderlayMaker underlays;
    gl::CoatMaker coats;
    gl::Painter painter;
    std::list<Pane> panes;  ///< the latest first
    std::size_t surface_bytes = 0;

    void begin() {
        uploads = {};
        reset_state();
        idle.draw_into({1, 1});
    }

    std::vector<gl::PosedSurface> pose(const Frame& frame, const Camera& camera, const ViewSettings& settings,
                                       PixelSize size) {
        // The wire view is there to show the faces that are measured and exported.
        const bool smooth = settings.smooth && settings.quality == Quality::full && settings.shading != Shading::wire;
        std::vector<gl::PosedSurface> posed;
        surfaces.pose(frame.drawables, -1, smooth, posed, uploads);
        for (const PlacedCrowd& placed : frame.crowds) {
            crowds.pose(placed, gl::sight_members(placed, camera, settings, size), smooth, posed, uploads);
        }
        surface_bytes = crowds.sweep();
        surface_bytes += surfaces.sweep();
        return posed;
    }

    /// Begins `picture`.
    void draw_opaque(const gl::Stage& stage, Which which = Which::all) {
        lighting.update(stage);
        floor_shadow.update(stage);
        picture.begin(stage.size, stage.is_draft() ? 0 : samples, backdrop.update(stage));
        glEnable(GL_BLEND);
        floor_shadow.draw(stage);
        glDisable(GL_BLEND);
        glEnable(GL_DEPTH_TEST);
        surface_pass.draw_opaque(stage, lighting, which);
        glDisable(GL_DEPTH_TEST);
    }

    /// Ends `picture`, which then has all but the canvases and the lines on top.
    void draw_rest(const gl::Stage& stage, const Frame& frame) {
        picture.resume();
        draw_clear(stage, frame, Clear::over_picture);
        picture.resolve();
    }

    void draw_clear(const gl::Stage& stage, const Frame& frame, Clear how) {
        const bool depths_alone = how == Clear::depths_alone;
        const GLboolean colours = depths_alone ? GL_FALSE : GL_TRUE;
        glColorMask(colours, colours, colours, colours);
        glDepthMask(depths_alone ? GL_TRUE : GL_FALSE);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_BLEND);
        surface_pass.draw_clear(stage, lighting, how == Clear::into_film, uploads);
        line_pass.draw(stage, frame.lines, false, uploads);
        reset_state();
    }

    void draw_underlay(const Pane& pane, gl::Underlay& underlay) {
        Box lines;
        float widest = 0;
        for (const Polyline& line : pane.frame.lines) {
            lines.extend(line.on_top ? Box() : bounds(line.points));
            widest = std::max(widest, line.width * pane.settings.pixel_ratio);
        }
        const PixelSize size = pane.place.size;
        const gl::Stage stage(pose(pane.frame, pane.camera, pane.settings, size), lines, pane.camera, pane.settings,
                              size, pane.frame.lights);
        gl::UnderlayMaker::begin(underlay, stage, pane.frame.drawables);
        if (stage.surfaces.empty() && lines.isEmpty()) {
            gl::UnderlayMaker::add_colours(underlay, backdrop.update(stage));
            return;
        }
        if (underlay.skins.empty() || !gl::SurfacePass::has_cloth(stage)) {
            draw_opaque(stage);
        } else {
            draw_opaque(stage, Which::all_but_cloth);
            underlays.add_unclothed(underlay, stage, picture);
            picture.resume();
            glEnable(GL_DEPTH_TEST);
            surface_pass.draw_opaque(stage, lighting, Which::cloth);
            glDisable(GL_DEPTH_TEST);
        }
        underlays.add_occluders(underlay, stage, picture);
        draw_rest(stage, pane.frame);
        gl::UnderlayMaker::add_colours(underlay, picture.resolved().framebuffer());

        // What is clear is drawn again by itself, so that a canvas can go behind it.
        const gl::Area veiled = gl::SurfacePass::clear_area(stage).merged(stage.area_of(lines, widest + 2));
        if (!veiled.isEmpty()) {
            picture.resume();
            gl::draw_only_in(veiled, {.size = size});
            glClearBufferfv(GL_COLOR, 0, Vec4(0, 0, 0, 1).data());
            draw_clear(stage, pane.frame, Clear::into_film);
            draw_clear(stage, pane.frame, Clear::depths_alone);
            underlays.add_veil(underlay, stage, picture, veiled);
        }
    }

    /// `kept` may be null. It goes to the pane only if nothing fails.
    void draw_canvases(Pane& pane, std::unique_ptr<gl::KeptPicture> kept, bool has_underlay) {
        if (!kept) {
            kept = std::make_unique<gl::KeptPicture>(coats, painter);
        }
        if (!has_underlay) {
            kept->forget();
            draw_underlay(pane, kept->underlay);
        }
        kept->update(pane.frame.canvases, pane.settings.ruled_canvas, uploads);
        pane.kept = std::move(kept);
    }

    void present(const gl::Canvas& shown, const gl::Stage& stage, const gl::Area& outlined, const Frame& frame,
                 const RenderTarget& target) {
        outline.present(shown, stage, outlined, target);
        glEnable(GL_BLEND);
        line_pass.draw(stage, frame.lines, true, uploads);
        glDisable(GL_BLEND);
        unbind();
        uploads.resident_bytes = surface_bytes + coats.sweep(frame.canvases.empty() ? 0 : spare_stroke_bytes);
    }

    /// Puts the pane of a rectangle first, and drops those that it covers.
    Pane& take_pane(const RenderTarget& target) {
        const auto covered = std::ranges::find_if(panes, [&](const Pane& pane) { return pane.overlaps(target); });
        panes.splice(panes.begin(), panes, covered != panes.end() ? covered : panes.emplace(panes.end()));
        panes.remove_if([&](const Pane& pane) { return &pane != &panes.front() && pane.overlaps(target); });
        panes.resize(std::min(panes.size(), most_panes));
        return panes.front();
    }
};

Renderer::Renderer() {
    gl::load();
    GLint framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    state_ = std::make_unique<State>();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    state_->samples = is_software() ? 4 : 8;
    for (const GLenum limit : {GL_MAX_COLOR_TEXTURE_SAMPLES, GL_MAX_DEPTH_TEXTURE_SAMPLES}) {
        GLint most = 0;
        glGetIntegerv(limit, &most);
        state_->samples = std::min(state_->samples, most);
    }
}

Renderer::~Renderer() = default;

void Renderer::draw(const Frame& frame, const Camera& camera, const ViewSettings& settings,
                    const RenderTarget& target) {
    if (target.size.width < 1 || target.size.height < 1) {
        return;
    }
    camera.validate();
    State& state = *state_;
    state.begin();
    Pane& pane = state.take_pane(target);
    std::unique_ptr<gl::KeptPicture> kept = std::move(pane.kept);
    const bool has_underlay = kept && pane.is_at(target) && pane.camera == camera &&
                              (settings.quality == Quality::draft || !kept->underlay.stage->is_draft()) &&
                              gl::same_underlay(pane.settings, settings) && gl::same_underlay(pane.frame, frame);
    pane = {target, frame, camera, settings};
    if (!frame.canvases.empty()) {
        state.draw_canvases(pane, std::move(kept), has_underlay);
        const gl::Underlay& underlay = pane.kept->underlay;
        state.present(pane.kept->picture(), *underlay.stage, underlay.outlined, frame, target);
        return;
    }
    kept.reset();
    const gl::Stage stage(state.pose(frame, camera, settings, target.size), {}, camera, settings, target.size,
                          frame.lights);
    state.draw_opaque(stage);
    state.draw_rest(stage, frame);
    state.present(state.picture.resolved(), stage, gl::Outline::area_in(stage), frame, target);
}

void Renderer::draw_wet(const sketch::WetStroke& stroke, ObjectId canvas, const RenderTarget& target, int layer) {
    State& state = *state_;
    const auto pane = std::ranges::find_if(state.panes, [&](const Pane& one) { return one.is_at(target); });
    if (pane == state.panes.end()) {
        return;
    }
    state.begin();
    if (!pane->kept) {
        state.draw_canvases(*pane, nullptr, false);
    }
    const gl::Underlay& underlay = pane->kept->underlay;
    state.present(pane->kept->with_wet(stroke, canvas, layer, state.uploads), *underlay.stage, underlay.outlined,
                  pane->frame, target);
}

std::vector<Vec3> Renderer::shaded_positions(const Drawable& drawable) {
    return shaded_vertices(drawable).positions;
}

ShadedVertices Renderer::shaded_vertices(const Drawable& drawable) {
    state_->begin();
    std::vector<gl::PosedSurface> posed;
    state_->read_back.pose({&drawable, 1}, -1, false, posed, state_->uploads);
    state_->uploads.resident_bytes = state_->read_back.sweep();
    unbind();
    return posed.empty() ? ShadedVertices() : dynamic_cast<const gl::GpuMesh&>(*posed[0].geometry).read_vertices();
}

ShadedVertices Renderer::shaded_vertices(const PlacedCrowd& placed, int member, int surface) {
    state_->begin();
    ShadedVertices shaded = gl::CrowdCache(state_->read_back).read_member(placed, member, surface, state_->uploads);
    unbind();
    return shaded;
}

const UploadCounts& Renderer::uploads() const {
    return state_->uploads;
}

const std::string& Renderer::name() const {
    return state_->name;
}

bool Renderer::is_software() const {
    return std::ranges::any_of(std::array{"llvmpipe", "softpipe", "SwiftShader", "Software"},
                               [&](const char* word) { return state_->name.find(word) != std::string::npos; });
}

}  // namespace toile
