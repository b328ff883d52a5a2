#include "texels.h"

#include <tbb/parallel_for.h>

#include <cmath>
#include <cstring>

#include "paint.h"

namespace toile::bake {
namespace {

struct FlatTriangle {
    Triangle vertices;
    Vec2 origin;  ///< in pixels from the top left
    Eigen::Matrix2f shares_from_offset;

    [[nodiscard]] Vec3 shares(int x, int y) const {
        const Vec2 last = shares_from_offset * (Vec2(x + 0.5F, y + 0.5F) - origin);
        return {1 - last.sum(), last.x(), last.y()};
    }
};

/// Gives each unpainted pixel the colour of the nearest painted one within `reach` steps, and the rest `ground`.
void spread(Image& image, int reach, const Vec3& ground) {
    const auto is_painted = [&](int x, int y) { return image.pixel(x, y)[3] != 0; };
    std::vector<std::pair<int, int>> front;
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            if (is_painted(x, y)) {
                front.emplace_back(x, y);
            }
        }
    }
    for (int step = 0; step < reach; ++step) {
        for (const auto& [x, y] : std::exchange(front, {})) {
            for (const auto& [to_x, to_y] : {std::pair(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
                if (std::min(to_x, to_y) >= 0 && to_x < image.width && to_y < image.height && !is_painted(to_x, to_y)) {
                    std::memcpy(image.pixel(to_x, to_y), image.pixel(x, y), 4);
                    front.emplace_back(to_x, to_y);
                }
            }
        }
    }
    Image plain(1, 1);
    set_pixel(plain, 0, 0, ground);
    for (std::size_t i = 0; i < image.rgba.size(); i += 4) {
        if (image.rgba[i + 3] == 0) {
            std::ranges::copy(plain.rgba, &image.rgba[i]);
        }
    }
}

}  // namespace

Image paint_texels(const Topology& faces, int side, const std::function<Vec3(const Texel&)>& colour_at) {
    const SplitTopology split = split_seams(faces);
    std::vector<FlatTriangle> triangles;
    std::vector<int> owners(side * side, -1);
    for (const auto& [a, b, c] : split.triangles) {
        const auto pixel = [&](Index v) { return Vec2(side * split.uvs[v].x(), side * (1 - split.uvs[v].y())); };
        Eigen::Matrix2f edges;
        edges << pixel(b) - pixel(a), pixel(c) - pixel(a);
        const FlatTriangle triangle{{split.source[a], split.source[b], split.source[c]}, pixel(a), edges.inverse()};
        const Eigen::Vector2i low = pixel(a).cwiseMin(pixel(b)).cwiseMin(pixel(c)).cast<int>().cwiseMax(0);
        const Eigen::Vector2i high = pixel(a).cwiseMax(pixel(b)).cwiseMax(pixel(c)).cast<int>().cwiseMin(side - 1);
        for (int y = low.y(); y <= high.y(); ++y) {
            for (int x = low.x(); x <= high.x(); ++x) {
                if ((triangle.shares(x, y).array() >= -1e-4F).all()) {
                    owners[y * side + x] = static_cast<int>(triangles.size());
                }
            }
        }
        triangles.push_back(triangle);
    }

    Image image(side, side);
    tbb::parallel_for(0, side, [&](int y) {
        for (int x = 0; x < side; ++x) {
            if (const int owner = owners[y * side + x]; owner >= 0) {
                set_pixel(image, x, y, colour_at({x, y, triangles[owner].vertices, triangles[owner].shares(x, y)}));
            }
        }
    });
    spread(image, 12, Vec3::Constant(0.88F));
    return image;
}

}  // namespace toile::bake
