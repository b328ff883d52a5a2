#include <LinearMath/btConvexHullComputer.h>

#include "rigid/bodies.h"

namespace toile::physics {
namespace {

/// Bullet's search for the nearest points needs a skin to work in.
constexpr double skin = 5e-4;

/// The integrals of 1, x and x xᵀ over a volume.
struct Moments {
    double volume = 0;
    btVector3 first = no_vector;
    btMatrix3x3 second{0, 0, 0, 0, 0, 0, 0, 0, 0};

    void add(const Moments& other) {
        volume += other.volume;
        first += other.first;
        second += other.second;
    }
};

btMatrix3x3 outer_square(const btVector3& vector) {
    return {vector * vector.x(), vector * vector.y(), vector * vector.z()};
}

/// `spread` is the mean square of the distance from the middle, along each of the frame's axes.
Moments moments_about(const btTransform& frame, double volume, const btVector3& spread) {
    const btMatrix3x3& axes = frame.getBasis();
    return {volume, frame.getOrigin() * volume,
            (axes.scaled(spread) * axes.transpose() + outer_square(frame.getOrigin())) * volume};
}

Moments box_moments(const btTransform& frame, const btVector3& half) {
    return moments_about(frame, 8 * half.x() * half.y() * half.z(), half * half / 3);
}

Moments hull_moments(std::span<const Vec3> points) {
    Moments sum;
    if (points.size() < 4) {
        return sum;
    }
    btConvexHullComputer hull;
    hull.compute(points.front().data(), sizeof(Vec3), static_cast<int>(points.size()), 0, 0);
    for (int face = 0; face < hull.faces.size(); ++face) {
        const btConvexHullComputer::Edge* edge = &hull.edges[hull.faces[face]];
        const int corner = edge->getSourceVertex();
        for (edge = edge->getNextEdgeOfFace(); edge->getTargetVertex() != corner; edge = edge->getNextEdgeOfFace()) {
            const btVector3& apex = hull.vertices[0];
            const btVector3& a = hull.vertices[corner];
            const btVector3& b = hull.vertices[edge->getSourceVertex()];
            const btVector3& c = hull.vertices[edge->getTargetVertex()];
            const double volume = std::abs((a - apex).triple(b - apex, c - apex)) / 6;
            const btVector3 total = apex + a + b + c;
            sum.add({volume, total * (volume / 4),
                     (outer_square(apex) + outer_square(a) + outer_square(b) + outer_square(c) + outer_square(total)) *
                         (volume / 20)});
        }
    }
    return sum;
}

btTransform frame_of(const SolidPiece& piece) {
    return to_bullet(Transform{piece.place, piece.rotation});
}

btVector3 half_size_of(const SolidPiece& piece) {
    return to_bullet(Vec3(piece.half_size.cwiseMax(2 * skin)));
}

Moments moments_of(const SolidPiece& piece) {
    const btVector3 half = half_size_of(piece);
    const double square = half.x() * half.x();
    if (piece.form == PieceForm::sphere) {
        return moments_about(frame_of(piece), 4 * SIMD_PI * square * half.x() / 3, half * half / 5);
    }
    if (piece.form == PieceForm::cylinder) {
        return moments_about(frame_of(piece), 2 * SIMD_PI * square * half.y(),
                             {square / 4, half.y() * half.y() / 3, square / 4});
    }
    if (piece.form == PieceForm::box) {
        return box_moments(frame_of(piece), half);
    }
    const Box box = bounds(piece.points);
    const btVector3 thickened = to_bullet(Vec3((box.sizes() / 2).array() + piece.radius + skin));
    const Moments boxed = box_moments(to_bullet(Transform{box.center()}), thickened);
    const Moments exact = hull_moments(piece.points);
    return exact.volume > 0.01 * boxed.volume ? exact : boxed;
}

/// A hull's points are brought into the body's frame; other pieces stay about their own middles.
std::unique_ptr<btCollisionShape> convex_shape(const SolidPiece& piece, const btTransform& body_from_link) {
    const btVector3 half = half_size_of(piece);
    if (piece.form == PieceForm::sphere) {
        return std::make_unique<btSphereShape>(half.x());
    }
    if (piece.form == PieceForm::hull) {
        auto hull = std::make_unique<btConvexHullShape>();
        hull->setMargin(piece.radius + skin);
        for (const Vec3& point : piece.points) {
            hull->addPoint(body_from_link * to_bullet(point), false);
        }
        hull->recalcLocalAabb();
        return hull;
    }
    std::unique_ptr<btCollisionShape> shape;
    if (piece.form == PieceForm::box) {
        shape = std::make_unique<btBoxShape>(half);
    } else {
        shape = std::make_unique<btCylinderShape>(half);
    }
    shape->setMargin(skin);
    return shape;
}

void make_surface(const SolidPiece& piece, Shape& shape) {
    shape.surface = &piece;
    shape.fans.resize(piece.points.size());
    shape.mesh = std::make_unique<btTriangleMesh>();
    for (Index index = 0; index < piece.triangles.size(); ++index) {
        const auto& [a, b, c] = piece.triangles[index];
        shape.mesh->addTriangle(to_bullet(piece.points[a]), to_bullet(piece.points[b]), to_bullet(piece.points[c]));
        for (const Index corner : {a, b, c}) {
            shape.fans[corner].push_back(index);
        }
    }
    shape.whole = std::make_unique<btBvhTriangleMeshShape>(shape.mesh.get(), false);
    shape.whole->setMargin(std::max<double>(piece.radius, skin));
}

void weigh(std::span<const SolidPiece> pieces, Shape& shape) {
    Moments sum;
    for (const SolidPiece& piece : pieces) {
        sum.add(moments_of(piece));
    }
    const btVector3 centre = sum.first / sum.volume;
    btMatrix3x3 spread = sum.second * (1 / sum.volume) - outer_square(centre);
    btMatrix3x3 axes = frame_of(pieces.front()).getBasis();
    if (pieces.size() == 1 && pieces.front().form != PieceForm::hull) {
        spread = axes.transpose() * spread * axes;
    } else {
        spread.diagonalize(axes, 1e-9, 50);
    }
    shape.volume = sum.volume;
    shape.link_from_body = btTransform(axes, centre);
    shape.inertia = {spread[1][1] + spread[2][2], spread[0][0] + spread[2][2], spread[0][0] + spread[1][1]};
    shape.inertia.setMax(btVector3(skin, skin, skin) * skin);
}

void make_convex(std::span<const SolidPiece> pieces, Shape& shape) {
    weigh(pieces, shape);
    const btTransform body_from_link = shape.link_from_body.inverse();
    if (pieces.size() == 1) {
        shape.whole = convex_shape(pieces.front(), body_from_link);
        shape.round = pieces.front().form == PieceForm::sphere;
        return;
    }
    // Bullet's tree of children is ordered by their addresses, which would make two runs differ.
    auto compound = std::make_unique<btCompoundShape>(false);
    for (const SolidPiece& piece : pieces) {
        shape.children.push_back(convex_shape(piece, body_from_link));
        compound->addChildShape(
            piece.form == PieceForm::hull ? btTransform::getIdentity() : body_from_link * frame_of(piece),
            shape.children.back().get());
    }
    shape.whole = std::move(compound);
}

}  // namespace

double hull_volume(std::span<const Vec3> points) {
    return hull_moments(points).volume;
}

Shape make_shape(std::span<const SolidPiece> pieces) {
    Shape shape;
    if (pieces.front().form == PieceForm::triangles) {
        make_surface(pieces.front(), shape);
    } else {
        make_convex(pieces, shape);
    }
    btVector3 low;
    btVector3 high;
    shape.whole->getAabb(btTransform::getIdentity(), low, high);
    shape.middle = (low + high) / 2;
    shape.half_size = (high - low) / 2;
    return shape;
}

}  // namespace toile::physics
