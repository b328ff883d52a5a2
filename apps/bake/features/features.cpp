#include "features/features.h"

namespace toile::bake {

void add_features(Template& model, const Source& /*source*/, const Points& /*shape*/, const Weights& /*weights*/) {
    model.skin.material = {.name = "skin", .colour = Vec3::Ones(), .finish = Finish::skin};
}

}  // namespace toile::bake
