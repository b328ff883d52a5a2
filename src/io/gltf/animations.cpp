#include <set>

#include "gltf/model_writer.h"
#include "toile/core/error.h"
#include "toile/core/text.h"

namespace toile::gltf {
namespace {

/// Which parts of a joint's transform need a channel.
struct Driven {
    bool rotation = false;
    bool translation = false;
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
            driven[j].rotation |=
                clip.tracks[j].rotations.size() > 1 || first[j].rotation.angularDistance(held[j].rotation) > 1e-6F;
            driven[j].translation |=
                clip.tracks[j].translations.size() > 1 || first[j].translation != held[j].translation;
        }
    }
    // An animation needs a channel, and one that spans it to give it its length.
    driven[0].rotation = true;
    return driven;
}

class ClipWriter {
public:
    ClipWriter(const Clip& clip, ModelWriter& writer, tinygltf::Animation& animation)
        : clip_(clip), writer_(writer), animation_(animation) {}

    void add_joints(std::span<const Driven> driven, int first_node) {
        const Pose first = pose_at_frame(clip_, 0);
        for (int j = 0; j < std::ssize(driven); ++j) {
            if (driven[j].translation) {
                add_channel(first_node + j, "translation", keys(clip_.tracks[j].translations, first[j].translation),
                            TINYGLTF_TYPE_VEC3);
            }
            if (driven[j].rotation) {
                std::vector<Quat> rotations = keys(clip_.tracks[j].rotations, first[j].rotation);
                // Players that blend without looking take the short way only between quaternions of like sign.
                for (std::size_t k = 0; k < rotations.size(); ++k) {
                    const bool flips = k > 0 && rotations[k].dot(rotations[k - 1]) < 0;
                    rotations[k].coeffs() *= (flips ? -1.0F : 1.0F) / rotations[k].norm();
                }
                add_channel(first_node + j, "rotation", rotations, TINYGLTF_TYPE_VEC4);
            }
        }
    }

private:
    /// A value that holds still has a key at each end of the clip.
    template <class T>
    [[nodiscard]] std::vector<T> keys(const ChunkedArray<T>& values, const T& first) const {
        return values.size() > 1 ? values.to_vector() : std::vector<T>(std::min(clip_.frame_count, 2), first);
    }

    int times(std::size_t key_count) {
        const auto [known, is_new] = times_.try_emplace(key_count);
        if (is_new) {
            std::vector<float> seconds(key_count);
            for (std::size_t k = 1; k < key_count; ++k) {
                seconds[k] =
                    static_cast<float>(clip_.duration() * static_cast<double>(k) / static_cast<double>(key_count - 1));
            }
            known->second = writer_.add_accessor(seconds, TINYGLTF_TYPE_SCALAR);
            writer_.model.accessors.back().minValues = {seconds.front()};
            writer_.model.accessors.back().maxValues = {seconds.back()};
        }
        return known->second;
    }

    template <class T>
    void add_channel(int node, const char* path, const std::vector<T>& values, int type) {
        tinygltf::AnimationSampler sampler;
        sampler.input = times(values.size());
        sampler.output = writer_.add_accessor(values, type);
        tinygltf::AnimationChannel& channel = animation_.channels.emplace_back();
        channel.sampler = append(animation_.samplers, std::move(sampler));
        channel.target_node = node;
        channel.target_path = path;
    }

    const Clip& clip_;
    ModelWriter& writer_;
    tinygltf::Animation& animation_;
    std::map<std::size_t, int> times_;
};

}  // namespace

void add_animations(const Asset& asset, std::span<const int> first_nodes, ModelWriter& writer) {
    std::vector<tinygltf::Animation>& animations = writer.model.animations;
    for (std::size_t k = 0; k < asset.figures.size(); ++k) {
        const AssetFigure& item = asset.figures[k];
        const std::vector<Driven> driven = driven_joints(item);
        std::set<std::string> taken;
        for (const Clip& clip : item.clips) {
            const std::string base = clip.name.empty() ? "clip" : valid_utf8(clip.name);
            std::string name = base;
            for (int copy = 2; !taken.insert(name).second; ++copy) {
                name = base + " " + std::to_string(copy);
            }
            const auto known = std::ranges::find(animations, name, &tinygltf::Animation::name);
            tinygltf::Animation& animation = known != animations.end() ? *known : animations.emplace_back();
            animation.name = name;
            ClipWriter(clip, writer, animation).add_joints(driven, first_nodes[k]);
        }
    }
}

}  // namespace toile::gltf
