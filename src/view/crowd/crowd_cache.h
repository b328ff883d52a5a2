#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "gpu_crowd.h"
#include "sightings.h"
#include "surface_cache.h"

namespace toile::gl {

/// Keeps the crowds of the last frame on the card, and poses the members that a camera sees.
class CrowdCache {
public:
    explicit CrowdCache(SurfaceCache& surfaces);
    CrowdCache(const CrowdCache&) = delete;
    CrowdCache& operator=(const CrowdCache&) = delete;
    ~CrowdCache();

    /// Adds a batch of instances for each surface and level, and the surfaces of the whole members, which go through
    /// the surface cache. Some framebuffer must be bound.
    void pose(const PlacedCrowd& placed, std::span<const Sighting> sightings, bool smooth,
              std::vector<PosedSurface>& posed, UploadCounts& uploads);
    /// Frees what was not posed since the last sweep, and returns the bytes of the rest.
    std::size_t sweep();

    /// See Renderer::shaded_vertices.
    [[nodiscard]] ShadedVertices read_member(const PlacedCrowd& placed, int member, int surface, UploadCounts& uploads);

private:
    struct Slot;
    class Batch;

    Slot& slot_for(const PlacedCrowd& placed, UploadCounts& uploads);
    void pose_joints(Slot& slot, const PlacedCrowd& placed, std::span<const Sighting> sightings, UploadCounts& uploads);
    void pose_wholes(Slot& slot, const PlacedCrowd& placed, std::span<const Sighting> sightings, bool smooth,
                     std::vector<PosedSurface>& posed, UploadCounts& uploads);

    SurfaceCache& surfaces_;
    std::map<ObjectId, std::unique_ptr<Slot>> slots_;
    SharedResources<const Crowd*, GpuCrowd> crowds_;
    Program joints_{{"crowd_joints.vert", "depth.frag", {}, {"first_row", "second_row", "third_row"}}};
    BareVertices vertices_;
};

}  // namespace toile::gl
