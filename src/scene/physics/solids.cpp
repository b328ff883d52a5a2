#include "physics/solids.h"

#include "toile/mesh/weld.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/evaluate.h"
#include "toile/scene/prop_part.h"

namespace toile {
namespace {

using physics::PieceForm;
using physics::Solid;
using physics::SolidPiece;

constexpr int hull_points = 200;
/// Of a drawn obstacle: enough for sketches on canvases near its own to meet it.
constexpr float usual_ground_depth = 2;

/// Nothing for one that its scale makes oval or slanted.
std::optional<SolidPiece> exact_piece(const PropPart& prop, const Affine& placed) {
    const Transform parts = decomposed(placed);
    SolidPiece piece{.form = PieceForm::box,
                     .place = parts.translation,
                     .rotation = parts.rotation,
                     .half_size = prop.size.cwiseProduct(parts.scale.cwiseAbs()) / 2};
    const auto as_wide = [&](int axis) { return std::abs(piece.half_size[axis] / piece.half_size.x() - 1) < 0.005F; };
    if (prop.shape == PropShape::plane) {
        piece.half_size.y() = 1e-3F;
        piece.place -= parts.rotation * Vec3(0, piece.half_size.y(), 0);
    } else if (prop.shape == PropShape::sphere && as_wide(1) && as_wide(2)) {
        piece.form = PieceForm::sphere;
    } else if (prop.shape == PropShape::cylinder && as_wide(2)) {
        piece.form = PieceForm::cylinder;
    } else if (prop.shape != PropShape::box) {
        return std::nullopt;
    }
    return parts.matrix().linear().isApprox(placed.linear(), 1e-3F) ? std::optional(piece) : std::nullopt;
}

/// Triangles that share their corners wherever those are in one place, without those that have no area.
void add_surface(SolidPiece piece, Solid& solid) {
    piece.form = PieceForm::triangles;
    const std::vector<Index> welded = weld(piece.points);
    for (Triangle& corners : piece.triangles) {
        corners = {welded[corners[0]], welded[corners[1]], welded[corners[2]]};
    }
    std::erase_if(piece.triangles, [&](const Triangle& corners) {
        const Vec3& first = piece.points[corners[0]];
        return (piece.points[corners[1]] - first).cross(piece.points[corners[2]] - first).isZero(1e-12F);
    });
    if (!piece.triangles.empty()) {
        solid.push_back(std::move(piece));
    }
}

void add_mesh(std::vector<Vec3> points, const Topology& topology, bool convex, Solid& solid) {
    if (!convex) {
        add_surface({.points = std::move(points), .triangles = triangulate(topology)}, solid);
    } else if (!points.empty()) {
        solid.push_back({.points = physics::outermost(points, hull_points)});
    }
}

/// An unbroken piece of a stroke, or a loop of a region with its first point again at the end.
struct InkLine {
    std::vector<Vec3> points;
    float radius = 0;
};

std::vector<InkLine> lines_of(const sketch::Shown& shown, const Affine& placed) {
    const float scale = placed.linear().leftCols<2>().colwise().norm().mean();
    std::vector<InkLine> lines;
    for (const sketch::ShownLayer& layer : shown.layers) {
        (layer.views.empty() ? layer.strokes : layer.views.front().strokes).for_each([&](const auto& stroke) {
            sketch::for_each_run(stroke.points, [&](std::span<const sketch::Point> run) {
                InkLine& line = lines.emplace_back();
                for (const sketch::Point& point : run) {
                    line.points.push_back(placed * sketch::position_on(shown.posed.get(), point.spot));
                    line.radius += scale * point.width / 2 / static_cast<float>(run.size());
                }
                if (stroke.head.form == sketch::Form::region) {
                    line.points.push_back(line.points.front());
                    line.radius = 0;
                }
            });
        });
    }
    return lines;
}

/// Douglas and Peucker's.
std::vector<Vec3> thinned(std::span<const Vec3> points, float slack) {
    std::vector<Vec3> kept{points.front()};
    std::vector<std::size_t> ends{points.size() - 1};
    for (std::size_t first = 0; !ends.empty();) {
        const Vec3 chord = points[ends.back()] - points[first];
        const auto stray = [&](const Vec3& point) {
            const Vec3 from = point - points[first];
            return (from - chord * std::clamp(from.dot(chord) / (chord.squaredNorm() + 1e-20F), 0.0F, 1.0F)).norm();
        };
        const auto worst = std::ranges::max_element(points.begin() + first, points.begin() + ends.back(), {}, stray);
        if (stray(*worst) > slack) {
            ends.push_back(worst - points.begin());
        } else {
            first = ends.back();
            kept.push_back(points[first]);
            ends.pop_back();
        }
    }
    return kept;
}

/// Each line becomes a wall across the canvas, as thick as the line is wide.
void add_walls(std::span<const InkLine> lines, const Vec3& across, Solid& solid) {
    std::map<long, SolidPiece> by_width;
    for (const InkLine& line : lines) {
        SolidPiece& piece = by_width[std::lround(10 * std::log(line.radius + 1e-3F))];
        piece.radius = line.radius;
        const std::size_t first = piece.points.size();
        for (const Vec3& point : thinned(line.points, std::clamp(line.radius / 4, 5e-4F, 2e-3F))) {
            const auto last = static_cast<Index>(piece.points.size());
            piece.points.insert(piece.points.end(), {point - across, point + across});
            if (last > first) {
                piece.triangles.push_back({last - 2, last - 1, last});
                piece.triangles.push_back({last - 1, last + 1, last});
            }
        }
    }
    for (auto& entry : by_width) {
        add_surface(std::move(entry.second), solid);
    }
}

/// The hull of the ink, as a slab.
SolidPiece slab_of(std::span<const InkLine> lines, const Vec3& side, const Vec3& normal, float depth) {
    constexpr int directions = 64;
    std::vector<Vec3> outline;
    std::array<float, directions> reaches{};
    for (int n = 0; n < directions; ++n) {
        const Vec3 direction = turn(2 * pi * static_cast<float>(n) / directions, normal) * side;
        std::optional<Vec3> furthest;
        for (const InkLine& line : lines) {
            const auto reach = [&](const Vec3& point) { return point.dot(direction); };
            const Vec3 edge = std::ranges::max(line.points, {}, reach) + line.radius * direction;
            furthest = furthest && reach(*furthest) >= reach(edge) ? *furthest : edge;
        }
        outline.push_back(*furthest);
        reaches.at(n % (directions / 2)) += furthest->dot(direction);
    }
    const float narrowest = *std::min_element(reaches.begin(), reaches.begin() + directions / 2);
    const Vec3 across = normal * (depth > 0 ? depth : std::clamp(narrowest / 2, 0.02F, 1.0F)) / 2;
    SolidPiece slab;
    for (const Vec3& point : outline) {
        slab.points.insert(slab.points.end(), {point - across, point + across});
    }
    std::ignore = weld(slab.points);
    return slab;
}

void add_canvas(const PlacedCanvas& canvas, bool convex, float depth, Solid& solid) {
    const Affine& placed = canvas.world_from_canvas;
    const sketch::Shown& shown = *canvas.shown;
    if (shown.posed) {
        std::vector<Vec3> points(shown.posed->positions().size());
        std::ranges::transform(shown.posed->positions(), points.begin(), [&](const Vec3& at) { return placed * at; });
        add_mesh(std::move(points), *shown.mesh.topology, convex, solid);
        return;
    }
    const std::vector<InkLine> lines = lines_of(shown, placed);
    const Vec3 side = placed.linear().col(0).normalized();
    const Vec3 normal = side.cross(Vec3(placed.linear().col(1))).normalized();
    if (!convex) {
        add_walls(lines, normal * (depth > 0 ? depth : usual_ground_depth) / 2, solid);
    } else if (!lines.empty()) {
        solid.push_back(slab_of(lines, side, normal, depth));
    }
}

void add_object(const Placement& placement, bool convex, const PhysicsSettings& settings, Solid& solid) {
    const auto* prop = placement.object.as<PropPart>();
    const bool is_wrapped = settings.shape == PhysicsShape::hull;
    if (const auto piece = prop && !is_wrapped ? exact_piece(*prop, placement.world_from_object) : std::nullopt) {
        solid.push_back(*piece);
        return;
    }
    Frame frame;
    placement.object.part->evaluate(placement, frame);
    for (const Drawable& drawable : frame.drawables) {
        add_mesh(drawable.world_positions(), *drawable.surface.mesh.topology, convex || prop != nullptr, solid);
    }
    for (const PlacedCanvas& canvas : frame.canvases) {
        add_canvas(canvas, convex, settings.depth, solid);
    }
}

SolidPiece wrapped(const Solid& solid, PhysicsShape shape) {
    if (shape == PhysicsShape::hull) {
        std::vector<Vec3> points;
        for (const SolidPiece& piece : solid) {
            points.insert(points.end(), piece.points.begin(), piece.points.end());
        }
        return {.points = physics::outermost(points, hull_points)};
    }
    const Box box = physics::bounds_of(solid);
    const bool round = shape == PhysicsShape::sphere;
    return {.form = round ? PieceForm::sphere : PieceForm::box,
            .place = box.center(),
            .half_size = (round ? Vec3(Vec3::Constant(box.sizes().maxCoeff())) : Vec3(box.sizes())) / 2};
}

}  // namespace

Transform rigid_part(const Affine& matrix) {
    return {matrix.translation(), decomposed(matrix).rotation};
}

Solid solid_of(const Scene& scene, std::span<const ObjectId> members, double time, const PhysicsSettings& settings) {
    const Affine link_from_world = rigid_part(world_from_object(scene, members.front(), time)).matrix().inverse();
    const bool is_own = settings.shape == PhysicsShape::automatic;
    Solid solid;
    for (const ObjectId id : members) {
        const Object object = object_at(scene, id, time);
        add_object({scene, object, time, link_from_world * world_from_object(scene, id, time)},
                   settings.is_simulated() || !is_own, settings, solid);
    }
    return is_own || solid.empty() ? solid : Solid{wrapped(solid, settings.shape)};
}

}  // namespace toile
