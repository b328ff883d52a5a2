#include "toile/garment/shoes.h"

#include <cmath>

#include "toile/cloth/fabrics.h"
#include "toile/core/error.h"

namespace toile {
namespace {

constexpr int around = 32;
constexpr Index upper = 0;
constexpr Index sole = 1;
constexpr float sole_bottom = -0.004F;
/// These are shares of the foot's length.
constexpr float shoe_height = 0.31F;
constexpr float sole_height = 0.035F;
constexpr float rounding = 0.014F;
constexpr float headroom = 0.012F;

using Ring = std::array<Vec3, around>;

/// The shape that a shoe is made on: at each height, a smooth convex outline round all of the foot that is higher.
class Last {
public:
    /// `side` is 1 for the left foot and -1 for the right.
    Last(std::span<const Vec3> skin, float side, float length) : length_(length) {
        Eigen::AlignedBox2f ankle;
        Vec2 toes = Vec2::Zero();
        int toe_count = 0;
        for (const Vec3& point : skin) {
            if (side * point.x() > 0 && point.y() < 1.25F * shoe_height * length) {
                foot_.push_back(point);
                if (point.y() > shoe_height * length) {
                    ankle.extend(plan_of(point));
                } else if (point.y() < sole_height * length) {
                    toes += plan_of(point);
                    ++toe_count;
                }
            }
        }
        if (ankle.isEmpty() || toe_count == 0) {
            throw Error("the body has no feet on the floor to put shoes on");
        }
        ankle_ = ankle.center();
        // Most of a foot's low vertices are in its toes.
        ahead_ = (toes / static_cast<float>(toe_count) - ankle_).normalized();
    }

    [[nodiscard]] Ring ring_at(float height, float clearance) const {
        const std::vector<Vec2> points = points_at(height);
        // Squeezed to about a circle, so that the corners spread evenly along the foot.
        Eigen::AlignedBox2f box;
        for (const Vec2& point : points) {
            box.extend(point);
        }
        const Vec2 radii = box.sizes() / 2;
        std::array<Vec2, around> normals;
        std::array<float, around> reaches{};
        for (int k = 0; k < around; ++k) {
            const float angle = 2 * pi * static_cast<float>(k) / around;
            normals[k] = Vec2(std::cos(angle), std::sin(angle)).cwiseQuotient(radii);
            for (const Vec2& point : points) {
                reaches[k] = std::max(reaches[k], normals[k].dot(point - box.center()));
            }
        }
        reaches = rounded(reaches);
        Ring ring;
        for (int k = 0; k < around; ++k) {
            const int next = (k + 1) % around;
            Eigen::Matrix2f sides;
            sides << normals[k].transpose(), normals[next].transpose();
            const Vec2 corner = box.center() + sides.inverse() * Vec2(reaches[k] + clearance * normals[k].norm(),
                                                                      reaches[next] + clearance * normals[next].norm());
            const Vec2 plan = ankle_ + corner.x() * ahead_ + corner.y() * across();
            ring[k] = {plan.y(), height, plan.x()};
        }
        return ring;
    }

private:
    /// Seen from above, with turns from its x to its y anticlockwise.
    static Vec2 plan_of(const Vec3& point) { return {point.z(), point.x()}; }

    [[nodiscard]] Vec2 across() const { return {-ahead_.y(), ahead_.x()}; }

    /// From the ankle: ahead and across. A point below the height draws in along a parabola, which rounds the toe.
    [[nodiscard]] std::vector<Vec2> points_at(float height) const {
        std::vector<Vec2> points;
        points.reserve(foot_.size());
        for (const Vec3& point : foot_) {
            const Vec2 offset = plan_of(point) - ankle_;
            const float below = std::max(height - point.y() - headroom * length_, 0.0F);
            const float kept = 1 - below * below / (2 * rounding * length_ * std::max(offset.norm(), 1e-4F));
            if (kept > 0) {
                points.emplace_back(kept * offset.dot(ahead_), kept * offset.dot(across()));
            }
        }
        return points;
    }

    /// A blurred support function is that of a rounder convex shape. It then grows until it holds the first.
    static std::array<float, around> rounded(const std::array<float, around>& reaches) {
        std::array<float, around> blurred = reaches;
        for (int pass = 0; pass < 3; ++pass) {
            const std::array<float, around> last = blurred;
            for (int k = 0; k < around; ++k) {
                blurred[k] = (last[(k + around - 1) % around] + 2 * last[k] + last[(k + 1) % around]) / 4;
            }
        }
        float growth = 0;
        for (int k = 0; k < around; ++k) {
            growth = std::max(growth, reaches[k] - blurred[k]);
        }
        for (float& reach : blurred) {
            reach += growth;
        }
        return blurred;
    }

