#include "fixes/eigenskin.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <utility>

#include "fixes/pose_space.h"

namespace toile {
namespace {

constexpr float most_error = 0.001F;

/// The change of a unit normal that counts for as much as that error: about 7°.
constexpr float most_normal_error = 0.12F;

/// What the components so far leave of a region's fixes at one vertex.
struct Remainder {
    Index vertex = 0;
    /// A row for each fix: the offset, then the normal's, each in units of the error that it may have.
    Eigen::Matrix<float, Eigen::Dynamic, 6> values;

    [[nodiscard]] float offset() const { return std::sqrt(values.leftCols<3>().rowwise().squaredNorm().maxCoeff()); }
    [[nodiscard]] float normal() const { return std::sqrt(values.rightCols<3>().rowwise().squaredNorm().maxCoeff()); }
};

std::vector<Remainder> whole_fixes(const FixSet& fixes, float tolerance) {
    const Morphs& shapes = *fixes.shapes();
    std::vector<Remainder> all(fixes.vertex_count());
    for (Eigen::Index f = 0; f < std::ssize(shapes); ++f) {
        const Morph& shape = shapes[f];
        for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
            Remainder& at = all[shape.vertices[i]];
            if (at.values.size() == 0) {
                at.vertex = shape.vertices[i];
                at.values.setZero(std::ssize(shapes), 6);
            }
            at.values.block<1, 3>(f, 0) = shape.offsets[i] / tolerance;
            if (!shape.normal_offsets.empty()) {
                at.values.block<1, 3>(f, 3) = shape.normal_offsets[i] / most_normal_error;
            }
        }
    }
    std::erase_if(all, [](const Remainder& at) { return at.values.size() == 0; });
    return all;
}

/// The errors of regions add up, so those that move one vertex share the tolerance there. A region that moves it by
/// less than its share leaves the rest to the others. `moves` holds how far each does, in tolerances.
float share_of_tolerance(std::vector<float> moves) {
    std::ranges::sort(moves);
    float left = 1;
    std::size_t i = 0;
    for (; i + 1 < moves.size() && moves[i] * static_cast<float>(moves.size() - i) < left; ++i) {
        left -= moves[i];
    }
    return moves.empty() ? 1 : left / static_cast<float>(moves.size() - i);
}

/// The first principal axis, by power iteration. Every vertex counts alike, since each costs the same to store.
/// The mean is not taken out: the bind pose, with no fix, must stay exact.
Eigen::VectorXf first_axis(const std::vector<Remainder>& left) {
    Eigen::MatrixXf samples(left.front().values.rows(), 6 * std::ssize(left));
    for (Eigen::Index i = 0; i < std::ssize(left); ++i) {
        samples.middleCols<6>(6 * i) = left[i].values.normalized();
    }
    Eigen::Index longest = 0;
    samples.colwise().squaredNorm().maxCoeff(&longest);
    Eigen::VectorXf axis = samples.col(longest);
    for (int step = 0; step < 12; ++step) {
        const Eigen::VectorXf along = samples.transpose() * axis;
        axis = (samples * along).normalized();
    }
    return axis;
}

/// Each component is taken from the vertices that still err too much, and holds those alone. A blend's weights are
/// not negative and sum to at most 1, so no blend of the fixes errs by more than the worst of them.
EigenFixes compress(const FixRegion& region, std::vector<Remainder> left, float tolerance,
                    const std::vector<float>& shares) {
    const auto count = static_cast<Eigen::Index>(region.fixes.size());
    EigenFixes compressed{.coordinates = Eigen::MatrixXf(count, 0)};
    Morphs components;
    // In exact arithmetic nothing is left after one component for each fix.
    for (Eigen::Index k = 0; k < count + 2; ++k) {
        for (Remainder& at : left) {
            if (at.normal() <= 1) {
                at.values.rightCols<3>().setZero();
            }
        }
        std::erase_if(left, [&](const Remainder& at) { return at.offset() <= shares[at.vertex] && at.normal() == 0; });
        if (left.empty()) {
            break;
        }
        const Eigen::VectorXf axis = first_axis(left);
        compressed.coordinates.conservativeResize(count, k + 1);
        compressed.coordinates.col(k) = axis;
        // Normals are near enough long before places are, so most vertices go in a part that has none.
        std::array<Morph, 2> parts{Morph{fmt::format("{} component {}a", region.name, k + 1)},
                                   Morph{fmt::format("{} component {}b", region.name, k + 1)}};
        for (Remainder& at : left) {
            const bool turns = at.normal() > 0;
            Eigen::Matrix<float, 6, 1> amounts;
            for (int c = 0; c < 6; ++c) {
                amounts(c) = axis.dot(at.values.col(c));
                at.values.col(c) -= amounts(c) * axis;
            }
            Morph& part = turns ? parts[0] : parts[1];
            part.vertices.push_back(at.vertex);
            part.offsets.emplace_back(tolerance * amounts.head<3>());
            if (turns) {
                part.normal_offsets.emplace_back(most_normal_error * amounts.tail<3>());
            }
        }
        for (const Morph& part : parts) {
            if (!part.vertices.empty()) {
                components.push_back(part);
                compressed.columns.push_back(static_cast<int>(k));
            }
        }
    }
    compressed.components = std::make_shared<const Morphs>(std::move(components));
    return compressed;
}

std::vector<EigenFixes> compress_all(const Surface& surface, float tolerance) {
    std::vector<std::vector<Remainder>> regions;
    std::vector<std::vector<float>> moves;
    for (const auto& region : surface.fixes) {
        moves.resize(std::max(moves.size(), region->fixes.vertex_count()));
        for (const Remainder& at : regions.emplace_back(whole_fixes(region->fixes, tolerance))) {
            moves[at.vertex].push_back(at.offset());
        }
    }
    std::vector<float> shares(moves.size());
    std::ranges::transform(moves, shares.begin(), share_of_tolerance);
    std::vector<EigenFixes> compressed;
    compressed.reserve(regions.size());
    for (std::size_t r = 0; r < regions.size(); ++r) {
        compressed.push_back(compress(*surface.fixes[r], std::move(regions[r]), tolerance, shares));
    }
    return compressed;
}

/// The error allowed in the shapes as they are stored, which a region's scale and the surface's binding enlarge.
/// It goes in coarse steps, so that most bodies share one set of components.
float stored_tolerance(const Figure& figure, const Surface& surface) {
    float scale = 1;
    for (const auto& region : surface.fixes) {
        scale = std::max(scale, region->scale);
    }
    if (!surface.joint_from_bind.empty() && surface.weights && !surface.weights->empty()) {
        const int joint = surface.weights->front().joints[0];
        const Affine bound = joint_frames(*figure.skeleton, figure.bind_pose)[joint] * surface.joint_from_bind[joint];
        scale *= std::clamp(bound.linear().colwise().norm().maxCoeff(), 1e-6F, 1e6F);
    }
    constexpr float first = 1.15F;
    constexpr float step = 1.5F;
    return most_error / (first * std::pow(step, std::ceil(std::log(scale / first) / std::log(step))));
}

}  // namespace

