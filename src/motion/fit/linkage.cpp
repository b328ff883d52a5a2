#include "fit/linkage.h"

#include <cmath>
#include <numeric>

#include "fit/corridor.h"

namespace toile::fit {
namespace {

using Frame = Eigen::AffineCompact3f;

Frame frame_of(const Transform& transform) {
    Frame frame;
    frame.linear() = transform.rotation.toRotationMatrix() * transform.scale.asDiagonal();
    frame.translation() = transform.translation;
    return frame;
}

bool is_still(std::span<const double> values) {
    const auto [least, most] = std::ranges::minmax(values);
    return most - least <= 1e-6;
}

/// One channel that moves.
struct Freedom {
    Property* property = nullptr;  ///< as it plays so far
    std::size_t number = 0;
    std::span<const double> given;
    std::vector<float> shares;  ///< of the squared tolerance, for each probe below: its own and those before it
    Channel* channel = nullptr;
};

/// The probes that one joint moves, at some instants.
struct Branch {
    int joint = -1;
    std::vector<std::size_t> probes;
    std::vector<Frame> holders;  ///< the frame of the joint's parent, at each instant
    std::vector<Vec3> points;    ///< in the joint's frame: all the probes at each instant
};

class Fitter {
public:
    Fitter(const Linkage& linkage, const FitSettings& settings)
        : linkage_(linkage), settings_(settings), joints_(linkage.skeleton.joints), now_(linkage.properties) {
        for (const Sampling::Instant& instant : linkage.sampling.instants) {
            settings.progress.check();
            poses_.push_back(linkage.poses[instant.sample]);
            for (const Property& property : now_) {
                play(property, numbers_at(property, poses_.size() - 1), poses_.back()[property.joint]);
            }
        }
        find_targets();
    }

    FittedKeys run() {
        std::vector<PropertyKeys> keys(now_.size());
        std::vector<Freedom> freedoms;
        FittedKeys fitted{.from = instants().front().time, .to = instants().back().time};
        for (std::size_t p = 0; p < now_.size(); ++p) {
            keys[p].channels.resize(now_[p].numbers.size());
            for (std::size_t n = 0; n < now_[p].numbers.size(); ++n) {
                if (is_still(now_[p].numbers[n])) {
                    keys[p].channels[n].keys = {{.time = fitted.from, .value = now_[p].numbers[n].front()}};
                } else {
                    freedoms.push_back({&now_[p], n, linkage_.properties[p].numbers[n], {}, &keys[p].channels[n]});
                }
            }
        }
        share_out(freedoms);
        Progress progress = settings_.progress;
        fit_each(freedoms, progress.part(linkage_.twice ? 0.5 : 1));
        if (linkage_.twice) {
            for (Freedom& freedom : freedoms) {
                std::ranges::fill(freedom.shares, 1.0F);
            }
            fit_each(freedoms, progress.part(0.5));
        }
        fitted.samples = freedoms.size() * linkage_.poses.size();
        for (std::size_t p = 0; p < now_.size(); ++p) {
            fitted.key_count += keys[p].key_count();
            fitted.keys[now_[p].path] = std::make_shared<const PropertyKeys>(std::move(keys[p]));
        }
        return fitted;
    }

private:
    using Four = std::array<double, 4>;

    [[nodiscard]] const std::vector<Sampling::Instant>& instants() const { return linkage_.sampling.instants; }

    static Four numbers_at(const Property& property, std::size_t instant) {
        Four numbers{};
        std::ranges::transform(property.numbers, numbers.begin(), [&](const auto& values) { return values[instant]; });
        return numbers;
    }

    void play(const Property& property, const Four& four, Transform& transform) const {
        const std::span numbers(four.data(), property.numbers.size());
        if (property.euler) {
            transform.rotation = rotation_from(numbers);
        } else {
            set_joint_numbers(joints_[property.joint], transform, property.part, numbers);
        }
    }

    [[nodiscard]] Transform with_value(const Freedom& freedom, std::size_t instant, double value) const {
        Four numbers = numbers_at(*freedom.property, instant);
        numbers[freedom.number] = value;
        Transform transform = poses_[instant][freedom.property->joint];
        play(*freedom.property, numbers, transform);
        return transform;
    }

    void find_targets() {
        std::vector<Frame> frames(joints_.size());
        float extent = 0;
        targets_.reserve(poses_.size() * linkage_.probes.size());
        for (const Pose& pose : poses_) {
            for (std::size_t j = 0; j < frames.size(); ++j) {
                frames[j] = joints_[j].parent < 0 ? frame_of(pose[j]) : frames[joints_[j].parent] * frame_of(pose[j]);
            }
            for (const Probe& probe : linkage_.probes) {
                extent = std::max(extent, targets_.emplace_back(frames[probe.joint] * probe.offset).norm());
            }
        }
        // Positions are floats, and playing them rounds otherwise than fitting does.
        const auto asked = static_cast<float>(settings_.tolerance);
        tolerance_ = std::max(asked - 1e-6F * extent, asked / 2);
    }

