#include "sketch/packed_strokes.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "sketch/coarse_strips.h"
#include "sketch/region_rim.h"
#include "toile/core/error.h"

namespace toile::gl {
namespace {

using sketch::Medium;
using sketch::StripVertex;

static_assert(sizeof(StrokeVertex) == 16 && sizeof(RaisedVertex) == 12);

constexpr std::uint32_t region_medium = 5;  // in stroke.glsl
constexpr std::uint32_t rim_bit = 1U << 16;
/// Nearer to the centre line than this, `outward` tells no direction.
constexpr float least_v = 0.02F;
/// In widths. A shorter reach would lose its direction, along which the edge is softened.
constexpr float least_reach = 0.001F;

std::int32_t scaled(float value, float most) {
    const float product = std::min(std::max(-1.0F, value), 1.0F) * most;
    return static_cast<std::int32_t>(product + std::copysign(0.5F, product));
}

std::int16_t short_of(float value) {
    return static_cast<std::int16_t>(scaled(value, 32767));
}

std::uint32_t byte_of(float share) {
    return scaled(share, 255);
}

/// Packs the pieces of one stroke.
class StrokePacker {
public:
    StrokePacker(PackedStrokes& packed, StrokeRecord& record)
        : packed_(packed), record_(record), number_(packed.first_stroke + packed.records.size()) {}

    void add_line(const Piece& piece) {
        find_reaches(piece);
        add_indices(piece);
        if (record_.shader == StrokeShader::brush) {
            packed_.runs.resize(packed_.vertices.size());
            for (const StripVertex& vertex : piece.vertices) {
                packed_.runs.push_back(vertex.uv.x());
            }
        }
    }

    void add_inside(const Piece& piece) {
        reaches.assign(piece.vertices.size(), Vec3(0.5F, 0, 0));
        has_v_ = false;
        add_indices(piece);
    }

    /// After `add_line` or `add_inside`.
    void place_in_space(const Piece& piece, const Vec3& region_normal, std::uint32_t flags = 0) {
        if (!record_.flat) {
            raise(piece, region_normal);
        }
        for (std::size_t index = 0; index < piece.vertices.size(); ++index) {
            add_vertex(piece.vertices[index], piece.vertices[index].position.head<2>(), reaches[index].head<2>(),
                       flags);
        }
    }

    void place_on_facets(const Piece& piece, std::span<const sketch::Spot> spots, const sketch::Facets& facets) {
        packed_.raised.resize(packed_.vertices.size());
        FacetFrame frame;
        for (std::size_t index = 0; index < piece.vertices.size(); ++index) {
            const sketch::Spot& spot = spots[index];
            if (index == 0 || spot.facet != spots[index - 1].facet) {
                frame = FacetFrame(facets, spot.facet);
            }
            const Vec2 out = frame.way_out(spot.at.head<2>());
            packed_.raised.push_back({static_cast<float>(spot.facet), {short_of(out.x()), short_of(out.y()), 0, 0}});
            add_vertex(piece.vertices[index], spot.at.head<2>(), frame.axes * reaches[index], 0);
        }
    }

private:
    /// Along a facet's first edge, and to the left of that, as stroke.vert has them.
    struct FacetFrame {
        FacetFrame() = default;
        FacetFrame(const sketch::Facets& facets, Index facet) {
            const auto [a, b, c] = facets.triangles()[facet];
            const Vec3 first = facets.positions()[b] - facets.positions()[a];
            const Vec3 second = facets.positions()[c] - facets.positions()[a];
            axes << first.normalized().transpose(), facets.normal(facet).cross(first.normalized()).transpose();
            const auto right_of = [&](const Vec3& edge) { return Vec2(axes.row(1) * edge, -axes.row(0) * edge); };
            outs = {right_of(second - first).normalized(), right_of(-second).normalized(), Vec2(0, -1)};
        }

