#include "toile/io/view_svg.h"

#include <fmt/format.h>

#include <Eigen/LU>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <pugixml.hpp>
#include <sstream>

#include "strokes/media.h"
#include "svg/painting_order.h"
#include "svg/solids.h"
#include "toile/core/text.h"
#include "toile/sketch/shown.h"

namespace toile::svg {
namespace {

void set(pugi::xml_node node, const char* name, const std::string& value) {
    node.append_attribute(name) = value.c_str();
}

std::string colour_text(const Vec3& colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", std::lround(255 * colour.x()), std::lround(255 * colour.y()),
                       std::lround(255 * colour.z()));
}

/// XML has no way to write control characters.
std::string label_of(const std::string& name) {
    std::string label = valid_utf8(name);
    std::ranges::replace_if(label, [](unsigned char c) { return c < ' '; }, ' ');
    return label;
}

std::string path_text(const Outline& outline) {
    std::string text;
    for (const auto& loop : outline) {
        char lead = 'M';
        for (const Eigen::Vector2i& corner : loop) {
            fmt::format_to(std::back_inserter(text), "{}{},{}", std::exchange(lead, ' '), corner.x() / 100.0,
                           corner.y() / 100.0);
        }
        text += 'Z';
    }
    return text;
}

std::string data_address(std::string_view bytes) {
    using namespace boost::archive::iterators;
    using Letters = base64_from_binary<transform_width<std::string_view::const_iterator, 6, 8>>;
    return fmt::format("data:image/{};base64,{}{}", bytes.starts_with("\x89PNG") ? "png" : "jpeg",
                       std::string(Letters(bytes.begin()), Letters(bytes.end())),
                       std::string((3 - bytes.size() % 3) % 3, '='));
}

/// A coat's pieces by their plates, each with what drawables hide of it.
using Visible = std::multimap<Index, std::pair<const Piece*, Outline>>;

class SvgWriter {
public:
    SvgWriter(const Frame& frame, const View& view, const SvgOptions& options, const Progress& progress)
        : frame_(frame),
          options_(options),
          progress_(progress),
          flat_(flattened(frame, view, progress)),
          solids_(flat_, view.size),
          root_(document_.append_child("svg")) {
        set(root_, "xmlns", "http://www.w3.org/2000/svg");
        set(root_, "xmlns:xlink", "http://www.w3.org/1999/xlink");
        set(root_, "xmlns:inkscape", "http://www.inkscape.org/namespaces/inkscape");
        set(root_, "width", std::to_string(view.size.width));
        set(root_, "height", std::to_string(view.size.height));
        set(root_, "viewBox", fmt::format("0 0 {} {}", view.size.width, view.size.height));
    }

    std::string text() {
        if (options_.background) {
            pugi::xml_node paper = root_.append_child("rect");
            set(paper, "width", "100%");
            set(paper, "height", "100%");
            set(paper, "fill", colour_text(*options_.background));
        }
        add_path(root_, solids_.silhouette(), "silhouette", "#c9c4bc");
        for (const Coat& coat : painting_order(flat_.plates, progress_)) {
            add_coat(coat);
        }
        std::ostringstream stream;
        document_.save(stream, " ", pugi::format_default, pugi::encoding_utf8);
        return std::move(stream).str();
    }

private:
    /// Null if nothing of it is large enough to see.
    static pugi::xml_node add_path(pugi::xml_node parent, Outline outline, const char* kind, const std::string& fill) {
        const std::string text = path_text(simplified(std::move(outline)));
        if (text.empty()) {
            return {};
        }
        pugi::xml_node path = parent.append_child("path");
        set(path, "class", kind);
        set(path, "fill", fill);
        set(path, "d", text);
        return path;
    }

    void add_coat(const Coat& coat) {
        const std::size_t canvas = flat_.plates[coat[0].plate].canvas;
        const PlacedCanvas& placed = frame_.canvases[canvas];
        Visible visible;
        for (const Piece& piece : coat) {
            const double clearance = placed.shown->on_skin ? 4e-3 : 2e-4;
            visible.emplace(piece.plate,
                            std::pair(&piece, solids_.hiding(flat_.plates[piece.plate], piece.polygon, clearance)));
        }
        pugi::xml_node group = root_.append_child("g");
        if (const auto name = options_.names.find(placed.object); name != options_.names.end()) {
            set(group, "inkscape:label", label_of(name->second));
        }
        for (const Mark& mark : flat_.canvases[canvas]) {
            progress_.check();
            mark.picture ? add_picture(group, mark, visible) : add_mark(group, mark, visible);
        }
        if (group.first_child().empty()) {
            root_.remove_child(group);
        }
    }

    /// Calls `visit` with what each piece has of each of the mark's scraps.
    static void for_parts(const Mark& mark, const Visible& visible, const auto& visit) {
        // Where opaque parts only met, their soft edges would let a hairline of the background through.
        const double overlap = mark.style.opacity >= 1 && mark.style.mode == sketch::Mode::overlay ? 0.5 : 0;
        for (const Scrap& scrap : mark.scraps) {
            const auto [first, last] = visible.equal_range(scrap.plate);
            for (auto entry = first; entry != last; ++entry) {
                Polygon part = polygon_of(scrap.corners);
                for (const Slope& cut : entry->second.first->cuts) {
                    cut_down(part, widened(cut, overlap));
                }
                if (!part.empty()) {
                    visit(part, scrap.plate, entry->second.second);
                }
            }
        }
    }

