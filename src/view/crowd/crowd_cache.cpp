#include "crowd_cache.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <utility>

#include "toile/core/error.h"
#include "toile/scene/members.h"

namespace toile::gl {
namespace {

constexpr const char* crowd_define = "#define CROWD\n";

/// From this size on, the facets of a body show unless it is subdivided.
constexpr float smooth_pixels_per_metre = 550;

}  // namespace

/// One surface of a run of members, at one level.
class CrowdCache::Batch final : public Geometry {
public:
    Batch(const Slot& slot, const CrowdSurface& surface, int first, int count, Extent extent)
        : slot_(slot), surface_(surface), first_(first), count_(count), extent_(std::move(extent)) {}

    [[nodiscard]] const Extent& extent() const override { return extent_; }
    [[nodiscard]] const char* defines() const override { return crowd_define; }

    void draw_edges(const Program& program, UploadCounts& /*uploads*/) const override {
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
        draw_triangles(program, false);
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    }

    /// Gives the program all that posed_vertex.glsl reads.
    void bind(const Program& program) const;

private:
    void draw(const Program& program) const override {
        bind(program);
        draw_elements(GL_TRIANGLES, surface_.triangles, count_);
    }

    const Slot& slot_;
    const CrowdSurface& surface_;
    int first_;
    int count_;
    Extent extent_;
};

/// One crowd of the frame.
struct CrowdCache::Slot {
    /// A member that is drawn as any other figure is.
    struct Whole {
        Figure figure;
        double time = 0;
        Mat4 world_from_model = Mat4::Zero();
        std::vector<Drawable> drawables;
    };

