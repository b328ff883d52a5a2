#include "canvas_output/canvas_assets.h"

#include <fmt/format.h>

#include "canvas_output/binding.h"
#include "canvas_output/flip_book.h"
#include "toile/rig/transforms.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/cloth_run.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/rigged_part.h"
#include "toile/scene/views_part.h"

namespace toile {
namespace {

/// As many as cloth may have.
constexpr int max_cloth_frames = 2401;

/// The first link on the way up from an object that is to a place on a figure; null if there is none.
const Parent* link_to_figure(const Scene& scene, ObjectId id) {
    for (const Parent* link = &scene.at(id).parent; link->object != 0; link = &scene.at(link->object).parent) {
        if (scene.at(link->object).as<RiggedPart>() && (link->point || !link->joint.empty() || !link->site.empty())) {
            return link;
        }
    }
    return nullptr;
}

/// As `evaluate` chooses it.
std::optional<int> joint_of(const Parent& link, const Figure& figure) {
    if (link.point) {
        const Surface& skin = figure.surfaces.front();
        return skin.weights && link.point->face < skin.mesh.topology->face_count()
                   ? std::optional<int>((*skin.weights)[nearest_corner(*skin.mesh.topology, *link.point)].joints[0])
                   : std::nullopt;
    }
    if (const auto site = figure.skeleton->find_site(link.site); site && !link.site.empty()) {
        return figure.skeleton->sites[*site].joint;
    }
    return figure.skeleton->find_joint(link.joint);
}

void move_surface(Surface& surface, const Affine& change) {
    std::vector<Vec3> positions = surface.mesh.positions.to_vector();
    std::vector<Vec3> normals = bind_normals(surface);
    const Mat3 turning = change.linear().inverse().transpose();
    for (std::size_t v = 0; v < positions.size(); ++v) {
        positions[v] = change * positions[v];
        normals[v] = (turning * normals[v]).normalized();
    }
    surface.mesh.positions.assign(positions);
    surface.normals.assign(normals);
}

Clip flight_of(const ViewsPart& views, const Scene& scene, const std::string& name) {
    Clip clip{.name = name, .skeleton = std::make_shared<const Skeleton>(Skeleton{.joints = {{.name = "camera"}}})};
    const double seconds = views.duration(scene);
    clip.frame_count = static_cast<int>(std::clamp(std::ceil(seconds * scene.settings.frame_rate), 1.0, 1e5)) + 1;
    clip.frame_time = seconds / (clip.frame_count - 1);
    std::vector<Quat> rotations;
    std::vector<Vec3> translations;
    for (int frame = 0; frame < clip.frame_count; ++frame) {
        const Affine placed = views.camera_at(frame * clip.frame_time)->world_from_view();
        rotations.emplace_back(placed.linear());
        translations.emplace_back(placed.translation());
    }
    clip.tracks = {{ChunkedArray<Quat>(rotations), ChunkedArray<Vec3>(translations)}};
    return clip;
}

}  // namespace

CanvasAssets::CanvasAssets(const Selection& selection, std::optional<float> lift, const Progress& progress)
    : selection_(selection),
      scene_(selection.scene()),
      options_{.sheet = !selection.strokes_alone(), .backs = true, .lift = lift},
      progress_(progress) {
    if (!selection.canvases().empty()) {
        frame_ = evaluate(scene_, selection.choice().time);
        frame_.canvases = selection.frame(selection.choice().time).canvases;
    }
}

ObjectId CanvasAssets::wearer_of(const PlacedCanvas& canvas) const {
    if (const Object* host = scene_.find(scene_.at(canvas.object).as<CanvasPart>()->host)) {
        const auto drawn = std::ranges::find(frame_.drawables, host->id, &Drawable::object);
        if (drawn == frame_.drawables.end() || !drawn->surface.weights) {
            return 0;
        }
        const auto* garment = host->as<GarmentPart>();
        return garment == nullptr ? host->id : has_fresh_bake(scene_, *host) ? 0 : garment->body;
    }
    const Parent* link = link_to_figure(scene_, canvas.object);
    const bool shown =
        link != nullptr && std::ranges::count(frame_.skeletons, link->object, &PosedSkeleton::object) > 0;
    return shown && joint_of(*link, figure_of(scene_.at(link->object))) ? link->object : 0;
}

std::vector<Surface> CanvasAssets::surfaces_of(const PlacedCanvas& canvas) const {
    std::vector<Surface> surfaces;
    for (CanvasSurface& made : canvas_surfaces(canvas, options_, progress_)) {
        surfaces.push_back(std::move(made.surface));
    }
    return surfaces;
}

std::vector<Surface> CanvasAssets::on_skin(const PlacedCanvas& canvas) const {
    const ObjectId host = scene_.at(canvas.object).as<CanvasPart>()->host;
    Frame unposed{.time = frame_.time, .canvases = {canvas}};
    for (const Drawable& drawable : frame_.drawables) {
        if (drawable.object == host) {
            unposed.drawables.push_back({host, drawable.surface, drawable.world_from_model});
        }
    }
    follow_hosts(scene_, unposed);
    const SkinBinder binder(unposed.drawables);
    std::vector<Surface> surfaces = surfaces_of(unposed.canvases[0]);
    for (Surface& surface : surfaces) {
        move_surface(surface, unposed.drawables[0].world_from_model.inverse() * unposed.canvases[0].world_from_canvas);
        binder.bind(surface);
    }
    return surfaces;
}

std::vector<Surface> CanvasAssets::on_joint(const PlacedCanvas& canvas, const Object& figure) const {
    const Figure whole = figure_of(figure);
    const int joint = *joint_of(*link_to_figure(scene_, canvas.object), whole);
    const PosedSkeleton& posed = *std::ranges::find(frame_.skeletons, figure.id, &PosedSkeleton::object);
    const Affine world_from_bind = posed.world_from_joint[joint] * inverse_bind_matrices(whole)[joint];
    std::vector<Surface> surfaces = surfaces_of(canvas);
    for (Surface& surface : surfaces) {
        move_surface(surface, world_from_bind.inverse() * canvas.world_from_canvas);
        surface.weights = std::make_shared<const Weights>(surface.mesh.positions.size(),
                                                          make_influences(std::array{std::pair(joint, 1.0F)}));
    }
    return surfaces;
}

std::vector<Surface> CanvasAssets::worn_by(const Object& figure) const {
    std::vector<Surface> worn;
    if (!figure.as<RiggedPart>()) {
        return worn;
    }
    for (const PlacedCanvas& canvas : frame_.canvases) {
        if (wearer_of(canvas) == figure.id) {
            const Object& object = scene_.at(canvas.object);
            for (Surface& surface : object.as<CanvasPart>()->host != 0 ? on_skin(canvas) : on_joint(canvas, figure)) {
                surface.name = object.name + "." + surface.name;
                worn.push_back(std::move(surface));
            }
        }
    }
    return worn;
}

AssetFigure CanvasAssets::on_cloth(const PlacedCanvas& canvas, const std::string& clip_name) const {
    const Object& object = scene_.at(canvas.object);
    const auto in_world = [&](const PlacedCanvas& placed) {
        std::vector<Surface> surfaces = surfaces_of(placed);
        std::ranges::for_each(surfaces, [&](Surface& surface) { move_surface(surface, placed.world_from_canvas); });
        return surfaces;
    };
    AssetFigure item{object.name, {.skeleton = std::make_shared<const Skeleton>(), .surfaces = in_world(canvas)}};
    const ClothBake& bake = *bake_of(scene_.at(object.as<CanvasPart>()->host));
    const int count = std::min(static_cast<int>(bake.frames.size()), max_cloth_frames);
    Clip clip{
        .name = clip_name, .skeleton = item.figure.skeleton, .frame_time = 1 / bake.frame_rate, .frame_count = count};
    std::vector<float> times(count);
    std::ranges::generate(times, [&, frame = 0]() mutable { return static_cast<float>(frame++ * clip.frame_time); });
    std::vector<Surface>& surfaces = item.figure.surfaces;
    std::vector<Morphs> morphs(surfaces.size());
    for (int frame = 0; frame < count; ++frame) {
        // The strokes stay those of the still, whatever a layer of frames shows then.
        Frame then = evaluate(scene_, frame * clip.frame_time);
        then.canvases = {canvas};
        follow_hosts(scene_, then);
        const std::vector<Surface> moved = in_world(then.canvases[0]);
        const std::string name = fmt::format("{} {:04}", object.name, frame);
        for (std::size_t s = 0; s < surfaces.size(); ++s) {
            Morph& morph = morphs[s].emplace_back(Morph{name});
            for (Index v = 0; v < surfaces[s].mesh.positions.size(); ++v) {
                morph.vertices.push_back(v);
                morph.offsets.emplace_back(moved[s].mesh.positions[v] - surfaces[s].mesh.positions[v]);
            }
        }
        Curve<float> weight{.times = times, .values = std::vector<float>(count)};
        weight.values[frame] = 1;
        clip.morphs[name] = std::make_shared<const Curve<float>>(std::move(weight));
    }
    for (std::size_t s = 0; s < surfaces.size(); ++s) {
        surfaces[s].morphs = std::make_shared<const Morphs>(std::move(morphs[s]));
    }
    item.clips.push_back(std::move(clip));
    return item;
}

void CanvasAssets::add_unworn(const std::string& clip_name, Asset& asset) const {
    for (const PlacedCanvas& canvas : frame_.canvases) {
        if (wearer_of(canvas) != 0) {
            continue;
        }
        const Object* host = scene_.find(scene_.at(canvas.object).as<CanvasPart>()->host);
        if (const ClothBake* bake = host != nullptr ? bake_of(*host) : nullptr;
            bake != nullptr && bake->frames.size() > 1) {
            asset.figures.push_back(on_cloth(canvas, clip_name));
            continue;
        }
        AssetFigure item = flip_book(scene_, canvas, selection_.choice().time, clip_name, options_, progress_);
        item.transform = decomposed(canvas.world_from_canvas);
        // A node cannot shear, as a canvas does in a group that is stretched.
        if (!item.transform.matrix().isApprox(canvas.world_from_canvas, 1e-5F)) {
            item = {item.name, {.skeleton = item.figure.skeleton, .surfaces = surfaces_of(canvas)}};
            for (Surface& surface : item.figure.surfaces) {
                move_surface(surface, canvas.world_from_canvas);
            }
        }
        asset.figures.push_back(std::move(item));
    }
    for (const Object* object : scene_.all<ViewsPart>()) {
        const ViewsPart& views = *object->as<ViewsPart>();
        if (!selection_.includes(*object)) {
            continue;
        }
        if (views.keys.size() > 1) {
            asset.cameras.push_back({"Fly-through", *views.camera_at(selection_.choice().time.value_or(0)),
                                     flight_of(views, scene_, clip_name)});
        }
        for (const Bookmark& bookmark : views.bookmarks) {
            asset.cameras.push_back({bookmark.name, bookmark.camera});
        }
    }
}

}  // namespace toile
