#include "toile/skin/learning.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "learn/added_joints.h"
#include "toile/core/error.h"

namespace toile {
namespace {

void check_examples(const Figure& figure, std::span<const Example> examples) {
    for (const Example& example : examples) {
        check_shares_vertices(figure, example);
    }
    if (examples.size() < fewest_examples) {
        throw Error(fmt::format("weights are learned from {} or more examples, not {}; fewer can be blended as scans",
                                fewest_examples, examples.size()));
    }
    if (shared_surfaces(figure, examples).empty()) {
        throw Error("no skinned mesh is in all the examples");
    }
    const auto bends = [&](const Example& example) {
        for (std::size_t j = 0; j < example.pose.size(); ++j) {
            const Transform& bound = figure.bind_pose[j];
            if (figure.skeleton->joints[j].parent >= 0 && !example.pose[j].matrix().isApprox(bound.matrix(), 0.01F)) {
                return true;
            }
        }
        return false;
    };
    if (std::ranges::none_of(examples, bends)) {
        throw Error("every example stands in the bind pose, which says nothing of the weights");
    }
}

/// `pose`, and on from it by `share` of the way that it came from `earlier`.
Pose carried_on(const Skeleton& skeleton, const Pose& earlier, Pose pose, float share) {
    for (std::size_t j = 0; j < pose.size(); ++j) {
        const Vec3 step = rotation_vector(pose[j].rotation * earlier[j].rotation.conjugate());
        pose[j].rotation = (from_rotation_vector(share * step) * pose[j].rotation).normalized();
        pose[j].translation += share * (pose[j].translation - earlier[j].translation);
    }
    drive_joints(skeleton, pose);
    return pose;
}

/// Poses that were read by rough weights are rough too: each is fitted to the other in turn, for as long as that
/// pays. Either makes up for much of the other's error, so plain steps would crawl: the poses keep some momentum.
void correct_poses(const Figure& figure, std::span<Example> examples, SkinFit& fit, const Progress& progress) {
    constexpr int fewest_rounds = 6;
    constexpr int most_rounds = 24;
    constexpr double least_gain = 0.1;
    constexpr float momentum = 0.7F;
    std::vector<Pose> starts(examples.size());
    std::ranges::transform(examples, starts.begin(), &Example::pose);
    std::vector<Pose> refined = starts;
    double last_error = std::numeric_limits<double>::infinity();
    for (int round = 0; round < most_rounds; ++round) {
        progress.report(static_cast<double>(round) / most_rounds);
        fit.refit(progress);
        double error = 0;
        for (const SkinFit::Node& node : fit.nodes()) {
            error += node.error;
        }
        // An error that stalls is one that no weights remove, such as a muscle's: the poses must not chase it.
        const bool gaining = error < (1 - least_gain) * last_error;
        if (round >= fewest_rounds && !gaining) {
            break;
        }
        const float share = round >= 2 && gaining ? momentum : 0;
        last_error = error;
        const Figure learned = fit.applied_to(figure);
        tbb::parallel_for(std::size_t{0}, examples.size(), [&](std::size_t e) {
            progress.check();
            if (examples[e].estimated) {
                const Pose earlier = std::exchange(
                    refined[e], PoseFinder(learned, examples[e]).refined(examples[e].pose, starts[e], progress));
                examples[e].pose = carried_on(*figure.skeleton, earlier, refined[e], share);
            }
        });
        fit.pose(figure);
    }
    for (std::size_t e = 0; e < examples.size(); ++e) {
        examples[e].pose = std::move(refined[e]);
    }
    fit.pose(figure);
}

std::vector<std::string> unturned_names(const Figure& figure, std::span<const Example> examples, const SkinFit& fit) {
    const std::vector<bool> turned = turned_joints(figure, examples, radians(2));
    std::vector<std::string> names;
    for (int j = 0; j < std::ssize(turned); ++j) {
        const Joint& joint = figure.skeleton->joints[j];
        const auto is_held = [&](const SkinFit::Node& node) { return node.influences.weight_of(j) > 0.1F; };
        if (!turned[j] && !joint.drive && joint.parent >= 0 && std::ranges::any_of(fit.nodes(), is_held)) {
            names.push_back(joint.name);
        }
    }
    return names;
}

}  // namespace

void check_shares_vertices(const Figure& figure, const Example& example) {
    if (example.is_scan()) {
        throw Error(fmt::format("its {} vertices are not the {} of '{}', by their order, their faces or their UVs; "
                                "a mesh with other vertices can be blended as a scan",
                                example.scan.positions.size(), figure.surfaces.front().mesh.positions.size(),
                                figure.surfaces.front().name),
                    example.name);
    }
}

SkinError skin_error(const Figure& figure, std::span<const Example> examples, const Progress& progress) {
    ErrorSum error;
    for (const Index s : shared_surfaces(figure, examples)) {
        const Surface& surface = figure.surfaces[s];
        const std::vector<Index> used = used_vertices(*surface.mesh.topology);
        for (const Example& example : examples) {
            progress.check();
            const Pose pose = with_added_joints(*figure.skeleton, example.pose);
            const std::vector<Vec3> skin = deformed_positions(surface, deformations(figure, pose, example.morphs)[s]);
            for (const Index v : used) {
                error.add((skin[v] - example.vertices[s][v]).norm());
            }
        }
    }
    return error.result();
}

LearnedSkin learn_skin(Figure figure, std::vector<Example> examples, const LearnSettings& settings, Progress progress) {
    TOILE_ASSERT(settings.limit >= 1 && settings.limit <= max_influences);
    check_examples(figure, examples);
    const auto has_fixes = [](const Surface& surface) { return !surface.fixes.empty(); };
    if (figure.method == SkinMethod::dqs || std::ranges::any_of(figure.surfaces, has_fixes)) {
        figure.method = SkinMethod::lbs;
    }
    const WeldedSkin skin(figure, shared_surfaces(figure, examples), examples);
    SkinFit fit(figure, skin, examples, settings);
    if (std::ranges::any_of(examples, &Example::estimated)) {
        correct_poses(figure, examples, fit, progress.part(0.4));
    }
    constexpr int rounds = 6;
    const Progress fitting = progress.part(0.3);
    for (int round = 0; round < rounds; ++round) {
        fitting.report(static_cast<double>(round) / rounds);
        fit.refit(progress);
    }

    LearnedSkin learned{.before = skin_error(figure, examples, progress),
                        .unturned = unturned_names(figure, examples, fit)};
    learned.figure = settings.new_joints > 0
                         ? with_useful_joints(figure, examples, fit, settings.new_joints, progress.part(0.3))
                         : fit.applied_to(figure);
    for (const Joint& joint : std::span(learned.figure.skeleton->joints).subspan(figure.skeleton->joints.size())) {
        learned.added.push_back(joint.name);
    }
    learned.after = skin_error(learned.figure, examples, progress);
    return learned;
}

}  // namespace toile