    static void add_mark(pugi::xml_node group, const Mark& mark, const Visible& visible) {
        Cover whole;
        std::map<const Outline*, Cover> partly_hidden;
        for_parts(mark, visible, [&](const Polygon& part, Index /*plate*/, const Outline& hidden) {
            (hidden.empty() ? whole : partly_hidden[&hidden]).add(part);
        });
        for (const auto& [hidden, cover] : partly_hidden) {
            whole.add(cover.outline(*hidden));
        }
        if (whole.empty()) {
            return;
        }
        const sketch::Style& style = mark.style;
        pugi::xml_node path = add_path(group, whole.outline(),
                                       mark.stroke == 0 ? "sheet" : enum_names(style.medium)[std::size_t(style.medium)],
                                       colour_text(style.colour));
        if (mark.stroke != 0) {
            set(path, "data-stroke", std::to_string(mark.stroke));
        }
        if (const float opacity = style.opacity * (mark.form == sketch::Form::line ? mean_grain(style.medium) : 1);
            opacity < 0.9995F) {
            set(path, "fill-opacity", fmt::format("{:.3f}", opacity));
        }
        if (style.mode == sketch::Mode::blend) {
            set(path, "style", "mix-blend-mode:multiply");
        }
    }

    void add_picture(pugi::xml_node parent, const Mark& mark, const Visible& visible) {
        pugi::xml_node group = parent.append_child("g");
        set(group, "class", "picture");
        set(group, "opacity", fmt::format("{:.3f}", mark.style.opacity));
        set(group, "stroke-width", "0.8");
        set(group, "stroke-linejoin", "round");
        for_parts(mark, visible, [&](const Polygon& part, Index plate, const Outline& hidden) {
            for (std::size_t k = 2; k < part.size(); ++k) {
                add_patch(group, *mark.picture, {part[0], part[k - 1], part[k]}, flat_.plates[plate], hidden, 4);
            }
        });
        if (group.first_child().empty()) {
            parent.remove_child(group);
        }
    }

    /// SVG has no perspective, so a picture is laid in triangles that are small enough to do without it.
    void add_patch(pugi::xml_node group, const Texture& picture, const std::array<Pixel, 3>& corners,
                   const Plate& plate, const Outline& hidden, int splits_left) {
        const auto texel = [&](const Pixel& pixel) -> Eigen::Vector3d {
            const Pixel uv = (plate.uv_from_pixel * pixel.homogeneous()).hnormalized();
            return {tile * uv.x(), tile * (1 - uv.y()), 1};
        };
        Eigen::Matrix<double, 2, 3> pixels;
        Eigen::Matrix3d texels;
        std::array<Pixel, 3> middles;
        for (int k = 0; k < 3; ++k) {
            pixels.col(k) = corners[k];
            texels.col(k) = texel(corners[k]);
            middles[k] = (corners[k] + corners[(k + 1) % 3]) / 2;
        }
        const Eigen::Matrix<double, 2, 3> pixel_from_texel = pixels * texels.inverse();
        const auto strays = [&](const Pixel& middle) {
            return (pixel_from_texel * texel(middle) - middle).norm() > 0.5;
        };
        if (splits_left > 0 && std::ranges::any_of(middles, strays)) {
            for (int k = 0; k < 3; ++k) {
                add_patch(group, picture, {corners[k], middles[k], middles[(k + 2) % 3]}, plate, hidden,
                          splits_left - 1);
            }
            add_patch(group, picture, middles, plate, hidden, splits_left - 1);
            return;
        }
        Cover cover;
        cover.add(corners);
        const std::string name = fmt::format("patch{}", ++patches_);
        const std::string paint = fmt::format("url(#{})", name);
        const pugi::xml_node path =
            pixel_from_texel.allFinite() ? add_path(group, cover.outline(hidden), "patch", paint) : pugi::xml_node();
        if (!path.empty()) {
            set(path, "stroke", paint);
            const pugi::xml_node pattern = group.insert_child_before("pattern", path);
            set(pattern, "id", name);
            set(pattern, "xlink:href", "#" + pattern_of(picture));
            set(pattern, "patternTransform",
                fmt::format("matrix({:.7g})", fmt::join(std::span(pixel_from_texel.data(), 6), " ")));
        }
    }

    const std::string& pattern_of(const Texture& picture) {
        const auto [known, is_new] = patterns_.try_emplace(&picture, fmt::format("picture{}", patterns_.size() + 1));
        if (is_new) {
            pugi::xml_node pattern = root_.prepend_child("pattern");
            set(pattern, "id", known->second);
            set(pattern, "patternUnits", "userSpaceOnUse");
            const pugi::xml_node image = pattern.append_child("image");
            for (const pugi::xml_node node : {pattern, image}) {
                set(node, "width", fmt::format("{}", tile));
                set(node, "height", fmt::format("{}", tile));
            }
            set(image, "preserveAspectRatio", "none");
            set(image, "xlink:href", data_address(picture.encoded.view()));
        }
        return known->second;
    }

    static constexpr double tile = 1000;

    const Frame& frame_;
    const SvgOptions& options_;
    const Progress& progress_;
    FlatView flat_;
    Solids solids_;
    pugi::xml_document document_;
    pugi::xml_node root_;
    std::map<const Texture*, std::string> patterns_;
    int patches_ = 0;
};

}  // namespace
}  // namespace toile::svg

namespace toile {

std::string encode_view_svg(const Frame& frame, const View& view, const SvgOptions& options, const Progress& progress) {
    return svg::SvgWriter(frame, view, options, progress).text();
}

}  // namespace toile
