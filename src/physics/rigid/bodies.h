#pragma once

#include <btBulletDynamicsCommon.h>

#include "toile/physics/rigid.h"

namespace toile::physics {

inline const btVector3 no_vector(0, 0, 0);

inline btVector3 to_bullet(const Vec3& vector) {
    return {vector.x(), vector.y(), vector.z()};
}

inline Vec3 from_bullet(const btVector3& vector) {
    return Eigen::Vector3d(vector.x(), vector.y(), vector.z()).cast<float>();
}

inline btTransform to_bullet(const Transform& transform) {
    const Quat& turned = transform.rotation;
    return btTransform(btQuaternion(turned.x(), turned.y(), turned.z(), turned.w()).normalized(),
                       to_bullet(transform.translation));
}

inline Transform from_bullet(const btTransform& transform) {
    const btQuaternion turned = transform.getRotation();
    return {from_bullet(transform.getOrigin()),
            Eigen::Quaterniond(turned.w(), turned.x(), turned.y(), turned.z()).cast<float>()};
}

/// Axis times angle, the shorter way round.
inline btVector3 rotation_vector_of(const btQuaternion& rotation) {
    const btVector3 axis(rotation.x(), rotation.y(), rotation.z());
    const double sine = axis.length();
    const double scale = sine < 1e-12 ? 2 : 2 * std::atan2(sine, std::abs(rotation.w())) / sine;
    return axis * std::copysign(scale, rotation.w());
}

/// A frame that moves evenly from one place to another.
struct Passage {
    btTransform from = btTransform::getIdentity();
    btVector3 velocity = no_vector;
    btVector3 spin = no_vector;

    Passage() = default;
    Passage(const btTransform& start, const btTransform& end, double seconds);

    [[nodiscard]] btTransform after(double seconds) const;
    [[nodiscard]] bool moves() const { return velocity.length2() + spin.length2() > 1e-8; }
};

/// What collides, in a frame at its centre of mass and along its principal axes.
struct Shape {
    std::unique_ptr<btTriangleMesh> mesh;
    std::vector<std::unique_ptr<btCollisionShape>> children;
    std::unique_ptr<btCollisionShape> whole;
    btTransform link_from_body = btTransform::getIdentity();
    btVector3 inertia{1, 1, 1};  ///< for each kilogram
    double volume = 0;
    btVector3 middle = no_vector;  ///< of its box
    btVector3 half_size = no_vector;
    bool round = false;

    /// Of triangles: the piece, which must outlive this, and the triangles around each of its points.
    const SolidPiece* surface = nullptr;
    std::vector<std::vector<Index>> fans;

    [[nodiscard]] double thickness() const { return 2 * half_size[half_size.minAxis()]; }
    [[nodiscard]] double reach() const { return middle.length() + half_size.length(); }
};

/// Triangles must come alone.
[[nodiscard]] Shape make_shape(std::span<const SolidPiece> pieces);

/// A link in Bullet's world, or one piece of a link that is never simulated.
struct Lump {
    Shape shape;
    std::unique_ptr<btRigidBody> body;
    int actor = Flight::the_floor;
    int link = 0;
    Feel feel;
    bool free = false;          ///< whether it is simulated now
    std::optional<int> spared;  ///< the actor that it passes through

    // What the last step found.
    bool pressed = false;
    bool within_spared = false;
    double depth = 0;
    int deepest_in = 0;

    Lump(Shape its_shape, int its_actor, int its_link);
    Lump(const Lump&) = delete;
    Lump& operator=(const Lump&) = delete;
    ~Lump() = default;

    [[nodiscard]] btTransform world_from_link() const {
        return body->getWorldTransform() * shape.link_from_body.inverse();
    }
};

/// Bounds on the speed of `b` against `a`, which are set anew before each step.
class Coupling final : public btTypedConstraint {
public:
    /// The speed along `along`, at arms from the two centres, or about `about`, is brought to `speed` by an impulse
    /// within the bounds.
    struct Row {
        btVector3 along = no_vector;
        btVector3 arm_a = no_vector;
        btVector3 arm_b = no_vector;
        btVector3 about = no_vector;
        double speed = 0;
        double least = -SIMD_INFINITY;
        double most = SIMD_INFINITY;
    };

    std::vector<Row> rows;

    Coupling(btRigidBody& a, btRigidBody& b) : btTypedConstraint(D6_CONSTRAINT_TYPE, a, b) {}

    void getInfo1(btConstraintInfo1* info) override;
    void getInfo2(btConstraintInfo2* info) override;
    void setParam(int /*num*/, btScalar /*value*/, int /*axis*/) override {}
    [[nodiscard]] btScalar getParam(int /*num*/, int /*axis*/) const override { return 0; }
};

/// Bullet's world, with the contacts judged by the lumps' feel. All that is added must outlive it.
class Arena {
public:
    explicit Arena(std::size_t most_lumps);
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    /// It starts as one that is not simulated.
    void add(Lump& lump);
    void add(Coupling& coupling);
    /// With a mass of 0, it is no longer simulated.
    void set_mass(Lump& lump, double mass, const btVector3& inertia = no_vector);
    void step(double seconds);

private:
    struct Engine;
    std::unique_ptr<Engine> engine_;
};

}  // namespace toile::physics
