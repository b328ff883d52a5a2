#include "toile/skin/skin_graph.h"

#include <mutex>
#include <numeric>
#include <tuple>

namespace toile {
namespace {

bool bound_alike(const Surface& a, const Surface& b) {
    return std::ranges::equal(a.joint_from_bind.to_vector(), b.joint_from_bind.to_vector(),
                              [](const Affine& x, const Affine& y) { return x.matrix() == y.matrix(); });
}

void weld(const Figure& figure, SkinGraph& graph) {
    // Surfaces with other bindings are stored in other frames, where the same place means nothing.
    using Key = std::tuple<int, float, float, float>;
    std::vector<std::pair<Key, SkinVertex>> sorted;
    for (int s = 0; s < std::ssize(figure.surfaces); ++s) {
        const Surface& surface = figure.surfaces[s];
        const auto alike = std::ranges::find_if(figure.surfaces.begin(), figure.surfaces.begin() + s,
                                                [&](const Surface& other) { return bound_alike(surface, other); });
        const auto frame = static_cast<int>(alike - figure.surfaces.begin());
        graph.nodes.emplace_back(surface.mesh.positions.size());
        for (Index v = 0; v < surface.mesh.positions.size(); ++v) {
            const Vec3& at = surface.mesh.positions[v];
            sorted.push_back({{frame, at.x(), at.y(), at.z()}, {s, v}});
        }
    }
    std::ranges::stable_sort(sorted, {}, [](const auto& item) { return item.first; });
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const auto& [key, at] = sorted[i];
        if (i == 0 || key != sorted[i - 1].first) {
            graph.vertices.push_back(at);
            graph.places.push_back(figure.surfaces[at.surface].mesh.positions[at.vertex]);
        }
        graph.nodes[at.surface][at.vertex] = graph.size() - 1;
    }
}

void link(const Figure& figure, SkinGraph& graph) {
    std::vector<std::pair<Index, Index>> edges;
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        const Topology& topology = *figure.surfaces[s].mesh.topology;
        for (Index f = 0; f < topology.face_count(); ++f) {
            const auto face = topology.face(f);
            for (std::size_t k = 0; k < face.size(); ++k) {
                const Index from = graph.nodes[s][face[k]];
                if (const Index to = graph.nodes[s][face[(k + 1) % face.size()]]; to != from) {
                    edges.emplace_back(from, to);
                    edges.emplace_back(to, from);
                }
            }
        }
    }
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
    graph.link_starts.assign(graph.size() + 1, 0);
    for (const auto& [from, to] : edges) {
        ++graph.link_starts[from + 1];
        graph.links.push_back(to);
    }
    std::partial_sum(graph.link_starts.begin(), graph.link_starts.end(), graph.link_starts.begin());
}

void number_shells(SkinGraph& graph) {
    graph.shells.assign(graph.size(), graph.size());
    std::vector<Index> open;
    for (Index seed = 0; seed < graph.size(); ++seed) {
        for (open = {seed}; !open.empty();) {
            const Index node = open.back();
            open.pop_back();
            if (graph.shells[node] == graph.size()) {
                graph.shells[node] = seed;
                std::ranges::copy(graph.neighbours(node), std::back_inserter(open));
            }
        }
    }
}

}  // namespace

std::shared_ptr<const SkinGraph> skin_graph(const Figure& figure) {
    static std::mutex mutex;
    static std::vector<Mesh> meshes;
    static std::shared_ptr<const SkinGraph> last;
    const auto same = [](const Surface& surface, const Mesh& mesh) {
        return surface.mesh.topology == mesh.topology && surface.mesh.positions.chunks() == mesh.positions.chunks();
    };
    const std::scoped_lock lock(mutex);
    if (!last || !std::ranges::equal(figure.surfaces, meshes, same)) {
        auto graph = std::make_shared<SkinGraph>();
        weld(figure, *graph);
        link(figure, *graph);
        number_shells(*graph);
        last = std::move(graph);
        meshes.resize(figure.surfaces.size());
        std::ranges::transform(figure.surfaces, meshes.begin(), &Surface::mesh);
    }
    return last;
}

}  // namespace toile
