#include "live/coarse_cloth.h"

#include "toile/core/best_turn.h"

namespace toile {
namespace {

constexpr float longest_step = 1.0F / 240;
// Rates, in 1/s: of the pull towards the drape's own curves and towards the skinned place, and of damping.
constexpr float shape_rate = 32;
constexpr float skin_rate = 2.5F;
constexpr float inner_damping = 25;
constexpr float damping = 3;
constexpr float air_drag = 0.4F;

}  // namespace

CoarseMotion CoarseCloth::at_rest(const CoarseStage& stage) const {
    CoarseMotion motion{std::vector<Vec3>(particles_.size()), std::vector<Vec3>(particles_.size(), Vec3::Zero())};
    std::ranges::transform(particles_, motion.positions.begin(),
                           [&](const Particle& particle) { return stage.skinned[particle.vertex]; });
    return motion;
}

void CoarseCloth::accelerate(CoarseMotion& motion, const Mat3& heading, const Vec3& push, float step) const {
    const std::vector<Vec3> velocities = motion.velocities;
    for (std::size_t p = 0; p < particles_.size(); ++p) {
        const Particle& particle = particles_[p];
        if (!particle.free) {
            continue;
        }
        Vec3 place = Vec3::Zero();
        Vec3 velocity = Vec3::Zero();
        for (const Index other : particle.neighbours) {
            place += motion.positions[other];
            velocity += velocities[other];
        }
        const float share = 1 / static_cast<float>(particle.neighbours.size());
        const Vec3 dent = share * place + heading * particle.bulge - motion.positions[p];
        motion.velocities[p] += step * (push + heading * particle.gravity + shape_rate * shape_rate * dent +
                                        inner_damping * (share * velocity - velocities[p]) - damping * velocities[p]);
    }
}

void CoarseCloth::tighten(std::span<Vec3> positions) const {
    for (const Link& link : links_) {
        const Vec3 along = positions[link.to] - positions[link.from];
        const float length = along.norm();
        const float excess = length - std::clamp(length, 0.6F * link.rest, link.longest);
        const float from = particles_[link.from].free ? 1 : 0;
        const float to = particles_[link.to].free ? 1 : 0;
        if (excess != 0 && from + to > 0) {
            const Vec3 move = 0.5F * excess / ((from + to) * std::max(length, 1e-6F)) * along;
            positions[link.from] += from * move;
            positions[link.to] -= to * move;
        }
    }
    for (std::size_t p = 0; p < particles_.size(); ++p) {
        const Vec3 down = positions[p] - positions[particles_[p].support];
        if (const float length = down.norm(); length > particles_[p].tether) {
            positions[p] -= (1 - particles_[p].tether / length) * down;
        }
    }
}

void CoarseCloth::advance(CoarseMotion& motion, const CoarseStage& from, const CoarseStage& to, float seconds,
                          const Vec3& kick, const Vec3& wind) const {
    const int count = std::max(1, static_cast<int>(std::ceil(seconds / longest_step - 1e-3F)));
    const float step = seconds / static_cast<float>(count);
    std::vector<LimbCapsule> capsules = from.capsules;
    std::vector<std::pair<Index, Index>> near;  // a particle and a capsule
    for (int done = 1; done <= count; ++done) {
        const float share = static_cast<float>(done) / static_cast<float>(count);
        const auto between = [&](const Vec3& a, const Vec3& b) -> Vec3 { return a + share * (b - a); };
        for (std::size_t c = 0; c < capsules.size(); ++c) {
            capsules[c].from = between(from.capsules[c].from, to.capsules[c].from);
            capsules[c].to = between(from.capsules[c].to, to.capsules[c].to);
        }
        accelerate(motion, from.heading.slerp(share, to.heading).toRotationMatrix(), air_drag * wind - kick / seconds,
                   step);

        std::vector<Vec3> next = motion.positions;
        for (std::size_t p = 0; p < next.size(); ++p) {
            const Vec3 skinned = between(from.skinned[particles_[p].vertex], to.skinned[particles_[p].vertex]);
            const Vec3 pull = skin_rate * skin_rate * (skinned - next[p]);
            next[p] = particles_[p].free ? Vec3(next[p] + step * (motion.velocities[p] + step * pull)) : skinned;
        }
        if (done % 4 == 1) {
            near.clear();
            for (Index p = 0; p < next.size(); ++p) {
                for (Index c = 0; c < capsules.size() && particles_[p].free; ++c) {
                    if (capsules[c].gap(next[p]).gap < particles_[p].margins[c] + 0.06F) {
                        near.emplace_back(p, c);
                    }
                }
            }
        }
        tighten(next);
        // The legs come last, so that nothing presses cloth into them.
        for (const auto& [p, c] : near) {
            const SkinGap found = capsules[c].gap(next[p]);
            next[p] += std::max(particles_[p].margins[c] - found.gap, 0.0F) * found.normal;
        }
        for (std::size_t p = 0; p < next.size(); ++p) {
            const Vec3 velocity = (next[p] - motion.positions[p]) / step;
            motion.velocities[p] = velocity * std::min(1.0F, 6 / std::max(velocity.norm(), 1e-9F));
        }
        motion.positions = std::move(next);
    }
}

/// Each particle carries the cloth about it rigidly, turned as its neighbours lie.
void CoarseCloth::drive(const CoarseMotion& motion, std::span<const float> shares, std::span<Vec3> positions) const {
    std::vector<Mat3> products(particles_.size(), 1e-9F * Mat3::Identity());
    for (const Link& link : links_) {
        const Mat3 product = (motion.positions[link.to] - motion.positions[link.from]) *
                             (particles_[link.to].rest - particles_[link.from].rest).transpose();
        products[link.from] += product;
        products[link.to] += product;
    }
    std::vector<Mat3> turns(particles_.size());
    for (std::size_t p = 0; p < turns.size(); ++p) {
        Mat3 sum = products[p];
        for (const Index other : particles_[p].neighbours) {
            sum += 0.5F * products[other];
        }
        turns[p] = best_turn(sum).toRotationMatrix();
    }
    for (auto hold = holds_.begin(); hold != holds_.end();) {
        const Index v = hold->vertex;
        Vec4 sum = Vec4::Zero();
        for (; hold != holds_.end() && hold->vertex == v; ++hold) {
            sum +=
                hold->weight * (motion.positions[hold->particle] + turns[hold->particle] * hold->offset).homogeneous();
        }
        positions[v] += shares[v] * (sum.hnormalized() - positions[v]);
    }
}

}  // namespace toile
