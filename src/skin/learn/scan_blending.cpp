#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "learn/displacement.h"
#include "learn/skin_parts.h"
#include "toile/core/error.h"
#include "toile/skin/learning.h"
#include "toile/skin/pose_fixes.h"

namespace toile {
namespace {

constexpr std::string_view name_start = "scans: ";
constexpr float same_pose = radians(1.5F);
constexpr float near_bind_pose = radians(8);
constexpr float least_coverage = 0.1F;  ///< of a part, for a scan to count there

/// What a scan adds to one vertex in the bind pose, multiplied by the confidence in it.
struct Offset {
    Vec3 position = Vec3::Zero();
    Vec3 normal = Vec3::Zero();
    float confidence = 0;

    void add(const Offset& other, float share) {
        position += share * other.position;
        normal += share * other.normal;
        confidence += share * other.confidence;
    }
};

struct Measured {
    std::vector<std::optional<Vec3>> targets;  ///< for each node
    std::vector<std::vector<Offset>> offsets;  ///< by surface and vertex
};

/// The scan in the bind pose, less what the figure's other fixes give at its pose.
Measured measure(const Figure& figure, const WeldedSkin& skin, const Example& scan, float reach) {
    const std::vector<Deformation> moved = deformations(figure, scan.pose, scan.morphs);
    const std::vector<Vec3> posed = skin.deformed(figure, moved);
    Measured measured{.targets = moves_to(scan, skin, posed, reach)};
    const Displacement displacement = filled(skin, measured.targets, reach);
    for (Index n = 0; n < skin.size(); ++n) {
        if (measured.targets[n]) {
            *measured.targets[n] += posed[n];
        }
    }
    for (std::size_t s = 0; s < figure.surfaces.size(); ++s) {
        const std::vector<Index>& nodes = skin.node_of[s];
        std::vector<Offset>& offsets = measured.offsets.emplace_back(nodes.size());
        if (nodes.empty()) {
            continue;
        }
        const Surface& surface = figure.surfaces[s];
        std::vector<Vec3> fixed(nodes.size(), Vec3::Zero());
        std::vector<Vec3> turned = fixed;
        std::vector<Vec3> moves = fixed;
        add_morphs(fix_layers(figure, surface, scan.pose), fixed, turned);
        for (Index v = 0; v < nodes.size(); ++v) {
            if (nodes[v] != WeldedSkin::no_node) {
                moves[v] = vertex_matrix(surface, moved[s], v).linear() * fixed[v] + displacement.moves[nodes[v]];
                offsets[v] = {-fixed[v], -turned[v], displacement.confidence[nodes[v]]};
            }
        }
        const Morph shape = make_fix_shape(figure, s, scan.pose, moves);
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
            offsets[shape.vertices[i]].add({shape.offsets[i], shape.normal_offsets[i]}, 1);
        }
        for (Offset& offset : offsets) {
            offset = offset.confidence > 0
                         ? Offset{offset.position, offset.confidence * offset.normal, offset.confidence}
                         : Offset();
        }
    }
    return measured;
}

/// The share of some skin's area that a scan shows.
float coverage_of(const Measured& scan, const WeldedSkin& skin, std::span<const float> shares = {}) {
    float shown = 0;
    float whole = 0;
    for (Index n = 0; n < skin.size(); ++n) {
        const float area = skin.areas[n] * (shares.empty() ? 1 : shares[n]);
        shown += scan.targets[n] ? area : 0;
        whole += area;
    }
    return whole > 0 ? shown / whole : 0;
}

/// The scans that show one part, gathered by that part's pose.
class PartSamples {
public:
    PartSamples(const Figure& figure, const WeldedSkin& skin, const SkinPart& part, std::span<const Example> scans,
                std::span<const Measured> measured)
        : figure_(figure), skin_(skin), part_(part) {
        for (std::size_t e = 0; e < scans.size(); ++e) {
            if (coverage_of(measured[e], skin, part.shares) >= least_coverage) {
                const auto same = std::ranges::find_if(
                    poses_, [&](const Pose& pose) { return distance(pose, scans[e].pose) < same_pose; });
                const auto sample = static_cast<std::size_t>(same - poses_.begin());
                if (sample == poses_.size()) {
                    poses_.push_back(scans[e].pose);
                    members_.emplace_back();
                }
                members_[sample].push_back(&measured[e]);
            }
        }
        // A scan that is nearly in the bind pose stands for it, or the skin would spring back within those degrees.
        const auto from_bind = [&](const Pose& pose) { return distance(pose, figure.bind_pose); };
        const auto nearest = std::ranges::min_element(poses_, {}, from_bind);
        if (nearest != poses_.end() && from_bind(*nearest) < same_pose) {
            *nearest = figure.bind_pose;
        } else if (nearest != poses_.end() && from_bind(*nearest) < near_bind_pose) {
            members_.push_back(members_[nearest - poses_.begin()]);
            poses_.push_back(figure.bind_pose);
        }
    }

