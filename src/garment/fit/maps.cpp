#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "attach/mesh_field.h"
#include "toile/cloth/sheet.h"
#include "toile/cloth/tension.h"
#include "toile/garment/fit.h"
#include "toile/image/image.h"
#include "toile/mesh/triangle_tree.h"

namespace toile {
namespace {

/// From each point to the nearest of the triangles, or `reach` if that is less.
std::vector<float> distances(std::span<const Vec3> points, const ChunkedArray<Vec3>& positions,
                             std::span<const Triangle> triangles, float reach) {
    const TriangleTree tree(positions.to_vector(), triangles);
    std::vector<float> found(points.size());
    tbb::parallel_for(std::size_t{0}, points.size(), [&](std::size_t v) {
        const auto nearest = tree.nearest(points[v], reach);
        found[v] = nearest ? nearest->distance : reach;
    });
    return found;
}

/// Laplace's law on a mesh: what the tension round a vertex pulls inwards, over the area that the vertex stands for.
std::vector<float> pressures(const Drape& drape, const Mesh& skin, std::span<const Drape> beneath) {
    const Cloth cloth = cloth_of(drape);
    const std::vector<Triangle> triangles = triangles_of(cloth);
    const std::size_t count = cloth.positions.size();

    // The solver keeps cloth a millimetre and its thickness away, and a coarse mesh stands off a curve besides.
    const auto thickest = std::ranges::max(cloth.fabrics, {}, &Fabric::thickness).thickness;
    const float touch = 0.004F + static_cast<float>(thickest);
    std::vector<float> gaps = distances(cloth.positions, skin.positions, triangulate(*skin.topology), touch);
    for (const Drape& under : beneath) {
        std::ranges::transform(gaps, distances(cloth.positions, under.positions, triangles_of(*under.garment), touch),
                               gaps.begin(), std::ranges::min);
    }

    const std::vector<Vec3> forces = tension_forces(cloth);
    const std::vector<Vec3> normals = normals_about(cloth.positions, triangles);
    std::vector<Vec2> loads(count, Vec2::Zero());  // force and area
    for (const auto& [a, b, c] : triangles) {
        const Vec3& hub = cloth.positions[a];
        const float area = (cloth.positions[b] - hub).cross(cloth.positions[c] - hub).norm() / 2;
        for (const Index v : {a, b, c}) {
            loads[v] = gaps[v] < touch ? Vec2(-forces[v].dot(normals[v]), loads[v].y() + area / 3) : loads[v];
        }
    }
    // Cloth bears on single vertices, and flesh would spread that.
    VertexRings(count, triangles).blur(loads, 3);
    std::vector<float> values(count);
    for (std::size_t v = 0; v < count; ++v) {
        values[v] = gaps[v] < touch && loads[v].y() > 0 ? std::max(loads[v].x() / loads[v].y(), 0.0F) : 0;
    }
    return values;
}

}  // namespace

std::vector<float> fit_map(FitMap map, const Drape& drape, const Mesh& skin, std::span<const Drape> beneath) {
    const std::vector<Vec3> points = drape.positions.to_vector();
    switch (map) {
        case FitMap::strain:
            return vertex_stretch(cloth_of(drape), points);
        case FitMap::pressure:
            return pressures(drape, skin, beneath);
        case FitMap::distance:
            break;
    }
    return distances(points, skin.positions, triangulate(*skin.topology), TriangleTree::anywhere);
}

Vec3 FitLegend::colour_of(float value) const {
    const auto above = std::ranges::upper_bound(stops, value, {}, &Stop::value);
    if (above == stops.begin() || above == stops.end()) {
        return (above == stops.begin() ? stops.front() : stops.back()).colour;
    }
    const Stop& below = *(above - 1);
    return below.colour + (value - below.value) / (above->value - below.value) * (above->colour - below.colour);
}

const FitLegend& legend_of(FitMap map) {
    // Red is tight in all three, and lightness changes along with hue.
    static const Vec3 blue(0.20F, 0.40F, 0.72F);
    static const Vec3 sky(0.56F, 0.76F, 0.87F);
    static const Vec3 cream(0.98F, 0.94F, 0.68F);
    static const Vec3 orange(0.96F, 0.56F, 0.26F);
    static const Vec3 red(0.72F, 0.08F, 0.13F);
    static const std::array<FitLegend, 3> legends{
        FitLegend{
            "Strain",
            {{0, blue, "0%"}, {0.01F, sky, "1%"}, {0.03F, cream, "3%"}, {0.1F, orange, "10%"}, {0.3F, red, "30%"}}},
        FitLegend{"Pressure",
                  {{0, blue, "0 Pa"},
                   {30, sky, "30 Pa"},
                   {150, cream, "150 Pa"},
                   {800, orange, "800 Pa"},
                   {4000, red, "4 kPa"}}},
        FitLegend{"Distance from the skin",
                  {{0.002F, red, "2 mm"},
                   {0.005F, orange, "5 mm"},
                   {0.012F, cream, "12 mm"},
                   {0.03F, sky, "30 mm"},
                   {0.08F, blue, "80 mm"}}}};
    return legends.at(static_cast<std::size_t>(map));
}

ChunkedArray<Vec4> fit_colours(FitMap map, std::span<const float> values) {
    std::vector<Vec4> colours(values.size());
    std::ranges::transform(values, colours.begin(), [&legend = legend_of(map)](float value) -> Vec4 {
        return linear_from_srgb(legend.colour_of(value)).homogeneous();
    });
    return ChunkedArray<Vec4>(colours);
}

}  // namespace toile
