// Toile and FreeSewing say by groups and classes what each line is. Any other drawing is told by its shapes alone.
#include <fmt/format.h>

#include <map>
#include <sstream>

#include "pattern/assembly.h"
#include "pattern/readers.h"
#include "pattern/svg_names.h"
#include "pattern/svg_shapes.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {
namespace {

using namespace traced;

constexpr int deepest = 100;
constexpr std::size_t most_elements = 500'000;
constexpr double pixel = 0.0254 / 96;

std::string_view kind_of(const pugi::xml_node& node) {
    const std::string_view name = node.name();
    return name.starts_with("svg:") ? name.substr(4) : name;
}

std::string link_of(const pugi::xml_node& node) {
    const std::string link = node.attribute("href").as_string(node.attribute("xlink:href").value());
    return link.starts_with('#') ? link.substr(1) : "";
}

std::string text_in(const pugi::xml_node& node, int depth = 0) {
    std::string text = node.value();
    for (const pugi::xml_node& child : node.children()) {
        text += depth < deepest ? text_in(child, depth + 1) : "";
    }
    return valid_utf8(text);
}

/// Takes an <svg>'s own units to those round it.
Eigen::Affine2d viewport_of(const pugi::xml_node& node) {
    const std::vector<double> box = svg_numbers(node.attribute("viewBox").value());
    if (box.empty()) {
        return Eigen::Affine2d::Identity();
    }
    if (box.size() != 4 || box[2] <= 0 || box[3] <= 0) {
        throw Error("its viewBox must be four numbers, the last two above 0");
    }
    Eigen::Vector2d scale(svg_length(node.attribute("width").value()).pixels / box[2],
                          svg_length(node.attribute("height").value()).pixels / box[3]);
    if (scale.minCoeff() <= 0) {
        scale.setConstant(scale.maxCoeff() > 0 ? scale.maxCoeff() : 1);
    } else if (const std::string_view fit = node.attribute("preserveAspectRatio").value(); fit != "none") {
        scale.setConstant(fit.ends_with("slice") ? scale.maxCoeff() : scale.minCoeff());
    }
    return Eigen::Scaling(scale) * Eigen::Affine2d(Eigen::Translation2d(-box[0], -box[1]));
}

/// What is inherited on the way down.
struct Setting {
    Eigen::Affine2d transform;
    std::string name;
    std::string size;
    Role role = Role::unknown;
    bool stroked = false;
    double font_size = 16;
    std::optional<std::size_t> piece;
    int depth = 0;
};

class SvgWalker {
public:
    std::vector<TracedPiece> pieces;
    std::vector<std::pair<std::string, std::vector<Marking>>> loose;  ///< by size, in the order drawn
    std::vector<Caption> captions;
    bool has_picture = false;

    SvgWalker(std::string_view text, const pugi::xml_node& root)
        : text_(text), freesewing_(!root.attribute("freesewing").empty()) {
        (void)root.find_node([&](const pugi::xml_node& node) {
            ids_.emplace(node.attribute("id").value(), node);
            if (kind_of(node) == "style" && !freesewing_) {
                read_styles(text_in(node));
            }
            return false;
        });
        ids_.erase("");
    }

    void walk(const pugi::xml_node& root, const Eigen::Affine2d& transform) {
        const std::string stroke = property(root, "stroke");
        walk_children(root, {.transform = transform, .stroked = !stroke.empty() && stroke != "none"});
    }

private:
    void walk_children(const pugi::xml_node& node, const Setting& setting) {
        for (const pugi::xml_node& child : node.children()) {
            if (child.type() == pugi::node_element && kind_of(child) != "symbol") {
                visit(child, setting);
            }
        }
    }

    [[nodiscard]] int line_of(const pugi::xml_node& node) const {
        return 1 + static_cast<int>(std::ranges::count(text_.substr(0, node.offset_debug()), '\n'));
    }

