#include "gltf/read/clips.h"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <string>
#include <utility>

#include "gltf/read/accessors.h"
#include "toile/motion/transfer.h"

namespace toile::gltf {
namespace {

constexpr std::size_t max_clips = 2000;
constexpr float longest_clip = 86'400;

Interpolation interpolation_of(const std::string& name) {
    if (name != "STEP" && name != "LINEAR" && name != "CUBICSPLINE") {
        throw Error(fmt::format("glTF has no interpolation {:.40}", to_json(name)));
    }
    return name == "STEP" ? Interpolation::step : name == "LINEAR" ? Interpolation::linear : Interpolation::cubic;
}

class AnimationReader {
public:
    AnimationReader(Source& source, const NodeTree& tree, std::size_t index)
        : source_(source), tree_(tree), index_(index), given_(source.model.animations[index]) {}

    Animation read() {
        source_.spend(static_cast<double>(tree_.skeleton->joints.size() * sizeof(Track)));
        Clip& clip = result_.clip;
        clip.skeleton = tree_.skeleton;
        clip.tracks.resize(tree_.skeleton->joints.size());
        for (std::size_t s = 0; s < given_.samplers.size(); ++s) {
            times_.push_back(within(place("sampler", s), [&] { return read_times(given_.samplers[s].input); }));
        }
        clip.set_duration(start_at_zero());
        if (given_.channels.size() <
            elements(member(source_.json.at("animations").list()[index_], {"channels"})).size()) {
            source_.warn("channels that move no node, such as those of KHR_animation_pointer, are left out");
        }
        for (std::size_t c = 0; c < given_.channels.size(); ++c) {
            within(place("channel", c), [&] { read_channel(given_.channels[c]); });
        }
        for (const Node& node : tree_.nodes) {
            if (node.is_joint) {
                clip.tracks[node.carrier] = carried(node.folded, std::move(clip.tracks[node.carrier]));
            }
        }
        return std::move(result_);
    }

private:
    std::vector<float> read_times(int accessor) {
        std::vector<float> times = read_floats(source_, accessor, 1);
        if (times.empty() || std::max(times.back(), -times.front()) > longest_clip) {
            throw Error(times.empty() ? "it has no keys" : "it lasts longer than the limit of a day");
        }
        if (const auto back = std::ranges::is_sorted_until(times); back != times.end()) {
            throw Error(fmt::format("key {} comes before the one ahead of it", back - times.begin()));
        }
        return times;
    }

    /// Returns the time of the last key.
    float start_at_zero() {
        float start = 0;
        float end = 0;
        for (const std::vector<float>& times : times_) {
            start = std::min(start, times.front());
        }
        if (start < -1e-3F) {
            source_.warn(fmt::format("{} starts at {:g} s, and is moved to start at 0",
                                     place("animation", index_, given_.name), start));
        }
        for (std::vector<float>& times : times_) {
            // Some exporters make a jump with two keys at one time.
            float earliest = 0;
            for (float& time : times) {
                time = std::max(time - start, earliest);
                earliest = std::nextafter(time, std::numeric_limits<float>::infinity());
            }
            end = std::max(end, times.back());
        }
        return end;
    }

    /// A sampler holds `count` curves side by side: one for each morph target, or else one.
    template <class T>
    std::vector<std::shared_ptr<const Curve<T>>> read_curves(int index, std::size_t count = 1) {
        const tinygltf::AnimationSampler& sampler = item(given_.samplers, index, "sampler");
        const Interpolation interpolation = interpolation_of(sampler.interpolation);
        const std::vector<float>& times = times_[index];
        const std::vector<T> items = read_items<T>(source_, sampler.output);
        const std::size_t rows = interpolation == Interpolation::cubic ? 3 : 1;
        if (items.size() != times.size() * rows * count) {
            throw Error(fmt::format("it has {} values, and its {} keys need {}", items.size(), times.size(),
                                    times.size() * rows * count));
        }
        std::vector<std::shared_ptr<const Curve<T>>> curves;
        for (std::size_t c = 0; c < count; ++c) {
            Curve<T> curve{interpolation, times};
            for (std::size_t key = 0; key < times.size(); ++key) {
                const auto row = [&](std::size_t r) { return items[(key * rows + r) * count + c]; };
                curve.values.push_back(row(rows / 2));
                if (interpolation == Interpolation::cubic) {
                    curve.slopes_in.push_back(row(0));
                    curve.slopes_out.push_back(row(2));
                }
                if constexpr (std::same_as<T, Quat>) {
                    if (!std::isnormal(curve.values.back().squaredNorm())) {
                        throw Error(fmt::format("the rotation of key {} is no quaternion", key));
                    }
                    curve.values.back().normalize();
                }
            }
            curves.push_back(std::make_shared<const Curve<T>>(std::move(curve)));
        }
        return curves;
    }

    void read_channel(const tinygltf::AnimationChannel& channel) {
        const Node& node = tree_.nodes[channel.target_node];
        if (channel.target_path == "weights") {
            if (const std::size_t count = target_count(source_, channel.target_node); count > 0) {
                result_.weights[channel.target_node] = read_curves<float>(channel.sampler, count);
            }
        } else if (node.is_joint) {
            Track& track = result_.clip.tracks[node.carrier];
            if (channel.target_path == "translation") {
                track.translation_curve = read_curves<Vec3>(channel.sampler)[0];
            } else if (channel.target_path == "rotation") {
                track.rotation_curve = read_curves<Quat>(channel.sampler)[0];
            } else if (channel.target_path == "scale") {
                track.scale_curve = read_curves<Vec3>(channel.sampler)[0];
            } else {
                source_.warn(fmt::format("channels that move {:.40} are left out", to_json(channel.target_path)));
            }
        }
    }

    Source& source_;
    const NodeTree& tree_;
    std::size_t index_;
    const tinygltf::Animation& given_;
    std::vector<std::vector<float>> times_;  ///< of each sampler
    Animation result_;
};

}  // namespace

std::vector<Animation> read_animations(Source& source, const NodeTree& tree) {
    const std::vector<tinygltf::Animation>& given = source.model.animations;
    if (given.size() > max_clips) {
        throw Error(fmt::format("the file has {} clips; the limit is {}", given.size(), max_clips));
    }
    std::vector<Animation> animations;
    Names names;
    for (std::size_t a = 0; a < given.size(); ++a) {
        animations.push_back(
            within(place("animation", a, given[a].name), [&] { return AnimationReader(source, tree, a).read(); }));
        animations.back().clip.name = names.fresh(given[a].name, "clip");
    }
    return animations;
}

std::size_t target_count(const Source& source, int node) {
    std::size_t count = 0;
    if (const int mesh = source.model.nodes[node].mesh; mesh >= 0) {
        for (const tinygltf::Primitive& primitive : item(source.model.meshes, mesh, "mesh").primitives) {
            count = std::max(count, primitive.targets.size());
        }
    }
    return count;
}

}  // namespace toile::gltf
