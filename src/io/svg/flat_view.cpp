#include "svg/flat_view.h"

#include <Eigen/LU>
#include <map>

#include "toile/sketch/shown.h"
#include "toile/sketch/strips.h"

namespace toile::svg {
namespace {

using Place = Eigen::Vector3d;  ///< in the camera's frame
using Places = std::array<Place, 3>;
using Eigen::Affine3d;
using Eigen::Matrix3d;

/// A camera's projection, in double precision: what crosses the near plane lands very far out.
class Lens {
public:
    explicit Lens(const View& view)
        : view_from_world(view.camera.world_from_view().cast<double>().inverse()),
          size_(view.size.width, view.size.height),
          parallel_(view.camera.orthographic),
          near_(1e-3 * std::min(view.camera.distance(), 1.0F)) {
        const double scale =
            size_.y() / (2 * std::tan(view.camera.field_of_view / 2.0) * (parallel_ ? view.camera.distance() : 1));
        scale_ = Pixel(view.camera.mirrored ? -scale : scale, -scale);
    }

    Affine3d view_from_world;

    /// Nothing where the triangle is seen edge-on.
    [[nodiscard]] std::optional<Slope> nearness_of(const Places& places) const {
        const Place normal = (places[1] - places[0]).cross(places[2] - places[0]).normalized();
        const double offset = normal.dot(places[0]);
        const double divisor = parallel_ ? normal.z() : offset;
        if (!(std::abs(divisor) > 1e-7)) {
            return std::nullopt;
        }
        const Place rates =
            parallel_ ? Place(-normal.x(), -normal.y(), offset) : Place(normal.x(), normal.y(), -normal.z());
        return sight_from_pixel().transpose() * rates / divisor;
    }

    /// Of the plane through a place that faces the camera.
    [[nodiscard]] Slope nearness_at(const Place& place) const {
        return {0, 0, parallel_ ? place.z() : 1 / std::max(-place.z(), near_)};
    }

    [[nodiscard]] bool sees_front(const Places& places) const {
        const Place normal = (places[1] - places[0]).cross(places[2] - places[0]);
        return (parallel_ ? normal.z() : -normal.dot(places[0])) > 0;
    }

    [[nodiscard]] Matrix3d uv_from_pixel(const Places& places, const std::array<Vec2, 3>& uvs) const {
        Matrix3d sights;
        Matrix3d values;
        for (int k = 0; k < 3; ++k) {
            sights.col(k) << places[k].head<2>(), parallel_ ? 1 : -places[k].z();
            values.col(k) << uvs[k].cast<double>(), 1;
        }
        return values * sights.inverse() * sight_from_pixel();
    }

    /// Calls `visit` with each triangle that is left of one within the picture.
    void show(const Places& places, const auto& visit) const {
        Polygon polygon;
        for (int k = 0; k < 3; ++k) {
            const Place& from = places[k];
            const Place& to = places[(k + 1) % 3];
            const double here = parallel_ ? 1 : -from.z() - near_;
            const double there = parallel_ ? 1 : -to.z() - near_;
            if (here >= 0) {
                polygon.push_back(pixel_of(from));
            }
            if ((here < 0) != (there < 0)) {
                polygon.push_back(pixel_of((there * from - here * to) / (there - here)));
            }
        }
        constexpr double margin = 8;
        for (const Slope& side : {Slope(1, 0, margin), Slope(-1, 0, size_.x() + margin), Slope(0, 1, margin),
                                  Slope(0, -1, size_.y() + margin)}) {
            cut_down(polygon, side);
        }
        for (std::size_t k = 2; k < polygon.size(); ++k) {
            visit(Corners{polygon[0].cast<float>(), polygon[k - 1].cast<float>(), polygon[k].cast<float>()});
        }
    }

private:
    [[nodiscard]] Pixel pixel_of(const Place& place) const {
        return size_ / 2 + scale_.cwiseProduct(place.head<2>()) / (parallel_ ? 1 : -place.z());
    }

    /// To x and y in the camera's frame, at a depth of 1.
    [[nodiscard]] Matrix3d sight_from_pixel() const {
        return (Eigen::Scaling(Pixel(scale_.cwiseInverse())) * Eigen::Translation2d(-size_ / 2)).matrix();
    }

    Pixel size_;
    Pixel scale_;
    bool parallel_;
    double near_;
};

/// Adds one canvas to a flat view.
class CanvasFlattener {
public:
    CanvasFlattener(const PlacedCanvas& placed, const Camera& camera, const Lens& lens, FlatView& flat)
        : shown_(*placed.shown),
          seen_(sketch::seen_by(shown_, placed.world_from_canvas, camera)),
          camera_(camera),
          lens_(lens),
          flat_(flat) {}