    /// Only the rules for one class or one kind of element, which are what drawing programs write.
    void read_styles(const std::string& sheet) {
        std::istringstream rules(sheet);
        for (std::string selectors, body; std::getline(rules, selectors, '{') && std::getline(rules, body, '}');) {
            std::istringstream list(selectors);
            for (std::string selector; std::getline(list, selector, ',');) {
                styles_[std::string(trimmed(selector))] += ";" + body;
            }
        }
    }

    [[nodiscard]] std::string property(const pugi::xml_node& node, const char* name) const {
        const auto style_of = [&](const std::string& selector) {
            const auto style = styles_.find(selector);
            return style == styles_.end() ? "" : style->second;
        };
        std::string all = style_of(node.name());
        for (const std::string& word : classes_of(node)) {
            all += style_of("." + word);
        }
        std::istringstream declarations(all + ";" + node.attribute("style").value());
        std::string value = node.attribute(name).value();
        for (std::string declaration; std::getline(declarations, declaration, ';');) {
            const std::size_t colon = declaration.find(':');
            if (colon != std::string::npos && trimmed(declaration.substr(0, colon)) == name) {
                value = trimmed(declaration.substr(colon + 1));
            }
        }
        return value;
    }

    void visit(const pugi::xml_node& node, Setting setting) {
        if (++setting.depth > deepest || ++visited_ > most_elements) {
            throw Error(fmt::format("it draws over {} elements, or nests them over {} deep", most_elements, deepest));
        }
        const std::string_view kind = kind_of(node);
        const std::vector<std::string> classes = classes_of(node);
        if (property(node, "display") == "none" || property(node, "visibility") == "hidden" ||
            std::ranges::count(classes, "toile-legend") > 0) {
            return;
        }
        try {
            inherit(node, setting);
            if (kind == "text") {
                add_text(node, setting);
            } else if (kind == "use" || kind == "svg") {
                setting.transform.translate(Eigen::Vector2d(svg_length(node.attribute("x").value()).pixels,
                                                            svg_length(node.attribute("y").value()).pixels));
            } else {
                add_shape(node, classes, setting);
            }
            if (kind == "svg") {
                setting.transform = setting.transform * viewport_of(node);
            }
        } catch (const Error& error) {
            throw Error(fmt::format("in <{} id=\"{}\">: {}", kind, node.attribute("id").value(), error.cause()), {},
                        line_of(node));
        }
        has_picture = has_picture || kind == "image";
        if (kind == "use") {
            use(link_of(node), setting);
        } else if (kind == "g" || kind == "svg" || kind == "a" || kind == "switch" || kind == "symbol") {
            start_piece(node, classes, setting);
            walk_children(node, setting);
        }
    }

    void inherit(const pugi::xml_node& node, Setting& setting) const {
        setting.transform = setting.transform * svg_transform(node.attribute("transform").value());
        const std::string stroke = property(node, "stroke");
        setting.stroked = stroke.empty() ? setting.stroked : stroke != "none";
        if (const std::string size = property(node, "font-size"); !size.empty() && std::isdigit(size[0]) != 0) {
            setting.font_size = svg_length(size.substr(0, size.find_first_not_of("0123456789."))).pixels;
        }
        const std::string label = label_of(node);
        if (const std::string lower = lower_case(label); lower.starts_with("size ") || lower.starts_with("size_")) {
            setting.size = label.substr(5);
        } else if (role_by_name(label) != Role::unknown) {
            setting.role = role_by_name(label);
        } else if (!label.empty() && std::string_view(node.attribute("inkscape:groupmode").value()) != "layer") {
            setting.name = label;
        }
    }

