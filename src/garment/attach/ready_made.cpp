#include <fmt/format.h>

#include <array>
#include <cmath>

#include "attach/cloth_alone.h"
#include "attach/mesh_field.h"
#include "toile/garment/attach.h"
#include "toile/mesh/point_tree.h"

namespace toile {
namespace {

/// How a garment is put on a body.
struct Alignment {
    Vec3 top = Vec3::Zero();  ///< where the middle of its top goes
    float yaw = 0;
    float growth = 0;              ///< the logarithm of its scale,
    Vec2 widening = Vec2::Zero();  ///< and of what its width and depth gain besides
    float droop = 0;               ///< the angle by which its sleeves are lowered

    /// All but the yaw, by number.
    [[nodiscard]] float& operator[](int index) {
        return index < 3 ? top[index] : index < 5 ? widening[index - 3] : index == 5 ? growth : droop;
    }
};

/// Judges alignments by a few hundred of the garment's vertices.
class AlignmentJudge {
public:
    AlignmentJudge(const Figure& body, std::span<const Vec3> garment, const Topology& topology)
        : skin_(body.surfaces.at(0).mesh.positions.to_vector()),
          normals_(vertex_normals(*body.surfaces[0].mesh.topology, skin_)),
          tree_(skin_),
          box_(bounds(garment)) {
        const std::vector<Vec3> normals = vertex_normals(topology, garment);
        float outwards = 0;
        for (std::size_t v = 0; v < garment.size(); ++v) {
            outwards += normals[v].dot(garment[v] - box_.center());
        }
        for (std::size_t v = 0; v < garment.size(); v += 1 + garment.size() / 500) {
            samples_.push_back(garment[v]);
            facings_.emplace_back(std::copysign(0.01F * box_.sizes().y(), outwards) * normals[v]);
        }
        Box ring(std::ranges::max(garment, {}, [](const Vec3& point) { return point.y(); }));
        for (const Vec3& sample : samples_) {
            if (is_top(sample)) {
                ring.extend(sample);
            }
        }
        top_ = Vec3(ring.center().x(), box_.max().y(), ring.center().z());
        if (const auto joint = body.skeleton->find_joint("l_shoulder")) {
            shoulder_ = joint_frames(*body.skeleton, body.bind_pose)[*joint].translation();
        }
    }

    [[nodiscard]] Vec3 placed(const Vec3& point, const Alignment& by) const {
        const Vec3 scale = (Vec3(by.widening.x(), 0, by.widening.y()).array() + by.growth).exp();
        Vec3 at = by.top + scale.cwiseProduct(turn(by.yaw, Vec3::UnitY()) * (point - top_));
        if (shoulder_ && by.droop != 0) {
            // A sleeve lies beyond the shoulder, and above a line that slants out from the armpit.
            const float side = std::copysign(1.0F, at.x());
            const Vec3 pivot = shoulder_->cwiseProduct(Vec3(side, 1, 1));
            const float beyond = side * (at.x() - pivot.x());
            const float above = at.y() - pivot.y() + 0.14F + 1.2F * std::max(beyond, 0.0F);
            const float share = smoothstep(-0.04F, 0.06F, beyond) * smoothstep(-0.03F, 0.03F, above);
            at = pivot + turn(-side * share * by.droop, Vec3::UnitZ()) * (at - pivot);
        }
        return at;
    }

    /// From the nearest skin to the point, and below 0 inside; and the way that this skin faces.
    [[nodiscard]] std::pair<float, Vec3> gap(const Vec3& point) const {
        const Index v = tree_.nearest(point);
        const float height = (point - skin_[v]).dot(normals_[v]);
        const float apart = (point - skin_[v]).norm();
        return {apart < 0.03F ? height : std::copysign(apart, height), normals_[v]};
    }

    /// Little of it is inside, and the top of it, by which it hangs, is close to the skin.
    [[nodiscard]] bool is_worn() const {
        int inside = 0;
        int top = 0;
        int close = 0;
        for (const Vec3& sample : samples_) {
            const float apart = gap(sample).first;
            inside += apart < -0.01F ? 1 : 0;
            top += is_top(sample) ? 1 : 0;
            close += is_top(sample) && std::abs(apart) < 0.05F ? 1 : 0;
        }
        return 10 * inside < std::ssize(samples_) && 2 * close > top;
    }

