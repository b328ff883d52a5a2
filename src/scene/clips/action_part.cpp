#include "toile/scene/action_part.h"

#include "make_kind.h"

namespace toile {

double ActionPart::length() const {
    const auto range = key_range(keys);
    return range ? std::max(range->second, 0.0) : 0;
}

const Kind& ActionPart::kind() const {
    static const Kind action = make_kind<ActionPart>("action");
    return action;
}

}  // namespace toile