    void start_piece(const pugi::xml_node& node, const std::vector<std::string>& classes, Setting& setting) {
        const std::string id = node.attribute("id").value();
        const auto data = [&](const char* name) { return valid_utf8(node.attribute(name).value()); };
        if (std::ranges::count(classes, "toile-piece") > 0) {
            pieces.push_back({.name = data("data-name"),
                              .size = data("data-size"),
                              .material = data("data-fabric"),
                              .copies = std::clamp(node.attribute("data-copies").as_int(), 1, 99),
                              .pair = data("data-mirroring") == "pair"});
        } else if (const std::size_t part = id.rfind("-part-"); freesewing_ && part != std::string::npos) {
            const std::string name = id.substr(part + 6);  // after its design's name and a point
            pieces.push_back({.name = valid_utf8(name.substr(name.find('.') + 1))});
        } else {
            return;
        }
        pieces.back().line = pieces.size() <= 1000 ? line_of(node) : 0;
        setting.piece = pieces.size() - 1;
    }

    void use(const std::string& id, const Setting& setting) {
        if (freesewing_) {
            const bool is_notch = id == "notch" || id == "bnotch";
            if (setting.piece && (is_notch || id.starts_with("button") || id.starts_with("snap"))) {
                pieces[*setting.piece].markings.push_back(
                    {.role = is_notch ? Role::notch : Role::drill,
                     .trace = {.end = setting.transform.translation().cast<float>()}});
            }
        } else if (const auto used = ids_.find(id); used != ids_.end()) {
            visit(used->second, setting);
        }
    }

    void add_text(const pugi::xml_node& node, const Setting& setting) {
        // Inkscape gives each line of a text an element of its own.
        const pugi::xml_node first_line = node.find_child_by_attribute("sodipodi:role", "line");
        const std::string text(trimmed(text_in(first_line.empty() ? node : first_line)));
        if (freesewing_ && setting.piece) {
            read_cutting_note(text, pieces[*setting.piece]);
        } else if (!text.empty()) {
            const auto first = [&](const char* name) {
                const std::string list = node.attribute(name).as_string(node.first_child().attribute(name).value());
                return svg_length(list.substr(0, list.find_first_of(" ,"))).pixels;
            };
            captions.push_back({text, (setting.transform * Eigen::Vector2d(first("x"), first("y"))).cast<float>(),
                                setting.font_size * setting.transform.linear().norm()});
        }
    }

    std::vector<Marking>& loose_in(const std::string& size) {
        const auto found = std::ranges::find_if(loose, [&](const auto& entry) { return entry.first == size; });
        return (found == loose.end() ? loose.emplace_back(size, std::vector<Marking>()) : *found).second;
    }

    void add_shape(const pugi::xml_node& node, const std::vector<std::string>& classes, const Setting& setting) {
        for (Trace& trace : svg_traces(node, kind_of(node), setting.transform)) {
            if (setting.piece) {
                TracedPiece& piece = pieces[*setting.piece];
                const std::optional<Role> role = freesewing_ ? freesewing_role(node, classes) : our_role(classes);
                if (role == Role::mirror &&
                    std::string_view(node.attribute("data-text").value()).ends_with("rainline")) {
                    piece.markings.push_back({.role = Role::grain, .trace = trace});
                }
                if (role) {
                    piece.markings.push_back({.role = *role, .trace = std::move(trace)});
                }
            } else if (setting.stroked || trace.bounds().sizes().maxCoeff() > 0.03F || setting.role != Role::unknown) {
                // What is small and only filled is lettering, or the head of an arrow.
                loose_in(setting.size).push_back({setting.role, std::move(trace), setting.name, visited_});
            }
        }
    }

