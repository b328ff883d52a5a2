#include <algorithm>
#include <cmath>
#include <utility>

#include "bind/frontier.h"
#include "rigging/sections.h"
#include "rigging/sketch.h"
#include "rigging/voxels.h"
#include "toile/mesh/stature.h"

namespace toile::bind {
namespace {

constexpr std::size_t max_ends = 40;

/// A frame whose plane X = 0 the solid is symmetric about.
std::optional<Affine> mirror_frame(const Solid& solid) {
    const Vec3 widest = widest_direction(solid.graph->places, solid.triangles, Vec3::UnitY());
    for (const Vec3& normal : {Vec3(1, 0, 0), Vec3(0, 0, 1), widest, widest.cross(Vec3::UnitY())}) {
        Eigen::AlignedBox1f extent;
        for (const Triangle& triangle : solid.triangles) {
            for (const Index node : triangle) {
                extent.extend(Eigen::Matrix<float, 1, 1>(normal.dot(solid.place(node) - solid.box.center())));
            }
        }
        const Vec3 centre = solid.box.center() + extent.center()[0] * normal;
        // Something that is longest across the plane is a snake or a beam, and its two ends are no pair of limbs.
        const bool lengthwise = extent.sizes()[0] > 0.96F * solid.size;
        if (!lengthwise && is_symmetric(solid, {centre, normal}, 0.008F)) {
            return Eigen::Translation3f(centre) * turn(std::atan2(-normal.z(), normal.x()), Vec3::UnitY());
        }
    }
    return std::nullopt;
}

/// The cells along the middle of the flesh, as a tree.
struct Knot {
    Vec3 place;
    float radius = 0;
    std::vector<int> children;
};

class Tracer {
public:
    std::vector<Stick> sticks;

    Tracer(const Voxels& voxels, float size, bool half, const Progress& progress)
        : voxels_(voxels), size_(size), half_(half) {
        const Index start = voxels.best([&](Index cell) {
            const Vec3& place = voxels.places[cell];
            const float off_the_plane = half && std::abs(place.x()) > voxels.spacing / 2 ? size : 0;
            return half && place.x() < -voxels.spacing / 2 ? -unreached
                                                           : voxels.radii[cell] - 0.01F * place.norm() - off_the_plane;
        });
        const Ways direct(voxels, start, false, progress, half);
        const Ways centred(voxels, start, true, progress, half);
        std::vector<Peak> ends = peaks_of(direct.lengths, 0.035F * size,
                                          [&](Index cell, const auto& visit) { voxels.for_neighbours(cell, visit); });
        ends.resize(std::min(ends.size(), max_ends));
        knots_.push_back({voxels.places[start], voxels.radii[start]});
        for (const Peak& end : ends) {
            graft(centred.path_to(end.top), end.prominence);
        }
        follow(0, joint_at(knots_[0], true));
    }

private:
    /// Adds the part of a path that lies clear of the tree so far, unless it only leads to a bump or a corner.
    void graft(const std::vector<Index>& path, float prominence) {
        auto first = path.end();
        int stem = -1;
        while (stem < 0) {
            const Vec3& place = voxels_.places[*--first];
            const auto gap = [&](const Knot& knot) { return (knot.place - place).norm(); };
            const auto nearest = std::ranges::min_element(knots_, {}, gap);
            if (gap(*nearest) <= 0.6F * nearest->radius + voxels_.spacing) {
                stem = static_cast<int>(nearest - knots_.begin());
            }
        }
        if (const float radius = knots_[stem].radius;
            prominence < 0.5F * radius || (voxels_.places[path.back()] - knots_[stem].place).norm() < 1.3F * radius) {
            return;
        }
        for (const Index cell : std::span(first, path.end())) {
            knots_[stem].children.push_back(static_cast<int>(knots_.size()));
            stem = static_cast<int>(knots_.size());
            knots_.push_back({voxels_.places[cell], voxels_.radii[cell]});
        }
    }

