#include "sew/placing.h"

#include <map>
#include <ranges>

#include "toile/core/disjoint_sets.h"

namespace toile::sewing {
namespace {

constexpr float arm_droop = radians(28);
constexpr float leg_spread = radians(10);
/// How far a sleeve starts beyond its place, to be clear of the pieces on the trunk.
constexpr float sleeve_lead = 0.09F;

float sign_of(int side) {
    return side == 0 ? 1.0F : -1.0F;
}

Vec3 limb_way(int side, float from_upright) {
    return {sign_of(side) * std::sin(from_upright), -std::cos(from_upright), 0};
}

const PiecePlace& place_of(const CutPieces& cut, Index vertex) {
    static const PiecePlace anywhere;
    const auto& place = cut.garment.pattern.pieces[cut.piece_of[vertex]].place;
    return place ? *place : anywhere;
}

bool is_arm(BodyZone zone) {
    return zone == BodyZone::l_arm || zone == BodyZone::r_arm;
}

bool is_leg(BodyZone zone) {
    return zone == BodyZone::l_leg || zone == BodyZone::r_leg;
}

int side_of(BodyZone zone) {
    return zone == BodyZone::l_arm || zone == BodyZone::l_leg ? 0 : 1;
}

/// How far along its zone's axis a level is: from the floor, or from an arm's shoulder joint.
float station_of(const PiecePlace& place, const Dummy& dummy) {
    if (!is_arm(place.zone)) {
        return dummy.height_of(place.level) + place.above;
    }
    const auto at = [&](const char* name) { return dummy.limb_joint(side_of(place.zone), name); };
    const float upper = (at("elbow") - at("shoulder")).norm();
    const float lower = (at("radiocarpal") - at("elbow")).norm();
    return place.above - (place.level == BodyLevel::wrist   ? upper + lower
                          : place.level == BodyLevel::elbow ? upper
                                                            : 0);
}

/// The vertices of one zone, unrolled: across from each piece's anchor, and along the axis.
using Wrapping = std::vector<std::pair<Index, Vec2>>;

/// The radii at which a zone's pieces can lie side by side, along its axis.
class Girths {
public:
    Girths(const Wrapping& wrapping, const CutPieces& cut) {
        std::map<std::pair<long, Index>, Eigen::AlignedBox2f> spans;
        for (const auto& [vertex, point] : wrapping) {
            spans[{std::lround(point.y() / slice), cut.piece_of[vertex]}].extend(point);
        }
        for (const auto& [key, box] : spans) {
            // Pieces that meet end to end in a slice each fill a part of it.
            const float own = 1.15F * box.sizes().x() / (2 * pi);
            float& radius = radii_[key.first];
            radius = std::max(own, radius + own * std::min(1.0F, 0.3F + box.sizes().y() / slice));
        }
    }

    [[nodiscard]] float widest() const { return std::ranges::max(radii_ | std::views::values); }