    /// Low where nothing is inside, and the top lies close to the skin and faces as that does.
    [[nodiscard]] float cost(const Alignment& by) const {
        float sum = 0;
        for (std::size_t s = 0; s < samples_.size(); ++s) {
            const Vec3& sample = samples_[s];
            const Vec3 point = placed(sample, by);
            const auto [apart, normal] = gap(point);
            const float room = apart - 0.004F;
            sum += (is_top(sample) ? 1 : 0.15F) * (room < 0 ? std::log1p(-room / 0.01F) : std::log1p(room / 0.015F));
            sum += is_top(sample) ? 2 * (1 - normal.dot((placed(sample + facings_[s], by) - point).normalized())) : 0;
            sum += point.y() < 0 ? 1 : 0;
        }
        return sum / static_cast<float>(samples_.size());
    }

    [[nodiscard]] const Box& box() const { return box_; }
    [[nodiscard]] std::span<const Vec3> skin() const { return skin_; }

private:
    [[nodiscard]] bool is_top(const Vec3& point) const {
        return point.y() >= box_.max().y() - 0.25F * box_.sizes().y();
    }

    std::vector<Vec3> skin_;
    std::vector<Vec3> normals_;
    PointTree tree_;
    Box box_;
    std::vector<Vec3> samples_;
    std::vector<Vec3> facings_;  ///< a short step from each towards its right side
    Vec3 top_;
    std::optional<Vec3> shoulder_;
};

/// The scale, among those between usual units, that brings a garment to a size that can be worn.
float unit_scale(const Box& garment, float stature) {
    const float size = garment.sizes().maxCoeff() / stature;
    for (const float scale : {1.0F, 0.01F, 0.001F, 0.1F, 0.0254F, 100.0F, 1000.0F}) {
        if (scale * size > 0.15F && scale * size < 1.4F) {
            return scale;
        }
    }
    return 1;
}

/// Tries each height and each quarter turn, and then improves the best few in ever smaller steps. A `wearer` gives the
/// height and the scale.
Alignment best_alignment(const AlignmentJudge& judge, const std::optional<Box>& wearer) {
    const Box body = bounds(judge.skin());
    const float stature = body.sizes().y();
    const float unit = std::log(wearer ? stature / wearer->sizes().y() : unit_scale(judge.box(), stature));
    const float worn_share = wearer ? (judge.box().max().y() - wearer->min().y()) / wearer->sizes().y() : 0;
    const auto cost = [&](const Alignment& by) {
        const float slip = wearer ? by.top.y() - worn_share * stature : 0;
        return judge.cost(by) + 60 * slip * slip + 6 * (by.growth - unit) * (by.growth - unit) +
               3 * by.widening.squaredNorm() + 0.01F * std::abs(by.droop);
    };
    std::vector<std::pair<float, Alignment>> tried;
    for (int step = 0; step < (wearer ? 1 : 20); ++step) {
        const float share = wearer ? worn_share : 0.54F + 0.025F * static_cast<float>(step);
        Box slice(Vec3(0, share * stature, 0));
        for (const Vec3& point : judge.skin()) {
            if (std::abs(point.y() - share * stature + 0.1F) < 0.1F && std::abs(point.x()) < 0.15F) {
                slice.extend(point);
            }
        }
        for (const float yaw : {0.0F, pi, pi / 2, -pi / 2}) {
            for (const float droop : {0.0F, 0.8F}) {
                const Alignment by{Vec3(0, share * stature, slice.center().z()), yaw, unit, Vec2::Zero(), droop};
                tried.emplace_back(cost(by), by);
            }
        }
    }
    std::ranges::stable_sort(tried, {}, &std::pair<float, Alignment>::first);
    tried.resize(6);
    for (auto& [least, best] : tried) {
        for (const float step : {0.02F, 0.01F, 0.005F}) {
            for (int attempt = 0; attempt < 4 * 14; ++attempt) {
                const int index = attempt / 2 % 7;
                Alignment next = best;
                next[index] += (attempt % 2 == 0 ? step : -step) * (index < 3 ? 1.0F : index < 6 ? 2.5F : 8.0F);
                if (const float now = cost(next); now < least) {
                    least = now;
                    best = next;
                }
            }
        }
        // Most garments are nearly the same from behind, and most files have them facing forwards.
        least *= best.yaw == 0 ? 0.85F : 1;
    }
    return std::ranges::min(tried, {}, &std::pair<float, Alignment>::first).second;
}

/// Swells the space about the deepest vertex, again and again, until none is inside. All the cloth there moves with it,
/// so pleats keep their order.
void swell_out(std::span<Vec3> positions, const AlignmentJudge& judge) {
    std::vector<std::pair<float, Vec3>> gaps(positions.size());
    std::ranges::transform(positions, gaps.begin(), [&](const Vec3& point) { return judge.gap(point); });
    for (int round = 0; round < 500; ++round) {
        const auto deepest = std::ranges::min_element(gaps, {}, &std::pair<float, Vec3>::first);
        const auto [gap, normal] = *deepest;
        if (gap > 0.0015F) {
            break;
        }
        const Vec3 centre = positions[deepest - gaps.begin()];
        const float lift = std::min(0.004F - gap, 0.015F);
        for (std::size_t v = 0; v < positions.size(); ++v) {
            if (const float apart = (positions[v] - centre).norm(); apart < 0.03F + 4 * lift) {
                positions[v] += lift * smoothstep(0.03F + 4 * lift, 0, apart) * normal;
                gaps[v] = judge.gap(positions[v]);
            }
        }
    }
}

std::string note_on(const Alignment& by) {
    const auto percent = [&](float widening) { return 100 * std::exp(by.growth + widening); };
    return fmt::format(
        "it did not lie on the body, so it was moved there, turned by {:.0f}°, scaled to {:.3g}% in "
        "length, {:.3g}% in width and {:.3g}% in depth, and let out where it was inside",
        degrees(by.yaw), percent(0), percent(by.widening.x()), percent(by.widening.y()));
}

bool is_inside_out(const Cloth& cloth, const AlignmentJudge& judge) {
    const std::vector<Vec3> normals = normals_about(cloth.positions, triangles_of(cloth));
    float outwards = 0;
    for (Index v = 0; v < normals.size(); v += 1 + normals.size() / 1000) {
        outwards += normals[v].dot(judge.gap(cloth.positions[v]).second);
    }
    return outwards < 0;
}

}  // namespace

ReadyMade ready_made(const Mesh& mesh, const Fabric& fabric, const Figure& body, const Affine& body_from_mesh,
                     const SheetOptions& options) {
    const ClothSheet given = make_sheet(mesh, fabric, {}, body_from_mesh);
    ClothAlone alone = cloth_alone(given);
    std::vector<std::string> notes = given.notes;
    notes.insert(notes.end(), alone.notes.begin(), alone.notes.end());

    std::vector<Vec3> positions = alone.mesh.positions.to_vector();
    const AlignmentJudge judge(body, positions, *alone.mesh.topology);
    if (!judge.is_worn()) {
        const Alignment by = best_alignment(judge, alone.wearer);
        std::ranges::transform(positions, positions.begin(),
                               [&](const Vec3& point) { return judge.placed(point, by); });
        swell_out(positions, judge);
        alone.mesh.positions.assign(positions);
        notes.push_back(note_on(by));
    }

    SheetOptions upright = options;
    upright.grain = body_from_mesh.linear() * options.grain;
    ClothSheet sheet = make_sheet(alone.mesh, fabric, upright);
    Cloth& cloth = sheet.cloth;
    const bool inside_out = is_inside_out(cloth, judge);
    SewnGarment garment{.vertex_count = static_cast<Index>(cloth.positions.size()), .fabrics = cloth.fabrics};
    for (std::size_t t = 0; t < cloth.triangles.size(); ++t) {
        ClothTriangle& triangle = garment.triangles.emplace_back(cloth.triangles[t]);
        if (inside_out) {
            std::swap(triangle.corners[1], triangle.corners[2]);
            std::swap(triangle.flat[1], triangle.flat[2]);
            for (Vec2& corner : triangle.flat) {
                corner.x() = -corner.x();
            }
            if (!sheet.corner_uvs.empty()) {
                std::swap(sheet.corner_uvs[3 * t + 1], sheet.corner_uvs[3 * t + 2]);
            }
        }
        garment.on_piece.insert(garment.on_piece.end(), triangle.flat.begin(), triangle.flat.end());
    }
    return {{std::make_shared<const SewnGarment>(std::move(garment)), ChunkedArray<Vec3>(cloth.positions)},
            std::move(sheet.corner_uvs),
            std::move(notes)};
}

}  // namespace toile