    std::string_view text_;
    bool freesewing_;
    std::map<std::string, pugi::xml_node> ids_;
    std::map<std::string, std::string> styles_;
    std::size_t visited_ = 0;
};

/// The length in metres of a pixel, where the drawing gives its size in nothing better.
double pixel_of(std::string_view text, const pugi::xml_node& root, std::optional<LengthUnit> units,
                std::vector<std::string>& notes) {
    if (svg_length(root.attribute("width").value()).physical || svg_length(root.attribute("height").value()).physical) {
        return pixel;
    }
    if (units) {
        return metres_per(*units) / viewport_of(root)(0, 0);
    }
    const std::string_view inkscape = root.attribute("inkscape:version").value();
    const bool illustrator = text.substr(0, 400).find("Adobe Illustrator") != std::string_view::npos ||
                             std::string_view(root.attribute("data-name").value()).starts_with("Layer");
    const int per_inch = illustrator ? 72 : inkscape.starts_with("0.4") || inkscape.starts_with("0.91") ? 90 : 96;
    notes.push_back(fmt::format(
        "it gives no size in mm or inches, so {} pixels were taken for an inch, as {} (--units if not)", per_inch,
        per_inch == 72   ? "in Illustrator"
        : per_inch == 90 ? "in old Inkscape"
                         : "SVG has it"));
    return 0.0254 / per_inch;
}

/// A rectangle that fills the page and has other outlines on it is the paper.
void drop_background(std::vector<Marking>& markings, const Vec2& page) {
    const auto fills_page = [&](const Marking& marking) {
        const Vec2 sides = marking.trace.bounds().sizes();
        return marking.trace.edges.size() <= 5 && (sides.array() > 0.95F * page.array()).all() &&
               marking.trace.area() > 0.99 * sides.prod();
    };
    if (page.minCoeff() > 0 && std::ranges::any_of(markings, [&](const Marking& marking) {
            return !fills_page(marking) && marking.trace.is_closed() &&
                   marking.trace.bounds().volume() > 0.02F * page.prod() &&
                   marking.trace.bounds().volume() < 0.8F * page.prod();
        })) {
        std::erase_if(markings, fills_page);
    }
}

/// Moves a piece to the origin, from wherever it lay on the page.
void take_off_page(TracedPiece& piece) {
    Eigen::AlignedBox2f bounds;
    for (const Marking& marking : piece.markings) {
        bounds.extend(marking.trace.bounds());
    }
    for (Marking& marking : piece.markings) {
        marking.trace.transform(Eigen::Affine2d(Eigen::Translation2d(-bounds.min().cast<double>())));
    }
}

}  // namespace

PatternFile read_svg(std::string_view text, std::optional<LengthUnit> units) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result result = document.load_buffer(text.data(), text.size()); !result) {
        throw Error(fmt::format("bad XML: {}", result.description()), {},
                    1 + static_cast<int>(std::ranges::count(text.substr(0, result.offset), '\n')));
    }
    const pugi::xml_node root = document.document_element();
    if (kind_of(root) != "svg") {
        throw Error(fmt::format("this is no SVG file: it starts with <{}>", root.name()));
    }
    PatternFile file{.pattern = {.name = valid_utf8(root.attribute("data-pattern").value())}};
    const double metres = pixel_of(text, root, units, file.notes);
    const Eigen::Affine2d transform = Eigen::Scaling(metres, -metres) * viewport_of(root);
    SvgWalker walker(text, root);
    walker.walk(root, transform);

    std::vector<TracedPiece> pieces = std::move(walker.pieces);
    std::erase_if(
        pieces, [](const TracedPiece& piece) { return piece.all(Role::cut).empty() && piece.all(Role::sew).empty(); });
    const std::vector<double> box = svg_numbers(root.attribute("viewBox").value());
    const Eigen::Vector2d page = box.empty() ? Eigen::Vector2d(svg_length(root.attribute("width").value()).pixels,
                                                               svg_length(root.attribute("height").value()).pixels)
                                             : Eigen::Vector2d(box[2], box[3]);
    for (auto& [size, markings] : walker.loose) {
        drop_background(markings, (transform.linear() * page).cwiseAbs().cast<float>());
        for (TracedPiece& piece : pieces_among(std::move(markings), walker.captions, file.warnings)) {
            piece.size = size;
            pieces.push_back(std::move(piece));
        }
    }
    if (pieces.empty() && walker.has_picture) {
        throw Error("it holds a picture, and no closed outline: trace the picture in the pattern editor");
    }
    std::ranges::for_each(pieces, take_off_page);
    add_pieces(pieces, file);
    return file;
}

}  // namespace toile