    /// It narrows as a sleeve does towards its wrist, but not towards its cap.
    [[nodiscard]] float at(float station) const {
        float widest_near = 0;
        for (const auto& [key, radius] : radii_) {
            const float above = static_cast<float>(key) * slice - station;
            widest_near = std::max(widest_near, radius - 0.15F * std::max({above, -above - 0.15F, 0.0F}));
        }
        return widest_near;
    }

private:
    static constexpr float slice = 0.05F;
    std::map<long, float> radii_;
};

void wrap(BodyZone zone, const Wrapping& wrapping, const CutPieces& cut, const Dummy& dummy, Arrangement& result) {
    const bool on_trunk = zone == BodyZone::trunk || zone == BodyZone::legs;
    const float least = on_trunk ? dummy.joint("l_shoulder").x() : zone == BodyZone::head ? 0.11F : 0.07F;
    const Girths girths(wrapping, cut);
    const float radius = std::max(girths.widest(), least);
    const int side = side_of(zone);
    Vec3 up = Vec3::UnitY();
    Vec3 origin(0, 0, dummy.depth_at(dummy.height_of(on_trunk ? BodyLevel::waist : BodyLevel::crown)));
    if (is_arm(zone)) {
        up = -result.stance.arms[side].emplace(limb_way(side, pi / 2 - arm_droop));
        origin = dummy.limb_joint(side, "shoulder") - sleeve_lead * up;
    } else if (is_leg(zone)) {
        up = -result.stance.legs[side].emplace(limb_way(side, leg_spread));
        origin = dummy.limb_joint(side, "hip");
        origin.x() = sign_of(side) * std::max(std::abs(origin.x()), radius);
        origin -= origin.y() * up;
    }
    const Vec3 across = up.cross(Vec3::UnitZ());
    std::map<Index, float> steps;
    for (const auto& [vertex, point] : wrapping) {
        // Each piece has a radius of its own, so that none can cross another.
        const float step =
            steps.try_emplace(cut.piece_of[vertex], 0.002F * static_cast<float>(steps.size())).first->second;
        const float own =
            step +
            (is_arm(zone) || is_leg(zone) ? std::max(girths.at(point.y()), is_arm(zone) ? 0.035F : least) : radius);
        const float angle = place_of(cut, vertex).around + point.x() / own;
        result.positions[vertex] =
            origin + point.y() * up + own * (std::cos(angle) * Vec3::UnitZ() + std::sin(angle) * across);
    }
}

/// Points each limb at the pieces that were put about it by hand.
void aim_limbs(const CutPieces& cut, const Dummy& dummy, Arrangement& result) {
    std::vector<Box> boxes(cut.garment.pattern.pieces.size());
    for (Index v = 0; v < cut.points.size(); ++v) {
        boxes[cut.piece_of[v]].extend(result.positions[v]);
    }
    const float crotch = dummy.height_of(BodyLevel::crotch);
    const float chest = dummy.height_of(BodyLevel::chest);
    for (int side = 0; side < 2; ++side) {
        const Vec3 shoulder = dummy.limb_joint(side, "shoulder");
        const Vec3 hip = dummy.limb_joint(side, "hip");
        Vec3 to_sleeves = Vec3::Zero();
        Vec3 to_legs = Vec3::Zero();
        for (Index v = 0; v < cut.points.size(); ++v) {
            const Box& box = boxes[cut.piece_of[v]];
            const float inmost = side == 0 ? box.min().x() : -box.max().x();
            if (!place_of(cut, v).by_hand) {
                continue;
            }
            if (inmost > 0.5F * std::abs(shoulder.x()) && box.max().y() > chest &&
                std::abs(box.center().x()) > std::abs(shoulder.x())) {
                to_sleeves += result.positions[v] - shoulder;
            } else if (inmost > -0.1F && sign_of(side) * box.center().x() > 0.05F &&
                       result.positions[v].y() < crotch - 0.1F) {
                to_legs += result.positions[v] - hip;
            }
        }
        const auto angle = [&](const Vec3& way) { return std::atan2(sign_of(side) * way.x(), -way.y()); };
        if (!to_sleeves.isZero()) {
            result.stance.arms[side] = limb_way(side, std::clamp(angle(to_sleeves), radians(35), radians(100)));
        }
        if (!to_legs.isZero()) {
            result.stance.legs[side] = limb_way(side, std::clamp(angle(to_legs), radians(5), radians(12)));
        }
    }
}

/// Moves each garment that was placed wholly by hand up or down, to the body's shoulders or waist: it may have been
/// placed about a body of another height.
void level_with_body(const CutPieces& cut, const Dummy& dummy, std::span<Vec3> positions) {
    DisjointSets garments(cut.garment.pattern.pieces.size());
    for (const auto& [from, to] : cut.stitches) {
        garments.join(cut.piece_of[from], cut.piece_of[to]);
    }
    const auto garment_of = [&](Index vertex) { return garments.group_of(cut.piece_of[vertex]); };
    std::map<Index, Box> shoulders;
    std::vector<Box> pieces(cut.garment.pattern.pieces.size());
    for (Index v = 0; v < positions.size(); ++v) {
        pieces[cut.piece_of[v]].extend(positions[v]);
    }
    for (std::size_t s = 1; s < cut.stitches.size(); ++s) {
        const Vec3& front = positions[cut.stitches[s].from];
        const Vec3& back = positions[cut.stitches[s].to];
        const Vec3 along = front - positions[cut.stitches[s - 1].from];
        const bool runs_across = cut.seam_of[s] == cut.seam_of[s - 1] && along.norm() < 0.06F &&
                                 std::abs(along.y()) < 0.6F * std::abs(along.x());
        // It is at the top of a long piece: not on a collar, nor at a crotch.
        const Box& piece = pieces[cut.piece_of[cut.stitches[s].from]];
        const bool at_top =
            piece.sizes().y() > 0.18F && piece.sizes().x() > 0.16F && front.y() > piece.max().y() - 0.05F;
        if (runs_across && at_top && front.z() * back.z() < 0 && std::abs(front.x()) < 0.2F) {
            shoulders[garment_of(cut.stitches[s].from)].extend((front + back) / 2);
        }
    }
    std::map<Index, Box> waists;
    for (const Index v : cut.garment.held) {
        waists[garment_of(v)].extend(positions[v]);
    }
    std::map<Index, float> rises;
    const float waist = dummy.height_of(BodyLevel::waist);
    for (const auto& [garment, box] : waists) {
        // Few waists are as high as this: it is the top of a strapless bodice.
        const bool strapless = box.center().y() > 1.27F;
        rises[garment] = (strapless ? dummy.height_of(BodyLevel::chest) + 0.06F : waist) - box.center().y();
    }
    for (const auto& [garment, box] : shoulders) {
        const float rise = dummy.height_of(BodyLevel::neck) + 0.01F - box.max().y();
        rises.try_emplace(garment, std::abs(rise) < 0.3F ? rise : 0);
    }
    for (Index v = 0; v < positions.size(); ++v) {
        if (!place_of(cut, v).by_hand) {
            rises[garment_of(v)] = 0;
        }
    }
    for (Index v = 0; v < positions.size(); ++v) {
        positions[v].y() += rises[garment_of(v)];
    }
}

/// A held edge goes round level, though it is cut on a curve or wrapped about a leg that leans. It is at the height of
/// its point that is nearest to its piece's anchor, or at its mean height if it was placed by hand.
std::vector<LevelHold> level_holds(const CutPieces& cut, std::span<const Vec3> positions) {
    std::map<Index, std::vector<Index>> of_pieces;
    for (const Index v : cut.garment.held) {
        of_pieces[cut.piece_of[v]].push_back(v);
    }
    std::vector<float> heights;
    for (const auto& [piece, vertices] : of_pieces) {
        const PiecePlace& place = place_of(cut, vertices.front());
        const auto off_anchor = [&](Index v) { return std::abs(cut.points[v].x() - place.anchor.x()); };
        const Index middle = std::ranges::min(vertices, {}, off_anchor);
        for (const Index v : vertices) {
            heights.push_back(positions[place.by_hand ? v : middle].y());
        }
    }
    std::vector<LevelHold> holds(heights.size());
    std::ranges::transform(cut.garment.held, holds.begin(), [&](Index v) {
        // Edges at another height altogether, as a bodice's over trousers, are held apart.
        float sum = 0;
        float count = 0;
        for (const float height : heights) {
            const float weight = std::exp(-std::pow((height - positions[v].y()) / 0.15F, 4.0F)) + 1e-9F;
            sum += weight * height;
            count += weight;
        }
        return LevelHold{v, sum / count};
    });
    return holds;
}

}  // namespace

Arrangement arrange(const CutPieces& cut, const Dummy& dummy) {
    Arrangement result{.positions = std::vector<Vec3>(cut.points.size())};
    std::map<BodyZone, Wrapping> zones;
    float station = 0;
    for (Index v = 0; v < cut.points.size(); ++v) {
        const PiecePlace& place = place_of(cut, v);
        if (place.by_hand) {
            result.positions[v] = place.by_hand->matrix() * Vec3(cut.points[v].x(), cut.points[v].y(), 0);
            continue;
        }
        if (v == 0 || cut.piece_of[v] != cut.piece_of[v - 1]) {
            station = station_of(place, dummy);
        }
        const Vec2 point = Eigen::Rotation2Df(place.turn) * (cut.points[v] - place.anchor);
        zones[place.zone].emplace_back(v, point + Vec2(0, station));
    }
    for (const auto& [zone, wrapping] : zones) {
        wrap(zone, wrapping, cut, dummy, result);
    }
    level_with_body(cut, dummy, result.positions);
    aim_limbs(cut, dummy, result);
    result.holds = level_holds(cut, result.positions);
    return result;
}

}  // namespace toile::sewing