    [[nodiscard]] Branch branch_at(int joint, std::span<const std::size_t> at) const {
        Branch branch{.joint = joint};
        std::vector<bool> below(joints_.size());
        std::vector<int> descendants;
        below[joint] = true;
        for (int j = joint + 1; j < std::ssize(joints_); ++j) {
            if (joints_[j].parent >= 0 && below[joints_[j].parent]) {
                below[j] = true;
                descendants.push_back(j);
            }
        }
        for (std::size_t p = 0; p < linkage_.probes.size(); ++p) {
            if (below[linkage_.probes[p].joint]) {
                branch.probes.push_back(p);
            }
        }
        std::vector<Frame> frames(joints_.size(), Frame::Identity());
        branch.points.reserve(at.size() * branch.probes.size());
        for (const std::size_t instant : at) {
            settings_.progress.check();
            const Pose& pose = poses_[instant];
            Frame& holder = branch.holders.emplace_back(Frame::Identity());
            for (int j = joints_[joint].parent; j >= 0; j = joints_[j].parent) {
                holder = frame_of(pose[j]) * holder;
            }
            for (const int j : descendants) {
                frames[j] = frames[joints_[j].parent] * frame_of(pose[j]);
            }
            for (const std::size_t p : branch.probes) {
                branch.points.emplace_back(frames[linkage_.probes[p].joint] * linkage_.probes[p].offset);
            }
        }
        return branch;
    }

    /// How fast each point of the joint's frame moves with the channel. At a limit, only one side moves it at all.
    [[nodiscard]] Frame rate_of(const Freedom& freedom, std::size_t instant, const Frame& holder) const {
        const Property& property = *freedom.property;
        const float step = property.part == JointPart::translation ? 1.0F : 0.004F;
        const Frame here = frame_of(poses_[instant][property.joint]);
        const auto towards = [&](float change) -> Eigen::Matrix<float, 3, 4> {
            const double value = property.numbers[freedom.number][instant] + change;
            return (frame_of(with_value(freedom, instant, value)).matrix() - here.matrix()) / change;
        };
        Eigen::Matrix<float, 3, 4> rate = towards(step);
        if (joints_[property.joint].limits) {
            const Eigen::Matrix<float, 3, 4> back = towards(-step);
            rate = back.squaredNorm() > rate.squaredNorm() ? back : rate;
        }
        Frame moved;
        moved.matrix() = holder.linear() * rate;
        return moved;
    }

    /// The count of keys falls more slowly than the error grows, so a long lever gets more of the error, but less than
    /// in proportion. The shares then run ahead of their sum, since the errors of a chain seldom peak together.
    void share_out(std::vector<Freedom>& freedoms) const {
        constexpr float power = 0.7F;
        std::vector<std::size_t> some;
        for (std::size_t k = poses_.size() / 32; k < poses_.size(); k += 1 + poses_.size() / 16) {
            some.push_back(k);
        }
        std::vector<float> totals(linkage_.probes.size());
        std::vector<std::vector<std::size_t>> probes;
        Branch branch;
        for (Freedom& freedom : freedoms) {
            if (branch.joint != freedom.property->joint) {
                branch = branch_at(freedom.property->joint, some);
            }
            std::vector<float> levers(branch.probes.size());
            for (std::size_t k = 0; k < some.size(); ++k) {
                const Frame rate = rate_of(freedom, some[k], branch.holders[k]);
                for (std::size_t p = 0; p < levers.size(); ++p) {
                    levers[p] += (rate * branch.points[k * levers.size() + p]).norm();
                }
            }
            for (std::size_t p = 0; p < levers.size(); ++p) {
                totals[branch.probes[p]] += std::pow(levers[p], power);
                freedom.shares.push_back(totals[branch.probes[p]]);
            }
            probes.push_back(branch.probes);
        }
        for (std::size_t f = 0; f < freedoms.size(); ++f) {
            for (std::size_t p = 0; p < probes[f].size(); ++p) {
                const float total = totals[probes[f][p]];
                freedoms[f].shares[p] = total > 0 ? std::pow(std::max(freedoms[f].shares[p] / total, 0.01F), power) : 1;
            }
        }
    }

    [[nodiscard]] float tolerance_at(std::size_t instant) const {
        return linkage_.strictness.empty() ? tolerance_ : tolerance_ * linkage_.strictness[instants()[instant].sample];
    }

