#include "animation/operations.h"

namespace toile {

std::vector<Operation> animation_operations() {
    std::vector<Operation> list;
    for (const auto group : {
             pose_library_operations,
             stroke_set_operations,
         }) {
        std::ranges::copy(group(), std::back_inserter(list));
    }
    return list;
}

}  // namespace toile
