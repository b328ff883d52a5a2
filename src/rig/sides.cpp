#include "toile/rig/sides.h"

#include <cctype>
#include <utility>

namespace toile {
namespace {

/// Whether one word ends and another starts before `name[at]`.
bool is_word_break(std::string_view name, std::size_t at) {
    if (at == 0 || at >= name.size()) {
        return true;
    }
    const auto letter = [&](std::size_t i) { return static_cast<unsigned char>(i < name.size() ? name[i] : ' '); };
    return std::isalpha(letter(at - 1)) == 0 || std::isalpha(letter(at)) == 0 ||
           (std::isupper(letter(at)) != 0 && (std::islower(letter(at - 1)) != 0 || std::islower(letter(at + 1)) != 0));
}

}  // namespace

std::optional<SidedName> sided_name(std::string_view name) {
    using Words = std::array<std::string_view, 2>;
    for (const Words& words :
         {Words{"Left", "Right"}, Words{"left", "right"}, Words{"LEFT", "RIGHT"}, Words{"L", "R"}, Words{"l", "r"}}) {
        for (const BodySide side : {BodySide::left, BodySide::right}) {
            const std::string_view word = words[side == BodySide::left ? 0 : 1];
            for (auto at = name.find(word); at != std::string_view::npos; at = name.find(word, at + 1)) {
                if (is_word_break(name, at) && is_word_break(name, at + word.size())) {
                    return SidedName{side,
                                     std::string(name).replace(at, word.size(), words[side == BodySide::left ? 1 : 0])};
                }
            }
        }
    }
    return std::nullopt;
}

}  // namespace toile