    void add(const Progress& progress) {
        flat_.canvases.emplace_back();
        use_frame(seen_.world_from_canvas);
        add_sheet();
        for (const sketch::SeenLayer& layer : seen_.layers) {
            use_frame(layer.world_from_layer);
            layer.strokes.for_each([&](const sketch::StrokeView& stroke) {
                progress.check();
                add_stroke(stroke, layer);
            });
        }
    }

private:
    void use_frame(const Affine& world_from_frame) {
        const Affine3d view_from_frame = lens_.view_from_world * world_from_frame.cast<double>();
        if (view_from_frame.matrix() != view_from_frame_.matrix()) {
            plates_.clear();
        }
        view_from_frame_ = view_from_frame;
    }

    [[nodiscard]] Place place_of(const Vec3& position) const { return view_from_frame_ * position.cast<double>(); }

    [[nodiscard]] Places facet_places(Index facet) const {
        if (!shown_.posed) {
            return {place_of(Vec3::Zero()), place_of(Vec3::UnitX()), place_of(Vec3::UnitY())};
        }
        const Triangle& corners = shown_.posed->triangles()[facet];
        const auto positions = shown_.posed->positions();
        return {place_of(positions[corners[0]]), place_of(positions[corners[1]]), place_of(positions[corners[2]])};
    }

    Index add_plate(const Slope& nearness, std::size_t curve = 0) {
        flat_.plates.push_back({.canvas = flat_.canvases.size() - 1, .nearness = nearness, .curve = curve});
        return static_cast<Index>(flat_.plates.size() - 1);
    }

    /// Nothing where the facet is unseen. A plane is facet 0.
    std::optional<Index> plate_of(Index facet) {
        const auto [known, is_new] = plates_.try_emplace(facet);
        if (is_new) {
            const Places places = facet_places(facet);
            const bool front = lens_.sees_front(places) == (view_from_frame_.linear().determinant() > 0);
            if (const auto nearness = lens_.nearness_of(places);
                nearness && (front || !shown_.look.one_sided || !shown_.posed)) {
                known->second = add_plate(*nearness);
            }
        }
        return known->second;
    }

    /// Returns the area that it adds.
    double add_scraps(const Places& places, Index plate, Mark& mark) {
        double area = 0;
        std::vector<Pixel>& points = flat_.plates[plate].hull;
        lens_.show(places, [&](const Corners& corners) {
            const Polygon polygon = polygon_of(corners);
            mark.scraps.push_back({corners, plate});
            points.insert(points.end(), polygon.begin(), polygon.end());
            area += std::abs(area_of(polygon));
        });
        if (constexpr std::size_t many = 30'000; points.size() > many) {
            points = hull_of(std::move(points));
        }
        return area;
    }

    void keep(Mark mark) {
        if (!mark.scraps.empty()) {
            flat_.canvases.back().push_back(std::move(mark));
        }
    }

    void add_sheet() {
        const sketch::Look& look = shown_.look;
        Mark mark{.style = {.colour = look.paper.head<3>(), .opacity = look.paper.w() * seen_.opacity}};
        if (mark.style.opacity <= 0) {
            return;
        }
        const auto add_triangle = [&](Index facet, const Places& places, const std::array<Vec2, 3>& uvs) {
            if (const auto plate = plate_of(facet)) {
                flat_.plates[*plate].uv_from_pixel = lens_.uv_from_pixel(places, uvs);
                add_scraps(places, *plate, mark);
            }
        };
        if (shown_.posed) {
            const SplitTopology split = split_seams(*shown_.mesh.topology);
            mark.picture = split.uvs.empty() ? nullptr : look.texture;
            const auto uv = [&](Index vertex) { return split.uvs.empty() ? Vec2(0, 0) : split.uvs[vertex]; };
            for (Index facet = 0; facet < split.triangles.size(); ++facet) {
                const Triangle& corners = split.triangles[facet];
                add_triangle(facet, facet_places(facet), {uv(corners[0]), uv(corners[1]), uv(corners[2])});
            }
        } else {
            mark.picture = look.texture;
            const auto at = [&](const Vec2& uv) {
                return place_of({(uv.x() - 0.5F) * look.size.x(), (uv.y() - 0.5F) * look.size.y(), 0});
            };
            for (const Vec2& third : {Vec2(1, 0), Vec2(0, 1)}) {
                add_triangle(0, {at({0, 0}), at({1, 1}), at(third)}, {Vec2(0, 0), Vec2(1, 1), third});
            }
        }
        keep(std::move(mark));
    }