    /// Each probe moves along a line, nearly, and so is within its allowance over an interval. A key goes where the
    /// squared error of them all is least. The value that the channel has now is always allowed.
    [[nodiscard]] Gate gate_at(const Freedom& freedom, const Branch& branch, std::size_t instant) const {
        const Property& property = *freedom.property;
        const double value = property.numbers[freedom.number][instant];
        const double strayed = value - freedom.given[instant];
        const Frame world = branch.holders[instant] * frame_of(poses_[instant][property.joint]);
        const Frame rate = rate_of(freedom, instant, branch.holders[instant]);
        // A little is kept back for what the linear model leaves out.
        const float allowed = tolerance_at(instant) * (property.part == JointPart::translation ? 0.9999F : 0.995F);
        const float stray = property.part == JointPart::translation ? 1e3F * allowed
                                                                    : std::min(allowed / linkage_.girth, 0.3F) /
                                                                          (property.numbers.size() == 4 ? 2.0F : 1.0F);
        auto low = static_cast<float>(-stray - strayed);
        auto high = static_cast<float>(stray - strayed);
        float stiffness = allowed * allowed / (stray * stray);
        auto gradient = static_cast<float>(stiffness * strayed);
        const std::size_t count = branch.probes.size();
        for (std::size_t p = 0; p < count; ++p) {
            const Vec3& point = branch.points[instant * count + p];
            const Vec3 error = world * point - targets_[instant * linkage_.probes.size() + branch.probes[p]];
            const Vec3 speed = rate * point;
            const float lever = speed.squaredNorm();
            if (lever * stray * stray > 1e-6F * allowed * allowed) {
                const float along = error.dot(speed);
                const float room = std::max(freedom.shares[p] * allowed * allowed - error.squaredNorm(), 0.0F);
                const float root = std::sqrt(along * along + lever * room);
                low = std::max(low, (-along - root) / lever);
                high = std::min(high, (root - along) / lever);
                stiffness += lever / freedom.shares[p];
                gradient += along / freedom.shares[p];
            }
        }
        low = std::min(low, 0.0F);
        high = std::max(high, 0.0F);
        const double centre = (low + high) / 2.0;
        const double radius = std::max((high - low) / 2.0, 1e-9);
        const double best = std::clamp<double>(-gradient / stiffness, centre - radius / 3, centre + radius / 3);
        return {instants()[instant].time, value + best, value + centre, radius, instants()[instant].contact};
    }

    /// The true test, which the corridor only approximates.
    [[nodiscard]] bool holds(const Branch& branch, std::size_t instant, const Transform& transform) const {
        const Frame world = branch.holders[instant] * frame_of(transform);
        const float allowed = tolerance_at(instant);
        const std::size_t count = branch.probes.size();
        for (std::size_t p = 0; p < count; ++p) {
            const Vec3& target = targets_[instant * linkage_.probes.size() + branch.probes[p]];
            if ((world * branch.points[instant * count + p] - target).squaredNorm() > allowed * allowed) {
                return false;
            }
        }
        return true;
    }

    void fit(const Freedom& freedom, const Branch& branch) {
        std::vector<double>& values = freedom.property->numbers[freedom.number];
        Corridor corridor{.tame = true};
        corridor.gates.reserve(values.size());
        for (std::size_t k = 0; k < values.size(); ++k) {
            corridor.gates.push_back(gate_at(freedom, branch, k));
        }
        std::vector<Transform> transforms(values.size());
        const auto is_sound = [&](std::size_t k, double value) {
            transforms[k] = with_value(freedom, k, value);
            return holds(branch, k, transforms[k]);
        };
        CheckedFit fitted = fit_checked(std::move(corridor), values, is_sound, settings_.smooth, settings_.progress);
        if (freedom.channel->keys.empty() || fitted.channel.keys.size() <= freedom.channel->keys.size()) {
            *freedom.channel = std::move(fitted.channel);
            values = std::move(fitted.values);
            for (std::size_t k = 0; k < values.size(); ++k) {
                poses_[k][freedom.property->joint] = transforms[k];
            }
        }
    }

    void fit_each(std::span<const Freedom> freedoms, const Progress& progress) {
        std::vector<std::size_t> every(poses_.size());
        std::iota(every.begin(), every.end(), 0);
        Branch branch;
        for (std::size_t f = 0; f < freedoms.size(); ++f) {
            progress.report(static_cast<double>(f) / static_cast<double>(freedoms.size()));
            if (freedoms[f].channel->keys.size() == 1) {
                continue;
            }
            if (branch.joint != freedoms[f].property->joint) {
                branch = branch_at(freedoms[f].property->joint, every);
            }
            fit(freedoms[f], branch);
        }
    }

    const Linkage& linkage_;
    const FitSettings& settings_;
    const std::vector<Joint>& joints_;
    std::vector<Property> now_;  ///< with the channels that are fitted so far as they play
    std::vector<Pose> poses_;    ///< the same
    std::vector<Vec3> targets_;  ///< all the probes at each instant
    float tolerance_ = 0;
};

}  // namespace

FittedKeys fit_linkage(const Linkage& linkage, const FitSettings& settings) {
    return Fitter(linkage, settings).run();
}

}  // namespace toile::fit
