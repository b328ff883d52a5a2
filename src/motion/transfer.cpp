#include "toile/motion/transfer.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

namespace toile {
namespace {

/// `of_value` must be affine, and `of_slope` its linear part.
template <class T>
void change_curve(std::shared_ptr<const Curve<T>>& curve, const auto& of_value, const auto& of_slope) {
    if (curve) {
        Curve<T> changed = *curve;
        std::ranges::transform(changed.values, changed.values.begin(), of_value);
        std::ranges::transform(changed.slopes_in, changed.slopes_in.begin(), of_slope);
        std::ranges::transform(changed.slopes_out, changed.slopes_out.begin(), of_slope);
        curve = std::make_shared<const Curve<T>>(std::move(changed));
    }
}

template <class T>
void change_array(ChunkedArray<T>& array, const auto& of_value) {
    std::vector<T> items = array.to_vector();
    std::ranges::transform(items, items.begin(), of_value);
    array.assign(items);
}

/// For each joint of `skeleton`, the one of its name in `other`; -1 where there is none.
std::vector<int> namesakes(const Skeleton& skeleton, const Skeleton& other) {
    std::map<std::string_view, int> by_name;
    for (int j = 0; j < std::ssize(other.joints); ++j) {
        by_name.emplace(other.joints[j].name, j);
    }
    std::vector<int> found;
    for (const Joint& joint : skeleton.joints) {
        const auto known = by_name.find(joint.name);
        found.push_back(known == by_name.end() ? -1 : known->second);
    }
    return found;
}

/// `adapt` is given a namesake's track and rest, and the joint's own rest.
Clip on_namesakes(const Clip& clip, std::shared_ptr<const Skeleton> skeleton, const auto& adapt) {
    Clip moved = clip;
    moved.tracks.assign(skeleton->joints.size(), {});
    const std::vector<int> found = namesakes(*skeleton, *clip.skeleton);
    for (std::size_t j = 0; j < found.size(); ++j) {
        if (found[j] >= 0) {
            moved.tracks[j] =
                adapt(clip.tracks[found[j]], clip.skeleton->joints[found[j]].rest, skeleton->joints[j].rest);
        }
    }
    moved.skeleton = std::move(skeleton);
    return moved;
}

}  // namespace

Track carried(const Transform& outer, Track track) {
    if (outer.matrix().matrix().isIdentity(0)) {
        return track;
    }
    const auto turned = [&](const Quat& rotation) -> Quat { return outer.rotation * rotation; };
    const auto scaled = [&](const Vec3& scale) -> Vec3 { return outer.scale.cwiseProduct(scale); };
    const auto aimed = [&](const Vec3& step) -> Vec3 { return outer.rotation * scaled(step); };
    const auto placed = [&](const Vec3& point) -> Vec3 { return outer.translation + aimed(point); };
    change_array(track.rotations, turned);
    change_array(track.translations, placed);
    change_curve(track.rotation_curve, turned, turned);
    change_curve(track.translation_curve, placed, aimed);
    change_curve(track.scale_curve, scaled, scaled);
    return track;
}

Clip on_edited_skeleton(const Clip& clip, std::shared_ptr<const Skeleton> skeleton) {
    return on_namesakes(clip, std::move(skeleton), [](const Track& track, const Transform& was, const Transform& is) {
        const float growth = is.scale.norm() / was.scale.norm();
        Transform change{.scale = Vec3::Constant(std::isnormal(growth) ? growth : 1)};
        if (is.rotation.coeffs() != was.rotation.coeffs()) {
            change.rotation = (is.rotation * was.rotation.conjugate()).normalized();
        }
        change.translation = is.translation - change.matrix() * was.translation;
        return carried(change, track);
    });
}

bool is_same_rig(const Skeleton& skeleton, const Skeleton& other) {
    const std::vector<int> found = namesakes(skeleton, other);
    std::size_t counted = 0;
    std::size_t alike = 0;
    for (std::size_t j = 0; j < found.size(); ++j) {
        const Joint& joint = skeleton.joints[j];
        const Vec3& bone = joint.rest.translation;
        counted += joint.drive ? 0 : 1;
        if (!joint.drive && found[j] >= 0 &&
            (joint.parent < 0 ||
             (other.joints[found[j]].rest.translation - bone).norm() <= 0.01F * bone.norm() + 1e-5F)) {
            ++alike;
        }
    }
    return counted > 0 && 5 * alike >= 4 * counted;
}

Clip on_same_rig(const Clip& clip, std::shared_ptr<const Skeleton> skeleton) {
    return on_namesakes(clip, std::move(skeleton), [](Track track, const Transform& was, const Transform& /*is*/) {
        if (track.rotations.empty() && !track.rotation_curve) {
            track.rotations.assign({&was.rotation, 1});
        }
        return track;
    });
}

}  // namespace toile
