#include "toile/scene/prop_part.h"

#include <map>
#include <mutex>

#include "make_kind.h"
#include "toile/core/weak_cache.h"

namespace toile {
namespace {

constexpr int segments_round = 48;
/// Flat sides are cut up too, so that a lattice can bend them.
constexpr int segments_along = 8;

struct Corner {
    Vec3 position;
    Vec3 normal;
    Vec2 uv;
};

/// A shape that is 1 m from side to side.
class UnitShape {
public:
    explicit UnitShape(PropShape shape) {
        if (shape == PropShape::sphere) {
            add_sphere();
        } else if (shape == PropShape::cylinder) {
            add_cylinder();
        } else if (shape == PropShape::plane) {
            add_side(Vec3::UnitY(), -Vec3::UnitZ(), 0);
        } else {
            for (const float side : {1.0F, -1.0F}) {
                add_side(side * Vec3::UnitZ(), Vec3::UnitY(), 0.5F);
                add_side(side * Vec3::UnitX(), Vec3::UnitY(), 0.5F);
                add_side(side * Vec3::UnitY(), -side * Vec3::UnitZ(), 0.5F);
            }
        }
    }

    std::shared_ptr<Topology> topology = std::make_shared<Topology>();
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;

private:
    static Vec3 around(float u) { return {-std::sin(2 * pi * u), 0, -std::cos(2 * pi * u)}; }

    void add_side(const Vec3& normal, const Vec3& up, float out) {
        add_patch(segments_along, segments_along, [&](float u, float v) {
            return Corner{out * normal + (u - 0.5F) * up.cross(normal) + (v - 0.5F) * up, normal, {u, v}};
        });
    }

    void add_sphere() {
        add_patch(segments_round, segments_round / 2, [](float u, float v) {
            const Vec3 normal = around(u) * std::sin(pi * v) - Vec3::UnitY() * std::cos(pi * v);
            return Corner{normal / 2, normal, {u, v}};
        });
    }

    void add_cylinder() {
        add_patch(segments_round, segments_along,
                  [](float u, float v) { return Corner{around(u) / 2 + Vec3(0, v - 0.5F, 0), around(u), {u, v}}; });
        for (const float side : {1.0F, -1.0F}) {
            add_patch(segments_round, 2, [&](float u, float v) {
                const Vec3 place = around(u) * (side > 0 ? 1 - v : v) / 2 + Vec3(0, side / 2, 0);
                return Corner{place, side * Vec3::UnitY(), {0.5F + place.x(), 0.5F - side * place.z()}};
            });
        }
    }

    /// Corners that agree in place and normal become one vertex, which closes seams and poles.
    Index vertex_at(const Corner& corner) {
        constexpr float grain = 1 << 20;
        const Vec3 position = (corner.position * grain).array().round() / grain;
        const Vec3 facing = (corner.normal * 100).array().round();
        const auto [entry, is_new] =
            known_.try_emplace({position.x(), position.y(), position.z(), facing.x(), facing.y(), facing.z()},
                               static_cast<Index>(positions.size()));
        if (is_new) {
            positions.push_back(position);
            normals.push_back(corner.normal);
        }
        return entry->second;
    }

    /// Seen from outside, u runs to the right and v upwards.
    void add_patch(int columns, int rows, const std::function<Corner(float, float)>& corner_at) {
        for (int cell = 0; cell < columns * rows; ++cell) {
            std::vector<Index> vertices;
            std::vector<Vec2> uvs;
            for (const auto& [right, above] : {std::pair(0, 0), std::pair(1, 0), std::pair(1, 1), std::pair(0, 1)}) {
                const int column = cell % columns + right;
                const int row = cell / columns + above;
                const Corner corner = corner_at(static_cast<float>(column) / static_cast<float>(columns),
                                                static_cast<float>(row) / static_cast<float>(rows));
                // The last column of a round patch is its first, whatever the rounding of a sine.
                const bool closes = columns == segments_round && column == columns;
                const Index vertex =
                    vertex_at(closes ? corner_at(0, static_cast<float>(row) / static_cast<float>(rows)) : corner);
                if (std::ranges::count(vertices, vertex) == 0) {
                    vertices.push_back(vertex);
                    uvs.push_back(corner.uv);
                }
            }
            topology->add_face(vertices, uvs);
        }
    }

    std::map<std::array<float, 6>, Index> known_;
};

/// The mesh that one prop was last shown with.
struct LastShown {
    std::mutex mutex;
    std::optional<Vec3> size;
    Surface surface;
};

}  // namespace

const Kind& PropPart::kind() const {
    static const Kind prop = make_kind<PropPart>("prop");
    return prop;
}

Surface PropPart::surface() const {
    static const std::array shapes{UnitShape(PropShape::box), UnitShape(PropShape::sphere),
                                   UnitShape(PropShape::cylinder), UnitShape(PropShape::plane)};
    const UnitShape& unit = shapes.at(static_cast<std::size_t>(shape));
    std::vector<Vec3> positions = unit.positions;
    std::vector<Vec3> normals = unit.normals;
    for (std::size_t v = 0; v < positions.size(); ++v) {
        positions[v] = positions[v].cwiseProduct(size);
        normals[v] = normals[v].cwiseQuotient(size).normalized();
    }
    return {.name = enum_names(shape).at(static_cast<std::size_t>(shape)),
            .mesh = {unit.topology, ChunkedArray<Vec3>(positions)},
            .material = material,
            .normals = ChunkedArray<Vec3>(normals)};
}

void PropPart::evaluate(const Placement& placement, Frame& frame) const {
    // Keys make a new part for each frame, so it is the stored one that remembers.
    static WeakCache<Part, std::shared_ptr<LastShown>> shown;
    const auto last =
        shown.get(placement.scene.at(placement.object.id).part, [] { return std::make_shared<LastShown>(); });
    const std::scoped_lock lock(last->mutex);
    if (last->size != size) {
        last->surface = surface();
        last->size = size;
    }
    frame.drawables.push_back({placement.object.id, last->surface, placement.world_from_object});
    Material& used = frame.drawables.back().surface.material = material;
    used.name = used.name.empty() ? placement.object.name : used.name;
}

}  // namespace toile
