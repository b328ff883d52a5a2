#include "toile/physics/ragdoll.h"

#include <utility>

#include "toile/core/error.h"
#include "toile/motion/carriage.h"
#include "toile/rig/transforms.h"
#include "toile/skin/deformation.h"

namespace toile::physics {
namespace {

constexpr int hull_points = 60;
// What a joint needs to have a link, as shares of the figure's size and volume.
constexpr float least_spacing = 0.06F;
constexpr float least_reach = 0.06F;
constexpr double least_bulk = 0.002;

/// Each joint's place and turn in the world.
std::vector<Transform> rigid_frames(const Skeleton& skeleton, const Pose& pose, const Affine& world_from_model) {
    const std::vector<Affine> frames = joint_frames(skeleton, pose);
    const Quat facing = decomposed(world_from_model).rotation;
    std::vector<Transform> rigid(pose.size());
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const int parent = skeleton.joints[j].parent;
        rigid[j] = {world_from_model * frames[j].translation(),
                    ((parent < 0 ? facing : rigid[parent].rotation) * pose[j].rotation).normalized()};
    }
    return rigid;
}

Vec3 seen_from(const Transform& frame, const Vec3& point) {
    return frame.rotation.conjugate() * (point - frame.translation);
}

/// The skin in the world, by the joint that has most hold on each vertex.
struct Flesh {
    std::vector<std::vector<Vec3>> own;
    std::vector<std::vector<Vec3>> below;  ///< the outermost of the joint's own and of all below it
    std::vector<std::size_t> counts;       ///< of the vertices that those stand for
    double volume = 0;

    Flesh(const Figure& figure, const Pose& pose, const Affine& world_from_model)
        : own(pose.size()), below(pose.size()), counts(pose.size()) {
        const std::vector<Joint>& joints = figure.skeleton->joints;
        const std::vector<Deformation> moved = deformations(figure, pose);
        for (std::size_t s = 0; s < moved.size(); ++s) {
            const Surface& surface = figure.surfaces[s];
            if (!surface.weights) {
                continue;
            }
            std::vector<Vec3> positions = deformed_positions(surface, moved[s]);
            for (std::size_t v = 0; v < positions.size(); ++v) {
                positions[v] = world_from_model * positions[v];
                const int joint = (*surface.weights)[v].joints[0];
                own[joints[joint].drive ? std::max(joints[joint].parent, 0) : joint].push_back(positions[v]);
            }
            volume += enclosed_volume(*surface.mesh.topology, positions);
        }
        for (std::size_t j = joints.size(); j-- > 0;) {
            counts[j] += own[j].size();
            below[j].insert(below[j].end(), own[j].begin(), own[j].end());
            below[j] = outermost(below[j], hull_points / 2);
            if (const int parent = joints[j].parent; parent >= 0) {
                counts[parent] += counts[j];
                below[parent].insert(below[parent].end(), below[j].begin(), below[j].end());
            }
        }
    }

