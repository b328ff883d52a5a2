#include "animation/thinning.h"

#include <fmt/format.h>

#include "toile/core/error.h"
#include "toile/motion/clip.h"
#include "toile/scene/animation.h"
#include "toile/scene/character_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/moment.h"
#include "toile/scene/motion_part.h"
#include "toile/sketch/shown.h"

namespace toile {
namespace {

constexpr std::size_t max_joint_samples = 20'000'000;

Vec3 corner_of(const Box& box, int corner) {
    return box.corner(static_cast<Box::CornerType>(corner));
}

Channel stepped(std::span<const double> times, std::span<const double> values) {
    Channel channel;
    for (std::size_t k = 0; k < times.size(); ++k) {
        if (k == 0 || values[k] != values[k - 1]) {
            channel.keys.push_back({.time = times[k], .value = values[k], .leaves = Interpolation::step});
        }
    }
    return channel;
}

void add_skin_sites(const Figure& figure, Skeleton& skeleton) {
    const std::vector<Affine> usual = inverse_bind_matrices(figure);
    std::vector<Vec3> furthest(skeleton.joints.size(), Vec3::Zero());
    for (const Surface& surface : figure.surfaces) {
        for (std::size_t v = 0; surface.weights && v < surface.mesh.positions.size(); ++v) {
            const std::size_t joint = (*surface.weights)[v].joints[0];
            const Vec3 point = (surface.joint_from_bind.empty() ? usual[joint] : surface.joint_from_bind[joint]) *
                               surface.mesh.positions[v];
            furthest[joint] = point.norm() > furthest[joint].norm() ? point : furthest[joint];
        }
    }
    for (int j = 0; j < std::ssize(furthest); ++j) {
        if (!furthest[j].isZero(0)) {
            skeleton.sites.push_back({.joint = j, .offset = furthest[j]});
        }
    }
}

}  // namespace

FitSettings Thinning::settings(const Object& object, double from, Progress progress) const {
    return {.tolerance = tolerance,
            .smooth = smooth,
            .start = values_at(animation_of(object).keys, from),
            .progress = std::move(progress)};
}

Channel Thinning::fit_number(std::span<const double> times, std::span<const double> values, const Keyable& property,
                             const Progress& progress) const {
    if (property.numeric == Numeric::whole || property.numeric == Numeric::flag) {
        return stepped(times, values);
    }
    const auto [least, most] = std::ranges::minmax(values);
    const bool absolute = property.numeric == Numeric::rotation || property.info.quantity == Quantity::length ||
                          property.info.quantity == Quantity::angle || least == most;
    return fit_channel(
        times, values,
        {.tolerance = tolerance * (absolute ? 1 : most - least), .smooth = smooth, .progress = progress});
}

void Tally::add(const FittedKeys& fitted) {
    samples += fitted.samples;
    keys += fitted.key_count;
    max_error = std::max(max_error, fitted.max_error);
}

void Tally::report(const Thinning& asked, Report& into) const {
    into.data["samples"] = static_cast<double>(samples);
    into.data["keys"] = static_cast<double>(keys);
    into.data["max_error"] = max_error;
    if (max_error > asked.tolerance) {
        into.warnings.push_back(
            fmt::format("the keys stray by up to {:.3g} mm: the motion passes a joint's limits, or is too far out to "
                        "be held so closely",
                        1e3 * max_error));
    }
}

std::optional<double> captured_frame_time(const Scene& scene, const Object& figure) {
    const Object* motion = figure.as<MotionPart>() ? &figure : playing_motion(scene, figure.id);
    const Clip* clip = motion == nullptr ? nullptr : motion->as<MotionPart>()->source.get();
    const auto is_keyed = [](const Track& track) {
        return track.rotation_curve || track.translation_curve || track.scale_curve;
    };
    return clip == nullptr || !clip->morphs.empty() || std::ranges::any_of(clip->tracks, is_keyed)
               ? std::nullopt
               : std::optional(clip->frame_time);
}

std::vector<double> times_on_frames(const Scene& scene, double from, double to, double least_rate) {
    const double rate = scene.settings.frame_rate * std::ceil(least_rate / scene.settings.frame_rate - 1e-3);
    const double first = std::ceil(from * rate + 0.05) / rate;
    const double last = std::floor(to * rate - 0.05) / rate;
    std::vector<double> times = first <= last ? even_times(first, last, rate) : std::vector<double>();
    times.insert(times.begin(), from);
    if (to > from + 2 * same_moment) {
        times.push_back(to);
    }
    return times;
}

std::vector<Vec3> extremities_of(const Scene& scene, ObjectId id, double time) {
    const auto is_carried = [&](ObjectId other) {
        while (other != 0 && other != id) {
            other = parent_at(scene.at(other), time).object;
        }
        return other == id;
    };
    const Frame frame = evaluate(scene, time);
    const Affine object_from_world = world_from_object(scene, id, time).inverse();
    Box all;
    const auto add = [&](ObjectId object, const Affine& placed, const Box& box) {
        for (int corner = 0; corner < 8 && !box.isEmpty() && is_carried(object); ++corner) {
            all.extend(object_from_world * (placed * corner_of(box, corner)));
        }
    };
    for (const Drawable& drawable : frame.drawables) {
        if (is_carried(drawable.object)) {
            add(drawable.object, drawable.world_from_model,
                bounds(deformed_positions(drawable.surface, drawable.deformation)));
        }
    }
    for (const PlacedCanvas& canvas : frame.canvases) {
        add(canvas.object, canvas.world_from_canvas, sketch::shown_bounds(*canvas.shown));
    }
    all = all.isEmpty() ? Box(Vec3::Constant(-0.5F), Vec3::Constant(0.5F)) : all;
    std::vector<Vec3> corners(8);
    for (int corner = 0; corner < 8; ++corner) {
        corners[corner] = corner_of(all, corner);
    }
    return corners;
}

void allow_past_limits(const Skeleton& skeleton, std::span<const Pose> poses, FitSettings& settings) {
    const std::vector<Joint>& joints = skeleton.joints;
    const std::vector<Affine> frames = joint_frames(skeleton, poses.front());
    std::vector<float> reaches(joints.size(), 0.05F);
    for (const Site& site : skeleton.sites) {
        reaches[site.joint] = std::max(reaches[site.joint], (frames[site.joint].linear() * site.offset).norm());
    }
    // What clamping would cost along the worst chain below each joint.
    std::vector<float> costs(joints.size());
    float worst = 0;
    for (std::size_t j = joints.size(); j-- > 0;) {
        settings.progress.check();
        float excess = 0;
        for (const Pose& pose : poses.first(joints[j].limits && !joints[j].drive ? poses.size() : 0)) {
            excess = std::max(excess, within_limits(joints[j], pose[j].rotation).angularDistance(pose[j].rotation));
        }
        reaches[j] = std::max(reaches[j], (frames[j].linear() * joints[j].tip.value_or(Vec3::Zero())).norm());
        if (costs[j] + excess * reaches[j] > settings.tolerance / 4) {
            settings.start.try_emplace(joint_path(joints[j].name, JointPart::rotation), Numbers{0, 0, 0, 1});
        } else {
            costs[j] += excess * reaches[j];
        }
        worst = std::max(worst, costs[j]);
        if (const int parent = joints[j].parent; parent >= 0) {
            const float bone = (frames[j].translation() - frames[parent].translation()).norm();
            reaches[parent] = std::max(reaches[parent], reaches[j] + bone);
            costs[parent] = std::max(costs[parent], costs[j]);
        }
    }
    settings.tolerance -= worst;
}

Skeleton measured_skeleton(const Object& figure, std::size_t samples) {
    Skeleton skeleton = *skeleton_of(figure);
    if (samples * skeleton.joints.size() > max_joint_samples) {
        throw Error(fmt::format("{} samples of {} joints are too many to fit: the limit is {} samples times joints",
                                samples, skeleton.joints.size(), max_joint_samples));
    }
    if (const auto* character = figure.as<CharacterPart>()) {
        add_skin_sites(character->figure, skeleton);
    }
    return skeleton;
}

}  // namespace toile
