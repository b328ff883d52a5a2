#include <cmath>

#include "paint.h"
#include "part.h"
#include "toile/core/error.h"
#include "toile/mesh/ray_cast.h"

namespace toile::bake {
namespace {

/// Hairs are finer than a pixel. Drawn wider and half clear, they look soft instead of speckled.
Part hair_part(const std::string& name, float shade) {
    return {.name = name,
            .material = {.name = name,
                         .colour = Vec3::Constant(shade),
                         .opacity = 0.5F,
                         .roughness = 0.75F,
                         .finish = Finish::hair,
                         .two_sided = true},
            .tint = Tint::hair};
}

struct Fringe {
    int count;
    float root_row;  ///< where on the cage the lid's front edge is
    float length;    ///< of the longest lashes
    float width;
    float curl;  ///< how far the tips turn away from the eye, as a share of the length
};

/// A fringe of ribbons, which taper from the edge of a lid. Each point follows the cage, so they blink with it.
void add_lashes(Part& part, const EyeCages& eye, const Cage& cage, const Fringe& fringe) {
    const Strip strip(cage, -Vec3::UnitZ());
    const auto last_row = static_cast<float>(strip.row_count() - 1);
    for (int lash = 0; lash < fringe.count; ++lash) {
        const float outer = 0.1F + 0.87F * (lash + chance(lash, 1)) / fringe.count;
        const float along = eye.outwards() > 0 ? outer : 1 - outer;
        const float root_row = fringe.root_row + 0.3F * (chance(lash, 2) - 0.5F);
        const Vec3 root = cage.position(strip.at(root_row, along));
        const Vec3 across = (cage.position(strip.at(root_row, along + 0.02F)) - root).normalized();
        const Vec3 cage_heading = (cage.position(strip.at(last_row, along)) - root).normalized();
        // Lashes gather in tufts of a few, and are longest two thirds of the way out.
        const float lean = 0.3F * (chance(lash / 3, 3) - 0.5F) + 0.16F * (chance(lash, 4) - 0.5F);
        const Vec3 heading = (cage_heading + lean * across - fringe.curl * Vec3::UnitY()).normalized();
        const float length = fringe.length * (0.4F + 0.6F * smoothstep(0.05F, 0.6F, outer)) *
                             (1 - 0.25F * smoothstep(0.8F, 1, outer)) * (0.72F + 0.28F * chance(lash, 5));
        // Turned about their own length, some show from every side.
        const Vec3 side = turn(2.0F * (chance(lash, 6) - 0.5F), heading) * across;

        const auto add = [&](float share, float half_width) {
            const Vec3 point =
                root + length * share * (heading + fringe.curl * share * Vec3::UnitY()) + half_width * side;
            const Blend base = strip.at(std::lerp(root_row, last_row, share), along);
            return part.add_vertex(eye.ball.reach(base, point), base);
        };
        const auto first = static_cast<Index>(part.uvs.size());
        for (const float share : {0.0F, 0.38F, 0.72F}) {
            const float half_width = 0.5F * fringe.width * (1 - share * share);
            add(share, -half_width);
            add(share, half_width);
        }
        part.add_sheet(first, 3, 2, false);
        part.add_face({first + 4, first + 5, add(1, 0)});
    }
}

// A brow is laid out as it is seen from the front: in millimetres outwards and upwards from the centre of the eye.
constexpr float brow_head = -18.5F;
constexpr float brow_tail = 26;

/// `along` runs from 0 at the head of the brow to 1 at its tail, and `across` from -1 at its lower edge to 1.
Vec2 brow_point(float along, float across) {
    const float middle = 15.5F + 3.4F * smoothstep(-0.35F, 0.8F, along) - 8.0F * smoothstep(0.55F, 1.35F, along);
    const float half_width =
        (2.6F - 0.5F * along - 1.5F * smoothstep(0.55F, 1.05F, along)) * smoothstep(-0.4F, 0.18F, along);
    return {std::lerp(brow_head, brow_tail, along), middle + across * half_width};
}

/// Hairs stand up at the head of the brow; farther out, those of its two edges lean together.
Vec2 brow_heading(float along, float across, float stray) {
    const Vec2 course = brow_point(along + 0.05F, 0) - brow_point(along, 0);
    const float lying = std::atan2(course.y(), course.x()) + radians(6 - 20 * across);
    const float angle = std::lerp(radians(68), lying, smoothstep(-0.04F, 0.26F, along)) + stray;
    return {std::cos(angle), std::sin(angle)};
}

Topology faces_around(const Cage& skin, const Vec3& centre, float radius) {
    Topology near;
    for (Index f = 0; f < skin.faces().face_count(); ++f) {
        if ((skin.positions()[skin.faces().face(f)[0]] - centre).norm() < radius) {
            near.add_face(skin.faces().face(f));
        }
    }
    return near;
}

void add_brow(Part& part, const EyeCages& eye, const Cage& skin) {
    constexpr int hair_count = 460;
    const Cage forehead(faces_around(skin, eye.centre(), 60 * mm), skin.positions());
    const auto add = [&](const Vec2& place, float lift) {
        const Vec3 start = eye.centre() + mm * Vec3(eye.outwards() * place.x(), place.y(), 60);
        const auto hit = cast_ray(forehead.faces(), skin.positions(), {start, -Vec3::UnitZ()});
        TOILE_ASSERT(hit);
        const Blend base = forehead.at(hit->point);
        const Vec3 point = forehead.position(base);
        // The brow wraps around the head, much as around a point behind the eye.
        const Vec3 out = (point - eye.centre() + mm * Vec3(10 * eye.outwards(), -15, 20)).normalized();
        return part.add_vertex(eye.ball.reach(base, point + lift * mm * out), base);
    };
    for (int hair = 0; hair < hair_count; ++hair) {
        // Thinner at both ends, and spread evenly across by the golden ratio.
        const float share = (hair + 0.5F) / hair_count;
        const float along = 0.95F * (share + 0.085F * std::sin(2 * pi * share) - 0.04F * std::sin(pi * share));
        const float across =
            2 * std::fmod(0.618034F * hair + 0.12F * chance(hair, 1), 1.0F) - 1 + 0.5F * (chance(hair, 6) - 0.5F);
        const Vec2 heading = brow_heading(along, across, radians(20) * (chance(hair, 2) - 0.5F));
        const float length = (3.6F + 2.2F * chance(hair, 3)) *
                             (1 - 0.3F * smoothstep(0.7F, 1, along) - 0.3F * smoothstep(0.2F, 0, along));
        const Vec2 root = brow_point(along, across) - 0.35F * length * heading;
        const Vec2 side = (0.08F + 0.06F * chance(hair, 4)) * smoothstep(-0.16F, 0.24F, along) * eye.outwards() *
                          Vec2(heading.y(), -heading.x());
        const Vec2 belly = root + 0.35F * length * heading;
        const Vec2 tip = root + length * (heading - Vec2(0, 0.1F));
        const float lift = 0.5F + 0.35F * chance(hair, 5);
        part.add_face({add(root, 0.25F), add(belly + side, lift), add(tip, lift + 0.15F), add(belly - side, lift)});
    }
}

}  // namespace

Part model_lashes(const Cages& cages) {
    Part part = hair_part("lashes", 0.35F);
    for (const EyeCages& eye : cages.eyes) {
        add_lashes(part, eye, eye.upper_lashes, {110, 0.8F, 6.6F * mm, 0.25F * mm, 0.5F});
        add_lashes(part, eye, eye.lower_lashes, {36, 1.0F, 3.4F * mm, 0.13F * mm, -0.25F});
    }
    return part;
}

Part model_brows(const Cages& cages) {
    Part part = hair_part("brows", 1);
    for (const EyeCages& eye : cages.eyes) {
        add_brow(part, eye, cages.skin);
    }
    return part;
}

float brow_cover(const EyeCages& eye, const Vec3& point) {
    const Vec3 place = (point - eye.centre()) / mm;
    const float along = (eye.outwards() * place.x() - brow_head) / (brow_tail - brow_head);
    if (place.z() < -15 || along < -0.1F || along > 1.05F) {
        return 0;
    }
    const float middle = brow_point(along, 0).y();
    const float across = (place.y() - middle) / (brow_point(along, 1).y() - middle + 0.5F);
    return smoothstep(1.3F, 0.3F, std::abs(across)) * smoothstep(-0.05F, 0.2F, along) * smoothstep(1.05F, 0.75F, along);
}

}  // namespace toile::bake
