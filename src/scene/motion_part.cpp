#include "toile/scene/motion_part.h"

#include <fmt/format.h>

#include <mutex>

#include "clips/blend_memo.h"
#include "clips/playing.h"
#include "make_kind.h"
#include "toile/motion/retarget.h"
#include "toile/motion/transfer.h"
#include "toile/motion/walk.h"
#include "toile/scene/animation.h"
#include "toile/scene/body_part.h"
#include "toile/scene/garment_part.h"
#include "toile/scene/moment.h"
#include "toile/scene/tracks_part.h"

namespace toile {
namespace {

/// Limbs that come to rest on the skin would pinch the cloth between. This depends on no drape, so that a clip stays
/// the same while garments are solved.
float room_for_clothes(const Scene& scene, ObjectId body) {
    constexpr float first_layer = 0.012F;
    constexpr float further_layer = 0.003F;
    const auto layers = std::ranges::count_if(
        garments_on(scene, body), [](const Object* garment) { return !garment->as<GarmentPart>()->is_shoes(); });
    return layers == 0 ? 0 : first_layer + further_layer * static_cast<float>(std::min<long>(layers, 4) - 1);
}

}  // namespace

/// The last fitted clip, and what it was made from. Copies of a part share one, so the history holds no others.
class RetargetMemo {
public:
    std::shared_ptr<const Clip> fitted(const MotionPart& motion, const Object& body, float clothes) {
        const std::scoped_lock lock(mutex_);
        // A character's clips are not fitted again at each stroke of a brush: only its skeleton counts.
        const bool is_body = body.as<BodyPart>() != nullptr;
        const std::shared_ptr<const void> shape = is_body ? body.solved.solution : figure_of(body).skeleton;
        if (!clip_ || shape_.lock() != shape || source_ != motion.source || walk_ != motion.walk ||
            by_name_ != motion.by_name || clothes_ != clothes) {
            const auto perform = [&](const Figure& figure) {
                return motion.source ? retarget(*motion.source, figure, clothes)
                                     : make_walk(*motion.walk, figure, clothes);
            };
            clip_ = std::make_shared<const Clip>(motion.by_name
                                                     ? on_edited_skeleton(*motion.source, figure_of(body).skeleton)
                                                 : is_body ? perform(solved_body(body).figure)
                                                           : acted_by(figure_of(body), perform));
            shape_ = shape;
            by_name_ = motion.by_name;
            source_ = motion.source;
            walk_ = motion.walk;
            clothes_ = clothes;
        }
        return clip_;
    }

