#include <gmock/gmock.h>

#include "support/posed_limb.h"
#include "toile/body/body.h"

namespace toile::testing {
namespace {

Figure default_skin(SkinMethod method) {
    Figure figure = solve_body(default_template(), {}).figure;
    figure.surfaces.resize(1);
    figure.surfaces[0].fixes.clear();
    figure.method = method;
    return figure;
}

TEST(LearnHuman, RecoversItsWeightsFromNone) {
    const Figure truth = default_skin(SkinMethod::lbs);
    const LearnedSkin learned =
        learn_skin(without_its_weights(truth), examples_of(truth, random_poses(truth, 12, 1, 0.8F)));
    const SkinError error = skin_error(learned.figure, examples_of(truth, random_poses(truth, 30, 2, 1.2F)));
    EXPECT_LT(recorded("unseen", error).worst, mm);
    EXPECT_THAT(learned.added, ::testing::IsEmpty());
}

}  // namespace
}  // namespace toile::testing
