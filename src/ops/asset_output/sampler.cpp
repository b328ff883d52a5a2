#include "asset_output/sampler.h"

#include <fmt/format.h>

#include "asset_output/curves.h"
#include "asset_output/shape_basis.h"
#include "toile/core/error.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/lattice_part.h"
#include "toile/scene/moment.h"
#include "toile/scene/rigged_part.h"

namespace toile {
namespace {

/// A jump takes this long, in seconds: importers merge keys that are much closer.
constexpr double jump_seconds = 1e-3;
/// And ends this early, so that a player's rounding of a frame's time cannot show what came before.
constexpr double jump_lead = 5e-4;

/// With what they belong to, such as the prop that a canvas lies on.
std::set<ObjectId> all_influences(const Scene& scene, const std::set<ObjectId>& objects) {
    std::set<ObjectId> found;
    for (const ObjectId id : objects) {
        found.merge(influences_on(scene, id));
        const std::vector<ObjectId> needs = scene.at(id).part->dependencies();
        found.merge(all_influences(scene, {needs.begin(), needs.end()}));
    }
    return found;
}

void note_times(const Animation& animation, std::vector<double>& keys, std::set<double>& jumps) {
    std::ranges::copy(key_times(animation.keys), std::back_inserter(keys));
    for (const ParentKey& key : animation.parents) {
        jumps.insert(key.time);
    }
    for (const auto& entry : animation.keys) {
        for (const Channel& channel : entry.second->channels) {
            for (std::size_t k = 1; k < channel.keys.size(); ++k) {
                if (channel.keys[k - 1].leaves == Interpolation::step || entry.first == "films") {
                    jumps.insert(channel.keys[k].time);
                }
            }
        }
    }
}

/// Where its lattices take the points of an object.
std::vector<Warp> warps_of(const Scene& scene, std::span<const Object* const> lattices, ObjectId object,
                           std::optional<double> time) {
    std::vector<Warp> warps;
    for (const Object* lattice : lattices) {
        std::optional<Warp> warp = is_seen(scene, lattice->id, time) ? warp_at(scene, *lattice, time) : std::nullopt;
        if (warp && lattice_members(scene, *lattice, time).contains(object)) {
            warps.push_back(std::move(*warp));
        }
    }
    return warps;
}

/// What a shape basis takes; empty if the node does it all.
std::function<Vec3(const Vec3&)> remainder_of(const Affine& placed, std::vector<Warp> warps) {
    if (warps.empty() && !is_sheared(placed)) {
        return {};
    }
    return
        [placed, warps = std::move(warps), node_from_world = decomposed(placed).matrix().inverse()](const Vec3& point) {
            Vec3 moved = placed * point;
            std::ranges::for_each(warps, [&](const Warp& warp) { moved = warp.moved(moved); });
            return Vec3(node_from_world * moved);
        };
}

}  // namespace

bool is_seen(const Scene& scene, ObjectId id, std::optional<double> time) {
    const Object& object = scene.at(id);
    const Object* parent = scene.find(parent_at(object, time).object);
    return object_at(scene, id, time).visible &&
           (parent == nullptr || parent->kind() != "group" || is_seen(scene, parent->id, time)) &&
           std::ranges::all_of(object.part->dependencies(),
                               [&](ObjectId other) { return is_seen(scene, other, time); });
}

bool is_sheared(const Affine& matrix) {
    return !decomposed(matrix).matrix().linear().isApprox(matrix.linear(), 1e-4F);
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

Sampler::Sampler(const Scene& scene, std::optional<double> still, std::string clip_name, Progress progress)
    : scene_(scene),
      still_(still),
      clip_name_(std::move(clip_name)),
      progress_(std::move(progress)),
      duration_(duration(scene)) {}

Clip Sampler::empty_clip(std::shared_ptr<const Skeleton> skeleton) const {
    const int steps =
        static_cast<int>(std::clamp<double>(std::round(duration_ * scene_.settings.frame_rate), 1, max_frames));
    return {.name = clip_name_,
            .skeleton = std::move(skeleton),
            .frame_time = std::max(duration_ / steps, 1e-4),
            .frame_count = steps + 1};
}

std::vector<Instant> Sampler::instants(const std::set<ObjectId>& objects) const {
    const std::set<ObjectId> influences = all_influences(scene_, objects);
    // A figure that only plays a clip stays where it is, however long that is.
    const auto moves = [&](ObjectId id) {
        const Object& object = scene_.at(id);
        const bool is_own_clip =
            object.kind() == "motion" && (objects.contains(object.part->moves()) || objects.contains(id));
        return !animation_of(object).keys.empty() || !animation_of(object).parents.empty() ||
               ((object.part->moves() != 0 || object.part->is_clip()) && !is_own_clip);
    };
    if (std::ranges::none_of(influences, moves)) {
        return {};
    }
    const int last = last_frame(scene_);
    if (last >= max_frames) {
        throw Error(fmt::format("glTF takes at most {} frames of keys, and the scene has {}: set its length",
                                max_frames, last + 1));
    }
    std::vector<double> keys{duration_};
    std::set<double> jumps;
    for (const ObjectId id : influences) {
        note_times(animation_of(scene_.at(id)), keys, jumps);
    }
    std::map<float, double> found;
    for (int frame = 0; frame <= last; ++frame) {
        found.emplace(frame / scene_.settings.frame_rate, frame / scene_.settings.frame_rate);
    }
    const auto add = [&](double written, double time, double room) {
        const auto near = found.lower_bound(static_cast<float>(written - room));
        if (written > 0 && time <= duration_ && (near == found.end() || near->first > written + room)) {
            found.emplace(written, time);
        }
    };
    for (const double time : jumps) {
        add(time - jump_lead - jump_seconds, time - jump_lead - jump_seconds, jump_lead / 2);
        add(time - jump_lead, time, jump_lead / 2);
    }
    for (const double time : std::span(keys).first(keys.size() > max_frames * std::size_t{4} ? 1 : keys.size())) {
        add(time, time, jump_seconds);
    }
    std::vector<Instant> listed;
    listed.reserve(found.size());
    for (const auto& [written, time] : found) {
        listed.push_back({written, time});
    }
    return listed;
}

Clip Sampler::performance(const Object& figure) const {
    Clip clip = empty_clip(skeleton_of(figure));
    const std::vector<Joint>& joints = clip.skeleton->joints;
    std::vector<TransformCurves> curves(joints.size());
    std::map<std::string, Curve<float>> morphs;
    const std::vector<Instant> all = instants({figure.id});
    for (const auto& [written, time] : all) {
        progress_.check();
        const Pose pose = Moment{scene_, time}.pose(figure);
        for (std::size_t j = 0; j < joints.size(); ++j) {
            curves[j].add(written, pose[j]);
        }
        MorphWeights weights = figure.as<RiggedPart>() ? shown_morphs(scene_, figure, time) : MorphWeights();
        for (const auto& entry : morphs) {
            weights.try_emplace(entry.first, 0);
        }
        for (const auto& [name, weight] : weights) {
            Curve<float>& curve = morphs[name];
            // A strip of tracks may be the first to name it.
            if (const auto now = std::ranges::lower_bound(all, written, {}, &Instant::written);
                curve.times.empty() && now != all.begin()) {
                add_sample(curve, std::prev(now)->written, 0.0F);
            }
            add_sample(curve, written, weight);
        }
    }
    for (std::size_t j = 0; j < joints.size(); ++j) {
        clip.tracks.push_back(std::move(curves[j]).track(joints[j].rest));
    }
    for (auto& [name, curve] : morphs) {
        clip.morphs[name] = std::make_shared<const Curve<float>>(std::move(curve));
    }
    return clip;
}

std::optional<Clip> Sampler::travel(const std::set<ObjectId>& objects, const Transform& still,
                                    const Placer& place) const {
    TransformCurves curves;
    Transform now = still;
    for (const auto& [written, time] : instants(objects)) {
        progress_.check();
        // glTF hides nothing, but nothing is seen of what has no size.
        const std::optional<Affine> placed = place(time);
        now = placed ? decomposed(*placed) : Transform{now.translation, now.rotation, Vec3::Zero()};
        curves.add(written, now);
    }
    if (objects.size() == 1) {
        curves.prefer_keys(scene_.at(*objects.begin()));
    }
    Track track = std::move(curves).track(still);
    if (!track.translation_curve && !track.rotation_curve && !track.scale_curve) {
        return std::nullopt;
    }
    Clip clip = empty_clip(std::make_shared<const Skeleton>(Skeleton{.joints = {{.name = "node", .rest = still}}}));
    clip.tracks = {std::move(track)};
    return clip;
}

Placer Sampler::placer(ObjectId object) const {
    return [&scene = scene_, object](double time) {
        return is_seen(scene, object, time) ? std::optional(world_from_object(scene, object, time)) : std::nullopt;
    };
}

bool Sampler::carry(ObjectId object, const Affine& still, const Placer& place, AssetFigure& item) const {
    item.transform = decomposed(still);
    std::vector<const Object*> lattices = scene_.all<LatticePart>();
    const std::set<ObjectId> influences = all_influences(scene_, {object});
    std::erase_if(lattices, [&](const Object* lattice) { return !influences.contains(lattice->id); });
    bool shears = is_sheared(still);
    item.travel = travel({object}, item.transform, [&](double time) {
        std::optional<Affine> placed = place(time);
        shears = shears || (placed && is_sheared(*placed));
        return placed;
    });
    if (!shears && lattices.empty()) {
        return true;
    }
    std::vector<Surface>& surfaces = item.figure.surfaces;
    const auto is_rigid = [](const Surface& surface) {
        return !surface.weights && (!surface.morphs || surface.morphs->empty());
    };
    if (!item.figure.skeleton->joints.empty() || !std::ranges::all_of(surfaces, is_rigid)) {
        return surfaces.empty();
    }
    if (!item.travel && lattices.empty()) {
        std::ranges::for_each(surfaces, [&](Surface& surface) { move_surface(surface, still); });
        item.transform = {};
        return true;
    }
    ShapeBasis basis(surfaces);
    basis.add(remainder_of(still, warps_of(scene_, lattices, object, still_)));
    std::vector<float> times;
    for (const auto& [written, time] : instants({object})) {
        progress_.check();
        const std::optional<Affine> placed = place(time);
        basis.add(placed ? remainder_of(*placed, warps_of(scene_, lattices, object, time)) : nullptr);
        times.push_back(written);
    }
    Clip clip = empty_clip(item.figure.skeleton);
    basis.give_to(times, item, clip);
    if (!clip.morphs.empty()) {
        item.clips = {std::move(clip)};
    }
    return true;
}

}  // namespace toile
