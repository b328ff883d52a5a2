#include "fixes/eigenskin.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <utility>

#include "fixes/pose_space.h"

namespace toile {
namespace {

constexpr double most_error = 0.001;

/// The change of a unit normal that counts for as much as that error: about 7°.
constexpr double most_normal_error = 0.12;

/// A region's fixes in columns, with six rows for each vertex that any of them moves: its offset, and its normal's in
/// a like measure.
struct Samples {
    std::vector<Index> vertices;
    Matrix values;

    Samples(const FixSet::Contents& fixes, double normal_length) {
        std::vector<Index> rows(fixes.vertex_count, 0);
        for (const Morph& shape : *fixes.shapes) {
            for (const Index vertex : shape.vertices) {
                rows[vertex] = 1;
            }
        }
        for (Index v = 0; v < rows.size(); ++v) {
            if (std::exchange(rows[v], 6 * vertices.size()) != 0) {
                vertices.push_back(v);
            }
        }
        values = Matrix::Zero(6 * std::ssize(vertices), std::ssize(*fixes.shapes));
        for (Eigen::Index f = 0; f < values.cols(); ++f) {
            const Morph& shape = (*fixes.shapes)[f];
            for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
                values.block<3, 1>(rows[shape.vertices[i]], f) = shape.offsets[i].cast<double>();
                if (!shape.normal_offsets.empty()) {
                    values.block<3, 1>(rows[shape.vertices[i]] + 3, f) =
                        normal_length * shape.normal_offsets[i].cast<double>();
                }
            }
        }
    }
};

using VertexValues = Eigen::Matrix<double, 6, Eigen::Dynamic>;

/// The length of the longest offset (`row` 0) or normal offset (3).
double longest(const VertexValues& values, int row) {
    return std::sqrt(values.middleRows<3>(row).colwise().squaredNorm().maxCoeff());
}

/// The errors of regions add up, so those that move one vertex share `tolerance` there, each by how far it moves it.
/// `reaches` holds the sum of those lengths. No weight is negative and they sum to at most 1, so no blend of the
/// fixes errs by more than the worst of them.
EigenFixes compress(const std::string& name, const Samples& samples, double tolerance,
                    std::span<const double> reaches) {
    if (samples.vertices.empty()) {
        return {std::make_shared<const Morphs>(), Eigen::MatrixXf(0, samples.values.cols())};
    }
    // The mean is not taken out: the bind pose, with no fix, must stay exact.
    const Matrix axes = symmetric_eigensystem(product(samples.values.transpose(), samples.values)).vectors;
    const Matrix components = product(samples.values, axes);
    Morphs all(axes.cols());
    std::vector<Eigen::Index> order(axes.cols());
    for (Eigen::Index i = 0; i < std::ssize(samples.vertices); ++i) {
        const Index vertex = samples.vertices[i];
        const VertexValues here = components.middleRows<6>(6 * i);
        VertexValues left = samples.values.middleRows<6>(6 * i);
        const double allowed = tolerance * (longest(left, 0) + 1e-30) / (reaches[vertex] + 1e-30);
        const Eigen::RowVectorXd sizes = here.colwise().squaredNorm();
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](Eigen::Index k) { return -sizes(k); });
        for (const Eigen::Index k : order) {
            if (longest(left, 0) <= allowed && longest(left, 3) <= tolerance) {
                break;
            }
            for (Eigen::Index f = 0; f < left.cols(); ++f) {
                left.col(f) -= axes(f, k) * here.col(k);
            }
            all[k].vertices.push_back(vertex);
            all[k].offsets.emplace_back(here.col(k).head<3>().cast<float>());
            all[k].normal_offsets.emplace_back((here.col(k).tail<3>() * most_normal_error / tolerance).cast<float>());
        }
    }
    Morphs used;
    Eigen::MatrixXf coordinates(axes.cols(), axes.rows());
    for (Eigen::Index k = 0; k < axes.cols(); ++k) {
        if (!all[k].vertices.empty()) {
            coordinates.row(std::ssize(used)) = axes.col(k).cast<float>();
            all[k].name = fmt::format("{} component {}", name, used.size() + 1);
            used.push_back(all[k]);
        }
    }
    const auto count = std::ssize(used);
    return {std::make_shared<const Morphs>(std::move(used)), coordinates.topRows(count)};
}

std::vector<EigenFixes> compress_all(const Surface& surface, double tolerance) {
    std::vector<Samples> regions;
    std::vector<double> reaches(surface.mesh.positions.size(), 0);
    for (const auto& region : surface.fixes) {
        const Samples& samples = regions.emplace_back(*region->fixes.contents(), tolerance / most_normal_error);
        reaches.resize(std::max(reaches.size(), region->fixes.vertex_count()));
        for (Eigen::Index i = 0; i < std::ssize(samples.vertices); ++i) {
            reaches[samples.vertices[i]] += longest(samples.values.middleRows<6>(6 * i), 0);
        }
    }
    std::vector<EigenFixes> compressed;
    compressed.reserve(regions.size());
    for (std::size_t r = 0; r < regions.size(); ++r) {
        compressed.push_back(compress(surface.fixes[r]->name, regions[r], tolerance, reaches));
    }
    return compressed;
}

/// The error allowed in the shapes as they are stored, which a region's scale and the surface's binding enlarge.
/// It goes in coarse steps, so that most bodies share one set of components.
double stored_tolerance(const Figure& figure, const Surface& surface) {
    float scale = 1;
    for (const auto& region : surface.fixes) {
        scale = std::max(scale, region->scale);
    }
    if (!surface.joint_from_bind.empty() && surface.weights && !surface.weights->empty()) {
        const int joint = surface.weights->front().joints[0];
        const Affine bound = joint_frames(*figure.skeleton, figure.bind_pose)[joint] * surface.joint_from_bind[joint];
        scale *= std::clamp(bound.linear().colwise().norm().maxCoeff(), 1e-6F, 1e6F);
    }
    constexpr double first = 1.15;
    constexpr double step = 1.5;
    return most_error / (first * std::pow(step, std::ceil(std::log(scale / first) / std::log(step))));
}

}  // namespace

std::vector<float> EigenFixes::weights(std::span<const float> fix_weights) const {
    Eigen::VectorXf sum = Eigen::VectorXf::Zero(coordinates.rows());
    for (Eigen::Index f = 0; f < coordinates.cols(); ++f) {
        sum += fix_weights[f] * coordinates.col(f);
    }
    return {sum.begin(), sum.end()};
}

std::shared_ptr<const std::vector<EigenFixes>> eigen_fixes(const Figure& figure, const Surface& surface) {
    using Source = std::weak_ptr<const FixSet::Contents>;
    struct Entry {
        std::vector<Source> sources;
        double tolerance;
        std::shared_ptr<const std::vector<EigenFixes>> compressed;
    };
    static std::mutex mutex;
    static std::vector<Entry> entries;
    const double tolerance = stored_tolerance(figure, surface);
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
