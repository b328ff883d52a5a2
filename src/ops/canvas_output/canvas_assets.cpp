#include "canvas_output/canvas_assets.h"

#include <fmt/format.h>

#include "canvas_output/binding.h"
#include "canvas_output/flip_book.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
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

/// The first link on the way up from an object that is to a place on a figure; null if there is none, or if something
/// moves on the way there.
const Parent* link_to_figure(const Scene& scene, ObjectId id) {
    for (const Object* object = &scene.at(id); object->parent.object != 0; object = &scene.at(object->parent.object)) {
        const auto moves_it = [&](const auto& other) { return other->part->moves() == object->id; };
        if (object->animation || std::ranges::any_of(scene.objects(), moves_it)) {
            return nullptr;
        }
        const Parent& link = object->parent;
        if (scene.at(link.object).as<RiggedPart>() && (link.point || !link.joint.empty() || !link.site.empty())) {
            return &link;
        }
    }
    return nullptr;
}

/// What the file holds even while it is hidden, and what becomes morph targets, are as they would be without that.
Scene unhidden(const Scene& scene) {
    Scene::Objects changed;
    for (const auto& object : scene.objects()) {
        const bool deforms = object->part->stage() == Stage::deformed;
        if (Animation animation = animation_of(*object); animation.keys.erase("visible") > 0 || deforms) {
            Object copy = *object;
            copy.visible = !deforms;
            copy.animation = std::make_shared<const Animation>(std::move(animation));
            changed.push_back(std::make_shared<const Object>(std::move(copy)));
        }
    }
    Scene shown = scene;
    shown.replace_all(changed);
    return shown;
}

/// Whether a piece's own node follows that property.
bool moves_piece(const CanvasPart& canvas, const std::string& path) {
    const auto all_still = std::ranges::all_of(
        canvas.drawing.layers, [](const sketch::Layer& layer) { return layer.kind == sketch::LayerKind::still; });
    const bool is_move = path.ends_with(".offset") || path.ends_with(".turn") || path.ends_with(".scale");
    if (path.starts_with("drawing.layers.") && path.ends_with(".visible")) {
        return all_still || std::ranges::any_of(canvas.drawing.layers, [&](const sketch::Layer& layer) {
                   return layer.kind == sketch::LayerKind::still && path == "drawing.layers." + layer.name + ".visible";
               });
    }
    return is_of_place(path) || (path.starts_with("sets.") && is_move && !canvas.mesh && all_still);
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
        const Selection shown(unhidden(scene_), selection.choice());
        frame_ = evaluate(shown.scene(), selection.choice().time);
        frame_.canvases = shown.frame(selection.choice().time).canvases;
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

void CanvasAssets::add_pieces(const PlacedCanvas& canvas, const Sampler& sampler, Asset& asset,
                              Omissions& omissions) const {
    const std::optional<double> still = selection_.choice().time;
    const Object& object = scene_.at(canvas.object);
    const CanvasPart& part = *object.as<CanvasPart>();
    const Object* host = scene_.find(part.host);
    const Placer of_host = host != nullptr && host->kind() == "prop"
                               ? prop_placer(scene_, host->id, still)
                               : sampler.placer(host != nullptr ? host->id : object.id);
    // A bake or a drape may have put a host's vertices in another frame than its own.
    const Affine own_from_canvas =
        host == nullptr ? Affine::Identity()
                        : world_from_object(scene_, host->id, still).inverse() * canvas.world_from_canvas;
    std::vector<CanvasPiece> pieces = flip_book(scene_, canvas, still, sampler.clip_name(), options_, progress_);
    for (CanvasPiece& piece : pieces) {
        const auto within = [&](std::optional<double> time) {
            return piece.sets.empty() && !piece.layer
                       ? std::optional(Affine::Identity())
                       : piece.canvas_from_piece(*object_at(scene_, object.id, time).as<CanvasPart>());
        };
        const Placer place = [&](double time) -> std::optional<Affine> {
            const std::optional<Affine> outer = is_seen(scene_, object.id, time) ? of_host(time) : std::nullopt;
            const std::optional<Affine> inner = outer ? within(time) : std::nullopt;
            return inner ? std::optional(*outer * own_from_canvas * *inner) : std::nullopt;
        };
        const Affine placed = canvas.world_from_canvas * within(still).value_or(Affine::Identity());
        if (!sampler.carry(object.id, placed, place, piece.item)) {
            // Pages cannot be both hidden and sheared by morph targets. One that stands still shows a single page.
            if (!piece.item.travel && is_sheared(placed) && pieces.size() == 1) {
                piece.item = {object.name, {.skeleton = piece.item.figure.skeleton, .surfaces = surfaces_of(canvas)}};
            }
            omissions.carry(sampler, object, placed, place, piece.item);
        }
        asset.figures.push_back(std::move(piece.item));
    }
    omissions.add_keys(scene_, sampler, object, [&](const std::string& path) { return moves_piece(part, path); });
}

void CanvasAssets::add_unworn(const Sampler& sampler, Asset& asset, Omissions& omissions) const {
    const std::string& clip_name = sampler.clip_name();
    for (const PlacedCanvas& canvas : frame_.canvases) {
        const Object& object = scene_.at(canvas.object);
        const Object* host = scene_.find(object.as<CanvasPart>()->host);
        const ClothBake* bake = host != nullptr ? bake_of(*host) : nullptr;
        const bool is_worn = wearer_of(canvas) != 0;
        if (!is_worn && (bake == nullptr || bake->frames.size() <= 1)) {
            add_pieces(canvas, sampler, asset, omissions);
            continue;
        }
        if (!is_worn) {
            asset.figures.push_back(on_cloth(canvas, clip_name));
        }
        if (object.animation) {
            omissions.add_keys(scene_, sampler, object, [](const std::string&) { return false; });
        }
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
