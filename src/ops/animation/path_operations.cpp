#include <fmt/format.h>

#include "animation/operations.h"
#include "animation/thinning.h"
#include "lookup.h"
#include "toile/core/euler.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/camera_part.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/moment.h"

namespace toile {

/// The side of an object that goes first.
enum class Leading { none, automatic, x, minus_x, z, minus_z };

constexpr auto enum_names(Leading /*tag*/) {
    return std::array{"none", "automatic", "x", "-x", "z", "-z"};
}

namespace {

constexpr std::size_t max_points = 100'000;
constexpr double longest_path = 3600;

/// Linear between the knots, which do not fall.
template <class T>
T along(std::span<const double> knots, const std::vector<T>& values, double at) {
    const std::size_t next = std::ranges::upper_bound(knots, at) - knots.begin();
    if (next == 0 || next == knots.size()) {
        return next == 0 ? values.front() : values.back();
    }
    const auto share = static_cast<float>((at - knots[next - 1]) / (knots[next] - knots[next - 1]));
    return values[next - 1] + share * (values[next] - values[next - 1]);
}

/// The way that a path runs, over a stretch of it that is long enough to hide the hand's tremor. It depends on the
/// place alone, so it holds through a pause.
std::vector<Vec3> directions(std::span<const double> lengths, const std::vector<Vec3>& points,
                             std::span<const double> places, double reach) {
    std::vector<Vec3> ways;
    Vec3 last = Vec3::UnitZ();
    for (const double place : places) {
        const Vec3 chord = along(lengths, points, place + reach) - along(lengths, points, place - reach);
        last = chord.norm() > 1e-3 * reach ? chord.normalized() : last;
        ways.push_back(last);
    }
    return ways;
}

/// Spreads a sudden turn over a few samples.
void ease(std::vector<Vec2>& angles) {
    for (int pass = 0; pass < 3; ++pass) {
        const std::vector<Vec2> before = angles;
        for (std::size_t k = 1; k + 1 < angles.size(); ++k) {
            angles[k] = (before[k - 1] + 2 * before[k] + before[k + 1]) / 4;
        }
    }
}

/// Turns in the world that bring `front` round to each way: about `axis` alone, or else as a heading and a climb.
/// What `front` has of a climb is kept, so that a camera which looks down goes on doing so.
std::vector<Quat> turns_along(std::span<const Vec3> ways, const Vec3& front, const std::optional<Vec3>& axis) {
    const Vec3 pivot = axis.value_or(Vec3::UnitY());
    std::vector<Vec2> angles;
    float heading = 0;
    for (const Vec3& way : ways) {
        const float climb = way.dot(pivot);
        if (std::abs(climb) < 0.99F) {
            const float across = pivot.dot(front.cross(way));
            heading = unwound(std::atan2(across, front.dot(way) - front.dot(pivot) * climb), heading);
        }
        angles.emplace_back(heading, axis ? 0 : std::asin(std::clamp(climb, -1.0F, 1.0F)));
    }
    ease(angles);
    const Vec3 across = front.cross(pivot);
    const Vec3 side = across.norm() > 1e-3F ? across.normalized() : Vec3::UnitX();
    std::vector<Quat> turns(angles.size());
    std::ranges::transform(angles, turns.begin(),
                           [&](const Vec2& at) { return turn(at[0], pivot) * turn(at[1], side); });
    return turns;
}

/// The normal of a canvas, or of a group that holds nothing else, in the world.
std::optional<Vec3> sketch_normal(const Moment& moment, const Object& object) {
    if (object.as<CanvasPart>()) {
        return moment.world_from_object(object.id).linear().col(2).normalized();
    }
    std::optional<Vec3> first;
    for (const auto& member : moment.scene.objects()) {
        if (object.as<GroupPart>() && member->parent.object == object.id) {
            const std::optional<Vec3> normal = sketch_normal(moment, *member);
            if (!normal) {
                return std::nullopt;
            }
            first = first.value_or(*normal);
        }
    }
    return first;
}

struct FollowPath {
    Value object;
    std::vector<Vec3> points;
    std::vector<double> times;
    double start = 0;
    std::optional<double> duration;
    Leading facing = Leading::none;
    std::optional<Vec3> anchor;
    std::optional<double> tolerance;

