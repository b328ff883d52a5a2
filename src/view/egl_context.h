#pragma once

namespace toile::gl {

/// An OpenGL 4.1 core context that needs no display. It has no framebuffer of its own.
class EglContext {
public:
    /// Tries each graphics card, then software. Throws Error if none will do.
    EglContext();
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;
    ~EglContext();

    /// Makes a context current on this thread, and afterwards the one that was.
    class Current {
    public:
        /// Throws Error if it cannot be.
        explicit Current(const EglContext& context);
        Current(const Current&) = delete;
        Current& operator=(const Current&) = delete;
        ~Current();

    private:
        void* display_;
        void* previous_display_;
        void* previous_context_;
        void* previous_draw_;
        void* previous_read_;
    };

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

}  // namespace toile::gl