    /// Null if no scan moves this part of the surface.
    [[nodiscard]] std::shared_ptr<const FixRegion> region(const std::string& name, std::size_t surface) const {
        const std::vector<std::vector<float>> nearness = nearness_of_samples();
        const std::vector<Index>& nodes = skin_.node_of[surface];
        const float least_move = 5e-6F * bounds(figure_.surfaces[surface].mesh.positions.to_vector()).diagonal().norm();
        Morphs shapes(poses_.size());
        std::vector<Offset> offsets(poses_.size());
        bool moves = false;
        for (Index v = 0; v < nodes.size(); ++v) {
            const float share = nodes[v] == WeldedSkin::no_node ? 0 : part_.shares[nodes[v]];
            if (share < 1e-3F) {
                continue;
            }
            std::ranges::transform(members_, offsets.begin(),
                                   [&](const auto& scans) { return mean(scans, surface, v); });
            for (std::size_t p = 0; p < poses_.size(); ++p) {
                const Offset offset = completed(offsets[p], offsets, nearness[p]);
                if (share * offset.position.norm() > least_move || share * offset.normal.norm() > 2e-3F) {
                    shapes[p].vertices.push_back(v);
                    shapes[p].offsets.emplace_back(share * offset.position);
                    shapes[p].normal_offsets.emplace_back(share * offset.normal);
                    moves = true;
                }
            }
        }
        return moves ? make_fix_region(name, figure_, part_.joints, poses_, shapes, FixBlend::nearest) : nullptr;
    }

private:
    [[nodiscard]] float distance(const Pose& a, const Pose& b) const {
        float sum = 0;
        for (const int j : part_.joints) {
            sum += std::pow(a[j].rotation.angularDistance(b[j].rotation), 2.0F);
        }
        return std::sqrt(sum);
    }

    /// How much each sample tells of each other, where the bind pose tells 1.
    [[nodiscard]] std::vector<std::vector<float>> nearness_of_samples() const {
        std::vector<std::vector<float>> nearness(poses_.size(), std::vector<float>(poses_.size()));
        for (std::size_t p = 0; p < poses_.size(); ++p) {
            for (std::size_t q = 0; q < poses_.size(); ++q) {
                const float ratio = distance(poses_[p], figure_.bind_pose) / (distance(poses_[p], poses_[q]) + 1e-3F);
                nearness[p][q] = p == q ? 0 : ratio * ratio;
            }
        }
        return nearness;
    }

    /// What one scan shows counts before what another only has filled in.
    [[nodiscard]] Offset mean(std::span<const Measured* const> scans, std::size_t surface, Index vertex) const {
        const auto shows = [&](const Measured* scan) {
            return scan->targets[skin_.node_of[surface][vertex]].has_value();
        };
        const bool shown = std::ranges::any_of(scans, shows);
        Offset sum;
        for (const Measured* scan : scans) {
            sum.add(scan->offsets[surface][vertex], shown == shows(scan) ? 1 : 0);
        }
        Offset mean;
        mean.add(sum, 1 / std::max(sum.confidence, 1.0F));
        return mean;
    }

    /// What a scan does not show is taken from the scans in nearby poses that do.
    static Offset completed(Offset own, std::span<const Offset> all, std::span<const float> nearness) {
        Offset others{.confidence = 1};
        for (std::size_t q = 0; own.confidence < 1 && q < all.size(); ++q) {
            others.add(all[q], nearness[q]);
        }
        own.add(others, (1 - own.confidence) / others.confidence);
        return own;
    }

