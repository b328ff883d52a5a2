#include "toile/body/tailor.h"

namespace toile {

std::vector<SliderInfo> sliders_of(const Template& /*model*/) {
    return {};
}

SolvedBody solve_body(const Template& model, const BodySpec& spec) {
    spec.validate();
    const std::vector<Vec3>& cage = model.spaces[static_cast<std::size_t>(spec.sex)].mean;
    return {make_figure(model, cage, spec), Tailor(model, cage, spec.sex).read_all(), {}, model.name};
}

BodySpec draw_person(const Template& /*model*/, const BodySpec& given, std::optional<Sex> /*sex*/,
                     std::uint64_t /*seed*/, std::uint64_t /*number*/) {
    return given;
}

}  // namespace toile
