#include "toile/motion/verbs.h"

#include <limits>

#include "mixing/foot_holds.h"
#include "toile/core/euler.h"
#include "toile/core/rbf.h"
#include "toile/motion/time_warp.h"

namespace toile {
namespace {

using namespace motion;

/// The blend's own key times, from 0.
std::vector<double> mixed_times(std::span<const std::vector<double>> key_times, std::span<const float> weights) {
    std::vector<double> mixed{0};
    for (std::size_t k = 1; k < key_times.front().size(); ++k) {
        double seconds = 0;
        double shortest = std::numeric_limits<double>::infinity();
        for (std::size_t c = 0; c < weights.size(); ++c) {
            seconds += weights[c] * (key_times[c][k] - key_times[c][k - 1]);
            shortest = std::min(shortest, key_times[c][k] - key_times[c][k - 1]);
        }
        mixed.push_back(mixed.back() + std::max({seconds, shortest / 2, 2 * same_moment}));
    }
    return mixed;
}

/// Rotations are mixed as vectors about their mean, so that a negative weight leads straight on beyond an example.
Quat mixed_rotation(const Joint& joint, std::span<const Quat> rotations, std::span<const float> weights) {
    const Quat& heaviest = rotations[std::ranges::max_element(weights) - weights.begin()];
    if (std::ranges::all_of(rotations, [&](const Quat& own) { return own.coeffs() == heaviest.coeffs(); })) {
        return heaviest;
    }
    Vec4 sum = Vec4::Zero();
    for (std::size_t c = 0; c < weights.size(); ++c) {
        sum += std::copysign(weights[c], rotations[c].dot(heaviest)) * rotations[c].coeffs();
    }
    const Quat mean(Vec4(sum.normalized()));
    Vec3 aside = Vec3::Zero();
    for (std::size_t c = 0; c < weights.size(); ++c) {
        aside += weights[c] * rotation_vector(rotations[c] * mean.conjugate());
    }
    const Quat mixed = (from_rotation_vector(aside) * mean).normalized();
    return std::ranges::min(weights) < 0 ? within_limits_or(joint, mixed, rotations) : mixed;
}

Pose mixed_pose(const Skeleton& skeleton, std::span<const Pose> poses, std::span<const float> weights) {
    Pose mixed = poses[0];
    std::vector<Quat> rotations(poses.size());
    for (std::size_t j = 0; j < mixed.size(); ++j) {
        std::ranges::transform(poses, rotations.begin(), [&](const Pose& pose) { return pose[j].rotation; });
        mixed[j].rotation = mixed_rotation(skeleton.joints[j], rotations, weights);
        for (std::size_t c = 1; c < poses.size(); ++c) {
            mixed[j].translation += weights[c] * (poses[c][j].translation - poses[0][j].translation);
            mixed[j].scale += weights[c] * (poses[c][j].scale - poses[0][j].scale);
        }
    }
    return mixed;
}

/// One example, frame by frame of the blend.
struct WarpedExample {
    const Clip* clip = nullptr;
    Channel warp;
    std::vector<FloorPlace> places;
    std::vector<PlacedFeet> feet;
};

/// The figure goes as far as the examples do, each seen from its own heading (Kovar and Gleicher 2003).
FloorPlace next_place(std::span<const WarpedExample> examples, std::span<const float> weights, const FloorPlace& last) {
    const std::size_t frame = examples.front().places.size() - 1;
    FloorPlace place{last.at};
    for (std::size_t c = 0; c < examples.size(); ++c) {
        place.heading += weights[c] * examples[c].places[frame].heading;
    }
    for (std::size_t c = 0; c < examples.size(); ++c) {
        const FloorPlace& own = examples[c].places[frame];
        place.at += weights[c] * (frame == 0 ? own.at
                                             : turn(place.heading - own.heading, Vec3::UnitY()) *
                                                   Vec3(own.at - examples[c].places[frame - 1].at));
    }
    return place;
}

void hold_feet(const Carriage& carriage, std::span<const WarpedExample> examples, std::span<const float> weights,
               std::span<const FloorPlace> places, double frame_time, std::span<Pose> poses) {
    std::vector<std::vector<FootIntents>> own;
    for (const WarpedExample& example : examples) {
        own.push_back(intents_of(carriage, example.feet, frame_time));
    }
    std::vector<FootIntents> intents;
    std::vector<FootIntents> at_frame(examples.size());
    for (std::size_t f = 0; f < poses.size(); ++f) {
        for (std::size_t c = 0; c < examples.size(); ++c) {
            at_frame[c] = own[c][f];
            for (FootIntent& foot : at_frame[c]) {
                foot.step = turn(places[f].heading - examples[c].places[f].heading, Vec3::UnitY()) * foot.step;
            }
        }
        intents.push_back(merged(at_frame, weights));
    }
    const FootHolds holds(carriage, poses, intents, frame_time, std::nullopt);
    for (std::size_t f = 0; f < poses.size(); ++f) {
        holds.apply(carriage, static_cast<double>(f) * frame_time, poses[f]);
    }
}

/// One item if it never changes.
template <class T>
std::vector<T> series_of(std::span<const Pose> poses, std::size_t joint, T Transform::* part) {
    std::vector<T> items(poses.size());
    std::ranges::transform(poses, items.begin(), [&](const Pose& pose) { return pose[joint].*part; });
    items.resize(std::ranges::count(items, items.front()) == std::ssize(items) ? 1 : items.size());
    return items;
}

template <class T>
std::shared_ptr<const Curve<T>> curve_of(std::vector<T> values, double frame_time) {
    Curve<T> curve;
    for (std::size_t f = 0; f < values.size(); ++f) {
        curve.times.push_back(static_cast<float>(static_cast<double>(f) * frame_time));
    }
    curve.values = std::move(values);
    return std::make_shared<const Curve<T>>(std::move(curve));
}

void store_poses(std::span<Pose> poses, Clip& clip) {
    for (Pose& pose : poses) {
        drive_joints(*clip.skeleton, pose);
    }
    for (std::size_t j = 0; j < clip.skeleton->joints.size(); ++j) {
        Track& track = clip.tracks.emplace_back();
        track.rotations.assign(series_of(poses, j, &Transform::rotation));
        track.translations.assign(series_of(poses, j, &Transform::translation));
        if (auto scales = series_of(poses, j, &Transform::scale);
            scales.size() > 1 || scales.front() != clip.skeleton->joints[j].rest.scale) {
            track.scale_curve = curve_of(std::move(scales), clip.frame_time);
        }
    }
}

void store_morphs(std::span<const WarpedExample> examples, std::span<const float> weights, Clip& clip) {
    std::map<std::string, std::vector<float>> mixed;
    for (std::size_t c = 0; c < examples.size(); ++c) {
        for (const auto& [name, curve] : examples[c].clip->morphs) {
            std::vector<float>& values = mixed.try_emplace(name, clip.frame_count).first->second;
            for (int f = 0; f < clip.frame_count; ++f) {
                values[f] += weights[c] * curve->at(warped(examples[c].warp, f * clip.frame_time));
            }
        }
    }
    for (auto& [name, values] : mixed) {
        clip.morphs[name] = curve_of(std::move(values), clip.frame_time);
    }
}

}  // namespace

std::vector<float> blend_weights(std::span<const std::vector<double>> places, std::span<const double> at) {
    const Eigen::Index count = std::ssize(places);
    if (count == 1) {
        return {1};
    }
    // Each axis counts the same, whatever its numbers.
    Matrix examples(at.size(), count);
    Vector place(at.size());
    for (Eigen::Index axis = 0; axis < place.size(); ++axis) {
        for (Eigen::Index e = 0; e < count; ++e) {
            examples(axis, e) = places[e][axis];
        }
        const double low = examples.row(axis).minCoeff();
        const double range = examples.row(axis).maxCoeff() - low;
        examples.row(axis) = (examples.row(axis).array() - low) / (range > 0 ? range : 1);
        place[axis] = range > 0 ? std::clamp((at[axis] - low) / range, -blend_overshoot, 1 + blend_overshoot) : 0;
    }
    double spacing = 0;
    for (Eigen::Index e = 0; e < count; ++e) {
        Vector apart = (examples.colwise() - examples.col(e)).colwise().norm();
        apart[e] = std::numeric_limits<double>::infinity();
        spacing += apart.minCoeff() / static_cast<double>(count);
    }
    const Matrix metric = Matrix::Identity(place.size(), place.size()) / (0.7 * spacing);
    const Vector found = Rbf::fit(examples, Matrix::Identity(count, count), {.metric = metric})(place);
    const Vector kept = (found.array().abs() < 1e-5).select(0, found);
    std::vector<float> weights(count);
    std::ranges::transform(kept, weights.begin(),
                           [&](double weight) { return static_cast<float>(weight / kept.sum()); });
    return weights;
}

Clip blend_clips(std::span<const std::shared_ptr<const Clip>> clips, std::span<const std::vector<double>> key_times,
                 std::span<const float> all_weights) {
    const auto carriage = Carriage::of(clips.front()->skeleton);
    const std::vector<double> times = mixed_times(key_times, all_weights);
    std::vector<WarpedExample> examples;
    std::vector<float> weights;
    double frame_time = 1;
    for (std::size_t c = 0; c < clips.size(); ++c) {
        if (all_weights[c] != 0) {
            std::vector<WarpPoint> points;
            points.reserve(times.size());
            for (std::size_t k = 0; k < times.size(); ++k) {
                points.emplace_back(times[k], key_times[c][k]);
            }
            examples.push_back({clips[c].get(), warp_through(std::move(points), false)});
            weights.push_back(all_weights[c]);
            frame_time = std::min(frame_time, clips[c]->frame_time);
        }
    }
    Clip clip{.skeleton = clips.front()->skeleton};
    clip.frame_count =
        1 + static_cast<int>(std::clamp(std::round(times.back() / frame_time), 1.0, Clip::max_frames - 1.0));
    clip.frame_time = std::max(times.back() / (clip.frame_count - 1), 1e-4);

    std::vector<Pose> poses;
    std::vector<FloorPlace> places;
    std::vector<Pose> own(examples.size());
    for (int f = 0; f < clip.frame_count; ++f) {
        for (std::size_t c = 0; c < examples.size(); ++c) {
            WarpedExample& example = examples[c];
            own[c] = sample(*example.clip, warped(example.warp, f * clip.frame_time));
            FloorPlace place = carriage->place_of(own[c]);
            if (f > 0 || c > 0) {
                place.heading = unwound(place.heading, (f > 0 ? example : examples[0]).places.back().heading);
            }
            example.places.push_back(place);
            example.feet.push_back(carriage->foot_count() > 0 ? feet_of(*carriage, own[c]) : PlacedFeet());
            carriage->move(own[c], place.inverse());
        }
        places.push_back(next_place(examples, weights, f > 0 ? places.back() : FloorPlace()));
        carriage->move(poses.emplace_back(mixed_pose(*clip.skeleton, own, weights)), places.back());
    }
    if (carriage->foot_count() > 0 && examples.size() > 1) {
        hold_feet(*carriage, examples, weights, places, clip.frame_time, poses);
    }
    store_poses(poses, clip);
    store_morphs(examples, weights, clip);
    return clip;
}

}  // namespace toile
