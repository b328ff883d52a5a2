#include <cmath>

#include "live/live_garment.h"
#include "toile/core/error.h"
#include "toile/skin/deformation.h"

namespace toile {
namespace {

// Loose cloth swings as a pendulum of 5 cm does.
constexpr float sway_rate = 14;
constexpr float sway_damping = 0.35F;
/// A longer step, or a faster one, is a cut to another moment.
constexpr double longest_advance = 0.5;
constexpr float fastest = 30;

/// What never changes in a run.
struct LiveOutfit {
    LiveOutfit(std::span<const Drape> worn, const Figure& body)
        : skin(body), capsules(skin, *body.surfaces[0].weights) {
        figure = {body.skeleton, body.bind_pose, {body.surfaces.front()}, body.method};

        garments.reserve(worn.size());
        for (std::size_t g = 0; g < worn.size(); ++g) {
            figure.surfaces.push_back(
                garments.emplace_back(worn[g], skin, body.surfaces.front(), worn.first(g), capsules).surface);
        }
        guard_layers(garments, worn);
    }

    SkinParts skin;
    LimbCapsules capsules;
    Figure figure;  ///< the skin, and then each garment
    std::vector<LiveGarment> garments;
};

struct GarmentMotion {
    CoarseStage stage;
    CoarseMotion coarse;
    std::vector<Vec3> skinned_velocities;  ///< in the world; these three are for each moving vertex
    std::vector<Vec3> sways;
    std::vector<Vec3> sway_velocities;
    std::vector<Vec3> positions;
    std::vector<Vec3> offsets;
};

/// A garment as skinning alone would have it.
struct SkinnedGarment {
    std::vector<Vec3> fixed;  ///< in the bind pose, with its pose fixes
    std::vector<Affine> matrices;
};

/// The body at one moment. Cloth is moved in a level frame that goes along with the hips, at the body's own scale.
struct LiveMoment {
    Affine level_from_body = Affine::Identity();
    Vec3 hips = Vec3::Zero();  ///< in the world
    Vec3 velocity = Vec3::Zero();
    Quat heading = Quat::Identity();
    std::vector<LimbCapsule> capsules;
};

LiveMoment moment_of(const LiveOutfit& outfit, const Deformation& skin, const Affine& world_from_body) {
    const Affine& root = skin.palette->front();
    const Vec3 hips = root * Vec3(0, outfit.skin.crotch, 0);
    LiveMoment moment{.hips = world_from_body * hips};
    const Quat rotation = dual_joint(world_from_body, Vec3::Zero()).real;
    moment.level_from_body = rotation * Eigen::Translation3f(-hips);
    const Vec3 left = rotation * root.linear().col(0);
    moment.heading = turn(std::atan2(-left.z(), left.x()), Vec3::UnitY());
    moment.capsules = outfit.capsules.posed(*skin.palette, moment.level_from_body);
    return moment;
}

/// Each loose vertex hangs on a spring from its skinned place, and is thrown by how that place accelerates and tilts.
void sway(const LiveGarment& garment, const SkinnedGarment& skinned, const LiveMoment& moment, const CoarseStage& next,
          float seconds, GarmentMotion& motion) {
    const int count = static_cast<int>(std::ceil(seconds / 0.01F));
    for (std::size_t i = 0; i < garment.moving.size(); ++i) {
        const Index v = garment.moving[i];
        const Vec3 velocity = moment.velocity + (next.skinned[v] - motion.stage.skinned[v]) / seconds;
        const Mat3 turned = moment.level_from_body.linear() * skinned.matrices[v].linear();
        const Vec3 thrown =
            9.81F * (turned.col(1) - Vec3::UnitY()) - (velocity - motion.skinned_velocities[i]) / seconds;
        motion.skinned_velocities[i] = velocity;
        for (int done = 0; done < count; ++done) {
            const float step = seconds / static_cast<float>(count);
            motion.sway_velocities[i] +=
                step *
                (thrown - sway_rate * (sway_rate * motion.sways[i] + 2 * sway_damping * motion.sway_velocities[i]));
            motion.sways[i] += step * motion.sway_velocities[i];
        }
        const Vec3 axis = (turned * garment.axes[v]).normalized();
        const Vec3 across = motion.sways[i] - motion.sways[i].dot(axis) * axis;
        const float play = garment.play[v];
        motion.positions[v] += play / std::sqrt(play * play + across.squaredNorm() + 1e-12F) * across;
    }
}

/// What takes a point at least `least` to the front of a surface, or with a `side` of -1 to its back. Nothing, if the
/// point is beyond its edge or the search has lost its way.
Vec3 push_from(const SkinProbe& probe, const Vec3& point, Index near, float least, float side) {
    const SkinGap found = probe(point, near);
    const float lack = least - side * found.gap;
    if (lack <= 0) {
        return Vec3::Zero();
    }
    const float beside = (point - probe.positions[near] - found.gap * found.normal).norm();
    const float aside = probe.rings.on_rim(near) ? 0.015F : 0.03F;
    return smoothstep(2 * aside, aside, beside) * side * lack * found.normal;
}

/// The same for the skin: where the vertex is anchored, and for floating cloth whichever leg has come near.
Vec3 push_from_skin(const LiveOutfit& outfit, const LiveGarment& garment, const LiveMoment& moment,
                    const SkinProbe& skin, Index v, const Vec3& point) {
    Index near = garment.lie.nearest[v];
    if (garment.regions[v] == LiveRegion::floating) {
        float least = 0.05F;
        for (std::size_t c = outfit.capsules.first_leg(); c < moment.capsules.size(); ++c) {
            if (const float gap = moment.capsules[c].gap(point).gap; gap < least) {
                least = gap;
                for (const Index seed : outfit.capsules.skin_about(c)) {
                    const auto apart = [&](Index from) { return (skin.positions[from] - point).squaredNorm(); };
                    near = apart(seed) < apart(near) ? seed : near;
                }
            }
        }
    }
    return push_from(skin, point, near, garment.least_gaps[v], 1);
}

}  // namespace

struct LiveRun::State {
    void move_to(double seconds, const Pose& pose, const Affine& world_from_body);
    void keep_apart(const SkinProbe& skin);