    static void fields(auto& self, auto&& field) {
        field(self.object, object_parameter);
        field(self.points, {.name = "points", .help = "In the world", .quantity = Quantity::length, .required = true});
        field(self.times, {.name = "times",
                           .help = "When the pen was at each, on any clock; with none, the pace is even",
                           .quantity = Quantity::time});
        field(self.start, {.name = "start",
                           .help = "When the object sets out",
                           .quantity = Quantity::time,
                           .minimum = 0,
                           .maximum = latest_key - longest_path});
        field(self.duration, {.name = "duration",
                              .help = "How long it takes; else as long as the pen did, or a second for each metre",
                              .quantity = Quantity::time,
                              .minimum = 0.01,
                              .maximum = longest_path});
        field(self.facing, {.name = "facing",
                            .help = "Its own axis that it turns along the path. `automatic` is -Z for a camera or a "
                                    "light, either end of a sketch, and else +Z"});
        field(self.anchor, {.name = "anchor",
                            .help = "The point that goes along the path, in the world at the start; else its origin",
                            .quantity = Quantity::length});
        field(self.tolerance, {.name = "tolerance",
                               .help = "How far it may stray; else a hundredth of the path's extent",
                               .quantity = Quantity::length,
                               .minimum = 1e-5,
                               .maximum = 100});
    }

    /// How far along the path each point is.
    [[nodiscard]] std::vector<double> measured() const {
        if (points.size() > max_points) {
            throw Error(fmt::format("a path has at most {} points", max_points));
        }
        std::vector<double> lengths{0};
        for (std::size_t k = 1; k < points.size(); ++k) {
            lengths.push_back(lengths.back() + (points[k] - points[k - 1]).norm());
        }
        if (lengths.back() <= 1e-4 || !(lengths.back() < 1e6)) {
            throw Error(lengths.back() <= 1e-4 ? "a path needs two points that are apart: drag to draw it"
                                               : "a path is at most 1,000 km long");
        }
        return lengths;
    }

    /// When the object is at each point, from 0.
    [[nodiscard]] std::vector<double> timing(const std::vector<double>& lengths, Report& report) const {
        if (!times.empty() && times.size() != points.size()) {
            throw Error(fmt::format("the path has {} points, but {} times", points.size(), times.size()));
        }
        if (!std::ranges::is_sorted(times)) {
            throw Error("the times of a path must not go backwards");
        }
        const bool timed = !times.empty() && times.back() - times.front() >= 0.01;
        std::vector<double> when = timed ? times : lengths;
        const double first = when.front();
        const double taken = when.back() - first;
        const double wanted = duration.value_or(timed ? taken : std::max(taken, 0.5));
        if (wanted > longest_path) {
            throw Error("a path takes at most an hour");
        }
        if (!timed && !duration) {
            report.notes.push_back(fmt::format("the path has no timing, so it is taken evenly, in {:.3g} s", wanted));
        }
        std::ranges::transform(when, when.begin(), [&](double time) { return (time - first) * wanted / taken; });
        return when;
    }

