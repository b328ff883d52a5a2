#include "gltf/write/animations.h"

#include <algorithm>
#include <array>
#include <concepts>
#include <set>
#include <string>
#include <utility>

#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::gltf {
namespace {

/// Which parts of a joint's transform need a channel.
struct Driven {
    bool rotation = false;
    bool translation = false;
    bool scale = false;
};

/// A channel is left out only where all of a figure's clips hold what its node does. Players keep a joint as the last
/// clip left it, so what one clip moves, every clip must set.
std::vector<Driven> driven_joints(const AssetFigure& item) {
    const Pose& held = node_pose(item);
    std::vector<Driven> driven(held.size());
    for (const Clip& clip : item.clips) {
        TOILE_ASSERT(clip.tracks.size() == held.size());
        const Pose first = pose_at_frame(clip, 0);
        for (std::size_t j = 0; j < held.size(); ++j) {
            const Track& track = clip.tracks[j];
            driven[j].rotation |= track.rotation_curve || track.rotations.size() > 1 ||
                                  first[j].rotation.angularDistance(held[j].rotation) > 1e-6F;
            driven[j].translation |=
                track.translation_curve || track.translations.size() > 1 || first[j].translation != held[j].translation;
            driven[j].scale |= track.scale_curve || first[j].scale != held[j].scale;
        }
    }
    // An animation needs a channel, and one that spans it to give it its length.
    if (!driven.empty()) {
        driven[0].rotation = true;
    }
    return driven;
}

class ClipWriter {
public:
    ClipWriter(const Clip& clip, ModelWriter& writer, tinygltf::Animation& animation)
        : clip_(clip), writer_(writer), animation_(animation) {}

    void add_joints(std::span<const Driven> driven, int first_node) {
        const Pose first = pose_at_frame(clip_, 0);
        for (int j = 0; j < std::ssize(driven); ++j) {
            const Track& track = clip_.tracks[j];
            if (driven[j].translation) {
                add_curve(first_node + j, "translation",
                          keys(track.translation_curve, track.translations, first[j].translation));
            }
            if (driven[j].rotation) {
                add_curve(first_node + j, "rotation", keys(track.rotation_curve, track.rotations, first[j].rotation));
            }
            if (driven[j].scale) {
                add_curve(first_node + j, "scale", keys(track.scale_curve, {}, first[j].scale));
            }
        }
    }

    void add_weights(int node, const WeightKeys& weights) {
        add_channel(node, "weights", weights.interpolation, weights.times,
                    writer_.add_accessor(weights.values, TINYGLTF_TYPE_SCALAR));
    }

private:
    /// A value that holds still has a key at each end of the clip.
    template <class T>
    [[nodiscard]] Curve<T> keys(const std::shared_ptr<const Curve<T>>& curve, const ChunkedArray<T>& frames,
                                const T& first) const {
        if (curve) {
            return *curve;
        }
        Curve<T> made{.values = frames.size() > 1 ? frames.to_vector()
                                                  : std::vector<T>(std::min(clip_.frame_count, 2), first)};
        const auto steps = static_cast<double>(made.values.size() - 1);
        made.times.resize(made.values.size());
        for (std::size_t k = 1; k < made.times.size(); ++k) {
            made.times[k] = static_cast<float>(clip_.duration() * static_cast<double>(k) / steps);
        }
        return made;
    }

    template <class T>
    void add_curve(int node, const char* path, const Curve<T>& curve) {
        std::vector<T> values;
        for (std::size_t k = 0; k < curve.values.size(); ++k) {
            if (curve.interpolation == Interpolation::cubic) {
                values.insert(values.end(), {curve.slopes_in[k], curve.values[k], curve.slopes_out[k]});
                continue;
            }
            values.push_back(curve.values[k]);
            if constexpr (std::same_as<T, Quat>) {
                // Players that blend without looking take the short way only between quaternions of like sign.
                const bool flips = k > 0 && values[k].dot(values[k - 1]) < 0;
                values[k].coeffs() *= (flips ? -1.0F : 1.0F) / values[k].norm();
            }
        }
        add_channel(node, path, curve.interpolation, curve.times,
                    writer_.add_accessor(values, std::same_as<T, Quat> ? TINYGLTF_TYPE_VEC4 : TINYGLTF_TYPE_VEC3));
    }

    void add_channel(int node, const char* path, Interpolation interpolation, const std::vector<float>& times,
                     int output) {
        const auto [known, is_new] = times_.try_emplace(times);
        if (is_new) {
            known->second = writer_.add_accessor(times, TINYGLTF_TYPE_SCALAR);
            writer_.model.accessors.back().minValues = {times.front()};
            writer_.model.accessors.back().maxValues = {times.back()};
        }
        tinygltf::AnimationSampler sampler;
        sampler.input = known->second;
        sampler.output = output;
        sampler.interpolation = std::array{"STEP", "LINEAR", "CUBICSPLINE"}.at(static_cast<std::size_t>(interpolation));
        tinygltf::AnimationChannel& channel = animation_.channels.emplace_back();
        channel.sampler = append(animation_.samplers, std::move(sampler));
        channel.target_node = node;
        channel.target_path = path;
    }

    const Clip& clip_;
    ModelWriter& writer_;
    tinygltf::Animation& animation_;
    std::map<std::vector<float>, int> times_;
};

tinygltf::Animation& animation_named(const std::string& name, ModelWriter& writer) {
    std::vector<tinygltf::Animation>& animations = writer.model.animations;
    const auto known = std::ranges::find(animations, name, &tinygltf::Animation::name);
    tinygltf::Animation& animation = known != animations.end() ? *known : animations.emplace_back();
    animation.name = name;
    return animation;
}

}  // namespace

void add_flight(const Clip& clip, int node, ModelWriter& writer) {
    const Track& track = clip.tracks.front();
    const Driven driven{.rotation = track.rotation_curve || !track.rotations.empty(),
                        .translation = track.translation_curve || !track.translations.empty(),
                        .scale = track.scale_curve != nullptr};
    if (driven.rotation || driven.translation || driven.scale) {
        ClipWriter(clip, writer, animation_named(valid_utf8(clip.name), writer)).add_joints(std::array{driven}, node);
    }
}

void add_animations(const Asset& asset, std::span<const FigureNodes> nodes, ModelWriter& writer) {
    std::vector<tinygltf::Animation>& animations = writer.model.animations;
    for (std::size_t k = 0; k < asset.figures.size(); ++k) {
        const AssetFigure& item = asset.figures[k];
        const std::vector<Driven> driven = driven_joints(item);
        std::set<std::string> taken;
        for (std::size_t c = 0; c < item.clips.size(); ++c) {
            const Clip& clip = item.clips[c];
            const std::string base = clip.name.empty() ? "clip" : valid_utf8(clip.name);
            std::string name = base;
            for (int copy = 2; !taken.insert(name).second; ++copy) {
                name = base + " " + std::to_string(copy);
            }
            ClipWriter clip_writer(clip, writer, animation_named(name, writer));
            clip_writer.add_joints(driven, nodes[k].first_joint);
            for (const auto& [node, weights] : nodes[k].weights) {
                clip_writer.add_weights(node, weights[c]);
            }
        }
    }
    std::erase_if(animations, [](const tinygltf::Animation& animation) { return animation.channels.empty(); });
}

}  // namespace toile::gltf
