#include <cmath>

#include "fit/linkage.h"
#include "toile/core/error.h"

namespace toile {
namespace {

using fit::Probe;
using fit::Property;

constexpr std::array every_part{JointPart::translation, JointPart::scale, JointPart::rotation};

bool alike(const Transform& a, const Transform& b, JointPart part) {
    constexpr float rounding = 2e-6F;
    if (part == JointPart::rotation) {
        return (a.rotation.conjugate() * b.rotation).vec().norm() <= rounding;
    }
    return (part == JointPart::scale ? a.scale - b.scale : a.translation - b.translation).norm() <= rounding;
}

/// Fills in the numbers of a property, each near the one before. Returns false, with `wary`, at a step that is far
/// longer in three angles than the turn that it makes: there they are near their singularity.
bool unroll(const fit::Linkage& linkage, Property& property, Numbers near, bool wary) {
    const std::span<const Pose> poses = linkage.poses;
    std::vector<std::vector<double>> channels(near.size() == 4 ? 4 : 3);
    for (std::size_t k = 0; k < poses.size(); ++k) {
        const Transform& posed = poses[k][property.joint];
        near = property.euler ? rotation_numbers(posed.rotation, near)
                              : joint_numbers(linkage.skeleton.joints[property.joint], posed, property.part, near);
        double step = 0;
        for (std::size_t n = 0; n < channels.size(); ++n) {
            step += k == 0 ? 0 : std::pow(near[n] - channels[n].back(), 2);
            channels[n].push_back(near[n]);
        }
        if (wary && k > 0 &&
            std::sqrt(step) > 0.02 + 4 * posed.rotation.angularDistance(poses[k - 1][property.joint].rotation)) {
            return false;
        }
    }
    for (const std::vector<double>& channel : channels) {
        property.numbers.push_back(linkage.sampling.spread(channel));
    }
    return true;
}

void add_property(fit::Linkage& linkage, Property property, const FitSettings& settings) {
    settings.progress.check();
    const bool turns = property.part == JointPart::rotation;
    const auto start = settings.start.find(property.path);
    const bool given = turns && start != settings.start.end();
    if (!unroll(linkage, property, given ? start->second : Numbers(), turns && !given)) {
        unroll(linkage, property, {0, 0, 0, 1}, false);
    }
    linkage.properties.push_back(std::move(property));
}

std::vector<Probe> probes_of(const Skeleton& skeleton) {
    std::vector<Probe> probes;
    for (int j = 0; j < std::ssize(skeleton.joints); ++j) {
        probes.push_back({.joint = j});
        if (skeleton.joints[j].tip) {
            probes.push_back({j, *skeleton.joints[j].tip});
        }
    }
    for (const Site& site : skeleton.sites) {
        probes.push_back({site.joint, site.offset});
    }
    std::erase_if(probes, [&](const Probe& probe) { return skeleton.joints[probe.joint].drive.has_value(); });
    return probes;
}

/// A head that turns about its own bone moves no joint, so the last bone of each chain gets points beside it.
void add_flesh(fit::Linkage& linkage) {
    const std::vector<Joint>& joints = linkage.skeleton.joints;
    const std::vector<Affine> frames = joint_frames(linkage.skeleton, linkage.poses.front());
    std::vector<float> reaches(joints.size());
    Box box;
    for (const Probe& probe : linkage.probes) {
        box.extend(frames[probe.joint] * probe.offset);
        reaches[probe.joint] = std::max(reaches[probe.joint], (frames[probe.joint].linear() * probe.offset).norm());
    }
    linkage.girth = box.diagonal().norm() > 1e-4F ? 0.03F * box.diagonal().norm() : linkage.girth;
    std::vector<bool> has_child(joints.size());
    for (int j = static_cast<int>(joints.size()) - 1; j >= 0; --j) {
        const int parent = joints[j].parent;
        if (joints[j].drive) {
            continue;
        }
        if (parent >= 0) {
            has_child[parent] = true;
            reaches[j] = std::max(reaches[j], (frames[j].translation() - frames[parent].translation()).norm());
        }
        for (int axis = 0; axis < 3 && !has_child[j]; ++axis) {
            const float radius = reaches[j] > 0 ? std::min(reaches[j] / 2, linkage.girth) : linkage.girth;
            const float scale = frames[j].linear().col(axis).norm();
            linkage.probes.push_back({j, Vec3::Unit(axis) * (scale > 1e-6F ? radius / scale : 0)});
        }
    }
}

float farthest_apart(std::span<const Vec3> points, const Transform& a, const Transform& b) {
    const Affine one = a.matrix();
    const Affine other = b.matrix();
    float farthest = 0;
    for (const Vec3& point : points) {
        farthest = std::max(farthest, (one * point - other * point).norm());
    }
    return farthest;
}

/// The eye sees a body that should be at rest drift, however little. So it gets a tenth of the tolerance there.
std::vector<float> strict_at_rest(std::span<const double> times, std::span<const Transform> transforms,
                                  std::span<const Vec3> points, double tolerance) {
    constexpr double shortest_rest = 0.15;
    std::vector<float> strictness(times.size(), 1);
    for (std::size_t first = 0, end = 0; first < times.size(); first = end) {
        end = first + 1;
        while (end < times.size() && farthest_apart(points, transforms[first], transforms[end]) < 0.02 * tolerance) {
            ++end;
        }
        if (times[end - 1] - times[first] >= shortest_rest) {
            std::ranges::fill(std::span(strictness).subspan(first, end - first), 0.1F);
        }
    }
    return strictness;
}

}  // namespace

FittedKeys fit_transforms(std::span<const double> times, std::span<const Transform> transforms,
                          std::span<const Vec3> extremities, const FitSettings& settings) {
    const fit::Sampling sampling(times, transforms.size(), settings);
    const Skeleton body{.joints = std::vector<Joint>(1)};
    std::vector<Pose> poses(transforms.size());
    std::ranges::transform(transforms, poses.begin(), [](const Transform& transform) { return Pose{transform}; });
    const std::vector<Vec3> points =
        extremities.empty() ? std::vector<Vec3>{Vec3::Zero()} : std::vector(extremities.begin(), extremities.end());
    fit::Linkage linkage{body, sampling, poses};
    linkage.strictness = strict_at_rest(times, transforms, points, settings.tolerance);
    Box box;
    for (const Vec3& point : points) {
        linkage.probes.push_back({.offset = point});
        box.extend(point.cwiseProduct(transforms.front().scale));
    }
    linkage.girth = box.diagonal().norm() > 1e-4F ? 0.1F * box.diagonal().norm() : linkage.girth;

    add_property(linkage, {.path = "transform.translation", .part = JointPart::translation}, settings);
    if (!std::ranges::all_of(transforms,
                             [&](const Transform& at) { return alike(at, poses[0][0], JointPart::scale); })) {
        add_property(linkage, {.path = "transform.scale", .part = JointPart::scale}, settings);
    }
    add_property(linkage, {.path = "transform.rotation", .euler = true}, settings);
    FittedKeys fitted = fit_linkage(linkage, settings);

    for (std::size_t k = 0; k < times.size(); ++k) {
        Transform played = transforms[k];
        for (const Property& property : linkage.properties) {
            const Numbers numbers = fitted.keys.at(property.path)->at(times[k]);
            if (property.euler) {
                played.rotation = rotation_from(numbers);
            } else {
                set_joint_numbers(body.joints.front(), played, property.part, numbers);
            }
        }
        fitted.max_error = std::max<double>(fitted.max_error, farthest_apart(points, played, transforms[k]));
    }
    return fitted;
}

FittedKeys fit_poses(const Skeleton& skeleton, std::span<const double> times, std::span<const Pose> poses,
                     const FitSettings& settings, std::span<const Pose> beneath) {
    TOILE_ASSERT(beneath.size() <= 1 || beneath.size() == poses.size());
    const Pose rest = rest_pose(skeleton);
    std::vector<std::array<bool, 3>> differs(rest.size());
    for (std::size_t k = 0; k < poses.size(); ++k) {
        const Pose& unkeyed = beneath.empty() ? rest : beneath[std::min(k, beneath.size() - 1)];
        TOILE_ASSERT(poses[k].size() == rest.size() && unkeyed.size() == rest.size());
        for (std::size_t j = 0; j < rest.size(); ++j) {
            for (std::size_t part = 0; part < every_part.size(); ++part) {
                differs[j][part] = differs[j][part] || !alike(poses[k][j], unkeyed[j], every_part[part]);
            }
        }
    }
    std::set<std::string> paths;
    for (std::size_t j = 0; j < rest.size(); ++j) {
        for (std::size_t part = 0; part < every_part.size(); ++part) {
            if (differs[j][part]) {
                paths.insert(joint_path(skeleton.joints[j].name, every_part[part]));
            }
        }
    }
    return fit_joint_properties(skeleton, times, poses, settings, paths);
}

FittedKeys fit_joint_properties(const Skeleton& skeleton, std::span<const double> times, std::span<const Pose> poses,
                                const FitSettings& settings, const std::set<std::string>& paths) {
    const fit::Sampling sampling(times, poses.size(), settings);
    const std::vector<Probe> measured = probes_of(skeleton);
    fit::Linkage linkage{.skeleton = skeleton, .sampling = sampling, .poses = poses, .probes = measured, .twice = true};
    add_flesh(linkage);
    for (int j = 0; j < std::ssize(skeleton.joints); ++j) {
        for (const JointPart part : every_part) {
            std::string path = joint_path(skeleton.joints[j].name, part);
            if (paths.contains(path) && !skeleton.joints[j].drive) {
                add_property(linkage, {std::move(path), j, part}, settings);
            }
        }
    }
    FittedKeys fitted = fit_linkage(linkage, settings);

    for (std::size_t k = 0; k < times.size(); ++k) {
        settings.progress.check();
        Pose played = poses[k];
        apply_joint_values(values_at(fitted.keys, times[k]), skeleton, played);
        const std::vector<Affine> got = joint_frames(skeleton, played);
        const std::vector<Affine> wanted = joint_frames(skeleton, poses[k]);
        for (const auto& [joint, offset] : measured) {
            fitted.max_error =
                std::max<double>(fitted.max_error, (got[joint] * offset - wanted[joint] * offset).norm());
        }
    }
    return fitted;
}

}  // namespace toile
