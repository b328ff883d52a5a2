#include "skeleton_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "output.h"
#include "toile/core/error.h"
#include "toile/core/fields.h"
#include "toile/io/bvh.h"
#include "toile/mesh/triangle_tree.h"
#include "toile/scene/rigged_part.h"
#include "toile/skin/bind.h"

namespace toile {
namespace {

/// One way to lay a skeleton in the meshes.
struct Placing {
    Affine matrix = Affine::Identity();
    std::string note;
    float misfit = std::numeric_limits<float>::max();
};

Box box_of(std::span<const Stick> sticks, const Affine& matrix) {
    Box box;
    for (const auto& [from, to] : sticks) {
        box.extend(matrix * from).extend(matrix * to);
    }
    return box;
}

class Fitter {
public:
    explicit Fitter(std::span<const Surface> surfaces) {
        std::vector<Vec3> all;
        for (const Surface& surface : surfaces) {
            for (const Index v : surface.mesh.topology->corner_vertices) {
                all.push_back(surface.mesh.positions[v]);
            }
        }
        box_ = bounds(all);
        for (std::size_t i = 0; i < all.size(); i += all.size() / 500 + 1) {
            points_.push_back(all[i]);
        }
    }

    /// With `may_move`, a skeleton that fits in no unit is scaled and moved to fill the meshes' box.
    [[nodiscard]] Placing place(std::span<const Stick> sticks, const MeshOptions& options, bool may_move) const {
        Placing best;
        const auto consider = [&](const Affine& matrix, const std::string& note) {
            // The plainer readings come first, and give way only to one that is clearly better.
            if (const float own = misfit(sticks, matrix); own < 0.7F * best.misfit) {
                best = {matrix, note, own};
            }
        };
        const std::vector ups = options.up ? std::vector{*options.up} : std::vector{UpAxis::y, UpAxis::z};
        using enum LengthUnit;
        for (const LengthUnit unit : options.units ? std::vector{*options.units} : std::vector{m, cm, mm, in}) {
            for (const UpAxis up : ups) {
                const bool inferred = (!options.units && unit != m) || (!options.up && up != UpAxis::y);
                if (!options.units && unit != m && !is_plausible(box_of(sticks, model_from_file(up, unit)))) {
                    continue;
                }
                consider(model_from_file(up, unit),
                         inferred ? fmt::format("took the unit as {} and {} as up, which puts it in the mesh",
                                                to_value(unit).text(), up == UpAxis::y ? 'Y' : 'Z')
                                  : "");
            }
        }
        for (const UpAxis up : may_move ? ups : std::vector<UpAxis>()) {
            const Affine upright = model_from_file(up, m);
            const Box box = box_of(sticks, upright);
            const int axis =
                box.sizes().y() > 0.5F * box.sizes().maxCoeff() ? 1 : (box.sizes().x() > box.sizes().z() ? 0 : 2);
            const float scale = 0.96F * box_.sizes()[axis] / box.sizes()[axis];
            consider(Eigen::Translation3f(box_.center()) * Eigen::Scaling(scale) * Eigen::Translation3f(-box.center()) *
                         upright,
                     fmt::format("took {} as up, scaled it by {:.3g} and moved it into the mesh",
                                 up == UpAxis::y ? 'Y' : 'Z', scale));
        }
        return best;
    }

private:
    /// A small enough unit brings any skeleton near the origin, and so near most meshes.
    [[nodiscard]] bool is_plausible(const Box& skeleton) const {
        return skeleton.intersects(box_) && skeleton.diagonal().norm() > 0.2F * box_.diagonal().norm();
    }

    /// The mean distance from the skin to the bones, and from the bones to the skin.
    [[nodiscard]] float misfit(std::span<const Stick> sticks, const Affine& matrix) const {
        std::vector<float> from_skin(points_.size(), std::numeric_limits<float>::max());
        float sum = 0;
        for (const Stick& stick : sticks) {
            const Vec3 from = matrix * stick[0];
            const Vec3 to = matrix * stick[1];
            float nearest = std::numeric_limits<float>::max();
            for (std::size_t i = 0; i < points_.size(); ++i) {
                const Vec3& point = points_[i];
                from_skin[i] =
                    std::min(from_skin[i], (from + nearest_along(from, to, point) * (to - from) - point).norm());
                nearest = std::min(nearest, ((from + to) / 2 - point).norm());
            }
            sum += nearest / static_cast<float>(sticks.size());
        }
        for (const float distance : from_skin) {
            sum += distance / static_cast<float>(points_.size());
        }
        return sum;
    }

