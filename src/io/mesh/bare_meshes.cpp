#include "toile/io/bare_meshes.h"

#include <fmt/format.h>

#include <bit>

namespace toile {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Number, std::size_t Count>
void append(std::string& bytes, const std::array<Number, Count>& numbers) {
    bytes.append(reinterpret_cast<const char*>(numbers.data()), sizeof(numbers));
}

void append(std::string& bytes, const Vec3& point) {
    append(bytes, std::array{point.x(), point.y(), point.z()});
}

/// Anticlockwise from outside, even where the drawable is mirrored.
std::vector<Triangle> world_triangles(const Drawable& drawable) {
    std::vector<Triangle> triangles = triangulate(*drawable.surface.mesh.topology);
    if (drawable.world_from_model.linear().determinant() < 0) {
        std::ranges::for_each(triangles, std::ranges::reverse);
    }
    return triangles;
}

std::array<std::uint8_t, 4> colour_of(const Surface& surface, std::size_t vertex) {
    const Vec4 own = surface.colours.empty() ? Vec4::Ones() : surface.colours[vertex];
    const Vec3 colour = srgb_from_linear(surface.material.colour.cwiseProduct(own.head<3>()).cwiseMax(0).cwiseMin(1));
    const auto byte = [](float share) { return static_cast<std::uint8_t>(std::lround(255 * share)); };
    return {byte(colour.x()), byte(colour.y()), byte(colour.z()), byte(surface.material.opacity * own.w())};
}

}  // namespace

std::string encode_ply(const Frame& frame) {
    std::string vertices;
    std::string faces;
    Index vertex_count = 0;
    std::size_t face_count = 0;
    for (const Drawable& drawable : frame.drawables) {
        for (const Triangle& triangle : world_triangles(drawable)) {
            faces += '\3';
            append(faces, Triangle{vertex_count + triangle[0], vertex_count + triangle[1], vertex_count + triangle[2]});
            ++face_count;
        }
        const std::vector<Vec3> positions = drawable.world_positions();
        for (std::size_t v = 0; v < positions.size(); ++v) {
            append(vertices, positions[v]);
            append(vertices, colour_of(drawable.surface, v));
        }
        vertex_count += static_cast<Index>(positions.size());
    }
    return fmt::format(
        "ply\nformat binary_little_endian 1.0\ncomment Toile: metres, Y up\nelement vertex {}\n"
        "property float x\nproperty float y\nproperty float z\n"
        "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
        "element face {}\nproperty list uchar int vertex_indices\nend_header\n{}{}",
        vertex_count, face_count, vertices, faces);
}

std::string encode_stl(const Frame& frame) {
    std::string facets;
    std::uint32_t count = 0;
    for (const Drawable& drawable : frame.drawables) {
        const std::vector<Vec3> at = drawable.world_positions();
        for (const auto& [a, b, c] : world_triangles(drawable)) {
            for (const Vec3& three : {Vec3((at[b] - at[a]).cross(at[c] - at[a]).normalized()), at[a], at[b], at[c]}) {
                append(facets, three);
            }
            facets.append(2, '\0');
            ++count;
        }
    }
    std::string bytes = fmt::format("{:80}", "Toile: metres, Y up");
    append(bytes, std::array{count});
    return bytes + facets;
}

}  // namespace toile
