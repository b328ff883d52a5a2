#include "shape/clay.h"

#include <fmt/format.h>

#include "rigging.h"

namespace toile::bake {
namespace {

std::vector<std::vector<Index>> neighbours_in(const Topology& topology) {
    std::vector<std::vector<Index>> neighbours(topology.vertex_count);
    for (Index f = 0; f < topology.face_count(); ++f) {
        const auto face = topology.face(f);
        for (std::size_t c = 0; c < face.size(); ++c) {
            neighbours[face[c]].push_back(face[(c + 1) % face.size()]);
        }
    }
    return neighbours;
}

template <class T>
std::vector<T> relaxed(std::vector<T> values, const std::vector<std::vector<Index>>& neighbours, const Mask& where,
                       int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        const std::vector<T> before = values;
        for (std::size_t v = 0; v < neighbours.size(); ++v) {
            const float rate = 0.6F * where[v] / static_cast<float>(neighbours[v].size());
            for (const Index other : neighbours[v]) {
                values[v] += rate * (before[other] - before[v]);
            }
        }
    }
    return values;
}

}  // namespace

Clay::Clay(const Template& model, const Source& source, const Weights& weights, Sex sex)
    : model_(model),
      source_(source),
      sex_(sex),
      shape_(source.adult(sex)),
      neighbours_(neighbours_in(*model.skin.mesh.topology)) {
    if (sex == Sex::female) {
        // Her lips are sculpted a little apart; H-Anim's rest pose has the mouth closed.
        shape_ = plus(shape_, source.target("mouth/mouth-lowerlip-middle-up"), 0.3F);
        shape_ = plus(shape_, source.target("mouth/mouth-upperlip-middle-down"), 0.15F);
        // Tapes and clothes pass over her bust as over a tailor's dummy.
        shape_ = plus(shape_, source.target("breast/nipple-point-decr"), 0.8F);
        shape_ = plus(shape_, source.target("breast/breast-point-decr"), 0.6F);
        shape_ = plus(shape_, source.target("breast/breast-dist-decr"), 0.6F);
    }

    const auto both = [&](const std::string& joint) {
        Mask mask = share_below(model.armature.skeleton, weights, "l_" + joint);
        std::ranges::transform(mask, share_below(model.armature.skeleton, weights, "r_" + joint), mask.begin(),
                               std::plus());
        return mask;
    };
    arm_ = relaxed(both("shoulder"), neighbours_, Mask(shape_.size(), 1), 4);
    const Mask hands = both("radiocarpal");
    const Mask feet = both("talocrural");

    // By place rather than by weight, so that the skin, the teeth and the tongue all agree.
    const Vec3 chin = at("menton");
    const Vec3 above_jaw = (at("nuchale") - chin).cross(-Vec3::UnitX()).normalized();
    for (Index p = 0; p < shape_.size(); ++p) {
        head_.push_back(smoothstep(-0.06F, -0.002F, above_jaw.dot(shape_[p] - chin)) * (1 - arm_[p]) *
                        smoothstep(0.16F, 0.1F, std::abs(shape_[p].x())));
        plain_.push_back(smoothstep(0.9F, 0.3F, head_[p]) * (1 - hands[p]) * (1 - feet[p]));
    }
    if (sex == Sex::female) {
        // The sculpted woman hollows her back more than most do.
        const auto straighter = [&](const Vec3& p) -> Vec3 {
            return Vec3::UnitZ() * (0.008F * bell(p.y(), at("l_buttock").y(), 0.08F) -
                                    0.012F * bell(p.y(), at("l_waist_side").y(), 0.1F) -
                                    0.006F * bell(p.y(), (at("crotch").y() + at("l_knee").y()) / 2, 0.1F));
        };
        shape_ = plus(shape_, carrying_arms(straighter));
    }
}

Points Clay::mirrored(const Field& field) const {
    Points displacement(shape_.size());
    for (Index p = 0; p < shape_.size(); ++p) {
        const float x = shape_[p].x();
        displacement[p] = field(p, {std::abs(x), shape_[p].y(), shape_[p].z()});
        displacement[p].x() *= std::abs(x) < 1e-6F ? 0 : std::copysign(1.0F, x);
    }
    return displacement;
}

Points Clay::carrying_arms(const std::function<Vec3(const Vec3&)>& field) const {
    const Vec3 carried = field(at("l_shoulder"));
    return mirrored(
        [&](Index p, const Vec3& place) -> Vec3 { return (1 - arm_[p]) * field(place) + arm_[p] * carried; });
}

Points Clay::target(std::string_view pattern) const {
    return source_.target(fmt::format(fmt::runtime(pattern), enum_names(sex_).at(static_cast<std::size_t>(sex_))));
}

Points Clay::evened(Points points, int passes) const {
    return relaxed(std::move(points), neighbours_, plain_, passes);
}

Points Clay::one_sided(Points displacement, float side) const {
    for (Index p = 0; p < shape_.size(); ++p) {
        // The legs are apart, and each takes all or nothing.
        const float fade = std::lerp(0.005F, 0.07F, smoothstep(-0.02F, 0.1F, shape_[p].y() - at("crotch").y()));
        displacement[p] *= smoothstep(-fade, fade, side * shape_[p].x());
    }
    return displacement;
}

}  // namespace toile::bake
