#include "rigid/player.h"

namespace toile::physics {
namespace {

/// Times that are nearer than this, in seconds, share a sample.
constexpr double one_sample = 2e-4;
/// Cues that move faster than this, in m/s, are a cut: they throw nothing.
constexpr double cut_speed = 100;
/// What stays within such a distance for this long has come to rest.
constexpr double calm_seconds = 0.4;
constexpr double calm_distance = 1e-3;

/// A heap of limbs creeps for ever, by what the solver leaves over. So the longer it has been slow, the more may pass.
double limp_calm_distance(double slow_for) {
    return std::min(0.005 + 0.01 * slow_for, 0.04);
}

/// How far the furthest point of a lump moves, at most.
double sweep_of(const Lump& lump, const btVector3& velocity, const btVector3& spin) {
    return velocity.length() + spin.length() * lump.shape.reach();
}

}  // namespace

Player::Player(const Actor& actor, int index, double begin) : actor_(actor), cue_(actor.cue(begin)) {
    for (int link = 0; link < std::ssize(actor.links); ++link) {
        const std::span<const SolidPiece> pieces = actor.links[link].solid;
        const std::size_t together = actor.release ? pieces.size() : 1;
        for (std::size_t first = 0; first < pieces.size(); first += together) {
            const auto& lump =
                lumps_.emplace_back(std::make_unique<Lump>(make_shape(pieces.subspan(first, together)), index, link));
            lump->body->setCenterOfMassTransform(to_bullet(cue_.links[link]) * lump->shape.link_from_body);
            lump->feel = cue_.feel;
        }
    }
    passages_.resize(lumps_.size());
}

bool Player::is_calm() const {
    return free_ && from_ - calm_since_ >= calm_seconds;
}

Passage Player::passage(const Lump& lump, const Cue& from, const Cue& to, double seconds) const {
    const btTransform& offset = lump.shape.link_from_body;
    const btTransform end = to_bullet(to.links[lump.link]) * offset;
    const Passage found(to_bullet(from.links[lump.link]) * offset, end, seconds);
    return found.velocity.length() < cut_speed ? found : Passage(end, end, seconds);
}

void Player::begin_tick(double from, double to, Arena& arena, btRigidBody& ground) {
    from_ = from;
    to_ = to;
    const auto& release = actor_.release;
    if (release && !free_ && !given_back_ && from > release->start - one_sample) {
        take_over(arena, ground);
    }
    if (free_ && from > release->end - one_sample) {
        give_back(arena);
    }
    if ((actor_.still && !release) || (given_back_ && release->stays)) {
        return;
    }
    const Cue before = cue_;
    if (!actor_.still) {
        cue_ = actor_.cue(to);
    }
    for (std::size_t n = 0; n < lumps_.size(); ++n) {
        lumps_[n]->feel = before.feel;
        passages_[n] = passage(*lumps_[n], before, cue_, to - from);
        if (free_ && joints_) {
            // A driven foot that swings must not trip where its rigid toes scrape the floor.
            const auto speed = static_cast<float>(passages_[n].velocity.length());
            lumps_[n]->feel.friction *= 1 - before.feel.strength * smoothstep(0.1F, 0.3F, speed);
        }
    }
    if (free_ && joints_) {
        joints_->aim(before, cue_, to - from);
    }
    const bool is_driven = joints_ && cue_.feel.strength > 0;
    if (before.feel != cue_.feel || (is_driven && std::ranges::any_of(passages_, &Passage::moves))) {
        calm_since_ = from;
    }
}

void Player::take_over(Arena& arena, btRigidBody& ground) {
    const Release& release = *actor_.release;
    // The speed is read just short of the start, where a key may make a corner or a jump.
    constexpr double span = 2e-3;
    const double lately = release.start > 2 * span ? release.start - span - one_sample : release.start;
    const Cue earlier = actor_.cue(lately);
    const Cue later = actor_.cue(lately + span);
    double volume = 0;
    btVector3 centre = no_vector;
    for (const auto& lump : lumps_) {
        lump->body->setCenterOfMassTransform(to_bullet(cue_.links[lump->link]) * lump->shape.link_from_body);
        volume += lump->shape.volume;
        centre += lump->body->getCenterOfMassPosition() * lump->shape.volume;
    }
    const btVector3 spin = to_bullet(release.spin);
    std::vector<Lump*> links;
    for (const auto& lump : lumps_) {
        const double mass = release.mass * std::max(lump->shape.volume / volume, 0.003);
        btVector3 inertia = lump->shape.inertia;
        if (lumps_.size() > 1) {
            // A thin limb would spin about its length faster than the joints' solver can follow.
            inertia.setMax(btVector3(1, 1, 1) * inertia[inertia.maxAxis()] / 3);
        }
        arena.set_mass(*lump, mass, inertia * mass);
        const Passage cued = release.inherits ? passage(*lump, earlier, later, span) : Passage();
        const btVector3 arm = lump->body->getCenterOfMassPosition() - centre / volume;
        lump->body->setLinearVelocity(cued.velocity + to_bullet(release.velocity) + spin.cross(arm));
        lump->body->setAngularVelocity(cued.spin + spin);
        lump->spared = release.holder >= 0 ? std::optional(release.holder) : std::nullopt;
        links.push_back(lump.get());
    }
    if (links.size() > 1) {
        joints_.emplace(actor_.links, std::move(links), ground, arena);
    } else if (release.plane) {
        const btVector3 normal = to_bullet(*release.plane).normalized();
        btVector3 across;
        btVector3 up;
        btPlaneSpace1(normal, across, up);
        plane_ = std::make_unique<Coupling>(ground, *links.front()->body);
        plane_->rows = {{.along = normal}, {.about = across}, {.about = up}};
        arena.add(*plane_);
    }
    free_ = true;
    calm_at_ = body_frames();
    calm_since_ = from_;
    released_at_ = calm_at_.front();
    keep_to_plane();
    add_sample(release.start, calm_at_);
}

void Player::give_back(Arena& arena) {
    free_ = false;
    given_back_ = true;
    for (std::size_t n = 0; n < lumps_.size(); ++n) {
        const btTransform& here = lumps_[n]->body->getWorldTransform();
        passages_[n] = Passage(here, here, 1);
        arena.set_mass(*lumps_[n], 0);
    }
    if (joints_) {
        joints_->let_go();
    }
    if (plane_) {
        plane_->setEnabled(false);
    }
}

bool Player::threatens(const Player& other) const {
    for (std::size_t n = 0; n < lumps_.size() && !free_ && other.free_; ++n) {
        if (!passages_[n].moves()) {
            continue;
        }
        btVector3 low;
        btVector3 high;
        lumps_[n]->shape.whole->getAabb(passages_[n].from, low, high);
        const double travel = sweep_of(*lumps_[n], passages_[n].velocity, passages_[n].spin) * (to_ - from_);
        const btVector3 margin = btVector3(1, 1, 1) * (travel + other.top_speed() * (to_ - from_) + 0.01);
        for (const auto& lump : other.lumps_) {
            btVector3 its_low;
            btVector3 its_high;
            lump->body->getAabb(its_low, its_high);
            if (TestAabbAgainstAabb2(low - margin, high + margin, its_low, its_high)) {
                return true;
            }
        }
    }
    return false;
}

double Player::top_speed() const {
    double fastest = 0;
    for (std::size_t n = 0; n < lumps_.size(); ++n) {
        const Lump& lump = *lumps_[n];
        const btVector3& spin = free_ ? lump.body->getAngularVelocity() : passages_[n].spin;
        fastest = std::max(fastest, sweep_of(lump, free_ ? lump.body->getLinearVelocity() : passages_[n].velocity,
                                             lump.shape.round ? no_vector : spin));
    }
    return fastest;
}

double Player::safe_travel() const {
    // A ragdoll is as thick as its trunk: a hand that slips through something is drawn back by the arm.
    double thickest = 0;
    for (const auto& lump : lumps_) {
        thickest = std::max(thickest, lump->shape.thickness());
    }
    return std::clamp(thickest / 8, 5e-4, joints_ ? 1e-2 : 4e-3);
}

void Player::before_step(double elapsed, double step, const btVector3& gravity) {
    if (!free_) {
        for (std::size_t n = 0; n < lumps_.size() && (actor_.release || !actor_.still); ++n) {
            btRigidBody& body = *lumps_[n]->body;
            body.setLinearVelocity(passages_[n].velocity);
            body.setAngularVelocity(passages_[n].spin);
            body.setCenterOfMassTransform(passages_[n].after(elapsed));
        }
        return;
    }
    frames_before_ = body_frames();
    speeds_before_.clear();
    for (const auto& lump : lumps_) {
        btRigidBody& body = *lump->body;
        // Muscles that bear a share of each link's weight leave the rest to act on it.
        const btVector3 weight = gravity * (joints_ ? 1 - lump->feel.strength : 1);
        const double kept = std::exp(-lump->feel.drag * step);
        body.setGravity(weight);
        // Speeds run half a step behind places, which makes Bullet's Euler steps exact in free fall.
        body.setLinearVelocity(body.getLinearVelocity() * kept + weight * ((last_step_ - step) / 2));
        body.setAngularVelocity(body.getAngularVelocity() * kept);
        speeds_before_.emplace_back(body.getLinearVelocity(), body.getAngularVelocity());
        lump->pressed = lump->within_spared = false;
    }
    if (joints_) {
        joints_->prepare(elapsed, step);
    }
}

void Player::after_step(double elapsed, double step) {
    if (!free_) {
        return;
    }
    keep_to_plane();
    note_impact(from_ + elapsed, step);
    // A hand follows through for a moment after it lets go.
    const bool is_clear = from_ + elapsed > actor_.release->start + 0.1 &&
                          std::ranges::none_of(lumps_, [](const auto& lump) { return lump->within_spared; });
    for (const auto& lump : lumps_) {
        const double slight = joints_ ? 0.03 : std::min(0.01, lump->shape.thickness() / 10);
        if (last_step_ == 0 && lump->depth > slight) {
            flight.starts_inside = lump->deepest_in;
        }
        lump->spared = is_clear ? std::nullopt : lump->spared;
    }
    last_step_ = step;
}

void Player::end_tick() {
    if (!free_) {
        return;
    }
    const std::vector<btTransform> frames = body_frames();
    slow_for_ = top_speed() > 0.4 || cue_.feel.strength > 0 ? 0 : slow_for_ + to_ - from_;
    const double allowed = joints_ ? limp_calm_distance(slow_for_) : calm_distance;
    for (std::size_t n = 0; n < frames.size(); ++n) {
        if (const Passage moved(calm_at_[n], frames[n], 1);
            sweep_of(*lumps_[n], moved.velocity, moved.spin) > allowed) {
            calm_at_ = frames;
            calm_since_ = to_;
        }
    }
    flight.rests = is_calm();
    add_sample(to_, frames);
}

/// The coupling leaves a little drift.
void Player::keep_to_plane() {
    if (!plane_) {
        return;
    }
    btRigidBody& body = *lumps_.front()->body;
    const btVector3& normal = plane_->rows.front().along;
    const btVector3 place = body.getCenterOfMassPosition();
    const btVector3 tilted = body.getWorldTransform().getBasis() * (normal * released_at_.getBasis());
    body.setLinearVelocity(body.getLinearVelocity() - normal * normal.dot(body.getLinearVelocity()));
    body.setAngularVelocity(normal * normal.dot(body.getAngularVelocity()));
    body.setCenterOfMassTransform(btTransform((shortestArcQuat(tilted, normal) * body.getOrientation()).normalized(),
                                              place - normal * normal.dot(place - released_at_.getOrigin())));
}

void Player::note_impact(double time, double step) {
    double jolt = 0;
    for (std::size_t n = 0; n < lumps_.size(); ++n) {
        const btRigidBody& body = *lumps_[n]->body;
        const btVector3 change = body.getLinearVelocity() - speeds_before_[n].first - body.getGravity() * step;
        const double turned = body.getAngularVelocity().distance(speeds_before_[n].second);
        jolt = std::max(jolt, lumps_[n]->pressed ? change.length() + turned * lumps_[n]->shape.thickness() / 4 : 0);
    }
    if (jolt < (joints_ ? 1 : 0.4)) {
        return;
    }
    if (!flight.impacts.empty() && time - flight.impacts.back().time < (joints_ ? 0.2 : 0.02)) {
        flight.impacts.back().jolt = std::max(flight.impacts.back().jolt, jolt);
        return;
    }
    add_sample(time, frames_before_);
    flight.impacts.push_back({flight.times.back(), jolt});
}

void Player::add_sample(double time, const std::vector<btTransform>& bodies) {
    if (!flight.times.empty() && time - flight.times.back() < one_sample) {
        return;
    }
    flight.times.push_back(time);
    std::vector<Transform>& links = flight.links.emplace_back(bodies.size());
    for (std::size_t n = 0; n < bodies.size(); ++n) {
        links[n] = from_bullet(bodies[n] * lumps_[n]->shape.link_from_body.inverse());
    }
}

std::vector<btTransform> Player::body_frames() const {
    std::vector<btTransform> frames(lumps_.size());
    std::ranges::transform(lumps_, frames.begin(), [](const auto& lump) { return lump->body->getWorldTransform(); });
    return frames;
}

}  // namespace toile::physics
