#include "toile/scene/character_part.h"

#include "make_kind.h"
#include "toile/skin/pose_fixes.h"

namespace toile {

const Kind& CharacterPart::kind() const {
    static const Kind character = make_kind<CharacterPart>("character");
    return character;
}

std::shared_ptr<RiggedPart> CharacterPart::copy() const {
    return std::make_shared<CharacterPart>(*this);
}

}  // namespace toile
