#include "toile/view/renderer.h"

#include <algorithm>

#include "backdrop.h"
#include "crowd/crowd_cache.h"
#include "line_pass.h"
#include "picture.h"
#include "surface_pass.h"

namespace toile {
namespace {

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
    std::string name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    int samples = 0;
    UploadCounts uploads;
    gl::Canvas idle{gl::Canvas::Holds::colour};  ///< skinning draws nothing, but some framebuffer must be bound
    gl::SurfaceCache surfaces;
    gl::CrowdCache crowds{surfaces};
    gl::SurfaceCache read_back;
    gl::KeyShadow key_shadow;
    gl::FloorShadow floor_shadow;
    gl::Picture picture;
    gl::SurfacePass surface_pass;
    gl::Backdrop backdrop;
    gl::LinePass line_pass;

    void begin() {
        uploads = {};
        reset_state();
        idle.draw_into({1, 1});
    }

    std::vector<gl::PosedSurface> pose(const Frame& frame, const Camera& camera, const ViewSettings& settings,
                                       PixelSize size) {
        begin();
        // The wire view is there to show the faces that are measured and exported.
        const bool smooth = settings.smooth && settings.quality == Quality::full && settings.shading != Shading::wire;
        std::vector<gl::PosedSurface> posed;
        surfaces.pose(frame.drawables, -1, smooth, posed, uploads);
        for (const PlacedCrowd& placed : frame.crowds) {
            crowds.pose(placed, gl::sight_members(placed, camera, settings, size), smooth, posed, uploads);
        }
        uploads.resident_bytes = crowds.sweep();
        uploads.resident_bytes += surfaces.sweep();
        return posed;
    }
};

Renderer::Renderer() {
    gl::load();
    GLint framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    state_ = std::make_unique<State>();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGetIntegerv(GL_MAX_SAMPLES, &state_->samples);
    state_->samples = std::min(state_->samples, is_software() ? 4 : 8);
}

Renderer::~Renderer() = default;

void Renderer::draw(const Frame& frame, const Camera& camera, const ViewSettings& settings,
                    const RenderTarget& target) {
    if (target.size.width < 1 || target.size.height < 1) {
        return;
    }
    camera.validate();
    State& state = *state_;
    const bool full = settings.quality == Quality::full;
    const gl::Stage stage(state.pose(frame, camera, settings, target.size), camera, settings, target.size);
    state.key_shadow.update(stage);
    state.floor_shadow.update(stage);

    state.picture.begin(target.size, full ? state.samples : 0, state.backdrop.update(stage));
    glEnable(GL_BLEND);
    state.floor_shadow.draw(stage);
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    state.surface_pass.draw_opaque(stage, state.key_shadow);
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    state.surface_pass.draw_clear(stage, state.key_shadow, state.uploads);
    state.line_pass.draw(stage, frame.lines, false, state.uploads);
    glDisable(GL_BLEND);
    glDisable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);

    state.picture.present(stage, target);
    glEnable(GL_BLEND);
    state.line_pass.draw(stage, frame.lines, true, state.uploads);
    glDisable(GL_BLEND);
    unbind();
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
