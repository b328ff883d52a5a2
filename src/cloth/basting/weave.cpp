#include "basting/weave.h"

#include "solver/bending.h"

namespace toile::draping {
namespace {

float yielding(float mobility, float stiffness, float step) {
    return 1 / (mobility + 1 / (stiffness * step * step));
}

}  // namespace

Weave::Weave(const Layout& layout, float step, float stiffening)
    : layout_(layout), step_(step), shares_(layout.band_count() + 1), creases_(crease_hinges(layout)) {
    for (CreaseHinge& crease : creases_) {
        crease.stiffness *= stiffening;
    }
    // Neighbours in a row would each wait for the one before.
    const auto count = static_cast<Index>(layout.cloth.triangles.size());
    constexpr Index stride = 7;
    for (Index first = 0; first < stride; ++first) {
        for (Index t = first; t < count; t += stride) {
            add_patch(layout.cloth.triangles[t]);
        }
    }
    for (Index first = 0; first < 3 * stride; ++first) {
        for (Index t = first % stride; t < count; t += stride) {
            add_hinge(t, static_cast<int>(first / stride), stiffening);
        }
    }
}

Weave::Share& Weave::share_of(std::span<const Index> vertices) {
    const auto [least, most] = std::ranges::minmax(vertices);
    return least / Layout::band == most / Layout::band ? shares_[least / Layout::band] : shares_.back();
}

void Weave::add_patch(const ClothTriangle& triangle) {
    const Membrane membrane(triangle, layout_.cloth.fabrics[triangle.fabric]);
    Patch patch{.corners = triangle.corners, .along_weft = membrane.along_weft, .along_warp = membrane.along_warp};
    float weft = 0;
    float warp = 0;
    for (int i = 0; i < 3; ++i) {
        patch.mobilities[i] = layout_.mobilities[triangle.corners[i]];
        weft += patch.mobilities[i] * patch.along_weft[i] * patch.along_weft[i];
        warp += patch.mobilities[i] * patch.along_warp[i] * patch.along_warp[i];
    }
    const auto both_ways = [&](float mobility, float stiffness) {
        return std::array{yielding(mobility, membrane.area * stiffness, step_),
                          yielding(mobility, 0.1F * membrane.area * stiffness, step_)};
    };
    patch.weft = both_ways(weft, membrane.weft);
    patch.warp = both_ways(warp, membrane.warp);
    patch.shear = yielding(weft + warp, membrane.area * membrane.shear, step_);
    share_of(patch.corners).patches.push_back(patch);
}

void Weave::add_hinge(Index triangle, int corner, float stiffening) {
    const Index other = layout_.beyond[triangle][corner];
    if (other == nothing || other < triangle) {
        return;
    }
    const ClothTriangle& own = layout_.cloth.triangles[triangle];
    const ClothTriangle& flap = layout_.cloth.triangles[other];
    const auto all = corners_and_flaps(layout_, triangle);
    Hinge hinge{.vertices = {all[(corner + 1) % 3], all[(corner + 2) % 3], all[corner], all[3 + corner]}};
    const Apex near = apex_over(own, hinge.vertices[0], hinge.vertices[1]);
    const Apex far = apex_over(flap, hinge.vertices[0], hinge.vertices[1]);
    const Quad weights = slope_jump(near, far).cast<float>();
    const double bending = layout_.cloth.fabrics[own.fabric].bending + layout_.cloth.fabrics[flap.fabric].bending;
    float mobility = 0;
    for (int i = 0; i < 4; ++i) {
        mobility += layout_.mobilities[hinge.vertices[i]] * weights[i] * weights[i];
    }
    const auto stiffness = static_cast<float>(stiffening * bending * near.side.norm() / (near.height + far.height));
    for (int i = 0; i < 4; ++i) {
        hinge.weights[i] = weights[i];
        hinge.yields[i] = yielding(mobility, stiffness, step_) * layout_.mobilities[hinge.vertices[i]] * weights[i];
    }
    share_of(hinge.vertices).hinges.push_back(hinge);
}

[[gnu::flatten]] void Weave::tighten(const Share& share, Quads& points) {
    for (const auto& [vertices, weights, yields] : share.hinges) {
        const Quad hub = points[vertices[0]];
        const Quad fold = weights[1] * (points[vertices[1]] - hub) + weights[2] * (points[vertices[2]] - hub) +
                          weights[3] * (points[vertices[3]] - hub);
        points[vertices[0]] -= yields[0] * fold;
        points[vertices[1]] -= yields[1] * fold;
        points[vertices[2]] -= yields[2] * fold;
        points[vertices[3]] -= yields[3] * fold;
    }
    for (const Patch& patch : share.patches) {
        const auto [a, b, c] = patch.corners;
        const Quad first = points[b] - points[a];
        const Quad second = points[c] - points[a];
        const Quad weft = patch.along_weft[1] * first + patch.along_weft[2] * second;
        const Quad warp = patch.along_warp[1] * first + patch.along_warp[2] * second;
        const float weft_length = std::max(weft.norm(), 1e-3F);
        const float warp_length = std::max(warp.norm(), 1e-3F);
        const float shear = patch.shear * weft.dot(warp) / std::max(weft_length * warp_length, 1.0F);
        const Quad by_weft = patch.weft[weft_length < 1 ? 1 : 0] * (1 - 1 / weft_length) * weft + shear * warp;
        const Quad by_warp = patch.warp[warp_length < 1 ? 1 : 0] * (1 - 1 / warp_length) * warp + shear * weft;
        points[a] -= patch.mobilities[0] * (patch.along_weft[0] * by_weft + patch.along_warp[0] * by_warp);
        points[b] -= patch.mobilities[1] * (patch.along_weft[1] * by_weft + patch.along_warp[1] * by_warp);
        points[c] -= patch.mobilities[2] * (patch.along_weft[2] * by_weft + patch.along_warp[2] * by_warp);
    }
}

void Weave::press_creases(Quads& points) const {
    for (const CreaseHinge& crease : creases_) {
        const auto& [from, to, first, second] = crease.vertices;
        const CreaseShape shape =
            crease.shape(points[to] - points[from], points[first] - points[from], points[second] - points[from]);
        std::array<Quad, 4> slopes;
        float mobility = 0;
        for (int i = 0; i < 4; ++i) {
            slopes[i] = crease.levers[0][i] * shape.normals[0] + crease.levers[1][i] * shape.normals[1];
            mobility += layout_.mobilities[crease.vertices[i]] * slopes[i].squaredNorm();
        }
        const float turn = std::clamp(shape.excess, -1.0F, 1.0F) * yielding(mobility, crease.stiffness, step_);
        for (int i = 0; i < 4; ++i) {
            points[crease.vertices[i]] += turn * layout_.mobilities[crease.vertices[i]] * slopes[i];
        }
    }
}

void Weave::pull_elastics(Quads& points) const {
    for (const auto& [from, to, length, stiffness] : layout_.cloth.elastics) {
        const Quad span = points[to] - points[from];
        const float mobility = layout_.mobilities[from] + layout_.mobilities[to];
        const Quad pull =
            yielding(mobility, stiffness / length, step_) * (1 - length / std::max(span.norm(), length)) * span;
        points[from] += layout_.mobilities[from] * pull;
        points[to] -= layout_.mobilities[to] * pull;
    }
}

void Weave::tighten(Quads& points) const {
    press_creases(points);
    pull_elastics(points);
    for_each_task(shares_.size() - 1, [&](std::size_t band) { tighten(shares_[band], points); });
    tighten(shares_.back(), points);
}

}  // namespace toile::draping
