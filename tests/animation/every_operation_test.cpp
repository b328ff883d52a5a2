#include "animated.h"
#include "support/animation_examples.h"
#include "support/operation_check.h"
#include "toile/sound/sound.h"

namespace toile::testing {
namespace {

class EveryAnimationOperation : public AnimationTest, public ::testing::WithParamInterface<std::string> {};

TEST_P(EveryAnimationOperation, FailsCleanlyAndIsUndoneSavedAndReplayed) {
    const StagedExample& example = animation_examples.at(GetParam());
    write_file("dot.png", encode_png(Image(1, 1)));
    write_file("beep.wav", encode_wav({.items = {0, 9000, 0, -9000}}));
    run(example.steps);
    check_operation(document, GetParam(), example.good, example.bad);
}

std::vector<std::string> names_with_examples() {
    std::vector<std::string> names;
    names.reserve(animation_examples.size());
    for (const auto& entry : animation_examples) {
        names.push_back(entry.first);
    }
    return names;
}

INSTANTIATE_TEST_SUITE_P(Registry, EveryAnimationOperation, ::testing::ValuesIn(names_with_examples()),
                         [](const auto& named) { return named.param; });

}  // namespace
}  // namespace toile::testing