        [[nodiscard]] Vec2 way_out(const Vec2& at) const {
            const std::array shares{1 - at.sum(), at.x(), at.y()};
            Vec2 out = Vec2::Zero();
            for (int corner = 0; corner < 3; ++corner) {
                out += shares[corner] < 1e-5F ? outs[corner] : Vec2::Zero();
            }
            return out.normalized();
        }

        Eigen::Matrix<float, 2, 3> axes = Eigen::Matrix<float, 2, 3>::Zero();
        std::array<Vec2, 3> outs{Vec2::Zero(), Vec2::Zero(), Vec2::Zero()};  ///< of the edge opposite each corner
    };

    void find_reaches(const Piece& piece) {
        has_v_ = true;
        reaches.resize(piece.vertices.size());
        lacks.resize(piece.vertices.size());
        bool has_lack = false;
        bool has_points = false;
        for (std::size_t index = 0; index < piece.vertices.size(); ++index) {
            const float v = std::abs(piece.vertices[index].uv.y());
            lacks[index] = v < least_v ? INFINITY : -1;
            reaches[index] =
                v < least_v ? Vec3(0.5F, 0, 0) : Vec3(piece.vertices[index].outward * (1 / (v * record_.widest)));
            has_lack = has_lack || v < least_v;
            has_points = has_points || is_pointed(index);
        }
        if (has_points) {
            blunt_points(piece);
        }
        if (has_lack) {
            lend_reaches(piece);
        }
    }

    /// The shader takes the width from the reach, so a vertex on the centre line borrows that of the neighbour whose
    /// own centre is nearest.
    static void lend_reaches(const Piece& piece) {
        for (const Triangle& triangle : piece.triangles) {
            for (const Index borrower : triangle) {
                float& lack = lacks[borrower - piece.first];
                for (int corner = 0; corner < 3 && lack > 0; ++corner) {
                    const StripVertex& lender = piece.corner(triangle[corner]);
                    const float apart =
                        (lender.position - lender.outward - piece.corner(borrower).position).squaredNorm();
                    if (lacks[triangle[corner] - piece.first] < 0 && apart < lack) {
                        reaches[borrower - piece.first] = reaches[triangle[corner] - piece.first];
                        lack = apart;
                    }
                }
            }
        }
    }

    static bool is_pointed(std::size_t vertex) {
        return lacks[vertex] < 0 && reaches[vertex].squaredNorm() < 0.99F * least_reach * least_reach;
    }

    /// Where a line comes to a point, each side goes on in the direction that it had before.
    static void blunt_points(const Piece& piece) {
        for (const Triangle& triangle : piece.triangles) {
            for (const Index corner : triangle) {
                if (!is_pointed(corner - piece.first)) {
                    continue;
                }
                for (const Index other : triangle) {
                    if (const float side = piece.corner(other).uv.y() * piece.corner(corner).uv.y();
                        side != 0 && lacks[other - piece.first] < 0 && !is_pointed(other - piece.first)) {
                        reaches[corner - piece.first] =
                            std::copysign(least_reach, side) * reaches[other - piece.first].normalized();
                    }
                }
            }
        }
    }

    void raise(const Piece& piece, const Vec3& region_normal) {
        std::vector<Vec3> normals(piece.vertices.size(), region_normal);
        for (const Triangle& triangle : region_normal.isZero() ? piece.triangles : std::span<const Triangle>()) {
            const auto [a, b, c] = triangle;
            const Vec3& apex = piece.corner(a).position;
            const Vec3 normal = (piece.corner(b).position - apex).cross(piece.corner(c).position - apex);
            for (const Index corner : triangle) {
                Vec3& sum = normals[corner - piece.first];
                sum += sum.dot(normal) < 0 ? -normal : normal;
            }
        }
        packed_.raised.resize(packed_.vertices.size());
        for (std::size_t index = 0; index < piece.vertices.size(); ++index) {
            const Vec3 tilt = (normals[index].stableNormalized() - Vec3::UnitZ()) / 2;
            packed_.raised.push_back(
                {piece.vertices[index].position.z(),
                 {short_of(tilt.x()), short_of(tilt.y()), short_of(tilt.z()), short_of(reaches[index].z())}});
        }
    }