    BlendMemo blends;

private:
    std::mutex mutex_;
    std::weak_ptr<const void> shape_;
    std::shared_ptr<const Clip> source_;
    std::shared_ptr<const Walk> walk_;
    float clothes_ = 0;
    bool by_name_ = false;
    std::shared_ptr<const Clip> clip_;
};

MotionPart::MotionPart() : memo_(std::make_shared<RetargetMemo>()) {}

void MotionPart::validate() const {
    if (std::ranges::count(std::array{source != nullptr, walk != nullptr, blend != nullptr}, true) != 1) {
        throw Error("a clip needs a source, a walk or a blend, and only one of them");
    }
    if (by_name && !source) {
        throw Error("only a clip with a source can play by the names of its joints");
    }
    if (source && body != 0 && !by_name) {
        check_whole_body(*source);
    } else if (!source && body == 0) {
        throw Error(walk ? "a walk needs a body" : "a blend needs a body");
    } else if (walk) {
        from_value<Walk>(to_value(*walk));
    } else if (blend) {
        blend->validate();
    }
}

std::shared_ptr<const Clip> MotionPart::fitted(const Scene& scene) const {
    if (blend) {
        return memo_->blends.blended(scene, blend, body);
    }
    return body == 0 ? source : memo_->fitted(*this, scene.at(body), room_for_clothes(scene, body));
}

const Kind& MotionPart::kind() const {
    static const Kind motion = make_kind<MotionPart>("motion");
    return motion;
}

std::vector<ObjectId> MotionPart::dependencies() const {
    return body == 0 ? std::vector<ObjectId>{} : std::vector{body};
}

void MotionPart::renumber(const std::function<ObjectId(ObjectId)>& new_id) {
    body = new_id(body);
    if (blend) {
        auto renumbered = std::make_shared<Blend>(*blend);
        for (BlendExample& example : renumbered->examples) {
            example.clip = new_id(example.clip);
        }
        blend = std::move(renumbered);
    }
}

std::vector<ObjectId> MotionPart::watches() const {
    std::vector<ObjectId> examples;
    if (blend) {
        std::ranges::transform(blend->examples, std::back_inserter(examples), &BlendExample::clip);
    }
    return examples;
}

void MotionPart::check(const Scene& scene) const {
    if (blend) {
        blend->check(scene, body);
    }
    if (body == 0 || scene.at(body).as<BodyPart>()) {
        return;
    }
    const Object& object = scene.at(body);
    if (!object.as<RiggedPart>()) {
        throw Error(fmt::format("'{}' is not a body or a character, so no motion can play on it", object.name));
    }
    try {
        if (!by_name && !blend) {
            check_humanoid(figure_of(object).skeleton);
        }
    } catch (const Error& error) {
        throw Error(fmt::format("'{}' cannot play a walk or a retargeted clip: {}", object.name, error.cause()));
    }
}

double MotionPart::duration(const Scene& scene) const {
    if (body == 0) {
        return plays ? source->duration() : 0;
    }
    const Object* playing = playing_motion(scene, body);
    if (playing == nullptr || playing->part.get() != this ||
        (scene.at(body).as<BodyPart>() && !scene.at(body).solved.solution)) {
        return 0;
    }
    return (source ? source : fitted(scene))->duration();
}

void MotionPart::evaluate(const Placement& placement, Frame& frame) const {
    if (body != 0) {
        return;
    }
    const Pose pose = Moment{placement.scene, placement.time}.pose(placement.object);
    frame.skeletons.push_back(placement.posed(source->skeleton, pose));
}

std::vector<const Object*> motions_of(const Scene& scene, ObjectId body) {
    std::vector<const Object*> motions = scene.all<MotionPart>();
    std::erase_if(motions, [&](const Object* motion) { return motion->as<MotionPart>()->body != body; });
    return motions;
}

void rename_joint_in_clips(Scene& scene, ObjectId body, const std::string& from, const std::string& to) {
    for (const std::string holder : {"joints.", "pose.", "shifts."}) {
        rename_keys(scene, body, holder + from, holder + to);
    }
    rename_joint_in_tracks(scene, body, from, to);
    const Scene before = scene;
    for (const Object* motion : motions_of(before, body)) {
        const MotionPart& part = *motion->as<MotionPart>();
        if (const auto joint = part.by_name ? part.source->skeleton->find_joint(from) : std::nullopt) {
            auto skeleton = std::make_shared<Skeleton>(*part.source->skeleton);
            // The clip may remember a joint of the new name that has since been removed.
            if (const auto removed = skeleton->find_joint(to)) {
                skeleton->joints[*removed].name.clear();
            }
            skeleton->joints[*joint].name = to;
            auto clip = std::make_shared<Clip>(*part.source);
            clip->skeleton = std::move(skeleton);
            auto renamed = std::make_shared<MotionPart>(part);
            renamed->source = std::move(clip);
            scene.replace_part(motion->id, std::move(renamed));
        }
    }
}

const Object* playing_motion(const Scene& scene, ObjectId body) {
    for (const Object* motion : motions_of(scene, body)) {
        if (motion->as<MotionPart>()->plays) {
            return body != 0 && playing_tracks(scene, body) != nullptr ? nullptr : motion;
        }
    }
    return nullptr;
}

}  // namespace toile
