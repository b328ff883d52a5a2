#include "soft/contents.h"

#include <map>

#include "toile/core/fields.h"
#include "toile/core/weak_cache.h"
#include "toile/physics/solid.h"
#include "toile/rig/transforms.h"
#include "toile/scene/animation.h"
#include "toile/scene/canvas_part.h"
#include "toile/scene/moment.h"
#include "toile/scene/rigged_part.h"

namespace toile {

/// The outermost points of one object.
struct Shell {
    /// Those that move as one.
    struct Patch {
        int joint = -1;  ///< in whose frame they are; -1 for the object's
        std::vector<Vec3> points;
        Vec3 centre = Vec3::Zero();
        float volume = 0;
    };

    std::vector<Patch> patches;
    float coarse_size = 0;  ///< of its largest mesh that has long edges
    std::string stamp;
};

namespace {

constexpr int fine_directions = 200;
constexpr int joint_directions = 12;

using PointsByJoint = std::map<int, std::vector<Vec3>>;

/// Strokes are looked at once for each chunk, and not again at every edit.
std::vector<Vec3> outermost_of(const std::shared_ptr<const sketch::Chunk>& chunk) {
    static WeakCache<sketch::Chunk, std::vector<Vec3>> known;
    return known.get(chunk, [&] {
        std::vector<Vec3> points;
        for (const sketch::Point& point : chunk->points) {
            for (const Vec3& out : {Vec3(1, 0, 0), Vec3(-1, 0, 0), Vec3(0, 1, 0), Vec3(0, -1, 0)}) {
                points.emplace_back(point.spot.at + point.width / 2 * out);
            }
        }
        return physics::outermost(points, fine_directions);
    });
}

std::vector<Vec3> points_of(const CanvasPart& canvas) {
    if (canvas.mesh) {
        return canvas.mesh->positions.to_vector();
    }
    std::vector<Vec3> points;
    for (const sketch::Layer& layer : canvas.drawing.layers) {
        for (const sketch::Cel& cel : std::span(layer.cels).first(layer.visible ? layer.cels.size() : 0)) {
            for (const auto& chunk : cel.strokes.chunks) {
                std::ranges::copy(outermost_of(chunk), std::back_inserter(points));
            }
        }
    }
    for (int corner = 0; corner < 4 && canvas.look.paper.w() > 0; ++corner) {
        points.emplace_back(canvas.look.size.x() * (corner % 2 == 0 ? 0.5F : -0.5F),
                            canvas.look.size.y() * (corner < 2 ? 0.5F : -0.5F), 0);
    }
    return points;
}

/// The mesh's size if an edge spans over a quarter of it along any axis that is not thin; else 0.
float coarse_size_of(const Topology& topology, std::span<const Vec3> positions) {
    const Vec3 sizes = bounds(positions).sizes();
    const Vec3 longest = (0.26F * sizes).cwiseMax(0.05F * sizes.maxCoeff());
    for (Index f = 0; f < topology.face_count(); ++f) {
        const std::span<const Index> face = topology.face(f);
        for (std::size_t corner = 0; corner < face.size(); ++corner) {
            const Vec3 edge = positions[face[corner]] - positions[face[(corner + 1) % face.size()]];
            if ((edge.cwiseAbs() - longest).maxCoeff() > 0) {
                return sizes.maxCoeff();
            }
        }
    }
    return 0;
}

void add_figure(const Figure& figure, Shell& shell, PointsByJoint& points) {
    for (const Surface& surface : figure.surfaces) {
        const std::vector<Vec3> positions = surface.mesh.positions.to_vector();
        const std::vector<Affine> joint_from_bind =
            surface.joint_from_bind.empty() ? inverse_bind_matrices(figure) : surface.joint_from_bind.to_vector();
        for (std::size_t v = 0; v < positions.size(); ++v) {
            const int joint = surface.weights ? (*surface.weights)[v].joints[0] : -1;
            points[joint].emplace_back(joint < 0 ? positions[v] : Vec3(joint_from_bind[joint] * positions[v]));
        }
        shell.coarse_size = std::max(shell.coarse_size, coarse_size_of(*surface.mesh.topology, positions));
    }
}

Shell make_shell(const Scene& scene, const Object& object) {
    Shell shell;
    PointsByJoint points;
    if (const auto* canvas = object.as<CanvasPart>()) {
        points[-1] = points_of(*canvas);
    } else if (object.as<RiggedPart>() && skeleton_of(object)) {
        add_figure(figure_of(object), shell, points);
    } else {
        Frame frame;
        object.part->evaluate({scene, object, std::nullopt, Affine::Identity()}, frame);
        for (const Drawable& drawable : frame.drawables) {
            const std::vector<Vec3> positions = drawable.world_positions();
            std::ranges::copy(positions, std::back_inserter(points[-1]));
            shell.coarse_size = std::max(shell.coarse_size, coarse_size_of(*drawable.surface.mesh.topology, positions));
        }
    }
    Value::List contents;
    for (const auto& [joint, all] : points) {
        if (!all.empty()) {
            const Box box = bounds(all);
            const int directions = points.size() > 8 ? joint_directions : fine_directions;
            const float volume = box.sizes().cwiseMax(0.02F * box.sizes().maxCoeff()).prod();
            shell.patches.push_back({joint, physics::outermost(all, directions), box.center(), volume});
            contents.push_back(to_value(shell.patches.back().points));
        }
    }
    shell.stamp = std::to_string(hash_of(Value(std::move(contents))));
    return shell;
}

std::shared_ptr<const Shell> shell_of(const Scene& scene, const Object& object) {
    static WeakCache<void, std::shared_ptr<const Shell>> known;
    return known.get(object.solved.solution ? object.solved.solution : std::shared_ptr<const void>(object.part),
                     [&] { return std::make_shared<const Shell>(make_shell(scene, object)); });
}

}  // namespace

LatticeContents::LatticeContents(const Scene& scene, ObjectId object) : scene_(scene), object_(object) {
    std::set<ObjectId> inside{object};
    for (const Object* each : scene.in_order()) {
        if (each->id == object || (inside.contains(each->parent.object) && animation_of(*each).parents.empty())) {
            inside.insert(each->id);
            const bool stands_alone = each->part->dependencies().empty() && each->part->moves() == 0;
            if (stands_alone && !each->part->is_clip() && !each->as<GroupPart>()) {
                shells_.emplace_back(each, shell_of(scene, *each));
            }
        }
    }
    // What is yet to be solved may gain a shape.
    std::erase_if(shells_, [](const auto& entry) {
        return entry.second->patches.empty() && entry.first->part->kind().write_solution == nullptr;
    });
}

std::vector<ObjectId> LatticeContents::objects() const {
    std::vector<ObjectId> ids;
    ids.reserve(shells_.size());
    for (const auto& [object, shell] : shells_) {
        ids.push_back(object->id);
    }
    return ids;
}

Value LatticeContents::stamp() const {
    Value::List stamps;
    for (const auto& [object, shell] : shells_) {
        // A solved shape may be stale, so what it is solved from stands in for it.
        const bool is_solved = object->part->kind().write_solution != nullptr;
        stamps.emplace_back(is_solved ? std::string() : shell->stamp);
        stamps.emplace_back(std::to_string(motion_stamp(scene_, object->id, Stage::followed)));
    }
    return stamps;
}

bool LatticeContents::can_curve() const {
    const float size = bounds(at(0).points).sizes().maxCoeff();
    return std::ranges::none_of(shells_, [&](const auto& entry) {
        const Affine placed = Moment{scene_, 0}.world_from_object(entry.first->id);
        return entry.second->coarse_size * placed.linear().colwise().norm().maxCoeff() > size / 4;
    });
}

physics::Contents LatticeContents::at(std::optional<double> time) const {
    const Moment moment{scene_, time, Stage::followed};
    physics::Contents contents{lattice_frame(scene_, object_, time)};
    const Affine frame_from_world = contents.world_from_frame.inverse(Eigen::Isometry);
    double mass = 0;
    Eigen::Vector3d moment_sum = Eigen::Vector3d::Zero();
    for (const auto& [object, shell] : shells_) {
        const Affine placed = frame_from_world * moment.world_from_object(object->id);
        const bool has_joints = !shell->patches.empty() && shell->patches.back().joint >= 0;
        const std::vector<Affine> joints =
            has_joints ? joint_frames(*skeleton_of(*object), moment.pose(*object)) : std::vector<Affine>();
        for (const Shell::Patch& patch : shell->patches) {
            const Affine frame = patch.joint < 0 ? placed : placed * joints[patch.joint];
            for (const Vec3& point : patch.points) {
                contents.points.emplace_back(frame * point);
            }
            const double share = patch.volume * std::abs(frame.linear().cast<double>().determinant()) + 1e-40;
            mass += share;
            moment_sum += share * (frame * patch.centre).cast<double>();
        }
    }
    contents.centre = mass > 0 ? Vec3((moment_sum / mass).cast<float>()) : Vec3::Zero();
    return contents;
}

Affine lattice_frame(const Scene& scene, ObjectId object, std::optional<double> time) {
    Transform placed = decomposed(Moment{scene, time}.world_from_object(object));
    placed.rotation.normalize();
    placed.scale.setOnes();
    return placed.matrix();
}

}  // namespace toile