std::vector<float> EigenFixes::weights(std::span<const float> fix_weights) const {
    const Eigen::Map<const Eigen::VectorXf> blend(fix_weights.data(), std::ssize(fix_weights));
    std::vector<float> weights(columns.size());
    std::ranges::transform(columns, weights.begin(), [&](int k) { return coordinates.col(k).dot(blend); });
    return weights;
}

std::shared_ptr<const std::vector<EigenFixes>> eigen_fixes(const Figure& figure, const Surface& surface) {
    using Source = std::weak_ptr<const FixSet::Contents>;
    struct Entry {
        std::vector<Source> sources;
        float tolerance;
        std::shared_ptr<const std::vector<EigenFixes>> compressed;
    };
    static std::mutex mutex;
    static std::vector<Entry> entries;
    const float tolerance = stored_tolerance(figure, surface);
    const auto same = [](const Source& source, const auto& region) {
        return source.lock() == region->fixes.contents();
    };
    const std::scoped_lock lock(mutex);
    for (const Entry& entry : entries) {
        if (entry.tolerance == tolerance && std::ranges::equal(entry.sources, surface.fixes, same)) {
            return entry.compressed;
        }
    }
    std::erase_if(entries, [](const Entry& entry) { return std::ranges::any_of(entry.sources, &Source::expired); });
    Entry entry{{}, tolerance, std::make_shared<const std::vector<EigenFixes>>(compress_all(surface, tolerance))};
    for (const auto& region : surface.fixes) {
        entry.sources.emplace_back(region->fixes.contents());
    }
    return entries.emplace_back(std::move(entry)).compressed;
}

}  // namespace toile
