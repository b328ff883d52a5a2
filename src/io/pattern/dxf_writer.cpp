#include <fmt/format.h>
#include <glib.h>

#include <cmath>
#include <map>

#include "toile/io/pattern_file.h"

namespace toile {
namespace {

/// ASCII alone, with nothing that a CAD program would take for a code of its own.
std::string escaped(std::string_view text) {
    constexpr std::size_t longest = 980;
    const std::string clean = printable(text);
    std::string ascii;
    for (const char* at = clean.c_str(); *at != 0 && ascii.size() < longest; at = g_utf8_next_char(at)) {
        const gunichar code = g_utf8_get_char(at);
        if (code > 0xFFFF) {
            ascii += fmt::format("\\U+{:04X}\\U+{:04X}", 0xD800 + ((code - 0x10000) >> 10U), 0xDC00 + (code & 0x3FFU));
        } else if (code > '~' || code == '\\' || code == '^' || (code == '%' && at[1] == '%')) {
            ascii += fmt::format("\\U+{:04X}", code);
        } else {
            ascii += *at;
        }
    }
    return ascii;
}

/// R12 allows 31 capitals, digits and underscores.
std::string block_name(const PageGroup& piece, std::vector<std::string>& taken) {
    std::string name = piece.name.substr(0, 18) + (piece.size.empty() ? "" : "_" + piece.size.substr(0, 6));
    for (char& c : name) {
        c = g_ascii_isalnum(c) ? g_ascii_toupper(c) : '_';
    }
    while (std::ranges::count(taken, name) > 0) {
        name += fmt::format("_{}", taken.size());
    }
    return taken.emplace_back(name);
}

class DxfWriter {
public:
    std::string text;

    void group(int code, const auto& value) { fmt::format_to(std::back_inserter(text), "{:3}\r\n{}\r\n", code, value); }

    void entity(std::string_view kind, int layer, const Vec2& at) {
        group(0, kind);
        group(8, layer);
        point(10, at);
    }

    /// Lines of "Key: value", downwards.
    void fields(Vec2 at, std::initializer_list<std::pair<std::string_view, std::string>> fields) {
        for (const auto& [key, value] : fields) {
            if (!value.empty()) {
                entity("TEXT", 1, at);
                group(40, "5.0");
                group(1, fmt::format("{}: {}", key, escaped(value)));
                at.y() -= 0.008F;
            }
        }
    }

    void line(const PageLine& line) {
        const std::vector<Vec2>& points = line.points;
        const std::map<Ink, int> polylines{{Ink::cut, 1},   {Ink::internal, 8}, {Ink::fold, 8},
                                           {Ink::hole, 11}, {Ink::sew, 14},     {Ink::hole_sew, 14}};
        if (const auto layer = polylines.find(line.ink); layer != polylines.end()) {
            polyline(line, layer->second);
        } else if (line.ink == Ink::grain || line.ink == Ink::mirror) {
            entity("LINE", line.ink == Ink::grain ? 7 : 6, points[0]);
            point(11, points[1]);
        } else if (line.ink == Ink::notch) {
            const Vec2 inwards = points[1] - points[0];
            entity("POINT", 4, points[0]);
            group(30, fmt::format("{:.2f}", 1000 * inwards.norm()));
            group(50, fmt::format("{:.2f}", degrees(std::atan2(-inwards.y(), -inwards.x())) + 180));
        } else if (line.ink == Ink::drill) {
            entity("POINT", 13, (points[0] + points[points.size() / 2]) / 2);
        }
    }

private:
    void point(int code, const Vec2& at) {
        group(code, fmt::format("{:.4f}", 1000.0 * at.x()));
        group(code + 10, fmt::format("{:.4f}", 1000.0 * at.y()));
    }

    /// Every vertex is also a turn point or a curve point.
    void polyline(const PageLine& line, int layer) {
        const std::vector<Vec2>& points = line.points;
        entity("POLYLINE", layer, Vec2::Zero());
        group(66, 1);
        group(70, line.closed ? 1 : 0);
        for (const Vec2& vertex : points) {
            entity("VERTEX", layer, vertex);
        }
        group(0, "SEQEND");
        group(8, layer);
        const std::size_t count = points.size();
        for (std::size_t i = 0; i < count; ++i) {
            const Vec2 in = points[i] - points[(i + count - 1) % count];
            const Vec2 out = points[(i + 1) % count] - points[i];
            const bool turns = line.edges.empty() ? in.normalized().dot(out.normalized()) < std::cos(radians(15)) ||
                                                        (!line.closed && (i == 0 || i + 1 == count))
                                                  : std::ranges::count(line.edges, points[i], &PatternEdge::start) > 0;
            entity("POINT", turns ? 2 : 3, points[i]);
        }
    }
};

Vec2 place_for_text(const PageGroup& piece) {
    const auto grain = std::ranges::find(piece.lines, Ink::grain, &PageLine::ink);
    return (grain->points[0] + grain->points[1]) / 2;
}

}  // namespace

std::string encode_dxf(std::string_view style, std::span<const PageGroup> groups) {
    DxfWriter out;
    const auto section = [&](std::string_view name) {
        out.group(0, "SECTION");
        out.group(2, name);
    };
    section("HEADER");
    out.group(9, "$ACADVER");
    out.group(1, "AC1009");
    out.group(9, "$INSUNITS");
    out.group(70, 4);
    out.group(0, "ENDSEC");

    section("BLOCKS");
    std::vector<std::string> blocks;
    std::vector<std::string> sizes;
    for (const PageGroup& piece : groups) {
        if (piece.name.empty()) {
            continue;
        }
        if (std::ranges::count(sizes, piece.size) == 0) {
            sizes.push_back(piece.size);
        }
        out.entity("BLOCK", 1, Vec2::Zero());
        out.group(2, block_name(piece, blocks));
        out.group(70, 64);
        out.fields(place_for_text(piece),
                   {{"Piece Name", piece.name},
                    {"Size", piece.size},
                    {"Quantity",
                     fmt::format(fmt::runtime(piece.mirroring == Mirroring::pair ? "{0},{0}" : "{0}"), piece.copies)},
                    {"Material", piece.fabric}});
        for (const PageLine& line : piece.lines) {
            out.line(line);
        }
        out.group(0, "ENDBLK");
        out.group(8, 1);
    }
    out.group(0, "ENDSEC");

    section("ENTITIES");
    for (const std::string& block : blocks) {
        out.entity("INSERT", 1, Vec2::Zero());
        out.group(2, block);
    }
    out.fields(Vec2(0, -0.02F), {{"Style Name", std::string(style)},
                                 {"Author", "Toile"},
                                 {"Sample Size", sizes.empty() ? "" : sizes[(sizes.size() - 1) / 2]},
                                 {"Units", "METRIC"}});
    out.group(0, "ENDSEC");
    out.group(0, "EOF");
    return std::move(out.text);
}

}  // namespace toile
