#include <cmath>

#include "paint.h"
#include "part.h"

namespace toile::bake {
namespace {

// Lengths are in radii of the ball, which is the size of the socket: about 15 mm.
constexpr float limbus = 0.385F;  ///< the radius of the iris
constexpr float cornea_apex = 1.035F;
constexpr float pupil = 0.33F;  ///< a share of the iris's radius
constexpr Index around = 28;

const float limbus_angle = std::asin(limbus);
const float limbus_depth = std::cos(limbus_angle);

/// One ring of a surface of revolution about the line of sight.
struct Ring {
    float radius;
    float depth;      ///< forwards from the ball's centre
    float uv_radius;  ///< 1 at the texture's edge
};

/// Turns `rings`, listed from the back, about each eye's line of sight. A last ring of no radius closes the surface.
void turn_on_lathe(Part& part, const Cages& cages, const std::vector<Ring>& rings) {
    for (const EyeCages& eye : cages.eyes) {
        // Eyes at rest look a little outwards; parallel ones look crossed.
        const Quat gaze = turn(radians(1.5F) * eye.outwards(), Vec3::UnitY());
        const auto add = [&](const Ring& ring, Index step) {
            const Vec2 spoke(std::cos(2 * pi * step / around), std::sin(2 * pi * step / around));
            const Vec3 local(ring.radius * spoke.x(), ring.radius * spoke.y(), ring.depth);
            const Vec2 uv = Vec2::Constant(0.5F) + 0.5F * ring.uv_radius * Vec2(eye.outwards() * spoke.x(), spoke.y());
            return part.add_vertex(eye.ball.reach(eye.ball.centre(), eye.centre() + eye.radius() * (gaze * local)),
                                   eye.side + "eyeball_joint", uv);
        };
        const bool closed = rings.back().radius == 0;
        const auto first = static_cast<Index>(part.uvs.size());
        const auto count = static_cast<Index>(rings.size()) - (closed ? 1 : 0);
        for (Index vertex = 0; vertex < count * around; ++vertex) {
            add(rings[vertex / around], vertex % around);
        }
        part.add_sheet(first, count, around, true);
        if (closed) {
            part.add_cap(first + (count - 1) * around, around, add(rings.back(), 0));
        }
    }
}

/// The texture shows the ball as far as this angle from the line of sight; a turned eye bares little more.
constexpr float sclera_reach = radians(125);

/// Fine vessels that wander in from the corners of the eye, and fade before the iris.
float vessels(float angle, float heading) {
    float cover = 0;
    for (int vessel = 0; vessel < 46; ++vessel) {
        const float end = radians(22 + 20 * chance(vessel, 1));
        const float start = (vessel % 2) * pi + 2.2F * (chance(vessel, 2) - 0.5F);
        const float course =
            start + 0.13F * noise({5 * angle, 3.0F * vessel, 0}) + 0.04F * noise({19 * angle, 3.0F * vessel, 5});
        const float away = std::remainder(heading - course, 2 * pi) * std::sin(angle) / 0.011F;
        cover += std::exp(-away * away) * smoothstep(end, end + 0.45F, angle) * (0.15F + 0.5F * chance(vessel, 3));
    }
    return std::min(cover, 1.0F);
}

Vec3 sclera_colour(const Vec2& uv) {
    const Vec2 at = 2 * uv - Vec2::Ones();
    const float angle = at.norm() * sclera_reach;
    const float heading = std::atan2(at.y(), at.x());
    Vec3 colour = mix({0.76F, 0.72F, 0.67F}, {0.52F, 0.34F, 0.30F}, smoothstep(radians(28), radians(66), angle));
    colour = mix(colour, {0.55F, 0.12F, 0.10F}, 0.6F * vessels(angle, heading));
    // The upper lid and its lashes shade the ball, which few renderers would find out for themselves.
    colour *= 1 - 0.55F * smoothstep(-0.05F, 0.32F, std::sin(angle) * std::sin(heading));
    return mix({0.05F, 0.055F, 0.065F}, colour, smoothstep(limbus_angle - 0.012F, limbus_angle + 0.05F, angle));
}

/// Nearly neutral, for the eye's colour to multiply.
Vec3 iris_colour(const Vec2& uv) {
    const Vec2 at = 2 * uv - Vec2::Ones();
    const float radius = at.norm();
    const auto fibres = [&](float across, float along) {
        const Vec2 spoke = across * at / radius;
        return noise({spoke.x(), spoke.y(), along * radius + across});
    };
    const float collarette = 0.56F + 0.05F * fibres(4, 0);
    float light = 0.72F + 0.2F * fibres(22, 2) + 0.17F * fibres(9, 3);
    light -= 0.3F * smoothstep(0.35F, 0.8F, fibres(6, 7)) * smoothstep(0.2F, 0.05F, std::abs(radius - 0.68F));
    light += 0.22F * smoothstep(0.08F, 0, std::abs(radius - collarette));
    // The cornea gathers light from above onto the lower part.
    light *= 0.95F - 0.4F * at.y();
    const Vec3 warmth = mix(Vec3::Ones(), {1.0F, 0.8F, 0.52F}, smoothstep(collarette + 0.08F, pupil + 0.08F, radius));
    const float limbal_ring = 1 - 0.88F * smoothstep(0.76F, 0.97F, radius);
    return warmth * light * limbal_ring * smoothstep(pupil - 0.015F, pupil + 0.06F, radius);
}

}  // namespace

Part model_scleras(const Cages& cages) {
    Part part{.name = "eyes",
              .material = {.name = "sclera",
                           .colour = Vec3::Constant(0.9F),
                           .roughness = 0.15F,
                           .texture = paint("sclera", 384, sclera_colour),
                           .finish = Finish::eye}};
    std::vector<Ring> rings;
    for (const float angle : {sclera_reach, radians(103), radians(86), radians(73), radians(61), radians(50),
                              radians(40), radians(31), limbus_angle}) {
        rings.push_back({std::sin(angle), std::cos(angle), angle / sclera_reach});
    }
    turn_on_lathe(part, cages, rings);
    return part;
}

Part model_irises(const Cages& cages) {
    Part part{.name = "irises",
              .material = {.name = "iris",
                           .colour = Vec3::Ones(),
                           .roughness = 1,
                           .texture = paint("iris", 192, iris_colour),
                           .finish = Finish::eye},
              .tint = Tint::eye};
    // The cornea's refraction lifts the iris towards the viewer, so that it shows from the side; here its shape does.
    turn_on_lathe(
        part, cages,
        {{limbus, limbus_depth, 0.99F}, {0.55F * limbus, limbus_depth + 0.045F, 0.55F}, {0, limbus_depth + 0.06F, 0}});
    return part;
}

Part model_corneas(const Cages& cages) {
    Part part{
        .name = "corneas",
        .material = {
            .name = "cornea", .colour = Vec3::Zero(), .opacity = 0.12F, .roughness = 0.06F, .finish = Finish::eye}};
    const float rise = cornea_apex - limbus_depth;
    const float curve = (limbus * limbus + rise * rise) / (2 * rise);
    std::vector<Ring> rings;
    for (const float share : {1.0F, 0.8F, 0.55F, 0.28F, 0.0F}) {
        const float radius = share * limbus;
        rings.push_back({radius, cornea_apex - curve + std::sqrt(curve * curve - radius * radius), 0});
    }
    turn_on_lathe(part, cages, rings);
    return part;
}

}  // namespace toile::bake
