#include "garment/wearing.h"

#include <algorithm>
#include <utility>

#include "cloth/bulges.h"
#include "cloth/stamp.h"
#include "garment/cutting.h"
#include "garment/memo.h"
#include "toile/garment/yielding.h"
#include "toile/scene/body_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/evaluate.h"

namespace toile {
namespace {

/// A bake was made on the faces of the yielded skin, and may be taut on them, so the curves that are drawn must lie
/// beneath those. The head keeps its shape.
ChunkedArray<Vec3> skin_under_bake(const Figure& body, const Deformation& deformation) {
    const Surface& skin = body.surfaces.front();
    const ChunkedArray<Vec3> yielded = yielded_skin(body, deformation);
    std::vector<Vec3> sunk = yielded.to_vector();
    move_by_bulges(*skin.mesh.topology, sunk, -1);
    const std::vector<Joint>& joints = body.skeleton->joints;
    for (Index v = 0; v < sunk.size(); ++v) {
        int joint = (*skin.weights)[v].joints[0];
        while (joint >= 0 && joints[joint].name != "skullbase") {
            joint = joints[joint].parent;
        }
        sunk[v] = joint >= 0 ? yielded[v] : sunk[v];
    }
    return ChunkedArray<Vec3>(sunk);
}

const WornDrape* worn_of(const Object& garment) {
    const SolvedGarment* solved = garment.solution<GarmentPart>();
    return solved == nullptr ? nullptr : solved->worn.get();
}

/// The garment's last drape as the outermost garment over it has pressed it, with what then lay beneath it.
struct Pressed {
    Drape drape;
    std::span<const Drape> beneath;

    Pressed(const Scene& scene, const Object& garment) {
        const WornDrape& own = *worn_of(garment);
        drape = own.drape;
        beneath = own.pressed;
        const std::vector<const Object*> layers = garments_on(scene, garment.as<GarmentPart>()->body);
        for (auto outer = layers.rbegin(); (*outer)->id != garment.id; ++outer) {
            const WornDrape* over = worn_of(**outer);
            for (std::size_t k = 0; over != nullptr && k < over->pressed.size(); ++k) {
                if (over->pressed_stamps[k] == own.stamp &&
                    over->pressed[k].positions.size() == drape.positions.size()) {
                    drape.positions = over->pressed[k].positions;
                    beneath = std::span(over->pressed).first(k);
                    return;
                }
            }
        }
    }

    [[nodiscard]] Sources sources(const Sources& more = {}) const {
        Sources all(drape.positions.chunks().begin(), drape.positions.chunks().end());
        all.insert(all.end(), more.begin(), more.end());
        return all;
    }

    [[nodiscard]] Attachment attachment(const Object& garment) const {
        return garment.as<GarmentPart>()->memo().attachment.get(
            sources(), [&] { return Attachment(drape, worn_of(garment)->body->figure, beneath); });
    }
};

std::optional<Drawable> baked_garment(const Scene& scene, const Object& garment, std::optional<double> time) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    if (!time || !has_fresh_bake(scene, garment) ||
        std::min(*time, duration(scene)) > part.bake->duration() + 1 / part.bake->frame_rate) {
        return std::nullopt;
    }
    return Drawable{garment.id, {.mesh = {looks_of(garment)->topology, part.bake->at(*time)}}};
}

std::optional<Drawable> mesh_in_body(const Scene& scene, const Object& garment, std::optional<double> time) {
    std::optional<Drawable> mesh = baked_garment(scene, garment, time);
    return mesh ? mesh : skinned_garment(scene, garment, time);
}

}  // namespace

bool is_soft(const Object& garment) {
    const WornDrape* worn = worn_of(garment);
    return worn != nullptr && !worn->drape.garment->rigid && garment.solution<GarmentPart>()->failure.empty() &&
           garment.as<GarmentPart>()->body != 0;
}

