#include "rigid/bodies.h"

namespace toile::physics {
namespace {

/// Slower approaches than this do not bounce, so that bouncing ends.
constexpr double least_bouncing_speed = 0.15;
/// What overlaps is moved apart this fast, and gains no speed by it.
constexpr double easing_speed = 1;
/// Beyond this from the origin, things still collide, but are all tried against each other.
constexpr double arena_reach = 1e4;

Lump& lump_of(const btCollisionObject* object) {
    return *static_cast<Lump*>(object->getUserPointer());
}

double combined(const Lump& a, const Lump& b, float Feel::* property) {
    const double product = static_cast<double>(a.feel.*property) * (b.feel.*property);
    return a.free && b.free ? std::sqrt(product) : product;
}

/// Whether a contact with an edge or corner of a triangle is covered by a neighbouring triangle. Such a contact would
/// trip what slides over the seam.
bool is_on_seam(const Lump& lump, int triangle, const btVector3& outwards) {
    const SolidPiece* surface = lump.shape.surface;
    if (surface == nullptr || triangle < 0 || triangle >= std::ssize(surface->triangles)) {
        return false;
    }
    constexpr float level = 0.003F;
    const Vec3 normal = from_bullet(outwards * lump.body->getWorldTransform().getBasis());
    const Triangle& corners = surface->triangles[triangle];
    const Index top = std::ranges::max(corners, {}, [&](Index corner) { return surface->points[corner].dot(normal); });
    const auto rise = [&](Index corner) {
        return (surface->points[corner] - surface->points[top]).normalized().dot(normal);
    };
    const auto is_touched = [&](Index corner) { return rise(corner) > -level; };
    if (std::ranges::all_of(corners, is_touched)) {
        return false;
    }
    return std::ranges::any_of(lump.shape.fans[top], [&](Index index) {
        const Triangle& other = surface->triangles[index];
        const auto is_shared = [&](Index corner) {
            return !is_touched(corner) || std::ranges::count(other, corner) > 0;
        };
        return std::ranges::all_of(corners, is_shared) &&
               std::ranges::any_of(other, [&](Index corner) { return rise(corner) > level; });
    });
}

btVector3 velocity_at(const Lump& lump, const btVector3& point) {
    return lump.body->getVelocityInLocalPoint(point - lump.body->getCenterOfMassPosition());
}

/// Bullet slows what is about to touch, which would eat into a bounce. So a bounce happens whole, in the step that
/// starts nearest to the surface.
void judge(btManifoldPoint& point, const Lump& a, const Lump& b, const btContactSolverInfo& info) {
    const btVector3& place = point.getPositionWorldOnB();
    const double approach = (velocity_at(b, place) - velocity_at(a, place)).dot(point.m_normalWorldOnB);
    const double bounce = approach > least_bouncing_speed ? combined(a, b, &Feel::bounce) : 0;
    const bool is_due = point.getDistance() < approach * info.m_timeStep / 2;
    point.m_combinedRestitution = is_due ? bounce : 0;
    if (bounce > 0) {
        point.setDistance(is_due ? 0 : 1);
    }
    point.setDistance(std::max(point.getDistance(), -easing_speed * info.m_timeStep / info.m_erp2));
    point.m_combinedFriction = combined(a, b, &Feel::friction);
    const auto lever = [](const Lump& lump) { return lump.free ? lump.feel.rolling * lump.shape.thickness() / 2 : 0; };
    point.m_combinedRollingFriction = point.m_combinedSpinningFriction = std::max(lever(a), lever(b));
}

void note_overlap(Lump& lump, const Lump& other, double depth) {
    if (lump.spared == other.actor) {
        lump.within_spared = lump.within_spared || depth > 0;
    } else if (depth > lump.depth) {
        lump.depth = depth;
        lump.deepest_in = other.actor;
    }
}

void judge(btPersistentManifold& manifold, const btContactSolverInfo& info) {
    Lump& a = lump_of(manifold.getBody0());
    Lump& b = lump_of(manifold.getBody1());
    for (int n = manifold.getNumContacts() - 1; n >= 0; --n) {
        btManifoldPoint& point = manifold.getContactPoint(n);
        note_overlap(a, b, -point.getDistance());
        note_overlap(b, a, -point.getDistance());
        if (a.spared == b.actor || b.spared == a.actor || is_on_seam(a, point.m_index0, -point.m_normalWorldOnB) ||
            is_on_seam(b, point.m_index1, point.m_normalWorldOnB)) {
            manifold.removeContactPoint(n);
        } else {
            judge(point, a, b, info);
        }
    }
}

class JudgedWorld final : public btDiscreteDynamicsWorld {
public:
    using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