    /// The lowest joint that carries all the skin, and is free to turn any way.
    [[nodiscard]] int root(const Skeleton& skeleton) const {
        const auto most = std::ranges::max_element(counts.rbegin(), counts.rend());
        if (most == counts.rend() || *most == 0) {
            throw Error("no skin is bound to its skeleton");
        }
        auto joint = static_cast<int>(counts.rend() - most) - 1;
        while (skeleton.joints[joint].limits && skeleton.joints[joint].parent >= 0) {
            joint = skeleton.joints[joint].parent;
        }
        return joint;
    }
};

bool is_below(const Skeleton& skeleton, int joint, int above) {
    while (joint > above) {
        joint = skeleton.joints[joint].parent;
    }
    return joint == above;
}

/// Takes the joints that move the most first, and then none that is near above or below one that was taken.
std::vector<int> link_joints(const Skeleton& skeleton, const Flesh& flesh, std::span<const Transform> frames) {
    const int root = flesh.root(skeleton);
    const float size = bounds(flesh.below[root]).sizes().maxCoeff();
    const double least_volume = least_bulk * 0.3 * hull_volume(flesh.below[root]);
    const auto distance = [&](int a, int b) { return (frames[a].translation - frames[b].translation).norm(); };
    const auto reach_of = [&](int joint, std::span<const Vec3> points) {
        float reach = 0;
        for (const Vec3& point : points) {
            reach = std::max(reach, (point - frames[joint].translation).norm());
        }
        return reach;
    };
    std::vector<int> candidates;
    std::vector<float> bones(frames.size(), -1);
    for (int j = static_cast<int>(frames.size()) - 1; j > root; --j) {
        const float reach = reach_of(j, flesh.below[j]);
        const double volume = reach < least_reach * size ? 0 : hull_volume(flesh.below[j]);
        if (!is_below(skeleton, j, root) || volume <= least_volume) {
            continue;
        }
        // A jaw is a small part within the head, where a hand is one at the end of the arm.
        const int parent = skeleton.joints[j].parent;
        const std::vector<Vec3> around = outermost(flesh.own[parent], hull_points / 2);
        if (bones[j] >= 0 || distance(j, parent) > 0.7F * reach_of(parent, around) ||
            2 * volume > hull_volume(around)) {
            bones[j] = bones[j] < 0 ? reach : bones[j];
            bones[parent] = std::max(bones[parent], distance(j, parent));
            candidates.push_back(j);
        }
    }
    std::ranges::stable_sort(candidates, std::greater(), [&](int j) {
        const auto& limits = skeleton.joints[j].limits;
        return bones[j] * (limits ? (limits->upper - limits->lower).sum() : 2 * pi);
    });
    std::vector<int> taken{root};
    for (const int j : candidates) {
        const auto crowds = [&](int other) {
            return distance(j, other) < least_spacing * size * (other == root ? 0.3F : 1) &&
                   is_below(skeleton, std::max(j, other), std::min(j, other));
        };
        if (std::ranges::none_of(taken, crowds)) {
            taken.push_back(j);
        }
    }
    std::ranges::sort(taken);
    return taken;
}

JointLimits usual_limits(const Box& box) {
    Eigen::Index along = 0;
    box.center().cwiseAbs().maxCoeff(&along);
    Vec3 range = Vec3::Constant(radians(75));
    range[along] = radians(35);
    return {-range, range, Vec3::Unit(along)};
}

std::vector<Link> links_at(std::span<const int> joints, const Skeleton& skeleton, const Flesh& flesh,
                           std::span<const Transform> frames) {
    std::vector<Link> links(joints.size());
    std::vector<int> link_of(frames.size(), -1);
    std::vector<std::vector<Vec3>> points(joints.size());
    for (int j = joints.front(); j < std::ssize(frames); ++j) {
        const int parent = skeleton.joints[j].parent;
        link_of[j] = parent < 0 ? -1 : link_of[parent];
        if (const auto own = std::ranges::find(joints, j); own != joints.end()) {
            const auto link = static_cast<int>(own - joints.begin());
            links[link].parent = std::exchange(link_of[j], link);
        }
        for (const Vec3& point : link_of[j] < 0 ? std::span<const Vec3>() : std::span(flesh.own[j])) {
            points[link_of[j]].push_back(seen_from(frames[joints[link_of[j]]], point));
        }
    }
    const float size = bounds(flesh.below[joints.front()]).sizes().maxCoeff();
    for (std::size_t link = 0; link < links.size(); ++link) {
        SolidPiece hull{.points = outermost(points[link], hull_points)};
        if (hull.points.size() < 4) {
            hull.points.emplace_back(Vec3::Zero());
            hull.radius = 0.02F * size;
        }
        links[link].limits = skeleton.joints[joints[link]].limits.value_or(usual_limits(bounds(hull.points)));
        links[link].solid = {std::move(hull)};
    }
    return links;
}

double volume_of(const Link& link) {
    return hull_volume(link.solid.front().points) + 4 * std::pow(link.solid.front().radius, 3);
}

}  // namespace