bool lies_on_body(const Scene& scene, const Object& garment) {
    const SolvedBody* body = wearer_of(scene, *garment.as<GarmentPart>());
    return worn_of(garment) == nullptr || (body != nullptr && same_skin(*worn_of(garment)->body, *body));
}

std::optional<Drape> drape_of(const Scene& scene, const Object& garment) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    const SolvedBody* body = wearer_of(scene, part);
    const WornDrape* worn = worn_of(garment);
    if (body == nullptr || worn == nullptr) {
        return std::nullopt;
    }
    const Pressed pressed(scene, garment);
    if (same_skin(*worn->body, *body)) {
        return pressed.drape;
    }
    const Sources sources = pressed.sources({pressed.drape.garment, scene.at(part.body).solved.solution});
    return part.memo().followed.get(sources, [&]() -> std::optional<Drape> {
        if (worn->body->figure.surfaces[0].mesh.positions.size() != body->figure.surfaces[0].mesh.positions.size()) {
            return std::nullopt;
        }
        std::vector<Drape> beneath;
        for (const Object* inner : garments_beneath(scene, garment)) {
            if (std::optional<Drape> drape = is_soft(*inner) ? drape_of(scene, *inner) : std::nullopt) {
                beneath.push_back(std::move(*drape));
            }
        }
        return Drape{pressed.drape.garment, pressed.attachment(garment).follow(body->figure, beneath).positions};
    });
}

std::optional<Drawable> skinned_garment(const Scene& scene, const Object& garment, std::optional<double> time) {
    const std::optional<Drape> drape = drape_of(scene, garment);
    if (!drape) {
        return std::nullopt;
    }
    const GarmentPart& part = *garment.as<GarmentPart>();
    const Object& body = scene.at(part.body);
    Figure figure = figure_of(body);
    Surface surface{.mesh = {looks_of(garment)->topology, drape->positions}};
    Pressed(scene, garment).attachment(garment).bind(surface, figure);
    figure.surfaces = {surface};
    return Drawable{.object = garment.id,
                    .surface = std::move(surface),
                    .deformation = std::move(deformations(figure, shown_pose(scene, body, time)).front())};
}

bool has_fresh_bake(const Scene& scene, const Object& garment) {
    const GarmentPart& part = *garment.as<GarmentPart>();
    if (bake_of(garment) == nullptr || !lies_on_body(scene, garment)) {
        return false;
    }
    return part.memo().bake_is_fresh.get(Sources(scene.objects().begin(), scene.objects().end()),
                                         [&] { return part.bake->stamp.starts_with(bake_stamp(scene)); });
}

std::optional<Drawable> garment_mesh(const Scene& scene, const Object& garment, std::optional<double> time) {
    std::optional<Drawable> mesh = mesh_in_body(scene, garment, time);
    if (mesh) {
        mesh->surface.name = "garment";
        mesh->world_from_model = world_from_object(scene, garment.as<GarmentPart>()->body, time);
    }
    return mesh;
}

void GarmentPart::evaluate(const Placement& placement, Frame& frame) const {
    const auto skin = std::ranges::find(frame.drawables, body, &Drawable::object);
    if (skin == frame.drawables.end()) {
        return;
    }
    if (std::optional<Drawable> mesh = mesh_in_body(placement.scene, placement.object, placement.time)) {
        const std::vector<const Object*> layers = garments_on(placement.scene, body);
        const auto innermost = std::ranges::find_if(layers, [](const Object* worn) { return is_soft(*worn); });
        if (!mesh->surface.weights && innermost != layers.end() && (*innermost)->id == placement.object.id) {
            skin->surface.mesh.positions = skin_under_bake(figure_of(placement.scene.at(body)), skin->deformation);
        }
        mesh->world_from_model = skin->world_from_model;
        // The renderer knows by this that the skin lies beneath it.
        mesh->deformation.palette = mesh->surface.weights ? skin->deformation.palette : nullptr;
        std::ranges::move(garment_drawables(placement.object, *mesh), std::back_inserter(frame.drawables));
    }
}

}  // namespace toile
