#include "features/features.h"

#include "part.h"

namespace toile::bake {
namespace {

Influences influences_of(const Carrier& carrier, const Skeleton& skeleton, const Weights& weights) {
    std::vector<std::pair<int, float>> shares;
    if (const auto* joint = std::get_if<std::string>(&carrier)) {
        shares.emplace_back(skeleton.joint(*joint), 1);
    } else {
        for (const auto& [point, share] : std::get<Blend>(carrier)) {
            for (int i = 0; i < max_influences; ++i) {
                shares.emplace_back(weights[point].joints[i], std::max(share, 0.0F) * weights[point].weights[i]);
            }
        }
    }
    return make_influences(shares);
}

Accessory finished(const Part& part, const Skeleton& skeleton, const Points& shape, const Weights& weights) {
    Weights own;
    for (const Carrier& carrier : part.carriers) {
        own.push_back(influences_of(carrier, skeleton, weights));
    }
    const Mesh mesh{std::make_shared<const Topology>(part.topology), ChunkedArray<Vec3>(part.ties.apply(shape))};
    return {{part.name, mesh, std::make_shared<const Weights>(std::move(own)), part.material, part.smooth},
            part.ties,
            part.tint};
}

}  // namespace

void add_features(Template& model, const Source& source, const Points& shape, const Weights& weights) {
    const auto helper = [&](const std::string& name) { return Cage(source.group("helper-" + name), shape); };
    const auto eye = [&](const std::string& side) {
        return EyeCages{side + "_", helper(side + "-eye"), helper(side + "-eyelashes-2"),
                        helper(side + "-eyelashes-1")};
    };
    const Cages cages{.skin = Cage(source.group("body"), shape),
                      .eyes = {eye("l"), eye("r")},
                      .upper_teeth = helper("upper-teeth"),
                      .lower_teeth = helper("lower-teeth"),
                      .tongue = helper("tongue")};

    model.skin.material = paint_skin(cages, source.mpfb2() / "textures");
    for (const auto make : {model_scleras, model_irises, model_corneas, model_teeth, model_gums, model_tongue,
                            model_lashes, model_brows}) {
        model.accessories.push_back(finished(make(cages), model.armature.skeleton, shape, weights));
    }
}

}  // namespace toile::bake