    void solveConstraints(btContactSolverInfo& info) override {
        const int count = getDispatcher()->getNumManifolds();
        for (int n = 0; n < count; ++n) {
            judge(*getDispatcher()->getManifoldByIndexInternal(n), info);
        }
        btDiscreteDynamicsWorld::solveConstraints(info);
        for (int n = 0; n < count; ++n) {
            btPersistentManifold& manifold = *getDispatcher()->getManifoldByIndexInternal(n);
            for (int p = 0; p < manifold.getNumContacts(); ++p) {
                btManifoldPoint& point = manifold.getContactPoint(p);
                point.setDistance((point.m_positionWorldOnA - point.m_positionWorldOnB).dot(point.m_normalWorldOnB));
                if (point.getAppliedImpulse() > 0) {
                    lump_of(manifold.getBody0()).pressed = lump_of(manifold.getBody1()).pressed = true;
                }
                // The next step starts from this impulse, and a bounce is not repeated.
                point.m_appliedImpulse = point.m_combinedRestitution > 0 ? 0 : point.m_appliedImpulse;
            }
        }
    }

protected:
    /// What is not simulated is given its speed, which Bullet would guess from the step before.
    void saveKinematicState(btScalar /*seconds*/) override {}
};

/// The links of one ragdoll are kept apart by couplings instead.
struct PairFilter final : btOverlapFilterCallback {
    bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override {
        const Lump& a = lump_of(static_cast<const btCollisionObject*>(first->m_clientObject));
        const Lump& b = lump_of(static_cast<const btCollisionObject*>(second->m_clientObject));
        return a.actor != b.actor && (a.free || b.free);
    }
};

}  // namespace

Passage::Passage(const btTransform& start, const btTransform& end, double seconds)
    : from(start),
      velocity((end.getOrigin() - start.getOrigin()) / seconds),
      spin(rotation_vector_of(end.getRotation() * start.getRotation().inverse()) / seconds) {}

btTransform Passage::after(double seconds) const {
    const double angle = spin.length() * seconds;
    const btQuaternion turned = angle > 1e-12 ? btQuaternion(spin, angle) : btQuaternion::getIdentity();
    return btTransform(turned * from.getRotation(), from.getOrigin() + velocity * seconds);
}

Lump::Lump(Shape its_shape, int its_actor, int its_link)
    : shape(std::move(its_shape)),
      body(std::make_unique<btRigidBody>(0, nullptr, shape.whole.get())),
      actor(its_actor),
      link(its_link) {
    body->setUserPointer(this);
    body->setCollisionFlags(actor == Flight::the_floor ? btCollisionObject::CF_STATIC_OBJECT
                                                       : btCollisionObject::CF_KINEMATIC_OBJECT);
    body->setActivationState(DISABLE_DEACTIVATION);
}

void Coupling::getInfo1(btConstraintInfo1* info) {
    info->m_numConstraintRows = static_cast<int>(rows.size());
    info->nub = 0;
}

void Coupling::getInfo2(btConstraintInfo2* info) {
    for (int at = 0; const Row& row : rows) {
        const btVector3 about_a = row.about + row.arm_a.cross(row.along);
        const btVector3 about_b = row.about + row.arm_b.cross(row.along);
        for (int axis = 0; axis < 3; ++axis) {
            info->m_J1linearAxis[at + axis] = -row.along[axis];
            info->m_J1angularAxis[at + axis] = -about_a[axis];
            info->m_J2linearAxis[at + axis] = row.along[axis];
            info->m_J2angularAxis[at + axis] = about_b[axis];
        }
        info->m_constraintError[at] = row.speed;
        info->m_lowerLimit[at] = row.least;
        info->m_upperLimit[at] = row.most;
        at += info->rowskip;
    }
}

/// The broad phase sweeps, since Bullet's usual tree depends on addresses and so differs from run to run.
struct Arena::Engine {
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    PairFilter filter;
    bt32BitAxisSweep3 sweep;
    btSequentialImpulseConstraintSolver solver;
    JudgedWorld world{&dispatcher, &sweep, &solver, &configuration};

    explicit Engine(std::size_t most_lumps)
        : sweep(btVector3(1, 1, 1) * -arena_reach, btVector3(1, 1, 1) * arena_reach,
                static_cast<unsigned>(most_lumps + 2), nullptr, true) {}
};

Arena::Arena(std::size_t most_lumps) : engine_(std::make_unique<Engine>(most_lumps)) {
    // A face that lands flat on the floor needs all its corners at once.
    engine_->configuration.setPlaneConvexMultipointIterations(4, 4);
    // Bullet's own test of a sphere against a triangle leaves out the triangle's thickness.
    auto* const general = engine_->configuration.getCollisionAlgorithmCreateFunc(CONVEX_HULL_SHAPE_PROXYTYPE,
                                                                                 CONVEX_HULL_SHAPE_PROXYTYPE);
    engine_->dispatcher.registerCollisionCreateFunc(SPHERE_SHAPE_PROXYTYPE, TRIANGLE_SHAPE_PROXYTYPE, general);
    engine_->dispatcher.registerCollisionCreateFunc(TRIANGLE_SHAPE_PROXYTYPE, SPHERE_SHAPE_PROXYTYPE, general);
    engine_->sweep.getOverlappingPairCache()->setOverlapFilterCallback(&engine_->filter);

    btContactSolverInfo& info = engine_->world.getSolverInfo();
    info.m_numIterations = 30;
    info.m_leastSquaresResidualThreshold = 1e-14;
    info.m_splitImpulsePenetrationThreshold = 0;
    info.m_restitutionVelocityThreshold = 0;
    info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
}

Arena::~Arena() = default;

void Arena::add(Lump& lump) {
    engine_->world.addRigidBody(lump.body.get());
}

void Arena::add(Coupling& coupling) {
    engine_->world.addConstraint(&coupling);
}

void Arena::set_mass(Lump& lump, double mass, const btVector3& inertia) {
    engine_->world.removeRigidBody(lump.body.get());
    lump.free = mass > 0;
    lump.body->setMassProps(mass, inertia);
    lump.body->setCollisionFlags(lump.free ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
    lump.body->updateInertiaTensor();
    add(lump);
}

void Arena::step(double seconds) {
    engine_->world.stepSimulation(seconds, 0);
}

}  // namespace toile::physics