    std::shared_ptr<GpuCrowd> crowd;
    TextureBuffer seen{GL_R32I};
    TextureBuffer moments;
    TextureBuffer palettes;
    std::deque<Batch> batches;
    std::map<int, Whole> wholes;
    bool in_use = false;
};

void CrowdCache::Batch::bind(const Program& program) const {
    slot_.seen.bind(program.sampler("seen", 5));
    slot_.palettes.bind(program.sampler("palettes", 6));
    surface_.shapes.bind(program.sampler("shapes", 7));
    program.set("first_seen", first_);
    program.set("joint_count", slot_.crowd->joint_count());
    program.set("shape_size", 1 + static_cast<int>(surface_.mesh.drawn.size()));
    glBindVertexArray(surface_.array);
}

CrowdCache::CrowdCache(SurfaceCache& surfaces) : surfaces_(surfaces) {}

CrowdCache::~CrowdCache() = default;

CrowdCache::Slot& CrowdCache::slot_for(const PlacedCrowd& placed, UploadCounts& uploads) {
    auto crowd = crowds_.get(placed.crowd.get(),
                             [&] { return std::make_shared<GpuCrowd>(placed.crowd, surfaces_.textures, uploads); });
    std::unique_ptr<Slot>& slot = slots_[placed.object];
    if (!slot || slot->crowd != crowd) {
        slot = std::make_unique<Slot>();
        slot->crowd = std::move(crowd);
    }
    slot->in_use = true;
    slot->batches.clear();
    return *slot;
}

void CrowdCache::pose(const PlacedCrowd& placed, std::span<const Sighting> sightings, bool smooth,
                      std::vector<PosedSurface>& posed, UploadCounts& uploads) {
    Slot& slot = slot_for(placed, uploads);
    const auto whole_count = static_cast<std::size_t>(std::ranges::count(sightings, Sighting::whole, &Sighting::level));
    pose_wholes(slot, placed, sightings.first(whole_count), smooth, posed, uploads);
    sightings = sightings.subspan(whole_count);
    pose_joints(slot, placed, sightings, uploads);

    const float volume = placed.world_from_model.linear().determinant();
    for (int first = 0, end = 0; first < std::ssize(sightings); first = end) {
        const Sighting& one = sightings[first];
        Extent extent{.size = 1.7F * std::cbrt(std::abs(volume)),
                      .winding = volume < 0 ? Winding::mirrored : Winding::kept};
        for (; end < std::ssize(sightings) && sightings[end].drawn_like(one); ++end) {
            extent.bounds.extend(sightings[end].bounds);
        }
        for (const CrowdSurface& surface : slot.crowd->surfaces) {
            if (surface.level != one.level) {
                continue;
            }
            const Batch& batch = slot.batches.emplace_back(slot, surface, first, end - first, extent);
            posed.push_back(
                {placed.object, &surface.material, &surface.textures, &batch, false, one.in_picture, one.near});
            uploads.crowd_triangles += one.in_picture ? surface.mesh.corners.size() / 3 * (end - first) : 0;
        }
    }
}

void CrowdCache::pose_joints(Slot& slot, const PlacedCrowd& placed, std::span<const Sighting> sightings,
                             UploadCounts& uploads) {
    if (sightings.empty()) {
        return;
    }
    std::vector<std::int32_t> seen(sightings.size());
    std::vector<Vec4> moments(sightings.size());
    std::ranges::transform(sightings, seen.begin(), &Sighting::member);
    std::ranges::transform(sightings, moments.begin(), &Sighting::moment);
    uploads.palette_bytes += slot.seen.store(seen) + slot.moments.store(moments);

    const GpuCrowd& crowd = *slot.crowd;
    if (slot.palettes.buffer.bytes() == 0) {
        slot.palettes.buffer.store(nullptr, crowd.source->joints.size() * 3 * sizeof(Vec4), GL_DYNAMIC_COPY);
    }
    joints_.use();
    slot.seen.bind(joints_.sampler("seen", 0));
    slot.moments.bind(joints_.sampler("moments", 1));
    crowd.parents.bind(joints_.sampler("parents", 2));
    crowd.joints.bind(joints_.sampler("joints", 3));
    crowd.turns.bind(joints_.sampler("turns", 4));
    joints_.set("joint_count", crowd.joint_count());
    joints_.set("world_from_model", placed.world_from_model.matrix());
    vertices_.record(slot.palettes.buffer, sightings.size() * crowd.joint_count());
}

void CrowdCache::pose_wholes(Slot& slot, const PlacedCrowd& placed, std::span<const Sighting> sightings, bool smooth,
                             std::vector<PosedSurface>& posed, UploadCounts& uploads) {
    std::erase_if(slot.wholes, [&](const auto& whole) {
        return std::ranges::count(sightings, whole.first, &Sighting::member) == 0;
    });
    for (const Sighting& one : sightings) {
        const auto [entry, added] = slot.wholes.try_emplace(one.member);
        Slot::Whole& whole = entry->second;
        if (added) {
            whole.figure = member_figure(*placed.crowd, one.member);
        }
        if (whole.time != placed.time || whole.world_from_model != placed.world_from_model.matrix()) {
            whole.drawables = member_drawables(placed, one.member, whole.figure);
            whole.time = placed.time;
            whole.world_from_model = placed.world_from_model.matrix();
        }
        const bool subdivided = smooth && one.pixels_per_metre > smooth_pixels_per_metre;
        surfaces_.pose(whole.drawables, one.member, subdivided, posed, uploads);
        for (const Surface& surface : whole.figure.surfaces) {
            uploads.crowd_triangles += surface.mesh.topology->triangle_count() * (subdivided && surface.smooth ? 4 : 1);
        }
    }
}

std::size_t CrowdCache::sweep() {
    std::erase_if(slots_, [](const auto& slot) { return !slot.second->in_use; });
    std::size_t bytes = crowds_.sweep();
    for (const auto& [object, slot] : slots_) {
        slot->in_use = false;
        bytes += slot->palettes.buffer.bytes();
    }
    return bytes;
}

ShadedVertices CrowdCache::read_member(const PlacedCrowd& placed, int member, int surface, UploadCounts& uploads) {
    Slot& slot = slot_for(placed, uploads);
    const auto found = std::ranges::find(slot.crowd->surfaces, surface, &CrowdSurface::surface);
    TOILE_ASSERT(found != slot.crowd->surfaces.end() && member >= 0 && member < placed.crowd->size());
    const MemberMoment moment = member_moment(*placed.crowd, member, placed.time);
    const Sighting one{member, {moment.root.x(), moment.root.y(), moment.root.z(), moment.frame}};
    pose_joints(slot, placed, {&one, 1}, uploads);

    const SimplifiedSurface& mesh = found->mesh;
    Program program({"surface.vert", "depth.frag", crowd_define, {"world_position", "world_normal"}});
    program.use();
    Batch(slot, *found, 0, 1, {}).bind(program);
    Buffer recorded;
    recorded.store(nullptr, mesh.drawn.size() * sizeof(ShadedVertex), GL_STREAM_READ);
    record_points(recorded, mesh.drawn.size());
    const ShadedVertices drawn = read_shaded(recorded, mesh.drawn.size());

    const std::vector<Vec3> none(placed.crowd->figure.surfaces[surface].mesh.positions.size(),
                                 Vec3::Constant(std::numeric_limits<float>::quiet_NaN()));
    ShadedVertices shaded{none, none};
    for (std::size_t v = 0; v < mesh.drawn.size(); ++v) {
        shaded.positions[mesh.kept[mesh.drawn[v]]] = drawn.positions[v];
        shaded.normals[mesh.kept[mesh.drawn[v]]] = drawn.normals[v];
    }
    return shaded;
}

}  // namespace toile::gl
