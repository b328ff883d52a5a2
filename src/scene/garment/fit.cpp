#include <algorithm>
#include <utility>

#include "garment/wearing.h"
#include "toile/scene/garment_fit.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

/// In its body's frame.
std::optional<Drape> posed_drape(const Scene& scene, const Object& garment, std::optional<double> time) {
    std::optional<Drape> drape = drape_of(scene, garment);
    if (const std::optional<Drawable> mesh = garment_mesh(scene, garment, time)) {
        drape->positions.assign(deformed_positions(mesh->surface, mesh->deformation));
    }
    return drape;
}

}  // namespace

std::vector<float> garment_map(const Scene& scene, const Object& garment, FitMap map, std::optional<double> time) {
    const std::optional<Drape> drape = posed_drape(scene, garment, time);
    if (!drape) {
        return {};
    }
    std::vector<Drape> beneath;
    for (const Object* inner : garments_beneath(scene, garment)) {
        if (is_soft(*inner)) {
            beneath.push_back(*posed_drape(scene, *inner, time));
        }
    }
    const Object& body = scene.at(garment.as<GarmentPart>()->body);
    Frame frame;
    body.part->evaluate({scene, body, time, Affine::Identity()}, frame);
    const Drawable& skin = frame.drawables.front();
    return fit_map(map, *drape, {skin.surface.mesh.topology, ChunkedArray<Vec3>(skin.world_positions())}, beneath);
}

void show_fit_map(const Scene& scene, FitMap map, std::optional<double> time, std::vector<Drawable>& drawables) {
    for (const Object* garment : scene.all<GarmentPart>()) {
        if (!is_soft(*garment) || std::ranges::count(drawables, garment->id, &Drawable::object) == 0) {
            continue;
        }
        const ChunkedArray<Vec4> colours = fit_colours(map, garment_map(scene, *garment, map, time));
        for (Drawable& drawable : drawables) {
            Surface& surface = drawable.surface;
            if (drawable.object == garment->id && surface.mesh.positions.size() == colours.size()) {
                surface.colours = colours;
                surface.material = {.colour = Vec3::Ones(), .roughness = 1, .two_sided = true};
            }
        }
    }
}

Diagram legend_diagram(FitMap map) {
    constexpr int rows = 12;
    constexpr float top = 26;
    const FitLegend& legend = legend_of(map);
    const auto height_of = [&](std::size_t stop) {
        return top + static_cast<float>(rows * (legend.stops.size() - 1 - stop));
    };
    Diagram diagram{.width = 84, .height = static_cast<int>(height_of(0)) + 10};
    diagram.labels.push_back({.text = legend.title, .at = {6, 13}, .size = 9});
    for (std::size_t s = 0; s < legend.stops.size(); ++s) {
        diagram.labels.push_back({.text = legend.stops[s].label, .at = {24, height_of(s) + 3}, .size = 8});
        for (int row = 0; row < rows && s > 0; ++row) {
            const float value =
                std::lerp(legend.stops[s].value, legend.stops[s - 1].value, static_cast<float>(row) / rows);
            const float y = height_of(s) + static_cast<float>(row);
            diagram.patches.push_back({{6, y}, {18, y + 1}, legend.colour_of(value)});
        }
    }
    diagram.width = std::max(diagram.width, 12 + 5 * static_cast<int>(legend.title.size()));
    return diagram;
}

}  // namespace toile
