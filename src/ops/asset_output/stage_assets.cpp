#include "asset_output/stage_assets.h"

#include <fmt/format.h>

#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/camera_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/prop_part.h"

namespace toile {
namespace {

/// A line that names more would not be read.
constexpr std::size_t most_named = 12;

/// The moment whose looks hold for the whole file.
double looks_time(const Selection& selection) {
    return selection.choice().time.value_or(0);
}

void add_prop(const Selection& selection, const Sampler& sampler, const Object& prop, Asset& asset,
              Omissions& omissions) {
    const Scene& scene = selection.scene();
    const std::optional<double> still = selection.choice().time;
    Surface surface = object_at(scene, prop.id, still).as<PropPart>()->surface();
    surface.material = object_at(scene, prop.id, looks_time(selection)).as<PropPart>()->material;
    surface.material.name = surface.material.name.empty() ? prop.name : surface.material.name;
    AssetFigure item{prop.name, {.skeleton = std::make_shared<const Skeleton>(), .surfaces = {std::move(surface)}}};
    omissions.carry(sampler, prop, world_from_object(scene, prop.id, still), prop_placer(scene, prop.id, still), item);
    omissions.add_keys(scene, sampler, prop,
                       [](const std::string& path) { return is_of_place(path) || path == "size"; });
    if (item.travel || is_seen(scene, prop.id, still)) {
        asset.figures.push_back(std::move(item));
    }
}

Transform unscaled(const Affine& frame) {
    return {frame.translation(), decomposed(frame).rotation};
}

/// `which` gives the camera or the light at each time.
std::optional<Clip> pointing(const Selection& selection, const Sampler& sampler, const std::set<ObjectId>& objects,
                             const Affine& still, const std::function<ObjectId(double)>& which) {
    std::optional<Clip> clip = sampler.travel(objects, unscaled(still), [&](double time) {
        return std::optional(aimed_frame(selection.scene(), which(time), time));
    });
    if (clip) {
        clip->tracks.front().scale_curve = nullptr;
    }
    return clip;
}

/// A player shows one camera, so where the scene cuts, another goes from each to the next.
void add_cuts(const Selection& selection, const Sampler& sampler, const std::set<ObjectId>& cameras, Asset& asset,
              Omissions& omissions) {
    const Scene& scene = selection.scene();
    std::vector<ObjectId> used;
    for (const Instant& instant : sampler.instants(cameras)) {
        if (const ObjectId id = filming_camera(scene, instant.time); id != 0 && std::ranges::count(used, id) == 0) {
            used.push_back(id);
        }
    }
    if (used.size() < 2) {
        return;
    }
    const auto filming = [&](double time) {
        const ObjectId id = filming_camera(scene, time);
        return id == 0 ? used.front() : id;
    };
    const double still = looks_time(selection);
    const Camera first = camera_at(scene, filming(still), still);
    asset.cameras.insert(asset.cameras.begin(),
                         {"Cuts", first, pointing(selection, sampler, cameras, first.world_from_view(), filming)});
    if (std::ranges::any_of(used, [&](ObjectId id) {
            const Camera other = camera_at(scene, id, still);
            return other.field_of_view != first.field_of_view || other.orthographic != first.orthographic;
        })) {
        omissions.add("the change of lens at a cut, in the camera 'Cuts'");
    }
}

void add_cameras(const Selection& selection, const Sampler& sampler, Asset& asset, Omissions& omissions) {
    const Scene& scene = selection.scene();
    const double still = looks_time(selection);
    std::set<ObjectId> cameras;
    for (const Object* object : scene.all<CameraPart>()) {
        // A hidden camera still films.
        if (selection.choice().only.empty() || selection.includes(*object)) {
            const ObjectId id = *cameras.insert(object->id).first;
            const Camera camera = camera_at(scene, id, still);
            asset.cameras.insert(
                id == filming_camera(scene, still) ? asset.cameras.begin() : asset.cameras.end(),
                {object->name, camera,
                 pointing(selection, sampler, {id}, camera.world_from_view(), [id](double) { return id; })});
            omissions.add_keys(scene, sampler, *object, [&](const std::string& path) {
                return path != "field_of_view" && (path != "distance" || !camera.orthographic);
            });
        }
    }
    if (cameras.size() > 1 && cameras.size() == scene.all<CameraPart>().size()) {
        add_cuts(selection, sampler, cameras, asset, omissions);
    }
}

void add_light(const Selection& selection, const Sampler& sampler, const Object& object, Asset& asset,
               Omissions& omissions) {
    const Scene& scene = selection.scene();
    const double still = looks_time(selection);
    const Affine frame = aimed_frame(scene, object.id, still);
    Light light = object_at(scene, object.id, still).as<LightPart>()->light;
    light.strength = is_seen(scene, object.id, still) ? light.strength : 0;
    asset.lights.push_back({object.name, light, unscaled(frame),
                            pointing(selection, sampler, {object.id}, frame, [&](double) { return object.id; })});
    omissions.add_keys(scene, sampler, object, [](const std::string& path) { return path.starts_with("transform."); });
    if (light.type == LightType::area) {
        omissions.add(fmt::format("the size of '{}', which becomes a wide spotlight", object.name));
    }
}

}  // namespace

void Omissions::carry(const Sampler& sampler, const Object& object, const Affine& still, const Placer& place,
                      AssetFigure& item) {
    const std::string phrase = fmt::format("the squash or shear of '{}'", object.name);
    if (!sampler.carry(object.id, still, place, item) && std::ranges::count(phrases_, phrase) == 0) {
        add(phrase);
    }
}

void Omissions::add_keys(const Scene& scene, const Sampler& sampler, const Object& object,
                         const std::function<bool(const std::string&)>& is_written) {
    const auto same = [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    PropertyValues first;
    std::set<std::string> changing;
    for (const Instant& instant : sampler.instants({object.id})) {
        for (const auto& [path, numbers] : animated_values(scene, object, instant.time)) {
            if (!is_written(path) &&
                !std::ranges::equal(first.try_emplace(path, numbers).first->second, numbers, same)) {
                changing.insert(path);
            }
        }
    }
    if (!changing.empty()) {
        add(fmt::format("the keys on {} of '{}'", fmt::join(changing, ", "), object.name));
    }
}

void Omissions::warn(Report& report) const {
    if (!phrases_.empty()) {
        const std::span named = std::span(phrases_).first(std::min(phrases_.size(), most_named));
        const std::size_t more = phrases_.size() - named.size();
        report.warnings.push_back(fmt::format("glTF cannot hold {}{}", fmt::join(named, "; "),
                                              more > 0 ? fmt::format("; and {} more such", more) : ""));
    }
}

bool is_of_place(const std::string& path) {
    return path == "visible" || path.starts_with("transform.");
}

Placer prop_placer(const Scene& scene, ObjectId prop, std::optional<double> still) {
    const Vec3 made = object_at(scene, prop, still).as<PropPart>()->size;
    return [&scene, prop, made](double time) -> std::optional<Affine> {
        if (!is_seen(scene, prop, time)) {
            return std::nullopt;
        }
        const Vec3 size = object_at(scene, prop, time).as<PropPart>()->size;
        return world_from_object(scene, prop, time) * Eigen::Scaling(Vec3(size.cwiseQuotient(made)));
    };
}

void add_stage(const Selection& selection, const Sampler& sampler, Asset& asset, Omissions& omissions) {
    for (const auto& object : selection.scene().objects()) {
        if (!selection.includes(*object)) {
            continue;
        }
        if (object->as<PropPart>()) {
            add_prop(selection, sampler, *object, asset, omissions);
        } else if (object->as<LightPart>()) {
            add_light(selection, sampler, *object, asset, omissions);
        } else if (object->kind() == "sound") {
            omissions.add(fmt::format("the sound '{}', which a .wav file takes", object->name));
        }
    }
    add_cameras(selection, sampler, asset, omissions);
}

}  // namespace toile