    void add_vertex(const StripVertex& vertex, const Vec2& at, const Vec2& reach, std::uint32_t flags) {
        const auto v = static_cast<std::uint32_t>(has_v_ ? scaled(vertex.uv.y(), 16383) : 0);
        packed_.vertices.push_back(
            {at, {short_of(reach.x()), short_of(reach.y())}, number_ | byte_of(vertex.opacity) << 8 | flags | v << 17});
    }

    void add_indices(const Piece& piece) {
        const auto offset = static_cast<Index>(packed_.vertices.size()) - record_.first_vertex - piece.first;
        const std::size_t start = packed_.indices.size();
        packed_.indices.resize(start + (record_.long_indices ? 6 : 3) * piece.triangles.size());
        std::uint16_t* next = packed_.indices.data() + start;
        for (const Triangle& triangle : piece.triangles) {
            for (const Index corner : triangle) {
                if (record_.long_indices) {
                    next = std::ranges::copy(std::bit_cast<std::array<std::uint16_t, 2>>(corner + offset), next).out;
                } else {
                    *next++ = static_cast<std::uint16_t>(corner + offset);
                }
            }
        }
    }

    PackedStrokes& packed_;
    StrokeRecord& record_;
    std::uint32_t number_;
    bool has_v_ = true;
    static inline thread_local std::vector<Vec3> reaches;
    /// Negative for a vertex with a reach of its own; else the square of how far off its lender's centre is.
    static inline thread_local std::vector<float> lacks;
};

StrokeRecord record_of(const sketch::StrokeView& stroke, const Piece& piece, bool on_plane) {
    const sketch::Style& style = stroke.head.style;
    const bool is_line = stroke.head.form == sketch::Form::line;
    Box box = piece.vertices.empty() ? Box(Vec3::Zero()) : Box();
    float least_opacity = style.opacity;
    for (const StripVertex& vertex : piece.vertices) {
        box.extend(vertex.position);
        least_opacity = std::min(least_opacity, vertex.opacity);
    }
    const bool is_solid = !is_line || style.medium == Medium::ink || style.medium == Medium::marker;
    StrokeRecord record{.centre = box.center(),
                        .reach = box.sizes() / 2,
                        .flat = on_plane && box.min().z() == 0 && box.max().z() == 0,
                        .covers = is_solid && least_opacity == 1 && style.mode == sketch::Mode::overlay,
                        .fades = style.fade.fades(),
                        .multiplies = style.mode == sketch::Mode::blend,
                        .is_region = !is_line};
    if (is_line && style.medium != Medium::ink && !record.covers) {
        record.shader = static_cast<StrokeShader>(style.medium);
    }
    for (const sketch::Point& point : stroke.points) {
        record.widest = std::max(record.widest, point.width);
    }
    return record;
}

std::array<std::uint32_t, 2> style_of(const sketch::Head& head, float widest) {
    const sketch::Style& style = head.style;
    const auto medium = head.form == sketch::Form::region ? region_medium : static_cast<std::uint32_t>(style.medium);
    return {byte_of(style.colour.x()) | byte_of(style.colour.y()) << 8 | byte_of(style.colour.z()) << 16 |
                byte_of(style.opacity) << 24,
            (std::bit_cast<std::uint32_t>(widest) & ~15U) | static_cast<std::uint32_t>(style.mode) << 3 | medium};
}

}  // namespace

void PackedStrokes::start(std::size_t first) {
    first_stroke = first;
    vertices.clear();
    runs.clear();
    raised.clear();
    indices.clear();
    styles.clear();
    records.clear();
}

void PackedStrokes::add(const sketch::StrokeView& stroke, const sketch::Strips& strips, const sketch::Strip& strip,
                        const sketch::Facets* facets, bool coarsely) {
    const Piece piece{std::span(strips.vertices).subspan(strip.first_vertex, strip.vertex_count),
                      std::span(strips.triangles).subspan(strip.first_triangle, strip.triangle_count),
                      strip.first_vertex};
    StrokeRecord record = record_of(stroke, piece, facets == nullptr);
    record.first_vertex = static_cast<std::uint32_t>(vertices.size());
    record.overlaps = strip.overlaps;
    StrokePacker packer(*this, record);
    const auto add_level = [&](StrokeLevel& level, float error, const auto& add_pieces) {
        level = {.first_index = static_cast<std::uint32_t>(indices.size()), .error = error};
        add_pieces();
        level.index_count = (indices.size() - level.first_index) / (record.long_indices ? 2 : 1);
    };

    if (piece.triangles.empty()) {
        add_level(record.levels[0], 0, [] {});
    } else if (stroke.head.form == sketch::Form::region) {
        sketch::Strips rim;
        record.widest = add_rim(piece, rim);
        record.long_indices = piece.vertices.size() + rim.vertices.size() > UINT16_MAX;
        const Vec3 normal = rim.vertices.empty()
                                ? Vec3::UnitZ()
                                : rim.vertices[1].outward.cross(rim.vertices[2].position - rim.vertices[0].position);
        add_level(record.levels[0], 0, [&] {
            packer.add_line({rim.vertices, rim.triangles});
            packer.place_in_space({rim.vertices, {}}, normal.stableNormalized(), rim_bit);
            packer.add_inside(piece);
            packer.place_in_space(piece, normal.stableNormalized());
        });
    } else {
        record.long_indices = 2 * piece.vertices.size() > UINT16_MAX;
        add_level(record.levels[0], 0, [&] {
            packer.add_line(piece);
            if (facets != nullptr) {
                packer.place_on_facets(piece, std::span(strips.spots).subspan(strip.first_vertex), *facets);
            } else {
                packer.place_in_space(piece, Vec3::Zero());
            }
        });
        const auto is_break = [](const sketch::Point& point) { return point.begins != 0; };
        if (coarsely && record.flat && std::ranges::none_of(stroke.points.subspan(1), is_break)) {
            thread_local CoarseStrips coarse;
            coarse.trace(piece.vertices, record.widest);
            for (std::size_t level = 1; level < record.levels.size() && coarse.coarsen(); ++level) {
                add_level(record.levels[level], coarse.error(), [&] {
                    const Piece simpler{coarse.strips().vertices, coarse.strips().triangles};
                    packer.add_line(simpler);
                    packer.place_in_space(simpler, Vec3::Zero());
                });
            }
        }
    }
    indices.resize(indices.size() + indices.size() % 2);
    runs.resize(runs.empty() ? 0 : vertices.size());
    raised.resize(raised.empty() ? 0 : vertices.size());
    styles.push_back(style_of(stroke.head, record.widest));
    records.push_back(record);
}

bool PackedStrokes::add_roughly(const sketch::StrokeView& stroke, float error) {
    thread_local CoarseStrips coarse;
    if (stroke.head.form != sketch::Form::line || !coarse.outline(stroke.points, error)) {
        return false;
    }
    const sketch::Strips& strips = coarse.strips();
    add(stroke, strips, strips.strips[0], nullptr, false);
    // Its box must hold the true line, whose ends and bends were cut.
    StrokeRecord& record = records.back();
    record.levels[0].error = coarse.error();
    record.reach.head<2>().array() += coarse.error();
    return true;
}

void pack_strokes(const sketch::Chunk& chunk, std::size_t first, const sketch::Facets* facets, float error,
                  PackedStrokes& packed) {
    if (chunk.size() > sketch::Chunk::max_strokes) {
        throw Error(fmt::format("a drawing is damaged: it has {} strokes in a row, where {} is the most", chunk.size(),
                                sketch::Chunk::max_strokes));
    }
    packed.start(first);
    sketch::Strips strips;
    for (std::size_t index = first; index < chunk.size(); ++index) {
        if (error > 0 && facets == nullptr && packed.add_roughly(chunk[index], error)) {
            continue;
        }
        strips.clear();
        sketch::add_strip(chunk[index], facets, strips);
        packed.add(chunk[index], strips, strips.strips.back(), facets, true);
    }
}

}  // namespace toile::gl