    [[nodiscard]] Vec3 joint_at(const Knot& knot, bool may_be_central) const {
        const bool central = half_ && may_be_central && knot.place.x() < 0.6F * knot.radius + voxels_.spacing / 2;
        return central ? Vec3(0, knot.place.y(), knot.place.z()) : knot.place;
    }

    /// Adds to `joints` those knots between two that a bend or a long stretch calls for.
    void divide(std::span<const Knot> run, bool must, std::vector<Knot>& joints) const {
        const Vec3& from = run.front().place;
        const Vec3& to = run.back().place;
        const float shortest = std::max(0.03F * size_, 3 * voxels_.spacing);
        std::size_t sharpest = 0;
        float bend = 1;
        float radius = 0;
        for (std::size_t i = 0; i < run.size(); ++i) {
            const Vec3& place = run[i].place;
            const float aside = (from + nearest_along(from, to, place) * (to - from) - place).norm();
            const float tolerance = 0.6F * run[i].radius + voxels_.spacing;
            const float room = std::min((place - from).norm(), (place - to).norm());
            if (aside > bend * tolerance && room > std::max(shortest, 1.5F * run[i].radius)) {
                bend = aside / tolerance;
                sharpest = i;
            }
            radius += run[i].radius / static_cast<float>(run.size());
        }
        const bool long_stretch = (to - from).norm() > std::clamp(5 * radius, 0.1F * size_, 0.25F * size_);
        if (run.size() > 2 && (sharpest > 0 || long_stretch || must)) {
            const std::size_t middle = sharpest > 0 ? sharpest : run.size() / 2;
            divide(run.first(middle + 1), false, joints);
            joints.push_back(run[middle]);
            divide(run.subspan(middle), false, joints);
        }
    }

    void follow(int fork, const Vec3& fork_place) {
        for (int knot : knots_[fork].children) {
            std::vector<Knot> run{{fork_place, knots_[fork].radius}, knots_[knot]};
            while (knots_[knot].children.size() == 1) {
                knot = knots_[knot].children.front();
                run.push_back(knots_[knot]);
            }
            const bool ends = knots_[knot].children.empty();
            if (!ends && (run.back().place - fork_place).norm() < run.front().radius) {
                follow(knot, fork_place);
                continue;
            }
            // A limb turns about the place where it leaves the trunk.
            const auto outside = std::ranges::find_if(
                run, [&](const Knot& other) { return (other.place - fork_place).norm() > 0.9F * run.front().radius; });
            const bool leaves =
                outside < run.end() - 2 && (outside + (run.end() - outside) / 3)->radius < 0.7F * run.front().radius;
            std::vector<Knot> joints;
            if (leaves) {
                joints.push_back(*outside);
            }
            divide(leaves ? std::span(outside, run.end()) : std::span(run), ends && !leaves, joints);
            if (!ends) {
                joints.push_back(run.back());
            }
            Vec3 last = fork_place;
            for (const Knot& joint : joints) {
                sticks.push_back({last, joint_at(joint, last.x() == 0)});
                last = sticks.back()[1];
            }
            follow(knot, last);
        }
    }

    const Voxels& voxels_;
    float size_;
    bool half_;
    std::vector<Knot> knots_;
};

}  // namespace

std::vector<Stick> middle_line(const Solid& solid, const Progress& progress) {
    const std::optional<Affine> mirror = mirror_frame(solid);
    const Affine model_from_grid = mirror.value_or(Affine(Eigen::Translation3f(solid.box.center())));
    const Voxels voxels(solid, model_from_grid, progress);
    std::vector<Stick> sticks;
    for (const auto& [from, to] : Tracer(voxels, solid.size, mirror.has_value(), progress).sticks) {
        sticks.push_back({model_from_grid * from, model_from_grid * to});
        if (const Vec3 flip(-1, 1, 1); mirror) {
            sticks.push_back({model_from_grid * from.cwiseProduct(flip), model_from_grid * to.cwiseProduct(flip)});
        }
    }
    return sticks;
}

}  // namespace toile::bind