    float length_;
    std::vector<Vec3> foot_;
    Vec2 ankle_;
    Vec2 ahead_;
};

class Cobbler {
public:
    void add_shoe(const Last& last, float length) {
        constexpr int upper_rings = 9;
        const float welt = sole_height * length;
        const Ring tread = last.ring_at(sole_bottom, 0.005F);
        Vec3 middle = Vec3::Zero();
        for (const Vec3& corner : tread) {
            middle += corner / around;
        }
        const auto centre = static_cast<Index>(positions_.size());
        positions_.push_back(middle);
        Ring inner;
        std::ranges::transform(tread, inner.begin(), [&](const Vec3& corner) { return Vec3((corner + middle) / 2); });
        positions_.insert(positions_.end(), inner.begin(), inner.end());
        for (Index k = 0; k < around; ++k) {
            add_triangle({centre, centre + 1 + (k + 1) % around, centre + 1 + k}, sole);
        }
        add_band(tread, sole);
        Ring edge = tread;
        for (Vec3& corner : edge) {
            corner.y() = welt;
        }
        add_band(edge, sole);
        for (int i = 0; i <= upper_rings; ++i) {
            const float height = std::lerp(welt + 0.002F, shoe_height * length, static_cast<float>(i) / upper_rings);
            add_band(last.ring_at(height, 0.003F), i == 0 ? sole : upper);
        }
    }

    [[nodiscard]] Drape finished() {
        garment_.vertex_count = static_cast<Index>(positions_.size());
        garment_.rigid = true;
        garment_.fabrics.assign(2, stock_fabric("leather"));
        garment_.fabrics[upper].colour = {0.3F, 0.18F, 0.11F};
        garment_.fabrics[sole].colour = {0.13F, 0.11F, 0.1F};
        Drape drape{.garment = std::make_shared<const SewnGarment>(std::move(garment_))};
        drape.positions.assign(positions_);
        return drape;
    }

private:
    /// From the ring that was added last.
    void add_band(const Ring& ring, Index fabric) {
        const auto top = static_cast<Index>(positions_.size());
        const Index bottom = top - around;
        positions_.insert(positions_.end(), ring.begin(), ring.end());
        for (Index k = 0; k < around; ++k) {
            const Index next = (k + 1) % around;
            // The diagonals of the two sides mirror each other, and lean with the foot.
            if (k < around / 2) {
                add_triangle({bottom + k, bottom + next, top + k}, fabric);
                add_triangle({bottom + next, top + next, top + k}, fabric);
            } else {
                add_triangle({bottom + k, bottom + next, top + next}, fabric);
                add_triangle({bottom + k, top + next, top + k}, fabric);
            }
        }
    }

    /// A shoe has no pattern, so each triangle lies flat on its own.
    void add_triangle(const Triangle& corners, Index fabric) {
        const Vec3 first = positions_[corners[1]] - positions_[corners[0]];
        const Vec3 second = positions_[corners[2]] - positions_[corners[0]];
        const std::array flat{Vec2(0, 0), Vec2(first.norm(), 0),
                              Vec2(second.dot(first.normalized()), second.cross(first.normalized()).norm())};
        garment_.triangles.push_back({.corners = corners, .flat = flat, .fabric = fabric});
        garment_.on_piece.insert(garment_.on_piece.end(), flat.begin(), flat.end());
    }

    SewnGarment garment_;
    std::vector<Vec3> positions_;
};

}  // namespace

Drape shoes_for(const SolvedBody& body) {
    const std::vector<Vec3> skin = body.figure.surfaces.front().mesh.positions.to_vector();
    Cobbler cobbler;
    for (const auto& [name, side] : {std::pair{"l_foot_length", 1.0F}, std::pair{"r_foot_length", -1.0F}}) {
        const auto reading = body.readings.find(name);
        if (reading == body.readings.end()) {
            throw Error("the body has no feet on the floor to put shoes on");
        }
        const auto length = static_cast<float>(reading->second.value);
        cobbler.add_shoe(Last(skin, side, length), length);
    }
    return cobbler.finished();
}

}  // namespace toile
