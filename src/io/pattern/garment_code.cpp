// The JSON of GarmentCode (Korosteleva and Sorkine-Hornung 2023), and of the pattern generator that came before it.
#include <fmt/format.h>

#include <cmath>
#include <set>

#include "pattern/curves.h"
#include "pattern/readers.h"
#include "toile/core/error.h"
#include "toile/core/value.h"
#include "toile/garment/geometry.h"

namespace toile {
namespace {

struct Dialect {
    float metres = 0.01F;
    bool absolute_curves = false;
    /// The generator's panels run either way round. GarmentCode's run anticlockwise seen from their right side.
    bool from_generator = false;
};

template <int size>
Eigen::Vector<float, size> vector_of(const Value& value, std::string_view what) {
    if (!value.is<Value::List>() || value.list().size() != size) {
        throw Error(fmt::format("{} must be {} numbers", what, size));
    }
    Eigen::Vector<float, size> vector;
    for (int i = 0; i < size; ++i) {
        vector[i] = static_cast<float>(value.list()[i].number());
    }
    if (!vector.allFinite()) {
        throw Error(fmt::format("{} is out of range", what));
    }
    return vector;
}

std::size_t index_of(const Value& value, std::size_t count, std::string_view what) {
    const double number = value.number();
    if (number < 0 || number >= static_cast<double>(count) || number != std::floor(number)) {
        throw Error(fmt::format("there is no {} {}: there are {}, counted from 0", what, number, count));
    }
    return static_cast<std::size_t>(number);
}

bool is_set(const Value& flag) {
    return flag.is<bool>() ? flag.flag() : flag.number() != 0;
}

std::string edge_name(std::size_t index) {
    return fmt::format("edge_{}", index);
}

void bend(PatternEdge& edge, const Vec2& end, const Value& curvature, const Dialect& dialect) {
    const Vec2 along = end - edge.start;
    const auto control = [&](const Value& value) -> Vec2 {
        const Vec2 given = vector_of<2>(value, "a control point");
        if (dialect.absolute_curves) {
            return given * dialect.metres;
        }
        return edge.start + given.x() * along + given.y() * Vec2(-along.y(), along.x());
    };
    edge.shape = EdgeShape::curve;
    if (curvature.is<Value::List>()) {
        edge.controls = handles_of_quadratic(edge.start, control(curvature), end);
        return;
    }
    const std::string& type = curvature.at("type").text();
    const Value::List& numbers = curvature.at("params").list();
    if (type == "quadratic" && numbers.size() == 1) {
        edge.controls = handles_of_quadratic(edge.start, control(numbers[0]), end);
    } else if (type == "cubic" && numbers.size() == 2) {
        edge.controls = {control(numbers[0]), control(numbers[1])};
    } else if (type == "circle" && numbers.size() == 3) {
        edge.shape = EdgeShape::arc;
        edge.controls = {middle_of_arc(edge.start, end, numbers[0].number() * dialect.metres, is_set(numbers[1]),
                                       is_set(numbers[2]))};
    } else {
        throw Error(fmt::format("a curvature of type '{}' with {} parameters is not known", type, numbers.size()));
    }
}

/// The edges in the order in which they join, whichever order and direction the file gives them in.
std::vector<PatternEdge> outline_of(const Value& panel, const Dialect& dialect) {
    struct Link {
        std::size_t from;
        std::size_t to;
        PatternEdge edge;
    };
    const Value::List& vertices = panel.at("vertices").list();
    const auto point = [&](std::size_t i) -> Vec2 { return vector_of<2>(vertices[i], "a vertex") * dialect.metres; };
    std::vector<Link> links;
    for (const Value& given : panel.at("edges").list()) {
        PatternEdge edge{.name = edge_name(links.size())};
        try {
            const Value::List& ends = given.at("endpoints").list();
            if (ends.size() != 2) {
                throw Error("it must have two endpoints");
            }
            const std::size_t from = index_of(ends[0], vertices.size(), "vertex");
            const std::size_t to = index_of(ends[1], vertices.size(), "vertex");
            edge.start = point(from);
            if (const Value* curvature = given.find("curvature"); curvature != nullptr && !curvature->is_null()) {
                bend(edge, point(to), *curvature, dialect);
            }
            const Value* label = given.find("label");
            edge.held = label != nullptr && (*label == Value("lower_interface") || *label == Value("strapless_top"));
            links.push_back({from, to, edge});
        } catch (const Error& error) {
            throw Error(fmt::format("edge {}: {}", links.size(), error.cause()));
        }
    }
    if (links.size() < 2 || links.size() > 10'000) {
        throw Error(fmt::format("it has {} edges, and needs from 2 to 10,000", links.size()));
    }
    std::vector<PatternEdge> outline;
    outline.reserve(links.size());
    for (auto link = links.begin(); link != links.end(); ++link) {
        const std::size_t at = link->to;
        const auto next =
            std::find_if(link + 1, links.end(), [&](const Link& l) { return l.from == at || l.to == at; });
        if (next == links.end() && (link + 1 != links.end() || at != links[0].from)) {
            throw Error(fmt::format("its outline is open at the end of {}", link->edge.name));
        }
        if (next != links.end()) {
            if (next->from != at) {
                std::swap(next->from, next->to);
                next->edge.start = point(at);
                std::ranges::reverse(next->edge.controls);
            }
            std::iter_swap(link + 1, next);
        }
        outline.push_back(link->edge);
    }
    return outline;
}

Transform placement_of(const Value& panel, const Dialect& dialect) {
    const Vec3 angles = vector_of<3>(panel.at("rotation"), "its rotation") * radians(1);
    return {.translation = vector_of<3>(panel.at("translation"), "its translation") * dialect.metres,
            .rotation =
                turn(angles.z(), Vec3::UnitZ()) * turn(angles.y(), Vec3::UnitY()) * turn(angles.x(), Vec3::UnitX())};
}

Vec3 on_body(const PatternPiece& piece, const Vec2& point) {
    return piece.place->by_hand->matrix() * Vec3(point.x(), point.y(), 0);
}

Box bounds_on_body(std::span<const PatternPiece> pieces) {
    Box box;
    for (const PatternPiece& piece : pieces) {
        for (const Vec2& point : chain_of(piece.outline)) {
            box.extend(on_body(piece, point));
        }
    }
    return box;
}

/// Shows the piece from its other side. It stays where it is on the body.
void turn_over(PatternPiece& piece) {
    for (PatternEdge& edge : piece.outline) {
        edge.start.x() *= -1;
        for (Vec2& control : edge.controls) {
            control.x() *= -1;
        }
    }
    piece.place->by_hand->rotation *= Quat(0, 0, 1, 0);
}

void turn_right_sides_up(Pattern& pattern, const Dialect& dialect) {
    const Vec3 middle = bounds_on_body(pattern.pieces).center();
    for (PatternPiece& piece : pattern.pieces) {
        Vec3 outwards = bounds_on_body({&piece, 1}).center() - middle;
        outwards.y() = 0;
        const float facing = outwards.dot(piece.place->by_hand->rotation * Vec3::UnitZ());
        const bool by_position = dialect.from_generator && std::abs(facing) > 0.01F;
        if (by_position ? facing < 0 : signed_area(chain_of(piece.outline)) < 0) {
            turn_over(piece);
        }
        run_anticlockwise(piece);
        // A sleeve is drawn lying on its side, and then turned to hang along the arm.
        piece.grain = std::abs((piece.place->by_hand->rotation * Vec3::UnitX()).y()) > 0.5F ? 0 : pi / 2;
    }
}

SeamKind kind_of(const Pattern& pattern, const Seam& seam) {
    const EdgeSpan& first = seam.first[0];
    const EdgeSpan& second = seam.second[0];
    const EdgePath a = edge_path(pattern.pieces[piece_index(pattern, first.piece)], first.edge);
    const EdgePath b = edge_path(pattern.pieces[piece_index(pattern, second.piece)], second.edge);
    const auto meet_at = [&](float end) { return (a.at(end) - b.at(1 - end)).norm() < 1e-5F; };
    if (first.piece == second.piece && (meet_at(0) || meet_at(1))) {
        return SeamKind::dart;
    }
    const float excess = std::abs(a.length() - b.length());
    return excess > 0.005F && excess > 0.05F * std::min(a.length(), b.length()) ? SeamKind::gather : SeamKind::plain;
}

Seam seam_of(const Value& stitch, const Pattern& pattern) {
    const Value::List items =
        stitch.is<Value::List>() ? stitch.list() : Value::List{stitch.at("from"), stitch.at("to")};
    if (items.size() < 2) {
        throw Error("it must name two edges");
    }
    const auto span_of = [&](const Value& side) {
        const PatternPiece& piece = pattern.pieces[piece_index(pattern, side.at("panel").text())];
        const std::string what = fmt::format("edge of '{}' numbered", piece.name);
        return EdgeSpan{.piece = piece.name, .edge = edge_name(index_of(side.at("edge"), piece.outline.size(), what))};
    };
    Seam seam{.name = fmt::format("stitch_{}", pattern.seams.size()),
              .first = {span_of(items[0])},
              .second = {span_of(items[1])}};
    // Two edges that meet with their right sides on one face run against each other.
    if (items.back() != Value("right_wrong")) {
        std::swap(seam.second[0].from, seam.second[0].to);
    }
    seam.kind = kind_of(pattern, seam);
    return seam;
}

/// A waist holds up a garment that has no shoulders. Older files have no label for it: it is then the top.
void hold_the_waist(Pattern& pattern) {
    std::set<std::pair<std::string, std::string>> sewn;
    for (const Seam& seam : pattern.seams) {
        sewn.emplace(seam.first[0].piece, seam.first[0].edge);
        sewn.emplace(seam.second[0].piece, seam.second[0].edge);
    }
    const bool labelled = std::ranges::any_of(pattern.pieces, [](const PatternPiece& piece) {
        return std::ranges::any_of(piece.outline, &PatternEdge::held);
    });
    const float top = bounds_on_body(pattern.pieces).max().y();
    const bool top_is_waist = !labelled && top < 1.25F;
    for (PatternPiece& piece : pattern.pieces) {
        const std::vector<EdgePath> paths = edge_paths(piece.outline);
        for (std::size_t i = 0; i < paths.size(); ++i) {
            PatternEdge& edge = piece.outline[i];
            const bool at_top = top_is_waist && on_body(piece, paths[i].at(0)).y() > top - 0.1F &&
                                on_body(piece, paths[i].at(1)).y() > top - 0.1F &&
                                (on_body(piece, paths[i].at(1)) - on_body(piece, paths[i].at(0)))
                                        .normalized()
                                        .cross(piece.place->by_hand->rotation * Vec3::UnitZ())
                                        .y() > 0.7F;
            edge.held = (edge.held || at_top) && !sewn.contains({piece.name, edge.name});
        }
    }
}

Dialect dialect_of(const Value& root) {
    Dialect dialect;
    const Value* parameters = root.find("parameters");
    dialect.from_generator = parameters != nullptr && parameters->is<Value::Record>() && !parameters->record().empty();
    const Value* properties = root.find("properties");
    if (properties == nullptr) {
        return dialect;
    }
    if (const Value* units = properties->find("units_in_meter")) {
        if (!units->is<double>() || units->number() < 1e-3 || units->number() > 1e6) {
            throw Error(fmt::format("units_in_meter cannot be {}", to_json(*units)));
        }
        dialect.metres = static_cast<float>(1 / units->number());
    }
    const Value* curves = properties->find("curvature_coords");
    dialect.absolute_curves = curves != nullptr && *curves == Value("absolute");
    const Value* normalised = properties->find("normalized_edge_loops");
    dialect.from_generator = dialect.from_generator || normalised == nullptr || !is_set(*normalised);
    return dialect;
}

}  // namespace

PatternFile read_garment_code(std::string_view text) {
    const Value root = parse_json(text);
    const Value* given = root.is<Value::Record>() ? root.find("pattern") : nullptr;
    if (given == nullptr || given->find("panels") == nullptr || given->at("panels").record().empty()) {
        throw Error("this is no GarmentCode pattern: it has no panels under \"pattern\"");
    }
    const Dialect dialect = dialect_of(root);
    PatternFile file;
    Pattern& pattern = file.pattern;
    for (const auto& [name, panel] : given->at("panels").record()) {
        try {
            pattern.pieces.push_back({.name = name,
                                      .outline = outline_of(panel, dialect),
                                      .place = PiecePlace{.by_hand = placement_of(panel, dialect)}});
        } catch (const Error& error) {
            throw Error(fmt::format("panel '{}': {}", name, error.cause()));
        }
    }
    turn_right_sides_up(pattern, dialect);
    if (dialect.from_generator && bounds_on_body(pattern.pieces).min().y() < -0.05F) {
        for (PatternPiece& piece : pattern.pieces) {
            piece.place->by_hand->translation.y() += 1.1F;
        }
        file.notes.emplace_back("Its panels reach below the floor, so heights were taken from a waist 1.1 m up");
    }
    if (const Value* stitches = given->find("stitches")) {
        for (const Value& stitch : stitches->list()) {
            try {
                pattern.seams.push_back(seam_of(stitch, pattern));
            } catch (const Error& error) {
                throw Error(fmt::format("stitch {}: {}", pattern.seams.size(), error.cause()));
            }
        }
    }
    hold_the_waist(pattern);
    return file;
}

}  // namespace toile