    const Figure& figure_;
    const WeldedSkin& skin_;
    const SkinPart& part_;
    std::vector<Pose> poses_;
    std::vector<std::vector<const Measured*>> members_;
};

SkinError error_from(const Figure& figure, const WeldedSkin& skin, std::span<const Example> scans,
                     std::span<const Measured> measured, const Progress& progress) {
    ErrorSum error;
    for (std::size_t e = 0; e < scans.size(); ++e) {
        progress.check();
        const std::vector<Vec3> posed = skin.deformed(figure, deformations(figure, scans[e].pose, scans[e].morphs));
        for (Index n = 0; n < skin.size(); ++n) {
            if (const auto& target = measured[e].targets[n]) {
                error.add((*target - posed[n]).norm());
            }
        }
    }
    return error.result();
}

/// Whether the new scans show more than the rim of a region that earlier ones made.
bool is_covered(const FixRegion& region, std::span<const Index> nodes, std::span<const Measured> measured) {
    float covered = 0;
    float whole = 0;
    for (const Morph& shape : *region.fixes.shapes()) {
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
            const Index n = nodes[shape.vertices[i]];
            const auto shows = [&](const Measured& scan) { return n != WeldedSkin::no_node && scan.targets[n]; };
            covered += std::ranges::any_of(measured, shows) ? shape.offsets[i].norm() : 0;
            whole += shape.offsets[i].norm();
        }
    }
    return covered > least_coverage * whole;
}

std::string free_name(const Figure& figure, const std::string& joint) {
    for (int number = 1;; ++number) {
        std::string name = fmt::format("{}{}{}", name_start, joint, number == 1 ? "" : fmt::format(" {}", number));
        const auto has_it = [&](const Surface& surface) {
            return std::ranges::any_of(surface.fixes, [&](const auto& region) { return region->name == name; });
        };
        if (std::ranges::none_of(figure.surfaces, has_it)) {
            return name;
        }
    }
}

}  // namespace

BlendedScans blend_examples(const Figure& figure, std::span<const Example> scans, float reach, Progress progress) {
    if (scans.empty() || scans.size() > most_scans) {
        throw Error(fmt::format("from 1 to {} scans are blended, not {}", most_scans, scans.size()));
    }
    const std::vector<Index> surfaces = shared_surfaces(figure, {});
    if (surfaces.empty()) {
        throw Error("the figure has no mesh with weights");
    }
    const WeldedSkin skin(figure, surfaces, scans);
    const auto is_scanned = [](const auto& region) { return region->name.starts_with(name_start); };
    Figure beneath = figure;
    beneath.method = SkinMethod::psd;
    for (const Index s : surfaces) {
        std::erase_if(beneath.surfaces[s].fixes, is_scanned);
    }

    std::vector<Measured> measured;
    const Progress measuring = progress.part(0.8);
    BlendedScans blended{.figure = beneath};
    for (const Example& scan : scans) {
        measuring.report(static_cast<double>(measured.size()) / static_cast<double>(scans.size()));
        blended.coverage.push_back(coverage_of(measured.emplace_back(measure(beneath, skin, scan, reach)), skin));
    }
    for (const Index s : surfaces) {
        for (const auto& region : figure.surfaces[s].fixes) {
            if (is_scanned(region) && is_covered(*region, skin.node_of[s], measured)) {
                ++blended.replaced;
            } else if (is_scanned(region)) {
                blended.figure.surfaces[s].fixes.push_back(region);
            }
        }
    }
    for (const SkinPart& part : cut_into_parts(figure, skin, scans)) {
        const PartSamples samples(beneath, skin, part, scans, measured);
        const std::string name = free_name(blended.figure, figure.skeleton->joints[part.root].name);
        bool used = false;
        for (const Index s : surfaces) {
            progress.check();
            if (auto region = samples.region(name, s)) {
                blended.figure.surfaces[s].fixes.push_back(std::move(region));
                used = true;
            }
        }
        if (used) {
            blended.parts.push_back(name);
        }
    }
    blended.figure.method = figure.method == SkinMethod::eigenskin ? figure.method : SkinMethod::psd;
    blended.before = error_from(figure, skin, scans, measured, progress);
    blended.after = error_from(blended.figure, skin, scans, measured, progress);
    return blended;
}

}  // namespace toile
