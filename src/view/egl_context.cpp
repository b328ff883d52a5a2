#include "egl_context.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "toile/core/error.h"

namespace toile::gl {
namespace {

/// Graphics cards first, then Mesa's own choice, then software.
std::vector<EGLDisplay> candidate_displays() {
    const auto list_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    const auto describe =
        reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (list_devices != nullptr && describe != nullptr) {
        list_devices(devices.size(), devices.data(), &count);
    }

    std::vector<EGLDisplay> displays;
    std::vector<EGLDisplay> software{eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)};
    for (EGLint d = 0; d < count; ++d) {
        const char* extensions = describe(devices[d], EGL_EXTENSIONS);
        const bool is_software =
            extensions != nullptr && std::string_view(extensions).find("device_software") != std::string_view::npos;
        (is_software ? software : displays)
            .push_back(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[d], nullptr));
    }
    displays.insert(displays.end(), software.begin(), software.end());
    return displays;
}

/// A display is never terminated: it is one object for the whole process, which other contexts may be using.
EGLContext create_context(EGLDisplay display) {
    if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
        eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
        return EGL_NO_CONTEXT;
    }
    const std::array<EGLint, 7> version{
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 1, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    return eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
}

}  // namespace

EglContext::EglContext() {
    for (EGLDisplay display : candidate_displays()) {
        context_ = create_context(display);
        if (context_ != EGL_NO_CONTEXT) {
            display_ = display;
            return;
        }
    }
    throw Error(
        "rendering needs OpenGL 4.1 through EGL, and no driver offers it: install the graphics card's, or Mesa "
        "(on Debian, libegl-mesa0 and libgl1-mesa-dri)");
}

EglContext::~EglContext() {
    eglDestroyContext(display_, context_);
}

EglContext::Current::Current(const EglContext& context)
    : display_(context.display_),
      previous_display_(eglGetCurrentDisplay()),
      previous_context_(eglGetCurrentContext()),
      previous_draw_(eglGetCurrentSurface(EGL_DRAW)),
      previous_read_(eglGetCurrentSurface(EGL_READ)) {
    eglBindAPI(EGL_OPENGL_API);
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context.context_) == EGL_FALSE) {
        throw Error("rendering cannot start: another OpenGL context is in use on this thread");
    }
}

EglContext::Current::~Current() {
    eglMakeCurrent(previous_context_ == EGL_NO_CONTEXT ? display_ : previous_display_, previous_draw_, previous_read_,
                   previous_context_);
}

}  // namespace toile::gl
