#include "cloth/playback.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "cloth/simulated.h"
#include "garment/wearing.h"
#include "toile/motion/clip.h"
#include "toile/motion/retarget.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/lattice_part.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"

namespace toile {
namespace {

constexpr float unmoved = 1e-5F;
constexpr double leap_time = 1.0 / 24;

template <class T>
std::shared_ptr<const Curve<T>> between(const T& from, const T& to) {
    return std::make_shared<const Curve<T>>(Curve<T>{.times = {0, 1}, .values = {from, to}});
}

bool same_place(const Transform& a, const Transform& b) {
    return (a.matrix().matrix() - b.matrix().matrix()).isZero(unmoved);
}

/// Moves `from` over the floor and turns it about the vertical, to stand where `to` does. Returns that motion.
Affine bring_to(const Skeleton& skeleton, Pose& from, const Pose& to) {
    // The hips: the first joint that the clip shifts.
    const auto shifted = std::ranges::mismatch(from, to, [](const Transform& a, const Transform& b) {
        return (a.translation - b.translation).isZero(unmoved);
    });
    const auto hips = shifted.in1 == from.end() ? 0 : shifted.in1 - from.begin();
    const std::vector<Affine> frames = joint_frames(skeleton, from);
    const Transform here = decomposed(frames[hips]);
    const Transform there = decomposed(joint_frames(skeleton, to)[hips]);
    const float heading = twist_angle(there.rotation * here.rotation.conjugate(), Vec3::UnitY());
    const Vec3 goal(there.translation.x(), here.translation.y(), there.translation.z());
    Affine jump(Eigen::Translation3f(goal) * turn(heading, Vec3::UnitY()) * Eigen::Translation3f(-here.translation));
    const int parent = skeleton.joints[hips].parent;
    from[hips] = decomposed((parent < 0 ? Affine::Identity() : frames[parent].inverse()) * jump * frames[hips]);
    return jump;
}

/// Many captures have a T pose cut in as their first frame, from which the figure leaps into its motion.
bool starts_with_a_leap(const Scene& scene, const Object& figure) {
    const Object* playing = playing_motion(scene, figure.id);
    const MotionPart* motion = playing == nullptr ? nullptr : playing->as<MotionPart>();
    return motion != nullptr && motion->source && !motion->by_name && starts_with_cut(*motion->fitted(scene));
}

/// Whether it is a lattice that cloth must not feel: one that is off, or that will squash the finished cloth too.
bool is_unfelt_lattice(const Scene& scene, const Object& object) {
    const auto is_cloth = [&](ObjectId id) { return is_soft(scene.at(id)) || scene.at(id).kind() == "cloth"; };
    return object.as<LatticePart>() &&
           (!object.visible || std::ranges::any_of(lattice_members(scene, object), is_cloth));
}

}  // namespace

Playback::Playback(Scene scene, const RunTimes& times, double lead_in, bool jump)
    : scene_(std::move(scene)), times_(times) {
    for (const Scene given = scene_; const auto& object : given.objects()) {
        // Garments that are simulated need not be evaluated at every step.
        const bool left_out = (is_soft(*object) && !times.garments_collide) || is_unfelt_lattice(given, *object);
        if (!object->visible || left_out || animation_of(*object).keys.contains("visible")) {
            Object shown = *object;
            if (Animation animation = animation_of(shown); animation.keys.erase("visible") > 0) {
                shown.animation = std::make_shared<const Animation>(std::move(animation));
            }
            shown.visible = true;
            shown.solved = left_out ? Solved() : shown.solved;
            scene_.replace(std::move(shown));
        }
    }
    placed_ = evaluate(scene_, times.placed);
    const auto leaps = [&](const Object* figure) { return starts_with_a_leap(scene_, *figure); };
    if (times.plays && times.first == 0 && times.placed != 0 && std::ranges::any_of(scene_.all<RiggedPart>(), leaps)) {
        times_.first = held_until_ = leap_time;
    }
    if (times.placed != times.first) {
        leading_ = stilled(scene_, times_.first);
        for (const auto& object : scene_.objects()) {
            if (skeleton_of(*object) && object->as<RiggedPart>()) {
                lead(*object, jump);
            }
            // What keys have put elsewhere takes its cloth along.
            needs_lead_ =
                needs_lead_ ||
                (object->animation && !world_from_object(scene_, object->id, times_.first)
                                           .isApprox(world_from_object(scene_, object->id, times_.placed), unmoved));
        }
    }
    start_ = needs_lead_ ? -lead_in : 0;
}

void Playback::lead(const Object& figure, bool jump) {
    Clip clip{.skeleton = figure_of(figure).skeleton};
    clip.set_duration(1);
    Pose from = shown_pose(scene_, figure, times_.placed);
    const Pose to = shown_pose(scene_, figure, times_.first);
    if (!std::ranges::equal(from, to, same_place)) {
        needs_lead_ = true;
        if (jump) {
            const Affine placed = world_from_object(scene_, figure.id, times_.placed);
            jumps_[figure.id] = placed * bring_to(*clip.skeleton, from, to) * placed.inverse();
        }
    }
    clip.tracks.resize(from.size());
    for (std::size_t j = 0; j < from.size(); ++j) {
        clip.tracks[j] = {.rotation_curve = between(from[j].rotation, to[j].rotation),
                          .translation_curve = between(from[j].translation, to[j].translation),
                          .scale_curve = between(from[j].scale, to[j].scale)};
    }
    MorphWeights first = shown_morphs(scene_, figure, times_.placed);
    MorphWeights last = shown_morphs(scene_, figure, times_.first);
    for (const auto& [name, weight] : first) {
        last.try_emplace(name, 0);
    }
    for (const auto& [name, weight] : last) {
        needs_lead_ = needs_lead_ || first[name] != weight;
        clip.morphs[name] = between(first[name], weight);
    }
    auto motion = std::make_shared<MotionPart>();
    motion->body = figure.id;
    motion->source = std::make_shared<const Clip>(std::move(clip));
    motion->by_name = true;
    leading_.add({.name = "Lead", .part = std::move(motion)});
}

double Playback::lead_share(double time) const {
    return smoothstep(static_cast<float>(start_), 0, static_cast<float>(time));
}

Pose Playback::leading_pose(ObjectId figure, double time) const {
    return needs_lead_ ? shown_pose(leading_, leading_.at(figure), lead_share(time))
                       : shown_pose(scene_, scene_.at(figure), times_.first);
}

const Frame& Playback::at(double time) {
    if (!latest_ || latest_->time != time) {
        latest_ = time < 0 && needs_lead_
                      ? evaluate(leading_, lead_share(time))
                      : evaluate(scene_, times_.plays ? std::optional(std::max(time, held_until_)) : times_.first);
        latest_->time = time;
    }
    return *latest_;
}

bool Playback::moves(ObjectId id) const {
    return (times_.plays || needs_lead_) && is_animated(scene_, frame_holder(scene_.at(id)));
}

Affine Playback::jump_of(ObjectId id) const {
    if (!needs_lead_) {
        return Affine::Identity();
    }
    const Affine with_parent =
        world_from_object(leading_, id, 0) * world_from_object(scene_, id, times_.placed).inverse();
    const auto own = jumps_.find(id);
    return own == jumps_.end() ? with_parent : with_parent * own->second;
}

std::vector<const Drawable*> solid_drawables(const Scene& scene, const Frame& frame, ObjectId id) {
    const bool skin_alone = scene.at(id).as<BodyPart>() != nullptr;
    std::vector<const Drawable*> found;
    for (const Drawable& drawable : frame.drawables) {
        if (drawable.object == id && (found.empty() || !skin_alone)) {
            found.push_back(&drawable);
        }
    }
    return found;
}

}  // namespace toile
