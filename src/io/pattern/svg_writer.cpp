#include <fmt/format.h>

#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "toile/io/pattern_file.h"

namespace toile {
namespace {

std::string millimetres(double metres) {
    return fmt::format("{}", std::round(metres * 1e6) / 1e3 + 0.0);
}

std::string grey_of(float grey) {
    return fmt::format("#{0:02x}{0:02x}{0:02x}", std::lround(255 * grey));
}

void set(pugi::xml_node& node, const char* name, const std::string& value) {
    node.append_attribute(name) = value.c_str();
}

/// Draws one sheet, with y down from its top.
class SheetWriter {
public:
    explicit SheetWriter(float height) : height_(height) {}

    void add(pugi::xml_node parent, const PageGroup& group) const {
        pugi::xml_node node = parent.append_child("g");
        set(node, "class", group.name.empty() ? "toile-legend" : "toile-piece");
        if (!group.name.empty()) {
            set(node, "inkscape:label", group.name);
            set(node, "data-name", group.name);
            set(node, "data-size", group.size);
            set(node, "data-fabric", group.fabric);
            set(node, "data-copies", std::to_string(group.copies));
            set(node, "data-mirroring", enum_names(group.mirroring)[static_cast<int>(group.mirroring)]);
        }
        for (const PageLine& line : group.lines) {
            add(node.append_child("path"), line);
        }
        for (const PageText& text : group.texts) {
            add(node.append_child("text"), text);
        }
    }

private:
    [[nodiscard]] std::string at(const Vec2& point) const {
        return millimetres(point.x()) + "," + millimetres(static_cast<double>(height_) - point.y());
    }

    /// A long one is drawn in two halves, for near a half circle its radius says little of its shape.
    [[nodiscard]] std::string arc(const Vec2& start, const Vec2& through, const Vec2& end) const {
        const Eigen::Vector2d a = (start - through).cast<double>();
        const Eigen::Vector2d b = (end - through).cast<double>();
        const double cross = a.x() * b.y() - a.y() * b.x();
        const double radius = a.norm() * b.norm() * (b - a).norm() / (2 * std::abs(cross));
        if (!std::isfinite(radius) || radius > 1000) {
            return " L " + at(end);
        }
        const Eigen::Vector2d chord = (b - a).normalized();
        const Eigen::Vector2d bulge = Eigen::Vector2d(chord.y(), -chord.x()) * (cross < 0 ? 1 : -1);
        const double to_centre = std::sqrt(std::max(0.0, radius * radius - (b - a).squaredNorm() / 4));
        const double rise = a.dot(b) > 0 ? radius + to_centre : radius - to_centre;
        const std::string head = fmt::format(" A {0},{0} 0 0 {1} ", millimetres(radius), cross < 0 ? 0 : 1);
        return a.dot(b) < -0.2 * a.norm() * b.norm()
                   ? head + at(end)
                   : head + at((start + end) / 2 + (rise * bulge).cast<float>()) + head + at(end);
    }

    [[nodiscard]] std::string path_of(const PageLine& line) const {
        std::string path;
        for (std::size_t i = 0; i < line.points.size() && line.edges.empty(); ++i) {
            path += (i == 0 ? "M " : " L ") + at(line.points[i]);
        }
        for (std::size_t i = 0; i < line.edges.size(); ++i) {
            const PatternEdge& edge = line.edges[i];
            const Vec2& end = line.edges[(i + 1) % line.edges.size()].start;
            path += i == 0 ? "M " + at(edge.start) : "";
            if (edge.shape == EdgeShape::curve) {
                path += fmt::format(" C {} {} {}", at(edge.controls.at(0)), at(edge.controls.at(1)), at(end));
            } else if (edge.shape == EdgeShape::arc) {
                path += arc(edge.start, edge.controls.at(0), end);
            } else {
                for (const Vec2& point : edge.controls) {
                    path += edge.shape == EdgeShape::polyline ? " L " + at(point) : "";
                }
                path += " L " + at(end);
            }
        }
        return line.closed ? path + " Z" : path;
    }

    void add(pugi::xml_node node, const PageLine& line) const {
        const InkStyle style = style_of(line.ink);
        set(node, "class", enum_names(line.ink)[static_cast<int>(line.ink)]);
        set(node, "fill", "none");
        set(node, "stroke", grey_of(style.grey));
        set(node, "stroke-width", millimetres(style.width));
        if (!style.dashes.empty()) {
            std::vector<std::string> dashes(style.dashes.size());
            std::ranges::transform(style.dashes, dashes.begin(), millimetres);
            set(node, "stroke-dasharray", fmt::format("{}", fmt::join(dashes, " ")));
        }
        set(node, "d", path_of(line));
    }

    void add(pugi::xml_node node, const PageText& text) const {
        set(node, "transform", fmt::format("translate({}) rotate({:.2f})", at(text.at), 0 - degrees(text.angle)));
        set(node, "font-size", millimetres(text.height));
        set(node, "text-anchor", text.centred ? "middle" : "start");
        set(node, "fill", grey_of(text.grey));
        node.text() = text.text.c_str();
    }

    float height_;
};

}  // namespace

std::string encode_svg(std::string_view title, std::span<const PrintPage> sheets) {
    Eigen::Vector2d size = Eigen::Vector2d::Zero();
    for (const PrintPage& sheet : sheets) {
        size = Eigen::Vector2d(std::max<double>(size.x(), sheet.size.x()), size.y() + sheet.size.y());
    }
    pugi::xml_document document;
    pugi::xml_node root = document.append_child("svg");
    set(root, "xmlns", "http://www.w3.org/2000/svg");
    set(root, "xmlns:inkscape", "http://www.inkscape.org/namespaces/inkscape");
    set(root, "width", millimetres(size.x()) + "mm");
    set(root, "height", millimetres(size.y()) + "mm");
    set(root, "viewBox", fmt::format("0 0 {} {}", millimetres(size.x()), millimetres(size.y())));
    set(root, "font-family", "Inter, sans-serif");
    set(root, "stroke-linejoin", "round");
    set(root, "data-pattern", printable(title));
    root.append_child("title").text() = printable(title).c_str();
    double top = 0;
    for (const PrintPage& sheet : sheets) {
        pugi::xml_node layer = root.append_child("g");
        set(layer, "inkscape:groupmode", "layer");
        set(layer, "inkscape:label", sheet.title);
        set(layer, "transform", fmt::format("translate(0,{})", millimetres(top)));
        for (const PageGroup& group : sheet.groups) {
            SheetWriter(sheet.size.y()).add(layer, group);
        }
        top += sheet.size.y();
    }
    std::ostringstream text;
    document.save(text, " ", pugi::format_default, pugi::encoding_utf8);
    return std::move(text).str();
}

}  // namespace toile
