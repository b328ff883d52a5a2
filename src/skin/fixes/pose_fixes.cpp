#include "toile/skin/pose_fixes.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fixes/eigenskin.h"
#include "fixes/pose_space.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile {
namespace {

FixSet numbered_set(const std::string& region, std::span<const Quat> turns, Morphs shapes) {
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        shapes[i].name = fmt::format("{} fix {}", region, i + 1);
    }
    return {turns, shapes};
}

/// An entry for each of the region's fixes, but for their numbers.
std::vector<FixEntry> entries_of(const FixRegion& region, const Figure& figure, const Pose& pose) {
    const auto joints = joints_of(region, *figure.skeleton);
    const std::vector<float> weights = fix_weights(region, figure, pose);
    std::vector<FixEntry> entries;
    for (std::size_t i = 0; joints && i < weights.size(); ++i) {
        FixEntry entry{.region = region.name, .origin = region.origin, .joints = *joints, .weight = weights[i]};
        const auto turns = region.fixes.contents()->space->pose(i);
        for (std::size_t j = 0; j < turns.size(); ++j) {
            entry.rotations.push_back((turns[j] * figure.bind_pose[(*joints)[j]].rotation).normalized());
            entry.label += fmt::format("{}{} {:.0f}°", j == 0 ? "" : ", ", region.joints[j],
                                       degrees(rotation_vector(turns[j]).norm()));
        }
        entries.push_back(std::move(entry));
    }
    return entries;
}

bool same_fix(const FixEntry& a, const FixEntry& b) {
    return a.region == b.region && a.joints == b.joints && pose_angle(a.rotations, b.rotations) < PoseSpace::same_pose;
}

/// Null if that was its last fix.
std::shared_ptr<const FixRegion> without(const std::shared_ptr<const FixRegion>& region, const FixEntry& unwanted,
                                         const Figure& figure) {
    const std::vector<FixEntry> entries = entries_of(*region, figure, figure.bind_pose);
    const auto found = std::ranges::find_if(entries, [&](const FixEntry& entry) { return same_fix(entry, unwanted); });
    if (found == entries.end() || entries.size() == 1) {
        return found == entries.end() ? region : nullptr;
    }
    const auto fix = found - entries.begin();
    const auto joints = std::ssize(region->joints);
    std::vector<Quat> turns = region->fixes.turns();
    turns.erase(turns.begin() + fix * joints, turns.begin() + (fix + 1) * joints);
    Morphs shapes = *region->fixes.shapes();
    shapes.erase(shapes.begin() + fix);
    auto rest = std::make_shared<FixRegion>(*region);
    rest->fixes = numbered_set(region->name, turns, std::move(shapes));
    return rest;
}

}  // namespace

void FixRegion::validate() const {
    if (!fixes.contents() || fixes.turns().size() != fixes.size() * joints.size()) {
        throw Error(fmt::format("the pose fixes of '{}' do not match its joints", name));
    }
}

void check_fixes(const Surface& surface) {
    std::vector<std::string> names;
    for (const auto& region : surface.fixes) {
        if (!region || region->fixes.vertex_count() > surface.mesh.positions.size()) {
            throw Error(fmt::format("a pose fix of '{}' moves a vertex that is not there", surface.name));
        }
        if (std::ranges::count(names, region->name) > 0) {
            throw Error(fmt::format("'{}' has two regions of pose fixes called '{}'", surface.name, region->name));
        }
        names.push_back(region->name);
    }
}

std::shared_ptr<const FixRegion> make_fix_region(std::string name, const Figure& figure, std::span<const int> joints,
                                                 std::span<const Pose> poses, const Morphs& shapes, FixBlend blend,
                                                 FixOrigin origin) {
    TOILE_ASSERT(poses.size() == shapes.size() && !joints.empty());
    std::vector<Quat> turns;
    Morphs kept;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const std::vector<Quat> here = turns_from_bind(figure, joints, poses[i]);
        std::size_t place = 0;
        while (place < kept.size() &&
               pose_angle(here, std::span(turns).subspan(place * joints.size())) >= PoseSpace::same_pose) {
            ++place;
        }
        kept.resize(std::max(kept.size(), place + 1));
        turns.resize(kept.size() * joints.size());
        kept[place] = shapes[i];
        std::ranges::copy(here, std::span(turns).subspan(place * joints.size()).begin());
    }
    FixRegion region{.name = std::move(name), .blend = blend, .origin = origin};
    region.fixes = numbered_set(region.name, turns, std::move(kept));
    for (const int joint : joints) {
        region.joints.push_back(figure.skeleton->joints[joint].name);
    }
    return std::make_shared<const FixRegion>(std::move(region));
}

