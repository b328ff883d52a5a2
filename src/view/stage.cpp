#include "stage.h"

#include <algorithm>

#include "toile/view/framing.h"

namespace toile::gl {
namespace {

/// As in scene_lights.glsl.
constexpr std::size_t most_lights = 16;

/// Degrees to the right of the camera, and above it.
Vec3 lamp_direction(float right, float above) {
    return turn(radians(right), Vec3::UnitY()) * turn(radians(-above), Vec3::UnitX()) * Vec3::UnitZ();
}

Lamps place_lamps(const Mat3& camera_axes) {
    // The key and the rim keep their height, so that light comes from above; the fill also lights what is seen from
    // below.
    const Quat heading = turn(std::atan2(-camera_axes(2, 0), camera_axes(0, 0)), Vec3::UnitY());
    return {.key = heading * lamp_direction(-38, 31),
            .fill = camera_axes * lamp_direction(52, 2),
            .rim = heading * lamp_direction(128, 22)};
}

}  // namespace

Stage::Stage(std::vector<PosedSurface> posed, const Box& also, Camera seen_by, ViewSettings shown_as, PixelSize pixels,
             std::vector<PlacedLight> lit_by)
    : surfaces(std::move(posed)),
      camera(std::move(seen_by)),
      settings(std::move(shown_as)),
      size(pixels),
      world_from_view(camera.world_from_view()),
      view_from_world(world_from_view.inverse(Eigen::Isometry)),
      lamps(place_lamps(world_from_view.linear())),
      lights(std::move(lit_by)) {
    float largest = 0;
    for (const PosedSurface& surface : surfaces) {
        bounds.extend(surface.geometry->extent().bounds);
        if (!is_floor(surface)) {
            subject.extend(surface.geometry->extent().bounds);
            largest = std::max(largest, surface.geometry->extent().size);
        }
    }
    subject = subject.isEmpty() ? bounds : subject;
    std::ranges::stable_sort(lights, std::greater(), [this](const PlacedLight& placed) {
        return illuminance_of(placed) * placed.light->colour.maxCoeff();
    });
    // The other views are for work on a mesh, which needs to be seen from all sides.
    lights.resize(settings.shading == Shading::solid ? std::min(lights.size(), most_lights) : 0);
    if (!lights.empty()) {
        const Affine& strongest = lights.front().world_from_light;
        lamps.key = lights.front().light->type == LightType::sun || subject.isEmpty()
                        ? Vec3(strongest.linear().col(2))
                        : Vec3((strongest.translation() - subject.center()).normalized());
    }
    if (largest > 0) {
        // A figure may be made of many small surfaces. Bounds are loose, so only half their height counts.
        largest = std::max(largest, subject.sizes().y() / 2);
        scale = largest / std::clamp(largest, 1.2F, 2.5F);
    }
    // Depth is spent on the surfaces and on `also`: other lines are clamped into its range, and the floor has none.
    const Box deep = bounds.merged(also);
    const Box seen = transformed(deep.isEmpty() ? Box(camera.target) : deep, view_from_world);
    const float margin = 0.05F * scale + 0.05F * seen.sizes().z();
    float near = -seen.max().z() - margin;
    if (!camera.orthographic) {
        near = std::max(near, 0.02F * camera.distance());
    }
    projection = clip_from_view(camera, size.aspect(), near, std::max(-seen.min().z(), near) + margin);
}

bool Stage::is_floor(const PosedSurface& surface) {
    return is_ground(surface.geometry->extent().bounds, *surface.material);
}

float Stage::illuminance_of(const PlacedLight& placed) const {
    if (placed.light->type == LightType::sun || subject.isEmpty()) {
        return placed.light->strength;
    }
    const float away = (placed.world_from_light.translation() - subject.center()).squaredNorm();
    return placed.light->strength / (away + subject.sizes().squaredNorm() / 12 + 1e-6F);
}

Area Stage::area_of(const Box& box, float margin) const {
    const Mat4 clip = clip_from_world();
    const Vec2 half(size.width / 2.0F, size.height / 2.0F);
    Area area;
    for (int k = 0; k < 8 && !box.isEmpty(); ++k) {
        const Vec4 corner = clip * box.corner(static_cast<Box::CornerType>(k)).homogeneous();
        if (corner.w() <= 0) {
            return whole_area();
        }
        const Vec2 pixel = half + half.cwiseProduct(Vec2(corner.x(), -corner.y())) / corner.w();
        area.extend(Vec2((pixel.array() - margin).floor())).extend(Vec2((pixel.array() + margin).ceil()));
    }
    area = area.intersection(whole_area());
    return area.isEmpty() ? Area() : area;
}

bool Stage::is_selected(const PosedSurface& surface) const {
    return std::ranges::count(settings.selected, surface.object) > 0;
}

}  // namespace toile::gl
