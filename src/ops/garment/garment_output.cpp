#include "garment/garment_output.h"

#include <algorithm>
#include <utility>

namespace toile {

void merge_garments(const Scene& scene, std::optional<double> time, Frame& frame) {
    const auto of_one_garment = [&](ObjectId a, ObjectId b) {
        return a == b && scene.at(a).as<GarmentPart>() != nullptr;
    };
    const auto others = std::ranges::unique(frame.drawables, of_one_garment, &Drawable::object);
    frame.drawables.erase(others.begin(), others.end());
    for (Drawable& drawable : frame.drawables) {
        if (const Object& object = scene.at(drawable.object); object.as<GarmentPart>()) {
            drawable = *garment_mesh(scene, object, time);
        }
    }
}

std::vector<Vec2> pieces_in_a_row(const SewnGarment& garment) {
    constexpr float gap = 0.02F;
    std::vector<Eigen::AlignedBox2f> boxes(garment.fabrics.size());
    for (const ClothTriangle& triangle : garment.triangles) {
        std::ranges::for_each(triangle.flat, [&](const Vec2& corner) { boxes[triangle.fabric].extend(corner); });
    }
    std::vector<Vec2> shifts(boxes.size());
    float left = 0;
    for (std::size_t p = 0; p < boxes.size(); ++p) {
        shifts[p] = Vec2(left, 0) - boxes[p].min();
        left += boxes[p].isEmpty() ? 0 : boxes[p].sizes().x() + gap;
    }
    std::vector<Vec2> corners;
    for (const ClothTriangle& triangle : garment.triangles) {
        std::ranges::transform(triangle.flat, std::back_inserter(corners),
                               [&](const Vec2& corner) -> Vec2 { return corner + shifts[triangle.fabric]; });
    }
    return corners;
}

std::vector<Surface> skinned_surfaces(const Scene& scene, const Object& garment) {
    std::vector<Surface> surfaces;
    if (const std::optional<Drawable> mesh = garment_mesh(scene, garment)) {
        for (Drawable& drawable : garment_drawables(garment, *mesh)) {
            drawable.surface.name = garment.name + "." + drawable.surface.name;
            surfaces.push_back(std::move(drawable.surface));
        }
    }
    return surfaces;
}

std::vector<Surface> posed_surfaces(const Scene& scene, const Object& garment, std::optional<double> time) {
    const Drawable mesh = *garment_mesh(scene, garment, time);
    const Surface posed{.mesh = {mesh.surface.mesh.topology, ChunkedArray<Vec3>(mesh.world_positions())}};
    std::vector<Surface> surfaces;
    std::ranges::transform(garment_drawables(garment, {garment.id, posed}), std::back_inserter(surfaces),
                           &Drawable::surface);
    for (Surface& surface : surfaces) {
        surface.normals = {};
    }
    return surfaces;
}

}  // namespace toile
