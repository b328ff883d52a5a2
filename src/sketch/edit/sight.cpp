#include "edit/sight.h"

#include "toile/core/weak_cache.h"

namespace toile::sketch {
namespace {

Ball ball_of(std::span<const Point> points, const Facets* facets) {
    Box box;
    float longest = 0;
    Vec3 last = Vec3::Zero();
    for (const Point& point : points) {
        const Vec3 place = position_on(facets, point.spot);
        longest = box.isEmpty() || point.begins != 0 ? longest : std::max(longest, (place - last).squaredNorm());
        box.extend(place);
        last = place;
    }
    // A curve bulges from its chords by less than a quarter of their length.
    return box.isEmpty() ? Ball()
                         : Ball{box.center(), (box.sizes().norm() + widest_of(points)) / 2 + std::sqrt(longest) / 4};
}

std::shared_ptr<const ChunkBalls> measured(const Chunk& chunk, const Facets* facets) {
    auto balls = std::make_shared<ChunkBalls>();
    Box centres;
    for (std::size_t index = 0; index < chunk.size(); ++index) {
        balls->strokes.push_back(ball_of(chunk[index].points, facets));
        centres.extend(balls->strokes.back().centre);
    }
    balls->all.centre = centres.center();
    for (const Ball& ball : balls->strokes) {
        balls->all.radius = std::max(balls->all.radius, (ball.centre - balls->all.centre).norm() + ball.radius);
    }
    return balls;
}

/// The part of a loop on the positive side of a plane through the origin, by Sutherland and Hodgman's method.
std::vector<Eigen::Vector3d> clipped(std::span<const Eigen::Vector3d> loop, const Eigen::Vector3d& normal) {
    std::vector<Eigen::Vector3d> kept;
    for (std::size_t corner = 0; corner < loop.size(); ++corner) {
        const Eigen::Vector3d& next = loop[(corner + 1) % loop.size()];
        const double here = normal.dot(loop[corner]);
        const double there = normal.dot(next);
        if (here >= 0) {
            kept.push_back(loop[corner]);
        }
        if ((here >= 0) != (there >= 0)) {
            kept.emplace_back(loop[corner] + here / (here - there) * (next - loop[corner]));
        }
    }
    return kept;
}

}  // namespace

std::shared_ptr<const ChunkBalls> balls_of(const std::shared_ptr<const Chunk>& chunk, const Facets* facets) {
    if (facets != nullptr) {
        return measured(*chunk, facets);
    }
    static WeakCache<Chunk, std::shared_ptr<const ChunkBalls>> known;
    return known.get(chunk, [&] { return measured(*chunk, nullptr); });
}

Sight::Sight(const Support& support, const View& view) : facets_(support.facets.get()) {
    const Camera& camera = view.camera;
    const Eigen::Affine3d view_from_canvas =
        camera.world_from_view().cast<double>().inverse(Eigen::Isometry) * support.world_from_canvas.cast<double>();
    const double scale = (camera.orthographic ? 1 : camera.distance()) / view.pixel_span(camera.target);
    const Eigen::RowVector4d depth =
        camera.orthographic ? Eigen::RowVector4d::UnitW() : Eigen::RowVector4d(-view_from_canvas.matrix().row(2));
    pixel_from_canvas_.row(0) =
        view.size.width / 2.0 * depth + (camera.mirrored ? -scale : scale) * view_from_canvas.matrix().row(0);
    pixel_from_canvas_.row(1) = view.size.height / 2.0 * depth - scale * view_from_canvas.matrix().row(1);
    pixel_from_canvas_.row(2) = depth;
    depth_slope_ = depth.head<3>().norm();
    pixels_per_metre_ = scale * view_from_canvas.linear().row(1).norm();
    eye_ = view_from_canvas.inverse().matrix().col(camera.orthographic ? 2 : 3);
}

Rectangle Sight::pixels_of(const Ball& ball) const {
    const DeepPixel centre = seen(ball.centre);
    const double half_depth = ball.radius * depth_slope_;
    if (centre.z() <= 1.01 * half_depth) {
        constexpr float everywhere = 1e30F;
        return centre.z() + half_depth <= 0 ? Rectangle()
                                            : Rectangle(Vec2::Constant(-everywhere), Vec2::Constant(everywhere));
    }
    const Eigen::Vector2d pixel = centre.head<2>() / centre.z();
    const Eigen::Vector2d half =
        (pixel_from_canvas_.topLeftCorner<2, 3>() - pixel * pixel_from_canvas_.bottomLeftCorner<1, 3>())
            .rowwise()
            .norm() *
        (ball.radius / (centre.z() - half_depth));
    return {(pixel - half).cast<float>(), (pixel + half).cast<float>()};
}

bool Sight::hides(const Vec3& place) const {
    if (facets_ == nullptr) {
        return false;
    }
    const Vec3 to_eye = (eye_.head<3>() - eye_.w() * place.cast<double>()).cast<float>();
    // The ray starts a pixel away, so that it misses the facet that it leaves.
    const auto step = static_cast<float>(std::max(seen(place).z() / pixels_per_metre_, 1e-5 * (1 + place.norm())));
    const std::optional<Spot> hit = facets_->first_hit({place + step * to_eye.normalized(), to_eye.normalized()});
    return hit && (eye_.w() == 0 || (facets_->position(*hit) - place).norm() < to_eye.norm());
}

Loops Sight::cast(const Loops& pixels, const Affine& canvas_from_region, const Rectangle& window) const {
    const Eigen::Matrix<double, 3, 4> seen_from_region =
        pixel_from_canvas_ * canvas_from_region.matrix().cast<double>();
    Eigen::Matrix3d pixel_from_plane;
    pixel_from_plane << seen_from_region.leftCols<2>(), seen_from_region.col(3);
    const Eigen::Matrix3d plane_from_pixel = pixel_from_plane.inverse();
    if (!plane_from_pixel.allFinite()) {
        return {};
    }
    // What is within all four sides of the window is also short of the horizon.
    const std::array<Eigen::Vector3d, 4> sides{
        {{1, 0, -window.min().x()}, {-1, 0, window.max().x()}, {0, 1, -window.min().y()}, {0, -1, window.max().y()}}};
    Loops loops;
    for (const Loop& outline : pixels) {
        std::vector<Eigen::Vector3d> loop;
        for (const Vec2& pixel : outline) {
            loop.emplace_back(plane_from_pixel * Eigen::Vector3d(pixel.x(), pixel.y(), 1));
        }
        for (const Eigen::Vector3d& side : sides) {
            loop = clipped(loop, side);
        }
        Loop& on_plane = loops.emplace_back();
        for (const Eigen::Vector3d& corner : loop) {
            if (corner.z() > 0) {
                const Vec2 place = (corner.head<2>() / corner.z()).cast<float>();
                on_plane.emplace_back(place.cwiseMax(window.min()).cwiseMin(window.max()));
            }
        }
    }
    return loops;
}

}  // namespace toile::sketch