Ragdoll::Ragdoll(const Figure& figure, const Pose& pose, const Affine& world_from_model) : skeleton_(figure.skeleton) {
    const Flesh flesh(figure, pose, world_from_model);
    const std::vector<Transform> frames = rigid_frames(*skeleton_, pose, world_from_model);
    joints_ = link_joints(*skeleton_, flesh, frames);
    links_ = links_at(joints_, *skeleton_, flesh, frames);
    // A slight link that carries a heavy one, as a collar bone does an arm, would keep the solver from converging.
    const std::vector<int> all = joints_;
    for (const Link& link : links_) {
        if (link.parent > 0 && volume_of(links_[link.parent]) < 0.3 * volume_of(link)) {
            std::erase(joints_, all[link.parent]);
        }
    }
    links_ = links_at(joints_, *skeleton_, flesh, frames);
    for (const Link& link : links_) {
        volume_ += volume_of(link);
    }
    volume_ = flesh.volume > volume_ / 2 && flesh.volume < volume_ * 2 ? flesh.volume : volume_;
}

Cue Ragdoll::cue(const Pose& pose, const Affine& world_from_model) const {
    const std::vector<Transform> frames = rigid_frames(*skeleton_, pose, world_from_model);
    Cue found{.sockets = std::vector<Transform>(links_.size())};
    for (std::size_t link = 0; link < links_.size(); ++link) {
        const Joint& joint = skeleton_->joints[joints_[link]];
        found.links.push_back(frames[joints_[link]]);
        if (link > 0) {
            const Transform& above = found.links[links_[link].parent];
            found.sockets[link] = {seen_from(above, found.links[link].translation),
                                   above.rotation.conjugate() * frames[joint.parent].rotation * joint.rest.rotation};
        }
    }
    return found;
}

Pose Ragdoll::posed(Pose pose, std::span<const Transform> links, const Affine& world_from_model, float leeway) const {
    const int root = joints_.front();
    const int carrier = skeleton_->joints[root].parent;
    const Affine holder = carrier < 0 ? world_from_model : world_from_model * joint_frames(*skeleton_, pose)[carrier];
    pose[root].translation = holder.inverse() * links.front().translation;

    const Quat facing = decomposed(world_from_model).rotation;
    std::vector<Quat> turned(pose.size());
    for (std::size_t j = 0, link = 0; j < pose.size(); ++j) {
        const Joint& joint = skeleton_->joints[j];
        const Quat& above = joint.parent < 0 ? facing : turned[joint.parent];
        if (link < joints_.size() && joints_[link] == static_cast<int>(j)) {
            const Quat exact = (above.conjugate() * links[link++].rotation).normalized();
            pose[j].rotation = within_limits(joint, exact).slerp(leeway, exact).normalized();
        }
        turned[j] = above * pose[j].rotation;
    }
    drive_joints(*skeleton_, pose);
    return pose;
}

Pose Ragdoll::between(const Pose& from, const Pose& to, float share, const Affine& world_from_model) const {
    const auto lowest = [&](const Pose& pose) {
        const Cue placed = cue(pose, world_from_model);
        float height = std::numeric_limits<float>::max();
        for (std::size_t link = 0; link < links_.size(); ++link) {
            const Affine frame = placed.links[link].matrix();
            for (const Vec3& point : links_[link].solid.front().points) {
                height = std::min(height, (frame * point).y());
            }
        }
        return height;
    };
    Pose mixed = from;
    mix_poses(mixed, to, share);
    const float lift = std::max(std::lerp(lowest(from), lowest(to), share) - lowest(mixed), 0.0F);
    std::vector<Transform> links = cue(mixed, world_from_model).links;
    links.front().translation.y() += lift;
    const int root = joints_.front();
    mixed[root].translation = posed(mixed, links, world_from_model)[root].translation;
    return mixed;
}

}  // namespace toile::physics