std::vector<float> fix_weights(const FixRegion& region, const Figure& figure, const Pose& pose) {
    const auto joints = joints_of(region, *figure.skeleton);
    return joints ? region.fixes.contents()->space->weights(turns_from_bind(figure, *joints, pose), region.blend)
                  : std::vector<float>(region.fixes.size(), 0);
}

std::vector<MorphLayer> fix_layers(const Figure& figure, const Surface& surface, const Pose& pose) {
    if (surface.fixes.empty() || figure.method == SkinMethod::lbs || figure.method == SkinMethod::dqs) {
        return {};
    }
    const auto compressed = figure.method == SkinMethod::eigenskin ? eigen_fixes(figure, surface) : nullptr;
    std::vector<MorphLayer> layers;
    for (std::size_t r = 0; r < surface.fixes.size(); ++r) {
        const FixRegion& region = *surface.fixes[r];
        std::vector<float> weights = fix_weights(region, figure, pose);
        for (float& weight : weights) {
            weight *= region.scale;
        }
        layers.push_back(compressed ? MorphLayer{(*compressed)[r].components, (*compressed)[r].weights(weights)}
                                    : MorphLayer{region.fixes.shapes(), std::move(weights)});
    }
    return layers;
}

std::size_t fix_bytes(const Figure& figure, SkinMethod method) {
    if (method == SkinMethod::lbs || method == SkinMethod::dqs) {
        return 0;
    }
    std::size_t bytes = 0;
    for (const Surface& surface : figure.surfaces) {
        const auto compressed =
            method == SkinMethod::eigenskin && !surface.fixes.empty() ? eigen_fixes(figure, surface) : nullptr;
        for (std::size_t r = 0; r < surface.fixes.size(); ++r) {
            const FixRegion& region = *surface.fixes[r];
            bytes += region.fixes.contents()->space->bytes(region.blend);
            if (compressed) {
                const EigenFixes& fixes = (*compressed)[r];
                bytes += fixes.coordinates.size() * sizeof(float) + fixes.columns.size() * sizeof(int);
            }
            for (const Morph& morph : compressed ? *(*compressed)[r].components : *region.fixes.shapes()) {
                bytes += morph.bytes();
            }
        }
    }
    return bytes;
}

std::vector<FixEntry> list_fixes(const Figure& figure, const Pose& pose) {
    std::vector<FixEntry> list;
    for (const Surface& surface : figure.surfaces) {
        const auto earlier = std::ssize(list);
        for (const auto& region : surface.fixes) {
            auto number = static_cast<int>(std::ranges::count(list, region->name, &FixEntry::region));
            for (FixEntry& entry : entries_of(*region, figure, pose)) {
                if (std::none_of(list.begin(), list.begin() + earlier,
                                 [&](const FixEntry& listed) { return same_fix(listed, entry); })) {
                    entry.number = ++number;
                    list.push_back(std::move(entry));
                }
            }
        }
    }
    return list;
}

FixEntry find_fix(const Figure& figure, const std::string& region, int number) {
    std::vector<std::string> names;
    for (FixEntry& entry : list_fixes(figure, figure.bind_pose)) {
        if (entry.region == region && entry.number == number) {
            return std::move(entry);
        }
        names.push_back(std::move(entry.region));
    }
    if (names.empty()) {
        throw Error("it has no pose fixes");
    }
    if (const auto count = std::ranges::count(names, region); count > 0) {
        throw Error(fmt::format("'{}' has no fix {}: its last is {}", region, number, count));
    }
    throw_unknown_name("region", region, names);
}

void remove_fix(Figure& figure, const std::string& region, int number) {
    if (number == 0) {
        std::size_t removed = 0;
        for (Surface& surface : figure.surfaces) {
            removed += std::erase_if(surface.fixes, [&](const auto& held) { return held->name == region; });
        }
        if (removed > 0) {
            return;
        }
    }
    const FixEntry unwanted = find_fix(figure, region, number);
    for (Surface& surface : figure.surfaces) {
        for (auto& held : surface.fixes) {
            held = held->name == region ? without(held, unwanted, figure) : held;
        }
        std::erase(surface.fixes, nullptr);
    }
}

}  // namespace toile
