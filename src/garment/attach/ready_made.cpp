#include <fmt/format.h>

#include <array>
#include <cmath>

#include "attach/mesh_field.h"
#include "toile/garment/attach.h"
#include "toile/mesh/point_tree.h"

namespace toile {
namespace {

/// Where a garment is put: its middle, a turn about the upright, and the logarithm of a scale.
struct Placing {
    Vec3 middle = Vec3::Zero();
    float yaw = 0;
    float growth = 0;

    [[nodiscard]] Affine matrix(const Vec3& from) const {
        return Eigen::Translation3f(middle) * turn(yaw, Vec3::UnitY()) * Eigen::Scaling(std::exp(growth)) *
               Eigen::Translation3f(-from);
    }
};

/// Judges placings by a few hundred of the garment's vertices.
class PlacingJudge {
public:
    PlacingJudge(const Mesh& skin, std::span<const Vec3> garment)
        : skin_(skin.positions.to_vector()),
          normals_(vertex_normals(*skin.topology, skin_)),
          tree_(skin_),
          box_(bounds(garment)) {
        for (std::size_t v = 0; v < garment.size(); v += 1 + garment.size() / 300) {
            samples_.push_back(garment[v]);
        }
    }

    /// From the nearest skin to the point, and below 0 inside.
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
            close += is_top(sample) && std::abs(apart) < 0.04F ? 1 : 0;
        }
        return 10 * inside < std::ssize(samples_) && 3 * close > 2 * top;
    }

    [[nodiscard]] float cost(const Placing& placing) const {
        const Affine matrix = placing.matrix(box_.center());
        float sum = 0;
        for (const Vec3& sample : samples_) {
            const Vec3 point = matrix * sample;
            const float apart = gap(point).first - 0.004F;
            sum +=
                apart < 0 ? 3 * std::log1p(-apart / 0.01F) : (is_top(sample) ? 1 : 0.2F) * std::log1p(apart / 0.015F);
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

/// Tries each height and each quarter turn, and then improves the best few in ever smaller steps.
Placing best_placing(const PlacingJudge& judge) {
    const Box body = bounds(judge.skin());
    const float unit = std::log(unit_scale(judge.box(), body.sizes().y()));
    const auto cost = [&](const Placing& placing) {
        return judge.cost(placing) + 4 * (placing.growth - unit) * (placing.growth - unit);
    };
    std::vector<std::pair<float, Placing>> tried;
    for (int step = 0; step < 16; ++step) {
        const float top = body.min().y() + body.sizes().y() * (0.5F + 0.033F * static_cast<float>(step));
        for (const float yaw : {0.0F, pi, pi / 2, -pi / 2}) {
            const Vec3 middle(body.center().x(), top - std::exp(unit) * judge.box().sizes().y() / 2, 0.02F);
            tried.emplace_back(cost({middle, yaw, unit}), Placing{middle, yaw, unit});
        }
    }
    std::ranges::stable_sort(tried, {}, &std::pair<float, Placing>::first);
    tried.resize(5);
    for (auto& [least, placing] : tried) {
        for (const float step : {0.03F, 0.03F, 0.015F, 0.015F, 0.008F, 0.004F}) {
            for (int way = 0; way < 8; ++way) {
                Placing next = placing;
                (way < 6 ? next.middle[way / 2] : next.growth) += way % 2 == 0 ? step : -step;
                if (const float now = cost(next); now < least) {
                    least = now;
                    placing = next;
                }
            }
        }
        // Most garments are nearly the same from behind, and most files have them facing forwards.
        least *= placing.yaw == 0 ? 0.92F : 1;
    }
    return std::ranges::min(tried, {}, &std::pair<float, Placing>::first).second;
}

bool is_inside_out(const Cloth& cloth, const PlacingJudge& judge) {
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
    ClothSheet sheet = make_sheet(mesh, fabric, options, body_from_mesh);
    const PlacingJudge judge(body.surfaces.at(0).mesh, sheet.cloth.positions);
    if (!judge.is_worn()) {
        const Placing placing = best_placing(judge);
        sheet = make_sheet(mesh, fabric, options, placing.matrix(judge.box().center()) * body_from_mesh);
        sheet.notes.push_back(
            fmt::format("it did not lie on the body, so it was moved there, turned by {:.0f}° and "
                        "scaled to {:.3g}%",
                        degrees(placing.yaw), 100 * std::exp(placing.growth)));
    }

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
            std::move(sheet.notes)};
}

}  // namespace toile
