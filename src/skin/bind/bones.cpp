#include "bind/bones.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>

#include "toile/core/text.h"

namespace toile::bind {
namespace {

/// The skin that is nearest to one of these is not the skin that it moves.
bool moves_a_feature(const Joint& joint) {
    return lower_case(joint.name).find("eye") != std::string::npos || joint.name == "temporomandibular";
}

bool spreads_a_twist(const Joint& joint) {
    return joint.drive && joint.parent >= 0 && !joint.drive->axis.isZero() && joint.drive->swell.isZero();
}

bool is_in_the_back(const Joint& joint) {
    const std::string name = lower_case(joint.name);
    const bool vertebra = (name.starts_with("vl") || name.starts_with("vt")) &&
                          name.find_first_not_of("0123456789", 2) == std::string::npos;
    return vertebra || name.find("spine") != std::string::npos || name.find("chest") != std::string::npos;
}

/// Spokes from a bone of the back. Without them, the sides of the chest would be nearer to a shoulder than to the
/// spine.
std::vector<Bone> ribs_of(const Solid& solid, const Bone& back) {
    constexpr int spokes = 8;
    const Vec3 axis = (back.to - back.from).normalized();
    const Vec3 first = axis.cross(std::abs(axis.x()) < 0.9F ? Vec3::UnitX() : Vec3::UnitY()).normalized();
    std::vector<Bone> ribs;
    for (const float along : {0.25F, 0.75F}) {
        const Vec3 centre = back.from + along * (back.to - back.from);
        const auto direction = [&](int k) { return turn(2 * pi * static_cast<float>(k) / spokes, axis) * first; };
        const auto room = [&](int k) { return solid.way_out({centre, direction(k)}).value_or(0); };
        float depth = solid.size;
        for (int k = 0; k < spokes / 2; ++k) {
            depth = std::min(depth, room(k) + room(k + spokes / 2));
        }
        for (int k = 0; k < spokes && depth > 0; ++k) {
            ribs.push_back({back.joint, centre, centre + 0.55F * std::min(room(k), depth) * direction(k)});
        }
    }
    return ribs;
}

Vec3 just_inside(const Solid& solid, const Vec3& point) {
    const TrianglePoint nearest = *solid.tree.nearest(point);
    return solid.medial_point(nearest.position, (point - nearest.position).normalized(),
                              solid.shell_of(nearest.triangle));
}

}  // namespace

std::optional<Vec3> guess_tip(const Solid& solid, const Vec3& from, const Vec3& place) {
    const Vec3 onwards = (place - from).normalized();
    const auto room = [&](const Vec3& direction) { return solid.way_out({place, direction}).value_or(0); };
    // Long rays count for far more than short ones, so that a bone turns into a foot.
    Vec3 sum = Vec3::Zero();
    for (const float quarter_turns : {0.0F, 1.0F, 2.0F, 3.0F}) {
        for (const Vec3& spiral : all_directions()) {
            const Vec3 direction = turn(quarter_turns * pi / 2, Vec3::UnitY()) * spiral;
            if (direction.dot(onwards) > -0.05F) {
                sum += std::pow(room(direction) / solid.size, 3.0F) * direction;
            }
        }
    }
    const Vec3 direction = sum.isZero(1e-12F) ? onwards : sum.normalized();
    const float length = direction.isZero() ? 0 : room(direction);
    return length > 0.12F * (place - from).norm() ? std::optional<Vec3>(place + 0.8F * length * direction)
                                                  : std::nullopt;
}

Bones::Bones(const Figure& figure, const Solid& solid, std::span<const int> idle) : skeleton_(*figure.skeleton) {
    const int count = static_cast<int>(skeleton_.joints.size());
    std::vector<bool> works(count, true);
    for (const int joint : idle) {
        works[joint] = false;
    }
    std::vector<std::vector<int>> children(count);
    kept.assign(count, false);
    for (int j = count - 1; j >= 0; --j) {
        const Joint& joint = skeleton_.joints[j];
        const bool follows = children[j].empty() && joint.parent >= 0 && joint.drive;
        kept[j] =
            children[j].empty() && joint.parent >= 0 && (follows ? !spreads_a_twist(joint) : moves_a_feature(joint));
        if (joint.parent >= 0 && works[j] && !follows) {
            children[joint.parent].push_back(j);
        }
        works[j] = works[j] && !follows && !kept[j];
    }

    const std::vector<Affine> frames = joint_frames(skeleton_, figure.bind_pose);
    for (int j = 0; j < count; ++j) {
        places.emplace_back(frames[j].translation());
        if (!works[j] || solid.holds(places[j])) {
            continue;
        }
        outside.push_back(j);
        // A root on the floor carries the figure, but is no part of either foot.
        const auto carries_a_trunk = [&](int child) {
            return children[child].size() > 1 && solid.holds(frames[child].translation()) &&
                   !solid.holds((places[j] + frames[child].translation()) / 2);
        };
        works[j] = skeleton_.joints[j].parent >= 0 || std::ranges::none_of(children[j], carries_a_trunk);
        places[j] = just_inside(solid, places[j]);
    }
    for (int j = 0; j < count; ++j) {
        if (works[j]) {
            add_bones(figure, solid, j, children[j]);
        }
    }
    if (all.empty()) {
        all.push_back({0, places[0], places[0]});
    }
    twist_knots_.resize(count);
    for (int j = 0; j < count; ++j) {
        if (spreads_a_twist(skeleton_.joints[j]) && of(j).empty() && !of(skeleton_.joints[j].parent).empty()) {
            add_twist(j);
        }
    }
}

void Bones::add_bones(const Figure& figure, const Solid& solid, int joint, std::span<const int> children) {
    const Vec3& place = places[joint];
    const auto apart = [&](const Vec3& other) { return (other - place).norm() > 1e-5F * solid.size; };
    const auto add = [&](const Vec3& end) {
        // A little is left off each end, so that skin outside a bend divides halfway between the two bones.
        if (apart(end)) {
            all.push_back({joint, place + 0.01F * (end - place), end - 0.01F * (end - place)});
        }
    };
    const std::size_t first = all.size();
    for (const int child : children) {
        add(places[child]);
    }
    if (all.size() == first + 1 && is_in_the_back(skeleton_.joints[joint])) {
        std::ranges::copy(ribs_of(solid, all.back()), std::back_inserter(all));
    }
    if (!std::ranges::all_of(children, [&](int child) { return kept[child]; })) {
        return;
    }
    const Affine frame = joint_frames(skeleton_, figure.bind_pose)[joint];
    int above = joint;
    while (skeleton_.joints[above].parent >= 0 && !apart(places[above])) {
        above = skeleton_.joints[above].parent;
    }
    if (const auto& tip = skeleton_.joints[joint].tip) {
        add(solid.holds(frame * *tip) ? frame * *tip : just_inside(solid, frame * *tip));
    } else if (const auto guess = guess_tip(solid, places[above], place)) {
        add(*guess);
    }
    // A chin is nearer to the neck than to the middle of the head.
    if (const auto chin = skeleton_.find_site("supramenton"); chin && skeleton_.sites[*chin].joint == joint) {
        add(frame * (0.85F * skeleton_.sites[*chin].offset));
    }
}

void Bones::add_twist(int twist) {
    const Joint& joint = skeleton_.joints[twist];
    const Bone& limb = of(joint.parent).front();
    auto& knots = twist_knots_[joint.parent];
    if (knots.empty()) {
        // One that undoes the limb's own twist holds its near end; one that follows the next joint, its far end.
        knots.emplace_back(joint.drive->source == joint.parent ? 0.85F : 0.1F, joint.parent);
    }
    knots.emplace_back(nearest_along(limb.from, limb.to, places[twist]), twist);
    std::ranges::sort(knots);
}

void Bones::share_with_twists(Holds& holds, const Vec3& place) const {
    for (std::size_t i = 0, count = holds.size(); i < count; ++i) {
        const auto [joint, weight] = holds[i];
        if (const auto& knots = twist_knots_[joint]; !knots.empty()) {
            const float along = nearest_along(of(joint).front().from, of(joint).front().to, place);
            const auto next =
                std::find_if(knots.begin() + 1, knots.end() - 1, [&](const auto& knot) { return knot.first > along; });
            const auto& [start, nearer] = *(next - 1);
            const float share = std::clamp((along - start) / std::max(next->first - start, 1e-3F), 0.0F, 1.0F);
            holds[i] = {nearer, (1 - share) * weight};
            holds.emplace_back(next->second, share * weight);
        }
    }
}

std::span<const Bone> Bones::of(int joint) const {
    return std::ranges::equal_range(all, joint, {}, &Bone::joint);
}

bool Bones::in_line(int a, int b) const {
    int lower = std::max(a, b);
    while (lower > std::min(a, b)) {
        lower = skeleton_.joints[lower].parent;
    }
    return lower == std::min(a, b);
}

int Bones::carrier(int joint) const {
    do {
        joint = skeleton_.joints[joint].parent;
    } while (joint >= 0 && of(joint).empty());
    return joint;
}

}  // namespace toile::bind