    /// A triangle's vertices on an edge may name either facet, so the facet is the one that holds its middle.
    [[nodiscard]] Index facet_under(const Triangle& corners) const {
        const auto facet = [&](int k) { return strips_.spots[corners[k]].facet; };
        if (facet(0) == facet(1) && facet(1) == facet(2)) {
            return facet(0);
        }
        const auto& vertices = strips_.vertices;
        return shown_.rest
            ->nearest((vertices[corners[0]].position + vertices[corners[1]].position + vertices[corners[2]].position) /
                      3)
            .facet;
    }

    [[nodiscard]] float fade_of(const sketch::StrokeView& stroke, const sketch::SeenLayer& layer) const {
        const sketch::Fade& fade = stroke.head.style.fade;
        if (!fade.fades()) {
            return 1;
        }
        const Vec3 middle = sketch::position_on(shown_.posed.get(), stroke.points[stroke.points.size() / 2].spot);
        const Vec3 to_eye =
            camera_.orthographic ? Vec3(-camera_.forward()) : Vec3(camera_.eye - layer.world_from_layer * middle);
        return fade.opacity(layer.world_from_layer.linear().inverse() * to_eye);
    }

    void add_stroke(const sketch::StrokeView& stroke, const sketch::SeenLayer& layer) {
        Mark mark{.stroke = stroke.head.id, .form = stroke.head.form, .style = stroke.head.style};
        mark.style.colour = layer.tint.value_or(mark.style.colour);
        mark.style.opacity *= layer.opacity * fade_of(stroke, layer);
        if (mark.style.opacity <= 0) {
            return;
        }
        strips_.clear();
        sketch::add_strip(stroke, shown_.rest.get(), strips_);
        const bool in_space =
            !shown_.rest && std::ranges::any_of(stroke.points, [](const auto& at) { return at.spot.at.z() != 0; });
        const std::size_t curve = flat_.plates.size() + 1;
        std::optional<Index> plate;
        double area = 0;
        double ink = 0;
        for (std::size_t t = 0; t < strips_.triangles.size(); ++t) {
            const Triangle& corners = strips_.triangles[t];
            Places places;
            double opacity = 0;
            for (int k = 0; k < 3; ++k) {
                const sketch::StripVertex& vertex = strips_.vertices[corners[k]];
                places[k] =
                    place_of(shown_.posed ? shown_.posed->position(strips_.spots[corners[k]]) : vertex.position);
                opacity += vertex.opacity / 3.0;
            }
            if (!in_space) {
                plate = plate_of(shown_.posed ? facet_under(corners) : 0);
            } else if (t % 4 == 0) {
                plate = add_plate(lens_.nearness_at((places[0] + places[1] + places[2]) / 3), curve);
            }
            const double added = plate ? add_scraps(places, *plate, mark) : 0;
            area += added;
            ink += added * opacity;
        }
        mark.style.opacity *= area > 0 ? static_cast<float>(ink / area) : 0;
        keep(std::move(mark));
    }

    const sketch::Shown& shown_;
    sketch::SeenCanvas seen_;
    const Camera& camera_;
    const Lens& lens_;
    FlatView& flat_;
    Affine3d view_from_frame_ = Affine3d::Identity();
    std::map<Index, std::optional<Index>> plates_;
    sketch::Strips strips_;
};

void add_solids(const Drawable& drawable, const Lens& lens, std::vector<Solid>& solids) {
    const std::vector<Vec3> positions = drawable.world_positions();
    const auto at = [&](Index vertex) -> Place { return lens.view_from_world * positions[vertex].cast<double>(); };
    for (const Triangle& triangle : triangulate(*drawable.surface.mesh.topology)) {
        const Places places{at(triangle[0]), at(triangle[1]), at(triangle[2])};
        if (const auto nearness = lens.nearness_of(places)) {
            lens.show(places, [&](const Corners& corners) { solids.push_back({corners, *nearness}); });
        }
    }
}

}  // namespace

FlatView flattened(const Frame& frame, const View& view, const Progress& progress) {
    const Lens lens(view);
    FlatView flat{.orthographic = view.camera.orthographic};
    for (const PlacedCanvas& canvas : frame.canvases) {
        CanvasFlattener(canvas, view.camera, lens, flat).add(progress);
    }
    for (Plate& plate : flat.plates) {
        plate.hull = hull_of(std::move(plate.hull));
    }
    for (const Drawable& drawable : frame.drawables) {
        if (const Material& material = drawable.surface.material;
            material.opacity >= 1 && material.alpha == Alpha::ignore) {
            add_solids(drawable, lens, flat.solids);
        }
    }
    return flat;
}

}  // namespace toile::svg