    Box box_;
    std::vector<Vec3> points_;
};

/// A skeleton as its file has it, with the poses in which it might fit.
struct Source {
    Skeleton skeleton;
    std::vector<Pose> poses;
    std::vector<int> controls;
};

Source read_capture(const std::string& file) {
    const Clip clip = read_bvh(file, {UpAxis::y, LengthUnit::m}).clip;
    Source source{*clip.skeleton, {rest_pose(*clip.skeleton), pose_at_frame(clip, 0)}};
    for (const Site& end : source.skeleton.sites) {
        if (!end.offset.isZero()) {
            source.skeleton.joints[end.joint].tip = end.offset;
        }
    }
    return source;
}

Source read_rigged(const std::string& file, Context& context) {
    const Scene scene = perform({}, {"import", Value::Record{{"file", file}}}, context).scene;
    for (const Object* object : scene.all<RiggedPart>()) {
        if (const Figure figure = figure_of(*object); !figure.bind_pose.empty()) {
            return {*figure.skeleton, {figure.bind_pose, rest_pose(*figure.skeleton)}, control_joints(figure)};
        }
    }
    throw Error("it holds no skeleton");
}

std::vector<Stick> sticks_of(const Source& source, const Pose& pose) {
    const std::vector<Affine> frames = joint_frames(source.skeleton, pose);
    std::vector<Stick> sticks;
    for (int j = 0; j < std::ssize(frames); ++j) {
        const Joint& joint = source.skeleton.joints[j];
        if (std::ranges::count(source.controls, j) == 0) {
            const bool hangs = joint.parent >= 0 && std::ranges::count(source.controls, joint.parent) == 0;
            sticks.push_back({frames[hangs ? joint.parent : j].translation(), frames[j].translation()});
            if (joint.tip) {
                sticks.push_back({frames[j].translation(), frames[j] * *joint.tip});
            }
        }
    }
    return sticks;
}

}  // namespace

LoadedRig load_rig(Work& work, const std::string& file, const MeshOptions& options, std::span<const Surface> surfaces,
                   std::optional<Build> build) {
    const Fitter fitter(surfaces);
    const std::string extension = extension_of(file);
    Placing placing;
    LoadedRig loaded;
    try {
        if (extension == ".obj") {
            std::vector<Stick> sticks = read_mesh(file, {UpAxis::y, LengthUnit::m}).lines;
            if (sticks.empty()) {
                throw Error("it holds no skeleton: each bone is a line such as 'l 1 2'");
            }
            placing = fitter.place(sticks, options, false);
            for (auto& [from, to] : sticks) {
                from = placing.matrix * from;
                to = placing.matrix * to;
            }
            loaded.rig = rig_from_sticks(sticks, surfaces, build);
        } else if (std::ranges::count(std::array{".bvh", ".gltf", ".glb", ".vrm", ".toile"}, extension) > 0) {
            const bool capture = extension == ".bvh";
            const Source source = capture ? read_capture(file) : read_rigged(file, work.context);
            loaded = {{source.skeleton, source.poses.front()}, source.controls};
            for (const Pose& pose : source.poses) {
                Placing own = fitter.place(sticks_of(source, pose), capture ? options : MeshOptions(), true);
                if (own.misfit < 0.95F * placing.misfit) {
                    loaded.rig = moved_rig({source.skeleton, pose}, own.matrix);
                    placing = std::move(own);
                }
            }
        } else {
            throw Error("a skeleton is read from .obj, .bvh, .gltf, .glb, .vrm or .toile");
        }
    } catch (const Error& error) {
        throw error.in(file, error.line());
    }
    if (!placing.note.empty()) {
        work.report.notes.push_back(fmt::format("{}: {}", file, placing.note));
    }
    return loaded;
}

}  // namespace toile