    std::shared_ptr<const LiveOutfit> outfit;
    LiveMoment moment;
    std::vector<GarmentMotion> motions;
};

/// With no time, the cloth is left at rest where skinning puts it.
void LiveRun::State::move_to(double seconds, const Pose& pose, const Affine& world_from_body) {
    const std::vector<Deformation> deformed = deformations(outfit->figure, pose);
    const LiveMoment last = std::exchange(moment, moment_of(*outfit, deformed.front(), world_from_body));
    const auto time = static_cast<float>(seconds);
    const bool cut = seconds <= 0 || seconds > longest_advance || (moment.hips - last.hips).norm() > fastest * time;
    moment.velocity = cut ? Vec3::Zero() : Vec3((moment.hips - last.hips) / time);

    std::vector<SkinnedGarment> skinned(motions.size());
    for (std::size_t g = 0; g < motions.size(); ++g) {
        const LiveGarment& garment = outfit->garments[g];
        GarmentMotion& motion = motions[g];
        auto& [fixed, matrices] = skinned[g];
        fixed = garment.lie.positions;
        add_morphs(deformed[g + 1].layers, fixed);
        matrices.resize(fixed.size());
        CoarseStage next{fixed, moment.capsules, moment.heading};
        for (Index v = 0; v < fixed.size(); ++v) {
            matrices[v] = vertex_matrix(outfit->figure.surfaces[g + 1], deformed[g + 1], v);
            next.skinned[v] = moment.level_from_body * (matrices[v] * fixed[v]);
        }
        motion.positions = next.skinned;
        if (cut) {
            motion.skinned_velocities.assign(garment.moving.size(), Vec3::Zero());
            motion.sways = motion.sway_velocities = motion.offsets = motion.skinned_velocities;
            motion.coarse = garment.coarse ? garment.coarse->at_rest(next) : CoarseMotion();
        } else {
            sway(garment, skinned[g], moment, next, time, motion);
            if (garment.coarse) {
                garment.coarse->advance(motion.coarse, motion.stage, next, time, moment.velocity - last.velocity,
                                        -moment.velocity);
                garment.coarse->drive(motion.coarse, garment.floating_shares, motion.positions);
            }
        }
        motion.stage = std::move(next);
    }

    std::vector<Vec3> skin = deformed_positions(outfit->figure.surfaces.front(), deformed.front());
    for (Vec3& position : skin) {
        position = moment.level_from_body * position;
    }
    keep_apart({outfit->skin.rings, skin, normals_about(skin, outfit->skin.triangles)});

    const Affine body_from_level = moment.level_from_body.inverse(Eigen::Isometry);
    for (std::size_t g = 0; g < motions.size(); ++g) {
        for (Vec3& position : motions[g].positions) {
            position = body_from_level * position;
        }
        const std::vector<Index>& moving = outfit->garments[g].moving;
        for (std::size_t i = 0; i < moving.size(); ++i) {
            const Affine& matrix = skinned[g].matrices[moving[i]];
            const Vec3 move = motions[g].positions[moving[i]] - matrix * skinned[g].fixed[moving[i]];
            const bool crushed = std::abs(matrix.linear().determinant()) < 1e-3F;
            motions[g].offsets[i] = crushed ? Vec3::Zero() : Vec3(matrix.linear().inverse() * move);
        }
    }
}

/// From the skin outwards, each garment is lifted off what is beneath it. Whatever still comes through a garment is
/// then tucked back under it, where it cannot be seen.
void LiveRun::State::keep_apart(const SkinProbe& skin) {
    std::vector<std::vector<Vec3>> normals(motions.size());
    const auto guard = [&](const LayerGuard& by, const Vec3& point, float side) {
        const SkinProbe other{outfit->garments[by.garment].lie.rings, motions[by.garment].positions,
                              normals[by.garment]};
        return push_from(other, point, by.near, by.gap, side);
    };
    for (std::size_t g = 0; g < motions.size(); ++g) {
        const LiveGarment& garment = outfit->garments[g];
        std::vector<Vec3>& points = motions[g].positions;
        for (const int spread : {2, 0}) {
            std::vector<Vec3> pushes(points.size(), Vec3::Zero());
            for (const LayerGuard& by : garment.over) {
                pushes[by.vertex] += guard(by, points[by.vertex] + pushes[by.vertex], 1);
            }
            for (const Index v : garment.moving) {
                pushes[v] += push_from_skin(*outfit, garment, moment, skin, v, points[v] + pushes[v]);
            }
            garment.lie.rings.blur(pushes, spread);
            for (const Index v : garment.moving) {
                points[v] += (spread > 0 ? 1.5F : 1) * pushes[v];
            }
        }
        lift_off(points, garment.skin_guards, skin);
        if (motions.size() > 1) {
            normals[g] = broad_normals(garment.lie, points);
        }
    }
    for (std::size_t g = motions.size(); g-- > 0;) {
        for (const LayerGuard& by : outfit->garments[g].under) {
            motions[g].positions[by.vertex] += guard(by, motions[g].positions[by.vertex], -1);
        }
    }
}

LiveRun::LiveRun(std::span<const Drape> worn, const Figure& body, const Affine& world_from_body)
    : state_(std::make_unique<State>(State{std::make_shared<const LiveOutfit>(worn, body)})) {
    state_->motions.resize(worn.size());
    state_->move_to(0, body.bind_pose, world_from_body);
}

void LiveRun::advance(double seconds, const Pose& pose, const Affine& world_from_body) {
    TOILE_ASSERT(pose.size() == state_->outfit->figure.bind_pose.size());
    state_->move_to(seconds, pose, world_from_body);
}

std::span<const LiveRegion> LiveRun::regions(std::size_t garment) const {
    return state_->outfit->garments.at(garment).regions;
}

std::span<const Index> LiveRun::moving(std::size_t garment) const {
    return state_->outfit->garments.at(garment).moving;
}

std::span<const Vec3> LiveRun::offsets(std::size_t garment) const {
    return state_->motions.at(garment).offsets;
}

std::span<const Vec3> LiveRun::positions(std::size_t garment) const {
    return state_->motions.at(garment).positions;
}

LiveRun::LiveRun(const LiveRun& other) : state_(std::make_unique<State>(*other.state_)) {}

LiveRun::LiveRun(LiveRun&& other) noexcept = default;

LiveRun& LiveRun::operator=(const LiveRun& other) {
    return *this = LiveRun(other);
}

LiveRun& LiveRun::operator=(LiveRun&& other) noexcept = default;

LiveRun::~LiveRun() = default;

}  // namespace toile
