#include "toile/mesh/stencils.h"

#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <map>

#include "toile/core/error.h"

namespace toile {
namespace {

namespace far = OpenSubdiv::Far;
namespace sdc = OpenSubdiv::Sdc;

// OpenSubdiv calls these two types' members by its own names.
// NOLINTBEGIN(readability-identifier-naming)
struct Terms {
    std::vector<std::pair<Index, float>> items;

    void Clear() { items.clear(); }
    void AddWithWeight(const Terms& other, float weight) {
        for (const auto& [source, share] : other.items) {
            const auto known = std::ranges::find(items, source, &std::pair<Index, float>::first);
            (known != items.end() ? *known : items.emplace_back(source, 0)).second += weight * share;
        }
    }
};

struct Uv {
    Vec2 value;

    void Clear() { value.setZero(); }
    void AddWithWeight(const Uv& other, float weight) { value += weight * other.value; }
};
// NOLINTEND(readability-identifier-naming)

/// Corners share a UV only where they also share a vertex.
std::pair<std::vector<Uv>, std::vector<int>> shared_uvs(const Topology& topology) {
    std::map<std::tuple<Index, float, float>, int> numbers;
    std::vector<Uv> uvs;
    std::vector<int> corners;
    for (std::size_t c = 0; c < topology.corner_uvs.size(); ++c) {
        const Vec2& uv = topology.corner_uvs[c];
        const auto [entry, added] = numbers.try_emplace({topology.corner_vertices[c], uv.x(), uv.y()}, uvs.size());
        if (added) {
            uvs.push_back({uv});
        }
        corners.push_back(entry->second);
    }
    return {uvs, corners};
}

std::unique_ptr<far::TopologyRefiner> refine_once(const Topology& topology, int uv_count,
                                                  const std::vector<int>& corner_uvs) {
    std::vector<int> sizes(topology.face_count());
    for (Index f = 0; f < topology.face_count(); ++f) {
        sizes[f] = static_cast<int>(topology.face(f).size());
    }
    const std::vector<int> corners(topology.corner_vertices.begin(), topology.corner_vertices.end());
    far::TopologyDescriptor::FVarChannel channel;
    channel.numValues = uv_count;
    channel.valueIndices = corner_uvs.data();
    far::TopologyDescriptor described;
    described.numVertices = static_cast<int>(topology.vertex_count);
    described.numFaces = static_cast<int>(sizes.size());
    described.numVertsPerFace = sizes.data();
    described.vertIndicesPerFace = corners.data();
    described.numFVarChannels = uv_count > 0 ? 1 : 0;
    described.fvarChannels = &channel;

    sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
    rules.SetFVarLinearInterpolation(sdc::Options::FVAR_LINEAR_ALL);
    using Factory = far::TopologyRefinerFactory<far::TopologyDescriptor>;
    std::unique_ptr<far::TopologyRefiner> refiner(Factory::Create(described, {sdc::SCHEME_CATMARK, rules}));
    if (!refiner) {
        throw Error("the mesh cannot be subdivided");
    }
    far::TopologyRefiner::UniformOptions steps(1);
    steps.fullTopologyInLastLevel = true;
    refiner->RefineUniform(steps);
    return refiner;
}

Stencils stencils_of(std::span<const Terms> points) {
    Stencils stencils;
    for (const Terms& point : points) {
        stencils.add(point.items);
    }
    return stencils;
}

}  // namespace

void Stencils::add(std::span<const std::pair<Index, float>> terms) {
    for (const auto& [source, share] : terms) {
        sources.push_back(source);
        shares.push_back(share);
    }
    starts.push_back(static_cast<Index>(sources.size()));
}

std::vector<Vec3> Stencils::apply(std::span<const Vec3> source_points) const {
    std::vector<Vec3> points(size());
    for (std::size_t p = 0; p < points.size(); ++p) {
        points[p] = point(p, source_points);
    }
    return points;
}

Subdivision subdivide(const Topology& topology) {
    const auto [uvs, corner_uvs] = shared_uvs(topology);
    const auto refiner = refine_once(topology, static_cast<int>(uvs.size()), corner_uvs);
    const far::TopologyLevel& level = refiner->GetLevel(1);
    const far::PrimvarRefiner interpolator(*refiner);

    std::vector<Terms> coarse(topology.vertex_count);
    for (Index v = 0; v < topology.vertex_count; ++v) {
        coarse[v].items = {{v, 1.0F}};
    }
    std::vector<Terms> fine(level.GetNumVertices());
    std::vector<Terms> limit(fine.size());
    interpolator.Interpolate(1, coarse, fine);
    interpolator.Limit(fine, limit);

    std::vector<Uv> fine_uvs(uvs.empty() ? 0 : level.GetNumFVarValues());
    if (!uvs.empty()) {
        interpolator.InterpolateFaceVarying(1, uvs, fine_uvs);
    }
    Topology result{.vertex_count = static_cast<Index>(fine.size())};
    for (int f = 0; f < level.GetNumFaces(); ++f) {
        for (int c = 0; c < 4; ++c) {
            result.corner_vertices.push_back(level.GetFaceVertices(f)[c]);
            if (!uvs.empty()) {
                result.corner_uvs.push_back(fine_uvs[level.GetFaceFVarValues(f)[c]].value);
            }
        }
        result.face_starts.push_back(4 * (f + 1));
    }
    return {std::make_shared<const Topology>(std::move(result)), stencils_of(fine),
            stencils_of(std::span(limit).first(topology.vertex_count))};
}

}  // namespace toile