    [[nodiscard]] std::vector<Quat> turns(const Moment& moment, const Object& moved, std::span<const Vec3> ways) const {
        const Mat3 axes = moment.world_from_object(moved.id).linear().colwise().normalized();
        std::optional<Vec3> normal = sketch_normal(moment, moved);
        Vec3 front = facing == Leading::x || facing == Leading::minus_x ? axes.col(0) : axes.col(2);
        if (facing == Leading::automatic && normal) {
            // Nothing says which end of a drawing is its front, so it is the one that needs no somersault.
            const Vec3 level = Vec3::UnitY().cross(*normal);
            front = level.norm() > 0.1F ? level.normalized() : Vec3(axes.col(0));
            front *= front.dot(ways.front()) < 0 ? -1.0F : 1.0F;
        } else if (facing == Leading::automatic ? moved.as<AimedPart>() != nullptr
                                                : facing == Leading::minus_x || facing == Leading::minus_z) {
            front = -front;
        }
        const auto leaves_plane = [&](const Vec3& way) { return std::abs(way.dot(*normal)) > 0.1F; };
        if (normal && (leaves_plane(front) || std::ranges::any_of(ways, leaves_plane))) {
            normal.reset();
        }
        return turns_along(ways, front, normal);
    }

    void run(Work& work) const {
        const Scene before = work.scene;
        const Object& moved = object_for(before, object);
        const std::vector<double> lengths = measured();
        const std::vector<double> when = timing(lengths, work.report);
        const double allowed = tolerance.value_or(0.01 * bounds(points).diagonal().norm());

        // Keys fall on frames, and the last on the one that ends the path.
        const double rate = before.settings.frame_rate;
        const std::vector<double> sampled = times_on_frames(
            before, start, std::max(std::ceil((start + when.back()) * rate - 0.01) / rate, start + 0.01), 24);
        std::vector<double> places(sampled.size());
        std::ranges::transform(sampled, places.begin(),
                               [&](double time) { return along(when, lengths, time - start); });
        places.front() = 0;
        places.back() = lengths.back();

        const Moment outset{before, start};
        const Affine placed = outset.world_from_object(moved.id);
        const Vec3 carried = anchor.value_or(placed.translation());
        const std::vector<Quat> turned = facing == Leading::none
                                             ? std::vector(sampled.size(), Quat::Identity())
                                             : turns(outset, moved, directions(lengths, points, places, 5 * allowed));
        const Transform own = object_at(before, moved.id, start).transform;
        std::vector<Transform> transforms(sampled.size(), own);
        for (std::size_t k = 0; k < sampled.size(); ++k) {
            work.context.progress.check();
            const Transform local = decomposed(Moment{before, sampled[k]}.world_from_holder(moved.id).inverse() *
                                               Eigen::Translation3f(along(lengths, points, places[k])) * turned[k] *
                                               Eigen::Translation3f(-carried) * placed);
            transforms[k].translation = local.translation;
            transforms[k].rotation = facing == Leading::none ? own.rotation : local.rotation;
        }

        // Points this far from the anchor hold the heading to about two degrees.
        const auto lever = static_cast<float>(facing == Leading::none ? 0 : 20 * allowed);
        std::vector<Vec3> extremities;
        for (const float side : {-lever, lever}) {
            for (int axis = 0; axis < 3; ++axis) {
                extremities.emplace_back(placed.inverse() * (carried + side * Vec3::Unit(axis)));
            }
        }
        const double holder_scale = outset.world_from_holder(moved.id).linear().colwise().norm().maxCoeff();
        const Thinning thinning{.tolerance = allowed / holder_scale, .smooth = true};
        FittedKeys fitted =
            fit_transforms(sampled, transforms, extremities, thinning.settings(moved, start, work.context.progress));
        if (facing == Leading::none) {
            fitted.key_count -= fitted.keys.at("transform.rotation")->key_count();
            fitted.keys.erase("transform.rotation");
        }
        edit_animation(work.scene, moved.id, [&](Animation& animation) { fitted.splice_into(animation.keys); });

        Tally{fitted.samples, fitted.key_count, fitted.max_error * holder_scale}.report({allowed}, work.report);
        work.report.data["end"] = sampled.back();
    }
};

}  // namespace

std::vector<Operation> path_operations() {
    return {
        define<FollowPath>({.name = "follow_path",
                            .title = "Follow path",
                            .help = "Keys an object along a path with the pen's own timing, pauses included. Its "
                                    "keys before and after stay. Reports `end`, `samples`, `keys` and `max_error`."})};
}

}  // namespace toile
