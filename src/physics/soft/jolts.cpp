#include "jolts.h"

#include <cmath>

namespace toile::physics {
namespace {

constexpr float firmest_grip = 3 * standard_gravity;
constexpr float hard_push = 4 * standard_gravity;
/// Keyed jumps turn much faster than real ones, and have met no ceiling.
constexpr float fastest_fall = 15 * standard_gravity;

Vec3 no_longer_than(const Vec3& vector, float length) {
    return vector.norm() > length ? Vec3(length * vector.normalized()) : vector;
}

std::vector<Vec3> velocities_of(std::span<const Vec3> places, double rate) {
    std::vector<Vec3> velocities(places.size(), Vec3::Zero());
    for (std::size_t i = 1; i < places.size(); ++i) {
        velocities[i] = static_cast<float>(rate) * (places[i] - places[i - 1]);
    }
    return velocities;
}

/// The body's own axis that is nearest to upright.
Vec3 upright_axis(const Quat& rotation) {
    const Mat3 axes = rotation.toRotationMatrix();
    int nearest = 0;
    axes.row(1).cwiseAbs().maxCoeff(&nearest);
    return axes(1, nearest) < 0 ? Vec3(-axes.col(nearest)) : Vec3(axes.col(nearest));
}

void share_out(const Vec3& acceleration, float borne, bool was_rising, Jolt& jolt) {
    const float rising = acceleration.dot(jolt.up);
    const Vec3 along = acceleration - rising * jolt.up;
    const Vec3 braking = no_longer_than(along, firmest_grip);
    const Vec3 beyond = along - braking;
    // A landing brings friction with it, but no more than its own push allows.
    const float sideways = rising > 0 ? smoothstep(1, 1.7F, beyond.norm() / rising) : 1;
    jolt.lift = (1 - sideways) * std::max(rising, 0.0F);
    jolt.grip = borne * braking + (1 - sideways) * beyond;
    jolt.blow = sideways * beyond + (was_rising ? std::min(rising + fastest_fall, 0.0F) : 0) * jolt.up;
}

}  // namespace

std::vector<bool> jumps_in(std::span<const Vec3> places, double rate) {
    constexpr float least_speed = 0.1F;
    const std::vector<Vec3> velocities = velocities_of(places, rate);
    std::vector<bool> jumps(places.size());
    for (std::size_t i = 1; i < places.size() && places.size() > 8; ++i) {
        // Two samples away, since a jump that is no step may be spread over two.
        const Vec3& before = velocities[i > 2 ? i - 2 : i + 4];
        const Vec3& after = velocities[i + 2 < places.size() ? i + 2 : i - 4];
        const float apart = std::min((velocities[i] - before).norm(), (velocities[i] - after).norm());
        jumps[i] = apart > 3 * (after - before).norm() + least_speed;
    }
    return jumps;
}

std::vector<Jolt> jolts_of(std::span<const Vec3> centres, std::span<const Quat> rotations, double rate) {
    const std::size_t count = centres.size();
    const std::vector<bool> jumps = jumps_in(centres, rate);
    std::vector<Vec3> velocities = velocities_of(centres, rate);
    const auto first_sound = std::find(jumps.begin() + 1, jumps.end(), false);
    velocities[0] = first_sound == jumps.end() ? Vec3::Zero() : velocities[first_sound - jumps.begin()];
    for (std::size_t i = 1; i < count; ++i) {
        velocities[i] = jumps[i] ? velocities[i - 1] : velocities[i];
    }

    const auto easing = static_cast<float>(1 - std::exp(-20 / rate));
    std::vector<Jolt> jolts(count);
    Vec3 up = Vec3::UnitY();
    bool on_slope = false;
    for (std::size_t i = 0; i < count; ++i) {
        const Vec3& velocity = velocities[i];
        const Vec3 acceleration = static_cast<float>(rate) * (velocities[std::min(i + 1, count - 1)] - velocity);
        const float borne = smoothstep(-0.8F, -0.4F, acceleration.dot(up) / standard_gravity);
        const Vec3 axis = upright_axis(rotations[i]);
        if (const float speed = velocity.norm(); speed > 0.1F) {
            on_slope = borne > 0 && axis.y() > 0.75F && std::abs(velocity.dot(axis)) < 0.05F * speed;
        }
        up = (up + easing * ((on_slope ? axis : Vec3::UnitY()) - up)).normalized();
        jolts[i] = {velocity, up};
        share_out(acceleration, borne, velocities[i > 0 ? i - 1 : 0].dot(up) > 0.1F, jolts[i]);
    }
    return jolts;
}

std::vector<Knock> knocks_in(std::span<const Jolt> jolts) {
    const auto is_hard = [&](std::size_t i) { return jolts[i].lift > hard_push || !jolts[i].blow.isZero(); };
    std::vector<Knock> knocks;
    for (std::size_t i = 0; i + 1 < jolts.size(); ++i) {
        if (!is_hard(i)) {
            continue;
        }
        Knock knock{i, i};
        float lift = 0;
        for (; i + 1 < jolts.size() && is_hard(i); ++i) {
            knock.last = i;
            knock.normal += jolts[i].blow;
            lift += jolts[i].lift;
        }
        knock.from_ground = lift >= knock.normal.norm();
        knock.normal = knock.from_ground ? jolts[knock.first].up : knock.normal.normalized();
        knock.speed_in = -jolts[knock.first].velocity.dot(knock.normal);
        knock.speed_out = jolts[knock.last + 1].velocity.dot(knock.normal);
        knocks.push_back(knock);
    }
    return knocks;
}

}  // namespace toile::physics
