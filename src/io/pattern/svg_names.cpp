#include "pattern/svg_names.h"

#include <map>
#include <sstream>
#include <utility>

#include "toile/core/text.h"

namespace toile::traced {

std::vector<std::string> classes_of(const pugi::xml_node& node) {
    std::istringstream words(node.attribute("class").value());
    return {std::istream_iterator<std::string>(words), {}};
}

std::string label_of(const pugi::xml_node& node) {
    for (const char* name : {node.attribute("inkscape:label").value(), node.attribute("data-name").value(),
                             node.child("title").child_value(), node.attribute("id").value()}) {
        const std::string lower = lower_case(name);
        const std::string stem = lower.substr(0, lower.find_last_not_of("0123456789_- ") + 1);
        constexpr std::array made_up{"",         "path", "rect",  "circle",  "ellipse",  "line",   "polygon",
                                     "polyline", "g",    "layer", "ebene",   "calque",   "capa",   "xmlid",
                                     "svg",      "use",  "group", "cutline", "seamline", "outline"};
        if (std::ranges::count(made_up, stem) == 0) {
            return valid_utf8(trimmed(name));
        }
    }
    return {};
}

Role role_by_name(const std::string& name) {
    const std::string lower = lower_case(name);
    for (const auto& [word, role] : {std::pair{"grain", Role::grain}, {"notch", Role::notch}, {"drill", Role::drill}}) {
        if (lower.starts_with(word)) {
            return role;
        }
    }
    return Role::unknown;
}

void read_cutting_note(const std::string& text, TracedPiece& piece) {
    std::string plain = lower_case(text);
    std::ranges::replace(plain, ',', ' ');
    std::istringstream stream(plain);
    std::vector<std::string> words;
    for (std::string word; stream >> word;) {
        words.push_back(word.substr(word.find(':') + 1));
    }
    const auto from = std::ranges::find(words, "from");
    if (from - words.begin() < 2 || words.end() - from < 2 || words[0] != "cut") {
        return;
    }
    const std::string material = from[1] == "fabric" ? "" : from[1];
    const int count = static_cast<int>(std::clamp(std::strtol(words[1].c_str(), nullptr, 10), 1L, 99L));
    if (!std::exchange(piece.counted, true)) {
        piece.material = material;
        piece.pair = count % 2 == 0 && std::ranges::count(words, "mirrored") > 0;
        piece.copies = piece.pair ? count / 2 : count;
    } else if (material == piece.material) {
        piece.copies = std::min(piece.copies + (piece.pair ? (count + 1) / 2 : count), 99);
    } else if (material == "interfacing") {
        piece.interfaced = true;
    }
}

std::optional<Role> freesewing_role(const pugi::xml_node& node, const std::vector<std::string>& classes) {
    const auto has = [&](std::string_view word) { return std::ranges::count(classes, word) > 0; };
    const std::string_view marker = node.attribute("marker-start").value();
    if (marker.find("cutonfold") != std::string_view::npos) {
        return Role::mirror;
    }
    if (marker.find("grainline") != std::string_view::npos) {
        return Role::grain;
    }
    if (!marker.empty() || has("hidden") || has("scalebox") || has("grid") || has("bartack")) {
        return {};
    }
    if (has("sa")) {
        return Role::cut;
    }
    for (const char* material : {"fabric", "lining", "interfacing", "canvas", "various"}) {
        if (has(material) && !has("help") && !has("dashed") && !has("dotted")) {
            return Role::sew;
        }
    }
    return Role::internal;
}

std::optional<Role> our_role(const std::vector<std::string>& classes) {
    static const std::map<std::string, std::optional<Role>> roles{
        {"cut", Role::cut},     {"sew", Role::sew},       {"hole", Role::hole},   {"hole_sew", Role::hole_sew},
        {"fold", Role::fold},   {"mirror", Role::mirror}, {"grain", Role::grain}, {"notch", Role::notch},
        {"drill", Role::drill}, {"mark", std::nullopt}};
    const auto role = classes.empty() ? roles.end() : roles.find(classes[0]);
    return role == roles.end() ? Role::internal : role->second;
}

}  // namespace toile::traced
