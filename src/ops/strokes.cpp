#include "strokes.h"

#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

Figure editable_figure(const Object& object) {
    Figure figure = figure_of(object);
    if (object.as<BodyPart>()) {
        figure.surfaces.resize(1);
    }
    return figure;
}

}  // namespace

void edit_skin(Scene& scene, ObjectId id, const std::function<void(Figure&)>& change) {
    const Figure whole = figure_of(scene.at(id));
    Figure figure = editable_figure(scene.at(id));
    const auto others = std::span(whole.surfaces).subspan(figure.surfaces.size());
    change(figure);
    std::ranges::copy(others, std::back_inserter(figure.surfaces));
    set_figure(scene, id, std::move(figure));
}

std::vector<bool> locks_of(const Object& object) {
    const auto skeleton = figure_of(object).skeleton;
    std::vector<bool> locks;
    for (const Joint& joint : skeleton->joints) {
        locks.push_back(std::ranges::count(object.as<RiggedPart>()->locked, joint.name) > 0);
    }
    return locks;
}

SeenSkin::SeenSkin(const Scene& scene, const Object& object, std::optional<double> time)
    : figure(editable_figure(object)),
      pose(shown_pose(scene, object, time)),
      deformed(deformations(figure, pose, shown_morphs(scene, object, time))),
      world_from_model(world_from_object(scene, object.id, time)) {}

std::vector<float> SeenSkin::cover(const BrushStroke& stroke) const {
    const auto graph = skin_graph(figure);
    return brush_cover(*graph, node_positions(*graph, figure, deformed, world_from_model), stroke);
}

}  // namespace toile
