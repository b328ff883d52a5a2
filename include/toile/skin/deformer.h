#pragma once

#include <memory>
#include <span>

#include "toile/skin/deformation.h"

namespace toile {

/// The vertex shader's twin on the processor, for frame after frame of one surface: morphs, linear blending and dual
/// quaternions, with normals. It runs on the caller's thread, with the widest vector instructions that are there.
class Deformer {
public:
    /// Lays the surface out for speed, which takes as long as many frames.
    explicit Deformer(const Surface& surface);
    Deformer(Deformer&&) noexcept;
    Deformer& operator=(Deformer&&) noexcept;
    ~Deformer();

    /// `deformation` must be one of that surface's.
    void deform(const Deformation& deformation);

    /// In the figure's frame, as the last call to `deform` left them.
    [[nodiscard]] std::span<const Vec3> positions() const;
    /// Of length 1, but where a joint is scaled to nothing.
    [[nodiscard]] std::span<const Vec3> normals() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace toile
