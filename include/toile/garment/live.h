#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "toile/garment/drape.h"
#include "toile/skin/figure.h"

namespace toile {

/// How cloth moves at live quality (Cordier and Magnenat-Thalmann 2002). What is `tight` is only skinned, what is
/// `loose` sways near its limb, and what is `floating` follows a coarse simulation.
enum class LiveRegion : std::uint8_t { tight, loose, floating };

constexpr auto enum_names(LiveRegion /*tag*/) {
    return std::array{"tight", "loose", "floating"};
}

/// All that one body wears, in motion at live quality. Garments are numbered as they were given.
///
/// Each frame is given as offsets in the bind pose, so the vertex shader does the rest. The same steps give the same
/// frames. A copy goes on from where it was made and shares what was prepared, so keep some to seek by.
class LiveRun {
public:
    /// `worn` runs from the skin outwards. It starts at rest, in the bind pose, where `world_from_body` puts it.
    /// Preparing takes some tenths of a second.
    LiveRun(std::span<const Drape> worn, const Figure& body, const Affine& world_from_body = Affine::Identity());

    /// Moves the body to `pose` in this time, which is best a frame's. Lead it from the bind pose into a clip over
    /// half a second or more.
    void advance(double seconds, const Pose& pose, const Affine& world_from_body = Affine::Identity());

    /// For each vertex of a garment.
    [[nodiscard]] std::span<const LiveRegion> regions(std::size_t garment) const;
    /// The vertices that are not tight, ascending.
    [[nodiscard]] std::span<const Index> moving(std::size_t garment) const;
    /// For each of `moving`: what to add to the drape, in a surface that `Attachment::bind` has bound with the same
    /// garments beneath it, so that skinning puts the vertex where it now is.
    [[nodiscard]] std::span<const Vec3> offsets(std::size_t garment) const;
    /// Where every vertex of a garment now is, in the body's frame.
    [[nodiscard]] std::span<const Vec3> positions(std::size_t garment) const;

    LiveRun(const LiveRun& other);
    LiveRun(LiveRun&& other) noexcept;
    LiveRun& operator=(const LiveRun& other);
    LiveRun& operator=(LiveRun&& other) noexcept;
    ~LiveRun();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace toile
